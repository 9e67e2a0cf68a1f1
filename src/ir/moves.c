/* Moves a reference where it would be copied and then released, and merges the owners that one passes through. */
#include "ir/arrays.h"

#include <cherub/string.h>
#include <string.h>

static const chb_function *find_append_of(const chb_type *type, const chb_parameter *added) {
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *append = type->functions[i];
        if (strcmp(append->name, "opAddAssign") == 0 && append->parameters[1].type == added->type &&
            append->parameters[1].flags == added->flags)
            return append;
    }
    return NULL;
}

/* The `a += b` of a value type that goes with its `a + b`. */
static const chb_function *find_append(const chb_function *add) {
    const chb_type *type = add->owner;
    if (!type || !type->release || add->parameter_count != 2 || add->result.type != type ||
        strcmp(add->name, "opAdd") != 0)
        return NULL;
    return find_append_of(type, &add->parameters[1]);
}

static bool names(ir_instruction *instruction, ir_id variable) {
    ir_mentions mentions;
    ir_find_mentions(instruction, &mentions);
    FOR_EACH (i, mentions)
        if (*mentions.items[i].variable == variable) return true;
    return false;
}

/* The instruction that ends the value of a whole variable that `user` reads, if nothing needs it in between. */
static ir_instruction *end_of(const ir_pass *pass, ir_instruction *user, const ir_operand *operand) {
    enum { FARTHEST_END = 16 };
    if (!ir_is_variable(operand) || operand->take || !ir_variable_of(pass, operand->variable)->is_owner) return NULL;
    int reach = ir_is_quiet(pass, operand->type) ? FARTHEST_END : 1;
    for (ir_instruction *next = user; next++ < user + reach;) {
        if (ir_may_be_caught(next - 1) || (next->op >= IR_JUMP && next->op != IR_REMOVED)) return NULL;
        if (names(next, operand->variable)) return next;
        if (pass->has_borrowers && next->op != IR_DROP && next->op != IR_REMOVED) return NULL;
    }
    return NULL;
}

/* Builds a string in place: `t = a + b` appends to `a` when that is about to be released or replaced by `t`. */
static bool append_in_place(const ir_pass *pass, ir_instruction *call, const bool *is_copy) {
    const chb_function *append = call->op == IR_CALL ? find_append(call->callee) : NULL;
    if (!append || !ir_is_variable(&call->result) || call->operands[0].variable == call->operands[1].variable)
        return false;
    ir_instruction *next = call + 1;
    bool replaces = next->op == IR_ASSIGN && next->operands->take &&
                    next->operands->variable == call->result.variable && ir_same_operand(&next->result, call->operands);
    if (!replaces) {
        next = end_of(pass, call, call->operands);
        if (!next || next->op != IR_DROP || is_copy[call->operands->variable] ||
            ir_is_kept(pass, call->operands->variable))
            return false;
        /* The release makes room for the move, which comes right after the call. */
        ir_instruction move = ir_make_store(pass->arena, IR_INIT, call->result, ir_taken(call->operands[0]));
        move.site = call->site;
        memmove(call + 2, call + 1, (size_t)(next - call - 1) * sizeof *call);
        call[1] = move;
    } else {
        ir_remove(next);
    }
    call->callee = append;
    call->result = ir_constant(IR_NOTHING, NULL);
    return true;
}

/* The call that made the empty array which `assignment` is the first to use. */
static ir_instruction *creation_of_target(const ir_block *block, ir_instruction *assignment) {
    enum { FARTHEST_CREATION = 8 };
    const ir_operand *target = assignment->operands;
    for (ir_instruction *at = assignment;
         ir_is_variable(target) && at > block->instructions.items && assignment - at < FARTHEST_CREATION;) {
        if (ir_may_be_caught(--at)) return NULL;
        if (at->op == IR_CHECK_NULL || !names(at, target->variable)) continue;
        const bool makes_empty = ir_makes_array(at) && (at->operand_count == 1 ||
                                                        (at->operands[1].kind == IR_NUMBER && !at->operands[1].bits));
        return makes_empty && ir_same_operand(&at->result, target) && at->operand_count < 3 ? at : NULL;
    }
    return NULL;
}

/* `a = b` takes the elements of an array that is about to be released, as one that a function returns is. If `a` is
 * new, it can be that very array. */
static void move_elements(const ir_pass *pass, const ir_block *block, ir_instruction *call, const bool *is_copy) {
    if (call->op != IR_CALL || call->callee != chb_array_type.assign) return;
    ir_operand *target = &call->operands[0], *source = &call->operands[2];
    ir_instruction *end = end_of(pass, call, source), *creation = creation_of_target(block, call);
    if (!end || end->op != IR_DROP || is_copy[source->variable] || ir_is_kept(pass, source->variable) ||
        target->variable == source->variable)
        return;
    if (!ir_is_quiet(pass, call->type) && !(creation && ir_has_simple_elements(call->type))) return;
    call->callee = creation ? &chb_array_claim_function : &chb_array_move_function;
    source->take = true;
    ir_remove(end);
    if (!creation) return;
    for (ir_instruction *at = creation; at < call; at++)
        if (names(at, target->variable)) ir_remove(at);
    call->result = *target;
    call->operands++;
    call->operand_count--;
}

static bool appends_to_variable(const ir_instruction *call) {
    return call->op == IR_CALL && call->callee->owner == &chb_string_type && ir_is_variable(call->operands) &&
           strcmp(call->callee->name, "opAddAssign") == 0;
}

static bool leaves_alone(const ir_pass *pass, ir_instruction *instruction, const ir_operand *place) {
    ir_mentions mentions;
    ir_find_mentions(instruction, &mentions);
    FOR_EACH (i, mentions) {
        const ir_id variable = *mentions.items[i].variable;
        const bool finds_place = place->kind != IR_GLOBAL && (variable == place->variable || variable == place->index);
        if (finds_place && mentions.items[i].access != IR_READ) return false;
    }
    return !ir_is_in_memory(place) || appends_to_variable(instruction) || !ir_may_change(pass, instruction, place);
}

/* After `t = s + a`, the `s = t` before which `t` is only appended to, and `s` stays as it is. The last call's
 * handler is the one that suits that point. */
static ir_instruction *find_end_of_sum(const ir_pass *pass, ir_instruction *add, ir_block **handler) {
    enum { LONGEST_SUM = 128 };
    const ir_id sum = add->result.variable;
    *handler = add->handler;
    for (ir_instruction *next = add + 1; next - add < LONGEST_SUM && next->op < IR_JUMP; next++) {
        if (next->op == IR_ASSIGN && ir_is_variable(next->operands) && next->operands->variable == sum)
            return *handler && next->operands->take && ir_same_operand(&next->result, add->operands) ? next : NULL;
        const bool appends =
            appends_to_variable(next) && next->operands[0].variable == sum && next->operands[1].variable != sum;
        if (next->op == IR_MARK || (!appends && names(next, sum)) || !leaves_alone(pass, next, add->operands))
            return NULL;
        if (next->op != IR_DROP) *handler = appends ? next->handler : NULL;
    }
    return NULL;
}

/* `s = s + a + b` would copy all of `s`. It becomes `s += "" + a + b`, which as before changes nothing if it fails. */
static void append_sums(const ir_pass *pass, ir_block *block) {
    static const chb_bytes empty = {"", 0};
    static const chb_parameter text = {.type = &chb_string_type, .flags = CHB_BY_ADDRESS | CHB_CONST};
    FOR_EACH (at, block->instructions) {
        ir_instruction *add = &block->instructions.items[at];
        if (add->op != IR_CALL || add->callee->owner != &chb_string_type || !find_append(add->callee) ||
            !ir_is_variable(&add->result) || ir_variable_of(pass, add->result.variable)->name ||
            ir_same_operand(&add->result, add->operands))
            continue;
        ir_block *handler;
        ir_instruction *end = find_end_of_sum(pass, add, &handler);
        if (!end) continue;
        const ir_operand operands[] = {end->result, add->result};
        *end = ir_make(pass->arena, IR_CALL, NULL, 2, operands);
        end->callee = find_append_of(&chb_string_type, &text);
        end->site = add->site;
        end->handler = handler;
        add->operands[0] = ir_constant(IR_TEXT, &chb_string_type);
        add->operands[0].text = &empty;
        ir_instruction drop = ir_make_drop(add->result);
        drop.site = add->site;
        ir_insert(pass->arena, block, (uint32_t)(end - block->instructions.items) + 1, drop);
    }
}

void ir_append_sums(const ir_pass *pass) {
    IR_EACH_BLOCK (block, pass->function) append_sums(pass, block);
}

/* A variable that only ever copies is better off not counting at all, which is for ir_lend_copies. */
static bool *find_copies(const ir_pass *pass) {
    bool *is_copy = NEW_ARRAY(pass->scratch, bool, pass->function->variables.count);
    if (pass->has_borrowers) return is_copy;
    FOR_EACH (id, pass->function->variables) is_copy[id] = !ir_is_parameter(pass, id);
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                if (instruction->operands[i].kind == IR_LOCAL && ir_changes_operand(instruction, i))
                    is_copy[instruction->operands[i].variable] = false;
            bool copies = instruction->op == IR_DROP || (ir_is_store(instruction) && !instruction->operands->take);
            if (instruction->result.kind == IR_LOCAL && !copies) is_copy[instruction->result.variable] = false;
        }
    }
    return is_copy;
}

bool ir_move_last_uses(const ir_pass *pass) {
    const bool moves_arrays = pass->calls && !pass->has_borrowers;
    bool *is_copy = find_copies(pass), has_appended = false;
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            has_appended |= append_in_place(pass, instruction, is_copy);
            if (moves_arrays) move_elements(pass, block, instruction, is_copy);
            if (instruction->op != IR_INIT && instruction->op != IR_ASSIGN) continue;
            ir_operand *source = instruction->operands, *result = &instruction->result;
            ir_instruction *end = end_of(pass, instruction, source);
            if (!end || end->op != IR_DROP || !ir_is_variable(&end->result) || is_copy[source->variable] ||
                result->variable == source->variable || ir_is_kept(pass, source->variable))
                continue;
            /* The destructor of what an assignment replaces could release the new value too. */
            if (instruction->op == IR_ASSIGN && !ir_is_variable(result) && !ir_is_quiet(pass, source->type)) continue;
            source->take = true;
            if (ir_is_variable(result)) is_copy[result->variable] = false;
            ir_remove(end);
        }
        ir_sweep(block);
    }
    if (moves_arrays) ir_hand_over_arrays(pass);
    return has_appended;
}

typedef struct merger {
    const ir_pass *pass;
    ir_id *partner;
    ir_instruction **move_of; /* of both partners */
} merger;

static bool pair_up(merger *m) {
    const ir_pass *pass = m->pass;
    bool found = false;
    memset(m->partner, 0xff, pass->function->variables.count * sizeof(ir_id));
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (move, block) {
            if (move->op != IR_INIT || !move->operands->take || !ir_is_variable(move->operands) ||
                !ir_is_variable(&move->result))
                continue;
            ir_id from = move->operands->variable, to = move->result.variable;
            const ir_variable *source = ir_variable_of(pass, from);

            if (from == to || ir_is_kept(pass, from) || ir_is_parameter(pass, from) || ir_is_parameter(pass, to) ||
                m->partner[from] != IR_NO_ID || m->partner[to] != IR_NO_ID ||
                !chb_type_same(source->type, move->result.type))
                continue;
            m->partner[from] = to;
            m->partner[to] = from;
            m->move_of[from] = m->move_of[to] = move;
            found = true;
        }
    }
    return found;
}

static void part_if_in_conflict(merger *m, ir_liveness *liveness, ir_instruction *instruction,
                                const ir_mention *mention) {
    ir_id variable = *mention->variable, partner = m->partner[variable];
    if (partner == IR_NO_ID || mention->access == IR_READ) return;
    bool conflicts = instruction == m->move_of[variable]
                         ? ir_is_live(liveness, instruction->operands->variable)
                         : ir_is_live(liveness, partner) || names(instruction, partner) ||
                               (instruction->handler && ir_is_live_at_entry(liveness, instruction->handler, partner));
    if (conflicts) m->partner[variable] = m->partner[partner] = IR_NO_ID;
}

static void part_live(merger *m, const ir_liveness *liveness, bool only_observed) {
    IR_EACH_BIT (bit, liveness->now, liveness->all_words) {
        ir_id id = liveness->variable_of[bit], partner = m->partner[id];
        if (partner != IR_NO_ID && m->move_of[id]->operands->variable == id &&
            !(only_observed && ir_is_quiet(m->pass, ir_variable_of(m->pass, id)->type)))
            m->partner[id] = m->partner[partner] = IR_NO_ID;
    }
}

/* As far as one can tell before the whole program is known. */
static bool might_wait(const ir_instruction *call) {
    return ir_is_call(call) &&
           (call->op != IR_CALL || !call->callee->symbol || call->callee->flags & CHB_FUNCTION_WAITS);
}

static void part_conflicting(merger *m) {
    ir_liveness liveness = ir_find_liveness(m->pass->function, m->pass->scratch);
    ir_mentions mentions;
    IR_EACH_BLOCK (block, m->pass->function) {
        ir_start_walk(&liveness, block);
        for (uint32_t at = block->instructions.count; at-- > 0;) {
            ir_instruction *instruction = &block->instructions.items[at];
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions) part_if_in_conflict(m, &liveness, instruction, &mentions.items[i]);
            ir_step_back(&liveness, instruction, &mentions);
            /* An observed owner has its own place in the order of unwinding, and any has its own in a frame. */
            if (instruction->handler && !ir_is_quiet(m->pass, &chb_object_type)) part_live(m, &liveness, true);
            if (!m->pass->calls && might_wait(instruction)) part_live(m, &liveness, false);
        }
    }
}

static bool merge_pairs(merger *m) {
    const ir_pass *pass = m->pass;
    bool merged = false;
    FOR_EACH (id, pass->function->variables) {
        if (m->partner[id] == IR_NO_ID || m->move_of[id]->operands->variable != id) continue;
        ir_variable *kept = ir_variable_of(pass, m->partner[id]), *lost = ir_variable_of(pass, id);
        if (!kept->name) kept->name = lost->name, kept->is_inlined = lost->is_inlined;
        m->partner[m->partner[id]] = IR_NO_ID;
        ir_remove(m->move_of[id]);
        merged = true;
    }
    ir_mentions mentions;
    IR_EACH_BLOCK (block, pass->function) {
        ir_sweep(block);
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions)
                if (m->partner[*mentions.items[i].variable] != IR_NO_ID)
                    ir_rename(pass, instruction, mentions.items[i].variable, m->partner[*mentions.items[i].variable]);
        }
    }
    return merged;
}

void ir_merge_owners(const ir_pass *pass) {
    enum { MOST_ROUNDS = 6 };
    uint32_t count = pass->function->variables.count;
    merger m = {pass, NEW_ARRAY(pass->scratch, ir_id, count), NEW_ARRAY(pass->scratch, ir_instruction *, count)};
    for (int round = 0; round < MOST_ROUNDS && pair_up(&m); round++) {
        part_conflicting(&m);
        if (!merge_pairs(&m)) break;
    }
}
