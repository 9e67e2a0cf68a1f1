/* Calling a value of any kind. A function value is one of a known few, so each call is a choice among direct ones. */
#include "lang/lua/typed/lowering.h"

values typed_call_source(lowering *l, const void *variant, const char *name, const char *source, values arguments) {
    inference *whole = l->whole;
    closure **copy = NOTE(l, l->node, variant, closure *);
    if (!*copy) {
        /* The IR goes on using the names and texts of a syntax tree. */
        const chb_bytes text = {chb_arena_format(whole->module->arena, "%s", source), strlen(source)};
        const lua_node *body = lua_parse(whole->module->arena, name, text, whole->diagnostics)->function->body;
        *copy = typed_closure_of(whole, l->closure->file, body->values.items[0]->values.items[0], name);
        (*copy)->is_library = true;
        (*copy)->site.function = "";
        (*copy)->site.line = l->closure->is_library ? l->site->line : l->node->line;
    }
    return typed_call_closure(l, *copy, (ir_operand){0}, arguments, false);
}

static values call_symbol(lowering *l, const value *one, const symbol *named, values arguments, uint32_t wanted) {
    const bool is_last = one->source && l->node == l->tail_call && one->source == l->tail_callee;
    if (named->closure)
        return typed_call_closure(l, typed_copy_for(l, named->closure, arguments), one->parts[PART_ENVIRONMENT],
                                  arguments, is_last);
    if (named->builtin) return named->builtin(l, &(invocation){named, arguments, wanted, 0});
    if (named->source) return typed_call_source(l, named, named->name, named->source, arguments);
    if (named->type) return typed_create(l, named->type, arguments);
    if (named->functions.count)
        return typed_call_overloads(l, named->name, named->functions, arguments, named->is_virtual);
    return typed_one(l, typed_raise_attempt(l, "call", one));
}

static void call_symbols(lowering *l, merge *ways, const value *callee, values arguments, uint32_t wanted) {
    const lua_node *node = l->node;
    EACH_SYMBOL (each, callee) {
        typed_offer_all(l, ways, typed_only_first(l, call_symbol(l, each.one, each.symbol, arguments, wanted), wanted));
        l->node = node;
    }
}

static void call_table(lowering *l, merge *ways, const value *table, values arguments, uint32_t wanted) {
    const value *handler = typed_metafield(l, table, "__call");
    ir_block *other = typed_if_kind(l, handler, MAY(SYMBOL));
    call_symbols(l, ways, typed_narrow(l, handler, MAY(SYMBOL)), typed_prepend(l, table, arguments), wanted);
    if (!handler->type.kinds) typed_offer_all(l, ways, (values){.is_unknown = true});
    typed_open(l, other);
    typed_raise_attempt(l, "call", table);
}

values typed_call(lowering *l, const value *callee, values arguments, uint32_t wanted) {
    merge ways = {0};
    EACH_KIND (each, callee) {
        const chb_type *type = typed_registry_type(each.one);
        const function_list operators = type ? typed_methods_named(l, type, "opCall", "") : (function_list){0};
        if (each.kind == KIND_SYMBOL)
            call_symbols(l, &ways, each.one, arguments, wanted);
        else if (each.kind == KIND_TABLE)
            call_table(l, &ways, each.one, arguments, wanted);
        else if (type && type->kind == CHB_KIND_DELEGATE)
            typed_offer_all(l, &ways, typed_call_delegate(l, each.one, arguments));
        else if (operators.count)
            typed_offer_all(
                l, &ways, typed_call_overloads(l, type->name, operators, typed_prepend(l, each.one, arguments), true));
        else if (each.kind == KIND_OBJECT)
            call_table(l, &ways, each.one, arguments, wanted);
        else
            typed_raise_attempt(l, "call", each.one);
    }
    return typed_merge_all(l, &ways);
}

const value *typed_call_for_one(lowering *l, const value *callee, values arguments) {
    return typed_at(l, typed_call(l, callee, arguments, 1), 0);
}

static bool is_own_self(const lowering *l, const lua_node *node) {
    return node->kind == LUA_NODE_NAME && node->variable && typed_same(node->variable->name, "self") &&
           !l->closure->is_library;
}

static const value *find_method(lowering *l, const lua_node *node, const value *receiver) {
    const value *key = typed_scalar(l, typed_text(l, node->text.data, node->text.size));
    /* A dictionary's methods are no entries of it. */
    const bool is_of_dictionary = receiver->type.object == &chb_dictionary_type &&
                                  !(receiver->type.kinds & ~(MAY(OBJECT) | MAY(NIL))) &&
                                  typed_methods_named(l, &chb_dictionary_type, node->text.data, "").count;
    const value *found =
        is_of_dictionary ? typed_get_member(l, receiver, node->text.data) : typed_index(l, receiver, key);
    value *method = chb_arena_copy(l->arena, found, sizeof *method);
    method->source = chb_arena_copy(l->arena, &(lua_node){.kind = LUA_NODE_ENTRY, .text = node->text}, sizeof *node);
    const chb_type *class = receiver->type.object;
    if (class && class->guard && !is_own_self(l, node->left) && !typed_same(node->text.data, "is")) {
        ir_block *other = typed_if_kind(l, receiver, MAY(OBJECT));
        typed_emit_call(l, IR_CALL, class->guard, NULL,
                        &(ir_operand[]){typed_checked(l, receiver->parts[PART_OBJECT])}[0]);
        typed_open(l, other);
    }
    return method;
}

const value *typed_callee_of(lowering *l, const lua_node *node, values *arguments) {
    const value *callee = typed_expression(l, node->left);
    if (node->kind == LUA_NODE_METHOD_CALL) {
        typed_move_to(l, node);
        const value *receiver = callee;
        callee = find_method(l, node, receiver);
        *arguments = typed_one(l, typed_narrow(l, receiver, ~(MAY_FALSY | MAY(TRUE) | MAY_NUMBER)));
    }
    const symbol *named = typed_only_symbol(callee);
    if (named && typed_same(named->name, "setmetatable") && node->values.count)
        l->gets_metatable = node->values.items[0];
    typed_expressions(l, &node->values, ANY_COUNT, arguments);
    typed_move_to(l, node);
    return callee;
}

values typed_call_node(lowering *l, const lua_node *node, uint32_t wanted) {
    values arguments = {0};
    const value *callee = typed_callee_of(l, node, &arguments);
    if (node == l->tail_call) l->tail_callee = callee->source;
    return typed_call(l, callee, arguments, wanted);
}
