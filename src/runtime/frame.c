#include "describe.h"

#include <cherub/frame.h>
#include <cherub/primitives.h>

static const chb_field frame_fields[] = {
    {.name = "inner",
     .owner = &chb_frame_type,
     .type = &chb_frame_type,
     .flags = CHB_HANDLE,
     .offset = offsetof(chb_frame, inner)},
    {.name = "point", .owner = &chb_frame_type, .type = &chb_uint32_type, .offset = offsetof(chb_frame, point)}};

const chb_type chb_frame_type = {.kind = CHB_KIND_CLASS,
                                 .size = sizeof(chb_frame),
                                 .alignment = _Alignof(chb_frame),
                                 .name = "frame",
                                 .c_name = "chb_frame",
                                 .symbol = CHB_SYMBOL(chb_frame_type),
                                 .fields = frame_fields,
                                 .field_count = CHB_COUNT(frame_fields)};

/* An exception on the way up or down ends the wait, and leaves frames behind. */
static void release_abandoned(chb_context *cx) {
    chb_object *abandoned = cx->frames;
    cx->frames = NULL;
    chb_release(cx, abandoned);
}

bool chb_suspend(chb_context *cx) {
    bool wakes = cx->flow == CHB_FLOW_RESUMING;
    cx->flow = CHB_FLOW_RUNNING;
    release_abandoned(cx);
    if (!wakes) cx->flow = CHB_FLOW_SUSPENDING;
    return !wakes;
}

chb_object *chb_take_frames(chb_context *cx) {
    chb_object *frames = chb_is_suspending(cx) ? cx->frames : NULL;
    if (frames) cx->frames = NULL;
    cx->flow = CHB_FLOW_RUNNING;
    release_abandoned(cx);
    return frames;
}

void chb_frame_expect(chb_context *cx, const chb_object *frame, const chb_type *type) {
    if (!frame || frame->type != type) chb_raise(cx, "The saved game has a coroutine that does not match its code");
}

chb_object *chb_frame_pop(chb_context *cx) {
    chb_frame *frame = (chb_frame *)cx->frames;
    if (!frame) {
        chb_frame_expect(cx, NULL, &chb_frame_type);
        return NULL;
    }
    cx->frames = frame->inner;
    frame->inner = NULL;
    return &frame->object;
}

void chb_frame_refuse(chb_context *cx) { chb_raise(cx, "A function that returns a reference cannot wait"); }

enum { CHECK = CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_CONTAINED, BOOKKEEPING = CHECK | CHB_FUNCTION_NEVER_FAILS };

CHB_NATIVE(chb_is_resuming, bool, (cx), .name = "is resuming", .flags = BOOKKEEPING,
           .result = {.type = &chb_bool_type});
CHB_NATIVE(chb_is_suspending, bool, (cx), .name = "is suspending", .flags = BOOKKEEPING,
           .result = {.type = &chb_bool_type});
CHB_NATIVE_VOID(chb_frame_push, (cx, a[0].object), .name = "push frame", .flags = BOOKKEEPING,
                CHB_PARAMETERS({"frame", &chb_frame_type, CHB_OWNED, NULL}));
CHB_NATIVE(chb_frame_pop, chb_object *, (cx), .name = "pop frame", .flags = CHECK,
           .result = {.type = &chb_frame_type, .flags = CHB_HANDLE | CHB_OWNED});
CHB_NATIVE_VOID(chb_frame_expect, (cx, a[0].object, a[1].type), .name = "expect frame", .flags = CHECK,
                CHB_PARAMETERS({"frame", &chb_frame_type, CHB_HANDLE, NULL}, {"type", &chb_type_type, 0, NULL}));
CHB_NATIVE_VOID(chb_frame_refuse, (cx), .name = "refuse to wait", .flags = CHECK);
