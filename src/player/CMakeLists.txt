if(NOT CHERUB_PLAYER)
    return()
endif()

pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.18)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)

# The tool that loads it has the world.
add_library(cherub-player MODULE bindings.c controls.c module.c player.c)
target_link_libraries(cherub-player PRIVATE PkgConfig::SDL2 PkgConfig::PNG)
set_target_properties(cherub-player PROPERTIES
    PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/cherub")
if(APPLE)
    target_link_options(cherub-player PRIVATE -undefined dynamic_lookup)
endif()
install(TARGETS cherub-player DESTINATION lib/cherub)
