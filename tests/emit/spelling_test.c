#include "emit/names.h"
#include "emit/spelling.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static int set_up(void **state) { return !(*state = calloc(1, sizeof(chb_arena))); }

static int tear_down(void **state) {
    chb_arena_free(*state);
    free(*state);
    return 0;
}

static void integers_wrap_to_their_type_and_keep_it(void **state) {
    assert_string_equal(emit_number(*state, &chb_int8_type, 200), "-56");
    assert_string_equal(emit_number(*state, &chb_uint32_type, UINT64_MAX), "4294967295u");
    assert_string_equal(emit_number(*state, &chb_int32_type, 0x80000000), "INT32_MIN");
    assert_string_equal(emit_number(*state, &chb_int64_type, (uint64_t)1 << 63), "INT64_MIN");
    assert_string_equal(emit_number(*state, &chb_int64_type, (uint64_t)-5), "-INT64_C(5)");
}

static void every_finite_real_reads_back_exactly(void **state) {
    uint64_t bits = 1;
    for (int i = 0; i < 5000; i++, bits = bits * 6364136223846793005u + 1442695040888963407u) {
        chb_slot wide = {.f64 = strtod(emit_number(*state, &chb_double_type, bits), NULL)};
        if (~bits >> 52 & 0x7ff) assert_int_equal(wide.u64, bits);
        uint32_t half = (uint32_t)(bits >> 32);
        chb_slot narrow = {.f32 = strtof(emit_number(*state, &chb_float_type, half), NULL)};
        if (~half >> 23 & 0xff) assert_int_equal(narrow.u32, half);
    }
}

static void special_reals_keep_their_bits(void **state) {
    assert_string_equal(emit_number(*state, &chb_float_type, 0x3dcccccd), "0.1f");
    assert_string_equal(emit_number(*state, &chb_float_type, 0x80000000), "-0.0f");
    assert_string_equal(emit_number(*state, &chb_float_type, 0xffc00001), "chb_f32_of_bits(0xffc00001u)");
    assert_string_equal(emit_number(*state, &chb_double_type, (uint64_t)0x7ff << 52),
                        "chb_f64_of_bits(UINT64_C(0x7ff0000000000000))");
}

static void a_decimal_comma_never_reaches_the_c(void **state) {
    setenv("LOCPATH", LOCALE_FOLDER, 1);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    unsetenv("LOCPATH");
    const char *text = emit_stored_number(*state, &chb_float_type, &(float){1.6f});
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_string_equal(text, "1.6f");
}

static void text_stays_text(void **state) {
    static const char bytes[] = "\"\\?\?\?/\0"
                                "7\xe9\n";
    assert_string_equal(emit_string_literal(*state, (chb_bytes){bytes, sizeof bytes - 1}),
                        "\"\\\"\\\\?\\?\\?/\\0007\\351\\n\"");
    assert_string_equal(emit_comment_text(*state, "a*/b\n/*?\?/"), "a_/b_/__?/");
}

static void names_avoid_keywords_macros_and_each_other(void **state) {
    chb_map reserved = {0};
    emit_reserve_names(*state, &reserved, NULL, 0);
    emit_scope scope = {.arena = *state, .reserved = &reserved};
    const char *const cases[][2] = {
        {"speed", "speed"},
        {"speed", "speed_2"},
        {"speed_2", "speed_2_2"},
        {"speed", "speed_3"},
        {"struct", "struct_"},
        {"EOF", "EOF_"},
        {"size_t", "size_t_"},
        {"__LINE__", "LINE_"},
        {"cx", "cx_"},
        {"_", "my_"},
        {"chb_poll", "my_chb_poll"},
        {"scripted", "scripted"},
        {"ui::count", "ui_count"},
    };
    for (size_t i = 0; i < CHB_COUNT(cases); i++)
        assert_string_equal(emit_claim_plain_name(&scope, cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_wrap_to_their_type_and_keep_it),
        cmocka_unit_test(every_finite_real_reads_back_exactly),
        cmocka_unit_test(special_reals_keep_their_bits),
        cmocka_unit_test(a_decimal_comma_never_reaches_the_c),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(names_avoid_keywords_macros_and_each_other),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
