#include "describe.h"
#include "internal.h"

#include <cherub/runtime.h>

/* The collector takes no step here: a new cycle needs a new target too. */
chb_object *chb_delegate_create(chb_context *cx, const chb_type *type, const chb_function *function,
                                chb_object *target) {
    if (!target && function->flags & CHB_FUNCTION_METHOD) {
        chb_raise_fault(cx, CHB_FAULT_NULL);
        return NULL;
    }
    chb_delegate *delegate = (chb_delegate *)chb_object_take_memory(cx, type);
    if (!delegate) return NULL;
    delegate->function = target ? chb_type_resolve(target->type, function) : function;
    delegate->target = target;
    chb_retain(target);
    return &delegate->object;
}

CHB_NATIVE(chb_delegate_create, chb_object *, (cx, a[0].type, a[1].function, a[2].object), .name = "delegate",
           .flags = CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_CONTAINED,
           .result = {.type = &chb_object_type, .flags = CHB_HANDLE | CHB_OWNED},
           CHB_PARAMETERS({"type", &chb_type_type, 0, NULL}, {"function", &chb_function_type, 0, NULL},
                          {"target", &chb_object_type, CHB_HANDLE, NULL}));

bool chb_delegate_call(chb_context *cx, chb_object *delegate, chb_slot *arguments, void *result) {
    if (!delegate) return chb_fail(cx, CHB_FAULT_UNBOUND);
    const chb_delegate *bound = (const chb_delegate *)delegate;
    arguments[0].object = bound->target;
    return chb_call(cx, bound->function, bound->target ? arguments : arguments + 1, result);
}

void chb_raise_unbound(chb_context *cx) { chb_raise_fault(cx, CHB_FAULT_UNBOUND); }

CHB_NATIVE_VOID(chb_raise_unbound, (cx), .name = "unbound",
                .flags = CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_CONTAINED);
