#include "reloader.h"

#include "build/engine_source.h"
#include "build/project_c.h"
#include "members.h"
#include "templates.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

enum { PATIENCE_MS = 50 }; /* between looks at whether the user has given up */

bool cli_reloader_open(cli_reloader *self, cli_host *host, const chb_program_desc *desc,
                       const cli_arguments *arguments) {
    *self = (cli_reloader){.host = host, .desc = *desc};
    const chb_names frames = cli_values(&host->arena, arguments, "reload-at");
    FOR_EACH (i, frames) {
        uint64_t frame;
        if (!cli_parse_count(arguments, "reload-at", frames.items[i], &frame)) return false;
        APPEND(&host->arena, self->frames, frame);
    }
    const bool watches = cli_value(arguments, "watch") != NULL;
    self->desc.is_reloadable = watches || frames.count;
    if (!watches) return true;
    /* No edit would mend this, so it is not waited for. */
    if (!chb_folder_is_project(&host->arena, desc->project)) return true;
    return (self->builder = chb_builder_start(&self->desc, true, &host->diagnostics)) != NULL;
}

void cli_reloader_close(cli_reloader *self) {
    chb_builder_stop(self->builder);
    chb_build_free(self->first);
    cli_overrides_free(&self->overrides);
}

/* The world is compiled for one kind of numbers. */
static bool is_usable(const chb_build *build, chb_diagnostics *diagnostics) {
    fflush(stdout);
    chb_build_report(build, diagnostics);
    return build->program &&
           (build->program->config.has_fixed_numbers == (chb_vector_type == &chb_fixed3_type) ||
            chb_diagnose_error(diagnostics, (chb_location){0}, "a change of \"numbers\" needs a restart"));
}

chb_program *cli_reloader_first_program(cli_reloader *self, const volatile sig_atomic_t *stop) {
    if (!self->desc.is_reloadable) return chb_program_load(&self->desc);
    chb_build_free(self->first);
    self->first = self->builder ? NULL : chb_build_run(&self->desc);
    while (!self->first && !*stop) self->first = chb_builder_take(self->builder, PATIENCE_MS);
    if (!self->first) return NULL;
    self->host->diagnostics.error_count = 0;
    self->host->script_failed = false;
    self->host->borrows_program = true;
    return is_usable(self->first, &self->host->diagnostics) ? self->first->program : NULL;
}

static void forget_next(cli_reloader *self) {
    chb_templates_free(self->next_templates);
    self->next_templates = NULL;
    chb_registry_destroy(self->next_registry);
    self->next_registry = NULL;
}

static void switch_over(void *user) {
    cli_reloader *self = user;
    cli_host *host = self->host;
    chb_templates *templates = host->templates;
    chb_registry *registry = host->registry;
    cli_members_report(host->program, self->next_program, &(chb_diagnostics){0});
    host->program = self->next_program;
    host->templates = self->next_templates;
    host->registry = self->next_registry;
    self->next_templates = templates;
    self->next_registry = registry;
    forget_next(self);
}

static void moved(void *user, chb_object *from, chb_object *to) {
    const cli_reloader *self = user;
    if (to) cli_members_carry(self->host->program, self->next_program, from, to);
    void *library = chb_program_project_c(self->next_program)->library;
    const void *symbol = library ? chb_library_find(library, "chb_project_object_moved") : NULL;
    void (*hook)(chb_context *, chb_object *, chb_object *);
    memcpy(&hook, &symbol, sizeof hook);
    if (hook) hook(self->host->context, from, to);
}

static bool is_rearranged(void *user, const chb_type *old, const chb_type *fresh) {
    const cli_reloader *self = user;
    return cli_members_differ(self->host->program, self->next_program, old, fresh);
}

static bool is_overridden(void *user, const chb_object *object, const chb_field *field) {
    return cli_overrides_have(&((cli_reloader *)user)->overrides, object, field);
}

/* Only for a project that has the files. Failing to write them does not fail the game. */
static void update_definitions(const cli_reloader *self) {
    chb_arena arena = {0};
    const char *path = chb_path_join(&arena, self->desc.project, CHB_DEFINITIONS_FILE);
    if (self->builder && chb_file_exists(path))
        chb_program_write_definitions(self->host->program, path, &(chb_diagnostics){0});
    path = chb_path_join(&arena, self->desc.project, CHB_LUA_DEFINITIONS_FILE);
    if (self->builder && chb_file_exists(path))
        chb_program_write_lua_definitions(self->host->program, path, &(chb_diagnostics){0});
    chb_arena_free(&arena);
}

bool cli_reloader_attach(cli_reloader *self) {
    chb_build *build = self->first;
    if (!build) return cli_host_attach(self->host);
    self->first = NULL;
    update_definitions(self);
    self->listener = (chb_reload_listener){.user = self,
                                           .switching = switch_over,
                                           .moved = moved,
                                           .is_overridden = is_overridden,
                                           .is_rearranged = is_rearranged};
    chb_engine_add_reload_listener(self->host->engine, &self->listener);
    return chb_engine_adopt(self->host->engine, build) == CHB_OK;
}

/* A template that no longer fits the scripts does not hold the reload up. */
static void warn(void *user, const chb_diagnostic *diagnostic) {
    chb_diagnose(user, CHB_SEVERITY_WARNING, diagnostic->location, "%s", diagnostic->message);
}

static bool swap_in(cli_reloader *self, chb_build *build) {
    /* Its own, since an error that the user goes on to mend does not count in the exit status. */
    chb_diagnostics diagnostics = {0};
    const chb_program *program = self->next_program = build->program;
    if (!is_usable(build, &diagnostics) ||
        !(self->next_registry = chb_registry_create(self->host->context, program->modules, program->module_count))) {
        chb_build_free(build);
        return false;
    }
    cli_templates_load(&self->next_templates, self->desc.project, self->next_registry, CHB_SCENE_RELOAD,
                       &(chb_diagnostics){.callback = warn, .user = &diagnostics});
    cli_host *host = self->host;
    const bool had_failed = host->script_failed;
    const uint32_t exception_count = host->context->report_count;
    const bool has_swapped = chb_engine_adopt(host->engine, build) == CHB_OK;
    /* The host takes any report for an exception, and most of these are warnings. */
    host->script_failed = had_failed || host->context->report_count != exception_count;
    forget_next(self);
    return has_swapped;
}

static cli_reload_outcome reload(cli_reloader *self, chb_build *build) {
    const uint64_t started_at = build->started_at;
    const bool has_swapped = swap_in(self, build);
    if (has_swapped) update_definitions(self);
    fflush(stdout);
    if (has_swapped)
        fprintf(stderr, "cherub: reloaded in %" PRIu64 " ms\n", (uv_hrtime() - started_at) / 1000000);
    else
        fputs("cherub: the reload failed, so the old code goes on\n", stderr);
    return has_swapped ? CLI_RELOADED : CLI_RELOAD_FAILED;
}

cli_reload_outcome cli_reloader_attend(cli_reloader *self, uint64_t frame) {
    chb_build *build = self->builder ? chb_builder_take(self->builder, 0) : NULL;
    const cli_reload_outcome outcome = build ? reload(self, build) : CLI_NO_RELOAD;
    FOR_EACH (i, self->frames)
        if (self->frames.items[i] == frame) reload(self, chb_build_run(&self->desc));
    return outcome;
}
