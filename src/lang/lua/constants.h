/* What an expression is without running anything: literals, arithmetic on them, and locals that are never assigned. */
#ifndef CHERUB_LUA_CONSTANTS_H
#define CHERUB_LUA_CONSTANTS_H

#include "lang/lua/syntax.h"

/* A literal with the expression's value, or else the expression itself, past any parentheses and such locals. */
const lua_node *lua_fold(chb_arena *arena, const lua_node *expression);

/* "Tween.Ease" for a global name and its members. Null for any other expression. */
const char *lua_global_path(chb_arena *arena, const lua_node *expression);

#endif
