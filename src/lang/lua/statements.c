#include "lang/lua/parser.h"

static bool ends_block(const lua_token *token) {
    return token->kind == LUA_TOKEN_END || lua_token_is(token, "end") || lua_token_is(token, "else") ||
           lua_token_is(token, "elseif") || lua_token_is(token, "until");
}

static void fail_at(lua_parser *p, const lua_node *node, const char *message) {
    lua_syntax_error(&p->scanner, node->line, node->column, "%s", message);
}

static lua_node *parse_statements(lua_parser *p, lua_block_scope scope);

static void add_target(lua_parser *p, lua_node *assignment, lua_node *target) {
    APPEND(p->arena, assignment->targets, target);
    if (target->kind != LUA_NODE_NAME && target->kind != LUA_NODE_INDEX)
        fail_at(p, target, "only a variable or a field can be assigned");
    if (target->kind != LUA_NODE_NAME || !target->variable) return;
    target->variable->is_assigned = true;
    if (target->variable->is_const || target->variable->is_closed)
        fail_at(p, target, chb_arena_format(p->arena, "the constant '%s' cannot be assigned", target->text.data));
}

static lua_node *parse_call_or_assignment(lua_parser *p, const lua_token *start) {
    if (start->kind != LUA_TOKEN_NAME && !lua_token_is(start, "(")) lua_expected(p, "a statement");
    lua_node *first = lua_parse_suffixed(p);
    const bool is_call = first->kind == LUA_NODE_CALL || first->kind == LUA_NODE_METHOD_CALL;
    if (!lua_token_is(&p->token, "=") && !lua_token_is(&p->token, ",")) {
        if (!is_call) lua_expected(p, "'=' or the arguments of a call");
        return first;
    }
    lua_node *assignment = lua_begin_node(p, LUA_NODE_ASSIGN, start);
    add_target(p, assignment, first);
    while (lua_accept(p, ",")) add_target(p, assignment, lua_parse_suffixed(p));
    lua_expect(p, "=");
    lua_parse_expressions(p, &assignment->values);
    return assignment;
}

static void parse_function_statement(lua_parser *p, lua_node *node, const lua_token *start) {
    lua_node *target = lua_parse_name(p);
    while (lua_accept(p, ".")) target = lua_parse_member(p, target);
    const bool is_method = lua_accept(p, ":");
    add_target(p, node, is_method ? lua_parse_member(p, target) : target);
    lua_node *function = lua_parse_function(p, start, is_method);
    APPEND(p->arena, node->values, function);
}

static void parse_variable_attribute(lua_parser *p, lua_variable *variable) {
    const lua_token word = p->token;
    const char *name = lua_expect_name(p).data;
    variable->is_const = strcmp(name, "const") == 0;
    variable->is_closed = strcmp(name, "close") == 0;
    if (!variable->is_const && !variable->is_closed)
        lua_syntax_error(&p->scanner, word.line, word.column, "a variable can be <const> or <close>, and nothing else");
    lua_expect(p, ">");
}

static void parse_local(lua_parser *p, lua_node *node, const lua_token *start) {
    (void)start;
    const lua_token second = p->token;
    if (lua_accept(p, "function")) {
        node->kind = LUA_NODE_LOCAL_FUNCTION;
        lua_declare_variable(p, node);
        lua_activate_variables(p, node);
        lua_node *function = lua_parse_function(p, &second, false);
        APPEND(p->arena, node->values, function);
    } else {
        uint32_t closed_count = 0;
        do {
            lua_variable *variable = lua_declare_variable(p, node);
            if (lua_accept(p, "<")) parse_variable_attribute(p, variable);
            closed_count += variable->is_closed;
        } while (lua_accept(p, ","));
        if (closed_count > 1) fail_at(p, node, "only one variable of a statement can be <close>");
        if (lua_accept(p, "=")) lua_parse_expressions(p, &node->values);
        lua_activate_variables(p, node);
    }
    for (uint32_t i = 0; i < node->variables.count && i < node->values.count; i++)
        node->variables.items[i]->value = node->values.items[i];
}

static void parse_if(lua_parser *p, lua_node *node, const lua_token *start) {
    lua_nodes branches = {0};
    for (lua_node *branch = node;; branch = branch->right) {
        APPEND(p->arena, branches, branch);
        branch->left = lua_parse_expression(p);
        lua_expect(p, "then");
        branch->body = lua_parse_block(p);
        const lua_token next = p->token;
        if (!lua_accept(p, "elseif")) break;
        branch->right = lua_begin_node(p, LUA_NODE_IF, &next);
    }
    if (lua_accept(p, "else")) branches.items[branches.count - 1]->right = lua_parse_block(p);
    lua_expect_closing(p, "end", start);
    while (branches.count) lua_end_node(p, branches.items[--branches.count]);
}

static void parse_loop_body(lua_parser *p, lua_node *loop, const lua_token *start, uint32_t hidden_variable_count) {
    const lua_node *outer = p->function->loop;
    const lua_block_scope scope = lua_open_scope(p);
    lua_expect(p, "do");
    p->function->loop = loop;
    p->function->loop_variable_count += hidden_variable_count;
    lua_activate_variables(p, loop);
    loop->body = lua_parse_block(p);
    lua_close_scope(p, scope);
    p->function->loop_variable_count -= hidden_variable_count;
    p->function->loop = outer;
    lua_expect_closing(p, "end", start);
}

static void parse_while(lua_parser *p, lua_node *node, const lua_token *start) {
    node->left = lua_parse_expression(p);
    parse_loop_body(p, node, start, 0);
}

static void parse_for(lua_parser *p, lua_node *node, const lua_token *start) {
    lua_declare_variable(p, node);
    if (lua_accept(p, "=")) {
        lua_parse_expressions(p, &node->values);
        if (node->values.count < 2 || node->values.count > 3)
            fail_at(p, node, "this loop needs a start and a limit, and may have a step");
    } else {
        node->kind = LUA_NODE_GENERIC_FOR;
        while (lua_accept(p, ",")) lua_declare_variable(p, node);
        if (!lua_accept(p, "in")) lua_expected(p, node->variables.count > 1 ? "'in'" : "'=' or 'in'");
        lua_parse_expressions(p, &node->values);
    }
    parse_loop_body(p, node, start, node->kind == LUA_NODE_GENERIC_FOR ? 4 : 3);
}

/* The condition sees the body's variables. */
static void parse_repeat(lua_parser *p, lua_node *node, const lua_token *start) {
    const lua_node *outer = p->function->loop;
    const lua_block_scope scope = lua_open_scope(p);
    p->function->loop = node;
    node->body = parse_statements(p, scope);
    p->function->loop = outer;
    lua_expect_closing(p, "until", start);
    node->left = lua_parse_expression(p);
    lua_close_scope(p, scope);
}

static void parse_do(lua_parser *p, lua_node *node, const lua_token *start) {
    node->values = lua_parse_block(p)->values;
    lua_expect_closing(p, "end", start);
}

static void parse_return(lua_parser *p, lua_node *node, const lua_token *start) {
    (void)start;
    if (!ends_block(&p->token) && !lua_token_is(&p->token, ";")) lua_parse_expressions(p, &node->values);
    lua_accept(p, ";");
    if (!ends_block(&p->token)) lua_expected(p, "the block to end after its 'return'");
}

static void parse_break(lua_parser *p, lua_node *node, const lua_token *start) {
    (void)start;
    if (!(node->target = p->function->loop)) fail_at(p, node, "this 'break' is not in a loop");
}

static void parse_goto(lua_parser *p, lua_node *node, const lua_token *start) {
    (void)start;
    node->text = lua_expect_name(p);
    lua_add_jump(p, node);
}

static void parse_label(lua_parser *p, lua_node *node, const lua_token *start) {
    (void)start;
    node->text = lua_expect_name(p);
    lua_expect(p, "::");
}

static lua_node *parse_statement(lua_parser *p) {
    static const struct {
        const char *first;
        lua_node_kind kind;
        void (*parse)(lua_parser *p, lua_node *node, const lua_token *start);
    } forms[] = {{"local", LUA_NODE_LOCAL, parse_local},
                 {"function", LUA_NODE_ASSIGN, parse_function_statement},
                 {"if", LUA_NODE_IF, parse_if},
                 {"while", LUA_NODE_WHILE, parse_while},
                 {"for", LUA_NODE_NUMERIC_FOR, parse_for},
                 {"repeat", LUA_NODE_REPEAT, parse_repeat},
                 {"do", LUA_NODE_BLOCK, parse_do},
                 {"return", LUA_NODE_RETURN, parse_return},
                 {"break", LUA_NODE_BREAK, parse_break},
                 {"goto", LUA_NODE_GOTO, parse_goto},
                 {"::", LUA_NODE_LABEL, parse_label}};
    const lua_token start = p->token, outer = p->statement_start;
    p->statement_start = start;
    lua_node *node = NULL;
    for (size_t i = 0; !node && i < CHB_COUNT(forms); i++)
        if (lua_accept(p, forms[i].first)) forms[i].parse(p, node = lua_begin_node(p, forms[i].kind, &start), &start);
    if (!node) node = parse_call_or_assignment(p, &start);
    p->statement_start = outer;
    lua_attach_comments(p, node, &start);
    return lua_end_node(p, node);
}

static lua_node *parse_statements(lua_parser *p, lua_block_scope scope) {
    lua_node *block = lua_begin_node(p, LUA_NODE_BLOCK, &p->token);
    if (!lua_descend(p)) return block;
    /* A run of labels is placed only once it is known whether a statement follows. */
    for (uint32_t placed = 0;;) {
        while (lua_accept(p, ";")) continue;
        const bool is_end = ends_block(&p->token);
        for (; placed < block->values.count && !lua_token_is(&p->token, "::"); placed++)
            if (block->values.items[placed]->kind == LUA_NODE_LABEL)
                lua_place_label(p, block->values.items[placed], scope, is_end && !lua_token_is(&p->token, "until"));
        if (is_end) break;
        lua_node *statement = parse_statement(p);
        APPEND(p->arena, block->values, statement);
    }
    p->depth--;
    return lua_end_node(p, block);
}

lua_node *lua_parse_block(lua_parser *p) {
    const lua_block_scope scope = lua_open_scope(p);
    lua_node *block = parse_statements(p, scope);
    lua_close_scope(p, scope);
    return block;
}
