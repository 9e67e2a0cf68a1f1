/* Turns a chain of comparisons of one variable with constants into a table. */
#include "ir/passes.h"

enum { FEWEST_TESTS = 3, MOST_TESTS = 256, ENTRIES_PER_TEST = 4 };

typedef struct chain {
    const ir_pass *pass;
    const ir_usage *usage;
    uint32_t counted; /* later variables are the indices of new tables */
    ir_id variable;
    int64_t lowest, highest;
    uint32_t tests, entries;
    uint32_t *seen_from; /* for each block, the last chain that reached it */
    uint32_t number;
} chain;

static bool compares_with_constant(const ir_instruction *test, ir_id variable) {
    return (test->op == IR_BRANCH || test->op == IR_SUBTRACT) && ir_is_variable(test->operands) &&
           test->operands[0].variable == variable && test->operands[1].kind == IR_NUMBER &&
           chb_type_is_integer(test->type) && test->type->size == 4 &&
           (ir_is_signed(test->type) || test->op == IR_SUBTRACT || test->condition <= IR_NOT_EQUAL);
}

/* Whether the block is nothing but a table of the variable. If so, gives the value of its first entry. */
static bool is_table(const chain *c, const ir_block *block, int64_t *first) {
    const ir_instruction *table = ir_terminator(block), *offset = block->instructions.items;
    if (table->op != IR_SWITCH || !ir_is_variable(table->operands)) return false;
    *first = 0;
    if (table == offset) return table->operands->variable == c->variable;
    if (table != offset + 1 || offset->op != IR_SUBTRACT || !compares_with_constant(offset, c->variable)) return false;
    *first = (int32_t)offset->operands[1].bits;
    ir_id index = table->operands->variable;
    return ir_same_operand(&offset->result, table->operands) && (index >= c->counted || c->usage[index].reads == 1);
}

static bool is_test(const chain *c, const ir_block *block) {
    return block->instructions.count == 1 && compares_with_constant(block->instructions.items, c->variable);
}

static void widen(chain *c, int64_t value) {
    if (value < c->lowest) c->lowest = value;
    if (value > c->highest) c->highest = value;
}

static void survey(chain *c, const ir_instruction *test) {
    widen(c, (int32_t)test->operands[1].bits);
    c->tests++;
    for (int i = 0; i < 2 && c->tests < MOST_TESTS; i++) {
        const ir_block *next = test->targets[i];
        int64_t first;
        if (c->seen_from[next->id] == c->number) continue;
        if (is_test(c, next)) {
            c->seen_from[next->id] = c->number;
            survey(c, next->instructions.items);
        } else if (is_table(c, next, &first)) {
            c->seen_from[next->id] = c->number;
            widen(c, first);
            widen(c, first + ir_terminator(next)->target_count - 1);
            c->tests++;
            c->entries += ir_terminator(next)->target_count;
        }
    }
}

/* Where the chain ends for this value. */
static ir_block *route(const chain *c, const ir_instruction *test, int64_t value) {
    for (uint32_t steps = 0;; steps++) {
        int64_t constant = (int32_t)test->operands[1].bits, first;
        ir_block *next = test->targets[!ir_holds(test->condition, value < constant ? -1 : value > constant)];
        if (c->seen_from[next->id] != c->number || steps == MOST_TESTS) return next;
        test = ir_terminator(next);
        if (!is_table(c, next, &first)) continue;
        uint32_t entry = (uint32_t)(value - first);
        return test->targets[entry < test->target_count ? entry : test->target_count - 1];
    }
}

static bool make_table(chain *c, ir_block *block) {
    const ir_pass *pass = c->pass;
    const ir_instruction test = *ir_terminator(block);
    survey(c, &test);
    int64_t span = c->highest - c->lowest + 1;
    if (c->tests < FEWEST_TESTS || span > c->entries + c->tests * ENTRIES_PER_TEST) return false;
    ir_block *otherwise = route(c, &test, c->highest + 1);
    if (route(c, &test, c->lowest - 1) != otherwise) return false;
    if (c->lowest > 0 && c->lowest <= ENTRIES_PER_TEST) span += c->lowest, c->lowest = 0;

    ir_operand index[] = {test.operands[0], ir_number(&chb_int32_type, (uint64_t)c->lowest)};
    ir_instruction table = ir_make(pass->arena, IR_SWITCH, &chb_uint32_type, 1, index);
    table.target_count = (uint32_t)span + 1;
    table.targets = NEW_ARRAY(pass->arena, ir_block *, table.target_count);
    for (uint32_t i = 0; i < table.target_count; i++) table.targets[i] = route(c, &test, c->lowest + i);
    block->instructions.count--;
    if (c->lowest) {
        ir_instruction offset = ir_make(pass->arena, IR_SUBTRACT, &chb_int32_type, 2, index);
        ir_id variable = ir_add_variable(pass->arena, pass->function, (ir_variable){.type = &chb_int32_type});
        offset.result = table.operands[0] = ir_local(pass->function, variable);
        ir_add(pass, block, offset, test.site);
    }
    ir_add(pass, block, table, test.site);
    return true;
}

bool ir_make_tables(const ir_pass *pass) {
    const ir_function *function = pass->function;
    if (function->blocks.count <= FEWEST_TESTS) return false;
    const ir_usage *usage = ir_count_usage(pass);
    uint32_t *seen_from = NEW_ARRAY(pass->scratch, uint32_t, function->blocks.count),
             variables = function->variables.count;
    bool *is_absorbed = NEW_ARRAY(pass->scratch, bool, function->blocks.count + 1), made = false;
    IR_EACH_BLOCK (block, function) {
        const ir_instruction *test = ir_terminator(block);
        if (test->op != IR_BRANCH || is_absorbed[seen_from[block->id]] ||
            !compares_with_constant(test, test->operands->variable))
            continue;
        chain c = {pass, usage,     variables,    test->operands->variable, INT64_MAX, INT64_MIN, 0,
                   0,    seen_from, block->id + 1};
        made |= is_absorbed[c.number] = make_table(&c, block);
    }
    return made;
}
