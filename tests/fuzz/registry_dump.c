/* A host's declarations, as far as a script's compiler is told of them. */
#include "fuzz.h"

#include "lang/angelscript/angelscript.h"
#include "state/dump.h"

#include <cherub/standard.h>
#include <cherub/tasks.h>

void fuzz_start(chb_arena *arena) {
    chb_text text = {.arena = arena};
    chb_dump_write((const chb_module *const[]){&chb_task_module}, 1, &text);
    fuzz_write("corpus/tasks", (chb_bytes){text.data, text.size});
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    chb_dump dump = {.arena = arena};
    fuzz_write("registry.json", input);
    if (!chb_dump_read(&dump, "registry.json", diagnostics) || !dump.modules.count) return;
    const chb_module *const imports[] = {&chb_standard_module, dump.modules.items[0]};
    as_prepare(arena, &(as_options){.imports = imports, .import_count = 2, .imports_all = true}, diagnostics);
}
