/* From Lua's values to the registry's. */
#include "lua/binding.h"

#include <cherub/runtime.h>

enum { CONVERTED = 7, SPELLED = 9, LAST_RESORT = 12 };

const chb_type *chb_lua_type_at(lua_State *L, int index) {
    index = lua_absindex(L, index);
    guest_push_reference(L, GUEST_TYPES);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    const chb_type *type = lua_touserdata(L, -1);
    lua_pop(L, 2);
    return type;
}

static int number_cost(lua_State *L, int index, const chb_type *type) {
    const bool is_integer = lua_isinteger(L, index);
    if (type == &chb_fixed_type) return is_integer ? 5 : 4;
    if (type->kind == CHB_KIND_DOUBLE) return is_integer ? 2 : 0;
    if (type->kind == CHB_KIND_FLOAT) return is_integer ? 3 : 1;
    if (!chb_type_is_integer(type) || type->kind == CHB_KIND_BOOL) return GUEST_NO_FIT;
    int is_whole;
    lua_tointegerx(L, index, &is_whole);
    return !is_whole ? GUEST_NO_FIT : !is_integer ? 6 : type->kind != CHB_KIND_INT64;
}

static int box_cost(const chb_type *own, const chb_type *type) {
    if (own == type) return 0;
    if (chb_type_is_object(own) && chb_type_is_a(own, type)) return 1;
    return own->kind == type->kind && (own->kind == CHB_KIND_ARRAY || own->kind == CHB_KIND_DELEGATE) ? CONVERTED
                                                                                                      : GUEST_NO_FIT;
}

bool chb_lua_is_too_const(lua_State *L, int index, uint32_t flags) {
    const guest_box *box = flags & (CHB_CONST | CHB_COPIED) ? NULL : guest_box_at(L, index);
    return box && box->is_const;
}

static int table_cost(lua_State *L, int index, const chb_type *type) {
    if (type == &chb_string_type) return chb_lua_type_at(L, index) ? SPELLED : GUEST_NO_FIT;
    if (type->kind == CHB_KIND_DICTIONARY || (chb_lua_is_struct(type) && type->field_count)) return SPELLED;
    if (type->kind != CHB_KIND_ARRAY || !type->element) return GUEST_NO_FIT;
    luaL_checkstack(L, 4, NULL);
    const int first =
        lua_rawgeti(L, index, 1) == LUA_TNIL ? 0 : chb_lua_cost(L, lua_gettop(L), type->element, type->element_flags);
    lua_pop(L, 1);
    return first < GUEST_NO_FIT ? CONVERTED + first : GUEST_NO_FIT;
}

static bool is_weak(const chb_type *type) { return type->kind == CHB_KIND_VALUE && type->instance_of; }

/* Such a type only names something of the host's, and its zero names nothing. */
static bool is_name(const chb_type *type) { return chb_lua_is_struct(type) && !type->field_count; }

int chb_lua_cost(lua_State *L, int index, const chb_type *type, uint32_t flags) {
    if (type == &chb_any_type || type == &chb_dictionary_value_type) return LAST_RESORT;
    if (is_weak(type)) return chb_lua_cost(L, index, type->element, CHB_HANDLE);
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: return number_cost(L, index, type);
    case LUA_TBOOLEAN: return type->kind == CHB_KIND_BOOL ? 0 : GUEST_NO_FIT;
    case LUA_TSTRING: return type == &chb_string_type ? 0 : GUEST_NO_FIT;
    case LUA_TFUNCTION: return type->kind == CHB_KIND_DELEGATE ? 0 : GUEST_NO_FIT;
    case LUA_TTABLE: return table_cost(L, index, type);
    case LUA_TNIL:
    case LUA_TNONE: return is_name(type) || (chb_type_is_object(type) && flags & CHB_HANDLE) ? 1 : GUEST_NO_FIT;
    default: return guest_box_at(L, index) ? box_cost(guest_box_at(L, index)->binding->type, type) : GUEST_NO_FIT;
    }
}

const char *chb_lua_type_name(lua_State *L, int index) {
    const guest_box *box = guest_box_at(L, index);
    return box ? box->binding->type->name : luaL_typename(L, index);
}

const char *chb_lua_misfit(lua_State *L, int index, const chb_type *type) {
    if (chb_type_is_integer(type) && type->kind != CHB_KIND_BOOL && lua_type(L, index) == LUA_TNUMBER)
        return lua_pushliteral(L, "number has no integer representation");
    const char *wanted = type->kind == CHB_KIND_BOOL       ? "boolean"
                         : chb_type_is_number(type)        ? "number"
                         : type->kind == CHB_KIND_DELEGATE ? "function"
                                                           : type->name;
    return lua_pushfstring(L, "%s expected, got %s%s", wanted, chb_lua_is_too_const(L, index, 0) ? "a constant " : "",
                           chb_lua_type_name(L, index));
}

void *chb_lua_require_value(lua_State *L, int index, const chb_type *type, uint32_t flags, guest_scratch *scratch,
                            const char *what, const char *name) {
    luaL_checkstack(L, 8, NULL);
    index = lua_absindex(L, index);
    void *value = chb_lua_lend(L, index, type, flags, scratch);
    if (!value) luaL_error(L, "bad value for the %s '%s' (%s)", what, name, chb_lua_misfit(L, index, type));
    return value;
}

/* `scratch` has just been given a new value, or an exception is pending. */
static void *hold_new(lua_State *L, const chb_type *type, guest_scratch *scratch) {
    chb_lua_hold(L, type, scratch);
    guest_check(L, guest_state_of(L)->cx);
    return scratch;
}

static void *lend_string(lua_State *L, int index, guest_scratch *scratch) {
    size_t size;
    const chb_type *class = lua_type(L, index) == LUA_TTABLE ? chb_lua_type_at(L, index) : NULL;
    if (!class && lua_type(L, index) != LUA_TSTRING) return NULL;
    const char *text = class ? class->name : lua_tolstring(L, index, &size);
    const chb_string string = chb_string_from_bytes(guest_state_of(L)->cx, text, class ? strlen(text) : size);
    memcpy(scratch, &string, sizeof string);
    return (class || size > CHB_STRING_SHORT_MAX) ? hold_new(L, &chb_string_type, scratch) : scratch;
}

/* `{x = 1, y = 2}` or `{1, 2}` */
static void *lend_struct(lua_State *L, int index, const chb_type *type) {
    chb_context *cx = guest_state_of(L)->cx;
    const bool is_table = lua_istable(L, index);
    if (is_table ? !type->field_count : !lua_isnil(L, index) || !is_name(type)) return NULL;
    char *value = chb_lua_new_struct(L, type)->value;
    chb_lua_give_defaults(cx, type, value);
    for (uint32_t i = 0; is_table && i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        if (!chb_lua_is_visible(field)) continue;
        lua_pushstring(L, field->name);
        if (lua_rawget(L, index) == LUA_TNIL) lua_pop(L, 1), lua_rawgeti(L, index, i + 1);
        guest_scratch scratch;
        if (!lua_isnil(L, -1))
            chb_value_assign(cx, field->type, field->flags, value + field->offset,
                             chb_lua_require_value(L, -1, field->type, field->flags, &scratch, "field", field->name));
        guest_check(L, cx);
        lua_pop(L, 1);
    }
    lua_replace(L, index);
    return value;
}

static void *lend_array(lua_State *L, int index, const chb_type *type, guest_scratch *scratch) {
    guest_state *state = guest_state_of(L);
    scratch->slot.object = chb_array_create(state->cx, type);
    hold_new(L, type, scratch);
    const uint32_t held_count = state->held.count;
    const bool is_table = lua_istable(L, index);
    const lua_Integer length = is_table ? (lua_Integer)lua_rawlen(L, index) : luaL_len(L, index);
    for (lua_Integer i = 1; i <= length; i++) {
        guest_scratch element;
        (is_table ? lua_rawgeti : lua_geti)(L, index, i);
        chb_array_insert_last(
            state->cx, scratch->slot.object, type,
            chb_lua_require_value(L, -1, type->element, type->element_flags, &element, "element of", type->name));
        guest_check(L, state->cx);
        guest_let_go(state, held_count);
        lua_pop(L, 1);
        chb_lua_spend(L, 1);
    }
    return scratch;
}

static void *lend_dictionary(lua_State *L, int index, guest_scratch *scratch) {
    guest_state *state = guest_state_of(L);
    scratch->slot.object = chb_dictionary_create(state->cx);
    hold_new(L, &chb_dictionary_type, scratch);
    const uint32_t held_count = state->held.count;
    lua_pushvalue(L, index);
    const lua_Integer count = chb_lua_list_keys(L, 0);
    chb_lua_sort_keys(L, count);
    for (lua_Integer i = 1; i <= count; i++) {
        guest_scratch key, room;
        const chb_type *type;
        uint32_t flags;
        lua_rawgeti(L, -1, i);
        chb_lua_require_value(L, -1, &chb_string_type, 0, &key, "key of", "dictionary");
        lua_rawget(L, index);
        const void *value = chb_lua_lend_any(L, lua_gettop(L), &type, &flags, &room);
        chb_dictionary_set(state->cx, scratch->slot.object, (const void *)&key, value, type, flags);
        guest_check(L, state->cx);
        guest_let_go(state, held_count);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return scratch;
}

/* An object that stands for the value, and that its box keeps. */
static chb_object *new_holder(lua_State *L, int index) {
    const guest_state *state = guest_state_of(L);
    guest_scratch holder = {.slot.object = chb_object_new(state->cx, state->holder)};
    hold_new(L, state->holder, &holder);
    chb_lua_push_box(L, holder.slot.object, state->holder);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, GUEST_OWN);
    lua_pop(L, 1);
    return holder.slot.object;
}

static bool is_same_use(const chb_parameter *a, const chb_parameter *b) {
    const chb_type *first = a->type ? a->type : &chb_void_type, *second = b->type ? b->type : &chb_void_type;
    return chb_type_same(first, second) && a->flags == b->flags;
}

static const chb_function *find_adapter(lua_State *L, const chb_type *funcdef) {
    guest_state *state = guest_state_of(L);
    const chb_function *adapter = guest_map_get(&state->adapters, funcdef), *signature = funcdef->signature;
    for (uint32_t i = 0; !adapter && signature && i < state->module->unlisted_function_count; i++) {
        const chb_function *each = state->module->unlisted_functions[i];
        bool fits = each->parameter_count == signature->parameter_count + 1 &&
                    each->parameters[0].type == state->holder && is_same_use(&each->result, &signature->result);
        for (uint32_t n = 0; fits && n < signature->parameter_count; n++)
            fits = is_same_use(&each->parameters[n + 1], &signature->parameters[n]);
        if (fits) chb_lua_map_set(L, &state->adapters, funcdef, (void *)(adapter = each));
    }
    if (!adapter) luaL_error(L, "a Lua function cannot be a '%s'", funcdef->name);
    return adapter;
}

static void *lend_object(lua_State *L, int index, const chb_type *type, uint32_t flags, guest_scratch *scratch) {
    const guest_box *box = guest_box_at(L, index);
    const chb_type *own = box ? box->binding->type : &chb_void_type;
    scratch->slot.object = box ? box->value : NULL;
    if (flags & CHB_HANDLE && chb_lua_is_too_const(L, index, flags)) return NULL;
    if (own == type || (chb_type_is_object(own) && chb_type_is_a(own, type))) return scratch;
    if (lua_isnil(L, index)) return flags & CHB_HANDLE ? scratch : NULL;
    if (type->kind == CHB_KIND_DELEGATE && (lua_isfunction(L, index) || own->kind == CHB_KIND_DELEGATE)) {
        const chb_function *adapter = find_adapter(L, type);
        scratch->slot.object = chb_delegate_create(guest_state_of(L)->cx, type, adapter, new_holder(L, index));
        return hold_new(L, type, scratch);
    }
    if (type->kind == CHB_KIND_ARRAY && type->element && (lua_istable(L, index) || own->kind == CHB_KIND_ARRAY))
        return lend_array(L, index, type, scratch);
    return type->kind == CHB_KIND_DICTIONARY && lua_istable(L, index) ? lend_dictionary(L, index, scratch) : NULL;
}

static void *lend_weak(lua_State *L, int index, const chb_type *type, guest_scratch *scratch) {
    if (!lend_object(L, index, type->element,
                     CHB_HANDLE | (type->instance_of == &chb_const_weakref_type ? CHB_CONST : 0), scratch))
        return NULL;
    const chb_weakref weak = chb_weakref_create(guest_state_of(L)->cx, scratch->slot.object);
    return hold_new(L, type, memcpy(scratch, &weak, sizeof weak));
}

static void *lend_dictionary_value(lua_State *L, int index, guest_scratch *scratch) {
    const chb_type *type;
    uint32_t flags;
    chb_dictionary_value any = {0};
    const void *value = chb_lua_lend_any(L, index, &type, &flags, scratch);
    chb_dictionary_value_set(guest_state_of(L)->cx, &any, value, type, flags);
    return hold_new(L, &chb_dictionary_value_type, memcpy(scratch, &any, sizeof any));
}

void *chb_lua_lend(lua_State *L, int index, const chb_type *type, uint32_t flags, guest_scratch *scratch) {
    if (chb_type_is_object(type)) return lend_object(L, index, type, flags, scratch);
    if (type->kind != CHB_KIND_VALUE)
        return chb_type_is_number(type) && guest_take_number(L, index, type->kind, scratch) ? scratch : NULL;
    if (type == &chb_string_type) return lend_string(L, index, scratch);
    const guest_box *box = guest_box_at(L, index);
    if (box && box->binding->type == type) return box->value;
    if (type == &chb_dictionary_value_type) return lend_dictionary_value(L, index, scratch);
    if (is_weak(type)) return lend_weak(L, index, type, scratch);
    if (type != &chb_fixed_type || lua_type(L, index) != LUA_TNUMBER) return lend_struct(L, index, type);
    const chb_fixed number = lua_isinteger(L, index) ? chb_fixed_from_int(lua_tointeger(L, index))
                                                     : chb_fixed_from_double(lua_tonumber(L, index));
    return memcpy(scratch, &number, sizeof number);
}

void *chb_lua_lend_any(lua_State *L, int index, const chb_type **type, uint32_t *flags, guest_scratch *scratch) {
    const guest_box *box = guest_box_at(L, index);
    const int tag = lua_type(L, index);
    *type = box                   ? box->binding->type
            : tag == LUA_TNUMBER  ? (lua_isinteger(L, index) ? &chb_int64_type : &chb_double_type)
            : tag == LUA_TBOOLEAN ? &chb_bool_type
            : tag == LUA_TSTRING  ? &chb_string_type
            : tag == LUA_TNIL     ? &chb_void_type
                                  : guest_state_of(L)->holder;
    *flags = chb_type_is_object(*type) ? CHB_HANDLE | (box && box->is_const ? CHB_CONST : 0) : 0;
    if (tag != LUA_TNIL && (box || !*flags)) return chb_lua_lend(L, index, *type, *flags, scratch);
    scratch->slot.object = tag == LUA_TNIL ? NULL : new_holder(L, index);
    return scratch;
}
