/* The editor's loop, and the way from a request to its handler. */
#include "editor/editor.h"

#include "editor/state.h"

#include <stdlib.h>
#include <string.h>

enum { CHECK_MS = 500, LONGEST_LINE = 4096 };

static const editor_method *const tables[] = {editor_project_methods,    editor_scene_methods, editor_edit_methods,
                                              editor_inspection_methods, editor_view_methods,  editor_play_methods,
                                              editor_export_methods,     editor_graph_methods};
static const char *const severities[] = {"error", "warning", "note"};

const chb_classes *editor_classes(const chb_editor *self) { return &self->classes; }

chb_program_desc editor_program(const chb_editor *self, chb_request *request) {
    chb_program_desc desc = self->program;
    desc.diagnostics = &request->diagnostics;
    return desc;
}

void editor_publish(chb_editor *self, const char *type, json_object *event) {
    chb_mailbox_publish(self->mailbox, type, event);
}

void editor_notify(chb_editor *self, bool is_success, const char *text) {
    json_object *event = json_object_new_object();
    chb_json_add_flag(event, "isSuccess", is_success);
    chb_json_add_text(event, "text", text);
    editor_publish(self, "notice", event);
}

static json_object *describe_place(const chb_editor *self, const char *severity, chb_location location) {
    json_object *json = json_object_new_object();
    chb_json_add_text(json, "severity", severity);
    if (location.file && strcmp(location.file, self->folder) != 0)
        chb_json_add_text(json, "file", editor_name(self, location.file));
    if (location.line) chb_json_add_integer(json, "line", location.line);
    if (location.column) chb_json_add_integer(json, "column", location.column);
    return json;
}

json_object *editor_describe_problem(const chb_editor *self, const chb_diagnostic *diagnostic) {
    json_object *json = describe_place(self, severities[diagnostic->severity], diagnostic->location);
    chb_json_add_text(json, "message", diagnostic->message);
    return json;
}

void editor_print(chb_editor *self, const char *severity, chb_location location, const char *text) {
    json_object *event = describe_place(self, severity, location);
    size_t length = strnlen(text, LONGEST_LINE);
    while (length && (text[length] & 0xC0) == 0x80) length--;
    chb_json_add(event, "text", json_object_new_string_len(text, (int)length));
    editor_publish(self, "console", event);
}

/* The first file of the project's that the line names, with its line and column. */
static chb_location find_place(const chb_editor *self, chb_arena *arena, const char *line, const char **end) {
    const char *start = strstr(line, chb_arena_format(arena, "%s/", self->folder));
    const char *colon = start ? strchr(start + strlen(self->folder), ':') : NULL;
    if (!colon) return (chb_location){0};
    chb_location place = {.file = chb_arena_text(arena, start, (size_t)(colon - start))};
    char *rest = (char *)colon;
    uint32_t *numbers[] = {&place.line, &place.column};
    for (size_t i = 0; i < CHB_COUNT(numbers) && rest[0] == ':' && rest[1] >= '0' && rest[1] <= '9'; i++)
        *numbers[i] = (uint32_t)strtoul(rest + 1, &rest, 10);
    if (start == line) *end = rest + strspn(rest, ": ");
    return place;
}

void editor_print_report(chb_editor *self, const char *line) {
    chb_arena arena = {0};
    const char *rest = line, *severity = NULL;
    const chb_location place = find_place(self, &arena, line, &rest);
    if (!strncmp(rest, "cherub: ", strlen("cherub: "))) rest += strlen("cherub: ");
    for (size_t i = 0; i < CHB_COUNT(severities) && !severity; i++) {
        const char *prefix = chb_arena_format(&arena, "%s: ", severities[i]);
        if (strncmp(rest, prefix, strlen(prefix)) != 0) continue;
        severity = severities[i];
        rest += strlen(prefix);
    }
    /* An exception starts with its place, and the calls of its stack end with theirs. */
    if (!severity) severity = place.line && rest != line ? "error" : "note";
    const char *folder = place.file ? strstr(rest, self->folder) : NULL;
    if (folder) rest = chb_arena_format(&arena, "%.*s%s", (int)(folder - rest), rest, editor_name(self, folder));
    editor_print(self, severity, place, rest);
    chb_arena_free(&arena);
}

static void report(void *user, const chb_diagnostic *diagnostic) {
    chb_editor *self = user;
    const bool is_error = diagnostic->severity == CHB_SEVERITY_ERROR;
    const bool is_about_edits = diagnostic->location.file && strstr(diagnostic->location.file, "/" EDITOR_DRAFTS "/");
    if (is_error && self->request)
        chb_diagnose_error(&self->request->diagnostics, diagnostic->location, "%s", diagnostic->message);
    else if (is_error || !self->is_quiet || is_about_edits)
        editor_print(self, severities[diagnostic->severity], diagnostic->location, diagnostic->message);
    if (is_about_edits) editor_notify(self, false, diagnostic->message);
}

static bool dispatch(chb_editor *self, chb_request *request) {
    const char *scene = chb_json_text(request->params, "scene");
    if (scene && !strcmp(scene, EDITOR_LIVE)) return editor_forward(self, request);
    for (size_t i = 0; i < CHB_COUNT(tables); i++)
        for (const editor_method *method = tables[i]; method->name; method++)
            if (chb_request_is(request, method->name)) return method->handle(self, request);
    return chb_request_refuse(request, "there is no request '%.100s'", request->method);
}

/* Requests wait for the first compilation, since without classes every behaviour would seem to be missing. */
static void on_doorbell(uv_async_t *doorbell) {
    chb_editor *self = doorbell->loop->data;
    if (self->is_closing) return;
    const bool was_waiting = !self->latest;
    editor_take_compilation(self);
    if (was_waiting && self->latest) editor_open_early(self);
    for (chb_request *request; self->latest && (request = chb_mailbox_take(self->mailbox));) {
        self->request = request;
        if (!dispatch(self, request) && !request->diagnostics.error_count)
            chb_request_refuse(request, "that could not be done");
        self->request = NULL;
        if (!request->is_deferred) chb_mailbox_answer(self->mailbox, request);
    }
}

static void ring(void *editor) { uv_async_send(&((chb_editor *)editor)->doorbell); }

static void on_timer(uv_timer_t *timer) {
    editor_check_folders(timer->loop->data);
    editor_check_files(timer->loop->data);
    editor_check_games(timer->loop->data);
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

static void open_loop(chb_editor *self) {
    if (uv_loop_init(&self->loop) || uv_async_init(&self->loop, &self->doorbell, on_doorbell)) abort();
    self->loop.data = self;
    uv_timer_init(&self->loop, &self->timer);
    uv_timer_start(&self->timer, on_timer, CHECK_MS, CHECK_MS);
    for (size_t i = 0; i < CHB_COUNT(self->signals); i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        uv_signal_start(&self->signals[i], on_signal, i ? SIGTERM : SIGINT);
    }
}

/* Children go first, since they hold requests. The doorbell goes after all the threads that ring it. */
static void close_all(chb_editor *self) {
    self->is_closing = true;
    for (size_t i = 0; i < CHB_COUNT(self->signals); i++) uv_close((uv_handle_t *)&self->signals[i], NULL);
    uv_close((uv_handle_t *)&self->timer, NULL);
    uv_unref((uv_handle_t *)&self->doorbell);
    editor_stop_games(self);
    editor_stop_export(self);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    editor_close_scenes(self);
    editor_remove_drafts_folder(self);
    if (self->server) chb_server_stop(self->server);
    editor_stop_compiler(self);
    uv_close((uv_handle_t *)&self->doorbell, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    chb_engine_destroy(self->painter);
}

static bool serve(chb_editor *self, const chb_editor_desc *desc) {
    chb_diagnostics *diagnostics = desc->program.diagnostics;
    open_loop(self);
    const chb_server_desc server = {.port = desc->port, .wake = ring, .read_image = editor_read_image, .user = self};
    const bool has_started =
        (self->server = chb_server_start(&server, diagnostics)) && editor_start_compiler(self, diagnostics);
    if (has_started) {
        self->mailbox = chb_server_mailbox(self->server);
        desc->listening(chb_server_url(self->server));
        uv_run(&self->loop, UV_RUN_DEFAULT);
    }
    close_all(self);
    return has_started;
}

bool chb_editor_run(const chb_editor_desc *desc) {
    chb_editor self = {.program = desc->program, .diagnostics = {.callback = report, .user = &self}};
    char tool[4096] = "";
    uv_exepath(tool, &(size_t){sizeof tool});
    self.tool = tool;
    self.program.project = self.folder = chb_path_real(&self.arena, desc->program.project);
    self.program.diagnostics = &self.diagnostics;
    self.program.progress = NULL;
    const bool ok = self.folder && chb_folder_is_project(&self.arena, self.folder)
                        ? serve(&self, desc)
                        : chb_diagnose_error(desc->program.diagnostics, (chb_location){.file = desc->program.project},
                                             "it is not a project: it has no cherub.json, scripts/ or scenes/");
    chb_arena_free(&self.arena);
    return ok;
}
