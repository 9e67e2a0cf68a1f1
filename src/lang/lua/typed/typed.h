/* Typed Lua: infers a type for each value of a program, and lowers its functions to the IR. docs/typed-lua.md has the
 * profile. */
#ifndef CHERUB_LUA_TYPED_H
#define CHERUB_LUA_TYPED_H

#include "lang/lua/program.h"

lua_back_end lua_lower;

#endif
