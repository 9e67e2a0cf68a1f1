#include "host_fixture.h"
#include "mod_scripts.h"

#include <cherub/source.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define COUNTER(fields, step) "class Counter { " fields " int count; int Add() { return count += " #step "; } }"

typedef struct reloads {
    chb_reload_listener listener;
    unsigned count, first_count, moved_count;
    const chb_object *moved_from, *moved_to;
} reloads;

static void note_reload(void *user, const chb_reload_event *event) {
    reloads *self = user;
    self->count++;
    self->first_count += event->is_first;
    assert_false(event->keeps_old_code);
}

static void note_move(void *user, chb_object *from, chb_object *to) {
    reloads *self = user;
    self->moved_count++;
    self->moved_from = from;
    self->moved_to = to;
}

static void listen_for(host *self, reloads *seen) {
    *seen = (reloads){.listener = {.user = seen, .reloaded = note_reload, .moved = note_move}};
    chb_engine_add_reload_listener(self->engine, &seen->listener);
}

static chb_status give_text(host *self, chb_status (*give)(chb_engine *, const chb_source_desc *), const char *text) {
    const chb_source_buffer buffer = {.name = "memory.as", .text = text};
    return give(self->engine, &(chb_source_desc){.buffers = &buffer, .buffer_count = 1, .tools_folder = TOOLS});
}

static chb_status reload_text(host *self, const char *text) { return give_text(self, chb_engine_reload_source, text); }

static int64_t call_on(host *self, chb_callable callable, chb_instance instance) {
    chb_value result;
    if (chb_engine_call(self->engine, callable, instance, NULL, 0, &result) != CHB_OK) fail_msg("%s", self->said);
    return result.as.integer;
}

/* As a host's loop would. */
static chb_status step_until(host *self, const reloads *seen, unsigned count) {
    chb_status status = CHB_OK;
    while (status == CHB_OK && seen->count < count) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        status = chb_engine_step(self->engine);
    }
    return status;
}

static void handles_stay_valid_and_only_what_changes_size_moves(void **state) {
    host *self = *state;
    reloads seen;
    assert_ok(reload_text(self, COUNTER("", 1)));
    listen_for(self, &seen);
    const chb_instance counter = create(self, "Counter");
    const chb_callable add = method(self, "int Add()");
    const chb_object *address = chb_instance_object(self->engine, counter);
    assert_int_equal(call_on(self, add, counter), 1);

    assert_ok(reload_text(self, COUNTER("", 10)));
    assert_int_equal(call_on(self, add, counter), 11);
    assert_ptr_equal(chb_instance_object(self->engine, counter), address);
    assert_int_equal(seen.moved_count, 0);

    assert_ok(reload_text(self, COUNTER("vec3 a, b;", 100)));
    assert_int_equal(call_on(self, add, counter), 111);
    assert_ptr_equal(seen.moved_from, address);
    assert_ptr_equal(seen.moved_to, chb_instance_object(self->engine, counter));
    assert_int_equal(seen.count, 2);
}

static void failed_reload_changes_nothing(void **state) {
    host *self = *state;
    assert_ok(reload_text(self, COUNTER("", 1)));
    const chb_instance counter = create(self, "Counter");
    const chb_type *type = chb_instance_class(self->engine, counter);
    assert_int_equal(reload_text(self, "\nclass Counter { oops }"), CHB_ERROR_LOAD);
    assert_int_equal(self->line, 2);
    assert_int_equal(reload_text(self, COUNTER("", 5) "int zero; int x = 1 / zero;"), CHB_ERROR_EXCEPTION);
    assert_ptr_equal(chb_engine_find_type(self->engine, NULL, "Counter"), type);
    assert_int_equal(call_on(self, method(self, "Add"), counter), 1);
}

static void deleted_function_is_an_error_until_it_is_back(void **state) {
    host *self = *state;
    assert_ok(reload_text(self, "int F() { return 1; }"));
    const chb_callable f = function(self, "F");
    assert_ok(reload_text(self, "int G() { return 2; }"));
    assert_int_equal(chb_engine_call(self->engine, f, chb_no_instance(), NULL, 0, NULL), CHB_ERROR_NOT_FOUND);
    assert_ok(reload_text(self, "int F() { return 3; }"));
    assert_int_equal(call_on(self, f, chb_no_instance()), 3);
}

static void scripts_of_the_build_take_over_from_an_edited_version(void **state) {
    host *self = *state;
    assert_ok(chb_engine_watch(self->engine, &mod_scripts));
    const chb_instance door = create(self, "Door");
    assert_ok(chb_instance_set(self->engine, chb_no_instance(), "mod_scripts/score", chb_int_value(5)));
    const chb_source_buffer edited = {
        .name = "mod.as", .text = "int score; class Door { vec3 at; string label; } int GetScore() { return -score; }"};
    assert_ok(chb_engine_reload_source(
        self->engine,
        &(chb_source_desc){.module = "mod_scripts", .buffers = &edited, .buffer_count = 1, .tools_folder = TOOLS}));
    assert_int_equal(call(self, "GetScore", NULL, 0).as.integer, -5);
    assert_ok(chb_engine_reload(self->engine, &mod_scripts));
    assert_int_equal(call(self, "GetScore", NULL, 0).as.integer, 5);
    assert_int_equal(chb_instance_class(self->engine, door)->field_count, 1);
}

static void graph_is_loaded_from_a_buffer(void **state) {
    const chb_source_buffer buffer = {.name = "Chest.graph.json",
                                      .text =
                                          "{\"variables\": [{\"name\": \"gold\", \"type\": \"int\", \"default\": 9}]}"};
    host *self = *state;
    assert_ok(chb_engine_reload_source(
        self->engine, &(chb_source_desc){.buffers = &buffer, .buffer_count = 1, .tools_folder = TOOLS}));
    assert_int_equal(get(self, create(self, "Chest"), "gold").as.integer, 9);
}

static void reload_when_printed(void *user, const char *text, size_t size) {
    (void)text, (void)size;
    assert_ok(reload_text(user, "int F() { return 2; }"));
    assert_ok(chb_engine_apply_reloads(((host *)user)->engine));
}

static void reload_from_inside_a_script_is_put_off(void **state) {
    (void)state;
    host self;
    chb_engine_desc desc = host_describe(&self);
    desc.print = reload_when_printed;
    assert_ok(host_start(&self, desc));
    assert_ok(reload_text(&self, "int F() { return 1; } int Ask() { print('now'); print('again'); return F(); }"));
    assert_int_equal(call(&self, "Ask", NULL, 0).as.integer, 1);
    assert_int_equal(call(&self, "F", NULL, 0).as.integer, 1);
    assert_ok(chb_engine_step(self.engine));
    assert_int_equal(call(&self, "F", NULL, 0).as.integer, 2);

    assert_ok(reload_text(&self, "int F() { return 3; }"));
    assert_int_equal(call(&self, "F", NULL, 0).as.integer, 3);
    chb_engine_destroy(self.engine);
    assert_int_equal(self.bytes, 0);
}

static void background_reload_lands_only_between_frames(void **state) {
    host *self = *state;
    reloads seen;
    assert_ok(reload_text(self, "int F() { return 1; }"));
    listen_for(self, &seen);
    assert_ok(give_text(self, chb_engine_begin_reload, "int F() { return 2; }"));
    assert_ok(give_text(self, chb_engine_begin_reload, "int F() { return 3; }"));
    assert_int_equal(call(self, "F", NULL, 0).as.integer, 1);
    assert_ok(step_until(self, &seen, 1));
    assert_int_equal(call(self, "F", NULL, 0).as.integer, 3);
    assert_ok(give_text(self, chb_engine_begin_reload, "oops"));
    assert_int_equal(step_until(self, &seen, 2), CHB_ERROR_LOAD);
}

static void save(const char *folder, const char *text) {
    char draft[64], path[64];
    snprintf(draft, sizeof draft, "%s/draft", folder);
    snprintf(path, sizeof path, "%s/a.as", folder);
    if (!text) {
        assert_true(remove(path) == 0 && rmdir(folder) == 0);
        return;
    }
    FILE *file = fopen(draft, "wb");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0 && rename(draft, path) == 0);
}

static void watched_scripts_load_once_they_compile_and_then_reload(void **state) {
    host *self = *state;
    reloads seen;
    listen_for(self, &seen);
    char folder[] = "/tmp/cherub-watch-XXXXXX";
    const char *paths[] = {mkdtemp(folder)};
    save(folder, "oops");
    const chb_source_desc desc = {.paths = paths, .path_count = 1, .tools_folder = TOOLS};
    assert_int_equal(chb_engine_watch_source(self->engine, &desc), CHB_ERROR_LOAD);
    save(folder, "int total; int F() { return total += 1; }");
    assert_ok(step_until(self, &seen, 1));
    assert_int_equal(call(self, "F", NULL, 0).as.integer, 1);
    save(folder, "int total; int F() { return total += 10; }");
    assert_ok(step_until(self, &seen, 2));
    assert_int_equal(call(self, "F", NULL, 0).as.integer, 11);
    assert_int_equal(seen.first_count, 1);
    save(folder, NULL);
}

static void memory_is_flat_over_a_thousand_reloads(void **state) {
    static const char *const versions[] = {COUNTER("array<string> log = {'a'}; Counter@ self = this;", 1),
                                           COUNTER("Counter@ self = this; dictionary table;", 1)};
    host *self = *state;
    assert_ok(reload_text(self, versions[0]));
    const chb_instance counter = create(self, "Counter");
    const chb_callable add = method(self, "Add");
    size_t early_peak = 0;
    for (int round = 1; round <= 1000; round++) {
        assert_ok(reload_text(self, versions[round % 2]));
        assert_int_equal(call_on(self, add, counter), round);
        if (round == 100) early_peak = self->peak_bytes;
    }
    assert_int_equal(self->peak_bytes, early_peak);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(handles_stay_valid_and_only_what_changes_size_moves),
        HOST_TEST(graph_is_loaded_from_a_buffer),
        HOST_TEST(failed_reload_changes_nothing),
        HOST_TEST(deleted_function_is_an_error_until_it_is_back),
        HOST_TEST(scripts_of_the_build_take_over_from_an_edited_version),
        cmocka_unit_test(reload_from_inside_a_script_is_put_off),
        HOST_TEST(background_reload_lands_only_between_frames),
        HOST_TEST(watched_scripts_load_once_they_compile_and_then_reload),
        HOST_TEST(memory_is_flat_over_a_thousand_reloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
