/* Calls from the other languages into Lua. */
#include "lua/binding.h"

#include <cherub/translated.h>
#include <stdarg.h>
#include <stdio.h>

const chb_type chb_lua_frame_type = {.kind = CHB_KIND_CLASS,
                                     .flags = CHB_TYPE_FINAL,
                                     .size = sizeof(guest_frame),
                                     .alignment = _Alignof(guest_frame),
                                     .name = "a wait on the Lua VM",
                                     .parent = &chb_frame_type};

/* On the thread, the function or its first result comes after the table that the function is in. */
enum { FIRST_RESULT = 2 };

typedef struct entry {
    const chb_function *function;
    const guest_body *body;
    const chb_slot *slots; /* the arguments, or else their addresses */
    bool has_addresses;
    void *result;
} entry;

static CHB_INLINE void *address_of(const entry *self, uint32_t index) {
    return self->has_addresses ? self->slots[index].address : (void *)&self->slots[index];
}

/* Each frame calls much the same objects in the same order, and following that spares a miss of the cache. */
static CHB_INLINE int find_box(guest_state *state, const chb_object *object) {
    guest_anchor *anchors = state->anchors.items;
    if (!state->anchors.count || !object) return 0;
    uint32_t *follower = &anchors[state->last_called].follower;
    if (*follower >= state->anchors.count || anchors[*follower].owned != object) {
        const uintptr_t place = (uintptr_t)guest_map_get(&state->anchors_by_object, object);
        if (!place) return 0;
        *follower = (uint32_t)place - 1;
    }
    return anchors[state->last_called = *follower].reference;
}

static bool is_passed(const chb_parameter *parameter) { return !(parameter->flags & (CHB_OUT | CHB_HIDDEN)); }

static int push_call(lua_State *L) {
    const entry *self = lua_touserdata(L, 1);
    const chb_function *function = self->function;
    luaL_checkstack(L, (int)function->parameter_count + LUA_MINSTACK, NULL);
    if (self->body) {
        guest_push_reference(L, self->body->table);
        guest_push_reference(L, self->body->key);
        lua_gettable(L, -2);
    } else {
        chb_lua_push_box(L, *(chb_object **)address_of(self, 0), guest_state_of(L)->holder);
        lua_getiuservalue(L, -1, GUEST_OWN);
    }
    if (lua_isnil(L, -1)) luaL_error(L, "the Lua function '%s' is not defined yet, or is gone", function->name);
    for (uint32_t i = !self->body; i < function->parameter_count; i++)
        if (is_passed(&function->parameters[i]))
            chb_lua_push_as(L, function->parameters[i].type, function->parameters[i].flags, address_of(self, i));
    return lua_gettop(L) - 1;
}

/* False if anything would have to be allocated. */
static CHB_INLINE bool push_call_quickly(guest_state *state, lua_State *L, const entry *self) {
    const guest_body *body = self->body;
    if (!body || !body->has_plain_parameters) return false;
    guest_push_reference(L, body->table);
    guest_push_reference(L, body->key);
    if (lua_rawget(L, 1) != LUA_TFUNCTION) return false;
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        const chb_kind kind = (chb_kind)body->kinds[i];
        if (kind < CHB_KIND_VALUE) {
            guest_push_number(L, kind, address_of(self, i));
            continue;
        }
        const int reference = find_box(state, *(chb_object **)address_of(self, i));
        if (!reference) return false;
        guest_push_reference(L, reference);
        if ((i || !body->is_method) && chb_lua_is_too_const(L, -1, 0)) return false;
    }
    return true;
}

static void take_result(lua_State *L, int index, const chb_function *function, const chb_parameter *use, void *place) {
    guest_state *state = guest_state_of(L);
    const uint32_t held_count = state->held.count;
    guest_scratch scratch;
    if (use->type->kind == CHB_KIND_BOOL) lua_pushboolean(L, lua_toboolean(L, index)), lua_replace(L, index);
    void *value = chb_lua_require_value(L, index, use->type, use->flags, &scratch, "result of", function->name);
    const bool is_returned = use == &function->result;
    if (is_returned && chb_is_embedded(use->type, use->flags) && use->flags & CHB_OWNED) {
        *(chb_object **)place = chb_object_clone(state->cx, use->type, scratch.slot.object);
    } else {
        chb_value_assign(state->cx, use->type, use->flags | (is_returned ? CHB_HANDLE : 0), place, value);
    }
    guest_check(L, state->cx);
    guest_let_go(state, held_count);
}

/* What the function gives beyond its result goes to the parameters that are outputs. */
static int take_results(lua_State *L) {
    const entry *self = lua_touserdata(L, 1);
    const chb_function *function = self->function;
    luaL_checkstack(L, (int)function->parameter_count + LUA_MINSTACK, NULL);
    lua_settop(L, FIRST_RESULT + (int)function->parameter_count);
    int index = FIRST_RESULT;
    if (guest_has_result(function)) take_result(L, index++, function, &function->result, self->result);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        if (!chb_is_writable_address(parameter->flags)) continue;
        if (!lua_isnil(L, index)) take_result(L, index, function, parameter, address_of(self, i));
        index++;
    }
    return 0;
}

static CHB_INLINE bool take_results_quickly(lua_State *L, const entry *self, int top) {
    if (!self->body || !self->body->has_plain_parameters) return false;
    const chb_kind kind = (chb_kind)self->body->result_kind;
    return !kind ||
           (top >= FIRST_RESULT && kind < CHB_KIND_VALUE && guest_take_number(L, FIRST_RESULT, kind, self->result));
}

/* `work` gets the entry, and the values from the first result up to `kept`. */
static int call_protected(lua_State *L, lua_CFunction work, entry self, int kept) {
    lua_settop(L, kept);
    if (!lua_checkstack(L, 2)) return lua_settop(L, 1), LUA_ERRMEM;
    lua_pushcfunction(L, work);
    lua_pushlightuserdata(L, &self);
    lua_rotate(L, 1, 2);
    if (kept) lua_remove(L, 3);
    return lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
}

int chb_lua_suspend(lua_State *L, lua_KContext context, lua_KFunction resume) {
    guest_state *state = guest_state_of(L);
    chb_lua_activation *activation = state->host->innermost;
    if (!activation->frame) {
        if (!(activation->frame = chb_object_take_memory(state->cx, &chb_lua_frame_type))) chb_lua_throw(L);
        ((guest_frame *)activation->frame)->thread = L;
        chb_lua_push_box(L, activation->frame, &chb_lua_frame_type);
        lua_pushthread(L);
        lua_setiuservalue(L, -2, GUEST_OWN);
        lua_pop(L, 1);
        chb_lua_abandon_thread(L);
    }
    return lua_yieldk(L, 0, context, resume);
}

lua_State *chb_lua_thread_of_frame(const chb_object *frame) {
    return frame->type == &chb_lua_frame_type ? ((const guest_frame *)frame)->thread : NULL;
}

/* An argument or a result that does not convert has no frame, so it is placed at the function. */
static CHB_COLD void fail(guest_state *state, chb_lua_activation *activation, const chb_function *function,
                          int status) {
    chb_lua_fail_entry(state, activation, status);
    if (state->cx->exception.depth || !function->metadata) return;
    struct guest_site *texts = guest_next_site(state->host);
    const chb_location location = function->metadata->location;
    snprintf(texts->function, sizeof texts->function, "%s%s%s", function->owner ? function->owner->name : "",
             function->owner ? ":" : "", function->name);
    texts->site = (chb_site){texts->function, location.file, location.line, NULL};
    chb_trace(state->cx, &texts->site);
}

static CHB_INLINE void finish(guest_state *state, chb_lua_activation *activation, const entry *self, int status,
                              int top) {
    lua_State *L = activation->thread;
    if (status == LUA_OK && !take_results_quickly(L, self, top)) status = call_protected(L, take_results, *self, top);
    if (CHB_LIKELY(status == LUA_OK && !activation->frame)) {
        guest_return_thread(state, L);
    } else if (status == LUA_YIELD) {
        chb_frame_push(state->cx, activation->frame);
    } else {
        if (status != LUA_OK) fail(state, activation, self->function, status);
        chb_release(state->cx, activation->frame);
    }
    guest_deactivate(state, activation);
}

static void go_on(guest_state *state, entry self) {
    chb_object *frame = chb_frame_pop(state->cx);
    if (!frame || !guest_map_get(&state->anchors_by_object, frame) || !chb_lua_thread_of_frame(frame)) {
        chb_raise(state->cx, "The Lua code of this coroutine has been unloaded");
        chb_release(state->cx, frame);
        return;
    }
    chb_lua_activation activation;
    int top = 0;
    guest_activate(state, &activation, chb_lua_thread_of_frame(frame), true);
    activation.frame = frame;
    const int status = lua_resume(activation.thread, NULL, 0, &top);
    finish(state, &activation, &self, status, top);
}

static CHB_INLINE void enter(chb_context *cx, entry self) {
    const chb_function *function = self.function;
    guest_state *state = cx->guest ? guest_host_of(cx)->states : NULL;
    if (CHB_UNLIKELY(!state || state->module != cx->module) && !(state = chb_lua_running_state(cx))) return;
    if (!chb_check_stack(cx)) return;
    self.body = guest_map_get(&state->bodies, function);
    if (CHB_UNLIKELY(cx->flow == CHB_FLOW_RESUMING)) {
        go_on(state, self);
        return;
    }
    guest_safe_point(state);
    lua_State *L = guest_take_thread(state);
    if (!L) return;
    chb_lua_activation activation;
    guest_activate(state, &activation, L, true);
    int status = LUA_OK, count = (int)function->parameter_count, top = 0;
    if (!push_call_quickly(state, L, &self)) {
        status = call_protected(L, push_call, self, 0);
        count = lua_gettop(L) - FIRST_RESULT;
    }
    if (status == LUA_OK) status = lua_resume(L, NULL, count, &top);
    finish(state, &activation, &self, status, top);
}

void chb_lua_call_invoke(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    (void)function, (void)result;
    const chb_function *called = arguments[0].function;
    void *place = guest_has_result(called) ? arguments[1 + called->parameter_count].address : NULL;
    enter(cx, (entry){called, NULL, arguments + 1, true, place});
}

void chb_lua_call(chb_context *cx, const chb_function *function, ...) {
    chb_slot addresses[CHB_LUA_MOST_PARAMETERS];
    va_list list;
    va_start(list, function);
    for (uint32_t i = 0; i < function->parameter_count; i++) addresses[i].address = va_arg(list, void *);
    void *place = guest_has_result(function) ? va_arg(list, void *) : NULL;
    va_end(list);
    enter(cx, (entry){function, NULL, addresses, true, place});
}

void chb_lua_invoke_directly(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    if (!chb_invoke_from_outside(cx, function, arguments, result))
        enter(cx, (entry){function, NULL, arguments, false, NULL});
}
