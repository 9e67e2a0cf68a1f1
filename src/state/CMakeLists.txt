pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c)

# On its own, so that reading a configuration or a registry dump does not need the world.
add_library(cherub_json STATIC format.c json.c numbers.c dump_read.c dump_schema.c dump_write.c)
target_link_libraries(cherub_json PUBLIC cherub_support cherub_runtime PkgConfig::JSON_C)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(format|json|numbers|dump_[a-z]+)\\.c$")
# It serves either world, so a program links that itself, and code here reaches numbers through chb_vector_type.
add_library(cherub_state STATIC ${sources})
target_link_libraries(cherub_state PUBLIC cherub_json cherub_core)
