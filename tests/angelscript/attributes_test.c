#include "support/attributes.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const char *parse(chb_arena *arena, const char *text, chb_attribute_list *list) {
    return chb_attributes_parse(arena, (chb_bytes){text, strlen(text)}, list);
}

static void arguments_have_their_kind_and_value(void **state) {
    (void)state;
    chb_arena arena = {0};
    chb_attribute_list list = {0};
    assert_null(
        parse(&arena, "Plain, All(-3, 0x10, 010, 1.5f, true, \"a,\\\"b\", f(1, 2), step = .25), Id = 'x'", &list));
    assert_int_equal(list.count, 3);
    assert_int_equal(list.items[0].argument_count, 0);
    const chb_argument *all = list.items[1].arguments;
    assert_int_equal(list.items[1].argument_count, 8);
    assert_true(all[0].kind == CHB_ARGUMENT_INTEGER && all[0].integer == -3 && all[0].number == -3);
    assert_true(all[1].integer == 16 && all[2].integer == 10);
    assert_true(all[3].kind == CHB_ARGUMENT_NUMBER && all[3].number == 1.5);
    assert_true(all[4].kind == CHB_ARGUMENT_BOOL && all[4].integer == 1);
    assert_string_equal(all[5].text, "a,\"b");
    assert_int_equal(all[6].kind, CHB_ARGUMENT_WORD);
    assert_string_equal(all[6].text, "f(1, 2)");
    assert_string_equal(all[7].name, "step");
    assert_true(all[7].number == 0.25);
    assert_string_equal(chb_attributes_find(list.items, list.count, "Id")->arguments[0].text, "x");
    chb_arena_free(&arena);
}

static void malformed_text_is_explained(void **state) {
    (void)state;
    static const char *const texts[] = {"1", "A B", "A(", "A(1,)", "A(\"x)", "A = ", "A([1)", "A(\"\\"};
    chb_arena arena = {0};
    for (size_t i = 0; i < CHB_COUNT(texts); i++) assert_non_null(parse(&arena, texts[i], &(chb_attribute_list){0}));
    chb_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arguments_have_their_kind_and_value),
                                       cmocka_unit_test(malformed_text_is_explained)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
