cherub_tests(cherub_state)
target_compile_definitions(json_test PRIVATE LOCALE_FOLDER="${PROJECT_BINARY_DIR}/tests/library")
