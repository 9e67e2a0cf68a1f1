find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Tests never touch the user's own cache.
set(test_environment
    "CHERUB=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cherub"
    "CHERUB_ORACLE=${PROJECT_BINARY_DIR}/tests/bin/asref"
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache"
    "PYTHONDONTWRITEBYTECODE=1")

# A test that runs Python in the current source folder. The other arguments are Python's.
function(cherub_python_test name)
    add_test(NAME ${name} COMMAND Python3::Interpreter ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)
endfunction()

# A test named FOLDER/SUBJECT for each test_SUBJECT.py in the current source folder.
function(cherub_python_tests)
    get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
    file(GLOB sources CONFIGURE_DEPENDS test_*.py)
    foreach(source ${sources})
        get_filename_component(module "${source}" NAME_WE)
        string(REGEX REPLACE "^test_" "${folder}/" name "${module}")
        cherub_python_test(${name} -m unittest ${module})
    endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder "${suite}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
