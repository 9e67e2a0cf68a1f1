/* Calls, and the stack that they run on. */
#include "workbench.h"

#include <cherub/vector.h>

#define INT32 (&chb_int32_type)

static const chb_type thing = {.kind = CHB_KIND_CLASS, .size = sizeof(chb_object), .alignment = 8, .name = "Thing"};

/* int f(int n) { return n == 0 ? 0 : next(n - 1) + 1; }, where a null `next` is f itself. */
static chb_function *counting_down(workbench *bench, const chb_function *next) {
    chb_function *function = BEGIN(INT32, {.type = INT32});
    ir_operand n = parameter(bench, 0), less = variable(bench, INT32), result = variable(bench, INT32);
    ir_block *deeper = new_block(bench), *done = new_block(bench);
    branch(bench, n, IR_EQUAL, number(0), done, deeper);
    bench->block = deeper;
    ADD(IR_SUBTRACT, INT32, less, n, number(1));
    fails_at(bench, 2, ADD_BARE(IR_CHECK_STACK, NULL, NOTHING));
    fails_at(bench, 2, ADD(IR_CALL, NULL, result, less))->callee = next ? next : function;
    ADD(IR_ADD, INT32, n, result, number(1));
    APPEND(&bench->arena, deeper->instructions, ir_make_jump(&bench->arena, done));
    bench->block = done;
    ADD(IR_RETURN, NULL, NOTHING, n);
    return function;
}

static void a_million_frames_fit_and_their_memory_goes_back(void **state) {
    workbench *bench = *state;
    const chb_function *function = counting_down(bench, NULL);
    load(bench, 0);
    assert_int_equal(call_with(bench, function, 1000000), 1000000);
    assert_in_range(bench->host_bytes, 0, 2 << 20);
}

static void the_stack_counts_against_the_memory_limit(void **state) {
    workbench *bench = *state;
    const chb_function *function = counting_down(bench, NULL);
    load(bench, 1 << 20);
    assert_fails(bench, function, &(chb_slot){.i32 = 1000000}, "Stack overflow", 2);
    assert_int_equal(call_with(bench, function, 1000), 1000);
}

static void overflow_releases_what_the_refused_call_was_given(void **state) {
    workbench *bench = *state;
    const chb_function *function = BEGIN(INT32, {.type = &thing, .flags = CHB_HANDLE | CHB_OWNED});
    ir_operand result = variable(bench, INT32);
    fails_at(bench, 2, ADD(IR_CALL, NULL, result, ir_taken(parameter(bench, 0))))->callee = function;
    ADD(IR_RETURN, NULL, NOTHING, result);
    load(bench, 1 << 20);
    chb_object *object = chb_object_new(bench->cx, &thing);
    assert_fails(bench, function, &(chb_slot){.object = object}, "Stack overflow", 2);
    assert_int_equal(object->references, 1);
    chb_release(bench->cx, object);
}

static void a_chain_of_calls_that_cannot_fail_has_its_stack_reserved(void **state) {
    workbench *bench = *state;
    enum { LENGTH = 5000 };
    const chb_function *callee = NULL;
    for (int i = 0; i <= LENGTH; i++) {
        const chb_function *function = BEGIN(INT32, {.type = INT32});
        ir_operand n = parameter(bench, 0);
        if (callee) ADD(IR_CALL, NULL, n, n)->callee = callee;
        if (callee) ADD(IR_ADD, INT32, n, n, number(1));
        ADD(IR_RETURN, NULL, NOTHING, n);
        callee = function;
    }
    load(bench, 0);
    assert_int_equal(call_with(bench, callee, 0), LENGTH);
    bench->cx->host.memory_limit = 1;
    assert_int_equal(call_with(bench, callee, 1), LENGTH + 1);
}

static void call_back(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    chb_call(cx, function->code, arguments, result);
}

static void scripts_and_c_may_call_each_other(void **state) {
    workbench *bench = *state;
    static const chb_parameter parameters[] = {{.type = INT32}};
    chb_function *in_c = NEW(&bench->arena, chb_function);
    *in_c = (chb_function){.invoke = call_back, .parameters = parameters, .parameter_count = 1, .result.type = INT32};
    const chb_function *function = in_c->code = counting_down(bench, in_c);
    load(bench, 0);
    assert_int_equal(call_with(bench, function, 200), 200);

    int32_t result;
    assert_false(chb_call(bench->cx, function, &(chb_slot){.i32 = INT32_MAX}, &result));
    assert_string_equal(bench->cx->exception.message, "Stack overflow");
    chb_report_exception(bench->cx);
    assert_int_equal(call_with(bench, function, 200), 200);
}

static void a_value_parameter_is_a_copy(void **state) {
    workbench *bench = *state;
    const chb_function *function = BEGIN(&chb_vec3_type, {.type = &chb_vec3_type});
    ADD(IR_MOVE, &chb_vec3_type, global_at(bench, &chb_vec3_type, 0), ir_zero(&chb_vec3_type));
    ADD(IR_RETURN, NULL, NOTHING, parameter(bench, 0));
    load(bench, 0);
    chb_vec3 *global = (chb_vec3 *)chb_module_globals(bench->cx, &bench->descriptor), result;
    *global = chb_vec3_make(1, 2, 3);
    assert_true(chb_call(bench->cx, function, &(chb_slot){.address = global}, &result));
    assert_true(chb_vec3_equals(result, chb_vec3_make(1, 2, 3)));
    assert_true(chb_vec3_equals(*global, chb_vec3_make(0, 0, 0)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_million_frames_fit_and_their_memory_goes_back),
        TEST(the_stack_counts_against_the_memory_limit),
        TEST(overflow_releases_what_the_refused_call_was_given),
        TEST(a_chain_of_calls_that_cannot_fail_has_its_stack_reserved),
        TEST(scripts_and_c_may_call_each_other),
        TEST(a_value_parameter_is_a_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
