cherub_library(cherub_vm cherub_support cherub_runtime)

# Align each handler and let it keep its own indirect jump. Keep the parts of a vector in separate loads and stores: a
# wide load of what narrow stores have just written stalls the processor.
set_source_files_properties(execute.c PROPERTIES COMPILE_OPTIONS
    "-fno-tree-slp-vectorize;-fno-stack-protector;$<$<C_COMPILER_ID:GNU>:-falign-jumps=32;-fno-gcse;-fno-crossjumping;-fno-tree-tail-merge;-fno-store-merging>")

# Instrumented and optimised, the one large function takes many minutes and gigabytes to compile. This form takes
# seconds, and has the portable `switch` tested as well.
if(CHERUB_SANITIZE)
    target_compile_definitions(cherub_vm PRIVATE VM_PORTABLE_DISPATCH)
    set_property(SOURCE execute.c APPEND PROPERTY COMPILE_OPTIONS -Og -fno-inline -fno-sanitize-address-use-after-scope)
endif()
if(CHERUB_FUZZ)
    # With them, clang takes over ten minutes for this file.
    set_property(SOURCE execute.c APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()
