/* The game in project/, for targets that need classes or play what they have read. */
#ifndef CHERUB_TESTS_FUZZ_GAME_H
#define CHERUB_TESTS_FUZZ_GAME_H

#include "fuzz.h"

#include "build/program.h"
#include "state/scene.h"
#include "world/state.h"

#include <cherub/engine.h>
#include <cherub/standard.h>

#define SCENE "project/scenes/main.json"

typedef struct fuzz_game {
    chb_program *program;
    chb_engine *engine;
    chb_context *cx;
    chb_registry *registry;
} fuzz_game;

static inline chb_program_desc fuzz_describe_project(chb_diagnostics *diagnostics) {
    static const chb_module *const built_in[] = {&chb_standard_module, &chb_task_module, &chb_world_module};
    return (chb_program_desc){.project = "project",
                              .mode = CHB_MODE_VM,
                              .built_in = built_in,
                              .built_in_count = CHB_COUNT(built_in),
                              .diagnostics = diagnostics,
                              .tools_folder = TOOLS};
}

static inline void fuzz_ignore_text(void *user, const char *text, size_t size) { (void)user, (void)text, (void)size; }

static inline chb_engine *fuzz_create_engine(const chb_module *const *modules, uint32_t module_count) {
    return chb_engine_create(&(chb_engine_desc){.modules = modules,
                                                .module_count = module_count,
                                                .print = fuzz_ignore_text,
                                                .report = fuzz_ignore_text,
                                                .timeout_ms = 100,
                                                .memory_limit = 32 << 20,
                                                .unpooled = true});
}

static inline void fuzz_play(const fuzz_game *game, int steps) {
    while (steps--) chb_world_step(game->cx->world);
}

static inline void fuzz_play_scene(const fuzz_game *game, chb_diagnostics *diagnostics) {
    chb_scene *scene = chb_scene_load(SCENE, game->registry, CHB_SCENE_PLAY, diagnostics);
    if (scene) chb_world_load(game->cx->world, chb_scene_describe(scene, SCENE));
    fuzz_play(game, 2);
    chb_scene_free(scene);
}

static inline fuzz_game fuzz_start_game(void) {
    static chb_diagnostics diagnostics;
    const chb_program_desc desc = fuzz_describe_project(&diagnostics);
    fuzz_game game = {.program = chb_program_load(&desc)};
    fuzz_require(game.program, "the project compiles");
    game.engine = fuzz_create_engine(game.program->modules + 1, game.program->module_count - 1);
    game.cx = chb_engine_context(game.engine);
    game.registry = chb_registry_create(game.cx, game.program->modules, game.program->module_count);
    chb_world_create(game.cx, &(chb_world_desc){.registry = game.registry});
    fuzz_play_scene(&game, &diagnostics);
    fuzz_require(!diagnostics.error_count && !game.cx->report_count, "the project plays");
    return game;
}

#endif
