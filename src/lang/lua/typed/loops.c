/* Loops. */
#include "lang/lua/typed/lowering.h"

/* The passes copy the test that follows a poll and a jump, which they take for the loop's condition. Any other test
 * would give the loop two entrances, and a C compiler then takes all of it for cold. So most loops poll elsewhere. */
static void poll_at(lowering *l, const lua_node *node) {
    typed_move_to(l, node);
    typed_poll(l);
}

static bool is_unit(ir_operand step) { return step.kind == IR_NUMBER && (step.bits == 1 || step.bits == UINT64_MAX); }

static void run_body(lowering *l, const lua_node *node, values given) {
    const uint32_t outer_count = l->scope.count;
    if (!l->block) return;
    FOR_EACH (i, node->variables) typed_declare(l, node->variables.items[i], typed_at(l, given, i));
    typed_statements(l, node->body);
    typed_close_scope(l, outer_count);
    typed_move_to(l, node);
    typed_mark(l, IR_MARK_LINE);
}

static void while_loop(lowering *l, const lua_node *node, ir_block *end) {
    ir_block *start = typed_block(l), *body = typed_block(l);
    typed_open(l, start);
    const uint32_t first_block = l->function->blocks.count;
    typed_condition(l, node->left, body, end);
    const bool is_one_test = l->function->blocks.count - first_block <= 2;
    typed_open(l, body);
    if (!is_one_test) poll_at(l, node);
    run_body(l, node, (values){0});
    if (is_one_test) poll_at(l, node);
    typed_jump(l, start);
}

static void repeat_loop(lowering *l, const lua_node *node, ir_block *end) {
    const uint32_t outer_count = l->scope.count;
    ir_block *start = typed_block(l), *again = typed_block(l);
    typed_open(l, start);
    typed_statements(l, node->body);
    typed_move_to(l, node->left);
    typed_mark(l, IR_MARK_LINE);
    poll_at(l, node);
    typed_condition(l, node->left, end, again);
    typed_open(l, again);
    typed_close_scope(l, outer_count);
    typed_jump(l, start);
}

/* Leaves if `a` stands to `b` as the condition says, or with a negative step `b` to `a`. */
static void leave_by_direction(lowering *l, ir_operand a, ir_condition condition, ir_operand b, ir_operand step,
                               ir_block *end) {
    if (step.kind == IR_NUMBER) {
        const bool is_up = (int64_t)step.bits > 0;
        typed_jump_if(l, is_up ? a : b, condition, is_up ? b : a, end);
        return;
    }
    ir_block *stays = typed_block(l), *down = typed_if(l, ir_zero(step.type), IR_LESS, step);
    typed_jump_if(l, a, condition, b, end);
    typed_jump(l, stays);
    typed_open(l, down);
    typed_jump_if(l, b, condition, a, end);
    typed_open(l, stays);
}

static void check_step(lowering *l, ir_operand step) {
    if (step.kind != IR_NUMBER || !(step.bits << (step.type == &chb_double_type)))
        typed_raise_if(l, step, IR_EQUAL, ir_zero(step.type), "'for' step is zero");
}

static ir_operand limit_for_integers(lowering *l, const value *limit, ir_operand step, ir_block *end) {
    merge ways = {0};
    EACH_KIND (each, limit) {
        const ir_operand real = limit->parts[PART_FLOAT];
        if (each.kind == KIND_FLOAT) typed_jump_if(l, real, IR_NOT_EQUAL, real, end);
        typed_offer(l, &ways,
                    each.kind == KIND_FLOAT ? typed_scalar(l, CALL(l, lua_loop_limit, real, step)) : each.one);
    }
    return typed_to_integer(l, typed_merge(l, &ways), "");
}

/* The index, the limit and the step, all integers or all floats, unless the loop does not run. */
static values prepare_numbers(lowering *l, const value *first, const value *limit, const value *step, ir_block *end) {
    merge ways = {0};
    ir_block *is_real = typed_if_kind(l, first, MAY(INTEGER)), *is_mixed = typed_if_kind(l, step, MAY(INTEGER));
    for (int round = 0; round < 2; round++) {
        if (round) typed_open(l, is_mixed), typed_open(l, is_real);
        if (!l->block) continue;
        const ir_operand from = round ? typed_to_real(l, first) : first->parts[PART_INTEGER];
        const ir_operand by = round ? typed_to_real(l, step) : step->parts[PART_INTEGER];
        check_step(l, by);
        const ir_operand last = round ? typed_to_real(l, limit) : limit_for_integers(l, limit, by, end);
        leave_by_direction(l, last, IR_LESS, from, by, end);
        typed_offer_all(
            l, &ways,
            typed_prepend(l, typed_scalar(l, from), typed_two(l, typed_scalar(l, last), typed_scalar(l, by))));
    }
    return typed_merge_all(l, &ways);
}

static ir_operand distance(lowering *l, ir_operand from, ir_operand to) {
    return typed_copy(l, &chb_uint64_type, typed_compute(l, IR_SUBTRACT, to, from));
}

/* The index never passes the limit, so it cannot overflow. */
static void step_integer(lowering *l, ir_operand index, ir_operand limit, ir_operand step, ir_block *end) {
    ir_block *stays = typed_block(l), *down = typed_if(l, typed_whole(0), IR_LESS, step);
    typed_jump_if(l, distance(l, index, limit), IR_LESS, distance(l, typed_whole(0), step), end);
    typed_jump(l, stays);
    typed_open(l, down);
    typed_jump_if(l, distance(l, limit, index), IR_LESS, distance(l, step, typed_whole(0)), end);
    typed_open(l, stays);
    typed_set(l, index, typed_compute(l, IR_ADD, index, step));
}

static const value *control_value(lowering *l, const value *v, const char *role) {
    ir_block *fine = typed_if_kind(l, v, ~MAY_NUMBER);
    EACH_KIND (each, typed_narrow(l, v, ~MAY_NUMBER))
        typed_raise(l, "bad 'for' %s (number expected, got %s)", role, typed_kind_name(each.one));
    if (v->type.kinds) typed_open(l, fine);
    return typed_narrow(l, v, MAY_NUMBER);
}

/* Its values have never been known, but its body may still have errors. */
static void check_body(lowering *l, const lua_node *node) { run_body(l, node, (values){.is_unknown = true}); }

/* Where the run of turns after `index` ends. */
static void plan_run(lowering *l, ir_operand pause, ir_operand index, ir_operand limit, ir_operand step) {
    enum { TURNS_PER_POLL = 64 };
    const ir_operand next = typed_compute(l, IR_ADD, index, step);
    const ir_operand later = step.bits == 1 ? distance(l, next, limit) : distance(l, limit, next);
    typed_set(l, pause, limit);
    ir_block *is_last = typed_if(l, ir_number(&chb_uint64_type, TURNS_PER_POLL), IR_AT_MOST, later);
    typed_set(l, pause, typed_compute(l, IR_ADD, index, ir_number(step.type, step.bits * TURNS_PER_POLL)));
    typed_open(l, is_last);
}

/* It counts at its top, since the passes would copy a test that stood there alone. If its turns are sure to be short,
 * it polls only between runs of them. */
static void count_by_one(lowering *l, const lua_node *node, const value *counter, ir_operand limit, ir_operand step) {
    bool *is_slow = NOTE(l, node, "slow", bool);
    const bool has_runs = !*is_slow;
    const ir_operand index = counter->parts[PART_INTEGER], pause = has_runs ? typed_temporary(l, index.type) : limit;
    ir_block *start = typed_block(l);
    typed_set(l, index, typed_compute(l, IR_SUBTRACT, index, step));
    if (has_runs) plan_run(l, pause, index, limit, step);
    typed_open(l, start);
    typed_set(l, index, typed_compute(l, IR_ADD, index, step));
    const uint32_t long_steps = l->long_steps;
    run_body(l, node, typed_one(l, counter));
    *is_slow |= l->long_steps != long_steps;
    if (!has_runs) poll_at(l, node);
    typed_jump_if(l, index, IR_NOT_EQUAL, pause, start);
    if (!has_runs) return;
    typed_jump_if(l, index, IR_EQUAL, limit, typed_target_of(l, node));
    poll_at(l, node);
    plan_run(l, pause, index, limit, step);
    typed_jump(l, start);
}

static void numeric_loop(lowering *l, const lua_node *node, ir_block *end) {
    const value *first = typed_expression(l, node->values.items[0]),
                *limit = typed_expression(l, node->values.items[1]);
    const value *step =
        node->values.count > 2 ? typed_expression(l, node->values.items[2]) : typed_scalar(l, typed_whole(1));
    typed_move_to(l, node);
    if (!first->type.kinds || !limit->type.kinds || !step->type.kinds) {
        check_body(l, node);
        return;
    }
    limit = control_value(l, limit, "limit");
    step = control_value(l, step, "step");
    first = control_value(l, first, "initial value");
    const values state = prepare_numbers(l, first, limit, step, end);
    if (state.is_unknown) return;
    const value *index = typed_snapshot(l, state.list.items[0]);
    limit = state.list.items[1], step = state.list.items[2];
    if (index->type.kinds == MAY(INTEGER) && is_unit(step->parts[PART_INTEGER])) {
        count_by_one(l, node, index, limit->parts[PART_INTEGER], step->parts[PART_INTEGER]);
        return;
    }
    ir_block *start = typed_block(l);
    typed_open(l, start);
    run_body(l, node, typed_one(l, index));
    poll_at(l, node);
    EACH_KIND (each, index) {
        const ir_operand real = index->parts[PART_FLOAT], by = step->parts[PART_FLOAT];
        if (each.kind == KIND_INTEGER) {
            step_integer(l, index->parts[PART_INTEGER], limit->parts[PART_INTEGER], step->parts[PART_INTEGER], end);
        } else {
            typed_set(l, real, typed_compute(l, IR_ADD, real, by));
            leave_by_direction(l, real, IR_NOT_AT_MOST, limit->parts[PART_FLOAT], by, end);
        }
        typed_jump(l, start);
    }
}

static const value *until_nil(lowering *l, const value *v, ir_block *end) {
    ir_block *body = typed_block(l), *is_nil = typed_if_kind(l, v, ~MAY(NIL));
    if (!v->type.kinds) typed_branch_on_truth(l, v, body, end);
    typed_jump(l, body);
    typed_open(l, is_nil);
    typed_jump(l, end);
    typed_open(l, body);
    return typed_narrow(l, v, ~MAY(NIL));
}

static void ipairs_loop(lowering *l, const lua_node *node, const value *list, ir_block *end) {
    const ir_operand index = typed_copy(l, &chb_int64_type, typed_whole(0));
    ir_block *start = typed_block(l);
    typed_open(l, start);
    typed_set(l, index, typed_compute(l, IR_ADD, index, typed_whole(1)));
    const value *key = typed_scalar(l, index);
    value *unnamed = chb_arena_copy(l->arena, list, sizeof *list);
    unnamed->source = NULL;
    const value *item = until_nil(l, typed_index(l, unnamed, key), end);
    poll_at(l, node);
    run_body(l, node, typed_two(l, key, item));
    typed_jump(l, start);
}

inferred *typed_listed_by(lowering *l, const lua_node *loop) { return NOTE(l, loop, "listed", inferred); }

static void pairs_loop(lowering *l, const lua_node *node, const value *table, ir_block *end) {
    enum { ITERABLE = MAY(TABLE) | MAY(OBJECT) | MAY(VALUE) | MAY(SYMBOL) };
    table = typed_expect(l, table, ITERABLE, "bad argument #1 to 'for iterator'", "table");
    const traversal state = typed_start_traversal(l, table);
    *typed_listed_by(l, node) = table->type;
    ir_block *start = typed_block(l);
    typed_open(l, start);
    if (!table->type.kinds) until_nil(l, table, end);
    const values entry = table->type.kinds ? typed_traverse(l, &state, end) : (values){.is_unknown = true};
    poll_at(l, node);
    run_body(l, node, entry);
    typed_jump(l, start);
}

static void iterator_loop(lowering *l, const lua_node *node, values given, ir_block *end) {
    slot *held = NOTE(l, node, "control", slot);
    const value *function = typed_at(l, given, 0), *state = typed_at(l, given, 1), *first = typed_at(l, given, 2);
    typed_widen(l, held, &first->type);
    const value *control = typed_variables(l, held->type, NULL);
    typed_assign(l, control, first);
    ir_block *start = typed_block(l);
    typed_open(l, start);
    const values results =
        typed_call(l, function, typed_two(l, state, typed_snapshot(l, control)), node->variables.count);
    const value *key = until_nil(l, typed_at(l, results, 0), end);
    typed_widen(l, held, &key->type);
    typed_assign(l, control, key);
    poll_at(l, node);
    run_body(l, node, typed_prepend(l, key, typed_from(l, results, 1)));
    typed_jump(l, start);
}

static bool is_named(const value *v, const char *name) {
    return typed_only_symbol(v) && typed_same(typed_only_symbol(v)->name, name);
}

static void generic_loop(lowering *l, const lua_node *node, ir_block *end) {
    const lua_node *first = node->values.items[0];
    values given = {0};
    *typed_listed_by(l, node) = (inferred){0};
    if (node->values.count == 1 && first->kind == LUA_NODE_CALL) {
        const value *callee = typed_callee_of(l, first, &given);
        const invocation call = {typed_only_symbol(callee), given, ANY_COUNT, 0};
        const bool is_plain = !typed_may_have_metafield(l, typed_at(l, given, 0), "__pairs");
        if (is_named(callee, "ipairs") || (is_named(callee, "pairs") && is_plain)) {
            const value *table = typed_any_argument(l, &call, 0);
            if (is_named(callee, "ipairs"))
                ipairs_loop(l, node, table, end);
            else
                pairs_loop(l, node, table, end);
            return;
        }
        given = typed_call(l, callee, given, 3);
    } else {
        typed_expressions(l, &node->values, 3, &given);
    }
    typed_move_to(l, node);
    if (given.list.count == 2 && is_named(given.list.items[0], "next"))
        pairs_loop(l, node, typed_at(l, given, 1), end);
    else
        iterator_loop(l, node, given, end);
}

void typed_loop(lowering *l, const lua_node *node) {
    const bool could_repeat = l->may_repeat;
    ir_block *end = typed_target_of(l, node);
    l->may_repeat = true;
    switch (node->kind) {
    case LUA_NODE_WHILE: while_loop(l, node, end); break;
    case LUA_NODE_REPEAT: repeat_loop(l, node, end); break;
    case LUA_NODE_NUMERIC_FOR: numeric_loop(l, node, end); break;
    default: generic_loop(l, node, end);
    }
    l->may_repeat = could_repeat;
    typed_open(l, end);
}
