/* From a project's folder, or one script, to the modules that a context attaches. */
#ifndef CHERUB_BUILD_PROGRAM_H
#define CHERUB_BUILD_PROGRAM_H

#include "build/config.h"
#include "build/hash.h"
#include "build/process.h"
#include "build/watcher.h"

#include <cherub/source.h>

typedef struct ir_module ir_module;

/* The strings, modules and diagnostics must outlive the program. */
typedef struct chb_program_desc {
    const char *project;           /* a folder, or else... */
    const char *script;            /* ...one .as or .lua file, or... */
    const chb_source_desc *source; /* ...what a host names, which is copied */
    chb_mode mode;
    const char *parser_flags;          /* for another target; the project's C can then be inspected, but not called */
    chb_names left_out;                /* the real paths of sources to do without */
    const chb_module *const *built_in; /* the standard library, and the world if there is one */
    uint32_t built_in_count;
    bool reports_warnings;           /* those of the scripts' compiler; they follow its errors */
    bool is_profiled;                /* the interpreter's stack can be read, and its code is otherwise the usual */
    bool marks_statements;           /* for a debugger; only the interpreter heeds it */
    chb_diagnostics *diagnostics;    /* required */
    const char *tools_folder;        /* holds cherub-compile and cherub-extract; default: the executable's folder */
    chb_progress_callback *progress; /* told of each C file that is compiled */
    void *progress_user;
    /* In native mode the scripts get a library of their own, so that replacing them leaves the project's C alone. */
    bool is_reloadable;
    /* If not null, gets all whose change could give another result, even when this one is a failure. */
    chb_watch_list *inputs;
    chb_arena *inputs_arena;
} chb_program_desc;

typedef struct chb_program {
    chb_config config; /* its mode is the one in use */
    /* In the order in which to attach them: the built-in ones, the project's C and its bound libraries if it has any,
     * and last the scripts. */
    const chb_module **modules;
    uint32_t module_count;
    ir_module *ir; /* the scripts before ir_finish, once chb_program_translate has run */
} chb_program;

const chb_source_desc *chb_source_copy(chb_arena *arena, const chb_source_desc *source);

bool chb_folder_is_project(chb_arena *arena, const char *folder);
/* Whether a file of this name among the scripts is part of the program. */
bool chb_name_is_source(const char *name);
/* Whether it is AngelScript or Lua. */
bool chb_name_is_script(const char *name);

/* All the steps below. Null if any reported an error. Destroy the program after every context that uses its modules. */
chb_program *chb_program_load(const chb_program_desc *desc);
/* Takes null. */
void chb_program_destroy(chb_program *program);

/* Reads the configuration, finds the sources, and builds and loads the project's C. Null if it reported an error. */
chb_program *chb_program_open(const chb_program_desc *desc);
/* Compiles the scripts to `ir`, and adds their module, whose descriptors can be inspected but not called. */
bool chb_program_translate(chb_program *program);
/* Makes the scripts callable, in the program's mode. It translates them first if that is needed and not yet done.
 * It is the last step: call it once. */
bool chb_program_finish(chb_program *program);

/* In place of chb_program_translate, for an editor of graphs: what they can use, as far as that compiles. */
const struct chb_graphs *chb_program_declare_graphs(chb_program *program);

/* Of a program that has been loaded. If only `graph_files` differs, no more than a graph's layout was changed. */
typedef struct chb_program_edition {
    chb_hash code, graph_files;
} chb_program_edition;
chb_program_edition chb_program_edition_of(chb_program *program);

#define CHB_DEFINITIONS_FILE "as.predefined"
/* Writes as.predefined for a program that is open, unless the file already says the same. */
bool chb_program_write_definitions(chb_program *program, const char *path, chb_diagnostics *diagnostics);
#define CHB_LUA_DEFINITIONS_FILE "cherub.d.lua"
/* The same for lua-language-server, with the scripts' own declarations. A program that had not been translated is good
 * for nothing else afterwards. */
bool chb_program_write_lua_definitions(chb_program *program, const char *path, chb_diagnostics *diagnostics);
/* The same for any modules, and for any imports. */
bool chb_write_lua_definitions(const chb_module *const *modules, uint32_t count, const char *path,
                               chb_diagnostics *diagnostics);
struct as_options;
bool chb_write_definitions(const struct as_options *options, const char *path, chb_diagnostics *diagnostics);

/* For tools that write a program out. */
const struct chb_project_c *chb_program_project_c(chb_program *program);
/* Appends the scripts that were read, and the folders that were searched, once it has been translated. */
void chb_program_list_inputs(chb_program *program, chb_arena *arena, chb_names *inputs);
/* Appends every file that goes into the project's C, the system's headers included. Reports a failure. */
bool chb_program_list_c_inputs(chb_program *program, chb_arena *arena, chb_names *inputs);
/* The first Lua file, if the program runs those on liblua; otherwise null. */
const char *chb_program_lua_on_vm(chb_program *program);
const char *chb_program_tools_folder(chb_program *program);

#endif
