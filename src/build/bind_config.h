/* The `bind` entries of a configuration. */
#ifndef CHERUB_BUILD_BIND_CONFIG_H
#define CHERUB_BUILD_BIND_CONFIG_H

#include "build/files.h"

struct json_object;

/* Paths are as written, and start from the configuration's folder. */
typedef struct chb_bind_entry {
    chb_names headers, link, include, defines;
    const char *space;     /* the namespace; may be null */
    chb_names hints;       /* each is a line number, a target and its hints, with spaces between */
    chb_location location; /* of its first header */
} chb_bind_entry;

typedef LIST(chb_bind_entry) chb_bind_entries;

/* `list` is the value of the key "bind" in `text`, the content of `path`. Reports every problem. */
chb_bind_entries chb_bind_entries_read(chb_arena *arena, struct json_object *list, const char *path, chb_bytes text,
                                       chb_diagnostics *diagnostics);

#endif
