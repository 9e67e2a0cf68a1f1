/* Which variables an instruction names, and which of them still matter at each point of a function. */
#ifndef CHERUB_IR_LIVENESS_H
#define CHERUB_IR_LIVENESS_H

#include "ir/ir.h"

typedef enum ir_access {
    IR_READ,   /* its value is used, also as the root or index of a place */
    IR_UPDATE, /* it is used and may change: taken, dropped, assigned, or written in part or through its address */
    IR_WRITE   /* it gets a new value, and the old one is not looked at */
} ir_access;

typedef struct ir_mention {
    ir_id *variable;
    ir_access access;
} ir_mention;

typedef struct ir_mentions {
    uint32_t count;
    ir_mention items[2 * IR_MAX_OPERANDS + 2];
} ir_mentions;

/* The parameter that an operand is given to, if the instruction is a call. */
static inline const chb_parameter *ir_parameter_of(const ir_instruction *instruction, uint32_t operand) {
    return ir_is_call(instruction) && operand < instruction->callee->parameter_count
               ? &instruction->callee->parameters[operand]
               : NULL;
}

/* Whether the instruction may change the place that is this operand. */
static inline bool ir_changes_operand(const ir_instruction *instruction, uint32_t operand) {
    if (instruction->op == IR_MARK) return !(instruction->mark->variables[operand].flags & CHB_READ_ONLY);
    const chb_parameter *parameter = ir_parameter_of(instruction, operand);
    return instruction->operands[operand].take || (parameter && (parameter->flags & CHB_BY_ADDRESS) &&
                                                   ((parameter->flags & CHB_OUT) || !(parameter->flags & CHB_CONST)));
}

static inline void ir_mention_operand(ir_mentions *mentions, ir_operand *operand, ir_access access_if_local) {
    if (operand->kind < IR_LOCAL || operand->kind == IR_GLOBAL) return;
    if (operand->kind == IR_ELEMENT && operand->index != IR_NO_ID)
        mentions->items[mentions->count++] = (ir_mention){&operand->index, IR_READ};
    mentions->items[mentions->count++] =
        (ir_mention){&operand->variable, operand->kind == IR_LOCAL ? access_if_local : IR_READ};
}

/* In the order of their effects, so a WRITE is the last. */
static inline void ir_find_mentions(ir_instruction *instruction, ir_mentions *mentions) {
    mentions->count = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        ir_mention_operand(mentions, &instruction->operands[i],
                           ir_changes_operand(instruction, i) ? IR_UPDATE : IR_READ);
    bool sees_old_value = instruction->op == IR_ASSIGN || instruction->op == IR_DROP || instruction->result.path;
    ir_mention_operand(mentions, &instruction->result, sees_old_value ? IR_UPDATE : IR_WRITE);
}

typedef uint64_t ir_word;

static inline bool ir_bit(const ir_word *set, uint32_t bit) { return set[bit / 64] >> bit % 64 & 1; }
static inline void ir_set_bit(ir_word *set, uint32_t bit) { set[bit / 64] |= (ir_word)1 << bit % 64; }
static inline void ir_clear_bit(ir_word *set, uint32_t bit) { set[bit / 64] &= ~((ir_word)1 << bit % 64); }
/* The first bit that is set at or after `bit`, or IR_NO_ID. */
uint32_t ir_next_bit(const ir_word *set, uint32_t words, uint32_t bit);

#define IR_EACH_BIT(bit, set, words) \
    for (uint32_t bit = ir_next_bit(set, words, 0); bit != IR_NO_ID; bit = ir_next_bit(set, words, bit + 1))

/* Variables are numbered so that those which are ever live between blocks come first. Only they take room in the
 * blocks' sets, which keeps long functions cheap. */
typedef struct ir_liveness {
    uint32_t *bit_of;
    ir_id *variable_of;
    uint32_t shared_words, all_words;
    ir_word *at_entries; /* shared_words for each block */
    ir_word *now;        /* all_words: the state of a walk */
} ir_liveness;

ir_liveness ir_find_liveness(const ir_function *function, chb_arena *arena);

static inline const ir_word *ir_live_at_entry(const ir_liveness *liveness, const ir_block *block) {
    return liveness->at_entries + (size_t)block->id * liveness->shared_words;
}
static inline bool ir_is_live_at_entry(const ir_liveness *liveness, const ir_block *block, ir_id variable) {
    uint32_t bit = liveness->bit_of[variable];
    return bit / 64 < liveness->shared_words && ir_bit(ir_live_at_entry(liveness, block), bit);
}

/* A walk goes backward through one whole block: start it, and then step over each instruction from the last. Before a
 * step, ir_is_live tells what is needed after that instruction succeeds; after it, what is needed before. */
void ir_start_walk(ir_liveness *liveness, const ir_block *block);
void ir_step_back(ir_liveness *liveness, const ir_instruction *instruction, const ir_mentions *mentions);
static inline bool ir_is_live(const ir_liveness *liveness, ir_id variable) {
    return ir_bit(liveness->now, liveness->bit_of[variable]);
}

#endif
