# One host and one set of scripts, registered in each way and built in each mode.
add_library(registration_by_hand STATIC game.c)
target_compile_definitions(registration_by_hand PUBLIC BY_HAND)
target_compile_options(registration_by_hand PRIVATE -Wpedantic)
target_link_libraries(registration_by_hand PUBLIC Cherub::cherub)

cherub_test_registry(write_registry.c registration_by_hand)

function(registration_test name source)
    add_executable(${name} ${source})
    target_compile_definitions(${name} PRIVATE "TOOLS=\"${tools_folder}\"")
    target_link_libraries(${name} PRIVATE ${ARGN} cmocka)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

foreach(mode vm native)
    registration_test(registration_by_hand_${mode}_test game_test.c registration_by_hand Cherub::json)
    cherub_scripts(registration_by_hand_${mode}_test NAME game_scripts DIR scripts MODE ${mode} REGISTRY "${registry}")

    registration_test(registration_annotated_${mode}_test "game_test.c;game.c" Cherub::json)
    cherub_reflect(registration_annotated_${mode}_test NAME game HEADERS game.h)
    cherub_scripts(registration_annotated_${mode}_test NAME game_scripts DIR scripts MODE ${mode})
endforeach()

registration_test(registration_mistakes_test mistakes_test.c registration_by_hand Cherub::vm)
add_dependencies(registration_mistakes_test cherub-compile)
