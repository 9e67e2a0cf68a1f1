/* Unannotated libraries: from a configuration's `bind` entries to the C of their module. */
#ifndef CHERUB_BUILD_BINDINGS_H
#define CHERUB_BUILD_BINDINGS_H

#include "build/bind_config.h"
#include "build/compiler.h"

#define CHB_BINDINGS_MODULE_SYMBOL "chb_bindings_module"

typedef struct chb_skipped {
    const char *name, *reason;
    chb_location location;
} chb_skipped;

typedef LIST(chb_skipped) chb_skipped_list;

/* Zero is none. */
typedef struct chb_bindings {
    chb_bind_entries entries;
    const char *name;                  /* of a host's module, which also gets a dump; none for a project's */
    const char *folder;                /* where their paths start */
    const chb_module *const *built_in; /* whose names the libraries must leave alone */
    uint32_t built_in_count;

    /* Set by chb_bindings_prepare. */
    chb_names flags;         /* for all C that includes the headers */
    chb_c_objects libraries; /* what it is linked with */
    /* For a library that is all in its header, with a definition such as STB_IMAGE_IMPLEMENTATION. May be empty. */
    chb_generated_file implementation;

    /* Set by chb_bindings_extract. */
    chb_generated_file header, source, dump;
    chb_bytes skipped, symbols;
    chb_names inputs;
    chb_hash key;
} chb_bindings;

/* Each reports its failures. */
bool chb_bindings_prepare(chb_workspace *workspace, chb_bindings *bindings);
/* Leaves out what neither the libraries nor `definitions` define; if that is null, nothing. */
bool chb_bindings_extract(chb_workspace *workspace, chb_bindings *bindings, const chb_c_job *definitions);

chb_skipped_list chb_bindings_skipped(chb_arena *arena, const chb_bindings *bindings);
/* Adds a line for each, which starts with `indent`. */
void chb_bindings_list_skipped(const chb_bindings *bindings, const char *indent, chb_text *text);
/* Adds a note for each skipped declaration that a script names. */
void chb_bindings_explain(chb_workspace *workspace, const chb_bindings *bindings, const char *path, const char *script);

#endif
