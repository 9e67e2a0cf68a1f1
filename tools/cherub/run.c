#include "debugging.h"
#include "display.h"
#include "dry_saves.h"
#include "editor_link.h"
#include "host.h"
#include "profiler.h"
#include "reloader.h"
#include "scene_requests.h"
#include "state/recording.h"
#include "state/scene.h"
#include "state/snapshot.h"
#include "templates.h"
#include "trace.h"

#include <cherub/world.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

#define FRAME_NANOSECONDS (CHB_SECOND / CHB_STEPS_PER_SECOND)

typedef struct player {
    cli_host host;
    cli_display display;
    cli_reloader reloader;
    cli_editor_link editor;
    cli_dry_saves saves;
    const char *project;
    bool has_dry_saves, is_traced, is_real_time, has_window;
    uint64_t frame_limit;
    const char *record_path, *replay_path, *screenshot_path, *profile_path;
    cli_profiler *profiler;
    chb_recording record, replay;
    uint64_t started_at, played; /* in real time: nanoseconds, and microseconds since then */
} player;

/* A signal handler can reach nothing else. */
static volatile sig_atomic_t was_interrupted;

/* The frame is finished first. A second signal ends a script that never returns. */
static void interrupt(int number) {
    if (!was_interrupted++) return;
    signal(number, SIG_DFL);
    raise(number);
}

static bool may_hold(void *user) { return cli_editor_answer(&((player *)user)->editor, 0) && !was_interrupted; }

static void catch_interrupts(void) {
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool has_scene(void *user, const char *name) { return cli_has_scene(((const player *)user)->project, name); }

static const chb_scene_data *find_template(void *user, const char *name) {
    return chb_templates_find(((const player *)user)->host.templates, name);
}

static void note_overrides(void *user, chb_entity entity, const chb_entity_data *data) {
    cli_reloader *reloader = &((player *)user)->reloader;
    if (reloader->desc.is_reloadable) cli_overrides_note(&reloader->overrides, entity, data);
}

/* A bad scene ends the game, unless that is being edited. */
static bool serve_request(player *self) {
    const bool is_watched = self->reloader.builder != NULL;
    return cli_serve_scene_request(&self->host, self->host.context, self->project,
                                   is_watched ? CHB_SCENE_RELOAD : CHB_SCENE_PLAY) ||
           is_watched;
}

static void trace_frame(const player *self, uint64_t frame) {
    if (self->is_traced) fprintf(stderr, TRACE_PREFIX TRACE_FRAME "%" PRIu64 "\n", frame);
}

static void trace_state(const player *self) {
    if (!self->is_traced) return;
    const chb_program *program = self->host.program;
    chb_arena arena = {0};
    chb_text text = {.arena = &arena};
    chb_snapshot_write(self->host.context, program->modules, program->module_count, TRACE_PREFIX, &text);
    fflush(stdout);
    fwrite(text.data, 1, text.size, stderr);
    chb_arena_free(&arena);
}

/* Sleeps until the next step is due, and gives the microseconds since the last frame. */
static uint64_t wait_for_frame(player *self) {
    const uint64_t due = (self->played * 1000 / FRAME_NANOSECONDS + 1) * FRAME_NANOSECONDS;
    const uint64_t now = uv_hrtime() - self->started_at, before = self->played;
    if (now < due) uv_sleep((unsigned)((due - now) / 1000000 + 1));
    self->played = (uv_hrtime() - self->started_at) / 1000;
    return self->played - before;
}

/* In a window, a frame whose length is given takes that long too. A slow one is not made up for. */
static void keep_pace(player *self, uint32_t microseconds) {
    const uint64_t now = (uv_hrtime() - self->started_at) / 1000;
    const uint64_t due = self->played + (microseconds == CHB_ONE_STEP ? FRAME_NANOSECONDS / 1000 : microseconds);
    if (now < due) uv_sleep((unsigned)((due - now) / 1000));
    self->played = now < due ? due : now;
}

/* False once it was closed. A replay takes no input from it. */
static bool attend_window(player *self, uint32_t microseconds) {
    if (!self->is_real_time) keep_pace(self, microseconds);
    return self->display.module->poll(self->display.window, self->replay_path ? NULL : self->host.context->world);
}

static void record_input(void *user, const char *name, chb_fixed value) {
    player *self = user;
    if (self->record_path) chb_recording_add_change(&self->record, name, value);
}

/* Feeds the frame's input, and gives its length. False if a replay is over, and --frames asks for no more. */
static bool begin_frame(player *self, uint32_t *microseconds) {
    *microseconds = CHB_ONE_STEP;
    if (self->replay_path)
        return chb_recording_replay_frame(&self->replay, self->host.context->world, microseconds) ||
               self->frame_limit != UINT64_MAX;
    if (!self->is_real_time || cli_editor_has_paused(&self->editor)) return true;
    const uint64_t measured = wait_for_frame(self);
    *microseconds = measured < CHB_ONE_STEP ? (uint32_t)measured : CHB_ONE_STEP - 1;
    return true;
}

/* Waits while the editor has paused the game, whose clock then stands still. False once the editor has gone. */
static bool attend_editor(player *self) {
    enum { PAUSED_LOOK_MS = 20 };
    if (!cli_editor_answer(&self->editor, 0)) return false;
    while (!was_interrupted && !cli_editor_allows_frame(&self->editor)) {
        chb_debugger_poll(self->host.engine);
        cli_editor_tell_of_reload(&self->editor, cli_reloader_attend(&self->reloader, 0));
        if (!cli_editor_answer(&self->editor, PAUSED_LOOK_MS)) return false;
        self->started_at = uv_hrtime() - self->played * 1000;
    }
    return true;
}

static bool play_frames(player *self) {
    chb_world *world = self->host.context->world;
    self->started_at = uv_hrtime();
    for (uint64_t frame = 0; frame < self->frame_limit && !was_interrupted && !ferror(stdout); frame++) {
        chb_debugger_poll(self->host.engine);
        uint32_t microseconds;
        if (!attend_editor(self) || !begin_frame(self, &microseconds) ||
            (self->has_window && !attend_window(self, microseconds)))
            break;
        if (self->record_path) chb_recording_add_frame(&self->record, microseconds);
        trace_frame(self, frame + 1);
        cli_editor_tell_of_reload(&self->editor, cli_reloader_attend(&self->reloader, frame + 1));
        if (!serve_request(self)) return false;
        if (microseconds == CHB_ONE_STEP)
            chb_world_step(world);
        else
            chb_world_advance(world, microseconds);
        trace_state(self);
        if (self->has_window) self->display.module->show(self->display.window, world);
    }
    return true;
}

static void dump(cli_host *host, const char *path) {
    fflush(stdout);
    json_object *document = chb_scene_capture(host->context, host->registry, path, &host->diagnostics);
    chb_text text = {.arena = &host->arena};
    chb_json_format(document, &text);
    json_object_put(document);
    cli_write_output(host, path, text);
}

static void save_screenshot(player *self) {
    chb_text png;
    if (cli_display_capture(&self->display, &png)) cli_write_output(&self->host, self->screenshot_path, png);
}

static void save_recording(player *self) {
    chb_text text = {.arena = &self->host.arena};
    chb_recording_format(&self->record, &text);
    cli_write_output(&self->host, self->record_path, text);
}

static bool prepare_profiling(player *self, const cli_arguments *arguments, chb_program_desc *project) {
    cli_host *host = &self->host;
    if (!(self->profile_path = cli_value(arguments, "profile"))) return true;
    if (cli_value(arguments, "debug") || cli_value(arguments, "watch") || cli_value(arguments, "reload-at"))
        return chb_diagnose_error(&host->diagnostics, (chb_location){0},
                                  "--profile cannot be used with --debug, --watch or --reload-at");
    project->is_profiled = true;
    return cli_check_output_path(host, self->profile_path) && cli_require_interpreter(host, project, "profile");
}

static void save_profile(player *self) {
    cli_profile profile = cli_profiler_stop(self->profiler);
    chb_text summary = {.arena = &profile.arena}, trace = summary;
    cli_profile_summarise(&profile, self->host.registry, &summary);
    fflush(stdout);
    fputs(summary.data, stderr);
    cli_profile_format(&profile, &trace);
    cli_write_output(&self->host, self->profile_path, trace);
    chb_arena_free(&profile.arena);
}

static bool start_game(player *self, const chb_scene_data *scene) {
    cli_host *host = &self->host;
    self->saves.files = chb_file_storage(chb_path_join(&host->arena, self->project, "saves"));
    const chb_world_desc world = {.has_scene = has_scene,
                                  .find_template = find_template,
                                  .input_changed = record_input,
                                  .entity_made = note_overrides,
                                  .user = self,
                                  .seed = self->record.seed,
                                  .storage = self->has_dry_saves ? cli_dry_storage(&self->saves) : self->saves.files};
    if (!chb_world_create(host->context, &world))
        return chb_diagnose_error(&host->diagnostics, (chb_location){0}, "out of memory");
    self->display = (cli_display){.host = host, .project = self->project};
    if (!cli_display_open(&self->display, self->has_window, self->screenshot_path != NULL)) return false;
    catch_interrupts();
    host->context->host.counts_repeats = self->is_real_time;
    trace_frame(self, 0);
    if (self->profile_path) self->profiler = cli_profiler_start(host);
    if (!cli_reloader_attach(&self->reloader)) return false;
    if (!cli_editor_load(&self->editor, scene)) chb_world_load(host->context->world, scene);
    trace_state(self);
    return true;
}

/* The seed is that of --seed, or else the replay's. Otherwise it is new for a play in real time, and zero for one
 * of so many frames. */
static bool open_recordings(player *self, const cli_arguments *arguments) {
    cli_host *host = &self->host;
    self->record.arena = self->replay.arena = &host->arena;
    if (!cli_check_output_path(host, self->record_path) ||
        (self->replay_path && !chb_recording_load(&self->replay, self->replay_path, &host->diagnostics)))
        return false;
    uint32_t usual = self->replay.seed;
    if (self->is_real_time) chb_random_bytes(&usual, sizeof usual);
    uint64_t seed = usual;
    if (!cli_read_seed(host, arguments, &seed)) return false;
    self->record.seed = (uint32_t)seed;
    return true;
}

/* A dump has no orphans, so it must not replace a scene that has any. */
static chb_scene_purpose purpose_of(cli_host *host, const char *scene_path, const char *dump_path) {
    const char *scene = chb_path_real(&host->arena, scene_path);
    const char *dumped = dump_path ? chb_path_real(&host->arena, dump_path) : NULL;
    return scene && dumped && !strcmp(scene, dumped) ? CHB_SCENE_CHECK : CHB_SCENE_PLAY;
}

static bool try_to_start(player *self, const cli_arguments *arguments) {
    cli_host *host = &self->host;
    if (!cli_host_open(host, cli_reloader_first_program(&self->reloader, &was_interrupted), arguments, true) ||
        !cli_start_debugger(host, arguments, may_hold, self))
        return false;
    cli_editor_offer_debugger(&self->editor);
    const char *scene_path = cli_first_scene(host, arguments, &host->program->config);
    const bool has_templates =
        cli_templates_load(&host->templates, self->project, host->registry, CHB_SCENE_PLAY, &host->diagnostics);
    const chb_scene_purpose purpose = purpose_of(host, scene_path, cli_value(arguments, "dump"));
    chb_scene *scene = chb_templates_load_scene(host->templates, scene_path, purpose, &host->diagnostics);
    const bool has_started = has_templates && scene && start_game(self, chb_scene_describe(scene, scene_path));
    cli_drop_scene(scene);
    return has_started;
}

static bool start(player *self, const cli_arguments *arguments) {
    if (self->reloader.builder) catch_interrupts();
    while (!try_to_start(self, arguments)) {
        if (!self->reloader.builder || self->editor.game || was_interrupted) return false;
        cli_display_close(&self->display);
        self->display = (cli_display){0};
        cli_host_reset(&self->host);
        fflush(stdout);
        fputs("cherub: waiting for a change to the scripts\n", stderr);
    }
    return true;
}

static int run(const cli_arguments *arguments) {
    player self = {.project = arguments->operand,
                   .has_dry_saves = cli_value(arguments, "dry-saves") != NULL,
                   .is_traced = cli_value(arguments, "trace") != NULL,
                   .is_real_time = !cli_value(arguments, "frames") && !cli_value(arguments, "replay"),
                   .has_window = cli_value(arguments, "window") != NULL,
                   .screenshot_path = cli_value(arguments, "screenshot"),
                   .record_path = cli_value(arguments, "record"),
                   .replay_path = cli_value(arguments, "replay"),
                   .frame_limit = UINT64_MAX};
    chb_mode mode = CHB_MODE_DEFAULT;
    if (!cli_read_mode(arguments, &mode) || !cli_read_count(arguments, "frames", &self.frame_limit))
        return CLI_BAD_INPUT;
    if (self.is_real_time || self.has_window || cli_value(arguments, "watch")) setvbuf(stdout, NULL, _IOLBF, BUFSIZ);

    cli_host *host = &self.host;
    const char *dump_path = cli_value(arguments, "dump");
    chb_program_desc project = cli_describe_project(host, self.project, mode);
    if (!cli_editor_open(&self.editor, host, arguments) || !open_recordings(&self, arguments) ||
        !cli_prepare_debugging(arguments, &project) || !prepare_profiling(&self, arguments, &project) ||
        !cli_check_output_path(host, dump_path) || !cli_check_output_path(host, self.screenshot_path) ||
        !cli_reloader_open(&self.reloader, host, &project, arguments)) {
        cli_editor_close(&self.editor);
        cli_host_close(host);
        return CLI_BAD_INPUT;
    }
    const bool has_started = start(&self, arguments);
    const bool has_played = has_started && play_frames(&self);
    if (self.profiler) save_profile(&self);
    if (has_played && dump_path) dump(host, dump_path);
    if (has_started && self.record_path) save_recording(&self);
    if (has_started && self.screenshot_path) save_screenshot(&self);
    cli_display_close(&self.display);
    cli_editor_close(&self.editor);
    cli_host_reset(host);
    cli_reloader_close(&self.reloader);
    cli_dry_saves_free(&self.saves);
    return cli_host_close(host);
}

const cli_command cli_run = {
    .name = "run",
    .operand = "PROJECT",
    .summary = "Run a project's scene, in real time until it is interrupted",
    .details = "A script exception is reported, the game goes on, and the exit status at the end is 1.",
    .options = {CLI_MODE_OPTION,
                CLI_SCENE_OPTION,
                {"frames", "N", "run N frames of exactly one fixed step each, without sleeping", false},
                {"watch", NULL, "reload the scripts and C whenever they are saved, and keep the game's state", false},
                {"reload-at", "N", "reload before frame N, to check that this changes nothing; may be repeated", false},
                {"window", NULL, "show the game, at its real speed, and take the keyboard and gamepads", false},
                {"screenshot", "FILE", "write the last frame as a PNG; it needs no display", false},
                {"dump", "FILE", "write the final state as a scene", false},
                {"record", "FILE", "write the seed, and each frame's input and length", false},
                {"replay", "FILE", "play a recording, without sleeping", false},
                {"dry-saves", NULL, "keep the game's new saves in memory, and change no file in saves/", false},
                CLI_SEED_OPTION,
                {"profile", "FILE", "print the hottest functions and classes, and write a trace for speedscope", false},
                CLI_DEBUG_OPTIONS,
                {"editor", "play|call", "be the child of `cherub edit`, which gives this option itself", false},
                {"trace", NULL, "after each frame, write every entity, field and global to stderr", false}},
    .run = run,
};
