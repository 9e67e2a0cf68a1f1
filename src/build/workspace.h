/* What every step of a build shares: memory, diagnostics, the cache, and the places of the programs that it runs. */
#ifndef CHERUB_BUILD_WORKSPACE_H
#define CHERUB_BUILD_WORKSPACE_H

#include "build/cache.h"
#include "build/process.h"

typedef struct chb_workspace {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    chb_cache cache;
    const char *tools_folder;        /* holds the helper programs; default: the executable's */
    chb_progress_callback *progress; /* of the C compiler; may be null */
    void *progress_user;
    chb_names definitions;  /* options for all C that is read or compiled */
    chb_names parser_flags; /* options for reading alone */
    chb_map reported;       /* the messages of other programs that have been passed on */
} chb_workspace;

/* Another program. It need not exist as long as all that it would make is in the cache. */
typedef struct chb_tool {
    const char *name;
    const char *remedy; /* what to do if it is missing */
    chb_names command;  /* its path, and any arguments that come first; empty if it was not found */
    chb_hash identity;  /* changes when the program does */
} chb_tool;

/* Opens the cache, and settles `tools_folder`. Set the other members first, and close the cache last. */
bool chb_workspace_open(chb_workspace *workspace, const char *project_folder);

/* For a host: the folder of its own executable if the helpers are there, or else that of `cherub` on the PATH. */
const char *chb_find_installed_tools(chb_arena *arena);
/* "cherub-compile" or "cherub-extract". */
chb_tool chb_find_helper(chb_workspace *workspace, const char *name);
/* $CC, or else the first of cc, gcc and clang on the PATH. */
chb_tool chb_find_c_compiler(chb_workspace *workspace);
/* The folder that holds cherub/cherub.h. Reports when it is missing, and gives null. */
const char *chb_find_headers(chb_workspace *workspace);

/* False, after reporting it, if the tool was not found. `purpose` follows "is needed to". */
bool chb_require_tool(chb_workspace *workspace, const chb_tool *tool, const char *purpose);
/* A process that runs the tool, to which more arguments may be appended. */
chb_process chb_tool_process(chb_workspace *workspace, const chb_tool *tool, uint32_t time_limit_ms);
/* Passes on what a finished process wrote as `file:line:column: error: text`. If it failed without such a line, reports
 * an error at `file`, which may be null. True if it succeeded. */
bool chb_report_process(chb_workspace *workspace, const chb_tool *tool, const chb_process *process, const char *file);

#endif
