/* Serves the page over HTTP, on the loopback interface, to whoever knows its URL. It has threads of its own. */
#ifndef CHERUB_INSPECTOR_SERVER_H
#define CHERUB_INSPECTOR_SERVER_H

#include "inspector/mailbox.h"

enum { CHB_REQUEST_MAX_MEGABYTES = 20 }; /* room for the largest graph */

typedef struct chb_server chb_server;

typedef struct chb_server_desc {
    uint16_t port;        /* default: any that is free */
    uint32_t patience_ms; /* as for chb_mailbox_ask */
    /* Any thread may call these, and both are optional. */
    void (*wake)(void *user);
    bool (*read_image)(void *user, const char *name, chb_arena *arena, chb_bytes *png);
    void *user;
} chb_server_desc;

/* Null after reporting why. */
chb_server *chb_server_start(const chb_server_desc *desc, chb_diagnostics *diagnostics);
/* Each request that was taken must have been answered. */
void chb_server_stop(chb_server *server);

const char *chb_server_url(const chb_server *server);
chb_mailbox *chb_server_mailbox(const chb_server *server);

#endif
