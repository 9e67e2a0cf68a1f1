/* The Lua parser, against liblua. */
#include "../lua_syntax/oracle.h"
#include "fuzz.h"

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena, (void)diagnostics;
    lua_State *oracle = luaL_newstate();
    const verdict result = judge(oracle, input.data, input.size);
    lua_close(oracle);
    fuzz_require(!result.fault, result.fault);
}
