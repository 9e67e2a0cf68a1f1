/* A Lua file is lowered as typed Lua and taken through the passes, which verify it. Then it is run, and written as C.
 */
#include "game.h"

#include "emit/emit.h"

#include <cherub/scripts.h>

static bool run(chb_program *program) {
    if (!chb_program_finish(program)) return false;
    chb_engine *engine = fuzz_create_engine(NULL, 0);
    chb_engine_load(engine, &(chb_scripts){chb_scripts_link, .module = program->modules[program->module_count - 1]});
    chb_engine_destroy(engine);
    return true;
}

static bool write_as_c(chb_program *program) {
    if (!chb_program_translate(program)) return false;
    ir_finish(program->ir, &(ir_options){0});
    return emit_module(program->ir, NULL).count;
}

static bool with_program(bool (*use)(chb_program *), chb_diagnostics *diagnostics) {
    chb_program_desc desc = fuzz_describe_project(diagnostics);
    desc.project = NULL, desc.script = "main.lua", desc.built_in_count = 1;
    chb_program *program = chb_program_open(&desc);
    if (program) program->config.lua = CHB_MODE_NATIVE;
    const bool succeeded = program && use(program);
    chb_program_destroy(program);
    return succeeded;
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena;
    fuzz_write("main.lua", input);
    if (with_program(run, diagnostics)) fuzz_require(with_program(write_as_c, diagnostics), "both modes take it");
}
