/* The canvas on the GPU. Video memory is 1024 by 512 pixels: two buffers at the left, and pages of textures beside
 * them. */
#include "console.h"

#define INTERRUPT_STATUS PORT(uint16_t, 0x70)
#define GPU_DATA PORT(uint32_t, 0x810)
#define GPU_CONTROL PORT(uint32_t, 0x814)

enum { WIDTH = 320, HEIGHT = 240, PAGE = 256, VRAM_WIDTH = 1024, PAGE_COUNT = 6, SCALE_BITS = 16, REACH = 1000 };
enum { VERTICAL_BLANK = 1, TAKES_COMMAND = 1 << 26, TAKES_DATA = 1 << 28, DIRECT_COLOR = 2 << 7 };
enum {
    FLUSH_CACHE = 0x01,
    FILL = 0x02,
    TRIANGLE = 0x20,
    TEXTURED_QUAD = 0x2C,
    HALF_TRANSPARENT = 0x02,
    UPLOAD = 0xA0,
    DRAW_MODE = 0xE1,
    AREA_START = 0xE3,
    AREA_END = 0xE4,
    DRAW_OFFSET = 0xE5
};
enum { RESET, DISPLAY_OFF = 3, DISPLAY_START = 5, DISPLAY_COLUMNS, DISPLAY_LINES, DISPLAY_MODE };
/* The GPU has no alpha: a colour is invisible, half transparent or opaque. */
enum { LEAST_VISIBLE = 48, LEAST_OPAQUE = 192, DARKEST_TEXEL = 0x8000 };

typedef struct texture {
    chb_image image;
    uint8_t page, u, v;
    uint8_t shrink; /* it was halved this often, to fit a page */
    bool is_loaded;
} texture;

static texture font, *textures;
static struct shelf { uint32_t page, u, v, height; } shelf;      /* where the next texture goes */
static struct { int32_t scale, left, top, width, height; } view; /* where the game's screen lies on the console's */
static uint32_t hidden_top;

static void send(uint32_t word) {
    while (!(GPU_CONTROL & TAKES_DATA)) continue;
    GPU_DATA = word;
}

static void command(uint32_t code, uint32_t argument) {
    while (!(GPU_CONTROL & TAKES_COMMAND)) continue;
    GPU_DATA = code << 24 | argument;
}

static void control(uint32_t code, uint32_t argument) { GPU_CONTROL = code << 24 | argument; }
static uint32_t pair(uint32_t low, uint32_t high) { return (low & 0xFFFF) | high << 16; }
static uint32_t page_left(uint32_t page) { return WIDTH + page / 2 * PAGE; }
static uint32_t page_top(uint32_t page) { return page % 2 * PAGE; }

/* A failure leaves the shelf as it was, for smaller images. */
static bool find_room(texture *self, uint32_t width, uint32_t height) {
    const struct shelf before = shelf;
    for (; shelf.page < PAGE_COUNT; shelf.page++, shelf.u = shelf.v = shelf.height = 0) {
        const uint32_t beside = VRAM_WIDTH - page_left(shelf.page), room = beside < PAGE ? beside : PAGE - 1;
        if (shelf.u + width > room) shelf.v += shelf.height, shelf.u = shelf.height = 0;
        if (width > room || shelf.v + height >= PAGE) continue;
        self->page = (uint8_t)shelf.page, self->u = (uint8_t)shelf.u, self->v = (uint8_t)shelf.v;
        shelf.u += width;
        if (height > shelf.height) shelf.height = height;
        return true;
    }
    shelf = before;
    return false;
}

/* Zero is clear. Without an image, it is the font's. */
static uint32_t texel(const chb_game_image *image, uint32_t x, uint32_t y) {
    if (!image) return chb_font_has_dot(x, y) ? 0xFFFF : 0;
    const uint8_t *pixel = image->pixels + ((size_t)y * image->width + x) * 4;
    return pixel[3] < 128 ? 0 : (uint32_t)(DARKEST_TEXEL | pixel[0] >> 3 | pixel[1] >> 3 << 5 | pixel[2] >> 3 << 10);
}

static uint32_t shrunk(uint32_t side, uint32_t shrink) { return side >> shrink ? side >> shrink : 1; }

static void upload(texture *self, const chb_game_image *image, chb_image size) {
    *self = (texture){.image = size};
    while ((size.width | size.height) >> self->shrink >= PAGE) self->shrink++;
    const uint32_t width = shrunk(size.width, self->shrink), height = shrunk(size.height, self->shrink);
    if (!(self->is_loaded = find_room(self, width, height))) return;
    command(UPLOAD, 0);
    GPU_DATA = pair(page_left(self->page) + self->u, page_top(self->page) + self->v);
    GPU_DATA = pair(width, height);
    for (uint32_t i = 0, count = width * height, earlier = 0; i < count + count % 2; i++) {
        const uint32_t next = i < count ? texel(image, i % width << self->shrink, i / width << self->shrink) : 0;
        if (i % 2) send(pair(earlier, next));
        earlier = next;
    }
    command(FLUSH_CACHE, 0);
}

static void report_no_room(chb_context *cx, const char *name) {
    chb_raise_joined(cx, (const char *const[]){"Video memory has no room for the image '", name, "'", NULL});
    chb_report_exception(cx);
}

bool gpu_open(chb_context *cx) {
    const int32_t across = (WIDTH << SCALE_BITS) / chb_exported_game.width,
                  down = (HEIGHT << SCALE_BITS) / chb_exported_game.height;
    view.scale = across < down ? across : down;
    view.width = (chb_exported_game.width * view.scale + (1 << (SCALE_BITS - 1))) >> SCALE_BITS;
    view.height = (chb_exported_game.height * view.scale + (1 << (SCALE_BITS - 1))) >> SCALE_BITS;
    view.left = (WIDTH - view.width) / 2, view.top = (HEIGHT - view.height) / 2;

    control(RESET, 0);
    control(DISPLAY_MODE, 1); /* NTSC, 320 by 240 */
    control(DISPLAY_COLUMNS, 0x260 | (0x260 + WIDTH * 8) << 12);
    control(DISPLAY_LINES, 16 | (16 + HEIGHT) << 10);
    command(FILL, 0);
    GPU_DATA = 0;
    GPU_DATA = pair(WIDTH, PAGE + HEIGHT);
    control(DISPLAY_OFF, false);

    upload(&font, NULL, (chb_image){CHB_FONT_WIDTH, CHB_FONT_HEIGHT});
    size_t count = 0;
    while (chb_game_images[count].name) count++;
    textures = chb_host_reallocate(cx, NULL, 0, (count + 1) * sizeof *textures);
    for (size_t i = 0; textures && i < count; i++) {
        const chb_game_image *image = &chb_game_images[i];
        upload(&textures[i], image, (chb_image){image->width, image->height});
        if (!textures[i].is_loaded) report_no_room(cx, image->name);
    }
    return textures != NULL;
}

static const chb_image *find_image(void *user, const char *name) {
    (void)user;
    const chb_game_image *image = chb_game_find_image(name);
    const texture *found = image ? &textures[image - chb_game_images] : NULL;
    return found && found->is_loaded ? &found->image : NULL;
}

/* Coordinates have eleven bits. */
static uint32_t on_screen(int32_t subpixels) {
    const int64_t whole = (int64_t)CHB_SUBPIXELS << SCALE_BITS,
                  pixels = ((int64_t)subpixels * view.scale + whole / 2) / whole;
    return (uint32_t)(pixels < -REACH ? -REACH : pixels > REACH ? REACH : pixels);
}

static uint32_t vertex(chb_point point) { return pair(on_screen(point.x), on_screen(point.y)); }

/* A texture is multiplied by the colour, where 128 changes nothing. */
static void draw_image(const chb_primitive *primitive, uint32_t blending) {
    static const uint8_t order[] = {0, 1, 3, 2};
    const texture *image = (const texture *)primitive->image;
    const chb_color color = primitive->color;
    const uint32_t page = page_left(image->page) / 64 | page_top(image->page) / PAGE << 4 | DIRECT_COLOR;
    command(TEXTURED_QUAD | blending, (color.r + 1u) / 2 | (color.g + 1u) / 2 << 8 | (color.b + 1u) / 2 << 16);
    for (uint32_t i = 0; i < CHB_COUNT(order); i++) {
        const uint32_t x = primitive->source.x + i % 2 * primitive->source.width,
                       y = primitive->source.y + i / 2 * primitive->source.height;
        GPU_DATA = vertex(primitive->corners[order[i]]);
        GPU_DATA = pair((image->u + (x >> image->shrink)) | (image->v + (y >> image->shrink)) << 8, i == 1 ? page : 0);
    }
}

static void draw(void *user, const chb_primitive *primitive) {
    (void)user;
    const chb_color color = primitive->color;
    const uint32_t blending = color.a < LEAST_OPAQUE ? HALF_TRANSPARENT : 0;
    if (color.a < LEAST_VISIBLE) return;
    if (primitive->image) {
        draw_image(primitive, blending);
        return;
    }
    const uint32_t first = vertex(primitive->corners[0]);
    for (uint32_t i = 1, earlier = first; i < primitive->corner_count; i++) {
        const uint32_t next = vertex(primitive->corners[i]);
        if (i > 1) {
            command(TRIANGLE | blending, (uint32_t)(color.r | color.g << 8 | color.b << 16));
            GPU_DATA = first;
            GPU_DATA = earlier;
            GPU_DATA = next;
        }
        earlier = next;
    }
}

void gpu_paint(chb_world *world) {
    const uint32_t left = (uint32_t)view.left, top = hidden_top + (uint32_t)view.top;
    command(DRAW_MODE, 1 << 10); /* which lets it draw wherever the display is */
    command(AREA_START, left | top << 10);
    command(AREA_END, (left + (uint32_t)view.width - 1) | (top + (uint32_t)view.height - 1) << 10);
    command(DRAW_OFFSET, left | top << 11);
    chb_world_paint(world, &(chb_canvas){.draw = draw, .find_image = find_image, .font = &font.image});
}

void gpu_flip(void) {
    while (!(GPU_CONTROL & TAKES_COMMAND)) continue;
    INTERRUPT_STATUS = (uint16_t)~VERTICAL_BLANK;
    while (!(INTERRUPT_STATUS & VERTICAL_BLANK)) continue;
    control(DISPLAY_START, hidden_top << 10);
    hidden_top = PAGE - hidden_top;
}
