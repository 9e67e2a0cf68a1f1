if(NOT CHERUB_PLAYER)
    return()
endif()

# Compiled in, as a game's own build would have it.
cherub_tests(cherub_world PkgConfig::SDL2)
target_sources(gamepad_test PRIVATE ../../src/player/bindings.c ../../src/player/controls.c ../../src/player/player.c)
set_tests_properties(gamepad_test PROPERTIES ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS=1")

cherub_python_test(player/window -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(player/window PROPERTIES LABELS slow)
