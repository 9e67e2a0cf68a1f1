/* Each call from another language runs on a thread of its own. So any of them can wait, and one that fails still has
 * its frames for the stack trace. */
#include "lua/state.h"

static int make_thread(lua_State *L) {
    guest_state *state = guest_state_of(L);
    if (state->thread_count == state->idle_threads.capacity)
        state->idle_threads.items =
            chb_lua_grow(L, state->idle_threads.items, &state->idle_threads.capacity, sizeof(lua_State *));
    lua_State *thread = lua_newthread(L);
    guest_prefix_of(thread)->reference = luaL_ref(L, LUA_REGISTRYINDEX);
    state->thread_count++;
    *(lua_State **)lua_touserdata(L, 1) = thread;
    return 0;
}

lua_State *chb_lua_new_thread(guest_state *state) {
    lua_State *thread = NULL;
    chb_lua_protect(state, make_thread, &thread);
    return thread;
}

void chb_lua_abandon_thread(lua_State *thread) {
    guest_state *state = guest_state_of(thread);
    guest_prefix *prefix = guest_prefix_of(thread);
    if (prefix->reference == LUA_NOREF) return;
    luaL_unref(state->main, LUA_REGISTRYINDEX, prefix->reference);
    prefix->reference = LUA_NOREF;
    state->thread_count--;
}

void chb_lua_fail_entry(guest_state *state, chb_lua_activation *activation, int status) {
    chb_lua_raise(state, activation, status);
    chb_lua_unwind(state, activation->thread);
    chb_lua_abandon_thread(activation->thread);
    if (state->held.count > activation->held_count) chb_lua_release_held(state, activation->held_count);
}

bool chb_lua_run(guest_state *state, lua_CFunction work, void *user) {
    chb_context *cx = state->cx;
    chb_enter(cx);
    lua_State *thread = chb_check_stack(cx) ? guest_take_thread(state) : NULL;
    if (thread) {
        chb_lua_activation activation;
        int count;
        guest_activate(state, &activation, thread, true);
        lua_pushcfunction(thread, work);
        lua_pushlightuserdata(thread, user);
        const int status = lua_resume(thread, NULL, 1, &count);
        if (status == LUA_OK)
            guest_return_thread(state, thread);
        else
            chb_lua_fail_entry(state, &activation, status);
        guest_deactivate(state, &activation);
    }
    chb_leave(cx);
    return !cx->failed;
}

enum { INSTRUCTIONS_PER_POLL = 1000 };

static void hook(lua_State *L, lua_Debug *event) {
    const guest_state *state = guest_state_of(L);
    chb_lua_observer *observer = state->host->observer;
    const int mask = event->event == LUA_HOOKTAILCALL ? LUA_MASKCALL : 1 << event->event;
    if (observer && observer->mask & mask) observer->hook(observer, L, event);
    if (mask == LUA_MASKCOUNT && state->uses_count_hook) chb_lua_spend(L, (size_t)lua_gethookcount(L) / 8);
}

void chb_lua_set_hook(const guest_state *state, lua_State *thread) {
    const chb_lua_observer *observer = state->host->observer;
    const int mask = (observer ? observer->mask : 0) | (state->uses_count_hook ? LUA_MASKCOUNT : 0);
    const int count = observer && observer->mask & LUA_MASKCOUNT ? observer->count : INSTRUCTIONS_PER_POLL;
    /* Setting it again would start the count again. */
    if (lua_gethookmask(thread) != mask || lua_gethookcount(thread) != count) lua_sethook(thread, hook, mask, count);
}

bool chb_lua_observe(chb_context *cx, chb_lua_observer *observer) {
    guest_host *host = observer ? chb_lua_require_host(cx) : guest_host_of(cx);
    if (!host) return !observer;
    host->observer = observer;
    for (const chb_lua_activation *each = host->innermost; each; each = each->outer)
        chb_lua_set_hook(guest_state_of(each->thread), each->thread);
    /* While there is an observer, a thread gets its hook as it is activated. */
    for (const guest_state *state = observer ? NULL : host->states; state; state = state->next)
        for (uint32_t i = 0; i < state->idle_threads.count; i++) chb_lua_set_hook(state, state->idle_threads.items[i]);
    return true;
}

const chb_lua_activation *chb_lua_innermost(const chb_context *cx) {
    return cx->guest ? guest_host_of(cx)->innermost : NULL;
}
