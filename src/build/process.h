/* Runs other programs, with no shell, and collects what they write. */
#ifndef CHERUB_BUILD_PROCESS_H
#define CHERUB_BUILD_PROCESS_H

#include "build/files.h"

typedef struct chb_process {
    chb_names arguments; /* the first is the program's path */
    chb_bytes input;
    uint32_t time_limit_ms; /* default: none */

    /* Set by chb_processes_run. Both texts end with a NUL. */
    chb_bytes output, errors;
    int exit_status;
    const char *failure; /* if it did not exit by itself, why, to follow its name: "crashed (signal 11)" */
} chb_process;

typedef void chb_progress_callback(void *user, uint32_t done, uint32_t total);

/* Runs them all, one on each processor at a time, in the C locale. `progress` may be null. */
void chb_processes_run(chb_arena *arena, chb_process *processes, uint32_t count, chb_progress_callback *progress,
                       void *user);

static inline bool chb_process_succeeded(const chb_process *process) {
    return !process->failure && process->exit_status == 0;
}

#endif
