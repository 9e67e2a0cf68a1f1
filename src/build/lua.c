#include "build/lua.h"

#include "build/files.h"
#include "lang/lua/typed/typed.h"
#include "lang/lua/vm/supply.h"

#include <string.h>

void chb_lua_add(chb_arena *arena, chb_lua_part *lua, const char *path, const char *inner_path, chb_bytes content) {
    inner_path += strspn(inner_path, "./");
    char *name = chb_arena_text(arena, inner_path, strlen(inner_path) - strlen(".lua"));
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    APPEND(arena, lua->sources, (lua_source){path, name, content});
}

static bool read_source(chb_arena *arena, const as_options *options, lua_source *source, chb_diagnostics *diagnostics) {
    const char *path = options->folder ? chb_path_join(arena, options->folder, source->path) : source->path;
    if (options->opens) options->opens(options->user, path);
    const int error = chb_file_read(arena, path, &source->content);
    return !error || chb_diagnose_error(diagnostics, (chb_location){.file = source->path}, "cannot read the file: %s",
                                        chb_file_error(error));
}

bool chb_lua_prepare(chb_arena *arena, chb_lua_part *lua, as_options *options, chb_diagnostics *diagnostics) {
    if (!lua->sources.count) return true;
    bool ok = true;
    FOR_EACH (i, lua->sources)
        if (!lua->sources.items[i].content.data) ok &= read_source(arena, options, &lua->sources.items[i], diagnostics);
    if (ok && !lua->program) lua->program = lua_declare(arena, lua->sources.items, lua->sources.count, diagnostics);
    options->generate = lua->program ? lua_generate : NULL;
    options->generator = lua->program;
    return lua->program != NULL;
}

#ifndef CHERUB_LUA
static bool refuse(lua_program *program, chb_diagnostics *diagnostics) {
    return chb_diagnose_error(diagnostics, (chb_location){.file = program->files.items[0]->chunk->path},
                              "this Cherub has no Lua VM: build it with CHERUB_LUA, or choose \"lua\": \"native\"");
}
#endif

static lua_back_end *supply_bodies(chb_mode mode) {
    if (mode == CHB_MODE_NATIVE) return lua_lower;
#ifdef CHERUB_LUA
    return lua_vm_supply;
#else
    return refuse;
#endif
}

bool chb_lua_join(chb_lua_part *lua, ir_module *module, chb_mode mode, chb_diagnostics *diagnostics) {
    if (!lua->program || lua->has_no_bodies) return true;
    if (!lua_bind(lua->program, module, supply_bodies(mode), diagnostics)) return false;
    if (module->is_marked && mode == CHB_MODE_VM) lua_list_statements(lua->program);
    return true;
}

void chb_lua_finish(const chb_lua_part *lua, chb_mode mode) {
#ifdef CHERUB_LUA
    if (lua->program && lua->program->module && mode != CHB_MODE_NATIVE) lua_vm_shorten_calls(lua->program);
#else
    (void)lua, (void)mode;
#endif
}

void chb_lua_add_to_key(const chb_lua_part *lua, chb_mode mode, chb_hash *key) {
    FOR_EACH (i, lua->sources) {
        const lua_source *source = &lua->sources.items[i];
        chb_hash_add(key, &mode, sizeof mode);
        chb_hash_add_text(key, source->name);
        chb_hash_add(key, source->content.data, source->content.size);
    }
}
