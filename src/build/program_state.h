/* What the steps of building a program share. */
#ifndef CHERUB_BUILD_PROGRAM_STATE_H
#define CHERUB_BUILD_PROGRAM_STATE_H

#include "build/graphs.h"
#include "build/lua.h"
#include "build/program.h"
#include "build/project_c.h"

typedef struct program_state {
    chb_program program;
    chb_arena arena;
    chb_workspace workspace;
    chb_names scripts, folders;
    as_options options; /* those that a host's sources set */
    chb_project_c c;
    chb_lua_part lua;
    chb_graphs graphs;
    uint32_t import_count; /* the modules that come before the scripts */
    const as_job *job;
    chb_tool script_compiler;
    void *native_library;
    bool is_profiled;
    bool reports_warnings, marks_statements, is_reloadable;
    chb_watch_list *inputs;
    chb_arena *inputs_arena;
} program_state;

/* sources.c */
void chb_program_note_input(const program_state *self, const char *path, bool is_tree);
/* Each is false after reporting errors. */
bool chb_program_check_target(const program_state *self, const chb_program_desc *desc);
bool chb_program_find_sources(program_state *self, const chb_program_desc *desc);

#endif
