/* When the program stops, and how it goes on. */
#include "core/tasks/scheduler.h"
#include "debug/session.h"

#include <string.h>

/* What a user sees as one function may be several generated ones, whose calls make no frame. */
static bool may_be_in_step(const debug_session *session, const debug_point *point) {
    return session->is_step_elsewhere || point->is_running || strstr(point->site->function, DEBUG_BEFORE_SUBJECT);
}

static bool needs_point(debug_session *session, const debug_point *point) {
    const bool is_stepped =
        session->motion >= DEBUG_STEP_OVER ? may_be_in_step(session, point) : session->motion != DEBUG_RUN;
    return (is_stepped && point->starts_line) || debug_is_traced(session, point) ||
           debug_has_breakpoint(session, point);
}

void debug_arm(debug_session *session) { session->target->visit_points(session->target, needs_point); }

/* `task` may be null. */
static void move(debug_session *session, debug_motion motion, chb_task *task, bool is_elsewhere) {
    chb_task *followed = session->step_task;
    chb_retain((chb_object *)task);
    session->motion = motion;
    session->step_task = task;
    session->is_step_elsewhere = is_elsewhere;
    session->has_polled = false;
    chb_release(session->context, (chb_object *)followed);
    debug_arm(session);
}

void debug_set_motion(debug_session *session, debug_motion motion) { move(session, motion, NULL, false); }

/* Takes `details`, which may be null. */
static void stop(debug_session *session, const char *reason, json_object *details) {
    session->target->list_frames(session->target, &session->view, DEBUG_FRAMES_MAX, &session->stop.frames);
    session->stop.main_frame_count = session->stop.frames.count;
    session->stop.is_active = true;
    session->client.stops_on_entry = false;
    details = debug_with_number(debug_with_text(details, "reason", reason), "threadId", DEBUG_MAIN_THREAD);
    debug_send_event(session, "stopped", debug_with_flag(details, "allThreadsStopped", true));
    debug_hold(session, &session->stop.is_active);
    session->stop = (debug_stop){0};
}

static const char *pause_reason(const debug_session *session) {
    return session->client.stops_on_entry ? "entry" : "pause";
}

static const task_run *current_run(const debug_session *session) {
    return session->context->scheduler ? session->context->scheduler->run : NULL;
}

/* Counts the frames of the run alone, if one is given, since a coroutine goes on with other callers. */
static uint32_t depth_within(debug_session *session, const task_run *run, uint32_t limit) {
    debug_frames frames = {0};
    session->target->list_frames(session->target, &session->view, limit, &frames);
    uint32_t depth = 0;
    while (depth < frames.count && (!run || frames.items[depth].call_depth >= run->call_depth)) depth++;
    return depth;
}

static void step_main(debug_session *session, debug_motion motion) {
    const task_run *run = current_run(session);
    if (run && motion == DEBUG_STEP_OUT && depth_within(session, run, 2) < 2) run = NULL;
    session->step_depth = depth_within(session, run, UINT32_MAX) - (motion == DEBUG_STEP_OUT);
    move(session, session->stop.main_frame_count ? motion : DEBUG_STEP_IN, run ? run->task : NULL, false);
}

static void step_coroutine(debug_session *session, debug_motion motion, uint32_t thread) {
    debug_frames frames = {0};
    chb_task *task = debug_list_thread(session, thread, &frames);
    if (!task) return;
    session->step_depth = frames.count - (motion == DEBUG_STEP_OUT);
    move(session, motion, task, true);
}

static json_object *step(debug_session *session, json_object *arguments, debug_motion motion) {
    const uint32_t thread = debug_get_count(arguments, "threadId");
    if (thread > DEBUG_MAIN_THREAD)
        step_coroutine(session, motion, thread);
    else
        step_main(session, motion);
    session->stop.is_active = session->view.problem != NULL;
    return NULL;
}

json_object *debug_step_in(debug_session *session, json_object *arguments) {
    return step(session, arguments, DEBUG_STEP_IN);
}
json_object *debug_step_over(debug_session *session, json_object *arguments) {
    return step(session, arguments, DEBUG_STEP_OVER);
}
json_object *debug_step_out(debug_session *session, json_object *arguments) {
    return step(session, arguments, DEBUG_STEP_OUT);
}

json_object *debug_continue(debug_session *session, json_object *arguments) {
    (void)arguments;
    debug_set_motion(session, DEBUG_RUN);
    session->stop.is_active = false;
    return debug_with_flag(NULL, "allThreadsContinued", true);
}

json_object *debug_pause(debug_session *session, json_object *arguments) {
    (void)arguments;
    if (!session->stop.is_active) debug_set_motion(session, DEBUG_PAUSE);
    return NULL;
}

static bool ends_motion(debug_session *session) {
    const chb_task *task = session->step_task;
    const task_run *run = task ? current_run(session) : NULL;
    if (task && (!run || run->task != task))
        return task->stage == CHB_TASK_OVER || (task->stage == CHB_TASK_RUNNING && session->motion == DEBUG_STEP_IN);
    if (session->motion < DEBUG_STEP_OVER) return session->motion != DEBUG_RUN;
    return depth_within(session, run, session->step_depth + 1) <= session->step_depth;
}

static void end_report(debug_session *session) {
    debug_view_clear(&session->view);
    session->is_serving = false;
}

void debug_report_point(debug_session *session, const debug_point *point) {
    if (session->is_serving) return;
    session->is_serving = true;
    debug_trace(session, point);
    json_object *ids = json_object_new_array();
    const char *reason = debug_try_breakpoints(session, point, ids);
    if (reason)
        stop(session, reason, debug_with(NULL, "hitBreakpointIds", json_object_get(ids)));
    else if (point->starts_line && ends_motion(session))
        stop(session, session->motion == DEBUG_PAUSE ? pause_reason(session) : "step", NULL);
    json_object_put(ids);
    end_report(session);
}

void debug_report_exception(debug_session *session, bool (*will_be_caught)(debug_target *target)) {
    const debug_client *client = &session->client;
    if (session->is_serving || client->only_runs || (!client->stops_on_caught && !client->stops_on_uncaught)) return;
    const bool is_caught = will_be_caught(session->target);
    if (is_caught ? !client->stops_on_caught : !client->stops_on_uncaught) return;
    session->is_serving = session->stop.is_exception = true;
    session->stop.is_caught = is_caught;
    const chb_exception *exception = &session->context->exception;
    stop(session, "exception",
         debug_with_text(NULL, "text", debug_clean_text(&session->view, exception->message, exception->message_size)));
    end_report(session);
}

static void attend(debug_session *session, bool is_new_code) {
    if (is_new_code) debug_bind(session);
    debug_hold(session, &session->is_waiting);
    debug_serve(session, 0);
}

/* A step that has left the last script goes on to whichever runs next. */
void debug_report_call(debug_session *session, bool is_outermost, bool is_new_code) {
    const bool has_mail = atomic_load_explicit(&session->has_mail, memory_order_relaxed);
    if (CHB_LIKELY(!(has_mail | is_new_code | session->is_waiting) && session->motion < DEBUG_STEP_OVER) ||
        session->is_serving)
        return;
    if (has_mail || is_new_code || session->is_waiting) attend(session, is_new_code);
    if (is_outermost && session->motion >= DEBUG_STEP_OVER && !chb_task_is_running(session->step_task))
        debug_set_motion(session, DEBUG_STEP_IN);
}

/* A pause that a whole frame has found no script for is between two frames. */
void debug_report_idle(debug_session *session) {
    if (session->is_serving) return;
    attend(session, session->target->has_new_code(session->target));
    if (session->context->call_depth) return;
    if (session->motion == DEBUG_PAUSE && session->has_polled) {
        session->is_serving = true;
        stop(session, pause_reason(session), NULL);
        end_report(session);
    } else {
        session->has_polled = true;
    }
    chb_held *retired = session->retired.replaced;
    session->retired.replaced = NULL;
    chb_release_held(session->context, retired);
}
