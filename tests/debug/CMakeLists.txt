cherub_tests(cherub_debug)

add_executable(debug_host host.c)
target_link_libraries(debug_host PRIVATE Cherub::vm)

add_test(NAME debug/protocol COMMAND "${PROJECT_SOURCE_DIR}/scripts/with-packages" "${CMAKE_CURRENT_SOURCE_DIR}"
    node debugger.test.js)
set_tests_properties(debug/protocol PROPERTIES TIMEOUT 900
    ENVIRONMENT "${test_environment};CHERUB_DEBUG_HOST=$<TARGET_FILE:debug_host>")

# Compiling for the debugger changes what no program does.
cherub_python_test(debug/conformance ../conformance/check ../conformance/stock ../conformance/defined
    -- "${tools_folder}/cherub" exec --debug 0)
