#include "host_fixture.h"

static void stale_handle_never_reaches_a_newer_instance(void **state) {
    host *self = *state;
    const chb_instance stale = create(self, "Door");
    chb_instance_destroy(self->engine, stale);
    const chb_instance fresh = create(self, "Door");

    chb_instance_destroy(self->engine, stale);

    assert_int_equal(fresh.index, stale.index);
    assert_false(chb_instance_is_valid(self->engine, stale));
    assert_false(chb_instance_is_valid(self->engine, chb_no_instance()));
    assert_true(chb_instance_is_valid(self->engine, fresh));
    assert_int_equal(chb_engine_call(self->engine, method(self, "Update"), stale, CHB_VALUES(chb_real_value(1)), NULL),
                     CHB_ERROR_STALE);
    assert_int_equal(try_call(self, "Poke", CHB_VALUES(chb_instance_value(stale)), NULL), CHB_ERROR_TYPE);
    assert_says(self, "has been destroyed");
}

static void class_that_cannot_be_created_gives_the_reason(void **state) {
    static const struct {
        const char *name, *reason;
        chb_status status;
    } cases[] = {{"Window", "no class named 'Window'", CHB_ERROR_NOT_FOUND},
                 {"Ghost", "is abstract", CHB_ERROR_TYPE},
                 {"IUpdated", "is not a class", CHB_ERROR_TYPE},
                 {"Faulty", "no hinge", CHB_ERROR_EXCEPTION},
                 {NULL, "needs a class_name", CHB_ERROR_ARGUMENT}};
    host *self = *state;
    for (unsigned i = 0; i < CHB_COUNT(cases); i++) {
        chb_instance made = {1, 1};
        assert_int_equal(chb_instance_create(self->engine, &(chb_instance_desc){.class_name = cases[i].name}, &made),
                         cases[i].status);
        assert_says(self, cases[i].reason);
        assert_int_equal(self->diagnostic_count, i + 1);
        assert_int_equal(made.generation, 0);
    }
}

static void arguments_choose_the_constructor(void **state) {
    host *self = *state;
    chb_value argument = chb_text_value("back");
    const chb_instance_desc desc = {.class_name = "Door", .arguments = &argument, .argument_count = 1};
    chb_instance door;
    assert_ok(chb_instance_create(self->engine, &desc, &door));
    assert_string_equal(get(self, door, "label").as.text, "back");
    argument = chb_int_value(4);
    assert_ok(chb_instance_create(self->engine, &desc, &door));
    assert_int_equal(get(self, door, "knocks").as.natural, 4);
    argument = chb_bool_value(true);
    assert_int_equal(chb_instance_create(self->engine, &desc, &door), CHB_ERROR_TYPE);
}

static void numbers_strings_and_structs_go_both_ways(void **state) {
    host *self = *state;
    for (int i = 0; i < 2; i++)
        assert_int_equal(call(self, "Sum", CHB_VALUES(chb_int_value(-5), chb_int_value(i))).as.integer, i - 5);
    assert_true(call(self, "Mix",
                     CHB_VALUES(chb_int_value(-128), chb_uint_value(65535), chb_int_value(INT64_C(1) << 40),
                                chb_int_value(1), chb_bool_value(true), chb_real_value(0.5)))
                    .as.real == 1099511693184.5);
    assert_int_equal(call(self, "Flip", CHB_VALUES(chb_int_value(0))).as.integer, 5);

    chb_value text = call(self, "Greet", CHB_VALUES(chb_bytes_value("a long\0name with a NUL", 22)));
    assert_ok(try_call(self, "Greet", &text, 1, &text));
    assert_int_equal(text.size, 36);
    assert_memory_equal(text.as.text, "hello, hello, a long\0name with a NUL", 37);

    const chb_value scaled =
        call(self, "Scale", CHB_VALUES(chb_struct_value(&chb_vec3_type, &(chb_vec3){1, 2, 3}), chb_int_value(2)));
    assert_ptr_equal(scaled.type, &chb_vec3_type);
    assert_memory_equal(scaled.as.address, (&(chb_vec3){2, 4, 6}), sizeof(chb_vec3));
    const Hit *hit = call(self, "Harder", CHB_VALUES(chb_struct_value(CHB_TYPE_OF(Hit), &(Hit){4, 0.5f}))).as.address;
    assert_true(hit->amount == 8 && hit->force == 1.5f);
}

static void handles_and_outputs_go_both_ways(void **state) {
    host *self = *state;
    const chb_instance gate = create(self, "Gate");
    const chb_instance twin = call(self, "Twin", CHB_VALUES(chb_instance_value(gate))).as.instance;
    assert_string_equal(get(self, twin, "label").as.text, "front twin");
    assert_int_equal(call(self, "Twin", CHB_VALUES(chb_instance_value(chb_no_instance()))).as.instance.generation, 0);
    call(self, "Poke", CHB_VALUES(chb_instance_value(gate)));
    assert_true(get(self, gate, "angle").as.real == -2);
    assert_int_equal(call(self, "Count", CHB_VALUES(get(self, gate, "stats.bonuses"))).as.integer, 3);

    chb_value size, first;
    call(self, "Split", CHB_VALUES(chb_text_value("door"), chb_out_value(&size), chb_out_value(&first)));
    assert_int_equal(size.as.integer, 4);
    assert_string_equal(first.as.text, "d");
}

static void object_passed_by_value_is_a_copy(void **state) {
    host *self = *state;
    const chb_instance door = create(self, "Door");
    assert_int_equal(call(self, "Relabel", CHB_VALUES(chb_instance_value(door))).as.integer, 7);
    assert_string_equal(get(self, door, "label").as.text, "front");
}

static void wrong_arguments_are_refused_before_the_call(void **state) {
    host *self = *state;
    const chb_value one = chb_int_value(1), rock = chb_instance_value(create(self, "Rock"));
    const struct {
        const char *name, *reason;
        uint32_t count;
        chb_value arguments[3];
    } cases[] = {
        {"Sum", "'Sum' takes 2 arguments, not 1", 1, {one}},
        {"Sum", "argument 2 of 'Sum' must be int, not a string", 2, {one, chb_text_value("1")}},
        {"Sum", "not a real number", 2, {one, chb_real_value(1)}},
        {"Sum", "outside its range", 2, {one, chb_int_value(INT64_C(1) << 31)}},
        {"Sum", "outside its range", 2, {one, chb_uint_value(UINT64_MAX)}},
        {"Poke", "must be IUpdated, not Rock", 1, {rock}},
        {"Count", "not null", 1, {chb_instance_value(chb_no_instance())}},
        {"Harder", "must be Hit, not vec3", 1, {chb_struct_value(&chb_vec3_type, &(chb_vec3){0})}},
        {"Split", "chb_out_value", 3, {chb_text_value(""), one, one}},
    };
    for (unsigned i = 0; i < CHB_COUNT(cases); i++) {
        chb_value result = one;
        assert_int_equal(try_call(self, cases[i].name, cases[i].arguments, cases[i].count, &result), CHB_ERROR_TYPE);
        assert_says(self, cases[i].reason);
        assert_int_equal(result.tag, CHB_TAG_NONE);
    }
}

static void declarations_are_checked_and_choose_overloads(void **state) {
    static const char *const right[] = {
        "int Sum(int, int)",  "Sum(int32 a,int b)", "string Greet(const string &in)",
        "Door @Twin(Door@)",  "int Count(int[])",   "Count(array<int> &in all)",
        "int GetScore(void)", "int rules::Lives()", "Split(string, int &out, string &out)"};
    static const char *const wrong[] = {
        "void Sum(int, int)",  "Sum(int)",     "Sum(int, int, int)",        "Sum(int, uint)",
        "Count(array<float>)", "Sum(int, int", "Split(string, int, string)"};
    host *self = *state;
    chb_callable callable;
    for (unsigned i = 0; i < CHB_COUNT(right); i++) function(self, right[i]);
    for (unsigned i = 0; i < CHB_COUNT(wrong); i++)
        assert_int_equal(chb_engine_resolve(self->engine, &(chb_callable_desc){.function = wrong[i]}, &callable),
                         CHB_ERROR_TYPE);
    assert_int_equal(
        chb_engine_resolve(self->engine, &(chb_callable_desc){.class_name = "Door", .method = "Knock"}, &callable),
        CHB_ERROR_ARGUMENT);
    assert_says(self, "has overloads");
    const chb_instance gate = create(self, "Gate");
    assert_ok(chb_engine_call(self->engine, method(self, "Knock(int)"), gate, CHB_VALUES(chb_int_value(2)), NULL));
    assert_int_equal(get(self, gate, "knocks").as.natural, 2);
    assert_int_equal(method(self, "Knock(int)").index, method(self, "Knock(int)").index);
}

static void missing_optional_function_is_no_error(void **state) {
    host *self = *state;
    const chb_instance rock = create(self, "Rock");
    chb_callable update, start;
    assert_ok(
        chb_engine_resolve(self->engine, &(chb_callable_desc){.method = "Update(float)", .optional = true}, &update));
    assert_ok(chb_engine_resolve(self->engine, &(chb_callable_desc){.function = "Start", .optional = true}, &start));
    assert_ok(chb_engine_call(self->engine, update, rock, CHB_VALUES(chb_real_value(1)), NULL));
    assert_ok(chb_engine_call(self->engine, start, chb_no_instance(), NULL, 0, NULL));
    assert_null(chb_callable_function(self->engine, update, rock));
    assert_int_equal(self->diagnostic_count, 0);

    assert_int_equal(chb_engine_call(self->engine, update, create(self, "Odd"), CHB_VALUES(chb_real_value(1)), NULL),
                     CHB_ERROR_TYPE);
    assert_int_equal(chb_engine_call(self->engine, method(self, "Update"), rock, NULL, 0, NULL), CHB_ERROR_NOT_FOUND);
    assert_int_equal(try_call(self, "Start", NULL, 0, NULL), CHB_ERROR_NOT_FOUND);
}

static void one_update_throws_and_the_others_go_on(void **state) {
    host *self = *state;
    const chb_instance all[] = {create(self, "Door"), create(self, "Trap"), create(self, "Gate")};
    const chb_callable update = method(self, "void Update(float)");
    for (int frame = 0; frame < 2; frame++)
        for (unsigned i = 0; i < CHB_COUNT(all); i++)
            assert_int_equal(chb_engine_call(self->engine, update, all[i], CHB_VALUES(chb_real_value(0.5)), NULL),
                             i == 1 ? CHB_ERROR_EXCEPTION : CHB_OK);
    assert_true(get(self, all[0], "angle").as.real == 1 && get(self, all[2], "angle").as.real == -1);
    assert_int_equal(self->diagnostic_count, 2);
    assert_string_equal(self->file, "scripts/props/door.as");
    assert_int_equal(self->line, 42);
    assert_string_equal(self->said, "Divide by zero\n  at Trap::Spring (scripts/props/door.as:42)\n"
                                    "  at Trap::Update (scripts/props/door.as:41)");
}

static void calls_nest_and_an_inner_exception_stays_inside(void **state) {
    host *self = *state;
    assert_int_equal(call(self, "Nest", CHB_VALUES(chb_int_value(20))).as.integer, 20);
    assert_int_equal(self->diagnostic_count, 0);
    assert_true(call(self, "Nest", CHB_VALUES(chb_int_value(1000000))).as.integer < 1000000);
    assert_says(self, "Stack overflow");
}

static void instance_may_be_destroyed_during_its_own_call(void **state) {
    host *self = *state;
    for (int i = 0; i < 2; i++) {
        chb_value armour;
        self->current = create(self, "Door");
        assert_ok(chb_engine_call(self->engine, method(self, "Vanish"), self->current, NULL, 0, &armour));
        assert_int_equal(armour.as.integer, 2);
        assert_false(chb_instance_is_valid(self->engine, self->current));
        self->current = create(self, "Door");
        assert_ok(chb_engine_call(self->engine, method(self, "Vanish"), self->current, NULL, 0, NULL));
    }
}

static void shutdown_releases_the_callbacks_that_the_host_holds(void **state) {
    host *self = *state;
    const chb_instance step = call(self, "MakeStep", NULL, 0).as.instance;
    chb_value total;
    for (int i = 0; i < 2; i++)
        assert_ok(chb_engine_call_delegate(self->engine, step, CHB_VALUES(chb_int_value(4)), &total));
    assert_int_equal(total.as.integer, 8);
    chb_instance_destroy(self->engine, create(self, "Noisy"));
    assert_non_null(strstr(self->printed, "bye"));

    chb_engine_destroy(self->engine);
    self->engine = NULL;
    assert_non_null(strstr(self->printed, "counter ended"));
    assert_int_equal(self->diagnostic_count, 0);
}

static void scripts_use_the_host_however_it_is_registered(void **state) {
    host *self = *state;
    assert_true(call(self, "UseHost", NULL, 0).as.real == 33264.5);
    chb_value power;
    assert_ok(chb_engine_call(self->engine, method(self, "Power"), create(self, "Knight"), NULL, 0, &power));
    assert_int_equal(power.as.integer, 14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(stale_handle_never_reaches_a_newer_instance),
        HOST_TEST(class_that_cannot_be_created_gives_the_reason),
        HOST_TEST(arguments_choose_the_constructor),
        HOST_TEST(numbers_strings_and_structs_go_both_ways),
        HOST_TEST(handles_and_outputs_go_both_ways),
        HOST_TEST(object_passed_by_value_is_a_copy),
        HOST_TEST(wrong_arguments_are_refused_before_the_call),
        HOST_TEST(declarations_are_checked_and_choose_overloads),
        HOST_TEST(missing_optional_function_is_no_error),
        HOST_TEST(one_update_throws_and_the_others_go_on),
        HOST_TEST(calls_nest_and_an_inner_exception_stays_inside),
        HOST_TEST(instance_may_be_destroyed_during_its_own_call),
        HOST_TEST(shutdown_releases_the_callbacks_that_the_host_holds),
        HOST_TEST(scripts_use_the_host_however_it_is_registered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
