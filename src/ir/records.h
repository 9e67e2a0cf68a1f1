/* Script classes as values. Their copies are written out field by field, so that neither the copy nor the original need
 * be on the heap. */
#ifndef CHERUB_IR_RECORDS_H
#define CHERUB_IR_RECORDS_H

#include "ir/calls.h"

/* Whether the field holds an object that belongs to its holder. */
static inline bool ir_is_embedded(const chb_field *field) {
    return chb_type_is_object(field->type) && field->type->kind != CHB_KIND_DELEGATE && !(field->flags & CHB_HANDLE);
}

/* Whether assigning an object of exactly this type only assigns a few fields, of its own and of the objects in it. */
bool ir_is_assigned_simply(const ir_pass *pass, const chb_type *type);

/* Sets CHB_TYPE_RECORD in the whole program. */
void ir_find_records(const ir_pass *all);
void ir_expand_copies(const ir_pass *pass);

#endif
