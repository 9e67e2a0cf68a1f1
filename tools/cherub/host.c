#include "host.h"

#include "state/scene.h"

#include <cherub/hosted.h>
#include <cherub/scripts.h>
#include <cherub/standard.h>
#include <cherub/world.h>

#include <inttypes.h>
#include <stdio.h>
#include <uv.h>

static void report(void *user, const char *text, size_t size) {
    ((cli_host *)user)->script_failed = true;
    chb_hosted_report(NULL, text, size);
}

static void show_progress(void *user, uint32_t done, uint32_t total) {
    (void)user;
    if (total < 2 || uv_guess_handle(2) != UV_TTY) return;
    if (done < total)
        fprintf(stderr, "\rcompiling C: %u of %u", done, total);
    else
        fputs("\r\033[K", stderr);
}

chb_program_desc cli_describe_script(cli_host *host, const char *file, chb_mode mode) {
    static const chb_module *const modules[] = {&chb_standard_module};
    return (chb_program_desc){.script = file,
                              .mode = mode,
                              .built_in = modules,
                              .built_in_count = CHB_COUNT(modules),
                              .diagnostics = &host->diagnostics,
                              .progress = show_progress};
}

chb_program_desc cli_describe_project(cli_host *host, const char *folder, chb_mode mode) {
    static const chb_module *const modules[] = {&chb_standard_module, &CHB_TASK_MODULE, &chb_world_module};
    chb_program_desc desc = cli_describe_script(host, NULL, mode);
    desc.project = folder;
    desc.built_in = modules;
    desc.built_in_count = CHB_COUNT(modules);
    return desc;
}

bool cli_host_open(cli_host *host, chb_program *program, const cli_arguments *arguments, bool is_timed) {
    host->program = program;
    if (!program || host->diagnostics.error_count) return false;
    host->engine = chb_engine_create(&(chb_engine_desc){.user = host,
                                                        .report = report,
                                                        .timeout_ms = is_timed ? program->config.timeout_ms : 0,
                                                        .stack_size = arguments->stack_size,
                                                        .fixed_seconds = program->config.has_fixed_numbers});
    if (!host->engine) return false;
    host->context = chb_engine_context(host->engine);
    /* Its own, since a scene is checked before any module's initialisers run. */
    host->registry = chb_registry_create(host->context, program->modules, program->module_count);
    return host->registry || chb_diagnose_error(&host->diagnostics, (chb_location){0}, "out of memory");
}

const char *cli_first_scene(cli_host *host, const cli_arguments *arguments, const chb_config *config) {
    const char *given = cli_value(arguments, "scene");
    const char *within = chb_path_join(&host->arena, arguments->operand, given ? given : config->scene);
    return given && (chb_file_exists(given) || !chb_file_exists(within)) ? given : within;
}

bool cli_load_program(chb_engine *engine, const chb_program *program) {
    const chb_scripts scripts = {.load = chb_scripts_link,
                                 .reflected = program->modules,
                                 .reflected_count = program->module_count - 1,
                                 .module = program->modules[program->module_count - 1]};
    return chb_engine_load(engine, &scripts) == CHB_OK;
}

bool cli_host_attach(cli_host *host) { return cli_load_program(host->engine, host->program); }

void cli_host_reset(cli_host *host) {
    if (host->context) chb_world_destroy(host->context->world);
    chb_templates_free(host->templates);
    host->templates = NULL;
    chb_registry_destroy(host->registry);
    chb_engine_destroy(host->engine);
    if (!host->borrows_program) chb_program_destroy(host->program);
    *host = (cli_host){.arena = host->arena, .diagnostics = host->diagnostics, .script_failed = host->script_failed};
}

int cli_host_close(cli_host *host) {
    cli_host_reset(host);
    chb_arena_free(&host->arena);
    return host->diagnostics.error_count ? CLI_BAD_INPUT : host->script_failed ? CLI_SCRIPT_FAILED : CLI_SUCCESS;
}

bool cli_require_interpreter(cli_host *host, chb_program_desc *program, const char *option) {
    if (program->mode == CHB_MODE_NATIVE)
        return chb_diagnose_error(&host->diagnostics, (chb_location){0}, "--%s needs --mode vm", option);
    program->mode = CHB_MODE_VM;
    return true;
}

bool cli_read_seed(cli_host *host, const cli_arguments *arguments, uint64_t *seed) {
    if (!cli_read_count(arguments, "seed", seed)) {
        host->diagnostics.error_count++;
        return false;
    }
    return *seed <= UINT32_MAX ||
           chb_diagnose_error(&host->diagnostics, (chb_location){0}, "--seed is at most %" PRIu32, UINT32_MAX);
}

bool cli_check_output_path(cli_host *host, const char *path) {
    if (!path) return true;
    const char *problem = chb_folder_exists(path)                                   ? "it is a folder"
                          : !chb_folder_exists(chb_path_folder(&host->arena, path)) ? "its folder does not exist"
                                                                                    : NULL;
    return !problem ||
           chb_diagnose_error(&host->diagnostics, (chb_location){.file = path}, "cannot write it: %s", problem);
}

void cli_write_output(cli_host *host, const char *path, chb_text text) {
    const int error = chb_file_write(path, (chb_bytes){text.data, text.size});
    if (error)
        chb_diagnose_error(&host->diagnostics, (chb_location){.file = path}, "cannot write it: %s",
                           chb_file_error(error));
}
