# What to build. docs/install.md has the packages that each part needs.
include(CMakeDependentOption)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)

set(is_for_this_machine ON)
if(CMAKE_CROSSCOMPILING)
    set(is_for_this_machine OFF)
endif()

option(CHERUB_TOOLS "Build the tools and the interpreter, and not only what native mode links" ${is_for_this_machine})
cmake_dependent_option(CHERUB_PLAYER "Build the SDL2 player, for --window and --screenshot" ${is_top_level} CHERUB_TOOLS OFF)
cmake_dependent_option(CHERUB_EDITOR "Build `cherub edit`, and the Inspector for hosts" ${is_top_level} CHERUB_TOOLS OFF)
cmake_dependent_option(CHERUB_EDITOR_PAGE "Build their page, which needs Node; without it they only answer requests" ON CHERUB_EDITOR OFF)
cmake_dependent_option(CHERUB_TESTS "Build the tests and the benchmarks" ${is_top_level} CHERUB_TOOLS OFF)
set(wants_lua OFF)
if(is_top_level AND CHERUB_TOOLS)
    set(wants_lua ON)
endif()
option(CHERUB_LUA "Build the host of liblua 5.4, for \"lua\": \"vm\"" ${wants_lua})
option(CHERUB_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
cmake_dependent_option(CHERUB_FUZZ "Build the libFuzzer targets, with the sanitizers; needs clang" OFF CHERUB_TESTS OFF)
option(CHERUB_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(NOT is_top_level)
    # A host builds only what it uses, and installs none of it.
    set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
