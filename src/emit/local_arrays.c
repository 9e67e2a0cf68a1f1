/* A short array of numbers lives on C's stack, if its length is a constant and nothing else gets hold of it. */
#include "emit/body.h"

#include "ir/liveness.h"

#include <cherub/primitives.h>

enum { MOST_BYTES = 256 }; /* in one function */

static uint64_t bytes_made_by(const ir_instruction *call) {
    if (call->op != IR_CALL || call->operand_count < 2 || call->operands[1].kind != IR_NUMBER) return 0;
    const chb_function *callee = call->callee;
    const bool makes_array = callee == &chb_array_unfilled_function ||
                             (callee->owner == &chb_array_type && (callee->flags & CHB_FUNCTION_CONSTRUCTOR));
    if (!makes_array || !ir_is_variable(&call->result)) return 0;
    const chb_type *element = call->operands->described_type->element;
    return chb_type_is_number(element) ? (uint64_t)(uint32_t)call->operands[1].bits * element->size : 0;
}

static bool only_reads(const ir_instruction *user, uint32_t operand) {
    if (user->op == IR_CALL)
        return user->callee->owner == &chb_array_type && (user->callee->parameters[operand].flags & CHB_CONST) &&
               user->callee->parameters[operand].type == &chb_instance_type;
    return user->op == IR_CHECK_NULL || user->op == IR_CHECK_INDEX || user->op == IR_LENGTH;
}

static void refuse_other_uses(emit_body *body, const ir_instruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == IR_LOCAL && !only_reads(instruction, i))
            body->variables[instruction->operands[i].variable].local_array = NULL;
    if (instruction->result.kind != IR_LOCAL || instruction->op == IR_DROP) return;
    emit_variable *written = &body->variables[instruction->result.variable];
    const bool clears = instruction->op == IR_INIT && instruction->operands->kind == IR_ZERO;
    if (!clears && written->local_array != instruction) written->local_array = NULL;
}

void emit_find_local_arrays(emit_body *body) {
    const chb_function *descriptor = body->function->descriptor;
    if (descriptor->result.flags & CHB_BY_ADDRESS) return;
    uint64_t total = 0;
    IR_EACH_BLOCK (block, body->function) {
        IR_EACH_INSTRUCTION (call, block) {
            const uint64_t bytes = bytes_made_by(call);
            if (!bytes || total + bytes > MOST_BYTES || call->result.variable < descriptor->parameter_count) continue;
            body->variables[call->result.variable].local_array = call;
            total += bytes;
        }
    }
    if (!total) return;
    IR_EACH_BLOCK (block, body->function)
        IR_EACH_INSTRUCTION (instruction, block) refuse_other_uses(body, instruction);
}

bool emit_is_local_array(const emit_body *body, const ir_operand *place) {
    return ir_is_variable(place) && body->variables[place->variable].local_array;
}

void emit_local_array(emit_body *body, const ir_instruction *call) {
    const chb_type *type = call->operands->described_type;
    const char *element = emit_c_type(type->element);
    emit_statement(body, "%sCHB_LOCAL_ARRAY(%s, %s, %u);", emit_assignment(body, &call->result),
                   emit_use_type(body->unit, type), element, (uint32_t)call->operands[1].bits);
    if (call->operand_count > 2)
        emit_statement(body, "CHB_FILL(%s, %s, %s);", element, emit_value(body, &call->result, NULL),
                       emit_bare(body, emit_value(body, &call->operands[2], type->element)));
}
