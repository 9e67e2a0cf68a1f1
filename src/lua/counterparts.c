/* Finds what the new files have in the place of each table that the old ones made. A path alone would not do: an edit
 * that adds a shorter way to a table changes its path, and one that inserts in a list gives it to a neighbour. */
#include "lua/image.h"

/* On the stack: the arguments; the result, which also has each new table that is taken; the old tables whose
 * entries are still to be matched; and the pair at hand. */
enum { OLD_TABLES = 1, CERTAIN, GUESSES, FOUND, WAITING, OLD, NEW };

static void append(lua_State *L, int list) { lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1); }

static bool is_free(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    lua_pushvalue(L, index);
    const bool is_taken = lua_rawget(L, FOUND) != LUA_TNIL;
    return lua_pop(L, 1), !is_taken;
}

/* Pops an old table and a new one. */
static bool pair_up(lua_State *L) {
    if (!is_free(L, -2) || !is_free(L, -1) || !chb_lua_path_of(L, -1)) return lua_pop(L, 2), false;
    lua_pushvalue(L, -2), append(L, WAITING);
    lua_pushvalue(L, -1), lua_pushboolean(L, true), lua_rawset(L, FOUND);
    return lua_rawset(L, FOUND), true;
}

/* Pops the two, to be paired if nothing better is found for either. */
static void guess(lua_State *L) {
    if (is_free(L, -2) && is_free(L, -1))
        lua_insert(L, -2), append(L, GUESSES), append(L, GUESSES);
    else
        lua_pop(L, 2);
}

static lua_Integer old_path_of(lua_State *L, int index) {
    lua_pushvalue(L, index);
    lua_rawget(L, OLD_TABLES);
    const lua_Integer path = lua_tointeger(L, -1);
    return lua_pop(L, 1), path;
}

static void push_counted(lua_State *L, lua_Integer path) {
    guest_push_reference(L, GUEST_COUNTED);
    lua_rawgeti(L, -1, path);
    lua_remove(L, -2);
}

/* Of an old table and a new one on top. Numbers are tuned, and strings name. */
static bool has_same_strings(lua_State *L) {
    const int new = lua_gettop(L), old = new - 1;
    for (lua_pushnil(L); lua_next(L, old); lua_settop(L, new + 1)) {
        if (lua_type(L, -1) != LUA_TSTRING) continue;
        lua_pushvalue(L, -2);
        lua_rawget(L, new);
        if (!lua_rawequal(L, -1, -2)) return lua_settop(L, new), false;
    }
    return true;
}

/* With an old item on top. */
static bool try_item(lua_State *L, lua_Integer place) {
    lua_pushvalue(L, -1);
    lua_rawgeti(L, NEW, place);
    return is_free(L, -1) && has_same_strings(L) ? pair_up(L) : (lua_pop(L, 2), false);
}

/* Each is sought where it was, and then ever farther from where the move of the one before would put it. */
static void match_items(lua_State *L, lua_Integer path, lua_Integer reach) {
    const lua_Integer length = (lua_Integer)lua_rawlen(L, NEW);
    for (lua_Integer i = 1, moved = 0; length && i <= length + LUA_FARTHEST_MOVE; i++, lua_settop(L, NEW)) {
        lua_pushinteger(L, i);
        lua_rawgeti(L, OLD_TABLES, chb_lua_path_of_entry(L, path, -1, 0));
        for (lua_Integer step = 0; step <= 2 * reach && is_free(L, -1); step++) {
            const lua_Integer distance = moved + (step % 2 ? step / 2 + 1 : -step / 2);
            if (try_item(L, i + distance)) moved = distance;
        }
    }
}

/* With a key of the new table and its value on top. */
static void match_entry(lua_State *L, lua_Integer path) {
    const int value = lua_gettop(L), key = value - 1;
    if (!lua_istable(L, value) || (lua_type(L, key) != LUA_TSTRING && !lua_isinteger(L, key))) return;
    lua_rawgeti(L, OLD_TABLES, chb_lua_path_of_entry(L, path, key, 0));
    lua_pushvalue(L, -1);
    push_counted(L, chb_lua_path_of_entry(L, chb_lua_path_of(L, NEW), key, 0));
    pair_up(L);
    lua_pushvalue(L, value), guess(L);
    lua_pushvalue(L, key), lua_rawget(L, OLD), lua_pushvalue(L, value), guess(L);
}

static void match_waiting(lua_State *L) {
    for (lua_Integer last; (last = (lua_Integer)lua_rawlen(L, WAITING)); lua_settop(L, WAITING)) {
        lua_rawgeti(L, WAITING, last);
        lua_pushnil(L), lua_rawseti(L, WAITING, last);
        lua_pushvalue(L, OLD), lua_rawget(L, FOUND);
        const lua_Integer path = old_path_of(L, OLD);
        match_items(L, path, 0);
        match_items(L, path, LUA_FARTHEST_MOVE);
        for (lua_pushnil(L); lua_next(L, NEW); lua_settop(L, NEW + 1)) match_entry(L, path);
        lua_pushliteral(L, GUEST_METATABLE_STEP);
        if (lua_getmetatable(L, NEW)) match_entry(L, path);
    }
}

/* With the old table on top: whether its path now leads to one with other strings. */
static bool has_lost_its_path(lua_State *L) {
    push_counted(L, old_path_of(L, -1));
    const bool is_so = lua_istable(L, -1) && !has_same_strings(L);
    return lua_pop(L, 1), is_so;
}

/* After `START = levels.a` becomes `levels.b`, the old `a` is still to be found in `levels`. */
static void match_other_ways(lua_State *L) {
    push_counted(L, old_path_of(L, OLD));
    if (!lua_istable(L, NEW)) return;
    for (lua_pushnil(L); lua_next(L, OLD); lua_settop(L, NEW + 1)) {
        if (!is_free(L, -1) || !has_lost_its_path(L)) continue;
        lua_pushvalue(L, NEW + 1), lua_rawget(L, NEW);
        if (is_free(L, -1) && has_same_strings(L)) pair_up(L);
    }
}

/* The list may grow meanwhile. */
static void match_pairs(lua_State *L, int list) {
    for (lua_Integer i = 1; lua_settop(L, WAITING), lua_rawgeti(L, list, i) != LUA_TNIL; i += 2) {
        lua_rawgeti(L, list, i + 1);
        if (old_path_of(L, OLD) && pair_up(L)) match_waiting(L);
    }
    lua_settop(L, WAITING);
}

int chb_lua_find_counterparts(lua_State *L) {
    while (lua_gettop(L) < WAITING) lua_newtable(L);
    match_pairs(L, CERTAIN);
    for (lua_Integer i = 1; lua_rawgeti(L, OLD_TABLES, i) != LUA_TNIL; i++, lua_settop(L, WAITING)) match_other_ways(L);
    lua_settop(L, WAITING);
    match_waiting(L);
    for (lua_Integer i = 1; lua_rawgeti(L, OLD_TABLES, i) != LUA_TNIL; i++) {
        push_counted(L, old_path_of(L, OLD));
        if (pair_up(L)) match_waiting(L);
    }
    match_pairs(L, GUESSES);
    lua_settop(L, FOUND);
    return 1;
}
