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

/* As chb_report_exception, after a task or an event. The time and the stack belong to the host's whole call, so if
 * either ran out under a script, the exception stays pending and stops that script too. */
CHB_API void chb_report_callback_exception(chb_context *cx);

#endif
