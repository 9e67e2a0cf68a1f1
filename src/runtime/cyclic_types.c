/* Which of a program's types can lead into a cycle: a depth-first search over what each may refer to. */
#include "internal.h"

#define NONE UINT32_MAX

/* Each type is two nodes: an object of exactly that type, and a handle to it, which may name a child too. */
enum { EXACT, HANDLE };
enum { UNSEEN, OPEN, CYCLIC, ACYCLIC };

/* What a reference leads to, where that is no node. */
#define LEADS_NOWHERE (NONE - 1)
#define LEADS_ANYWHERE (NONE - 2)

typedef struct search {
    chb_type *const *types;
    size_t table_size;
    uint32_t *table;                      /* from a descriptor's address to its index */
    uint32_t *first_child, *next_sibling; /* by type */
    uint32_t *verdicts, *cursors, *stack; /* by node */
} search;

static uint32_t *entry_of(const search *s, const chb_type *type) {
    size_t at = (size_t)((uint32_t)((uintptr_t)type >> 3) * UINT32_C(2654435761)) % s->table_size;
    while (s->table[at] != NONE && s->types[s->table[at]] != type) at = (at + 1) % s->table_size;
    return &s->table[at];
}

static bool may_hold_objects(const chb_type *type) {
    if (type->visit || type->flags & CHB_TYPE_CYCLIC) return true;
    if (type->kind == CHB_KIND_ARRAY) return chb_type_is_object(type->element) || may_hold_objects(type->element);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const chb_type *held = type->fields[i].type;
        if (chb_type_is_object(held) || (held->release && may_hold_objects(held))) return true;
    }
    return type->parent && may_hold_objects(type->parent);
}

static uint32_t node_of(const search *s, const chb_type *type, uint32_t role) {
    if (type->kind == CHB_KIND_INTERFACE || type->kind == CHB_KIND_DELEGATE) return LEADS_ANYWHERE;
    uint32_t index = chb_type_is_object(type) ? *entry_of(s, type) : NONE;
    if (index != NONE) return 2 * index + role;
    bool may_be_extended = role == HANDLE && type->kind == CHB_KIND_CLASS && !(type->flags & CHB_TYPE_FINAL);
    return may_be_extended || may_hold_objects(type) ? LEADS_ANYWHERE : LEADS_NOWHERE;
}

/* The edge at the node's cursor, which then moves on; NONE after the last. */
static uint32_t next_edge(const search *s, uint32_t node) {
    uint32_t index = node / 2, cursor = s->cursors[node]++;
    if (node % 2 == HANDLE) {
        if (cursor == 0) return 2 * index + EXACT;
        uint32_t child = s->first_child[index];
        if (child == NONE) return NONE;
        s->first_child[index] = s->next_sibling[child];
        return 2 * child + HANDLE;
    }
    const chb_type *type = s->types[index];
    if (cursor < type->field_count) return node_of(s, type->fields[cursor].type, HANDLE);
    if (cursor > type->field_count) return NONE;
    if (type->kind == CHB_KIND_DELEGATE || type->visit) return LEADS_ANYWHERE;
    if (type->kind == CHB_KIND_ARRAY) return node_of(s, type->element, HANDLE);
    return type->parent ? node_of(s, type->parent, EXACT) : NONE;
}

static void explore(const search *s, uint32_t root) {
    uint32_t depth = 0;
    s->verdicts[s->stack[depth++] = root] = OPEN;
    while (depth) {
        uint32_t edge = next_edge(s, s->stack[depth - 1]);
        if (edge == LEADS_NOWHERE) continue;
        if (edge == NONE)
            s->verdicts[s->stack[--depth]] = ACYCLIC;
        else if (edge == LEADS_ANYWHERE || s->verdicts[edge] == OPEN || s->verdicts[edge] == CYCLIC)
            while (depth) s->verdicts[s->stack[--depth]] = CYCLIC;
        else if (s->verdicts[edge] == UNSEEN)
            s->verdicts[s->stack[depth++] = edge] = OPEN;
    }
}

static bool is_plain(const chb_type *type) {
    for (; type; type = type->parent) {
        if (type->kind != CHB_KIND_CLASS || type->destructor) return false;
        for (uint32_t i = 0; i < type->field_count; i++)
            if (chb_type_is_counted(type->fields[i].type)) return false;
    }
    return true;
}

void chb_types_find_cyclic(chb_type *const *types, uint32_t count, uint32_t *scratch) {
    size_t n = count;
    search s = {types,           4 * n + 1, scratch + 8 * n, scratch + 6 * n,
                scratch + 7 * n, scratch,   scratch + 2 * n, scratch + 4 * n};
    memset(scratch, 0, 6 * n * sizeof *scratch);
    memset(s.first_child, 0xFF, (2 * n + s.table_size) * sizeof *scratch);
    for (uint32_t i = 0; i < count; i++) *entry_of(&s, types[i]) = i;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = types[i]->parent ? *entry_of(&s, types[i]->parent) : NONE;
        if (parent == NONE) continue;
        s.next_sibling[i] = s.first_child[parent];
        s.first_child[parent] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!chb_type_is_object(types[i]) || types[i]->kind == CHB_KIND_INTERFACE) continue;
        if (s.verdicts[2 * i + EXACT] == UNSEEN) explore(&s, 2 * i + EXACT);
        types[i]->flags &= ~(uint32_t)(CHB_TYPE_CYCLIC | CHB_TYPE_PLAIN);
        if (s.verdicts[2 * i + EXACT] == CYCLIC)
            types[i]->flags |= CHB_TYPE_CYCLIC;
        else if (is_plain(types[i]))
            types[i]->flags |= CHB_TYPE_PLAIN;
    }
}
