/* How tasks and the scheduler begin and end, and who owns a task. */
#include "core/tasks/scheduler.h"
#include "runtime/internal.h"

#include <cherub/registry.h>

#include <cherub/primitives.h>

static task_link *bucket_of(const chb_scheduler *scheduler, const chb_object *owner) {
    const uint32_t hash = (uint32_t)((uintptr_t)owner >> 3) * UINT32_C(2654435761);
    return &scheduler->buckets[(uint64_t)hash * scheduler->bucket_count >> 32];
}

/* Each owner's tasks keep their order, so that no address decides which ends first. */
bool chb_scheduler_reserve(chb_context *cx, chb_scheduler *scheduler, uint32_t task_count) {
    enum { FIRST_COUNT = 8, TASKS_PER_BUCKET = 2 };
    task_link *old = scheduler->buckets;
    const uint32_t old_count = scheduler->bucket_count;
    if (task_count < TASKS_PER_BUCKET * old_count) return true;
    uint32_t count = FIRST_COUNT;
    while (count <= task_count / TASKS_PER_BUCKET) count *= 2;
    task_link *buckets = chb_allocate(cx, count * sizeof *buckets);
    if (!buckets) return false;
    scheduler->buckets = buckets;
    scheduler->bucket_count = count;
    for (uint32_t i = 0; i < count; i++) task_link_clear(&buckets[i]);
    for (uint32_t i = 0; i < old_count; i++)
        while (!task_list_is_empty(&old[i]))
            task_link_move_before(bucket_of(scheduler, TASK_OF(old[i].next, by_owner)->owner), old[i].next);
    chb_free(cx, old, old_count * sizeof *old);
    return true;
}

static void end(chb_scheduler *scheduler, chb_task *task) {
    for (task_cursor *cursor = scheduler->cursor; cursor; cursor = cursor->outer)
        if (cursor->next == &task->in_queue) cursor->next = task->in_queue.next;
    task_link_remove(&task->in_queue);
    task_link_remove(&task->by_owner);
    task->stage = CHB_TASK_OVER;
    scheduler->task_count--;
}

void chb_task_empty(chb_context *cx, chb_task *task) {
    chb_task_clear(cx, &task->frames);
    chb_task_clear(cx, &task->condition);
    chb_task_clear(cx, &task->callback);
    chb_task_clear(cx, &task->owner);
}

static void let_go(chb_context *cx, chb_task *task) {
    chb_task_empty(cx, task);
    chb_release(cx, &task->object);
}

void chb_task_stop(chb_context *cx, chb_task *task) {
    if (!chb_task_is_running(task)) return;
    end(cx->scheduler, task);
    let_go(cx, task);
}

static void end_later(chb_scheduler *scheduler, chb_task *task) {
    end(scheduler, task);
    task_link_move_before(&scheduler->ended, &task->in_queue);
}

chb_object *chb_owner_create(chb_context *cx, const chb_type *type) {
    chb_object *outer_owner = cx->owner;
    cx->owner = NULL;
    chb_object *owner = chb_class_create(cx, type);
    cx->owner = outer_owner;
    if (owner) chb_tasks_adopt(owner);
    return owner;
}

void chb_tasks_retire(chb_context *cx, chb_object *owner) {
    chb_scheduler *scheduler = cx->scheduler;
    owner->state |= CHB_STATE_RETIRED;
    if (chb_guest_of(cx)) cx->guest->retired(cx, owner);
    if (!scheduler || !scheduler->task_count) return;
    const task_link *bucket = bucket_of(scheduler, owner);
    for (task_link *link = bucket->next, *next; link != bucket; link = next) {
        next = link->next;
        if (TASK_OF(link, by_owner)->owner == owner) end_later(scheduler, TASK_OF(link, by_owner));
    }
}

static void release_ended(chb_context *cx, const chb_scheduler *scheduler) {
    while (!task_list_is_empty(&scheduler->ended)) {
        chb_task *task = TASK_OF(scheduler->ended.next, in_queue);
        task_link_remove(&task->in_queue);
        let_go(cx, task);
    }
}

void chb_tasks_release_ended(chb_context *cx) {
    if (cx->scheduler) release_ended(cx, cx->scheduler);
}

void chb_tasks_visit(chb_context *cx, void (*visit)(void *user, chb_task *task), void *user) {
    const chb_scheduler *scheduler = cx->scheduler;
    for (uint32_t i = 0; scheduler && i < scheduler->bucket_count; i++)
        for (task_link *link = scheduler->buckets[i].next; link != &scheduler->buckets[i]; link = link->next)
            visit(user, TASK_OF(link, by_owner));
}

const chb_task *chb_task_next_owned(const chb_scheduler *scheduler, const chb_object *owner, const chb_task *previous) {
    const task_link *bucket = bucket_of(scheduler, owner);
    for (const task_link *link = previous ? previous->by_owner.next : bucket->next; link != bucket; link = link->next)
        if (TASK_OF(link, by_owner)->owner == owner) return TASK_OF(link, by_owner);
    return NULL;
}

static void end_all(chb_scheduler *scheduler, const task_link *list) {
    while (!task_list_is_empty(list)) end_later(scheduler, TASK_OF(list->next, in_queue));
}

void chb_scheduler_destroy(chb_context *cx, chb_scheduler *scheduler) {
    end_all(scheduler, &scheduler->tweens);
    end_all(scheduler, &scheduler->due);
    for (size_t i = 0; i < CHB_COUNT(scheduler->steps.levels); i++) {
        end_all(scheduler, &scheduler->steps.levels[i]);
        end_all(scheduler, &scheduler->time.levels[i]);
    }
    for (task_channel *channel; (channel = scheduler->channels);) {
        scheduler->channels = channel->next;
        end_all(scheduler, &channel->listeners);
        chb_free(cx, channel, sizeof *channel);
    }
    release_ended(cx, scheduler);
    chb_free(cx, scheduler->channel_buckets, CHANNEL_BUCKETS_SIZE);
    chb_free(cx, scheduler->buckets, scheduler->bucket_count * sizeof *scheduler->buckets);
    chb_free(cx, scheduler, sizeof *scheduler);
}

/* The scheduler goes first, so that a task that a destructor starts gets a new one, for the context's next sweep. */
static void destroy_scheduler(chb_context *cx) {
    chb_scheduler *scheduler = cx->scheduler;
    cx->scheduler = NULL;
    chb_scheduler_destroy(cx, scheduler);
}

chb_scheduler *chb_scheduler_create(chb_context *cx) {
    chb_scheduler *scheduler = chb_allocate(cx, sizeof *scheduler);
    if (!scheduler) return NULL;
    chb_zero_bytes(scheduler, sizeof *scheduler);
    for (size_t i = 0; i < CHB_COUNT(scheduler->steps.levels); i++) {
        task_link_clear(&scheduler->steps.levels[i]);
        task_link_clear(&scheduler->time.levels[i]);
    }
    task_link_clear(&scheduler->tweens);
    task_link_clear(&scheduler->due);
    task_link_clear(&scheduler->ended);
    cx->destroy_scheduler = destroy_scheduler;
    return scheduler;
}

/* A context that never starts a task pays for none of this. */
static chb_scheduler *require_scheduler(chb_context *cx) {
    if (!cx->scheduler) cx->scheduler = chb_scheduler_create(cx);
    return cx->scheduler;
}

void chb_task_enlist(chb_scheduler *scheduler, chb_task *task) {
    chb_retain(&task->object);
    task_link_clear(&task->in_queue);
    task_link_clear(&task->by_owner);
    task_link_move_before(bucket_of(scheduler, task->owner), &task->by_owner);
    scheduler->task_count++;
}

static bool fits(const chb_function *function, const chb_type *delegate_type) {
    const uint32_t count = chb_written_parameter_count(function);
    if (function->result.type && function->result.type->kind != CHB_KIND_VOID) return false;
    if (count != delegate_type->signature->parameter_count) return false;
    if (!count) return true;
    const chb_parameter *taken = chb_last_parameter(function);
    const chb_type *wanted = chb_last_parameter(delegate_type->signature)->type;
    if ((taken->flags & CHB_BY_ADDRESS) && !(taken->flags & CHB_CONST)) return false;
    return wanted == &chb_any_type || wanted == taken->type;
}

static chb_object *make_callback(chb_context *cx, const chb_task_desc *desc, const chb_type *delegate_type) {
    const chb_function *function = chb_task_desc_function(desc);
    if (!function) {
        chb_raise_fault(cx, CHB_FAULT_NULL);
    } else if (!fits(function, delegate_type)) {
        chb_raise_joined(cx, (const char *const[]){"The function '", function->name, "' does not fit '",
                                                   delegate_type->signature->declaration, "'", NULL});
    } else if (!desc->delegate) {
        return chb_delegate_create(cx, delegate_type, function,
                                   function->flags & CHB_FUNCTION_METHOD ? desc->target : NULL);
    } else {
        chb_retain(desc->delegate);
        return desc->delegate;
    }
    return NULL;
}

/* The last resort is for a constructor, whose object is about to become an owner. */
static chb_object *choose_owner(const chb_context *cx, const chb_task_desc *desc, chb_object *target) {
    if (desc->owner) return desc->owner;
    return (target && (target->state & CHB_STATE_OWNER)) || !cx->owner ? target : cx->owner;
}

chb_task *chb_task_create(chb_context *cx, const chb_task_desc *desc, const chb_type *type,
                          const chb_type *delegate_type) {
    chb_scheduler *scheduler = cx->failed ? NULL : require_scheduler(cx);
    chb_object *callback = scheduler && chb_scheduler_reserve(cx, scheduler, scheduler->task_count)
                               ? make_callback(cx, desc, delegate_type)
                               : NULL;
    chb_task *task = callback ? (chb_task *)chb_object_new(cx, type) : NULL;
    if (!task) {
        chb_release(cx, callback);
        return NULL;
    }
    task->callback = callback;
    task->owner = choose_owner(cx, desc, ((const chb_delegate *)callback)->target);
    task->stage = CHB_TASK_RUNNING;
    chb_retain(task->owner);
    chb_task_enlist(scheduler, task);
    if (task->owner && (task->owner->state & CHB_STATE_RETIRED)) end_later(scheduler, task);
    return task;
}

bool chb_task_hand_over(chb_context *cx, const chb_task_desc *desc, chb_task *task) {
    const bool has_started = task && !cx->failed;
    if (desc->handle) *desc->handle = has_started ? task : NULL;
    if (task && (!desc->handle || !has_started)) chb_release(cx, &task->object);
    return has_started;
}

/* Entering the callback's module here leaves it at one call's depth from the scheduler. */
bool chb_task_call(chb_context *cx, const chb_task *task, chb_object *delegate, chb_slot *arguments, void *result) {
    const chb_module *outer_module = cx->module, *module = ((const chb_delegate *)delegate)->function->module;
    struct chb_globals *outer_globals = cx->globals;
    if (module != outer_module) cx->globals = chb_module_globals(cx, cx->module = module);
    chb_object *outer_owner = cx->owner, *owner = task->owner;
    chb_retain(cx->owner = owner);
    const bool succeeded = chb_delegate_call(cx, delegate, arguments, result);
    cx->module = outer_module;
    cx->globals = outer_globals;
    cx->owner = outer_owner;
    if (!succeeded) chb_report_callback_exception(cx);
    chb_release(cx, owner);
    return succeeded;
}

void chb_script_stop(chb_context *cx, chb_object *task) { chb_task_stop(cx, (chb_task *)task); }
bool chb_script_is_running(chb_object *task) { return chb_task_is_running((const chb_task *)task); }
