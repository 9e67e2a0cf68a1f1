#include "inspector/server.h"

#include "inspector/page.h"

#include <civetweb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { TOKEN_BYTES = 16, TOKEN_LENGTH = 2 * TOKEN_BYTES };

#define PLAIN_TEXT "text/plain; charset=utf-8"

struct chb_server {
    chb_server_desc desc;
    struct mg_context *context;
    chb_mailbox *mailbox;
    uint16_t port;
    char token[TOKEN_LENGTH + 1], url[sizeof "http://127.0.0.1:65535//" + TOKEN_LENGTH];
};

static int respond(struct mg_connection *connection, int status, const char *type, chb_bytes body) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\nConnection: %s\r\n"
              "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\n"
              "Content-Security-Policy: default-src 'self'; img-src 'self' data: blob:; font-src 'self' data:; "
              "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, body.size,
              status == 200 ? "keep-alive" : "close");
    mg_write(connection, body.data, body.size);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *reason) {
    mg_disable_connection_keep_alive(connection);
    return respond(connection, status, PLAIN_TEXT, (chb_bytes){reason, strlen(reason)});
}

/* Any other name may be a remote site's own, which it has pointed at this machine. */
static bool is_own_host(const char *host, int port) {
    char numeric[32], named[32];
    snprintf(numeric, sizeof numeric, "127.0.0.1:%d", port);
    snprintf(named, sizeof named, "localhost:%d", port);
    return host && (!strcmp(host, numeric) || !strcmp(host, named));
}

static bool is_own_origin(const char *origin, const char *host) {
    const size_t scheme = strlen("http://");
    return !origin || (!strncmp(origin, "http://", scheme) && !strcmp(origin + scheme, host));
}

/* What follows "/TOKEN/", or null. The time that it takes tells nothing of the token. */
static const char *skip_token(const chb_server *self, const char *path) {
    if (!path || strlen(path) < TOKEN_LENGTH + 2) return NULL;
    int difference = (path[0] ^ '/') | (path[TOKEN_LENGTH + 1] ^ '/');
    for (int i = 0; i < TOKEN_LENGTH; i++) difference |= path[1 + i] ^ self->token[i];
    return difference ? NULL : path + TOKEN_LENGTH + 2;
}

static int serve_call(const chb_server *self, struct mg_connection *connection, chb_text *reply) {
    const long long size = mg_get_request_info(connection)->content_length;
    if (size < 0) return refuse(connection, 411, "A request must give its length.\n");
    if (size > CHB_REQUEST_MAX_MEGABYTES << 20) return refuse(connection, 413, "The request is too large.\n");
    char *body = chb_arena_allocate(reply->arena, (size_t)size + 1);
    if (size && mg_read(connection, body, (size_t)size) != size)
        return refuse(connection, 400, "The request was cut short.\n");
    json_object *call = NULL;
    chb_json_parse((chb_bytes){body, (size_t)size}, "request", &(chb_diagnostics){.callback = chb_ignore_diagnostic},
                   &call);
    chb_mailbox_ask(self->mailbox, call, self->desc.patience_ms, reply);
    return respond(connection, 200, "application/json", (chb_bytes){reply->data, reply->size});
}

static int serve_events(const chb_server *self, struct mg_connection *connection, chb_text *reply) {
    const char *query = mg_get_request_info(connection)->query_string;
    char after[24] = "";
    if (query) mg_get_var(query, strlen(query), "after", after, sizeof after);
    chb_mailbox_await_events(self->mailbox, strtoull(after, NULL, 10), reply);
    return respond(connection, 200, "application/json", (chb_bytes){reply->data, reply->size});
}

static int serve_file(const chb_server *self, struct mg_connection *connection, const char *name, chb_arena *arena) {
    for (const chb_page_file *file = chb_page_files; file->name; file++)
        if (!strcmp(file->name, name))
            return respond(connection, 200, mg_get_builtin_mime_type(name),
                           (chb_bytes){(const char *)file->bytes, file->size});
    const size_t folder = strlen("images/");
    chb_bytes png;
    if (!strncmp(name, "images/", folder) && self->desc.read_image &&
        self->desc.read_image(self->desc.user, name + folder, arena, &png))
        return respond(connection, 200, "image/png", png);
    return refuse(connection, 404,
                  chb_page_files[0].name ? "There is no such file.\n"
                                         : "Cherub was built without CHERUB_EDITOR_PAGE.\n");
}

/* It answers every request itself, so that the library serves nothing from the disk. */
static int serve(struct mg_connection *connection) {
    const struct mg_request_info *request = mg_get_request_info(connection);
    const chb_server *self = request->user_data;
    const char *host = mg_get_header(connection, "Host"), *name = skip_token(self, request->local_uri_raw);
    if (!is_own_host(host, request->server_port) || !is_own_origin(mg_get_header(connection, "Origin"), host))
        return refuse(connection, 403, "The Host or Origin is not this server's.\n");
    if (!name) return refuse(connection, 403, "Open the whole URL that was printed, with its token.\n");
    const bool is_call = !strcmp(name, "api");
    if (strcmp(request->request_method, is_call ? "POST" : "GET") != 0)
        return refuse(connection, 405, "That method is not served here.\n");
    chb_arena arena = {0};
    chb_text reply = {.arena = &arena};
    const int status = is_call                   ? serve_call(self, connection, &reply)
                       : !strcmp(name, "events") ? serve_events(self, connection, &reply)
                                                 : serve_file(self, connection, *name ? name : "index.html", &arena);
    chb_arena_free(&arena);
    return status;
}

static bool make_token(chb_server *self) {
    uint8_t bytes[TOKEN_BYTES];
    if (uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL)) return false;
    for (size_t i = 0; i < TOKEN_BYTES; i++) snprintf(self->token + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

/* The library's threads take their signal mask from this one. A signal of the host's must not reach them, since they
 * give a connection up if their wait is interrupted. */
static struct mg_context *start_threads(chb_server *self, const char **options) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    struct mg_context *context = mg_start(&(struct mg_callbacks){.begin_request = serve}, self, options);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return context;
}

static bool start_listening(chb_server *self) {
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", self->desc.port);
    /* clang-format off */
    const char *options[] = {
        "listening_ports", address,
        "num_threads", "32", /* each connection holds one, and a browser opens six */
        "enable_keep_alive", "yes",
        "keep_alive_timeout_ms", "300", /* stopping waits for an idle connection */
        "tcp_nodelay", "1",
        "request_timeout_ms", "10000",
        "max_request_size", "16384", /* of the headers */
        NULL};
    /* clang-format on */
    struct mg_server_port port;
    self->context = start_threads(self, options);
    if (!self->context || mg_get_server_ports(self->context, 1, &port) != 1) return false;
    self->port = (uint16_t)port.port;
    snprintf(self->url, sizeof self->url, "http://127.0.0.1:%u/%s/", self->port, self->token);
    return true;
}

chb_server *chb_server_start(const chb_server_desc *desc, chb_diagnostics *diagnostics) {
    chb_server *self = calloc(1, sizeof *self);
    if (!self) abort();
    self->desc = *desc;
    self->mailbox = chb_mailbox_create(desc->wake, desc->user);
    mg_init_library(MG_FEATURES_DEFAULT);
    if (make_token(self) && start_listening(self)) return self;
    chb_diagnose_error(diagnostics, (chb_location){0}, "cannot listen on 127.0.0.1:%u; is that port in use?",
                       desc->port);
    chb_server_stop(self);
    return NULL;
}

static void stop_context(void *context) { mg_stop(context); }

/* The library's listener learns that it must stop only when a connection comes, or after two seconds. */
static void stop_listening(const chb_server *self) {
    enum { KNOCKS = 5, FIRST_PAUSE_MS = 2 };
    uv_thread_t stopper;
    if (uv_thread_create(&stopper, stop_context, self->context)) abort();
    for (unsigned i = 0; self->port && i < KNOCKS; i++) {
        uv_sleep(FIRST_PAUSE_MS << i);
        char error[128];
        struct mg_connection *knock = mg_connect_client("127.0.0.1", self->port, 0, error, sizeof error);
        if (!knock) break;
        mg_close_connection(knock);
    }
    uv_thread_join(&stopper);
}

void chb_server_stop(chb_server *self) {
    chb_mailbox_shut(self->mailbox);
    if (self->context) stop_listening(self);
    mg_exit_library();
    chb_mailbox_destroy(self->mailbox);
    free(self);
}

const char *chb_server_url(const chb_server *self) { return self->url; }
chb_mailbox *chb_server_mailbox(const chb_server *self) { return self->mailbox; }
