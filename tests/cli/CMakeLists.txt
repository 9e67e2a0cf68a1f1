cherub_python_tests()
