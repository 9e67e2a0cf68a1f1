/* Calls: from the arguments on the compiler's stack to the parameters of a descriptor. */
#include "lang/angelscript/lower/lower.h"

#include <cherub/runtime.h>

#include <string.h>

typedef struct written_number {
    slot *slot;
    ir_operand copy;
} written_number;

typedef struct call {
    const as_callee *callee;
    const chb_function *function;
    LIST(ir_operand) operands;
    LIST(written_number) outputs; /* numbers that the callee gets the address of a copy of */
    as_changes changes;
    LIST(ir_operand) lent; /* what the compiler gave away to a callee that only borrows */
} call;

ir_operand as_type_flags(const as_type *type) {
    return ir_number(&chb_uint32_type, (type->is_handle ? CHB_HANDLE : 0U) | (type->is_const ? CHB_CONST : 0U));
}

static bool is_barrier(const chb_function *function) { return !(function->flags & CHB_FUNCTION_PURE); }

/* The address that a call returns may point into any argument, which must therefore last until it has been used. */
static void keep_root(lowering *l, const ir_operand *argument) {
    if (!ir_is_place(argument) || argument->kind == IR_GLOBAL || argument->kind == IR_POINTED) return;
    ir_operand root = ir_local(l->function, argument->variable);
    if (root.variable < l->function->descriptor->parameter_count || chb_type_is_number(root.type)) return;
    if (chb_type_is_object(root.type)) {
        const ir_operand original = root;
        root = as_temporary(l, root.type, false);
        as_emit(l, ir_make_store(l->arena, IR_MOVE, root, original));
    }
    as_postpone(l, root.variable, true);
}

/* Returns the result, in a temporary. `made` has its op, type and callee. */
static ir_operand emit_call(lowering *l, ir_instruction made, const chb_type *result_type) {
    const chb_function *function = made.callee;
    if (is_barrier(function)) as_before_barrier(l);
    if (function->result.flags & CHB_BY_ADDRESS) {
        for (uint32_t i = 0; i < made.operand_count; i++) keep_root(l, &made.operands[i]);
        const ir_variable pointer = {.type = result_type, .is_pointer = true};
        made.result = ir_local(l->function, ir_add_variable(l->arena, l->function, pointer));
        if (function->result.flags & CHB_CONST)
            chb_map_set(l->arena, &l->constant_pointers, &made.result.variable, sizeof(ir_id), function);
    } else if (function->result.type && function->result.type != &chb_void_type) {
        bool is_lent = chb_type_is_object(result_type) && !(function->result.flags & CHB_OWNED);
        made.result = as_temporary(l, result_type, !is_lent);
    }
    (function->flags & CHB_FUNCTION_NEVER_FAILS ? as_emit : as_emit_failing)(l, made);
    if (is_barrier(function)) as_after_barrier(l);
    return made.result;
}

ir_operand as_call_primitive(lowering *l, const chb_function *primitive, const chb_type *result_type,
                             const ir_operand *arguments) {
    ir_instruction made = ir_make(l->arena, IR_CALL, NULL, primitive->parameter_count, arguments);
    made.callee = primitive;
    return emit_call(l, made, result_type);
}

static ir_operand copy_of(lowering *l, ir_operand original, const chb_type *type) {
    ir_operand copy = as_temporary(l, type, true);
    if (original.kind == IR_ZERO) original.type = type;
    if (original.take) as_before_write(l, original.variable);
    as_emit(l, ir_make_store(l->arena, IR_INIT, copy, original));
    return copy;
}

/* Whether the callee could free or move a place while it holds the address. */
static bool is_exposed(const lowering *l, const call *c, const entry *argument) {
    if (c->function->flags & (CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED)) return false;
    ir_operand_kind kind = argument->operand.kind;
    return kind == IR_GLOBAL || kind == IR_MEMBER || kind == IR_ELEMENT || as_holds_returned_address(l, argument);
}

static ir_operand pass_number(lowering *l, call *c, const entry *argument, const chb_type *type, uint32_t flags) {
    if (!(flags & CHB_BY_ADDRESS)) return as_number_of(l, argument, type);
    if (argument->kind == ENTRY_PLACE && !is_exposed(l, c, argument)) return argument->operand;
    ir_operand copy = copy_of(l, flags & CHB_OUT ? ir_zero(type) : as_number_of(l, argument, type), type);
    if ((flags & CHB_OUT) && argument->kind == ENTRY_NUMBER_ADDRESS)
        APPEND(l->arena, c->outputs, (written_number){argument->slot, copy});
    return copy;
}

static ir_operand pass_value(lowering *l, call *c, const entry *argument, uint32_t flags) {
    if (argument->kind != ENTRY_PLACE && argument->kind != ENTRY_GIVEN)
        return as_refuse(l, "a value is expected"), ir_zero(&chb_string_type);
    /* The optimiser trusts a constant to stay as it is. */
    bool may_change_text = argument->operand.kind == IR_TEXT && (flags & CHB_BY_ADDRESS) && !(flags & CHB_CONST);
    ir_operand value = argument->operand;
    if (may_change_text || (is_exposed(l, c, argument) && !(flags & CHB_OUT)))
        value = copy_of(l, value, value.type);
    else if (argument->kind != ENTRY_GIVEN)
        return value;
    APPEND(l->arena, c->lent, value);
    return value;
}

static ir_operand pass_object(lowering *l, call *c, entry argument, const as_type *type, uint32_t flags) {
    if ((flags & CHB_BY_ADDRESS) && argument.kind == ENTRY_PLACE && !is_exposed(l, c, &argument))
        return argument.operand;
    if (argument.kind == ENTRY_NUMBER_ADDRESS) argument = as_content_of(l, argument.slot); /* a slot of null */
    ir_operand object = as_object_of(l, &argument, type->type);
    if (!type->is_handle && type->type != &chb_void_type && c->function->symbol)
        as_check_null(l, object, &chb_object_type);
    /* In a temporary, since arguments are the first to be released if the call cannot be made. */
    if (flags & CHB_OWNED)
        return object.kind == IR_ZERO
                   ? object
                   : ir_taken(copy_of(l, argument.kind == ENTRY_GIVEN ? ir_taken(object) : object, object.type));
    bool needs_storage =
        (flags & CHB_BY_ADDRESS) && (!ir_is_variable(&object) || (!(flags & CHB_CONST) && type->is_handle));
    if (needs_storage) object = copy_of(l, object, chb_type_is_object(type->type) ? type->type : &chb_object_type);
    if (needs_storage || argument.kind == ENTRY_GIVEN) APPEND(l->arena, c->lent, object);
    return object;
}

static void pass(lowering *l, call *c, entry argument, const as_type *type) {
    uint32_t flags = c->function->parameters[c->operands.count].flags;
    ir_operand operand;
    if (flags & CHB_IN_OUT)
        operand = as_pass_in_out(l, &c->changes, c->function, c->operands.count, &argument, type->type,
                                 is_exposed(l, c, &argument));
    else if (chb_type_is_number(type->type))
        operand = pass_number(l, c, &argument, type->type, flags);
    else if (type->type->kind == CHB_KIND_VALUE)
        operand = pass_value(l, c, &argument, flags);
    else
        operand = pass_object(l, c, argument, type, flags);
    APPEND(l->arena, c->operands, operand);
}

static void pass_instance(lowering *l, call *c) {
    const chb_function *function = c->function;
    while (c->operands.count < function->parameter_count &&
           (function->parameters[c->operands.count].flags & CHB_HIDDEN))
        APPEND(l->arena, c->operands, ir_type_operand(c->callee->instance));
}

/* A factory hands its parameters on to the constructor without saying so. */
static bool is_forwarded(const lowering *l, const entry *argument, const as_parameter *parameter) {
    return as_current(l)->op == AS_ALLOC && (l->function->descriptor->flags & CHB_FUNCTION_CONSTRUCTOR) &&
           parameter->direction == AS_BY_VALUE && argument->slot && argument->kind != ENTRY_NUMBER;
}

static void pass_arguments(lowering *l, call *c) {
    if (c->callee->takes_type) as_pop(l);
    for (uint32_t i = 0; i < c->callee->parameter_count && !l->failed; i++) {
        const as_parameter *parameter = &c->callee->parameters[i];
        pass_instance(l, c);
        entry argument = as_pop(l);
        if (is_forwarded(l, &argument, parameter)) argument.kind = ENTRY_GIVEN;
        if (parameter->type.type != &chb_any_type) {
            pass(l, c, argument, &parameter->type);
            continue;
        }
        const as_type *actual = &as_pop(l).source->type;
        pass(l, c, argument, actual);
        if (c->function->parameters[c->operands.count - 1].flags & CHB_IN_OUT) continue;
        APPEND(l->arena, c->operands, ir_type_operand(actual->type));
        APPEND(l->arena, c->operands, as_type_flags(actual));
    }
    pass_instance(l, c);
}

static void pass_receiver(lowering *l, call *c, const entry *receiver) {
    pass_instance(l, c);
    if (!chb_type_is_object(c->callee->owner)) {
        if (receiver->kind != ENTRY_PLACE) as_refuse(l, "a value is expected");
        APPEND(l->arena, c->operands, receiver->operand);
        return;
    }
    ir_operand object = as_object_of(l, receiver, c->callee->owner);
    APPEND(l->arena, c->operands, object);
}

static void deliver(lowering *l, const call *c, ir_operand result, const entry *receiver, const entry *destination) {
    const as_type *type = &c->callee->result;
    if (c->function->flags & CHB_FUNCTION_RETURNS_SELF) {
        l->machine.value =
            chb_type_is_object(c->callee->owner) ? as_entry(ENTRY_VALUE, c->operands.items[0]) : *receiver;
    } else if (destination->kind) {
        as_store(l, destination->operand, ir_taken(result), true);
    } else if (result.kind == IR_NOTHING) {
        return;
    } else if (c->function->result.flags & CHB_BY_ADDRESS) {
        entry address = as_entry(ENTRY_PLACE, ir_place(IR_POINTED, result.variable, result.type));
        bool is_object = chb_type_is_object(type->type) && !type->is_handle;
        l->machine.value = is_object ? as_entry(ENTRY_VALUE, as_object_of(l, &address, NULL)) : address;
    } else if (type->is_handle && type->is_reference) {
        l->machine.value = as_entry(ENTRY_PLACE, result);
    } else if (!chb_type_is_object(type->type) || type->is_reference) {
        l->machine.value = as_entry(type->type->kind == CHB_KIND_VALUE ? ENTRY_PLACE : ENTRY_VALUE, result);
    } else {
        l->machine.object = (c->function->result.flags & CHB_OWNED ? result : copy_of(l, result, result.type)).variable;
    }
}

/* One that is written as `int lives { get {...} }` has only its name to show for it. */
static bool is_accessor(const chb_function *function) {
    return !strncmp(function->name, "get_", strlen("get_")) || !strncmp(function->name, "set_", strlen("set_"));
}

static void check_receiver(lowering *l, const call *c) {
    ir_operand object = c->operands.items[0];
    as_check_null(l, object, &chb_object_type);
    bool has_this = (l->function->descriptor->flags & CHB_FUNCTION_METHOD) && !l->source->signature.is_stub;
    /* A C class has no script code but the accessors that stand for its fields, and fields are never guarded. */
    bool is_field = c->function->owner && c->function->owner->symbol && !c->function->symbol;
    if ((has_this && object.variable == 0) || is_field || as_current(l)->op == AS_ALLOC) return;
    /* For a property, the compiler copies `this` like any other object, so only the running code can tell. */
    bool may_be_this = has_this && is_accessor(c->function) && c->callee->owner->guard &&
                       chb_type_is_a(l->function->descriptor->owner, c->callee->owner);
    ir_block *after = may_be_this ? as_branch_unless_same(l, object, ir_local(l->function, 0)) : NULL;
    as_guard(l, object, c->callee->owner);
    if (!after) return;
    as_emit(l, ir_make_jump(l->arena, after));
    as_open_block(l, after);
}

static void call_operator(lowering *l, call *c, const entry *receiver, const entry *destination) {
    const as_operator *form = (const as_operator *)c->function;
    const ir_operand *given = c->operands.items;
    const ir_operand operands[] = {given[form->is_swapped], given[c->operands.count > 1 && !form->is_swapped]};
    ir_operand result = as_call_primitive(l, form->function, c->callee->result.type, operands);
    if (form->is_compound) as_store(l, receiver->operand, ir_taken(result), false);
    deliver(l, c, result, receiver, destination);
}

/* `receiver` has left the stack already. `through` is the delegate of a CALL_DELEGATE. */
static void call_function(lowering *l, const as_callee *callee, ir_op op, entry receiver, const ir_operand *through) {
    call c = {.callee = callee, .function = callee->function};
    bool is_method = c.function->flags & CHB_FUNCTION_METHOD;
    entry destination = {0};
    if (as_returns_on_stack(callee))
        destination = as_pop(l);
    else if (receiver.kind && !is_method)
        destination = receiver;
    if (is_method) pass_receiver(l, &c, &receiver);
    pass_arguments(l, &c);
    if (c.operands.count != c.function->parameter_count) as_refuse(l, "a declaration and its descriptor differ");
    if (l->failed) return;

    if (is_method && chb_type_is_object(callee->owner)) check_receiver(l, &c);
    if (through) {
        as_check_null(l, *through, through->type);
        APPEND(l->arena, c.operands, *through);
    }

    if (c.function->flags & CHB_FUNCTION_OPERATOR) {
        call_operator(l, &c, &receiver, &destination);
    } else {
        const chb_type *type = op == IR_CALL_VIRTUAL ? callee->owner : through ? through->type : callee->instance;
        ir_instruction made = ir_make(l->arena, op, type, c.operands.count, c.operands.items);
        made.callee = c.function;
        as_before_changes(l, c.changes);
        ir_operand result = emit_call(l, made, destination.kind ? destination.operand.type : callee->result.type);
        as_after_changes(l, c.changes);
        if (is_method && (c.function->result.flags & CHB_BY_ADDRESS))
            as_watch_address(l, c.function, c.operands.items[0], result);
        deliver(l, &c, result, &receiver, &destination);
    }
    FOR_EACH (i, c.outputs) as_store_number(l, c.outputs.items[i].slot, c.outputs.items[i].copy);
    FOR_EACH (i, c.lent) as_drop(l, c.lent.items[i]);
}

/* For a copy of its own, the compiler names the opAssign of the template, so the receiver must say which instance. */
static const as_callee *settle_instance(lowering *l, const as_callee *callee, entry *receiver) {
    if (!callee->owner || !(callee->owner->flags & CHB_TYPE_TEMPLATE)) return callee;
    if (chb_type_is_object(callee->owner)) *receiver = as_entry(ENTRY_VALUE, as_object_of(l, receiver, NULL));
    const chb_type *instance = receiver->operand.type;
    if (!instance || instance->instance_of != callee->owner) return as_refuse(l, "an instance is expected"), callee;
    as_callee *settled = chb_arena_copy(l->arena, callee, sizeof *callee);
    settled->owner = settled->instance = settled->result.type = instance;
    if (!callee->parameter_count) return settled;
    as_parameter *source = chb_arena_copy(l->arena, callee->parameters, callee->parameter_count * sizeof *source);
    source->type.type = instance;
    settled->parameters = source;
    return settled;
}

static void call_callee(lowering *l, const as_callee *callee, entry receiver) {
    callee = settle_instance(l, callee, &receiver);
    if (as_lower_builtin(l, callee, &receiver)) return;
    bool is_virtual = as_current(l)->op == AS_CALLINTF && (callee->function->flags & CHB_FUNCTION_EVENT);
    call_function(l, callee, is_virtual ? IR_CALL_VIRTUAL : IR_CALL, receiver, NULL);
}

/* The address that is to get the new object lies below the constructor's arguments. */
static entry take_destination(lowering *l, const as_callee *constructor) {
    uint32_t above = constructor && constructor->takes_type;
    for (uint32_t i = 0; constructor && i < constructor->parameter_count; i++)
        above += constructor->parameters[i].type.type == &chb_any_type ? 2 : 1;
    if (above >= l->machine.stack.count) return as_refuse(l, "a new object has no place"), (entry){0};
    entry *items = &l->machine.stack.items[--l->machine.stack.count - above], destination = items[0];
    for (uint32_t i = 0; i < above; i++) items[i] = items[i + 1];
    return destination;
}

static void allocate(lowering *l, const as_instruction *in) {
    const chb_type *type = in->type.type;
    entry destination = take_destination(l, in->callee);
    if (destination.kind != ENTRY_PLACE) {
        as_refuse(l, "a new object has no place");
    } else if (chb_type_is_object(type)) {
        ir_instruction made = ir_make(l->arena, IR_NEW, type, 0, NULL);
        made.result = as_temporary(l, type, true);
        as_emit_failing(l, made);
        as_store(l, destination.operand, ir_taken(made.result), true);
        call_callee(l, in->callee, as_entry(ENTRY_VALUE, as_object_of(l, &destination, type)));
    } else if (in->callee) {
        call_callee(l, in->callee, destination);
    } else {
        as_store(l, destination.operand, ir_zero(type), true);
    }
}

static void call_delegate(lowering *l, const as_instruction *in) {
    ir_operand delegate = as_object_in(l, as_slot(l, in->a));
    const as_callee *signature = chb_map_get_pointer(&l->whole->program->signatures, delegate.type);
    if (signature)
        call_function(l, signature, IR_CALL_DELEGATE, (entry){0}, &delegate);
    else
        as_refuse(l, "a function handle is expected");
}

bool as_lower_call(lowering *l) {
    const as_instruction *in = as_current(l);
    switch (in->op) {
    case AS_CALL:
    case AS_CALLSYS:
    case AS_CALLINTF:
    case AS_CALLBND:
    case AS_Thiscall1: call_callee(l, in->callee, in->callee->owner ? as_pop(l) : (entry){0}); return true;
    case AS_ALLOC: allocate(l, in); return true;
    case AS_CallPtr: call_delegate(l, in); return true;
    default: return false;
    }
}
