/* Carries a suspended coroutine through a reload. Its stack travels as plain tables. In the new state a stand-in for
 * each frame calls the next, until the innermost yields; then the frames are given their values. */
#include "lua/bytecode.h"
#include "lua/image.h"

#include <stdio.h>

enum { DEEPEST = 5000 };

/* A stack is a list of levels, the innermost first. A level is a list of these. */
enum { ABOUT = 1, FUNCTION, RESUMER, FIRST_VALUE };

typedef struct level {
    guest_pause pause; /* for a function of C, just the number of its values */
    int extra_count;   /* of the values in `...` */
    bool is_of_c;
} level;

void chb_lua_describe_wait(lua_State *thread, char *text, size_t size) {
    lua_Debug frame;
    chb_site site, waiting = {"function", "?", 0, NULL};
    for (int depth = 0; depth < CHB_TRACE_CAPACITY && lua_getstack(thread, depth, &frame); depth++) {
        if (!chb_lua_site_of(thread, &frame, &site)) continue;
        if (!waiting.line) waiting = site;
        if (strcmp(site.function, "function") != 0) waiting.function = site.function;
    }
    snprintf(text, size, "'%s' (%s:%u)", waiting.function, waiting.file, (unsigned)waiting.line);
}

/* A stand-in for a function of C has that function's own upvalue, so that it can run it in place. */
enum { ORIGINAL = 2, CALLEE, VALUE_COUNT };

static int give_values(lua_State *L, int status, lua_KContext unused) {
    (void)status, (void)unused;
    return lua_gettop(L);
}

static int end_wait(lua_State *L, int status, lua_KContext unused) {
    (void)status, (void)unused;
    return lua_tocfunction(L, lua_upvalueindex(ORIGINAL))(L);
}

static int stand_in(lua_State *L) {
    const lua_CFunction original = lua_tocfunction(L, lua_upvalueindex(ORIGINAL));
    const bool catches = original == chb_lua_pcall || original == chb_lua_xpcall;
    const int count = (int)lua_tointeger(L, lua_upvalueindex(VALUE_COUNT));
    lua_settop(L, 0);
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    for (int i = 0; i < count; i++) lua_pushvalue(L, lua_upvalueindex(CALLEE));
    if (catches) return original(L);
    if (lua_isnil(L, lua_upvalueindex(CALLEE)))
        return lua_yieldk(L, 0, 0, guest_is_own_thread(L) ? end_wait : give_values);
    lua_pushvalue(L, lua_upvalueindex(CALLEE));
    lua_callk(L, 0, 0, 0, give_values);
    return give_values(L, LUA_OK, 0);
}

/* How many values the function of C on top keeps below its callee. Negative if it can have no stand-in. */
static int count_kept(lua_State *L, bool is_innermost) {
    const lua_CFunction function = lua_tocfunction(L, -1);
    if (chb_lua_overloads_at(L, -1)) return 0;
    if (is_innermost) return function == chb_lua_yield ? 0 : -1;
    return function == chb_lua_xpcall ? 2 : function == chb_lua_pcall || function == chb_lua_construct ? 1 : -1;
}

/* Moves a variable of the frame into the level on top. */
static bool take_value(lua_State *L, lua_State *thread, const lua_Debug *frame, int number, lua_Integer place) {
    const char *name = lua_getlocal(thread, frame, number);
    if (!name) return false;
    lua_xmove(thread, L, 1);
    if (chb_lua_is_hidden_name(name) && guest_state_of(L)->counts_turns) lua_pop(L, 1), lua_pushnil(L);
    lua_rawseti(L, -2, place);
    return true;
}

/* `next` has another order in the new table, so a loop over it is given the keys that it has not come to. Its table and
 * its key follow it in the level on top. */
static void settle_order(lua_State *L, lua_State *thread, const lua_Debug *frame, int number) {
    const int entries = lua_gettop(L), table = entries + 1, keys = entries + 2;
    const char *name = lua_getlocal(thread, frame, number);
    const bool uses_next = !strcmp(name, "(for state)") && lua_tocfunction(thread, -1) == chb_lua_next;
    lua_pop(thread, 1);
    if (uses_next && lua_rawgeti(L, entries, FIRST_VALUE + number) == LUA_TTABLE) {
        lua_newtable(L);
        lua_rawgeti(L, entries, FIRST_VALUE + number + 1);
        for (lua_Integer count = 0; lua_next(L, table);) lua_copy(L, -2, -1), lua_rawseti(L, keys, ++count);
        chb_lua_iterate_keys(L, 0);
        lua_pop(L, 2);
        lua_rawseti(L, entries, FIRST_VALUE + number - 1);
    }
    lua_settop(L, entries);
}

/* A suspended thread is in a function of C, so it has room for a value, and its stack does not move. */
static bool push_level(lua_State *L, lua_State *thread, lua_Debug *frame, bool is_innermost) {
    level about = {0};
    lua_createtable(L, 2 * FIRST_VALUE, 0);
    lua_getinfo(thread, "f", frame);
    lua_xmove(thread, L, 1);
    if (lua_tocfunction(L, -1) == stand_in) lua_getupvalue(L, -1, ORIGINAL), lua_remove(L, -2);
    about.is_of_c = lua_iscfunction(L, -1);
    if (about.is_of_c ? count_kept(L, is_innermost) < 0 : !chb_lua_find_pause(L, thread, frame, &about.pause))
        return lua_pop(L, 2), false;
    if (about.is_of_c) about.pause.registers = (uint32_t)(is_innermost ? lua_gettop(thread) : count_kept(L, false));
    lua_rawseti(L, -2, FUNCTION);
    lua_Integer place = FIRST_VALUE;
    for (uint32_t i = 1; i <= about.pause.registers; i++) take_value(L, thread, frame, (int)i, place++);
    for (uint32_t i = 1; i <= about.pause.registers; i++) settle_order(L, thread, frame, (int)i);
    while (!about.is_of_c && take_value(L, thread, frame, -about.extra_count - 1, place++)) about.extra_count++;
    lua_pushlstring(L, (const char *)&about, sizeof about);
    lua_rawseti(L, -2, ABOUT);
    return true;
}

void chb_lua_push_stack(lua_State *L, lua_State *thread) {
    char name[GUEST_DESCRIPTION_SIZE];
    lua_Debug frame;
    if (lua_status(thread) != LUA_YIELD) {
        lua_pushvalue(thread, 1);
        lua_xmove(thread, L, 1);
        return;
    }
    lua_newtable(L);
    for (int depth = 0; lua_getstack(thread, depth, &frame); lua_rawseti(L, -2, ++depth)) {
        if (depth < DEEPEST && push_level(L, thread, &frame, !depth)) continue;
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushstring(L, depth < DEEPEST ? "it waits inside a metamethod or a delegate" : "its calls are too deep");
        lua_setfield(L, -2, "obstacle");
        break;
    }
    chb_lua_describe_wait(thread, name, sizeof name);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "name");
}

/* Pushes the level. */
static level read_level(lua_State *L, int stack, int depth) {
    level about;
    lua_rawgeti(L, stack, depth + 1);
    lua_rawgeti(L, -1, ABOUT);
    memcpy(&about, lua_tostring(L, -1), sizeof about);
    lua_pop(L, 1);
    return about;
}

static void push_helper(lua_State *L, const char *name) { lua_getfield(L, LUA_REGISTRYINDEX, name); }

/* With the callee, the level and its function on top, pushes what calls the first. False if the function has changed.
 */
static bool push_caller(lua_State *L, const level *about) {
    const int function = lua_gettop(L), entries = function - 1, callee = function - 2;
    if (!lua_isfunction(L, function) || lua_iscfunction(L, function) != about->is_of_c) return false;
    if (about->is_of_c) {
        if (count_kept(L, lua_isnil(L, callee)) < 0) return false;
        if (!lua_getupvalue(L, function, 1)) lua_pushnil(L);
        lua_pushvalue(L, function);
        lua_pushvalue(L, callee);
        lua_pushinteger(L, about->pause.registers);
        lua_pushcclosure(L, stand_in, VALUE_COUNT);
        return true;
    }
    const int last = chb_lua_push_resumer(L, &about->pause), resumer = function + 1;
    if (!last) return false;
    lua_pushvalue(L, callee);
    lua_setupvalue(L, resumer, last + GUEST_CALLEE);
    push_helper(L, "closable");
    lua_setupvalue(L, resumer, last + GUEST_CLOSABLE);
    lua_pushvalue(L, function);
    lua_setupvalue(L, resumer, last + GUEST_ORIGINAL);
    lua_pushvalue(L, resumer);
    lua_rawseti(L, entries, RESUMER);
    push_helper(L, "with_arguments");
    lua_insert(L, resumer);
    lua_Debug code;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">u", &code);
    lua_pushinteger(L, code.nparams + about->extra_count);
    lua_call(L, 2, 1);
    return true;
}

/* Runs the stand-in on top. An entry's thread has one value below its function. */
static void make_frames(lua_State *L, lua_State *thread) {
    guest_state *state = guest_state_of(L);
    chb_lua_activation activation;
    int count;
    if (guest_is_own_thread(thread)) lua_pushnil(thread);
    lua_xmove(L, thread, 1);
    chb_enter(state->cx);
    guest_activate(state, &activation, thread, false);
    lua_sethook(thread, NULL, 0, 0);
    const int status = lua_resume(thread, NULL, 0, &count);
    guest_deactivate(state, &activation);
    chb_leave(state->cx);
    if (status != LUA_YIELD) lua_xmove(thread, L, 1), lua_error(L);
}

static int last_upvalue(lua_State *L, int closure) {
    lua_Debug code;
    lua_pushvalue(L, closure);
    lua_getinfo(L, ">u", &code);
    return code.nups;
}

/* With the level on top. */
static void note_registers(lua_State *L, const level *about, int registers) {
    if (lua_rawgeti(L, -1, RESUMER) == LUA_TNIL) return;
    const void *unshared = lua_upvalueid(L, -1, last_upvalue(L, -1) + GUEST_CLOSABLE);
    lua_getupvalue(L, -1, last_upvalue(L, -1) + GUEST_REGISTERS);
    for (int i = last_upvalue(L, -1); i; i--) {
        if (lua_upvalueid(L, -1, i) == unshared) continue;
        lua_createtable(L, 2, 0);
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, 1);
        lua_pushinteger(L, i);
        lua_rawseti(L, -2, 2);
        lua_rawsetp(L, registers, about->pause.address + (size_t)(i - 1) * about->pause.register_size);
    }
}

static void fill_frames(lua_State *L, lua_State *thread, int stack, int registers) {
    const int top = lua_gettop(L);
    lua_Debug frame;
    for (int depth = 0; lua_getstack(thread, depth, &frame); depth++, lua_settop(L, top)) {
        const level about = read_level(L, stack, depth);
        const int count = (int)about.pause.registers;
        for (int i = 0; i < count + about.extra_count; i++) {
            const int number = i < count ? i + 1 : count - i - 1;
            const char *name = lua_getlocal(thread, &frame, number);
            if (!name) luaL_error(L, GUEST_MISMATCH("makes its frames"));
            if (chb_lua_is_hidden_name(name) && guest_state_of(L)->counts_turns)
                guest_push_reference(L, GUEST_RING);
            else
                lua_rawgeti(L, -1, FIRST_VALUE + i);
            lua_pop(thread, 1);
            lua_xmove(L, thread, 1);
            lua_setlocal(thread, &frame, number);
        }
        note_registers(L, &about, registers);
    }
}

const char *chb_lua_rebuild_stack(lua_State *L, lua_State *thread, int registers) {
    const int stack = lua_gettop(L), callee = stack + 1;
    if (!lua_istable(L, stack)) return lua_xmove(L, thread, lua_isfunction(L, stack)), NULL;
    const char *obstacle = lua_getfield(L, stack, "obstacle") == LUA_TNIL ? NULL : lua_tostring(L, -1);
    for (int depth = 0; !obstacle && depth < (int)lua_rawlen(L, stack); depth++) {
        const level about = read_level(L, stack, depth);
        lua_rawgeti(L, -1, FUNCTION);
        if (!push_caller(L, &about)) obstacle = "its code has changed";
        lua_replace(L, callee);
        lua_settop(L, callee);
    }
    if (obstacle) {
        lua_getfield(L, stack, "name");
        return lua_pushfstring(L, "the coroutine %s was cancelled: %s", lua_tostring(L, -1), obstacle);
    }
    make_frames(L, thread);
    fill_frames(L, thread, stack, registers);
    return NULL;
}

void chb_lua_share_register(lua_State *L, int closure, int index, const void *address, int registers) {
    if (lua_rawgetp(L, registers, address) != LUA_TNIL) {
        lua_rawgeti(L, -1, 1);
        lua_rawgeti(L, -2, 2);
        lua_upvaluejoin(L, closure, index, -2, (int)lua_tointeger(L, -1));
        lua_pop(L, 2);
    }
    lua_pop(L, 1);
}

void chb_lua_finish_stack(lua_State *L) {
    const int stack = lua_gettop(L), function = stack + 2, resumer = stack + 3;
    for (int depth = 1; lua_istable(L, stack) && lua_rawgeti(L, stack, depth) != LUA_TNIL; depth++) {
        lua_rawgeti(L, -1, FUNCTION);
        const bool has_resumer = lua_rawgeti(L, -2, RESUMER) != LUA_TNIL;
        for (int i = has_resumer ? last_upvalue(L, function) : 0; i; i--) lua_upvaluejoin(L, resumer, i, function, i);
        lua_settop(L, stack);
    }
}
