/* `pairs` in an order that is the same in each run, after a load, and in typed Lua: the sequence, and then the other
 * keys sorted. Keys that are objects come in the order of their creation. */
#include "lua/binding.h"

#include <stdlib.h>

typedef enum key_rank { INTEGER, FLOAT, STRING, BOOLEAN, CREATED, NAMED, BUILT_IN } key_rank;

typedef struct sorted_key {
    key_rank rank;
    uint32_t place;
    lua_Number real;
    lua_Integer integer; /* of a string, its length */
    const char *text;
} sorted_key;

/* The box of an entity comes and goes, so its bytes decide. */
static sorted_key describe_box(const guest_box *box, uint32_t place) {
    sorted_key key = {box->binding->shared ? NAMED : CREATED, place, 0, box->binding->shared ? 0 : box->serial, NULL};
    if (box->binding->shared) memcpy(&key.integer, box->value, box->binding->type->size);
    return key;
}

static sorted_key describe(lua_State *L, uint32_t place) {
    size_t size;
    switch (lua_type(L, -1)) {
    case LUA_TNUMBER:
        return (sorted_key){lua_isinteger(L, -1) ? INTEGER : FLOAT, place, lua_tonumber(L, -1), lua_tointeger(L, -1),
                            NULL};
    case LUA_TSTRING: {
        const char *text = lua_tolstring(L, -1, &size);
        return (sorted_key){STRING, place, 0, (lua_Integer)size, text};
    }
    case LUA_TBOOLEAN: return (sorted_key){BOOLEAN, place, 0, lua_toboolean(L, -1), NULL};
    default:
        if (guest_box_at(L, -1)) return describe_box(guest_box_at(L, -1), place);
        if (lua_iscfunction(L, -1) || lua_isuserdata(L, -1)) return (sorted_key){BUILT_IN, place, 0, place, NULL};
        return (sorted_key){CREATED, place, 0, *chb_lua_serial_of(L, -1), NULL};
    }
}

static inline int compare(const void *first, const void *second) {
    const sorted_key *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->real != b->real) return a->real < b->real ? -1 : 1;
    if (a->text && *a->text != *b->text) return (unsigned char)*a->text - (unsigned char)*b->text;
    const int order =
        a->text ? memcmp(a->text, b->text, (size_t)(a->integer < b->integer ? a->integer : b->integer)) : 0;
    return order ? order : (a->integer > b->integer) - (a->integer < b->integer);
}

enum { FEW = 24 };

static void sort(sorted_key *keys, size_t count) {
    if (count > FEW) qsort(keys, count, sizeof *keys, compare);
    for (size_t i = 1; count <= FEW && i < count; i++) {
        const sorted_key moved = keys[i];
        size_t at = i;
        for (; at && compare(&moved, &keys[at - 1]) < 0; at--) keys[at] = keys[at - 1];
        keys[at] = moved;
    }
}

void chb_lua_sort_keys(lua_State *L, lua_Integer count) {
    if (count < 2) return;
    const int list = lua_gettop(L);
    chb_lua_spend(L, 4 * (size_t)count);
    sorted_key few[FEW], *keys = count > FEW ? lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0) : few;
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        keys[i] = describe(L, i);
    }
    sort(keys, (size_t)count);
    /* Each cycle of the permutation is rotated through the stack. */
    for (uint32_t start = 0; start < count; start++) {
        if (keys[start].place == start) continue;
        lua_rawgeti(L, list, start + 1);
        uint32_t at = start;
        for (uint32_t from; (from = keys[at].place) != start; keys[at].place = at, at = from)
            lua_rawgeti(L, list, from + 1), lua_rawseti(L, list, at + 1);
        lua_rawseti(L, list, at + 1);
        keys[at].place = at;
    }
    lua_settop(L, list);
}

lua_Integer chb_lua_list_keys(lua_State *L, lua_Integer skipped) {
    const int table = lua_gettop(L);
    lua_Integer count = 0, met = 0;
    luaL_checkstack(L, 8, NULL);
    lua_createtable(L, skipped ? 0 : 4, 0);
    for (lua_pushnil(L); lua_next(L, table); met++) {
        lua_pop(L, 1);
        if (skipped && lua_isinteger(L, -1) && (lua_Unsigned)lua_tointeger(L, -1) - 1 < (lua_Unsigned)skipped) continue;
        lua_pushvalue(L, -1);
        lua_rawseti(L, table + 1, ++count);
    }
    lua_replace(L, table);
    chb_lua_spend(L, (size_t)met);
    return count;
}

enum { LIST = 1, SEQUENCE_LENGTH, PASSED };

/* A key that has lost its value since the loop began is passed over. */
static int next_key(lua_State *L) {
    const lua_Integer length = lua_tointeger(L, lua_upvalueindex(SEQUENCE_LENGTH));
    lua_Integer passed = lua_tointeger(L, lua_upvalueindex(PASSED));
    const int tag = lua_type(L, 1);
    luaL_argexpected(L, tag == LUA_TTABLE || tag == LUA_TUSERDATA, 1, "table");
    for (;; lua_pop(L, 2)) {
        if (++passed <= length)
            lua_pushinteger(L, passed);
        else if (lua_rawgeti(L, lua_upvalueindex(LIST), passed - length) == LUA_TNIL)
            return 1;
        lua_pushvalue(L, -1);
        if ((tag == LUA_TTABLE ? lua_rawget : lua_gettable)(L, 1) != LUA_TNIL) break;
    }
    lua_pushinteger(L, passed);
    lua_replace(L, lua_upvalueindex(PASSED));
    return 2;
}

int chb_lua_iterate_keys(lua_State *L, lua_Integer sequence_length) {
    lua_pushinteger(L, sequence_length);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_key, PASSED);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

int chb_lua_pairs(lua_State *L) {
    if (!lua_istable(L, 1) || luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        luaL_checkany(L, 1);
        lua_settop(L, 1);
        return guest_call_original(L);
    }
    lua_Integer length = 0;
    while (lua_rawgeti(L, 1, length + 1) != LUA_TNIL) lua_pop(L, 1), length++;
    lua_pushvalue(L, 1);
    chb_lua_sort_keys(L, chb_lua_list_keys(L, length));
    return chb_lua_iterate_keys(L, length);
}
