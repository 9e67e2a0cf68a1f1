/* Lua's errors and the context's exceptions, each as the other; and the time-out. */
#include "lua/image.h"

#include <stdio.h>
#include <stdlib.h>

/* The exception stays in the context, though not pending, so that its stack goes on if nothing catches the error. */
_Noreturn void chb_lua_throw(lua_State *L) {
    guest_state *state = guest_state_of(L);
    chb_context *cx = state->cx;
    cx->failed = false;
    state->is_out_of_memory |= chb_exception_is_fault(&cx->exception, CHB_FAULT_MEMORY);
    lua_pushlstring(L, cx->exception.message, cx->exception.message_size);
    if (state->host->innermost) state->host->innermost->has_exception = true;
    lua_error(L);
    abort(); /* not reached */
}

_Noreturn void chb_lua_fail(lua_State *L, chb_fault fault) {
    chb_raise_fault(guest_state_of(L)->cx, fault);
    chb_lua_throw(L);
}

bool chb_lua_is_fatal(const guest_state *state) {
    return state->is_out_of_memory || state->refused_size || state->cx->timed_out;
}

static void name_function(const guest_file *file, const lua_Debug *frame, char *title, size_t size) {
    for (uint32_t i = 1; file && i < file->function_count; i++) {
        const guest_function *function = &file->functions[i];
        if (function->line != (uint32_t)frame->linedefined || function->last_line != (uint32_t)frame->lastlinedefined ||
            (file->dump_header && !chb_lua_runs_prototype(frame, &file->prototypes[i])))
            continue;
        if (function->title || !function->name_size)
            snprintf(title, size, "%s", function->title ? function->title : "function");
        else
            snprintf(title, size, "%.*s", (int)function->name_size, function->name);
        return;
    }
    /* A file that polls is wrapped in a function, which ends after its last line. */
    const bool is_chunk =
        !frame->linedefined || (file && (uint32_t)frame->lastlinedefined > file->functions[0].last_line);
    snprintf(title, size, "%s", is_chunk ? "main chunk" : "function");
}

bool chb_lua_site_of(lua_State *thread, lua_Debug *frame, chb_site *site) {
    const guest_state *state = guest_state_of(thread);
    lua_getinfo(thread, "Slu", frame);
    if (frame->currentline < 0 || !strcmp(frame->source, GUEST_HELPERS)) return false;
    struct guest_site *texts = guest_next_site(state->host);
    const guest_file *file = chb_lua_file_of_chunk(state, frame->source);
    name_function(file, frame, texts->function, sizeof texts->function);
    const char *path = file ? file->chunk_name + 1 : frame->short_src;
    const size_t length = strlen(path);
    snprintf(texts->file, sizeof texts->file, "%s",
             path + (length < sizeof texts->file ? 0 : length + 1 - sizeof texts->file));
    *site = texts->site = (chb_site){texts->function, texts->file, (uint32_t)frame->currentline, NULL};
    return true;
}

/* Finding a frame takes time in proportion to its level. */
static int count_frames(lua_State *thread, int known) {
    lua_Debug frame;
    int beyond = known + 1;
    while (lua_getstack(thread, beyond - 1, &frame)) known = beyond, beyond *= 2;
    while (beyond - known > 1)
        *(lua_getstack(thread, (known + beyond) / 2 - 1, &frame) ? &known : &beyond) = (known + beyond) / 2;
    return known;
}

static void trace(const guest_state *state, lua_State *thread) {
    chb_exception *exception = &state->cx->exception;
    guest_host *host = state->host;
    lua_Debug frame;
    chb_site site;
    int level = 0;
    for (; exception->depth < CHB_TRACE_CAPACITY && lua_getstack(thread, level, &frame); level++)
        if (chb_lua_site_of(thread, &frame, &site))
            chb_trace(state->cx, &host->sites[(host->next_site - 1) % GUEST_SITE_COUNT].site);
    exception->depth += (uint32_t)(count_frames(thread, level) - level);
}

/* The report begins with the place of the innermost frame, so the message need not. */
static size_t place_length(lua_State *thread, const char *message) {
    lua_Debug frame;
    for (int level = 0; level < CHB_TRACE_CAPACITY && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "Sl", &frame);
        if (frame.currentline < 0) continue;
        char place[LUA_IDSIZE + 16];
        const size_t length = (size_t)snprintf(place, sizeof place, "%s:%d: ", frame.short_src, frame.currentline);
        return strncmp(message, place, length) ? 0 : length;
    }
    return 0;
}

static int spell_error(lua_State *L) {
    lua_State *thread = lua_touserdata(L, 1);
    lua_xmove(thread, L, 1);
    lua_pushvalue(L, 2);
    lua_xmove(L, thread, 1);
    if (lua_isstring(L, 2) || luaL_getmetafield(L, 2, "__tostring") != LUA_TNIL)
        luaL_tolstring(L, 2, NULL);
    else
        lua_pushfstring(L, "(error object is a %s value)", luaL_typename(L, 2));
    chb_raise_bytes(guest_state_of(L)->cx, lua_tostring(L, -1), lua_rawlen(L, -1));
    return 0;
}

void chb_lua_raise(guest_state *state, chb_lua_activation *activation, int status) {
    chb_context *cx = state->cx;
    lua_State *thread = activation->thread;
    const bool is_fatal = chb_lua_is_fatal(state);
    chb_lua_observer *observer = state->host->observer;
    const bool is_new = !activation->has_exception || !cx->exception.depth;
    if (activation->has_exception && !(is_fatal && cx->exception.owns_message)) {
        cx->failed = true;
        cx->flow = CHB_FLOW_RUNNING;
    } else if (is_fatal || status == LUA_ERRMEM) {
        chb_raise_fault(cx, cx->timed_out ? CHB_FAULT_TIMEOUT : CHB_FAULT_MEMORY);
    } else if (lua_type(thread, -1) == LUA_TSTRING) {
        size_t size;
        const char *message = lua_tolstring(thread, -1, &size);
        const size_t skipped = place_length(thread, message);
        chb_raise_bytes(cx, message + skipped, size - skipped);
    } else if (!chb_lua_try(state, spell_error, thread)) {
        lua_pop(state->main, 1);
        chb_raise(cx, "(error object has no text)");
    }
    if (observer && observer->failed && is_new) observer->failed(observer, thread);
    activation->has_exception = false;
    trace(state, thread);
}

int chb_lua_unwind(guest_state *state, lua_State *thread) {
    chb_context *cx = state->cx;
    /* Once an error in a hook has ended a thread, Lua calls no hook there again, so nothing could stop a `__close`. */
    guest_prefix *prefix = guest_prefix_of(thread);
    if (state->uses_count_hook && cx->timed_out && lua_status(thread) > LUA_YIELD) prefix->is_cut_off = true;
    if (prefix->is_cut_off) return LUA_OK;
    const chb_exception pending = cx->exception;
    const bool had_failed = cx->failed;
    cx->exception.owns_message = cx->failed = false;
#if LUA_VERSION_RELEASE_NUM >= 50406
    const int status = lua_closethread(thread, NULL);
#else
    const int status = lua_resetthread(thread);
#endif
    chb_exception_clear(cx);
    cx->exception = pending;
    cx->failed = had_failed;
    return status;
}

void chb_lua_spend(lua_State *L, size_t steps) {
    chb_context *cx = guest_state_of(L)->cx;
    chb_charge(cx, steps);
    if (cx->call_depth && !chb_poll(cx)) chb_lua_throw(L);
}

enum { RING_SIZE = 64 };

static int pass_gap(lua_State *L) {
    chb_lua_spend(L, RING_SIZE);
    guest_push_reference(L, GUEST_RING);
    return 1;
}

void chb_lua_make_ring(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, pass_gap);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    for (int i = 1; i < RING_SIZE; i++) {
        lua_createtable(L, 1, 1);
        lua_insert(L, -2);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, 1);
        lua_setfield(L, -2, "next");
    }
    lua_rawseti(L, LUA_REGISTRYINDEX, GUEST_RING);
}
