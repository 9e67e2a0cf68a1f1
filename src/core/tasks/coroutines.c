/* Routines, and their waits. A timer is a routine that begins by waiting. */
#include "core/tasks/scheduler.h"

#include <cherub/frame.h>

static bool is_over(const chb_object *task) { return !chb_task_is_running((const chb_task *)task); }

/* Whether the routine may go on. If not, it has been scheduled again or stopped. */
static bool passes_condition(chb_context *cx, chb_task *task) {
    chb_slot spare, holds = {.boolean = false};
    if (task->condition->type->kind != CHB_KIND_DELEGATE)
        holds.boolean = is_over(task->condition);
    else if (!chb_task_call(cx, task, task->condition, &spare, &holds))
        chb_task_stop(cx, task);
    if (holds.boolean)
        chb_task_clear(cx, &task->condition);
    else
        chb_task_schedule(cx->scheduler, task, CHB_TASK_AWAITS_STEPS, 1);
    return holds.boolean && task->stage != CHB_TASK_OVER;
}

void chb_routine_advance(chb_context *cx, chb_task *task) {
    if (task->condition && !passes_condition(cx, task)) return;
    chb_scheduler *scheduler = cx->scheduler;
    task_run run = {.task = task, .call_depth = cx->call_depth + 1}, *outer = scheduler->run;
    scheduler->run = &run;
    if (task->frames) chb_resume(cx, task->frames);
    task->frames = NULL;
    chb_slot spare, unused;
    const bool succeeded = chb_task_call(cx, task, task->callback, &spare, &unused);
    scheduler->run = outer;
    chb_object *frames = chb_take_frames(cx);
    if (task->stage == CHB_TASK_OVER) {
        chb_release(cx, frames);
    } else if (frames) {
        task->frames = frames;
        chb_task_schedule(scheduler, task, run.stage, run.delay);
    } else if (succeeded && task->period) {
        chb_task_schedule(scheduler, task, CHB_TASK_AWAITS_TIME, task->period);
    } else {
        chb_task_stop(cx, task);
    }
}

bool chb_coroutine_start(chb_context *cx, const chb_task_desc *desc) {
    chb_task *task = chb_task_create(cx, desc, &chb_task_type, &chb_routine_type);
    if (task) chb_routine_advance(cx, task);
    return chb_task_hand_over(cx, desc, task);
}

bool chb_timer_start(chb_context *cx, const chb_task_desc *desc, uint32_t delay, uint32_t period) {
    chb_task *task = chb_task_create(cx, desc, &chb_task_type, &chb_routine_type);
    if (task) {
        task->period = period;
        chb_task_schedule(cx->scheduler, task, CHB_TASK_AWAITS_TIME, delay);
    }
    return chb_task_hand_over(cx, desc, task);
}

chb_object *chb_script_start_coroutine(chb_context *cx, chb_object *routine) {
    chb_task *task;
    chb_coroutine_start(cx, &(chb_task_desc){.delegate = routine, .handle = &task});
    return (chb_object *)task;
}

chb_object *chb_script_timer(chb_context *cx, chb_object *routine, uint32_t delay, uint32_t period) {
    chb_task *task;
    chb_timer_start(cx, &(chb_task_desc){.delegate = routine, .handle = &task}, delay, period);
    return (chb_object *)task;
}

/* Null if this is the repeated call that ends a wait, or with an exception pending if the script cannot wait here. */
static task_run *begin_wait(chb_context *cx) {
    task_run *run = cx->scheduler ? cx->scheduler->run : NULL;
    if (!run)
        chb_raise(cx, "Only a coroutine can wait: start this function with StartCoroutine");
    else if (run->call_depth != cx->call_depth)
        chb_raise(cx,
                  "A coroutine cannot wait inside an event, destructor or callback that C or another module called");
    else if (cx->flow == CHB_FLOW_RESUMING)
        chb_suspend(cx);
    else
        return run;
    return NULL;
}

static void suspend(chb_context *cx, task_run *run, chb_task_stage stage, uint32_t delay, chb_object *condition) {
    chb_task_clear(cx, &run->task->condition);
    if (run->task->stage != CHB_TASK_OVER) chb_retain(run->task->condition = condition);
    run->stage = stage;
    run->delay = delay;
    chb_suspend(cx);
}

void chb_routine_wait(chb_context *cx, chb_task_stage stage, uint32_t delay) {
    task_run *run = begin_wait(cx);
    if (run) suspend(cx, run, stage, delay, NULL);
}

void chb_script_wait_steps(chb_context *cx, int32_t steps) {
    chb_routine_wait(cx, CHB_TASK_AWAITS_STEPS, steps > 0 ? (uint32_t)steps : 1);
}

void chb_script_wait_until(chb_context *cx, chb_object *condition) {
    task_run *run = begin_wait(cx);
    chb_slot spare, holds;
    if (run && chb_delegate_call(cx, condition, &spare, &holds) && !holds.boolean)
        suspend(cx, run, CHB_TASK_AWAITS_STEPS, 1, condition);
}

void chb_script_wait_for(chb_context *cx, chb_object *task) {
    task_run *run = begin_wait(cx);
    if (run && !is_over(task)) suspend(cx, run, CHB_TASK_AWAITS_STEPS, 1, task);
}
