/* Lua's tokens, one at a time. */
#ifndef CHERUB_LUA_TOKENS_H
#define CHERUB_LUA_TOKENS_H

#include "lang/lua/syntax.h"

typedef enum lua_token_kind {
    LUA_TOKEN_END, /* of the file, or of what could be read */
    LUA_TOKEN_NAME,
    LUA_TOKEN_SYMBOL, /* a keyword or an operator */
    LUA_TOKEN_INTEGER,
    LUA_TOKEN_FLOAT,
    LUA_TOKEN_STRING
} lua_token_kind;

typedef struct lua_token {
    lua_token_kind kind;
    chb_bytes source; /* as it is written */
    chb_bytes text;   /* a string's content */
    int64_t integer;
    double number;
    uint32_t line, column;
    uint32_t first_comment, comment_end; /* those between it and the token before */
} lua_token;

typedef struct lua_scanner {
    chb_arena *arena;
    lua_chunk *chunk; /* gets the comments */
    chb_diagnostics *diagnostics;
    const char *at, *end, *line_start;
    uint32_t line, last_code_line;
    bool has_failed;
} lua_scanner;

/* Sets the chunk's text. */
lua_scanner lua_start_scanning(chb_arena *arena, lua_chunk *chunk, chb_bytes content, chb_diagnostics *diagnostics);
lua_token lua_scan(lua_scanner *scanner);
/* Reports only the first error. Every token after it is the end. */
void lua_syntax_error(lua_scanner *scanner, uint32_t line, uint32_t column, const char *format, ...) CHB_PRINTF(4, 5);

#endif
