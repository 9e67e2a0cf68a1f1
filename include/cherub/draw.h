/* What scripts draw with: components that show their entity, and calls that draw for one step or frame. The world is
 * seen along z, with x to the right and y up. The HUD lies over it, in pixels from the top left corner.
 *
 * Nothing here depends on whether anyone is looking, so a game runs the same with and without a window. */
#ifndef CHERUB_DRAW_H
#define CHERUB_DRAW_H

#include <cherub/canvas.h>
#include <cherub/world.h>

/* Each part is clamped to 0 to 255. */
CHB_FUNCTION(Constructor, Pure, NeverFails, Defaults(a = 255))
CHB_API chb_color chb_color_make(int32_t r, int32_t g, int32_t b, int32_t a);
/* An opaque colour, written as 0xRRGGBB. */
CHB_FUNCTION(Constructor, Pure, NeverFails) CHB_API chb_color chb_color_from_hex(uint32_t hex);
/* With its alpha multiplied by `opacity`, from 0 to 1. */
CHB_FUNCTION(Pure, NeverFails) CHB_API chb_color chb_color_faded(const chb_color *self, chb_scalar opacity);
/* Itself at 0, and `other` at 1. */
CHB_FUNCTION(Pure, NeverFails) CHB_API chb_color chb_color_lerp(const chb_color *self, chb_color other, chb_scalar t);
CHB_FUNCTION(Name = "opEquals", Pure, NeverFails)
CHB_API bool chb_color_equals(const chb_color *self, const chb_color *other);

/* Which part of each line of a text is at its position. */
typedef enum CHB_ENUM(Namespace = "Screen", Name = "Align", Prefix = "CHB_ALIGN_", Addition) chb_align {
    CHB_ALIGN_Left,
    CHB_ALIGN_Center,
    CHB_ALIGN_Right
} chb_align;

enum { CHB_LOWEST_LAYER = -16, CHB_HIGHEST_LAYER = 15 };

/* The parent of the components that are drawn, in their entity's own xy plane, while that is active. */
typedef struct CHB_CLASS(Namespace = "Draw", Name = "Visual", Addition, Blueprintable, Abstract) chb_visual {
    chb_component base;
    CHB_PROPERTY(EditAnywhere, Default = (255, 255, 255, 255)) chb_color color;
    /* Higher layers cover lower ones. Within one, later entities cover earlier ones. */
    CHB_PROPERTY(EditAnywhere, Range(-16, 15)) int32_t layer;
    CHB_PROPERTY(EditAnywhere, Default = true) bool visible;
    /* Puts it on the HUD: its position and size are then in pixels. */
    CHB_PROPERTY(EditAnywhere) bool hud;
} chb_visual;

typedef struct CHB_CLASS(Namespace = "Draw", Name = "Shape", Addition, Blueprintable) chb_shape {
    chb_visual base;
    /* 4 is a rectangle, less than 3 an ellipse, and any other a polygon within that ellipse, pointing along x. */
    CHB_PROPERTY(EditAnywhere, Range(0, 64), Default = 4) int32_t sides;
    CHB_PROPERTY(EditAnywhere, Default = 1) chb_scalar width;
    CHB_PROPERTY(EditAnywhere, Default = 1) chb_scalar height;
    /* The thickness of its edge, or zero to fill it. */
    CHB_PROPERTY(EditAnywhere) chb_scalar outline;
} chb_shape;

typedef struct CHB_CLASS(Namespace = "Draw", Name = "Sprite", Addition, Blueprintable) chb_sprite {
    chb_visual base;
    /* "ship" is images/ship.png. */
    CHB_PROPERTY(EditAnywhere) chb_string image;
    /* The height follows from the image. A negative width mirrors it. */
    CHB_PROPERTY(EditAnywhere, Default = 1) chb_scalar width;
    /* An image may be a grid of frames, which are counted along the rows and start again after the last. */
    CHB_PROPERTY(EditAnywhere, Default = 1) uint16_t columns;
    CHB_PROPERTY(EditAnywhere, Default = 1) uint16_t rows;
    CHB_PROPERTY(EditAnywhere) uint32_t frame;
} chb_sprite;

typedef struct CHB_CLASS(Namespace = "Draw", Name = "Label", Addition, Blueprintable) chb_label {
    chb_visual base;
    CHB_PROPERTY(EditAnywhere) chb_string text;
    /* The height of a line's letters. The middle of the first line is at the entity. */
    CHB_PROPERTY(EditAnywhere, Default = 1) chb_scalar size;
    CHB_PROPERTY(EditAnywhere, Default = CHB_ALIGN_Center) chb_align align;
} chb_label;

/* The world is seen from the first active entity that has one, without perspective. */
typedef struct CHB_CLASS(Namespace = "Draw", Name = "Camera", Addition, Blueprintable) chb_camera {
    chb_component base;
    /* How many units fit between the top of the screen and the bottom. */
    CHB_PROPERTY(EditAnywhere, Default = 20) chb_scalar height;
    CHB_PROPERTY(EditAnywhere, Default = (16, 18, 28, 255)) chb_color background;
} chb_camera;

/* What a fixed step draws is shown until the next step, and so also during a pause. What FrameUpdate draws is shown for
 * that frame. Each covers the components of its layer, and faces the camera. */

CHB_FUNCTION(Addition, Namespace = "Draw", Name = "Line", Contained, Defaults(layer = 0))
CHB_API void chb_draw_line(chb_context *cx, chb_vector start, chb_vector end, chb_scalar thickness, chb_color color,
                           int32_t layer);
CHB_FUNCTION(Addition, Namespace = "Draw", Name = "Circle", Contained, Defaults(layer = 0))
CHB_API void chb_draw_circle(chb_context *cx, chb_vector center, chb_scalar radius, chb_color color, int32_t layer);
CHB_FUNCTION(Addition, Namespace = "Draw", Name = "Ring", Contained, Defaults(layer = 0))
CHB_API void chb_draw_ring(chb_context *cx, chb_vector center, chb_scalar radius, chb_scalar thickness, chb_color color,
                           int32_t layer);
CHB_FUNCTION(Addition, Namespace = "Draw", Name = "Box", Contained, Defaults(layer = 0))
CHB_API void chb_draw_box(chb_context *cx, chb_vector center, chb_scalar width, chb_scalar height, chb_color color,
                          int32_t layer);
CHB_FUNCTION(Addition, Namespace = "Draw", Name = "Image", Contained, Defaults(layer = 0))
CHB_API void chb_draw_image(chb_context *cx, const chb_string *image, chb_vector center, chb_scalar width,
                            chb_color color, int32_t layer);
/* One frame of an image that is a grid of them. They are counted along the rows, and start again after the last. */
CHB_FUNCTION(Addition, Namespace = "Draw", Name = "Frame", Contained, Defaults(layer = 0))
CHB_API void chb_draw_frame(chb_context *cx, const chb_string *image, uint16_t columns, uint16_t rows, uint32_t frame,
                            chb_vector center, chb_scalar width, chb_color color, int32_t layer);
CHB_FUNCTION(Addition, Namespace = "Draw", Name = "Text", Contained, Defaults(layer = 0))
CHB_API void chb_draw_text(chb_context *cx, const chb_string *text, chb_vector center, chb_scalar size, chb_color color,
                           int32_t layer);

/* The size of the screen, in pixels. */
CHB_FUNCTION(Addition, Namespace = "Screen", Name = "Width", Pure) CHB_API int32_t chb_screen_width(chb_context *cx);
CHB_FUNCTION(Addition, Namespace = "Screen", Name = "Height", Pure) CHB_API int32_t chb_screen_height(chb_context *cx);

/* `y` is its top. A letter is `size` high and three quarters of that wide; multiples of 8 are sharpest. */
CHB_FUNCTION(Addition, Namespace = "Screen", Name = "Text", Contained,
             Defaults(size = 16, color = Color(255, 255, 255), align = Screen::Left))
CHB_API void chb_screen_text(chb_context *cx, const chb_string *text, int32_t x, int32_t y, int32_t size,
                             chb_color color, chb_align align);
/* `x` and `y` are its top left corner. */
CHB_FUNCTION(Addition, Namespace = "Screen", Name = "Box", Contained)
CHB_API void chb_screen_box(chb_context *cx, int32_t x, int32_t y, int32_t width, int32_t height, chb_color color);

/* The rest is for C alone. */

/* Of the calls above, in one step and in one frame. Further ones draw nothing. */
enum { CHB_MAX_DRAW_CALLS = 1 << 18 };

CHB_API const chb_type chb_visual_type, chb_shape_type, chb_sprite_type, chb_label_type, chb_camera_type;

#endif
