/* The library's loops whose length a script chooses, made to heed the time-out. */
#include "lua/state.h"

enum { PIECE = 1 << 16, LONGEST_UNWATCHED = 1 << 20 };

/* The text doubles, so an empty one takes no time however often it is repeated. */
static int repeat(lua_State *L) {
    size_t size, separator_size;
    const char *text = luaL_checklstring(L, 1, &size);
    const lua_Integer count = luaL_checkinteger(L, 2);
    const char *separator = luaL_optlstring(L, 3, "", &separator_size);
    const size_t period = size + separator_size;
    if (count <= 0 || !period) return lua_pushliteral(L, ""), 1;
    if ((lua_Unsigned)count > (lua_Unsigned)LUA_MAXINTEGER / period) return luaL_error(L, "resulting string too large");
    if ((lua_Unsigned)count > CHB_STRING_MAX / period) chb_lua_lack_memory(L);
    const size_t total = (size_t)count * period;
    luaL_Buffer buffer;
    char *out = luaL_buffinitsize(L, &buffer, total);
    memcpy(out, text, size);
    memcpy(out + size, separator, separator_size);
    for (size_t done = period, block = period; done < total; done += block) {
        if (done < PIECE) block = done;
        memcpy(out + done, out, block < total - done ? block : total - done);
        chb_lua_spend(L, block / 64);
    }
    luaL_pushresultsize(&buffer, total - separator_size);
    return 1;
}

static bool is_plain_table(lua_State *L, int index) {
    if (!lua_getmetatable(L, index)) return lua_istable(L, index);
    lua_pop(L, 1);
    return false;
}

static int get_watched(lua_State *L) {
    chb_lua_spend(L, 1);
    lua_gettable(L, lua_upvalueindex(1));
    return 1;
}

static int set_watched(lua_State *L) {
    chb_lua_spend(L, 1);
    lua_settable(L, lua_upvalueindex(1));
    return 0;
}

static int watched_length(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(2));
    return 1;
}

/* Replaces the first argument with a stand-in, of that length, that polls whenever it is read or written. */
static void watch(lua_State *L, lua_Integer length) {
    static const luaL_Reg events[] = {
        {"__index", get_watched}, {"__newindex", set_watched}, {"__len", watched_length}, {0}};
    lua_newtable(L);
    lua_createtable(L, 0, 3);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, length);
    luaL_setfuncs(L, events, 2);
    lua_setmetatable(L, -2);
    lua_replace(L, 1);
}

/* Even a small table may have a huge border, and `__len` may say anything. */
static void limit_list(lua_State *L) {
    if (!lua_istable(L, 1) && !lua_isuserdata(L, 1)) return;
    if (is_plain_table(L, 1) && lua_rawlen(L, 1) <= LONGEST_UNWATCHED) {
        chb_lua_spend(L, (size_t)lua_rawlen(L, 1));
        return;
    }
    if (!chb_check_stack(guest_state_of(L)->cx)) chb_lua_throw(L);
    watch(L, luaL_len(L, 1));
}

static int insert(lua_State *L) {
    if (lua_gettop(L) > 2) limit_list(L);
    return guest_call_original(L);
}

static int remove_element(lua_State *L) {
    if (lua_gettop(L) > 1) limit_list(L);
    return guest_call_original(L);
}

static int work_on_list(lua_State *L) {
    limit_list(L);
    return guest_call_original(L);
}

/* A long move goes in pieces, in the direction that an overlap needs. */
static int move(lua_State *L) {
    const lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
    const lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    if (last < first || span < PIECE || span >= LUA_MAXINTEGER || to > LUA_MAXINTEGER - (lua_Integer)span) {
        chb_lua_spend(L, last >= first && span < PIECE ? (size_t)span : 0);
        return guest_call_original(L);
    }
    const bool is_backward = to > first && to <= last;
    for (lua_Unsigned done = 0; done <= span; done += PIECE) {
        const lua_Unsigned size = span - done < PIECE ? span - done + 1 : PIECE;
        const lua_Integer offset = (lua_Integer)(is_backward ? span + 1 - done - size : done);
        const lua_Integer bounds[] = {first + offset, first + offset + (lua_Integer)size - 1, to + offset};
        lua_settop(L, 5);
        for (int i = 0; i < 3; i++) lua_pushinteger(L, bounds[i]), lua_replace(L, 2 + i);
        chb_lua_spend(L, PIECE);
        guest_call_original(L);
    }
    return 1;
}

/* `__tostring` can lead back here, and each level takes a large buffer from the stack. */
static int format(lua_State *L) {
    if (!chb_check_stack(guest_state_of(L)->cx)) chb_lua_throw(L);
    return guest_call_original(L);
}

void chb_lua_open_limits(lua_State *L) {
    static const luaL_Reg strings[] = {{"rep", repeat}, {"format", format}, {0}};
    static const luaL_Reg tables[] = {{"insert", insert},       {"remove", remove_element}, {"move", move},
                                      {"concat", work_on_list}, {"sort", work_on_list},     {0}};
    chb_lua_replace(L, "string", strings);
    if (guest_state_of(L)->cx->host.timeout_ms) chb_lua_replace(L, "table", tables);
}
