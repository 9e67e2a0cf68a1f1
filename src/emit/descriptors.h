/* Writes descriptors, and the `invoke` thunks of C functions, as C. */
#ifndef CHERUB_EMIT_DESCRIPTORS_H
#define CHERUB_EMIT_DESCRIPTORS_H

#include "support/text.h"

#include <cherub/descriptors.h>

/* Sizes and offsets are written as sizeof and offsetof of the `c_name`s, and other descriptors by their `symbol`. The
 * caller declares each descriptor before its first use. The callbacks are only for descriptors that lack these names.
 */
typedef struct emit_printer {
    chb_text *out;
    bool is_static; /* of the definitions */
    void *user;
    const char *(*type_address)(void *user, const chb_type *type);
    const char *(*function_address)(void *user, const chb_function *function);
    const char *(*struct_name)(void *user,
                               const chb_type *type); /* given none, the globals'; without it, they are all constants */
    const char *(*member_name)(void *user, const chb_field *field);
    /* Optional: a C initialiser for the field's default, in place of its `default_value`; or null. */
    const char *(*default_text)(void *user, const chb_field *field);
} emit_printer;

/* C expressions for the members of a function's descriptor that hold code and the module. Each may be null. */
typedef struct emit_function_links {
    const char *invoke, *invoke_each, *entry, *code, *module;
} emit_function_links;

/* Each defines the variable `name`, with its fields, parameters, lists, metadata and default values. */
void emit_type_descriptor(const emit_printer *printer, const char *name, const chb_type *type);
void emit_function_descriptor(const emit_printer *printer, const char *name, const chb_function *function,
                              emit_function_links links);
void emit_module_descriptor(const emit_printer *printer, const char *name, const chb_module *module);

/* The static initialiser of a number, a string, or a struct or array of those. */
void emit_initialiser(const emit_printer *printer, const chb_type *type, const void *value);
const char *emit_field_offset(const emit_printer *printer, const chb_field *field);

/* Defines the static chb_invoke `name`, which calls the function's `c_name`. */
void emit_invoke_thunk(chb_text *out, const char *name, const chb_function *function);

#endif
