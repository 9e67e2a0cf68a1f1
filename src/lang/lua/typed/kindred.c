/* An edit may put `species.bat` where the game has been given `species.rat`, and the rats must then stay rats. So a
 * table that the files make and the game holds shares its class with those that could take its place. */
#include "lang/lua/typed/lowering.h"

enum { DEEPEST_LOOK = 4 };

static uint32_t sort_of(const inferred *type) {
    const uint32_t kinds = type->kinds & ~MAY_MISSING;
    return kinds | (kinds & MAY_NUMBER ? MAY_NUMBER : 0) | (kinds & MAY_BOOLEAN ? MAY_BOOLEAN : 0);
}

static const inferred *items_of(const shape *table) {
    static const inferred none;
    return table->by_kind[KIND_INTEGER] ? &table->by_kind[KIND_INTEGER]->values.type : &none;
}

static bool are_alike(const shape *a, const shape *b, bool is_strict, uint32_t depth);

static bool hold_the_like(const inferred *a, const inferred *b, uint32_t depth) {
    if (!sort_of(a) || !sort_of(b)) return true;
    if (sort_of(a) != sort_of(b)) return false;
    return !a->table || depth == DEEPEST_LOOK || are_alike(typed_shape_of(a), typed_shape_of(b), false, depth + 1);
}

/* Strictly, they have the same fields with the same sorts of value. Otherwise half of the fewer fields will do. */
static bool are_alike(const shape *a, const shape *b, bool is_strict, uint32_t depth) {
    if (a == b) return true;
    if (is_strict && a->fields.count != b->fields.count) return false;
    if (!a->fields.count != !b->fields.count || !hold_the_like(items_of(a), items_of(b), depth)) return false;
    uint32_t shared = 0;
    FOR_EACH (i, a->fields) {
        const slot *own = a->fields.items[i], *other = chb_map_get_text(&b->fields_by_name, own->name);
        if (is_strict && !(other && hold_the_like(&own->type, &other->type, depth))) return false;
        shared += other != NULL;
    }
    return 2 * shared >= a->fields.count || 2 * shared >= b->fields.count;
}

static bool is_changed_in_play(const shape *table) {
    bool is_so = false;
    FOR_EACH (i, table->fields) is_so |= table->fields.items[i]->is_set_late;
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++)
        is_so |= table->by_kind[kind] && table->by_kind[kind]->map.is_set_late;
    return is_so;
}

/* Two classes that became one would mix up the types of all their objects. */
static bool is_data_of_files(const shape *table) {
    FOR_EACH (i, table->fields)
        if (!strncmp(table->fields.items[i]->name, "__", 2)) return false;
    return table->is_of_files && (table->fields.count || sort_of(items_of(table)));
}

/* Once they are one, a field that the game changes in either takes no new value from an edit. */
static void merge_if_kindred(inference *whole, shape *a, shape *b, bool are_siblings) {
    if (a == b || !(a->is_held || b->is_held) || !are_alike(a, b, !are_siblings, 0)) return;
    if (!is_data_of_files(a) || !is_data_of_files(b)) return;
    if ((are_siblings && a->fields.count) || (!is_changed_in_play(a) && !is_changed_in_play(b)))
        typed_merge_shapes(whole, a, b);
}

static void merge_siblings(inference *whole, const slot_list *fields) {
    FOR_EACH (i, *fields)
        for (uint32_t before = 0; fields->items[i]->type.table && before < i; before++)
            if (fields->items[before]->type.table)
                merge_if_kindred(whole, typed_shape_of(&fields->items[before]->type),
                                 typed_shape_of(&fields->items[i]->type), true);
}

void typed_merge_kindred(inference *whole) {
    FOR_EACH (i, whole->shapes) {
        shape *made = whole->shapes.items[i];
        typed_shape_of(&(inferred){.table = made})->is_of_files |= made->maker->is_called && !made->maker->runs_late;
    }
    FOR_EACH (i, whole->shapes)
        if (!whole->shapes.items[i]->merged_into) merge_siblings(whole, &whole->shapes.items[i]->fields);
    FOR_EACH (i, whole->shapes)
        for (uint32_t before = 0; before < i && !whole->shapes.items[i]->merged_into; before++)
            if (!whole->shapes.items[before]->merged_into)
                merge_if_kindred(whole, whole->shapes.items[before], whole->shapes.items[i], false);
}
