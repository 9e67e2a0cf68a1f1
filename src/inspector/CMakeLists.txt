if(NOT CHERUB_EDITOR)
    return()
endif()

# civetweb has no pkg-config file on Debian, and its CMake package needs its server program installed too.
find_path(CIVETWEB_INCLUDE civetweb.h REQUIRED)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)

set(page "${PROJECT_SOURCE_DIR}/editor")
set(page_output "${PROJECT_BINARY_DIR}/editor/page")
set(page_c "${PROJECT_BINARY_DIR}/editor/page.c")
set(embedder "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake")
set(page_sources)
set(build_page "${CMAKE_COMMAND}" -E rm -rf "${page_output}")
if(CHERUB_EDITOR_PAGE)
    find_program(NPM npm)
    if(NOT NPM)
        message(FATAL_ERROR "The editor's page needs Node and npm. Install them, or pass -DCHERUB_EDITOR=OFF.")
    endif()
    file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS "${page}/src/*")
    list(APPEND page_sources "${page}/index.html" "${page}/package-lock.json" "${page}/vite.config.ts")
    set(build_page "${PROJECT_SOURCE_DIR}/scripts/with-packages" "${page}"
        vite build --logLevel warn --emptyOutDir --outDir "${page_output}")
endif()
add_custom_command(OUTPUT "${page_c}"
    COMMAND ${build_page}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${page_output}" "-DOUTPUT=${page_c}" -P "${embedder}"
    DEPENDS ${page_sources} "${embedder}"
    COMMENT "Building the editor's page" VERBATIM)

cherub_library(cherub_inspector cherub_state cherub_core PkgConfig::LIBUV "${CIVETWEB_LIBRARY}")
target_sources(cherub_inspector PRIVATE "${page_c}")
target_include_directories(cherub_inspector PRIVATE "${CIVETWEB_INCLUDE}")
