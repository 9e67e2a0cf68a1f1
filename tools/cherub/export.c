#include "export/export.h"
#include "authoring/project.h"
#include "display.h"
#include "templates.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct exporter {
    cli_host host;
    export_game game;
    const char *project; /* as the user named it */
    bool shows_progress;
} exporter;

/* The work is done inside the project's folder, and files are named from where the user is. */
static void report(void *user, const chb_diagnostic *diagnostic) {
    exporter *self = user;
    chb_location location = diagnostic->location;
    if (location.file)
        location.file =
            strcmp(location.file, ".") ? chb_path_join(&self->host.arena, self->project, location.file) : self->project;
    chb_diagnose(&(chb_diagnostics){0}, diagnostic->severity, location, "%s", diagnostic->message);
}

typedef enum stage { COMPILING, CHECKING, WRITING, DONE } stage;

static void show_progress(const exporter *self, stage reached, const char *text) {
    if (!self->shows_progress) return;
    printf("%d/%d %s\n", reached, DONE, text);
    fflush(stdout);
}

static const char *stem_within(chb_arena *arena, const char *path, const char *extension) {
    const char *name = strchr(path, '/') + 1;
    return chb_arena_text(arena, name, strlen(name) - strlen(extension));
}

static void load_scenes(exporter *self) {
    cli_host *host = &self->host;
    chb_arena *arena = &host->arena;
    const chb_config *config = &host->program->config;
    cli_templates_load(&host->templates, ".", host->registry, CHB_SCENE_CHECK, &host->diagnostics);
    uint32_t count;
    const chb_spawnable *spawnables = chb_templates_list(host->templates, &count);
    for (uint32_t i = 0; i < count; i++)
        APPEND(arena, self->game.templates, (export_scene){spawnables[i].name, spawnables[i].data});
    const chb_names paths = chb_project_scenes(arena, ".", config, &host->diagnostics);
    if (!paths.count || strcmp(paths.items[0], config->scene) != 0)
        chb_diagnose_error(&host->diagnostics, (chb_location){.file = config->scene}, "the first scene is missing");
    FOR_EACH (i, paths) {
        chb_scene *scene =
            chb_templates_load_scene(host->templates, paths.items[i], CHB_SCENE_CHECK, &host->diagnostics);
        if (!scene) continue;
        chb_templates_adopt(host->templates, scene);
        APPEND(arena, self->game.scenes, (export_scene){paths.items[i], chb_scene_describe(scene, paths.items[i])});
    }
}

static void load_images(exporter *self) {
    cli_host *host = &self->host;
    const chb_player_module *player = NULL;
    chb_names paths = {0};
    chb_folder_scan(&host->arena, "images", &paths, &host->diagnostics);
    FOR_EACH (i, paths) {
        const char *path = paths.items[i];
        if (!chb_path_ends_with(path, ".png")) continue;
        if (!player && !(player = cli_load_player(host, "images"))) return;
        chb_bytes file;
        chb_pixels pixels;
        char problem[CHB_PNG_PROBLEM_SIZE];
        const int error = chb_file_read(&host->arena, path, &file);
        if (error || !player->decode_png(file.data, file.size, &pixels, problem)) {
            chb_diagnose_error(&host->diagnostics, (chb_location){.file = path}, "cannot read the image: %s",
                               error ? chb_file_error(error) : problem);
            continue;
        }
        const size_t size = (size_t)pixels.width * pixels.height * 4;
        APPEND(&host->arena, self->game.images,
               (export_image){stem_within(&host->arena, path, ".png"),
                              pixels.width,
                              pixels.height,
                              {chb_arena_copy(&host->arena, pixels.bytes, size), size}});
        free(pixels.bytes);
    }
}

static const char *new_folder(exporter *self) {
    char stamp[32];
    struct tm now;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &now));
    const char *first = chb_arena_format(&self->host.arena, "exports/%s-%s", stamp, self->game.target->name),
               *name = first;
    for (unsigned i = 2; chb_path_real(&self->host.arena, name); i++)
        name = chb_arena_format(&self->host.arena, "%s-%u", first, i);
    return name;
}

/* Absolute, and with no slash at its end. */
static const char *given_folder(chb_arena *arena, const char *out) {
    if (chb_path_real(arena, out)) return chb_path_real(arena, out);
    size_t length = strlen(out);
    while (length > 1 && out[length - 1] == '/') length--;
    return chb_path_join(arena, chb_path_real(arena, "."), chb_arena_text(arena, out, length));
}

static bool load(exporter *self, const cli_arguments *arguments) {
    cli_host *host = &self->host;
    chb_config config;
    if (!chb_config_load(&host->arena, ".", &config, &host->diagnostics) ||
        !export_check_libraries(self->game.target, &config, &host->arena, &host->diagnostics))
        return false;
    show_progress(self, COMPILING, "Compiling the scripts");
    chb_program_desc desc = cli_describe_project(host, ".", CHB_MODE_NATIVE);
    desc.parser_flags = self->game.target->parser_flags;
    if (!(host->program = chb_program_open(&desc)) ||
        !export_check_lua(self->game.target, host->program, &host->diagnostics) ||
        !chb_program_translate(host->program) || !cli_host_open(host, host->program, arguments, false))
        return false;
    self->game.program = host->program;
    self->game.registry = host->registry;
    show_progress(self, CHECKING, "Checking the scenes and images");
    load_scenes(self);
    if (self->game.target->shows_images) load_images(self);
    return !host->diagnostics.error_count;
}

static int export(const cli_arguments *arguments) {
    exporter self = {.project = arguments->operand, .shows_progress = cli_value(arguments, "progress") != NULL};
    cli_host *host = &self.host;
    const char *target = cli_value(arguments, "target"), *out = cli_value(arguments, "out");
    export_output output = {
        .arena = &host->arena, .diagnostics = &host->diagnostics, .out = out ? given_folder(&host->arena, out) : NULL};
    if (!(self.game.target = export_find_target(target ? target : "host", &host->diagnostics)))
        return cli_host_close(host);
    if (chdir(self.project)) {
        chb_diagnose_error(&host->diagnostics, (chb_location){.file = self.project}, "there is no such project folder");
        return cli_host_close(host);
    }
    host->diagnostics = (chb_diagnostics){.callback = report, .user = &self};
    if (!out) output.out = new_folder(&self);
    if (!load(&self, arguments)) return cli_host_close(host);
    show_progress(&self, WRITING, "Writing the C project");
    if (export_game_write(&output, &self.game)) {
        show_progress(&self, DONE, output.out);
        fprintf(stderr, "%s: exported for %s; run make there\n",
                out ? out : chb_path_join(&host->arena, self.project, output.out), self.game.target->name);
    }
    return cli_host_close(host);
}

const cli_command cli_export = {
    .name = "export",
    .operand = "PROJECT",
    .summary = "Write a standalone C project, in which make builds the game",
    .details = "It needs a C compiler and nothing of Cherub's. An export never overwrites another.",
    .options = {{.name = "target", .value = "host|mips1|psx|wasm", .help = "what the game will run on; default: host"},
                {.name = "out", .value = "DIR", .help = "the folder to write; default: a new one under exports/"},
                {.name = "progress", .help = "print each stage as it begins, and last the folder"}},
    .run = export,
};
