/* Runs cherub-extract, or recalls what it wrote when nothing that it read has changed. */
#ifndef CHERUB_BUILD_EXTRACTION_H
#define CHERUB_BUILD_EXTRACTION_H

#include "build/workspace.h"

typedef struct chb_extraction {
    const char *mode; /* an option that comes first; may be null */
    chb_names arguments;
    const char *stem;
    const char *const *names; /* of the files that it writes, which start with the stem */
    uint32_t count;
    const char *subject; /* the file that a failure with no place of its own is reported at */

    chb_bytes *outputs; /* gets `count` of them */
    chb_names inputs;   /* gets the files that were read */
} chb_extraction;

/* Adds to `key` all that the outputs depend on. Reports a failure. */
bool chb_extract(chb_workspace *workspace, chb_extraction *extraction, chb_hash *key);

/* The options that change what a header means, and that every C file is compiled with. False after reporting. */
bool chb_add_parser_flags(chb_workspace *workspace, chb_names *flags);

#endif
