set(tools_folder "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench/bin")

add_executable(time_translation time_translation.c)
target_link_libraries(time_translation PRIVATE cherub_build)

foreach(mode vm native)
    add_executable(boundary_${mode} boundary/cherub.c)
    cherub_reflect(boundary_${mode} NAME host HEADERS boundary/host.h)
    cherub_scripts(boundary_${mode} NAME movers DIR boundary/scripts MODE ${mode})
endforeach()

# bench/compare builds the peers. This target only tells editors and clang-tidy how.
add_library(boundary_peers OBJECT EXCLUDE_FROM_ALL boundary/angelscript.cpp boundary/lua.c transfer/angelscript.cpp)
pkg_check_modules(LUAJIT QUIET luajit)
target_include_directories(boundary_peers SYSTEM PRIVATE ${LUAJIT_INCLUDE_DIRS})
target_compile_definitions(boundary_peers PRIVATE AS_USE_NAMESPACE)

add_executable(time_scene time_scene.c)
target_link_libraries(time_scene PRIVATE cherub_authoring cherub_state cherub_world)

add_executable(time_api time_api.c)
target_include_directories(time_api PRIVATE boundary)
target_compile_definitions(time_api PRIVATE "TOOLS=\"${tools_folder}\"")
target_link_libraries(time_api PRIVATE Cherub::vm Cherub::json)

add_executable(time_transfer transfer/cherub.c)
target_link_libraries(time_transfer PRIVATE cherub_build)

if(CHERUB_LUA)
    foreach(program cherub by_hand)
        add_executable(lua_vm_${program} lua_vm/${program}.c)
        target_include_directories(lua_vm_${program} PRIVATE boundary)
        target_compile_definitions(lua_vm_${program} PRIVATE "SCRIPTS=\"${CMAKE_CURRENT_SOURCE_DIR}/lua_vm/scripts\""
            "TOOLS=\"${tools_folder}\"")
    endforeach()
    target_link_libraries(lua_vm_by_hand PRIVATE PkgConfig::LUA)
    target_link_libraries(lua_vm_cherub PRIVATE Cherub::vm)
    cherub_reflect(lua_vm_cherub NAME host HEADERS boundary/host.h)
endif()
