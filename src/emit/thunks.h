/* The parts of a chb_invoke, for emit_invoke_thunk and for the thunks of translated functions. */
#ifndef CHERUB_EMIT_THUNKS_H
#define CHERUB_EMIT_THUNKS_H

#include "emit/descriptors.h"

void emit_thunk_head(chb_text *out, const char *name);

/* Statements that pass `arguments` to the C expression `callee`, and store what it returns in `result`. */
void emit_thunk_call(chb_text *out, const chb_function *function, const char *callee, bool takes_context);

/* Whether it overrides an event that has the attribute Batched. */
bool emit_is_batched(const chb_function *function);
/* Of the chb_invoke_each for the translated function whose C name is `callee`. */
const char *emit_batch_name(chb_arena *arena, const char *callee);
void emit_batch_head(chb_text *out, const char *callee, bool is_shared);
void emit_batch(chb_text *out, const chb_function *function, const char *callee, bool is_shared);

#endif
