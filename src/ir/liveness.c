#include "ir/liveness.h"

#include <string.h>

uint32_t ir_next_bit(const ir_word *set, uint32_t words, uint32_t bit) {
    for (uint32_t word = bit / 64; word < words; word++) {
        ir_word rest = word == bit / 64 ? set[word] >> bit % 64 << bit % 64 : set[word];
        if (rest) return word * 64 + (uint32_t)__builtin_ctzll(rest);
    }
    return IR_NO_ID;
}

static void add_entry_of(ir_liveness *liveness, const ir_block *block) {
    const ir_word *entry = ir_live_at_entry(liveness, block);
    for (uint32_t i = 0; i < liveness->shared_words; i++) liveness->now[i] |= entry[i];
}

void ir_start_walk(ir_liveness *liveness, const ir_block *block) {
    /* The other words are clear already: no variable of theirs is live at the start of a block. */
    memset(liveness->now, 0, liveness->shared_words * sizeof(ir_word));
    const ir_instruction *last = ir_terminator(block);
    for (uint32_t i = 0; i < last->target_count; i++) add_entry_of(liveness, last->targets[i]);
}

void ir_step_back(ir_liveness *liveness, const ir_instruction *instruction, const ir_mentions *mentions) {
    for (uint32_t i = mentions->count; i-- > 0;) {
        uint32_t bit = liveness->bit_of[*mentions->items[i].variable];
        if (mentions->items[i].access == IR_WRITE)
            ir_clear_bit(liveness->now, bit);
        else
            ir_set_bit(liveness->now, bit);
    }
    /* Calls and NEW write their result even when they fail, so a handler never sees the old one. */
    if (!instruction->handler) return;
    bool hides_result = (ir_is_call(instruction) || instruction->op == IR_NEW) &&
                        ir_is_variable(&instruction->result) && !ir_is_live(liveness, instruction->result.variable);
    add_entry_of(liveness, instruction->handler);
    if (hides_result) ir_clear_bit(liveness->now, liveness->bit_of[instruction->result.variable]);
}

/* Gives the low numbers to the variables that some block uses before it writes them. */
static void number_variables(ir_liveness *liveness, const ir_function *function, chb_arena *arena) {
    uint32_t count = function->variables.count, next = 0;
    uint32_t *written_in = NEW_ARRAY(arena, uint32_t, count);
    memset(liveness->bit_of, 0xff, count * sizeof(uint32_t));
    ir_mentions mentions;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions) {
                ir_id variable = *mentions.items[i].variable;
                if (mentions.items[i].access == IR_WRITE)
                    written_in[variable] = block->id + 1;
                else if (written_in[variable] != block->id + 1 && liveness->bit_of[variable] == IR_NO_ID)
                    liveness->bit_of[variable] = next++;
            }
        }
    }
    liveness->shared_words = (next + 63) / 64;
    for (ir_id variable = 0; variable < count; variable++) {
        if (liveness->bit_of[variable] == IR_NO_ID) liveness->bit_of[variable] = next++;
        liveness->variable_of[liveness->bit_of[variable]] = variable;
    }
}

static bool update_block(ir_liveness *liveness, const ir_block *block) {
    ir_mentions mentions;
    ir_start_walk(liveness, block);
    for (uint32_t at = block->instructions.count; at-- > 0;) {
        ir_find_mentions(&block->instructions.items[at], &mentions);
        ir_step_back(liveness, &block->instructions.items[at], &mentions);
    }
    ir_word *entry = liveness->at_entries + (size_t)block->id * liveness->shared_words;
    if (memcmp(entry, liveness->now, liveness->shared_words * sizeof(ir_word)) == 0) return false;
    memcpy(entry, liveness->now, liveness->shared_words * sizeof(ir_word));
    return true;
}

static bool has_successor_changed(const ir_block *block, const uint32_t *changed_at, uint32_t since) {
    IR_EACH_INSTRUCTION (instruction, block)
        if (instruction->handler && changed_at[instruction->handler->id] >= since) return true;
    const ir_instruction *last = ir_terminator(block);
    for (uint32_t i = 0; i < last->target_count; i++)
        if (changed_at[last->targets[i]->id] >= since) return true;
    return false;
}

ir_liveness ir_find_liveness(const ir_function *function, chb_arena *arena) {
    uint32_t count = function->variables.count;
    ir_liveness liveness = {.bit_of = NEW_ARRAY(arena, uint32_t, count),
                            .variable_of = NEW_ARRAY(arena, ir_id, count),
                            .all_words = (count + 63) / 64};
    number_variables(&liveness, function, arena);
    liveness.at_entries = NEW_ARRAY(arena, ir_word, (size_t)function->blocks.count * liveness.shared_words);
    liveness.now = NEW_ARRAY(arena, ir_word, liveness.all_words);

    uint32_t *changed_at = NEW_ARRAY(arena, uint32_t, function->blocks.count), clock = 0;
    uint32_t *updated_at = NEW_ARRAY(arena, uint32_t, function->blocks.count);
    for (bool changed = liveness.shared_words > 0; changed;) {
        changed = false;
        for (uint32_t id = function->blocks.count; id-- > 0;) {
            const ir_block *block = function->blocks.items[id];
            if (updated_at[id] && !has_successor_changed(block, changed_at, updated_at[id])) continue;
            updated_at[id] = ++clock;
            if (!update_block(&liveness, block)) continue;
            changed_at[id] = clock;
            changed = true;
        }
    }
    return liveness;
}
