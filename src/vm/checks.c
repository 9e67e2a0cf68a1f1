/* Merges null and bounds checks into the instructions whose operands check the same thing anyway.
 *
 * A check waits while the instructions after it only compute what no handler sees. Any of those may be the one to
 * notice, so each carries the list of all that are waiting, and the first of them that fails is the one that is raised.
 */
#include "vm/compiler.h"

enum { WAITING_MAX = 6 };

typedef struct waiting {
    vm_compiler *compiler;
    vm_instruction *checks[WAITING_MAX];
    uint32_t count;
} waiting;

static bool operand_covers(const vm_operand *operand, const vm_operand *checked) {
    if (!vm_has_base(operand)) return false;
    if (vm_is_element(checked)) return vm_same_place(operand, checked);
    bool loads_pointer = vm_is_nested(operand) || (operand->mode == VM_MODE_P && !operand->is_address);
    if (loads_pointer && vm_same_start(operand, checked)) return true;
    return operand->is_indirect && checked->mode == VM_MODE_R && checked->offset == 0 && operand->base == checked->base;
}

static bool covers(const vm_instruction *instruction, const vm_instruction *check) {
    for (int i = 0; i < VM_SHAPE_SIZE; i++)
        if (operand_covers(&instruction->operands[i], &check->operands[0])) return true;
    return instruction == check;
}

static bool may_wait(const vm_compiler *compiler, const vm_instruction *check, const vm_instruction *passed) {
    const vm_operand *written = &passed->operands[0];
    return passed->effect == VM_PURE && written->mode == VM_MODE_R && vm_is_unseen(compiler, written->base) &&
           !vm_mentions(&check->operands[0], written->base);
}

static bool may_object(const vm_instruction *instruction) {
    for (const vm_operand *operand = instruction->operands; operand < instruction->operands + VM_SHAPE_SIZE; operand++)
        if (vm_is_nested(operand) || operand->mode == VM_MODE_P ||
            (operand->is_indirect && operand->base >= VM_FIRST_VARIABLE))
            return true;
    return false;
}

static void carry(const waiting *list, vm_instruction *instruction) {
    vm_compiler *compiler = list->compiler;
    instruction->first_check = compiler->checks.count;
    instruction->check_count = list->count;
    for (uint32_t i = 0; i < list->count; i++)
        APPEND(compiler->arena, compiler->checks, (vm_check){list->checks[i]->operands[0], list->checks[i]->source});
}

/* The instruction will run, so the checks up to it that it covers need not. */
static void forget_covered(waiting *list, const vm_instruction *instruction) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        vm_instruction *check = list->checks[i];
        if (check > instruction || !covers(instruction, check))
            list->checks[kept++] = check;
        else if (check != instruction)
            check->effect = VM_REMOVED;
    }
    list->count = kept;
}

/* Leaves in place each check that can wait no longer for `next`, the latest first, as it may cover earlier ones. */
static void settle(waiting *list, const vm_instruction *next) {
    for (uint32_t i = list->count; i-- > 0;) {
        if (i >= list->count) continue;
        const vm_instruction *check = list->checks[i];
        if (!next || !(covers(next, check) || may_wait(list->compiler, check, next))) forget_covered(list, check);
    }
}

static void visit(waiting *list, vm_instruction *instruction) {
    if (instruction->effect == VM_CHECK) {
        if (list->count == WAITING_MAX) settle(list, NULL);
        list->checks[list->count++] = instruction;
        carry(list, instruction);
    } else if (instruction->effect != VM_REMOVED && list->count) {
        settle(list, instruction);
        if (may_object(instruction)) carry(list, instruction);
        forget_covered(list, instruction);
    }
}

void vm_merge_checks(vm_compiler *compiler) {
    waiting list = {.compiler = compiler};
    FOR_EACH (block, compiler->function->blocks) {
        for (uint32_t at = compiler->block_starts[block]; at < compiler->block_starts[block + 1]; at++)
            visit(&list, &compiler->instructions.items[at]);
        settle(&list, NULL);
    }
}
