cherub_tests(cherub_world)
