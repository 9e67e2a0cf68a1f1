/* Compiles scripts while the host runs, for the interpreter. Link Cherub::vm. */
#ifndef CHERUB_SOURCE_H
#define CHERUB_SOURCE_H

#include <cherub/reload.h>

/* A script in memory. Its name stands for a path, in diagnostics and for #include, and ends with .lua for Lua. */
typedef struct chb_source_buffer {
    const char *name;
    const char *text;
    size_t size; /* default: up to the NUL */
} chb_source_buffer;

/* Members left at zero take their defaults. */
typedef struct chb_source_desc {
    const char *module;       /* default: "scripts" */
    const char *const *paths; /* files, and folders to search at any depth for .as, .lua and graph files */
    const chb_source_buffer *buffers;
    const char *const *defines; /* the words that `#if` accepts */
    uint32_t path_count, buffer_count, define_count;
    const char *root; /* where relative paths start; default: the working directory */
    const char
        *tools_folder; /* holds cherub-compile; default: beside the executable, or else beside `cherub` on PATH */
    const char *cache_folder; /* gets a .cherub folder; default: the user's cache folder is used */
    bool typed_lua;           /* as "lua": "native" in a project; default: Lua runs on liblua */
} chb_source_desc;

/* Compiles all the sources into one module, which sees the host's modules but no other scripts, and initialises its
 * globals. Reports every error and warning. After a failure the module does not exist, and may be loaded again. */
CHB_API chb_status chb_engine_load_source(chb_engine *engine, const chb_source_desc *desc);

/* These load the module or replace it, by the rules of <cherub/reload.h>. The sources may differ from the last ones. */

/* Compiles before it returns. */
CHB_API chb_status chb_engine_reload_source(chb_engine *engine, const chb_source_desc *desc);
/* Compiles in the background, for a later chb_engine_apply_reloads. The desc is copied. */
CHB_API chb_status chb_engine_begin_reload(chb_engine *engine, const chb_source_desc *desc);
/* Compiles before it returns, and even if that fails, in the background whenever a file changes. The desc is copied. */
CHB_API chb_status chb_engine_watch_source(chb_engine *engine, const chb_source_desc *desc);

/* Writes the registry dump: all that the host's modules declare, for `cherub scripts`, `check` and cherub_scripts().
 * A file that already says the same is left alone, so a host may call this whenever it starts. */
CHB_API chb_status chb_engine_write_registry(chb_engine *engine, const char *path);

/* Writes as.predefined, from which the AngelScript language server learns the standard library and the host's modules.
 * A path that ends with .lua gets the same for lua-language-server. It too leaves a file alone that already says the
 * same. */
CHB_API chb_status chb_engine_write_definitions(chb_engine *engine, const char *path);

#endif
