/* The hash by which saves know a function again. Files hold what comes of it, so it must never change. */
#include "ir/build.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t ir_add_to_shape(uint64_t shape, chb_bytes word) { return XXH3_64bits_withSeed(word.data, word.size, shape); }

uint64_t ir_add_name_to_shape(uint64_t shape, const char *name) {
    return ir_add_to_shape(shape, (chb_bytes){name, strlen(name)});
}
