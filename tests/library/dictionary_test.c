#include "fixture.h"

/* Keys of many lengths, which differ only in their middle. */
static chb_string key_for(chb_context *cx, uint32_t number) {
    chb_string key = {0};
    for (uint32_t i = 0; i < number % 23; i++) chb_string_append(cx, &key, TEXT("<"));
    chb_string_append_uint64(cx, &key, number);
    for (uint32_t i = 0; i < number % 23; i++) chb_string_append(cx, &key, TEXT(">"));
    return key;
}

static void set_handle(chb_context *cx, chb_object *self, const chb_string *key, chb_object *object) {
    chb_dictionary_set(cx, self, key, &object, object->type, CHB_HANDLE);
}

static void keys_stay_in_the_order_of_insertion_through_any_changes(void **state) {
    enum { KEYS = 500 };
    chb_context *cx = *state;
    chb_object *dictionary = chb_dictionary_create(cx);
    int64_t added_at[KEYS] = {0}, found, latest = 0;
    uint64_t seed = 1;
    uint32_t size = 0;
    for (int64_t step = 1; step < 30000; step++) {
        uint32_t number = roll(&seed, KEYS);
        chb_string key = key_for(cx, number);
        found = 0;
        assert_int_equal(chb_dictionary_get_int64(dictionary, &key, &found), added_at[number] != 0);
        assert_int_equal(found, added_at[number]);
        if (found)
            assert_true(chb_dictionary_delete(cx, dictionary, &key));
        else
            chb_dictionary_set_int64(cx, dictionary, &key, &step);
        added_at[number] = found ? 0 : step;
        size = found ? size - 1 : size + 1;
        assert_int_equal(chb_dictionary_size(dictionary), size);
        chb_string_release(cx, &key);
    }
    const chb_dictionary_entry *entry;
    for (uint32_t position = 0; (entry = chb_dictionary_next(dictionary, &position)); size--) {
        assert_true(entry->value.as.integer > latest);
        latest = entry->value.as.integer;
    }
    assert_int_equal(size, 0);
    chb_release(cx, dictionary);
}

static void a_key_is_found_in_any_form(void **state) {
    chb_context *cx = *state;
    chb_object *dictionary = chb_dictionary_create(cx);
    chb_dictionary_place(cx, dictionary, TEXT("gold"));
    assert_true(chb_dictionary_exists(dictionary, &(chb_string)CHB_STRING_SHORT_LITERAL("gold")));
    assert_null(chb_dictionary_at(cx, dictionary, TEXT("gold\0")));
    expect_exception(cx, "Invalid access to non-existing value");
    chb_release(cx, dictionary);
}

static void a_failed_insertion_changes_nothing(void **state) {
    chb_context *cx = *state;
    chb_object *dictionary = chb_dictionary_create(cx);
    host_of(cx)->refuses = true;
    chb_dictionary_set_double(cx, dictionary, TEXT("speed"), &(double){1});
    expect_exception(cx, "Out of memory");
    assert_true(chb_dictionary_is_empty(dictionary));
    chb_release(cx, dictionary);
}

/* A class whose destructor fills a dictionary until it has moved, and then empties it. */
typedef struct meddler {
    chb_object object;
    chb_object *victim;
    int *destroyed;
} meddler;

static void meddle(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    (void)function, (void)result;
    meddler *self = (meddler *)arguments[0].object;
    for (int64_t i = 0; i < 100; i++) {
        chb_string key = chb_string_from_int64(cx, i);
        chb_dictionary_set_int64(cx, self->victim, &key, &i);
    }
    chb_dictionary_clear(cx, self->victim);
    ++*self->destroyed;
}

static const chb_type meddler_type;
static const chb_function meddler_destructor = {.invoke = meddle,
                                                .owner = &meddler_type,
                                                .parameters = &(chb_parameter){.type = &meddler_type},
                                                .parameter_count = 1,
                                                .result = {.type = &chb_void_type},
                                                .flags = CHB_FUNCTION_METHOD};
static const chb_type meddler_type = {
    .kind = CHB_KIND_CLASS, .size = sizeof(meddler), .name = "Meddler", .destructor = &meddler_destructor};

static void a_destructor_may_change_the_dictionary_that_drops_it(void **state) {
    chb_context *cx = *state;
    chb_object *dictionary = chb_dictionary_create(cx), *other = chb_dictionary_create(cx);
    int destroyed = 0;
    for (int way = 0; way < 5; way++) {
        meddler *object = (meddler *)chb_object_new(cx, &meddler_type);
        *object = (meddler){object->object, dictionary, &destroyed};
        set_handle(cx, dictionary, TEXT("key"), &object->object);
        chb_release(cx, &object->object);
        switch (way) {
        case 0: chb_dictionary_delete(cx, dictionary, TEXT("key")); break;
        case 1: chb_dictionary_clear(cx, dictionary); break;
        case 2: chb_dictionary_assign(cx, dictionary, other); break;
        case 3: chb_dictionary_set_int64(cx, dictionary, TEXT("key"), &(int64_t){1}); break;
        default: chb_dictionary_set(cx, dictionary, TEXT("key"), &other, &chb_dictionary_type, 0);
        }
        assert_int_equal(destroyed, way + 1);
        assert_true(chb_dictionary_is_empty(dictionary));
    }
    chb_release(cx, dictionary);
    chb_release(cx, other);
}

static void cycles_through_handles_and_copies_are_collected(void **state) {
    chb_context *cx = *state;
    chb_object *outer = chb_dictionary_create(cx), *inner = chb_dictionary_create(cx);
    set_handle(cx, inner, TEXT("outer"), outer);
    chb_dictionary_set(cx, outer, TEXT("copy"), &inner, &chb_dictionary_type, 0);
    set_handle(cx, outer, TEXT("self"), outer);
    chb_dictionary_set(cx, outer, TEXT("value"), chb_dictionary_find(outer, TEXT("self")), &chb_dictionary_value_type,
                       0);
    chb_release(cx, inner);
    chb_collect(cx);
    assert_int_equal(chb_dictionary_size(outer), 3);
    chb_release(cx, outer);
    chb_collect(cx);
    assert_int_equal(cx->live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(keys_stay_in_the_order_of_insertion_through_any_changes),
        TEST(a_key_is_found_in_any_form),
        TEST(a_failed_insertion_changes_nothing),
        TEST(a_destructor_may_change_the_dictionary_that_drops_it),
        TEST(cycles_through_handles_and_copies_are_collected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
