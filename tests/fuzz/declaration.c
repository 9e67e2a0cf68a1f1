/* What a host writes: the declarations of functions, and the paths of fields. */
#include "game.h"

#include "core/engine_state.h"

static fuzz_game game;

void fuzz_start(chb_arena *arena) {
    (void)arena;
    game = fuzz_start_game();
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena, (void)diagnostics;
    const chb_module *scripts = game.program->modules[game.program->module_count - 1];
    for (uint32_t i = 0; i < scripts->function_count; i++) chb_declaration_fits(input.data, scripts->functions[i]);
    chb_instance_inspect(game.engine, chb_no_instance(), input.data, &(chb_member){0});
    chb_instance_set(game.engine, chb_no_instance(), input.data, chb_int_value(1));
}
