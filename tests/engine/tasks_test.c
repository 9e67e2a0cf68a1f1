/* Coroutines, timers, tweens and events in a host that has no world. */
#include "host_fixture.h"
#include "relay_scripts.h"
#include "task_scripts.h"

static chb_status start(host *self, bool unpooled) {
    chb_engine_desc desc = host_describe(self);
    desc.fixed_seconds = true;
    desc.unpooled = unpooled;
    self->engine = chb_engine_create(&desc);
    return chb_engine_load(self->engine, &task_scripts);
}

static void finish(host *self) {
    chb_engine_destroy(self->engine);
    assert_int_equal(self->bytes, 0);
}

static void step(host *self, int count) {
    while (count--) assert_ok(chb_engine_step(self->engine));
}

static void tasks_end_with_the_handle_that_created_their_owner(void **state) {
    (void)state;
    host self;
    assert_ok(start(&self, true));
    chb_instance busy = create(&self, "Busy"), second;
    assert_ok(chb_engine_call(self.engine, method(&self, "Begin"), busy, NULL, 0, NULL));
    assert_ok(chb_instance_hold(self.engine, chb_instance_object(self.engine, busy), &second));
    chb_instance_destroy(self.engine, second);
    step(&self, 3);
    assert_string_equal(self.printed, "01Lc2tc3c");
    chb_instance_destroy(self.engine, busy);
    step(&self, 3);
    assert_string_equal(self.printed, "01Lc2tc3c");

    call(&self, "Fail", NULL, 0);
    assert_int_equal(chb_engine_step(self.engine), CHB_ERROR_EXCEPTION);
    assert_says(&self, "late");
    step(&self, 1);
    finish(&self);
}

static void graph_is_called_and_waits_as_a_script_does(void **state) {
    (void)state;
    host self;
    assert_ok(start(&self, true));
    const chb_instance fuse = create(&self, "Fuse");
    assert_ok(chb_engine_call(self.engine, method(&self, "Light"), fuse, CHB_VALUES(chb_int_value(7)), NULL));
    step(&self, 14);
    assert_int_equal(get(&self, fuse, "bangs").as.integer, 0);
    step(&self, 1);
    assert_int_equal(get(&self, fuse, "bangs").as.integer, 7);
    chb_engine_destroy(self.engine);
}

static void waiting_under_another_module_is_an_exception(void **state) {
    (void)state;
    host self;
    assert_ok(start(&self, true));
    assert_ok(chb_engine_load(self.engine, &relay_scripts));
    const chb_instance patient = create(&self, "Patient"), relay = create(&self, "Relay");
    assert_ok(chb_instance_set(self.engine, relay, "next", chb_instance_value(patient)));
    assert_ok(
        chb_engine_call(self.engine, method(&self, "Begin"), patient, CHB_VALUES(chb_instance_value(relay)), NULL));
    assert_non_null(strstr(self.printed, "another module"));
    assert_ok(chb_instance_set(self.engine, relay, "next", chb_instance_value(chb_no_instance())));
    finish(&self);
}

static void recursion_that_no_one_module_can_see_is_an_exception(void **state) {
    (void)state;
    host self;
    assert_ok(start(&self, true));
    assert_ok(chb_engine_load(self.engine, &relay_scripts));
    const chb_instance caller = create(&self, "Caller"), answerer = create(&self, "Answerer");
    assert_ok(chb_instance_set(self.engine, caller, "other", chb_instance_value(answerer)));
    assert_ok(chb_instance_set(self.engine, answerer, "other", chb_instance_value(caller)));
    chb_value result;
    assert_int_not_equal(chb_engine_call(self.engine, method(&self, "Echo"), caller, NULL, 0, &result), CHB_OK);
    assert_says(&self, "Stack overflow");
    assert_ok(chb_instance_set(self.engine, caller, "other", chb_instance_value(chb_no_instance())));
    finish(&self);
}

static void simple_coroutines_are_small_and_steps_allocate_nothing(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    host self;
    assert_ok(start(&self, false));
    const size_t before = self.bytes;
    call(&self, "Fill", CHB_VALUES(chb_int_value(COUNT)));
    print_message("%zu bytes for each waiting coroutine\n", (self.bytes - before) / COUNT);
    assert_true((self.bytes - before) / COUNT < 256);
    assert_ok(chb_engine_call(self.engine, method(&self, "Begin"), create(&self, "Busy"), NULL, 0, NULL));
    step(&self, 5);
#ifndef __SANITIZE_ADDRESS__ /* which turns the pools off */
    self.allocations_left = 0;
#endif
    step(&self, 100);
    finish(&self);
}

static void any_allocation_of_a_task_may_fail(void **state) {
    (void)state;
    host self;
    assert_ok(start(&self, true));
    const chb_callable begin = method(&self, "Begin");
    for (long allowed = 0, left = 0; !left; allowed++) {
        chb_instance busy;
        self.allocations_left = allowed;
        if (chb_instance_create(self.engine, &(chb_instance_desc){.class_name = "Busy"}, &busy) == CHB_OK)
            chb_engine_call(self.engine, begin, busy, NULL, 0, NULL);
        for (int i = 0; i < 3; i++) chb_engine_step(self.engine);
        chb_instance_destroy(self.engine, busy);
        left = self.allocations_left;
    }
    finish(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_end_with_the_handle_that_created_their_owner),
        cmocka_unit_test(graph_is_called_and_waits_as_a_script_does),
        cmocka_unit_test(waiting_under_another_module_is_an_exception),
        cmocka_unit_test(recursion_that_no_one_module_can_see_is_an_exception),
        cmocka_unit_test(simple_coroutines_are_small_and_steps_allocate_nothing),
        cmocka_unit_test(any_allocation_of_a_task_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
