/* Each mode runs in a process of its own, so that a project's C can keep state and print, and the two traces are
 * compared line by line as they come. */
#include "host.h"
#include "state/scene.h"
#include "support/search.h"
#include "templates.h"
#include "trace.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { LONGEST_SHOWN = 300 };

typedef struct side {
    const char *mode;
    uv_process_t process;
    bool has_started;
    FILE *stream; /* its stdout and stderr */
    char *line;
    size_t capacity;
    ssize_t length; /* negative at the end */
    int64_t exit_status;
    int signal;
} side;

typedef struct comparison {
    side vm, native;
    chb_arena arena;
    chb_text frame, subject;
} comparison;

static void note_exit(uv_process_t *process, int64_t exit_status, int signal) {
    side *self = process->data;
    self->exit_status = exit_status;
    self->signal = signal;
    uv_close((uv_handle_t *)process, NULL);
}

static int start(side *self, uv_loop_t *loop, const cli_arguments *arguments) {
    char program[4096];
    size_t size = sizeof program;
    uv_file ends[2];
    int error = uv_exepath(program, &size);
    if (error || (error = uv_pipe(ends, 0, 0))) return error;
    const char *words[15] = {program, "run", "--trace", "--dry-saves", "--mode", self->mode};
    const char **next = words + 6;
    if (cli_value(arguments, "frames")) *next++ = "--frames", *next++ = cli_value(arguments, "frames");
    if (cli_value(arguments, "scene")) *next++ = "--scene", *next++ = cli_value(arguments, "scene");
    if (cli_value(arguments, "replay")) *next++ = "--replay", *next++ = cli_value(arguments, "replay");
    *next++ = "--", *next++ = arguments->operand;
    const uv_stdio_container_t output = {.flags = UV_INHERIT_FD, .data.fd = ends[1]};
    uv_stdio_container_t streams[] = {{.flags = UV_IGNORE}, output, output};
    const uv_process_options_t options = {
        .exit_cb = note_exit, .file = program, .args = (char **)words, .stdio_count = 3, .stdio = streams};
    self->process.data = self;
    error = uv_spawn(loop, &self->process, &options);
    if (error) uv_close((uv_handle_t *)&self->process, NULL);
    self->has_started = !error;
    uv_fs_t request;
    uv_fs_close(NULL, &request, ends[1], NULL);
    self->stream = fdopen(ends[0], "rb");
    return error || self->stream ? error : UV_ENOMEM;
}

static bool read_line(side *self) {
    self->length = getline(&self->line, &self->capacity, self->stream);
    return self->length >= 0;
}

static void stop(side *self) {
    if (self->has_started && self->length >= 0) uv_process_kill(&self->process, SIGKILL);
    if (self->stream) fclose(self->stream);
    free(self->line);
}

/* What follows the prefix of a trace line, or null for a line that the game printed. */
static const char *traced(const side *self) {
    return self->length >= 0 && chb_starts_with(self->line, TRACE_PREFIX) ? self->line + strlen(TRACE_PREFIX) : NULL;
}

/* Warnings of the compilers come first, and are not the game's. */
static bool skip_to_first_frame(side *self) {
    while (read_line(self))
        if (chb_starts_with(self->line, TRACE_PREFIX TRACE_FRAME)) return true;
    return false;
}

static void keep(chb_text *text, const char *line) {
    text->size = 0;
    chb_text_add_bytes(text, line, strcspn(line, "\n"));
}

static void follow(comparison *self) {
    /* What was printed with no newline shares its line with the trace. */
    const char *mark = strstr(self->vm.line, TRACE_PREFIX);
    const char *line = mark ? mark + strlen(TRACE_PREFIX) : " ";
    if (chb_starts_with(line, TRACE_FRAME))
        keep(&self->frame, line);
    else if (*line != ' ')
        keep(&self->subject, line);
}

static void print_side(const side *self) {
    const char *state = traced(self), *line = self->length < 0 ? "(the run has ended)" : state ? state : self->line;
    if (state) line += strspn(line, " ");
    const size_t length = strcspn(line, "\n");
    fprintf(stderr, "  %s:%*s%.*s%s\n", self->mode, 7 - (int)strlen(self->mode), "",
            length > LONGEST_SHOWN ? LONGEST_SHOWN : (int)length, line, length > LONGEST_SHOWN ? "..." : "");
}

static void report_difference(const comparison *self, const char *project) {
    const char *vm = traced(&self->vm), *native = traced(&self->native);
    fprintf(stderr, "%s: the modes first differ in %s, ", project, self->frame.data);
    if (!vm || !native) {
        fputs("in their output or exceptions\n", stderr);
    } else if (*vm != ' ' && *native != ' ') {
        fputs("in which entities exist\n", stderr);
    } else {
        const char *path = (*vm == ' ' ? vm : native) + 2, *end = strstr(path, " = ");
        fprintf(stderr, "at %s, field %.*s\n", self->subject.data, end ? (int)(end - path) : 0, path);
    }
    print_side(&self->vm);
    print_side(&self->native);
}

static bool compare_traces(comparison *self, const char *project) {
    side *vm = &self->vm, *native = &self->native;
    keep(&self->frame, TRACE_FRAME "0");
    keep(&self->subject, "the start");
    const bool vm_has_begun = skip_to_first_frame(vm), native_has_begun = skip_to_first_frame(native);
    if (!vm_has_begun || !native_has_begun) return true;
    while (vm->length >= 0 || native->length >= 0) {
        if (vm->length != native->length || memcmp(vm->line, native->line, (size_t)vm->length)) {
            report_difference(self, project);
            return false;
        }
        follow(self);
        read_line(vm);
        read_line(native);
    }
    return true;
}

/* Of two runs whose traces agree. */
static int judge_endings(const comparison *self, const char *project) {
    const side *sides[] = {&self->vm, &self->native};
    for (size_t i = 0; i < CHB_COUNT(sides); i++) {
        if (!sides[i]->signal && sides[i]->exit_status <= CLI_SCRIPT_FAILED) continue;
        fprintf(stderr, "%s: error: the run stopped in %s (%s %d); `cherub run --mode %s` shows why\n", project,
                self->frame.data, sides[i]->signal ? "signal" : "exit status",
                sides[i]->signal ? sides[i]->signal : (int)sides[i]->exit_status, sides[i]->mode);
        return CLI_BAD_INPUT;
    }
    fprintf(stderr, "%s: the modes agree up to %s%s\n", project, self->frame.data,
            self->vm.exit_status ? ", and report the same script exceptions" : "");
    return CLI_SUCCESS;
}

static int compare_modes(const cli_arguments *arguments) {
    comparison self = {.vm.mode = "vm", .native.mode = "native"};
    self.frame.arena = self.subject.arena = &self.arena;
    uv_loop_t loop;
    if (uv_loop_init(&loop)) abort();
    int error = start(&self.vm, &loop, arguments);
    if (!error) error = start(&self.native, &loop, arguments);
    if (error) fprintf(stderr, "cherub: error: cannot start the runs: %s\n", uv_strerror(error));
    const bool agree = !error && compare_traces(&self, arguments->operand);
    stop(&self.vm);
    stop(&self.native);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    const int status = error ? CLI_BAD_INPUT : agree ? judge_endings(&self, arguments->operand) : CLI_SCRIPT_FAILED;
    chb_arena_free(&self.arena);
    return status;
}

/* Shows errors as `check` would, and leaves the caches warm for the runs. */
static bool builds(const cli_arguments *arguments, chb_mode mode) {
    cli_host host = {0};
    const chb_program_desc project = cli_describe_project(&host, arguments->operand, mode);
    if (cli_host_open(&host, chb_program_load(&project), arguments, false) && mode == CHB_MODE_VM &&
        cli_templates_load(&host.templates, arguments->operand, host.registry, CHB_SCENE_PLAY, &host.diagnostics))
        chb_scene_free(chb_templates_load_scene(host.templates,
                                                cli_first_scene(&host, arguments, &host.program->config),
                                                CHB_SCENE_PLAY, &host.diagnostics));
    return cli_host_close(&host) == CLI_SUCCESS;
}

static int verify(const cli_arguments *arguments) {
    uint64_t frames;
    if (!cli_value(arguments, "frames") && !cli_value(arguments, "replay")) {
        fputs("cherub: error: --frames is required, unless --replay gives the length\n", stderr);
        return CLI_BAD_INPUT;
    }
    if (!cli_read_count(arguments, "frames", &frames)) return CLI_BAD_INPUT;
    return builds(arguments, CHB_MODE_VM) && builds(arguments, CHB_MODE_NATIVE) ? compare_modes(arguments)
                                                                                : CLI_BAD_INPUT;
}

const cli_command cli_verify = {
    .name = "verify",
    .operand = "PROJECT",
    .summary = "Run both modes and name their first difference",
    .details = "After each frame it compares the output, the exceptions, and every entity, field, global and\n"
               "task. The exit status is 0 if the modes agree, and 1 if they differ.",
    .options = {{"frames", "N", "how many frames to compare; by default, all of the recording", false},
                CLI_SCENE_OPTION,
                {"replay", "FILE", "feed both runs this recording", false}},
    .run = verify,
};
