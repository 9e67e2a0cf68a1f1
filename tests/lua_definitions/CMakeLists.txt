# It needs lua-language-server on the PATH, which .ci/run installs.
cherub_python_test(lua/language_server -m unittest test_language_server)
set_tests_properties(lua/language_server PROPERTIES LABELS slow)
