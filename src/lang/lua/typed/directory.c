/* The directory that runtime/lua/tags.h describes. */
#include "lang/lua/typed/lowering.h"

#include <string.h>

void typed_add_to_directory(lowering *l, const char *owner, char mark, const char *name, const char *table) {
    inference *whole = l->whole;
    chb_arena *arena = whole->module->arena;
    const char *key = chb_arena_format(l->arena, "%s\n%c%s", owner, mark, name);
    if (!whole->is_final || chb_map_get_text(&whole->listed, key)) return;
    chb_map_set_text(whole->arena, &whole->listed, chb_arena_format(whole->arena, "%s", key), whole);
    const char *const texts[DIRECTORY_ROW] = {owner, key + strlen(owner) + 1, table};
    for (size_t i = 0; i < DIRECTORY_ROW; i++)
        APPEND(arena, whole->directory,
               (chb_argument){.kind = CHB_ARGUMENT_STRING, .text = chb_arena_format(arena, "%s", texts[i])});
}

void typed_list_static(lowering *l, const chb_type *class, const slot *holder, const char *name) {
    const shape *table = l->whole->is_final && holder->type.table ? typed_shape_of(&holder->type) : NULL;
    if (!table || !table->is_static) return;
    const char *owner = class ? class->name : holder->prefix, *dot = strrchr(name, '.');
    /* A file's variable has the file in its name. */
    if (!owner && dot) owner = chb_arena_text(l->arena, name, (size_t)(dot - name)), name = dot + 1;
    if (owner) typed_add_to_directory(l, owner, class ? ':' : '.', name, table->class->name);
}

static chb_attribute list_nameless(inference *whole) {
    LIST(chb_argument) rows = {0};
    FOR_EACH (i, whole->closures) {
        const closure *function = whole->closures.items[i];
        if (function->names.key == function->title || function->is_library) continue;
        const uint32_t numbers[NAMELESS_ROW] = {typed_code_of(whole, function->names.key), function->symbol->code};
        for (size_t at = 0; at < NAMELESS_ROW; at++)
            APPEND(whole->module->arena, rows,
                   (chb_argument){.kind = CHB_ARGUMENT_INTEGER, .text = "", .integer = numbers[at]});
    }
    return (chb_attribute){CHB_LUA_NAMELESS, rows.items, rows.count};
}

void typed_publish_directory(inference *whole) {
    chb_arena *arena = whole->module->arena;
    const chb_attribute lists[] = {{CHB_LUA_DIRECTORY, whole->directory.items, whole->directory.count},
                                   [NAMELESS_ATTRIBUTE] = list_nameless(whole)};
    const chb_metadata metadata = {.attributes = chb_arena_copy(arena, lists, sizeof lists),
                                   .attribute_count = CHB_COUNT(lists)};
    const chb_field global = {.name = CHB_LUA_DIRECTORY,
                              .type = &chb_bool_type,
                              .flags = CHB_PRIVATE | CHB_READ_ONLY,
                              .metadata = chb_arena_copy(arena, &metadata, sizeof metadata)};
    APPEND(whole->arena, whole->added_fields, chb_arena_copy(arena, &global, sizeof global));
}
