#include "lang/lua/parser.h"

enum { MAX_FILE_MEGABYTES = 16, MAX_QUOTED = 40 };

const lua_token *lua_peek(lua_parser *p) {
    if (!p->has_next) p->next = lua_scan(&p->scanner);
    p->has_next = true;
    return &p->next;
}

void lua_advance(lua_parser *p) {
    p->previous_line = p->has_next ? p->token.line : p->scanner.line;
    p->token = *lua_peek(p);
    p->has_next = false;
    if (p->scanner.has_failed) p->token.kind = LUA_TOKEN_END;
}

bool lua_accept(lua_parser *p, const char *symbol) {
    if (!lua_token_is(&p->token, symbol)) return false;
    lua_advance(p);
    return true;
}

void lua_expected(lua_parser *p, const char *what) {
    const lua_token *token = &p->token;
    const size_t size = token->source.size < MAX_QUOTED ? token->source.size : MAX_QUOTED;
    const char *found = token->kind == LUA_TOKEN_END ? "the end of the file"
                        : token->kind == LUA_TOKEN_STRING
                            ? "a string"
                            : chb_arena_format(p->arena, "'%.*s'", (int)size, token->source.data);
    lua_syntax_error(&p->scanner, token->line, token->column, "expected %s, but found %s", what, found);
    p->token.kind = LUA_TOKEN_END;
}

void lua_expect(lua_parser *p, const char *symbol) {
    if (!lua_accept(p, symbol)) lua_expected(p, chb_arena_format(p->arena, "'%s'", symbol));
}

void lua_expect_closing(lua_parser *p, const char *symbol, const lua_token *opening) {
    if (opening->line == p->token.line || lua_token_is(&p->token, symbol))
        lua_expect(p, symbol);
    else
        lua_expected(p, chb_arena_format(p->arena, "'%s' to close the '%.*s' of line %u", symbol,
                                         (int)opening->source.size, opening->source.data, opening->line));
}

chb_bytes lua_expect_name(lua_parser *p) {
    const chb_bytes name = p->token.source;
    if (p->token.kind != LUA_TOKEN_NAME) lua_expected(p, "a name");
    lua_advance(p);
    return (chb_bytes){chb_arena_text(p->arena, name.data, name.size), name.size};
}

bool lua_descend(lua_parser *p) {
    if (p->depth < LUA_SYNTAX_MAX_NESTING) return ++p->depth;
    lua_syntax_error(&p->scanner, p->token.line, p->token.column, "this is nested more than %d levels deep",
                     LUA_SYNTAX_MAX_NESTING);
    p->token.kind = LUA_TOKEN_END;
    return false;
}

lua_node *lua_begin_node(lua_parser *p, lua_node_kind kind, const lua_token *start) {
    lua_node *node = NEW(p->arena, lua_node);
    *node = (lua_node){.kind = kind, .line = start->line, .column = start->column};
    p->chunk->node_count++;
    return node;
}

static void stand_above(lua_node *node, const lua_node *child) {
    if (child && child->height >= node->height) node->height = child->height + 1;
}

lua_node *lua_end_node(lua_parser *p, lua_node *node) {
    node->last_line = p->previous_line;
    stand_above(node, node->left);
    stand_above(node, node->right);
    stand_above(node, node->body);
    FOR_EACH (i, node->targets) stand_above(node, node->targets.items[i]);
    FOR_EACH (i, node->values) stand_above(node, node->values.items[i]);
    if (node->height >= LUA_SYNTAX_MAX_HEIGHT)
        lua_syntax_error(&p->scanner, node->line, node->column,
                         "this chains more than %d operators, calls or branches; split it", LUA_SYNTAX_MAX_HEIGHT);
    return node;
}

void lua_attach_comments(lua_parser *p, lua_node *node, const lua_token *start) {
    APPEND(p->arena, p->commented, (lua_commented){node, start->first_comment, start->comment_end, start->line});
}

static void settle_comments(const lua_chunk *chunk, lua_commented commented) {
    const lua_comment *comments = chunk->comments.items;
    uint32_t first = commented.end, end = commented.end;
    for (uint32_t line = commented.line; first > commented.first; first--) {
        const lua_comment *above = &comments[first - 1];
        if (above->follows_code || above->line + 1 < line) break;
        line = above->line;
    }
    if (end < chunk->comments.count && comments[end].line == commented.line) end++;
    commented.node->comment_count = end - first;
    if (end > first) commented.node->comments = comments + first;
}

const lua_chunk *lua_parse(chb_arena *arena, const char *path, chb_bytes content, chb_diagnostics *diagnostics) {
    if (content.size > (size_t)MAX_FILE_MEGABYTES << 20) {
        chb_diagnose_error(diagnostics, (chb_location){.file = path}, "it is larger than %d MB", MAX_FILE_MEGABYTES);
        return NULL;
    }
    lua_chunk *chunk = NEW(arena, lua_chunk);
    chunk->path = path;
    lua_parser p = {.arena = arena, .chunk = chunk, .scanner = lua_start_scanning(arena, chunk, content, diagnostics)};
    lua_advance(&p);
    lua_node *function = chunk->function = lua_begin_node(&p, LUA_NODE_FUNCTION, &(lua_token){.line = 1, .column = 1});
    function->is_vararg = true;
    lua_function_scope scope;
    lua_open_function(&p, &scope, function);
    function->body = lua_parse_block(&p);
    if (p.token.kind != LUA_TOKEN_END) lua_expected(&p, "the end of the file");
    lua_close_function(&p);
    lua_end_node(&p, function);
    if (p.scanner.has_failed) return NULL;
    FOR_EACH (i, p.commented) settle_comments(chunk, p.commented.items[i]);
    return chunk;
}
