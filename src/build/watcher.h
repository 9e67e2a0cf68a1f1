/* Waits until source files have changed, and have then been left alone for a moment. One thread uses a watcher. */
#ifndef CHERUB_BUILD_WATCHER_H
#define CHERUB_BUILD_WATCHER_H

#include "build/files.h"

enum {
    CHB_LULL_MS = 10,      /* after which a save is probably over, so that work on it may start */
    CHB_SETTLING_MS = 100, /* longer than an editor takes between the steps of a save */
    CHB_FILLING_MS = 1000  /* the same for a file that is empty, and so is most likely still being written */
};

typedef struct chb_watcher chb_watcher;

/* None of them need exist. */
typedef struct chb_watch_list {
    chb_names trees; /* folders in which any file that `is_source` accepts counts, at any depth */
    chb_names files;
} chb_watch_list;

/* Null after reporting why. */
chb_watcher *chb_watcher_create(bool (*is_source)(const char *name), chb_diagnostics *diagnostics);
/* Takes null. */
void chb_watcher_destroy(chb_watcher *watcher);

/* Watches these in place of the last, with no gap. A file or folder that was not watched until now counts as changed if
 * that happened after `read_at`, a time as of chb_now. Warns of a folder that the system refuses to watch. */
void chb_watcher_follow(chb_watcher *watcher, chb_watch_list list, int64_t read_at, chb_diagnostics *diagnostics);

/* True after changes and a lull, which forgets them; false if it was cancelled. */
bool chb_watcher_wait(chb_watcher *watcher);
/* Waits for the rest of the settling time. False if anything has changed since the lull, or if it was cancelled. */
bool chb_watcher_settle(chb_watcher *watcher);
/* Ends the present wait and all later ones. Any thread may call it. */
void chb_watcher_cancel(chb_watcher *watcher);

#endif
