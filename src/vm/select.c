/* Chooses among the shapes of an operation. */
#include "vm/compiler.h"

enum { NO_FIT = 100 };

typedef struct variant {
    uint16_t operation;
    uint8_t shape[VM_SHAPE_SIZE];
} variant;

static const variant variants[] = {
#define VARIANT(m0, m1, m2, m3, name) {VM_##name, {VM_MODE_##m0, VM_MODE_##m1, VM_MODE_##m2, VM_MODE_##m3}},
#define OPERATION(name, shapes, ...) shapes(VARIANT, name)
#include "vm/operations.h"
#undef OPERATION
#undef VARIANT
};

const uint8_t *vm_shape_of(vm_opcode opcode) { return variants[opcode].shape; }

/* Roughly the loads that the handler spends on finding the operand. */
static int cost_of(const vm_operand *operands, int position, vm_mode wanted) {
    vm_mode mode = operands[position].mode;
    switch (wanted) {
    case VM_MODE_S: return vm_same_place(&operands[0], &operands[position]) ? 0 : NO_FIT;
    case VM_MODE_M: return mode == VM_MODE_M || mode == VM_MODE_R || mode == VM_MODE_K ? 3 : NO_FIT;
    case VM_MODE_F: return mode == VM_MODE_F || mode == VM_MODE_E ? 3 : NO_FIT;
    default: return mode == wanted ? 1 : NO_FIT;
    }
}

/* Improves on `best` if some shape costs less than `lowest`. */
static bool improve(const vm_instruction *instruction, vm_opcode *best, int *lowest) {
    int before = *lowest;
    vm_opcode operation = instruction->operation;
    for (vm_opcode opcode = operation; opcode < VM_OPCODE_COUNT && variants[opcode].operation == operation; opcode++) {
        int cost = 0;
        for (int i = 0; i < VM_SHAPE_SIZE && cost < *lowest; i++)
            cost += cost_of(instruction->operands, i, variants[opcode].shape[i]);
        if (cost >= *lowest) continue;
        *lowest = cost;
        *best = opcode;
    }
    return *lowest < before;
}

static void swap(vm_operand *pair) {
    vm_operand first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

vm_opcode vm_select(vm_instruction *instruction) {
    vm_opcode best = VM_OPCODE_COUNT;
    int lowest = NO_FIT;
    improve(instruction, &best, &lowest);
    if (instruction->commutes) {
        swap(&instruction->operands[instruction->commutes]);
        if (!improve(instruction, &best, &lowest)) swap(&instruction->operands[instruction->commutes]);
    }
    return best;
}
