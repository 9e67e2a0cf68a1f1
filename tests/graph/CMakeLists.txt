cherub_tests(cherub_graph)
