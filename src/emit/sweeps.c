/* Finds the loops that only sweep along an array. Such a loop ends as soon as a search of the array would, so like a
 * search it counts toward the time-out once, at its end. */
#include "emit/loops.h"

#include "ir/passes.h"

enum { LONGEST_SWEEP = 48, LONGEST_STRIDE = 1024, DEEPEST_INDEX = 4 };

typedef struct sweep {
    const ir_function *function;
    const emit_loops *loops;
    const emit_loop *loop;
    const ir_instruction *instructions[LONGEST_SWEEP];
    uint32_t count;
    const ir_block *latch;
} sweep;

/* The loop must have no inner one, and one block that both goes round and leaves. */
static bool gather(sweep *self) {
    FOR_EACH (i, self->loop->blocks) {
        const ir_block *block = self->loop->blocks.items[i];
        if (self->loops->innermost[block->id] != self->loop) return false;
        if (self->count + block->instructions.count > LONGEST_SWEEP) return false;
        IR_EACH_INSTRUCTION (instruction, block) self->instructions[self->count++] = instruction;
        const ir_instruction *last = ir_terminator(block);
        for (uint32_t j = 0; j < last->target_count; j++) {
            const ir_block *target = last->targets[j];
            if (self->loops->innermost[target->id] == self->loop && target->id > block->id) continue;
            if ((self->latch && self->latch != block) || last->op != IR_BRANCH) return false;
            self->latch = block;
        }
    }
    return self->latch && ir_terminator(self->latch)->targets[0]->id == self->loop->header &&
           self->loops->innermost[ir_terminator(self->latch)->targets[1]->id] != self->loop;
}

static bool is_in(const ir_block *block, const ir_instruction *instruction) {
    IR_EACH_INSTRUCTION (other, block)
        if (other == instruction) return true;
    return false;
}

static bool runs_every_turn(const sweep *self, const ir_instruction *instruction) {
    return is_in(self->latch, instruction) || is_in(self->function->blocks.items[self->loop->header], instruction);
}

/* Null unless exactly one instruction of the loop sets the variable, and does so in every turn. */
static const ir_instruction *definition_of(const sweep *self, ir_id variable) {
    const ir_instruction *found = NULL;
    for (uint32_t i = 0; i < self->count; i++) {
        const ir_instruction *instruction = self->instructions[i];
        for (uint32_t j = 0; j < instruction->operand_count; j++)
            if (ir_changes_operand(instruction, j) && instruction->operands[j].variable == variable) return NULL;
        if (instruction->result.kind != IR_LOCAL || instruction->result.variable != variable) continue;
        if (found || !runs_every_turn(self, instruction)) return NULL;
        found = instruction;
    }
    return found;
}

static bool is_constant(const sweep *self, const ir_operand *operand, int depth) {
    if (operand->kind == IR_NUMBER || chb_map_get_pointer(&self->loops->hoisted, operand)) return true;
    if (!ir_is_variable(operand) || depth == DEEPEST_INDEX) return false;
    if (emit_stays(self->function, self->loops, self->loop, operand->variable)) return true;
    const ir_instruction *definition = definition_of(self, operand->variable);
    return definition && definition->op >= IR_ADD && definition->op <= IR_MULTIPLY &&
           is_constant(self, &definition->operands[0], depth + 1) &&
           is_constant(self, &definition->operands[1], depth + 1);
}

static bool is_stride(const ir_operand *operand) {
    int64_t stride = (int32_t)operand->bits;
    return operand->kind == IR_NUMBER && stride && stride >= -LONGEST_STRIDE && stride <= LONGEST_STRIDE;
}

/* The variable that moves by a fixed stride, if the index is that plus or minus something constant. */
static ir_id counter_behind(const sweep *self, const ir_operand *index, int depth) {
    const ir_instruction *definition = ir_is_variable(index) ? definition_of(self, index->variable) : NULL;
    if (!definition || (definition->op != IR_ADD && definition->op != IR_SUBTRACT) || depth == DEEPEST_INDEX)
        return IR_NO_ID;
    const ir_operand *a = &definition->operands[0], *b = &definition->operands[1];
    if (ir_is_variable(a) && a->variable == index->variable) return is_stride(b) ? a->variable : IR_NO_ID;
    if (is_constant(self, b, 0)) return counter_behind(self, a, depth + 1);
    return is_constant(self, a, 0) ? counter_behind(self, b, depth + 1) : IR_NO_ID;
}

void emit_find_sweep(const ir_function *function, const emit_loops *loops, emit_loop *loop) {
    sweep self = {.function = function, .loops = loops, .loop = loop};
    if (!loop->is_light || !gather(&self)) return;
    const ir_instruction *poll = NULL;
    ir_id counter = IR_NO_ID;
    for (uint32_t i = 0; i < self.count; i++) {
        const ir_instruction *instruction = self.instructions[i];
        const emit_text_read read = emit_text_read_of(instruction);
        if ((instruction->op == IR_CALL && !read) || instruction->op == IR_DROP || instruction->op == IR_ASSIGN) return;
        if (instruction->op == IR_POLL && is_in(self.latch, instruction)) poll = instruction;
        if ((instruction->op == IR_CHECK_INDEX || read == EMIT_TEXT_BYTE) && counter == IR_NO_ID &&
            runs_every_turn(&self, instruction))
            counter = counter_behind(&self, &instruction->operands[1], 0);
    }
    if (poll && counter != IR_NO_ID) loop->sweep = (emit_sweep){poll, ir_terminator(self.latch), counter, NULL};
}
