/* Removes the instructions whose results nothing needs. */
#include "ir/passes.h"

static bool changes_an_operand(const ir_instruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (ir_changes_operand(instruction, i)) return true;
    return false;
}

/* Whether all that it does is give a variable its value. */
static bool only_sets_variable(const ir_pass *pass, const ir_instruction *instruction) {
    const ir_operand *result = &instruction->result;
    if (result->kind != IR_LOCAL || instruction->handler || changes_an_operand(instruction)) return false;
    if (ir_is_call(instruction)) return instruction->op == IR_CALL && (instruction->callee->flags & CHB_FUNCTION_PURE);
    bool clears = instruction->op <= IR_INIT && instruction->operands[0].kind == IR_ZERO;
    if (clears && chb_type_is_counted(result->type)) return true;
    if (ir_is_kept(pass, result->variable)) return false;
    bool counts = instruction->op >= IR_INIT && instruction->op <= IR_DROP;
    return !counts || (ir_is_quiet(pass, result->type) && !ir_is_parameter(pass, result->variable));
}

static bool is_needed(const ir_pass *pass, const ir_instruction *instruction, const bool *needed) {
    return instruction->result.kind != IR_LOCAL || needed[instruction->result.variable] ||
           !only_sets_variable(pass, instruction);
}

void ir_remove_dead_code(const ir_pass *pass) {
    const ir_function *function = pass->function;
    bool *needed = NEW_ARRAY(pass->scratch, bool, function->variables.count);
    bool *skipped = NEW_ARRAY(pass->scratch, bool, function->variables.count);
    ir_mentions mentions;
    for (bool again = true; again;) {
        again = false;
        for (uint32_t id = function->blocks.count; id-- > 0;) {
            const ir_block *block = function->blocks.items[id];
            for (uint32_t at = block->instructions.count; at-- > 0;) {
                ir_instruction *instruction = &block->instructions.items[at];
                if (!is_needed(pass, instruction, needed)) {
                    skipped[instruction->result.variable] = true;
                    continue;
                }
                ir_find_mentions(instruction, &mentions);
                FOR_EACH (i, mentions) {
                    ir_id variable = *mentions.items[i].variable;
                    again |= skipped[variable] && !needed[variable];
                    needed[variable] = true;
                }
            }
        }
    }
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            bool copies_itself =
                instruction->op == IR_MOVE && ir_same_operand(&instruction->result, instruction->operands);
            if (copies_itself || !is_needed(pass, instruction, needed)) ir_remove(instruction);
        }
        ir_sweep(block);
    }
}
