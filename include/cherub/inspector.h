/* The editor's Inspector, in a browser, for the instances that a host holds. docs/embedding.md is the guide. Link
 * Cherub::inspector. */
#ifndef CHERUB_INSPECTOR_H
#define CHERUB_INSPECTOR_H

#include <cherub/engine.h>

/* Members left at zero take their defaults. */
typedef struct chb_inspector_desc {
    uint16_t port; /* of 127.0.0.1; default: any that is free */
    const char *title;
    /* What the list calls an instance. It runs on the engine's thread, and must not change the engine. The text is
     * copied at once. Default, and for null: the name of its class. */
    const char *(*name_instance)(void *user, chb_instance instance);
    void *user;
} chb_inspector_desc;

/* Serves the page until the engine is destroyed, and gives its URL, which has a secret token and lasts as long. Null
 * after a report. `desc` may be null. A second call gives the same URL.
 *
 * Threads of its own move the bytes, and the process ignores SIGPIPE from then on. Values are read and set, and buttons
 * are called, only inside chb_engine_step and chb_inspector_poll. chb_engine_destroy waits for the threads, which takes
 * a moment, or up to two seconds if a client has connected and asked nothing. */
CHB_API const char *chb_inspector_start(chb_engine *engine, const chb_inspector_desc *desc);

/* Answers the page, for a host that is paused or never calls chb_engine_step. It never waits, and does nothing while a
 * script runs or if the engine has no Inspector. */
CHB_API void chb_inspector_poll(chb_engine *engine);

#endif
