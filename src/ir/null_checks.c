/* Removes the null checks and null tests of variables that are known to hold an object on every path. */
#include "ir/arrays.h"

#include <string.h>

typedef struct analysis {
    const ir_pass *pass;
    uint32_t *bit_of; /* of each variable that holds objects */
    uint32_t words;
    ir_word *at_entries, *now;
    bool *is_reached;
    bool again;
} analysis;

static bool is_object_variable(const analysis *a, const ir_operand *operand) {
    return ir_is_variable(operand) && a->bit_of[operand->variable] != IR_NO_ID;
}

static bool is_known(const analysis *a, const ir_operand *operand) {
    return is_object_variable(a, operand) && ir_bit(a->now, a->bit_of[operand->variable]);
}

static void flow_into(analysis *a, const ir_block *from, const ir_block *target) {
    ir_word *entry = a->at_entries + (size_t)target->id * a->words;
    bool changed = !a->is_reached[target->id];
    if (changed) memcpy(entry, a->now, a->words * sizeof *entry);
    a->is_reached[target->id] = true;
    for (uint32_t i = 0; i < a->words; i++) {
        changed |= (entry[i] & ~a->now[i]) != 0;
        entry[i] &= a->now[i];
    }
    a->again |= changed && target->id <= from->id;
}

/* The variable that a comparison tests against null, if it does. */
static const ir_operand *tested_variable(const analysis *a, const ir_instruction *test) {
    if ((test->op != IR_BRANCH && test->op != IR_COMPARE) || !chb_type_is_object(test->type)) return NULL;
    for (int i = 0; i < 2; i++)
        if (test->operands[1 - i].kind == IR_ZERO && is_object_variable(a, &test->operands[i]))
            return &test->operands[i];
    return NULL;
}

static bool makes_object(const ir_instruction *instruction) {
    if (instruction->op != IR_CALL) return instruction->op == IR_NEW;
    return (instruction->callee->flags & CHB_FUNCTION_CONSTRUCTOR) || ir_makes_array(instruction) ||
           instruction->callee == &chb_array_claim_function;
}

static void step(analysis *a, const ir_block *block, ir_instruction *instruction) {
    bool gives_object = makes_object(instruction) || (ir_is_store(instruction) && is_known(a, instruction->operands));
    ir_mentions mentions;
    ir_find_mentions(instruction, &mentions);
    FOR_EACH (i, mentions) {
        uint32_t bit = a->bit_of[*mentions.items[i].variable];
        if (mentions.items[i].access != IR_READ && bit != IR_NO_ID) ir_clear_bit(a->now, bit);
    }
    if (ir_may_be_caught(instruction)) flow_into(a, block, instruction->handler);
    const ir_operand *proven = instruction->op == IR_CHECK_NULL ? instruction->operands
                               : gives_object                   ? &instruction->result
                                                                : NULL;
    if (proven && is_object_variable(a, proven)) ir_set_bit(a->now, a->bit_of[proven->variable]);

    const ir_operand *tested = tested_variable(a, instruction);
    for (uint32_t i = 0; i < instruction->target_count; i++) {
        bool learns = tested && !is_known(a, tested) && (i == 0) == (instruction->condition == IR_NOT_EQUAL);
        if (learns) ir_set_bit(a->now, a->bit_of[tested->variable]);
        flow_into(a, block, instruction->targets[i]);
        if (learns) ir_clear_bit(a->now, a->bit_of[tested->variable]);
    }
}

static bool simplify(const analysis *a, ir_instruction *instruction) {
    if (instruction->op == IR_CHECK_NULL && is_known(a, instruction->operands)) ir_remove(instruction);
    const ir_operand *tested = tested_variable(a, instruction);
    if (!tested || !is_known(a, tested)) return false;
    instruction->type = &chb_int32_type;
    instruction->operands[0] = ir_number(&chb_int32_type, 1);
    instruction->operands[1] = ir_number(&chb_int32_type, 0);
    return ir_evaluate(a->pass, instruction);
}

static bool walk(analysis *a, bool simplifies) {
    bool changed_flow = false;
    a->again = false;
    IR_EACH_BLOCK (block, a->pass->function) {
        if (!a->is_reached[block->id]) continue;
        memcpy(a->now, a->at_entries + (size_t)block->id * a->words, a->words * sizeof(ir_word));
        IR_EACH_INSTRUCTION (instruction, block) {
            if (simplifies) changed_flow |= simplify(a, instruction);
            step(a, block, instruction);
        }
        if (simplifies) ir_sweep(block);
    }
    return changed_flow;
}

bool ir_remove_null_checks(const ir_pass *pass) {
    const ir_function *function = pass->function;
    analysis a = {.pass = pass, .bit_of = NEW_ARRAY(pass->scratch, uint32_t, function->variables.count)};
    uint32_t count = 0;
    FOR_EACH (id, function->variables) {
        const ir_variable *variable = ir_variable_of(pass, id);
        a.bit_of[id] = chb_type_is_object(variable->type) && !variable->is_pointer ? count++ : IR_NO_ID;
    }
    if (!count) return false;
    a.words = (count + 63) / 64;
    a.at_entries = NEW_ARRAY(pass->scratch, ir_word, (size_t)a.words * function->blocks.count);
    a.now = NEW_ARRAY(pass->scratch, ir_word, a.words);
    a.is_reached = NEW_ARRAY(pass->scratch, bool, function->blocks.count);
    a.is_reached[0] = true;
    if ((function->descriptor->flags & CHB_FUNCTION_METHOD) && a.bit_of[0] != IR_NO_ID) ir_set_bit(a.at_entries, 0);
    do walk(&a, false);
    while (a.again);
    return walk(&a, true);
}
