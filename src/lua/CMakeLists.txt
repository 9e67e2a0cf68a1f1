find_package(PkgConfig REQUIRED)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4 lua-5.4 lua54 lua>=5.4)

cherub_library(cherub_lua cherub_core PkgConfig::LUA)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Each crossing makes several calls into liblua.
    target_compile_options(cherub_lua PRIVATE -fno-plt)
endif()
