/* Whether a script could tell when an object is released: through a destructor or a weak reference, of that object or
 * of anything that it holds. The references to such objects must be counted exactly as the source language says. */
#ifndef CHERUB_IR_OBSERVED_H
#define CHERUB_IR_OBSERVED_H

#include "ir/ir.h"

/* Zero says that nothing is observed. */
typedef struct ir_observed {
    chb_map types;
} ir_observed;

ir_observed ir_find_observed(const ir_module *module, chb_arena *arena);
bool ir_is_observed(const ir_observed *observed, const chb_type *type);

#endif
