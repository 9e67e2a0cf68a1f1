/* What the files of the timelines share. Only timeline_class.h knows a kind of number. */
#ifndef CHERUB_CORE_TASKS_TIMELINE_H
#define CHERUB_CORE_TASKS_TIMELINE_H

#include "core/tasks/scheduler.h"

#include <cherub/array.h>
#include <cherub/timeline.h>

enum {
    TIMELINE_SECOND = CHB_STEPS_PER_SECOND * CHB_FIXED_ONE,
    TIMELINE_LONGEST = CHB_TIMELINE_MAX_SECONDS * TIMELINE_SECOND
};

/* Of a track or an event. It never changes, so the copies of a timeline share it. */
typedef struct timeline_key {
    chb_object object;
    chb_object *routine;
    chb_string track;
    int32_t time, interpolation;
    tween_value value;
} timeline_key;

static inline const timeline_key *timeline_key_at(const chb_object *keys, uint32_t index) {
    return ((const timeline_key *const *)((const chb_array *)keys)->items)[index];
}

static inline int32_t timeline_length(const chb_timeline *self) {
    return self->has_length ? self->length : self->last_key_time;
}

/* timeline_keys.c */

chb_object *chb_timeline_create(chb_context *cx, const chb_type *type, const chb_type *key_list);
/* False, with an exception pending, if the time is out of range. One within a hair of a whole step becomes that. */
bool chb_timeline_check_time(chb_context *cx, int64_t *time);
/* How many of the keys come before that place, or at it. */
uint32_t chb_timeline_count_up_to(const chb_object *keys, const chb_string *track, int32_t time);
void chb_timeline_add_key(chb_context *cx, chb_object *self, const chb_string *track, int64_t time, tween_value value,
                          int32_t interpolation);
void chb_timeline_add_event(chb_context *cx, chb_object *self, int64_t time, chb_object *routine);
void chb_timeline_set_length(chb_context *cx, chb_object *self, int64_t length);
/* The control point of a Bézier curve at `key`, on its way to `next`. It is off the key by that `share` of the way from
 * `previous` to `next`, which is under a third, or by less if the curve would then overshoot on either side. */
typedef tween_value timeline_handle(const tween_value *previous, const tween_value *key, const tween_value *next,
                                    int32_t share);
tween_value chb_timeline_evaluate(chb_context *cx, const chb_object *self, const chb_string *track, tween_blend *blend,
                                  timeline_handle *handle);

/* timeline_play.c */

/* `step` is the descriptor of chb_timeline_step in its class. */
void chb_timeline_start(chb_context *cx, chb_object *self, const chb_function *step, bool is_reversed, bool rewinds);
void chb_timeline_set_time(chb_context *cx, chb_object *self, int64_t time);
void chb_timeline_set_speed(chb_context *cx, chb_object *self, chb_fixed speed);

#endif
