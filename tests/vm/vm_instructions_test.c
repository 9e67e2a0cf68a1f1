/* Choosing and fusing instructions changes no result and no error. */
#include "workbench.h"

#define INT32 (&chb_int32_type)

static void division_by_a_constant_is_exact(void **state) {
    workbench *bench = *state;
    static const int32_t divisors[] = {2, 3, 7, 16, 96, 641, 1000003, 1 << 30, (1 << 30) + 1, INT32_MAX, 1, -5};
    const chb_function *quotients[CHB_COUNT(divisors)], *remainders[CHB_COUNT(divisors)];
    for (size_t i = 0; i < 2 * CHB_COUNT(divisors); i++) {
        (i % 2 ? remainders : quotients)[i / 2] = BEGIN(INT32, {.type = INT32});
        ADD(i % 2 ? IR_MODULO : IR_DIVIDE, INT32, parameter(bench, 0), parameter(bench, 0), number(divisors[i / 2]));
        ADD(IR_RETURN, NULL, NOTHING, parameter(bench, 0));
    }
    load(bench, 0);
    for (size_t i = 0; i < CHB_COUNT(divisors); i++) {
        int32_t divisor = divisors[i];
        const int64_t centres[] = {0,
                                   divisor,
                                   -divisor,
                                   INT32_MAX,
                                   INT32_MIN,
                                   INT32_MAX - INT32_MAX % divisor,
                                   INT32_MIN - INT32_MIN % divisor};
        for (size_t j = 0; j < 3 * CHB_COUNT(centres); j++) {
            int32_t dividend = (int32_t)(centres[j / 3] + (int64_t)(j % 3) - 1);
            assert_int_equal(call_with(bench, quotients[i], dividend), dividend / divisor);
            assert_int_equal(call_with(bench, remainders[i], dividend), dividend % divisor);
        }
    }
}

enum { IN_VARIABLE, IN_GLOBAL, IN_ELEMENT, AS_CONSTANT, HOME_COUNT };

static const chb_type int_array = {.kind = CHB_KIND_ARRAY,
                                   .size = sizeof(chb_array),
                                   .name = "array<int>",
                                   .instance_of = &chb_array_type,
                                   .element = INT32,
                                   .element_size = 4,
                                   .element_kind = CHB_KIND_INT32};

static ir_operand element_at(ir_operand array, ir_operand index) {
    ir_operand element = ir_place(IR_ELEMENT, array.variable, INT32);
    element.index = index.kind == IR_NUMBER ? IR_NO_ID : index.variable;
    element.bits = index.bits;
    return element;
}

static ir_operand holding(workbench *bench, int home, int32_t position, int32_t value) {
    if (home == AS_CONSTANT) return number(value);
    ir_operand place = variable(bench, INT32);
    if (home == IN_GLOBAL) place = global_at(bench, INT32, 4 * (uint32_t)position);
    if (home == IN_ELEMENT) {
        ADD(IR_MOVE, INT32, place, number(position));
        place = element_at(parameter(bench, 0), place);
    }
    ADD(IR_MOVE, INT32, place, number(value));
    return place;
}

static void operands_may_be_anywhere(void **state) {
    workbench *bench = *state;
    enum { CASES = HOME_COUNT * HOME_COUNT * HOME_COUNT * AS_CONSTANT };
    const chb_function *functions[CASES];
    for (int i = 0; i < CASES; i++) {
        functions[i] = BEGIN(INT32, {.type = &int_array});
        ir_operand a = holding(bench, i % 4, 0, 100), b = holding(bench, i / 4 % 4, 1, 7);
        ir_operand c = holding(bench, i / 16 % 4, 2, 3), result = holding(bench, i / 64, 3, 1000);
        ir_operand product = variable(bench, INT32), difference = variable(bench, INT32);
        ADD(IR_MULTIPLY, INT32, product, b, c);
        ADD(IR_SUBTRACT, INT32, difference, a, product);
        ADD(IR_ADD, INT32, result, result, difference);
        ADD(IR_ADD, INT32, result, b, result);
        ADD(IR_RETURN, NULL, NOTHING, result);
    }
    load(bench, 0);
    chb_slot array = {.object = chb_array_unfilled(bench->cx, &int_array, 4)};
    for (int i = 0; i < CASES; i++) {
        int32_t result;
        assert_true(chb_call(bench->cx, functions[i], &array, &result));
        assert_int_equal(result, 1000 + (100 - 7 * 3) + 7);
    }
    chb_release(bench->cx, array.object);
}

static void a_copy_keeps_the_value_from_before_a_store(void **state) {
    workbench *bench = *state;
    const chb_function *function = BEGIN(INT32, {.type = INT32});
    ir_operand global = holding(bench, IN_GLOBAL, 0, 5), copy = variable(bench, INT32);
    ADD(IR_MOVE, INT32, copy, global);
    ADD(IR_MOVE, INT32, global, parameter(bench, 0));
    ADD(IR_ADD, INT32, global, global, copy);
    ADD(IR_RETURN, NULL, NOTHING, global);
    load(bench, 0);
    assert_int_equal(call_with(bench, function, 100), 105);
}

/* The second array is read first, by an instruction that could notice only its own checks. */
static void the_first_check_that_fails_is_the_one_raised(void **state) {
    workbench *bench = *state;
    const chb_function *function = BEGIN(INT32, {.type = &int_array}, {.type = &int_array}, {.type = INT32});
    ir_operand index = parameter(bench, 2), read = variable(bench, INT32);
    for (uint32_t i = 0; i < 2; i++) {
        fails_at(bench, 10 + 10 * i, ADD(IR_CHECK_NULL, &int_array, NOTHING, parameter(bench, i)));
        fails_at(bench, 11 + 10 * i, ADD(IR_CHECK_INDEX, NULL, NOTHING, parameter(bench, i), index));
    }
    ADD(IR_NEGATE, INT32, read, element_at(parameter(bench, 1), index));
    ADD(IR_ADD, INT32, element_at(parameter(bench, 0), index), read, read);
    ADD(IR_RETURN, NULL, NOTHING, read);
    load(bench, 0);

    chb_slot null = {.object = NULL}, empty = {.object = chb_array_unfilled(bench->cx, &int_array, 0)};
    chb_slot full = {.object = chb_array_unfilled(bench->cx, &int_array, 1)}, zero = {.i32 = 0};
    assert_fails(bench, function, (chb_slot[]){null, empty, zero}, "Null pointer access", 10);
    assert_fails(bench, function, (chb_slot[]){empty, null, zero}, "Index out of bounds", 11);
    assert_fails(bench, function, (chb_slot[]){full, null, zero}, "Null pointer access", 20);
    assert_fails(bench, function, (chb_slot[]){full, empty, zero}, "Index out of bounds", 21);
    assert_fails(bench, function, (chb_slot[]){full, full, {.i32 = -1}}, "Index out of bounds", 11);
    chb_release(bench->cx, empty.object);
    chb_release(bench->cx, full.object);
}

static void an_index_with_a_step_wraps_before_it_is_checked(void **state) {
    workbench *bench = *state;
    const chb_function *function = BEGIN(INT32, {.type = &int_array}, {.type = INT32});
    ir_operand before = variable(bench, INT32);
    ADD(IR_SUBTRACT, INT32, before, parameter(bench, 1), number(1));
    fails_at(bench, 2, ADD(IR_CHECK_INDEX, NULL, NOTHING, parameter(bench, 0), before));
    ADD(IR_RETURN, NULL, NOTHING, element_at(parameter(bench, 0), before));
    load(bench, 0);

    chb_slot array = {.object = chb_array_unfilled(bench->cx, &int_array, 2)};
    ((int32_t *)((chb_array *)array.object)->items)[1] = 42;
    int32_t result;
    assert_true(chb_call(bench->cx, function, (chb_slot[]){array, {.i32 = 2}}, &result));
    assert_int_equal(result, 42);
    assert_fails(bench, function, (chb_slot[]){array, {.i32 = 0}}, "Index out of bounds", 2);
    assert_fails(bench, function, (chb_slot[]){array, {.i32 = 3}}, "Index out of bounds", 2);
    chb_release(bench->cx, array.object);
}

static void nothing_is_stored_before_a_check_fails(void **state) {
    workbench *bench = *state;
    const chb_function *function = BEGIN(INT32, {.type = &int_array});
    fails_at(bench, 2, ADD(IR_CHECK_NULL, &int_array, NOTHING, parameter(bench, 0)));
    ADD(IR_MOVE, INT32, global_at(bench, INT32, 0), number(1));
    ADD(IR_RETURN, NULL, NOTHING, element_at(parameter(bench, 0), number(0)));
    load(bench, 0);
    assert_fails(bench, function, &(chb_slot){.object = NULL}, "Null pointer access", 2);
    assert_int_equal(*(int32_t *)chb_module_globals(bench->cx, &bench->descriptor), 0);
}

static const chb_function *counting_loop(workbench *bench, int32_t step) {
    const chb_function *function = BEGIN(INT32, {.type = INT32});
    ir_operand counter = holding(bench, IN_VARIABLE, 0, 0);
    ir_block *body = new_block(bench), *after = new_block(bench);
    APPEND(&bench->arena, bench->block->instructions, ir_make_jump(&bench->arena, body));
    bench->block = body;
    ADD(IR_ADD, INT32, counter, counter, number(step));
    fails_at(bench, 3, ADD_BARE(IR_POLL, NULL, NOTHING));
    branch(bench, counter, IR_LESS, parameter(bench, 0), body, after);
    bench->block = after;
    ADD(IR_RETURN, NULL, NOTHING, counter);
    return function;
}

static void the_end_of_a_loop_counts_and_polls(void **state) {
    workbench *bench = *state;
    const chb_function *ending = counting_loop(bench, 7), *endless = counting_loop(bench, 0);
    load(bench, 0);
    assert_int_equal(call_with(bench, ending, 700001), 700007);
    int32_t result;
    assert_false(chb_call(bench->cx, endless, &(chb_slot){.i32 = 1}, &result));
    assert_true(bench->cx->timed_out);
    assert_int_equal(bench->cx->exception.trace[0]->line, 3);
}

static void a_function_may_have_very_many_live_variables(void **state) {
    workbench *bench = *state;
    enum { COUNT = 20000 };
    const chb_function *function = BEGIN(INT32, {.type = INT32});
    for (int32_t i = 1; i <= COUNT; i++) ADD(IR_ADD, INT32, variable(bench, INT32), parameter(bench, 0), number(i));
    for (ir_id i = 1; i <= COUNT; i++)
        ADD(IR_ADD, INT32, parameter(bench, 0), parameter(bench, 0), ir_local(bench->function, i));
    ADD(IR_RETURN, NULL, NOTHING, parameter(bench, 0));
    load(bench, 0);
    assert_int_equal(call_with(bench, function, 0), COUNT * (COUNT + 1) / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(division_by_a_constant_is_exact),
        TEST(operands_may_be_anywhere),
        TEST(a_copy_keeps_the_value_from_before_a_store),
        TEST(the_first_check_that_fails_is_the_one_raised),
        TEST(an_index_with_a_step_wraps_before_it_is_checked),
        TEST(nothing_is_stored_before_a_check_fails),
        TEST(the_end_of_a_loop_counts_and_polls),
        TEST(a_function_may_have_very_many_live_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
