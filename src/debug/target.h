/* What the session knows of whatever runs the scripts, and what that tells the session. It names no language. */
#ifndef CHERUB_DEBUG_TARGET_H
#define CHERUB_DEBUG_TARGET_H

#include "debug/values.h"

typedef struct debug_session debug_session;

/* In generated code, a site's function is followed by this and its subject: "Door::Start, node 'open'". */
#define DEBUG_BEFORE_SUBJECT ", "

/* A place where the program can stop. */
typedef struct debug_point {
    const chb_site *site;
    const char *folder; /* where its file's path starts, if that is relative */
    bool starts_line, starts_function;
    bool is_running; /* in a function on the stack; in doubt, true */
} debug_point;

typedef struct debug_frame {
    const char *function, *file;
    uint32_t line;
    uint32_t call_depth; /* the context's, when C called it or its nearest caller */
    debug_values locals;
    debug_values outer; /* what else only this frame sees, such as the variables of its file */
} debug_frame;

typedef LIST(debug_frame) debug_frames;
typedef LIST(const chb_module *) debug_modules;

/* Gives whether the point is to be reported when it is reached. */
typedef bool debug_point_visitor(debug_session *session, const debug_point *point);

typedef struct debug_target debug_target;
struct debug_target {
    void (*visit_points)(debug_target *self, debug_point_visitor *visit);
    /* Whether code has been loaded that the latest visit did not cover. */
    bool (*has_new_code)(debug_target *self);
    /* Appends up to `limit` frames, the innermost first, if it is in one of the reports below. */
    void (*list_frames)(debug_target *self, debug_view *view, uint32_t limit, debug_frames *frames);
    /* Appends the modules whose code is running, which the engine may not list yet. */
    void (*list_modules)(debug_target *self, debug_view *view, debug_modules *modules);
};

/* The reports. Each may hold the thread for as long as the user likes. */
void debug_report_call(debug_session *session, bool is_outermost, bool is_new_code);
void debug_report_point(debug_session *session, const debug_point *point);
/* `will_be_caught` is asked only if it matters. */
void debug_report_exception(debug_session *session, bool (*will_be_caught)(debug_target *target));

#endif
