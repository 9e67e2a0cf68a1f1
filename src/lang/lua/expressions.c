#include "lang/lua/parser.h"

enum { UNARY_PRECEDENCE = 11 };

static const struct {
    char symbol[4];
    uint8_t precedence;
    bool groups_right;
} operations[] = {
    [LUA_OPERATION_ADD] = {"+", 9, false},
    [LUA_OPERATION_SUBTRACT] = {"-", 9, false},
    [LUA_OPERATION_MULTIPLY] = {"*", 10, false},
    [LUA_OPERATION_DIVIDE] = {"/", 10, false},
    [LUA_OPERATION_FLOOR_DIVIDE] = {"//", 10, false},
    [LUA_OPERATION_MODULO] = {"%", 10, false},
    [LUA_OPERATION_POWER] = {"^", 12, true},
    [LUA_OPERATION_CONCATENATE] = {"..", 8, true},
    [LUA_OPERATION_BIT_AND] = {"&", 6, false},
    [LUA_OPERATION_BIT_OR] = {"|", 4, false},
    [LUA_OPERATION_BIT_XOR] = {"~", 5, false},
    [LUA_OPERATION_SHIFT_LEFT] = {"<<", 7, false},
    [LUA_OPERATION_SHIFT_RIGHT] = {">>", 7, false},
    [LUA_OPERATION_EQUAL] = {"==", 3, false},
    [LUA_OPERATION_NOT_EQUAL] = {"~=", 3, false},
    [LUA_OPERATION_LESS] = {"<", 3, false},
    [LUA_OPERATION_AT_MOST] = {"<=", 3, false},
    [LUA_OPERATION_GREATER] = {">", 3, false},
    [LUA_OPERATION_AT_LEAST] = {">=", 3, false},
    [LUA_OPERATION_AND] = {"and", 2, false},
    [LUA_OPERATION_OR] = {"or", 1, false},
    [LUA_OPERATION_NEGATE] = {"-", UNARY_PRECEDENCE, true},
    [LUA_OPERATION_NOT] = {"not", UNARY_PRECEDENCE, true},
    [LUA_OPERATION_LENGTH] = {"#", UNARY_PRECEDENCE, true},
    [LUA_OPERATION_COMPLEMENT] = {"~", UNARY_PRECEDENCE, true},
};

const char *lua_operation_symbol(lua_operation operation) { return operations[operation].symbol; }

static bool find_operation(const lua_token *token, bool is_unary, lua_operation *found) {
    const size_t end = is_unary ? CHB_COUNT(operations) : LUA_OPERATION_NEGATE;
    for (size_t i = is_unary ? LUA_OPERATION_NEGATE : 0; i < end; i++) {
        *found = (lua_operation)i;
        if (lua_token_is(token, operations[i].symbol)) return true;
    }
    return false;
}

/* Takes the present token. */
static lua_node *take_leaf(lua_parser *p, lua_node_kind kind) {
    lua_node *node = lua_begin_node(p, kind, &p->token);
    node->text = p->token.text;
    if (kind == LUA_NODE_INTEGER) node->integer = p->token.integer;
    if (kind == LUA_NODE_FLOAT) node->number = p->token.number;
    lua_advance(p);
    return lua_end_node(p, node);
}

static lua_node *parse_word(lua_parser *p, lua_node_kind kind) {
    lua_node *node = lua_begin_node(p, kind, &p->token);
    node->word_end = p->token.source.data + p->token.source.size;
    node->text = lua_expect_name(p);
    return lua_end_node(p, node);
}

lua_node *lua_parse_name(lua_parser *p) {
    lua_node *name = parse_word(p, LUA_NODE_NAME);
    name->variable = lua_use_variable(p, name->text.data);
    return name;
}

lua_node *lua_parse_member(lua_parser *p, lua_node *object) {
    lua_node *index = lua_begin_node(p, LUA_NODE_INDEX, &p->token);
    index->left = object;
    index->right = parse_word(p, LUA_NODE_STRING);
    return lua_end_node(p, index);
}

static lua_node *parse_entry(lua_parser *p) {
    const lua_token start = p->token;
    lua_node *entry = lua_begin_node(p, LUA_NODE_ENTRY, &start);
    lua_attach_comments(p, entry, &start);
    if (lua_accept(p, "[")) {
        entry->left = lua_parse_expression(p);
        lua_expect_closing(p, "]", &start);
    } else if (start.kind == LUA_TOKEN_NAME && lua_token_is(lua_peek(p), "=")) {
        entry->left = parse_word(p, LUA_NODE_STRING);
    }
    if (entry->left) lua_expect(p, "=");
    const lua_token statement_start = p->statement_start;
    if (start.line != statement_start.line) p->statement_start = start;
    entry->right = lua_parse_expression(p);
    p->statement_start = statement_start;
    return lua_end_node(p, entry);
}

static lua_node *parse_table(lua_parser *p) {
    const lua_token start = p->token;
    lua_node *table = lua_begin_node(p, LUA_NODE_TABLE, &start);
    lua_advance(p);
    while (!lua_token_is(&p->token, "}")) {
        lua_node *entry = parse_entry(p);
        APPEND(p->arena, table->values, entry);
        if (!lua_accept(p, ",") && !lua_accept(p, ";")) break;
    }
    lua_expect_closing(p, "}", &start);
    return lua_end_node(p, table);
}

lua_node *lua_parse_function(lua_parser *p, const lua_token *start, bool is_method) {
    lua_node *function = lua_begin_node(p, LUA_NODE_FUNCTION, start);
    lua_attach_comments(p, function, start->line == p->statement_start.line ? &p->statement_start : start);
    lua_function_scope scope;
    lua_open_function(p, &scope, function);
    if ((function->is_method = is_method)) lua_add_variable(p, function, "self");
    lua_expect(p, "(");
    for (bool more = !lua_token_is(&p->token, ")"); more; more = !function->is_vararg && lua_accept(p, ","))
        if (!(function->is_vararg = lua_accept(p, "..."))) lua_declare_variable(p, function);
    lua_expect(p, ")");
    lua_activate_variables(p, function);
    function->body = lua_parse_block(p);
    lua_expect_closing(p, "end", start);
    lua_close_function(p);
    return lua_end_node(p, function);
}

void lua_parse_expressions(lua_parser *p, lua_nodes *values) {
    do {
        lua_node *value = lua_parse_expression(p);
        APPEND(p->arena, *values, value);
    } while (lua_accept(p, ","));
}

static bool starts_arguments(const lua_token *token) {
    return token->kind == LUA_TOKEN_STRING || lua_token_is(token, "(") || lua_token_is(token, "{");
}

static lua_node *parse_call(lua_parser *p, const lua_token *start, lua_node *callee, bool is_method) {
    lua_node *call = lua_begin_node(p, is_method ? LUA_NODE_METHOD_CALL : LUA_NODE_CALL, start);
    call->left = callee;
    if (is_method) call->text = lua_expect_name(p);
    const lua_token opening = p->token;
    if (!starts_arguments(&opening)) {
        lua_expected(p, "the arguments of a call");
    } else if (lua_accept(p, "(")) {
        if (!lua_token_is(&p->token, ")")) lua_parse_expressions(p, &call->values);
        lua_expect_closing(p, ")", &opening);
    } else {
        lua_node *only = opening.kind == LUA_TOKEN_STRING ? take_leaf(p, LUA_NODE_STRING) : parse_table(p);
        APPEND(p->arena, call->values, only);
    }
    return lua_end_node(p, call);
}

static lua_node *parse_primary(lua_parser *p) {
    const lua_token start = p->token;
    if (start.kind == LUA_TOKEN_NAME) return lua_parse_name(p);
    if (!lua_accept(p, "(")) {
        lua_expected(p, "an expression");
        return take_leaf(p, LUA_NODE_NIL);
    }
    lua_node *group = lua_begin_node(p, LUA_NODE_PARENTHESES, &start);
    group->left = lua_parse_expression(p);
    lua_expect_closing(p, ")", &start);
    return lua_end_node(p, group);
}

lua_node *lua_parse_suffixed(lua_parser *p) {
    const lua_token start = p->token;
    for (lua_node *node = parse_primary(p);;) {
        const lua_token suffix = p->token;
        if (lua_accept(p, ".")) {
            node = lua_parse_member(p, node);
        } else if (lua_accept(p, "[")) {
            lua_node *index = lua_begin_node(p, LUA_NODE_INDEX, &p->token);
            index->left = node;
            index->right = lua_parse_expression(p);
            lua_expect_closing(p, "]", &suffix);
            node = lua_end_node(p, index);
        } else if (starts_arguments(&suffix) || lua_token_is(&suffix, ":")) {
            node = parse_call(p, &start, node, lua_accept(p, ":"));
        } else {
            return node;
        }
    }
}

static lua_node *parse_operand(lua_parser *p) {
    const lua_token start = p->token;
    if (start.kind == LUA_TOKEN_INTEGER) return take_leaf(p, LUA_NODE_INTEGER);
    if (start.kind == LUA_TOKEN_FLOAT) return take_leaf(p, LUA_NODE_FLOAT);
    if (start.kind == LUA_TOKEN_STRING) return take_leaf(p, LUA_NODE_STRING);
    if (lua_token_is(&start, "nil")) return take_leaf(p, LUA_NODE_NIL);
    if (lua_token_is(&start, "true")) return take_leaf(p, LUA_NODE_TRUE);
    if (lua_token_is(&start, "false")) return take_leaf(p, LUA_NODE_FALSE);
    if (lua_token_is(&start, "{")) return parse_table(p);
    if (lua_accept(p, "function")) return lua_parse_function(p, &start, false);
    if (!lua_token_is(&start, "...")) return lua_parse_suffixed(p);
    if (!p->function->node->is_vararg)
        lua_syntax_error(&p->scanner, start.line, start.column, "'...' is not among this function's parameters");
    return take_leaf(p, LUA_NODE_VARARG);
}

/* Takes the operators whose precedence is above `floor`. */
static lua_node *parse_above(lua_parser *p, unsigned floor) {
    if (!lua_descend(p)) return take_leaf(p, LUA_NODE_NIL);
    lua_operation operation;
    lua_node *left;
    if (find_operation(&p->token, true, &operation)) {
        left = take_leaf(p, LUA_NODE_UNARY);
        left->operation = operation;
        left->left = parse_above(p, UNARY_PRECEDENCE);
        lua_end_node(p, left);
    } else {
        left = parse_operand(p);
    }
    while (find_operation(&p->token, false, &operation) && operations[operation].precedence > floor) {
        lua_node *binary = take_leaf(p, LUA_NODE_BINARY);
        binary->operation = operation;
        binary->left = left;
        binary->right =
            parse_above(p, (unsigned)(operations[operation].precedence - operations[operation].groups_right));
        left = lua_end_node(p, binary);
    }
    p->depth--;
    return left;
}

lua_node *lua_parse_expression(lua_parser *p) { return parse_above(p, 0); }
