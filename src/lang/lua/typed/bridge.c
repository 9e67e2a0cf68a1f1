/* Values on their way to and from the registry's types. */
#include "lang/lua/typed/lowering.h"

static bool is_entity(const chb_type *type) { return typed_same(type->name, "Entity"); }

static uint32_t cost_of_number(bool is_real, const chb_type *wanted) {
    if (wanted == &chb_fixed_type) return is_real ? 4 : 5;
    if (chb_type_is_real(wanted)) return (is_real ? 0 : 2) + (wanted->kind == CHB_KIND_FLOAT);
    if (!chb_type_is_integer(wanted) || wanted->kind == CHB_KIND_BOOL) return NO_FIT;
    return is_real ? 6 : wanted->kind != CHB_KIND_INT64;
}

static uint32_t cost_of_object(const chb_type *type, const chb_type *wanted) {
    if (!chb_type_is_object(wanted)) return NO_FIT;
    if (chb_type_same(type, wanted)) return 0;
    if (type->kind == CHB_KIND_DELEGATE && wanted->kind == CHB_KIND_DELEGATE) return 7;
    if (chb_type_is_a(type, wanted)) return 1;
    const bool are_classes = type->kind <= CHB_KIND_INTERFACE && wanted->kind <= CHB_KIND_INTERFACE;
    const bool may_be =
        chb_type_is_a(wanted, type) || type->kind == CHB_KIND_INTERFACE || wanted->kind == CHB_KIND_INTERFACE;
    return are_classes && may_be ? 3 : NO_FIT;
}

/* Then a table can stand for it, as `{x = 1}` or `{1, 2, 3}` does for a vec3. */
static bool is_struct_of_numbers(const chb_type *type) {
    bool is_so = type->kind == CHB_KIND_VALUE && type->field_count && !type->resolve && type != &chb_fixed_type;
    for (uint32_t i = 0; is_so && i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        is_so = (chb_type_is_number(field->type) || field->type == &chb_fixed_type) && !field->default_value &&
                !(field->flags & CHB_PRIVATE);
    }
    return is_so;
}

static uint32_t cost_of_kind(const inferred *type, lua_kind kind, const chb_type *wanted) {
    if (wanted == &chb_any_type) return 7;
    const mixture mixed = kind == KIND_OBJECT ? type->objects : kind == KIND_VALUE ? type->values : (mixture){0};
    uint32_t least = NO_FIT;
    FOR_EACH (i, mixed)
        if (cost_of_kind(&mixed.items[i], kind, wanted) < least) least = cost_of_kind(&mixed.items[i], kind, wanted);
    if (mixed.count) return least;
    switch (kind) {
    case KIND_FALSE:
    case KIND_TRUE: return wanted->kind == CHB_KIND_BOOL ? 0 : NO_FIT;
    case KIND_STRING: return wanted == &chb_string_type ? 0 : NO_FIT;
    case KIND_SYMBOL: return wanted->kind == CHB_KIND_DELEGATE ? 0 : NO_FIT;
    case KIND_TABLE:
        if (is_struct_of_numbers(wanted)) return 9;
        return wanted->kind == CHB_KIND_ARRAY || wanted->kind == CHB_KIND_DICTIONARY ? 1 : NO_FIT;
    case KIND_OBJECT: return cost_of_object(type->object, wanted);
    case KIND_VALUE: return chb_type_same(type->family->type, wanted) ? 0 : NO_FIT;
    case KIND_INTEGER:
    case KIND_FLOAT: return cost_of_number(kind == KIND_FLOAT, wanted);
    default: return chb_type_is_object(wanted) || is_entity(wanted) ? 2 : NO_FIT;
    }
}

static uint32_t kinds_that_fit(const inferred *type, const chb_type *wanted) {
    uint32_t kinds = 0;
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++)
        if ((type->kinds >> kind & 1) && cost_of_kind(type, kind, wanted) != NO_FIT) kinds |= 1u << kind;
    return kinds;
}

uint32_t typed_fit(const inferred *type, const chb_type *wanted) {
    const uint32_t telling = type->kinds & ~MAY_MISSING ? type->kinds & ~MAY_MISSING : type->kinds;
    uint32_t best = type->kinds ? NO_FIT : 0;
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++)
        if ((telling >> kind & 1) && cost_of_kind(type, kind, wanted) < best) best = cost_of_kind(type, kind, wanted);
    return best;
}

/* Zero if a change could not be written back. */
static uint32_t note_origin(lowering *l, family *kin, const value *holder, const value *key) {
    if (!holder) return 0;
    const char *name = typed_constant_text(key);
    if (!name || !holder->type.object) return typed_learn(l, &kin->has_lost_origin, true), 0;
    const origin from = {
        holder->type.object, name,
        typed_code_of(l->whole, chb_arena_format(l->arena, "%s's %s", holder->type.object->name, name))};
    FOR_EACH (i, kin->origins)
        if (kin->origins.items[i].code == from.code) return from.code;
    APPEND(l->whole->arena, kin->origins, from);
    l->whole->has_changed = true;
    return from.code;
}

ir_operand typed_box(lowering *l, const family *kin, ir_operand contents) {
    const chb_type *class = typed_box_class(l, kin);
    const ir_operand box = typed_new(l, class);
    typed_set(l, typed_member(l, box, typed_field_at(class, 0, kin->type, l)), contents);
    return box;
}

ir_operand typed_unbox(lowering *l, const family *kin, ir_operand box) {
    const chb_field *field = typed_field_at(typed_box_class(l, kin), 0, kin->type, l);
    return typed_copy(l, kin->type, typed_member(l, typed_checked(l, box), field));
}

static const value *from_value(lowering *l, ir_operand contents, const value *holder, const value *key) {
    const chb_type *type = contents.type;
    family *own = NOTE(l, NOTE(l, l->node, type, char), holder ? NULL : type, family);
    own->type = type;
    value *made = typed_blank(l, (inferred){.kinds = MAY(VALUE), .family = own});
    family *kin = typed_family_of(&made->type);
    const uint32_t member = note_origin(l, kin, holder, key);
    made->holder = holder;
    made->key = key;
    made->parts[PART_VALUE] = contents;
    if (!kin->is_boxed) return made;
    const chb_type *class = typed_box_class(l, kin);
    const ir_operand box = made->parts[PART_VALUE] = typed_box(l, kin, contents);
    if (!member) return made;
    typed_set(l, typed_member(l, box, typed_field_at(class, 1, &chb_object_type, l)), holder->parts[PART_OBJECT]);
    typed_set(l, typed_member(l, box, typed_field_at(class, 2, &chb_int32_type, l)), typed_small(member));
    return made;
}

const value *typed_from_place(lowering *l, ir_operand place, uint32_t flags, const value *holder, const value *key) {
    const chb_type *type = place.type;
    if (type->kind == CHB_KIND_BOOL) return typed_boolean(l, place);
    if (chb_type_is_integer(type))
        return typed_scalar(l, place.kind == IR_NUMBER ? typed_whole((int64_t)place.bits)
                                                       : typed_copy(l, &chb_int64_type, place));
    if (chb_type_is_real(type)) return typed_scalar(l, typed_copy(l, &chb_double_type, place));
    const ir_operand copy = typed_copy(l, type, place);
    if (type == &chb_string_type) return typed_scalar(l, copy);
    if (!chb_type_is_object(type)) return from_value(l, copy, holder, key);
    value *object = (value *)typed_object(l, copy, type, flags & CHB_HANDLE);
    object->type.is_const = flags & CHB_CONST;
    typed_number_object(l, object);
    return object;
}

const value *typed_from_registry(lowering *l, ir_operand operand, const chb_type *type, uint32_t flags) {
    if (chb_type_is_object(type) && operand.type != type) operand = typed_copy(l, type, operand);
    return typed_from_place(l, operand, flags, NULL, NULL);
}

const value *typed_as_const(lowering *l, const value *v, uint32_t flags) {
    if (!v->type.object || flags & CHB_HANDLE) return v;
    value *marked = chb_arena_copy(l->arena, v, sizeof *v);
    marked->type.is_const = true;
    return marked;
}

void typed_require_changeable(lowering *l, const value *v) {
    if (v->type.is_const)
        typed_refuse(l,
                     "this %s may be a constant; change a copy of it, or keep constants out of this variable or "
                     "parameter" USE_THE_VM,
                     v->type.object->name);
}

ir_operand typed_contents(lowering *l, const value *one) {
    const family *kin = typed_family_of(&one->type);
    const ir_operand part = typed_part_as(l, one, &one->type, PART_VALUE);
    return kin->is_boxed ? typed_unbox(l, kin, part) : typed_in_variable(l, part);
}

static ir_operand array_from_table(lowering *l, const value *table, const chb_type *type) {
    const ir_operand array = CALL_ON(l, type, array_create, ir_type_operand(type));
    const ir_operand key = typed_copy(l, &chb_int64_type, typed_whole(0)), length = typed_list_length(l, table);
    ir_block *again = typed_block(l);
    typed_open(l, again);
    ir_block *done = typed_if(l, key, IR_LESS, length);
    typed_set(l, key, typed_compute(l, IR_ADD, key, typed_whole(1)));
    const value *item = typed_list_get(l, table, key);
    if (item->type.kinds != MAY(NIL)) typed_list_insert(l, typed_object(l, array, type, false), &key, item);
    typed_poll(l);
    typed_jump(l, again);
    typed_open(l, done);
    return array;
}

static ir_operand from_number(lowering *l, const value *one, const chb_type *type, const char *context) {
    const bool is_real = one->type.kinds == MAY(FLOAT);
    const ir_operand number = one->parts[is_real ? PART_FLOAT : PART_INTEGER];
    if (type == &chb_fixed_type) return is_real ? CALL(l, fixed_from_double, number) : CALL(l, fixed_from_int, number);
    if (chb_type_is_real(type)) return typed_copy(l, type, typed_copy(l, &chb_double_type, number));
    return typed_copy(
        l, type,
        typed_to_integer(l, one, chb_arena_format(l->arena, "%s (number has no integer representation)", context)));
}

static ir_operand from_object(lowering *l, const value *one, const chb_type *type, const char *context) {
    if (cost_of_object(one->type.object, type) <= 1) return one->parts[PART_OBJECT];
    if (type->kind == CHB_KIND_DELEGATE) return typed_make_delegate(l, typed_one(l, one), type);
    const ir_operand cast = typed_cast(l, one->parts[PART_OBJECT], type);
    typed_raise_if(l, cast, IR_EQUAL, ir_zero(type),
                   chb_arena_format(l->arena, "%s (%s expected, got another class)", context, type->name));
    return cast;
}

static ir_operand struct_from_table(lowering *l, const value *table, const chb_type *type) {
    const ir_operand made = typed_copy(l, type, ir_zero(type));
    for (uint32_t i = 0; i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        const char *context = chb_arena_format(l->arena, "bad value for the field '%s'", field->name);
        /* The name wins over the position. */
        const value *const keys[] = {typed_scalar(l, typed_whole(i + 1)), typed_name(l, field->name)};
        for (size_t at = 0; at < CHB_COUNT(keys); at++) {
            const value *given = typed_raw_get(l, table, keys[at]);
            if (!(given->type.kinds & ~MAY(NIL))) continue;
            ir_block *is_nil = typed_if_kind(l, given, ~MAY(NIL));
            const ir_operand source = typed_to_registry(l, typed_narrow(l, given, ~MAY(NIL)), field->type, context);
            typed_set(l, ir_field_of(l->arena, made, field), source);
            typed_open(l, is_nil);
        }
    }
    return made;
}

static ir_operand from_kind(lowering *l, lua_kind kind, const value *one, const chb_type *type, const char *context) {
    switch (kind) {
    case KIND_TRUE: return ir_number(type, 1);
    case KIND_STRING: return one->parts[PART_STRING];
    case KIND_SYMBOL: return typed_make_delegate(l, typed_one(l, one), type);
    case KIND_TABLE:
        if (type->kind == CHB_KIND_VALUE) return struct_from_table(l, one, type);
        return type->kind == CHB_KIND_ARRAY ? array_from_table(l, one, type) : typed_to_dictionary(l, one);
    case KIND_OBJECT: return from_object(l, one, type, context);
    case KIND_VALUE: return typed_contents(l, one);
    case KIND_INTEGER:
    case KIND_FLOAT: return from_number(l, one, type, context);
    default: return ir_zero(type);
    }
}

ir_operand typed_to_registry(lowering *l, const value *v, const chb_type *type, const char *context) {
    const uint32_t kinds = kinds_that_fit(&v->type, type);
    if ((v->type.kinds & ~MAY_MISSING) && !(kinds & ~MAY_MISSING))
        typed_refuse(l, "%s (%s expected, got %s)", context, type->name, typed_type_name(l, &v->type));
    v = typed_expect(l, v, kinds, context, chb_type_is_number(type) && type != &chb_bool_type ? "number" : type->name);
    if (!v->type.kinds) return ir_zero(type);
    const bool is_mixed = typed_is_mixed(&v->type);
    if (typed_is_single(kinds) && !is_mixed) return from_kind(l, typed_first_kind(kinds), v, type, context);
    if (kinds == (MAY(NIL) | MAY(OBJECT)) && !is_mixed && cost_of_object(v->type.object, type) <= 1)
        return v->parts[PART_OBJECT];
    const ir_operand result = typed_temporary(l, type);
    ir_block *done = typed_block(l);
    EACH_KIND (each, v) {
        if (cost_of_kind(&each.one->type, each.kind, type) == NO_FIT)
            typed_raise(l, "%s (%s expected, got %s)", context, type->name, typed_type_name(l, &each.one->type));
        else
            typed_set(l, result, from_kind(l, each.kind, each.one, type, context));
        typed_jump(l, done);
    }
    typed_open(l, done);
    return result;
}

void typed_store_in_registry(lowering *l, ir_operand place, uint32_t flags, ir_operand source) {
    const chb_type *type = place.type;
    if (!chb_type_is_object(type) || (flags & CHB_HANDLE)) {
        typed_set(l, place, source);
        return;
    }
    const ir_operand target = typed_checked(l, place);
    source = typed_checked(l, source);
    ir_block *same = typed_if(l, target, IR_NOT_EQUAL, source);
    if (type->kind == CHB_KIND_ARRAY)
        CALL_ON(l, type, array_assign, target, ir_type_operand(type), source);
    else if (type->kind == CHB_KIND_DICTIONARY)
        CALL(l, dictionary_assign, target, source);
    else
        CALL(l, object_assign, target, source);
    typed_open(l, same);
}

const chb_type *typed_natural_type(const value *one) {
    switch (typed_first_kind(one->type.kinds)) {
    case KIND_FALSE:
    case KIND_TRUE: return &chb_bool_type;
    case KIND_STRING: return &chb_string_type;
    case KIND_INTEGER: return &chb_int64_type;
    case KIND_FLOAT: return &chb_double_type;
    default: return typed_registry_type(one);
    }
}
