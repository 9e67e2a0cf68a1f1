/* Fixed point, against wider integers and the C library's maths. */
#include <cherub/fixed.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SAMPLES = 100000 };
static const double pi = 3.14159265358979323846;

/* Of every magnitude and both signs, and often one of the extremes. */
static chb_fixed sample(uint32_t *seed) {
    static const int32_t extremes[] = {0, 1, -1, INT32_MIN, INT32_MAX, CHB_FIXED_ONE, -CHB_FIXED_ONE, 1 << 20};
    const uint32_t shape = (*seed = *seed * 1664525 + 1013904223) >> 24;
    *seed = *seed * 1664525 + 1013904223;
    return chb_fixed_from_raw(shape < 32 ? extremes[shape % 8]
                                         : (int32_t)((int32_t)*seed / ((int64_t)1 << shape % 32)));
}

static void assert_truncates(chb_fixed result, long double raw) {
    assert_int_equal(result.raw, (int32_t)fminl(fmaxl(truncl(raw), INT32_MIN), INT32_MAX));
}

static void assert_near(chb_fixed result, double value, double raw_units) {
    assert_true(fabs(result.raw - fmin(fmax(value * CHB_FIXED_ONE, INT32_MIN), INT32_MAX)) <= raw_units);
}

static void arithmetic_saturates_and_truncates_toward_zero(void **state) {
    (void)state;
    for (uint32_t i = 0, seed = 1; i < SAMPLES; i++) {
        const chb_fixed a = sample(&seed), b = sample(&seed);
        const long double x = a.raw, y = b.raw;
        assert_truncates(chb_fixed_add(a, b), x + y);
        assert_truncates(chb_fixed_subtract(a, b), x - y);
        assert_truncates(chb_fixed_negate(a), -x);
        assert_truncates(chb_fixed_multiply(a, b), x * y / CHB_FIXED_ONE);
        assert_truncates(chb_fixed_divide(a, b), b.raw ? x * CHB_FIXED_ONE / y : 0);
        assert_int_equal(chb_fixed_divide_narrow(a, b).raw, chb_fixed_divide(a, b).raw);
        assert_truncates(chb_fixed_modulo(a, b), b.raw ? fmodl(x, y) : 0);
        assert_truncates(chb_fixed_sqrt(a), a.raw > 0 ? sqrtl(x * CHB_FIXED_ONE) : 0);
        assert_truncates(chb_fixed_floor(a), floorl(x / CHB_FIXED_ONE) * CHB_FIXED_ONE);
        assert_truncates(chb_fixed_ceil(a), ceill(x / CHB_FIXED_ONE) * CHB_FIXED_ONE);
        assert_truncates(chb_fixed_round(a), roundl(x / CHB_FIXED_ONE) * CHB_FIXED_ONE);
        assert_truncates(chb_fixed_from_int(a.raw), x * CHB_FIXED_ONE);
        assert_int_equal(chb_fixed_lerp(a, b, CHB_FIXED(1)).raw, b.raw);
    }
    assert_int_equal(chb_fixed_from_double(NAN).raw, 0);
    assert_int_equal(chb_fixed_from_double(-INFINITY).raw, INT32_MIN);
    assert_int_equal(chb_fixed_from_double(-0.1).raw, -409);
}

static void angles_are_within_one_raw_unit(void **state) {
    (void)state;
    for (uint32_t i = 0, seed = 2; i < SAMPLES; i++) {
        const chb_fixed a = sample(&seed), b = sample(&seed);
        const double x = chb_fixed_to_double(a);
        assert_near(chb_fixed_sin(a), sin(x), 1);
        assert_near(chb_fixed_cos(a), cos(x), 1);
        assert_near(chb_fixed_sin_degrees(a), sin(x * pi / 180), 1);
        assert_near(chb_fixed_cos_degrees(a), cos(x * pi / 180), 1);
        assert_near(chb_fixed_atan2(a, b), atan2(a.raw, b.raw), 1);
        assert_near(chb_fixed_radians(a), x * pi / 180, 1);
        assert_near(chb_fixed_degrees(a), x * 180 / pi, 1);
    }
    assert_int_equal(chb_fixed_sin_degrees(CHB_FIXED(180)).raw, 0);
    assert_int_equal(chb_fixed_cos(CHB_FIXED(0)).raw, CHB_FIXED_ONE);
}

static void vectors_of_any_size_have_their_length_and_direction(void **state) {
    (void)state;
    for (uint32_t i = 0, seed = 3; i < SAMPLES; i++) {
        const chb_fixed x = sample(&seed), y = sample(&seed), z = sample(&seed);
        const long double length =
            sqrtl((long double)x.raw * x.raw + (long double)y.raw * y.raw + (long double)z.raw * z.raw);
        assert_near(chb_fixed3_length(chb_fixed3_make(x, y, z)), (double)length / CHB_FIXED_ONE, 1);
        assert_near(chb_fixed3_normalized(chb_fixed3_make(x, y, z)).y, length ? (double)(y.raw / length) : 0, 1.1);
    }
}

static void text_is_short_and_reads_back_as_the_same_value(void **state) {
    (void)state;
    char text[CHB_FIXED_TEXT_SIZE];
    for (uint32_t i = 0, seed = 4; i < SAMPLES; i++) {
        const chb_fixed a = sample(&seed);
        const uint32_t length = chb_fixed_write(a, text);
        assert_int_equal(length, strlen(text));
        assert_int_equal(chb_fixed_from_double(strtod(text, NULL)).raw, a.raw);
    }
    chb_fixed_write(CHB_FIXED(-0.1), text);
    assert_string_equal(text, "-0.1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_saturates_and_truncates_toward_zero),
        cmocka_unit_test(angles_are_within_one_raw_unit),
        cmocka_unit_test(vectors_of_any_size_have_their_length_and_direction),
        cmocka_unit_test(text_is_short_and_reads_back_as_the_same_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
