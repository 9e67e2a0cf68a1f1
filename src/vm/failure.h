/* The interpreter's cold paths: from something that went wrong to the code that deals with it. */
#ifndef CHERUB_VM_FAILURE_H
#define CHERUB_VM_FAILURE_H

#include "vm/code.h"

/* The instruction that holds `word` has raised an exception. Traces it, and gives the instruction's handler. A C
 * function that promised never to fail has none, so the code goes on at `next` until it looks, as translated C does. */
CHB_COLD const vm_word *vm_fail(chb_context *cx, const vm_program *program, const vm_word *word, const vm_word *next);

/* An operand of the instruction found null, or an index out of bounds. Raises that, and goes on as vm_fail does. */
CHB_COLD const vm_word *vm_fail_check(chb_context *cx, const vm_program *program, const vm_word *word,
                                      const char *frame);

/* Does what the function would do if it failed at once, with the pending exception. */
CHB_COLD void vm_refuse_call(chb_context *cx, const vm_code *code, const chb_slot *arguments, void *result);

#endif
