cherub_tests(cherub_authoring cherub_state cherub_world)
target_compile_definitions(document_test PRIVATE TOOLS_FOLDER="${tools_folder}")
add_dependencies(document_test cherub-compile)

cherub_python_test(authoring/faults faults.py Faults)
cherub_python_test(authoring/faults_in_c faults.py FaultsInC)
set_tests_properties(authoring/faults_in_c PROPERTIES LABELS slow)
