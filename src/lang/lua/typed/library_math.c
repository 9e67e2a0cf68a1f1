/* The library `math`. */
#include "lang/lua/typed/lowering.h"

#include <math.h>

static values scalar(lowering *l, ir_operand operand) { return typed_one(l, typed_scalar(l, operand)); }

static values of_real(lowering *l, const invocation *call) {
    const ir_operand x = typed_real_argument(l, call, 0);
    return scalar(l, typed_emit_call(l, IR_CALL, call->callee->detail, NULL, &x));
}

/* `math.floor(a / b)` is `a // b` while both are exact as floats. Otherwise the code goes on. */
static void try_floor_division(lowering *l, merge *ways, const value *quotient) {
    const uint64_t exact = (uint64_t)1 << 53;
    const ir_operand a = quotient->dividend->parts[PART_INTEGER], b = quotient->divisor->parts[PART_INTEGER];
    if (b.kind != IR_NUMBER || b.bits - 1 >= exact) return;
    ir_block *other = typed_if(l, typed_copy(l, &chb_uint64_type, a), IR_LESS, ir_number(&chb_uint64_type, exact));
    typed_offer(l, ways, typed_scalar(l, CALL(l, lua_floor_divide, a, b)));
    typed_open(l, other);
}

/* Lua gives a float for a number that no integer can hold. To expect that everywhere would put a tag on most integers.
 */
static values round_off(lowering *l, const invocation *call) {
    const chb_function *rounding = call->callee->detail;
    merge ways = {0};
    EACH_KIND (each, typed_number_argument(l, call, 0)) {
        const ir_operand x = each.one->parts[PART_FLOAT];
        const double known = typed_real_of(x);
        if (each.kind == KIND_INTEGER) {
            typed_offer(l, &ways, each.one);
        } else if (x.kind == IR_NUMBER && chb_lua_is_in_range(known)) {
            const bool is_down = rounding == &chb_lua_round_down_function;
            typed_offer(l, &ways,
                        typed_scalar(l, typed_whole(is_down ? chb_lua_round_down(known) : chb_lua_round_up(known))));
        } else {
            if (each.one->dividend && rounding == &chb_lua_round_down_function) try_floor_division(l, &ways, each.one);
            ir_block *fits = typed_if(l, CALL(l, lua_is_in_range, x), IR_EQUAL, typed_small(0));
            if (each.one->type.may_be_huge) typed_offer(l, &ways, each.one);
            typed_raise(l, "number has no integer representation; in typed Lua, round such a float with `x // 1`");
            typed_open(l, fits);
            typed_offer(l, &ways, typed_scalar(l, typed_emit_call(l, IR_CALL, rounding, NULL, &x)));
        }
    }
    return typed_merge_all(l, &ways);
}

static values absolute(lowering *l, const invocation *call) {
    merge ways = {0};
    EACH_KIND (each, typed_number_argument(l, call, 0))
        typed_offer(l, &ways,
                    typed_scalar(l, each.kind == KIND_FLOAT ? CALL(l, lua_abs, each.one->parts[PART_FLOAT])
                                                            : CALL(l, lua_integer_abs, each.one->parts[PART_INTEGER])));
    return typed_merge_all(l, &ways);
}

/* Only a metamethod can compare what is neither a number nor a string. */
static uint32_t comparable_kinds(const value *a, const value *b) {
    const bool is_plain = !((a->type.kinds | b->type.kinds) & (MAY(TABLE) | MAY(OBJECT) | MAY(VALUE)));
    return is_plain ? MAY_NUMBER | (a->type.kinds & b->type.kinds & MAY(STRING)) : MAY_ANYTHING;
}

static const value *better_of(lowering *l, bool is_greatest, const value *best, const value *other) {
    ir_block *better = typed_block(l), *kept = typed_block(l);
    l->names_no_place = true;
    typed_branch_on_order(l, is_greatest ? best : other, false, is_greatest ? other : best, better, kept);
    l->names_no_place = false;
    merge ways = {0};
    typed_open(l, better);
    typed_offer(l, &ways, typed_narrow(l, other, comparable_kinds(best, other)));
    typed_open(l, kept);
    typed_offer(l, &ways, typed_narrow(l, best, comparable_kinds(best, other)));
    return typed_merge(l, &ways);
}

/* The least, or with a detail the greatest. As in Lua, it takes whatever `<` does. */
static values extreme(lowering *l, const invocation *call) {
    const value *first = typed_any_argument(l, call, 0);
    uint32_t next = 1;
    for (; next < call->arguments.list.count; next++) {
        const value *given = call->arguments.list.items[next];
        if (given->type.kinds & MAY(ABSENT)) break;
        first = better_of(l, call->callee->detail, first, given);
    }
    if (call->arguments.is_unknown) return (values){.is_unknown = true};
    slot *held = NOTE(l, l->node, call->callee, slot);
    typed_widen(l, held, &first->type);
    const value *best = typed_variables(l, held->type, NULL);
    typed_assign(l, best, first);
    EACH_VALUE(each, typed_from(l, call->arguments, next)) {
        const value *better = better_of(l, call->callee->detail, best, each.one);
        typed_widen(l, held, &better->type);
        typed_assign(l, best, better);
    }
    return typed_one(l, best);
}

static values remainder_of(lowering *l, const invocation *call) {
    const value *a = typed_number_argument(l, call, 0), *b = typed_number_argument(l, call, 1);
    if (!a->type.kinds || !b->type.kinds) return (values){.is_unknown = true};
    merge ways = {0};
    ir_block *is_real = typed_if_kind(l, a, MAY(INTEGER)), *is_mixed = typed_if_kind(l, b, MAY(INTEGER));
    if (l->block) {
        typed_raise_if(l, b->parts[PART_INTEGER], IR_EQUAL, typed_whole(0), "bad argument #2 to 'fmod' (zero)");
        typed_offer(l, &ways, typed_scalar(l, CALL(l, lua_remainder, a->parts[PART_INTEGER], b->parts[PART_INTEGER])));
    }
    typed_open(l, is_mixed);
    typed_open(l, is_real);
    const ir_operand x = typed_to_real(l, a);
    typed_offer(l, &ways, typed_scalar(l, CALL(l, modulo_f64, x, typed_to_real(l, b))));
    return typed_merge_all(l, &ways);
}

/* math.atan and math.log, whose second argument is optional. */
static values of_one_or_two(lowering *l, const invocation *call) {
    const ir_operand x = typed_real_argument(l, call, 0);
    const bool is_angle = call->callee->detail == &chb_lua_atan_function;
    merge ways = {0};
    ir_block *has_second = typed_if_kind(l, typed_at(l, call->arguments, 1), MAY(NIL));
    typed_offer(l, &ways, typed_scalar(l, is_angle ? CALL(l, lua_atan, x, typed_real(1)) : CALL(l, lua_log, x)));
    typed_open(l, has_second);
    const ir_operand operands[] = {x, typed_real_argument(l, call, 1)};
    typed_offer(l, &ways, typed_scalar(l, typed_emit_call(l, IR_CALL, call->callee->detail, NULL, operands)));
    return typed_merge_all(l, &ways);
}

static values to_integer(lowering *l, const invocation *call) {
    merge ways = {0};
    const value *given = typed_any_argument(l, call, 0);
    EACH_KIND (any, given)
        EACH_KIND (each, any.kind == KIND_STRING ? typed_to_number(l, given->parts[PART_STRING]) : any.one) {
            if (each.kind == KIND_FLOAT) {
                ir_block *fraction = typed_if_set(l, CALL(l, lua_is_whole, each.one->parts[PART_FLOAT]));
                typed_offer(l, &ways, typed_scalar(l, typed_copy(l, &chb_int64_type, each.one->parts[PART_FLOAT])));
                typed_open(l, fraction);
            }
            typed_offer(l, &ways, each.kind == KIND_INTEGER ? each.one : typed_of_kind(l, KIND_NIL));
        }
    return typed_merge_all(l, &ways);
}

static values type_of(lowering *l, const invocation *call) {
    merge ways = {0};
    const value *given = typed_any_argument(l, call, 0);
    EACH_KIND (each, given)
        typed_offer(l, &ways,
                    each.kind < KIND_INTEGER ? typed_of_kind(l, KIND_NIL)
                                             : typed_name(l, each.kind == KIND_FLOAT ? "float" : "integer"));
    return typed_merge_all(l, &ways);
}

static ir_operand generator(lowering *l) {
    slot *state = NOTE(l, l->whole, "random", slot);
    const chb_type *type = typed_array_of(l, &chb_int64_type);
    state->name = CHB_LUA_RANDOM;
    state->type = (inferred){.kinds = MAY(NIL) | MAY(OBJECT), .object = type};
    const ir_operand array = typed_load(l, NULL, state)->parts[PART_OBJECT];
    ir_block *exists = typed_if(l, array, IR_EQUAL, ir_zero(type));
    typed_set(l, array, CALL_ON(l, type, array_create, ir_type_operand(type)));
    typed_store(l, NULL, state, typed_object(l, array, type, false));
    typed_open(l, exists);
    return array;
}

static values draw_with(lowering *l, const invocation *call, uint32_t count) {
    if (count > 2) return typed_one(l, typed_raise(l, "wrong number of arguments"));
    if (!count) {
        const ir_operand bits = CALL(l, lua_shift, CALL(l, lua_random_bits, generator(l)), typed_whole(-11));
        return scalar(l, typed_compute(l, IR_MULTIPLY, typed_copy(l, &chb_double_type, bits), typed_real(0x1p-53)));
    }
    const ir_operand low = count == 2 ? typed_integer_argument(l, call, 0, NULL) : typed_whole(1);
    const ir_operand high = typed_integer_argument(l, call, count - 1, NULL), state = generator(l);
    merge ways = {0};
    if (count == 1) {
        ir_block *ranged = typed_if(l, high, IR_EQUAL, typed_whole(0));
        typed_offer(l, &ways, typed_scalar(l, CALL(l, lua_random_bits, state)));
        typed_open(l, ranged);
    }
    typed_raise_if(l, high, IR_LESS, low, "bad argument #1 to 'random' (interval is empty)");
    typed_offer(l, &ways, typed_scalar(l, CALL(l, lua_random_between, state, low, high)));
    return typed_merge_all(l, &ways);
}

static values draw(lowering *l, const invocation *call) {
    bool is_unknown = call->arguments.is_unknown;
    FOR_EACH (i, call->arguments.list) is_unknown |= !call->arguments.list.items[i]->type.kinds;
    if (is_unknown) return (values){.is_unknown = true};
    merge ways = {0};
    for (uint32_t count = 0; count <= 3 && l->block; count++) {
        ir_block *has_more = typed_if_kind(l, typed_given_at(l, call->arguments, count), count < 3 ? MAY(ABSENT) : ~0u);
        if (l->block) typed_offer_all(l, &ways, draw_with(l, call, count));
        typed_open(l, has_more);
    }
    return typed_merge_all(l, &ways);
}

static values seed(lowering *l, const invocation *call) {
    const ir_operand zero = typed_whole(0), first = typed_integer_argument(l, call, 0, &zero);
    const ir_operand second = typed_integer_argument(l, call, 1, &zero);
    CALL(l, lua_random_seed, generator(l), first, second);
    return typed_two(l, typed_scalar(l, first), typed_scalar(l, second));
}

static values real_constant(lowering *l, const invocation *call) {
    return scalar(l, typed_real(*(const double *)call->callee->detail));
}
static values whole_constant(lowering *l, const invocation *call) {
    return scalar(l, typed_whole(*(const int64_t *)call->callee->detail));
}

static const double pi = 3.141592653589793238, huge = HUGE_VAL;
static const int64_t greatest = INT64_MAX, least = INT64_MIN;

#define OF_REAL(id) \
    { .name = "math." #id, .builtin = of_real, .detail = &chb_lua_##id##_function }

const library_entry typed_math_library[] = {
    OF_REAL(sqrt),
    OF_REAL(sin),
    OF_REAL(cos),
    OF_REAL(tan),
    OF_REAL(asin),
    OF_REAL(acos),
    OF_REAL(exp),
    {.name = "math.atan", .builtin = of_one_or_two, .detail = &chb_lua_atan_function},
    {.name = "math.log", .builtin = of_one_or_two, .detail = &chb_lua_log_in_base_function},
    {.name = "math.floor", .builtin = round_off, .detail = &chb_lua_round_down_function},
    {.name = "math.ceil", .builtin = round_off, .detail = &chb_lua_round_up_function},
    {.name = "math.abs", .builtin = absolute},
    {.name = "math.min", .builtin = extreme},
    {.name = "math.max", .builtin = extreme, .detail = "greatest"},
    {.name = "math.fmod", .builtin = remainder_of},
    {.name = "math.tointeger", .builtin = to_integer},
    {.name = "math.type", .builtin = type_of},
    {.name = "math.random", .builtin = draw},
    {.name = "math.randomseed", .builtin = seed},
    {.name = "math.atan2", .builtin = of_one_or_two, .detail = &chb_lua_atan_function},
    {.name = "math.pow", .source = "return function(x, y) return x ^ y end"},
    {.name = "math.deg", .source = "return function(x) return x * (180 / math.pi) end"},
    {.name = "math.rad", .source = "return function(x) return x * (math.pi / 180) end"},
    {.name = "math.ult", .source = "return function(a, b) return a ~ math.mininteger < b ~ math.mininteger end"},
    {.name = "math.modf",
     .source = "return function(x) local whole = x < 0 and -(-x // 1) or x // 1"
               " return math.tointeger(whole) or whole, x == whole and 0.0 or x - whole + 0.0 end"},
    {.name = "math.pi", .builtin = real_constant, .detail = &pi, .is_constant = true},
    {.name = "math.huge", .builtin = real_constant, .detail = &huge, .is_constant = true},
    {.name = "math.maxinteger", .builtin = whole_constant, .detail = &greatest, .is_constant = true},
    {.name = "math.mininteger", .builtin = whole_constant, .detail = &least, .is_constant = true},
    {0}};
