/* Truth, equality and order, as branches. */
#include "lang/lua/typed/lowering.h"

static void branch(lowering *l, ir_operand a, ir_condition condition, ir_operand b, ir_block *yes, ir_block *no) {
    typed_jump_if(l, a, condition, b, yes);
    typed_jump(l, no);
}

/* For a value that never is: both ways count, so that errors in either are reported. */
static void branch_blindly(lowering *l, ir_block *yes, ir_block *no) {
    branch(l, typed_small(0), IR_NOT_EQUAL, typed_small(0), yes, no);
}

void typed_branch_on_truth(lowering *l, const value *v, ir_block *yes, ir_block *no) {
    if (!v->type.kinds) branch_blindly(l, yes, no);
    ir_block *otherwise = typed_if_kind(l, v, ~MAY_FALSY);
    typed_jump(l, yes);
    typed_open(l, otherwise);
    typed_jump(l, no);
}

const value *typed_truth_of_branch(lowering *l, ir_block *yes, ir_block *no) {
    merge ways = {0};
    typed_open(l, yes);
    typed_offer(l, &ways, typed_of_kind(l, KIND_TRUE));
    typed_open(l, no);
    typed_offer(l, &ways, typed_of_kind(l, KIND_FALSE));
    return typed_merge(l, &ways);
}

static bool is_exact_as_real(ir_operand whole) {
    const uint64_t limit = (uint64_t)1 << 53;
    return whole.kind == IR_NUMBER && whole.bits + limit <= 2 * limit;
}

static void branch_on_numbers(lowering *l, const value *a, ir_condition condition, const value *b, ir_block *yes,
                              ir_block *no) {
    EACH_KIND (left, a)
        EACH_KIND (right, b) {
            const ir_operand x = a->parts[left.kind == KIND_FLOAT ? PART_FLOAT : PART_INTEGER];
            const ir_operand y = b->parts[right.kind == KIND_FLOAT ? PART_FLOAT : PART_INTEGER];
            if (left.kind == right.kind)
                branch(l, x, condition, y, yes, no);
            else if (is_exact_as_real(left.kind == KIND_FLOAT ? y : x))
                branch(l, typed_copy(l, &chb_double_type, x), condition, typed_copy(l, &chb_double_type, y), yes, no);
            else if (left.kind == KIND_INTEGER)
                branch(l, CALL(l, lua_order, x, y), condition, typed_real(0), yes, no);
            else
                branch(l, typed_real(0), condition, CALL(l, lua_order, y, x), yes, no);
        }
}

/* If there is no such operator, the code goes on. */
static void branch_on_operator(lowering *l, lua_operation operation, const value *a, const value *b, ir_block *yes,
                               ir_block *no) {
    merge answer = {0};
    ir_block *none = typed_block(l);
    typed_try_operator(l, &answer, operation, a, b);
    typed_jump(l, none);
    typed_branch_on_truth(l, typed_merge(l, &answer), yes, no);
    typed_open(l, none);
}

static void require_same(lowering *l, const value *a, const value *b, lua_part part, ir_block *no) {
    const ir_operand first = typed_part_as(l, a, &a->type, part);
    typed_jump_if(l, first, IR_NOT_EQUAL, typed_part_as(l, b, &b->type, part), no);
}

/* Each time that a function's definition runs it makes another, which only an environment of its own can tell apart. */
static void compare_symbols(lowering *l, const value *a, const value *b, ir_block *no) {
    FOR_EACH (i, a->type.symbols) {
        closure *made = a->type.symbols.items[i]->closure;
        if (made && !made->is_made_once) typed_learn(l, &made->has_environment, true);
    }
    require_same(l, a, b, PART_CODE, no);
    require_same(l, a, b, PART_ENVIRONMENT, no);
}

static void compare_tables(lowering *l, const value *a, const value *b, ir_block *no) {
    if (typed_shape_of(&a->type) != typed_shape_of(&b->type))
        typed_jump(l, no);
    else if (typed_has_part(&a->type, PART_TABLE))
        require_same(l, a, b, PART_TABLE, no);
}

static void require_same_contents(lowering *l, ir_operand a, ir_operand b, ir_block *no) {
    if (a.type->kind == CHB_KIND_VALUE && a.type->field_count) {
        for (uint32_t i = 0; i < a.type->field_count; i++)
            require_same_contents(l, ir_field_of(l->arena, a, &a.type->fields[i]),
                                  ir_field_of(l->arena, b, &a.type->fields[i]), no);
    } else if (chb_type_is_number(a.type)) {
        const chb_type *wide = chb_type_is_real(a.type) ? a.type : &chb_int64_type;
        typed_jump_if(l, typed_copy(l, wide, a), IR_NOT_EQUAL, typed_copy(l, wide, b), no);
    } else {
        typed_refuse(l, "a %s has no '=='; compare its members", a.type->name);
    }
}

/* Both are of the kind. */
static void branch_on_same_kind(lowering *l, lua_kind kind, const value *a, const value *b, bool is_raw, ir_block *yes,
                                ir_block *no) {
    ir_block *differs = typed_block(l);
    if (typed_constant_text(a) && typed_constant_text(b))
        typed_jump(l, typed_same(typed_constant_text(a), typed_constant_text(b)) ? yes : no);
    if (kind == KIND_STRING)
        branch(l, CALL(l, string_equals, a->parts[PART_STRING], b->parts[PART_STRING]), IR_NOT_EQUAL, typed_small(0),
               yes, no);
    if (kind == KIND_SYMBOL) compare_symbols(l, a, b, no);
    if (kind == KIND_TABLE) compare_tables(l, a, b, differs);
    if (kind == KIND_OBJECT) require_same(l, a, b, PART_OBJECT, differs);
    if (kind == KIND_VALUE) {
        if (!chb_type_same(a->type.family->type, b->type.family->type)) typed_jump(l, no);
        if (l->block) branch_on_operator(l, LUA_OPERATION_EQUAL, a, b, yes, no);
        if (l->block)
            require_same_contents(l, typed_in_variable(l, typed_contents(l, a)),
                                  typed_in_variable(l, typed_contents(l, b)), no);
    }
    typed_jump(l, yes);
    typed_open(l, differs);
    if (l->block && !is_raw && !typed_is_array(a)) branch_on_operator(l, LUA_OPERATION_EQUAL, a, b, yes, no);
    typed_jump(l, no);
}

void typed_branch_on_equal(lowering *l, const value *a, const value *b, bool is_raw, ir_block *yes, ir_block *no) {
    if (!a->type.kinds || !b->type.kinds) branch_blindly(l, yes, no);
    for (uint32_t left = a->type.kinds; left && l->block;) {
        const lua_kind kind = typed_first_kind(left);
        const uint32_t kinds = kind >= KIND_INTEGER ? MAY_NUMBER : 1u << kind;
        left &= ~kinds;
        if (!(b->type.kinds & kinds)) continue;
        ir_block *next = typed_if_kind(l, a, kinds), *unlike = typed_if_kind(l, b, kinds);
        if (kinds == MAY_NUMBER)
            branch_on_numbers(l, typed_narrow(l, a, kinds), IR_EQUAL, typed_narrow(l, b, kinds), yes, no);
        else
            EACH_KIND (first, typed_narrow(l, a, kinds))
                EACH_KIND (second, typed_narrow(l, b, kinds))
                    branch_on_same_kind(l, kind, first.one, second.one, is_raw, yes, no);
        typed_open(l, unlike);
        typed_jump(l, no);
        typed_open(l, next);
    }
    typed_jump(l, no);
}

static void raise_for_order(lowering *l, const value *a, const value *b) {
    EACH_KIND (left, a)
        EACH_KIND (right, b) {
            const char *first = typed_kind_name(left.one), *second = typed_kind_name(right.one);
            if (left.kind >= KIND_INTEGER && right.kind >= KIND_INTEGER)
                typed_jump(l, l->handler);
            else if (typed_same(first, second))
                typed_raise(l, "attempt to compare two %s values", first);
            else
                typed_raise(l, "attempt to compare %s with %s", first, second);
        }
}

void typed_branch_on_order(lowering *l, const value *a, bool or_equal, const value *b, ir_block *yes, ir_block *no) {
    const ir_condition condition = or_equal ? IR_AT_MOST : IR_LESS;
    if (!a->type.kinds || !b->type.kinds) branch_blindly(l, yes, no);
    static const uint32_t ordered[] = {MAY_NUMBER, MAY(STRING)};
    for (size_t i = 0; i < CHB_COUNT(ordered); i++) {
        if (!(a->type.kinds & ordered[i]) || !(b->type.kinds & ordered[i])) continue;
        ir_block *first_is_not = typed_if_kind(l, a, ordered[i]), *second_is_not = typed_if_kind(l, b, ordered[i]);
        if (ordered[i] == MAY_NUMBER)
            branch_on_numbers(l, typed_narrow(l, a, MAY_NUMBER), condition, typed_narrow(l, b, MAY_NUMBER), yes, no);
        else
            branch(l, CALL(l, string_compare, a->parts[PART_STRING], b->parts[PART_STRING]), condition, typed_small(0),
                   yes, no);
        typed_open(l, second_is_not);
        typed_open(l, first_is_not);
    }
    if (l->block) branch_on_operator(l, or_equal ? LUA_OPERATION_AT_MOST : LUA_OPERATION_LESS, a, b, yes, no);
    if (l->block) raise_for_order(l, a, b);
}
