# What `cmake --install` puts in a prefix. The result can be moved: every path in it is relative.
include(CMakePackageConfigHelpers)

set(programs cherub cherub-fixed cherub-compile cherub-extract)
# Those that the public headers declare, in the order in which to link them.
set(libraries cherub_world cherub_core cherub_runtime)
# Those behind <cherub/source.h> and <cherub/json.h>, which a native build does without.
set(tool_libraries cherub_debug cherub_build cherub_state cherub_graph cherub_lua_provider cherub_angelscript cherub_vm cherub_emit cherub_ir cherub_json cherub_support)

if(NOT CHERUB_TOOLS)
    set(programs)
    set(tool_libraries)
    list(REMOVE_ITEM libraries cherub_world)
endif()

set(lua_package)
if(CHERUB_LUA)
    list(APPEND tool_libraries cherub_lua)
    set(lua_package ${LUA_MODULE_NAME})
endif()

if(is_top_level)
    add_custom_target(product)
    add_dependencies(product ${programs} ${libraries} ${tool_libraries})
    if(CHERUB_PLAYER)
        add_dependencies(product cherub-player)
    endif()
endif()

install(DIRECTORY include/cherub DESTINATION include)
install(DIRECTORY schemas DESTINATION share/cherub)
install(FILES LICENSE DESTINATION share/doc/cherub)

set(system_flags -lm)
if(CHERUB_SANITIZE)
    list(APPEND system_flags -fsanitize=address,undefined)
endif()

# A host uses the same names, whether it finds an installation or builds Cherub as a part of itself.
function(offer_library name target)
    add_library(${target} INTERFACE)
    add_library(Cherub::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_link_libraries(${target} INTERFACE ${ARGN} ${system_flags})
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    # The headers' inline arithmetic must round as the libraries' does.
    target_compile_options(${target} INTERFACE -ffp-contract=off)
    install(TARGETS ${target} EXPORT Cherub INCLUDES DESTINATION include)
endfunction()

function(offer_program name target)
    add_executable(Cherub::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endfunction()

# NAME.pc, which links the given libraries.
function(offer_to_pkg_config name)
    list(TRANSFORM ARGN PREPEND -l REGEX "^cherub_")
    string(JOIN " " link_flags ${ARGN})
    configure_file(cmake/${name}.pc.in lib/pkgconfig/${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/lib/pkgconfig/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

install(TARGETS ${libraries} ${tool_libraries} EXPORT Cherub DESTINATION lib INCLUDES DESTINATION include)
offer_library(cherub cherub_all ${libraries})
offer_to_pkg_config(cherub ${libraries} ${system_flags})

if(CHERUB_TOOLS)
    # The tool finds its helpers beside itself, and the headers in ../include.
    install(TARGETS ${programs} EXPORT Cherub DESTINATION bin)
    install(TARGETS cherub_world_fixed EXPORT Cherub DESTINATION lib INCLUDES DESTINATION include)
    # `cherub translate` copies these sources from ../share.
    install(DIRECTORY src/runtime src/core src/lua src/world src/player DESTINATION share/cherub/src FILES_MATCHING PATTERN "*.[ch]")
    install(DIRECTORY platforms DESTINATION share/cherub)
    install(FILES LICENSE DESTINATION share/cherub)
    install(DIRECTORY docs examples DESTINATION share/doc/cherub REGEX "/(build|\\.cherub)$" EXCLUDE)

    list(TRANSFORM libraries REPLACE "^cherub_world$" cherub_world_fixed OUTPUT_VARIABLE fixed_libraries)
    offer_library(cherub_fixed cherub_all_fixed ${fixed_libraries})
    offer_library(vm cherub_for_vm cherub_debug cherub_build cherub_all)
    offer_library(json cherub_for_json cherub_state cherub_all)
    offer_program(tool cherub)
    offer_program(compile cherub-compile)
    offer_program(extract cherub-extract)
    offer_to_pkg_config(cherub-vm ${tool_libraries})
endif()

if(CHERUB_LUA)
    offer_library(lua cherub_for_lua cherub_lua cherub_all)
    offer_to_pkg_config(cherub-lua cherub_lua)
endif()

if(CHERUB_EDITOR)
    install(TARGETS cherub_inspector EXPORT Cherub DESTINATION lib INCLUDES DESTINATION include)
    offer_library(inspector cherub_for_inspector cherub_inspector cherub_all)
    offer_to_pkg_config(cherub-inspector cherub_inspector cherub_state cherub_json cherub_support -lcivetweb)
endif()

install(EXPORT Cherub NAMESPACE Cherub:: FILE CherubExports.cmake DESTINATION lib/cmake/Cherub)
install(FILES cmake/CherubConfig.cmake cmake/CherubFunctions.cmake DESTINATION lib/cmake/Cherub)
# The build folder serves as a prefix too.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/Cherub")
export(EXPORT Cherub NAMESPACE Cherub:: FILE "${package}/CherubExports.cmake")
configure_file(cmake/CherubConfig.cmake "${package}/CherubConfig.cmake" COPYONLY)
configure_file(cmake/CherubFunctions.cmake "${package}/CherubFunctions.cmake" COPYONLY)
write_basic_package_version_file("${package}/CherubConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${package}/CherubConfigVersion.cmake" DESTINATION lib/cmake/Cherub)
