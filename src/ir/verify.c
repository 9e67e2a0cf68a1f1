#include "ir/liveness.h"

static bool is_owner(const ir_function *function, const ir_operand *operand) {
    if (!ir_is_place(operand)) return false;
    return operand->kind != IR_LOCAL || function->variables.items[operand->variable].is_owner;
}

/* Whether a value of one type can stand for the other with no conversion. */
static bool is_alike(const chb_type *a, const chb_type *b) {
    if (chb_type_is_integer(a)) return chb_type_is_integer(b) && a->size == b->size;
    return chb_type_is_object(a) ? chb_type_is_object(b) : chb_type_same(a, b);
}

static bool can_move(const chb_type *to, const chb_type *from) {
    return chb_type_is_integer(to) ? chb_type_is_integer(from) : is_alike(to, from);
}

static const char *check_place(const ir_function *function, const ir_operand *operand) {
    if (!ir_is_place(operand)) return operand->take ? "a constant is taken" : NULL;
    if (operand->kind == IR_GLOBAL) return operand->path ? NULL : "a global has no name";
    if (operand->variable >= function->variables.count) return "a variable does not exist";
    const ir_variable *root = &function->variables.items[operand->variable];
    if (operand->take && !is_owner(function, operand)) return "a variable that owns nothing is taken";
    if (operand->kind == IR_POINTED && !root->is_pointer) return "a pointer is expected";
    if (operand->kind == IR_MEMBER && (!operand->path || !chb_type_is_object(root->type)))
        return "an object is expected";
    if (operand->kind == IR_ELEMENT && root->type->kind != CHB_KIND_ARRAY) return "an array is expected";
    if (ir_is_variable(operand) && operand->type != root->type) return "an operand lacks its variable's type";
    return NULL;
}

static const char *check_call(const ir_instruction *call) {
    if (call->operand_count != call->callee->parameter_count + (call->op == IR_CALL_DELEGATE))
        return "a call has the wrong number of operands";
    if (call->result.kind != IR_NOTHING && !ir_is_variable(&call->result)) return "a call's result is no variable";
    for (uint32_t i = 0; i < call->callee->parameter_count; i++) {
        const chb_parameter *parameter = &call->callee->parameters[i];
        const ir_operand *operand = &call->operands[i];
        if ((parameter->flags & CHB_BY_ADDRESS) && !ir_is_place(operand) && operand->kind != IR_TEXT)
            return "an argument has no address";
        if (operand->take != ((parameter->flags & CHB_OWNED) && operand->kind != IR_ZERO))
            return "an argument and its parameter disagree on ownership";
        if (parameter->type->kind != CHB_KIND_GENERIC && parameter->type->kind != CHB_KIND_VALUE &&
            !can_move(parameter->type, operand->type))
            return "an argument has the wrong type";
    }
    return NULL;
}

static const char *check_types(const ir_function *function, const ir_instruction *instruction) {
    const ir_operand *result = &instruction->result, *a = instruction->operands;
    ir_op op = instruction->op;
    if (op <= IR_ASSIGN && !can_move(result->type, a->type)) return "a store mixes types";
    if (op >= IR_INIT && op <= IR_DROP && !is_owner(function, result)) return "counting on a place that owns nothing";
    if (op >= IR_ADD && op <= IR_COMPLEMENT && !is_alike(instruction->type, result->type))
        return "arithmetic has a result of the wrong type";
    if ((op >= IR_ADD && op <= IR_COMPLEMENT) || op == IR_COMPARE || op == IR_BRANCH) {
        bool shifts = op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (!is_alike(shifts && i ? &chb_uint32_type : instruction->type, a[i].type))
                return "an operand has the wrong type";
    }
    return ir_is_call(instruction) ? check_call(instruction) : NULL;
}

static bool has_block(const ir_function *function, const ir_block *block) {
    return block->id < function->blocks.count && function->blocks.items[block->id] == block;
}

static const char *check_instruction(const ir_function *function, const ir_instruction *instruction, bool is_last) {
    if ((instruction->op >= IR_JUMP) != is_last) return "a block must end at its only terminator";
    if (instruction->handler && (!instruction->site || !has_block(function, instruction->handler)))
        return "a failure has no site or nowhere to go";
    for (uint32_t i = 0; i < instruction->target_count; i++)
        if (!has_block(function, instruction->targets[i])) return "a target does not exist";
    const char *fault = check_place(function, &instruction->result);
    for (uint32_t i = 0; !fault && i < instruction->operand_count; i++)
        fault = check_place(function, &instruction->operands[i]);
    return fault ? fault : check_types(function, instruction);
}

const char *ir_verify(const ir_function *function, chb_arena *arena) {
    IR_EACH_BLOCK (block, function) {
        if (!block->instructions.count) return chb_arena_format(arena, "b%u is empty", block->id);
        FOR_EACH (at, block->instructions) {
            const char *fault =
                check_instruction(function, &block->instructions.items[at], at + 1 == block->instructions.count);
            if (fault) return chb_arena_format(arena, "b%u, instruction %u: %s", block->id, at, fault);
        }
    }
    ir_liveness liveness = ir_find_liveness(function, arena);
    for (ir_id id = function->descriptor->parameter_count; id < function->variables.count; id++)
        if (ir_is_live_at_entry(&liveness, function->blocks.items[0], id))
            return chb_arena_format(arena, "%%%u is read before it is written", id);
    return NULL;
}
