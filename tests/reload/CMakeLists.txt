# tests/cli runs the same in VM mode.
cherub_python_test(reload/native -m unittest test_reload test_watching)
set_property(TEST reload/native APPEND PROPERTY ENVIRONMENT CHERUB_TEST_MODE=native)
set_tests_properties(reload/native PROPERTIES LABELS slow)
