pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET GLOBAL libuv)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

cherub_library(cherub_build cherub_graph cherub_lua_provider cherub_angelscript cherub_vm cherub_emit cherub_ir cherub_json cherub_support cherub_core
    PkgConfig::LIBUV PkgConfig::XXHASH ${CMAKE_DL_LIBS})
if(CHERUB_SANITIZE)
    target_compile_definitions(cherub_build PRIVATE CHERUB_SANITIZE)
endif()

# The tools look for the headers in bin/../include, so the build folder is laid out as an installation is.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
    "${PROJECT_SOURCE_DIR}/include/cherub/*.h*")
file(GLOB_RECURSE old_links "${PROJECT_BINARY_DIR}/include/cherub/*.h*")
foreach(link ${old_links})
    if(IS_SYMLINK "${link}" AND NOT EXISTS "${link}")
        file(REMOVE "${link}")
    endif()
endforeach()
foreach(header ${public_headers})
    get_filename_component(folder "${PROJECT_BINARY_DIR}/${header}" DIRECTORY)
    file(MAKE_DIRECTORY "${folder}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${header}" "${PROJECT_BINARY_DIR}/${header}" SYMBOLIC)
endforeach()
