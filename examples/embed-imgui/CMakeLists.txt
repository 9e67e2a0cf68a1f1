cmake_minimum_required(VERSION 3.20)
project(Orrery LANGUAGES C CXX)

set(MODE vm CACHE STRING "How the scripts run: vm or native")

find_package(Cherub REQUIRED)
find_package(glm REQUIRED)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET imgui sdl2)

add_library(scene STATIC src/scene.cpp)
target_include_directories(scene PUBLIC src)
target_compile_features(scene PUBLIC cxx_std_17)
target_link_libraries(scene PUBLIC Cherub::json glm::glm)

add_library(inspector STATIC src/inspector.cpp)
target_link_libraries(inspector PUBLIC scene PkgConfig::WINDOW)

# Native mode translates the scripts against what the scene binds, which this program writes down.
set(registry "${CMAKE_CURRENT_BINARY_DIR}/registry.json")
add_executable(write_registry src/write_registry.cpp)
target_link_libraries(write_registry PRIVATE scene Cherub::vm)
add_custom_command(OUTPUT "${registry}" COMMAND write_registry "${registry}" DEPENDS write_registry)

add_executable(orrery src/main.cpp)
target_link_libraries(orrery PRIVATE inspector OpenGL::GL)
cherub_scripts(orrery DIR scripts MODE ${MODE} REGISTRY "${registry}")
