/* How C spells types, numbers and text. The results are in the arena, and do not depend on the locale. */
#ifndef CHERUB_EMIT_SPELLING_H
#define CHERUB_EMIT_SPELLING_H

#include "support/text.h"

#include <cherub/descriptors.h>

/* What a variable of the type is declared as. Every object is a `chb_object *`. */
const char *emit_c_type(const chb_type *type);

/* The same for a parameter or result, which may be CHB_BY_ADDRESS. */
const char *emit_c_parameter_type(chb_arena *arena, const chb_parameter *parameter);

const char *emit_pointer_to(chb_arena *arena, const char *c_type);
const char *emit_declaration(chb_arena *arena, const char *c_type, const char *name);

/* The member of a chb_slot that holds the argument. */
const char *emit_slot_member(const chb_parameter *parameter);

/* A constant of a number type, from an integer's value or a real number's bits. It binds as tightly as a cast. */
const char *emit_number(chb_arena *arena, const chb_type *type, uint64_t bits);

/* The same for a static initialiser, from the number in memory. A NaN loses its sign and payload. */
const char *emit_stored_number(chb_arena *arena, const chb_type *type, const void *value);

/* A `const char *` to the bytes and a final NUL. One that is too long for a literal is only for file scope. */
const char *emit_string_literal(chb_arena *arena, chb_bytes bytes);
const char *emit_quoted(chb_arena *arena, const char *text);

/* The static initialiser of a constant chb_string. */
const char *emit_string_initialiser(chb_arena *arena, chb_bytes bytes);

/* Text that cannot end a comment or start a line. */
const char *emit_comment_text(chb_arena *arena, const char *text);

#endif
