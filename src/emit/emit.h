/* The back end that writes a module as C11, which defines the same descriptors as static data. */
#ifndef CHERUB_EMIT_H
#define CHERUB_EMIT_H

#include "ir/ir.h"

/* The `const chb_module` that the C defines. */
#define EMIT_MODULE_SYMBOL "script_module"

/* How each file starts. The comment goes on. */
#define EMIT_BANNER "/* Translated by Cherub; edit the scripts, not this file."

typedef struct emit_file {
    const char *name; /* ends in ".c" or ".h", and needs no quoting in a command or a Makefile */
    chb_bytes text;   /* includes only Cherub's headers, the imported modules' and these files */
} emit_file;

typedef LIST(emit_file) emit_files;

struct emit_printer;

/* Members left at zero take their defaults. */
typedef struct emit_options {
    /* A module with more instructions than this is split into files that compile apart. Default: 12,000. */
    uint32_t single_file_limit;
    /* Adds definitions to the module's own file, where they can name its descriptors, which may be static. */
    void (*add_data)(void *user, const struct emit_printer *printer);
    void *user;
} emit_options;

/* The module has been through ir_finish. The files live in its arena. `options` may be null. */
emit_files emit_module(ir_module *module, const emit_options *options);

#endif
