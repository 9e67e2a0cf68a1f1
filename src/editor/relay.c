#include "editor/relay.h"

#include "debug/framing.h"

#include <stdlib.h>

struct editor_relay {
    uv_tcp_t socket;
    uv_connect_t connection;
    chb_editor *editor;
    bool is_connected;
    chb_arena arena;
    chb_text unsent;
    editor_buffer received;
};

editor_relay *editor_relay_create(chb_editor *editor) {
    editor_relay *self = calloc(1, sizeof *self);
    if (!self || uv_tcp_init(&editor->loop, &self->socket)) abort();
    self->socket.data = self;
    self->editor = editor;
    self->unsent.arena = &self->arena;
    return self;
}

static void flush(editor_relay *self) {
    if (!self->is_connected || !self->unsent.size) return;
    editor_write_stream((uv_stream_t *)&self->socket, (chb_bytes){self->unsent.data, self->unsent.size});
    self->unsent.size = 0;
}

void editor_relay_send(editor_relay *self, json_object *message) {
    const chb_bytes body = chb_json_line(message);
    chb_text_format(&self->unsent, DEBUG_HEADER_FORMAT "%s", body.size, body.data);
    flush(self);
}

static void on_room_needed(uv_handle_t *handle, size_t suggested_size, uv_buf_t *room) {
    (void)suggested_size;
    *room = editor_buffer_room(&((editor_relay *)handle->data)->received);
}

static bool pass_on_one(editor_relay *self) {
    json_object *message;
    size_t size;
    if (debug_read_message((chb_bytes){self->received.data, self->received.size}, &message, &size) != DEBUG_COMPLETE)
        return false;
    json_object *event = json_object_new_object();
    chb_json_add(event, "message", message);
    editor_publish(self->editor, "debug", event);
    editor_buffer_drop(&self->received, size);
    return true;
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room) {
    (void)room;
    editor_relay *self = stream->data;
    if (size < 0) uv_read_stop(stream);
    if (size <= 0) return;
    self->received.size += (size_t)size;
    while (pass_on_one(self)) continue;
}

static void on_connected(uv_connect_t *connection, int status) {
    editor_relay *self = connection->handle->data;
    self->is_connected = !status && !uv_read_start(connection->handle, on_room_needed, on_read);
    if (self->is_connected) uv_tcp_nodelay(&self->socket, 1);
    flush(self);
}

void editor_relay_connect(editor_relay *self, uint16_t port) {
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", port, &address);
    uv_tcp_connect(&self->connection, &self->socket, (const struct sockaddr *)&address, on_connected);
}

static void on_closed(uv_handle_t *handle) {
    editor_relay *self = handle->data;
    chb_arena_free(&self->arena);
    free(self->received.data);
    free(self);
}

void editor_relay_close(editor_relay *self) {
    if (self) uv_close((uv_handle_t *)&self->socket, on_closed);
}
