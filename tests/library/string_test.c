#include "fixture.h"

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static void every_form_of_a_text_is_equal(void **state) {
    chb_context *cx = *state;
    for (size_t length = 0; length < 40; length++) {
        const char *text = alphabet + sizeof alphabet - 1 - length;
        chb_string made = chb_string_from_text(cx, text), constant = chb_string_constant(text, length);
        chb_string longer = chb_string_from_text(cx, text - 1);
        assert_true(chb_string_equals(&made, &constant));
        assert_false(chb_string_equals(&made, &longer));
        expect_text(cx, made, text);
        expect_text(cx, longer, text - 1);
    }
    assert_true(chb_string_equals(TEXT("door"), &(chb_string)CHB_STRING_SHORT_LITERAL("door")));
    assert_true(chb_string_equals(TEXT(""), &(chb_string){0}));
}

typedef struct twin {
    chb_string string;
    char text[512];
    uint32_t length;
} twin;

static void splice(twin *self, uint32_t at, uint32_t removed, const char *bytes, uint32_t count) {
    memmove(self->text + at + count, self->text + at + removed, self->length - at - removed + 1);
    memcpy(self->text + at, bytes, count);
    self->length += count - removed;
}

static void edit(chb_context *cx, twin *self, const twin *source, uint64_t *seed) {
    const twin other = *source; /* its string is lent without a count, as the optimiser does it */
    uint32_t at = roll(seed, self->length + 1), count = roll(seed, self->length - at + 1), added = roll(seed, 20);
    switch (self->length > 100 ? 0 : roll(seed, 8)) {
    case 0:
        chb_string_erase(cx, &self->string, at, (int32_t)count);
        splice(self, at, count, "", 0);
        break;
    case 1:
        chb_string_append(cx, &self->string, added % 2 ? &source->string : &other.string);
        splice(self, self->length, 0, other.text, other.length);
        break;
    case 2:
        chb_string_insert(cx, &self->string, at, added % 2 ? &source->string : &other.string);
        splice(self, at, 0, other.text, other.length);
        break;
    case 3:
        chb_string_replace(cx, &self->string, chb_string_substr(cx, &self->string, at, (int32_t)count));
        splice(self, 0, at, "", 0);
        splice(self, count, self->length - count, "", 0);
        break;
    case 4:
        chb_string_assign(cx, &self->string, &source->string);
        splice(self, 0, self->length, other.text, other.length);
        break;
    case 5:
        chb_string_replace(cx, &self->string, chb_string_add(cx, &other.string, &self->string));
        splice(self, 0, 0, other.text, other.length);
        break;
    case 6:
        if (at < self->length) *chb_string_writable_at(cx, &self->string, at) = self->text[at] = '#';
        break;
    default:
        chb_string_append_bytes(cx, &self->string, alphabet, added);
        splice(self, self->length, 0, alphabet, added);
    }
}

static void edits_agree_with_plain_arrays_and_never_reach_a_copy(void **state) {
    chb_context *cx = *state;
    twin twins[3] = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 50000; step++) {
        twin *self = &twins[roll(&seed, 3)];
        edit(cx, self, &twins[roll(&seed, 3)], &seed);
        for (twin *each = twins; each < twins + 3; each++) {
            chb_string expected = chb_string_constant(each->text, each->length);
            assert_true(chb_string_equals(&each->string, &expected));
            assert_string_equal(chb_string_text(&each->string), each->text);
        }
    }
    for (int i = 0; i < 3; i++) chb_string_release(cx, &twins[i].string);
}

static void writing_to_a_constant_changes_a_copy(void **state) {
    chb_context *cx = *state;
    chb_string text = CHB_STRING_LITERAL("a constant that is long");
    *chb_string_writable_at(cx, &text, 0) = 'A';
    assert_null(chb_string_writable_at(cx, &text, 23));
    expect_exception(cx, "Out of range");
    expect_text(cx, text, "A constant that is long");
}

static void running_out_of_memory_leaves_the_receiver_as_it_was(void **state) {
    chb_context *cx = *state;
    chb_string text = CHB_STRING_LITERAL("a constant that is long");
    chb_string_resize(cx, &text, UINT32_MAX);
    expect_exception(cx, "Out of memory");
    host_of(cx)->refuses = true;
    chb_string_append(cx, &text, &text);
    expect_exception(cx, "Out of memory");
    chb_string_insert(cx, &text, 1, &text);
    expect_exception(cx, "Out of memory");
    assert_null(chb_string_writable_at(cx, &text, 0));
    expect_exception(cx, "Out of memory");
    expect_text(cx, text, "a constant that is long");
}

static void join_undoes_split_for_any_number_of_parts(void **state) {
    chb_context *cx = *state;
    chb_string text = {0};
    for (uint32_t count = 1; count < 300; count++) {
        chb_string_append_bytes(cx, &text, alphabet, count % 19);
        chb_object *parts = chb_string_split(cx, &text, TEXT(", "));
        assert_int_equal(((chb_array *)parts)->length, count);
        expect_text(cx, chb_string_join(cx, parts, TEXT(", ")), chb_string_text(&text));
        chb_release(cx, parts);
        chb_string_append(cx, &text, TEXT(", "));
    }
    assert_null(chb_string_split(cx, &text, TEXT("")));
    expect_exception(cx, "Cannot split at an empty delimiter");
    chb_string_release(cx, &text);
}

static void split_finds_a_byte_at_any_position(void **state) {
    chb_context *cx = *state;
    uint64_t seed = 1;
    char text[300];
    for (uint32_t length = 0; length < sizeof text; length++) {
        uint32_t count = 1;
        for (uint32_t i = 0; i < length; i++) count += (text[i] = ",-\xac"[roll(&seed, 1 + length % 3)]) == ',';
        text[length] = '\0';
        chb_string whole = chb_string_constant(text, length);
        chb_object *parts = chb_string_split(cx, &whole, TEXT(","));
        assert_int_equal(((chb_array *)parts)->length, count);
        expect_text(cx, chb_string_join(cx, parts, TEXT(",")), text);
        chb_release(cx, parts);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_form_of_a_text_is_equal),        TEST(edits_agree_with_plain_arrays_and_never_reach_a_copy),
        TEST(writing_to_a_constant_changes_a_copy), TEST(running_out_of_memory_leaves_the_receiver_as_it_was),
        TEST(split_finds_a_byte_at_any_position),   TEST(join_undoes_split_for_any_number_of_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
