/* The registry's dictionaries, which Lua uses as tables. */
#include "lang/lua/typed/lowering.h"

static ir_operand flags_for(const chb_type *type) {
    return ir_number(&chb_uint32_type, chb_type_is_object(type) ? CHB_HANDLE : 0);
}

const value *typed_with_hint(lowering *l, const value *v, const lua_hint *hint) {
    if (v->type.object != &chb_dictionary_type || !hint || hint->kind != LUA_HINT_MAP ||
        hint->element->kind != LUA_HINT_NAME)
        return v;
    value *hinted = chb_arena_copy(l->arena, v, sizeof *v);
    hinted->type.entry = lua_find_type(l->whole->program, hint->element->name);
    return hinted;
}

/* If the value is not of the type, the code goes on. */
static void try_as(lowering *l, merge *ways, ir_operand dictionary, ir_operand key, const chb_type *type) {
    const ir_operand held = typed_copy(l, type, ir_zero(type));
    ir_block *missing =
        typed_if_set(l, CALL(l, dictionary_get, dictionary, key, held, ir_type_operand(type), flags_for(type)));
    typed_offer(l, ways, typed_from_registry(l, held, type, CHB_HANDLE));
    typed_open(l, missing);
}

static void try_each_type(lowering *l, merge *ways, ir_operand dictionary, ir_operand key) {
    static const struct {
        chb_kind last;
        const chb_type *type;
    } choices[] = {{CHB_KIND_BOOL, &chb_bool_type},
                   {CHB_KIND_ENUM, &chb_int64_type},
                   {CHB_KIND_DOUBLE, &chb_double_type},
                   {CHB_KIND_VALUE, &chb_string_type},
                   {CHB_KIND_INTERFACE, &chb_object_type}};
    const ir_operand kind = CALL(l, lua_dictionary_kind, dictionary, key);
    ir_block *none = typed_block(l);
    for (size_t i = 0; i < CHB_COUNT(choices); i++) {
        ir_block *later = typed_if(l, kind, IR_AT_MOST, typed_small(choices[i].last));
        try_as(l, ways, dictionary, key, choices[i].type);
        typed_jump(l, none);
        typed_open(l, later);
    }
    typed_raise(l, "typed Lua cannot read a container or a function from a dictionary");
    typed_open(l, none);
}

const value *typed_dictionary_get(lowering *l, const value *dictionary, const value *key) {
    const ir_operand object = typed_checked(l, dictionary->parts[PART_OBJECT]);
    merge ways = {0};
    ir_block *other = typed_if_kind(l, key, MAY(STRING));
    if (l->block && dictionary->type.entry) try_as(l, &ways, object, key->parts[PART_STRING], dictionary->type.entry);
    if (l->block && !dictionary->type.entry) try_each_type(l, &ways, object, key->parts[PART_STRING]);
    typed_open(l, other);
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge(l, &ways);
}

void typed_dictionary_set(lowering *l, const value *dictionary, const value *key, const value *stored) {
    const ir_operand object = typed_checked(l, dictionary->parts[PART_OBJECT]);
    const ir_operand text = typed_to_registry(l, key, &chb_string_type, "bad key");
    ir_block *done = typed_block(l);
    EACH_KIND (each, stored) {
        const chb_type *type = dictionary->type.entry ? dictionary->type.entry : typed_natural_type(each.one);
        if (each.kind == KIND_NIL)
            CALL(l, dictionary_delete, object, text);
        else if (!type)
            typed_refuse(l, "a dictionary cannot hold a Lua %s; use a plain table" USE_THE_VM,
                         typed_kind_name(each.one));
        else
            CALL(l, dictionary_set, object, text,
                 typed_copy(l, type, typed_to_registry(l, each.one, type, "bad value")), ir_type_operand(type),
                 flags_for(type));
        typed_jump(l, done);
    }
    typed_open(l, done);
}

ir_operand typed_to_dictionary(lowering *l, const value *table) {
    const ir_operand made = typed_emit_call(l, IR_CALL, chb_dictionary_type.create, NULL, &(ir_operand){0});
    const traversal state = typed_start_traversal(l, table);
    ir_block *again = typed_block(l), *done = typed_block(l);
    typed_open(l, again);
    const values entry = typed_traverse(l, &state, done);
    typed_dictionary_set(l, typed_object(l, made, &chb_dictionary_type, false), typed_at(l, entry, 0),
                         typed_at(l, entry, 1));
    typed_poll(l);
    typed_jump(l, again);
    typed_open(l, done);
    return made;
}
