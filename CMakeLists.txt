cmake_minimum_required(VERSION 3.20)
project(Cherub VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/CherubTargets.cmake)
include(cmake/CherubFunctions.cmake)

# Each folder depends only on those before it.
foreach(folder
        src/runtime src/core src/support src/ir src/vm src/emit src/lang/c src/lang/angelscript
        tools/compile tools/extract src/world src/state src/player src/build src/authoring tools/cherub tests bench)
    add_subdirectory(${folder})
endforeach()

include(cmake/CherubInstall.cmake)
