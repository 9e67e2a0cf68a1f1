/* Where the threads that speak HTTP meet the one thread that owns the scenes or the engine. */
#ifndef CHERUB_INSPECTOR_MAILBOX_H
#define CHERUB_INSPECTOR_MAILBOX_H

#include "inspector/request.h"

typedef struct chb_mailbox chb_mailbox;

/* `wake` may be null. Any thread calls it, when a request has come. */
chb_mailbox *chb_mailbox_create(void (*wake)(void *user), void *user);
/* Refuses all that waits, and all that comes later. Each request that was taken must have been answered. */
void chb_mailbox_shut(chb_mailbox *mailbox);
void chb_mailbox_destroy(chb_mailbox *mailbox);

/* For the owner. */

/* The oldest request, or null. It never waits. */
chb_request *chb_mailbox_take(chb_mailbox *mailbox);
/* Both end the request. The second sends a reply that was made elsewhere. */
void chb_mailbox_answer(chb_mailbox *mailbox, chb_request *request);
void chb_mailbox_relay(chb_mailbox *mailbox, chb_request *request, chb_bytes reply);
/* Takes `event`, and gives it its "type". */
void chb_mailbox_publish(chb_mailbox *mailbox, const char *type, json_object *event);

/* For the others. Both wait, and append JSON to `reply`. */

/* Takes `call`. A request that nobody takes within `patience_ms` is refused; zero waits for ever. */
void chb_mailbox_ask(chb_mailbox *mailbox, json_object *call, uint32_t patience_ms, chb_text *reply);
void chb_mailbox_await_events(chb_mailbox *mailbox, uint64_t after, chb_text *reply);

#endif
