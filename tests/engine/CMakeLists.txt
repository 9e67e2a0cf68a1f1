# One host, built in each mode as a user would build it.
add_library(engine_by_hand STATIC by_hand.c)
target_link_libraries(engine_by_hand PUBLIC Cherub::cherub)

cherub_test_registry(write_registry.c engine_by_hand)

set(vm_tests source)
set(native_tests linking)
foreach(mode vm native)
    set(host engine_host_${mode})
    add_library(${host} STATIC host_fixture.c)
    target_link_libraries(${host} PUBLIC engine_by_hand Cherub::json cmocka pthread)
    cherub_reflect(${host} NAME game HEADERS annotated.h)
    cherub_scripts(${host} NAME game_scripts DIR scripts MODE ${mode} REGISTRY "${registry}" DEFINES HARD)
    cherub_scripts(${host} NAME mod_scripts DIR mod MODE ${mode} REGISTRY "${registry}")
    cherub_scripts(${host} NAME task_scripts DIR tasks MODE ${mode} REGISTRY "${registry}" FIXED_SECONDS)
    cherub_scripts(${host} NAME relay_scripts DIR relay MODE ${mode} REGISTRY "${registry}" FIXED_SECONDS)

    foreach(subject calls reflection limits tasks reload ${${mode}_tests})
        set(name engine_${subject}_${mode}_test)
        add_executable(${name} ${subject}_test.c)
        target_compile_definitions(${name} PRIVATE "TOOLS=\"${tools_folder}\"")
        target_link_libraries(${name} PRIVATE ${host})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
    endforeach()
    target_link_libraries(engine_reload_${mode}_test PRIVATE Cherub::vm)
endforeach()

# The libraries and both hosts again, under ThreadSanitizer.
if(NOT CHERUB_SANITIZE)
    cherub_python_test(engine_threads under_thread_sanitizer.py "${PROJECT_BINARY_DIR}/tests/threads" "${CMAKE_C_COMPILER}")
    set_tests_properties(engine_threads PROPERTIES LABELS slow)
endif()
