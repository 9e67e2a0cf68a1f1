/* The back end for `"lua": "vm"`: each body is one call into the host of liblua, as <cherub/lua_calls.h> describes. */
#ifndef CHERUB_LUA_SUPPLY_H
#define CHERUB_LUA_SUPPLY_H

#include "lang/lua/program.h"

lua_back_end lua_vm_supply;

/* After vm_load: lets calls from C reach Lua without starting the interpreter, where they can. */
void lua_vm_shorten_calls(const lua_program *program);

#endif
