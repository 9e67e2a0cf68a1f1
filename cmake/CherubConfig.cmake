# find_package(Cherub). Only Cherub::vm, lua, json and inspector need these libraries, so a native build may lack them.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(JSON_C QUIET IMPORTED_TARGET json-c)
    pkg_check_modules(LIBUV QUIET IMPORTED_TARGET libuv)
    pkg_check_modules(XXHASH QUIET IMPORTED_TARGET libxxhash)
    pkg_search_module(LUA QUIET IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/CherubExports.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CherubFunctions.cmake")
