/* The part of the test host that is annotated. */
#ifndef ANNOTATED_H
#define ANNOTATED_H

#include <cherub/annotations.h>
#include <cherub/runtime.h>

typedef struct CHB_STRUCT() Hit {
    CHB_PROPERTY() int32_t amount;
    CHB_PROPERTY() float force;
} Hit;

typedef struct CHB_CLASS(Blueprintable) Actor {
    chb_base base;
    CHB_PROPERTY(Serialize, Default = 7) int32_t level;
} Actor;

CHB_EVENT() int32_t Actor_Power(Actor *self);
CHB_EVENT() int32_t Actor_Echo(Actor *self);

/* Calls the script's function `Nest` again, from the host. */
CHB_FUNCTION() int32_t Reenter(chb_context *cx, int32_t depth);
/* Destroys the instance that the fixture calls `current`. */
CHB_FUNCTION() void DestroyCurrent(chb_context *cx);

#endif
