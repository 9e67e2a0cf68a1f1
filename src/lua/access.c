/* Reading and writing the members of a box. A value is converted before its place is found, and no address is kept. */
#include "lua/binding.h"

#include <cherub/registry.h>

static CHB_COLD const guest_member *find_long_name(lua_State *L, const guest_binding *binding) {
    const guest_member *member = lua_type(L, 2) == LUA_TSTRING ? binding->first_member : NULL;
    while (member && strcmp(member->name, lua_tostring(L, 2)) != 0) member = member->next;
    return member;
}

static CHB_INLINE const guest_member *find_member(lua_State *L, const guest_binding *binding) {
    const guest_member *member = guest_map_get(&binding->members, lua_topointer(L, 2));
    return CHB_UNLIKELY(!member && binding->has_long_names) ? find_long_name(L, binding) : member;
}

static const void *storage_of(const guest_box *box) {
    return chb_type_is_object(box->binding->type) ? (const void *)&box->value : box->value;
}

/* Calls a pure function of the box alone. */
static void *ask(lua_State *L, const chb_function *function, const guest_box *box) {
    chb_context *cx = guest_state_of(L)->cx;
    const chb_slot receiver = chb_argument_of(function->parameters, box->binding->type, storage_of(box));
    chb_slot result = {.address = NULL};
    function->invoke(cx, function, &receiver, &result);
    return result.address;
}

const guest_box *chb_lua_find_self(lua_State *L) {
    lua_Debug frame;
    if (!lua_getstack(L, 1, &frame)) return NULL;
    const guest_box *found = NULL;
    const char *name;
    lua_getinfo(L, "f", &frame);
    for (int i = 1; (name = lua_getupvalue(L, -1, i)); i++, lua_pop(L, 1))
        if (!strcmp(name, "self")) found = guest_box_at(L, -1);
    for (int i = 1; (name = lua_getlocal(L, &frame, i)); i++, lua_pop(L, 1))
        if (!strcmp(name, "self")) found = guest_box_at(L, -1);
    lua_pop(L, 1);
    return found;
}

void chb_lua_guard(lua_State *L, const guest_box *box) {
    chb_context *cx = guest_state_of(L)->cx;
    ask(L, box->binding->type->guard, box);
    if (cx->failed && !(chb_lua_find_self(L) == box && chb_catch(cx))) chb_lua_throw(L);
}

static void *field_address(lua_State *L, const guest_box *box, const guest_member *member) {
    chb_context *cx = guest_state_of(L)->cx;
    const chb_field *field = member->field;
    if (!box) return (char *)chb_module_globals(cx, member->module) + field->offset;
    const chb_type *type = box->binding->type;
    while (type && !type->resolve) type = type->parent;
    if (!type || (field->owner && field->owner != type && chb_type_is_a(box->binding->type, field->owner)))
        return (char *)box->value + field->offset;
    char *holder = ask(L, type->resolve, box);
    if (!holder) chb_raise_fault(cx, CHB_FAULT_NULL);
    guest_check(L, cx);
    return holder + field->offset;
}

static bool is_writable(const chb_field *field) {
    return !(field->flags & CHB_READ_ONLY) && (field->flags & (CHB_CONST | CHB_HANDLE)) != CHB_CONST;
}

static bool gives_place(const guest_callee *getter) {
    return getter && chb_is_writable_address(getter->function->result.flags);
}

static bool can_be_set(const guest_member *member) {
    return member->field ? is_writable(member->field) : member->setter || gives_place(member->getter);
}

void chb_lua_note_origin(lua_State *L, const guest_member *member) {
    guest_box *box = guest_box_at(L, -1);
    if (!box || box->binding->type->kind != CHB_KIND_VALUE || box->binding->shared) return;
    const guest_box *holder = member ? NULL : guest_box_at(L, 1);
    if (member) {
        box->origin = GUEST_IN_MEMBER;
        box->place.member = member;
        lua_pushvalue(L, 1);
    } else if (holder && holder->binding->type->kind == CHB_KIND_ARRAY) {
        box->origin = GUEST_IN_ARRAY;
        box->place.index = lua_tointeger(L, 2);
        lua_pushvalue(L, 1);
    } else {
        lua_createtable(L, 2, 0);
        for (int i = 1; i <= 2; i++) lua_pushvalue(L, i), lua_rawseti(L, -2, i);
        box->origin = GUEST_AT_KEY;
    }
    lua_setiuservalue(L, -2, GUEST_OWN);
}

/* Such as `transform.position`: it needs none of what a call in general does. */
static bool is_quick(const guest_callee *getter, const guest_box *box) {
    const chb_function *function = getter->function;
    return box && function->flags & CHB_FUNCTION_PURE && function->parameter_count == 1 &&
           function->result.flags & CHB_BY_ADDRESS && !box->binding->type->guard;
}

static void *ask_for_place(lua_State *L, const guest_callee *getter, const guest_box *box) {
    chb_context *cx = guest_state_of(L)->cx;
    void *place = ask(L, getter->function, box);
    if (!place) chb_raise_fault(cx, CHB_FAULT_NULL);
    guest_check(L, cx);
    return place;
}

int chb_lua_get_member(lua_State *L, const guest_box *box, const guest_member *member) {
    const guest_callee *getter = member->getter;
    if (!member->field && !getter) return luaL_error(L, "'%s' cannot be read", member->name);
    const chb_type *type = member->field ? member->field->type : getter->function->result.type;
    if (member->field) {
        chb_lua_push_as(L, type, guest_flags_within(box, member->field->flags), field_address(L, box, member));
    } else if (is_quick(getter, box)) {
        chb_lua_push_as(L, type, guest_flags_within(box, getter->function->result.flags),
                        ask_for_place(L, getter, box));
    } else {
        lua_settop(L, 1);
        if (!box) lua_pop(L, 1);
        chb_lua_call_function(L, getter, GUEST_CALL);
        if (!box) guest_push_reference(L, (int)member->offset), lua_insert(L, 1);
    }
    if (type->kind == CHB_KIND_VALUE && can_be_set(member)) chb_lua_note_origin(L, member);
    return 1;
}

static int address_from_getter(lua_State *L) {
    const guest_callee *getter = lua_touserdata(L, -1);
    lua_settop(L, (int)getter->most);
    return chb_lua_call_function(L, getter, GUEST_CALL_FOR_ADDRESS);
}

static void *member_address(lua_State *L, const guest_box *box, const guest_member *member) {
    if (member->field) return field_address(L, box, member);
    lua_pushcfunction(L, address_from_getter);
    lua_pushvalue(L, 1);
    lua_pushlightuserdata(L, (void *)member->getter);
    lua_call(L, 2, 1);
    return lua_touserdata(L, -1);
}

int chb_lua_set_member(lua_State *L, guest_box *box, const guest_member *member) {
    if (!can_be_set(member)) return luaL_error(L, "'%s' is read-only", member->name);
    if (member->setter) {
        lua_remove(L, 2);
        if (!box) lua_remove(L, 1);
        chb_lua_call_function(L, chb_lua_require_callee(L, member->setter), GUEST_CALL);
        return 0;
    }
    guest_state *state = guest_state_of(L);
    const chb_type *type = member->field ? member->field->type : member->getter->function->result.type;
    const uint32_t flags = member->field ? member->field->flags : member->getter->function->result.flags;
    const uint32_t held_count = state->held.count;
    guest_scratch scratch;
    if (box && member->field && type == &chb_bool_type && lua_isnil(L, 3)) lua_pushboolean(L, false), lua_replace(L, 3);
    const void *value = chb_lua_require_value(L, 3, type, flags, &scratch, "field", member->name);
    chb_value_assign(state->cx, type, flags, member_address(L, box, member), value);
    guest_check(L, state->cx);
    guest_let_go(state, held_count);
    if (box && box->origin && !box->binding->type->resolve) chb_lua_write_back(L, 1, member->field);
    return 0;
}

static void copy_part(lua_State *L, const guest_box *box, const chb_field *field, char *target) {
    chb_context *cx = guest_state_of(L)->cx;
    const uint32_t offset = field ? field->offset : 0;
    chb_value_assign(cx, field ? field->type : box->binding->type, field ? field->flags : 0, target + offset,
                     (const char *)box->value + offset);
    guest_check(L, cx);
}

/* Null unless the struct lies in an object that does not check what is written there. */
static void *direct_place(lua_State *L, const guest_box *holder, const guest_member *member) {
    if (!holder || holder->is_const || member->module || !chb_type_is_object(holder->binding->type)) return NULL;
    if (member->field) return field_address(L, holder, member);
    if (!gives_place(member->getter) || !is_quick(member->getter, holder)) return NULL;
    return chb_metadata_find_attribute(member->getter->function->metadata, "Validated")
               ? NULL
               : ask_for_place(L, member->getter, holder);
}

/* Pushes the holder and the key. */
static void push_origin(lua_State *L, int index) {
    const guest_box *box = lua_touserdata(L, index);
    lua_getiuservalue(L, index, GUEST_OWN);
    if (box->origin == GUEST_IN_MEMBER) {
        lua_pushstring(L, box->place.member->name);
    } else if (box->origin == GUEST_IN_ARRAY) {
        lua_pushinteger(L, box->place.index);
    } else {
        lua_rawgeti(L, -1, 1);
        lua_rawgeti(L, -2, 2);
        lua_remove(L, -3);
    }
}

void chb_lua_push_origin(lua_State *L, int index) {
    if (!guest_box_at(L, index)->origin) {
        lua_pushnil(L);
        return;
    }
    lua_createtable(L, 2, 0);
    push_origin(L, index);
    lua_rawseti(L, -3, 2);
    lua_rawseti(L, -2, 1);
}

void chb_lua_write_back(lua_State *L, int index, const chb_field *field) {
    const guest_box *box = lua_touserdata(L, index);
    const int top = lua_gettop(L), holder = top + 1, key = top + 2;
    luaL_checkstack(L, 4, NULL);
    if (box->origin == GUEST_IN_MEMBER) {
        lua_getiuservalue(L, index, GUEST_OWN);
        void *place = direct_place(L, guest_box_at(L, holder), box->place.member);
        lua_settop(L, top);
        if (place) {
            copy_part(L, box, field, place);
            return;
        }
    }
    push_origin(L, index);
    lua_pushvalue(L, key);
    lua_gettable(L, holder);
    const guest_box *present = guest_box_at(L, -1);
    if (present && present->binding == box->binding) {
        copy_part(L, box, field, present->value);
        lua_settable(L, holder);
    }
    lua_settop(L, top);
}

/* The undeclared fields, and then the class. */
static int index_slowly(lua_State *L, const guest_box *box) {
    const guest_binding *binding = box->binding;
    if (binding->is_open && lua_getiuservalue(L, 1, GUEST_OWN) == LUA_TTABLE) {
        lua_pushvalue(L, 2);
        if (lua_rawget(L, -2) != LUA_TNIL) return 1;
    }
    guest_push_reference(L, binding->class_table);
    lua_pushvalue(L, 2);
    const int tag = lua_gettable(L, -2);
    if (tag == LUA_TNIL && chb_lua_get_indexed(L, box)) return 1;
    if (tag == LUA_TFUNCTION && binding->type->guard && !lua_iscfunction(L, -1)) chb_lua_guard(L, box);
    return 1;
}

int chb_lua_index(lua_State *L) {
    const guest_box *box = lua_touserdata(L, 1);
    const guest_member *member = find_member(L, box->binding);
    if (!member) return index_slowly(L, box);
    if (!member->direct_kind) return chb_lua_get_member(L, box, member);
    guest_push_number(L, member->direct_kind, (const char *)box->value + member->offset);
    return 1;
}

/* A struct that is stored no longer writes to where it was read. */
static void detach_struct(lua_State *L, int index) {
    const guest_box *box = guest_box_at(L, index);
    if (!box || !box->origin) return;
    chb_lua_push(L, box->binding->type, box->value);
    lua_replace(L, index);
}

static int set_undeclared(lua_State *L, const guest_box *box) {
    if (!box->binding->is_open) {
        if (chb_lua_set_indexed(L, box)) return 0;
        return luaL_error(L, "%s has no field '%s'", box->binding->type->name, luaL_tolstring(L, 2, NULL));
    }
    detach_struct(L, 3);
    if (lua_getiuservalue(L, 1, GUEST_OWN) != LUA_TTABLE) {
        lua_createtable(L, 0, 2);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, 1, GUEST_OWN);
    }
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_rawset(L, -3);
    return 0;
}

int chb_lua_new_index(lua_State *L) {
    guest_box *box = lua_touserdata(L, 1);
    guest_require_changeable(L, box);
    const guest_member *member = find_member(L, box->binding);
    if (!member) return set_undeclared(L, box);
    if (!member->direct_kind || !guest_take_number(L, 3, member->direct_kind, (char *)box->value + member->offset))
        return chb_lua_set_member(L, box, member);
    if (box->origin) chb_lua_write_back(L, 1, member->field);
    return 0;
}
