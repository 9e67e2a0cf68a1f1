#include "fixture.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

enum { FLAG_SETS = 16 };

/* One subset of the flags, as a script's options and as a printf format. */
static chb_string options_for(chb_context *cx, int subset, const char *option, const char *conversion, char *format) {
    chb_string options = chb_string_from_text(cx, option);
    *format++ = '%';
    for (int i = 0; i < 4; i++) {
        if (!(subset >> i & 1)) continue;
        chb_string_append_bytes(cx, &options, &"l0+ "[i], 1);
        *format++ = "-0+ "[i];
    }
    strcpy(format, conversion);
    return options;
}

static void integers_are_formatted_as_printf_does(void **state) {
    chb_context *cx = *state;
    const long long values[] = {0, 7, -7, 255, 9999999, -9999999, 10000000, 123456789012345, INT64_MAX, INT64_MIN};
    const char *const kinds[][3] = {{"", "*lld", "*llu"}, {"h", "*llx", "*llx"}, {"H", "*llX", "*llX"}};
    char format[16], expected[64];
    for (int variant = 0; variant < FLAG_SETS * 3; variant++) {
        const char *const *kind = kinds[variant / FLAG_SETS];
        for (size_t i = 0; i < CHB_COUNT(values); i++) {
            for (int width = -3; width < 24; width++) {
                chb_string options = options_for(cx, variant, kind[0], kind[1], format);
                snprintf(expected, sizeof expected, format, width, values[i]);
                expect_text(cx, chb_format_int(cx, values[i], &options, (uint32_t)width), expected);
                options = options_for(cx, variant, kind[0], kind[2], format);
                snprintf(expected, sizeof expected, format, width, values[i]);
                expect_text(cx, chb_format_uint(cx, (uint64_t)values[i], &options, (uint32_t)width), expected);
            }
        }
    }
}

static void reals_are_formatted_as_printf_does(void **state) {
    chb_context *cx = *state;
    const double values[] = {0, -0.0, 0.5, -2.5, 42, 999999, 1e6, 1 / 3.0, DBL_MAX, DBL_TRUE_MIN, INFINITY, -NAN};
    const char *const kinds[][2] = {{"", "*.*f"}, {"e", "*.*e"}, {"E", "*.*E"}};
    const int precisions[] = {0, 1, 6, 17, 1200};
    char format[16], expected[2000];
    for (size_t i = 0; i < CHB_COUNT(values); i++) {
        snprintf(expected, sizeof expected, "%g", values[i]);
        expect_text(cx, chb_string_from_double(cx, values[i]), expected);
        for (int variant = 0; variant < FLAG_SETS * 3; variant++) {
            chb_string options =
                options_for(cx, variant, kinds[variant / FLAG_SETS][0], kinds[variant / FLAG_SETS][1], format);
            for (size_t p = 0; p < CHB_COUNT(precisions); p++) {
                snprintf(expected, sizeof expected, format, 12, precisions[p], values[i]);
                expect_text(cx, chb_format_float(cx, values[i], &options, 12, (uint32_t)precisions[p]), expected);
            }
        }
    }
}

static void reals_round_as_printf_does_on_both_sides_of_a_tie(void **state) {
    chb_context *cx = *state;
    char expected[64];
    uint64_t seed = 1;
    for (int i = 0; i < 60000; i++) {
        double digits = i % 4 ? roll(&seed, 20000000) : 10000000 - roll(&seed, 12);
        double value = digits * pow(10, (int)roll(&seed, 18) - 12);
        if (i % 3) value = nextafter(value, i % 3 == 1 ? 0 : INFINITY);
        snprintf(expected, sizeof expected, "%g", value);
        expect_text(cx, chb_string_from_double(cx, value), expected);
        uint32_t precision = roll(&seed, 12);
        snprintf(expected, sizeof expected, "%.*f", (int)precision, value);
        expect_text(cx, chb_format_float(cx, value, TEXT(""), 0, precision), expected);
    }
}

static void a_huge_width_or_precision_is_an_exception(void **state) {
    chb_context *cx = *state;
    expect_text(cx, chb_format_int(cx, 1, TEXT(""), 4000000000u), "");
    expect_exception(cx, "Out of memory");
    expect_text(cx, chb_format_float(cx, 1, TEXT(""), 0, 4000000000u), "");
    expect_exception(cx, "Out of memory");
}

static void expect_parsed(chb_context *cx, const chb_string *text, double value, uint32_t length) {
    uint32_t byte_count;
    assert_true(chb_parse_float(cx, text, &byte_count) == value);
    assert_int_equal(byte_count, length);
}

/* The build makes these locales. The second one's decimal point takes two bytes. */
static void the_locale_changes_nothing(void **state) {
    chb_context *cx = *state;
    const char *const locales[] = {"comma", "wide", "C"};
    assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
    for (size_t i = 0; i < CHB_COUNT(locales); i++) {
        assert_non_null(setlocale(LC_NUMERIC, locales[i]));
        expect_text(cx, chb_string_from_double(cx, -1.5), "-1.5");
        expect_text(cx, chb_format_float(cx, 1250, TEXT("e"), 10, 2), "  1.25e+03");
        expect_parsed(cx, TEXT(" -1.5e1 apples"), -15, 7);
        expect_parsed(cx, TEXT("1,5"), 1, 1);
        expect_parsed(cx, TEXT("2.5.5"), 2.5, 3);
        expect_parsed(cx, TEXT("x.5"), 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_are_formatted_as_printf_does),
        TEST(reals_are_formatted_as_printf_does),
        TEST(reals_round_as_printf_does_on_both_sides_of_a_tie),
        TEST(a_huge_width_or_precision_is_an_exception),
        TEST(the_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
