/* An innermost loop that counts a few steps between two constants cannot run for long, and need not poll. */
#include "ir/passes.h"

enum { MOST_STEPS = 256, MOST_BLOCKS = 32 };

static bool is_small_constant(const ir_operand *operand) {
    return operand->kind == IR_NUMBER && chb_type_is_integer(operand->type) && (int32_t)operand->bits >= -MOST_STEPS &&
           (int32_t)operand->bits <= MOST_STEPS && operand->type->size == 4;
}

static bool is_increment(const ir_instruction *step) {
    return step->op == IR_ADD && ir_same_operand(&step->result, step->operands) &&
           is_small_constant(step->operands + 1) && (int32_t)step->operands[1].bits > 0;
}

static bool ends_step(const ir_block *block, const ir_block *head, ir_id *counter_id) {
    const ir_instruction *test = ir_terminator(block);
    if (block->instructions.count < 3 || test->op != IR_BRANCH || test->targets[0] != head ||
        test->targets[1]->id <= block->id || (test->condition != IR_LESS && test->condition != IR_AT_MOST) ||
        !ir_is_variable(test->operands) || !is_small_constant(test->operands + 1) ||
        (int32_t)test->operands[1].bits < 0 || test[-1].op != IR_POLL || !is_increment(test - 2) ||
        !ir_same_operand(&test[-2].result, test->operands))
        return false;
    if (*counter_id == IR_NO_ID) *counter_id = test->operands->variable;
    return *counter_id == test->operands->variable;
}

/* Whether the variable only goes up from a small constant, and is set to one only outside the loop. */
static bool only_counts(const ir_pass *pass, const ir_usage *usage, ir_id id, ir_id first, ir_id last) {
    uint32_t writes = 0;
    for (ir_id at = first - 1; at <= last; at++) {
        IR_EACH_INSTRUCTION (instruction, pass->function->blocks.items[at]) {
            if (!ir_is_variable(&instruction->result) || instruction->result.variable != id) continue;
            writes += at < first ? instruction->op == IR_MOVE && is_small_constant(instruction->operands)
                                 : is_increment(instruction);
        }
    }
    return writes == usage[id].writes;
}

static void remove_if_needless(const ir_pass *pass, const ir_usage *usage, const ir_block *head, ir_id last) {
    ir_block **blocks = pass->function->blocks.items;
    ir_id counter_id = IR_NO_ID;
    for (ir_id id = head->id; id <= last; id++) {
        const ir_instruction *end = ir_terminator(blocks[id]);
        for (uint32_t i = 0; i < end->target_count; i++)
            if (end->targets[i]->id <= id && !ends_step(blocks[id], head, &counter_id)) return;
    }
    if (!only_counts(pass, usage, counter_id, head->id, last)) return;
    for (ir_id id = head->id; id <= last; id++) {
        if (!ends_step(blocks[id], head, &counter_id)) continue;
        ir_remove(ir_terminator(blocks[id]) - 1);
        ir_sweep(blocks[id]);
    }
}

void ir_remove_needless_polls(const ir_pass *pass) {
    const ir_usage *usage = NULL;
    IR_EACH_BLOCK (block, pass->function) {
        const ir_instruction *test = ir_terminator(block);
        ir_id counter_id = IR_NO_ID;
        if (test->op != IR_BRANCH || block->id - test->targets[0]->id > MOST_BLOCKS ||
            !ends_step(block, test->targets[0], &counter_id))
            continue;
        if (!usage) usage = ir_count_usage(pass);
        remove_if_needless(pass, usage, test->targets[0], block->id);
    }
}
