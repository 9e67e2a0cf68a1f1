/* Tracks which owners may hold a reference. At the start that tells the first store to a variable from the others. At
 * the end it releases each owner wherever it would otherwise be lost, so that no path can leak. */
#include "ir/passes.h"

#include <stdlib.h>
#include <string.h>

typedef struct ir_fullness {
    const ir_pass *pass;
    const ir_liveness *liveness; /* none at the start, where a handler's `kept` list stands in for it */
    uint32_t *bit_of;
    LIST(ir_id) owners;
    uint32_t words;
    ir_word *at_entries, *now;
    const char **names; /* for each bit: what the latest store called it */
    bool again;
} fullness;

static bool is_full(const fullness *f, ir_id variable) {
    return f->bit_of[variable] != IR_NO_ID && ir_bit(f->now, f->bit_of[variable]);
}

static void flow_into(fullness *f, const ir_block *from, const ir_block *target) {
    ir_word *entry = f->at_entries + (size_t)target->id * f->words;
    for (uint32_t i = 0; i < f->words; i++) {
        f->again |= target->id <= from->id && (f->now[i] & ~entry[i]);
        entry[i] |= f->now[i];
    }
}

static bool is_handler(const ir_block *block) {
    return block->is_cold && (ir_terminator(block)->op == IR_CATCH || ir_terminator(block)->op == IR_UNWIND);
}

/* What arrives in a block and is not wanted there is released on the way. */
static void enter(fullness *f, const ir_block *block) {
    const ir_word *entry = f->at_entries + (size_t)block->id * f->words;
    memcpy(f->now, entry, f->words * sizeof *entry);
    if (f->liveness) {
        IR_EACH_BIT (bit, entry, f->words)
            if (!ir_is_live_at_entry(f->liveness, block, f->owners.items[bit])) ir_clear_bit(f->now, bit);
    } else if (is_handler(block)) {
        memset(f->now, 0, f->words * sizeof *entry);
        FOR_EACH (i, block->kept) {
            uint32_t bit = f->bit_of[block->kept.items[i]];
            if (bit != IR_NO_ID && ir_bit(entry, bit)) ir_set_bit(f->now, bit);
        }
    }
}

static void note(fullness *f, const ir_operand *place, bool fills) {
    if (place->kind != IR_LOCAL || f->bit_of[place->variable] == IR_NO_ID) return;
    if (fills)
        ir_set_bit(f->now, f->bit_of[place->variable]);
    else if (!place->path)
        ir_clear_bit(f->now, f->bit_of[place->variable]);
}

static void step(fullness *f, const ir_instruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (ir_changes_operand(instruction, i)) note(f, &instruction->operands[i], !instruction->operands[i].take);
    bool empties = instruction->op == IR_DROP || (ir_is_store(instruction) && instruction->operands->kind == IR_ZERO);
    note(f, &instruction->result, !empties);
}

static void flow_out(fullness *f, const ir_block *block, const ir_instruction *instruction) {
    /* NEW gives null when it fails, and so do script functions. */
    bool gives_nothing = instruction->handler && ir_is_variable(&instruction->result) &&
                         is_full(f, instruction->result.variable) &&
                         (instruction->op == IR_NEW || (instruction->op == IR_CALL && !instruction->callee->symbol));
    if (gives_nothing) note(f, &instruction->result, false);
    if (instruction->handler) flow_into(f, block, instruction->handler);
    if (gives_nothing) note(f, &instruction->result, true);
    for (uint32_t i = 0; i < instruction->target_count; i++) flow_into(f, block, instruction->targets[i]);
}

static fullness number_owners(const ir_pass *pass) {
    const ir_function *function = pass->function;
    fullness f = {.pass = pass, .bit_of = NEW_ARRAY(pass->scratch, uint32_t, function->variables.count)};
    FOR_EACH (id, function->variables) {
        f.bit_of[id] = ir_variable_of(pass, id)->is_owner ? f.owners.count : IR_NO_ID;
        if (f.bit_of[id] != IR_NO_ID) APPEND(pass->scratch, f.owners, id);
    }
    f.words = (f.owners.count + 63) / 64;
    f.at_entries = NEW_ARRAY(pass->scratch, ir_word, (size_t)f.words * function->blocks.count);
    f.now = NEW_ARRAY(pass->scratch, ir_word, f.words);
    FOR_EACH (bit, f.owners)
        if (ir_is_parameter(pass, f.owners.items[bit])) ir_set_bit(f.at_entries, bit);
    return f;
}

static void resolve(fullness *f, ir_block *block, ir_instruction instruction) {
    const ir_pass *pass = f->pass;
    ir_operand *result = &instruction.result;
    if (ir_is_variable(result) && f->bit_of[result->variable] != IR_NO_ID && !is_full(f, result->variable)) {
        if (instruction.op == IR_DROP) return;
        if (instruction.op == IR_ASSIGN) instruction.op = IR_INIT;
    }
    if (instruction.name && f->bit_of[result->variable] != IR_NO_ID)
        f->names[f->bit_of[result->variable]] = instruction.name;
    /* An empty owner that is used starts anew here, so that it ties no earlier life of the variable to this one. */
    ir_mentions mentions;
    ir_find_mentions(&instruction, &mentions);
    FOR_EACH (i, mentions) {
        ir_id id = *mentions.items[i].variable;
        if (mentions.items[i].access == IR_WRITE || f->bit_of[id] == IR_NO_ID || is_full(f, id)) continue;
        const ir_operand empty = ir_local(pass->function, id);
        ir_instruction start = ir_make_store(pass->arena, IR_INIT, empty, ir_zero(empty.type));
        start.name = f->names[f->bit_of[id]];
        ir_add(pass, block, start, instruction.site);
    }
    ir_add(pass, block, instruction, NULL);
    step(f, &instruction);
}

typedef struct death {
    uint32_t at;
    ir_id owner;
} death;
typedef LIST(death) death_list;

static void solve(fullness *f, const death_list *deaths) {
    do {
        f->again = false;
        IR_EACH_BLOCK (block, f->pass->function) {
            enter(f, block);
            uint32_t next = deaths ? deaths[block->id].count : 0;
            FOR_EACH (at, block->instructions) {
                step(f, &block->instructions.items[at]);
                flow_out(f, block, &block->instructions.items[at]);
                for (; next && deaths[block->id].items[next - 1].at == at; next--)
                    ir_clear_bit(f->now, f->bit_of[deaths[block->id].items[next - 1].owner]);
            }
        }
    } while (f->again);
}

void ir_resolve_owners(const ir_pass *pass) {
    fullness f = number_owners(pass);
    if (!f.owners.count) return;
    solve(&f, NULL);
    f.names = NEW_ARRAY(pass->scratch, const char *, f.owners.count);
    IR_EACH_BLOCK (block, pass->function) {
        enter(&f, block);
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) resolve(&f, block, old.items[at]);
        block->kept.count = 0;
    }
}

ir_fullness *ir_find_fullness(const ir_pass *pass, const ir_liveness *liveness) {
    fullness f = number_owners(pass);
    f.liveness = liveness;
    if (f.owners.count) solve(&f, NULL);
    return chb_arena_copy(pass->scratch, &f, sizeof f);
}

void ir_seek_fullness(ir_fullness *f, const ir_block *block, uint32_t at) {
    if (!f->owners.count) return;
    enter(f, block);
    for (uint32_t i = 0; i < at; i++) step(f, &block->instructions.items[i]);
}

bool ir_is_empty_owner(const ir_fullness *f, ir_id variable) {
    return f->bit_of[variable] != IR_NO_ID && !is_full(f, variable);
}

/* For each block, last first: the instructions after which an owner that they name is not needed. */
static death_list *find_deaths(const fullness *f, ir_liveness *liveness) {
    death_list *deaths = NEW_ARRAY(f->pass->scratch, death_list, f->pass->function->blocks.count);
    ir_mentions mentions;
    IR_EACH_BLOCK (block, f->pass->function) {
        ir_start_walk(liveness, block);
        for (uint32_t at = block->instructions.count; at-- > 0;) {
            ir_instruction *instruction = &block->instructions.items[at];
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions) {
                ir_id id = *mentions.items[i].variable;
                if (instruction->op < IR_JUMP && f->bit_of[id] != IR_NO_ID && !ir_is_live(liveness, id))
                    APPEND(f->pass->scratch, deaths[block->id], (death){at, id});
            }
            ir_step_back(liveness, instruction, &mentions);
        }
    }
    return deaths;
}

typedef struct ranked {
    int32_t rank;
    ir_id owner;
} ranked;

static int compare_ranks(const void *a, const void *b) {
    const ranked *first = a, *second = b;
    if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
    return first->owner < second->owner ? -1 : 1;
}

/* Adds to `block` the releases of the owners in `full` that `target` does not need. */
static void release_unwanted(const fullness *f, const ir_word *full, const ir_block *target, ir_block *block,
                             const chb_site *site) {
    LIST(ranked) unwanted = {0};
    IR_EACH_BIT (bit, full, f->words) {
        ir_id owner = f->owners.items[bit];
        if (!ir_is_live_at_entry(f->liveness, target, owner))
            APPEND(f->pass->scratch, unwanted, (ranked){ir_variable_of(f->pass, owner)->rank, owner});
    }
    if (unwanted.count) qsort(unwanted.items, unwanted.count, sizeof(ranked), compare_ranks);
    FOR_EACH (i, unwanted)
        ir_add(f->pass, block, ir_make_drop(ir_local(f->pass->function, unwanted.items[i].owner)), site);
}

static void release_on_edges(fullness *f, ir_instruction *last) {
    for (uint32_t i = 0; i < last->target_count; i++) {
        ir_block detour = {0};
        if (!is_handler(last->targets[i])) release_unwanted(f, f->now, last->targets[i], &detour, last->site);
        if (!detour.instructions.count) continue;
        ir_add(f->pass, &detour, ir_make_jump(f->pass->arena, last->targets[i]), last->site);
        last->targets[i] = ir_add_block(f->pass->arena, f->pass->function);
        last->targets[i]->instructions = detour.instructions;
    }
}

static bool can_take_last_use(const ir_pass *pass, const ir_instruction *instruction, ir_id owner) {
    if (instruction->result.kind == IR_LOCAL && !ir_variable_of(pass, instruction->result.variable)->is_owner)
        return false;
    return (instruction->op == IR_INIT || instruction->op == IR_ASSIGN) && ir_is_variable(instruction->operands) &&
           instruction->operands->variable == owner && instruction->result.variable != owner;
}

static void release_in_block(fullness *f, ir_block *block, const death_list *deaths, bool in_handlers) {
    const ir_pass *pass = f->pass;
    enter(f, block);
    bool releases_on_entry = block->id == 0 || (in_handlers && is_handler(block));
    ir_rewrite old = ir_set_aside(pass, block);
    if (releases_on_entry)
        release_unwanted(f, f->at_entries + (size_t)block->id * f->words, block, block, old.items->site);
    uint32_t next = deaths->count;
    FOR_EACH (at, old) {
        ir_instruction *instruction = &old.items[at];

        if (instruction->op == IR_INIT && ir_is_variable(&instruction->result) &&
            is_full(f, instruction->result.variable))
            instruction->op = IR_ASSIGN;
        ir_add(pass, block, *instruction, NULL);
        step(f, instruction);
        for (; next && deaths->items[next - 1].at == at; next--) {
            ir_operand owner = ir_local(pass->function, deaths->items[next - 1].owner);
            if (!is_full(f, owner.variable)) continue;
            if (can_take_last_use(pass, instruction, owner.variable))
                instruction->operands->take = true;
            else
                ir_add(pass, block, ir_make_drop(owner), instruction->site);
            note(f, &owner, false);
        }
    }
    release_on_edges(f, ir_terminator(block));
}

bool ir_place_releases(const ir_pass *pass, bool in_handlers) {
    fullness f = number_owners(pass);
    if (!f.owners.count) return false;
    ir_liveness liveness = ir_find_liveness(pass->function, pass->scratch);
    f.liveness = &liveness;
    const death_list *deaths = find_deaths(&f, &liveness);
    solve(&f, deaths);
    for (uint32_t id = 0, count = pass->function->blocks.count; id < count; id++)
        release_in_block(&f, pass->function->blocks.items[id], &deaths[id], in_handlers);
    return true;
}
