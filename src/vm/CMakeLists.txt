cherub_library(cherub_vm cherub_support cherub_runtime)

# Keep one indirect jump in each handler, and the parts of a vector in separate loads and stores: a wide load of what
# narrow stores have just written stalls the processor.
set_source_files_properties(execute.c PROPERTIES COMPILE_OPTIONS
    "-fno-tree-slp-vectorize;-fno-stack-protector;$<$<C_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping;-fno-tree-tail-merge;-fno-store-merging>")

# Fully instrumented, the one large function takes gcc many minutes and gigabytes. Its memory accesses are still checked.
if(CHERUB_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE execute.c APPEND PROPERTY COMPILE_OPTIONS
        -fno-sanitize=undefined -fno-sanitize-address-use-after-scope --param=asan-instrumentation-with-call-threshold=0)
endif()
