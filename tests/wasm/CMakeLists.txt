foreach(subject conformance export)
    cherub_python_test(wasm/${subject} -m unittest test_${subject})
    set_tests_properties(wasm/${subject} PROPERTIES LABELS slow)
endforeach()
