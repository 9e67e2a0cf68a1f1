/* The C provider: from the declarations of annotated headers to the C that registers them. */
#ifndef CHERUB_LANG_C_PROVIDER_H
#define CHERUB_LANG_C_PROVIDER_H

#include "lang/c/declarations.h"
#include "support/diagnostics.h"

typedef struct c_options {
    const char *module_name;
    const char *module_symbol; /* the `const chb_module` to define */
    const char *file_stem;     /* the files will be STEM.c, STEM.h and STEM_prelude.h, in one folder */
    const char *include;       /* what follows #include where translated code includes STEM.h */
    const char *includes;      /* the lines that include the annotated headers */
    const char *const *macros; /* those without arguments that the headers define */
    uint32_t macro_count;
    const char *location_root; /* left out of the start of file names in descriptors; may be null */
} c_options;

typedef struct c_files {
    chb_text source;    /* defines the descriptors */
    chb_text header;    /* declares all that they name */
    chb_text prelude;   /* for CHB_DISPATCH: it needs no other header, so it can be included ahead of any file */
    chb_text functions; /* `name line column file` for each function that the module's sources must define */
    chb_module module;  /* what the source defines, but with no code */
} c_files;

/* `declarations` holds the annotated types and functions, in the order of the headers. False after reporting errors. */
bool c_generate(chb_arena *arena, c_declarations declarations, const c_options *options, c_files *files,
                chb_diagnostics *diagnostics);

#endif
