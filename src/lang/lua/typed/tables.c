/* Tables: their constructors, their fields, and their entries by key. */
#include "lang/lua/typed/lowering.h"

static ir_operand object_of(lowering *l, const value *table) {
    return typed_checked(l, typed_part_as(l, table, &table->type, PART_TABLE));
}

const value *typed_load_from(lowering *l, const value *table, slot *holder) {
    if (typed_shape_of(&table->type)->is_static) return typed_load(l, NULL, holder);
    const ir_operand root = object_of(l, table);
    return typed_load(l, &root, holder);
}

void typed_store_in(lowering *l, const value *table, slot *holder, const value *stored) {
    const bool is_static = typed_shape_of(&table->type)->is_static;
    typed_note_play(l, table);
    const ir_operand root = is_static ? (ir_operand){0} : object_of(l, table);
    typed_store(l, is_static ? NULL : &root, holder, stored);
}

slot *typed_field_slot(lowering *l, shape *table, const char *name, bool creates) {
    inference *whole = l->whole;
    slot *field = chb_map_get_text(&table->fields_by_name, name);
    if (field || !creates) return field;
    field = NEW(whole->arena, slot);
    *field = (slot){.name = typed_c_text(l, name).text->data, .prefix = table->class->name};
    chb_map_set_text(whole->arena, &table->fields_by_name, name, field);
    APPEND(whole->arena, table->fields, field);
    whole->has_changed = true;
    return field;
}

hashed *typed_hashed(lowering *l, shape *table, lua_kind kind) {
    if (table->by_kind[kind]) return table->by_kind[kind];
    hashed *entries = table->by_kind[kind] = NEW(l->whole->arena, hashed);
    entries->class = typed_declare_class(l, chb_arena_format(l->arena, "entries %d", (int)kind), table->class->name);
    entries->map = (slot){.name = chb_arena_format(l->whole->arena, "[keys %d]", (int)kind),
                          .type = {.kinds = MAY(NIL) | MAY(OBJECT), .object = entries->class},
                          .entries = entries};
    if (kind == KIND_INTEGER) entries->keys.type.kinds = MAY(INTEGER);
    table->is_static = false;
    l->whole->has_changed = true;
    return entries;
}

static void make_columns(lowering *l, const value *table, uint32_t length) {
    shape *own = typed_shape_of(&table->type);
    const hashed *list = own->by_kind[KIND_INTEGER];
    for (uint32_t part = 0, index = 1; list && part < PART_COUNT; part++) {
        if (!typed_has_column(&list->values.type, part)) continue;
        const chb_type *array = typed_array_of(l, typed_part_type(l, &list->values.type, part));
        const ir_operand column =
            length ? CALL_ON(l, array, array_create_sized, ir_type_operand(array), ir_number(&chb_uint32_type, length))
                   : CALL_ON(l, array, array_create, ir_type_operand(array));
        typed_set(l, typed_member(l, object_of(l, table), typed_field_at(own->class, index++, array, l)), column);
    }
}

static const char *rough_name(lowering *l, const lua_node *site) {
    const char *name = chb_arena_format(l->arena, "table of %s", typed_place_of(l, site, false));
    uint32_t *count = NOTE(l, typed_c_text(l, name).text, "tables", uint32_t);
    return chb_arena_format(l->whole->module->arena, "%s #%u", name, ++*count);
}

/* It has no columns yet. */
static const value *new_table(lowering *l, const lua_node *site) {
    shape *own = NOTE(l, site, NULL, shape);
    if (!own->class) {
        own->class = typed_declare_class(l, "table", typed_place_of(l, site, true));
        own->rough_name = rough_name(l, site);
        own->is_static = !l->may_repeat;
        own->maker = l->closure;
        APPEND(l->whole->arena, l->whole->shapes, own);
        own->serial = (slot){.name = CHB_LUA_SERIAL, .type.kinds = MAY(INTEGER), .is_set_late = true};
        own->metatable = (slot){.name = CHB_LUA_METATABLE, .prefix = own->class->name};
    }
    value *made = typed_blank(l, (inferred){.kinds = MAY(TABLE), .table = own});
    shape *table = typed_shape_of(&made->type);
    if (site != l->gets_metatable) typed_widen(l, &table->metatable, &(inferred){.kinds = MAY(NIL)});
    if (table->is_static) return made;
    made->parts[PART_TABLE] = typed_new(l, typed_shape_class(l, table));
    if (table->is_numbered) typed_store_in(l, made, &table->serial, typed_next_serial(l));
    return made;
}

/* The columns have room for just these. */
static void fill_columns(lowering *l, const value *table, values items) {
    hashed *list = typed_hashed(l, typed_shape_of(&table->type), KIND_INTEGER);
    FOR_EACH (i, items.list) {
        items.list.items[i] = typed_at(l, items, i);
        typed_widen(l, &list->values, &items.list.items[i]->type);
    }
    const columns all = typed_list_columns(l, table);
    FOR_EACH (i, items.list) typed_store_row(l, &all, typed_small(i), items.list.items[i]);
    typed_list_settle(l, table, false);
}

static void add_rest(lowering *l, const value *table, values items) {
    const ir_operand key = typed_copy(l, &chb_int64_type, typed_whole(items.list.count));
    EACH_VALUE(each, typed_from(l, items, items.list.count)) {
        typed_set(l, key, typed_compute(l, IR_ADD, key, typed_whole(1)));
        typed_list_set(l, table, key, each.one);
    }
}

static bool has_only_names_as_keys(const lua_node *constructor) {
    FOR_EACH (i, constructor->values) {
        const lua_node *key = constructor->values.items[i]->left;
        if (key && key->kind != LUA_NODE_STRING) return false;
    }
    return true;
}

/* A field that some constructor leaves out may be nil. */
static void note_missing_fields(lowering *l, const value *made, const lua_node *node) {
    shape *table = typed_shape_of(&made->type);
    /* With __newindex, a store asks whether the field is nil. */
    const chb_map *early =
        typed_may_have_metafield(l, made, "__newindex") ? &(chb_map){0} : typed_early_fields(l, node);
    chb_map given = {0};
    FOR_EACH (i, node->values) {
        const lua_node *key = node->values.items[i]->left;
        if (key && key->kind == LUA_NODE_STRING) chb_map_set(l->arena, &given, key->text.data, key->text.size, key);
    }
    FOR_EACH (i, table->fields)
        if (!chb_map_get_text(&given, table->fields.items[i]->name) &&
            !chb_map_get_text(early, table->fields.items[i]->name))
            typed_widen(l, table->fields.items[i], &(inferred){.kinds = MAY(NIL)});
}

/* As in Lua, the items are stored after the entries that have keys. */
const value *typed_construct(lowering *l, const lua_node *node) {
    const value *table = new_table(l, node);
    const bool is_sequence = has_only_names_as_keys(node);
    if (!is_sequence) make_columns(l, table, 0);
    values items = {0};
    FOR_EACH (i, node->values) {
        lua_node *entry = node->values.items[i];
        if (entry->left) {
            const value *key = typed_expression(l, entry->left), *stored = typed_expression(l, entry->right);
            typed_move_to(l, entry);
            l->is_constructing = true;
            typed_raw_set(l, table, key, stored);
            l->is_constructing = false;
        } else if (i + 1 == node->values.count) {
            typed_expressions(l, &(lua_nodes){&entry->right, 1, 1}, ANY_COUNT, &items);
        } else {
            const value *item = typed_expression(l, entry->right);
            APPEND(l->arena, items.list, item);
        }
    }
    typed_move_to(l, node);
    l->is_constructing = true;
    if (is_sequence) make_columns(l, table, items.list.count);
    if (is_sequence && items.list.count) fill_columns(l, table, items);
    for (uint32_t i = 0; !is_sequence && i < items.list.count; i++)
        typed_list_set(l, table, typed_whole(i + 1), typed_at(l, items, i));
    if (items.rest) add_rest(l, table, items);
    l->is_constructing = false;
    note_missing_fields(l, table, node);
    return table;
}

ir_operand typed_map_of(lowering *l, const value *table, hashed *entries) {
    return typed_load_from(l, table, &entries->map)->parts[PART_OBJECT];
}

ir_operand typed_map_array(lowering *l, hashed *entries, ir_operand map, uint32_t index) {
    const chb_type *array = typed_array_of(l, index == CHB_LUA_MAP_KEYS ? typed_key_type(l, entries) : &chb_uint8_type);
    return typed_checked(l, typed_member(l, map, typed_field_at(entries->class, index, array, l)));
}

static columns columns_of(lowering *l, const inferred *type, ir_operand object, const chb_type *class, uint32_t index) {
    columns found = {.type = type, .first = PART_COUNT};
    for (lua_part part = 0; part < PART_COUNT; part++) {
        if (!typed_has_column(type, part)) continue;
        const chb_type *array = typed_array_of(l, typed_part_type(l, type, part));
        found.arrays[part] = typed_checked(l, typed_member(l, object, typed_field_at(class, index++, array, l)));
        if (found.first == PART_COUNT) found.first = part;
    }
    return found;
}

columns typed_map_columns(lowering *l, hashed *entries, ir_operand map) {
    columns found = columns_of(l, &entries->values.type, map, entries->class, CHB_LUA_MAP_COLUMNS);
    found.first = PART_COUNT;
    return found;
}

columns typed_list_columns(lowering *l, const value *table) {
    if (table->columns) return *table->columns;
    shape *own = typed_shape_of(&table->type);
    const hashed *list = typed_hashed(l, own, KIND_INTEGER);
    return columns_of(l, &list->values.type, object_of(l, table), own->class, 1);
}

/* The caller has checked the index against the first column, if there is one such. */
static ir_operand cell_of(lowering *l, const columns *in, lua_part part, ir_operand index) {
    if (part != in->first) typed_check_index(l, in->arrays[part], index);
    return typed_element(l, in->arrays[part], index);
}

const value *typed_load_row(lowering *l, const columns *from, ir_operand index) {
    value *loaded = typed_variables(l, *from->type, NULL);
    for (lua_part part = 0; part < PART_COUNT; part++)
        if (loaded->parts[part].kind && from->arrays[part].kind)
            typed_set(l, loaded->parts[part], cell_of(l, from, part, index));
    return loaded;
}

void typed_store_row(lowering *l, const columns *to, ir_operand index, const value *stored) {
    typed_note_keeping(l, stored);
    for (lua_part part = 0; part < PART_COUNT; part++) {
        if (!to->arrays[part].kind) continue;
        const ir_operand source = typed_part_as(l, stored, to->type, part);
        typed_set(l, cell_of(l, to, part, index), source);
    }
}

/* Goes on with `*entry` if the key is there, and returns the block for when it is not. */
static ir_block *if_found(lowering *l, const value *table, hashed *entries, ir_operand key, ir_operand *entry) {
    ir_block *missing = typed_block(l);
    const ir_operand map = typed_map_of(l, table, entries);
    typed_jump_if(l, map, IR_EQUAL, ir_zero(map.type), missing);
    *entry = entries->keys.type.kinds == MAY(INTEGER)
                 ? CALL(l, lua_list_find, object_of(l, table), key)
                 : CALL_ON(l, typed_array_of(l, typed_key_type(l, entries)), lua_map_find, map, key);
    typed_jump_if(l, *entry, IR_LESS, typed_small(0), missing);
    return missing;
}

void typed_offer_entry(lowering *l, merge *ways, const value *table, hashed *entries, ir_operand key) {
    if (entries && entries->values.type.kinds) {
        ir_operand entry;
        ir_block *missing = if_found(l, table, entries, key, &entry);
        const columns found = typed_map_columns(l, entries, typed_map_of(l, table, entries));
        typed_offer(l, ways, typed_load_row(l, &found, entry));
        typed_open(l, missing);
    }
    typed_offer(l, ways, typed_of_kind(l, KIND_NIL));
}

void typed_map_remove(lowering *l, const value *table, hashed *entries, ir_operand key) {
    ir_operand entry;
    ir_block *missing = if_found(l, table, entries, key, &entry);
    const ir_operand map = typed_map_of(l, table, entries);
    const ir_operand present = typed_map_array(l, entries, map, CHB_LUA_MAP_PRESENT);
    typed_set(l, typed_element(l, present, entry), ir_zero(&chb_uint8_type));
    const columns found = typed_map_columns(l, entries, map);
    typed_store_row(l, &found, entry, typed_of_kind(l, KIND_NIL));
    typed_open(l, missing);
}

static void set_entry(lowering *l, const value *table, lua_kind kind, const value *key, const value *stored) {
    hashed *entries = typed_hashed(l, typed_shape_of(&table->type), kind);
    const ir_operand operand = typed_key_operand(l, entries, key);
    typed_note_change(l, &entries->map);
    const value *kept = typed_narrow(l, stored, ~MAY(NIL));
    typed_widen(l, &entries->values, &kept->type);
    ir_block *done = typed_block(l), *removes = typed_if_kind(l, stored, ~MAY(NIL));
    if (l->block) {
        const ir_operand map = typed_map_of(l, table, entries);
        ir_block *exists = typed_if(l, map, IR_EQUAL, ir_zero(map.type));
        typed_set(l, map, CALL(l, lua_map_create, ir_type_operand(entries->class)));
        typed_store_in(l, table, &entries->map, typed_object(l, map, entries->class, false));
        typed_open(l, exists);
        const ir_operand entry = CALL_ON(l, typed_array_of(l, typed_key_type(l, entries)), lua_map_add, map, operand);
        const columns found = typed_map_columns(l, entries, map);
        typed_store_row(l, &found, entry, kept);
    }
    typed_jump(l, done);
    typed_open(l, removes);
    if (l->block) typed_map_remove(l, table, entries, operand);
    typed_open(l, done);
}

/* Null unless the key is a name that is written out, and the table has fields. */
static const char *field_name(const shape *table, const value *key) {
    return table->is_map ? NULL : typed_constant_text(key);
}

const value *typed_raw_get(lowering *l, const value *table, const value *key) {
    merge ways = {0};
    EACH_KEY(each, key) {
        shape *own = typed_shape_of(&table->type);
        const char *name = field_name(own, each.one);
        slot *field = name ? typed_field_slot(l, own, name, false) : NULL;
        hashed *entries = typed_is_usable_key(each.one) ? own->by_kind[each.kind] : NULL;
        if (!name && each.kind == KIND_STRING) typed_try_named_get(l, &ways, table, each.one);
        if (field)
            typed_offer(l, &ways, typed_load_from(l, table, field));
        else if (entries && each.kind == KIND_INTEGER)
            typed_offer(l, &ways, typed_list_get(l, table, each.one->parts[PART_INTEGER]));
        else
            typed_offer_entry(l, &ways, table, entries, typed_key_operand(l, entries, each.one));
    }
    return typed_merge(l, &ways);
}

static void note_metamethod(lowering *l, const char *name) {
    if (!name || strncmp(name, "__", 2) != 0) return;
    typed_learn(l, NOTE(l, l->whole, typed_c_text(l, name).text, bool), true);
    if (typed_same(name, "__gc") || typed_same(name, "__close") || typed_same(name, "__mode"))
        typed_refuse(l, "typed Lua has no %s; call a function of your own in its place" USE_THE_VM, name);
}

bool typed_may_have_metafield(lowering *l, const value *table, const char *name) {
    const inferred *metatable = table->type.table ? &typed_shape_of(&table->type)->metatable.type : NULL;
    if (!metatable || !metatable->table || !*NOTE(l, l->whole, typed_c_text(l, name).text, bool)) return false;
    shape *own = typed_shape_of(metatable);
    return own->by_kind[KIND_STRING] || typed_field_slot(l, own, name, false);
}

static void set_by_name(lowering *l, const value *table, const value *key, shape *copied, const value *stored) {
    shape *own = typed_shape_of(&table->type);
    if (field_name(own, key)) {
        typed_store_in(l, table, typed_field_slot(l, own, field_name(own, key), true), stored);
        return;
    }
    ir_block *done = typed_block(l);
    if (copied) typed_try_copy(l, table, copied, key, stored, done);
    if (l->block) typed_try_named_set(l, table, key, stored, done);
    if (l->block) set_entry(l, table, KIND_STRING, key, stored);
    typed_open(l, done);
}

void typed_raw_set(lowering *l, const value *table, const value *key, const value *stored) {
    ir_block *done = typed_block(l);
    typed_note_play(l, table);
    typed_note_keeping(l, key);
    note_metamethod(l, typed_constant_text(key));
    EACH_KEY(each, key) {
        const ir_operand real = each.one->parts[PART_FLOAT];
        if (each.kind == KIND_FLOAT) typed_raise_if(l, real, IR_NOT_EQUAL, real, "table index is NaN");
        if (each.kind == KIND_STRING)
            set_by_name(l, table, each.one, key->copied, stored);
        else if (each.kind == KIND_NIL)
            typed_raise(l, "table index is nil");
        else if (each.kind == KIND_INTEGER)
            typed_list_set(l, table, each.one->parts[PART_INTEGER], stored);
        else if (typed_is_usable_key(each.one))
            set_entry(l, table, each.kind, each.one, stored);
        else
            typed_refuse_case(l, key->type.kinds & ~(MAY(VALUE) | MAY(NIL)),
                              "in typed Lua a key cannot be a %s; use a number, a string or an object" USE_THE_VM,
                              typed_type_name(l, &each.one->type));
        typed_jump(l, done);
    }
    typed_open(l, done);
}
