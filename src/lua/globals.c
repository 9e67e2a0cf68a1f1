/* Puts a module's names among Lua's globals. A namespace is a table. */
#include "lua/binding.h"

/* Pushes the table of the name's namespace, and gives the rest of the name. Null, with nothing pushed, if Lua's own
 * library has that namespace's name for something else. */
static const char *push_namespace(lua_State *L, const char *name) {
    lua_pushglobaltable(L);
    for (const char *end; (end = strstr(name, "::")); name = end + 2) {
        lua_pushlstring(L, name, (size_t)(end - name));
        lua_pushvalue(L, -1);
        if (lua_rawget(L, -3) == LUA_TNIL) {
            lua_pop(L, 1);
            lua_newtable(L);
            lua_pushvalue(L, -2);
            lua_pushvalue(L, -2);
            lua_rawset(L, -5);
        }
        lua_replace(L, -3);
        lua_pop(L, 1);
        if (!lua_istable(L, -1)) return lua_pop(L, 1), NULL;
    }
    return name;
}

static int raw_field(lua_State *L, int table, const char *name) {
    table = lua_absindex(L, table);
    lua_pushstring(L, name);
    return lua_rawget(L, table);
}

/* Pops the value into the namespace below it, unless Lua's own library has that name. */
static void define(lua_State *L, const char *name) {
    const int value = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, "reserved");
    lua_pushglobaltable(L);
    const bool is_reserved = lua_rawequal(L, -1, value - 1) && raw_field(L, -2, name) != LUA_TNIL;
    lua_settop(L, value - is_reserved);
    if (is_reserved) return;
    lua_pushstring(L, name);
    lua_insert(L, -2);
    lua_rawset(L, -3);
}

static const guest_member *variable_of_key(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    const guest_member *member = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return member;
}

static int get_variable(lua_State *L) {
    lua_settop(L, 2);
    const guest_member *member = variable_of_key(L);
    if (member) return chb_lua_get_member(L, NULL, member);
    if (!lua_istable(L, lua_upvalueindex(2))) return 0;
    lua_gettable(L, lua_upvalueindex(2));
    return 1;
}

static int set_variable(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    const guest_member *member = variable_of_key(L);
    if (member) return chb_lua_set_member(L, NULL, member);
    lua_rawset(L, 1);
    return 0;
}

/* Pushes the table of the variables of the namespace on top. */
static void push_variables(lua_State *L) {
    const int space = lua_gettop(L), metatable = space + 1, variables = space + 3;
    if (!lua_getmetatable(L, space)) {
        lua_newtable(L);
        lua_pushvalue(L, metatable);
        lua_setmetatable(L, space);
    }
    lua_getfield(L, metatable, "__index");
    if (lua_tocfunction(L, -1) == get_variable) {
        lua_getupvalue(L, -1, 1);
    } else {
        lua_newtable(L);
        lua_pushvalue(L, variables);
        lua_pushvalue(L, metatable + 1);
        lua_pushcclosure(L, get_variable, 2);
        lua_setfield(L, metatable, "__index");
        lua_pushvalue(L, variables);
        lua_pushcclosure(L, set_variable, 1);
        lua_setfield(L, metatable, "__newindex");
    }
    lua_replace(L, metatable);
    lua_settop(L, metatable);
}

/* Of the namespace on top, whose reference it keeps in place of an offset. */
static guest_member *require_variable(lua_State *L, const char *name) {
    push_variables(L);
    lua_getfield(L, -1, name);
    guest_member *member = lua_touserdata(L, -1);
    if (!member) {
        member = GUEST_NEW(L, guest_member);
        member->name = name;
        lua_pushvalue(L, -3);
        member->offset = (uint32_t)luaL_ref(L, LUA_REGISTRYINDEX);
        lua_pushlightuserdata(L, member);
        lua_setfield(L, -3, name);
    }
    lua_pop(L, 2);
    return member;
}

static void bind_type(lua_State *L, const char *full_name, const chb_type *type) {
    if (type->element || type->flags & CHB_TYPE_TEMPLATE || (type->kind == CHB_KIND_VALUE && !chb_lua_is_struct(type)))
        return;
    const char *name =
        type->kind >= CHB_KIND_VALUE || type->kind == CHB_KIND_ENUM ? push_namespace(L, full_name) : NULL;
    if (!name) return;
    guest_push_reference(L, chb_lua_class_table(L, type));
    /* A namespace of the same name may have come first. */
    if (raw_field(L, -2, name) == LUA_TTABLE && !chb_lua_type_at(L, -1))
        chb_lua_copy_entries(L, -2);
    else
        lua_pop(L, 1);
    define(L, name);
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        const bool is_free = raw_field(L, -1, type->enumerators[i].name) == LUA_TNIL;
        lua_pop(L, 1);
        if (is_free) lua_pushinteger(L, type->enumerators[i].value), define(L, type->enumerators[i].name);
    }
}

static void bind_function(lua_State *L, const chb_function *function) {
    const char *name = guest_map_get(&guest_state_of(L)->bodies, function) ? NULL : push_namespace(L, function->name);
    if (!name || function->flags & CHB_FUNCTION_PRIVATE) return;
    if (chb_lua_property_of(function)) {
        chb_lua_add_accessor(L, require_variable(L, chb_lua_property_of(function)), function);
        return;
    }
    const bool is_type = raw_field(L, -1, name) == LUA_TTABLE && chb_lua_type_at(L, -1);
    guest_callee *list = chb_lua_overloads_at(L, -1);
    lua_pop(L, 1);
    /* A script's own function hides an addition. */
    if (list && (function->entry || function->code) && list->function->flags & CHB_FUNCTION_ADDITION) list = NULL;
    if (is_type || !chb_lua_add_callee(L, &list, function)) return;
    chb_lua_push_overloads(L, list);
    define(L, name);
}

static void bind_global(lua_State *L, const chb_module *module, const chb_field *global) {
    const char *name = global->flags & (CHB_HIDDEN | CHB_PRIVATE) ? NULL : push_namespace(L, global->name);
    if (!name) return;
    if (chb_field_is_constant(global)) {
        chb_lua_push(L, global->type, global->default_value);
        define(L, name);
    } else if (module->globals_size) {
        lua_pushnil(L);
        define(L, name);
        guest_member *member = require_variable(L, name);
        member->field = global;
        member->module = module;
    }
}

void chb_lua_bind_module(lua_State *L, const chb_module *module) {
    const int top = lua_gettop(L);
    for (uint32_t i = 0; i < module->alias_count; i++, lua_settop(L, top))
        bind_type(L, module->aliases[i].name, module->aliases[i].type);
    for (uint32_t i = 0; i < module->type_count; i++, lua_settop(L, top))
        bind_type(L, module->types[i]->name, module->types[i]);
    for (uint32_t i = 0; i < module->function_count; i++, lua_settop(L, top)) bind_function(L, module->functions[i]);
    for (uint32_t i = 0; i < module->global_count; i++, lua_settop(L, top)) bind_global(L, module, &module->globals[i]);
}
