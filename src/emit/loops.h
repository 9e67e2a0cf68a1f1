/* Loops that run no script code and resize no array, and what they can read once, before they start.
 *
 * A C compiler cannot do this itself: each read follows a check, and to it any store to an element may change a field.
 */
#ifndef CHERUB_EMIT_LOOPS_H
#define CHERUB_EMIT_LOOPS_H

#include "ir/observed.h"

/* A read of a place, the sum that gives an index, or else a view of an array or a string: its length and the address
 * of its elements. It gives zero where the object is null or the index is out of range, and the checks stay where they
 * were.
 */
typedef struct emit_hoist {
    const ir_operand *place;
    const ir_instruction *sum;
    bool is_text;     /* a view of the string at `place` */
    ir_id variable;   /* the array; or the variable that gets the value, if the script has one for it */
    const char *name; /* in C, once it is written */
} emit_hoist;

/* A loop that goes along an array, and can end only at `branch`. Its `poll` comes once, after that. */
typedef struct emit_sweep {
    const ir_instruction *poll, *branch;
    ir_id counter;
    const char *start; /* the C variable with the counter's first value */
} emit_sweep;

typedef LIST(const ir_block *) emit_blocks;

typedef struct emit_loop {
    struct emit_loop *outer;
    ir_id header; /* the only way in, and the first of its blocks */
    emit_blocks blocks;
    emit_sweep sweep;
    /* Each turn takes a short time, so that it need not count toward the time-out in memory. */
    bool is_light;
    LIST(emit_hoist *) hoists; /* each needs only those before it, and those of outer loops */

    chb_map written; /* by the addresses of variables and fields */
    bool writes_object_elements, writes_through_pointers, writes_strings;
    uint32_t real_store_count; /* to memory, of floating-point numbers and of values that may hold them */
} emit_loop;

typedef struct emit_loops {
    emit_loop **innermost;  /* by block; null outside such loops */
    emit_loop **set_before; /* by variable: the loop that its one assignment has moved in front of */
    chb_map hoisted;        /* from an operand to its emit_hoist */
    chb_map texts;          /* from a call that reads a string to its view */
    chb_map totals;         /* from a sum to the emit_hoist that keeps a copy of its result */
} emit_loops;

typedef enum emit_text_read { EMIT_NO_TEXT_READ, EMIT_TEXT_LENGTH, EMIT_TEXT_BYTE } emit_text_read;

/* loops.c */
emit_text_read emit_text_read_of(const ir_instruction *instruction);
emit_loops emit_find_loops(chb_arena *arena, const ir_function *function, const ir_observed *observed);
bool emit_loop_holds(const emit_loop *loop, const emit_loop *inner);

/* hoisting.c */
void emit_choose_hoists(chb_arena *arena, const ir_function *function, emit_loops *loops);
bool emit_stays(const ir_function *function, const emit_loops *loops, const emit_loop *loop, ir_id variable);
/* Null if neither the loop nor an outer one has a view of the array. Takes null. */
const emit_hoist *emit_view_in(const emit_loop *loop, ir_id array);

/* sweeps.c: needs the hoists. */
void emit_find_sweep(const ir_function *function, const emit_loops *loops, emit_loop *loop);

#endif
