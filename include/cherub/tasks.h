/* Tasks: coroutines, timers, tweens and the listeners of events. docs/coroutines.md is the guide.
 *
 * Each belongs to an owner, such as a behaviour, and ends with it. An exception in a task is reported at once and ends
 * the task, unless that is a listener; whoever started it goes on, but for a time-out. */
#ifndef CHERUB_TASKS_H
#define CHERUB_TASKS_H

#include <cherub/delegate.h>
#include <cherub/fixed.h>
#include <cherub/vector.h>

enum { CHB_STEPS_PER_SECOND = 60 };

/* What scripts see. A program has one of the two, in which seconds are `float` or `fixed`. */
CHB_API const chb_module chb_task_module, chb_fixed_task_module;

typedef enum chb_task_stage {
    CHB_TASK_OVER,
    CHB_TASK_RUNNING,
    CHB_TASK_AWAITS_STEPS,
    CHB_TASK_AWAITS_TIME,
    CHB_TASK_LISTENS
} chb_task_stage;

/* The scripts' `TaskHandle`. chb_task_type describes all but the links, for tools that walk a game's state. */
typedef struct chb_task {
    chb_object object;
    chb_object *callback;  /* a delegate */
    chb_object *frames;    /* of a routine that has waited: see <cherub/frame.h> */
    chb_object *condition; /* what it asks each step: a delegate, or another task */
    chb_object *owner;
    uint64_t due;    /* on the clock that its stage names */
    uint64_t turn;   /* tasks that are due together run in this order, that in which they began to wait */
    uint32_t period; /* of a timer that repeats */
    uint8_t stage;   /* a chb_task_stage */
    struct chb_task_link {
        struct chb_task_link *previous, *next;
    } in_queue, by_owner;
} chb_task;

CHB_API const chb_type chb_task_type, chb_routine_type, chb_condition_type, chb_ease_type;

/* Starting tasks. Time is counted in sixtieths of a second, and follows the time scale. */

/* Set `delegate`, or `function` with the `target` of a method. All objects are lent. */
typedef struct chb_task_desc {
    chb_object *delegate;
    const chb_function *function;
    chb_object *target;
    chb_object *owner; /* default: the target if that is an owner, or else the owner whose code is running */
    chb_task **handle; /* if set, gets the task with a reference, or null after a failure */
} chb_task_desc;

/* Each of these is false, with an exception pending, if the task could not start. */

/* Runs `void ()` at once, up to its first wait. */
CHB_API bool chb_coroutine_start(chb_context *cx, const chb_task_desc *desc);

/* Runs `void ()` as a coroutine after `delay`, and unless `period` is zero, again that long after each run ends. */
CHB_API bool chb_timer_start(chb_context *cx, const chb_task_desc *desc, uint32_t delay, uint32_t period);

/* After Linear, each curve comes in the same three forms. */
typedef enum chb_ease {
    CHB_EASE_LINEAR,
    CHB_EASE_IN_QUAD,
    CHB_EASE_OUT_QUAD,
    CHB_EASE_IN_OUT_QUAD,
    CHB_EASE_IN_CUBIC,
    CHB_EASE_OUT_CUBIC,
    CHB_EASE_IN_OUT_CUBIC,
    CHB_EASE_IN_SINE,
    CHB_EASE_OUT_SINE,
    CHB_EASE_IN_OUT_SINE,
    CHB_EASE_IN_BACK,
    CHB_EASE_OUT_BACK,
    CHB_EASE_IN_OUT_BACK,
    CHB_EASE_IN_BOUNCE,
    CHB_EASE_OUT_BOUNCE,
    CHB_EASE_IN_OUT_BOUNCE,
    CHB_EASE_COUNT
} chb_ease;

/* Calls a setter with `from` at once, then in each step, and last with exactly `to`. A setter that takes one number in
 * place of a vector gets x. */
CHB_API bool chb_tween_start_float(chb_context *cx, const chb_task_desc *desc, chb_vec3 from, chb_vec3 to,
                                   uint32_t duration, chb_ease ease);
CHB_API bool chb_tween_start_fixed(chb_context *cx, const chb_task_desc *desc, chb_fixed3 from, chb_fixed3 to,
                                   uint32_t duration, chb_ease ease);

/* Calls `void (T)` for each later broadcast of a T, or of a class that extends or implements it. */
CHB_API bool chb_listener_start(chb_context *cx, const chb_task_desc *desc);

/* `message` is the address of a value, or of a pointer to an object. False if an exception is pending. */
CHB_API bool chb_broadcast(chb_context *cx, const chb_type *type, const void *message);

/* A task that stops itself runs on to its next wait. Both take null. */
CHB_API void chb_task_stop(chb_context *cx, chb_task *task);
static inline bool chb_task_is_running(const chb_task *task) { return task && task->stage != CHB_TASK_OVER; }

/* Seconds as sixtieths, rounded up, and at least one. */
CHB_API uint32_t chb_sixtieths_of_float(float seconds);
CHB_API uint32_t chb_sixtieths_of_fixed(chb_fixed seconds);

/* For whatever drives the tasks: the world and the engine do all of this themselves. */

/* The two halves of a step, with the updates between them. `scale` is the time scale. No script may be running. */
CHB_API void chb_tasks_begin_step(chb_context *cx, chb_fixed scale);
CHB_API void chb_tasks_resume(chb_context *cx);

/* Makes the object an owner. While its code runs, `cx->owner` should name it. */
static inline void chb_tasks_adopt(chb_object *owner) { owner->state |= CHB_STATE_OWNER; }
/* chb_object_create for an owner, whose constructor's tasks must not belong to whoever asked for it. */
CHB_API chb_object *chb_owner_create(chb_context *cx, const chb_type *type);
/* Ends its tasks for good. No script runs: what they hold waits for chb_tasks_release_ended, or the next step. */
CHB_API void chb_tasks_retire(chb_context *cx, chb_object *owner);
CHB_API void chb_tasks_release_ended(chb_context *cx);

/* Visits each task that is not over, in no particular order. The visitor must not start or stop any. */
CHB_API void chb_tasks_visit(chb_context *cx, void (*visit)(void *user, chb_task *task), void *user);

/* For translated code. A C function cannot wait. */

CHB_API chb_object *chb_script_start_coroutine(chb_context *cx, chb_object *routine);
CHB_API void chb_script_stop(chb_context *cx, chb_object *task);
CHB_API bool chb_script_is_running(chb_object *task);
CHB_API void chb_script_wait_steps(chb_context *cx, int32_t steps);
CHB_API void chb_script_wait_until(chb_context *cx, chb_object *condition);
CHB_API void chb_script_wait_for(chb_context *cx, chb_object *task);
CHB_API chb_object *chb_script_listen(chb_context *cx, const void *listener, const chb_type *type, uint32_t flags);
CHB_API void chb_script_broadcast(chb_context *cx, const void *message, const chb_type *type, uint32_t flags);

#define CHB_DECLARE_TIMED(name, T, V)                                                                                \
    CHB_API void chb_script_wait_##name(chb_context *cx, T seconds);                                                 \
    CHB_API chb_object *chb_script_after_##name(chb_context *cx, T seconds, chb_object *routine);                    \
    CHB_API chb_object *chb_script_every_##name(chb_context *cx, T seconds, chb_object *routine);                    \
    CHB_API chb_object *chb_script_tween_number_##name(chb_context *cx, T from, T to, T seconds, chb_object *setter, \
                                                       int32_t ease);                                                \
    CHB_API chb_object *chb_script_tween_vector_##name(chb_context *cx, V from, V to, T seconds, chb_object *setter, \
                                                       int32_t ease);                                                \
    CHB_API const chb_type chb_number_setter_##name##_type, chb_vector_setter_##name##_type;                         \
    CHB_API const chb_function chb_wait_##name##_function, chb_after_##name##_function, chb_every_##name##_function, \
        chb_tween_number_##name##_function, chb_tween_vector_##name##_function;
CHB_DECLARE_TIMED(float, float, chb_vec3)
CHB_DECLARE_TIMED(fixed, chb_fixed, chb_fixed3)
#undef CHB_DECLARE_TIMED

CHB_API const chb_type chb_short_routine_type, chb_short_condition_type;
CHB_API const chb_function chb_start_coroutine_function, chb_stop_coroutine_function, chb_wait_steps_function,
    chb_wait_until_function, chb_wait_for_function, chb_listen_function, chb_broadcast_function;

#endif
