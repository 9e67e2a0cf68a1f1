#include "build/process.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { MAX_OUTPUT_SIZE = 1 << 30, STANDARD_STREAMS = 3 };

typedef struct batch {
    chb_arena *arena;
    uv_loop_t loop;
    chb_process *processes;
    uint32_t count, started, finished;
    chb_progress_callback *progress;
    void *user;
    char **environment;
    char buffer[1 << 16];
} batch;

typedef struct child {
    batch *batch;
    chb_process *process;
    uv_process_t handle;
    uv_timer_t timer;
    uv_pipe_t pipes[STANDARD_STREAMS];
    uv_write_t write;
    chb_text texts[STANDARD_STREAMS];
    uint32_t open_count; /* of the process and its pipes */
} child;

static void start_next(batch *self);

static void on_closed(uv_handle_t *handle) {
    child *self = handle->data;
    if (--self->open_count) return;
    uv_close((uv_handle_t *)&self->timer, NULL);
    self->process->output = (chb_bytes){self->texts[1].data, self->texts[1].size};
    self->process->errors = (chb_bytes){self->texts[2].data, self->texts[2].size};
    batch *all = self->batch;
    all->finished++;
    if (all->progress) all->progress(all->user, all->finished, all->count);
    start_next(all);
}

static void close_handle(void *handle) {
    if (!uv_is_closing(handle)) uv_close(handle, on_closed);
}

/* The pipes are closed too, since the process's own children may hold them open. */
static void stop(child *self, const char *failure) {
    if (!self->process->failure) self->process->failure = failure;
    if (!uv_is_closing((uv_handle_t *)&self->handle)) uv_process_kill(&self->handle, SIGKILL);
    for (int i = 0; i < STANDARD_STREAMS; i++) close_handle(&self->pipes[i]);
}

static void on_time_limit(uv_timer_t *timer) {
    child *self = timer->data;
    stop(self, chb_arena_format(self->batch->arena, "was stopped after %u seconds",
                                (self->process->time_limit_ms + 999) / 1000));
}

static void on_process_exit(uv_process_t *handle, int64_t status, int signal_number) {
    child *self = handle->data;
    self->process->exit_status = (int)status;
    if (signal_number && !self->process->failure)
        self->process->failure = chb_arena_format(self->batch->arena, "crashed (signal %d)", signal_number);
    close_handle(handle);
}

static void on_buffer_needed(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer) {
    (void)suggested_size;
    batch *all = ((child *)handle->data)->batch;
    *buffer = uv_buf_init(all->buffer, sizeof all->buffer);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    child *self = stream->data;
    chb_text *text = &self->texts[(uv_pipe_t *)stream - self->pipes];
    if (size < 0)
        close_handle(stream);
    else if (text->size > MAX_OUTPUT_SIZE)
        stop(self, "wrote more than 1 GB");
    else
        chb_text_add_bytes(text, buffer->base, (size_t)size);
}

static void on_written(uv_write_t *request, int status) {
    (void)status; /* a process that does not read all of its input says why itself */
    close_handle(request->handle);
}

static int spawn(child *self) {
    batch *all = self->batch;
    uv_stdio_container_t streams[STANDARD_STREAMS];
    for (int i = 0; i < STANDARD_STREAMS; i++) {
        uv_pipe_init(&all->loop, &self->pipes[i], 0);
        self->pipes[i].data = self;
        self->texts[i] = (chb_text){.arena = all->arena};
        chb_text_add(&self->texts[i], "");
        streams[i].flags = UV_CREATE_PIPE | (i ? UV_WRITABLE_PIPE : UV_READABLE_PIPE);
        streams[i].data.stream = (uv_stream_t *)&self->pipes[i];
    }
    const chb_names given = self->process->arguments;
    char **arguments = NEW_ARRAY(all->arena, char *, given.count + 1);
    memcpy(arguments, given.items, given.count * sizeof *arguments);
    const uv_process_options_t options = {.exit_cb = on_process_exit,
                                          .file = arguments[0],
                                          .args = arguments,
                                          .env = all->environment,
                                          .stdio_count = STANDARD_STREAMS,
                                          .stdio = streams};
    return uv_spawn(&all->loop, &self->handle, &options);
}

static void start_next(batch *all) {
    if (all->started == all->count) return;
    child *self = NEW(all->arena, child);
    chb_process *process = &all->processes[all->started++];
    *self = (child){.batch = all, .process = process, .open_count = 1 + STANDARD_STREAMS};
    uv_timer_init(&all->loop, &self->timer);
    const int error = spawn(self);
    self->timer.data = self->handle.data = self;
    if (error) {
        close_handle(&self->handle);
        stop(self, chb_arena_format(all->arena, "could not be started: %s", uv_strerror(error)));
        return;
    }
    if (process->time_limit_ms) uv_timer_start(&self->timer, on_time_limit, process->time_limit_ms, 0);
    const uv_buf_t input = uv_buf_init((char *)process->input.data, (unsigned)process->input.size);
    if (!input.len || uv_write(&self->write, (uv_stream_t *)&self->pipes[0], &input, 1, on_written))
        close_handle(&self->pipes[0]);
    for (int i = 1; i < STANDARD_STREAMS; i++) uv_read_start((uv_stream_t *)&self->pipes[i], on_buffer_needed, on_read);
}

/* Compilers' messages are read by their English words. */
static char **plain_environment(chb_arena *arena) {
    extern char **environ;
    LIST(char *) variables = {0};
    APPEND(arena, variables, "LC_ALL=C");
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "LC_ALL=", 7)) APPEND(arena, variables, *variable);
    APPEND(arena, variables, NULL);
    return variables.items;
}

/* Writing to a process that has died must not end this one. libuv learns of an exit from SIGCHLD, which a host may have
 * blocked, and afterwards leaves that signal at its default, whatever handler the host had. */
static void run_batch(batch *self) {
    sigset_t broken_pipe, mask, previous, pending;
    struct sigaction own, left;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, NULL, &previous);
    mask = previous;
    sigaddset(&mask, SIGPIPE);
    sigdelset(&mask, SIGCHLD);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    sigaction(SIGCHLD, NULL, &own);

    for (unsigned i = uv_available_parallelism(); i; i--) start_next(self);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);

    /* Another thread's loop may still be waiting for it. */
    if (own.sa_handler != SIG_DFL && !sigaction(SIGCHLD, NULL, &left) && left.sa_handler == SIG_DFL)
        sigaction(SIGCHLD, &own, NULL);
    if (!sigpending(&pending) && sigismember(&pending, SIGPIPE)) sigwait(&broken_pipe, &(int){0});
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void chb_processes_run(chb_arena *arena, chb_process *processes, uint32_t count, chb_progress_callback *progress,
                       void *user) {
    if (!count) return;
    batch *self = NEW(arena, batch);
    *self = (batch){.arena = arena, .processes = processes, .count = count, .progress = progress, .user = user};
    self->environment = plain_environment(arena);
    const int error = uv_loop_init(&self->loop);
    if (error) {
        const char *failure = chb_arena_format(arena, "could not be started: %s", uv_strerror(error));
        for (uint32_t i = 0; i < count; i++) {
            processes[i].failure = failure;
            processes[i].output = processes[i].errors = (chb_bytes){"", 0};
        }
        return;
    }
    run_batch(self);
}
