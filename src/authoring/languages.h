/* The languages in which a new class can be written. */
#ifndef CHERUB_AUTHORING_LANGUAGES_H
#define CHERUB_AUTHORING_LANGUAGES_H

#include "authoring/transaction.h"

typedef struct chb_class_draft {
    chb_arena *arena;
    const char *name, *id;
    const char *stem; /* the files' names, but for their endings */
    const chb_type *parent;
    const char *parent_file; /* from scripts/; none if the parent is built in */
} chb_class_draft;

typedef struct chb_language {
    const char *name;
    /* Why its classes cannot extend an otherwise fit parent, or null. None means that they always can. */
    const char *(*obstacle)(const chb_type *parent);
    /* The project must compile after each of the files. */
    void (*write)(const chb_class_draft *draft, chb_new_files *files);
} chb_language;

/* Null after the last. */
const chb_language *chb_language_at(uint32_t index);
/* With no name, the default. Null if it reported that there is none. */
const chb_language *chb_language_find(const char *name, chb_diagnostics *diagnostics);

/* Why a class in the language cannot extend `parent`, as the end of a sentence, or null if it can. */
const char *chb_parent_obstacle(const chb_language *language, const chb_type *parent);

#endif
