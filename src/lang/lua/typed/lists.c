/* The integer keys of a table, and the registry's arrays. */
#include "lang/lua/typed/lowering.h"

bool typed_is_array(const value *one) { return one->type.object && one->type.object->kind == CHB_KIND_ARRAY; }

static ir_operand array_of(lowering *l, const value *list) { return typed_checked(l, list->parts[PART_OBJECT]); }
static ir_operand array_to_change(lowering *l, const value *list) {
    typed_require_changeable(l, list);
    return array_of(l, list);
}
static ir_operand table_of(lowering *l, const value *list) { return typed_part_as(l, list, &list->type, PART_TABLE); }
static hashed *entries_of(lowering *l, const value *list) {
    return typed_hashed(l, typed_shape_of(&list->type), KIND_INTEGER);
}
static ir_operand length_of(lowering *l, ir_operand array) {
    return typed_copy(l, &chb_int64_type, typed_length(l, array));
}

static ir_operand index_of(lowering *l, ir_operand key) {
    return typed_copy(l, &chb_uint32_type, typed_compute(l, IR_SUBTRACT, key, typed_whole(1)));
}

static ir_block *if_inside(lowering *l, ir_operand array, ir_operand key) {
    const ir_operand offset = typed_copy(l, &chb_uint64_type, typed_compute(l, IR_SUBTRACT, key, typed_whole(1)));
    return typed_if(l, offset, IR_LESS, typed_copy(l, &chb_uint64_type, typed_length(l, array)));
}

ir_operand typed_list_length(lowering *l, const value *list) {
    if (typed_is_array(list)) return length_of(l, array_of(l, list));
    const columns all = typed_list_columns(l, list);
    return length_of(l, all.arrays[all.first]);
}

const value *typed_list_get(lowering *l, const value *list, ir_operand key) {
    merge ways = {0};
    if (typed_is_array(list)) {
        const ir_operand array = array_of(l, list);
        ir_block *outside = if_inside(l, array, key);
        const ir_operand element = typed_element(l, array, index_of(l, key));
        typed_offer(l, &ways, typed_from_place(l, element, array.type->element_flags, list, typed_scalar(l, key)));
        typed_open(l, outside);
        typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
        value *found = chb_arena_copy(l->arena, typed_merge(l, &ways), sizeof *found);
        if (found->type.family) found->holder = list, found->key = typed_scalar(l, key);
        return list->type.is_const ? typed_as_const(l, found, array.type->element_flags) : found;
    }
    const columns all = typed_list_columns(l, list);
    ir_block *outside = if_inside(l, all.arrays[all.first], key);
    typed_offer(l, &ways, typed_load_row(l, &all, index_of(l, key)));
    hashed *entries = entries_of(l, list);
    l->is_cold = entries->is_sparse;
    typed_open(l, outside);
    typed_offer_entry(l, &ways, list, entries->is_sparse ? entries : NULL, key);
    l->is_cold = false;
    return typed_merge(l, &ways);
}

static void insert_row(lowering *l, const columns *all, const ir_operand *index, const value *stored) {
    typed_note_keeping(l, stored);
    for (lua_part part = 0; part < PART_COUNT; part++) {
        const ir_operand array = all->arrays[part];
        if (!array.kind) continue;
        const ir_operand source = typed_copy(l, array.type->element, typed_part_as(l, stored, all->type, part));
        if (index) CALL_ON(l, array.type, array_insert_at, array, ir_type_operand(array.type), *index, source);
        if (!index) CALL_ON(l, array.type, array_insert_last, array, ir_type_operand(array.type), source);
    }
}

static void absorb(lowering *l, const value *table) {
    ir_block *dense = typed_if_set(l, typed_map_of(l, table, entries_of(l, table)));
    CALL(l, lua_list_follow, table_of(l, table));
    typed_open(l, dense);
}

void typed_list_settle(lowering *l, const value *table, bool may_absorb) {
    hashed *entries = entries_of(l, table);
    typed_note_play(l, table);
    typed_note_change(l, &entries->map);
    if (may_absorb && entries->is_sparse) absorb(l, table);
    if (entries->values.type.kinds & MAY(NIL)) CALL(l, lua_list_trim, table_of(l, table));
}

static void insert_in_array(lowering *l, ir_operand array, ir_operand key, const value *stored) {
    const chb_type *type = array.type;
    ir_operand source = typed_copy(l, type->element, typed_to_registry(l, stored, type->element, "bad element"));
    if (chb_type_is_object(type->element) && !(type->element_flags & CHB_HANDLE)) typed_checked(l, source);
    CALL_ON(l, type, array_insert_at, array, ir_type_operand(type), index_of(l, key), source);
}

static void set_in_array(lowering *l, const value *list, ir_operand key, const value *stored) {
    const ir_operand array = array_to_change(l, list);
    const chb_type *type = array.type;
    ir_block *done = typed_block(l), *is_value = typed_if_kind(l, stored, MAY(NIL));
    ir_block *is_not_last = typed_if(l, key, IR_EQUAL, length_of(l, array));
    CALL_ON(l, type, array_remove_at, array, ir_type_operand(type), index_of(l, key));
    typed_jump(l, done);
    typed_open(l, is_not_last);
    typed_open(l, is_value);
    ir_block *inside = typed_if(l, key, IR_EQUAL, typed_compute(l, IR_ADD, length_of(l, array), typed_whole(1)));
    ir_block *is_nil = typed_if_kind(l, stored, ~MAY(NIL));
    insert_in_array(l, array, key, typed_narrow(l, stored, ~MAY(NIL)));
    typed_open(l, is_nil);
    typed_jump(l, done);
    typed_open(l, inside);
    const ir_operand source = typed_to_registry(l, stored, type->element, "bad element");
    ir_block *outside = if_inside(l, array, key);
    typed_store_in_registry(l, typed_element(l, array, index_of(l, key)), type->element_flags, source);
    typed_jump(l, done);
    typed_open(l, outside);
    typed_raise(l, "Index out of bounds");
    typed_open(l, done);
}

static void add_outside(lowering *l, const value *table, const columns *all, ir_operand key, const value *stored) {
    hashed *entries = entries_of(l, table);
    ir_block *done = typed_block(l);
    const ir_operand next = typed_compute(l, IR_ADD, length_of(l, all->arrays[all->first]), typed_whole(1));
    ir_block *elsewhere = typed_if(l, key, IR_EQUAL, next);
    /* A number whose address is passed here would live in memory on the usual path too. */
    const bool is_number = !(stored->type.kinds & ~MAY_NUMBER);
    insert_row(l, all, NULL, is_number ? typed_of_kind(l, KIND_NIL) : stored);
    if (is_number) typed_store_row(l, all, index_of(l, key), stored);
    absorb(l, table);
    typed_jump(l, done);
    l->is_cold = true;
    typed_open(l, elsewhere);
    const ir_operand entry = CALL(l, lua_list_add, table_of(l, table), key);
    const columns sparse = typed_map_columns(l, entries, typed_checked(l, typed_map_of(l, table, entries)));
    typed_store_row(l, &sparse, entry, stored);
    if (entries->values.type.kinds & MAY(NIL)) CALL(l, lua_list_gather, table_of(l, table), entry);
    l->is_cold = false;
    typed_open(l, done);
}

/* A number or a string that is copied from another item, as in a swap, is seldom nil. That is not worth a column of
 * tags. */
static bool is_seldom_nil(const value *v) {
    const lua_node *source = v->source;
    if (source && source->kind == LUA_NODE_NAME && source->variable && !source->variable->is_assigned)
        source = source->variable->value;
    return source && source->kind == LUA_NODE_INDEX && source->right->kind != LUA_NODE_STRING &&
           !(v->type.kinds & ~(MAY(NIL) | MAY_NUMBER | MAY(STRING)));
}

void typed_list_set(lowering *l, const value *list, ir_operand key, const value *stored) {
    if (typed_is_array(list)) {
        set_in_array(l, list, key, stored);
        return;
    }
    hashed *entries = entries_of(l, list);
    typed_note_play(l, list);
    typed_note_change(l, &entries->map);
    typed_learn(l, &entries->is_sparse, true);
    /* Booleans have a tag anyway, and with nil among them the columns may have holes. */
    if (stored->type.kinds & MAY_BOOLEAN) typed_widen(l, &entries->values, &(inferred){.kinds = MAY(NIL)});
    /* A traversal would meet again the items that a cut makes sparse. */
    const bool may_cut = is_seldom_nil(stored) && !entries->is_traversed;
    typed_widen(l, &entries->values, &typed_narrow(l, stored, may_cut ? ~MAY(NIL) : MAY_ANYTHING)->type);
    const columns all = typed_list_columns(l, list);
    ir_block *done = typed_block(l), *outside = if_inside(l, all.arrays[all.first], key);
    typed_store_row(l, &all, index_of(l, key), stored);
    ir_block *is_value = typed_if_kind(l, stored, MAY(NIL));
    if (entries->values.type.kinds & MAY(NIL)) {
        CALL(l, lua_list_trim, table_of(l, list));
    } else if (l->block) {
        l->block->is_cold = true;
        CALL(l, lua_list_cut, table_of(l, list), key);
    }
    typed_open(l, is_value);
    typed_jump(l, done);
    outside->is_cold = true;
    typed_open(l, outside);
    ir_block *is_nil = typed_if_kind(l, stored, ~MAY(NIL));
    if (l->block) add_outside(l, list, &all, key, typed_narrow(l, stored, ~MAY(NIL)));
    typed_jump(l, done);
    typed_open(l, is_nil);
    if (l->block) typed_map_remove(l, list, entries, key);
    typed_open(l, done);
}

void typed_list_insert(lowering *l, const value *list, const ir_operand *position, const value *stored) {
    if (typed_is_array(list)) {
        const ir_operand next = typed_compute(l, IR_ADD, typed_list_length(l, list), typed_whole(1));
        if (position) insert_in_array(l, array_to_change(l, list), *position, stored);
        if (!position) set_in_array(l, list, next, stored);
        return;
    }
    typed_widen(l, &entries_of(l, list)->values, &stored->type);
    const columns all = typed_list_columns(l, list);
    const ir_operand index = position ? index_of(l, *position) : typed_small(0);
    insert_row(l, &all, position ? &index : NULL, stored);
    if (stored->type.kinds & MAY(NIL)) CALL(l, lua_list_trim, table_of(l, list));
    typed_list_settle(l, list, true);
}

const value *typed_list_remove(lowering *l, const value *list, ir_operand position) {
    const ir_operand index = index_of(l, position);
    if (typed_is_array(list)) {
        const ir_operand array = array_to_change(l, list);
        const value *removed =
            typed_from_registry(l, typed_element(l, array, index), array.type->element, array.type->element_flags);
        CALL_ON(l, array.type, array_remove_at, array, ir_type_operand(array.type), index);
        return removed;
    }
    const columns all = typed_list_columns(l, list);
    const value *removed = typed_load_row(l, &all, index);
    for (lua_part part = 0; part < PART_COUNT; part++) {
        const ir_operand array = all.arrays[part];
        if (array.kind) CALL_ON(l, array.type, array_remove_at, array, ir_type_operand(array.type), index);
    }
    typed_list_settle(l, list, false);
    return removed;
}
