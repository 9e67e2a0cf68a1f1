#include "inspector/mailbox.h"

#include "state/json_build.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { KEPT_EVENTS = 2048, LONGEST_POLL_MS = 20000, NANOSECONDS_PER_MS = 1000000 };

typedef struct letter {
    chb_request request; /* first, so that it leads back here */
    struct letter *next;
    chb_text *reply;
    bool is_taken, is_answered;
} letter;

struct chb_mailbox {
    uv_mutex_t mutex;
    uv_cond_t has_answer, has_event;
    void (*wake)(void *user);
    void *user;
    bool is_shut;
    _Atomic(letter *) first;   /* so that a game's loop can look without the lock */
    char *events[KEPT_EVENTS]; /* each at the remainder of its number */
    uint64_t last_event;
};

chb_mailbox *chb_mailbox_create(void (*wake)(void *user), void *user) {
    chb_mailbox *self = calloc(1, sizeof *self);
    if (!self || uv_mutex_init(&self->mutex) || uv_cond_init(&self->has_answer) || uv_cond_init(&self->has_event))
        abort();
    self->wake = wake;
    self->user = user;
    /* So that a page which has asked once never asks from zero again. */
    chb_mailbox_publish(self, "project", json_object_new_object());
    return self;
}

void chb_mailbox_shut(chb_mailbox *self) {
    uv_mutex_lock(&self->mutex);
    self->is_shut = true;
    uv_cond_broadcast(&self->has_answer);
    uv_cond_broadcast(&self->has_event);
    uv_mutex_unlock(&self->mutex);
}

void chb_mailbox_destroy(chb_mailbox *self) {
    for (size_t i = 0; i < KEPT_EVENTS; i++) free(self->events[i]);
    uv_cond_destroy(&self->has_answer);
    uv_cond_destroy(&self->has_event);
    uv_mutex_destroy(&self->mutex);
    free(self);
}

/* Puts `replacement` where `old` is in the queue, whose end is null. */
static void relink(chb_mailbox *self, const letter *old, letter *replacement) {
    letter *previous = self->first;
    if (previous == old) {
        self->first = replacement;
        return;
    }
    while (previous->next != old) previous = previous->next;
    previous->next = replacement;
}

chb_request *chb_mailbox_take(chb_mailbox *self) {
    if (!atomic_load_explicit(&self->first, memory_order_relaxed)) return NULL;
    uv_mutex_lock(&self->mutex);
    letter *taken = self->first;
    if (taken) {
        self->first = taken->next;
        taken->is_taken = true;
    }
    uv_mutex_unlock(&self->mutex);
    return taken ? &taken->request : NULL;
}

static void write_reply(letter *mail) {
    json_object *reply = chb_request_close(&mail->request);
    const chb_bytes line = chb_json_line(reply);
    chb_text_add_bytes(mail->reply, line.data, line.size);
    json_object_put(reply);
}

static void hand_back(chb_mailbox *self, letter *mail) {
    uv_mutex_lock(&self->mutex);
    mail->is_answered = true;
    uv_cond_broadcast(&self->has_answer);
    uv_mutex_unlock(&self->mutex);
}

/* The reply is written on the owner's thread, since it may share JSON with a scene. */
void chb_mailbox_answer(chb_mailbox *self, chb_request *request) {
    write_reply((letter *)request);
    hand_back(self, (letter *)request);
}

void chb_mailbox_relay(chb_mailbox *self, chb_request *request, chb_bytes reply) {
    json_object_put(chb_request_close(request));
    chb_text_add_bytes(((letter *)request)->reply, reply.data, reply.size);
    hand_back(self, (letter *)request);
}

/* False once the time has passed. */
static bool wait_until(chb_mailbox *self, uv_cond_t *condition, uint64_t deadline) {
    const uint64_t now = uv_hrtime();
    return now < deadline && !uv_cond_timedwait(condition, &self->mutex, deadline - now);
}

static uint64_t in_ms(uint64_t count) { return uv_hrtime() + count * NANOSECONDS_PER_MS; }

static bool post(chb_mailbox *self, letter *mail, uint32_t patience_ms) {
    const uint64_t deadline = in_ms(patience_ms ? patience_ms : UINT32_MAX);
    uv_mutex_lock(&self->mutex);
    relink(self, NULL, mail);
    if (self->wake && !self->is_shut) self->wake(self->user);
    while (!mail->is_taken && !self->is_shut && wait_until(self, &self->has_answer, deadline)) continue;
    if (!mail->is_taken) relink(self, mail, mail->next);
    while (mail->is_taken && !mail->is_answered) uv_cond_wait(&self->has_answer, &self->mutex);
    uv_mutex_unlock(&self->mutex);
    return mail->is_taken;
}

void chb_mailbox_ask(chb_mailbox *self, json_object *call, uint32_t patience_ms, chb_text *reply) {
    letter mail = {.reply = reply};
    if (chb_request_open(&mail.request, call)) {
        if (post(self, &mail, patience_ms)) return;
        chb_request_refuse(&mail.request, "the program does not answer");
    }
    write_reply(&mail);
}

void chb_mailbox_publish(chb_mailbox *self, const char *type, json_object *event) {
    chb_json_add_text(event, "type", type);
    char *line = strdup(chb_json_line(event).data);
    if (!line) abort();
    json_object_put(event);
    uv_mutex_lock(&self->mutex);
    char **place = &self->events[++self->last_event % KEPT_EVENTS];
    free(*place);
    *place = line;
    uv_cond_broadcast(&self->has_event);
    uv_mutex_unlock(&self->mutex);
}

void chb_mailbox_await_events(chb_mailbox *self, uint64_t after, chb_text *reply) {
    const uint64_t deadline = in_ms(LONGEST_POLL_MS);
    uv_mutex_lock(&self->mutex);
    while (after == self->last_event && !self->is_shut && wait_until(self, &self->has_event, deadline)) continue;
    const uint64_t last = self->last_event, dropped = last > KEPT_EVENTS ? last - KEPT_EVENTS : 0;
    const bool has_gap = after < dropped || after > last;
    chb_text_format(reply, "{\"last\":%" PRIu64 ",\"isHistory\":%s,\"hasGap\":%s,\"events\":[", last,
                    after ? "false" : "true", has_gap ? "true" : "false");
    for (uint64_t number = (has_gap ? dropped : after) + 1; number <= last; number++)
        chb_text_format(reply, "%s%s", self->events[number % KEPT_EVENTS], number < last ? "," : "");
    uv_mutex_unlock(&self->mutex);
    chb_text_add(reply, "]}");
}
