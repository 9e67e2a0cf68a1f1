/* A table's fields by a name that is computed. Each name that the code writes out stays a field of the table's class,
 * with a type of its own, and only other strings are hashed. */
#include "lang/lua/typed/lowering.h"

#include <stdlib.h>

/* Each table has room for all fields. Those that hold only functions are mostly a class's, of which there are few. */
enum { MOST_DATA_FIELDS = 40, MOST_FIELDS = 300 };

static slot_list named_fields(lowering *l, shape *table) {
    uint32_t data_count = 0;
    FOR_EACH (i, table->fields) data_count += (table->fields.items[i]->type.kinds & ~(MAY(SYMBOL) | MAY(NIL))) != 0;
    if (data_count > MOST_DATA_FIELDS || table->fields.count > MOST_FIELDS) typed_learn(l, &table->is_map, true);
    return table->is_map ? (slot_list){0} : table->fields;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(slot *const *)a)->name, (*(slot *const *)b)->name);
}

slot_list typed_sorted_fields(lowering *l, shape *table) {
    slot_list fields = named_fields(l, table);
    if (!fields.count) return fields;
    fields.items = chb_arena_copy(l->arena, fields.items, fields.count * sizeof(slot *));
    qsort(fields.items, fields.count, sizeof(slot *), compare_names);
    return fields;
}

static int32_t code_of(const char *name) { return chb_lua_name_code(name, (uint32_t)strlen(name)); }

typedef struct search {
    slot_list fields;
    ir_operand key, code;
    uint32_t next;
    slot *field;
    ir_block *other;
} search;

static search start_search(lowering *l, shape *table, const value *key) {
    search found = {.fields = named_fields(l, table), .key = key->parts[PART_STRING]};
    if (found.fields.count) found.code = CALL(l, lua_text_code, found.key);
    return found;
}

/* Goes on in a block, which the caller must end, for the next field being the one; or after the last, for none. */
static bool try_next_field(lowering *l, search *s) {
    if (s->other) typed_open(l, s->other);
    if (s->next == s->fields.count) return false;
    s->field = s->fields.items[s->next++];
    s->other = typed_if(l, s->code, IR_EQUAL, typed_small(code_of(s->field->name)));
    const ir_operand is_same = CALL(l, string_equals, s->key, typed_c_text(l, s->field->name));
    typed_jump_if(l, is_same, IR_EQUAL, typed_small(0), s->other);
    return true;
}

void typed_try_named_get(lowering *l, merge *ways, const value *table, const value *key) {
    for (search s = start_search(l, typed_shape_of(&table->type), key); try_next_field(l, &s);)
        typed_offer(l, ways, typed_load_from(l, table, s.field));
}

void typed_try_named_set(lowering *l, const value *table, const value *key, const value *stored, ir_block *done) {
    for (search s = start_search(l, typed_shape_of(&table->type), key); try_next_field(l, &s); typed_jump(l, done))
        typed_store_in(l, table, s.field, stored);
}

/* The value, which is known to have come from the field. */
static const value *as_held_by(lowering *l, const value *v, const slot *field) {
    value *known = chb_arena_copy(l->arena, typed_narrow(l, v, field->type.kinds), sizeof *v);
    if (known->type.symbols.count) known->type.symbols = field->type.symbols;
    for (lua_part part = PART_CODE; part <= PART_ENVIRONMENT; part++)
        if (!typed_has_part(&known->type, part)) known->parts[part] = (ir_operand){0};
    return known;
}

void typed_try_copy(lowering *l, const value *table, shape *source, const value *key, const value *stored,
                    ir_block *done) {
    for (search s = start_search(l, source, key); try_next_field(l, &s); typed_jump(l, done))
        typed_raw_set(l, table, typed_name(l, s.field->name), as_held_by(l, stored, s.field));
    if (!source->by_kind[KIND_STRING]) typed_jump(l, done);
}
