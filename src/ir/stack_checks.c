/* Decides which calls can fail, and where a function must look at the stack and the clock: before it may recurse, and
 * wherever calls multiply so much that a program could run for long without a loop. */
#include "ir/calls.h"

enum { MOST_UNCHECKED_CALLS = 64 };

static uint32_t unchecked_calls_in(const ir_node *callee) {
    if (callee->function) return callee->unchecked_calls;
    uint32_t most = 0;
    FOR_EACH (i, callee->callees) {
        uint32_t calls = unchecked_calls_in(callee->callees.items[i]);
        most = calls > most ? calls : most;
    }
    return most;
}

void ir_check_stack(const ir_pass *pass) {
    ir_node *node = &pass->calls->functions[pass->function->id];
    const uint32_t *predecessors = ir_count_predecessors(pass);
    bool has_checked = false;
    uint32_t since_check = 0;
    IR_EACH_BLOCK (block, pass->function) {
        has_checked = has_checked && ir_continues_run(pass, block, predecessors);
        FOR_EACH (at, block->instructions) {
            ir_instruction *call = &block->instructions.items[at];
            const ir_node *callee = ir_is_call(call) ? ir_callee_of(pass->calls, call) : NULL;
            bool recurses = callee && (callee->group == node->group || callee->is_open);
            uint32_t calls = callee && !recurses ? 1 + unchecked_calls_in(callee) : 0;
            if (calls > MOST_UNCHECKED_CALLS) calls = MOST_UNCHECKED_CALLS + 1;
            if ((recurses && !has_checked) || since_check + calls > MOST_UNCHECKED_CALLS) {
                ir_instruction check = ir_make(pass->arena, IR_CHECK_STACK, NULL, 0, NULL);
                check.site = call->site;
                check.handler = call->handler;
                ir_insert(pass->arena, block, at++, check);
                call = &block->instructions.items[at];
                has_checked = true;
                since_check = 0;
            }
            since_check += calls;
            if (node->unchecked_calls < MOST_UNCHECKED_CALLS) node->unchecked_calls += calls;
            if (callee && callee->never_fails) call->handler = NULL;
        }
    }
}

void ir_note_whether_it_fails(const ir_pass *pass) {
    bool can_fail = false;
    IR_EACH_BLOCK (block, pass->function) can_fail |= ir_terminator(block)->op == IR_UNWIND;
    pass->calls->functions[pass->function->id].never_fails = !can_fail;
}
