/* The steps of the Lua provider, for whoever builds a program. It starts no process and reads no file. */
#ifndef CHERUB_LUA_PROVIDER_H
#define CHERUB_LUA_PROVIDER_H

#include "lang/lua/program.h"

#include <string.h>

struct as_unit;

static inline bool lua_is_path(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".lua") == 0;
}

typedef struct lua_source {
    const char *path;
    const char *name; /* for require */
    chb_bytes content;
} lua_source;

/* Parses the files and finds what they declare. Null after reporting errors. */
lua_program *lua_declare(chb_arena *arena, const lua_source *sources, uint32_t count, chb_diagnostics *diagnostics);

/* The `generate` of as_options, for a lua_program: shows the compiler all that has static types. */
bool lua_generate(void *program, struct as_unit *unit);

/* For a script that did not compile: notes each function that it seems to call, and cannot see. */
void lua_explain_untyped(const lua_program *program, const char *script, chb_diagnostics *diagnostics);

/* Finds the descriptors in the module that as_translate gave, and has the back end supply their bodies. */
bool lua_bind(lua_program *program, ir_module *module, lua_back_end *back_end, chb_diagnostics *diagnostics);

/* After that, if liblua is to run them: fills in the module's `guest`. */
void lua_list_statements(lua_program *program);

/* A name of the registry's as Lua writes it: "Tween.Ease". */
const char *lua_dotted_name(chb_arena *arena, const char *name);
/* The other way. */
const char *lua_registry_name(chb_arena *arena, const char *name);

/* LuaLS definitions of all that the modules declare, but for what is written in Lua. */
const char *lua_write_definitions(chb_arena *arena, const chb_module *const *modules, uint32_t module_count);
/* For lua_declare, once it knows the class's methods. */
void lua_pass_receivers(chb_arena *arena, const lua_class *class);

#endif
