/* Arithmetic and bitwise operators, the length operator, and the metamethods of operators. */
#include "lang/lua/typed/lowering.h"

typedef struct operator_names {
    const char *metamethod, *method, *symbol;
} operator_names;

static const operator_names names[] = {
    [LUA_OPERATION_ADD] = {"__add", "opAdd", "+"},          [LUA_OPERATION_SUBTRACT] = {"__sub", "opSub", "-"},
    [LUA_OPERATION_MULTIPLY] = {"__mul", "opMul", "*"},     [LUA_OPERATION_DIVIDE] = {"__div", "opDiv", "/"},
    [LUA_OPERATION_FLOOR_DIVIDE] = {"__idiv", "", ""},      [LUA_OPERATION_MODULO] = {"__mod", "opMod", "%"},
    [LUA_OPERATION_POWER] = {"__pow", "opPow", "**"},       [LUA_OPERATION_CONCATENATE] = {"__concat", "", ""},
    [LUA_OPERATION_BIT_AND] = {"__band", "opAnd", "&"},     [LUA_OPERATION_BIT_OR] = {"__bor", "opOr", "|"},
    [LUA_OPERATION_BIT_XOR] = {"__bxor", "opXor", "^"},     [LUA_OPERATION_SHIFT_LEFT] = {"__shl", "opShl", "<<"},
    [LUA_OPERATION_SHIFT_RIGHT] = {"__shr", "opShr", ">>"}, [LUA_OPERATION_EQUAL] = {"__eq", "opEquals", "=="},
    [LUA_OPERATION_LESS] = {"__lt", "opCmp", "<=>"},        [LUA_OPERATION_AT_MOST] = {"__le", "opCmp", "<=>"},
    [LUA_OPERATION_NEGATE] = {"__unm", "opNeg", "-"},       [LUA_OPERATION_COMPLEMENT] = {"__bnot", "opCom", "~"}};

ir_operand typed_to_real(lowering *l, const value *number) {
    merge ways = {0};
    EACH_KIND (each, number)
        typed_offer(l, &ways,
                    each.kind == KIND_FLOAT
                        ? each.one
                        : typed_scalar(l, typed_copy(l, &chb_double_type, number->parts[PART_INTEGER])));
    const value *real = typed_merge(l, &ways);
    return typed_part_as(l, real, &real->type, PART_FLOAT);
}

static ir_operand whole_of(lowering *l, ir_operand real, const char *message) {
    if (real.kind == IR_NUMBER && chb_lua_is_whole(typed_real_of(real)))
        return typed_whole((int64_t)typed_real_of(real));
    typed_raise_if(l, CALL(l, lua_is_whole, real), IR_EQUAL, typed_small(0), message);
    return typed_copy(l, &chb_int64_type, real);
}

ir_operand typed_to_integer(lowering *l, const value *number, const char *message) {
    merge ways = {0};
    EACH_KIND (each, number)
        typed_offer(l, &ways,
                    each.kind == KIND_INTEGER ? each.one
                                              : typed_scalar(l, whole_of(l, number->parts[PART_FLOAT], message)));
    const value *whole = typed_merge(l, &ways);
    return typed_part_as(l, whole, &whole->type, PART_INTEGER);
}

static bool are_constants(ir_operand a, ir_operand b) { return a.kind == IR_NUMBER && b.kind == IR_NUMBER; }

static ir_operand divide_integers(lowering *l, bool is_modulo, ir_operand a, ir_operand b) {
    if (b.kind != IR_NUMBER || !b.bits)
        typed_raise_if(l, b, IR_EQUAL, typed_whole(0),
                       is_modulo ? "attempt to perform 'n%0'" : "attempt to divide by zero");
    else if (a.kind == IR_NUMBER)
        return typed_whole((is_modulo ? chb_lua_modulo : chb_lua_floor_divide)((int64_t)a.bits, (int64_t)b.bits));
    return is_modulo ? CALL(l, lua_modulo, a, b) : CALL(l, lua_floor_divide, a, b);
}

static ir_operand on_integers(lowering *l, lua_operation operation, ir_operand a, ir_operand b) {
    const bool folds = are_constants(a, b);
    switch (operation) {
    case LUA_OPERATION_ADD: return folds ? ir_number(a.type, a.bits + b.bits) : typed_compute(l, IR_ADD, a, b);
    case LUA_OPERATION_SUBTRACT:
        return folds ? ir_number(a.type, a.bits - b.bits) : typed_compute(l, IR_SUBTRACT, a, b);
    case LUA_OPERATION_MULTIPLY:
        return folds ? ir_number(a.type, a.bits * b.bits) : typed_compute(l, IR_MULTIPLY, a, b);
    case LUA_OPERATION_FLOOR_DIVIDE: return divide_integers(l, false, a, b);
    case LUA_OPERATION_MODULO: return divide_integers(l, true, a, b);
    case LUA_OPERATION_BIT_AND: return typed_compute(l, IR_AND, a, b);
    case LUA_OPERATION_BIT_OR: return typed_compute(l, IR_OR, a, b);
    case LUA_OPERATION_BIT_XOR: return typed_compute(l, IR_XOR, a, b);
    case LUA_OPERATION_COMPLEMENT: return typed_compute(l, IR_COMPLEMENT, a, b);
    case LUA_OPERATION_NEGATE: return on_integers(l, LUA_OPERATION_SUBTRACT, typed_whole(0), a);
    case LUA_OPERATION_SHIFT_RIGHT: return CALL(l, lua_shift, a, on_integers(l, LUA_OPERATION_NEGATE, b, b));
    default: return folds ? typed_whole(chb_lua_shift((int64_t)a.bits, (int64_t)b.bits)) : CALL(l, lua_shift, a, b);
    }
}

/* Constants are folded here, since a target with no floating point can still make a `fixed` of one. */
static ir_operand on_reals(lowering *l, lua_operation operation, ir_operand a, ir_operand b) {
    const bool folds = are_constants(a, b);
    const double x = typed_real_of(a), y = typed_real_of(b);
    switch (operation) {
    case LUA_OPERATION_ADD: return folds ? typed_real(x + y) : typed_compute(l, IR_ADD, a, b);
    case LUA_OPERATION_SUBTRACT: return folds ? typed_real(x - y) : typed_compute(l, IR_SUBTRACT, a, b);
    case LUA_OPERATION_MULTIPLY: return folds ? typed_real(x * y) : typed_compute(l, IR_MULTIPLY, a, b);
    case LUA_OPERATION_NEGATE: return folds ? typed_real(-x) : typed_compute(l, IR_NEGATE, a, b);
    case LUA_OPERATION_DIVIDE:
        if (b.kind != IR_NUMBER || y == 0) return CALL(l, lua_divide, a, b);
        return folds ? typed_real(x / y) : typed_compute(l, IR_DIVIDE, a, b);
    case LUA_OPERATION_FLOOR_DIVIDE: return CALL(l, lua_floor, on_reals(l, LUA_OPERATION_DIVIDE, a, b));
    case LUA_OPERATION_MODULO: return CALL(l, lua_real_modulo, a, b);
    default:
        if (b.kind == IR_NUMBER && y == 2) return on_reals(l, LUA_OPERATION_MULTIPLY, a, a);
        return folds ? typed_real(chb_lua_power(x, y)) : CALL(l, lua_power, a, b);
    }
}

static bool is_bitwise(lua_operation operation) {
    return (operation >= LUA_OPERATION_BIT_AND && operation <= LUA_OPERATION_SHIFT_RIGHT) ||
           operation == LUA_OPERATION_COMPLEMENT;
}

static ir_operand bits_of(lowering *l, const value *number) {
    const char *origin_text = number->type.kinds & MAY(FLOAT) ? typed_origin_text(l, number) : "";
    return typed_to_integer(l, number,
                            chb_arena_format(l->arena, "number%s has no integer representation", origin_text));
}

static bool may_be_huge(lua_operation operation, const value *a, const value *b, const value *result) {
    if (result->parts[PART_FLOAT].kind == IR_NUMBER || operation == LUA_OPERATION_MODULO) return false;
    const bool divides = operation == LUA_OPERATION_DIVIDE || operation == LUA_OPERATION_FLOOR_DIVIDE;
    const bool has_known_exponent = b->parts[PART_INTEGER].kind == IR_NUMBER || b->parts[PART_FLOAT].kind == IR_NUMBER;
    return a->type.may_be_huge || (b->type.may_be_huge && !divides) ||
           (operation == LUA_OPERATION_POWER && !has_known_exponent);
}

static void offer_for_numbers(lowering *l, merge *result, lua_operation operation, const value *a, const value *b) {
    if (is_bitwise(operation)) {
        const ir_operand first = bits_of(l, a);
        typed_offer(l, result, typed_scalar(l, on_integers(l, operation, first, a == b ? first : bits_of(l, b))));
        return;
    }
    const bool may_be_whole = a->type.kinds & b->type.kinds & MAY(INTEGER);
    if (may_be_whole && operation != LUA_OPERATION_DIVIDE && operation != LUA_OPERATION_POWER) {
        ir_block *real = typed_if_kind(l, a, MAY(INTEGER)), *mixed = typed_if_kind(l, b, MAY(INTEGER));
        typed_offer(l, result,
                    typed_scalar(l, on_integers(l, operation, a->parts[PART_INTEGER], b->parts[PART_INTEGER])));
        typed_open(l, mixed);
        typed_open(l, real);
    }
    if (!l->block) return;
    const ir_operand first = typed_to_real(l, a);
    value *real = (value *)typed_scalar(l, on_reals(l, operation, first, typed_to_real(l, b)));
    if (operation == LUA_OPERATION_DIVIDE && (a->type.kinds | b->type.kinds) == MAY(INTEGER))
        real->dividend = a, real->divisor = b;
    real->type.may_be_huge |= may_be_huge(operation, a, b, real);
    typed_offer(l, result, real);
}

static void offer_metafield(lowering *l, merge *handlers, const char *name, const value *owner) {
    for (lua_kind kind = KIND_TABLE; kind <= KIND_OBJECT && l->block; kind++) {
        if (!(owner->type.kinds >> kind & 1)) continue;
        ir_block *other = typed_if_kind(l, owner, 1u << kind);
        typed_offer_unless_nil(l, handlers, typed_metafield(l, typed_narrow(l, owner, 1u << kind), name));
        typed_open(l, other);
    }
}

/* That of the first owner that has one. There is one call, so that a table which it returns can stay off the heap. */
static void try_metamethod(lowering *l, merge *result, const char *name, values owners, values operands) {
    merge handlers = {0};
    ir_block *none = typed_block(l);
    FOR_EACH (i, owners.list) offer_metafield(l, &handlers, name, owners.list.items[i]);
    typed_jump(l, none);
    const value *handler = typed_merge(l, &handlers);
    if (l->block) typed_offer(l, result, typed_call_for_one(l, handler, operands));
    typed_open(l, none);
}

static const chb_function *find_operator(lowering *l, const chb_type *type, const char *name, const char *suffix,
                                         values operands) {
    return *name ? typed_choose(typed_methods_named(l, type, name, suffix), operands) : NULL;
}

/* A comparison gives what opCmp would for the operands in their order. */
static const value *call_operator(lowering *l, lua_operation operation, const value *owner, const value *other,
                                  bool is_second) {
    const operator_names *name = &names[operation];
    const chb_type *type = typed_registry_type(owner);
    const bool is_unary = operation >= LUA_OPERATION_NEGATE, compares = operation >= LUA_OPERATION_EQUAL && !is_unary;
    const bool commutes =
        (operation == LUA_OPERATION_ADD || operation == LUA_OPERATION_MULTIPLY) && (other->type.kinds & MAY_NUMBER);
    const values own_first = is_unary ? typed_one(l, owner) : typed_two(l, owner, other),
                 own_last = typed_two(l, other, owner);
    values operands = own_first;
    const chb_function *found = find_operator(l, type, name->method, is_second && !compares ? "_r" : "", operands);
    if (found && is_second && compares && operation != LUA_OPERATION_EQUAL) {
        const value *order = typed_at(l, typed_call_function(l, found, operands, true), 0);
        return typed_operate(l, LUA_OPERATION_NEGATE, order, order);
    }
    if (!found) found = find_operator(l, type, name->symbol, "", operands = is_second ? own_last : own_first);
    if (!found && commutes)
        found = find_operator(l, type, name->symbol, "", operands = is_second ? own_first : own_last);
    return found ? typed_at(l, typed_call_function(l, found, operands, true), 0) : NULL;
}

static void try_registry(lowering *l, merge *result, lua_operation operation, const value *owner, const value *other,
                         bool is_second) {
    const uint32_t kinds = owner->type.kinds & (MAY(OBJECT) | MAY(VALUE));
    if (!kinds || !l->block) return;
    ir_block *rest = typed_if_kind(l, owner, kinds);
    EACH_KIND (each, typed_narrow(l, owner, kinds))
        EACH_KIND (with, operation >= LUA_OPERATION_NEGATE ? each.one : other) {
            const value *answer =
                with.kind > KIND_ABSENT ? call_operator(l, operation, each.one, with.one, is_second) : NULL;
            if (answer && (operation == LUA_OPERATION_LESS || operation == LUA_OPERATION_AT_MOST)) {
                const ir_condition condition = operation == LUA_OPERATION_LESS ? IR_LESS : IR_AT_MOST;
                answer = typed_boolean(l, typed_compare(l, typed_to_integer(l, answer, ""), condition, typed_whole(0)));
            }
            if (answer) typed_offer(l, result, answer);
            typed_jump(l, rest);
        }
    typed_open(l, rest);
}

void typed_try_operator(lowering *l, merge *result, lua_operation operation, const value *a, const value *b) {
    const values operands = typed_two(l, a, b);
    const bool is_unary = operation >= LUA_OPERATION_NEGATE;
    const bool is_either = !is_unary && !(a->type.kinds & (MAY(OBJECT) | MAY(VALUE)));
    try_metamethod(l, result, names[operation].metamethod, is_either ? operands : typed_one(l, a), operands);
    try_registry(l, result, operation, a, b, false);
    if (is_unary) return;
    if (!is_either) try_metamethod(l, result, names[operation].metamethod, typed_one(l, b), operands);
    try_registry(l, result, operation, b, a, true);
}

static const value *coerced(lowering *l, const value *v) {
    merge ways = {0};
    ir_block *other = typed_if_kind(l, v, MAY(STRING));
    if (l->block) typed_offer(l, &ways, typed_to_number(l, v->parts[PART_STRING]));
    typed_open(l, other);
    typed_offer(l, &ways, typed_narrow(l, v, ~MAY(STRING)));
    return typed_merge(l, &ways);
}

/* Otherwise the code goes on. */
static void try_numbers(lowering *l, merge *result, lua_operation operation, const value *a, const value *b) {
    ir_block *first_is_not = typed_if_kind(l, a, MAY_NUMBER), *second_is_not = typed_if_kind(l, b, MAY_NUMBER);
    if (l->block)
        offer_for_numbers(l, result, operation, typed_narrow(l, a, MAY_NUMBER), typed_narrow(l, b, MAY_NUMBER));
    typed_open(l, second_is_not);
    typed_open(l, first_is_not);
}

/* If neither is a string, the code goes on. */
static void raise_for_strings(lowering *l, lua_operation operation, const value *a, const value *b) {
    ir_block *neither = typed_block(l);
    EACH_KIND (left, a)
        EACH_KIND (right, b) {
            if (left.kind == KIND_STRING || right.kind == KIND_STRING)
                typed_raise(l, "attempt to %s a '%s' with a '%s'", names[operation].metamethod + strlen("__"),
                            typed_kind_name(left.one), typed_kind_name(right.one));
            typed_jump(l, neither);
        }
    typed_open(l, neither);
}

static void raise_for_operands(lowering *l, lua_operation operation, const value *a, const value *b) {
    const char *action = is_bitwise(operation) ? "perform bitwise operation on" : "perform arithmetic on";
    const value *const operands[] = {a, b};
    if (!is_bitwise(operation) && ((a->type.kinds | b->type.kinds) & MAY(STRING)))
        raise_for_strings(l, operation, a, b);
    for (int i = 0; i < 2; i++) {
        ir_block *fine = typed_if_kind(l, operands[i], ~MAY_NUMBER);
        EACH_KIND (each, typed_narrow(l, operands[i], ~MAY_NUMBER)) typed_raise_attempt(l, action, each.one);
        typed_open(l, fine);
    }
    typed_jump(l, l->handler);
}

const value *typed_operate(lowering *l, lua_operation operation, const value *a, const value *b) {
    if (!a->type.kinds || !b->type.kinds) return typed_never(l);
    const uint32_t kinds = a->type.kinds | b->type.kinds;
    const bool was_reachable = l->block;
    merge result = {0};
    try_numbers(l, &result, operation, a, b);
    if (l->block && (kinds & MAY(STRING)) && !is_bitwise(operation)) {
        const value *first = coerced(l, a);
        try_numbers(l, &result, operation, first, a == b ? first : coerced(l, b));
    }
    typed_try_operator(l, &result, operation, a, b);
    if (was_reachable && !result.arms.count && (kinds & MAY(VALUE)) && !(kinds & MAY(TABLE)))
        typed_refuse(l, "there is no operator '%s' for %s and %s", lua_operation_symbol(operation),
                     typed_type_name(l, &a->type), typed_type_name(l, &b->type));
    if (l->block) raise_for_operands(l, operation, a, b);
    return typed_merge(l, &result);
}

const value *typed_length_of(lowering *l, const value *v, bool is_raw) {
    merge result = {0};
    EACH_KIND (each, v) {
        if (!is_raw) try_metamethod(l, &result, "__len", typed_one(l, each.one), typed_two(l, each.one, each.one));
        if (each.kind == KIND_STRING)
            typed_offer(l, &result, typed_scalar(l, CALL(l, lua_length, v->parts[PART_STRING])));
        else if (each.kind == KIND_TABLE || typed_is_array(each.one))
            typed_offer(l, &result, typed_scalar(l, typed_list_length(l, each.one)));
        else
            typed_raise_attempt(l, "get length of", each.one);
    }
    return typed_merge(l, &result);
}
