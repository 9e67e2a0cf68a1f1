/* Gives each independent life of a variable a variable of its own, and forgets the variables that nothing names.
 * Afterwards most have one write, which is what lets the other passes be simple. */
#include "ir/passes.h"

typedef struct life {
    uint32_t joined; /* another life that is the same, or itself */
    ir_id old, renamed;
    const char *name;
} life;

typedef struct splitter {
    const ir_pass *pass;
    ir_liveness liveness;
    LIST(life) lives;
    uint32_t *first_life; /* of each block: those of the variables that are live on entry, in the order of their bits */
    uint32_t *current;    /* of each variable */
} splitter;

static uint32_t new_life(splitter *s, ir_id variable, const char *name) {
    APPEND(s->pass->scratch, s->lives, (life){s->lives.count, variable, IR_NO_ID, name});
    return s->lives.count - 1;
}

static uint32_t find(splitter *s, uint32_t at) {
    life *lives = s->lives.items;
    while (lives[at].joined != at) at = lives[at].joined = lives[lives[at].joined].joined;
    return at;
}

static void join(splitter *s, uint32_t a, uint32_t b) {
    a = find(s, a);
    b = find(s, b);
    s->lives.items[a].joined = b;
    if (!s->lives.items[b].name) s->lives.items[b].name = s->lives.items[a].name;
}

static void flow_into(splitter *s, const ir_block *target) {
    uint32_t next = s->first_life[target->id];
    IR_EACH_BIT (bit, ir_live_at_entry(&s->liveness, target), s->liveness.shared_words)
        join(s, s->current[s->liveness.variable_of[bit]], next++);
}

/* Leaves each mention holding a life in place of a variable. */
static void trace_block(splitter *s, ir_block *block) {
    uint32_t next = s->first_life[block->id];
    IR_EACH_BIT (bit, ir_live_at_entry(&s->liveness, block), s->liveness.shared_words)
        s->current[s->liveness.variable_of[bit]] = next++;
    ir_mentions mentions;
    IR_EACH_INSTRUCTION (instruction, block) {
        bool writes_on_failure = ir_is_call(instruction) || instruction->op == IR_NEW;
        if (instruction->handler && !writes_on_failure) flow_into(s, instruction->handler);
        ir_find_mentions(instruction, &mentions);
        FOR_EACH (i, mentions) {
            ir_id *variable = mentions.items[i].variable;
            if (mentions.items[i].access == IR_WRITE) s->current[*variable] = new_life(s, *variable, NULL);
            *variable = s->current[*variable];
        }
        if (instruction->name) s->lives.items[find(s, instruction->result.variable)].name = instruction->name;
        instruction->name = NULL;
        if (instruction->handler && writes_on_failure) flow_into(s, instruction->handler);
        for (uint32_t i = 0; i < instruction->target_count; i++) flow_into(s, instruction->targets[i]);
    }
}

static void rename_lives(splitter *s) {
    ir_function *function = s->pass->function;
    const ir_variable *old =
        chb_arena_copy(s->pass->scratch, function->variables.items, function->variables.count * sizeof *old);
    function->variables.count = function->descriptor->parameter_count;
    uint32_t next = s->first_life[0];
    IR_EACH_BIT (bit, ir_live_at_entry(&s->liveness, function->blocks.items[0]), s->liveness.shared_words) {
        life *initial = &s->lives.items[find(s, next++)];
        if (ir_is_parameter(s->pass, initial->old)) initial->renamed = initial->old;
    }
    ir_mentions mentions;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions) {
                life *found = &s->lives.items[find(s, *mentions.items[i].variable)];
                if (found->renamed == IR_NO_ID) {
                    ir_variable variable = old[found->old];
                    if (found->name) variable.name = found->name;
                    found->renamed = ir_add_variable(s->pass->arena, function, variable);
                }
                *mentions.items[i].variable = found->renamed;
            }
        }
    }
}

void ir_split_variables(const ir_pass *pass) {
    const ir_function *function = pass->function;
    splitter s = {.pass = pass,
                  .liveness = ir_find_liveness(function, pass->scratch),
                  .first_life = NEW_ARRAY(pass->scratch, uint32_t, function->blocks.count),
                  .current = NEW_ARRAY(pass->scratch, uint32_t, function->variables.count)};
    IR_EACH_BLOCK (block, function) {
        s.first_life[block->id] = s.lives.count;
        IR_EACH_BIT (bit, ir_live_at_entry(&s.liveness, block), s.liveness.shared_words)
            new_life(&s, s.liveness.variable_of[bit], NULL);
    }
    IR_EACH_BLOCK (block, function) trace_block(&s, block);
    rename_lives(&s);
}

void ir_zero_unwritten(const ir_pass *pass) {
    ir_liveness liveness = ir_find_liveness(pass->function, pass->scratch);
    ir_rewrite entry = ir_set_aside(pass, pass->function->blocks.items[0]);
    IR_EACH_BIT (bit, ir_live_at_entry(&liveness, entry.block), liveness.shared_words) {
        ir_operand unwritten = ir_local(pass->function, liveness.variable_of[bit]);
        if (ir_is_parameter(pass, unwritten.variable)) continue;
        ir_op op = ir_variable_of(pass, unwritten.variable)->is_owner ? IR_INIT : IR_MOVE;
        ir_add(pass, entry.block, ir_make_store(pass->arena, op, unwritten, ir_zero(unwritten.type)),
               pass->function->site);
    }
    FOR_EACH (at, entry) ir_add(pass, entry.block, entry.items[at], NULL);
}
