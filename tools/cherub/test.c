#include "debug/lua_vm.h"
#include "dry_saves.h"
#include "host.h"
#include "scene_requests.h"
#include "test_results.h"

#include <cherub/world.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

enum { DEFAULT_FRAME_LIMIT = 60 * CHB_STEPS_PER_SECOND };

typedef struct runner {
    cli_host host; /* it has the program; its own engine runs nothing */
    const cli_arguments *arguments;
    cli_test_cases tests;
    cli_coverage coverage;
    uint64_t seed;
    cli_test_case *running;
} runner;

static bool read_argument(runner *self, cli_test_case *test, const chb_argument *argument) {
    cli_host *host = &self->host;
    const chb_location location = test->function->metadata->location;
    const char *name = argument->name ? argument->name : "";
    if (!strcmp(name, "Frames") && argument->kind == CHB_ARGUMENT_INTEGER && argument->integer >= 0) {
        test->frame_limit = (uint64_t)argument->integer;
        return true;
    }
    if (strcmp(name, "Scene") || argument->kind != CHB_ARGUMENT_STRING)
        return chb_diagnose_error(&host->diagnostics, location, "[Test] takes only Scene = \"name\" and Frames = N");
    test->scene = cli_find_scene(&host->arena, self->arguments->operand, argument->text);
    return test->scene || chb_diagnose_error(&host->diagnostics, location, "there is no scene '%s'", argument->text);
}

static bool is_chosen(chb_names filters, const char *name) {
    FOR_EACH (i, filters)
        if (strstr(name, filters.items[i])) return true;
    return !filters.count;
}

static void consider(runner *self, const chb_function *function, chb_names filters) {
    cli_host *host = &self->host;
    const chb_attribute *attribute = chb_metadata_find_attribute(function->metadata, "Test");
    if (!attribute) return;
    if (function->owner || function->parameter_count ||
        (function->result.type && function->result.type->kind != CHB_KIND_VOID)) {
        chb_diagnose_error(&host->diagnostics, function->metadata->location,
                           "a [Test] must be a global `void` function with no parameters");
        return;
    }
    cli_test_case test = {function, NULL, DEFAULT_FRAME_LIMIT, {.arena = &host->arena}, {.arena = &host->arena}, 0};
    for (uint32_t i = 0; i < attribute->argument_count; i++) read_argument(self, &test, &attribute->arguments[i]);
    if (is_chosen(filters, function->name)) APPEND(&host->arena, self->tests, test);
}

static bool find_tests(runner *self, const chb_module *scripts) {
    cli_host *host = &self->host;
    const chb_names filters = cli_values(&host->arena, self->arguments, "filter");
    for (uint32_t i = 0; i < scripts->function_count; i++) consider(self, scripts->functions[i], filters);
    for (uint32_t i = 0; i < scripts->type_count; i++)
        for (uint32_t j = 0; j < scripts->types[i]->function_count; j++)
            consider(self, scripts->types[i]->functions[j], filters);
    if (!self->tests.count && filters.count && !host->diagnostics.error_count)
        chb_diagnose_error(&host->diagnostics, (chb_location){.file = self->arguments->operand},
                           "no test's name contains '%s'", filters.items[0]);
    return !host->diagnostics.error_count;
}

static void keep_output(void *user, const char *text, size_t size) {
    fwrite(text, 1, size, stdout);
    if (cli_value(((runner *)user)->arguments, "junit"))
        chb_text_add_bytes(&((runner *)user)->running->output, text, size);
}

static void keep_failure(void *user, const char *text, size_t size) {
    chb_text_add_bytes(&((runner *)user)->running->failure, text, size);
}

static bool has_scene(void *user, const char *name) {
    return cli_has_scene(((runner *)user)->arguments->operand, name);
}

static const chb_scene_data *find_template(void *user, const char *name) {
    return chb_templates_find(((runner *)user)->host.templates, name);
}

static void fail(cli_test_case *test, const char *reason) {
    const chb_location *location = &test->function->metadata->location;
    chb_text_format(&test->failure, "%s:%" PRIu32 ": %s\n", location->file, location->line, reason);
}

/* The test is a coroutine, and the world steps for as long as it waits. False if a scene is bad. */
static bool play(runner *self, cli_test_case *test, chb_context *cx) {
    cli_host *host = &self->host;
    if (test->scene && !cli_enter_scene(host, cx->world, test->scene, CHB_SCENE_PLAY)) return false;
    if (test->failure.size) return true;
    chb_task *task;
    chb_enter(cx);
    if (!chb_coroutine_start(cx, &(chb_task_desc){.function = test->function, .handle = &task}))
        chb_report_exception(cx);
    chb_leave(cx);
    /* A handle, since loading a save replaces the task with its restored self. */
    chb_instance held = {0};
    if (task && chb_instance_hold(cx->engine, &task->object, &held) != CHB_OK) fail(test, "Out of memory");
    if (task) chb_release(cx, &task->object);
    bool has_scenes = true;
    for (uint64_t frame = 0; has_scenes && !test->failure.size; frame++) {
        if (!chb_task_is_running((chb_task *)chb_instance_object(cx->engine, held))) break;
        if (frame == test->frame_limit)
            fail(test, chb_arena_format(&host->arena, "The test was still waiting after %" PRIu64 " frames", frame));
        else if ((has_scenes = cli_serve_scene_request(host, cx, self->arguments->operand, CHB_SCENE_PLAY)))
            chb_world_step(cx->world);
    }
    return has_scenes;
}

static void run_test(runner *self, cli_test_case *test) {
    cli_host *host = &self->host;
    const uint64_t started_at = uv_hrtime();
    self->running = test;
    chb_engine *engine =
        chb_engine_create(&(chb_engine_desc){.user = self,
                                             .print = keep_output,
                                             .report = keep_failure,
                                             .timeout_ms = host->program->config.timeout_ms,
                                             .stack_size = self->arguments->stack_size,
                                             .fixed_seconds = host->program->config.has_fixed_numbers});
    cli_dry_saves saves = {0};
    const chb_world_desc desc = {.has_scene = has_scene,
                                 .find_template = find_template,
                                 .user = self,
                                 .seed = (uint32_t)self->seed,
                                 .storage = cli_dry_storage(&saves)};
    chb_world *world = engine ? chb_world_create(chb_engine_context(engine), &desc) : NULL;
    const bool is_covered = world && self->coverage.observer.trapped;
    if (is_covered) engine->observer = &self->coverage.observer.base;
    debug_lua_listener *lua = is_covered ? debug_lua_listen(chb_engine_context(engine)) : NULL;
    debug_lua_set_interest(lua, DEBUG_LUA_MARKS);
    const bool has_run =
        world && cli_load_program(engine, host->program) && play(self, test, chb_engine_context(engine));
    if (!has_run && !test->failure.size) fail(test, "The test's world could not be loaded");
    debug_lua_stop_listening(lua);
    chb_world_destroy(world);
    chb_engine_destroy(engine);
    cli_dry_saves_free(&saves);
    test->microseconds = (uv_hrtime() - started_at) / 1000;
}

static void run_tests(runner *self) {
    uint32_t failed = 0;
    FOR_EACH (i, self->tests) {
        cli_test_case *test = &self->tests.items[i];
        run_test(self, test);
        fflush(stdout);
        fprintf(stderr, "%s %s\n", test->failure.size ? "FAIL" : "PASS", test->function->name);
        if (test->failure.size) fwrite(test->failure.data, 1, test->failure.size, stderr);
        failed += test->failure.size > 0;
    }
    if (!self->tests.count) fprintf(stderr, "%s: no function has the attribute [Test]\n", self->arguments->operand);
    fprintf(stderr, "%" PRIu32 " passed, %" PRIu32 " failed\n", self->tests.count - failed, failed);
    self->host.script_failed = failed > 0;
}

static void save_results(runner *self, const char *junit_path, const char *coverage_path) {
    chb_text junit = {.arena = &self->host.arena}, lcov = junit;
    if (junit_path) {
        cli_format_junit(self->tests, self->arguments->operand, &junit);
        cli_write_output(&self->host, junit_path, junit);
    }
    if (!coverage_path) return;
    uint32_t reached, total;
    cli_coverage_format(&self->coverage, &lcov, &reached, &total);
    fprintf(stderr, "%" PRIu32 " of %" PRIu32 " lines ran\n", reached, total);
    cli_write_output(&self->host, coverage_path, lcov);
}

static int test(const cli_arguments *arguments) {
    runner self = {.arguments = arguments};
    cli_host *host = &self.host;
    const char *junit_path = cli_value(arguments, "junit"), *coverage_path = cli_value(arguments, "coverage");
    chb_mode mode = CHB_MODE_DEFAULT;
    if (!cli_read_mode(arguments, &mode)) return CLI_BAD_INPUT;
    chb_program_desc project = cli_describe_project(host, arguments->operand, mode);
    project.marks_statements = coverage_path != NULL;
    if (!cli_read_seed(host, arguments, &self.seed) || !cli_check_output_path(host, junit_path) ||
        !cli_check_output_path(host, coverage_path) ||
        (coverage_path && !cli_require_interpreter(host, &project, "coverage")) ||
        !cli_host_open(host, chb_program_load(&project), arguments, false))
        return cli_host_close(host);
    const chb_module *scripts = host->program->modules[host->program->module_count - 1];
    if (!find_tests(&self, scripts) ||
        !cli_templates_load(&host->templates, arguments->operand, host->registry, CHB_SCENE_PLAY, &host->diagnostics))
        return cli_host_close(host);
    if (coverage_path) cli_coverage_start(&self.coverage, &host->arena, scripts);
    run_tests(&self);
    save_results(&self, junit_path, coverage_path);
    return cli_host_close(host);
}

const cli_command cli_test = {
    .name = "test",
    .operand = "PROJECT",
    .summary = "Run the project's [Test] functions, each in a fresh world",
    .details =
        "A test may wait, as a coroutine does. Any exception while it runs fails it, and the exit status is then 1.",
    .options = {CLI_MODE_OPTION,
                {"filter", "TEXT", "run only the tests whose names contain this; may be repeated", false},
                {"junit", "FILE", "write the results as JUnit XML", false},
                {"coverage", "FILE", "write how often each line ran, as LCOV", false},
                CLI_SEED_OPTION},
    .run = test,
};
