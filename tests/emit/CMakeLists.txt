cherub_tests(cherub_emit)
