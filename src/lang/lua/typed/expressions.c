/* Expressions and conditions. */
#include "lang/lua/typed/lowering.h"

const value *typed_read_again(lowering *l, const lua_node *node, const value *earlier) {
    while (node->kind == LUA_NODE_PARENTHESES) node = node->left;
    const lua_variable *variable = node->kind == LUA_NODE_NAME ? node->variable : NULL;
    if (!variable || !variable->is_assigned || !variable->is_captured || variable->function != l->closure->node)
        return earlier;
    const lua_node *current = l->node;
    const value *again = typed_expression(l, node);
    l->node = current;
    return again;
}

static bool is_comparison(const lua_node *node) {
    return node->kind == LUA_NODE_BINARY && node->operation >= LUA_OPERATION_EQUAL &&
           node->operation <= LUA_OPERATION_AT_LEAST;
}

static void compare(lowering *l, const lua_node *node, ir_block *yes, ir_block *no) {
    const value *a = typed_expression(l, node->left), *b = typed_expression(l, node->right);
    a = typed_read_again(l, node->left, a);
    typed_move_to(l, node);
    switch (node->operation) {
    case LUA_OPERATION_EQUAL: typed_branch_on_equal(l, a, b, false, yes, no); break;
    case LUA_OPERATION_NOT_EQUAL: typed_branch_on_equal(l, a, b, false, no, yes); break;
    case LUA_OPERATION_LESS: typed_branch_on_order(l, a, false, b, yes, no); break;
    case LUA_OPERATION_AT_MOST: typed_branch_on_order(l, a, true, b, yes, no); break;
    case LUA_OPERATION_GREATER: typed_branch_on_order(l, b, false, a, yes, no); break;
    default: typed_branch_on_order(l, b, true, a, yes, no);
    }
}

void typed_condition(lowering *l, const lua_node *node, ir_block *yes, ir_block *no) {
    const bool is_binary = node->kind == LUA_NODE_BINARY, is_and = is_binary && node->operation == LUA_OPERATION_AND;
    if (!l->block) return;
    if (node->kind == LUA_NODE_PARENTHESES) {
        typed_condition(l, node->left, yes, no);
    } else if (node->kind == LUA_NODE_UNARY && node->operation == LUA_OPERATION_NOT) {
        typed_condition(l, node->left, no, yes);
    } else if (is_and || (is_binary && node->operation == LUA_OPERATION_OR)) {
        ir_block *second = typed_block(l);
        typed_condition(l, node->left, is_and ? second : yes, is_and ? no : second);
        typed_open(l, second);
        typed_condition(l, node->right, yes, no);
    } else if (is_comparison(node)) {
        compare(l, node, yes, no);
    } else {
        typed_branch_on_truth(l, typed_expression(l, l->tested = node), yes, no);
    }
}

/* Offers the value if its truth is the wanted one. Otherwise the code goes on. */
static void offer_if(lowering *l, merge *ways, const lua_node *node, bool wanted) {
    ir_block *next = typed_block(l);
    if (node->kind == LUA_NODE_BINARY && node->operation == (wanted ? LUA_OPERATION_OR : LUA_OPERATION_AND)) {
        offer_if(l, ways, node->left, wanted);
        if (l->block) offer_if(l, ways, node->right, wanted);
        return;
    }
    if (wanted && node->kind == LUA_NODE_BINARY && node->operation == LUA_OPERATION_AND) {
        ir_block *second = typed_block(l);
        typed_condition(l, node->left, second, next);
        typed_open(l, second);
        if (l->block) offer_if(l, ways, node->right, true);
    } else {
        const value *v = typed_expression(l, l->tested = node);
        ir_block *decided = typed_block(l);
        typed_branch_on_truth(l, v, wanted ? decided : next, wanted ? next : decided);
        typed_open(l, decided);
        typed_offer(l, ways, typed_narrow(l, v, wanted ? ~MAY_FALSY : MAY_FALSY));
    }
    typed_open(l, next);
}

static const value *binary(lowering *l, const lua_node *node) {
    if (node->operation == LUA_OPERATION_AND || node->operation == LUA_OPERATION_OR) {
        merge ways = {0};
        offer_if(l, &ways, node->left, node->operation == LUA_OPERATION_OR);
        if (l->block) typed_offer(l, &ways, typed_expression(l, node->right));
        typed_move_to(l, node);
        return typed_merge(l, &ways);
    }
    const value *a = typed_expression(l, node->left), *b = typed_expression(l, node->right);
    typed_move_to(l, node);
    return typed_operate(l, node->operation, typed_read_again(l, node->left, a), b);
}

/* Metamethods see the operands from the right. Plain text is joined from the left, so that it grows in one buffer. */
static const value *concatenation(lowering *l, const lua_node *node) {
    values operands = {0};
    bool is_from_right = false;
    for (const lua_node *rest = node; rest;) {
        const bool goes_on = rest->kind == LUA_NODE_BINARY && rest->operation == LUA_OPERATION_CONCATENATE;
        const value *operand = typed_expression(l, goes_on ? rest->left : rest);
        APPEND(l->arena, operands.list, operand);
        is_from_right |= (operand->type.kinds & (MAY(TABLE) | MAY(OBJECT))) || operand->type.values.count;
        rest = goes_on ? rest->right : NULL;
    }
    typed_move_to(l, node);
    const value **items = operands.list.items;
    const uint32_t last = operands.list.count - 1;
    if (!is_from_right) typed_check_joinable(l, items, operands.list.count);
    const value *joined = items[is_from_right ? last : 0];
    for (uint32_t i = 1; i <= last; i++)
        joined = is_from_right ? typed_concatenate(l, items[last - i], joined) : typed_concatenate(l, joined, items[i]);
    return joined;
}

static const value *unary(lowering *l, const lua_node *node) {
    const value *operand = typed_expression(l, node->left);
    typed_move_to(l, node);
    return node->operation == LUA_OPERATION_LENGTH ? typed_length_of(l, operand, false)
                                                   : typed_operate(l, node->operation, operand, operand);
}

static const value *index_of(lowering *l, const lua_node *node) {
    const value *holder = typed_expression(l, node->left), *key = typed_expression(l, node->right);
    const value *known = typed_invariant(l, node);
    typed_note_indexing(l, node);
    typed_move_to(l, node);
    if (!known) return typed_index(l, typed_read_again(l, node->left, holder), key);
    ir_block *is_present = typed_if_kind(l, holder, MAY(NIL));
    if (l->block) typed_raise_attempt(l, "index", typed_narrow(l, holder, MAY(NIL)));
    typed_open(l, is_present);
    return known;
}

static const value *evaluate(lowering *l, const lua_node *node) {
    if (is_comparison(node) || (node->kind == LUA_NODE_UNARY && node->operation == LUA_OPERATION_NOT)) {
        ir_block *yes = typed_block(l), *no = typed_block(l);
        typed_condition(l, node, yes, no);
        return typed_truth_of_branch(l, yes, no);
    }
    switch (node->kind) {
    case LUA_NODE_TRUE: return typed_of_kind(l, KIND_TRUE);
    case LUA_NODE_FALSE: return typed_of_kind(l, KIND_FALSE);
    case LUA_NODE_INTEGER: return typed_scalar(l, typed_whole(node->integer));
    case LUA_NODE_FLOAT: return typed_scalar(l, typed_real(node->number));
    case LUA_NODE_STRING: return typed_scalar(l, typed_text(l, node->text.data, node->text.size));
    case LUA_NODE_VARARG: return typed_at(l, l->extras, 0);
    case LUA_NODE_NAME:
        if (typed_invariant(l, node)) return typed_invariant(l, node);
        if (node->variable) return typed_read_variable(l, node->variable);
        typed_move_to(l, node);
        return typed_read_global(l, node->text.data);
    case LUA_NODE_INDEX: return index_of(l, node);
    case LUA_NODE_CALL:
    case LUA_NODE_METHOD_CALL: return typed_at(l, typed_call_node(l, node, 1), 0);
    case LUA_NODE_FUNCTION: return typed_make_closure(l, typed_nested_closure(l, node, NULL, false));
    case LUA_NODE_TABLE: typed_move_to(l, node); return typed_construct(l, node);
    case LUA_NODE_UNARY: return unary(l, node);
    case LUA_NODE_BINARY:
        return node->operation == LUA_OPERATION_CONCATENATE ? concatenation(l, node) : binary(l, node);
    case LUA_NODE_PARENTHESES: return typed_expression(l, node->left);
    default: return typed_of_kind(l, KIND_NIL);
    }
}

const value *typed_expression(lowering *l, const lua_node *node) {
    if (!l->block) return typed_never(l);
    l->whole->nesting++;
    value *result = chb_arena_copy(l->arena, evaluate(l, node), sizeof *result);
    l->whole->nesting--;
    result->source = node;
    return result;
}

void typed_expressions(lowering *l, const lua_nodes *nodes, uint32_t wanted, values *list) {
    FOR_EACH (i, *nodes) {
        const lua_node *node = nodes->items[i];
        const bool is_call = node->kind == LUA_NODE_CALL || node->kind == LUA_NODE_METHOD_CALL;
        if (i + 1 < nodes->count || !l->block || (!is_call && node->kind != LUA_NODE_VARARG)) {
            const value *v = typed_expression(l, node);
            APPEND(l->arena, list->list, v);
            continue;
        }
        l->whole->nesting++;
        const uint32_t more = wanted == ANY_COUNT ? wanted : wanted > i ? wanted - i : 0;
        typed_append_all(l, list, is_call ? typed_call_node(l, node, more) : l->extras);
        l->whole->nesting--;
    }
}
