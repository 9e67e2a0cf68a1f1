/* Where a function can wait, and what it saves at each such point. */
#ifndef CHERUB_IR_FRAMES_H
#define CHERUB_IR_FRAMES_H

#include "ir/calls.h"

typedef struct ir_saved {
    bool is_spare, is_passed_again;
    int32_t rank;
    ir_id variable;
} ir_saved;

typedef struct ir_wait {
    ir_block *block;
    uint32_t at;
    uint32_t number;          /* of the calls before it that could wait, whether or not they do */
    LIST(ir_saved) variables; /* in the order of the frame's fields */
    chb_type *frame;
    const chb_field *has_spare; /* in a marked module, the last field: zero if another kind of build made the frame */
} ir_wait;

typedef LIST(ir_wait) ir_waits;

/* Last first. */
ir_waits ir_find_waits(const ir_pass *pass);
/* A saved frame suits it if the function's `shape`, and the variables that the code needs, are the same. */
void ir_define_frame(const ir_pass *pass, ir_wait *wait, uint64_t shape);

#endif
