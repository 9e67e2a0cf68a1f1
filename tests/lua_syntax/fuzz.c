/* A libFuzzer target, which scripts/fuzz-lua builds and runs. */
#include "oracle.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lua_State *oracle = luaL_newstate();
    const verdict result = judge(oracle, (const char *)bytes, size);
    lua_close(oracle);
    if (!result.fault) return 0;
    fprintf(stderr, "The parser is wrong: %s\n", result.fault);
    abort();
}
