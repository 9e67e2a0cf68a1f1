/* <cherub/source.h> */
#include "build/program.h"
#include "build/workspace.h"
#include "core/engine_state.h"
#include "state/dump.h"

#include <stdlib.h>
#include <string.h>

typedef struct compiled {
    chb_arena arena;
    chb_diagnostics diagnostics;
    chb_program *program;
} compiled;

static void dispose(void *owner) {
    compiled *self = owner;
    chb_program_destroy(self->program);
    chb_arena_free(&self->arena);
    free(self);
}

/* The standard library comes first. */
static const chb_module **host_modules(const chb_engine *engine, chb_arena *arena, uint32_t *count) {
    const chb_module **modules = NEW_ARRAY(arena, const chb_module *, chb_engine_modules(engine, false, NULL));
    *count = chb_engine_modules(engine, false, modules);
    return modules;
}

chb_status chb_engine_load_source(chb_engine *engine, const chb_source_desc *desc) {
    const chb_status status = chb_engine_check_name_is_free(engine, desc->module ? desc->module : "scripts");
    if (status != CHB_OK) return status;
    for (uint32_t i = 0; i < desc->buffer_count; i++)
        if (!desc->buffers[i].name || !desc->buffers[i].text)
            return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a chb_source_buffer needs a name and a text");
    compiled *self = calloc(1, sizeof *self);
    if (!self) return chb_engine_lacks_memory(engine);
    self->diagnostics = (chb_diagnostics){.callback = chb_engine_forward_diagnostic, .user = engine};
    chb_program_desc program = {.source = desc,
                                .mode = CHB_MODE_VM,
                                .reports_warnings = true,
                                .marks_statements = engine->observer != NULL,
                                .diagnostics = &self->diagnostics,
                                .tools_folder = desc->tools_folder};
    if (!program.tools_folder) program.tools_folder = chb_find_installed_tools(&self->arena);
    program.built_in = host_modules(engine, &self->arena, &program.built_in_count);
    if (!(self->program = chb_program_load(&program))) {
        dispose(self);
        return CHB_ERROR_LOAD;
    }
    const chb_module *module = self->program->modules[self->program->module_count - 1];
    return chb_engine_attach(
        engine, (chb_loaded_module){.module = module, .is_script = true, .owner = self, .dispose = dispose});
}

/* The tools may have been moved since the host was built, or the host to another machine. */
chb_status chb_scripts_compile(chb_engine *engine, const chb_scripts *scripts) {
    chb_source_desc desc = *scripts->source;
    if (desc.tools_folder && !chb_folder_exists(desc.tools_folder)) desc.tools_folder = NULL;
    return chb_engine_load_source(engine, &desc);
}
