/* The keys of a table that are hashed. */
#include "lang/lua/typed/lowering.h"

const value *typed_normalised_key(lowering *l, const value *key) {
    if (!(key->type.kinds & MAY(FLOAT))) return key;
    merge ways = {0};
    ir_block *other = typed_if_kind(l, key, MAY(FLOAT)),
             *fraction = typed_if_set(l, CALL(l, lua_is_whole, key->parts[PART_FLOAT]));
    typed_offer(l, &ways, typed_scalar(l, typed_copy(l, &chb_int64_type, key->parts[PART_FLOAT])));
    typed_open(l, fraction);
    typed_open(l, other);
    typed_offer(l, &ways, key);
    return typed_merge(l, &ways);
}

static bool can_have_upvalues(const symbol *function) {
    const lua_function *declared = function->closure ? function->closure->declared : NULL;
    return function->closure && (!declared || (!declared->owner && !declared->descriptor));
}

bool typed_next_key(lowering *l, cases *each) {
    const bool is_among_functions = each->functions && each->functions->next_symbol < each->all->type.symbols.count;
    if (!is_among_functions && !typed_next_kind(l, each)) return false;
    if (!is_among_functions && each->kind != KIND_SYMBOL) return true;
    if (!each->functions) each->functions = chb_arena_copy(l->arena, &(cases){.all = each->one}, sizeof *each);
    typed_next_symbol(l, each->functions);
    const symbol *function = each->functions->symbol;
    each->one = each->functions->one;
    each->kind = can_have_upvalues(function) ? KIND_SYMBOL : KIND_CODE;
    if (each->kind == KIND_SYMBOL) typed_learn(l, &function->closure->has_environment, true);
    return true;
}

/* A boolean needs none, since each has a map of its own. */
ir_operand typed_key_operand(lowering *l, hashed *entries, const value *key) {
    if (!entries) return typed_whole(0);
    typed_widen(l, &entries->keys, &key->type);
    if (key->type.table) typed_learn(l, &typed_shape_of(&key->type)->is_static, false);
    if (key->type.family) return typed_contents(l, key);
    const symbol *function = typed_only_symbol(key);
    if (function && !can_have_upvalues(function)) return typed_whole(function->code);
    EACH_PART (part, &key->type) return typed_part_as(l, key, &key->type, part);
    return typed_whole(0);
}

const chb_type *typed_key_type(lowering *l, const hashed *entries) {
    const inferred *keys = &entries->keys.type;
    if (keys->symbols.count) return can_have_upvalues(keys->symbols.items[0]) ? &chb_object_type : &chb_int64_type;
    if (keys->family) return keys->family->type;
    EACH_PART (part, keys) return typed_part_type(l, keys, part);
    return &chb_int64_type;
}

static const value *function_at(lowering *l, const inferred *keys, ir_operand key) {
    merge ways = {0};
    FOR_EACH (i, keys->symbols) {
        symbol *named = keys->symbols.items[i];
        value *function = (value *)typed_symbol(l, named);
        const bool is_upvalues = can_have_upvalues(named);
        ir_block *other = is_upvalues ? typed_if_set(l, typed_cast(l, key, typed_environment_class(l, named->closure)))
                                      : typed_if(l, key, IR_EQUAL, typed_whole(named->code));
        if (is_upvalues) function->parts[PART_ENVIRONMENT] = key;
        typed_offer(l, &ways, function);
        typed_open(l, other);
    }
    typed_raise(l, STORED_BEFORE_AN_EDIT);
    return typed_merge(l, &ways);
}

const value *typed_key_at(lowering *l, hashed *entries, ir_operand key) {
    const inferred *keys = &entries->keys.type;
    if (keys->symbols.count) return function_at(l, keys, typed_copy(l, key.type, key));
    if (keys->family) return typed_from_registry(l, key, key.type, 0);
    const value *found = typed_variables(l, *keys, NULL);
    EACH_PART (part, keys) typed_set(l, found->parts[part], key);
    return found;
}

static slot *serial_of_objects(lowering *l, const lua_class *eldest) { return NOTE(l, eldest, "serial", slot); }

void typed_number_keys(lowering *l, const inferred *keys) {
    if (keys->table) typed_learn(l, &typed_shape_of(keys)->is_numbered, true);
    FOR_EACH (i, keys->symbols)
        if (can_have_upvalues(keys->symbols.items[i]))
            typed_learn(l, &keys->symbols.items[i]->closure->is_numbered, true);
    for (uint32_t i = 0; keys->object && i < l->whole->program->classes.count; i++) {
        const lua_class *class = l->whole->program->classes.items[i];
        slot *serial = serial_of_objects(l, class);
        if (class->parent || serial->name || !typed_are_related(class->type, keys->object)) continue;
        *serial = (slot){.name = CHB_LUA_SERIAL, .type.kinds = MAY(INTEGER), .owner = class->type};
        APPEND(l->whole->arena, l->whole->numbered_classes, class);
        l->whole->has_changed = true;
    }
}

const value *typed_next_serial(lowering *l) {
    const ir_operand last = typed_load(l, NULL, &l->whole->last_serial)->parts[PART_INTEGER];
    const value *next = typed_scalar(l, typed_compute(l, IR_ADD, last, typed_whole(1)));
    typed_store(l, NULL, &l->whole->last_serial, next);
    return next;
}

/* As on liblua, an object counts from when Lua first sees it. */
void typed_number_object(lowering *l, const value *object) {
    FOR_EACH (i, l->whole->numbered_classes) {
        const lua_class *class = l->whole->numbered_classes.items[i];
        if (!typed_are_related(class->type, object->type.object)) continue;
        slot *serial = serial_of_objects(l, class);
        const ir_operand root = typed_cast(l, object->parts[PART_OBJECT], class->type);
        ir_block *other = typed_if_set(l, root);
        ir_block *has_one = typed_if(l, typed_load(l, &root, serial)->parts[PART_INTEGER], IR_EQUAL, typed_whole(0));
        typed_store(l, &root, serial, typed_next_serial(l));
        typed_open(l, has_one);
        typed_open(l, other);
    }
}

bool typed_is_usable_key(const value *key) {
    return !key->type.family || typed_same(key->type.family->type->name, "Entity");
}
