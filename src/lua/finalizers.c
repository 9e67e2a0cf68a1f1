/* `__gc`. Lua would call it in the middle of any allocation, and with no time-out. So Lua never sees it: a warden dies
 * along with the table, and puts that in a queue, which is run wherever a script could run anyway. */
#include "lua/state.h"

static void doom(lua_State *L, int index) {
    guest_push_reference(L, GUEST_DOOMED);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)guest_state_of(L)->doomed_count + 1);
    guest_state_of(L)->doomed_count++;
    guest_push_reference(L, GUEST_WARDENS);
    lua_pushvalue(L, index);
    lua_pushnil(L);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

/* A script, or Lua's own library, expects a finalizer at any allocation. */
static bool is_safe_moment(lua_State *L) {
    lua_Debug interrupted;
    if (guest_state_of(L)->host->collection || !lua_getstack(L, 1, &interrupted)) return false;
    lua_getinfo(L, "lf", &interrupted);
    lua_getfield(L, LUA_REGISTRYINDEX, "stock");
    lua_insert(L, -2);
    return interrupted.currentline >= 0 || (lua_istable(L, -2) && lua_rawget(L, -2) != LUA_TNIL);
}

static int end_warden(lua_State *L) {
    guest_state *state = guest_state_of(L);
    if (state->is_closing || lua_getiuservalue(L, 1, 1) != LUA_TTABLE) return 0;
    doom(L, 2);
    if (is_safe_moment(L)) chb_lua_run_finalizers(state);
    return 0;
}

static void add_warden(lua_State *L, int table) {
    guest_push_reference(L, GUEST_WARDENS);
    lua_pushvalue(L, table);
    if (lua_rawget(L, -2) != LUA_TNIL) return;
    lua_pushvalue(L, table);
    *(uint32_t *)lua_newuserdatauv(L, sizeof(uint32_t), 1) = 0;
    lua_pushvalue(L, table);
    lua_setiuservalue(L, -2, 1);
    if (luaL_newmetatable(L, "warden")) lua_pushcfunction(L, end_warden), lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawset(L, -4);
}

void chb_lua_set_metatable(lua_State *L, int index) {
    const int table = lua_absindex(L, index), metatable = lua_gettop(L), key = metatable + 1;
    if (!lua_istable(L, metatable) ||
        (guest_push_reference(L, guest_state_of(L)->gc_key), lua_rawget(L, metatable)) == LUA_TNIL) {
        lua_settop(L, metatable);
        lua_setmetatable(L, table);
        return;
    }
    guest_push_reference(L, guest_state_of(L)->gc_key);
    lua_insert(L, key);
    lua_pushvalue(L, key);
    lua_pushnil(L);
    lua_rawset(L, metatable);
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, table);
    lua_rawset(L, metatable);
    add_warden(L, table);
    lua_settop(L, metatable - 1);
}

static int finalize(lua_State *L) {
    const uint32_t *place = lua_touserdata(L, 1);
    guest_push_reference(L, GUEST_DOOMED);
    lua_rawgeti(L, -1, *place);
    lua_pushboolean(L, false);
    lua_rawseti(L, -3, *place);
    if (luaL_getmetafield(L, -1, "__gc") == LUA_TNIL) return 0;
    lua_insert(L, -2);
    lua_call(L, 1, 0);
    return 0;
}

bool chb_lua_run_finalizers(guest_state *state) {
    chb_context *cx = state->cx;
    if (!state->doomed_count || state->is_finalizing || cx->failed || cx->flow != CHB_FLOW_RUNNING) return false;
    /* The exception may be on its way through Lua's frames. */
    const chb_exception outer = cx->exception;
    cx->exception.owns_message = false;
    state->is_finalizing = true;
    for (uint32_t place = 1; place <= state->doomed_count && !cx->timed_out; place++)
        if (!chb_lua_run(state, finalize, &place)) chb_report_contained(cx, "a finalizer");
    state->doomed_count = 0;
    state->is_finalizing = false;
    chb_exception_clear(cx);
    cx->exception = outer;
    return true;
}

/* The latest first, as in Lua. */
int chb_lua_doom_all(lua_State *L) {
    guest_push_reference(L, GUEST_WARDENS);
    const lua_Integer count = chb_lua_list_keys(L, 0);
    chb_lua_sort_keys(L, count);
    for (lua_Integer i = count; i; i--, lua_pop(L, 1)) {
        guest_push_reference(L, GUEST_WARDENS);
        lua_rawgeti(L, -2, i);
        lua_rawget(L, -2);
        lua_pushnil(L);
        lua_setiuservalue(L, -2, 1);
        lua_pop(L, 2);
        lua_rawgeti(L, -1, i);
        doom(L, lua_gettop(L));
    }
    return 0;
}
