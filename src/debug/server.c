#include "debug/server.h"

#include "debug/framing.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum {
    CONNECTIONS_MAX = 16,
    WAITING_REQUESTS_MAX = 4096,
    UNSENT_BYTES_MAX = 64 << 20,
    READ_SIZE = 64 << 10,
    FAREWELL_MILLISECONDS = 1000
};

typedef struct queued {
    struct queued *next;
    debug_letter letter;
    uv_write_t write;
    char header[40];
} queued;

typedef struct queue {
    queued *first, *last;
    uint32_t count;
} queue;

typedef struct connection {
    uv_tcp_t socket;
    uv_shutdown_t shutdown;
    struct connection *next;
    uint64_t id;
    bool has_spoken;
    char *input;
    size_t size, capacity;
} connection;

struct debug_server {
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_async_t wake;
    uv_timer_t farewell;
    uv_thread_t thread;
    connection *connections; /* the latest first */
    uint64_t last_id;

    uv_mutex_t lock; /* of what follows */
    uv_cond_t arrived;
    queue incoming, outgoing;
    bool is_closing;
    atomic_bool *has_mail;
};

/* As in an arena, running out of memory aborts. */
static void *checked(void *block) {
    if (!block) abort();
    return block;
}

static void push(queue *list, debug_letter letter) {
    queued *item = checked(calloc(1, sizeof *item));
    item->letter = letter;
    *(list->count++ ? &list->last->next : &list->first) = item;
    list->last = item;
}

static queued *pop(queue *list) {
    if (!list->count) return NULL;
    queued *item = list->first;
    list->first = item->next;
    list->count--;
    return item;
}

static void discard(queued *item) {
    json_object_put(item->letter.message);
    free(item);
}

/* False if the engine is too far behind. */
static bool deliver(debug_server *self, debug_letter letter) {
    uv_mutex_lock(&self->lock);
    push(&self->incoming, letter);
    const bool has_room = self->incoming.count < WAITING_REQUESTS_MAX;
    atomic_store(self->has_mail, true);
    uv_cond_signal(&self->arrived);
    uv_mutex_unlock(&self->lock);
    return has_room;
}

static void free_connection(uv_handle_t *socket) {
    free(((connection *)socket)->input);
    free(socket);
}

static void drop(connection *client) {
    if (uv_is_closing((uv_handle_t *)client)) return;
    debug_server *self = client->socket.loop->data;
    connection **link = &self->connections;
    while (*link != client) link = &(*link)->next;
    *link = client->next;
    if (client->has_spoken) deliver(self, (debug_letter){client->id, NULL});
    uv_close((uv_handle_t *)client, free_connection);
}

static void make_room(uv_handle_t *socket, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    connection *client = (connection *)socket;
    if (client->capacity - client->size < READ_SIZE)
        client->input = checked(realloc(client->input, client->capacity = 2 * client->size + READ_SIZE));
    *buffer = uv_buf_init(client->input + client->size, READ_SIZE);
}

static bool deliver_requests(connection *client) {
    for (size_t done = 0, size = 0;; done += size) {
        json_object *request;
        const chb_bytes rest = {client->input + done, client->size - done};
        const debug_framing framing = debug_read_request(rest, &request, &size);
        if (framing != DEBUG_COMPLETE) {
            memmove(client->input, rest.data, client->size = rest.size);
            return framing == DEBUG_INCOMPLETE;
        }
        client->has_spoken = true;
        if (!deliver(client->socket.loop->data, (debug_letter){client->id, request})) return false;
    }
}

static void receive_bytes(uv_stream_t *socket, ssize_t count, const uv_buf_t *buffer) {
    (void)buffer;
    connection *client = (connection *)socket;
    if (count > 0) client->size += (size_t)count;
    if (count < 0 || !deliver_requests(client)) drop(client);
}

/* Connections that say nothing cannot keep a client out. */
static void limit_connections(debug_server *self) {
    connection *victim = self->connections;
    uint32_t count = 0;
    for (connection *each = self->connections; each; each = each->next, count++)
        if (!each->has_spoken) victim = each;
    if (count > CONNECTIONS_MAX) drop(victim);
}

static void accept_connection(uv_stream_t *listener, int status) {
    if (status < 0) return;
    debug_server *self = listener->loop->data;
    connection *client = checked(calloc(1, sizeof *client));
    client->id = ++self->last_id;
    client->next = self->connections;
    self->connections = client;
    uv_tcp_init(&self->loop, &client->socket);
    if (uv_accept(listener, (uv_stream_t *)client) || uv_tcp_nodelay(&client->socket, 1) ||
        uv_read_start((uv_stream_t *)client, make_room, receive_bytes))
        drop(client);
    limit_connections(self);
}

static void end_write(uv_write_t *write, int status) {
    if (status < 0) drop((connection *)write->handle);
    discard(write->data);
}

static void end_shutdown(uv_shutdown_t *shutdown, int status) {
    (void)status;
    drop((connection *)shutdown->handle);
}

/* After what has been written. It may have begun already. */
static void hang_up(connection *client) {
    if (uv_is_writable((uv_stream_t *)client) && uv_shutdown(&client->shutdown, (uv_stream_t *)client, end_shutdown))
        drop(client);
}

/* Whether the socket has taken the item. */
static bool write_message(connection *client, queued *item) {
    size_t size;
    const char *text = json_object_to_json_string_length(item->letter.message, JSON_C_TO_STRING_NOSLASHESCAPE, &size);
    const int header_size = snprintf(item->header, sizeof item->header, DEBUG_HEADER_FORMAT, size);
    const uv_buf_t parts[] = {uv_buf_init(item->header, (unsigned)header_size),
                              uv_buf_init((char *)text, (unsigned)size)};
    item->write.data = item;
    if (uv_stream_get_write_queue_size((uv_stream_t *)client) <= UNSENT_BYTES_MAX)
        return uv_write(&item->write, (uv_stream_t *)client, parts, 2, end_write) == 0;
    drop(client);
    return false;
}

static void drop_all(uv_timer_t *timer) {
    debug_server *self = timer->loop->data;
    while (self->connections) drop(self->connections);
}

static void begin_closing(debug_server *self) {
    uv_close((uv_handle_t *)&self->listener, NULL);
    uv_unref((uv_handle_t *)&self->wake);
    for (connection *client = self->connections, *next; client; client = next) {
        next = client->next;
        hang_up(client);
    }
    uv_timer_start(&self->farewell, drop_all, FAREWELL_MILLISECONDS, 0);
    uv_unref((uv_handle_t *)&self->farewell);
}

static void send_letters(uv_async_t *wake) {
    debug_server *self = wake->loop->data;
    uv_mutex_lock(&self->lock);
    queue letters = self->outgoing;
    self->outgoing = (queue){0};
    const bool is_closing = self->is_closing;
    uv_mutex_unlock(&self->lock);
    for (queued *item; (item = pop(&letters));) {
        connection *client = self->connections;
        while (client && client->id != item->letter.connection) client = client->next;
        if (client && !item->letter.message) hang_up(client);
        if (!client || !item->letter.message || !write_message(client, item)) discard(item);
    }
    if (is_closing && !uv_is_closing((uv_handle_t *)&self->listener)) begin_closing(self);
}

static void run(void *server) {
#ifndef _WIN32
    /* The host's signals are not for this thread, and a broken pipe must not end the host. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
#endif
    uv_run(&((debug_server *)server)->loop, UV_RUN_DEFAULT);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

static void destroy(debug_server *self) {
    uv_walk(&self->loop, close_handle, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    for (queued *item; (item = pop(&self->incoming));) discard(item);
    uv_cond_destroy(&self->arrived);
    uv_mutex_destroy(&self->lock);
    free(self);
}

static int listen_at(debug_server *self, const char *address, uint16_t *port) {
    struct sockaddr_in place;
    int size = sizeof place, error = uv_ip4_addr(address, *port, &place);
    if (!error) error = uv_tcp_init(&self->loop, &self->listener);
    if (!error) error = uv_tcp_bind(&self->listener, (struct sockaddr *)&place, 0);
    if (!error) error = uv_listen((uv_stream_t *)&self->listener, CONNECTIONS_MAX, accept_connection);
    if (!error) error = uv_tcp_getsockname(&self->listener, (struct sockaddr *)&place, &size);
    if (!error) *port = ntohs(place.sin_port);
    return error;
}

int debug_server_open(debug_server **out, const char *address, uint16_t *port, atomic_bool *has_mail) {
    debug_server *self = checked(calloc(1, sizeof *self));
    int error = uv_loop_init(&self->loop);
    if (error) {
        free(self);
        return error;
    }
    if (uv_mutex_init(&self->lock) || uv_cond_init(&self->arrived)) abort();
    self->loop.data = self;
    self->has_mail = has_mail;
    error = listen_at(self, address, port);
    if (!error) error = uv_async_init(&self->loop, &self->wake, send_letters);
    if (!error) error = uv_timer_init(&self->loop, &self->farewell);
    if (!error) error = uv_thread_create(&self->thread, run, self);
    if (error) destroy(self);
    *out = error ? NULL : self;
    return error;
}

void debug_server_close(debug_server *self) {
    uv_mutex_lock(&self->lock);
    self->is_closing = true;
    uv_mutex_unlock(&self->lock);
    uv_async_send(&self->wake);
    uv_thread_join(&self->thread);
    destroy(self);
}

bool debug_server_receive(debug_server *self, uint32_t milliseconds, debug_letter *letter) {
    uv_mutex_lock(&self->lock);
    if (!self->incoming.count && milliseconds)
        uv_cond_timedwait(&self->arrived, &self->lock, milliseconds * UINT64_C(1000000));
    queued *item = pop(&self->incoming);
    atomic_store(self->has_mail, self->incoming.count > 0);
    uv_mutex_unlock(&self->lock);
    if (!item) return false;
    *letter = item->letter;
    free(item);
    return true;
}

void debug_server_send(debug_server *self, debug_letter letter) {
    uv_mutex_lock(&self->lock);
    push(&self->outgoing, letter);
    uv_mutex_unlock(&self->lock);
    uv_async_send(&self->wake);
}
