#include "editor/game.h"

#include "editor/child.h"
#include "editor/game_entities.h"
#include "state/json_build.h"
#include "wasm/keys.h"
#include "world/tools.h"

#include <cherub/canvas.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

struct chb_edited_game {
    chb_arena arena;
    const char *folder;
    chb_context *context; /* null until the scene is loaded */
    FILE *output;
    editor_buffer input;
    bool is_errand, is_paused, is_answering;
    uint32_t due_steps;
    chb_controls controls;
};

chb_edited_game *chb_edited_game_open(const char *project, bool is_errand) {
    /* The compilers that a reload starts must not hold it open. */
    FILE *output = fcntl(EDITOR_CHANNEL, F_SETFD, FD_CLOEXEC) ? NULL : fdopen(EDITOR_CHANNEL, "w");
    if (!output) return NULL;
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* C that never returns would not notice that the editor was killed */
#endif
    chb_edited_game *self = malloc(sizeof *self);
    if (!self) abort();
    *self = (chb_edited_game){.folder = project, .output = output, .is_errand = is_errand, .is_paused = is_errand};
    return self;
}

void chb_edited_game_close(chb_edited_game *self) {
    fclose(self->output);
    free(self->input.data);
    chb_arena_free(&self->arena);
    free(self);
}

void chb_edited_game_tell(chb_edited_game *self, const char *news) {
    fflush(stdout);
    fprintf(self->output, "%s\n", news);
    fflush(self->output);
}

/* The news comes first, since a debugger may stop in a Start. */
void chb_edited_game_load(chb_edited_game *self, chb_context *cx, const chb_scene_data *scene) {
    self->context = cx;
    chb_world_enable_drawing(cx->world);
    chb_edited_game_tell(self, "started");
    (self->is_errand ? chb_world_stage : chb_world_load)(cx->world, scene);
}

/* A reload frees the configuration, so the controls' names are copied. */
static void bind_keys(chb_edited_game *self, const chb_config *config) {
    chb_controls *controls = &self->controls;
    controls->sources = NEW_ARRAY(&self->arena, chb_control_source, config->keys.count + CHB_DEFAULT_SOURCE_LIMIT);
    chb_controls_add(controls, config->keys.items, config->keys.count, chb_web_find_source);
    for (uint32_t i = 0; i < controls->count; i++)
        controls->sources[i].control = chb_arena_format(&self->arena, "%s", controls->sources[i].control);
}

static void change_key(chb_edited_game *self, const chb_config *config, chb_request *request) {
    const char *code = chb_request_text(request, "code");
    if (!code) return;
    if (!self->controls.sources) bind_keys(self, config);
    chb_controls_change(&self->controls, CHB_SOURCE_KEY, chb_web_find_key(code), chb_request_flag(request, "isDown"),
                        self->context->world);
}

static void handle(chb_edited_game *self, const chb_registry *registry, const chb_config *config,
                   chb_request *request) {
    if (chb_request_is(request, "play.pause")) {
        self->is_paused = chb_request_flag(request, "isPaused");
        self->due_steps = 0;
    } else if (chb_request_is(request, "play.step")) {
        self->is_paused = true;
        self->due_steps++;
    } else if (!self->context) {
        chb_request_refuse(request, "the game is not running");
    } else if (chb_request_is(request, "play.key")) {
        change_key(self, config, request);
    } else {
        (self->is_errand ? editor_run_errand : editor_serve_entities)(self->context, registry, self->folder, request);
    }
}

/* True if it answered one. */
static bool answer_line(chb_edited_game *self, const chb_registry *registry, const chb_config *config) {
    char *line = self->input.data, *end = self->input.size ? memchr(line, '\n', self->input.size) : NULL;
    if (!end) return false;
    *end = 0;
    json_object *call = NULL;
    chb_json_try_parse(line, &call);
    editor_buffer_drop(&self->input, (size_t)(end + 1 - line));
    chb_request request;
    if (chb_request_open(&request, call)) handle(self, registry, config, &request);
    json_object *reply = chb_request_close(&request);
    chb_edited_game_tell(self, chb_json_line(reply).data);
    json_object_put(reply);
    return true;
}

bool chb_edited_game_answer(chb_edited_game *self, const chb_registry *registry, const chb_config *config,
                            int wait_ms) {
    if (self->is_answering) return true; /* a debugger has stopped in a button */
    if (poll(&(struct pollfd){.fd = EDITOR_CHANNEL, .events = POLLIN}, 1, wait_ms) > 0) {
        const uv_buf_t room = editor_buffer_room(&self->input);
        const ssize_t size = read(EDITOR_CHANNEL, room.base, room.len);
        if (size <= 0) return size && errno == EINTR;
        self->input.size += (size_t)size;
    }
    self->is_answering = true;
    /* What follows a step must see it done. */
    while ((!self->due_steps || !self->context || self->context->call_depth) && answer_line(self, registry, config))
        continue;
    self->is_answering = false;
    return true;
}

bool chb_edited_game_allows_frame(chb_edited_game *self) {
    if (!self->due_steps) return !self->is_paused;
    self->due_steps--;
    return true;
}

bool chb_edited_game_is_paused(const chb_edited_game *self) { return self->is_paused; }
