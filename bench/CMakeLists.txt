add_executable(time_translation time_translation.c)
set_target_properties(time_translation PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench/bin")
target_link_libraries(time_translation PRIVATE cherub_build)
