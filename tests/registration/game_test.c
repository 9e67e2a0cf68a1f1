/* Runs scripts/game.as against game.c. Each test has its own engine, whose end must free everything. */
#include "game.h"
#include "game_scripts.h"

#include <cherub/json.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

extern const chb_module game_module;

typedef struct host {
    const char *function;
    chb_engine *engine;
    size_t bytes;
    char said[512];
} host;

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    ((host *)user)->bytes += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void report(void *user, const char *text, size_t size) {
    host *self = user;
    const size_t used = strlen(self->said);
    snprintf(self->said + used, sizeof self->said - used, "%.*s", (int)size, text);
}

static int start(void **state) {
    host *self = calloc(1, sizeof *self);
    self->function = *state;
    *state = self;
    game_reset();
    self->engine = chb_engine_create(
        &(chb_engine_desc){.user = self, .reallocate = reallocate, .report = report, .unpooled = true});
    const bool ok = chb_engine_add_module(self->engine, &game_module) == CHB_OK &&
                    chb_engine_load(self->engine, &game_scripts) == CHB_OK;
    assert_string_equal(self->said, "");
    return !ok;
}

static int finish(void **state) {
    host *self = *state;
    chb_engine_destroy(self->engine);
    assert_string_equal(self->said, "");
    assert_int_equal(self->bytes, 0);
    assert_int_equal(texture_count(), 0);
    free(self);
    return 0;
}

static void call(host *self, const char *function) {
    chb_callable callable;
    assert_int_equal(chb_engine_resolve(self->engine, &(chb_callable_desc){.function = function}, &callable), CHB_OK);
    const chb_status status = chb_engine_call(self->engine, callable, chb_no_instance(), NULL, 0, NULL);
    assert_string_equal(self->said, "");
    assert_int_equal(status, CHB_OK);
}

static void run_script(void **state) { call(*state, ((host *)*state)->function); }

static chb_value get(host *self, const char *path) {
    chb_value value;
    const chb_status status = chb_instance_get(self->engine, chb_no_instance(), path, &value);
    assert_string_equal(self->said, "");
    assert_int_equal(status, CHB_OK);
    return value;
}

static void an_exception_in_a_callback_is_reported_when_no_script_is_waiting(void **state) {
    host *self = *state;
    call(self, "add_failing_timer");
    assert_int_equal(timers_tick(0), 0);
    assert_non_null(strstr(self->said, "Divide by zero"));
    self->said[0] = 0;
    assert_int_equal(timers_tick(1), 1);
}

static void json_has_the_keys_of_the_hosts_objects(void **state) {
    host *self = *state;
    const char *json;
    char bare[256] = "";
    call(self, "fill_saved");
    assert_int_equal(chb_instance_to_json(self->engine, get(self, "saved").as.instance, &json), CHB_OK);
    for (size_t size = 0; *json && size < sizeof bare - 1; json++)
        if (!strchr(" \n", *json)) bare[size++] = *json;
    assert_non_null(strstr(bare, "{\"body\":1,\"gone\":null,\"health\":\"healthnumber1\",\"place\":[1.0,2.0,3.0]}"));
    assert_int_equal(chb_instance_apply_json(self->engine, get(self, "loaded").as.instance, bare), CHB_OK);
    call(self, "check_loaded");
}

static void an_inspector_reaches_the_hosts_objects(void **state) {
    host *self = *state;
    chb_member members[4];
    call(self, "fill_saved");
    assert_int_equal(chb_instance_list_fields(self->engine, chb_no_instance(), "saved.health", NULL, members, 4), 2);
    assert_string_equal(members[0].field->name, "points");
    assert_int_equal(get(self, "saved.health.points").as.integer, 2);
    assert_int_equal(chb_instance_set(self->engine, chb_no_instance(), "saved.body.position.y", chb_real_value(4)),
                     CHB_OK);
    assert_true(body_find(1)->position.y == 4);
    assert_int_not_equal(chb_instance_set(self->engine, chb_no_instance(), "saved.gone.mass", chb_real_value(4)),
                         CHB_OK);
    assert_non_null(strstr(self->said, "no longer exists"));
    self->said[0] = 0;
}

static const chb_field *field_named(host *self, const char *name) {
    const chb_type *type = chb_engine_find_type(self->engine, NULL, "Defaults");
    return chb_registry_find_field(chb_engine_registry(self->engine), type, name);
}

#define DEFAULT(T, name) (*(T const *)field_named(*state, name)->default_value)

static void a_constant_initialiser_is_the_default(void **state) {
    assert_int_equal(DEFAULT(int32_t, "lives"), 6);
    assert_true(DEFAULT(float, "speed") == -1.5F && DEFAULT(bool, "is_on") && DEFAULT(Vec, "up").y == 1);
    assert_true(DEFAULT(Key, "key") == KEY_Down && DEFAULT(int8_t, "small") == -3 && DEFAULT(int32_t, "step") == 6144);
    assert_string_equal(chb_string_text(&DEFAULT(chb_string, "title")), "a title that is not short");
    const chb_array *path = DEFAULT(chb_array *, "path"), *names = DEFAULT(chb_array *, "names");
    assert_true(path->length == 1 && ((const Vec *)path->items)->z == 3 && names->length == 2);
    chb_array *const *rows = names->items;
    assert_true(rows[0]->length == 2 && rows[1]->length == 0);
    assert_string_equal(chb_string_text((const chb_string *)rows[0]->items + 1), "b");
}

static void any_other_initialiser_is_computed(void **state) {
    static const char *const names[] = {"chosen", "mixed", "copied", "bare", "body"};
    for (size_t i = 0; i < CHB_COUNT(names); i++) {
        assert_null(field_named(*state, names[i])->default_value);
        assert_int_equal(field_named(*state, names[i])->flags & CHB_COMPUTED, i < 3 ? CHB_COMPUTED : 0);
    }
    assert_false(field_named(*state, "lives")->flags & CHB_COMPUTED);
}

#define SCRIPT(name) \
    { #name, run_script, start, finish, "test_" #name }
#define HOST(name) cmocka_unit_test_setup_teardown(name, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT(operators_have_compound_and_reversed_forms),
        SCRIPT(values_are_constructed_copied_and_destroyed),
        SCRIPT(functions_convert_their_arguments),
        SCRIPT(variables_are_the_hosts_own),
        SCRIPT(a_handle_reaches_the_hosts_object),
        SCRIPT(a_dead_object_is_an_exception_even_when_its_place_is_reused),
        SCRIPT(the_hosts_own_counting_is_followed),
        SCRIPT(an_object_that_moves_is_found_again),
        SCRIPT(an_object_may_move_within_a_statement),
        SCRIPT(scripts_implement_the_hosts_interface),
        SCRIPT(a_closure_lives_while_it_is_registered),
        SCRIPT(a_c_class_has_string_array_and_handle_fields),
        SCRIPT(a_value_holds_a_handle_whose_fields_can_be_stepped),
        HOST(an_exception_in_a_callback_is_reported_when_no_script_is_waiting),
        HOST(json_has_the_keys_of_the_hosts_objects),
        HOST(an_inspector_reaches_the_hosts_objects),
        HOST(a_constant_initialiser_is_the_default),
        HOST(any_other_initialiser_is_computed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
