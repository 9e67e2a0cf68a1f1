#include "state/numbers.h"

#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct verdict {
    char text[200];
} verdict;

static void keep_message(void *user, const chb_diagnostic *diagnostic) {
    snprintf(user, sizeof(verdict), "%u:%u: %s", diagnostic->location.line, diagnostic->location.column,
             diagnostic->message);
}

static verdict judge(const char *text, size_t size) {
    verdict result = {"ok"};
    chb_diagnostics diagnostics = {.callback = keep_message, .user = &result};
    json_object *json;
    const bool ok = chb_json_parse((chb_bytes){text, size}, "a.json", &diagnostics, &json);
    assert_int_equal(diagnostics.error_count, !ok);
    json_object_put(json);
    return result;
}

#define expect(json, message) assert_string_equal(judge(json, sizeof(json) - 1).text, message)

static void files_as_people_save_them_are_read(void **state) {
    (void)state;
    expect("\xEF\xBB\xBF{\r\n\t\"caf\xC3\xA9\": [1, -2.5e3, true, null]\r\n}\r\n", "ok");
    expect("{\"a\": {\"a\": 1}, \"b\": {\"a\": \"it's \\\"a\\\": {\"}}", "ok");
    expect("[18446744073709551615, -9223372036854775808]", "ok");
    expect("12", "ok");
}

static void malformed_text_names_its_place_and_cause(void **state) {
    (void)state;
    expect("", "1:1: malformed JSON: the file is empty");
    expect("{\n \"a\": [1", "2:9: malformed JSON: the file ends too early");
    expect("{\n \"\xC3\xA9\": 1,\n}", "3:1: malformed JSON: a comma cannot follow the last item");
    expect("[\"\xC3\xA9\" // note\n]", "1:6: malformed JSON: comments are not allowed");
    expect("\xFF\xFE{\0}\0", "1:1: malformed JSON: the file is not UTF-8 text");
    expect("{}\0", "1:3: malformed JSON: the file is not UTF-8 text");
    expect("{} {}", "1:4: malformed JSON: unexpected character");
    expect("{'a': 1}", "1:2: JSON strings take double quotes");
}

static void nothing_is_changed_silently(void **state) {
    (void)state;
    expect("{\"a\": 1, \"b\": 2,\n \"\\u0061\": 3}", "2:2: the key \"a\" appears twice in this object");
    expect("{\"a\\u0000b\": 1}", "1:2: a key cannot hold \\u0000");
    expect("[18446744073709551616]", "1:2: this integer does not fit in 64 bits");
    expect("[-9223372036854775809]", "1:2: this integer does not fit in 64 bits");
    expect("[NaN]", "1:2: JSON has no NaN or infinity");
    expect("[-Infinity]", "1:2: JSON has no NaN or infinity");
}

static void deep_nesting_is_refused(void **state) {
    (void)state;
    static char text[100000];
    memset(text, '[', sizeof text);
    assert_non_null(strstr(judge(text, sizeof text).text, "it nests more than 256 deep"));
}

static void reals_are_written_with_the_fewest_digits(void **state) {
    (void)state;
    assert_string_equal(chb_number_to_text(&chb_float_type, &(float){1.6f}).text, "1.6");
    assert_string_equal(chb_number_to_text(&chb_float_type, &(float){100}).text, "100.0");
    assert_string_equal(chb_number_to_text(&chb_float_type, &(float){-0.0f}).text, "-0.0");
    assert_string_equal(chb_number_to_text(&chb_float_type, &(float){1e-45f}).text, "1e-45");
    assert_string_equal(chb_number_to_text(&chb_double_type, &(double){0.1 + 0.2}).text, "0.30000000000000004");
}

static void expect_round_trip(const chb_type *type, const chb_slot *number) {
    chb_arena arena = {0};
    json_object *written = chb_number_to_json(type, number);
    json_object *read = json_tokener_parse(json_object_to_json_string(written));
    chb_slot again = {0};
    assert_null(chb_number_from_json(&arena, type, read, &again));
    assert_memory_equal(&again, number, type->size);
    json_object_put(written);
    json_object_put(read);
}

static void every_real_returns_with_the_same_bits(void **state) {
    (void)state;
    chb_slot number = {.u64 = 1};
    for (int i = 0; i < 10000; i++) {
        number.u64 = number.u64 * 6364136223846793005u + 1442695040888963407u;
        if (!isnan(number.f32)) expect_round_trip(&chb_float_type, &number);
        if (!isnan(number.f64)) expect_round_trip(&chb_double_type, &number);
    }
    const float edges[] = {7.038531e-26f, 3.4028235e38f, -INFINITY, -0.0f};
    for (size_t i = 0; i < CHB_COUNT(edges); i++) expect_round_trip(&chb_float_type, &(chb_slot){.f32 = edges[i]});
    expect_round_trip(&chb_int64_type, &(chb_slot){.i64 = INT64_MIN});
    expect_round_trip(&chb_uint64_type, &(chb_slot){.u64 = UINT64_MAX});
}

static void the_locale_changes_no_number(void **state) {
    const char *const locales[] = {"comma", "wide", "C"};
    for (size_t i = 0; i < CHB_COUNT(locales); i++) {
        setenv("LOCPATH", LOCALE_FOLDER, 1);
        assert_non_null(setlocale(LC_NUMERIC, locales[i]));
        unsetenv("LOCPATH"); /* or glibc leaks it each time that json-c switches locale */
        reals_are_written_with_the_fewest_digits(state);
        expect_round_trip(&chb_double_type, &(chb_slot){.f64 = -1.25e-7});
    }
}

static bool fits(const chb_type *type, const char *text) {
    chb_arena arena = {0};
    json_object *json = json_tokener_parse(text);
    const bool ok = !chb_number_from_json(&arena, type, json, &(chb_slot){0});
    json_object_put(json);
    chb_arena_free(&arena);
    return ok;
}

static void a_number_must_fit_its_type(void **state) {
    (void)state;
    assert_true(fits(&chb_int8_type, "-128") && fits(&chb_uint8_type, "255") && fits(&chb_int32_type, "1e3"));
    assert_false(fits(&chb_int8_type, "128") || fits(&chb_uint8_type, "-1") || fits(&chb_int32_type, "1.5"));
    assert_true(fits(&chb_uint64_type, "\"18446744073709551615\""));
    assert_false(fits(&chb_uint64_type, "\"18446744073709551616\"") || fits(&chb_uint64_type, "\" 1\""));
    assert_false(fits(&chb_int64_type, "9223372036854775808") || fits(&chb_uint64_type, "9.7609144502797e18"));
    assert_false(fits(&chb_float_type, "1e39") || fits(&chb_double_type, "1e999") || fits(&chb_float_type, "\"1\""));
    assert_false(fits(&chb_bool_type, "1") || fits(&chb_int32_type, "true") || fits(&chb_int32_type, "\"1\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_are_read),
        cmocka_unit_test(malformed_text_names_its_place_and_cause),
        cmocka_unit_test(nothing_is_changed_silently),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(reals_are_written_with_the_fewest_digits),
        cmocka_unit_test(every_real_returns_with_the_same_bits),
        cmocka_unit_test(the_locale_changes_no_number),
        cmocka_unit_test(a_number_must_fit_its_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
