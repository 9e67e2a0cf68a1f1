/* Statements, but for loops. */
#include "lang/lua/typed/lowering.h"

ir_block *typed_target_of(lowering *l, const lua_node *node) {
    ir_block *target = chb_map_get_pointer(&l->targets, node);
    if (!target) chb_map_set_pointer(l->arena, &l->targets, node, target = typed_block(l));
    return target;
}

/* A function takes its title from what it is first given to. */
static void name_function(lowering *l, const lua_node *statement, const char *name) {
    const lua_node *function = statement->values.count == 1 ? statement->values.items[0] : NULL;
    if (function && function->kind == LUA_NODE_FUNCTION)
        typed_nested_closure(l, function, name,
                             function->line == statement->line && function->column == statement->column);
}

static void declare_locals(lowering *l, const lua_node *node) {
    const lua_class *class = l->closure->file->class;
    values given = {0};
    if (class && class->statement == node) {
        typed_expression(l, node->values.items[0]->left);
        given = typed_one(l, typed_symbol(l, typed_type_symbol(l, class->type)));
    } else {
        name_function(l, node, node->variables.items[0]->name);
        typed_expressions(l, &node->values, node->variables.count, &given);
    }
    FOR_EACH (i, node->variables) typed_declare(l, node->variables.items[i], typed_at(l, given, i));
}

static bool is_unchanged_variable(const lua_node *node, const lua_node *loop, uint32_t index) {
    return node->kind == LUA_NODE_NAME && loop->variables.count > index &&
           node->variable == loop->variables.items[index] && !node->variable->is_assigned;
}

/* Finds the `copy[key] = value` of a loop `for key, value in pairs(t)`, by which classes inherit and tables are cloned.
 */
static const value *with_source(lowering *l, const lua_node *assignment, const value *key) {
    const lua_node *name = assignment->targets.items[0]->right;
    const lua_node *loop = name->kind == LUA_NODE_NAME && name->variable ? name->variable->statement : NULL;
    if (!loop || loop->kind != LUA_NODE_GENERIC_FOR || typed_listed_by(l, loop)->kinds != MAY(TABLE) ||
        !is_unchanged_variable(name, loop, 0) || !is_unchanged_variable(assignment->values.items[0], loop, 1))
        return key;
    value *known = chb_arena_copy(l->arena, key, sizeof *key);
    known->copied = typed_shape_of(typed_listed_by(l, loop));
    return known;
}

static void assign(lowering *l, const lua_node *node) {
    const uint32_t count = node->targets.count;
    const value **holders = NEW_ARRAY(l->arena, const value *, 2 * count), **keys = holders + count;
    FOR_EACH (i, node->targets) {
        const lua_node *target = node->targets.items[i];
        if (target->kind != LUA_NODE_INDEX) continue;
        typed_note_indexing(l, target);
        holders[i] = typed_expression(l, target->left);
        keys[i] = typed_expression(l, target->right);
    }
    values given = {0};
    name_function(l, node, typed_title_of(l->arena, node->targets.items[0], node->values.items[0]->is_method));
    typed_expressions(l, &node->values, count, &given);
    FOR_EACH (i, node->targets) {
        if (!holders[i]) continue;
        holders[i] = typed_read_again(l, node->targets.items[i]->left, holders[i]);
        keys[i] = typed_read_again(l, node->targets.items[i]->right, keys[i]);
    }
    if (holders[0]) keys[0] = with_source(l, node, keys[0]);
    for (uint32_t i = count; i-- > 0 && l->block;) {
        const lua_node *target = node->targets.items[i];
        typed_move_to(l, target);
        if (holders[i])
            typed_set_index(l, holders[i], keys[i], typed_at(l, given, i));
        else if (target->variable)
            typed_write_variable(l, target->variable, typed_at(l, given, i));
        else
            typed_write_global(l, target->text.data, typed_at(l, given, i));
    }
}

static void run_scoped(lowering *l, const lua_node *block) {
    const uint32_t outer_count = l->scope.count;
    typed_statements(l, block);
    typed_close_scope(l, outer_count);
}

static void choose(lowering *l, const lua_node *node) {
    ir_block *done = typed_block(l);
    for (bool is_first = true; node && node->kind == LUA_NODE_IF; node = node->right, is_first = false) {
        ir_block *yes = typed_block(l), *no = typed_block(l);
        typed_move_to(l, node);
        if (!is_first) typed_mark(l, IR_MARK_LINE);
        typed_condition(l, node->left, yes, no);
        typed_open(l, yes);
        run_scoped(l, node->body);
        typed_jump(l, done);
        typed_open(l, no);
    }
    if (node) run_scoped(l, node);
    typed_open(l, done);
}

static void leave(lowering *l, const lua_node *node) {
    values results = {0};
    l->tail_call = node->values.count == 1 ? node->values.items[0] : NULL;
    typed_expressions(l, &node->values, ANY_COUNT, &results);
    typed_move_to(l, node);
    const uint32_t count = l->scope.count;
    typed_close_scope(l, 0);
    l->scope.count = count;
    typed_return(l, results);
}

static void statement(lowering *l, const lua_node *node) {
    switch (node->kind) {
    case LUA_NODE_BLOCK: run_scoped(l, node); break;
    case LUA_NODE_LOCAL: declare_locals(l, node); break;
    case LUA_NODE_LOCAL_FUNCTION: typed_declare_function(l, node); break;
    case LUA_NODE_ASSIGN: assign(l, node); break;
    case LUA_NODE_IF: choose(l, node); break;
    case LUA_NODE_RETURN: leave(l, node); break;
    case LUA_NODE_GOTO:
        if (typed_is_open(typed_target_of(l, node->target))) typed_poll(l);
        typed_jump(l, typed_target_of(l, node->target));
        break;
    case LUA_NODE_BREAK: typed_jump(l, typed_target_of(l, node->target)); break;
    case LUA_NODE_CALL:
    case LUA_NODE_METHOD_CALL: typed_call_node(l, node, 0); break;
    default: typed_loop_with_invariants(l, node);
    }
}

void typed_statements(lowering *l, const lua_node *block) {
    const bool could_repeat = l->may_repeat;
    uint32_t marked_line = 0;
    l->whole->nesting++;
    FOR_EACH (i, block->values) {
        const lua_node *node = block->values.items[i];
        if (node->kind == LUA_NODE_LABEL) {
            /* A later goto may come back to it. */
            typed_open_anyway(l, typed_target_of(l, node));
            l->may_repeat = true;
        }
        for (uint32_t at = 0; !l->block && at < node->variables.count; at++)
            typed_local(l, node->variables.items[at])->home = NULL;
        if (node->kind == LUA_NODE_LABEL || !l->block) continue;
        typed_move_to(l, node);
        const bool starts_line = node->line != marked_line && !lua_only_declares(l->closure->file, node);
        typed_mark(l, (starts_line ? IR_MARK_LINE : 0) | (l->is_at_entry ? IR_MARK_ENTRY : 0));
        l->is_at_entry = false;
        marked_line = node->line;
        typed_find_early_fields(l, block, i);
        statement(l, node);
    }
    l->whole->nesting--;
    l->may_repeat = could_repeat;
}
