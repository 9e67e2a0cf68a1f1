/* Which function a call means, and its default arguments. */
#include "lua/binding.h"
#include "lua/defaults.h"

bool chb_lua_is_written(const chb_parameter *parameter) {
    return !(parameter->flags & CHB_HIDDEN) && (!(parameter->flags & CHB_OUT) || parameter->type == &chb_any_type);
}

bool chb_lua_is_returned(const chb_parameter *parameter) {
    if (parameter->flags & CHB_OUT) return true;
    return chb_is_writable_address(parameter->flags) && !chb_lua_is_struct(parameter->type);
}

chb_parameter chb_lua_settle(chb_parameter parameter, const chb_type *instance) {
    if (instance && parameter.type == &chb_instance_type) parameter.type = instance;
    if (instance && instance->element && parameter.type == &chb_element_type) {
        parameter.type = instance->element;
        parameter.flags |= instance->element_flags & CHB_HANDLE;
    }
    return parameter;
}

static bool is_plain(const chb_parameter *parameter) {
    return chb_type_is_number(parameter->type) && !(parameter->flags & (CHB_BY_ADDRESS | CHB_HIDDEN));
}

guest_callee *chb_lua_add_callee(lua_State *L, guest_callee **list, const chb_function *function) {
    if (function->parameter_count > GUEST_MOST_PARAMETERS) return NULL;
    for (; *list; list = &(*list)->next)
        if ((*list)->function == function) return NULL;
    guest_callee callee = {.function = function,
                           .is_plain = function->invoke && !function->entry && !function->code &&
                                       !(function->flags & CHB_FUNCTION_WAITS) &&
                                       (!guest_has_result(function) || is_plain(&function->result))};
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        callee.is_plain &= is_plain(parameter) && i < GUEST_PLAIN_PARAMETERS;
        if (callee.is_plain) callee.kinds[i] = (uint8_t)parameter->type->kind;
        if (!chb_lua_is_written(parameter)) continue;
        callee.most++;
        if ((!i && function->flags & CHB_FUNCTION_METHOD) || !chb_lua_default_of(function, i).start)
            callee.least = callee.most;
    }
    if (guest_has_result(function)) callee.result_kind = (uint8_t)function->result.type->kind;
    *list = GUEST_NEW(L, guest_callee);
    **list = callee;
    return *list;
}

const guest_callee *chb_lua_callee_of(lua_State *L, const chb_function *function) {
    guest_map *callees = &guest_state_of(L)->callees;
    guest_callee *callee = guest_map_get(callees, function);
    if (!callee && chb_lua_add_callee(L, &callee, function)) chb_lua_map_set(L, callees, function, callee);
    return callee;
}

static int cost_of_call(lua_State *L, const guest_callee *callee, int count) {
    enum { SPELLING_A_NUMBER = 10 };
    if ((uint32_t)count < callee->least || (uint32_t)count > callee->most) return GUEST_NO_FIT;
    const chb_function *function = callee->function;
    const guest_box *receiver = function->flags & CHB_FUNCTION_METHOD ? guest_box_at(L, 1) : NULL;
    int total = 0, written = 0;
    bool needless_const = false;
    for (const chb_parameter *each = function->parameters; written < count && total < GUEST_NO_FIT; each++) {
        if (!chb_lua_is_written(each)) continue;
        const chb_parameter parameter = chb_lua_settle(*each, receiver ? receiver->binding->type : NULL);
        const int index = callee->is_swapped ? 2 - written : written + 1;
        const bool is_spelled = parameter.type == &chb_string_type && lua_type(L, index) == LUA_TNUMBER;
        total += is_spelled ? SPELLING_A_NUMBER : chb_lua_cost(L, index, parameter.type, parameter.flags);
        written++;
        if (!chb_type_is_object(parameter.type)) continue;
        const bool is_const = chb_lua_is_too_const(L, index, 0);
        if (is_const && chb_lua_is_too_const(L, index, parameter.flags)) return GUEST_NO_FIT;
        needless_const |= !is_const && parameter.flags & CHB_CONST;
    }
    return 2 * total + needless_const;
}

const guest_callee *chb_lua_choose(lua_State *L, const guest_callee *list) {
    const int count = lua_gettop(L);
    const guest_callee *best = NULL;
    for (int best_cost = GUEST_NO_FIT; list && best_cost; list = list->next) {
        const int cost = cost_of_call(L, list, count);
        if (cost < best_cost) best = list, best_cost = cost;
    }
    return best;
}

const guest_callee *chb_lua_require_callee(lua_State *L, const guest_callee *list) {
    const guest_callee *callee = list->next ? chb_lua_choose(L, list) : list;
    if (callee) return callee;
    const int count = lua_gettop(L);
    lua_pushliteral(L, "");
    for (int i = 1; i <= count; i++) {
        lua_pushfstring(L, "%s%s", i > 1 ? ", " : "", chb_lua_type_name(L, i));
        lua_concat(L, 2);
    }
    luaL_error(L, "no overload of '%s' takes (%s)", chb_lua_bare_name(list->function->name), lua_tostring(L, -1));
    return list;
}

static void add_as_lua(luaL_Buffer *out, chb_lua_default text) {
    while (text.start < text.end) {
        const chb_lua_default token = chb_lua_default_take(&text);
        luaL_addlstring(out, token.start, (size_t)(token.end - token.start));
    }
}

static void compile_defaults(lua_State *L, guest_callee *callee) {
    const chb_function *function = callee->function;
    luaL_Buffer source;
    luaL_buffinit(L, &source);
    luaL_addstring(&source, "return nil");
    for (uint32_t i = 0, written = 0; i < function->parameter_count; i++) {
        if (!chb_lua_is_written(&function->parameters[i]) || ++written <= callee->least) continue;
        const chb_lua_default text = chb_lua_default_of(function, i);
        const chb_enumerator *enumerator = chb_lua_default_enumerator(text, function->parameters[i].type);
        luaL_addchar(&source, ',');
        if (enumerator)
            lua_pushinteger(L, enumerator->value), luaL_addvalue(&source);
        else if (function->parameters[i].type->kind == CHB_KIND_ARRAY &&
                 memchr(text.start, '<', (size_t)(text.end - text.start)))
            luaL_addstring(&source, "{}");
        else
            add_as_lua(&source, text);
    }
    luaL_pushresult(&source);
    const int status = luaL_loadbufferx(L, lua_tostring(L, -1), lua_rawlen(L, -1), "=a default argument", "t");
    if (status == LUA_ERRMEM) chb_lua_lack_memory(L);
    if (status) luaL_error(L, "Lua cannot work out the default arguments of '%s': pass them all", function->name);
    callee->defaults = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pop(L, 1);
}

void chb_lua_push_defaults(lua_State *L, const guest_callee *callee) {
    const int given = lua_gettop(L);
    if (!callee->defaults) compile_defaults(L, (guest_callee *)callee);
    guest_push_reference(L, callee->defaults);
    lua_call(L, 0, 1 + (int)(callee->most - callee->least));
    while (lua_gettop(L) > (int)callee->most) lua_remove(L, given + 1);
}
