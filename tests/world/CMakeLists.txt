cherub_tests(cherub_world)

# A host with an engine and the world, in each mode.
cherub_test_registry(host/write_registry.c)
foreach(mode vm native)
    set(name world_host_${mode}_test)
    add_executable(${name} host/host.c)
    target_compile_definitions(${name} PRIVATE "FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/host\"")
    target_link_libraries(${name} PRIVATE Cherub::json cmocka)
    cherub_scripts(${name} NAME game_scripts DIR host/scripts MODE ${mode} REGISTRY "${registry}")
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()
