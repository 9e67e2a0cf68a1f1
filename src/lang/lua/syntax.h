/* The syntax tree of Lua 5.4. The parser resolves each name to its variable and each jump to its target, and refuses
 * what liblua would refuse, so a tree is always a valid chunk. */
#ifndef CHERUB_LUA_SYNTAX_H
#define CHERUB_LUA_SYNTAX_H

#include "support/diagnostics.h"
#include "support/text.h"

/* No path through a tree is longer than LUA_SYNTAX_MAX_HEIGHT, so it may be walked by recursion. */
enum { LUA_SYNTAX_MAX_NESTING = 190, LUA_SYNTAX_MAX_HEIGHT = 1000 };

/* Beside each kind are the members of lua_node that it uses. */
typedef enum lua_node_kind {
    LUA_NODE_NIL,
    LUA_NODE_TRUE,
    LUA_NODE_FALSE,
    LUA_NODE_INTEGER, /* integer */
    LUA_NODE_FLOAT,   /* number */
    LUA_NODE_STRING,  /* text, with its escapes resolved; a NUL follows it */
    LUA_NODE_VARARG,
    LUA_NODE_NAME,        /* text, and variable unless it is a global */
    LUA_NODE_INDEX,       /* left[right]; `a.b` has a STRING as its right */
    LUA_NODE_CALL,        /* left(values) */
    LUA_NODE_METHOD_CALL, /* left:text(values) */
    LUA_NODE_FUNCTION,    /* variables, is_vararg, is_method, body. A method's first variable is `self` */
    LUA_NODE_TABLE,       /* values, each an ENTRY */
    LUA_NODE_ENTRY,       /* [left] = right; `a = 1` has a STRING as its left, and an item of the list has none */
    LUA_NODE_UNARY,       /* operation left */
    LUA_NODE_BINARY,      /* left operation right */
    LUA_NODE_PARENTHESES, /* (left) */

    /* Statements. A CALL or METHOD_CALL may be one too. */
    LUA_NODE_BLOCK,          /* values, the statements; as a statement itself it is `do ... end` */
    LUA_NODE_LOCAL,          /* local variables = values */
    LUA_NODE_LOCAL_FUNCTION, /* variables, which is one, and values, which is one FUNCTION */
    LUA_NODE_ASSIGN,         /* targets = values. `function a.b:c() end` is one too, with one FUNCTION */
    LUA_NODE_IF,             /* if left then body else right; right is none, a BLOCK, or for `elseif` an IF */
    LUA_NODE_WHILE,          /* while left do body */
    LUA_NODE_REPEAT,         /* repeat body until left */
    LUA_NODE_NUMERIC_FOR,    /* for variables = values do body; there are two or three values */
    LUA_NODE_GENERIC_FOR,    /* for variables in values do body */
    LUA_NODE_RETURN,         /* values */
    LUA_NODE_BREAK,          /* target, its loop */
    LUA_NODE_GOTO,           /* text, and target, its LABEL */
    LUA_NODE_LABEL           /* text */
} lua_node_kind;

typedef enum lua_operation {
    LUA_OPERATION_ADD,
    LUA_OPERATION_SUBTRACT,
    LUA_OPERATION_MULTIPLY,
    LUA_OPERATION_DIVIDE,
    LUA_OPERATION_FLOOR_DIVIDE,
    LUA_OPERATION_MODULO,
    LUA_OPERATION_POWER,
    LUA_OPERATION_CONCATENATE,
    LUA_OPERATION_BIT_AND,
    LUA_OPERATION_BIT_OR,
    LUA_OPERATION_BIT_XOR,
    LUA_OPERATION_SHIFT_LEFT,
    LUA_OPERATION_SHIFT_RIGHT,
    LUA_OPERATION_EQUAL,
    LUA_OPERATION_NOT_EQUAL,
    LUA_OPERATION_LESS,
    LUA_OPERATION_AT_MOST,
    LUA_OPERATION_GREATER,
    LUA_OPERATION_AT_LEAST,
    LUA_OPERATION_AND,
    LUA_OPERATION_OR,
    /* The unary ones. */
    LUA_OPERATION_NEGATE,
    LUA_OPERATION_NOT,
    LUA_OPERATION_LENGTH,
    LUA_OPERATION_COMPLEMENT
} lua_operation;

typedef struct lua_node lua_node;
typedef LIST(lua_node *) lua_nodes;

/* A local variable or a parameter. */
typedef struct lua_variable {
    const char *name;
    uint32_t line, column;
    uint32_t index;            /* among all the variables of its file */
    const lua_node *function;  /* the FUNCTION that declares it */
    const lua_node *statement; /* what declares it: a LOCAL, LOCAL_FUNCTION, loop or FUNCTION */
    const lua_node *value;     /* the expression in its own position of a LOCAL or LOCAL_FUNCTION, if there is one */
    bool is_const, is_closed;  /* <const>, <close> */
    bool is_assigned;          /* after its declaration */
    bool is_captured;          /* by an inner function */
} lua_variable;

typedef struct lua_comment {
    const char *text; /* what follows the first `--`, so that an annotation starts with "-@" */
    uint32_t line, column;
    bool is_long, follows_code;
} lua_comment;

struct lua_node {
    lua_node_kind kind;
    lua_operation operation;
    uint32_t line, column; /* of its first token, but of the operator for a BINARY, and of the key for an INDEX */
    uint32_t last_line;
    uint32_t height;
    bool is_vararg, is_method;
    lua_node *left, *right, *body; /* a body is a BLOCK */
    lua_nodes targets, values;
    LIST(lua_variable *) variables;
    chb_bytes text;
    const char *word_end; /* in the source, of a NAME or of the STRING in `a.b` */
    union {
        int64_t integer;
        double number;
        lua_variable *variable;
        const lua_node *target;
    };
    /* Of a statement, an ENTRY or a FUNCTION: the comments on the lines just above it, and one that ends its line. The
     * FUNCTION that is a statement's only value has the statement's. */
    const lua_comment *comments;
    uint32_t comment_count;
};

typedef struct lua_chunk {
    const char *path;
    chb_bytes text;     /* for liblua: without a byte order mark or a `#!` line, but with the same line numbers */
    lua_node *function; /* the FUNCTION that the whole file is */
    LIST(lua_comment) comments;
    uint32_t variable_count, node_count;
} lua_chunk;

/* Null after reporting the first error. The tree lives in `arena`; `path` must outlive it. */
const lua_chunk *lua_parse(chb_arena *arena, const char *path, chb_bytes content, chb_diagnostics *diagnostics);

/* As Lua spells it. */
const char *lua_operation_symbol(lua_operation operation);
bool lua_is_keyword(const char *text, size_t size);
/* Whether it has the form of a name or a keyword. */
bool lua_is_name(const char *text);

static inline chb_location lua_locate(const lua_chunk *chunk, const lua_node *node) {
    return (chb_location){chunk->path, node->line, node->column};
}

#endif
