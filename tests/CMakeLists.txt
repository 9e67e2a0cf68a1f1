find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(left_out)
foreach(option CHERUB_LUA CHERUB_PLAYER CHERUB_EDITOR)
    if(NOT ${option})
        string(APPEND left_out " ${option}")
    endif()
endforeach()

# Tests never touch the user's own cache.
set(test_environment
    "CHERUB_LEFT_OUT=${left_out}"
    "CHERUB=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cherub"
    "CHERUB_ORACLE=${PROJECT_BINARY_DIR}/tests/bin/asref"
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache"
    "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/cli"
    "PYTHONDONTWRITEBYTECODE=1")

# Test programs are told where the tools are, and stay out of their folder.
set(tools_folder "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

# A cmocka program, and its test, for each *_test.c in the current folder. The arguments are what they link.
function(cherub_tests)
    file(GLOB sources CONFIGURE_DEPENDS *_test.c)
    foreach(source ${sources})
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${name} "${source}")
        target_link_libraries(${name} PRIVATE ${ARGN} cmocka)
        add_test(NAME ${name} COMMAND ${name})
    endforeach()
endfunction()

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

# Builds `source` into a program that writes a host's declarations, and sets `registry` to the file that it writes.
# The other arguments are what it links.
function(cherub_test_registry source)
    get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
    set(writer ${folder}_write_registry)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/registry.json")
    add_executable(${writer} ${source})
    target_link_libraries(${writer} PRIVATE ${ARGN} Cherub::vm)
    add_custom_command(OUTPUT "${file}" COMMAND ${writer} "${file}" DEPENDS ${writer})
    set(registry "${file}" PARENT_SCOPE)
endfunction()

# Lists these tests as not run when the option is off.
function(cherub_tests_need option)
    if(NOT ${option})
        set_tests_properties(${ARGN} PROPERTIES DISABLED ON)
    endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder "${suite}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
