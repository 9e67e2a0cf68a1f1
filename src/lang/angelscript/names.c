/* AngelScript's names, with their namespaces. */
#include "lang/angelscript/unit.h"

const char *as_qualify(chb_arena *arena, const char *space, const char *name) {
    return *space ? chb_arena_format(arena, "%s::%s", space, name) : name;
}

const char *as_bare_name(const char *name) {
    const char *bare = name;
    uint32_t depth = 0;
    for (const char *at = name; *at; at++) {
        depth += (uint32_t)((*at == '<') - (*at == '>'));
        if (!depth && at[0] == ':' && at[1] == ':') bare = at + 2;
    }
    return bare;
}

const char *as_space_of(chb_arena *arena, const char *name) {
    const char *bare = as_bare_name(name);
    return bare == name ? "" : chb_arena_text(arena, name, (size_t)(bare - name) - 2);
}

const char *as_resolve_name(chb_arena *arena, const chb_map *names, const char *space, const char *name) {
    if (name[0] == ':') return as_resolve_name(arena, names, "", name + 2);
    for (;; space = as_space_of(arena, space)) {
        const char *candidate = as_qualify(arena, space, name);
        if (chb_map_get_text(names, candidate)) return candidate;
        if (!*space) return NULL;
    }
}
