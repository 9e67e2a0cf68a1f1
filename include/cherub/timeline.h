/* Timelines: keyframed tracks and events that play on the scheduler's clock. docs/timelines.md is the guide.
 *
 * A timeline is a counted object. What depends on the kind of number ends with `_float` or `_fixed`, and a timeline
 * is used with the kind that created it. A function that is misused raises a script exception. */
#ifndef CHERUB_TIMELINE_H
#define CHERUB_TIMELINE_H

#include <cherub/string.h>
#include <cherub/tasks.h>

enum { CHB_TIMELINE_MAX_SECONDS = 3600, CHB_TIMELINE_MAX_SPEED = 1000 };

/* How a track goes from one key to the next. */
typedef enum chb_interpolation { CHB_KEYS_CONSTANT, CHB_KEYS_LINEAR, CHB_KEYS_SMOOTH } chb_interpolation;

/* Its members are private. Times are sixtieths of a second, with CHB_FIXED_BITS more places. */
typedef struct chb_timeline {
    chb_object object;
    chb_object *keys, *events; /* arrays of keys, in the order of their tracks' names and then of their times */
    chb_object *update, *finished;
    chb_object *task;
    uint64_t stepped_at; /* on the scheduler's clock */
    int32_t time, last_key_time, length;
    chb_fixed speed;
    uint32_t turn; /* it changes when a callback takes over from the step that is running */
    bool has_length, is_looping, is_reversed;
    bool has_arrived; /* by playing, so the events at `time` have run */
} chb_timeline;

/* Removes the keys, events, callbacks and length. The time stays, and a timeline that is playing goes on. */
CHB_API void chb_timeline_clear(chb_context *cx, chb_object *self);

/* Each takes a delegate `void ()` or null, which will run as a coroutine. */
CHB_API void chb_timeline_on_update(chb_context *cx, chb_object *self, chb_object *routine);
CHB_API void chb_timeline_on_finished(chb_context *cx, chb_object *self, chb_object *routine);

CHB_API void chb_timeline_stop(chb_context *cx, chb_object *self);

static inline bool chb_timeline_is_playing(const chb_object *self) {
    return chb_task_is_running((const chb_task *)((const chb_timeline *)self)->task);
}
static inline bool chb_timeline_is_reversed(const chb_object *self) {
    return ((const chb_timeline *)self)->is_reversed;
}
static inline bool chb_timeline_is_looping(const chb_object *self) { return ((const chb_timeline *)self)->is_looping; }
static inline void chb_timeline_set_looping(chb_object *self, bool is_looping) {
    ((chb_timeline *)self)->is_looping = is_looping;
}

/* For the scheduler: moves it on by the time that has passed. */
CHB_API void chb_timeline_step(chb_context *cx, chb_object *self);

CHB_API const chb_type chb_interpolation_type;

#define CHB_DECLARE_TIMELINE(S, T, V)                                                                                 \
    CHB_API chb_object *chb_timeline_create_##S(chb_context *cx);                                                     \
    CHB_API void chb_timeline_add_number_##S(chb_context *cx, chb_object *self, const chb_string *track, T time,      \
                                             T value, int32_t interpolation);                                         \
    CHB_API void chb_timeline_add_vector_##S(chb_context *cx, chb_object *self, const chb_string *track, T time,      \
                                             V value, int32_t interpolation);                                         \
    CHB_API void chb_timeline_add_event_##S(chb_context *cx, chb_object *self, T time, chb_object *routine);          \
    CHB_API void chb_timeline_play_##S(chb_context *cx, chb_object *self);                                            \
    CHB_API void chb_timeline_play_from_start_##S(chb_context *cx, chb_object *self);                                 \
    CHB_API void chb_timeline_reverse_##S(chb_context *cx, chb_object *self);                                         \
    CHB_API void chb_timeline_reverse_from_end_##S(chb_context *cx, chb_object *self);                                \
    CHB_API T chb_timeline_number_##S(chb_context *cx, const chb_object *self, const chb_string *track);              \
    CHB_API V chb_timeline_vector_##S(chb_context *cx, const chb_object *self, const chb_string *track);              \
    CHB_API T chb_timeline_get_time_##S(const chb_object *self);                                                      \
    CHB_API void chb_timeline_set_time_##S(chb_context *cx, chb_object *self, T time);                                \
    CHB_API T chb_timeline_get_length_##S(const chb_object *self);                                                    \
    CHB_API void chb_timeline_set_length_##S(chb_context *cx, chb_object *self, T length);                            \
    CHB_API T chb_timeline_get_speed_##S(const chb_object *self);                                                     \
    CHB_API void chb_timeline_set_speed_##S(chb_context *cx, chb_object *self, T speed);                              \
    CHB_API const chb_type chb_timeline_##S##_type;                                                                   \
    CHB_API const chb_function chb_timeline_create_##S##_function, chb_timeline_add_number_##S##_function,            \
        chb_timeline_add_vector_##S##_function, chb_timeline_add_event_##S##_function,                                \
        chb_timeline_number_##S##_function, chb_timeline_vector_##S##_function, chb_timeline_get_time_##S##_function, \
        chb_timeline_set_time_##S##_function, chb_timeline_get_length_##S##_function,                                 \
        chb_timeline_set_length_##S##_function, chb_timeline_get_speed_##S##_function,                                \
        chb_timeline_set_speed_##S##_function, chb_timeline_clear_##S##_function,                                     \
        chb_timeline_on_update_##S##_function, chb_timeline_on_finished_##S##_function,                               \
        chb_timeline_play_##S##_function, chb_timeline_play_from_start_##S##_function,                                \
        chb_timeline_reverse_##S##_function, chb_timeline_reverse_from_end_##S##_function,                            \
        chb_timeline_stop_##S##_function, chb_timeline_is_playing_##S##_function,                                     \
        chb_timeline_is_reversed_##S##_function, chb_timeline_is_looping_##S##_function,                              \
        chb_timeline_set_looping_##S##_function, chb_timeline_step_##S##_function;
CHB_DECLARE_TIMELINE(float, float, chb_vec3)
CHB_DECLARE_TIMELINE(fixed, chb_fixed, chb_fixed3)
#undef CHB_DECLARE_TIMELINE

#endif
