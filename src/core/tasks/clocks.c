/* When each task is due, and the step that runs those. */
#include "core/tasks/scheduler.h"
#include "runtime/internal.h"

static unsigned highest_bit(uint64_t bits) {
    unsigned place = 0;
    while (bits >>= 1) place++;
    return place;
}

void chb_task_enqueue(task_clock *clock, chb_task *task) {
    task_link_move_before(&clock->levels[highest_bit(task->due ^ clock->now)], &task->in_queue);
}

void chb_task_schedule(chb_scheduler *scheduler, chb_task *task, chb_task_stage stage, uint32_t delay) {
    if (task->stage == CHB_TASK_OVER) return;
    task_clock *clock = stage == CHB_TASK_AWAITS_STEPS ? &scheduler->steps : &scheduler->time;
    task->stage = (uint8_t)stage;
    task->due = clock->now + (delay ? delay : 1);
    task->turn = ++scheduler->turn_count;
    chb_task_enqueue(clock, task);
}

/* The tasks that become due are in the order of their turns, and are merged with those that already are. */
static void tick(task_clock *clock, task_link *due) {
    const task_link *level = &clock->levels[highest_bit(clock->now ^ (clock->now + 1))];
    clock->now++;
    for (task_link *place = due->next; !task_list_is_empty(level);) {
        chb_task *task = TASK_OF(level->next, in_queue);
        if (task->due != clock->now) {
            chb_task_enqueue(clock, task);
            continue;
        }
        while (place != due && TASK_OF(place, in_queue)->turn < task->turn) place = place->next;
        task_link_move_before(place, &task->in_queue);
    }
}

void chb_tasks_begin_step(chb_context *cx, chb_fixed scale) {
    if (chb_guest_of(cx)) cx->guest->step(cx);
    chb_scheduler *scheduler = cx->scheduler;
    if (!scheduler) return;
    while (!task_list_is_empty(&scheduler->tweens)) task_link_move_before(&scheduler->due, scheduler->tweens.next);
    tick(&scheduler->steps, &scheduler->due);
    if (scale.raw > 0) scheduler->fine_time += (uint32_t)scale.raw;
    while (scheduler->time.now < scheduler->fine_time >> CHB_FIXED_BITS) tick(&scheduler->time, &scheduler->due);
}

void chb_tasks_resume(chb_context *cx) {
    chb_scheduler *scheduler = cx->scheduler;
    while (scheduler && !task_list_is_empty(&scheduler->due)) {
        chb_task *task = TASK_OF(scheduler->due.next, in_queue);
        task_link_remove(&task->in_queue);
        task->stage = CHB_TASK_RUNNING;
        chb_retain(&task->object);
        if (task->object.type == &chb_task_type)
            chb_routine_advance(cx, task);
        else
            (task->object.type == &chb_ticker_type ? chb_ticker_advance : chb_tween_advance)(cx, task);
        chb_release(cx, &task->object);
    }
    chb_tasks_release_ended(cx);
}
