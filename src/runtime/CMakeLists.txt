cherub_library(cherub_runtime m)

# GCC's vectoriser moves a string's two words through memory, which stalls each call and halves their speed.
file(GLOB standard_sources standard/*.c lua/*.c)
set_source_files_properties(${standard_sources} PROPERTIES COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
