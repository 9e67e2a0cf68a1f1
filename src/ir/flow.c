/* Straightens the graph of blocks. */
#include "ir/passes.h"

enum { LONGEST_COPIED_CONDITION = 8, LONGEST_CHAIN_OF_JUMPS = 16 };

static ir_block *final_target(ir_block *target) {
    for (int hops = 0; hops < LONGEST_CHAIN_OF_JUMPS && target->instructions.items[0].op == IR_JUMP; hops++)
        target = target->instructions.items[0].targets[0];
    return target;
}

static bool skip_jumps(ir_instruction *last) {
    bool skipped = false;
    for (uint32_t i = 0; i < last->target_count; i++) {
        ir_block *target = final_target(last->targets[i]);
        skipped |= target != last->targets[i];
        last->targets[i] = target;
    }
    return skipped;
}

/* As after an inlined function that returns a bool. */
static bool only_tests_copy(const ir_block *block) {
    const ir_instruction *move = block->instructions.items, *branch = move + 1;
    return block->instructions.count == 2 && move->op == IR_MOVE && branch->op == IR_BRANCH &&
           ir_is_variable(move->operands) && ir_same_operand(&move->result, branch->operands);
}

/* As opposed to the way around it. */
static bool enters_loop(const ir_block *from, const ir_block *target) {
    const ir_instruction *last = ir_terminator(target);
    return last->op == IR_BRANCH && from->id < last->targets[0]->id && from->id < last->targets[1]->id &&
           from->id < target->id;
}

/* A lone branch is worth copying because the copy may be decided. A loop's condition is, to save a jump each time; but
 * a copy in each arm of an `if` would keep a C compiler from choosing between the arms without a branch. */
static bool is_worth_copying(const ir_pass *pass, const ir_block *target, const ir_block *from) {
    const ir_instruction *last = ir_terminator(target);
    if (target == from || (last->op != IR_BRANCH && last->op != IR_RETURN)) return false;
    if (ir_size_of_block(target) == 1 || only_tests_copy(target)) return true;
    if (last->op != IR_BRANCH || ir_size_of_block(target) > LONGEST_COPIED_CONDITION) return false;
    IR_EACH_INSTRUCTION (instruction, target)
        if (ir_is_call(instruction) ? !(instruction->callee->flags & CHB_FUNCTION_PURE) : instruction->op == IR_NEW)
            return false;
    if (last[-1].op == IR_POLL) return pass->saves_jumps || enters_loop(from, target) || ir_size_of_block(target) == 2;
    return from->instructions.count > 1 && ir_terminator(from)[-1].op == IR_POLL;
}

static bool shorten_edges(const ir_pass *pass, ir_block *block, const uint32_t *predecessors) {
    ir_instruction *last = ir_terminator(block);
    bool changed = false;

    if (last->op == IR_BRANCH && last->targets[0] == last->targets[1]) {
        const chb_site *site = last->site;
        *last = ir_make_jump(pass->arena, last->targets[0]);
        last->site = site;
        changed = true;
    }
    if (last->op != IR_JUMP) return changed;
    const ir_block *target = last->targets[0];
    if (predecessors[target->id] == 1 || !is_worth_copying(pass, target, block)) return changed;
    const bool needs_poll = !enters_loop(block, target);
    block->instructions.count--;
    IR_EACH_INSTRUCTION (instruction, target)
        if (instruction->op != IR_POLL || needs_poll)
            ir_add(pass, block, ir_copy_instruction(pass->arena, *instruction), NULL);
    return true;
}

static void keep_reachable(const ir_pass *pass) {
    ir_function *function = pass->function;
    bool *is_reached = NEW_ARRAY(pass->scratch, bool, function->blocks.count);
    ir_block **pending = NEW_ARRAY(pass->scratch, ir_block *, function->blocks.count);
    uint32_t count = 0;
    pending[count++] = function->blocks.items[0];
    is_reached[0] = true;
    while (count) {
        const ir_block *block = pending[--count];
        IR_EACH_INSTRUCTION (instruction, block) {
            for (uint32_t i = 0; i < instruction->target_count + (instruction->handler != NULL); i++) {
                ir_block *next = i < instruction->target_count ? instruction->targets[i] : instruction->handler;
                if (!is_reached[next->id]) pending[count++] = next;
                is_reached[next->id] = true;
            }
        }
    }
    for (int cold = 0; cold <= 1; cold++)
        IR_EACH_BLOCK (block, function)
            if (is_reached[block->id] && block->is_cold == cold) pending[count++] = block;
    function->blocks.count = count;
    FOR_EACH (id, function->blocks) (function->blocks.items[id] = pending[id])->id = id;
}

static void join_blocks(const ir_pass *pass) {
    ir_function *function = pass->function;
    uint32_t *predecessors = ir_count_predecessors(pass), count = 0;
    IR_EACH_BLOCK (block, function) {
        if (block->id > 0 && predecessors[block->id] == 0) continue;
        while (ir_terminator(block)->op == IR_JUMP) {
            ir_block *next = ir_terminator(block)->targets[0];
            if (next == block || predecessors[next->id] != 1) break;
            block->instructions.count--;
            IR_EACH_INSTRUCTION (instruction, next) APPEND(pass->arena, block->instructions, *instruction);
            predecessors[next->id] = 0;
        }
    }
    FOR_EACH (id, function->blocks)
        if (id == 0 || predecessors[id]) function->blocks.items[count++] = function->blocks.items[id];
    function->blocks.count = count;
    FOR_EACH (id, function->blocks) function->blocks.items[id]->id = id;
}

bool ir_simplify_flow(const ir_pass *pass) {
    keep_reachable(pass);
    join_blocks(pass);
    const uint32_t *predecessors = ir_count_predecessors(pass);
    bool decided = false, redirected = false;
    IR_EACH_BLOCK (block, pass->function) {
        redirected |= skip_jumps(ir_terminator(block));
        decided |= shorten_edges(pass, block, predecessors);
    }
    if (decided || redirected) {
        keep_reachable(pass);
        join_blocks(pass);
    }
    return decided;
}
