# What `cmake --install` puts in a prefix. The result can be moved: every path in it is relative.
include(CMakePackageConfigHelpers)

set(programs cherub cherub-fixed cherub-compile cherub-extract)
# Those that the public headers declare, in the order in which to link them.
set(libraries cherub_world cherub_core cherub_runtime)
# Those behind <cherub/source.h> and <cherub/json.h>, which a native build does without.
set(tool_libraries cherub_build cherub_state cherub_angelscript cherub_vm cherub_emit cherub_ir cherub_json cherub_support)

add_custom_target(product)
add_dependencies(product ${programs} ${libraries} ${tool_libraries})
if(CHERUB_PLAYER)
    add_dependencies(product cherub-player)
endif()

# The tool finds its helpers beside itself, and the headers in ../include.
install(TARGETS ${programs} EXPORT Cherub DESTINATION bin)
install(DIRECTORY include/cherub DESTINATION include)
# `cherub translate` copies these sources from ../share.
install(DIRECTORY src/runtime src/core src/world DESTINATION share/cherub/src FILES_MATCHING PATTERN "*.[ch]")
install(FILES LICENSE DESTINATION share/doc/cherub)

set(system_flags -lm)
if(CHERUB_SANITIZE)
    list(APPEND system_flags -fsanitize=address,undefined)
endif()

add_library(cherub_all INTERFACE)
target_link_libraries(cherub_all INTERFACE ${libraries} ${system_flags})
# The headers' inline arithmetic must round as the libraries' does.
target_compile_options(cherub_all INTERFACE -ffp-contract=off)
# The same with the fixed-point world.
list(TRANSFORM libraries REPLACE "^cherub_world$" cherub_world_fixed OUTPUT_VARIABLE fixed_libraries)
add_library(cherub_all_fixed INTERFACE)
target_link_libraries(cherub_all_fixed INTERFACE ${fixed_libraries} ${system_flags})
target_compile_options(cherub_all_fixed INTERFACE -ffp-contract=off)
target_include_directories(cherub_all INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
add_library(cherub_for_vm INTERFACE)
target_link_libraries(cherub_for_vm INTERFACE cherub_build cherub_all)
add_library(cherub_for_json INTERFACE)
target_link_libraries(cherub_for_json INTERFACE cherub_state cherub_all)

# A host uses the same names, whether it finds an installation or builds Cherub as a part of itself.
set(targets cherub_all cherub_all_fixed cherub_for_vm cherub_for_json cherub cherub-compile cherub-extract)
set(names cherub cherub_fixed vm json tool compile extract)
foreach(target name IN ZIP_LISTS targets names)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    if(target IN_LIST programs)
        add_executable(Cherub::${name} ALIAS ${target})
    else()
        add_library(Cherub::${name} ALIAS ${target})
    endif()
endforeach()

install(TARGETS cherub_all cherub_all_fixed cherub_world_fixed cherub_for_vm cherub_for_json ${libraries} ${tool_libraries}
    EXPORT Cherub DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT Cherub NAMESPACE Cherub:: FILE CherubExports.cmake DESTINATION lib/cmake/Cherub)
install(FILES cmake/CherubConfig.cmake cmake/CherubFunctions.cmake DESTINATION lib/cmake/Cherub)
# The build folder serves as a prefix too.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/Cherub")
export(EXPORT Cherub NAMESPACE Cherub:: FILE "${package}/CherubExports.cmake")
configure_file(cmake/CherubConfig.cmake "${package}/CherubConfig.cmake" COPYONLY)
configure_file(cmake/CherubFunctions.cmake "${package}/CherubFunctions.cmake" COPYONLY)
write_basic_package_version_file("${package}/CherubConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${package}/CherubConfigVersion.cmake" DESTINATION lib/cmake/Cherub)

list(TRANSFORM libraries PREPEND -l OUTPUT_VARIABLE link_flags)
string(JOIN " " link_flags ${link_flags} ${system_flags})
configure_file(cmake/cherub.pc.in lib/pkgconfig/cherub.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/lib/pkgconfig/cherub.pc" DESTINATION lib/pkgconfig)

list(TRANSFORM tool_libraries PREPEND -l OUTPUT_VARIABLE link_flags)
string(JOIN " " link_flags ${link_flags})
configure_file(cmake/cherub-vm.pc.in lib/pkgconfig/cherub-vm.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/lib/pkgconfig/cherub-vm.pc" DESTINATION lib/pkgconfig)
