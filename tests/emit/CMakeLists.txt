cherub_tests(cherub_emit)
target_compile_definitions(spelling_test PRIVATE LOCALE_FOLDER="${PROJECT_BINARY_DIR}/tests/library")
