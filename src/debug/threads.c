/* The running scripts are one thread, and each coroutine that waits is another. */
#include "debug/lua_vm.h"
#include "debug/session.h"
#include "ir/ir.h"

#include <cherub/frame.h>

#include <stdlib.h>

typedef struct thread {
    uint32_t id;
    chb_task *task;
} thread;

typedef struct census {
    debug_session *session;
    LIST(thread) threads;
} census;

/* Frames that the compiler has added have no signature, and those that only call Lua have no name. */
static bool is_shown(const chb_object *saved) {
    return debug_lua_is_waiting(saved) || (saved->type->signature && *saved->type->signature->name);
}

/* Null if it has no frame to show. */
static const char *routine_of(debug_view *view, const chb_task *task) {
    const chb_object *saved = task->frames;
    while (saved && !is_shown(saved)) saved = ((const chb_frame *)saved)->inner;
    if (!saved || !debug_lua_is_waiting(saved)) return saved ? saved->type->signature->name : NULL;
    debug_frames frames = {0};
    debug_lua_list_waiting(view, saved, &frames);
    return frames.count ? frames.items[frames.count - 1].function : NULL;
}

static void count_task(void *user, chb_task *task) {
    census *self = user;
    if (!routine_of(&self->session->view, task)) return;
    debug_client *client = &self->session->client;
    uint32_t *id = chb_map_get_pointer(&client->thread_ids, task);
    if (!id) {
        id = NEW(&client->arena, uint32_t);
        *id = DEBUG_MAIN_THREAD + ++client->last_thread_id;
        chb_map_set_pointer(&client->arena, &client->thread_ids, task, id);
    }
    APPEND(&self->session->view.arena, self->threads, (thread){*id, task});
}

static int by_id(const void *a, const void *b) { return ((const thread *)a)->id < ((const thread *)b)->id ? -1 : 1; }

static census take_census(debug_session *session) {
    census self = {.session = session};
    chb_tasks_visit(session->context, count_task, &self);
    if (self.threads.count) qsort(self.threads.items, self.threads.count, sizeof(thread), by_id);
    return self;
}

static void add_thread(json_object *list, uint32_t id, const char *name) {
    json_object_array_add(list, debug_with_text(debug_with_number(NULL, "id", id), "name", name));
}

json_object *debug_threads(debug_session *session, json_object *arguments) {
    (void)arguments;
    json_object *list = json_object_new_array();
    add_thread(list, DEBUG_MAIN_THREAD, "Main");
    const census found = take_census(session);
    FOR_EACH (i, found.threads) {
        const char *routine = routine_of(&session->view, found.threads.items[i].task);
        add_thread(list, found.threads.items[i].id, chb_arena_format(&session->view.arena, "Coroutine %s", routine));
    }
    return debug_with(NULL, "threads", list);
}

/* The function goes on in the middle of a statement, so its objects are in use. */
static debug_frame frame_of(debug_view *view, chb_object *saved) {
    const chb_type *type = saved->type;
    debug_frame frame = {type->signature->name, type->metadata->location.file, type->metadata->location.line,
                         .call_depth = 0};
    const uint32_t count = type->signature->parameter_count;
    const bool has_spare = *(const uint32_t *)(const void *)((const char *)saved + type->fields[count].offset);
    for (uint32_t i = 0; i < count; i++) {
        const chb_parameter *variable = &type->signature->parameters[i];
        if (!variable->name || (variable->flags & IR_SPARE && !has_spare)) continue;
        const uint32_t flags = (variable->flags & (CHB_HANDLE | CHB_READ_ONLY)) | DEBUG_IN_USE |
                               (variable->flags & CHB_PRIVATE ? DEBUG_PART : 0);
        APPEND(
            &view->arena, frame.locals,
            (debug_value){variable->name, variable->type, flags, (char *)saved + type->fields[i].offset, NULL, NULL});
    }
    debug_join_parts(view, &frame.locals, 0);
    return frame;
}

static void add_saved_frames(debug_view *view, const chb_task *task, debug_frames *frames) {
    LIST(chb_object *) chain = {0};
    for (chb_object *saved = task->frames; saved; saved = ((chb_frame *)saved)->inner)
        if (is_shown(saved)) APPEND(&view->arena, chain, saved);
    while (chain.count) {
        chb_object *saved = chain.items[--chain.count];
        if (debug_lua_is_waiting(saved))
            debug_lua_list_waiting(view, saved, frames);
        else
            APPEND(&view->arena, *frames, frame_of(view, saved));
    }
}

chb_task *debug_list_thread(debug_session *session, uint32_t id, debug_frames *frames) {
    const census found = take_census(session);
    FOR_EACH (i, found.threads) {
        if (found.threads.items[i].id != id) continue;
        add_saved_frames(&session->view, found.threads.items[i].task, frames);
        return found.threads.items[i].task;
    }
    return debug_fail(&session->view, "there is no thread %u", id), NULL;
}

static json_object *describe_frame(debug_session *session, uint32_t index) {
    const debug_frame *frame = &session->stop.frames.items[index];
    json_object *json = debug_with_text(debug_with_number(NULL, "id", index + 1), "name", frame->function);
    debug_with(json, "source", debug_describe_source(session, frame->file));
    debug_with_number(json, "line", frame->line - session->client.line_shift);
    return debug_with_number(json, "column", 1 - session->client.column_shift);
}

json_object *debug_stack_trace(debug_session *session, json_object *arguments) {
    const uint32_t id = debug_get_count(arguments, "threadId"), levels = debug_get_count(arguments, "levels");
    uint32_t first = 0, count = session->stop.main_frame_count;
    if (id != DEBUG_MAIN_THREAD) {
        first = session->stop.frames.count;
        if (!debug_list_thread(session, id, &session->stop.frames)) return NULL;
        count = session->stop.frames.count - first;
    }
    json_object *list = json_object_new_array();
    for (uint32_t i = debug_get_count(arguments, "startFrame");
         i < count && (!levels || chb_json_length(list) < levels); i++)
        json_object_array_add(list, describe_frame(session, first + i));
    return debug_with_number(debug_with(NULL, "stackFrames", list), "totalFrames", count);
}

json_object *debug_exception_info(debug_session *session, json_object *arguments) {
    (void)arguments;
    if (!session->stop.is_exception) return debug_fail(&session->view, "it has not stopped at an exception"), NULL;
    const chb_exception *exception = &session->context->exception;
    json_object *body = debug_with_text(NULL, "exceptionId", "Exception");
    debug_with_text(body, "description", debug_clean_text(&session->view, exception->message, exception->message_size));
    return debug_with_text(body, "breakMode", session->stop.is_caught ? "always" : "unhandled");
}
