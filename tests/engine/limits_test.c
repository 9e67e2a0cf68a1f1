#include "host_fixture.h"

#include <pthread.h>

static void endless_loop_times_out_and_the_engine_goes_on(void **state) {
    (void)state;
    host self;
    chb_engine_desc desc = host_describe(&self);
    desc.timeout_ms = 20;
    assert_ok(host_start(&self, desc));
    for (int i = 0; i < 2; i++) assert_int_equal(try_call(&self, "Spin", NULL, 0, NULL), CHB_ERROR_TIMEOUT);
    assert_says(&self, "timed out after 20 ms");
    assert_int_equal(call(&self, "GetScore", NULL, 0).as.integer, 3);
    chb_engine_destroy(self.engine);
}

static void memory_cap_holds_and_the_engine_goes_on(void **state) {
    (void)state;
    host self;
    chb_engine_desc desc = host_describe(&self);
    desc.memory_limit = 1 << 20;
    desc.unpooled = false;
    assert_ok(host_start(&self, desc));
    assert_int_equal(try_call(&self, "Hoard", NULL, 0, NULL), CHB_ERROR_MEMORY);
    assert_in_range(self.peak_bytes, desc.memory_limit / 2, desc.memory_limit);
    assert_string_equal(call(&self, "Greet", CHB_VALUES(chb_text_value("you"))).as.text, "hello, you");
    chb_engine_destroy(self.engine);
    assert_int_equal(self.bytes, 0);
}

static chb_status play(host *self) {
    chb_instance door;
    chb_value value;
    chb_status status = chb_instance_create(self->engine, &(chb_instance_desc){.class_name = "Door"}, &door);
    if (!status) status = chb_instance_set(self->engine, door, "label", chb_text_value("longer than a short string"));
    if (!status) status = try_call(self, "Twin", CHB_VALUES(chb_instance_value(door)), &value);
    if (!status) status = chb_instance_get(self->engine, value.as.instance, "label", &value);
    if (!status) status = try_call(self, "Greet", &value, 1, &value);
    return status ? status : try_call(self, "UseHost", NULL, 0, &value);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (long allowed = 0;; allowed++) {
        host self;
        const chb_engine_desc desc = host_describe(&self);
        self.allocations_left = allowed;
        chb_status status = host_start(&self, desc);
        if (!status) status = play(&self);
        chb_engine_destroy(self.engine);
        assert_int_equal(self.bytes, 0);
        if (!status) break;
        assert_int_equal(status, CHB_ERROR_MEMORY);
    }
}

static void *play_alone(void *outcome) {
    host self;
    chb_status status = host_start(&self, host_describe(&self));
    for (int i = 0; i < 200 && !status; i++) status = play(&self);
    chb_engine_destroy(self.engine);
    *(bool *)outcome = !status && !self.bytes;
    return NULL;
}

static void each_thread_has_an_engine(void **state) {
    (void)state;
    pthread_t threads[4];
    bool outcomes[CHB_COUNT(threads)];
    for (unsigned i = 0; i < CHB_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, play_alone, &outcomes[i]), 0);
    for (unsigned i = 0; i < CHB_COUNT(threads); i++) pthread_join(threads[i], NULL);
    for (unsigned i = 0; i < CHB_COUNT(threads); i++) assert_true(outcomes[i]);
}

static void engine_needs_no_c_library(void **state) {
    (void)state;
    host self;
    chb_engine_desc desc = host_describe(&self);
    assert_null(chb_engine_create_freestanding(&(chb_engine_desc){0}));
    self.engine = chb_engine_create_freestanding(&desc);
    assert_ok(chb_engine_load(self.engine, &game_scripts));
    assert_ok(play(&self));
    chb_engine_destroy(self.engine);
    desc.timeout_ms = 1;
    assert_null(chb_engine_create_freestanding(&desc));
    assert_says(&self, "needs chb_engine_desc.clock");
}

int main(void) {
    /* The threads come first, so that they also compile the scripts at the same time. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_has_an_engine),
        cmocka_unit_test(endless_loop_times_out_and_the_engine_goes_on),
        cmocka_unit_test(memory_cap_holds_and_the_engine_goes_on),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(engine_needs_no_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
