/* What the whole program says about the class of an object, and so about the target of a virtual call. */
#ifndef CHERUB_EMIT_DISPATCH_H
#define CHERUB_EMIT_DISPATCH_H

#include "emit/unit.h"

typedef LIST(const chb_type *) emit_classes;

typedef struct emit_dispatch {
    bool stays_in_module; /* every target has a body, and so an `entry` */
    bool has_fixed_slot;  /* `slot` is the method's place in every receiver's vtable */
    uint32_t slot;
    /* If there are few receivers: the most common target, and the classes that have another. */
    const ir_function *usual_target;
    emit_classes exceptions;
} emit_dispatch;

void emit_find_receivers(emit_program *program);

/* The classes that an object of the module's own class or interface can have. */
const emit_classes *emit_receivers_of(emit_program *program, const chb_type *type);

const emit_dispatch *emit_dispatch_of(emit_program *program, const chb_function *method);

#endif
