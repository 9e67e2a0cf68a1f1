/* Calling one method on many objects in one loop, into which a C compiler can inline it: see `invoke_each`. */
#ifndef CHERUB_BATCH_H
#define CHERUB_BATCH_H

#include <cherub/context.h>

/* The loop runs within the caller's chb_enter, with the method's module running. It takes `receivers` in order from
 * `next`, which is not null, and passes over nulls. It leaves `next` at the first that it did not take, and stops
 * early at an object of another class, or after a call that has left something for the caller to do. */
struct chb_batch {
    chb_object *const *receivers; /* lent */
    size_t next, end;
    bool is_interrupted; /* set by whatever moves `receivers`, or needs the caller for any other reason */
};

enum { CHB_BATCH_LOOK_AHEAD = 48 };

/* Each call has a time-out of its own, so one that has read the clock is the last. */
static inline bool chb_batch_goes_on(chb_context *cx, const chb_batch *batch) {
    if (cx->failed) return false; /* on its own, since an inlined call has just tested it */
    if (CHB_UNLIKELY(batch->is_interrupted | cx->postponed_count | cx->deadline)) return false;
    cx->fuel = CHB_FUEL;
    return true;
}

/* Asks for the memory of a later object. */
static inline void chb_batch_look_ahead(chb_object *const *receivers, size_t next, size_t end) {
    if (next + CHB_BATCH_LOOK_AHEAD < end) CHB_PREFETCH(receivers[next + CHB_BATCH_LOOK_AHEAD]);
}

/* Runs the statement `call` for each `receiver`. */
#define CHB_RUN_BATCH(cx, batch, receiver, call)                             \
    do {                                                                     \
        chb_object *const *receivers = (batch)->receivers;                   \
        size_t next = (batch)->next, end = (batch)->end;                     \
        const chb_type *type = receivers[next]->type;                        \
        while (next < end) {                                                 \
            chb_batch_look_ahead(receivers, next, end);                      \
            (receiver) = receivers[next];                                    \
            if (CHB_UNLIKELY((receiver) && (receiver)->type != type)) break; \
            next++;                                                          \
            if (CHB_UNLIKELY(!(receiver))) continue;                         \
            (cx)->owner = (receiver);                                        \
            call;                                                            \
            if (!chb_batch_goes_on(cx, batch)) break;                        \
        }                                                                    \
        (batch)->next = next;                                                \
    } while (0)

#endif
