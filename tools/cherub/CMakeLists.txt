file(GLOB sources CONFIGURE_DEPENDS *.c)

function(add_tool name world editor)
    add_executable(${name} ${sources})
    set(exported ${world} cherub_core cherub_runtime)
    if(CHERUB_LUA)
        list(PREPEND exported cherub_lua)
    endif()
    cherub_export_libraries(${name} ${exported})
    target_link_libraries(${name} PRIVATE cherub_export cherub_authoring cherub_debug cherub_state cherub_build)
    if(CHERUB_EDITOR)
        target_link_libraries(${name} PRIVATE ${editor})
    endif()
endfunction()

# `cherub` hands a project with fixed-point numbers to its twin.
add_tool(cherub cherub_world cherub_editor)
add_tool(cherub-fixed cherub_world_fixed cherub_editor_fixed)

# Where `cherub translate` finds the runtime's sources in an installation.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/cherub")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src" "${PROJECT_BINARY_DIR}/share/cherub/src" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/platforms" "${PROJECT_BINARY_DIR}/share/cherub/platforms" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/LICENSE" "${PROJECT_BINARY_DIR}/share/cherub/LICENSE" SYMBOLIC)
