#include "core_fixture.h"

#include <cherub/dictionary.h>

static const chb_function method = {invoke_destruct, .flags = CHB_FUNCTION_METHOD, CHB_PARAMETERS(NODE("self"))};

static void a_destructor_runs_before_the_fields_go_last_to_first(void **state) {
    host *h = *state;
    node *root = new_node(h->cx, 1);
    root->next = &new_node(h->cx, 5)->object;
    root->other = &new_node(h->cx, 4)->object;
    root->children = chb_array_create(h->cx, &handles_type);
    append(h->cx, root->children, new_node(h->cx, 2));
    append(h->cx, root->children, new_node(h->cx, 3));
    drop(h->cx, root);
    assert_memory_equal(h->destructed, ((int32_t[]){1, 2, 3, 4, 5, 0}), 6 * sizeof(int32_t));
}

static void resurrect(chb_context *cx, node *self) { host_of(cx)->kept = shared(self); }

static void a_resurrected_object_is_whole_and_is_not_destructed_again(void **state) {
    host *h = *state;
    node *phoenix = new_node(h->cx, 1);
    phoenix->next = &new_node(h->cx, 2)->object;
    chb_weakref weak = chb_weakref_create(h->cx, &phoenix->object);
    h->on_destruct = resurrect;
    drop(h->cx, phoenix);
    h->on_destruct = NULL;
    assert_int_equal(((node *)phoenix->next)->id, 2);
    assert_null(chb_weakref_get(h->cx, &weak));
    chb_weakref_release(h->cx, &weak);
    drop(h->cx, h->kept);
    h->kept = NULL;
    assert_int_equal(h->destructor_count, 2);
}

static void throw_inner(chb_context *cx, node *self) {
    (void)self;
    chb_raise(cx, "inner");
}

static void a_destructors_exception_is_reported_and_keeps_the_pending_one(void **state) {
    host *h = *state;
    node *grumpy = new_node(h->cx, 1);
    h->on_destruct = throw_inner;
    chb_raise(h->cx, "outer");
    drop(h->cx, grumpy);
    assert_string_equal(h->reports, "inner\n  in a destructor, so it does not reach the caller\n");
    expect_exception(h->cx, "outer");
}

static chb_object *wrap(chb_context *cx, chb_object *inner, int way) {
    chb_object *wrapper;
    if (way == 0) {
        append(cx, wrapper = chb_array_create(cx, &handles_type), (node *)shared(inner));
    } else if (way == 1) {
        chb_dictionary_set(cx, wrapper = chb_dictionary_create(cx), &(chb_string){0}, &inner, &node_type, CHB_HANDLE);
    } else {
        wrapper = chb_delegate_create(cx, &chb_array_less_type, &method, inner);
    }
    drop(cx, inner);
    return wrapper;
}

static void a_chain_of_a_million_objects_is_freed_on_a_small_stack(void **state) {
    host *h = *state;
    node *head = new_node(h->cx, 0);
    for (int i = 1; i < 500000; i++) {
        chb_object *tail = wrap(h->cx, &head->object, i % 3);
        (head = new_node(h->cx, i))->other = tail;
    }
    drop(h->cx, head);
    assert_int_equal(h->destructor_count, 500000);
    assert_string_equal(h->reports, "");
}

static void weak_references_follow_their_own_objects(void **state) {
    chb_context *cx = ((host *)*state)->cx;
    enum { COUNT = 500 };
    node *nodes[COUNT];
    chb_weakref weak[COUNT];
    for (int i = 0; i < COUNT; i++) weak[i] = chb_weakref_create(cx, &(nodes[i] = new_node(cx, i))->object);
    for (int i = 0; i < COUNT; i += 2) drop(cx, nodes[i]);
    for (int i = 0; i < COUNT; i++) {
        chb_object *strong = chb_weakref_get(cx, &weak[i]);
        assert_ptr_equal(strong, i % 2 ? nodes[i] : NULL);
        chb_weakref_release(cx, &weak[i]);
        drop(cx, strong);
        drop(cx, strong);
    }
}

static void a_postponed_release_happens_when_the_hosts_call_ends(void **state) {
    host *h = *state;
    chb_enter(h->cx);
    for (int i = 0; i < 20; i++) chb_release_later(h->cx, &new_node(h->cx, i)->object);
    assert_int_equal(h->destructor_count, 0);
    chb_leave(h->cx);
    assert_int_equal(h->destructor_count, 20);
}

static void only_types_that_can_lead_into_a_cycle_are_cyclic(void **state) {
    (void)state;
    enum { LEAF, LEAVES, HOLDER, PARENT, CHILD, LIST, TYPE_COUNT };
    chb_type types[TYPE_COUNT], *list[TYPE_COUNT];
    for (int i = 0; i < TYPE_COUNT; i++) *(list[i] = &types[i]) = (chb_type){.kind = CHB_KIND_CLASS, .field_count = 1};
    types[LEAF].fields = &(chb_field){.type = &chb_int32_type};
    types[LEAVES] = (chb_type){.kind = CHB_KIND_ARRAY, .flags = CHB_TYPE_CYCLIC, .element = &types[LEAF]};
    types[HOLDER].fields = &(chb_field){.type = &types[LEAVES]};
    types[PARENT].fields = &(chb_field){.type = &types[HOLDER]};
    types[CHILD].parent = &types[PARENT];
    types[CHILD].fields = &(chb_field){.type = &types[LIST]};
    types[LIST] = (chb_type){.kind = CHB_KIND_ARRAY, .element = &types[PARENT]};
    uint32_t scratch[CHB_CYCLIC_SCRATCH(TYPE_COUNT)];
    chb_types_find_cyclic(list, TYPE_COUNT, scratch);
    for (int i = 0; i < TYPE_COUNT; i++)
        assert_int_equal(types[i].flags, i >= CHILD ? CHB_TYPE_CYCLIC : i == LEAF ? CHB_TYPE_PLAIN : 0);
}

static const chb_type objects_type = ARRAY_OF(node_type, CHB_KIND_CLASS, 0, sizeof(void *), CHB_TYPE_CYCLIC);

static void use_everything(chb_context *cx) {
    chb_object *array = chb_array_create_sized(cx, &objects_type, 20), *delegate = NULL;
    chb_weakref weak = {NULL};
    if (!cx->failed) chb_array_insert_array(cx, array, &objects_type, 3, array);
    if (!cx->failed) chb_array_insert_last(cx, array, &objects_type, ((chb_array *)array)->items);
    if (!cx->failed) chb_array_sort_descending(cx, array, &objects_type);
    if (!cx->failed) weak = chb_weakref_create(cx, &node_at(array, 0)->object);
    if (!cx->failed) delegate = chb_delegate_create(cx, &chb_array_less_type, &method, &node_at(array, 1)->object);
    if (delegate) node_at(array, 1)->other = delegate;
    chb_collect(cx);
    chb_weakref_release(cx, &weak);
    drop(cx, array);
}

static void any_allocation_may_fail_without_a_leak(void **state) {
    (void)state;
    size_t failing = 1;
    for (bool has_failed = true; has_failed; failing++) {
        host h;
        chb_context *cx = start(&h, (chb_context_desc){.unpooled = true});
        h.failing_allocation = h.allocations + failing;
        use_everything(cx);
        has_failed = h.allocations >= h.failing_allocation;
        if (cx->failed) expect_exception(cx, "Out of memory");
        stop(&h);
    }
    assert_true(failing > 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_destructor_runs_before_the_fields_go_last_to_first),
        TEST(a_resurrected_object_is_whole_and_is_not_destructed_again),
        TEST(a_destructors_exception_is_reported_and_keeps_the_pending_one),
        TEST(a_chain_of_a_million_objects_is_freed_on_a_small_stack),
        TEST(weak_references_follow_their_own_objects),
        TEST(a_postponed_release_happens_when_the_hosts_call_ends),
        TEST(only_types_that_can_lead_into_a_cycle_are_cyclic),
        TEST(any_allocation_may_fail_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
