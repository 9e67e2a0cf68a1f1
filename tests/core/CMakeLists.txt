cherub_tests(cherub_core)
