/* All that catches an error, so that none of it catches a time-out or a lack of memory; and coroutines. */
#include "lua/binding.h"

#include <cherub/tasks.h>

static void check_stack(lua_State *L) {
    if (!chb_check_stack(guest_state_of(L)->cx)) chb_lua_throw(L);
}

/* The error is on top. */
static void catch_error(lua_State *L, uint32_t held_count) {
    guest_state *state = guest_state_of(L);
    if (chb_lua_is_fatal(state)) lua_error(L);
    state->host->innermost->has_exception = false;
    guest_let_go(state, state->host->innermost->held_count + held_count);
}

/* The context has what is held within this activation, and in its lowest bit whether there is a handler. */
static int finish_pcall(lua_State *L, int status, lua_KContext context) {
    if (status == LUA_OK || status == LUA_YIELD) return lua_gettop(L) - (int)(context & 1);
    catch_error(L, (uint32_t)(context / 2));
    lua_pushboolean(L, false);
    lua_insert(L, -2);
    return 2;
}

/* The function is the first argument after the handler, if there is one. */
static int call_catching(lua_State *L, int handler) {
    const guest_state *state = guest_state_of(L);
    check_stack(L);
    const lua_KContext context = 2 * (lua_KContext)(state->held.count - state->host->innermost->held_count) + handler;
    lua_pushboolean(L, true);
    lua_insert(L, handler + 1);
    return finish_pcall(L, lua_pcallk(L, lua_gettop(L) - handler - 2, LUA_MULTRET, handler, context, finish_pcall),
                        context);
}

int chb_lua_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    return call_catching(L, 0);
}

static int handle_error(lua_State *L) {
    if (chb_lua_is_fatal(guest_state_of(L))) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

int chb_lua_xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_error, 1);
    lua_insert(L, 1);
    lua_remove(L, 3);
    return call_catching(L, 1);
}

static lua_State *check_coroutine(lua_State *L, int index) {
    lua_State *thread = lua_tothread(L, index);
    luaL_argexpected(L, thread, 1, "coroutine");
    return thread;
}

/* Null if it can be resumed. */
static const char *obstacle(lua_State *thread) {
    lua_Debug frame;
    if (guest_is_own_thread(thread)) return "cannot resume non-suspended coroutine";
    if (lua_status(thread) == LUA_YIELD) return NULL;
    if (lua_status(thread) == LUA_OK && lua_getstack(thread, 0, &frame)) return "cannot resume non-suspended coroutine";
    return lua_status(thread) == LUA_OK && lua_gettop(thread) ? NULL : "cannot resume dead coroutine";
}

/* Gives the number of results, or -1 with an error on top. If that `goes_on`, it has the coroutine's frames. */
static int run_coroutine(lua_State *L, lua_State *thread, int count, bool goes_on) {
    guest_state *state = guest_state_of(L);
    check_stack(L);
    const char *problem = obstacle(thread);
    if (!problem && !lua_checkstack(thread, count + 1)) problem = "too many arguments to resume";
    if (problem) return lua_pushstring(L, problem), -1;
    lua_xmove(L, thread, count);
    chb_lua_activation activation;
    guest_activate(state, &activation, thread, false);
    const int status = lua_resume(thread, L, count, &count);
    const bool has_failed = status != LUA_OK && status != LUA_YIELD;
    goes_on = has_failed && (goes_on || chb_lua_is_fatal(state));
    if (goes_on) {
        chb_lua_raise(state, &activation, status);
        chb_lua_unwind(state, thread);
        state->cx->failed = false;
    }
    guest_deactivate(state, &activation);
    guest_let_go(state, activation.held_count);
    if (has_failed) {
        lua_xmove(thread, L, 1);
        activation.outer->has_exception = goes_on;
        return chb_lua_is_fatal(state) ? lua_error(L) : -1;
    }
    if (!lua_checkstack(L, count + 1))
        return lua_pop(thread, count), lua_pushliteral(L, "too many results to resume"), -1;
    lua_xmove(thread, L, count);
    return count;
}

static int resume(lua_State *L) {
    const int count = run_coroutine(L, check_coroutine(L, 1), lua_gettop(L) - 1, false);
    const int given = count < 0 ? 1 : count;
    lua_pushboolean(L, count >= 0);
    lua_insert(L, -given - 1);
    return given + 1;
}

static int resume_wrapped(lua_State *L) {
    const int count = run_coroutine(L, lua_tothread(L, lua_upvalueindex(1)), lua_gettop(L), true);
    if (count >= 0) return count;
    if (lua_type(L, -1) == LUA_TSTRING) luaL_where(L, 1), lua_insert(L, -2), lua_concat(L, 2);
    return lua_error(L);
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, thread, 1);
    lua_pushcclosure(L, resume_wrapped, 1);
    return 1;
}

/* Meanwhile it may have been closed. */
static int unpark(lua_State *L) {
    lua_State *thread = check_coroutine(L, 1);
    return !obstacle(thread) && run_coroutine(L, thread, 0, true) < 0 ? lua_error(L) : 0;
}

static int finish_parking(lua_State *L, int status, lua_KContext unused) {
    (void)L, (void)status, (void)unused;
    return 0;
}

int chb_lua_park(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, "wait");
    lua_pushcfunction(L, unpark);
    lua_rotate(L, 1, 2);
    lua_callk(L, lua_gettop(L) - 1, 0, 0, finish_parking);
    return 0;
}

static int close_coroutine(lua_State *L) {
    guest_state *state = guest_state_of(L);
    lua_State *thread = check_coroutine(L, 1);
    check_stack(L);
    bool is_active = guest_is_own_thread(thread);
    for (const chb_lua_activation *each = state->host->innermost; each; each = each->outer)
        is_active |= each->thread == thread;
    if (is_active) return luaL_error(L, "cannot close a %s coroutine", thread == L ? "running" : "normal");
    chb_lua_activation activation;
    guest_activate(state, &activation, thread, false);
    const int status = chb_lua_unwind(state, thread);
    guest_deactivate(state, &activation);
    guest_let_go(state, activation.held_count);
    lua_pushboolean(L, status == LUA_OK);
    if (status == LUA_OK) return 1;
    lua_xmove(thread, L, 1);
    return chb_lua_is_fatal(state) ? lua_error(L) : 2;
}

static int refuse_to_yield(lua_State *L) { return luaL_error(L, "attempt to yield from outside a coroutine"); }

/* In a task it waits for the next step. The call that ends the wait is the same. */
static int wait_one_step(lua_State *L, int status, lua_KContext unused) {
    (void)status;
    chb_context *cx = guest_state_of(L)->cx;
    cx->call_depth--;
    chb_script_wait_steps(cx, 1);
    cx->call_depth++;
    if (cx->failed && chb_catch(cx)) return refuse_to_yield(L);
    guest_check(L, cx);
    return chb_is_suspending(cx) ? chb_lua_suspend(L, unused, wait_one_step) : 0;
}

int chb_lua_yield(lua_State *L) {
    if (!guest_is_own_thread(L)) return lua_yield(L, lua_gettop(L));
    return lua_isyieldable(L) ? wait_one_step(L, LUA_OK, 0) : refuse_to_yield(L);
}

/* To a script, the threads of calls from other languages are all like the main one. */

static int is_yieldable(lua_State *L) {
    lua_State *thread = lua_isnone(L, 1) ? L : check_coroutine(L, 1);
    lua_pushboolean(L, !guest_is_own_thread(thread) && lua_isyieldable(thread));
    return 1;
}

static int running(lua_State *L) {
    lua_pushthread(L);
    lua_pushboolean(L, guest_is_own_thread(L));
    return 2;
}

void chb_lua_open_control(lua_State *L) {
    static const luaL_Reg basic[] = {{"pcall", chb_lua_pcall}, {"xpcall", chb_lua_xpcall}, {0}};
    static const luaL_Reg coroutines[] = {{"resume", resume},
                                          {"wrap", wrap},
                                          {"close", close_coroutine},
                                          {"yield", chb_lua_yield},
                                          {"running", running},
                                          {"isyieldable", is_yieldable},
                                          {0}};
    chb_lua_replace(L, LUA_GNAME, basic);
    chb_lua_replace(L, "coroutine", coroutines);
}
