/* The steps of `pairs`: a table's items in order, and then its other entries by kind, as they were inserted. */
#include "lang/lua/typed/lowering.h"

traversal typed_start_traversal(lowering *l, const value *table) {
    traversal state = {.table = table};
    if (table->type.table) typed_learn(l, &typed_shape_of(&table->type)->is_map, true);
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++)
        state.cursors[kind] = typed_copy(l, &chb_int32_type, typed_small(0));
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

static void step_through_dictionary(lowering *l, merge *ways, const value *dictionary, ir_operand cursor) {
    ir_block *again = typed_block(l);
    typed_open(l, again);
    const ir_operand key = typed_copy(l, &chb_string_type, ir_zero(&chb_string_type));
    const ir_operand entry =
        CALL(l, lua_dictionary_next, typed_checked(l, dictionary->parts[PART_OBJECT]), cursor, key);
    ir_block *exhausted = typed_if(l, entry, IR_NOT_LESS, typed_small(0));
    typed_set(l, cursor, typed_compute(l, IR_ADD, entry, typed_small(1)));
    offer_unless_nil(l, ways, typed_scalar(l, key), typed_dictionary_get(l, dictionary, typed_scalar(l, key)), again);
    typed_open(l, exhausted);
}

values typed_traverse(lowering *l, const traversal *state, ir_block *end) {
    merge ways = {0};
    EACH_KIND (each, state->table) {
        const shape *table = each.kind == KIND_TABLE ? typed_shape_of(&each.one->type) : NULL;
        if (table ? table->by_kind[KIND_INTEGER] != NULL : typed_is_array(each.one))
            step_through_items(l, &ways, each.one, state->cursors[KIND_NIL]);
        else if (each.one->type.object == &chb_dictionary_type)
            step_through_dictionary(l, &ways, each.one, state->cursors[KIND_NIL]);
        else if (!table)
            typed_refuse(l, "typed Lua cannot list the members of a %s; keep them in a table" USE_THE_VM,
                         typed_type_name(l, &each.one->type));
        for (lua_kind kind = 0; table && kind < KIND_COUNT; kind++)
            if (table->by_kind[kind] && (kind != KIND_INTEGER || table->by_kind[kind]->is_sparse))
                step_through_entries(l, &ways, each.one, table->by_kind[kind], state->cursors[kind]);
        typed_jump(l, end);
    }
    /* The body is checked even if the table never has an entry. */
    if (!ways.arms.count) return (values){.is_unknown = true};
    return typed_merge_all(l, &ways);
}
