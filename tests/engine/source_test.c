#include "host_fixture.h"

#include <cherub/source.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static chb_status load_text(host *self, const char *text) {
    const chb_source_buffer buffer = {.name = "memory.as", .text = text};
    return chb_engine_load_source(self->engine,
                                  &(chb_source_desc){.buffers = &buffer, .buffer_count = 1, .tools_folder = TOOLS});
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void buffers_include_each_other_and_are_not_kept(void **state) {
    host *self = *state;
    char name[] = "b.as", text[] = "#include \"lib/a.as\"\nint B() { throw(\"b\"); return 0; } and no more";
    const chb_source_buffer buffers[] = {
        {"lib/a.as", "#include \"../b.as\"\n#if ON\nint A() { return B(); }\n#endif", 0},
        {name, text, sizeof text - sizeof " and no more"}};
    assert_ok(chb_engine_load_source(self->engine, &(chb_source_desc){.module = "two",
                                                                      .buffers = buffers,
                                                                      .buffer_count = 2,
                                                                      .defines = (const char *[]){"ON"},
                                                                      .define_count = 1,
                                                                      .tools_folder = TOOLS}));
    memset(name, 'x', sizeof name);
    memset(text, 'x', sizeof text);
    assert_int_equal(try_call(self, "A", NULL, 0, NULL), CHB_ERROR_EXCEPTION);
    assert_string_equal(self->file, "b.as");
    assert_non_null(chb_engine_find_module(self->engine, "two"));
}

#ifdef CHERUB_LUA
static void buffers_of_lua_require_each_other_and_see_the_host(void **state) {
    host *self = *state;
    const chb_source_buffer buffers[] = {
        {"api.lua", "---@return int\nfunction F() return Twice(require('lib.four')) end", 0},
        {"lib/four.lua", "return 4", 0}};
    assert_ok(chb_engine_load_source(self->engine,
                                     &(chb_source_desc){.buffers = buffers, .buffer_count = 2, .tools_folder = TOOLS}));
    assert_int_equal(call(self, "F", NULL, 0).as.integer, 8);
}
#endif

static void module_that_failed_can_be_loaded_again(void **state) {
    host *self = *state;
    assert_int_equal(load_text(self, "\n\nint F() { return missing; }"), CHB_ERROR_LOAD);
    assert_says(self, "missing");
    assert_string_equal(self->file, "memory.as");
    assert_int_equal(self->line, 3);
    assert_int_equal(load_text(self, "string kept = 'a' + 1; int zero = 0; int F() { return 1 / zero; } int x = F();"),
                     CHB_ERROR_EXCEPTION);
    assert_null(chb_engine_find_module(self->engine, "scripts"));
    assert_int_equal(try_call(self, "F", NULL, 0, NULL), CHB_ERROR_NOT_FOUND);
    assert_ok(load_text(self, "int F() { return Twice(4); }"));
    assert_int_equal(call(self, "F", NULL, 0).as.integer, 8);
}

static void script_has_only_what_the_host_grants(void **state) {
    static const char *const scripts[] = {"void F() { file f; }", "void F() { exec('true'); }",
                                          "void F() { Entity e; }", "void F() { Door d; }"};
    for (unsigned i = 0; i < CHB_COUNT(scripts); i++) assert_int_equal(load_text(*state, scripts[i]), CHB_ERROR_LOAD);
}

static void file_reached_in_many_ways_compiles_once(void **state) {
    host *self = *state;
    assert_int_equal(chdir(getenv("XDG_CACHE_HOME")), 0);
    char root[] = "mods é XXXXXX";
    assert_true(mkdtemp(root) && !chdir(root) && !mkdir("my scripts", 0777) && !symlink("a.as", "my scripts/link.as"));
    write_file("my scripts/a.as", "\xEF\xBB\xBF#include \"b.as\"\r\n\r\nvoid A() { throw('a'); }\r\n");
    write_file("my scripts/b.as", "#include \"../my scripts/a.as\"\nvoid B() { A(); }\n");
    write_file("my scripts/notes.txt", "not a script");
    assert_int_equal(chdir(".."), 0);
    const char *paths[] = {"my scripts/", "./my scripts/b.as", "absent"};
    chb_source_desc desc = {.root = root, .paths = paths, .path_count = 3, .tools_folder = TOOLS, .cache_folder = root};
    assert_int_equal(chb_engine_load_source(self->engine, &desc), CHB_ERROR_LOAD);
    assert_string_equal(self->file, "absent");
    desc.path_count = 2;
    assert_ok(chb_engine_load_source(self->engine, &desc));
    assert_int_equal(try_call(self, "B", NULL, 0, NULL), CHB_ERROR_EXCEPTION);
    assert_string_equal(self->file, "my scripts/a.as");
    assert_int_equal(self->line, 3);
}

static void helper_is_found_on_the_path_or_is_asked_for(void **state) {
    host *self = *state;
    const chb_source_buffer buffer = {.name = "path.as", .text = "void OnThePath() {}"};
    char cache[4096];
    snprintf(cache, sizeof cache, "%s/XXXXXX", getenv("XDG_CACHE_HOME"));
    const chb_source_desc desc = {.buffers = &buffer, .buffer_count = 1, .cache_folder = mkdtemp(cache)};
    setenv("PATH", "", 1);
    assert_int_equal(chb_engine_load_source(self->engine, &desc), CHB_ERROR_LOAD);
    assert_says(self, "cherub-compile is needed");
    setenv("PATH", TOOLS, 1);
    assert_ok(chb_engine_load_source(self->engine, &desc));
}

static void definitions_have_the_library_and_the_hosts_modules(void **state) {
    host *self = *state;
    char path[] = "/tmp/cherub-definitions-XXXXXX", text[1 << 16] = {0};
    close(mkstemp(path));
    assert_ok(chb_engine_write_definitions(self->engine, path));
    FILE *file = fopen(path, "rb");
    assert_true(file && fread(text, 1, sizeof text - 1, file) && fclose(file) == 0 && remove(path) == 0);
    assert_non_null(strstr(text, "class array<T> {"));
    assert_non_null(strstr(text, "class Actor "));
    assert_int_equal(chb_engine_write_definitions(self->engine, "/dev/null/as.predefined"), CHB_ERROR_LOAD);
    assert_says(self, "cannot write it");
}

static void long_lists_are_searched_as_short_ones_are(void **state) {
    host *self = *state;
    char text[16384] = "int f7(string s) { return -7; } class Wide {", name[16];
    for (int i = 0; i < 100; i++) sprintf(text + strlen(text), "int m%d = %d;", i, i);
    sprintf(text + strlen(text), "} class Wider : Wide { int last = 100; }");
    for (int i = 0; i < 100; i++) sprintf(text + strlen(text), "int g%d = %d; int f%d() { return %d; }", i, i, i, i);
    assert_ok(load_text(self, text));
    const chb_instance wider = create(self, "Wider");
    const chb_callable first = function(self, "f0");
    for (int i = 0; i < 100; i++) {
        sprintf(name, "int f%d()", i);
        assert_int_equal(call(self, name, NULL, 0).as.integer, i);
        sprintf(name, "g%d", i);
        assert_int_equal(get(self, chb_no_instance(), name).as.integer, i);
        sprintf(name, "m%d", i);
        assert_int_equal(get(self, wider, name).as.integer, i);
    }
    assert_int_equal(function(self, "f0").index, first.index);
    assert_int_equal(call(self, "f7(string)", CHB_VALUES(chb_text_value(""))).as.integer, -7);
    assert_int_equal(try_call(self, "f7", NULL, 0, NULL), CHB_ERROR_ARGUMENT);
    assert_says(self, "such as `int f7(");
    assert_int_equal(try_call(self, "void f8(float)", NULL, 0, NULL), CHB_ERROR_TYPE);
    assert_says(self, "but as `int f8()`");
    assert_int_equal(try_call(self, "f100", NULL, 0, NULL), CHB_ERROR_NOT_FOUND);
}

static void host_makes_arrays_and_dictionaries_to_pass(void **state) {
    host *self = *state;
    assert_ok(load_text(self, "int Sum(const array<int> &in list, dictionary@ map) { map['a'] = 1; "
                              "return list[0] + list[1] + map.getSize(); }"));
    const chb_function *sum = chb_callable_function(self->engine, function(self, "Sum"), chb_no_instance());
    chb_instance list, map = create(self, "dictionary");
    assert_ok(chb_instance_create(self->engine, &(chb_instance_desc){.type = sum->parameters[0].type}, &list));
    assert_ok(chb_instance_resize(self->engine, list, "", 2));
    assert_ok(chb_instance_set(self->engine, list, "[1]", chb_int_value(40)));
    assert_int_equal(call(self, "Sum", CHB_VALUES(chb_instance_value(list), chb_instance_value(map))).as.integer, 41);
    assert_int_equal(chb_instance_create(self->engine, &(chb_instance_desc){.class_name = "array"}, &list),
                     CHB_ERROR_TYPE);
}

static void edit_anywhere_is_listed_as_both_saved_and_shown(void **state) {
    host *self = *state;
    assert_ok(
        load_text(self, "class A { [EditAnywhere] int a; [Serialize] int b, c; [ShowInInspector] int d; int e; }"));
    const chb_instance made = create(self, "A");
    assert_int_equal(chb_instance_list_fields(self->engine, made, "", "Serialize", NULL, 0), 3);
    assert_int_equal(chb_instance_list_fields(self->engine, made, "", "ShowInInspector", NULL, 0), 2);
    assert_int_equal(chb_instance_list_fields(self->engine, made, "", "EditAnywhere", NULL, 0), 1);
}

static void keep_length(void *length, const chb_diagnostic *diagnostic) {
    *(size_t *)length = strlen(diagnostic->message);
}

static void diagnostics_are_cut_at_their_limits(void **state) {
    (void)state;
    size_t length;
    static char text[1 << 16];
    chb_engine *engine = chb_engine_create(&(chb_engine_desc){.diagnose = keep_length, .user = &length});
    for (size_t size = 511; size <= 512; size++) {
        memset(text, 'a', size - strlen("no class named '' is loaded"));
        chb_instance_create(engine, &(chb_instance_desc){.class_name = text}, &(chb_instance){0});
        assert_int_equal(length, 511);
    }
    for (size_t size = 4094; size < sizeof text; size = size < 4096 ? size + 1 : 4 * size) {
        chb_raise_bytes(chb_engine_context(engine), memset(text, 'a', size), size);
        chb_report_exception(chb_engine_context(engine));
        assert_int_equal(length, size < 4095 ? size : 4095);
    }
    chb_engine_destroy(engine);
}

static void handles_without_end_meet_the_memory_limit(void **state) {
    (void)state;
    size_t length;
    chb_engine *engine =
        chb_engine_create(&(chb_engine_desc){.diagnose = keep_length, .user = &length, .memory_limit = 4 << 20});
    chb_instance first, latest;
    assert_ok(chb_instance_create(engine, &(chb_instance_desc){.class_name = "dictionary"}, &first));
    chb_object *object = chb_instance_object(engine, first);
    chb_status status;
    while ((status = chb_instance_hold(engine, object, &latest)) == CHB_OK) continue;
    assert_int_equal(status, CHB_ERROR_MEMORY);
    chb_instance_destroy(engine, first);
    assert_ok(chb_instance_hold(engine, object, &latest));
    chb_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(buffers_include_each_other_and_are_not_kept),
#ifdef CHERUB_LUA
        HOST_TEST(buffers_of_lua_require_each_other_and_see_the_host),
#endif
        HOST_TEST(module_that_failed_can_be_loaded_again),
        HOST_TEST(script_has_only_what_the_host_grants),
        HOST_TEST(file_reached_in_many_ways_compiles_once),
        HOST_TEST(helper_is_found_on_the_path_or_is_asked_for),
        HOST_TEST(definitions_have_the_library_and_the_hosts_modules),
        HOST_TEST(long_lists_are_searched_as_short_ones_are),
        HOST_TEST(host_makes_arrays_and_dictionaries_to_pass),
        HOST_TEST(edit_anywhere_is_listed_as_both_saved_and_shown),
        cmocka_unit_test(diagnostics_are_cut_at_their_limits),
        cmocka_unit_test(handles_without_end_meet_the_memory_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
