/* The editor's side of a game: `cherub run --editor` in a child process. game.h describes what they say. */
#include "editor/relay.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>

enum { PATIENCE_MS = 5000, MOST_WAITING = 16, MOST_LINES_PER_CHECK = 500 };

typedef struct waiter {
    chb_request *request; /* null once it has been given up */
    uint64_t sent_at;
} waiter;

struct editor_game {
    editor_child child;
    chb_editor *editor;
    editor_scene *scene;
    chb_arena arena;
    const char *folder, *copy; /* of the scene as it is edited */
    bool has_started, is_paused;
    editor_relay *relay;

    waiter waiters[MOST_WAITING]; /* the game answers in order */
    uint32_t waiter_count, skipped_lines;
    uint32_t printed_lines, error_lines; /* apart, so that a flood of printing hides no exception */
    uint64_t launched_at;
    chb_request *button; /* for an errand, which only calls that, outside play */
};

json_object *editor_describe_play(const chb_editor *editor) {
    const editor_game *game = editor->game;
    json_object *state = json_object_new_object();
    chb_json_add_text(state, "status",
                      !game                ? "stopped"
                      : !game->has_started ? "starting"
                      : game->is_paused    ? "paused"
                                           : "playing");
    chb_json_add_text(state, "scene", game ? game->scene->name : NULL);
    chb_json_add_flag(state, "isDebugging", game && game->relay);
    return state;
}

static void announce(chb_editor *editor) {
    json_object *event = json_object_new_object();
    chb_json_add(event, "state", editor_describe_play(editor));
    editor_publish(editor, "play", event);
}

static void give_up(const editor_game *self, chb_request **request, const char *reason) {
    if (!*request) return;
    chb_request_refuse(*request, "%s", reason);
    chb_mailbox_answer(self->editor->mailbox, *request);
    *request = NULL;
}

static void remove_copy(editor_game *self) {
    if (self->folder) chb_path_remove(self->folder);
    self->folder = NULL;
}

/* What a button has changed is a list of {entity, part, field, value}, in which a part is an index. */
static void apply_button(editor_game *self, json_object *changes) {
    chb_editor *editor = self->editor;
    chb_request *request = editor->request = self->button;
    editor_scene *scene = editor_begin_edit(editor, request, request->params);
    for (uint32_t i = 0; scene && i < chb_json_length(changes) && !request->diagnostics.error_count; i++) {
        json_object *change = json_object_array_get_idx(changes, i), *part = chb_json_get(change, "part");
        chb_node *node = editor_find_entity(scene, request, chb_json_get(change, "entity"));
        const uint32_t index = (uint32_t)json_object_get_int(part);
        if (node && (!part || index < scene_part_count(chb_node_glance(node))))
            chb_document_set(scene->document, node,
                             part ? editor_part_key(&request->arena, chb_node_glance(node), index) : NULL,
                             chb_json_text(change, "field"), chb_json_get(change, "value"));
    }
    if (scene) editor_merge_steps(scene, request);
    if (scene) editor_end_edit(editor, request, scene);
    editor->request = NULL;
}

static void finish_errand(editor_game *self, const char *line) {
    json_object *reply = NULL;
    chb_json_try_parse(line, &reply);
    json_object *result = chb_json_get(reply, "result");
    const char *refusal = chb_json_text(chb_json_get(reply, "error"), "message");
    if (result)
        apply_button(self, chb_json_get(result, "changes"));
    else
        chb_request_refuse(self->button, "%s", refusal ? refusal : "the button could not be called");
    json_object_put(reply);
    chb_mailbox_answer(self->editor->mailbox, self->button);
    self->button = NULL;
    self->editor->errand = NULL;
    editor_child_kill(&self->child);
}

static void hear_reply(editor_game *self, const char *line) {
    if (self->button) finish_errand(self, line);
    if (!self->waiter_count) return;
    chb_request *request = self->waiters[0].request;
    memmove(self->waiters, self->waiters + 1, --self->waiter_count * sizeof(waiter));
    if (!request) return;
    json_object *reply = NULL;
    if (chb_request_is(request, "entity.inspect") && chb_json_try_parse(line, &reply))
        editor_correct_defaults(self->editor, chb_json_get(reply, "result"));
    chb_mailbox_relay(self->editor->mailbox, request, reply ? chb_json_line(reply) : (chb_bytes){line, strlen(line)});
    json_object_put(reply);
}

static void hear_news(editor_game *self, const char *line) {
    if (self != self->editor->game) return;
    if (!strcmp(line, "started")) {
        self->has_started = true;
        remove_copy(self);
        announce(self->editor);
    } else if (!strcmp(line, "reloaded")) {
        editor_notify(self->editor, true, "The scripts were reloaded.");
    } else if (!strcmp(line, "reload failed")) {
        editor_notify(self->editor, false, "The reload failed, so the old code goes on.");
    } else if (self->relay) {
        editor_relay_connect(self->relay, (uint16_t)strtoul(line + strcspn(line, " "), NULL, 10));
    }
}

static void hear_output(editor_game *self, int descriptor, const char *line) {
    uint32_t *count = descriptor == EDITOR_OUTPUT ? &self->printed_lines : &self->error_lines;
    if (++*count > MOST_LINES_PER_CHECK) {
        self->skipped_lines++;
        return;
    }
    chb_arena arena = {0};
    if (!strncmp(line, self->copy, strlen(self->copy)))
        line = chb_arena_format(&arena, "%s%s", self->scene->path, line + strlen(self->copy));
    if (descriptor == EDITOR_OUTPUT)
        editor_print(self->editor, "output", (chb_location){0}, line);
    else
        editor_print_report(self->editor, line);
    chb_arena_free(&arena);
}

static void hear(void *user, int descriptor, char *line) {
    if (descriptor != EDITOR_CHANNEL)
        hear_output(user, descriptor, line);
    else if (*line == '{')
        hear_reply(user, line);
    else
        hear_news(user, line);
}

static void tell_of_skipped_lines(editor_game *self) {
    char text[64];
    snprintf(text, sizeof text, "%u more lines came too fast to be shown", self->skipped_lines);
    if (self->skipped_lines) editor_print(self->editor, "warning", (chb_location){0}, text);
    self->printed_lines = self->error_lines = self->skipped_lines = 0;
}

static void ended(void *user, int64_t status, int signal_number) {
    editor_game *self = user;
    chb_editor *editor = self->editor;
    const char *cause =
        signal_number
            ? chb_arena_format(&self->arena, "The game crashed (%s). No edit was lost.", strsignal(signal_number))
        : !self->has_started ? "The game could not start. The console says why."
                             : chb_arena_format(&self->arena, "The game ended by itself, with status %d.", (int)status);
    tell_of_skipped_lines(self);
    for (uint32_t i = 0; i < self->waiter_count; i++)
        give_up(self, &self->waiters[i].request, "the game is not running");
    give_up(self, &self->button, cause);
    if (editor->errand == self) editor->errand = NULL;
    if (editor->game == self) {
        editor->game = NULL;
        editor_print(editor, "error", (chb_location){0}, cause);
        editor_notify(editor, false, cause);
        announce(editor);
    }
    editor_relay_close(self->relay);
    remove_copy(self);
    chb_arena_free(&self->arena);
    free(self);
}

/* It has the file's own name, which the game knows its scene by. */
static bool write_copy(editor_game *self, chb_request *request) {
    char temporary[1024] = "";
    uv_os_tmpdir(temporary, &(size_t){sizeof temporary});
    self->folder = chb_folder_create_unique(&self->arena, chb_path_join(&self->arena, temporary, "cherub-play-"));
    if (!self->folder) return chb_request_refuse(request, "cannot make a folder in %s", temporary);
    self->copy = chb_path_join(&self->arena, self->folder, chb_path_name(self->scene->path));
    chb_text text = {.arena = &request->arena};
    chb_document_format_copy(self->scene->document, &text);
    const int error = chb_file_write(self->copy, (chb_bytes){text.data, text.size});
    return !error || chb_request_refuse(request, "cannot write %s: %s", self->copy, chb_file_error(error));
}

/* `options` are up to five, and end with null. */
static editor_game *launch(chb_editor *editor, chb_request *request, editor_scene *scene, const char *const *options) {
    editor_game *self = malloc(sizeof *self);
    if (!self) abort();
    *self = (editor_game){.child = {.hear = hear, .ended = ended, .user = self}, .editor = editor, .scene = scene};
    if (!write_copy(self, request)) {
        ended(self, 0, 0);
        return NULL;
    }
    const char *arguments[12] = {editor->tool, "run", editor->folder, "--scene", self->copy, "--editor"};
    for (const char **next = arguments + 6; *options;) *next++ = *options++;
    editor_child_start(&self->child, &editor->loop, arguments);
    return self;
}

static bool start(chb_editor *editor, chb_request *request) {
    if (editor->game) return chb_request_refuse(request, "a game is running already");
    editor_scene *scene = editor_find_scene(editor, request, request->params);
    const bool debugs = chb_request_flag(request, "debug");
    const char *const options[] = {"play", "--watch", debugs ? "--debug" : NULL, "0", "--wait", NULL};
    if (!scene || !(editor->game = launch(editor, request, scene, options))) return false;
    if (debugs) editor->game->relay = editor_relay_create(editor);
    announce(editor);
    return true;
}

static bool call_button(chb_editor *editor, chb_request *request) {
    if (editor->errand) return chb_request_refuse(request, "another button is still running");
    editor_scene *scene = editor_begin_edit(editor, request, request->params);
    chb_node *node = scene ? editor_find_entity(scene, request, chb_json_get(request->params, "entity")) : NULL;
    const char *key = node ? chb_request_text(request, "part") : NULL;
    if (!key || !(editor->errand = launch(editor, request, scene, (const char *[]){"call", NULL}))) return false;
    editor->errand->button = request;
    editor->errand->launched_at = uv_now(&editor->loop);
    editor_child_tell(&editor->errand->child, chb_json_line(request->call).data);
    return request->is_deferred = true;
}

bool editor_forward(chb_editor *editor, chb_request *request) {
    editor_game *self = editor->game;
    if (!self || !self->has_started) return chb_request_refuse(request, "the game is not running");
    if (self->waiter_count == MOST_WAITING) return chb_request_refuse(request, "the game does not answer");
    self->waiters[self->waiter_count++] = (waiter){request, uv_now(&editor->loop)};
    editor_child_tell(&self->child, chb_json_line(request->call).data);
    return request->is_deferred = true;
}

static bool pause_or_step(chb_editor *editor, chb_request *request) {
    if (!editor_forward(editor, request)) return false;
    editor->game->is_paused = chb_request_is(request, "play.step") || chb_request_flag(request, "isPaused");
    announce(editor);
    return true;
}

static void stop_game(editor_game **game) {
    if (*game) editor_child_kill(&(*game)->child);
    *game = NULL;
}

static bool stop(chb_editor *editor, chb_request *request) {
    (void)request;
    stop_game(&editor->game);
    announce(editor);
    return true;
}

static bool send_to_debugger(chb_editor *editor, chb_request *request) {
    if (!editor->game || !editor->game->relay) return chb_request_refuse(request, "no game is being debugged");
    editor_relay_send(editor->game->relay, chb_json_get(request->params, "message"));
    return true;
}

void editor_check_games(chb_editor *editor) {
    enum { LONGEST_ERRAND_MS = 120000 };
    const uint64_t now = uv_now(&editor->loop);
    if (editor->errand && now - editor->errand->launched_at > LONGEST_ERRAND_MS) {
        give_up(editor->errand, &editor->errand->button, "the button did not return, and was stopped");
        stop_game(&editor->errand);
    }
    editor_game *self = editor->game;
    if (!self) return;
    tell_of_skipped_lines(self);
    for (waiter *each = self->waiters; each < self->waiters + self->waiter_count; each++)
        if (now - each->sent_at > PATIENCE_MS) give_up(self, &each->request, "the game does not answer");
}

void editor_stop_games(chb_editor *editor) {
    stop_game(&editor->game);
    stop_game(&editor->errand);
}

const editor_method editor_play_methods[] = {
    {"play.start", start},        {"play.pause", pause_or_step}, {"play.step", pause_or_step},     {"play.stop", stop},
    {"play.key", editor_forward}, {"part.call", call_button},    {"debug.send", send_to_debugger}, {0}};
