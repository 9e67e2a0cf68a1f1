/* What the passes and the C emitter know of the runtime's arrays. */
#ifndef CHERUB_IR_ARRAYS_H
#define CHERUB_IR_ARRAYS_H

#include "ir/passes.h"

#include <cherub/primitives.h>

static inline bool ir_calls_array_method(const ir_instruction *call) {
    return call->op == IR_CALL && call->callee->owner == &chb_array_type && (call->callee->flags & CHB_FUNCTION_METHOD);
}

/* Its operands are the type, and then perhaps a length, and then perhaps a value for each element. */
static inline bool ir_makes_array(const ir_instruction *call) {
    return call->op == IR_CALL &&
           (call->callee == &chb_array_unfilled_function ||
            (call->callee->owner == &chb_array_type && (call->callee->flags & CHB_FUNCTION_CONSTRUCTOR)));
}

/* Whether the instruction gives a reference to the array in this operand to nothing that outlasts it. */
bool ir_keeps_array_private(const ir_instruction *user, uint32_t operand);

/* Whether a script cannot tell an element of such an array from its copy. */
bool ir_has_simple_elements(const chb_type *array);

/* Replaces `b = claim(a)` by a move where nothing else can refer to the array in `a`. */
void ir_hand_over_arrays(const ir_pass *pass);

#endif
