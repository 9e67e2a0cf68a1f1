#include "editor/child.h"

#include <stdlib.h>
#include <string.h>

enum { READ_SIZE = 1 << 16 };

uv_buf_t editor_buffer_room(editor_buffer *self) {
    if (self->capacity - self->size <= READ_SIZE) {
        self->capacity = 2 * (self->size + READ_SIZE);
        char *grown = realloc(self->data, self->capacity);
        if (!grown) abort();
        self->data = grown;
    }
    return uv_buf_init(self->data + self->size, READ_SIZE);
}

void editor_buffer_drop(editor_buffer *self, size_t count) {
    if (count) memmove(self->data, self->data + count, self->size -= count);
}

static void on_written(uv_write_t *request, int status) {
    (void)status;
    free(request);
}

void editor_write_stream(uv_stream_t *stream, chb_bytes bytes) {
    uv_write_t *request = malloc(sizeof *request + bytes.size);
    if (!request) abort();
    const uv_buf_t copy = uv_buf_init(memcpy(request + 1, bytes.data, bytes.size), (unsigned)bytes.size);
    if (uv_is_closing((uv_handle_t *)stream) || uv_write(request, stream, &copy, 1, on_written)) free(request);
}

static void on_closed(uv_handle_t *handle) {
    editor_child *self = handle->data;
    if (--self->open_count) return;
    for (int i = EDITOR_OUTPUT; i <= EDITOR_CHANNEL; i++) free(self->buffers[i].data);
    self->ended(self->user, self->status, self->signal_number);
}

static void close_handle(void *handle) {
    if (!uv_is_closing(handle)) uv_close(handle, on_closed);
}

/* What it has started would keep its pipes open. */
static void on_process_exit(uv_process_t *process, int64_t status, int signal_number) {
    editor_child *self = process->data;
    self->status = status;
    self->signal_number = signal_number;
    editor_child_kill(self);
    close_handle(process);
}

static void on_room_needed(uv_handle_t *handle, size_t suggested_size, uv_buf_t *room) {
    (void)suggested_size;
    editor_child *self = handle->data;
    *room = editor_buffer_room(&self->buffers[(uv_pipe_t *)handle - self->pipes]);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room) {
    editor_child *self = stream->data;
    const int descriptor = (int)((uv_pipe_t *)stream - self->pipes);
    editor_buffer *buffer = &self->buffers[descriptor];
    if (size > 0) buffer->size += (size_t)size;
    char *line = buffer->data, *end = buffer->data + buffer->size;
    for (char *at = room->base; size > 0 && (at = memchr(at, '\n', (size_t)(end - at))); line = ++at) {
        *at = 0;
        self->hear(self->user, descriptor, line);
    }
    /* Output that never ends its line must not fill the memory. */
    if (descriptor != EDITOR_CHANNEL && line < end && (size < 0 || end - line >= READ_SIZE)) {
        *end = 0;
        self->hear(self->user, descriptor, line);
        line = end;
    }
    editor_buffer_drop(buffer, (size_t)(line - buffer->data));
    if (size < 0) close_handle(stream);
}

void editor_child_start(editor_child *self, uv_loop_t *loop, const char *const *arguments) {
    uv_stdio_container_t streams[EDITOR_CHANNEL + 1] = {{.flags = UV_IGNORE}};
    for (int i = EDITOR_OUTPUT; i <= EDITOR_CHANNEL; i++) {
        uv_pipe_init(loop, &self->pipes[i], 0);
        self->pipes[i].data = self;
        streams[i] = (uv_stdio_container_t){UV_CREATE_PIPE | UV_WRITABLE_PIPE | UV_READABLE_PIPE,
                                            {.stream = (uv_stream_t *)&self->pipes[i]}};
    }
    self->open_count = EDITOR_CHANNEL + 1;
    self->process.data = self;
    const uv_process_options_t options = {.exit_cb = on_process_exit,
                                          .file = arguments[0],
                                          .args = (char **)arguments,
                                          .flags = UV_PROCESS_DETACHED,
                                          .stdio = streams,
                                          .stdio_count = CHB_COUNT(streams)};
    const int error = uv_spawn(loop, &self->process, &options);
    for (int i = EDITOR_OUTPUT; i <= EDITOR_CHANNEL; i++)
        if (error || uv_read_start((uv_stream_t *)&self->pipes[i], on_room_needed, on_read))
            close_handle(&self->pipes[i]);
    if (!error) return;
    char line[128];
    snprintf(line, sizeof line, "error: cannot start the tool: %s", uv_strerror(error));
    self->hear(self->user, EDITOR_ERRORS, line);
    self->status = 2;
    close_handle(&self->process);
}

void editor_child_tell(editor_child *self, const char *line) {
    uv_stream_t *channel = (uv_stream_t *)&self->pipes[EDITOR_CHANNEL];
    editor_write_stream(channel, (chb_bytes){line, strlen(line)});
    editor_write_stream(channel, (chb_bytes){"\n", 1});
}

/* It leads a process group of its own. */
void editor_child_kill(editor_child *self) {
    if (!uv_is_closing((uv_handle_t *)&self->process)) uv_kill(-self->process.pid, SIGKILL);
}
