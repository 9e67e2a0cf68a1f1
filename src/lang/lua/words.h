#ifndef CHERUB_LUA_WORDS_H
#define CHERUB_LUA_WORDS_H

#include "lang/lua/syntax.h"

/* The `shape` of an ir_function, for a FUNCTION. */
uint64_t lua_shape_of(const lua_node *function);
/* A hash of all that it says, with its constants and the functions inside, but not of its layout or its comments. */
uint64_t lua_text_of(const lua_node *function);

#endif
