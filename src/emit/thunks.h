/* The parts of a chb_invoke, for emit_invoke_thunk and for the thunks of translated functions. */
#ifndef CHERUB_EMIT_THUNKS_H
#define CHERUB_EMIT_THUNKS_H

#include "emit/descriptors.h"

void emit_thunk_head(chb_text *out, const char *name);

/* Statements that pass `arguments` to the C expression `callee`, and store what it returns in `result`. */
void emit_thunk_call(chb_text *out, const chb_function *function, const char *callee, bool takes_context);

#endif
