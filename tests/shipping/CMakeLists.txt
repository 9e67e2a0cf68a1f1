# Each of these builds a host, or Cherub itself, from nothing.
foreach(subject packages fetch_content windows imgui_example)
    cherub_python_test(shipping/${subject} -m unittest test_${subject})
    set_tests_properties(shipping/${subject} PROPERTIES LABELS slow)
endforeach()
