cherub_python_test(typed_lua_random_vm compare.py 1 40)
cherub_python_test(typed_lua_random_native compare.py 41 1 --mode native)
cherub_python_test(typed_lua_random_many compare.py 100 250)
set_tests_properties(typed_lua_random_many PROPERTIES LABELS slow)
