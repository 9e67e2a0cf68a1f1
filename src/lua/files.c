/* Compiling and running the program's files. */
#include "lua/image.h"

guest_file *chb_lua_new_file(lua_State *L, const char *name, const char *chunk_name, const char *text, size_t size) {
    guest_state *state = guest_state_of(L);
    guest_file *file = GUEST_NEW(L, guest_file);
    *file = (guest_file){.name = chb_lua_keep_text(L, name, strlen(name)),
                         .chunk_name = chb_lua_keep_text(L, chunk_name, strlen(chunk_name)),
                         .text = text,
                         .size = size};
    chb_lua_find_functions(L, file);
    *(state->last_file ? &state->last_file->next : &state->files) = file;
    return state->last_file = file;
}

guest_file *chb_lua_file_of_chunk(const guest_state *state, const char *chunk_name) {
    guest_file *file = state->files;
    while (file && strcmp(file->chunk_name, chunk_name) != 0) file = file->next;
    return file;
}

guest_file *chb_lua_file_named(const guest_state *state, const char *name) {
    guest_file *file = state->files;
    while (file && strcmp(file->name, name) != 0) file = file->next;
    return file;
}

int chb_lua_load_text(lua_State *L, const char *text, size_t size, const char *chunk_name, int environment) {
    const guest_state *state = guest_state_of(L);
    chb_lua_spend(L, size / 8);
    /* The text as it is comes first, for its errors, and so that it cannot reach out of its wrapping. */
    int status =
        luaL_loadbufferx(L, text, size, chunk_name, state->cx->host.lua_grants & CHB_LUA_BYTECODE ? "bt" : "t");
    if (status == LUA_OK && state->counts_turns) {
        lua_pop(L, 1);
        chb_lua_push_polled(L, text, size);
        status = luaL_loadbufferx(L, lua_tostring(L, -1), lua_rawlen(L, -1), chunk_name, "t");
        lua_remove(L, -2);
    }
    if (status == LUA_ERRMEM) chb_lua_lack_memory(L);
    if (status != LUA_OK) return status;
    if (environment) {
        lua_pushvalue(L, environment);
        if (!lua_setupvalue(L, -2, 1)) lua_pop(L, 1);
    }
    if (state->counts_turns) guest_push_reference(L, GUEST_RING), lua_call(L, 1, 1);
    return LUA_OK;
}

/* Lua tells a frame's function only by its first and last lines. */
static bool has_namesakes(const guest_file *file) {
    for (const guest_function *each = file->functions + 2; each < file->functions + file->function_count; each++)
        if (each->line == each[-1].line && (each[-1].name_size || each[-1].title || each->name_size)) return true;
    return false;
}

void chb_lua_run_file(lua_State *L, guest_file *file) {
    guest_push_reference(L, GUEST_LOADED);
    if (lua_getfield(L, -1, file->name) == LUA_TNIL) {
        if (file->has_started && !file->class)
            luaL_error(L, "the module '%s' requires itself, or has failed", file->name);
        lua_pop(L, 1);
        if (file->has_started) {
            guest_push_reference(L, chb_lua_class_table(L, file->class));
        } else {
            file->has_started = true;
            if (chb_lua_load_text(L, file->text, file->size, file->chunk_name, 0)) lua_error(L);
            if (has_namesakes(file)) chb_lua_find_prototypes(L, file);
            lua_pushstring(L, file->name);
            lua_pushstring(L, file->chunk_name + 1);
            lua_call(L, 2, 1);
            if (lua_isnil(L, -1)) lua_pop(L, 1), lua_pushboolean(L, true);
            lua_pushvalue(L, -1);
            lua_setfield(L, -3, file->name);
        }
    }
    lua_remove(L, -2);
}

int chb_lua_run_all(lua_State *L) {
    for (guest_file *file = guest_state_of(L)->files; file; file = file->next, lua_settop(L, 0))
        if (!file->has_started) chb_lua_run_file(L, file);
    return 0;
}

/* By its whole name, as a folder's `init`, or else by the last part of its name if only one file has that. */
static guest_file *find_file(lua_State *L, const char *name) {
    const guest_state *state = guest_state_of(L);
    guest_file *found = chb_lua_file_named(state, name);
    if (found || (found = chb_lua_file_named(state, lua_pushfstring(L, "%s.init", name)))) return found;
    uint32_t namesake_count = 0;
    for (guest_file *file = state->files; file; file = file->next) {
        const char *dot = strrchr(file->name, '.');
        if (dot && !strcmp(dot + 1, name)) found = file, namesake_count++;
    }
    return namesake_count == 1 ? found : NULL;
}

int chb_lua_require(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    guest_push_reference(L, GUEST_LOADED);
    if (lua_getfield(L, -1, name) != LUA_TNIL) return 1;
    guest_file *file = find_file(L, luaL_gsub(L, name, "/", "."));
    if (!file) return luaL_error(L, "module '%s' not found: no Lua file of the project has that name", name);
    chb_lua_run_file(L, file);
    return 1;
}

/* The class exists already, since the build declared it. */
int chb_lua_extend(lua_State *L) {
    luaL_checkany(L, 1);
    const chb_type *parent = chb_lua_type_at(L, 1);
    lua_Debug caller;
    const bool has_caller = lua_getstack(L, 1, &caller) && lua_getinfo(L, "S", &caller);
    guest_file *file = has_caller ? chb_lua_file_of_chunk(guest_state_of(L), caller.source) : NULL;
    if (!parent || !file || !file->class || file->has_extended)
        return luaL_error(L,
                          "a class is made by `local Name = Parent:extend()`, once, at the top level of its own file");
    file->has_extended = true;
    guest_push_reference(L, chb_lua_class_table(L, file->class));
    return 1;
}
