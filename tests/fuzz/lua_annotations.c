/* Lua's annotations, as far as the declarations that they become. */
#include "fuzz.h"

#include "lang/angelscript/angelscript.h"
#include "lang/lua/provider.h"

#include <cherub/standard.h>
#include <cherub/tasks.h>
#include <cherub/world_descriptors.h>

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    const chb_module *const imports[] = {&chb_standard_module, &chb_task_module, &chb_world_module};
    lua_program *program = lua_declare(arena, &(lua_source){"main.lua", "main", input}, 1, diagnostics);
    const as_options options = {
        .imports = imports, .import_count = CHB_COUNT(imports), .generate = lua_generate, .generator = program};
    fuzz_require((program && as_prepare(arena, &options, diagnostics)) || diagnostics->error_count,
                 "a refusal is reported");
}
