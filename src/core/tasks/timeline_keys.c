/* A timeline's keys, and the values between them. */
#include "core/tasks/timeline.h"

chb_object *chb_timeline_create(chb_context *cx, const chb_type *type, const chb_type *key_list) {
    chb_timeline *self = (chb_timeline *)chb_object_new(cx, type);
    if (!self) return NULL;
    self->speed.raw = CHB_FIXED_ONE;
    if ((self->keys = chb_array_create(cx, key_list)) && (self->events = chb_array_create(cx, key_list)))
        return &self->object;
    chb_release(cx, &self->object);
    return NULL;
}

bool chb_timeline_check_time(chb_context *cx, int64_t *time) {
    enum { HAIR = CHB_FIXED_ONE / HAIRS_PER_STEP };
    if (*time < 0 || *time > TIMELINE_LONGEST) {
        chb_raise(cx, "A timeline's times must be from 0 to 3600 seconds");
        return false;
    }
    const int64_t whole = (*time + HAIR) >> CHB_FIXED_BITS << CHB_FIXED_BITS;
    if (*time - whole < HAIR) *time = whole;
    return true;
}

uint32_t chb_timeline_count_up_to(const chb_object *keys, const chb_string *track, int32_t time) {
    uint32_t low = 0, high = chb_array_length(keys);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const timeline_key *key = timeline_key_at(keys, middle);
        const int32_t order = chb_string_equals(&key->track, track) ? 0 : chb_string_compare(&key->track, track);
        if (order ? order < 0 : key->time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Keys of one time keep the order in which they were added. */
static void insert(chb_context *cx, chb_timeline *self, chb_object *keys, const timeline_key *model) {
    timeline_key *key = (timeline_key *)chb_object_new(cx, keys->type->element);
    if (!key) return;
    chb_retain(key->routine = model->routine);
    key->track = chb_string_copy(&model->track);
    key->time = model->time;
    key->interpolation = model->interpolation;
    key->value = model->value;
    chb_array_insert_at(cx, keys, keys->type, chb_timeline_count_up_to(keys, &key->track, key->time), &key);
    if (!cx->failed && key->time > self->last_key_time) self->last_key_time = key->time;
    chb_release(cx, &key->object);
}

void chb_timeline_add_key(chb_context *cx, chb_object *object, const chb_string *track, int64_t time, tween_value value,
                          int32_t interpolation) {
    chb_timeline *self = (chb_timeline *)object;
    if (interpolation < CHB_KEYS_CONSTANT || interpolation > CHB_KEYS_SMOOTH)
        chb_raise(cx, "There is no such interpolation");
    else if (chb_timeline_check_time(cx, &time))
        insert(cx, self, self->keys,
               &(timeline_key){.track = *track, .time = (int32_t)time, .interpolation = interpolation, .value = value});
}

void chb_timeline_add_event(chb_context *cx, chb_object *object, int64_t time, chb_object *routine) {
    chb_timeline *self = (chb_timeline *)object;
    if (chb_timeline_check_time(cx, &time))
        insert(cx, self, self->events, &(timeline_key){.routine = routine, .time = (int32_t)time});
}

void chb_timeline_set_length(chb_context *cx, chb_object *object, int64_t length) {
    chb_timeline *self = (chb_timeline *)object;
    if (!chb_timeline_check_time(cx, &length)) return;
    self->length = (int32_t)length;
    self->has_length = true;
}

static void replace(chb_context *cx, chb_object **callback, chb_object *routine) {
    chb_object *replaced = *callback;
    chb_retain(*callback = routine);
    chb_release(cx, replaced);
}

void chb_timeline_on_update(chb_context *cx, chb_object *self, chb_object *routine) {
    replace(cx, &((chb_timeline *)self)->update, routine);
}

void chb_timeline_on_finished(chb_context *cx, chb_object *self, chb_object *routine) {
    replace(cx, &((chb_timeline *)self)->finished, routine);
}

void chb_timeline_clear(chb_context *cx, chb_object *object) {
    chb_timeline *self = (chb_timeline *)object;
    self->last_key_time = 0;
    self->has_length = false;
    chb_array_resize(cx, self->keys, self->keys->type, 0);
    chb_array_resize(cx, self->events, self->events->type, 0);
    chb_task_clear(cx, &self->update);
    chb_task_clear(cx, &self->finished);
}

static const timeline_key *key_of_track(const chb_object *keys, uint32_t index, const chb_string *track) {
    const timeline_key *key = index < chb_array_length(keys) ? timeline_key_at(keys, index) : NULL;
    return key && chb_string_equals(&key->track, track) ? key : NULL;
}

static int32_t share_of(int64_t part, int64_t whole) { return (int32_t)(part * TWEEN_END / whole); }

/* A track passes through a key without resting if it is smooth on both sides. `beyond` is on the other side. */
static const timeline_key *smooth_neighbour(const timeline_key *beyond, const timeline_key *key) {
    const bool is_smooth = beyond && beyond->time != key->time &&
                           (beyond->time < key->time ? beyond : key)->interpolation == CHB_KEYS_SMOOTH;
    return is_smooth ? beyond : NULL;
}

static tween_value control_point(const timeline_key *beyond, const timeline_key *key, const timeline_key *toward,
                                 timeline_handle *handle) {
    if (!beyond) return key->value;
    return handle(&beyond->value, &key->value, &toward->value,
                  share_of(toward->time - key->time, 3 * (int64_t)(toward->time - beyond->time)));
}

tween_value chb_timeline_evaluate(chb_context *cx, const chb_object *object, const chb_string *track,
                                  tween_blend *blend, timeline_handle *handle) {
    const chb_timeline *self = (const chb_timeline *)object;
    const uint32_t passed = chb_timeline_count_up_to(self->keys, track, self->time);
    const timeline_key *from = key_of_track(self->keys, passed - 1, track),
                       *to = key_of_track(self->keys, passed, track);
    if (!from && !to) {
        chb_raise_joined(cx, (const char *const[]){"The timeline has no track '", chb_string_text(track), "'", NULL});
        return (tween_value){.fixed = {{0}, {0}, {0}}};
    }
    if (!from) return to->value;
    if (!to || from->interpolation == CHB_KEYS_CONSTANT || from->time == self->time) return from->value;
    const int32_t progress = share_of(self->time - from->time, to->time - from->time);
    if (from->interpolation == CHB_KEYS_LINEAR) return blend(&from->value, &to->value, progress);
    const timeline_key *before = smooth_neighbour(key_of_track(self->keys, passed - 2, track), from),
                       *after = smooth_neighbour(key_of_track(self->keys, passed + 1, track), to);
    if (!before && !after) return blend(&from->value, &to->value, chb_smooth_progress(progress));
    tween_value points[] = {from->value, control_point(before, from, to, handle),
                            control_point(after, to, from, handle), to->value};
    /* De Casteljau's construction. */
    for (size_t count = CHB_COUNT(points); --count;)
        for (size_t i = 0; i < count; i++) points[i] = blend(&points[i], &points[i + 1], progress);
    return points[0];
}
