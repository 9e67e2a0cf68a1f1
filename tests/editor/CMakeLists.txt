if(NOT CHERUB_EDITOR)
    return()
endif()

cherub_python_tests()
