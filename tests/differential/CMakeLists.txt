cherub_python_test(differential/vm run.py --modes vm --count 400 --out "${PROJECT_BINARY_DIR}/disagreements")
cherub_python_test(differential/native run.py --modes native --count 50 --out "${PROJECT_BINARY_DIR}/disagreements")
cherub_python_test(differential/waiting waiting.py 1 40 vm)
