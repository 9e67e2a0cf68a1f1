/* The value of a funcdef handle: a function, or a method with its object. It never changes. */
#ifndef CHERUB_DELEGATE_H
#define CHERUB_DELEGATE_H

#include <cherub/object.h>

typedef struct chb_delegate {
    chb_object object;
    const chb_function *function;
    chb_object *target; /* counted; null for a plain function */
} chb_delegate;

/* Like chb_call. `arguments[0]` is spare room for the target, and the signature's own follow it. Raises
 * CHB_FAULT_UNBOUND for null. */
CHB_API bool chb_delegate_call(chb_context *cx, chb_object *delegate, chb_slot *arguments, void *result);

#endif
