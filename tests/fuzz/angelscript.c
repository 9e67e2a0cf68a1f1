/* All that we do to AngelScript before its compiler sees it: directives, tokens, the outline, imports and rewriting. */
#include "fuzz.h"

#include "lang/angelscript/angelscript.h"

#include <cherub/standard.h>
#include <cherub/tasks.h>

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    const chb_module *const imports[] = {&chb_standard_module, &chb_task_module};
    const as_options options = {.files = (const char *const[]){"main.as"},
                                .buffers = &(as_source){"main.as", input},
                                .defines = (const char *const[]){"DEBUG"},
                                .imports = imports,
                                .file_count = 1,
                                .buffer_count = 1,
                                .define_count = 1,
                                .import_count = CHB_COUNT(imports)};
    fuzz_require(as_prepare(arena, &options, diagnostics) || diagnostics->error_count, "a refusal is reported");
    as_name_types(arena, &options);
}
