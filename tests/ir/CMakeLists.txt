foreach(name opcodes passes)
    cherub_python_test(ir/${name} -m unittest test_${name})
    set_property(TEST ir/${name} APPEND PROPERTY ENVIRONMENT "CHERUB_DUMP=${PROJECT_BINARY_DIR}/tests/bin/as_dump")
endforeach()
