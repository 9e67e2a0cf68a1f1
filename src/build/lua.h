/* A program's Lua files, from their paths to bodies in the module of scripts. */
#ifndef CHERUB_BUILD_LUA_H
#define CHERUB_BUILD_LUA_H

#include "build/config.h"
#include "build/hash.h"
#include "lang/angelscript/angelscript.h"
#include "lang/lua/provider.h"

/* Zero has no files. */
typedef struct chb_lua_part {
    LIST(lua_source) sources; /* those with no content are still to be read */
    lua_program *program;
    bool has_no_bodies; /* only its declarations are wanted */
} chb_lua_part;

/* `inner_path` is the end of `path` that `require` knows it by. With no `content.data`, the file is read later. */
void chb_lua_add(chb_arena *arena, chb_lua_part *lua, const char *path, const char *inner_path, chb_bytes content);
/* Reads and declares the files, and has `options` show them to the compiler. False after reporting errors. */
bool chb_lua_prepare(chb_arena *arena, chb_lua_part *lua, as_options *options, chb_diagnostics *diagnostics);
/* After as_translate. `mode` says how the Lua runs. */
bool chb_lua_join(chb_lua_part *lua, ir_module *module, chb_mode mode, chb_diagnostics *diagnostics);
/* After vm_load. */
void chb_lua_finish(const chb_lua_part *lua, chb_mode mode);
/* Adds all that the Lua's translation depends on. */
void chb_lua_add_to_key(const chb_lua_part *lua, chb_mode mode, chb_hash *key);

#endif
