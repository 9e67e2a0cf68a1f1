cherub_tests(cherub_state cherub_world)
target_compile_definitions(json_test PRIVATE LOCALE_FOLDER="${PROJECT_BINARY_DIR}/tests/library")
