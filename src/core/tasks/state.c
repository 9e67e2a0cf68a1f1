/* The scheduler's part of a game's image: its clocks, and the order of its tasks. */
#include "core/state/image.h"
#include "core/tasks/timeline.h"

#include <cherub/frame.h>

typedef enum queue { NO_MORE, TWEENS, CLOCK, CHANNEL } queue;
enum { UNLISTED, LISTED, OWNED, CANCELLED };

typedef struct staged_frame {
    struct staged_frame *next;
    const chb_arrival *frame;
} staged_frame;

typedef struct staged_task {
    struct staged_task *next;
    chb_arrival *task, *callback, *condition, *owner;
    staged_frame *frames;
    const chb_arrival *lost; /* what it cannot go on without */
    queue queue;
    task_channel *channel;
} staged_task;

typedef struct staged_tasks {
    chb_scheduler *real, *scheduler;
    staged_task *first;
    chb_arrival **by_owner;
    uint32_t count;
} staged_tasks;

static void write_list(chb_image_writer *writer, const task_link *list, queue place) {
    for (const task_link *link = list->next; link != list; link = link->next) {
        const chb_task *task = TASK_OF(link, in_queue);
        chb_image_put_number(writer, place);
        const void *const objects[] = {task, task->callback, task->condition, task->owner};
        for (size_t i = 0; i < CHB_COUNT(objects); i++) chb_image_put_object(writer, objects[i]);
        for (const chb_object *frame = task->frames; frame; frame = ((const chb_frame *)frame)->inner)
            chb_image_put_object(writer, frame);
        chb_image_put_object(writer, NULL);
    }
}

/* Each owner's tasks come with its first, so that no address decides their place in a save. */
static void write_owned(chb_image_writer *writer, const task_link *list, queue place) {
    (void)place;
    const chb_scheduler *scheduler = writer->cx->scheduler;
    for (const task_link *link = list->next; link != list; link = link->next) {
        const chb_task *task = TASK_OF(link, in_queue);
        if (task != chb_task_next_owned(scheduler, task->owner, NULL)) continue;
        for (; task; task = chb_task_next_owned(scheduler, task->owner, task)) chb_image_put_object(writer, task);
    }
}

static void write_lists(chb_image_writer *writer, void (*write)(chb_image_writer *, const task_link *, queue)) {
    const chb_scheduler *scheduler = writer->cx->scheduler;
    write(writer, &scheduler->tweens, TWEENS);
    write(writer, &scheduler->due, CLOCK);
    for (size_t i = 0; i < CHB_COUNT(scheduler->steps.levels); i++) {
        write(writer, &scheduler->steps.levels[i], CLOCK);
        write(writer, &scheduler->time.levels[i], CLOCK);
    }
    for (const task_channel *channel = scheduler->channels; channel; channel = channel->next)
        write(writer, &channel->listeners, CHANNEL);
}

static void write_tasks(chb_context *cx, chb_image_writer *writer) {
    const chb_scheduler *scheduler = cx->scheduler;
    chb_image_put_number(writer, scheduler != NULL);
    if (!scheduler) return;
    chb_image_put_number(writer, scheduler->steps.now);
    chb_image_put_number(writer, scheduler->fine_time);
    chb_image_put_number(writer, scheduler->turn_count);
    for (const task_channel *channel = scheduler->channels; channel; channel = channel->next) {
        chb_image_put_number(writer, CHANNEL);
        chb_image_put_type(writer, channel->type);
    }
    chb_image_put_number(writer, NO_MORE);
    write_lists(writer, write_list);
    chb_image_put_number(writer, NO_MORE);
    chb_image_put_number(writer, scheduler->task_count);
    write_lists(writer, write_owned);
}

static bool is_lost(const chb_arrival *arrival) { return !arrival->object || arrival->kind->is_gone; }

static void read_task(chb_image_reader *reader, staged_task *each) {
    chb_arrival **const objects[] = {&each->task, &each->callback, &each->condition, &each->owner};
    for (size_t i = 0; i < CHB_COUNT(objects); i++) *objects[i] = chb_image_get_object(reader);
    staged_frame **end = &each->frames;
    for (chb_arrival *frame; (frame = chb_image_get_object(reader)); end = &(*end)->next) {
        if (!frame->object) each->lost = frame;
        const bool is_frame = !frame->object || frame->type->parent == &chb_frame_type;
        if (!chb_image_require(reader, is_frame && frame->mark == UNLISTED)) return;
        if (!(*end = IMAGE_NEW(reader, staged_frame, 1))) return;
        frame->mark = LISTED;
        (*end)->frame = frame;
    }
    if (!chb_image_require(reader, chb_arrival_is_a(each->task, &chb_task_type) && each->callback) ||
        !chb_image_require(reader, each->task->mark == UNLISTED))
        return;
    each->task->mark = LISTED;
    if (each->condition && is_lost(each->condition)) each->lost = each->condition;
    if (is_lost(each->callback)) each->lost = each->callback;
}

static void read_tasks(chb_context *cx, chb_image_reader *reader, void *staging) {
    staged_tasks *staged = staging;
    if (!chb_image_get_number(reader, 1) || !(staged->scheduler = chb_scheduler_create(cx))) return;
    chb_scheduler *scheduler = staged->scheduler;
    scheduler->steps.now = chb_image_get_number(reader, INT64_MAX);
    scheduler->fine_time = chb_image_get_number(reader, INT64_MAX);
    scheduler->time.now = scheduler->fine_time >> CHB_FIXED_BITS;
    scheduler->turn_count = chb_image_get_number(reader, INT64_MAX);
    while (chb_image_get_number(reader, CHANNEL)) {
        const chb_type *type = chb_image_get_type(reader);
        if (type) chb_require_channel(cx, scheduler, type);
    }
    staged_task **end = &staged->first;
    for (queue place; (place = (queue)chb_image_get_number(reader, CHANNEL)); end = &(*end)->next) {
        if (!(*end = IMAGE_NEW(reader, staged_task, 1))) return;
        (*end)->queue = place;
        read_task(reader, *end);
    }
    staged->count = chb_image_get_count(reader);
    staged->by_owner = IMAGE_NEW(reader, chb_arrival *, staged->count);
    for (uint32_t i = 0; i < staged->count && !cx->failed; i++) {
        chb_arrival *task = staged->by_owner[i] = chb_image_get_object(reader);
        if (chb_image_require(reader, chb_arrival_is_a(task, &chb_task_type) && task->mark == LISTED))
            task->mark = OWNED;
    }
}

static bool calls(const chb_arrival *callback, const chb_type *funcdef) {
    return callback->type->kind == CHB_KIND_DELEGATE &&
           chb_image_function_fits(((const chb_delegate *)callback->object)->function, funcdef);
}

/* The name of a frame's class ends with its place. */
static uint32_t point_of(const chb_type *class) {
    uint32_t point = 0;
    for (const char *c = class->name; *c; c++) point = *c >= '0' && *c <= '9' ? 10 * point + (uint32_t)(*c - '0') : 0;
    return point;
}

static bool has_its_frames(const staged_task *each, const chb_object *next) {
    for (const staged_frame *listed = each->frames; listed; listed = listed->next) {
        const chb_frame *frame = (const chb_frame *)listed->frame->content;
        if (next != listed->frame->object || frame->point != point_of(listed->frame->type)) return false;
        next = frame->inner;
    }
    return !next;
}

static bool can_run(const staged_task *each, const chb_task *task) {
    const chb_type *type = each->task->type;
    if (!has_its_frames(each, task->frames)) return false;
    if (task->callback != each->callback->object ||
        task->condition != (each->condition ? each->condition->object : NULL))
        return false;
    if (task->condition && !chb_arrival_is_a(each->condition, &chb_task_type) &&
        !calls(each->condition, &chb_condition_type))
        return false;
    if (each->queue == CHANNEL) return task->stage == CHB_TASK_LISTENS && calls(each->callback, &chb_listener_type);
    if (task->stage != CHB_TASK_AWAITS_STEPS && task->stage != CHB_TASK_AWAITS_TIME) return false;
    if (type == &chb_task_type) return each->queue == CLOCK && calls(each->callback, &chb_routine_type);
    if (type == &chb_ticker_type) return each->queue == TWEENS && calls(each->callback, &chb_routine_type);
    const tween_class *class = (const tween_class *)type;
    const int32_t ease = ((const chb_tween *)task)->ease;
    return ease >= 0 && ease < CHB_EASE_COUNT &&
           (calls(each->callback, class->number_setter) || calls(each->callback, class->vector_setter));
}

static void note_cancellation(chb_image_reader *reader, const staged_task *each) {
    const char *name = chb_arrival_name(each->callback);
    if (each->lost->kind->flags & IMAGE_FRAME)
        chb_image_note_once(reader, each->callback,
                            (const char *const[]){"the coroutine '", name,
                                                  "' was cancelled: the code has changed around '",
                                                  chb_arrival_name(each->lost), "'", NULL});
    else
        chb_image_note_once(reader, each->callback,
                            (const char *const[]){"the task that ran '", name, "' was cancelled", NULL});
}

static void check_task(chb_context *cx, chb_image_reader *reader, chb_scheduler *scheduler, staged_task *each) {
    if (!chb_image_require(reader, each->task->mark == OWNED)) return;
    for (const staged_frame *listed = each->frames; listed; listed = listed->next)
        if (listed->frame->is_cancelled) each->lost = listed->frame;
    if (each->lost && !each->lost->is_cancelled) note_cancellation(reader, each);
    if (each->lost || (each->owner && (is_lost(each->owner) || each->owner->state & CHB_STATE_RETIRED))) {
        each->task->mark = CANCELLED;
        return;
    }
    if (!chb_image_require(reader, can_run(each, (const chb_task *)each->task->content))) return;
    if (each->queue == CHANNEL)
        each->channel = chb_require_channel(
            cx, scheduler, chb_last_parameter(((const chb_delegate *)each->callback->object)->function)->type);
}

static bool is_timeline_time(int32_t time) { return time >= 0 && time <= TIMELINE_LONGEST; }

static bool has_whole_keys(const chb_object *keys) {
    for (uint32_t i = 0; keys && i < chb_array_length(keys); i++)
        if (!timeline_key_at(keys, i) || !is_timeline_time(timeline_key_at(keys, i)->time)) return false;
    return keys != NULL;
}

static bool can_play(const chb_timeline *timeline) {
    return has_whole_keys(timeline->keys) && has_whole_keys(timeline->events) && is_timeline_time(timeline->time) &&
           is_timeline_time(timeline->last_key_time) && is_timeline_time(timeline->length) &&
           timeline->speed.raw >= 0 && timeline->speed.raw <= CHB_TIMELINE_MAX_SPEED * CHB_FIXED_ONE;
}

/* They are known by name, so that a game without any does not link their class. */
static void check_timelines(chb_image_reader *reader) {
    for (const chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++)
        if (each->content && chb_same_text(each->type->c_name, "chb_timeline"))
            chb_image_require(reader, can_play((const chb_timeline *)each->content));
}

static void check_tasks(chb_context *cx, chb_image_reader *reader, void *staging) {
    if (!reader->is_live) check_timelines(reader);
    const staged_tasks *staged = staging;
    if (!staged->scheduler || !chb_scheduler_reserve(cx, staged->scheduler, staged->count)) return;
    for (staged_task *each = staged->first; each && !cx->failed; each = each->next)
        check_task(cx, reader, staged->scheduler, each);
}

static void clear_tasks(chb_context *cx) {
    if (cx->scheduler) cx->destroy_scheduler(cx);
}

static void rehearse_tasks(chb_context *cx, void *staging, bool begins) {
    staged_tasks *staged = staging;
    if (begins)
        staged->real = cx->scheduler;
    else
        clear_tasks(cx);
    cx->scheduler = begins ? NULL : staged->real;
}

static void commit_tasks(chb_context *cx, chb_image_reader *reader, void *staging) {
    staged_tasks *staged = staging;
    for (const chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++) {
        if (!each->object || (each->type != &chb_task_type && each->type->parent != &chb_task_type)) continue;
        chb_task *task = (chb_task *)each->object;
        task_link_clear(&task->in_queue);
        task_link_clear(&task->by_owner);
        if (each->mark == OWNED) continue;
        task->stage = CHB_TASK_OVER;
        chb_task_empty(cx, task);
    }
    chb_scheduler *scheduler = cx->scheduler = staged->scheduler;
    staged->scheduler = NULL;
    for (uint32_t i = 0; i < staged->count; i++)
        if (staged->by_owner[i]->mark == OWNED) chb_task_enlist(scheduler, (chb_task *)staged->by_owner[i]->object);
    for (const staged_task *each = staged->first; each; each = each->next) {
        if (each->task->mark != OWNED) continue;
        chb_task *task = (chb_task *)each->task->object;
        if (each->queue == CLOCK)
            chb_task_enqueue(task->stage == CHB_TASK_AWAITS_STEPS ? &scheduler->steps : &scheduler->time, task);
        else
            task_link_move_before(each->channel ? &each->channel->listeners : &scheduler->tweens, &task->in_queue);
    }
}

static void discard_tasks(chb_context *cx, void *staging) {
    const staged_tasks *staged = staging;
    if (staged->scheduler) chb_scheduler_destroy(cx, staged->scheduler);
}

const chb_state_part chb_tasks_part = {.name = "tasks",
                                       .staged_size = sizeof(staged_tasks),
                                       .write = write_tasks,
                                       .read = read_tasks,
                                       .rehearse = rehearse_tasks,
                                       .check = check_tasks,
                                       .clear = clear_tasks,
                                       .commit = commit_tasks,
                                       .discard = discard_tasks};
