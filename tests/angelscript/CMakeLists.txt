add_library(cherub_test_compiler INTERFACE)
target_link_libraries(cherub_test_compiler INTERFACE cherub_build cherub_angelscript)
target_compile_definitions(cherub_test_compiler INTERFACE "CHERUB_COMPILE=\"$<TARGET_FILE:cherub-compile>\"")
add_dependencies(cherub_test_compiler cherub-compile)

cherub_tests(cherub_test_compiler)

add_executable(as_dump dump/main.c)
target_link_libraries(as_dump PRIVATE cherub_test_compiler)
