#include "core_fixture.h"

static const chb_site outer_site = {"main", "game.as", 9, NULL}, inner_site = {"hit", "enemy.as", 3, &outer_site};

static void a_report_starts_with_the_place_and_lists_inlined_calls(void **state) {
    host *h = *state;
    chb_raise_fault(h->cx, CHB_FAULT_NULL);
    chb_raise(h->cx, "a second exception is ignored");
    chb_trace(h->cx, &inner_site);
    chb_report_exception(h->cx);
    assert_string_equal(h->reports, "enemy.as:3: Null pointer access\n  at hit (enemy.as:3)\n  at main (game.as:9)\n");
    assert_false(h->cx->failed);
}

static void a_deep_trace_is_cut_short(void **state) {
    host *h = *state;
    chb_raise_fault(h->cx, CHB_FAULT_INDEX);
    for (int i = 0; i < CHB_TRACE_CAPACITY + 1000; i++) chb_trace(h->cx, &outer_site);
    chb_report_exception(h->cx);
    assert_non_null(strstr(h->reports, "  and 1000 more\n"));
}

static void a_message_may_hold_zero_bytes_and_outlasts_the_catch(void **state) {
    chb_context *cx = ((host *)*state)->cx;
    chb_raise_bytes(cx, "a\0b", 3);
    assert_true(chb_catch(cx));
    chb_raise_bytes(cx, cx->exception.message, cx->exception.message_size);
    assert_int_equal(cx->exception.message_size, 3);
    assert_memory_equal(cx->exception.message, "a\0b", 4);
}

static void raising_needs_no_memory(void **state) {
    host *h = *state;
    h->failing_allocation = 1;
    chb_raise(h->cx, "thrown");
    chb_trace(h->cx, &outer_site);
    chb_report_exception(h->cx);
    assert_string_equal(h->reports, "game.as:9: Out of memory\n  at main (game.as:9)\n");
}

static void spin_and_catch(chb_context *cx) {
    do
        while (chb_poll(cx)) continue;
    while (chb_catch(cx));
}

static void spin_in_destructor(chb_context *cx, node *self) {
    (void)self;
    spin_and_catch(cx);
}

static void breed(chb_context *cx, node *self) { self->next = &new_node(cx, 0)->object; }

CHB_THUNK(invoke_spin, spin_and_catch(cx))
CHB_THUNK(invoke_poll, chb_poll(cx))
CHB_THUNK(invoke_drop_nodes, while (chb_poll(cx)) drop(cx, new_node(cx, 0)))

static void a_time_out_cannot_be_caught_and_ends_with_its_call(void **state) {
    (void)state;
    host h;
    chb_context *cx = start(&h, (chb_context_desc){.timeout_ms = 5});
    assert_false(chb_call(cx, &(chb_function){.invoke = invoke_spin}, NULL, NULL));
    chb_report_exception(cx);
    assert_string_equal(h.reports, "The call timed out after 5 ms\n");
    assert_int_equal(h.clock_readings, 6);
    for (int i = 0; i < 2 * CHB_FUEL; i++)
        assert_true(chb_call(cx, &(chb_function){.invoke = invoke_poll}, NULL, NULL));
    assert_int_equal(h.clock_readings, 6);
    stop(&h);
}

CHB_THUNK(invoke_slow_loop, while (chb_poll(cx)) host_of(cx)->time += 1000)

static void a_loop_over_a_slow_host_function_is_stopped_soon_after_its_time(void **state) {
    (void)state;
    host h;
    chb_context *cx = start(&h, (chb_context_desc){.timeout_ms = 1000});
    assert_false(chb_call(cx, &(chb_function){.invoke = invoke_slow_loop}, NULL, NULL));
    assert_in_range(h.time / 1000, 1000, 1200);
    stop(&h);
}

static void destructors_cannot_outlast_a_time_out(void **state) {
    (void)state;
    void (*const destructors[])(chb_context *, node *) = {spin_in_destructor, breed};
    for (size_t i = 0; i < CHB_COUNT(destructors); i++) {
        host h;
        chb_context *cx = start(&h, (chb_context_desc){.timeout_ms = 2});
        h.on_destruct = destructors[i];
        assert_false(chb_call(cx, &(chb_function){.invoke = invoke_drop_nodes}, NULL, NULL));
        assert_true(cx->timed_out);
        stop(&h);
    }
}

static void recurse(chb_context *cx, size_t *depth) {
    if (!chb_check_stack(cx)) return;
    node *local = new_node(cx, 0);
    ++*depth;
    recurse(cx, depth);
    drop(cx, local);
}

CHB_THUNK(invoke_recurse, recurse(cx, a[0].address))

static void endless_recursion_fails_and_still_runs_every_destructor(void **state) {
    host *h = *state;
    size_t depth = 0;
    assert_false(chb_call(h->cx, &(chb_function){.invoke = invoke_recurse}, &(chb_slot){.address = &depth}, NULL));
    expect_exception(h->cx, "Stack overflow");
    assert_true(depth > 1000);
    assert_int_equal(h->destructor_count, depth);
}

static size_t fill_and_empty(chb_context *cx, size_t size) {
    size_t count = 0;
    void *last = NULL;
    for (void **block; (block = chb_allocate(cx, size)); last = block, count++) *block = last;
    expect_exception(cx, "Out of memory");
    for (void *previous; last; last = previous) {
        previous = *(void **)last;
        chb_free(cx, last, size);
    }
    return count * size;
}

static void memory_stays_within_its_limit_and_serves_any_size_again(void **state) {
    (void)state;
    enum { LIMIT = 1 << 20 };
    host h;
    chb_context *cx = start(&h, (chb_context_desc){.memory_limit = LIMIT});
    for (size_t size = 16; size <= 1024; size *= 4) assert_in_range(fill_and_empty(cx, size), LIMIT / 10 * 9, LIMIT);
    assert_true(h.peak_bytes <= LIMIT);
    stop(&h);
}

static const chb_field two_globals[] = {{.type = &node_type, .flags = CHB_HANDLE},
                                        {.type = &node_type, .offset = sizeof(void *)}};
static const chb_module module = {.globals = two_globals, .global_count = 2, .globals_size = 2 * sizeof(void *)};

static void refill_first_global(chb_context *cx, node *self) {
    node **globals = (node **)chb_module_globals(cx, &module);
    if (!globals[0]) globals[0] = new_node(cx, self->id + 10);
}

static void globals_are_released_in_order_even_if_destructors_refill_them(void **state) {
    (void)state;
    host h;
    chb_context *cx = start(&h, (chb_context_desc){0});
    assert_true(chb_module_attach(cx, &module));
    node **globals = (node **)chb_module_globals(cx, &module);
    globals[0] = new_node(cx, 1);
    globals[1] = new_node(cx, 2);
    h.on_destruct = refill_first_global;
    stop(&h);
    assert_memory_equal(h.destructed, ((int32_t[]){1, 2, 11, 21}), 4 * sizeof(int32_t));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_report_starts_with_the_place_and_lists_inlined_calls),
        TEST(a_deep_trace_is_cut_short),
        TEST(a_message_may_hold_zero_bytes_and_outlasts_the_catch),
        TEST(raising_needs_no_memory),
        TEST(a_time_out_cannot_be_caught_and_ends_with_its_call),
        TEST(a_loop_over_a_slow_host_function_is_stopped_soon_after_its_time),
        TEST(destructors_cannot_outlast_a_time_out),
        TEST(endless_recursion_fails_and_still_runs_every_destructor),
        TEST(memory_stays_within_its_limit_and_serves_any_size_again),
        TEST(globals_are_released_in_order_even_if_destructors_refill_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
