#include "core_fixture.h"

#include <math.h>

static void integers_wrap_and_shift_counts_are_masked(void **state) {
    (void)state;
    assert_true(chb_add_i32(INT32_MAX, 1) == INT32_MIN);
    assert_true(chb_negate_i64(INT64_MIN) == INT64_MIN);
    assert_true(chb_shift_left_i32(-1, 33) == -2);
    assert_true(chb_shift_right_i64(-8, 65) == -4);
    assert_true(chb_shift_right_u32(0x80000000, UINT32_MAX) == 1);
}

static void reals_out_of_range_become_the_lowest_integer(void **state) {
    (void)state;
    assert_true(chb_f64_to_i32(2147483647.9) == INT32_MAX);
    assert_true(chb_f32_to_i32(2147483648.0f) == INT32_MIN);
    assert_true(chb_f64_to_i64(NAN) == INT64_MIN);
    assert_true(chb_f64_to_u32(-1.5) == UINT32_MAX);
    assert_true(chb_f32_to_u64(1e30f) == UINT64_C(1) << 63);
}

static void a_failed_operation_leaves_its_result_alone(void **state) {
    chb_context *cx = ((host *)*state)->cx;
    int32_t integer = 7;
    double real = 7;
    assert_false(chb_checked_modulo_i32(cx, INT32_MIN, -1, &integer));
    expect_exception(cx, "Overflow in integer division");
    assert_false(chb_checked_divide_f64(cx, 1, -0.0, &real));
    expect_exception(cx, "Divide by zero");
    assert_false(chb_checked_power_i32(cx, -2, 31, &integer));
    expect_exception(cx, "Overflow in exponent operation");
    assert_false(chb_checked_power_f64(cx, 10, 400, &real));
    expect_exception(cx, "Overflow in exponent operation");
    assert_true(integer == 7 && real == 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_wrap_and_shift_counts_are_masked),
        TEST(reals_out_of_range_become_the_lowest_integer),
        TEST(a_failed_operation_leaves_its_result_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
