/* A YAML file that stands in for the annotations of one struct. docs/authoring.md gives its form. */
#ifndef CHERUB_EXTRACT_SIDECAR_H
#define CHERUB_EXTRACT_SIDECAR_H

#include "support/arena.h"
#include "support/diagnostics.h"

typedef struct sidecar_property {
    const char *name;
    chb_location location;
    const char *value, *text; /* the default as a C constant, and as a string literal; none if it has no default */
    bool is_found;
} sidecar_property;

typedef struct sidecar {
    const char *name;
    chb_location location;
    LIST(sidecar_property) properties;
    bool is_found, is_needless; /* the second: the struct has been annotated */
} sidecar;

bool sidecar_read(chb_arena *arena, const char *path, sidecar *out, chb_diagnostics *diagnostics);
/* Reports the struct or the properties that the headers turned out not to have. */
void sidecar_check_found(const sidecar *described, chb_diagnostics *diagnostics);

#endif
