/* The reader of what cherub-compile saves. */
#include "game.h"

#include "lang/angelscript/angelscript.h"
#include "lang/angelscript/stream.h"

void fuzz_start(chb_arena *arena) {
    chb_diagnostics diagnostics = {0};
    const chb_program_desc desc = fuzz_describe_project(&diagnostics);
    const as_options options = {.files = (const char *const[]){"project/scripts/game.as"},
                                .file_count = 1,
                                .imports = desc.built_in,
                                .import_count = desc.built_in_count};
    chb_process compiler = {.input = as_prepare(arena, &options, &diagnostics)->request};
    APPEND(arena, compiler.arguments, TOOLS "/cherub-compile");
    chb_processes_run(arena, &compiler, 1, NULL, NULL);
    const chb_bytes seed = {compiler.output.data + 1, compiler.output.size - 1};
    fuzz_require(as_read_stream(arena, arena, seed), "the project compiles with no warning");
    fuzz_write("corpus/game", seed);
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)diagnostics;
    as_read_stream(arena, arena, input);
}
