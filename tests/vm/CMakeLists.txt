cherub_tests(cherub_vm cherub_ir)
