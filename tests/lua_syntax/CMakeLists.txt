# liblua is the oracle of these tests.
if(NOT CHERUB_LUA)
    return()
endif()
pkg_check_modules(LUA_ORACLE REQUIRED IMPORTED_TARGET lua5.4)
cherub_tests(cherub_lua_provider PkgConfig::LUA_ORACLE)

# Compiled, so that it is checked; scripts/fuzz-lua links it.
add_library(lua_fuzz_target OBJECT fuzz.c)
target_link_libraries(lua_fuzz_target PRIVATE PkgConfig::LUA_ORACLE)
