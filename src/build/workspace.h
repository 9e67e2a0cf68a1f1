/* What every step of a build shares: memory, diagnostics, the cache, and the places of the programs that it runs. */
#ifndef CHERUB_BUILD_WORKSPACE_H
#define CHERUB_BUILD_WORKSPACE_H

#include "build/cache.h"
#include "build/process.h"

typedef struct chb_workspace {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    chb_cache cache;
    const char *folder;              /* the project, which files are named from and programs run in; null for none */
    const char *tools_folder;        /* holds the helper programs; default: the executable's */
    chb_progress_callback *progress; /* of the C compiler; may be null */
    void *progress_user;
} chb_workspace;

/* Another program. It need not exist as long as all that it would make is in the cache. */
typedef struct chb_tool {
    const char *name;
    chb_names command; /* its path, and any arguments that come first; empty if it was not found */
    chb_hash identity; /* changes when the program does */
} chb_tool;

/* "cherub-compile" or "cherub-extract". */
chb_tool chb_find_helper(chb_workspace *workspace, const char *name);
/* $CC, or else the first of cc, gcc and clang on the PATH. */
chb_tool chb_find_c_compiler(chb_workspace *workspace);
/* The folder that holds cherub/cherub.h. Reports when it is missing, and gives null. */
const char *chb_find_headers(chb_workspace *workspace);

/* Runs a helper on `process->input` and the arguments. Reports at `file` if it is missing, crashes or hangs. */
bool chb_run_helper(chb_workspace *workspace, const chb_tool *helper, const char *file, chb_process *process);

#endif
