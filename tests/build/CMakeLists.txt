cherub_tests(cherub_build)
