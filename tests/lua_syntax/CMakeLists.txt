# liblua is the oracle of these tests.
if(NOT CHERUB_LUA)
    return()
endif()
pkg_check_modules(LUA_ORACLE REQUIRED IMPORTED_TARGET lua5.4)
cherub_tests(cherub_lua_provider PkgConfig::LUA_ORACLE)
