cmake_minimum_required(VERSION 3.20)
project(Cherub VERSION 0.1.0 LANGUAGES C)

include(cmake/CherubOptions.cmake)
include(cmake/CherubTargets.cmake)
include(cmake/CherubFunctions.cmake)

# Each folder depends only on those before it.
add_subdirectory(src/runtime)
add_subdirectory(src/core)
if(CHERUB_LUA)
    add_subdirectory(src/lua)
endif()
if(CHERUB_TOOLS)
    enable_language(CXX)
    find_package(PkgConfig REQUIRED)
    foreach(folder
            src/support src/ir src/vm src/emit src/lang/c src/lang/angelscript src/lang/lua
            tools/compile tools/extract src/world src/state src/lang/graph src/player src/build src/debug
            src/authoring src/inspector src/export src/editor tools/cherub)
        add_subdirectory(${folder})
    endforeach()
endif()

include(cmake/CherubInstall.cmake)
if(is_top_level)
    include(cmake/CherubPackages.cmake)
endif()

if(CHERUB_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
