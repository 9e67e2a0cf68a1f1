/* <cherub/source.h> */
#include "build/engine_source.h"

#include "build/project_c.h"
#include "core/engine_state.h"

#include <stdlib.h>
#include <string.h>

/* Sources that compile in the background. */
typedef struct chb_background {
    chb_arena arena;
    chb_program_desc program;
    chb_builder *builder;
    bool is_watched;
    struct chb_background *next;
} chb_background;

static const char *module_name(const chb_source_desc *desc) { return desc->module ? desc->module : "scripts"; }

static chb_status check_buffers(chb_engine *engine, const chb_source_desc *desc) {
    for (uint32_t i = 0; i < desc->buffer_count; i++)
        if (!desc->buffers[i].name || !desc->buffers[i].text)
            return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a chb_source_buffer needs a name and a text");
    return CHB_OK;
}

static chb_program_desc describe(const chb_engine *engine, chb_arena *arena, const chb_source_desc *desc) {
    const chb_module **modules = NEW_ARRAY(arena, const chb_module *, chb_engine_modules(engine, false, NULL));
    return (chb_program_desc){.source = desc,
                              .mode = CHB_MODE_VM,
                              .built_in = modules,
                              .built_in_count = chb_engine_modules(engine, false, modules),
                              .reports_warnings = true,
                              .marks_statements = engine->observer != NULL,
                              .tools_folder =
                                  desc->tools_folder ? desc->tools_folder : chb_find_installed_tools(arena)};
}

static chb_loaded_module scripts_of(chb_build *build) {
    chb_program *program = build->program;
    const chb_project_c *c = chb_program_project_c(program);
    const uint32_t last = program->module_count - 1;
    return (chb_loaded_module){.module = program->modules[last],
                               .is_script = true,
                               .reflected = program->modules,
                               .reflected_count = last,
                               .owned_count = (c->module != NULL) + (c->bindings_module != NULL),
                               .owner = build,
                               .dispose = chb_build_free};
}

chb_status chb_engine_adopt(chb_engine *engine, chb_build *build) {
    return chb_engine_replace(engine, scripts_of(build));
}

static chb_status conclude(chb_engine *engine, chb_build *build, bool is_reload) {
    chb_build_report(build, &(chb_diagnostics){.callback = chb_engine_forward_diagnostic, .user = engine});
    if (build->program)
        return is_reload ? chb_engine_adopt(engine, build) : chb_engine_attach(engine, scripts_of(build));
    chb_build_free(build);
    return CHB_ERROR_LOAD;
}

static chb_status compile_now(chb_engine *engine, const chb_source_desc *desc, bool is_reload) {
    const chb_status status = check_buffers(engine, desc);
    if (status != CHB_OK) return status;
    chb_arena arena = {0};
    const chb_program_desc program = describe(engine, &arena, desc);
    chb_build *build = chb_build_run(&program);
    chb_arena_free(&arena);
    return conclude(engine, build, is_reload);
}

chb_status chb_engine_load_source(chb_engine *engine, const chb_source_desc *desc) {
    const chb_status status = chb_engine_check_name_is_free(engine, module_name(desc));
    return status == CHB_OK ? compile_now(engine, desc, false) : status;
}

static void end(chb_background **link) {
    chb_background *self = *link;
    *link = self->next;
    chb_builder_stop(self->builder);
    chb_arena_free(&self->arena);
    free(self);
}

static void stop_all(chb_engine *engine) {
    while (engine->background) end(&engine->background);
}

/* An earlier request must not land after a later one. */
static void end_earlier(chb_engine *engine, const chb_source_desc *desc, bool also_watched) {
    for (chb_background **link = &engine->background; *link;) {
        if ((also_watched || !(*link)->is_watched) && !strcmp(module_name((*link)->program.source), module_name(desc)))
            end(link);
        else
            link = &(*link)->next;
    }
}

/* One at a time, since the host's listeners may start and end others. */
static chb_status poll(chb_engine *engine) {
    for (chb_background **link = &engine->background; *link; link = &(*link)->next) {
        chb_build *build = chb_builder_take((*link)->builder, 0);
        if (!build) continue;
        if (!(*link)->is_watched) end(link);
        return conclude(engine, build, true);
    }
    return CHB_OK;
}

static chb_status start(chb_engine *engine, const chb_source_desc *desc, bool is_watched) {
    const chb_status status = check_buffers(engine, desc);
    if (status != CHB_OK) return status;
    end_earlier(engine, desc, is_watched);
    chb_background *self = calloc(1, sizeof *self);
    if (!self) return chb_engine_lacks_memory(engine);
    *self = (chb_background){.is_watched = is_watched, .next = engine->background};
    self->program = describe(engine, &self->arena, chb_source_copy(&self->arena, desc));
    self->builder = chb_builder_start(&self->program, is_watched,
                                      &(chb_diagnostics){.callback = chb_engine_forward_diagnostic, .user = engine});
    engine->background = self;
    engine->apply_reloads = chb_engine_apply_reloads;
    engine->poll_background = poll;
    engine->stop_background = stop_all;
    if (self->builder) return CHB_OK;
    end(&engine->background);
    return CHB_ERROR_LOAD;
}

chb_status chb_engine_reload_source(chb_engine *engine, const chb_source_desc *desc) {
    end_earlier(engine, desc, false);
    return compile_now(engine, desc, true);
}

chb_status chb_engine_begin_reload(chb_engine *engine, const chb_source_desc *desc) {
    return start(engine, desc, false);
}

chb_status chb_engine_watch_source(chb_engine *engine, const chb_source_desc *desc) {
    const chb_status status = start(engine, desc, true);
    if (status != CHB_OK) return status;
    chb_build *build;
    while (!(build = chb_builder_take(engine->background->builder, UINT32_MAX))) continue;
    return conclude(engine, build, true);
}

/* The tools may have been moved since the host was built, or the host to another machine. */
chb_status chb_scripts_compile(chb_engine *engine, const chb_scripts *scripts, chb_loading loading) {
    chb_source_desc desc = *scripts->source;
    if (desc.tools_folder && !chb_folder_exists(desc.tools_folder)) desc.tools_folder = NULL;
    if (loading == CHB_LOADING_WATCHED) return chb_engine_watch_source(engine, &desc);
    return loading == CHB_LOADING_AGAIN ? chb_engine_reload_source(engine, &desc)
                                        : chb_engine_load_source(engine, &desc);
}
