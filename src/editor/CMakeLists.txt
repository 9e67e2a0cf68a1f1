if(NOT CHERUB_EDITOR)
    return()
endif()

# It draws with the world, so like the tool it is built once for each kind of numbers.
cherub_library(cherub_editor cherub_inspector cherub_debug cherub_export cherub_authoring cherub_world)
cherub_library(cherub_editor_fixed cherub_inspector cherub_debug cherub_export cherub_authoring cherub_world_fixed)
foreach(library cherub_editor cherub_editor_fixed)
    target_sources(${library} PRIVATE ../player/bindings.c "${PROJECT_SOURCE_DIR}/platforms/wasm/keys.c")
    target_include_directories(${library} PRIVATE ../player "${PROJECT_SOURCE_DIR}/platforms")
    target_compile_definitions(${library} INTERFACE CHERUB_EDITOR)
endforeach()
