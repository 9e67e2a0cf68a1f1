/* What the drawing files share. A mark is one thing to draw; painting places it on the screen, and cuts it into
 * primitives there. From the placing on, everything is in fixed point, with either kind of numbers. */
#ifndef CHERUB_WORLD_DRAWING_H
#define CHERUB_WORLD_DRAWING_H

#include <cherub/draw.h>

typedef enum mark_kind { MARK_SHAPE, MARK_LINE, MARK_SPRITE, MARK_TEXT } mark_kind;

typedef struct world_mark {
    uint8_t kind, sides, align;
    bool is_on_hud;
    chb_color color;
    int32_t layer;
    const chb_transform *transform; /* of a component, in place of `position` */
    chb_vector position, end;
    chb_scalar width, height, thickness;
    uint16_t columns, rows;
    uint32_t frame;
    chb_string text;               /* or the image's name. A call's mark holds a reference */
    const struct world_mark *next; /* in its layer, while painting */
} world_mark;

typedef struct world_marks {
    world_mark *items;
    uint32_t count, capacity;
} world_marks;

enum { MARKS_OF_COMPONENTS, MARKS_OF_STEP, MARKS_OF_FRAME, MARK_LIST_COUNT };

typedef struct world_drawing {
    world_marks lists[MARK_LIST_COUNT];
    uint16_t width, height;
    bool is_enabled, is_in_step;
    bool was_used; /* the game has shown something of its own */
} world_drawing;

/* calls.c */

/* Forgets what the last step drew, or the last frame, and sends the calls that follow to its list. */
void chb_world_restart_marks(chb_world *world, int list);
void chb_world_free_marks(chb_world *world);
/* Null if there is no room; an exception is pending if that is for lack of memory. */
world_mark *chb_world_add_mark(chb_world *world, int list, const world_mark *mark);

/* primitives.c */

/* A mark's own space on the screen, in pixels: its middle, and the ways from there to its right and bottom edges. */
typedef struct mark_place {
    chb_fixed2 middle, right, down;
} mark_place;

typedef struct world_brush {
    const chb_canvas *canvas;
    chb_fixed2 screen;
    chb_primitive primitive; /* has the colour and the entity */
} world_brush;

/* `hole` is how much of its width and of its height is left empty, from 0 to 1. */
void chb_brush_shape(world_brush *brush, mark_place place, uint32_t sides, chb_fixed2 hole);
/* `place` is that of a square as wide as the sprite. */
void chb_brush_sprite(world_brush *brush, mark_place place, const world_mark *mark);
/* `place` is that of a square as high as the letters. */
void chb_brush_text(world_brush *brush, mark_place place, const world_mark *mark);

/* font.c: ASCII from the space on, in rows of cells. A cell has an empty column at its right and an empty row below. */

enum { FONT_CELL_WIDTH = 6, FONT_CELL_HEIGHT = 9, FONT_LETTER_HEIGHT = 8, FONT_LINE_HEIGHT = 10 };

#endif
