# `cpack` in the build folder: an archive that works wherever it is unpacked, and a Debian package.
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_NAME cherub)
set(CPACK_PACKAGE_VENDOR "The Cherub project")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Gameplay scripting for game engines written in C")
set(CPACK_PACKAGE_DESCRIPTION "Scripts run in an interpreter during development, and become plain C for release.")
set(CPACK_PACKAGE_FILE_NAME "cherub-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond the shared libraries: what the tool runs, and what a host in vm mode links.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | c-compiler, libc6-dev, pkg-config, libjson-c-dev, libuv1-dev, libxxhash-dev")
if(CHERUB_EDITOR)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libcivetweb-dev")
endif()
if(LIBCLANG_INCLUDE MATCHES "/llvm-([0-9]+)/")
    # It has stddef.h and its like, without which the extractor can read no header.
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${CMAKE_MATCH_1}-dev")
endif()

# The build folder is inside the source folder, so a source package would hold it. `git archive` makes one.
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
