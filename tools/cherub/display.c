#include "display.h"

#include <cherub/canvas.h>

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

const chb_player_module *cli_load_player(cli_host *host, const char *users) {
    char own_path[PATH_MAX] = "";
    uv_exepath(own_path, &(size_t){sizeof own_path});
    const char *prefix = chb_path_folder(&host->arena, chb_path_folder(&host->arena, own_path));
    const char *path = chb_path_join(&host->arena, prefix, "lib/cherub/" CHB_PLAYER_MODULE_FILE);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const chb_player_module *module = library ? dlsym(library, CHB_PLAYER_MODULE_SYMBOL) : NULL;
    if (!module)
        chb_diagnose_error(&host->diagnostics, (chb_location){0}, "%s need the SDL2 player: %s", users,
                           chb_file_exists(path) ? dlerror() : "Cherub was built without CHERUB_PLAYER");
    return module;
}

/* A bad image is an error, but the game goes on. */
static bool load_image(void *user, const char *name, chb_pixels *pixels) {
    cli_display *self = user;
    cli_host *host = self->host;
    if (chb_map_get_text(&self->bad_images, name)) return false;
    chb_arena arena = {0};
    const char *file = chb_arena_format(&arena, "images/%s%s", name, chb_path_ends_with(name, ".png") ? "" : ".png");
    const char *path = chb_path_join(&arena, self->project, file);
    char bad_content[CHB_PNG_PROBLEM_SIZE];
    chb_bytes content;
    const char *problem = NULL;
    int error;
    if (strstr(name, "../"))
        problem = "it is outside the folder of images";
    else if ((error = chb_file_read(&arena, path, &content)))
        problem = chb_file_error(error);
    else if (!self->module->decode_png(content.data, content.size, pixels, bad_content))
        problem = bad_content;
    if (problem) {
        chb_diagnose_error(&host->diagnostics, (chb_location){.file = path}, "cannot read the image: %s", problem);
        chb_map_set_text(&host->arena, &self->bad_images, chb_arena_format(&host->arena, "%s", name), self);
    }
    chb_arena_free(&arena);
    return !problem;
}

/* The player keeps them, and a reload frees the configuration. */
static const chb_key_binding *copy_bindings(chb_arena *arena, const chb_config *config) {
    chb_key_binding *copies = NEW_ARRAY(arena, chb_key_binding, config->keys.count);
    FOR_EACH (i, config->keys) {
        copies[i] = config->keys.items[i];
        copies[i].control = chb_arena_format(arena, "%s", copies[i].control);
    }
    return copies;
}

static chb_player *open_player(cli_display *self, bool has_window) {
    cli_host *host = self->host;
    const chb_config *config = &host->program->config;
    char problem[CHB_PLAYER_PROBLEM_SIZE];
    chb_player *player = self->module->open(&(chb_player_desc){.title = config->window.title,
                                                               .width = config->window.width,
                                                               .height = config->window.height,
                                                               .has_window = has_window,
                                                               .bindings = copy_bindings(&host->arena, config),
                                                               .binding_count = config->keys.count,
                                                               .load_image = load_image,
                                                               .user = self},
                                            problem);
    if (!player)
        chb_diagnose_error(&host->diagnostics, (chb_location){0}, "cannot %s: %s",
                           has_window ? "open a window" : "take a screenshot", problem);
    return player;
}

bool cli_display_open(cli_display *self, bool has_window, bool has_screenshot) {
    const chb_config *config = &self->host->program->config;
    chb_world_set_screen(self->host->context->world, config->window.width, config->window.height);
    if (!has_window && !has_screenshot) return true;
    chb_world_enable_drawing(self->host->context->world);
    return (self->module = cli_load_player(self->host, "--window and --screenshot")) &&
           (!has_window || (self->window = open_player(self, true))) &&
           (!has_screenshot || (self->offscreen = open_player(self, false)));
}

bool cli_display_capture(cli_display *self, chb_text *png) {
    cli_host *host = self->host;
    chb_pixels pixels;
    size_t size = 0;
    const bool is_captured = self->module->capture(self->offscreen, host->context->world, &pixels);
    void *file = is_captured ? self->module->encode_png(pixels, &size) : NULL;
    free(pixels.bytes);
    if (!file)
        return chb_diagnose_error(&host->diagnostics, (chb_location){0}, "cannot take a screenshot: out of memory");
    *png = (chb_text){.arena = &host->arena, .data = chb_arena_copy(&host->arena, file, size), .size = size};
    free(file);
    return true;
}

void cli_display_close(cli_display *self) {
    if (!self->module) return;
    self->module->close(self->offscreen);
    self->module->close(self->window);
}
