# The editor's page, in Chromium. The tests are beside the page, whose packages they use.
if(NOT CHERUB_EDITOR OR NOT CHERUB_EDITOR_PAGE)
    return()
endif()

add_executable(page_host host.c)
target_link_libraries(page_host PRIVATE Cherub::vm Cherub::inspector)

file(GLOB page_tests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/editor/tests/*.test.js")
foreach(file ${page_tests})
    get_filename_component(subject "${file}" NAME_WE)
    add_test(NAME page/${subject} COMMAND "${PROJECT_SOURCE_DIR}/scripts/with-packages" "${PROJECT_SOURCE_DIR}/editor"
        node "${file}")
    set_tests_properties(page/${subject} PROPERTIES LABELS slow TIMEOUT 1800 ENVIRONMENT "${test_environment}")
endforeach()
