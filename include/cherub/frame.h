/* How a script waits with no thread and no second stack.
 *
 * A function that is CHB_FUNCTION_WAITS calls chb_suspend. Each script function on the way back to the scheduler then
 * saves its variables in a frame, an ordinary object, and returns. To resume, the scheduler makes its first call again:
 * each function takes back its frame and repeats the call that it was in, down to the one that waited. */
#ifndef CHERUB_FRAME_H
#define CHERUB_FRAME_H

#include <cherub/object.h>

/* Each place at which a function can wait has its own child of this class, with a field for each variable. */
typedef struct chb_frame {
    chb_object object;
    chb_object *inner; /* the frame of the function that this one called */
    uint32_t point;    /* which of its function's places it waits at */
} chb_frame;

CHB_API const chb_type chb_frame_type;

/* For a function that waits, once it knows that a scheduler's call is the innermost chb_enter. True if it is to wait
 * now, and false if this is the repeated call that ends the wait. Either way it then returns. */
CHB_API bool chb_suspend(chb_context *cx);

/* For a scheduler, after its call: the outermost frame, which it now owns; or null if the call did not wait. */
CHB_API chb_object *chb_take_frames(chb_context *cx);

/* For a scheduler, just before it repeats its call. Gives the frames back. */
static inline void chb_resume(chb_context *cx, chb_object *frames) {
    cx->frames = frames;
    cx->flow = CHB_FLOW_RESUMING;
}

/* What the compiler puts into the functions on the way. */
static inline bool chb_is_suspending(chb_context *cx) { return cx->flow == CHB_FLOW_SUSPENDING; }

static inline void chb_frame_push(chb_context *cx, chb_object *frame) {
    ((chb_frame *)frame)->inner = cx->frames;
    cx->frames = frame;
}

static inline bool chb_is_resuming(chb_context *cx) { return CHB_UNLIKELY(cx->flow == CHB_FLOW_RESUMING); }

/* Frames may have come from a file, so these two raise an exception for one that is missing or of another class. */
CHB_API chb_object *chb_frame_pop(chb_context *cx);
CHB_API void chb_frame_expect(chb_context *cx, const chb_object *frame, const chb_type *type);

CHB_API void chb_frame_refuse(chb_context *cx);

CHB_API const chb_function chb_is_suspending_function, chb_is_resuming_function, chb_frame_push_function,
    chb_frame_pop_function, chb_frame_expect_function, chb_frame_refuse_function;

#endif
