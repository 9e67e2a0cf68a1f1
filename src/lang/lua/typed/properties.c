/* The fields, accessors and methods that the registry declares, and changes to values such as vectors. */
#include "lang/lua/typed/lowering.h"

static bool has_same_parameters(const chb_function *a, const chb_function *b) {
    bool same = a->parameter_count == b->parameter_count;
    for (uint32_t i = a->flags & CHB_FUNCTION_METHOD ? 1 : 0; same && i < a->parameter_count; i++)
        same = chb_type_same(a->parameters[i].type, b->parameters[i].type);
    return same;
}

static void add_methods(lowering *l, function_list *found, const chb_type *type, const char *name) {
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *method = type->functions[i];
        bool is_wanted =
            typed_same(method->name, name) && !(method->flags & (CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_PRIVATE));
        FOR_EACH (at, *found) is_wanted &= !has_same_parameters(found->items[at], method);
        if (is_wanted) APPEND(l->whole->arena, *found, method);
    }
}

function_list typed_methods_named(lowering *l, const chb_type *type, const char *prefix, const char *name) {
    const chb_bytes *text = typed_c_text(l, chb_arena_format(l->arena, "%s%s()", prefix, name)).text;
    struct known {
        function_list methods;
        bool is_found;
    } *known = NOTE(l, type, text, struct known);
    if (known->is_found) return known->methods;
    known->is_found = true;
    name = chb_arena_text(l->arena, text->data, text->size - strlen("()"));
    for (const chb_type *base = type->instance_of ? type->instance_of : type; base; base = base->parent)
        add_methods(l, &known->methods, base, name);
    for (uint32_t i = 0; type->kind == CHB_KIND_INTERFACE && i < type->interface_count; i++)
        add_methods(l, &known->methods, type->interfaces[i].interface_type, name);
    return known->methods;
}

static const chb_field *field_named(lowering *l, const chb_type *type, const char *name) {
    for (; type; type = type->parent) {
        const chb_type *holder = chb_type_field_holder(type);
        for (uint32_t i = 0; i < holder->field_count; i++) {
            const chb_field *field = &holder->fields[i];
            if (typed_same(field->name, name) &&
                (!(field->flags & CHB_PRIVATE) || lua_class_of(l->whole->program, type)))
                return field;
        }
    }
    return NULL;
}

static const chb_function *accessor_named(lowering *l, const chb_type *type, const char *prefix, const char *name) {
    const function_list found = typed_methods_named(l, type, prefix, name);
    FOR_EACH (i, found)
        if (found.items[i]->parameter_count == (*prefix == 's' ? 2 : 1)) return found.items[i];
    return NULL;
}

bool typed_has_property(lowering *l, const chb_type *type, const char *name) {
    return field_named(l, type, name) || accessor_named(l, type, "get_", name) || accessor_named(l, type, "set_", name);
}

static bool gives_place(const chb_function *getter) { return getter && chb_is_writable_address(getter->result.flags); }

static ir_operand receiver_of(lowering *l, const value *one) {
    return one->type.object ? typed_checked(l, one->parts[PART_OBJECT]) : typed_in_variable(l, typed_contents(l, one));
}

static ir_operand call_getter(lowering *l, const value *one, const chb_function *getter) {
    const ir_operand receiver = receiver_of(l, one);
    const bool is_virtual = getter->flags & CHB_FUNCTION_EVENT;
    return typed_emit_call(l, is_virtual ? IR_CALL_VIRTUAL : IR_CALL, getter, is_virtual ? getter->owner : NULL,
                           &receiver);
}

static ir_operand place_of(lowering *l, const value *one, const chb_field *field) {
    const chb_type *type = typed_registry_type(one);
    if (type->resolve) return ir_field_of(l->arena, call_getter(l, one, type->resolve), field);
    return one->type.object ? typed_member(l, receiver_of(l, one), field)
                            : ir_field_of(l->arena, receiver_of(l, one), field);
}

static const lua_hint *hint_of(lowering *l, const chb_field *field) {
    const lua_class *class = field->type == &chb_dictionary_type ? lua_class_of(l->whole->program, field->owner) : NULL;
    for (uint32_t i = 0; class && i < class->fields.count; i++)
        if (class->fields.items[i]->descriptor == field) return class->fields.items[i]->hint;
    return NULL;
}

const value *typed_get_property(lowering *l, const value *one, const char *name) {
    const chb_type *type = typed_registry_type(one);
    const chb_field *field = field_named(l, type, name);
    const value *key = typed_name(l, name);
    if (field) {
        const value *holder = field->flags & (CHB_READ_ONLY | CHB_CONST) ? NULL : one;
        const value *read = typed_from_place(l, place_of(l, one, field), field->flags, holder, key);
        return typed_with_hint(l, one->type.is_const ? typed_as_const(l, read, field->flags) : read, hint_of(l, field));
    }
    const chb_function *getter = accessor_named(l, type, "get_", name);
    if (!getter) return typed_refuse(l, "'%s' of %s can only be set", name, type->name);
    const bool can_be_set = gives_place(getter) || accessor_named(l, type, "set_", name);
    return typed_from_place(l, call_getter(l, one, getter), getter->result.flags, can_be_set ? one : NULL, key);
}

/* As `a and b` may give. */
static const value *nil_as_false(lowering *l, const value *v) {
    merge ways = {0};
    EACH_KIND (each, v) typed_offer(l, &ways, each.kind == KIND_NIL ? typed_of_kind(l, KIND_FALSE) : each.one);
    return typed_merge(l, &ways);
}

void typed_set_property(lowering *l, const value *one, const char *name, const value *stored) {
    const chb_type *type = typed_registry_type(one);
    const chb_field *field = field_named(l, type, name);
    const chb_function *setter = accessor_named(l, type, "set_", name), *getter = accessor_named(l, type, "get_", name);
    const char *context = chb_arena_format(l->arena, "bad value for the field '%s'", name);
    if (field && !(field->flags & CHB_READ_ONLY) && (field->flags & (CHB_CONST | CHB_HANDLE)) != CHB_CONST) {
        if (field->type == &chb_bool_type && stored->type.kinds & MAY(NIL)) stored = nil_as_false(l, stored);
        if ((field->flags & (CHB_CONST | CHB_HANDLE)) == CHB_HANDLE) typed_require_changeable(l, stored);
        const ir_operand source = typed_to_registry(l, stored, field->type, context);
        if (one->type.object || type->resolve)
            typed_store_in_registry(l, place_of(l, one, field), field->flags, source);
        else
            typed_change_value(l, one, field, source);
    } else if (setter) {
        typed_call_function(l, setter, typed_two(l, one, stored), true);
    } else if (gives_place(getter)) {
        const ir_operand source = typed_to_registry(l, stored, getter->result.type, context);
        typed_store_in_registry(l, call_getter(l, one, getter), getter->result.flags, source);
    } else {
        typed_refuse_case(l, one->is_one_of_several, "'%s' of %s is read-only", name, type->name);
    }
}

static void write_through(lowering *l, const value *holder, const value *key, const chb_type *type,
                          const chb_field *component, ir_operand contents) {
    if (component) {
        const ir_operand changed =
            typed_copy(l, type, typed_to_registry(l, typed_index(l, holder, key), type, "bad value"));
        typed_store_in_registry(l, ir_field_of(l->arena, changed, component), component->flags, contents);
        contents = changed;
    }
    typed_set_index(l, holder, key, typed_from_registry(l, contents, type, 0));
}

void typed_change_value(lowering *l, const value *one, const chb_field *component, ir_operand contents) {
    family *kin = typed_family_of(&one->type);
    if (one->holder) {
        write_through(l, one->holder, one->key, kin->type, component, contents);
        return;
    }
    typed_learn(l, &kin->is_boxed, true);
    if (kin->has_lost_origin)
        typed_refuse(
            l,
            "this %s may have been read from an array or from another value, to which typed Lua cannot write the "
            "change; set it there directly, or change a copy that %s(...) makes" USE_THE_VM,
            kin->type->name, kin->type->name);
    const chb_type *class = typed_box_class(l, kin);
    const ir_operand box = typed_checked(l, typed_part_as(l, one, &one->type, PART_VALUE));
    const ir_operand whole = typed_member(l, box, typed_field_at(class, 0, kin->type, l));
    typed_store_in_registry(l, component ? ir_field_of(l->arena, whole, component) : whole,
                            component ? component->flags : 0, contents);
    for (uint32_t i = 0, count = kin->origins.count; i < count; i++) {
        const origin from = kin->origins.items[i];
        const ir_operand member =
            typed_copy(l, &chb_int32_type, typed_member(l, box, typed_field_at(class, 2, &chb_int32_type, l)));
        ir_block *other = typed_if(l, member, IR_EQUAL, typed_small(from.code));
        const ir_operand holder =
            typed_copy(l, &chb_object_type, typed_member(l, box, typed_field_at(class, 1, &chb_object_type, l)));
        write_through(l, typed_object(l, typed_cast(l, holder, from.holder), from.holder, false),
                      typed_name(l, from.name), kin->type, component, contents);
        typed_open(l, other);
    }
}
