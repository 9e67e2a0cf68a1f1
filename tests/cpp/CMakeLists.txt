# One C++ host, compiled once and linked with the scripts of each mode. It is not optimised, which halves the build.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

add_library(cpp_game STATIC game.cpp)
target_link_libraries(cpp_game PUBLIC Cherub::json)
add_library(cpp_wrapper_cases OBJECT wrapper_test.cpp)
target_link_libraries(cpp_wrapper_cases PUBLIC cpp_game cmocka)

cherub_test_registry(write_registry.cpp cpp_game)

foreach(mode vm native)
    set(name cpp_wrapper_${mode}_test)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE cpp_wrapper_cases)
    cherub_scripts(${name} NAME cpp_scripts DIR scripts MODE ${mode} REGISTRY "${registry}")
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}")
endforeach()
