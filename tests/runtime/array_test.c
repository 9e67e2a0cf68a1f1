#include "core_fixture.h"

#include <math.h>

static const chb_type ints_type = ARRAY_OF(chb_int32_type, CHB_KIND_INT32, 0, 4, 0);
static const chb_type doubles_type = ARRAY_OF(chb_double_type, CHB_KIND_DOUBLE, 0, 8, 0);
static const chb_type objects_type = ARRAY_OF(node_type, CHB_KIND_CLASS, 0, sizeof(void *), CHB_TYPE_CYCLIC);

static void *items_of(chb_object *array) { return ((chb_array *)array)->items; }

static chb_object *keep_array(host *h, const chb_type *type, const void *items, uint32_t length) {
    h->kept = chb_array_unfilled(h->cx, type, length);
    memcpy(items_of(h->kept), items, length * type->element_size);
    return h->kept;
}

static void an_argument_may_lie_in_the_array_itself(void **state) {
    host *h = *state;
    chb_object *array = keep_array(h, &ints_type, (int32_t[]){1, 2}, 2);
    chb_array_insert_last(h->cx, array, &ints_type, items_of(array));
    chb_array_insert_at(h->cx, array, &ints_type, 0, (int32_t *)items_of(array) + 1);
    chb_array_insert_array(h->cx, array, &ints_type, 1, array);
    assert_int_equal(chb_array_length(array), 8);
    assert_memory_equal(items_of(array), ((int32_t[]){2, 2, 1, 2, 1, 1, 2, 1}), 8 * sizeof(int32_t));
}

static void a_size_or_range_past_the_limits_changes_nothing(void **state) {
    host *h = *state;
    chb_object *array = keep_array(h, &ints_type, (int32_t[]){2, 1}, 2);
    chb_array_resize(h->cx, array, &ints_type, 1073741822);
    expect_exception(h->cx, "Too large array size");
    chb_array_sort_ascending_range(h->cx, array, &ints_type, 1, UINT32_MAX);
    expect_exception(h->cx, "Index out of bounds");
    chb_array_remove_range(h->cx, array, &ints_type, 1, UINT32_MAX);
    assert_int_equal(chb_array_length(array), 1);
    assert_int_equal(*(int32_t *)items_of(array), 2);
}

static void a_queue_moves_each_element_a_few_times_and_does_not_grow(void **state) {
    enum { LENGTH = 1000, STEPS = 50 * LENGTH };
    host *h = *state;
    chb_object *queue = h->kept = chb_array_unfilled(h->cx, &ints_type, LENGTH);
    int moves = 0;
    for (int32_t step = 0; step < STEPS; step++) {
        const uintptr_t second = (uintptr_t)((int32_t *)items_of(queue) + 1);
        assert_int_equal(*(int32_t *)items_of(queue), step < LENGTH ? 0 : step - LENGTH);
        chb_array_remove_at(h->cx, queue, &ints_type, 0);
        chb_array_insert_last(h->cx, queue, &ints_type, &step);
        moves += (uintptr_t)items_of(queue) != second;
    }
    assert_in_range(moves, 1, 4 * STEPS / LENGTH);
    assert_in_range(h->cx->live_bytes, 0, 3 * LENGTH * sizeof(int32_t));
}

static void sorting_reals_matches_an_insertion_sort_bit_for_bit(void **state) {
    host *h = *state;
    enum { COUNT = 600 };
    const double values[] = {0.0, -0.0, 1.5, -2.0, 7.0};
    double expected[COUNT];
    uint32_t seed = 1;
    for (int i = 0; i < COUNT; i++) expected[i] = i % 97 ? values[roll(&seed, CHB_COUNT(values))] : NAN;
    chb_array_sort_descending(h->cx, keep_array(h, &doubles_type, expected, COUNT), &doubles_type);
    for (int i = 1, j; i < COUNT; i++) {
        double moving = expected[i];
        for (j = i; j && moving > expected[j - 1]; j--) expected[j] = expected[j - 1];
        expected[j] = moving;
    }
    assert_memory_equal(items_of(h->kept), expected, sizeof expected);
}

static size_t comparisons;

static bool by_thousands(const int32_t *a, const int32_t *b) {
    comparisons++;
    return *a / 1000 < *b / 1000;
}

static bool shrink_and_lie(chb_context *cx) {
    chb_array_resize(cx, host_of(cx)->kept, &ints_type, 3);
    return comparisons++ % 3;
}

CHB_THUNK(invoke_by_thousands, *(bool *)result = by_thousands(a[0].address, a[1].address))
CHB_THUNK(invoke_shrink_and_lie, *(bool *)result = shrink_and_lie(cx))

static void sort_kept_array(host *h, chb_invoke *invoke) {
    chb_function less = *chb_array_less_type.signature;
    less.invoke = invoke;
    chb_object *delegate = chb_delegate_create(h->cx, &chb_array_less_type, &less, NULL);
    comparisons = 0;
    chb_array_sort(h->cx, h->kept, &ints_type, delegate, 0, UINT32_MAX);
    drop(h->cx, delegate);
}

static void a_callback_orders_ties_as_a_selection_sort_but_in_few_calls(void **state) {
    host *h = *state;
    enum { COUNT = 999 };
    int32_t expected[COUNT];
    uint32_t seed = 2;
    for (int i = 0; i < COUNT; i++) expected[i] = (int32_t)roll(&seed, 20) * 1000 + i;
    keep_array(h, &ints_type, expected, COUNT);
    sort_kept_array(h, invoke_by_thousands);
    assert_in_range(comparisons, COUNT, 21 * COUNT);
    for (int i = 0; i < COUNT; i++) {
        int least = i;
        for (int j = i + 1; j < COUNT; j++) least = by_thousands(&expected[j], &expected[least]) ? j : least;
        int32_t held = expected[i];
        expected[i] = expected[least];
        expected[least] = held;
    }
    assert_memory_equal(items_of(h->kept), expected, sizeof expected);
}

static void a_callback_may_shrink_the_array_that_it_sorts(void **state) {
    host *h = *state;
    keep_array(h, &ints_type, (int32_t[100]){3, 2, 1}, 100);
    sort_kept_array(h, invoke_shrink_and_lie);
    assert_int_equal(chb_array_length(h->kept), 3);
    assert_memory_equal(items_of(h->kept), ((int32_t[]){3, 2, 1}), 3 * sizeof(int32_t));
}

static void null_handles_sort_first(void **state) {
    host *h = *state;
    h->kept = chb_array_create(h->cx, &handles_type);
    for (int i = 0; i < 300; i++) append(h->cx, h->kept, i % 3 ? new_node(h->cx, 1000 - 3 * i) : NULL);
    chb_array_sort_ascending(h->cx, h->kept, &handles_type);
    for (int i = 0; i < 100; i++) assert_null(node_at(h->kept, i));
    for (int i = 101; i < 300; i++) assert_true(node_at(h->kept, i - 1)->id / 10 <= node_at(h->kept, i)->id / 10);
}

static void removed_objects_are_destroyed_first_to_last(void **state) {
    host *h = *state;
    h->kept = chb_array_create(h->cx, &handles_type);
    for (int i = 0; i < 6; i++) append(h->cx, h->kept, new_node(h->cx, i));
    chb_array_remove_range(h->cx, h->kept, &handles_type, 1, 3);
    assert_memory_equal(h->destructed, ((int32_t[]){1, 2, 3, 0}), 4 * sizeof(int32_t));
    assert_int_equal(node_at(h->kept, 1)->id, 4);
    assert_int_equal(node_at(h->kept, 2)->id, 5);
}

/* Empties the array, moves its storage, and gives up the last reference to it. */
static void wreck_array(chb_context *cx, node *self) {
    (void)self;
    chb_object *array = host_of(cx)->kept;
    if (!array) return;
    host_of(cx)->kept = NULL;
    chb_array_resize(cx, array, &objects_type, 0);
    chb_array_reserve(cx, array, &objects_type, 1000);
    drop(cx, array);
}

static void an_elements_hook_may_wreck_the_array(void **state) {
    host *h = *state;
    chb_context *cx = h->cx;
    chb_object *other = chb_array_create_sized(cx, &objects_type, 9);
    h->on_destruct = h->on_assign = wreck_array;
    for (int operation = 0; operation < 5; operation++) {
        chb_object *array = h->kept = chb_array_create_sized(cx, &objects_type, 8);
        if (operation == 0) chb_array_remove_range(cx, array, &objects_type, 1, 5);
        if (operation == 1) chb_array_remove_at(cx, array, &objects_type, 2);
        if (operation == 2) chb_array_insert_at(cx, array, &objects_type, 7, items_of(array));
        if (operation == 3) chb_array_insert_array(cx, array, &objects_type, 7, array);
        if (operation == 4) chb_array_assign(cx, array, &objects_type, other);
        assert_null(h->kept);
        assert_false(cx->failed);
    }
    drop(cx, other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_argument_may_lie_in_the_array_itself),
        TEST(a_size_or_range_past_the_limits_changes_nothing),
        TEST(a_queue_moves_each_element_a_few_times_and_does_not_grow),
        TEST(sorting_reals_matches_an_insertion_sort_bit_for_bit),
        TEST(a_callback_orders_ties_as_a_selection_sort_but_in_few_calls),
        TEST(a_callback_may_shrink_the_array_that_it_sorts),
        TEST(null_handles_sort_first),
        TEST(removed_objects_are_destroyed_first_to_last),
        TEST(an_elements_hook_may_wreck_the_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
