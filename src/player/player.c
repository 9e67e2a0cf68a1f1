#include "controls.h"

#include <cherub/canvas.h>

#include <stdlib.h>
#include <string.h>

/* A frame is drawn this much larger than it is shown, which smooths its edges, unless it has very many pixels anyway.
 */
enum { OVERSAMPLING = 2, LARGEST_OVERSAMPLED = 2048, BYTES_PER_PIXEL = 4 };

typedef struct texture {
    chb_image image;
    SDL_Texture *handle; /* null if it could not be loaded */
    struct texture *next;
    char name[];
} texture;

struct chb_player {
    chb_player_desc desc;
    chb_controls controls;
    SDL_Window *window;
    SDL_Surface *surface; /* in place of a window */
    SDL_Renderer *renderer;
    bool is_software; /* its textures then have a spare row and column: see `draw` */
    SDL_Rect shown;   /* where the screen is, in the window's own pixels */
    int oversampling;
    SDL_Texture *frame;
    texture *font, *textures;
};

/* Frees the pixels. */
static texture *make_texture(chb_player *self, const char *name, chb_pixels pixels) {
    texture *made = calloc(1, sizeof *made + strlen(name) + 1);
    if (made) memcpy(made->name, name, strlen(name) + 1);
    if (made && pixels.bytes) {
        made->image = (chb_image){pixels.width, pixels.height};
        made->handle = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                         pixels.width + self->is_software, pixels.height + self->is_software);
        SDL_UpdateTexture(made->handle, &(SDL_Rect){0, 0, pixels.width, pixels.height}, pixels.bytes,
                          pixels.width * BYTES_PER_PIXEL);
        SDL_SetTextureBlendMode(made->handle, SDL_BLENDMODE_BLEND);
        SDL_SetTextureScaleMode(made->handle, SDL_ScaleModeNearest);
    }
    free(pixels.bytes);
    return made;
}

static texture *make_font(chb_player *self) {
    enum { SIZE = CHB_FONT_WIDTH * CHB_FONT_HEIGHT };
    uint8_t *bytes = calloc(SIZE, BYTES_PER_PIXEL);
    for (uint32_t i = 0; bytes && i < SIZE; i++)
        if (chb_font_has_dot(i % CHB_FONT_WIDTH, i / CHB_FONT_WIDTH))
            memset(bytes + (size_t)i * BYTES_PER_PIXEL, UINT8_MAX, BYTES_PER_PIXEL);
    return make_texture(self, "", (chb_pixels){bytes, CHB_FONT_WIDTH, CHB_FONT_HEIGHT});
}

static const chb_image *find_image(void *user, const char *name) {
    chb_player *self = user;
    texture **link = &self->textures;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    if (!*link) {
        chb_pixels pixels;
        *link =
            make_texture(self, name, self->desc.load_image(self->desc.user, name, &pixels) ? pixels : (chb_pixels){0});
    }
    return *link && (*link)->handle ? &(*link)->image : NULL;
}

/* `overshoot` is added at the right and the bottom. The nudge keeps rounding down from losing a texel. */
static SDL_FPoint texture_corner(const chb_player *self, const chb_primitive *primitive, int corner, int overshoot) {
    const int x = primitive->source.x + (corner == 1 || corner == 2 ? primitive->source.width + overshoot : 0);
    const int y = primitive->source.y + (corner >= 2 ? primitive->source.height + overshoot : 0);
    const float nudge = 0.01f;
    return (SDL_FPoint){SDL_min(1, ((float)x + nudge) / (float)(primitive->image->width + self->is_software)),
                        SDL_min(1, ((float)y + nudge) / (float)(primitive->image->height + self->is_software))};
}

static SDL_FPoint place_in_frame(const chb_player *self, chb_point point, bool snaps) {
    SDL_FPoint place = {(float)point.x * (float)self->shown.w / (float)(self->desc.width * CHB_SUBPIXELS),
                        (float)point.y * (float)self->shown.h / (float)(self->desc.height * CHB_SUBPIXELS)};
    if (snaps) place = (SDL_FPoint){SDL_floorf(place.x + 0.5f), SDL_floorf(place.y + 0.5f)};
    return (SDL_FPoint){place.x * (float)self->oversampling, place.y * (float)self->oversampling};
}

/* SDL's software renderer copies any two triangles that make a rectangle as if they were upright, through a buffer of
 * that whole size, and leaves the last texels out of all others. So there a turned or huge image goes a triangle at a
 * time, and reaches one texel further. */
static void draw(void *user, const chb_primitive *primitive) {
    const chb_player *self = user;
    const texture *image = (const texture *)primitive->image;
    const chb_point *points = primitive->corners;
    const chb_color color = primitive->color;
    const bool is_level = image && points[0].y == points[1].y && points[0].x == points[3].x;
    const int64_t width = points[1].x - points[0].x, height = points[2].y - points[0].y;
    const int64_t screen_area = (int64_t)self->desc.width * self->desc.height * CHB_SUBPIXELS * CHB_SUBPIXELS;
    const bool needs_care =
        self->is_software && image && !(is_level && width > 0 && height > 0 && width * height <= 2 * screen_area);
    /* Between two pixels, each texel of a sprite would be mixed with the next. */
    const bool snaps = is_level && image != self->font;
    const int count = (int)primitive->corner_count;
    SDL_Vertex corners[CHB_MAX_CORNERS];
    int fan[3 * CHB_MAX_CORNERS], fan_size = 0;
    for (int i = 0; i < count; i++) {
        corners[i] = (SDL_Vertex){.position = place_in_frame(self, points[i], snaps),
                                  .color = {color.r, color.g, color.b, color.a}};
        if (image) corners[i].tex_coord = texture_corner(self, primitive, i, needs_care);
        if (i < 2) continue;
        fan[fan_size++] = 0;
        fan[fan_size++] = i - 1;
        fan[fan_size++] = i;
    }
    for (int i = 0, batch = needs_care ? 3 : fan_size; i < fan_size; i += batch)
        SDL_RenderGeometry(self->renderer, image ? image->handle : NULL, corners, count, fan + i, batch);
}

static bool open_window(chb_player *self) {
    /* Signals are the host's. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO)) return false;
    if (!SDL_getenv("SDL_VIDEODRIVER") && !strcmp(SDL_GetCurrentVideoDriver(), "offscreen")) {
        SDL_SetError("there is no display");
        return false;
    }
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* the keyboard works without it */
    self->window = SDL_CreateWindow(self->desc.title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, self->desc.width,
                                    self->desc.height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    SDL_StopTextInput();
    return self->window && (self->renderer = SDL_CreateRenderer(self->window, -1, SDL_RENDERER_TARGETTEXTURE));
}

static bool open_surface(chb_player *self) {
    self->surface = SDL_CreateRGBSurfaceWithFormat(0, self->desc.width, self->desc.height, 0, SDL_PIXELFORMAT_RGB888);
    return self->surface && (self->renderer = SDL_CreateSoftwareRenderer(self->surface));
}

/* The frame follows the window's size, since stretching it would blur it. False, with no change, if it cannot. */
static bool fit_frame(chb_player *self) {
    int width, height;
    if (SDL_GetRendererOutputSize(self->renderer, &width, &height)) return false;
    SDL_Rect shown = {.w = SDL_clamp(height * self->desc.width / self->desc.height, 1, SDL_max(width, 1)),
                      .h = SDL_clamp(width * self->desc.height / self->desc.width, 1, SDL_max(height, 1))};
    shown.x = (width - shown.w) / 2;
    shown.y = (height - shown.h) / 2;
    if (!self->frame || shown.w != self->shown.w || shown.h != self->shown.h) {
        /* A window without a GPU must keep up too. */
        const bool is_plain = self->window && (self->is_software || SDL_max(shown.w, shown.h) > LARGEST_OVERSAMPLED);
        const int oversampling = is_plain ? 1 : OVERSAMPLING;
        SDL_Texture *frame = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET,
                                               shown.w * oversampling, shown.h * oversampling);
        if (!frame) return false;
        SDL_SetTextureScaleMode(frame, SDL_ScaleModeLinear);
        if (self->frame) SDL_DestroyTexture(self->frame);
        self->frame = frame;
        self->oversampling = oversampling;
    }
    self->shown = shown;
    return true;
}

static bool prepare_renderer(chb_player *self) {
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(self->renderer, &info)) return false;
    self->is_software = !strcmp(info.name, "software");
    if (!fit_frame(self)) return false;
    SDL_SetRenderDrawBlendMode(self->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(self->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    self->font = make_font(self);
    return self->font && self->font->handle;
}

chb_player *chb_player_open(const chb_player_desc *desc, char problem[CHB_PLAYER_PROBLEM_SIZE]) {
    chb_player *self = calloc(1, sizeof *self);
    if (!self) {
        SDL_strlcpy(problem, "out of memory", CHB_PLAYER_PROBLEM_SIZE);
        return NULL;
    }
    self->desc = *desc;
    if (chb_controls_bind(&self->controls, desc->bindings, desc->binding_count) &&
        (desc->has_window ? open_window(self) : open_surface(self)) && prepare_renderer(self))
        return self;
    SDL_strlcpy(problem, SDL_GetError(), CHB_PLAYER_PROBLEM_SIZE);
    chb_player_close(self);
    return NULL;
}

void chb_player_close(chb_player *self) {
    if (!self) return;
    for (texture *each = self->textures, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    if (self->renderer) SDL_DestroyRenderer(self->renderer);
    if (self->window) SDL_DestroyWindow(self->window);
    SDL_FreeSurface(self->surface);
    if (self->desc.has_window) SDL_Quit();
    SDL_TLSCleanup(); /* this thread's last error */
    free(self->font);
    free(self->controls.sources);
    free(self);
}

bool chb_player_poll(chb_player *self, struct chb_world *world) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) return false;
        if (world) chb_controls_feed(&self->controls, &event, world);
    }
    return true;
}

static void render(chb_player *self, struct chb_world *world) {
    fit_frame(self);
    SDL_SetRenderTarget(self->renderer, self->frame);
    chb_world_paint(world,
                    &(chb_canvas){.draw = draw, .find_image = find_image, .font = &self->font->image, .user = self});
    SDL_SetRenderTarget(self->renderer, NULL);
    SDL_RenderClear(self->renderer);
    SDL_RenderCopy(self->renderer, self->frame, NULL, &self->shown);
}

void chb_player_show(chb_player *self, struct chb_world *world) {
    render(self, world);
    SDL_RenderPresent(self->renderer);
}

bool chb_player_capture(chb_player *self, struct chb_world *world, chb_pixels *pixels) {
    const int pitch = self->desc.width * BYTES_PER_PIXEL;
    *pixels = (chb_pixels){calloc(self->desc.height, (size_t)pitch), self->desc.width, self->desc.height};
    render(self, world);
    return pixels->bytes && !SDL_RenderReadPixels(self->renderer, NULL, SDL_PIXELFORMAT_RGBA32, pixels->bytes, pitch);
}
