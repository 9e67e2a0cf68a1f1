/* A folder of C that is being written, by `cherub translate` or `cherub export`. Every function reports its failures.
 */
#ifndef CHERUB_EXPORT_OUTPUT_H
#define CHERUB_EXPORT_OUTPUT_H

#include "build/program.h"
#include "build/project_c.h"
#include "emit/emit.h"

#define EXPORT_PROJECT_COPY "project"

typedef struct export_output {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    const char *out;
    const char *copied_project; /* its real path, if EXPORT_PROJECT_COPY holds its C; otherwise that stays in place */

    bool has_fixed_numbers, has_lua_vm;
    chb_map written; /* by path from `out` */
    /* The C files, by path from `out`. */
    chb_names scripts, project, runtime, world;
} export_output;

/* A C file's name is added to `sources`, which may be null. */
bool export_write(export_output *self, const char *name, chb_bytes content, chb_names *sources);
bool export_copy(export_output *self, const char *path, const char *name, chb_names *sources);

bool export_check_folder(export_output *self, const char *scripts_folder);
/* Writes the scripts, which have been through ir_finish, the project's C, the runtime and cherub.mk. */
bool export_translate(export_output *self, chb_program *program, bool has_world, const emit_options *options);
bool export_write_fragment(export_output *self, const chb_project_c *project);
void export_remove_stale_files(export_output *self);

/* Both are absolute, and have no symbolic links. The result is empty, or ends with a slash. */
const char *export_relative_path(chb_arena *arena, const char *from, const char *to);

#endif
