/* The game in a browser. page.js passes on the events, and copies the pixels to a canvas. */
#include "keys.h"
#include "raster.h"
#include "services.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __wasm__
#define FOR_PAGE(name) __attribute__((export_name(#name))) name
#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(#name))) name
#else
#define FOR_PAGE(name) name
#define FROM_PAGE(name) name
#endif

void FROM_PAGE(set_title)(const char *title);
void FROM_PAGE(show)(const uint32_t *pixels, int32_t width, int32_t height);
bool FROM_PAGE(write_save)(void *user, const char *name, const void *bytes, size_t size);
size_t FROM_PAGE(read_save)(void *user, const char *name, void *bytes, size_t capacity);

enum {
    /* A browser gives the engine's own stack about 1 MB, and it must not run out first: see chb_check_stack. */
    STACK_SIZE = 256 << 10,
    /* A screen up to this size is drawn twice as large, which smooths its edges and fills a large window. */
    MOST_OVERSAMPLED_PIXELS = CHB_DEFAULT_SCREEN_WIDTH * CHB_DEFAULT_SCREEN_HEIGHT,
    /* That is given up after so many frames in a row whose drawing took longer than this. */
    MOST_SLOW_FRAMES = 10,
    SLOW_MICROSECONDS = 12000
};

/* An instance of the module is one game. */
static struct {
    chb_session session;
    bool has_failed;
    chb_controls controls;
    chb_raster raster;
    uint32_t slow_frames;
    chb_texture font, *textures; /* one for each of chb_game_images */
    chb_color font_texels[CHB_FONT_WIDTH * CHB_FONT_HEIGHT];
} page;

static bool bind_controls(void) {
    uint32_t count = 0;
    while (chb_game_keys[count].control) count++;
    page.controls.sources = calloc(count + CHB_DEFAULT_SOURCE_LIMIT, sizeof *page.controls.sources);
    if (!page.controls.sources) return false;
    const chb_key_binding *unknown = chb_controls_add(&page.controls, chb_game_keys, count, chb_web_find_source);
    if (unknown)
        fprintf(stderr, "game: warning: \"%s\" is bound to \"%s\", which a browser lacks\n", unknown->control,
                unknown->source);
    return true;
}

static bool prepare_drawing(void) {
    const chb_game *game = &chb_exported_game;
    const int32_t scale = game->width * game->height <= MOST_OVERSAMPLED_PIXELS ? 2 : 1;
    page.raster = (chb_raster){.width = game->width * scale, .height = game->height * scale, .scale = scale};
    page.raster.pixels = calloc((size_t)page.raster.width * (size_t)page.raster.height, sizeof(uint32_t));

    page.font = (chb_texture){{CHB_FONT_WIDTH, CHB_FONT_HEIGHT}, page.font_texels};
    for (uint32_t i = 0; i < CHB_COUNT(page.font_texels); i++)
        if (chb_font_has_dot(i % CHB_FONT_WIDTH, i / CHB_FONT_WIDTH))
            page.font_texels[i] = (chb_color){UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};

    size_t count = 0;
    while (chb_game_images[count].name) count++;
    page.textures = calloc(count + 1, sizeof *page.textures);
    for (size_t i = 0; page.textures && i < count; i++) {
        const chb_game_image *image = &chb_game_images[i];
        page.textures[i] = (chb_texture){{image->width, image->height}, (const chb_color *)image->pixels};
    }
    chb_world_enable_drawing(page.session.world);
    return page.raster.pixels && page.textures;
}

static const chb_image *find_image(void *user, const char *name) {
    (void)user;
    const chb_game_image *image = chb_game_find_image(name);
    return image ? &page.textures[image - chb_game_images].image : NULL;
}

static void draw(void *raster, const chb_primitive *primitive) { chb_raster_draw(raster, primitive); }

static void paint(void) {
    const uint64_t start = chb_hosted_clock(NULL);
    chb_world_paint(
        page.session.world,
        &(chb_canvas){.draw = draw, .find_image = find_image, .font = &page.font.image, .user = &page.raster});
    show(page.raster.pixels, page.raster.width, page.raster.height);
    page.slow_frames = chb_hosted_clock(NULL) - start > SLOW_MICROSECONDS ? page.slow_frames + 1 : 0;
    if (page.slow_frames == MOST_SLOW_FRAMES)
        page.raster = (chb_raster){page.raster.pixels, chb_exported_game.width, chb_exported_game.height, 1};
}

static void print_note(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "game: warning: %s\n", message);
}

bool FOR_PAGE(start_game)(uint32_t seed) {
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    set_title(chb_game_title);
    const chb_context_desc host = chb_hosted_services(&page.has_failed, STACK_SIZE);
    const chb_storage storage = {.write = write_save, .read = read_save, .note = print_note};
    return chb_game_open(&page.session, &host, &storage, seed) && bind_controls() && prepare_drawing() &&
           chb_game_start(&page.session);
}

void FOR_PAGE(play_frame)(double elapsed_milliseconds) {
    chb_game_begin_frame(&page.session);
    chb_world_advance(page.session.world, (uint64_t)(elapsed_milliseconds * 1000 + 0.5));
    paint();
}

/* Frees `code`, which is from malloc. True if the game uses the key, so that the browser should not. */
bool FOR_PAGE(set_key)(char *code, bool is_down) {
    const int key = chb_web_find_key(code);
    free(code);
    chb_controls_change(&page.controls, CHB_SOURCE_KEY, key, is_down, page.session.world);
    for (uint32_t i = 0; i < page.controls.count; i++)
        if (page.controls.sources[i].kind == CHB_SOURCE_KEY && page.controls.sources[i].code == key) return true;
    return false;
}

void FOR_PAGE(set_axis)(int axis, double tilt) {
    chb_controls_change(&page.controls, CHB_SOURCE_AXIS, axis, (int32_t)(tilt * CHB_STICK_LIMIT), page.session.world);
}

void FOR_PAGE(set_button)(int button, double pressure) {
    if (button == CHB_WEB_TRIGGER_BUTTON || button == CHB_WEB_TRIGGER_BUTTON + 1)
        set_axis(CHB_WEB_TRIGGER_AXIS + button - CHB_WEB_TRIGGER_BUTTON, pressure);
    else
        chb_controls_change(&page.controls, CHB_SOURCE_BUTTON, button, pressure > 0.5, page.session.world);
}

/* No event tells of a release once the page has lost the focus, or a gamepad is unplugged. */
void FOR_PAGE(release_all)(void) {
    for (uint32_t i = 0; i < page.controls.count; i++) {
        const chb_control_source *source = &page.controls.sources[i];
        if (source->value) chb_controls_change(&page.controls, source->kind, source->code, 0, page.session.world);
    }
}
