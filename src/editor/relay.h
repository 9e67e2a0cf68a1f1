/* Carries the Debug Adapter Protocol between the page and a game's debugger. */
#ifndef CHERUB_EDITOR_RELAY_H
#define CHERUB_EDITOR_RELAY_H

#include "editor/state.h"

typedef struct editor_relay editor_relay;

/* Messages wait until it is connected. Those that come back are published as "debug" events. */
editor_relay *editor_relay_create(chb_editor *editor);
void editor_relay_connect(editor_relay *relay, uint16_t port);
void editor_relay_send(editor_relay *relay, json_object *message);
/* Takes null. */
void editor_relay_close(editor_relay *relay);

#endif
