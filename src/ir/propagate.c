/* Replaces a variable by the constant or variable that it was copied from, and reuses loads, checks and sums. A copy
 * is known along a run of blocks that each have only the one before as predecessor; for a variable with one write, for
 * ever. The others are known in all the blocks that theirs leads to on every path, as far as the next loop. */
#include "ir/passes.h"

#include <string.h>

enum { REMEMBERED_ACCESSES = 8, FOR_EVER = INT32_MAX };

/* Times count the instructions seen so far. */
typedef struct knowledge {
    uint32_t changed_at;
    uint32_t learnt_at; /* of `origin`, which was the last change */
    const ir_instruction *origin;
    uint64_t stored_fields; /* of a new object that nothing else has seen yet */
} knowledge;

typedef struct access {
    const ir_instruction *instruction; /* a load of an object, a bounds check, or integer arithmetic */
    uint32_t at;
    ir_id block;
} access;

typedef struct recent_accesses {
    access items[REMEMBERED_ACCESSES];
    uint32_t count;
} recent_accesses;

typedef struct propagator {
    const ir_pass *pass;
    const ir_usage *usage;
    knowledge *known;
    uint32_t now, run_began;
    ir_id block;
    recent_accesses accesses, sums;
} propagator;

static bool is_unchanged(const propagator *p, const ir_operand *operand, uint32_t since) {
    if (!ir_is_place(operand) || operand->kind == IR_GLOBAL) return true;
    return p->known[operand->variable].changed_at < since &&
           (operand->index == IR_NO_ID || p->known[operand->index].changed_at < since);
}

/* The instruction that gave the variable its value, if running it again here would give the same. */
static const ir_instruction *origin_of(const propagator *p, ir_id variable, ir_op op) {
    const knowledge *known = &p->known[variable];
    if (!known->origin || known->origin->op != op) return NULL;
    if (known->learnt_at == FOR_EVER) return known->origin;
    if (known->learnt_at < p->run_began) return NULL;
    for (uint32_t i = 0; i < known->origin->operand_count; i++)
        if (!is_unchanged(p, &known->origin->operands[i], known->learnt_at)) return NULL;
    return known->origin;
}

static bool is_plain_copy(const ir_instruction *move) {
    const ir_operand *result = &move->result, *source = move->operands;
    if (source->kind == IR_ZERO || source->kind == IR_TEXT) return true;
    if (chb_type_is_object(result->type)) return chb_type_is_a(source->type, result->type);
    return ir_is_same_storage(source->type, result->type);
}

static const ir_operand *source_of(const propagator *p, ir_id variable) {
    const ir_instruction *move = origin_of(p, variable, IR_MOVE);
    return move && is_plain_copy(move) ? move->operands : NULL;
}

static void replace_root(const propagator *p, ir_operand *place) {
    if (place->kind != IR_MEMBER && place->kind != IR_ELEMENT) return;
    const ir_operand *root = source_of(p, place->variable);
    if (root && ir_is_variable(root)) place->variable = root->variable;
    const ir_operand *index = place->index == IR_NO_ID ? NULL : source_of(p, place->index);
    if (index && ir_is_variable(index)) place->index = index->variable;
    if (index && index->kind == IR_NUMBER) {
        place->index = IR_NO_ID;
        place->bits = (uint32_t)index->bits;
    }
}

static bool accepts_null(const ir_instruction *instruction, uint32_t index) {
    if (ir_is_call(instruction))
        return index < instruction->callee->parameter_count &&
               (index > 0 || !(instruction->callee->flags & CHB_FUNCTION_METHOD));
    return instruction->op != IR_LENGTH && instruction->op != IR_CHECK_INDEX && instruction->op != IR_CHECK_NULL;
}

static bool can_lend_address(const ir_instruction *call, const ir_operand *operand, const ir_operand *source) {
    if (source->kind == IR_TEXT) return true;
    if (source->kind != IR_LOCAL || (!operand->path && source->type != operand->type)) return false;
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (ir_changes_operand(call, i) && call->operands[i].variable == source->variable) return false;
    return true;
}

static void replace_operand(const propagator *p, ir_instruction *instruction, uint32_t index) {
    ir_operand *operand = &instruction->operands[index];
    replace_root(p, operand);
    const ir_operand *source = operand->kind == IR_LOCAL ? source_of(p, operand->variable) : NULL;
    if (!source || ir_changes_operand(instruction, index)) return;
    if (instruction->op == IR_MARK && !ir_is_same_storage(source->type, operand->type) && !operand->path) return;
    const chb_parameter *parameter = ir_parameter_of(instruction, index);
    if (parameter && (parameter->flags & CHB_BY_ADDRESS) && !can_lend_address(instruction, operand, source)) return;
    if (source->kind == IR_ZERO) {
        if (accepts_null(instruction, index)) *operand = ir_zero(operand->type);
    } else if (source->kind == IR_NUMBER && operand->path) {
        *operand = ir_number(operand->type, source->bits);
    } else {
        *operand = ir_follow(p->pass->arena, *source, operand->path);
    }
}

/* `t = a < b; if (t != 0)` becomes `if (a < b)`. */
static void fuse_comparison(const propagator *p, ir_instruction *test) {
    const ir_operand *a = test->operands, *b = a + 1;
    if (test->condition > IR_NOT_EQUAL || !ir_is_variable(a) || b->kind != IR_NUMBER || b->bits != 0) return;
    const ir_instruction *comparison = origin_of(p, a->variable, IR_COMPARE);
    if (!comparison) return;
    test->condition = comparison->condition ^ (test->condition == IR_EQUAL);
    test->type = comparison->type;
    test->operands[0] = comparison->operands[0];
    test->operands[1] = comparison->operands[1];
}

/* Looks through a change of width that leaves alone the bytes that the instruction uses. A provider turns only 0 or 1
 * into a bool, so there the way back gives the same number too. */
static void skip_resizing(const propagator *p, ir_instruction *user) {
    ir_operand *operand = user->operands;
    const chb_type *used = user->op == IR_MOVE ? user->result.type : user->type;
    while (ir_is_variable(operand) && chb_type_is_integer(operand->type)) {
        const ir_instruction *resizing = origin_of(p, operand->variable, IR_MOVE);
        if (!resizing || !ir_is_place(resizing->operands)) return;
        bool keeps_bytes = used->size <= operand->type->size && used->size <= resizing->operands->type->size;
        if (!keeps_bytes && operand->type != &chb_bool_type) return;
        *operand = resizing->operands[0];
    }
}

static bool is_object_load(const ir_instruction *instruction) {
    return instruction->op == IR_MOVE && ir_is_variable(&instruction->result) &&
           chb_type_is_object(instruction->result.type) && ir_is_in_memory(instruction->operands);
}

static bool repeats(const propagator *p, const access *earlier, const ir_instruction *instruction) {
    const ir_instruction *first = earlier->instruction;
    if (first->op != instruction->op) return false;
    for (uint32_t i = 0; i < first->operand_count; i++)
        if (!ir_same_operand(&first->operands[i], &instruction->operands[i]) ||
            !is_unchanged(p, &first->operands[i], earlier->at))
            return false;
    return is_unchanged(p, &first->result, earlier->at + 1);
}

/* A loop's step stays as it is, which is how later passes know it. */
static bool is_sum(const ir_instruction *instruction) {
    if (instruction->op < IR_ADD || instruction->op > IR_MULTIPLY || !chb_type_is_integer(instruction->type))
        return false;
    const ir_operand *result = &instruction->result, *a = instruction->operands;
    const ir_operand *next_result = &instruction[1].result;
    return ir_is_variable(result) && !ir_is_in_memory(a) && !ir_is_in_memory(a + 1) &&
           result->variable != a->variable && !(next_result->kind == IR_LOCAL && next_result->variable == a->variable);
}

static void remember(propagator *p, recent_accesses *recent, const ir_instruction *instruction) {
    if (recent->count == REMEMBERED_ACCESSES)
        memmove(recent->items, recent->items + 1, --recent->count * sizeof(access));
    recent->items[recent->count++] = (access){instruction, p->now, p->block};
}

static void reuse_access(propagator *p, ir_instruction *instruction) {
    const bool is_check = instruction->op == IR_CHECK_INDEX && !ir_is_in_memory(&instruction->operands[1]);
    recent_accesses *recent = is_check || is_object_load(instruction) ? &p->accesses
                              : is_sum(instruction)                   ? &p->sums
                                                                      : NULL;
    if (!recent) return;
    FOR_EACH (i, *recent) {
        const ir_instruction *first = recent->items[i].instruction;
        if (!repeats(p, &recent->items[i], instruction) ||
            (recent == &p->sums && first->type->size != instruction->type->size))
            continue;
        if (is_check) {
            ir_remove(instruction);
        } else {
            instruction->op = IR_MOVE;
            instruction->type = instruction->result.type;
            instruction->operand_count = 1;
            instruction->operands[0] = first->result;
        }
        return;
    }
    if (is_check || !ir_is_kept(p->pass, instruction->result.variable)) remember(p, recent, instruction);
}

static void forget_accesses(propagator *p, const ir_instruction *instruction) {
    if (instruction->result.kind <= IR_LOCAL && !ir_is_call(instruction) && instruction->op != IR_NEW &&
        instruction->op != IR_ASSIGN && instruction->op != IR_DROP && instruction->op != IR_MARK)
        return;
    const ir_operand no_place = ir_constant(IR_NOTHING, NULL);
    /* To save a sum around a call costs more than to find it again. */
    if (ir_is_call(instruction) || instruction->op == IR_MARK) p->sums.count = 0;
    uint32_t kept = 0;
    FOR_EACH (i, p->accesses) {
        const ir_instruction *earlier = p->accesses.items[i].instruction;
        if (!ir_may_change(p->pass, instruction, earlier->op == IR_MOVE ? earlier->operands : &no_place))
            p->accesses.items[kept++] = p->accesses.items[i];
    }
    p->accesses.count = kept;
}

/* For each block, one more than the first block that leads to it; zero if a later one or an exception does. Between
 * that block and this one lie all the ways from the one to the other. */
static const ir_id *find_ends_of_known(const ir_pass *pass) {
    ir_id *ends = NEW_ARRAY(pass->scratch, ir_id, pass->function->blocks.count);
    IR_EACH_BLOCK (block, pass->function) {
        const ir_instruction *last = ir_terminator(block);
        for (uint32_t i = 0; i < last->target_count; i++) {
            const ir_block *target = last->targets[i];
            if (target->id <= block->id || target->is_cold)
                ends[target->id] = 0;
            else if (!ends[target->id])
                ends[target->id] = block->id + 1;
        }
    }
    return ends;
}

static void forget_blocks_from(recent_accesses *recent, ir_id first) {
    while (recent->count && recent->items[recent->count - 1].block >= first) recent->count--;
}

static void learn(propagator *p, const ir_instruction *instruction) {
    if (!ir_is_variable(&instruction->result)) return;
    knowledge *known = &p->known[instruction->result.variable];
    if (instruction->op == IR_NEW) *known = (knowledge){p->now, p->now, instruction, 0};
    if (ir_is_kept(p->pass, instruction->result.variable)) return;
    const ir_operand *a = instruction->operands;
    if (instruction->op == IR_COMPARE && !ir_is_in_memory(a) && !ir_is_in_memory(a + 1)) {
        *known = (knowledge){p->now, p->now, instruction, 0};
    } else if (instruction->op == IR_MOVE && !ir_is_in_memory(a) &&
               !ir_variable_of(p->pass, instruction->result.variable)->is_pointer) {
        /* An owner with one write is released after its last use, which this must not move. */
        bool is_settled = !ir_is_place(a) || (p->usage[a->variable].writes == 1 && !ir_is_kept(p->pass, a->variable) &&
                                              !ir_variable_of(p->pass, a->variable)->is_owner);
        bool lasts = is_settled && p->usage[instruction->result.variable].writes == 1;
        *known = (knowledge){p->now, lasts ? FOR_EVER : p->now, instruction, 0};
    }
}

/* The first store to a field of a new object has nothing to release. */
static void track_new_objects(propagator *p, ir_instruction *instruction) {
    for (uint32_t i = 0; instruction->op != IR_CHECK_NULL && i < instruction->operand_count; i++) {
        const ir_operand *operand = &instruction->operands[i];
        if (ir_is_variable(operand) || (operand->kind == IR_MEMBER && ir_changes_operand(instruction, i)))
            p->known[operand->variable].stored_fields = UINT64_MAX;
    }
    const ir_operand *result = &instruction->result;
    if (result->kind != IR_MEMBER || !chb_type_is_counted(result->type) || !origin_of(p, result->variable, IR_NEW))
        return;
    const chb_field *field = ir_root_field(result);
    uint64_t bit = (uint64_t)1 << (field - field->owner->fields) % 64;
    if (instruction->op == IR_ASSIGN && !(p->known[result->variable].stored_fields & bit)) instruction->op = IR_INIT;
    p->known[result->variable].stored_fields |= bit;
}

static bool visit(propagator *p, ir_instruction *instruction) {
    p->now++;
    for (uint32_t i = 0; i < instruction->operand_count; i++) replace_operand(p, instruction, i);
    replace_root(p, &instruction->result);
    if (instruction->op == IR_COMPARE || instruction->op == IR_BRANCH) fuse_comparison(p, instruction);
    if (instruction->op == IR_MOVE || instruction->op == IR_CONVERT) skip_resizing(p, instruction);
    bool changed_flow = ir_evaluate(p->pass, instruction);
    /* Marks limit what is reused, and must have no effect on coroutines' frames. So it waits until those are made. */
    if (p->pass->calls) {
        reuse_access(p, instruction);
        forget_accesses(p, instruction);
    }
    track_new_objects(p, instruction);

    ir_mentions mentions;
    ir_find_mentions(instruction, &mentions);
    FOR_EACH (i, mentions)
        if (mentions.items[i].access != IR_READ)
            p->known[*mentions.items[i].variable] = (knowledge){.changed_at = p->now};
    learn(p, instruction);
    return changed_flow;
}

bool ir_propagate(const ir_pass *pass) {
    propagator p = {.pass = pass,
                    .usage = ir_count_usage(pass),
                    .known = NEW_ARRAY(pass->scratch, knowledge, pass->function->variables.count)};
    const uint32_t *predecessors = ir_count_predecessors(pass);
    const ir_id *ends_of_known = find_ends_of_known(pass);
    bool changed_flow = false;
    IR_EACH_BLOCK (block, pass->function) {
        p.block = block->id;
        forget_blocks_from(&p.accesses, ends_of_known[block->id]);
        forget_blocks_from(&p.sums, ends_of_known[block->id]);
        if (!ir_continues_run(pass, block, predecessors)) p.run_began = p.now + 1;
        IR_EACH_INSTRUCTION (instruction, block) changed_flow |= visit(&p, instruction);
    }
    IR_EACH_BLOCK (block, pass->function) ir_sweep(block);
    return changed_flow;
}
