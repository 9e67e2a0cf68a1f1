cherub_python_tests()
cherub_tests_need(CHERUB_LUA cli/lua_vm cli/lua_reloads cli/lua_saves cli/lua_classes cli/lantern)
cherub_tests_need(CHERUB_PLAYER cli/drawing)
