/* What the files of the scheduler share.
 *
 * The scheduler has one reference to each task that is not over. Any release or call may start and stop tasks, so code
 * takes a task out of its list before it runs one, and keeps no other pointer into a list across that. */
#ifndef CHERUB_CORE_TASKS_SCHEDULER_H
#define CHERUB_CORE_TASKS_SCHEDULER_H

#include <cherub/tasks.h>

/* A list is a ring through its own link. A link that is in no list is a ring of one. */
typedef struct chb_task_link task_link;

static inline void task_link_clear(task_link *link) { link->previous = link->next = link; }
static inline bool task_list_is_empty(const task_link *list) { return list->next == list; }

static inline void task_link_remove(task_link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    task_link_clear(link);
}

/* Before a list's own link is at the list's end. */
static inline void task_link_move_before(task_link *place, task_link *link) {
    task_link_remove(link);
    *link = (task_link){place->previous, place};
    place->previous = link->previous->next = link;
}

#define TASK_OF(link, member) ((chb_task *)(void *)((char *)(link)-offsetof(chb_task, member)))

/* A radix queue: a task is listed under the highest bit in which its `due` differs from `now`, and is not touched until
 * that bit of `now` changes. Tasks that are due together keep their order. */
typedef struct task_clock {
    uint64_t now;
    task_link levels[64];
} task_clock;

/* The listeners for one type of message, oldest first. */
typedef struct task_channel {
    const chb_type *type;
    task_link listeners;
    struct task_channel *next, *next_in_bucket; /* both in the order of their creation, */
    uint32_t number;                            /* which this counts, from one */
} task_channel;

enum { CHANNEL_BUCKET_BITS = 7, CHANNEL_BUCKETS_SIZE = sizeof(task_channel *) << CHANNEL_BUCKET_BITS };

/* How far one broadcast has come. */
typedef struct task_cursor {
    task_link *next;
    struct task_cursor *outer;
} task_cursor;

/* One run of a routine, and what it has asked to wait for. */
typedef struct task_run {
    chb_task *task;
    uint32_t call_depth; /* at which no C frame lies between a wait and the scheduler */
    chb_task_stage stage;
    uint32_t delay;
} task_run;

typedef struct chb_scheduler {
    task_clock steps, time;
    uint64_t fine_time; /* `time.now` with CHB_FIXED_BITS more places */
    uint64_t turn_count;
    task_link tweens; /* they are due in each step, ahead of all others */
    task_link due, ended;

    task_link *buckets; /* all tasks, hashed by their owners */
    uint32_t bucket_count, task_count;

    task_channel *channels, *last_channel;
    task_channel **channel_buckets; /* null until there is a channel */
    task_cursor *cursor;
    task_run *run;
} chb_scheduler;

/* Of the listeners that C starts. */
CHB_API const chb_type chb_listener_type;

/* lifetime.c */

/* One that is not the context's yet. Null with an exception pending. */
chb_scheduler *chb_scheduler_create(chb_context *cx);
void chb_scheduler_destroy(chb_context *cx, chb_scheduler *scheduler);
bool chb_scheduler_reserve(chb_context *cx, chb_scheduler *scheduler, uint32_t task_count);
/* Gives the scheduler its reference, once room is reserved. */
void chb_task_enlist(chb_scheduler *scheduler, chb_task *task);
/* The first follows null, and null follows the last. */
const chb_task *chb_task_next_owned(const chb_scheduler *scheduler, const chb_object *owner, const chb_task *previous);
/* A handle may outlive its task, and must not keep the task's objects alive. */
void chb_task_empty(chb_context *cx, chb_task *task);

/* A running task with a reference for the caller, or null with an exception pending. It is over already if its owner
 * is. The callback must return nothing, and take what `delegate_type` does. */
chb_task *chb_task_create(chb_context *cx, const chb_task_desc *desc, const chb_type *type,
                          const chb_type *delegate_type);
/* Ends a start: gives the caller's reference to the desc's handle, or releases it. Takes null. */
bool chb_task_hand_over(chb_context *cx, const chb_task_desc *desc, chb_task *task);
/* Calls a delegate on the task's behalf, as chb_delegate_call does, and reports an exception. */
bool chb_task_call(chb_context *cx, const chb_task *task, chb_object *delegate, chb_slot *arguments, void *result);

static inline void chb_task_clear(chb_context *cx, chb_object **member) {
    chb_object *held = *member;
    *member = NULL;
    chb_release(cx, held);
}

static inline uint32_t chb_written_parameter_count(const chb_function *function) {
    return function->parameter_count - !!(function->flags & CHB_FUNCTION_METHOD);
}
static inline const chb_parameter *chb_last_parameter(const chb_function *function) {
    return &function->parameters[function->parameter_count - 1];
}
static inline const chb_function *chb_task_desc_function(const chb_task_desc *desc) {
    return desc->delegate ? ((const chb_delegate *)desc->delegate)->function : desc->function;
}

/* events.c */

task_channel *chb_require_channel(chb_context *cx, chb_scheduler *scheduler, const chb_type *type);

/* clocks.c */

void chb_task_enqueue(task_clock *clock, chb_task *task);

/* Does nothing to a task that is over. */
void chb_task_schedule(chb_scheduler *scheduler, chb_task *task, chb_task_stage stage, uint32_t delay);

/* A time that is a hair over a whole number of steps, as 0.1f is, does not take one more. */
enum { HAIRS_PER_STEP = 64 };

/* coroutines.c */

void chb_routine_advance(chb_context *cx, chb_task *task);
void chb_routine_wait(chb_context *cx, chb_task_stage stage, uint32_t delay);
chb_object *chb_script_timer(chb_context *cx, chb_object *routine, uint32_t delay, uint32_t period);

/* tweens.c */

/* Progress is counted in Q24, the precision of a float. */
enum { TWEEN_BITS = 24, TWEEN_END = 1 << TWEEN_BITS };

typedef union tween_value {
    chb_vec3 real;
    chb_fixed3 fixed;
} tween_value;

typedef tween_value tween_blend(const tween_value *from, const tween_value *to, int32_t progress);
tween_blend chb_blend_float, chb_blend_fixed;

typedef struct chb_tween {
    chb_task task;
    tween_value from, to;
    uint64_t began; /* in fine time */
    uint32_t duration;
    int32_t ease;
} chb_tween;

/* The class of the tweens of one kind of number. */
typedef struct tween_class {
    chb_type type;
    const chb_type *number_setter, *vector_setter;
    tween_blend *blend;
} tween_class;

bool chb_tween_start(chb_context *cx, const chb_task_desc *desc, const tween_class *class_, const chb_tween *settings);
void chb_tween_advance(chb_context *cx, chb_task *task);
/* From rest to rest. */
int32_t chb_smooth_progress(int32_t progress);

/* A task that calls a `void ()` in each step, among the tweens. */
CHB_API const chb_type chb_ticker_type;
void chb_ticker_advance(chb_context *cx, chb_task *task);
/* Lists a tween or a ticker for the next step, unless it is over. */
void chb_task_await_tick(chb_scheduler *scheduler, chb_task *task);

#endif
