/* Lua's operators, from AngelScript's methods and from C's symbols. */
#include "lua/binding.h"

#include <cherub/runtime.h>

enum { EQUALS, COMPARE, CALL, INDEX, GET_INDEX, SET_INDEX, NEGATE, COMPLEMENT, FIRST_BINARY };

static const struct spelling {
    const char *event, *method, *symbol;
    bool commutes;
} spellings[GUEST_OPERATOR_COUNT] = {
    {NULL, "opEquals", "==", true}, {NULL, "opCmp", "<=>", false},    {NULL, "opCall", "", false},
    {NULL, "opIndex", "", false},   {NULL, "get_opIndex", "", false}, {NULL, "set_opIndex", "", false},
    {"__unm", "opNeg", "-", false}, {"__bnot", "opCom", "~", false},  {"__add", "opAdd", "+", true},
    {"__sub", "opSub", "-", false}, {"__mul", "opMul", "*", true},    {"__div", "opDiv", "/", false},
    {"__mod", "opMod", "%", false}, {"__pow", "opPow", "**", false},  {"__band", "opAnd", "&", true},
    {"__bor", "opOr", "|", true},   {"__bxor", "opXor", "^", true},   {"__shl", "opShl", "<<", false},
    {"__shr", "opShr", ">>", false}};

static void add_reversed(lua_State *L, guest_binding *binding, int which, const chb_function *function, bool swaps) {
    guest_callee *callee = chb_lua_add_callee(L, &binding->reversed[which], function);
    if (callee) callee->is_swapped = swaps;
}

static void add_symbol(lua_State *L, guest_binding *binding, int which, const chb_function *function) {
    const bool is_unary = which == NEGATE || which == COMPLEMENT;
    if (strcmp(function->name, spellings[which].symbol) != 0 || is_unary != (function->parameter_count == 1)) return;
    const bool is_left = function->parameters[0].type == function->owner;
    if (is_left) chb_lua_add_callee(L, &binding->operators[which], function);
    if (!is_left || spellings[which].commutes) add_reversed(L, binding, which, function, is_left);
}

static void add_function(lua_State *L, guest_binding *binding, const chb_function *function) {
    for (int which = 0; which < GUEST_OPERATOR_COUNT; which++) {
        const size_t length = strlen(spellings[which].method);
        if (function->flags & CHB_FUNCTION_OPERATOR) {
            add_symbol(L, binding, which, function);
        } else if (function->flags & CHB_FUNCTION_METHOD && !strncmp(function->name, spellings[which].method, length)) {
            const char *rest = function->name + length;
            if (!*rest) chb_lua_add_callee(L, &binding->operators[which], function);
            if (!strcmp(rest, "_r") || (!*rest && which <= COMPARE)) add_reversed(L, binding, which, function, true);
        }
    }
}

/* The left operand's own comes first. The operands are left in the order that the callee takes. */
static const guest_callee *choose(lua_State *L, int which) {
    const guest_box *left = guest_box_at(L, 1), *right = guest_box_at(L, 2);
    const guest_callee *callee = left ? chb_lua_choose(L, left->binding->operators[which]) : NULL;
    if (callee || !right) return callee;
    callee = chb_lua_choose(L, right->binding->reversed[which]);
    if (callee && callee->is_swapped) lua_insert(L, 1);
    return callee;
}

static int refuse(lua_State *L, const char *action) {
    return luaL_error(L, "attempt to %s %s with %s", action, chb_lua_type_name(L, 1), chb_lua_type_name(L, 2));
}

static int operate(lua_State *L) {
    const int which = (int)lua_tointeger(L, lua_upvalueindex(1));
    if (which < FIRST_BINARY) lua_settop(L, 1);
    const guest_callee *callee = choose(L, which);
    return callee ? chb_lua_call_function(L, callee, GUEST_CALL) : refuse(L, "perform arithmetic on");
}

static bool has_equal_fields(lua_State *L, const chb_type *type) {
    if (!type->field_count) return !memcmp(guest_box_at(L, 1)->value, guest_box_at(L, 2)->value, type->size);
    for (uint32_t i = 0; i < type->field_count; i++, lua_settop(L, 2)) {
        for (int side = 1; side <= 2; side++)
            chb_lua_push_as(L, type->fields[i].type, type->fields[i].flags,
                            (char *)guest_box_at(L, side)->value + type->fields[i].offset);
        if (!lua_compare(L, -1, -2, LUA_OPEQ)) return false;
    }
    return true;
}

static int equals(lua_State *L) {
    const guest_callee *callee = choose(L, EQUALS);
    if (callee) return chb_lua_call_function(L, callee, GUEST_CALL);
    if ((callee = choose(L, COMPARE))) {
        chb_lua_call_function(L, callee, GUEST_CALL);
        lua_pushboolean(L, lua_tointeger(L, -1) == 0);
        return 1;
    }
    const guest_box *left = guest_box_at(L, 1), *right = guest_box_at(L, 2);
    const chb_type *type = left && right && left->binding == right->binding ? left->binding->type : NULL;
    lua_pushboolean(L, type && type->kind == CHB_KIND_VALUE && has_equal_fields(L, type));
    return 1;
}

static int order(lua_State *L) {
    const guest_callee *callee = choose(L, COMPARE);
    if (!callee) return refuse(L, "compare");
    chb_lua_call_function(L, callee, GUEST_CALL);
    const lua_Integer result = lua_tointeger(L, -1);
    return ((result > 0) - (result < 0)) * (callee->is_swapped ? -1 : 1);
}

static int is_less(lua_State *L) {
    lua_pushboolean(L, order(L) < 0);
    return 1;
}

static int is_at_most(lua_State *L) {
    lua_pushboolean(L, order(L) <= 0);
    return 1;
}

static int call(lua_State *L) {
    const guest_callee *list = guest_box_at(L, 1)->binding->operators[CALL];
    return chb_lua_call_function(L, chb_lua_require_callee(L, list), GUEST_CALL_OR_WAIT);
}

bool chb_lua_get_indexed(lua_State *L, const guest_box *box) {
    guest_callee *const *operators = box->binding->operators;
    if (!operators[INDEX] && !operators[GET_INDEX]) return false;
    lua_settop(L, 2);
    const guest_callee *callee = chb_lua_choose(L, operators[INDEX] ? operators[INDEX] : operators[GET_INDEX]);
    if (!callee || !chb_lua_call_function(L, callee, GUEST_CALL))
        lua_pushnil(L);
    else if (operators[SET_INDEX] || chb_is_writable_address(callee->function->result.flags))
        chb_lua_note_origin(L, NULL);
    return true;
}

static int find_indexed(lua_State *L) {
    const guest_callee *callee = lua_touserdata(L, 3);
    lua_settop(L, 2);
    return chb_lua_call_function(L, callee, GUEST_CALL_FOR_ADDRESS);
}

bool chb_lua_set_indexed(lua_State *L, const guest_box *box) {
    const guest_callee *callee = chb_lua_choose(L, box->binding->operators[SET_INDEX]);
    if (callee) return chb_lua_call_function(L, callee, GUEST_CALL), true;
    for (callee = box->binding->operators[INDEX]; callee; callee = callee->next) {
        const chb_parameter *result = &callee->function->result, *key = &callee->function->parameters[1];
        if (callee->most != 2 || !chb_is_writable_address(result->flags) ||
            chb_lua_cost(L, 2, key->type, key->flags) == GUEST_NO_FIT)
            continue;
        guest_state *state = guest_state_of(L);
        const uint32_t held_count = state->held.count;
        guest_scratch scratch;
        const void *value =
            chb_lua_require_value(L, 3, result->type, result->flags, &scratch, "element of", box->binding->type->name);
        lua_pushcfunction(L, find_indexed);
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 2);
        lua_pushlightuserdata(L, (void *)callee);
        lua_call(L, 3, 1);
        chb_value_assign(state->cx, result->type, result->flags, lua_touserdata(L, -1), value);
        guest_check(L, state->cx);
        guest_let_go(state, held_count);
        if (box->origin) chb_lua_write_back(L, 1, NULL);
        return true;
    }
    return false;
}

static int spell_fixed(lua_State *L) {
    chb_context *cx = guest_state_of(L)->cx;
    const chb_string empty = {0}, text = chb_string_add_fixed(cx, &empty, *(chb_fixed *)guest_box_at(L, 1)->value);
    const uint32_t place = chb_lua_hold(L, &chb_string_type, &text);
    chb_lua_push(L, &chb_string_type, &text);
    guest_let_go(guest_state_of(L), place);
    guest_check(L, cx);
    return 1;
}

static int concatenate(lua_State *L) {
    for (int side = 1; side <= 2; side++) {
        const guest_box *box = guest_box_at(L, side);
        if (box ? box->binding->type != &chb_fixed_type : !lua_isstring(L, side))
            return luaL_error(L, "attempt to concatenate a %s value", chb_lua_type_name(L, side));
        luaL_tolstring(L, side, NULL);
    }
    lua_concat(L, 2);
    return 1;
}

/* "vec3(1.0, 2.0, 3.0)"; for an entity its name; and for an object no address, which would differ between runs. */
static int spell(lua_State *L) {
    const guest_box *box = guest_box_at(L, 1);
    const chb_type *type = box->binding->type;
    if (box->binding->is_open && lua_getfield(L, 1, "__tostring") == LUA_TFUNCTION) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 1);
        return 1;
    }
    if (box->binding->shared && lua_getfield(L, 1, "valid") == LUA_TBOOLEAN && lua_toboolean(L, -1) &&
        lua_getfield(L, 1, "name") == LUA_TSTRING)
        return 1;
    lua_pushstring(L, type->name);
    if (type->kind != CHB_KIND_VALUE) return 1;
    lua_pushliteral(L, "(");
    for (uint32_t i = 0; i < type->field_count; i++) {
        lua_pushstring(L, i ? ", " : "");
        chb_lua_push_as(L, type->fields[i].type, type->fields[i].flags, (char *)box->value + type->fields[i].offset);
        luaL_tolstring(L, -1, NULL);
        lua_remove(L, -2);
        lua_concat(L, 3);
    }
    lua_pushliteral(L, ")");
    lua_concat(L, 3);
    return 1;
}

/* A class's own `__add` and the like, which may be defined or replaced at any time. */
static int forward_event(lua_State *L) {
    const char *event = lua_tostring(L, lua_upvalueindex(1));
    const int count = lua_gettop(L);
    for (int side = 1; side <= 2; side++, lua_settop(L, count)) {
        const guest_box *box = guest_box_at(L, side);
        if (!box || !box->binding->is_open) continue;
        guest_push_reference(L, box->binding->class_table);
        if (lua_getfield(L, -1, event) == LUA_TNIL) continue;
        lua_replace(L, -2);
        lua_insert(L, 1);
        lua_call(L, count, LUA_MULTRET);
        return lua_gettop(L);
    }
    if (!lua_isnil(L, lua_upvalueindex(2))) {
        lua_pushvalue(L, lua_upvalueindex(2));
        lua_insert(L, 1);
        lua_call(L, count, LUA_MULTRET);
        return lua_gettop(L);
    }
    return !strcmp(event, "__eq") ? 0 : luaL_error(L, "%s has no '%s'", chb_lua_type_name(L, 1), event);
}

static void forward_events(lua_State *L) {
    static const char *const events[] = {"__add", "__sub",  "__mul", "__div",  "__mod", "__pow",    "__idiv",
                                         "__unm", "__band", "__bor", "__bxor", "__shl", "__shr",    "__bnot",
                                         "__eq",  "__lt",   "__le",  "__call", "__len", "__concat", "__close"};
    for (size_t i = 0; i < CHB_COUNT(events); i++) {
        lua_pushstring(L, events[i]);
        lua_getfield(L, -2, events[i]);
        lua_pushcclosure(L, forward_event, 2);
        lua_setfield(L, -2, events[i]);
    }
}

void chb_lua_add_operators(lua_State *L, guest_binding *binding) {
    const chb_type *type = binding->type;
    for (const chb_type *level = type->kind <= CHB_KIND_CLASS ? type : NULL; level; level = level->parent)
        for (uint32_t i = 0; i < level->function_count; i++)
            if (!(level->functions[i]->flags & CHB_FUNCTION_PRIVATE))
                add_function(L, binding, chb_type_resolve(type, level->functions[i]));
    for (int which = 0; which < GUEST_OPERATOR_COUNT; which++) {
        if (!spellings[which].event || !(binding->operators[which] || binding->reversed[which])) continue;
        lua_pushinteger(L, which);
        lua_pushcclosure(L, operate, 1);
        lua_setfield(L, -2, spellings[which].event);
    }
    const bool compares = binding->operators[COMPARE], is_fixed = type == &chb_fixed_type;
    const luaL_Reg events[] = {
        {"__eq", type->kind == CHB_KIND_VALUE || binding->operators[EQUALS] || compares ? equals : NULL},
        {"__lt", compares ? is_less : NULL},
        {"__le", compares ? is_at_most : NULL},
        {"__call", binding->operators[CALL] ? call : NULL},
        {"__concat", is_fixed ? concatenate : NULL},
        {"__tostring", is_fixed ? spell_fixed : spell}};
    for (size_t i = 0; i < CHB_COUNT(events); i++) {
        if (!events[i].func) continue;
        lua_pushcfunction(L, events[i].func);
        lua_setfield(L, -2, events[i].name);
    }
    if (binding->is_open) forward_events(L);
}
