/* The table of each type: its own methods, and a metatable that leads to its parent's and makes its values. */
#include "lua/binding.h"

#include <cherub/registry.h>
#include <cherub/runtime.h>

void chb_lua_give_defaults(chb_context *cx, const chb_type *type, void *value) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        void *place = (char *)value + field->offset;
        if (field->default_value && !chb_type_is_object(field->type))
            chb_value_assign(cx, field->type, field->flags, place, field->default_value);
        else if (field->type->kind == CHB_KIND_VALUE)
            chb_lua_give_defaults(cx, field->type, place);
    }
}

/* With no constructor that fits, the arguments are a value to copy, a table, or the fields in order. */
static int construct_plainly(lua_State *L, const chb_type *type) {
    guest_state *state = guest_state_of(L);
    const int count = lua_gettop(L);
    const uint32_t held_count = state->held.count;
    if (!count) {
        if (type->kind == CHB_KIND_VALUE && !type->field_count)
            lua_pushnil(L);
        else
            lua_newtable(L);
    } else if (type->kind == CHB_KIND_VALUE && (count > 1 || chb_lua_cost(L, 1, type, 0) == GUEST_NO_FIT)) {
        if (count != (int)type->field_count)
            return luaL_error(L, "'%s' has no constructor for these values", type->name);
        lua_createtable(L, count, 0);
        lua_insert(L, 1);
        for (int i = count; i; i--) lua_rawseti(L, 1, i);
    }
    guest_scratch scratch;
    const void *value = chb_lua_require_value(L, 1, type, 0, &scratch, "constructor of", type->name);
    if (chb_type_is_object(type))
        chb_lua_push_box(L, scratch.slot.object, scratch.slot.object->type);
    else
        chb_lua_push(L, type, value);
    guest_let_go(state, held_count);
    return 1;
}

static int finish_constructing(lua_State *L, int status, lua_KContext unused) {
    (void)status, (void)unused;
    lua_settop(L, 1);
    return 1;
}

static int construct_lua_class(lua_State *L, const chb_type *type) {
    guest_state *state = guest_state_of(L);
    const chb_function *allocate = guest_binding_of(L, type)->allocate;
    if (!allocate) return luaL_error(L, "the class '%s' is abstract", type->name);
    guest_safe_point(state);
    static const chb_spare_value zero = {.bytes = {0}};
    chb_slot slots[GUEST_MOST_PARAMETERS], made = {.object = NULL};
    for (uint32_t i = 0; i < allocate->parameter_count && i < GUEST_MOST_PARAMETERS; i++)
        slots[i] = chb_argument_of(&allocate->parameters[i], allocate->parameters[i].type, &zero);
    chb_call(state->cx, allocate, slots, &made);
    const uint32_t held = chb_lua_hold(L, type, &made);
    guest_check(L, state->cx);
    chb_lua_push(L, type, &made);
    guest_let_go(state, held);
    lua_insert(L, 1);
    lua_getfield(L, 1, "new");
    lua_pushvalue(L, 1);
    lua_rotate(L, 2, 2);
    lua_callk(L, lua_gettop(L) - 2, 0, 0, finish_constructing);
    return finish_constructing(L, LUA_OK, 0);
}

int chb_lua_construct(lua_State *L) {
    const chb_type *type = guest_upvalue(L);
    const guest_callee *constructors = lua_touserdata(L, lua_upvalueindex(2));
    if (lua_gettop(L)) lua_remove(L, 1);
    if (guest_is_lua_class(type)) return construct_lua_class(L, type);
    if (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE) {
        if (type->kind == CHB_KIND_INTERFACE || chb_class_is_abstract(type) || !constructors)
            return luaL_error(L, "'%s' is abstract, or has no constructor", type->name);
        return chb_lua_call_function(L, chb_lua_require_callee(L, constructors), GUEST_CALL);
    }
    if (type->kind == CHB_KIND_DELEGATE && lua_gettop(L) > 1) chb_lua_bind_rest(L, 1);
    const guest_callee *callee = chb_lua_choose(L, constructors);
    return callee ? chb_lua_call_function(L, callee, GUEST_CALL) : construct_plainly(L, type);
}

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

static int is_a(lua_State *L) {
    const guest_box *box = guest_box_at(L, 1);
    luaL_checkany(L, 2);
    const chb_type *type = chb_lua_type_at(L, 2);
    luaL_argexpected(L, type, 2, "class");
    lua_pushboolean(L, box && chb_type_is_a(box->binding->type, type));
    return 1;
}

static void note_type(lua_State *L, const chb_type *type) {
    guest_push_reference(L, GUEST_TYPES);
    lua_pushvalue(L, -2);
    lua_pushlightuserdata(L, (void *)type);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void chb_lua_bind_root(lua_State *L) {
    static const luaL_Reg functions[] = {{"extend", chb_lua_extend}, {"is", is_a}, {"new", do_nothing}, {0}};
    guest_push_reference(L, GUEST_OBJECT);
    luaL_setfuncs(L, functions, 0);
    note_type(L, &chb_object_type);
    lua_setglobal(L, "Object");
}

static bool is_method(const chb_function *function) {
    return (function->flags & (CHB_FUNCTION_METHOD | CHB_FUNCTION_PRIVATE)) == CHB_FUNCTION_METHOD &&
           !chb_lua_property_of(function);
}

/* The overloads of a name include the parents', each as this type overrides it. */
static void add_method(lua_State *L, const chb_type *type, const char *name) {
    lua_pushstring(L, name);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        guest_callee *list = NULL;
        for (const chb_type *level = type; level; level = level->parent)
            for (uint32_t i = 0; i < level->function_count; i++) {
                const chb_function *function = level->functions[i];
                if (is_method(function) && !strcmp(function->name, name))
                    chb_lua_add_callee(L, &list, chb_type_resolve(type, function));
            }
        if (list) chb_lua_push_overloads(L, list), lua_setfield(L, -3, name);
    }
    lua_pop(L, 1);
}

static void add_methods(lua_State *L, const chb_type *type) {
    for (uint32_t i = 0; i < type->function_count; i++)
        if (is_method(type->functions[i])) add_method(L, type, type->functions[i]->name);
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        lua_pushinteger(L, type->enumerators[i].value);
        lua_setfield(L, -2, type->enumerators[i].name);
    }
    if (type == &chb_dictionary_type) lua_pushcfunction(L, chb_lua_dictionary_get), lua_setfield(L, -2, "get");
    if (type == &chb_array_type) lua_getfield(L, LUA_REGISTRYINDEX, "sort"), lua_setfield(L, -2, "sort");
    /* The constructors of another language have run before any `new` does. */
    if (type->parent && guest_is_lua_class(type->parent)) lua_pushcfunction(L, do_nothing), lua_setfield(L, -2, "new");
}

static void push_constructor(lua_State *L, const chb_type *type) {
    guest_callee *constructors = NULL;
    for (uint32_t i = 0; i < type->function_count; i++)
        if ((type->functions[i]->flags & (CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_PRIVATE)) == CHB_FUNCTION_CONSTRUCTOR)
            chb_lua_add_callee(L, &constructors, type->functions[i]);
    if (type->create) chb_lua_add_callee(L, &constructors, type->create);
    lua_pushlightuserdata(L, (void *)type);
    lua_pushlightuserdata(L, constructors);
    lua_pushcclosure(L, chb_lua_construct, 2);
}

int chb_lua_class_table(lua_State *L, const chb_type *type) {
    guest_map *tables = &guest_state_of(L)->class_tables;
    int reference = (int)(intptr_t)guest_map_get(tables, type);
    if (reference) return reference;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const int parent = type->parent ? chb_lua_class_table(L, type->parent) : GUEST_OBJECT;
    lua_newtable(L);
    note_type(L, type);
    if (!guest_is_lua_class(type)) add_methods(L, type);
    const bool is_class = type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE;
    if (is_class) guest_push_reference(L, parent), lua_setfield(L, -2, "super");
    lua_createtable(L, 0, 2);
    if (is_class) guest_push_reference(L, parent), lua_setfield(L, -2, "__index");
    if (type->kind >= CHB_KIND_VALUE && !(type->flags & CHB_TYPE_TEMPLATE))
        push_constructor(L, type), lua_setfield(L, -2, "__call");
    lua_setmetatable(L, -2);
    reference = luaL_ref(L, LUA_REGISTRYINDEX);
    chb_lua_map_set(L, tables, type, (void *)(intptr_t)reference);
    return reference;
}
