/* The types that scripts declare, as far as their outlines tell. */
#include "lang/angelscript/unit.h"

/* False for a typedef, which is no type of the registry's. */
static bool find_kind(const as_declaration *declaration, chb_kind *kind) {
    static const struct {
        const char *word;
        chb_kind kind;
    } kinds[] = {{"class", CHB_KIND_CLASS},
                 {"interface", CHB_KIND_INTERFACE},
                 {"enum", CHB_KIND_ENUM},
                 {"funcdef", CHB_KIND_DELEGATE}};
    for (const as_token *token = declaration->first; token < declaration->name_token; token++)
        for (size_t i = 0; i < CHB_COUNT(kinds); i++)
            if (as_token_is(token, kinds[i].word)) return *kind = kinds[i].kind, true;
    return false;
}

const chb_module *as_name_types(chb_arena *arena, const as_options *options) {
    chb_diagnostics ignored = {.callback = chb_ignore_diagnostic};
    as_unit *unit = NEW(arena, as_unit);
    *unit = (as_unit){.arena = arena, .options = *options, .diagnostics = &ignored};
    as_outline_all(unit);
    LIST(const chb_type *) types = {0};
    FOR_EACH (i, unit->declarations) {
        const as_declaration *declaration = unit->declarations.items[i];
        chb_type type = {
            .name = declaration->name, .provider = as_provider_of(declaration), .metadata = &declaration->metadata};
        if (declaration->kind == AS_DECLARES_TYPE && find_kind(declaration, &type.kind))
            APPEND(arena, types, chb_arena_copy(arena, &type, sizeof type));
    }
    return chb_arena_copy(arena, &(chb_module){.name = "names", .types = types.items, .type_count = types.count},
                          sizeof(chb_module));
}
