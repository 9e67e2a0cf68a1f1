/* A Lua file is lowered as typed Lua, taken through the passes, which verify it, and run in the interpreter. */
#include "game.h"

#include <cherub/scripts.h>

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena;
    chb_program_desc desc = fuzz_describe_project(diagnostics);
    desc.project = NULL, desc.script = "main.lua", desc.built_in_count = 1;
    fuzz_write(desc.script, input);
    chb_program *program = chb_program_open(&desc);
    if (program) program->config.lua = CHB_MODE_NATIVE;
    if (program && chb_program_finish(program)) {
        chb_engine *engine = fuzz_create_engine(NULL, 0);
        chb_engine_load(engine,
                        &(chb_scripts){chb_scripts_link, .module = program->modules[program->module_count - 1]});
        chb_engine_destroy(engine);
    }
    chb_program_destroy(program);
}
