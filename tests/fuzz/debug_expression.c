/* The debugger's expressions, read as AngelScript and as Lua. */
#include "game.h"

#include "debug/values.h"

static fuzz_game game;
static debug_retired retired;

void fuzz_start(chb_arena *arena) {
    (void)arena;
    game = fuzz_start_game();
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena, (void)diagnostics;
    for (int is_lua = 0; is_lua < 2; is_lua++) {
        debug_view view = {.context = game.cx};
        const debug_scope scope = {.modules = game.program->modules,
                                   .module_count = game.program->module_count,
                                   .retired = &retired,
                                   .is_lua = is_lua};
        const debug_value value = (is_lua ? debug_evaluate_lua : debug_evaluate)(&view, &scope, input.data);
        if (value.type) debug_describe(&view, value);
        debug_view_clear(&view);
        chb_arena_free(&view.arena);
    }
}
