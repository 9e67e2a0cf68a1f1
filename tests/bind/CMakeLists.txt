cherub_python_test(bind/toy -m unittest test_toy)
cherub_python_test(bind/libraries -m unittest test_libraries)
set_tests_properties(bind/libraries PROPERTIES LABELS slow)
