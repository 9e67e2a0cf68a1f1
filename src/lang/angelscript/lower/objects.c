/* The opcodes that follow pointers, and that copy, move and release objects. */
#include "lang/angelscript/lower/lower.h"

#include <cherub/runtime.h>

static const ir_variable *variable_in(const lowering *l, const slot *holder) {
    return holder->variable == IR_NO_ID ? NULL : &l->function->variables.items[holder->variable];
}

/* The compiler keeps some value types behind a pointer and others in place. Here all are in place, so for them the
 * content of a slot and its address are the same thing. */
entry as_content_of(lowering *l, slot *holder) {
    const ir_variable *variable = variable_in(l, holder);
    if (!variable) return as_entry(ENTRY_VALUE, ir_zero(&chb_object_type));
    if (variable->is_pointer) return as_entry(ENTRY_PLACE, ir_place(IR_POINTED, holder->variable, variable->type));
    entry content = as_entry(chb_type_is_object(variable->type) ? ENTRY_VALUE : ENTRY_PLACE,
                             ir_local(l->function, holder->variable));
    content.slot = holder;
    return content;
}

static entry address_of(lowering *l, slot *holder) {
    const ir_variable *variable = variable_in(l, holder);
    if (!variable) return (entry){.kind = ENTRY_NUMBER_ADDRESS, .slot = holder};
    entry address = as_content_of(l, holder);
    address.kind = variable->is_pointer && variable->type->kind != CHB_KIND_VALUE ? ENTRY_POINTER_ADDRESS : ENTRY_PLACE;
    return address;
}

static entry load_pointer(lowering *l, entry address) {
    if (address.kind == ENTRY_POINTER_ADDRESS) return as_entry(ENTRY_PLACE, address.operand);
    /* The compiler follows one pointer too many after `c ? cast<T>(t) : cast<T>(u)`. */
    if (address.kind == ENTRY_VALUE && chb_type_is_object(address.operand.type)) return address;
    if (address.kind != ENTRY_PLACE) return as_refuse(l, "the address of a pointer is expected"), address;
    if (!chb_type_is_object(address.operand.type)) return address;
    if (ir_is_variable(&address.operand)) return as_entry(ENTRY_VALUE, address.operand);
    /* The passes make this an owner if anything can free the object while it is in use. */
    ir_operand loaded = as_temporary(l, address.operand.type, false);
    as_emit(l, ir_make_store(l->arena, IR_MOVE, loaded, address.operand));
    return as_entry(ENTRY_VALUE, loaded);
}

ir_operand as_object_of(lowering *l, const entry *object, const chb_type *expected) {
    if (object->kind == ENTRY_CONSTANT && object->source->callee)
        return as_function_handle(l, object->source->callee, expected);
    entry found = object->kind == ENTRY_PLACE ? load_pointer(l, *object) : *object;
    if ((found.kind == ENTRY_VALUE || found.kind == ENTRY_GIVEN) && chb_type_is_object(found.operand.type))
        return found.operand;
    return as_refuse(l, "an object is expected"), ir_zero(&chb_object_type);
}

ir_operand as_object_in(lowering *l, slot *holder) {
    entry content = as_content_of(l, holder);
    return as_object_of(l, &content, NULL);
}

void as_check_null(lowering *l, ir_operand object, const chb_type *type) {
    const bool is_method = l->function->descriptor->flags & CHB_FUNCTION_METHOD;
    if (is_method && ir_is_variable(&object) && object.variable == 0) return;
    as_emit_failing(l, ir_make(l->arena, IR_CHECK_NULL, type, 1, &object));
}

static void check_entry(lowering *l, const entry *pointer) {
    if ((pointer->kind == ENTRY_VALUE || pointer->kind == ENTRY_GIVEN) && chb_type_is_object(pointer->operand.type))
        as_check_null(l, pointer->operand, &chb_object_type);
}

/* The place that a function of the host's gives the address of. */
static ir_operand locate(lowering *l, const chb_function *function, const ir_operand *argument) {
    const chb_type *type = function->result.type;
    return ir_place(IR_POINTED, as_call_primitive(l, function, type, argument).variable, type);
}

entry as_global(lowering *l) {
    const as_instruction *in = as_current(l);
    const ir_operand root = ir_constant(IR_GLOBAL, NULL);
    return as_entry(ENTRY_PLACE, in->locate ? locate(l, in->locate, &root) : ir_field_of(l->arena, root, in->field));
}

static entry field_of(lowering *l, entry holder, const chb_field *field) {
    ir_operand root = holder.operand;
    const chb_function *resolve = as_current(l)->type.type->resolve;
    if (resolve) {
        check_entry(l, &holder);
        root = locate(l, resolve, &holder.operand);
    } else if (holder.kind == ENTRY_VALUE) {
        check_entry(l, &holder);
        if (root.kind == IR_ZERO) {
            root = as_temporary(l, field->owner, false);
            as_emit(l, ir_make_store(l->arena, IR_MOVE, root, holder.operand));
        }
        root = ir_place(IR_MEMBER, root.variable, root.type);
    } else if (holder.kind != ENTRY_PLACE || root.kind == IR_TEXT) {
        as_refuse(l, "an object is expected");
    }
    return as_entry(ENTRY_PLACE, ir_field_of(l->arena, root, field));
}

static const char *name_of(lowering *l, const ir_operand *place) {
    if (!ir_is_variable(place)) return NULL;
    /* A slot's variable is ranked by its place in the compiler's table. */
    uint32_t rank = (uint32_t)l->function->variables.items[place->variable].rank;
    if (rank == 0 || rank > l->source->object_slots.count) return NULL;
    const as_variable *variable = as_variable_in(l, as_slot(l, l->source->object_slots.items[rank - 1].slot));
    return variable ? variable->name : NULL;
}

void as_store(lowering *l, ir_operand place, ir_operand source, bool is_new) {
    bool is_local = ir_is_variable(&place), releases = chb_type_is_object(place.type) && !(is_new && is_local);
    if (source.kind == IR_ZERO) source.type = place.type;
    if (releases) as_before_barrier(l);
    if (is_local) as_before_write(l, place.variable);
    if (source.take) as_before_write(l, source.variable);
    as_emit(l, ir_make_store(l->arena, is_new && is_local ? IR_INIT : IR_ASSIGN, place, source))->name =
        name_of(l, &place);
    if (releases) as_after_barrier(l);
}

static bool awaits_returned_address(const lowering *l) {
    FOR_EACH (i, l->machine.stack)
        if (as_holds_returned_address(l, &l->machine.stack.items[i])) return true;
    return as_holds_returned_address(l, &l->machine.value);
}

void as_drop(lowering *l, ir_operand place) {
    if (!chb_type_is_counted(place.type)) return;
    if (ir_is_variable(&place)) {
        if (!l->function->variables.items[place.variable].is_owner) return;
        as_before_write(l, place.variable);
    }
    if (chb_type_is_object(place.type) && awaits_returned_address(l)) {
        ir_operand kept = as_temporary(l, place.type, true);
        as_emit(l, ir_make_store(l->arena, IR_INIT, kept, ir_taken(place)));
        as_postpone(l, kept.variable, false);
        return;
    }
    /* The address may lie inside the variable itself, so that stays where it is. */
    for (const postponed_drop *held = l->machine.postponed; held && ir_is_variable(&place); held = held->earlier) {
        if (held->variable != place.variable) continue;
        as_postpone(l, place.variable, false);
        return;
    }
    as_emit(l, ir_make_drop(place));
    if (chb_type_is_object(place.type)) as_after_barrier(l);
}

/* The compiler's table leaves out the slots that only ever hold null. */
static ir_operand owner_in(lowering *l, slot *holder) {
    if (holder->variable == IR_NO_ID) {
        const ir_variable variable = {.type = &chb_object_type, .is_owner = true};
        holder->variable = ir_add_variable(l->arena, l->function, variable);
    }
    return ir_local(l->function, holder->variable);
}

/* Assigns the handle on top of the stack, which stays there. */
static void copy_handle(lowering *l, entry address) {
    if (address.kind != ENTRY_PLACE || !chb_type_is_object(address.operand.type)) {
        as_refuse(l, "the address of a handle is expected");
        return;
    }
    entry source = as_pop(l);
    ir_operand object = as_object_of(l, &source, address.operand.type);
    as_store(l, address.operand, object, false);
    as_push(l, as_entry(ENTRY_VALUE, ir_is_variable(&address.operand) ? address.operand : object));
}

static void copy_value(lowering *l) {
    entry target = as_pop(l), source = as_pop(l);
    if (target.kind != ENTRY_PLACE || source.kind != ENTRY_PLACE)
        as_refuse(l, "the address of a value is expected");
    else
        as_store(l, target.operand, source.operand, false);
    as_push(l, target);
}

static void cast(lowering *l, const chb_type *type) {
    entry address = as_pop(l);
    ir_operand object = as_object_of(l, &address, NULL);
    ir_instruction test = ir_make(l->arena, IR_CAST, type, 1, &object);
    test.result = as_temporary(l, type, false);
    as_emit(l, test);
    ir_operand owner = as_temporary(l, type, true);
    as_emit(l, ir_make_store(l->arena, IR_INIT, owner, test.result));
    l->machine.object = owner.variable;
}

static void fill_placeholder(lowering *l, const as_instruction *in) {
    entry *placeholder = as_peek(l, in->a);
    if (placeholder->kind != ENTRY_SLOT) {
        as_refuse(l, "the compiler's code fills in an argument twice");
        return;
    }
    slot *holder = placeholder->slot;
    *placeholder = in->op == AS_GETREF ? address_of(l, holder) : as_content_of(l, holder);
    if (in->op == AS_GETOBJ && ir_is_variable(&placeholder->operand)) placeholder->kind = ENTRY_GIVEN;
}

static entry constant_address(lowering *l, const as_instruction *in) {
    if (in->field) return as_global(l);
    ir_operand text = ir_constant(IR_TEXT, &chb_string_type);
    text.text = in->text;
    return as_entry(ENTRY_PLACE, text);
}

static void swap_top(lowering *l) {
    entry top = as_pop(l), below = as_pop(l);
    as_push(l, top);
    as_push(l, below);
}

static void store_object_register(lowering *l, slot *holder) {
    ir_operand place = owner_in(l, holder);
    ir_id object = l->machine.object;
    l->machine.object = IR_NO_ID;
    as_store(l, place, object == IR_NO_ID ? ir_zero(place.type) : ir_taken(ir_local(l->function, object)), true);
}

/* Only `return` does this, so all of a function's returns can share one variable. */
static void load_object_register(lowering *l, slot *holder) {
    as_store(l, ir_local(l->function, l->result), ir_taken(owner_in(l, holder)), true);
    l->machine.object = l->result;
}

bool as_lower_object(lowering *l) {
    const as_instruction *in = as_current(l);
    entry *value = &l->machine.value;
    switch (in->op) {
    case AS_PopPtr: as_pop(l); break;
    case AS_SwapPtr: swap_top(l); break;
    case AS_PshNull: as_push(l, as_entry(ENTRY_VALUE, ir_zero(&chb_object_type))); break;
    case AS_PSF: as_push(l, address_of(l, as_slot(l, in->a))); break;
    case AS_PshVPtr: as_push(l, as_content_of(l, as_slot(l, in->a))); break;
    case AS_PGA: as_push(l, constant_address(l, in)); break;
    case AS_PshGPtr: as_push(l, load_pointer(l, constant_address(l, in))); break;
    case AS_RDSPtr: as_push(l, load_pointer(l, as_pop(l))); break;
    case AS_ADDSi: as_push(l, field_of(l, as_pop(l), in->field)); break;
    case AS_VAR: as_push(l, (entry){.kind = ENTRY_SLOT, .slot = as_slot(l, in->a)}); break;
    case AS_GETREF:
    case AS_GETOBJREF:
    case AS_GETOBJ: fill_placeholder(l, in); break;
    case AS_OBJTYPE:
    case AS_TYPEID:
    case AS_FuncPtr: as_push(l, (entry){.kind = ENTRY_CONSTANT, .source = in}); break;

    case AS_PopRPtr: *value = as_pop(l); break;
    case AS_PshRPtr: as_push(l, *value); break;
    case AS_LDG: *value = constant_address(l, in); break;
    case AS_LDV: *value = address_of(l, as_slot(l, in->a)); break;
    case AS_LoadThisR:
    case AS_LoadRObjR:
    case AS_LoadVObjR: {
        slot *holder = as_slot(l, in->op == AS_LoadThisR ? 0 : in->a);
        *value = in->field ? field_of(l, as_content_of(l, holder), in->field) : as_list_element(l, holder, in->value);
        break;
    }

    case AS_CHKREF: check_entry(l, as_peek(l, 0)); break;
    case AS_ChkNullS: check_entry(l, as_peek(l, in->a)); break;
    case AS_ChkRefS:
    case AS_ChkNullV: {
        entry pointer = in->op == AS_ChkRefS ? load_pointer(l, *as_peek(l, 0)) : as_content_of(l, as_slot(l, in->a));
        check_entry(l, &pointer);
        break;
    }
    case AS_CmpPtr: {
        ir_operand left = as_object_in(l, as_slot(l, in->a));
        as_lower_comparison(l, &chb_object_type, left, as_object_in(l, as_slot(l, in->b)));
        break;
    }

    case AS_REFCPY: copy_handle(l, as_pop(l)); break;
    case AS_RefCpyV: copy_handle(l, as_entry(ENTRY_PLACE, owner_in(l, as_slot(l, in->a)))); break;
    case AS_COPY: copy_value(l); break;
    case AS_Cast: cast(l, in->type.type); break;
    case AS_ClrVPtr: as_store(l, owner_in(l, as_slot(l, in->a)), ir_zero(&chb_object_type), true); break;
    case AS_FREE: as_drop(l, owner_in(l, as_slot(l, in->a))); break;
    case AS_STOREOBJ: store_object_register(l, as_slot(l, in->a)); break;
    case AS_LOADOBJ: load_object_register(l, as_slot(l, in->a)); break;
    default: return false;
    }
    return true;
}
