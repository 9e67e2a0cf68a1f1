/* Arrays and dictionaries behave as Lua's sequences and tables do. */
#include "lua/binding.h"

#include <cherub/runtime.h>

static chb_object *container(lua_State *L) { return ((const guest_box *)lua_touserdata(L, 1))->value; }

/* From zero. Anything but a whole number is out of bounds. */
static uint64_t position(lua_State *L) { return (uint64_t)lua_tointegerx(L, 2, NULL) - 1; }

static void *element_at(const chb_object *array, uint64_t at) {
    return (char *)((const chb_array *)array)->items + at * array->type->element_size;
}

static int get_element(lua_State *L) {
    if (lua_type(L, 2) != LUA_TNUMBER) return chb_lua_index(L);
    const chb_object *array = container(L);
    const uint64_t at = position(L);
    if (at >= chb_array_length(array)) return 0;
    chb_lua_push_as(L, array->type->element, guest_flags_within(lua_touserdata(L, 1), array->type->element_flags),
                    element_at(array, at));
    if (array->type->element_kind == CHB_KIND_VALUE) chb_lua_note_origin(L, NULL);
    return 1;
}

static int set_element(lua_State *L) {
    if (lua_type(L, 2) != LUA_TNUMBER) return chb_lua_new_index(L);
    guest_require_changeable(L, lua_touserdata(L, 1));
    guest_state *state = guest_state_of(L);
    chb_object *array = container(L);
    const chb_type *type = array->type;
    const uint64_t at = position(L);
    const uint32_t held_count = state->held.count;
    if (lua_isnil(L, 3) && (at >= chb_array_length(array) || at + 1 == chb_array_length(array))) {
        if (at < chb_array_length(array)) chb_array_remove_last(state->cx, array, type);
        return 0;
    }
    guest_scratch scratch;
    const void *value =
        chb_lua_require_value(L, 3, type->element, type->element_flags, &scratch, "element of", type->name);
    if (at < chb_array_length(array))
        chb_value_assign(state->cx, type->element, type->element_flags, element_at(array, at), value);
    else if (at == chb_array_length(array))
        chb_array_insert_last(state->cx, array, type, value);
    else
        chb_raise_fault(state->cx, CHB_FAULT_INDEX);
    guest_check(L, state->cx);
    guest_let_go(state, held_count);
    return 0;
}

static int array_length(lua_State *L) {
    lua_pushinteger(L, chb_array_length(container(L)));
    return 1;
}

static int array_pairs(lua_State *L) {
    lua_newtable(L);
    return chb_lua_iterate_keys(L, chb_array_length(container(L)));
}

/* False, with nothing pushed, if there is no such entry. */
static bool push_entry(lua_State *L) {
    if (lua_type(L, 2) != LUA_TSTRING) return false;
    guest_state *state = guest_state_of(L);
    const uint32_t held_count = state->held.count;
    guest_scratch key;
    const chb_dictionary_value *value =
        chb_dictionary_find(container(L), chb_lua_lend(L, 2, &chb_string_type, 0, &key));
    guest_let_go(state, held_count);
    if (!value) return false;
    const bool is_struct = value->type && chb_lua_is_struct(value->type);
    chb_lua_push_as(L, &chb_dictionary_value_type, guest_flags_within(lua_touserdata(L, 1), 0), value);
    if (is_struct) chb_lua_note_origin(L, NULL);
    return true;
}

/* A dictionary's own methods, such as `exists`, come after its entries, and `counts.set` is nil. */
static bool push_method(lua_State *L) {
    guest_push_reference(L, ((const guest_box *)lua_touserdata(L, 1))->binding->class_table);
    lua_pushvalue(L, 2);
    return lua_rawget(L, -2) != LUA_TNIL && lua_isstring(L, 2) && chb_lua_may_call_method(L, lua_tostring(L, 2));
}

static int get_entry(lua_State *L) { return push_entry(L) || push_method(L); }

int chb_lua_dictionary_get(lua_State *L) {
    const guest_box *box = guest_box_at(L, 1);
    luaL_argexpected(L, box && box->binding->type->kind == CHB_KIND_DICTIONARY, 1, "dictionary");
    lua_settop(L, 2);
    const bool exists = push_entry(L);
    lua_pushboolean(L, exists);
    lua_insert(L, 3);
    return 1 + exists;
}

static int set_entry(lua_State *L) {
    guest_require_changeable(L, lua_touserdata(L, 1));
    guest_state *state = guest_state_of(L);
    const uint32_t held_count = state->held.count;
    guest_scratch room, scratch;
    const chb_string *key = chb_lua_require_value(L, 2, &chb_string_type, 0, &room, "key of", "dictionary");
    const chb_type *type;
    uint32_t flags;
    const void *value = chb_lua_lend_any(L, 3, &type, &flags, &scratch);
    if (type == &chb_void_type)
        chb_dictionary_delete(state->cx, container(L), key);
    else
        chb_dictionary_set(state->cx, container(L), key, value, type, flags);
    guest_check(L, state->cx);
    guest_let_go(state, held_count);
    return 0;
}

/* It has no key 1. */
static int dictionary_length(lua_State *L) {
    lua_pushinteger(L, 0);
    return 1;
}

static int dictionary_pairs(lua_State *L) {
    const chb_object *dictionary = container(L);
    lua_Integer count = 0;
    uint32_t at = 0;
    lua_createtable(L, (int)chb_dictionary_size(dictionary), 0);
    for (const chb_dictionary_entry *entry; (entry = chb_dictionary_next(dictionary, &at));) {
        chb_lua_push(L, &chb_string_type, &entry->key);
        lua_rawseti(L, -2, ++count);
    }
    chb_lua_sort_keys(L, count);
    return chb_lua_iterate_keys(L, 0);
}

/* The least key after the second argument, as `pairs` would give it. */
static int next_entry(lua_State *L) {
    const chb_object *dictionary = container(L);
    const bool is_first = lua_isnil(L, 2);
    uint32_t at = 0;
    chb_lua_spend(L, chb_dictionary_size(dictionary));
    lua_pushnil(L);
    for (const chb_dictionary_entry *entry; (entry = chb_dictionary_next(dictionary, &at)); lua_settop(L, 3)) {
        chb_lua_push(L, &chb_string_type, &entry->key);
        if ((is_first || lua_compare(L, 2, 4, LUA_OPLT)) && (lua_isnil(L, 3) || lua_compare(L, 4, 3, LUA_OPLT)))
            lua_replace(L, 3);
    }
    lua_replace(L, 2);
    return 1 + push_entry(L);
}

int chb_lua_next(lua_State *L) {
    const guest_box *box = guest_box_at(L, 1);
    const chb_kind kind = box ? box->binding->type->kind : CHB_KIND_VOID;
    if (kind != CHB_KIND_ARRAY && kind != CHB_KIND_DICTIONARY) return guest_call_original(L);
    lua_settop(L, 2);
    if (kind == CHB_KIND_DICTIONARY) return next_entry(L);
    lua_pushinteger(L, luaL_intop(+, luaL_optinteger(L, 2, 0), 1));
    lua_replace(L, 2);
    return position(L) < chb_array_length(container(L)) ? 1 + get_element(L) : (lua_pushnil(L), 1);
}

/* The fields that Lua declared, and those that it did not. */
static int object_pairs(lua_State *L) {
    const guest_binding *binding = ((const guest_box *)lua_touserdata(L, 1))->binding;
    if (!binding->is_open || lua_getiuservalue(L, 1, GUEST_OWN) != LUA_TTABLE) lua_newtable(L);
    lua_Integer count = chb_lua_list_keys(L, 0);
    for (const guest_member *member = binding->first_member; member; member = member->next) {
        const chb_field *field = member->field;
        if (!field || (binding->is_open && !(field->owner && guest_is_lua_class(field->owner)))) continue;
        lua_pushstring(L, member->name);
        lua_rawseti(L, -2, ++count);
    }
    chb_lua_sort_keys(L, count);
    return chb_lua_iterate_keys(L, 0);
}

void chb_lua_add_container_events(lua_State *L, const chb_type *type) {
    static const luaL_Reg arrays[] = {
        {"__index", get_element}, {"__newindex", set_element}, {"__len", array_length}, {"__pairs", array_pairs}, {0}};
    static const luaL_Reg dictionaries[] = {{"__index", get_entry},
                                            {"__newindex", set_entry},
                                            {"__len", dictionary_length},
                                            {"__pairs", dictionary_pairs},
                                            {0}};
    static const luaL_Reg delegates[] = {{"__call", chb_lua_call_delegate}, {0}};
    static const luaL_Reg others[] = {{"__pairs", object_pairs}, {0}};
    luaL_setfuncs(L,
                  type->kind == CHB_KIND_ARRAY        ? arrays
                  : type->kind == CHB_KIND_DICTIONARY ? dictionaries
                  : type->kind == CHB_KIND_DELEGATE   ? delegates
                                                      : others,
                  0);
}
