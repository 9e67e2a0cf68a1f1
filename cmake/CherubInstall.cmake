# What `cmake --install` puts in a prefix. The result can be moved: every path in it is relative.
include(CMakePackageConfigHelpers)

set(programs cherub cherub-fixed cherub-compile cherub-extract)
# Those that the public headers declare, in the order in which to link them.
set(libraries cherub_world cherub_core cherub_runtime)

add_custom_target(product)
add_dependencies(product ${programs} ${libraries})

# The tool finds its helpers beside itself, and the headers in ../include.
install(TARGETS ${programs} DESTINATION bin)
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
set_target_properties(cherub_all PROPERTIES EXPORT_NAME cherub)
# The same with the fixed-point world.
list(TRANSFORM libraries REPLACE "^cherub_world$" cherub_world_fixed OUTPUT_VARIABLE fixed_libraries)
add_library(cherub_all_fixed INTERFACE)
target_link_libraries(cherub_all_fixed INTERFACE ${fixed_libraries} ${system_flags})
target_compile_options(cherub_all_fixed INTERFACE -ffp-contract=off)
set_target_properties(cherub_all_fixed PROPERTIES EXPORT_NAME cherub_fixed)
install(TARGETS cherub_all cherub_all_fixed cherub_world_fixed ${libraries} EXPORT Cherub DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT Cherub NAMESPACE Cherub:: FILE CherubConfig.cmake DESTINATION lib/cmake/Cherub)
write_basic_package_version_file(CherubConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/CherubConfigVersion.cmake" DESTINATION lib/cmake/Cherub)

list(TRANSFORM libraries PREPEND -l OUTPUT_VARIABLE link_flags)
string(JOIN " " link_flags ${link_flags} ${system_flags})
configure_file(cmake/cherub.pc.in cherub.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/cherub.pc" DESTINATION lib/pkgconfig)
