/* Writes out the copies of objects that the runtime would make by reading their descriptors. */
#include "ir/records.h"

#include "ir/arrays.h"

#include <string.h>

typedef struct expansion {
    const ir_pass *pass;
    ir_block *block;
    const ir_instruction *call;
} expansion;

static void add_store(const expansion *e, ir_op op, ir_operand result, ir_operand source) {
    ir_add(e->pass, e->block, ir_make_store(e->pass->arena, op, result, source), e->call->site);
}

static void add_failing(const expansion *e, ir_instruction instruction) {
    instruction.handler = e->call->handler;
    ir_add(e->pass, e->block, instruction, e->call->site);
}

static ir_instruction make_call(const expansion *e, const chb_function *callee, const ir_operand *operands) {
    ir_instruction call = ir_make(e->pass->arena, IR_CALL, NULL, callee->parameter_count, operands);
    call.callee = callee;
    return call;
}

static ir_operand checked_object(const expansion *e, ir_operand place) {
    ir_function *function = e->pass->function;
    const ir_operand object =
        ir_local(function, ir_add_variable(e->pass->arena, function, (ir_variable){.type = place.type}));
    add_store(e, IR_MOVE, object, place);
    add_failing(e, ir_make(e->pass->arena, IR_CHECK_NULL, &chb_object_type, 1, &object));
    return object;
}

static ir_operand clone(const expansion *e, const chb_type *type, ir_operand original);

/* A new target has no objects in its fields yet. */
static void assign(const expansion *e, const chb_type *type, ir_operand target, ir_operand source, bool is_new) {
    if (type->kind == CHB_KIND_ARRAY) {
        ir_instruction call =
            make_call(e, chb_array_type.assign, (ir_operand[]){target, ir_type_operand(type), source});
        call.type = type;
        add_failing(e, call);
        return;
    }
    if (type->parent) assign(e, type->parent, target, source, is_new);
    for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const ir_operand to = ir_field_of(e->pass->arena, ir_place(IR_MEMBER, target.variable, type), field);
        const ir_operand from = ir_field_of(e->pass->arena, ir_place(IR_MEMBER, source.variable, type), field);
        if (!ir_is_embedded(field))
            add_store(e, is_new ? IR_INIT : IR_ASSIGN, to, from);
        else if (is_new)
            add_store(e, IR_INIT, to, clone(e, field->type, from));
        else {
            const ir_operand inner = checked_object(e, to);
            assign(e, field->type, inner, checked_object(e, from), false);
        }
    }
}

static ir_operand clone(const expansion *e, const chb_type *type, ir_operand original) {
    const ir_operand source = checked_object(e, original);
    const ir_operand empty[] = {ir_type_operand(type), ir_zero(&chb_uint32_type)};
    ir_instruction create = type->kind == CHB_KIND_ARRAY ? make_call(e, &chb_array_unfilled_function, empty)
                                                         : ir_make(e->pass->arena, IR_NEW, type, 0, NULL);
    create.result = ir_new_local(e->pass->arena, e->pass->function, type);
    add_failing(e, create);
    assign(e, type, create.result, source, true);
    return ir_taken(create.result);
}

static bool is_cloned_simply(const chb_type *type) {
    return type->kind == CHB_KIND_ARRAY ? ir_has_simple_elements(type) : (type->flags & CHB_TYPE_RECORD) != 0;
}

static bool appends_clone(const ir_instruction *call) {
    const chb_type *array = call->callee->owner == &chb_array_type ? call->type : NULL;
    return array && is_cloned_simply(array->element) && !(array->element_flags & CHB_HANDLE) &&
           strcmp(call->callee->name, "insertLast") == 0 && ir_is_variable(&call->operands[2]);
}

/* The runtime assigns the target as whatever it really is, so its class must have no child. */
static bool assigns_simply(const ir_pass *pass, const ir_instruction *call) {
    if (call->callee != &chb_object_assign_function) return false;
    const ir_operand *target = &call->operands[0], *source = &call->operands[1];
    return ir_is_variable(target) && ir_is_variable(source) && ir_has_no_child(pass->calls, target->type) &&
           chb_type_is_a(source->type, target->type) && ir_is_assigned_simply(pass, target->type);
}

static bool can_expand(const ir_pass *pass, const ir_instruction *call) {
    return call->op == IR_CALL && (appends_clone(call) || assigns_simply(pass, call));
}

static void expand(const expansion *e) {
    const ir_operand *operands = e->call->operands;
    if (e->call->callee == &chb_object_assign_function) {
        assign(e, operands[0].type, operands[0], operands[1], false);
    } else {
        const ir_operand arguments[] = {operands[0], clone(e, e->call->type->element, operands[2])};
        add_failing(e, make_call(e, &chb_array_adopt_function, arguments));
    }
}

void ir_expand_copies(const ir_pass *pass) {
    IR_EACH_BLOCK (block, pass->function) {
        bool is_needed = false;
        IR_EACH_INSTRUCTION (instruction, block) is_needed = is_needed || can_expand(pass, instruction);
        if (!is_needed) continue;
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) {
            if (can_expand(pass, &old.items[at]))
                expand(&(expansion){pass, block, &old.items[at]});
            else
                ir_add(pass, block, old.items[at], NULL);
        }
    }
}
