/* Listeners, and the broadcasts that reach them. A message's type is all that names an event. */
#include "core/tasks/scheduler.h"
#include "runtime/internal.h"

#include <cherub/arithmetic.h>

task_channel *chb_require_channel(chb_context *cx, chb_scheduler *scheduler, const chb_type *type) {
    task_channel **place = &scheduler->channels;
    while (*place && !chb_type_same((*place)->type, type)) place = &(*place)->next;
    if (!*place && (*place = chb_allocate(cx, sizeof **place))) {
        **place = (task_channel){.type = type};
        task_link_clear(&(*place)->listeners);
    }
    return *place;
}

static const chb_parameter *message_of(const chb_task *listener) {
    return chb_last_parameter(((const chb_delegate *)listener->callback)->function);
}

bool chb_listener_start(chb_context *cx, const chb_task_desc *desc) {
    chb_task *task = chb_task_create(cx, desc, &chb_task_type, &chb_listener_type);
    task_channel *channel =
        chb_task_is_running(task) ? chb_require_channel(cx, cx->scheduler, message_of(task)->type) : NULL;
    if (channel) {
        task->stage = CHB_TASK_LISTENS;
        task->turn = ++cx->scheduler->turn_count;
        task_link_move_before(&channel->listeners, &task->in_queue);
    } else {
        chb_task_stop(cx, task);
    }
    return chb_task_hand_over(cx, desc, task);
}

/* Ending a task moves the cursor past it. One that begins to listen meanwhile has too late a turn. */
static void deliver(chb_context *cx, const task_channel *channel, uint64_t last_turn, const void *message) {
    chb_scheduler *scheduler = cx->scheduler;
    task_cursor cursor = {channel->listeners.next, scheduler->cursor};
    scheduler->cursor = &cursor;
    while (cursor.next != &channel->listeners && !cx->failed) {
        const chb_task *listener = TASK_OF(cursor.next, in_queue);
        if (listener->turn > last_turn) break;
        cursor.next = cursor.next->next;
        chb_slot arguments[2] = {{0}, chb_argument_of(message_of(listener), channel->type, message)}, unused;
        chb_task_call(cx, listener, listener->callback, arguments, &unused);
    }
    scheduler->cursor = cursor.outer;
}

/* A listener may change or free the original, so all of them get one copy. */
bool chb_broadcast(chb_context *cx, const chb_type *type, const void *message) {
    if (type->kind == CHB_KIND_VOID || (chb_type_is_object(type) && !*(chb_object *const *)message))
        return chb_fail(cx, CHB_FAULT_NULL);
    if (!cx->scheduler) return !cx->failed;
    const uint32_t size = chb_type_stored_size(type);
    void *copy = chb_allocate(cx, size);
    if (!copy) return false;
    memcpy(copy, message, size);
    chb_value_retain(type, copy);
    if (chb_type_is_object(type)) type = (*(chb_object **)copy)->type;
    const uint64_t last_turn = cx->scheduler->turn_count;
    for (const task_channel *channel = cx->scheduler->channels; channel; channel = channel->next)
        if (chb_type_is_a(type, channel->type)) deliver(cx, channel, last_turn, copy);
    chb_value_release(cx, type, copy);
    chb_free(cx, copy, size);
    return !cx->failed;
}

chb_object *chb_script_listen(chb_context *cx, const void *listener, const chb_type *type, uint32_t flags) {
    (void)flags;
    chb_task *task = NULL;
    if (type->kind == CHB_KIND_DELEGATE)
        chb_listener_start(cx, &(chb_task_desc){.delegate = *(chb_object *const *)listener, .handle = &task});
    else
        chb_raise(cx, "Events::Listen takes a value of a funcdef, such as HitListener(this.OnHit)");
    return (chb_object *)task;
}

void chb_script_broadcast(chb_context *cx, const void *message, const chb_type *type, uint32_t flags) {
    (void)flags;
    chb_broadcast(cx, type, message);
}
