/* Calls from the host's own C into scripts: through a callback's user data, and through an event. */
#include "internal.h"

#include <cherub/binding.h>

chb_callback *chb_callback_keep(chb_context *cx, chb_object *delegate) {
    if (!delegate) chb_raise_fault(cx, CHB_FAULT_UNBOUND);
    chb_callback *callback = cx->failed ? NULL : chb_allocate(cx, sizeof *callback);
    if (!callback) return NULL;
    chb_callback **first = &chb_runtime_of(cx)->callbacks;
    *callback = (chb_callback){cx, delegate, *first, first};
    if (*first) (*first)->link = &callback->next;
    chb_retain(delegate);
    return *first = callback;
}

void chb_callback_release(void *callback) {
    if (!callback) return;
    const chb_callback kept = *(chb_callback *)callback;
    if (!kept.link) return;
    *kept.link = kept.next;
    if (kept.next) kept.next->link = kept.link;
    chb_free(kept.context, callback, sizeof kept);
    chb_release(kept.context, kept.delegate);
}

/* The records stay, without their delegates, since a destructor may yet have the host call or release one. */
bool chb_release_callbacks(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    const bool had_any = runtime->callbacks;
    for (chb_callback *callback; (callback = runtime->callbacks);) {
        chb_object *delegate = callback->delegate;
        runtime->callbacks = callback->next;
        if (callback->next) callback->next->link = &runtime->callbacks;
        *callback = (chb_callback){.context = cx, .next = runtime->ended_callbacks};
        runtime->ended_callbacks = callback;
        chb_release(cx, delegate);
    }
    return had_any;
}

void chb_free_ended_callbacks(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    for (chb_callback *callback; (callback = runtime->ended_callbacks); chb_free(cx, callback, sizeof *callback))
        runtime->ended_callbacks = callback->next;
}

static bool finish_call(chb_context *cx) {
    const bool succeeded = !cx->failed;
    if (!succeeded && !cx->call_depth) chb_report_exception(cx);
    return succeeded;
}

bool chb_callback_call(const chb_callback *callback, chb_slot *arguments, void *result) {
    chb_context *cx = callback->context;
    chb_object *delegate = callback->delegate;
    chb_retain(delegate);
    chb_delegate_call(cx, delegate, arguments, result);
    chb_release(cx, delegate);
    return finish_call(cx);
}

bool chb_dispatch(chb_context *cx, const chb_function *method, const chb_slot *arguments, void *result) {
    const chb_object *self = arguments[0].object;
    if (self)
        chb_call(cx, chb_type_resolve(self->type, method), arguments, result);
    else
        chb_raise_fault(cx, CHB_FAULT_NULL);
    return finish_call(cx);
}
