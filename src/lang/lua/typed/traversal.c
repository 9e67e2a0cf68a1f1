/* The steps of `pairs`, in the order that it has on liblua: a table's items, and then its other keys, sorted. */
#include "lang/lua/typed/lowering.h"

static const lua_kind kinds_in_order[] = {KIND_INTEGER, KIND_FLOAT, KIND_STRING, KIND_FALSE,
                                          KIND_TRUE,    KIND_TABLE, KIND_OBJECT, KIND_VALUE};

static hashed *entries_at(const value *one, size_t place) {
    hashed *entries = one->type.table ? typed_shape_of(&one->type)->by_kind[kinds_in_order[place]] : NULL;
    return entries && (kinds_in_order[place] != KIND_INTEGER || entries->is_sparse) ? entries : NULL;
}

static void sort_entries(lowering *l, const value *table, hashed *entries) {
    if (entries->keys.type.object) return;
    if (entries->keys.type.table) typed_learn(l, &typed_shape_of(&entries->keys.type)->is_numbered, true);
    CALL(l, lua_map_sort, typed_map_of(l, table, entries));
}

traversal typed_start_traversal(lowering *l, const value *table, bool is_sorted) {
    const chb_type *list = &chb_string_array_type;
    traversal state = {.table = table, .keys = typed_copy(l, list, ir_zero(list))};
    if (table->type.table) typed_learn(l, &typed_shape_of(&table->type)->is_map, true);
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++)
        state.cursors[kind] = typed_copy(l, &chb_int32_type, typed_small(0));
    ir_block *done = typed_block(l);
    EACH_KIND (each, table) {
        for (size_t i = 0; is_sorted && i < CHB_COUNT(kinds_in_order); i++)
            if (entries_at(each.one, i)) sort_entries(l, each.one, entries_at(each.one, i));
        if (each.one->type.object == &chb_dictionary_type) {
            typed_set(l, state.keys, CALL(l, dictionary_keys, typed_checked(l, each.one->parts[PART_OBJECT])));
            CALL_ON(l, list, array_sort_ascending, state.keys, ir_type_operand(list));
        }
        typed_jump(l, done);
    }
    typed_open(l, done);
    return state;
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

static void step_through_entries(lowering *l, merge *ways, const value *table, hashed *entries, ir_operand cursor) {
    const ir_operand map = typed_map_of(l, table, entries), entry = CALL(l, lua_map_next, map, cursor);
    ir_block *exhausted = typed_if(l, entry, IR_NOT_LESS, typed_small(0));
    typed_set(l, cursor, typed_compute(l, IR_ADD, entry, typed_small(1)));
    const ir_operand keys = typed_map_array(l, entries, map, CHB_LUA_MAP_KEYS);
    typed_check_index(l, keys, entry);
    const value *key = typed_variables(l, entries->keys.type, NULL);
    EACH_PART (part, &key->type) typed_set(l, key->parts[part], typed_element(l, keys, entry));
    const columns found = typed_map_columns(l, entries, map);
    typed_offer_all(l, ways, typed_two(l, key, typed_narrow(l, typed_load_row(l, &found, entry), ~MAY(NIL))));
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

values typed_traverse(lowering *l, const traversal *state, ir_block *end) {
    merge ways = {0};
    EACH_KIND (each, state->table) {
        const shape *table = each.kind == KIND_TABLE ? typed_shape_of(&each.one->type) : NULL;
        if (table ? table->by_kind[KIND_INTEGER] != NULL : typed_is_array(each.one))
            step_through_items(l, &ways, each.one, state->cursors[KIND_NIL]);
        else if (each.one->type.object == &chb_dictionary_type)
            step_through_dictionary(l, &ways, each.one, typed_checked(l, state->keys), state->cursors[KIND_NIL]);
        else if (!table)
            typed_refuse(l, "typed Lua cannot list the members of a %s; keep them in a table" USE_THE_VM,
                         typed_type_name(l, &each.one->type));
        for (size_t i = 0; i < CHB_COUNT(kinds_in_order); i++)
            if (entries_at(each.one, i))
                step_through_entries(l, &ways, each.one, entries_at(each.one, i), state->cursors[kinds_in_order[i]]);
        typed_jump(l, end);
    }

    return typed_merge_all(l, &ways);
}
