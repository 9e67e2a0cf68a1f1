/* Borrowing: a variable holds an object or a string without counting it, for as long as something else does.
 *
 * What a borrower holds was reached from an owner, a parameter or a global through a chain of locations. It stays alive
 * unless that owner changes or one of those locations is overwritten. So every copy first becomes a borrower, and those
 * that live through such an event become owners again. This also protects the pointers that a provider loads without
 * counting, which is why no script can reach freed memory. */
#include "ir/calls.h"

#include <cherub/primitives.h>

/* A borrower that is observed or kept for the debugger keeps its counting instructions for now: they mark how long it
 * must live, and where to release it if it cannot stay a borrower. */
static bool keeps_its_releases(const ir_pass *pass, ir_id id) {
    return !ir_is_quiet(pass, ir_variable_of(pass, id)->type) || ir_is_kept(pass, id);
}

/* The variables that must count, since they are given a reference, give one away or are changed in place. */
static bool *find_true_owners(const ir_pass *pass, bool is_late) {
    bool *must_own = NEW_ARRAY(pass->scratch, bool, pass->function->variables.count);
    FOR_EACH (id, pass->function->variables)
        must_own[id] = ir_is_parameter(pass, id) || ir_variable_of(pass, id)->type->visit ||
                       (is_late && !keeps_its_releases(pass, id));
    for (bool again = true; again;) {
        again = false;
        IR_EACH_BLOCK (block, pass->function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                const ir_operand *result = &instruction->result, *operands = instruction->operands;
                for (uint32_t i = 0; i < instruction->operand_count; i++) {
                    ir_id id = operands[i].variable;
                    if (operands[i].kind != IR_LOCAL || must_own[id] || !ir_changes_operand(instruction, i)) continue;
                    if (!ir_is_store(instruction) || !ir_is_quiet(pass, operands[i].type) || ir_is_kept(pass, id))
                        again = must_own[id] = true;
                }
                if (result->kind != IR_LOCAL || must_own[result->variable] ||
                    !ir_variable_of(pass, result->variable)->is_owner)
                    continue;
                bool copies = instruction->op == IR_DROP ||
                              (ir_is_store(instruction) && !(operands->take && must_own[operands->variable]));
                if (!copies || result->path) again = must_own[result->variable] = true;
            }
        }
    }
    return must_own;
}

static void stop_counting(const ir_pass *pass, ir_instruction *instruction) {
    const chb_site *site = instruction->site;
    if (instruction->op == IR_DROP)
        *instruction = ir_make_store(pass->arena, IR_MOVE, instruction->result, ir_zero(instruction->result.type));
    instruction->op = IR_MOVE;
    instruction->site = site;
}

static bool counts_in_borrower(const ir_pass *pass, const ir_instruction *instruction) {
    return instruction->op >= IR_INIT && instruction->op <= IR_DROP && instruction->result.kind == IR_LOCAL &&
           !ir_variable_of(pass, instruction->result.variable)->is_owner;
}

static bool lend(const ir_pass *pass, bool those_that_keep_releases) {
    const bool *must_own = find_true_owners(pass, those_that_keep_releases);
    bool lent = false;
    FOR_EACH (id, pass->function->variables) {
        ir_variable *variable = ir_variable_of(pass, id);
        if (!variable->is_owner || must_own[id] || keeps_its_releases(pass, id) != those_that_keep_releases) continue;
        variable->is_owner = false;
        lent = true;
    }
    return lent;
}

bool ir_lend_copies(const ir_pass *pass) {
    if (!lend(pass, false)) return false;
    IR_EACH_BLOCK (block, pass->function) {
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) {
            ir_instruction *instruction = &old.items[at];
            ir_operand *source = ir_is_store(instruction) ? instruction->operands : NULL;
            bool was_taken = source && source->take && !ir_variable_of(pass, source->variable)->is_owner;
            if (was_taken) source->take = false;
            if (counts_in_borrower(pass, instruction)) stop_counting(pass, instruction);
            ir_add(pass, block, *instruction, NULL);
            if (was_taken)
                ir_add(pass, block, ir_make_store(pass->arena, IR_MOVE, *source, ir_zero(source->type)),
                       instruction->site);
        }
    }
    return true;
}

/* What a borrower depends on, or what an instruction changes. Owners share bits as locations do. */
typedef struct support {
    ir_locations locations;
    uint64_t owners;
    bool ends_late; /* an exception may release one of the owners before it would release the borrower */
} support;

typedef struct analysis {
    const ir_pass *pass;
    support *supports;
    bool *has_releases, *is_endangered;
    int32_t lowest_ranks[64]; /* among the owners that share each bit */
    ir_liveness liveness;
    ir_word *borrowers; /* in the numbering of `liveness` */
} analysis;

static uint64_t owner_bit(ir_id id) { return (uint64_t)1 << id % 64; }

static bool is_borrower(const ir_pass *pass, ir_id id) {
    const ir_variable *variable = ir_variable_of(pass, id);
    return !variable->is_owner && !variable->is_pointer && chb_type_is_counted(variable->type) &&
           !ir_is_parameter(pass, id);
}

static int32_t rank_of(const analysis *a, ir_id id) { return ir_variable_of(a->pass, id)->rank; }

static int32_t lowest_rank_of(const analysis *a, uint64_t owners) {
    int32_t lowest = INT32_MAX;
    IR_EACH_BIT (bit, &owners, 1)
        if (a->lowest_ranks[bit] < lowest) lowest = a->lowest_ranks[bit];
    return lowest;
}

static support support_of(const analysis *a, const ir_instruction *definition) {
    const ir_operand *source = definition->operands;
    if (definition->op == IR_DROP || (!ir_is_call(definition) && !ir_is_place(source))) return (support){0};
    if (ir_is_call(definition) || (source->kind == IR_POINTED && !ir_is_parameter(a->pass, source->variable)))
        return (support){IR_ALL_LOCATIONS, UINT64_MAX, true};
    support found = {0};
    if (source->kind != IR_GLOBAL) found = a->supports[source->variable];
    found.locations |= ir_location_of(a->pass->function, source);
    if (found.owners) found.ends_late |= rank_of(a, definition->result.variable) >= lowest_rank_of(a, found.owners);
    return found;
}

static void find_supports(analysis *a) {
    const ir_pass *pass = a->pass;
    for (size_t bit = 0; bit < CHB_COUNT(a->lowest_ranks); bit++) a->lowest_ranks[bit] = INT32_MAX;
    FOR_EACH (id, pass->function->variables) {
        if (!ir_variable_of(pass, id)->is_owner) continue;
        a->supports[id].owners = owner_bit(id);
        if (rank_of(a, id) < a->lowest_ranks[id % 64]) a->lowest_ranks[id % 64] = rank_of(a, id);
    }
    for (bool again = true; again;) {
        again = false;
        IR_EACH_BLOCK (block, pass->function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                if (!ir_is_variable(&instruction->result) || !is_borrower(pass, instruction->result.variable)) continue;
                support *known = &a->supports[instruction->result.variable], found = support_of(a, instruction);
                again |= (found.locations & ~known->locations) || (found.owners & ~known->owners) ||
                         (found.ends_late && !known->ends_late);
                *known = (support){known->locations | found.locations, known->owners | found.owners,
                                   known->ends_late || found.ends_late};
                a->has_releases[instruction->result.variable] |= counts_in_borrower(pass, instruction);
            }
        }
    }
}

static support changed_by(const analysis *a, const ir_instruction *instruction, const ir_mentions *mentions) {
    if (counts_in_borrower(a->pass, instruction)) return (support){0};
    support changed = {ir_overwritten_by(a->pass, instruction), 0, false};
    FOR_EACH (i, *mentions) {
        ir_id id = *mentions->items[i].variable;
        if (mentions->items[i].access == IR_UPDATE && ir_variable_of(a->pass, id)->is_owner)
            changed.owners |= owner_bit(id);
    }
    return changed;
}

static void endanger_live(analysis *a, support changed, bool can_fail) {
    if (!changed.locations && !changed.owners && !can_fail) return;
    for (uint32_t word = 0; word < a->liveness.all_words; word++) {
        ir_word live = a->liveness.now[word] & a->borrowers[word];
        if (!live) continue;
        IR_EACH_BIT (bit, &live, 1) {
            ir_id id = a->liveness.variable_of[word * 64 + bit];
            const support *needs = &a->supports[id];
            /* Unwinding releases in the order of the variables, so there the last reference must be the same one. */
            bool orders_unwinding = can_fail && a->has_releases[id] &&
                                    !ir_is_quiet(a->pass, ir_variable_of(a->pass, id)->type) &&
                                    (needs->ends_late || (needs->locations & a->pass->calls->overwritten_by_hooks));
            a->is_endangered[id] |=
                (needs->locations & changed.locations) || (needs->owners & changed.owners) || orders_unwinding;
        }
    }
}

static void find_endangered(analysis *a) {
    const ir_pass *pass = a->pass;
    ir_mentions mentions;
    IR_EACH_BLOCK (block, pass->function) {
        ir_start_walk(&a->liveness, block);
        for (uint32_t at = block->instructions.count; at-- > 0;) {
            ir_instruction *instruction = &block->instructions.items[at];
            ir_find_mentions(instruction, &mentions);
            support changed = changed_by(a, instruction, &mentions);
            /* A store is done with its operands before it releases anything, but a callee is not. */
            if (instruction->op <= IR_DROP) endanger_live(a, changed, false);
            ir_step_back(&a->liveness, instruction, &mentions);
            if (instruction->op > IR_DROP) endanger_live(a, changed, instruction->handler != NULL);
        }
        if (ir_terminator(block)->op == IR_CATCH)
            endanger_live(a, (support){pass->calls->overwritten_by_hooks, UINT64_MAX, false}, false);
    }
}

static void make_owners(const ir_pass *pass, const bool *is_endangered, uint32_t count) {
    for (ir_id id = 0; id < count; id++) ir_variable_of(pass, id)->is_owner |= is_endangered[id];
    IR_EACH_BLOCK (block, pass->function) {
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) {
            ir_instruction *definition = &old.items[at];
            ir_operand owner = definition->result;
            bool must_count = ir_is_variable(&owner) && owner.variable < count && is_endangered[owner.variable];
            if (must_count && definition->op == IR_MOVE) definition->op = IR_INIT;
            bool needs_copy = must_count && definition->op > IR_DROP;
            if (needs_copy)
                definition->result = ir_local(
                    pass->function, ir_add_variable(pass->arena, pass->function, (ir_variable){.type = owner.type}));
            ir_add(pass, block, *definition, NULL);
            if (needs_copy)
                ir_add(pass, block, ir_make_store(pass->arena, IR_INIT, owner, definition->result), definition->site);
        }
    }
}

static bool protect_endangered(const ir_pass *pass) {
    uint32_t count = pass->function->variables.count;
    analysis a = {.pass = pass};
    bool found = false;
    for (ir_id id = 0; id < count; id++) found |= is_borrower(pass, id);
    if (!found) return false;
    a.supports = NEW_ARRAY(pass->scratch, support, count);
    a.has_releases = NEW_ARRAY(pass->scratch, bool, count);
    a.is_endangered = NEW_ARRAY(pass->scratch, bool, count);
    a.liveness = ir_find_liveness(pass->function, pass->scratch);
    a.borrowers = NEW_ARRAY(pass->scratch, ir_word, a.liveness.all_words);
    for (ir_id id = 0; id < count; id++)
        if (is_borrower(pass, id)) ir_set_bit(a.borrowers, a.liveness.bit_of[id]);
    find_supports(&a);
    find_endangered(&a);
    found = false;
    for (ir_id id = 0; id < count; id++) found |= a.is_endangered[id];
    if (found) make_owners(pass, a.is_endangered, count);
    return found;
}

/* Nothing changes an owner while a borrower of it lives, so the owner can stand in for one that has no other source. */
static void replace_aliases(const ir_pass *pass) {
    const ir_usage *usage = ir_count_usage(pass);
    const ir_operand **source_of = NEW_ARRAY(pass->scratch, const ir_operand *, pass->function->variables.count);
    ir_mentions mentions;
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions) {
                const ir_operand *source = source_of[*mentions.items[i].variable];
                if (source) ir_rename(pass, instruction, mentions.items[i].variable, source->variable);
            }
            const ir_operand *result = &instruction->result, *source = instruction->operands;
            if (instruction->op == IR_MOVE && ir_is_variable(result) && ir_is_variable(source) &&
                is_borrower(pass, result->variable) && usage[result->variable].writes == 1 &&
                !ir_is_kept(pass, result->variable) && ir_variable_of(pass, source->variable)->is_owner &&
                chb_type_is_a(source->type, result->type))
                source_of[result->variable] = source;
        }
    }
}

void ir_protect_borrowers(const ir_pass *pass) {
    ir_place_releases(pass, false);
    bool has_marks = lend(pass, true);
    while (protect_endangered(pass)) {
        chb_arena_reset(pass->scratch);
        ir_place_releases(pass, false);
    }
    if (has_marks) {
        IR_EACH_BLOCK (block, pass->function)
            IR_EACH_INSTRUCTION (instruction, block)
                if (counts_in_borrower(pass, instruction)) stop_counting(pass, instruction);
        ir_split_variables(pass);
    }
    replace_aliases(pass);
}

static ir_instruction release_later(const ir_pass *pass, ir_operand owner, const chb_site *site) {
    owner.take = true;
    ir_instruction call = ir_make(pass->arena, IR_CALL, NULL, 1, &owner);
    call.callee = &chb_release_later_function;
    call.site = site;
    return call;
}

/* A function that returns a reference must free nothing between finding it and returning. */
void ir_protect_returned_address(const ir_pass *pass) {
    if (!(pass->function->descriptor->result.flags & CHB_BY_ADDRESS)) return;
    IR_EACH_BLOCK (block, pass->function) {
        ir_instruction *last = ir_terminator(block);
        if (last->op != IR_RETURN || last->operands->kind == IR_GLOBAL) continue;
        ir_operand *place = last->operands, root = ir_local(pass->function, place->variable);
        if (place->kind == IR_MEMBER && ir_is_parameter(pass, root.variable)) continue;
        for (ir_instruction *at = last;
             at-- > block->instructions.items &&
             (at->op == IR_DROP || at->op == IR_CHECK_INDEX || at->op == IR_MOVE || at->op == IR_KEEP);)
            if (at->op == IR_DROP && chb_type_is_object(at->result.type))
                *at = release_later(pass, at->result, at->site);
        if (!ir_variable_of(pass, root.variable)->is_owner) continue;
        ir_instruction leave = *last;
        place->variable = ir_add_variable(pass->arena, pass->function, (ir_variable){.type = root.type});
        block->instructions.count--;
        ir_add(pass, block, ir_make_store(pass->arena, IR_MOVE, ir_local(pass->function, place->variable), root),
               leave.site);
        ir_add(pass, block, release_later(pass, root, leave.site), NULL);
        ir_add(pass, block, leave, NULL);
    }
}
