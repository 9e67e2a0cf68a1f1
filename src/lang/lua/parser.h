/* What the parts of the parser share. After an error every token is the end, so each rule returns without a check. */
#ifndef CHERUB_LUA_PARSER_H
#define CHERUB_LUA_PARSER_H

#include "lang/lua/tokens.h"
#include "support/map.h"

#include <string.h>

/* A label, or a jump that has not found its label yet. */
typedef struct lua_jump {
    lua_node *node;
    uint32_t variable_count; /* that are in scope there */
    uint32_t earlier;        /* of a jump: one more than the index of the last one before it with the same name */
} lua_jump;

typedef struct lua_function_scope {
    struct lua_function_scope *outer;
    lua_node *node;
    const lua_node *loop;
    uint32_t first_variable, loop_variable_count;
    LIST(lua_jump) labels, jumps;
    chb_map visible_labels; /* by name, to the node */
    chb_map last_jumps;     /* by name, to one more than an index of `jumps` */
} lua_function_scope;

typedef struct lua_block_scope {
    uint32_t first_variable, first_label, first_jump;
} lua_block_scope;

/* The comments from `first` on that a node may have, which are known only once its line has been read. */
typedef struct lua_commented {
    lua_node *node;
    uint32_t first, end, line;
} lua_commented;

typedef struct lua_parser {
    chb_arena *arena;
    lua_chunk *chunk;
    lua_scanner scanner;
    lua_token token, next;
    bool has_next;
    uint32_t previous_line, depth;
    LIST(lua_variable *) variables; /* in scope, in all functions */
    lua_function_scope *function;
    LIST(lua_commented) commented;
    lua_token statement_start;
} lua_parser;

/* parser.c */
void lua_advance(lua_parser *p);
const lua_token *lua_peek(lua_parser *p);
bool lua_accept(lua_parser *p, const char *symbol);
void lua_expect(lua_parser *p, const char *symbol);
/* Names the opening token too, if that is on another line. */
void lua_expect_closing(lua_parser *p, const char *symbol, const lua_token *opening);
void lua_expected(lua_parser *p, const char *what);
chb_bytes lua_expect_name(lua_parser *p);
/* False after reporting that the nesting is too deep. Otherwise the caller takes one from `depth` when it is done. */
bool lua_descend(lua_parser *p);
lua_node *lua_begin_node(lua_parser *p, lua_node_kind kind, const lua_token *start);
lua_node *lua_end_node(lua_parser *p, lua_node *node);
void lua_attach_comments(lua_parser *p, lua_node *node, const lua_token *start);

static inline bool lua_token_is(const lua_token *token, const char *symbol) {
    return token->kind == LUA_TOKEN_SYMBOL && token->source.data[0] == symbol[0] &&
           token->source.size == strlen(symbol) && memcmp(token->source.data, symbol, token->source.size) == 0;
}

/* scopes.c */
/* Reads its name, and adds it to the statement. It is not in scope until lua_activate_variables. */
lua_variable *lua_declare_variable(lua_parser *p, lua_node *statement);
lua_variable *lua_add_variable(lua_parser *p, lua_node *statement, const char *name);
void lua_activate_variables(lua_parser *p, const lua_node *statement);
lua_variable *lua_use_variable(lua_parser *p, const char *name);
lua_block_scope lua_open_scope(const lua_parser *p);
void lua_close_scope(lua_parser *p, lua_block_scope scope);
/* A label at the end of its block is outside the scope of the block's variables. */
void lua_place_label(lua_parser *p, lua_node *label, lua_block_scope scope, bool ends_block);
void lua_add_jump(lua_parser *p, lua_node *jump);
void lua_open_function(lua_parser *p, lua_function_scope *scope, lua_node *function);
void lua_close_function(lua_parser *p);

/* expressions.c */
lua_node *lua_parse_expression(lua_parser *p);
void lua_parse_expressions(lua_parser *p, lua_nodes *values);
lua_node *lua_parse_suffixed(lua_parser *p);
lua_node *lua_parse_name(lua_parser *p);
/* The name after a dot or a colon, as an index of `object`. */
lua_node *lua_parse_member(lua_parser *p, lua_node *object);
/* From its parameters on. */
lua_node *lua_parse_function(lua_parser *p, const lua_token *start, bool is_method);

/* statements.c */
lua_node *lua_parse_block(lua_parser *p);

#endif
