/* The step before the compiler: from files to its request. */
#include "lang/angelscript/imports.h"

static void index_declarations(as_unit *unit) {
    unit->declared = (chb_map){0};
    for (uint32_t i = unit->declarations.count; i--;) {
        as_declaration *declaration = unit->declarations.items[i];
        declaration->overload = chb_map_get_text(&unit->declared, declaration->name);
        chb_map_set_text(unit->arena, &unit->declared, declaration->name, declaration);
    }
}

bool as_outline_all(as_unit *unit) {
    if (!as_read_files(unit)) return false;
    index_declarations(unit);
    if (!unit->options.generate) return true;
    if (!unit->options.generate(unit->options.generator, unit)) return false;
    index_declarations(unit);
    return true;
}

as_unit *as_plan(chb_arena *arena, const as_options *options, chb_diagnostics *diagnostics) {
    as_unit *unit = NEW(arena, as_unit);
    *unit = (as_unit){.arena = arena, .options = *options, .diagnostics = diagnostics};
    return as_outline_all(unit) && as_plan_imports(unit) ? unit : NULL;
}

const as_job *as_prepare(chb_arena *arena, const as_options *options, chb_diagnostics *diagnostics) {
    as_unit *unit = as_plan(arena, options, diagnostics);
    if (!unit || !as_rewrite(unit)) return NULL;
    as_job *job = NEW(arena, as_job);
    *job = (as_job){as_write_request(unit), unit->sources.items, unit->sources.count, unit};
    return job;
}
