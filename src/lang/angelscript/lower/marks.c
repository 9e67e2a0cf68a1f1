/* For a debugger: where each statement starts, and which variables it can see. */
#include "lang/angelscript/lower/lower.h"

typedef struct scope {
    ir_operand operands[IR_MAX_OPERANDS];
    chb_parameter variables[IR_MAX_OPERANDS];
    uint32_t count;
} scope;

static void add_variable(lowering *l, scope *seen, const char *name, const as_type *type, slot *holder) {
    if (!name || !*name || seen->count == IR_MAX_OPERANDS) return;
    bool is_fixed = type->is_const && !type->is_handle, is_lent = false;
    ir_operand place;
    if (holder->variable != IR_NO_ID) {
        const ir_variable *variable = &l->function->variables.items[holder->variable];
        place = as_content_of(l, holder).operand;
        is_lent = type->is_handle && !variable->is_pointer && !variable->is_owner;
        is_fixed |=
            chb_type_is_object(variable->type) && !variable->is_pointer && (!type->is_handle || type->is_reference);
    } else if (chb_type_is_number(type->type)) {
        place = as_expose_number(l, holder, type->type);
    } else {
        place = ir_zero(type->type);
        is_fixed = true;
    }
    seen->operands[seen->count] = place;
    seen->variables[seen->count++] = (chb_parameter){
        name, type->type, (type->is_handle ? CHB_HANDLE : 0) | (is_fixed ? CHB_READ_ONLY : 0) | (is_lent ? IR_LENT : 0),
        NULL};
}

static void add_parameters(lowering *l, scope *seen) {
    const as_callee *signature = &l->source->signature;
    const chb_parameter *parameter = l->function->descriptor->parameters;
    int32_t next_slot = 0;
    if (signature->owner) add_variable(l, seen, "this", &(as_type){.type = parameter++->type}, as_slot(l, next_slot--));
    next_slot -= as_returns_on_stack(signature);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        add_variable(l, seen, parameter[i].name, &signature->parameters[i].type, as_slot(l, next_slot));
        next_slot -= as_is_wide(&signature->parameters[i].type) ? 2 : 1;
    }
}

static void add_mark(lowering *l, const scope *seen, uint32_t flags) {
    chb_arena *arena = l->whole->arena;
    const ir_mark mark = {flags, chb_arena_copy(arena, seen->variables, seen->count * sizeof(chb_parameter))};
    ir_instruction instruction = ir_make(l->arena, IR_MARK, NULL, seen->count, seen->operands);
    instruction.mark = chb_arena_copy(arena, &mark, sizeof mark);
    instruction.site = as_current(l)->site;
    APPEND(l->arena, l->block->instructions, instruction);
}

static void mark_scope(lowering *l, uint32_t flags) {
    scope seen;
    seen.count = 0;
    add_parameters(l, &seen);
    FOR_EACH (i, l->source->variables) {
        const as_variable *variable = &l->source->variables.items[i];
        slot *holder = as_slot(l, variable->slot);
        const bool has_left_loop = variable->loop_end && l->at >= variable->loop_end;
        if (variable->first < l->at && !has_left_loop && as_variable_in(l, holder) == variable)
            add_variable(l, &seen, variable->name, &variable->type, holder);
    }
    add_mark(l, &seen, flags);
}

/* A receiver or a reference must outlive the calls that are made with it, even once the function is inlined. */
static void hold_lent_objects(lowering *l) {
    bool calls_script = false;
    FOR_EACH (at, l->source->instructions) {
        const as_opcode op = l->source->instructions.items[at].op;
        calls_script |= op == AS_CALL || op == AS_CALLINTF || op == AS_CallPtr;
    }
    if (!calls_script || (l->function->descriptor->result.flags & CHB_BY_ADDRESS)) return;
    scope seen;
    seen.count = 0;
    for (ir_id id = 0; id < l->function->descriptor->parameter_count; id++) {
        const ir_variable *parameter = &l->function->variables.items[id];
        if (parameter->is_owner || parameter->is_pointer || !chb_type_is_object(parameter->type)) continue;
        seen.operands[seen.count] = ir_local(l->function, id);
        seen.variables[seen.count++] = (chb_parameter){.type = parameter->type, .flags = CHB_READ_ONLY};
    }
    if (seen.count) add_mark(l, &seen, IR_MARK_ONLY_HOLDS);
}

void as_mark_entry(lowering *l) {
    if (l->whole->program->module->is_marked && as_current(l)->starts_statement && l->landmarks[0].is_loop)
        mark_scope(l, IR_MARK_ENTRY);
}

void as_mark_statement(lowering *l) {
    if (!l->whole->program->module->is_marked) return;
    const as_instruction *in = as_current(l);
    const landmark *here = &l->landmarks[l->at];
    const bool gives_result = in->op == AS_RET && l->source->signature.result.type != &chb_void_type;
    if (in->starts_statement && !gives_result) {
        const bool starts_line = l->at == 0 || in[-1].site != in->site || here->is_loop || here->follows_other_line;
        mark_scope(l, (starts_line ? IR_MARK_LINE : 0) | (l->at == 0 && !here->is_loop ? IR_MARK_ENTRY : 0));
    }
    if (in->op == AS_RET) hold_lent_objects(l);
}
