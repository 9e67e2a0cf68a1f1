/* The server of `cherub edit`. The page is a view, and the rules of editing are the authoring library's. */
#ifndef CHERUB_EDITOR_EDITOR_H
#define CHERUB_EDITOR_EDITOR_H

#include "build/program.h"

typedef struct chb_editor_desc {
    chb_program_desc program; /* of the project */
    uint16_t port;            /* default: any that is free */
    void (*listening)(const char *url);
} chb_editor_desc;

/* Serves until SIGINT or SIGTERM. The running executable must be the tool, since that plays and exports. False if it
 * reported that it could not start. */
bool chb_editor_run(const chb_editor_desc *desc);

#endif
