/* The tool, as a child of the editor's, whose output arrives a line at a time. */
#ifndef CHERUB_EDITOR_CHILD_H
#define CHERUB_EDITOR_CHILD_H

#include "build/files.h"

#include <uv.h>

/* The numbers of the child's descriptors. The last is for both ways. */
enum { EDITOR_OUTPUT = 1, EDITOR_ERRORS, EDITOR_CHANNEL };

/* Bytes that have arrived and are not yet used. Zero is empty. */
typedef struct editor_buffer {
    char *data;
    size_t size, capacity;
} editor_buffer;

/* Room at its end, for a read. */
uv_buf_t editor_buffer_room(editor_buffer *buffer);
void editor_buffer_drop(editor_buffer *buffer, size_t count);
/* Copies `bytes`, which need not last. A failure shows when the stream is next read, and is no SIGPIPE, since the HTTP
 * library has the process ignore that. */
void editor_write_stream(uv_stream_t *stream, chb_bytes bytes);

/* Set the first three members. It must stay where it is until it has `ended`. */
typedef struct editor_child {
    void (*hear)(void *user, int descriptor, char *line);
    /* After all of its output. `signal_number` is zero if it ended by itself. */
    void (*ended)(void *user, int64_t status, int signal_number);
    void *user;

    uv_process_t process;
    uv_pipe_t pipes[EDITOR_CHANNEL + 1];
    editor_buffer buffers[EDITOR_CHANNEL + 1];
    uint32_t open_count;
    int64_t status;
    int signal_number;
} editor_child;

/* `arguments` end with null. If it cannot start, it says so on its standard error, and ends. */
void editor_child_start(editor_child *child, uv_loop_t *loop, const char *const *arguments);
/* One line, on its channel. */
void editor_child_tell(editor_child *child, const char *line);
/* With all that it has started. */
void editor_child_kill(editor_child *child);

#endif
