/* The state of writing one function, which the files named below share. */
#ifndef CHERUB_EMIT_BODY_H
#define CHERUB_EMIT_BODY_H

#include "emit/loops.h"
#include "emit/spelling.h"
#include "emit/unit.h"

typedef struct emit_variable {
    const char *name; /* from its first mention */
    bool is_read;
    bool is_folded;                    /* its one use is written as the expression that defines it... */
    const char *expression;            /* ...which is this */
    const ir_instruction *local_array; /* the call that makes its array, if that is on C's stack */
    bool may_grow;                     /* of such an array */
} emit_variable;

typedef struct emit_labels {
    bool is_target, is_handler;
} emit_labels;

/* The table of a function's sites, which all its levels share. */
typedef struct emit_sites {
    const char *name;
    LIST(const chb_site *) list;
    chb_map numbers;
} emit_sites;

typedef struct emit_body {
    emit_unit *unit;
    chb_arena *arena;
    const ir_function *function;
    emit_scope scope;
    emit_variable *variables;
    emit_labels *labels; /* by block */
    uint32_t temporary_count;
    bool uses_globals, counts_turns;
    chb_text declarations, code;

    emit_loops loops;
    const ir_block *block; /* that is being written */
    emit_loop *loop;       /* of that block */

    /* A small function that calls itself is written several times. Only level 0 looks at the stack and the clock. */
    const char *own_callee; /* the next level */
    uint32_t level;

    emit_sites *sites;
    bool can_fail;

    const chb_site *site;  /* of the statements that are being written */
    chb_site counted_site; /* the file and line that the C compiler takes the last line of `code` for */
    size_t line_start;
    bool can_extend_line;
} emit_body;

#define TEXT(body, ...) chb_arena_format((body)->arena, __VA_ARGS__)

/* function.c */

/* Writes the function, which emit_use_body gave to `unit`, into its symbol's `code`. */
void emit_function(emit_unit *unit, const ir_function *function);
uint32_t emit_site_number(chb_arena *arena, emit_sites *sites, const chb_site *site);

/* local_arrays.c */

void emit_find_local_arrays(emit_body *body);
bool emit_is_local_array(const emit_body *body, const ir_operand *place);
void emit_local_array(emit_body *body, const ir_instruction *call);
void emit_end_of_local_array(emit_body *body, const ir_operand *place);

/* body.c */

/* Takes a body with only `unit`, `function`, `sites` and the level set. */
const char *emit_definition(emit_body *body, const char *storage, const char *name);
/* The statements of one line of script share a line of C while they fit. */
void emit_statement(emit_body *body, const char *format, ...) CHB_PRINTF(2, 3);
/* A line of its own, for what takes no time and so needs no #line. */
void emit_plain_line(emit_body *body, const char *text);
/* Of a target of the block that is being written. */
const char *emit_label(const emit_body *body, const ir_block *target);
/* The last two arguments of CHB_FAIL_IF and its kin. */
const char *emit_failure_exit(emit_body *body, const ir_instruction *instruction);
/* Goes to the instruction's handler, if it has one, when the C condition says that an exception is pending. */
void emit_unwind_if(emit_body *body, const ir_instruction *instruction, const char *condition);
const char *emit_temporary(emit_body *body, const char *c_type, const char *name);

/* operands.c: every expression binds as tightly as a cast. */

const char *emit_variable_name(emit_body *body, ir_id variable);
/* The operand as a `type`, which for an integer may differ from its own. */
const char *emit_value(emit_body *body, const ir_operand *operand, const chb_type *type);
const char *emit_index(emit_body *body, const ir_operand *element);
/* The C variable with a view of the array, or null. */
const char *emit_view(const emit_body *body, const ir_operand *array);
/* An address that converts to a pointer to `type`. */
const char *emit_address(emit_body *body, const ir_operand *operand, const chb_type *type);
const char *emit_place(emit_body *body, const ir_operand *operand);
/* What stands before a value that is to be stored in the place. */
const char *emit_assignment(emit_body *body, const ir_operand *result);
const char *emit_zero(emit_body *body, const chb_type *type);
/* Moves a taken operand into a temporary, and gives that. */
const char *emit_take(emit_body *body, const ir_operand *operand);
void emit_clear(emit_body *body, const ir_operand *operand);
bool emit_is_pointer(const emit_body *body, const ir_operand *operand);
/* Without the parentheses around the whole of it. */
const char *emit_bare(emit_body *body, const char *expression);

/* expressions.c */

/* Whether the instruction only computes its result, and cannot fail. */
bool emit_is_expression(const ir_instruction *instruction);
const char *emit_expression(emit_body *body, const ir_instruction *instruction);
const char *emit_condition(emit_body *body, const ir_instruction *instruction, ir_condition condition);
void emit_checked_arithmetic(emit_body *body, const ir_instruction *instruction);

/* folding.c */
void emit_choose_folds(emit_body *body);

/* preheaders.c */
void emit_preheader(emit_body *body);

/* checks.c */
void emit_check(emit_body *body, const ir_instruction *check);
void emit_poll(emit_body *body, const ir_instruction *poll);
void emit_end_of_sweep(emit_body *body);

/* calls.c */
const char *emit_pure_call(emit_body *body, const ir_instruction *call);
void emit_call(emit_body *body, const ir_instruction *call);

/* statements.c */
void emit_instruction(emit_body *body, const ir_instruction *instruction, const ir_block *next);

#endif
