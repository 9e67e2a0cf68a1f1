/* Names what the files made, and notes what it held then. */
#include "lua/image.h"

#include <cherub/array.h>

uint64_t chb_lua_hash(uint64_t hash, const void *bytes, size_t size) {
    hash = (hash ^ hash >> 29 ^ size) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

/* Negative, so that one table can have both paths and numbers as its keys. */
static lua_Integer as_path(uint64_t hash) { return (lua_Integer)(hash | UINT64_C(1) << 63); }

static lua_Integer path_below(lua_Integer path, const char *name) {
    return as_path(chb_lua_hash((uint64_t)path, name, strlen(name)));
}

lua_Integer chb_lua_cell_path(const char *chunk_name, const char *name) {
    return path_below(path_below(0, chunk_name), name);
}

int chb_lua_push_counted_cell(lua_State *L, lua_Integer path) {
    guest_push_reference(L, GUEST_CELLS);
    if (path >= 0 || lua_rawgeti(L, -1, path) == LUA_TNIL) return 0;
    lua_rawgeti(L, -1, GUEST_CELL_INDEX);
    lua_rawgeti(L, -2, GUEST_CELL_CLOSURE);
    return (int)lua_tointeger(L, -2);
}

/* Running the files again would not bring back how far it has come. */
static bool is_started_generator(lua_State *L, int index) {
    if (!lua_iscfunction(L, index) || !lua_getupvalue(L, index, 1)) return false;
    lua_State *thread = lua_tothread(L, -1);
    lua_pop(L, 1);
    return thread && (lua_status(thread) != LUA_OK || !lua_gettop(thread));
}

lua_Integer chb_lua_path_of(lua_State *L, int index) {
    if (is_started_generator(L, index) || chb_lua_is_started_match(L, index)) return 0;
    index = lua_absindex(L, index);
    guest_push_reference(L, GUEST_PATHS);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    const lua_Integer path = lua_tointeger(L, -1);
    lua_pop(L, 2);
    return path;
}

bool chb_lua_push_token(lua_State *L, int index) {
    const guest_box *box = guest_box_at(L, index);
    if (lua_type(L, index) <= LUA_TSTRING) return lua_pushvalue(L, index), true;
    uint64_t hash = (uint64_t)chb_lua_path_of(L, index);
    const chb_type *type = box ? box->binding->type : NULL;
    if (type && type->kind == CHB_KIND_VALUE && type->field_count && !type->release)
        hash = chb_lua_hash(1, box->value, type->size);
    lua_pushlightuserdata(L, (void *)(uintptr_t)hash);
    return hash != 0;
}

/* The value is on top, and is popped. */
static void meet(lua_State *L, lua_Integer path) {
    if (lua_type(L, -1) <= LUA_TSTRING || lua_isthread(L, -1) || guest_box_at(L, -1) || chb_lua_path_of(L, -1)) {
        lua_pop(L, 1);
        return;
    }
    guest_push_reference(L, GUEST_COUNTED);
    while (lua_rawgeti(L, -1, path) != LUA_TNIL) lua_pop(L, 1), path = path_below(path, "again");
    lua_pop(L, 1);
    const lua_Integer keys[] = {path, ++guest_state_of(L)->census_count};
    for (size_t i = 0; i < CHB_COUNT(keys); i++) lua_pushvalue(L, -2), lua_rawseti(L, -2, keys[i]);
    guest_push_reference(L, GUEST_PATHS);
    lua_pushvalue(L, -3);
    lua_pushinteger(L, path);
    lua_rawset(L, -3);
    lua_pop(L, 3);
}

lua_Integer chb_lua_path_of_entry(lua_State *L, lua_Integer path, int key, lua_Integer order) {
    if (lua_type(L, key) == LUA_TSTRING)
        return as_path(chb_lua_hash((uint64_t)path, lua_tostring(L, key), lua_rawlen(L, key)));
    const lua_Integer number = lua_isinteger(L, key) ? lua_tointeger(L, key) : -order;
    return as_path(chb_lua_hash(~(uint64_t)path, &number, sizeof number));
}

/* The snapshot has the metatable under itself. One from before the files ran moves to the path's complement. */
static void count_table(lua_State *L, int table, lua_Integer path) {
    const int keys = table + 1, snapshot = table + 2, key = table + 3, value = table + 4;
    lua_pushvalue(L, table);
    const lua_Integer count = chb_lua_list_keys(L, 0);
    chb_lua_sort_keys(L, count);
    lua_newtable(L);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, snapshot)) {
        lua_rawgeti(L, keys, i);
        lua_pushvalue(L, key);
        lua_rawget(L, table);
        const lua_Integer below = chb_lua_path_of_entry(L, path, key, i);
        lua_pushvalue(L, key);
        meet(L, path_below(below, "key"));
        lua_pushvalue(L, value);
        meet(L, below);
        if (!chb_lua_push_token(L, key)) continue;
        chb_lua_push_token(L, value);
        lua_rawset(L, snapshot);
    }
    if (lua_getmetatable(L, table)) {
        lua_pushvalue(L, -1);
        meet(L, path_below(path, GUEST_METATABLE_STEP));
        lua_pushvalue(L, snapshot);
        chb_lua_push_token(L, -2);
        lua_rawset(L, snapshot);
    }
    guest_push_reference(L, GUEST_SNAPSHOTS);
    lua_rawgeti(L, -1, path);
    lua_rawseti(L, -2, ~path);
    lua_pushvalue(L, snapshot);
    lua_rawseti(L, -2, path);
}

/* The variable's value is on top. */
static void count_cell(lua_State *L, int closure, int index, lua_Integer path) {
    const int value = lua_gettop(L), cells = value + 1;
    guest_push_reference(L, GUEST_CELLS);
    if (lua_rawgetp(L, cells, lua_upvalueid(L, closure, index)) != LUA_TNIL) return;
    /* Many closures of one function may each have their own. The first counts its namesakes. */
    if (lua_rawgeti(L, cells, path) != LUA_TNIL) {
        lua_rawgeti(L, -1, 0);
        const lua_Integer count = lua_tointeger(L, -1) + 1;
        lua_pushinteger(L, count);
        lua_rawseti(L, -3, 0);
        path = as_path(chb_lua_hash((uint64_t)path, &count, sizeof count));
    }
    lua_pushvalue(L, value);
    meet(L, path);
    lua_createtable(L, GUEST_CELL_TOKEN, 0);
    lua_pushvalue(L, closure);
    lua_pushinteger(L, index);
    lua_pushinteger(L, path);
    chb_lua_push_token(L, value);
    for (int i = GUEST_CELL_TOKEN; i; i--) lua_rawseti(L, -1 - i, i);
    const lua_Integer keys[] = {path, ++guest_state_of(L)->cell_count};
    for (size_t i = 0; i < CHB_COUNT(keys); i++) lua_pushvalue(L, -1), lua_rawseti(L, cells, keys[i]);
    lua_rawsetp(L, cells, lua_upvalueid(L, closure, index));
}

static void count_closure(lua_State *L, int closure) {
    lua_Debug about;
    lua_pushvalue(L, closure);
    lua_getinfo(L, ">S", &about);
    const char *name;
    for (int i = 1; (name = lua_getupvalue(L, closure, i)); i++, lua_settop(L, closure))
        if (!chb_lua_is_hidden_name(name)) count_cell(L, closure, i, chb_lua_cell_path(about.source, name));
}

/* Breadth first, so that the shortest way to a thing names it. */
static void count_from(lua_State *L, lua_Integer first) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    guest_push_reference(L, GUEST_COUNTED);
    const int counted = lua_gettop(L);
    for (lua_Integer i = first; i <= guest_state_of(L)->census_count; i++, lua_settop(L, counted)) {
        const int tag = lua_rawgeti(L, counted, i);
        if (tag == LUA_TTABLE) count_table(L, counted + 1, chb_lua_path_of(L, -1));
        if (tag == LUA_TFUNCTION && !lua_iscfunction(L, -1)) count_closure(L, counted + 1);
    }
    lua_pop(L, 1);
}

void chb_lua_count_library(lua_State *L) {
    guest_state *state = guest_state_of(L);
    lua_pushglobaltable(L);
    meet(L, path_below(0, "globals"));
    guest_push_reference(L, chb_lua_class_table(L, &chb_array_type));
    meet(L, path_below(0, "array"));
    lua_pushliteral(L, "");
    lua_getmetatable(L, -1);
    meet(L, path_below(0, "string"));
    count_from(L, 1);
    state->library_count = state->census_count;
}

int chb_lua_take_census(lua_State *L) {
    guest_state *state = guest_state_of(L);
    state->first_random = chb_lua_hash(0, state->random, state->random_size);
    count_from(L, 1);
    return 0;
}
