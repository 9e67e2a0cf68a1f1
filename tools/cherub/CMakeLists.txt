file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(cherub ${sources})

# Translated scripts and a project's C are shared objects, which may call anything in these libraries.
set(exported cherub_world cherub_core cherub_runtime)
set_target_properties(cherub PROPERTIES ENABLE_EXPORTS ON)
if(APPLE)
    target_link_options(cherub PRIVATE -all_load)
    target_link_libraries(cherub PRIVATE ${exported} cherub_state cherub_build)
else()
    target_link_libraries(cherub PRIVATE -Wl,--whole-archive ${exported} -Wl,--no-whole-archive cherub_state cherub_build)
endif()

# Where `cherub translate` finds the runtime's sources in an installation.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/cherub")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src" "${PROJECT_BINARY_DIR}/share/cherub/src" SYMBOLIC)
