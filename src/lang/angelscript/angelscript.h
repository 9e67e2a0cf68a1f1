/* The AngelScript provider: from source files to IR, in two steps that start no process and keep no cache. Between them
 * the caller runs `cherub-compile [SECONDS]`, with the request on its stdin and the reply on its stdout.
 *
 * The helper exits with 0 when it has replied, even with compile errors; that reply depends on the request alone, and
 * may be cached. If the compiler crashes or runs past SECONDS, the helper writes where it was and exits with another
 * status: give that output to as_report_failure. Allow it a little more than SECONDS before killing it. */
#ifndef CHERUB_ANGELSCRIPT_H
#define CHERUB_ANGELSCRIPT_H

#include "ir/ir.h"
#include "support/diagnostics.h"

struct as_unit;

/* A file that was read: one of `files` or `generated`, or one that they include. */
typedef struct as_source {
    const char *path;
    chb_bytes content; /* as it is on disk; or generated text, and after a NUL its origins */
} as_source;

/* Where a line of generated text comes from. */
typedef struct as_line_origin {
    uint32_t line, column;
    const char *subject; /* such as "node 'open'", which messages and stack traces then name; may be null */
    bool is_glue;        /* a debugger does not stop on it */
    bool is_only_a_stop; /* it is there only for a debugger, so it is no part of its function's shape */
    bool is_foreign;     /* a function that starts on it gets no body: its provider gives it one before ir_finish */
} as_line_origin;

/* AngelScript that another provider wrote for one of its files. Every location in it is told as its origin. */
typedef struct as_generated {
    const char *path;     /* of the author's file, which is not read */
    const char *provider; /* of the types that it declares */
    chb_bytes text;       /* ends with a NUL */
    const as_line_origin *lines;
    uint32_t line_count; /* any later line counts as the last */
} as_generated;

/* Everything that these point to must outlive the module. */
typedef struct as_options {
    const char *module_name;          /* default: "scripts" */
    const char *folder;               /* where relative paths start; default: the working directory */
    const char *const *files;         /* in the order in which to compile them; diagnostics spell them this way */
    const char *const *defines;       /* the words that `#if` accepts */
    const chb_module *const *imports; /* what scripts may use: the standard library first, each after those it uses */
    const as_source *buffers;         /* read in place of the files that have their paths; each ends with a NUL */
    const as_generated *generated;    /* compiled after the files */
    uint32_t generated_count;
    /* Runs once all those have been outlined, and may add more with as_add_generated. False after reporting errors. */
    bool (*generate)(void *generator, struct as_unit *unit);
    void *generator;
    uint32_t file_count, buffer_count, define_count, import_count;
    void (*opens)(void *user, const char *path); /* told of each file that is wanted, even a missing one; may be null */
    void *user;
    bool imports_all;      /* even what no script mentions */
    bool reports_warnings; /* they follow the errors */
    bool omits_bodies;     /* for as_declare: where it can, so that the request is quick and outlasts most edits */
    bool marks_statements; /* for a debugger: see IR_MARK */
} as_options;

typedef struct as_job {
    chb_bytes request; /* the same bytes for the same input. It lacks attributes: to key translated C, hash `sources` */
    const as_source *sources;
    uint32_t source_count;
    struct as_unit *unit;
} as_job;

/* Reads the files. Null after reporting errors. The job, and the module that comes of it, live in `arena`. */
const as_job *as_prepare(chb_arena *arena, const as_options *options, chb_diagnostics *diagnostics);

/* The module, ready for ir_finish, or null after reporting errors. Call it once for a job. */
ir_module *as_translate(const as_job *job, chb_bytes reply, chb_diagnostics *diagnostics);

/* What the constructors of a class assign, as far as that can be told without running them, from a module that has not
 * been finished. It maps each such field to a copy that has that value as its default, or else is CHB_COMPUTED. */
chb_map as_constructed_fields(chb_arena *arena, const ir_module *module, const chb_type *class_type);

/* The names and kinds of the types that the files declare, and nothing else. It compiles and reports nothing. */
const chb_module *as_name_types(chb_arena *arena, const as_options *options);

/* In place of as_translate: descriptors alone, with no defaults, for a provider that has still to write its bodies.
 * So a class may lack abstract events. Null after reporting errors. */
const chb_module *as_declare(const as_job *job, chb_bytes reply, chb_diagnostics *diagnostics);

/* The text of as.predefined: all that the files could use of the imports. Null after reporting errors in those. */
const char *as_write_definitions(chb_arena *arena, const as_options *options, chb_diagnostics *diagnostics);

/* Reports one error for a helper that failed. If its `output` does not say where, the error names the first file and
 * gives `reason`, such as "was stopped after 60 seconds". */
void as_report_failure(const as_job *job, chb_bytes output, const char *reason, chb_diagnostics *diagnostics);

#endif
