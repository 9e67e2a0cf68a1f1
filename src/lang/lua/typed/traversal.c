/* The steps of `pairs`, in the order that it has on liblua: a table's items, and then its other keys, sorted. */
#include "lang/lua/typed/lowering.h"

static const lua_kind kinds_in_order[] = {KIND_INTEGER, KIND_FLOAT, KIND_STRING, KIND_FALSE,  KIND_TRUE,
                                          KIND_CODE,    KIND_TABLE, KIND_SYMBOL, KIND_OBJECT, KIND_VALUE};

static hashed *entries_of(const value *table, lua_kind kind) {
    hashed *entries = table->type.table ? typed_shape_of(&table->type)->by_kind[kind] : NULL;
    return entries && (kind != KIND_INTEGER || entries->is_sparse) ? entries : NULL;
}

static int64_t stage_of(lua_kind kind) {
    int64_t place = 0;
    while (kinds_in_order[place] != kind) place++;
    return 2 * place;
}

static ir_operand counter(lowering *l) { return typed_copy(l, &chb_int32_type, typed_small(0)); }

traversal typed_start_traversal(lowering *l, const value *table) {
    const chb_type *list = &chb_string_array_type;
    traversal state = {.table = table, .item = counter(l), .field = counter(l), .stage = counter(l)};
    state.keys = typed_copy(l, list, ir_zero(list));
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++) {
        hashed *entries = entries_of(table, kind);
        if (!entries) continue;
        typed_learn(l, &entries->is_traversed, true);
        typed_number_keys(l, &entries->keys.type);
        state.last_keys[kind] = typed_copy(l, typed_key_type(l, entries), ir_zero(typed_key_type(l, entries)));
    }
    ir_block *done = typed_block(l);
    EACH_KIND (each, table) {
        if (each.one->type.object == &chb_dictionary_type) {
            typed_set(l, state.keys, CALL(l, dictionary_keys, typed_checked(l, each.one->parts[PART_OBJECT])));
            CALL_ON(l, list, array_sort_ascending, state.keys, ir_type_operand(list));
        }
        typed_jump(l, done);
    }
    typed_open(l, done);
    return state;
}

static ir_operand order_of(lowering *l, ir_operand a, ir_operand b) { return CALL(l, string_compare, a, b); }

/* An item that has been cleared may lie past the end by now. */
static void seek_item(lowering *l, const traversal *state, const value *list, ir_operand key, ir_block *done) {
    ir_block *is_hashed = typed_block(l);
    typed_jump_if(l, key, IR_LESS, typed_whole(1), is_hashed);
    typed_jump_if(l, typed_whole(INT32_MAX), IR_LESS, key, is_hashed);
    if (entries_of(list, KIND_INTEGER)) {
        ir_block *is_inside = typed_if(l, typed_list_length(l, list), IR_LESS, key);
        typed_jump_if(l, CALL(l, lua_list_find, list->parts[PART_TABLE], key), IR_NOT_EQUAL, typed_small(-1),
                      is_hashed);
        typed_open(l, is_inside);
    }
    typed_set(l, state->item, typed_copy(l, &chb_int32_type, key));
    typed_jump(l, done);
    typed_open(l, is_hashed);
}

static void seek_field(lowering *l, const traversal *state, const value *table, ir_operand name) {
    const slot_list fields = typed_sorted_fields(l, typed_shape_of(&table->type));
    ir_block *found = typed_block(l);
    FOR_EACH (i, fields) {
        typed_jump_if(l, order_of(l, name, typed_c_text(l, fields.items[i]->name)), IR_LESS, typed_small(0), found);
        typed_set(l, state->field, typed_small(i + 1));
    }
    typed_open(l, found);
}

static void seek_in_dictionary(lowering *l, const traversal *state, ir_operand name, ir_block *done) {
    const ir_operand keys = typed_checked(l, state->keys);
    ir_block *again = typed_block(l);
    typed_open(l, again);
    typed_jump_if(l, state->item, IR_NOT_LESS, typed_length(l, keys), done);
    typed_jump_if(l, order_of(l, name, typed_element(l, keys, state->item)), IR_LESS, typed_small(0), done);
    typed_set(l, state->item, typed_compute(l, IR_ADD, state->item, typed_small(1)));
    typed_poll(l);
    typed_jump(l, again);
}

static void seek(lowering *l, const traversal *state, const value *table, const cases *key, ir_block *done) {
    const ir_operand name = key->one->parts[PART_STRING];
    hashed *entries = entries_of(table, key->kind);
    if (key->kind == KIND_INTEGER) seek_item(l, state, table, key->one->parts[PART_INTEGER], done);
    if (key->kind == KIND_STRING && table->type.object == &chb_dictionary_type)
        seek_in_dictionary(l, state, name, done);
    if (key->kind == KIND_STRING && table->type.table) seek_field(l, state, table, name);
    typed_set(l, state->item, typed_small(INT32_MAX));
    typed_set(l, state->stage, typed_small(stage_of(key->kind) + 1));
    if (entries && state->last_keys[key->kind].kind && typed_is_usable_key(key->one))
        typed_set(l, state->last_keys[key->kind], typed_key_operand(l, entries, key->one));
}

void typed_seek(lowering *l, const traversal *state, const value *key) {
    ir_block *done = typed_block(l);
    EACH_KIND (table, state->table) EACH_KEY(each, key) {
            if (each.kind != KIND_NIL) seek(l, state, table.one, &each, done);
            typed_jump(l, done);
        }
    typed_open(l, done);
}

static void offer_unless_nil(lowering *l, merge *ways, const value *key, const value *found, ir_block *again) {
    ir_block *is_nil = typed_if_kind(l, found, ~MAY(NIL));
    typed_offer_all(l, ways, typed_two(l, key, typed_narrow(l, found, ~MAY(NIL))));
    typed_open(l, is_nil);
    typed_poll(l);
    typed_jump(l, again);
}

static void step_through_items(lowering *l, merge *ways, const value *list, ir_operand cursor) {
    ir_block *again = typed_block(l);
    typed_open(l, again);
    const ir_operand index = typed_copy(l, &chb_int64_type, cursor);
    ir_block *exhausted = typed_if(l, index, IR_LESS, typed_list_length(l, list));
    const ir_operand key = typed_compute(l, IR_ADD, index, typed_whole(1));
    typed_set(l, cursor, typed_copy(l, &chb_int32_type, key));
    offer_unless_nil(l, ways, typed_scalar(l, key), typed_list_get(l, list, key), again);
    typed_open(l, exhausted);
}

static void step_through_dictionary(lowering *l, merge *ways, const value *dictionary, ir_operand keys,
                                    ir_operand cursor) {
    ir_block *again = typed_block(l);
    typed_open(l, again);
    ir_block *exhausted = typed_if(l, cursor, IR_LESS, typed_length(l, keys));
    const value *key = typed_scalar(l, typed_copy(l, &chb_string_type, typed_element(l, keys, cursor)));
    typed_set(l, cursor, typed_compute(l, IR_ADD, cursor, typed_small(1)));
    offer_unless_nil(l, ways, key, typed_dictionary_get(l, dictionary, key), again);
    typed_open(l, exhausted);
}

/* The next entry of the map, or -1. */
static ir_operand peek(lowering *l, const traversal *state, const value *table, lua_kind kind) {
    hashed *entries = entries_of(table, kind);
    const ir_operand is_started = typed_compare(l, state->stage, IR_EQUAL, typed_small(stage_of(kind) + 1));
    return CALL_ON(l, typed_array_of(l, typed_key_type(l, entries)), lua_map_next, typed_map_of(l, table, entries),
                   state->last_keys[kind], typed_copy(l, &chb_bool_type, is_started));
}

static ir_operand key_of(lowering *l, const value *table, hashed *entries, ir_operand entry) {
    const ir_operand keys = typed_map_array(l, entries, typed_map_of(l, table, entries), CHB_LUA_MAP_KEYS);
    typed_check_index(l, keys, entry);
    return typed_element(l, keys, entry);
}

static void offer_entry(lowering *l, merge *ways, const traversal *state, const value *table, lua_kind kind,
                        ir_operand entry) {
    hashed *entries = entries_of(table, kind);
    typed_set(l, state->stage, typed_small(stage_of(kind) + 1));
    typed_set(l, state->last_keys[kind], key_of(l, table, entries, entry));
    const value *key = typed_key_at(l, entries, state->last_keys[kind]);
    const columns found = typed_map_columns(l, entries, typed_map_of(l, table, entries));
    typed_offer_all(l, ways, typed_two(l, key, typed_narrow(l, typed_load_row(l, &found, entry), ~MAY(NIL))));
}

/* The name and value of the next field that is not nil, or else a jump to `none`. */
static values next_field(lowering *l, const traversal *state, const value *table, slot_list fields, ir_block *none) {
    ir_block **starts = NEW_ARRAY(l->arena, ir_block *, fields.count + 1);
    for (uint32_t i = 0; i <= fields.count; i++) starts[i] = typed_block(l);
    typed_switch(l, state->field, starts, fields.count + 1);
    merge ways = {0};
    FOR_EACH (i, fields) {
        typed_open(l, starts[i]);
        const value *held = typed_load_from(l, table, fields.items[i]);
        ir_block *is_nil = typed_if_kind(l, held, ~MAY(NIL));
        typed_set(l, state->field, typed_small(i));
        typed_offer_all(l, &ways, typed_two(l, typed_name(l, fields.items[i]->name), typed_narrow(l, held, ~MAY(NIL))));
        typed_open(l, is_nil);
    }
    typed_open(l, starts[fields.count]);
    typed_set(l, state->field, typed_small(fields.count));
    typed_jump(l, none);
    return typed_merge_all(l, &ways);
}

/* Offers the next field, unless the hashed entry, if there is one, comes before it. Otherwise the code goes on. */
static void try_field(lowering *l, merge *ways, const traversal *state, const value *table, ir_operand entry) {
    const slot_list fields = typed_sorted_fields(l, typed_shape_of(&table->type));
    if (!fields.count) return;
    ir_block *later = typed_block(l);
    const values found = next_field(l, state, table, fields, later);
    if (l->block && entry.kind) {
        ir_block *alone = typed_if(l, entry, IR_NOT_LESS, typed_small(0));
        const ir_operand key = key_of(l, table, entries_of(table, KIND_STRING), entry);
        typed_jump_if(l, order_of(l, key, found.list.items[0]->parts[PART_STRING]), IR_LESS, typed_small(0), later);
        typed_open(l, alone);
    }
    typed_set(l, state->field, typed_compute(l, IR_ADD, state->field, typed_small(1)));
    typed_offer_all(l, ways, found);
    typed_open(l, later);
}

static void step_through_keys(lowering *l, merge *ways, const traversal *state, const value *table, lua_kind kind) {
    const bool is_hashed = entries_of(table, kind) && state->last_keys[kind].kind;
    if (!is_hashed && kind != KIND_STRING) return;
    const ir_operand next_stage = typed_small(stage_of(kind) + 2);
    ir_block *is_past = typed_if(l, state->stage, IR_LESS, next_stage);
    const ir_operand entry = is_hashed ? peek(l, state, table, kind) : (ir_operand){0};
    if (kind == KIND_STRING) try_field(l, ways, state, table, entry);
    if (is_hashed) {
        ir_block *exhausted = typed_if(l, entry, IR_NOT_LESS, typed_small(0));
        offer_entry(l, ways, state, table, kind, entry);
        typed_open(l, exhausted);
    }
    typed_set(l, state->stage, next_stage);
    typed_open(l, is_past);
}

static void refuse_listing(lowering *l, const value *all, const value *one) {
    typed_refuse_case(l, all->type.table || one->is_one_of_several,
                      "typed Lua cannot list the members of a %s; keep them in a table" USE_THE_VM,
                      typed_type_name(l, &one->type));
}

values typed_traverse(lowering *l, const traversal *state, ir_block *end) {
    merge ways = {0};
    EACH_KIND (each, state->table) {
        const shape *table = each.kind == KIND_TABLE ? typed_shape_of(&each.one->type) : NULL;
        if (table ? table->by_kind[KIND_INTEGER] != NULL : typed_is_array(each.one))
            step_through_items(l, &ways, each.one, state->item);
        else if (each.one->type.object == &chb_dictionary_type)
            step_through_dictionary(l, &ways, each.one, typed_checked(l, state->keys), state->item);
        else if (!table)
            refuse_listing(l, state->table, each.one);
        for (size_t i = 0; table && i < CHB_COUNT(kinds_in_order); i++)
            step_through_keys(l, &ways, state, each.one, kinds_in_order[i]);
        typed_jump(l, end);
    }
    return typed_merge_all(l, &ways);
}
