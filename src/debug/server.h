/* The sockets, on a thread of their own. It knows nothing of the engine, and passes letters to and from its thread. */
#ifndef CHERUB_DEBUG_SERVER_H
#define CHERUB_DEBUG_SERVER_H

#include "state/json.h"

#include <stdatomic.h>

typedef struct debug_server debug_server;

typedef struct debug_letter {
    uint64_t connection;  /* never zero, and never used again */
    json_object *message; /* which goes with the letter; null ends the connection */
} debug_letter;

/* Gives 0 or a libuv error code. It sets `*has_mail` whenever a letter arrives. A `*port` of zero gets a free one. */
int debug_server_open(debug_server **out, const char *address, uint16_t *port, atomic_bool *has_mail);
/* Spends up to a second on what is yet to be sent. */
void debug_server_close(debug_server *server);

/* False if no letter came in that time. */
bool debug_server_receive(debug_server *server, uint32_t milliseconds, debug_letter *letter);
void debug_server_send(debug_server *server, debug_letter letter);

#endif
