/* Playing a timeline. Any callback may stop it, move it or change its keys. */
#include "core/tasks/timeline.h"

static chb_object *owner_behind(const chb_object *routine) {
    chb_object *target = routine ? ((const chb_delegate *)routine)->target : NULL;
    return target && (target->state & CHB_STATE_OWNER) ? target : NULL;
}

/* A door's timeline is the door's, whoever opens it. */
static chb_object *owner_of(const chb_timeline *self) {
    chb_object *owner = owner_behind(self->update);
    if (!owner) owner = owner_behind(self->finished);
    if (!owner && chb_array_length(self->events)) owner = owner_behind(timeline_key_at(self->events, 0)->routine);
    return owner;
}

static void run(chb_context *cx, chb_object *routine) {
    const chb_object *owner = owner_behind(routine);
    if (routine && !(owner && (owner->state & CHB_STATE_RETIRED)))
        chb_coroutine_start(cx, &(chb_task_desc){.delegate = routine});
}

static void jump(chb_timeline *self, int32_t time) {
    self->time = time;
    self->has_arrived = false;
    self->turn++;
}

void chb_timeline_start(chb_context *cx, chb_object *object, const chb_function *step, bool is_reversed, bool rewinds) {
    chb_timeline *self = (chb_timeline *)object;
    if (rewinds) jump(self, is_reversed ? timeline_length(self) : 0);
    self->turn += is_reversed != self->is_reversed;
    self->is_reversed = is_reversed;
    if (chb_timeline_is_playing(&self->object)) return;
    const chb_task_desc desc = {.function = step, .target = &self->object, .owner = owner_of(self)};
    chb_task *task = chb_task_create(cx, &desc, &chb_ticker_type, &chb_routine_type);
    if (!task) return;
    self->stepped_at = cx->scheduler->fine_time;
    chb_task_await_tick(cx->scheduler, task);
    chb_task_clear(cx, &self->task);
    self->task = &task->object;
}

void chb_timeline_stop(chb_context *cx, chb_object *object) {
    chb_timeline *self = (chb_timeline *)object;
    chb_object *task = self->task;
    self->task = NULL;
    self->turn++;
    chb_task_stop(cx, (chb_task *)task);
    chb_release(cx, task);
}

void chb_timeline_set_time(chb_context *cx, chb_object *object, int64_t time) {
    chb_timeline *self = (chb_timeline *)object;
    time = time < 0 ? 0 : time > timeline_length(self) ? timeline_length(self) : time;
    if (!chb_timeline_check_time(cx, &time)) return;
    jump(self, (int32_t)time);
    run(cx, self->update);
}

void chb_timeline_set_speed(chb_context *cx, chb_object *self, chb_fixed speed) {
    if (speed.raw >= 0 && speed.raw <= CHB_TIMELINE_MAX_SPEED * CHB_FIXED_ONE)
        ((chb_timeline *)self)->speed = speed;
    else
        chb_raise(cx, "A timeline's speed must be from 0 to 1000");
}

static bool goes_on(const chb_context *cx, const chb_timeline *self, uint32_t turn) {
    return !cx->failed && self->turn == turn && chb_timeline_is_playing(&self->object);
}

/* Moves to `goal` by way of each event. False if one of those took over. */
static bool travel(chb_context *cx, chb_timeline *self, int32_t goal) {
    const uint32_t turn = self->turn;
    const bool is_reversed = self->is_reversed;
    const chb_string no_track = {0};
    const uint32_t behind =
        chb_timeline_count_up_to(self->events, &no_track, self->time - (self->has_arrived == is_reversed));
    self->has_arrived = true;
    for (uint32_t i = behind - is_reversed; i < chb_array_length(self->events); i = is_reversed ? i - 1 : i + 1) {
        const timeline_key *event = timeline_key_at(self->events, i);
        if (is_reversed ? event->time < goal : event->time > goal) break;
        self->time = event->time;
        run(cx, event->routine);
        if (!goes_on(cx, self, turn)) return false;
    }
    self->time = goal;
    return true;
}

static int32_t time_left(const chb_timeline *self) {
    const int32_t left = self->is_reversed ? self->time : timeline_length(self) - self->time;
    return left > 0 ? left : 0;
}

static bool cover(chb_context *cx, chb_timeline *self, uint64_t distance) {
    if (self->time > timeline_length(self)) self->time = timeline_length(self);
    for (;;) {
        const int32_t stretch = distance < (uint32_t)time_left(self) ? (int32_t)distance : time_left(self);
        if (!travel(cx, self, self->time + (self->is_reversed ? -stretch : stretch))) return false;
        distance -= (uint32_t)stretch;
        if (!distance || !self->is_looping || timeline_length(self) <= 0) return true;
        self->time = self->is_reversed ? timeline_length(self) : 0;
        self->has_arrived = false;
    }
}

static void advance(chb_context *cx, chb_timeline *self) {
    const uint32_t turn = self->turn;
    const uint32_t elapsed = (uint32_t)(cx->scheduler->fine_time - self->stepped_at);
    const uint64_t distance = (uint64_t)elapsed * (uint32_t)self->speed.raw >> CHB_FIXED_BITS;
    self->stepped_at = cx->scheduler->fine_time;
    if (!distance) return;
    const bool is_undisturbed = cover(cx, self, distance);
    if (!cx->failed) run(cx, self->update);
    if (!is_undisturbed || !goes_on(cx, self, turn) || self->is_looping || time_left(self)) return;
    chb_timeline_stop(cx, &self->object);
    run(cx, self->finished);
}

/* A callback may drop the last reference. */
void chb_timeline_step(chb_context *cx, chb_object *self) {
    chb_retain(self);
    if (chb_timeline_is_playing(self)) advance(cx, (chb_timeline *)self);
    chb_release(cx, self);
}
