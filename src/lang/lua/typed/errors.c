/* Lua's checks of kinds, and its messages. */
#include "lang/lua/typed/lowering.h"

static const char *const kind_names[KIND_COUNT] = {"nil",   "boolean",  "boolean",  "no value", "string", "function",
                                                   "table", "userdata", "userdata", "number",   "number"};

const char *typed_kind_name(const value *one) {
    const symbol *named = one->type.symbols.count ? one->type.symbols.items[0] : NULL;
    return named && (named->type || named->has_members) ? "table" : kind_names[typed_first_kind(one->type.kinds)];
}

const char *typed_type_name(lowering *l, const inferred *type) {
    chb_text text = {.arena = l->arena};
    for (lua_kind kind = KIND_COUNT; kind-- > 0;) {
        if (!(type->kinds >> kind & 1) || (kind == KIND_FALSE && (type->kinds & MAY(TRUE)))) continue;
        const mixture choices = typed_choices(l, type, kind);
        FOR_EACH (i, choices) {
            const char *name = kind == KIND_OBJECT    ? choices.items[i].object->name
                               : kind == KIND_VALUE   ? choices.items[i].family->type->name
                               : kind == KIND_INTEGER ? "integer"
                                                      : kind_names[kind];
            chb_text_format(&text, "%s%s", text.size ? "|" : "", name);
        }
    }
    return text.size ? text.data : "any";
}

const char *typed_origin_text(lowering *l, const value *v) {
    const lua_node *node = v->source;
    while (node && node->kind == LUA_NODE_PARENTHESES) node = node->left;
    if (!node || l->closure->is_library) return "";
    const char *role = "constant", *name = node->text.data;
    if (node->kind == LUA_NODE_NAME) {
        role = !node->variable ? "global" : node->variable->function == l->closure->node ? "local" : "upvalue";
    } else if (node->kind == LUA_NODE_INDEX) {
        const lua_node *key = node->right;
        role = "field";
        name = key->kind == LUA_NODE_STRING                                                      ? key->text.data
               : key->kind == LUA_NODE_INTEGER && key->integer >= 0 && key->integer <= UINT8_MAX ? "integer index"
                                                                                                 : "?";
    } else if (node->kind == LUA_NODE_ENTRY) {
        role = "method";
    } else if (node->kind != LUA_NODE_STRING) {
        return "";
    }
    return chb_arena_format(l->arena, " (%s '%s')", role, name);
}

const value *typed_raise_attempt(lowering *l, const char *action, const value *one) {
    const chb_type *type = typed_registry_type(one);
    return typed_raise(l, "attempt to %s a %s value%s", action, type ? type->name : typed_kind_name(one),
                       typed_origin_text(l, one));
}

void typed_raise_if_kind(lowering *l, const value *v, uint32_t kinds, const char *message) {
    if (!(v->type.kinds & kinds)) return;
    ir_block *fine = typed_if_kind(l, v, kinds);
    typed_raise(l, "%s", message);
    typed_open(l, fine);
}

const value *typed_expect(lowering *l, const value *v, uint32_t kinds, const char *context, const char *wanted) {
    if (!(v->type.kinds & ~kinds)) return v;
    ir_block *fine = typed_if_kind(l, v, ~kinds);
    EACH_KIND (each, typed_narrow(l, v, ~kinds))
        typed_raise(l, "%s (%s expected, got %s)", context, wanted, typed_kind_name(each.one));
    typed_open(l, fine);
    return typed_narrow(l, v, kinds);
}

static const char *context_of(lowering *l, const invocation *call, uint32_t index) {
    const char *name = call->callee->name, *dot = strrchr(name, '.');
    const bool is_method = l->node && l->node->kind == LUA_NODE_METHOD_CALL;
    return chb_arena_format(l->arena, "bad argument #%u to '%s'", call->first + index + !is_method,
                            dot ? dot + 1 : name);
}

invocation typed_about_one(lowering *l, const invocation *call, const visit *argument) {
    return (invocation){call->callee, typed_one(l, argument->one), call->wanted, argument->index};
}

const value *typed_argument(lowering *l, const invocation *call, uint32_t index, uint32_t kinds, const char *wanted) {
    return typed_expect(l, typed_given_at(l, call->arguments, index), kinds, context_of(l, call, index), wanted);
}

void typed_need_argument(lowering *l, const invocation *call, uint32_t index, const char *complaint) {
    typed_raise_if_kind(l, typed_given_at(l, call->arguments, index), MAY(ABSENT),
                        chb_arena_format(l->arena, "%s (%s)", context_of(l, call, index), complaint));
}

const value *typed_any_argument(lowering *l, const invocation *call, uint32_t index) {
    typed_need_argument(l, call, index, "value expected");
    return typed_narrow(l, typed_given_at(l, call->arguments, index), ~MAY(ABSENT));
}

const value *typed_number_argument(lowering *l, const invocation *call, uint32_t index) {
    const value *v = typed_given_at(l, call->arguments, index);
    if (v->type.kinds == MAY(VALUE))
        return typed_refuse(l,
                            "%s takes a number, and this is a %s; for a fixed, call the global function of that name",
                            call->callee->name, typed_type_name(l, &v->type));
    if (!(v->type.kinds & MAY(STRING))) return typed_argument(l, call, index, MAY_NUMBER, "number");
    merge ways = {0};
    ir_block *other = typed_if_kind(l, v, MAY(STRING));
    const value *parsed = typed_to_number(l, v->parts[PART_STRING]);
    ir_block *bad = typed_if_kind(l, parsed, MAY_NUMBER);
    typed_offer(l, &ways, typed_narrow(l, parsed, MAY_NUMBER));
    typed_open(l, bad);
    typed_jump(l, other);
    typed_open(l, other);
    typed_offer(l, &ways, typed_argument(l, call, index, MAY_NUMBER, "number"));
    return typed_merge(l, &ways);
}

ir_operand typed_integer_argument(lowering *l, const invocation *call, uint32_t index, const ir_operand *fallback) {
    const value *v = typed_given_at(l, call->arguments, index);
    merge ways = {0};
    if (fallback && v->type.kinds) {
        ir_block *present = typed_if_kind(l, v, MAY_MISSING);
        typed_offer(l, &ways, typed_scalar(l, *fallback));
        typed_open(l, present);
    }
    const char *message =
        chb_arena_format(l->arena, "%s (number has no integer representation)", context_of(l, call, index));
    typed_offer(l, &ways, typed_scalar(l, typed_to_integer(l, typed_number_argument(l, call, index), message)));
    const value *merged = typed_merge(l, &ways);
    return typed_part_as(l, merged, &merged->type, PART_INTEGER);
}

ir_operand typed_real_argument(lowering *l, const invocation *call, uint32_t index) {
    return typed_to_real(l, typed_number_argument(l, call, index));
}

ir_operand typed_text_argument(lowering *l, const invocation *call, uint32_t index) {
    return typed_to_text(l, typed_argument(l, call, index, MAY(STRING) | MAY_NUMBER, "string"));
}

ir_operand typed_optional_text(lowering *l, const invocation *call, uint32_t index) {
    merge ways = {0};
    ir_block *present = typed_if_kind(l, typed_given_at(l, call->arguments, index), MAY_MISSING);
    typed_offer(l, &ways, typed_name(l, ""));
    typed_open(l, present);
    typed_offer(l, &ways, typed_scalar(l, typed_text_argument(l, call, index)));
    const value *text = typed_merge(l, &ways);
    return typed_part_as(l, text, &text->type, PART_STRING);
}
