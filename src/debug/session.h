/* The state of a debugger, and what its files share. All of it belongs to the engine's thread. */
#ifndef CHERUB_DEBUG_SESSION_H
#define CHERUB_DEBUG_SESSION_H

#include "debug/server.h"
#include "debug/target.h"
#include "support/map.h"

#include <cherub/debugger.h>
#include <cherub/tasks.h>

enum { DEBUG_MAIN_THREAD = 1, DEBUG_FRAMES_MAX = 10000 };

typedef struct debug_breakpoint {
    uint32_t id;
    const char *function; /* or else a line */
    uint32_t wanted_line;
    const char *condition, *hit_condition, *log_message;
    const char *problem;
    uint64_t hits;
    /* Where it is bound, and where the client believes so. A line of zero is nowhere. */
    struct debug_source *source;
    uint32_t line, told_line;
} debug_breakpoint;

typedef LIST(debug_breakpoint) debug_breakpoints;

typedef struct debug_source {
    const char *path; /* as the client spells it, once it has */
    debug_breakpoints breakpoints;
    LIST(uint32_t) lines; /* that have code, while breakpoints are bound */
} debug_source;

/* When a traced line last ran. A turn of zero is not since the client asked. */
typedef struct debug_passage {
    uint32_t line;
    uint64_t turn;
} debug_passage;

typedef enum debug_motion { DEBUG_RUN, DEBUG_PAUSE, DEBUG_STEP_IN, DEBUG_STEP_OVER, DEBUG_STEP_OUT } debug_motion;

/* What a `variablesReference` stands for: a value, or else a list of variables. */
typedef struct debug_reference {
    debug_value value;
    debug_values variables;
    const char *expression; /* that gives the value, if one does */
} debug_reference;

/* What lasts until the program goes on. */
typedef struct debug_stop {
    bool is_active, is_exception, is_caught;
    debug_frames frames; /* the main thread's, and then those of the others that were asked for */
    uint32_t main_frame_count;
    LIST(debug_reference) references;
} debug_stop;

/* What lasts as long as one connection. */
typedef struct debug_client {
    uint64_t connection; /* zero for none */
    int64_t last_sequence;
    uint32_t line_shift, column_shift; /* one if it counts from zero */
    chb_arena arena;
    chb_map sources_by_file, sources_by_real_path, thread_ids;
    LIST(debug_source *) sources;
    debug_breakpoints function_breakpoints;
    uint32_t last_breakpoint_id, last_thread_id;
    debug_source *traced;
    const char *traced_path;
    LIST(debug_passage *) passages;
    chb_map passages_by_line;
    uint64_t last_turn;
    bool stops_on_caught, stops_on_uncaught;
    bool stops_on_entry; /* until the first stop */
    bool owns_program;   /* which so ends when it disconnects */
    bool only_runs;      /* it has launched without debugging, so nothing that it sets stops the program */
} debug_client;

struct debug_session {
    atomic_bool has_mail;
    bool is_waiting;       /* for the first configurationDone */
    bool is_serving;       /* so that what it runs itself is not reported */
    bool is_mid_statement; /* it is serving from a poll of the time-out */
    debug_motion motion;
    uint32_t step_depth;
    chb_task *step_task;    /* counted: the coroutine that a step follows */
    bool is_step_elsewhere; /* that coroutine was waiting, so its functions are not on the stack */
    bool has_polled;        /* since a pause was asked for */

    chb_context *context;
    chb_debugger_desc host;
    debug_server *server;
    debug_target *target;
    debug_client client;
    debug_stop stop;
    debug_view view; /* of a stop, or else of one request or condition */
    debug_retired retired;
    uint64_t held_microseconds;
};

/* Gives the body of the response, which may be null, or sets the view's problem. */
typedef json_object *debug_handler(debug_session *session, json_object *arguments);

/* session.c */

/* Answers the requests that have come, after waiting that long for the first. */
void debug_serve(debug_session *session, uint32_t milliseconds);
/* Answers requests for as long as the flag is set. */
void debug_hold(debug_session *session, const bool *is_held);
void debug_send_event(debug_session *session, const char *event, json_object *body);
/* Forgets the client, and lets the program run freely. */
void debug_detach(debug_session *session);

/* messages.c: a null object is a new one, and each gives the object back. A null text or value is left out. */
json_object *debug_with(json_object *object, const char *key, json_object *value);
json_object *debug_with_text(json_object *object, const char *key, const char *text);
json_object *debug_with_number(json_object *object, const char *key, int64_t number);
json_object *debug_with_flag(json_object *object, const char *key, bool flag);
/* Null, or zero, for anything that is missing or of another type. */
json_object *debug_get(json_object *object, const char *key, json_type type);
const char *debug_get_text(json_object *object, const char *key);
uint32_t debug_get_count(json_object *object, const char *key);

/* breakpoints.c */

debug_handler debug_set_breakpoints, debug_set_function_breakpoints, debug_set_exception_breakpoints;
/* `path` must last as long as the client. */
debug_source *debug_source_at(debug_client *client, const char *path);
debug_source *debug_source_of(debug_client *client, const debug_point *point);
json_object *debug_describe_source(debug_session *session, const char *file);
/* Finds each breakpoint's line, and tells the client of changes. */
void debug_bind(debug_session *session);
bool debug_has_breakpoint(debug_session *session, const debug_point *point);
/* Counts hits and prints log messages. Gives the reason to stop, if any, and adds the ids of its breakpoints. */
const char *debug_try_breakpoints(debug_session *session, const debug_point *point, json_object *ids);

/* stepping.c */

debug_handler debug_continue, debug_pause, debug_step_in, debug_step_over, debug_step_out;
/* Has the target report the points that the breakpoints and the motion need. */
void debug_arm(debug_session *session);
void debug_set_motion(debug_session *session, debug_motion motion);
/* Between the host's calls. */
void debug_report_idle(debug_session *session);

/* trace.c */

debug_handler debug_take_trace;
bool debug_is_traced(debug_session *session, const debug_point *point);
void debug_trace(debug_session *session, const debug_point *point);

/* threads.c */

debug_handler debug_threads, debug_stack_trace, debug_exception_info;
/* Appends the frames of a coroutine's thread, the innermost first. Null, with a problem, if there is none. */
chb_task *debug_list_thread(debug_session *session, uint32_t id, debug_frames *frames);

/* variables.c */

debug_handler debug_scopes, debug_variables, debug_set_variable, debug_set_expression, debug_evaluate_request;
/* The frame may be null. */
debug_scope debug_scope_of(debug_session *session, const debug_frame *frame);

#endif
