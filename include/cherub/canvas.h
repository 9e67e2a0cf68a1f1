/* What a host implements to show the world: convex polygons in one colour, and tinted pieces of images. Everything is
 * an integer, and the same for both kinds of numbers. <cherub/draw.h> is the scripts' side. */
#ifndef CHERUB_CANVAS_H
#define CHERUB_CANVAS_H

#include <cherub/annotations.h>
#include <cherub/fixed.h>

/* Alpha is 0 for invisible and 255 for opaque. */
typedef struct CHB_STRUCT(Name = "Color", Addition) chb_color {
    CHB_PROPERTY() uint8_t r;
    CHB_PROPERTY() uint8_t g;
    CHB_PROPERTY() uint8_t b;
    CHB_PROPERTY() uint8_t a;
} chb_color;

CHB_API const chb_type chb_color_type;

enum { CHB_SUBPIXELS = 16, CHB_MAX_SIDES = 64, CHB_MAX_CORNERS = CHB_MAX_SIDES + 4 };

/* In sixteenths of a pixel, right and down from the screen's top left corner. */
typedef struct chb_point {
    int32_t x, y;
} chb_point;

/* A host may make it the first member of a texture of its own. */
typedef struct chb_image {
    uint16_t width, height;
} chb_image;

typedef struct chb_primitive {
    /* Without an image, a convex polygon that lies within the screen. With one, a parallelogram, which may reach beyond
     * the screen, and whose corners get the top left, top right, bottom right and bottom left of `source`. */
    const chb_point *corners;
    uint32_t corner_count;
    chb_color color; /* an image is multiplied by it */
    const chb_image *image;
    struct {
        uint16_t x, y, width, height;
    } source;
    uint32_t entity_index; /* of the entity that it shows, for picking; or zero */
} chb_primitive;

typedef struct chb_canvas {
    /* Gets the frame's primitives from back to front. The first covers the screen. */
    void (*draw)(void *user, const chb_primitive *primitive);
    /* A sprite whose image is null is drawn as a magenta square. Default: there are no images. */
    const chb_image *(*find_image)(void *user, const char *name);
    const chb_image *font; /* required: white where chb_font_has_dot says so, and otherwise clear */
    void *user;
    /* If `height` is not zero, it replaces the scene's camera: the point in the middle, and the units that it shows. */
    struct {
        chb_fixed x, y, height;
    } view;
} chb_canvas;

enum { CHB_FONT_WIDTH = 96, CHB_FONT_HEIGHT = 54 };
CHB_API bool chb_font_has_dot(uint32_t x, uint32_t y);

enum { CHB_DEFAULT_SCREEN_WIDTH = 960, CHB_DEFAULT_SCREEN_HEIGHT = 540, CHB_MAX_SCREEN_SIZE = 4096 };

/* In pixels. Scripts can read the size, so a host that shows nothing sets it too. */
CHB_API void chb_world_set_screen(struct chb_world *world, uint16_t width, uint16_t height);
/* From now on, keeps what scripts draw. Until then their calls do nothing. */
CHB_API void chb_world_enable_drawing(struct chb_world *world);
/* Draws the last frame. It is for the host's loop, and runs no script. */
CHB_API void chb_world_paint(struct chb_world *world, const chb_canvas *canvas);

#endif
