/* From the registry's values to Lua's. */
#include "lua/binding.h"

#include <cherub/delegate.h>
#include <cherub/dictionary.h>

static bool is_weak(const chb_type *type) {
    return type->instance_of == &chb_weakref_type || type->instance_of == &chb_const_weakref_type;
}

bool chb_lua_is_struct(const chb_type *type) {
    return type->kind == CHB_KIND_VALUE && type != &chb_string_type && type != &chb_dictionary_value_type &&
           !is_weak(type);
}

static guest_box *new_box(lua_State *L, const guest_binding *binding, size_t room, int user_values) {
    guest_box *box = lua_newuserdatauv(L, sizeof *box + room, user_values);
    *box = (guest_box){.mark = GUEST_MARK, .serial = guest_state_of(L)->serial, .binding = binding};
    guest_push_reference(L, binding->metatable);
    lua_setmetatable(L, -2);
    return box;
}

/* The caller then gives it what it owns, with no error between. */
static guest_anchor *anchor_top(lua_State *L) {
    guest_state *state = guest_state_of(L);
    GUEST_RESERVE(L, state->anchors);
    lua_pushvalue(L, -1);
    const int reference = luaL_ref(L, LUA_REGISTRYINDEX);
    guest_anchor *anchor = &state->anchors.items[state->anchors.count++];
    *anchor = (guest_anchor){.reference = reference};
    return anchor;
}

void chb_lua_push_box(lua_State *L, chb_object *object, const chb_type *type) {
    guest_state *state = guest_state_of(L);
    const uintptr_t place = (uintptr_t)guest_map_get(&state->anchors_by_object, object);
    if (place) {
        guest_push_reference(L, state->anchors.items[place - 1].reference);
        return;
    }
    chb_lua_map_reserve(L, &state->anchors_by_object);
    new_box(L, guest_binding_of(L, type), 0, GUEST_EDGES)->value = object;
    guest_anchor *anchor = anchor_top(L);
    chb_retain(anchor->owned = object);
    chb_lua_map_set(L, &state->anchors_by_object, object, (void *)(uintptr_t)state->anchors.count);
}

lua_State *chb_lua_push_own(const chb_context *cx, const chb_object *object) {
    for (const guest_state *state = cx->guest ? guest_host_of(cx)->states : NULL; state; state = state->next) {
        const uintptr_t place = (uintptr_t)guest_map_get(&state->anchors_by_object, object);
        if (!place || state->is_outgoing) continue;
        guest_push_reference(state->main, state->anchors.items[place - 1].reference);
        lua_getiuservalue(state->main, -1, GUEST_OWN);
        lua_remove(state->main, -2);
        return state->main;
    }
    return NULL;
}

static guest_box *new_struct(lua_State *L, const guest_binding *binding) {
    const chb_type *type = binding->type;
    if (CHB_UNLIKELY(type->release)) {
        guest_box *box = new_box(L, binding, 0, GUEST_OWN);
        guest_anchor *anchor = anchor_top(L);
        anchor->value_type = type;
        anchor->owned = box->value = chb_lua_reallocate(guest_state_of(L), NULL, 0, type->size);
        if (!box->value) chb_lua_lack_memory(L);
        return box;
    }
    const size_t slack = type->alignment > sizeof(void *) ? type->alignment - 1 : 0;
    guest_box *box = new_box(L, binding, type->size + slack, GUEST_OWN);
    box->value = (char *)(box + 1) + (-(uintptr_t)(box + 1) & slack);
    return box;
}

guest_box *chb_lua_new_struct(lua_State *L, const chb_type *type) {
    guest_box *box = new_struct(L, guest_binding_of(L, type));
    memset(box->value, 0, type->size);
    return box;
}

/* Equal entities are one box, and so one key of a table. */
static void push_shared(lua_State *L, const guest_binding *binding, const void *value) {
    lua_Integer bits = 0;
    memcpy(&bits, value, binding->type->size);
    guest_push_reference(L, binding->shared);
    if (lua_rawgeti(L, -1, bits) == LUA_TNIL) {
        lua_pop(L, 1);
        memcpy(new_struct(L, binding)->value, &bits, binding->type->size);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, bits);
    }
    lua_replace(L, -2);
}

static void push_object(lua_State *L, chb_object *object, uint32_t flags) {
    if (!object) {
        lua_pushnil(L);
        return;
    }
    const chb_type *holder = guest_state_of(L)->holder;
    chb_object *target = object->type->kind == CHB_KIND_DELEGATE ? ((chb_delegate *)object)->target : object;
    if (CHB_UNLIKELY(target && target->type == holder)) {
        chb_lua_push_box(L, target, holder);
        const bool is_bare = lua_getiuservalue(L, -1, GUEST_OWN) == LUA_TFUNCTION || target == object;
        lua_replace(L, -2);
        if (is_bare) return;
        lua_pop(L, 1);
    }
    const uint32_t known_count = guest_state_of(L)->anchors.count;
    chb_lua_push_box(L, object, object->type);
    guest_box *box = lua_touserdata(L, -1);
    /* Nothing changes a delegate, and no method of Lua's could say that it is const. */
    const bool can_be_const = object->type->kind != CHB_KIND_DELEGATE && !(box->binding->is_open && flags & CHB_HANDLE);
    box->is_const =
        flags & CHB_CONST && can_be_const && (box->is_const || guest_state_of(L)->anchors.count > known_count);
}

void chb_lua_push_as(lua_State *L, const chb_type *type, uint32_t flags, const void *value) {
    if (chb_type_is_object(type)) {
        push_object(L, *(chb_object *const *)value, flags);
    } else if (type->kind != CHB_KIND_VALUE) {
        guest_push_number(L, type->kind, value);
    } else if (type == &chb_string_type) {
        lua_pushlstring(L, chb_string_text(value), chb_string_length(value));
    } else if (type == &chb_dictionary_value_type) {
        const chb_dictionary_value *any = value;
        if (any->type && any->type->kind != CHB_KIND_VOID)
            chb_lua_push_as(L, any->type, any->flags & CHB_HANDLE ? any->flags : flags & CHB_CONST,
                            chb_dictionary_value_storage(any));
        else
            lua_pushnil(L);
    } else if (is_weak(type)) {
        chb_object *target = chb_weakref_get(guest_state_of(L)->cx, value);
        if (target) target->references--; /* it had others */
        push_object(L, target, CHB_HANDLE | (type->instance_of == &chb_const_weakref_type ? CHB_CONST : 0));
    } else {
        const guest_binding *binding = guest_binding_of(L, type);
        if (binding->shared)
            push_shared(L, binding, value);
        else
            chb_value_retain(type, memcpy(new_struct(L, binding)->value, value, type->size));
    }
}

uint32_t chb_lua_hold(lua_State *L, const chb_type *type, const void *value) {
    guest_state *state = guest_state_of(L);
    /* There is always room for one more, so that the value is held even if the list cannot grow. */
    guest_held *held = &state->held.items[state->held.count];
    held->type = type;
    memcpy(&held->value, value, chb_type_stored_size(type));
    const uint32_t place = state->held.count++;
    GUEST_RESERVE(L, state->held);
    return place;
}

void chb_lua_release_held(guest_state *state, uint32_t count) {
    while (state->held.count > count) {
        guest_held held = state->held.items[--state->held.count];
        chb_value_release(state->cx, held.type, &held.value);
    }
}

const chb_type *chb_lua_unbox(lua_State *thread, int index, void **value) {
    const guest_box *box = lua_type(thread, index) == LUA_TUSERDATA ? guest_box_at(thread, index) : NULL;
    *value = box ? box->value : NULL;
    return box ? box->binding->type : NULL;
}
