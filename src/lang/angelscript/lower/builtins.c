/* The calls that become operations of the IR: those derived from a value type, indexing, and the compiler's own. */
#include "lang/angelscript/lower/lower.h"

#include <cherub/runtime.h>
#include <string.h>

enum { MOST_FIELDS_COPIED_IN_PLACE = 16 };

static ir_operand checked_object(lowering *l, const entry *held, const chb_type *type) {
    ir_operand object = as_object_of(l, held, type);
    if (!ir_is_variable(&object)) {
        ir_operand variable = as_temporary(l, type, false);
        as_emit(l, ir_make_store(l->arena, IR_MOVE, variable, object));
        object = variable;
    }
    as_check_null(l, object, &chb_object_type);
    return object;
}

static void index_array(lowering *l, const as_callee *callee, const entry *receiver) {
    entry pushed = as_pop(l);
    ir_operand index = as_number_of(l, &pushed, &chb_uint32_type);
    const ir_operand operands[] = {checked_object(l, receiver, callee->instance), index};
    as_emit_failing(l, ir_make(l->arena, IR_CHECK_INDEX, callee->instance, 2, operands));
    ir_operand element = ir_place(IR_ELEMENT, operands[0].variable, callee->instance->element);
    if (index.kind == IR_NUMBER)
        element.bits = index.bits;
    else
        element.index = index.variable;
    l->machine.value = as_entry(ENTRY_PLACE, element);
    if (chb_type_is_object(element.type) && !callee->result.is_handle)
        l->machine.value = as_entry(ENTRY_VALUE, as_object_of(l, &l->machine.value, NULL));
}

static void measure_array(lowering *l, const as_callee *callee, const entry *receiver) {
    ir_operand array = checked_object(l, receiver, callee->instance);
    ir_instruction length = ir_make(l->arena, IR_LENGTH, &chb_uint32_type, 1, &array);
    length.result = as_temporary(l, &chb_uint32_type, false);
    l->machine.value = as_entry(ENTRY_VALUE, as_emit(l, length)->result);
}

/* A character that is only read must not cost the string its shared buffer. */
static void read_character(lowering *l, const entry *receiver) {
    entry pushed = as_pop(l);
    const ir_operand arguments[] = {receiver->operand, as_number_of(l, &pushed, &chb_uint32_type)};
    ir_operand address = as_call_primitive(l, l->whole->read_character, &chb_uint8_type, arguments);
    l->machine.value = as_entry(ENTRY_PLACE, ir_place(IR_POINTED, address.variable, &chb_uint8_type));
}

static bool lower_library_call(lowering *l, const as_callee *callee, const entry *receiver) {
    const chb_function *function = callee->function;
    bool of_array = callee->owner && callee->owner->kind == CHB_KIND_ARRAY;
    if (of_array && strcmp(function->name, "opIndex") == 0)
        index_array(l, callee, receiver);
    else if (of_array && (strcmp(function->name, "length") == 0 || strcmp(function->name, "get_length") == 0))
        measure_array(l, callee, receiver);
    else if (callee->owner == &chb_string_type && as_current(l)[1].op == AS_RDR1 &&
             strcmp(function->name, "opIndex") == 0)
        read_character(l, receiver);
    else
        return false;
    return true;
}

/* An object of a class with children is assigned as whatever it really is, which only the runtime can tell. */
static bool can_copy_in_place(const lowering *l, const chb_type *type) {
    uint32_t count = 0;
    for (const chb_type *base = type; base; base = base->parent) {
        if (base->symbol || base->assign) return false;
        for (uint32_t i = 0; i < base->field_count; i++, count++) {
            const chb_field *field = &base->fields[i];
            if (chb_type_is_object(field->type) ? !(field->flags & CHB_HANDLE) : field->type->visit != NULL)
                return false;
        }
    }
    return count <= MOST_FIELDS_COPIED_IN_PLACE && !chb_map_get_pointer(&l->whole->parents, type);
}

static void copy_fields(lowering *l, const chb_type *type, ir_operand target, ir_operand source) {
    if (type->parent) copy_fields(l, type->parent, target, source);
    for (uint32_t i = 0; i < type->field_count; i++)
        as_store(l, ir_field_of(l->arena, ir_place(IR_MEMBER, target.variable, type), &type->fields[i]),
                 ir_field_of(l->arena, ir_place(IR_MEMBER, source.variable, type), &type->fields[i]), false);
}

static void assign_memberwise(lowering *l, const entry *receiver) {
    entry pushed = as_pop(l);
    ir_operand target = checked_object(l, receiver, &chb_object_type);
    ir_operand source = checked_object(l, &pushed, target.type);
    if (target.type->kind == CHB_KIND_CLASS && can_copy_in_place(l, target.type)) {
        copy_fields(l, target.type, target, source);
    } else {
        const ir_operand arguments[] = {target, source};
        as_call_primitive(l, &chb_object_assign_function, &chb_void_type, arguments);
    }
    l->machine.value = as_entry(ENTRY_VALUE, target);
}

static void make_delegate(lowering *l) {
    entry method = as_pop(l), pushed = as_pop(l);
    /* The factory's signature does not say which funcdef it makes, but the slot that gets the result does. */
    const as_instruction *store = as_current(l);
    while (store->op != AS_STOREOBJ) store++;
    const chb_type *type = as_object_in(l, as_slot(l, store->a)).type;
    ir_operand function = ir_constant(IR_FUNCTION, &chb_function_type);
    function.function = as_delegate_target(l, method.source->callee, type);
    const ir_operand arguments[] = {ir_type_operand(type), function,
                                    checked_object(l, &pushed, method.source->callee->owner)};
    l->machine.object = as_call_primitive(l, &chb_delegate_create_function, type, arguments).variable;
}

/* The call always fails, but the code after it must still find what it expects. */
static void call_unbound(lowering *l, const as_callee *callee) {
    const ir_operand none = ir_constant(IR_NOTHING, NULL);
    as_call_primitive(l, &chb_raise_unbound_function, &chb_void_type, &none);
    if (as_returns_on_stack(callee)) as_pop(l);
    for (uint32_t i = 0; i < callee->parameter_count; i++) as_pop(l);
    const as_type *result = &callee->result;
    if (result->is_reference) {
        ir_operand nothing = as_temporary(l, result->type, true);
        as_emit(l, ir_make_store(l->arena, IR_INIT, nothing, ir_zero(result->type)));
        bool is_object = chb_type_is_object(result->type) && !result->is_handle;
        l->machine.value = as_entry(is_object ? ENTRY_VALUE : ENTRY_PLACE, nothing);
    } else {
        l->machine.value = (entry){.kind = ENTRY_BITS};
    }
}

static void lower_derived(lowering *l, const as_callee *callee, const entry *receiver) {
    if (callee->takes_type) as_pop(l);
    bool has_source = callee->kind == AS_CALL_COPY || callee->kind == AS_CALL_ASSIGN;
    entry source = has_source ? as_pop(l) : as_entry(ENTRY_PLACE, ir_zero(callee->owner));
    if (receiver->kind != ENTRY_PLACE || !ir_is_place(&receiver->operand) || source.kind != ENTRY_PLACE)
        as_refuse(l, "the address of a value is expected");
    else if (callee->kind == AS_CALL_DESTROY)
        as_drop(l, receiver->operand);
    else
        as_store(l, receiver->operand, source.operand, callee->kind != AS_CALL_ASSIGN);
    if (callee->kind == AS_CALL_ASSIGN) l->machine.value = *receiver;
}

bool as_lower_builtin(lowering *l, const as_callee *callee, const entry *receiver) {
    switch (callee->kind) {
    case AS_CALL_FUNCTION: return callee->function->symbol && lower_library_call(l, callee, receiver);
    case AS_CALL_NOTHING: break;
    case AS_CALL_ZERO:
    case AS_CALL_COPY:
    case AS_CALL_ASSIGN:
    case AS_CALL_DESTROY: lower_derived(l, callee, receiver); break;
    case AS_CALL_MEMBERWISE: assign_memberwise(l, receiver); break;
    case AS_CALL_LIST:
        if (callee->takes_type) as_pop(l);
        as_finish_list(l, callee->result.type);
        break;
    case AS_CALL_DELEGATE: make_delegate(l); break;
    case AS_CALL_UNBOUND: call_unbound(l, callee); break;
    }
    return true;
}

static void guard_if_instance(lowering *l, ir_operand object, const chb_function *guard) {
    ir_instruction cast = ir_make(l->arena, IR_CAST, guard->owner, 1, &object);
    cast.result = as_temporary(l, guard->owner, false);
    as_emit(l, cast);
    ir_block *after = as_branch_around(l, cast.result);
    as_call_primitive(l, guard, &chb_void_type, &cast.result);
    as_emit(l, ir_make_jump(l->arena, after));
    as_open_block(l, after);
}

void as_guard(lowering *l, ir_operand object, const chb_type *type) {
    if (type->guard) as_call_primitive(l, type->guard, &chb_void_type, &object);
    const guard_list *guards = chb_map_get_pointer(&l->whole->guards, type);
    for (uint32_t i = 0; guards && i < guards->count; i++) guard_if_instance(l, object, guards->items[i]);
}
