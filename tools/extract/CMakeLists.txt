file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(LIBCLANG_INCLUDE clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include REQUIRED)
find_library(LIBCLANG clang HINTS "${LIBCLANG_INCLUDE}/../lib" REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

# Where the compiler's own headers are, such as stddef.h. libclang finds them only for this machine's target.
file(GLOB resource_folders "${LIBCLANG_INCLUDE}/../lib*/clang/*")
find_path(LIBCLANG_RESOURCES include/stddef.h HINTS ${resource_folders} NO_DEFAULT_PATH REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(cherub-extract ${sources})
target_include_directories(cherub-extract SYSTEM PRIVATE "${LIBCLANG_INCLUDE}")
target_compile_definitions(cherub-extract PRIVATE "EXTRACT_RESOURCES=\"${LIBCLANG_RESOURCES}\"")
target_link_libraries(cherub-extract PRIVATE cherub_c cherub_json "${LIBCLANG}" PkgConfig::YAML)
set_target_properties(cherub-extract PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# cherub_own_module(target MODULE symbol NAME name HEADERS cherub/x.h... [FLAGS -Dx...]) adds to the target the descriptors of annotated
# public headers, as the chb_module `symbol`. <cherub/NAME_descriptors.h> declares them; STEM replaces NAME there.
function(cherub_own_module target)
    cmake_parse_arguments(PARSE_ARGV 1 REFLECT "" "MODULE;NAME;STEM" "HEADERS;FLAGS")
    if(NOT REFLECT_STEM)
        set(REFLECT_STEM ${REFLECT_NAME})
    endif()
    set(header "cherub/${REFLECT_STEM}_descriptors")
    set(stem "${PROJECT_BINARY_DIR}/include/${header}")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/cherub")
    add_custom_command(
        OUTPUT "${stem}.c" "${stem}.h" "${stem}_prelude.h"
        COMMAND cherub-extract --out "${stem}" --name ${REFLECT_NAME} --module ${REFLECT_MODULE}
            --include "<${header}.h>" --root "${PROJECT_SOURCE_DIR}/include" -I "${PROJECT_SOURCE_DIR}/include"
            ${REFLECT_FLAGS} -- ${REFLECT_HEADERS}
        DEPENDS cherub-extract
        DEPFILE "${stem}.d"
        COMMENT "Extracting the ${REFLECT_NAME} module"
        VERBATIM)
    target_sources(${target} PRIVATE "${stem}.c")
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
    target_compile_options(${target} PRIVATE "SHELL:-include \"${stem}_prelude.h\"")
    # `cherub translate` copies the source.
    install(FILES "${stem}.c" "${stem}.h" "${stem}_prelude.h" DESTINATION include/cherub)
endfunction()
