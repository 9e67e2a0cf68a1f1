/* Holds the parser to liblua's verdict on any bytes. */
#ifndef CHERUB_TESTS_LUA_ORACLE_H
#define CHERUB_TESTS_LUA_ORACLE_H

#include "lang/lua/annotations.h"
#include "lang/lua/constants.h"

#include <lauxlib.h>
#include <string.h>

typedef struct verdict {
    bool is_accepted;
    const char *fault; /* null if the parser did well */
} verdict;

static void note_limit(void *is_past_limit, const chb_diagnostic *diagnostic) {
    *(bool *)is_past_limit = strstr(diagnostic->message, "more than") || strstr(diagnostic->message, "UTF-16");
}

/* Limits of liblua's code generator, which only running on its VM has. */
static bool is_limit_of_liblua(const char *message) {
    return strstr(message, "too many") || strstr(message, "overflow") || strstr(message, "too long");
}

static void read_everything(chb_arena *arena, const lua_chunk *chunk) {
    lua_read_annotations(arena, chunk->path, chunk->comments.items, chunk->comments.count);
    FOR_EACH (i, chunk->function->body->values) {
        const lua_node *statement = chunk->function->body->values.items[i];
        FOR_EACH (n, statement->values) lua_fold(arena, statement->values.items[n]);
    }
}

static verdict judge(lua_State *oracle, const char *text, size_t size) {
    chb_arena arena = {0};
    bool is_past_limit = false;
    chb_diagnostics diagnostics = {.callback = note_limit, .user = &is_past_limit};
    const lua_chunk *chunk = lua_parse(&arena, "a.lua", (chb_bytes){text, size}, &diagnostics);
    if (chunk) read_everything(&arena, chunk);
    const bool has_preamble = size && (text[0] == '#' || text[0] == '\xEF');
    const chb_bytes seen = chunk ? chunk->text : (chb_bytes){text, size};
    const bool is_valid = luaL_loadbufferx(oracle, seen.data, seen.size, "=a", "t") == LUA_OK;
    verdict result = {chunk != NULL, NULL};
    if (diagnostics.error_count != (chunk ? 0u : 1u)) result.fault = "it did not report exactly its first error";
    if (!chunk && is_valid && !is_past_limit && !has_preamble) result.fault = "it refused valid Lua";
    if (chunk && !is_valid && !is_limit_of_liblua(lua_tostring(oracle, -1))) result.fault = "it accepted invalid Lua";
    lua_settop(oracle, 0);
    chb_arena_free(&arena);
    return result;
}

#endif
