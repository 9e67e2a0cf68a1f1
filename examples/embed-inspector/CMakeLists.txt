cmake_minimum_required(VERSION 3.20)
project(Inspected C)
find_package(Cherub REQUIRED)

set(MODE vm CACHE STRING "vm while developing, native to ship")

add_executable(game main.c)
cherub_scripts(game DIR scripts MODE ${MODE})
target_link_libraries(game PRIVATE Cherub::inspector)
