/* Calls of the registry's functions: choosing one, and passing Lua's values to it. */
#include "lang/lua/typed/lowering.h"
#include "lua/defaults.h"
#include "support/attributes.h"

#include <cherub/tasks.h>

/* A number will do for a string, as in Lua's own library. */
enum { COST_OF_SPELLING = 8 };

typedef struct output {
    ir_operand place;
    uint32_t flags;
    const value *changed; /* the argument, if that is changed in place; otherwise it is a further result */
} output;

typedef struct call {
    const chb_function *callee;
    const chb_type *instance;
    values arguments;
    uint32_t next; /* of the arguments */
    LIST(ir_operand) operands;
    LIST(output) outputs;
    const chb_type *named_class; /* what a generic function was asked for */
} call;

static bool is_given(const chb_parameter *parameter) { return !(parameter->flags & (CHB_HIDDEN | CHB_OUT)); }
static uint32_t receivers_of(const chb_function *function) { return function->flags & CHB_FUNCTION_METHOD ? 1 : 0; }

static bool is_generic(const chb_function *function) {
    const chb_metadata *metadata = function->metadata;
    return metadata && chb_attributes_find(metadata->attributes, metadata->attribute_count, "Generic");
}

static bool is_class(const value *given) { return given->type.symbols.count && given->type.symbols.items[0]->type; }

static const chb_type *instance_for(const chb_function *function, values arguments) {
    const bool is_of_template = function->owner && (function->owner->flags & CHB_TYPE_TEMPLATE) && arguments.list.count;
    return is_of_template ? typed_registry_type(arguments.list.items[0]) : NULL;
}

static const chb_type *settled(const chb_type *type, const chb_type *instance) {
    if (!instance) return type;
    return type == &chb_instance_type                       ? instance
           : type == &chb_element_type && instance->element ? instance->element
                                                            : type;
}

static bool is_last_given(const chb_function *function, uint32_t index) {
    while (++index < function->parameter_count)
        if (is_given(&function->parameters[index])) return false;
    return true;
}

static uint32_t cost_of(const chb_function *function, values arguments) {
    const chb_type *instance = instance_for(function, arguments);
    uint32_t cost = 0, next = 0;
    for (uint32_t i = 0; i < function->parameter_count && cost < NO_FIT; i++) {
        if (!is_given(&function->parameters[i])) continue;
        const chb_type *type = settled(function->parameters[i].type, instance);
        const value *given = next < arguments.list.count ? arguments.list.items[next] : NULL;
        next++;
        if ((!given || !(given->type.kinds & ~MAY_MISSING)) && chb_lua_default_of(function, i).start) continue;
        if (!given) cost += arguments.is_unknown ? 0 : NO_FIT;
        if (!given || (type == &chb_string_type && is_class(given))) continue;
        const bool is_spelled =
            type == &chb_string_type && (given->type.kinds & MAY_NUMBER) && !(given->type.kinds & MAY(STRING));
        cost += is_spelled ? COST_OF_SPELLING : typed_fit(&given->type, type);
        if (function == &chb_listen_function && given->type.symbols.count) return cost;
        if (type->kind == CHB_KIND_DELEGATE && is_last_given(function, i)) return cost;
    }
    return next < arguments.list.count && !(arguments.list.items[next]->type.kinds & MAY(ABSENT)) ? NO_FIT : cost;
}

const chb_function *typed_choose(function_list overloads, values arguments) {
    const chb_function *best = NULL;
    uint32_t lowest = NO_FIT;
    FOR_EACH (i, overloads) {
        const uint32_t cost = cost_of(overloads.items[i], arguments);
        if (cost < lowest) best = overloads.items[i], lowest = cost;
    }
    return best;
}

static void pass_any(lowering *l, call *c, const value *given, const char *context) {
    const values rest = typed_from(l, c->arguments, c->next - 1);
    const uint32_t bound = c->callee == &chb_listen_function && given->type.symbols.count ? rest.list.count - 1 : 0;
    const chb_type *type = given->type.symbols.count ? typed_listener_type(l, given, bound) : typed_natural_type(given);
    if (given->type.table)
        typed_refuse(l, "%s takes no Lua table; pass an object of a class" USE_THE_VM, c->callee->name);
    const ir_operand operand =
        type ? typed_copy(l, type,
                          bound ? typed_make_delegate(l, rest, type) : typed_to_registry(l, given, type, context))
             : typed_copy(l, &chb_object_type, ir_zero(&chb_object_type));
    APPEND(l->arena, c->operands, operand);
    APPEND(l->arena, c->operands, ir_type_operand(type ? type : &chb_void_type));
    APPEND(l->arena, c->operands, ir_number(&chb_uint32_type, chb_type_is_object(operand.type) ? CHB_HANDLE : 0));
}

/* A class stands for its name. */
static const value *name_of_class(lowering *l, call *c, const value *given) {
    const char *name = typed_constant_text(given);
    if (name) c->named_class = lua_find_type(l->whole->program, name);
    if (typed_only_symbol(given)) c->named_class = typed_only_symbol(given)->type;
    merge ways = {0};
    EACH_KIND (each, given) {
        EACH_SYMBOL (named, each.one)
            typed_offer(l, &ways, typed_name(l, named.symbol->type ? named.symbol->type->name : named.symbol->name));
        typed_offer(l, &ways, each.one);
    }
    return typed_merge(l, &ways);
}

static const value *next_argument(lowering *l, call *c, uint32_t index) {
    const value *given = typed_at(l, c->arguments, c->next++);
    if ((is_generic(c->callee) || is_class(given)) && c->callee->parameters[index].type == &chb_string_type)
        return name_of_class(l, c, given);
    if (!(given->type.kinds & MAY(NIL)) || !chb_lua_default_of(c->callee, index).start) return given;
    merge ways = {0};
    ir_block *is_given_one = typed_if_kind(l, given, MAY(NIL));
    typed_offer(l, &ways, typed_default_value(l, c->callee, index));
    typed_open(l, is_given_one);
    typed_offer(l, &ways, typed_narrow(l, given, ~MAY(NIL)));
    return typed_merge(l, &ways);
}

static void pass_given(lowering *l, call *c, uint32_t index) {
    const chb_parameter *parameter = &c->callee->parameters[index];
    const chb_type *type = settled(parameter->type, c->instance);
    const uint32_t flags =
        parameter->flags |
        (parameter->type == &chb_element_type && c->instance ? c->instance->element_flags & CHB_HANDLE : 0);
    const values rest = typed_from(l, c->arguments, c->next);
    const value *given = next_argument(l, c, index);
    const char *context =
        chb_arena_format(l->arena, "bad argument #%u to '%s'", c->next - receivers_of(c->callee), c->callee->name);
    const bool is_lent = index < receivers_of(c->callee) || (chb_type_is_object(type) && !(flags & CHB_COPIED));
    if (is_lent && !(flags & CHB_CONST) && !(c->callee->flags & CHB_FUNCTION_PURE)) typed_require_changeable(l, given);
    if (type == &chb_any_type) {
        pass_any(l, c, given, context);
        return;
    }
    if (type == &chb_string_type && (given->type.kinds & MAY_NUMBER))
        given = typed_scalar(l, typed_to_text(l, typed_expect(l, given, MAY(STRING) | MAY_NUMBER, context, "string")));
    const bool binds = type->kind == CHB_KIND_DELEGATE && rest.list.count > 1 && is_last_given(c->callee, index);
    ir_operand operand = binds ? typed_make_delegate(l, rest, type) : typed_to_registry(l, given, type, context);
    if (chb_type_is_object(type) && (!(flags & CHB_HANDLE) || index < receivers_of(c->callee)))
        operand = typed_checked(l, operand);
    if (flags & CHB_COPIED) operand = typed_copy(l, type, CALL(l, object_clone, ir_type_operand(type), operand));
    if (chb_is_writable_address(flags)) {
        operand = typed_copy(l, type, operand);
        const bool is_changed =
            given->type.kinds == MAY(VALUE) && given->type.family && !type->resolve &&
            !(c->callee->flags & CHB_FUNCTION_PURE) &&
            (!(flags & CHB_MAY_BE_INPUT) || given->holder || typed_family_of(&given->type)->is_boxed ||
             !given->source || given->source->kind == LUA_NODE_NAME);
        if (is_changed || ((flags & CHB_IN_OUT) && chb_type_is_number(type)))
            APPEND(l->arena, c->outputs, (output){operand, flags, is_changed ? given : NULL});
    }
    APPEND(l->arena, c->operands, operand);
}

static bool pass_arguments(lowering *l, call *c) {
    while (c->operands.count < c->callee->parameter_count) {
        const chb_parameter *parameter = &c->callee->parameters[c->operands.count];
        const chb_type *type = settled(parameter->type, c->instance);
        if (is_given(parameter) && (type->kind != CHB_KIND_GENERIC || type == &chb_any_type)) {
            pass_given(l, c, c->operands.count);
        } else if ((parameter->flags & CHB_HIDDEN) && c->instance) {
            APPEND(l->arena, c->operands, ir_type_operand(c->instance));
        } else if ((parameter->flags & CHB_OUT) && type->kind != CHB_KIND_GENERIC) {
            const ir_operand place = typed_copy(l, type, ir_zero(type));
            APPEND(l->arena, c->operands, place);
            APPEND(l->arena, c->outputs, (output){place, parameter->flags, NULL});
        } else {
            return typed_refuse(l,
                                "typed Lua cannot tell the type that %s needs; wrap the call in AngelScript" USE_THE_VM,
                                c->callee->name),
                   false;
        }
    }
    return true;
}

static values results_of(lowering *l, const call *c, ir_operand result) {
    values results = {0};
    if (result.kind) {
        if (c->named_class && is_generic(c->callee) && chb_type_is_a(c->named_class, result.type))
            result = typed_cast(l, result, c->named_class);
        const bool is_new = c->callee->flags & CHB_FUNCTION_CONSTRUCTOR;
        results = typed_one(
            l, typed_from_registry(l, result, result.type, is_new ? 0 : c->callee->result.flags | CHB_HANDLE));
    }
    FOR_EACH (i, c->outputs) {
        const output *out = &c->outputs.items[i];
        if (out->changed) typed_change_value(l, out->changed, NULL, out->place);
        const value *further = out->changed ? NULL : typed_from_registry(l, out->place, out->place.type, out->flags);
        if (further) APPEND(l->arena, results.list, further);
    }
    return results;
}

values typed_call_function(lowering *l, const chb_function *callee, values arguments, bool is_virtual) {
    call c = {.callee = callee, .instance = instance_for(callee, arguments), .arguments = arguments};
    if (!is_virtual && (callee->flags & CHB_FUNCTION_ABSTRACT))
        return typed_one(l, typed_refuse(l, "%s is abstract", callee->name));
    if (!pass_arguments(l, &c)) return (values){.is_unknown = true};
    if (callee->flags & CHB_FUNCTION_WAITS && !l->closure->is_library) typed_learn(l, &l->closure->may_wait, true);
    is_virtual &= (callee->flags & CHB_FUNCTION_EVENT) != 0;
    const ir_operand *operands = c.operands.count ? c.operands.items : &(ir_operand){0};
    return results_of(l, &c,
                      typed_emit_call(l, is_virtual ? IR_CALL_VIRTUAL : IR_CALL, callee,
                                      is_virtual ? callee->owner : c.instance, operands));
}

values typed_call_delegate(lowering *l, const value *delegate, values arguments) {
    const chb_type *type = delegate->type.object;
    call c = {.callee = type->signature, .arguments = arguments};
    if (!pass_arguments(l, &c)) return (values){.is_unknown = true};
    const ir_operand last = typed_checked(l, delegate->parts[PART_OBJECT]);
    APPEND(l->arena, c.operands, last);
    return results_of(l, &c, typed_emit_call(l, IR_CALL_DELEGATE, c.callee, type, c.operands.items));
}

static bool takes_any(const chb_function *function) {
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].type == &chb_any_type) return true;
    return false;
}

/* The argument whose kind must be known before the call can be made, or the count of them. */
static uint32_t first_in_doubt(function_list overloads, values arguments) {
    const bool is_exact = overloads.count && takes_any(overloads.items[0]);
    FOR_EACH (i, arguments.list) {
        const uint32_t kinds = arguments.list.items[i]->type.kinds;
        if (typed_is_mixed(&arguments.list.items[i]->type)) return i;
        if (is_exact ? !typed_is_single(kinds) && kinds != MAY_BOOLEAN
                     : overloads.count > 1 && !typed_is_single(kinds & ~(MAY_FALSY)))
            return i;
    }
    return arguments.list.count;
}

static const char *describe(lowering *l, values arguments) {
    chb_text text = {.arena = l->arena};
    chb_text_add(&text, "(");
    FOR_EACH (i, arguments.list)
        chb_text_format(&text, "%s%s", i ? ", " : "", typed_type_name(l, &arguments.list.items[i]->type));
    chb_text_add(&text, ")");
    return text.data;
}

static void offer_call(lowering *l, merge *ways, const char *name, function_list overloads, values arguments,
                       bool is_virtual) {
    const uint32_t doubtful = first_in_doubt(overloads, arguments);
    const chb_function *chosen = typed_choose(overloads, arguments);
    if (!chosen) {
        typed_raise(l, "no '%s' takes %s", name, describe(l, arguments));
    } else if (doubtful == arguments.list.count) {
        typed_offer_all(l, ways, typed_call_function(l, chosen, arguments, is_virtual));
    } else {
        EACH_KIND (each, arguments.list.items[doubtful]) {
            values known = arguments;
            known.list.items = chb_arena_copy(l->arena, arguments.list.items, arguments.list.count * sizeof(value *));
            known.list.items[doubtful] = each.one;
            offer_call(l, ways, name, overloads, known, is_virtual);
        }
    }
}

values typed_call_overloads(lowering *l, const char *name, function_list overloads, values arguments, bool is_virtual) {
    FOR_EACH (i, arguments.list) arguments.is_unknown |= !arguments.list.items[i]->type.kinds;
    if (arguments.is_unknown) return (values){.is_unknown = true};
    if (!typed_choose(overloads, arguments)) {
        const bool lacks_self = overloads.count && receivers_of(overloads.items[0]) && l->node->kind == LUA_NODE_CALL;
        const bool has_colon =
            overloads.count && !receivers_of(overloads.items[0]) && l->node->kind == LUA_NODE_METHOD_CALL;
        typed_refuse(l, "no '%s' takes %s%s", name, describe(l, arguments),
                     lacks_self  ? "; call a method with ':'"
                     : has_colon ? "; call it with '.'"
                                 : "");
        return (values){.is_unknown = true};
    }
    merge ways = {0};
    offer_call(l, &ways, name, overloads, arguments, is_virtual);
    return typed_merge_all(l, &ways);
}
