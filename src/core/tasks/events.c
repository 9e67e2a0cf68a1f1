/* Listeners, and the broadcasts that reach them. A message's type is all that names an event. */
#include "core/tasks/scheduler.h"
#include "runtime/internal.h"

#include <cherub/arithmetic.h>

/* An instance of a template may have several descriptors, so it goes by the template. */
static task_channel **find_link(const chb_scheduler *scheduler, const chb_type *type) {
    const uint32_t hash = (uint32_t)(uintptr_t)(type->instance_of ? type->instance_of : type) * UINT32_C(2654435761);
    task_channel **link = &scheduler->channel_buckets[hash >> (32 - CHANNEL_BUCKET_BITS)];
    while (*link && !chb_type_same((*link)->type, type)) link = &(*link)->next_in_bucket;
    return link;
}

task_channel *chb_require_channel(chb_context *cx, chb_scheduler *scheduler, const chb_type *type) {
    if (!scheduler->channel_buckets) {
        if (!(scheduler->channel_buckets = chb_allocate(cx, CHANNEL_BUCKETS_SIZE))) return NULL;
        memset(scheduler->channel_buckets, 0, CHANNEL_BUCKETS_SIZE);
    }
    task_channel **link = find_link(scheduler, type), *last = scheduler->last_channel;
    if (*link || !(*link = chb_allocate(cx, sizeof **link))) return *link;
    **link = (task_channel){.type = type, .number = last ? last->number + 1 : 1};
    task_link_clear(&(*link)->listeners);
    return scheduler->last_channel = *(last ? &last->next : &scheduler->channels) = *link;
}

static const task_channel *older(const chb_scheduler *scheduler, const task_channel *best, const chb_type *type,
                                 uint32_t after) {
    const task_channel *own = *find_link(scheduler, type);
    return own && own->number > after && (!best || own->number < best->number) ? own : best;
}

/* Of those for all that a `type` is, the oldest with a higher number; or null. */
static const task_channel *next_channel(const chb_scheduler *scheduler, const chb_type *type, uint32_t after) {
    const task_channel *best = chb_type_is_object(type) ? older(scheduler, NULL, &chb_object_type, after) : NULL;
    for (uint32_t i = 0; i < type->interface_count; i++)
        best = older(scheduler, best, type->interfaces[i].interface_type, after);
    for (; type; type = type->parent) best = older(scheduler, best, type, after);
    return best;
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
    if (!cx->scheduler || !cx->scheduler->channels) return !cx->failed;
    const uint32_t size = chb_type_stored_size(type);
    void *copy = chb_allocate(cx, size);
    if (!copy) return false;
    memcpy(copy, message, size);
    chb_value_retain(type, copy);
    if (chb_type_is_object(type)) type = (*(chb_object **)copy)->type;
    const uint64_t last_turn = cx->scheduler->turn_count;
    for (const task_channel *channel = next_channel(cx->scheduler, type, 0); channel;
         channel = next_channel(cx->scheduler, type, channel->number))
        deliver(cx, channel, last_turn, copy);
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
