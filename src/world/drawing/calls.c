/* The scripts' drawing calls, which are kept as marks until the frame is painted. */
#include "world/state.h"

void chb_world_set_screen(chb_world *world, uint16_t width, uint16_t height) {
    world->drawing.width = width;
    world->drawing.height = height;
}

void chb_world_enable_drawing(chb_world *world) { world->drawing.is_enabled = true; }

int32_t chb_screen_width(chb_context *cx) { return chb_world_require(cx) ? cx->world->drawing.width : 0; }
int32_t chb_screen_height(chb_context *cx) { return chb_world_require(cx) ? cx->world->drawing.height : 0; }

void chb_world_restart_marks(chb_world *world, int list) {
    world_marks *marks = &world->drawing.lists[list];
    while (marks->count) chb_string_release(world->context, &marks->items[--marks->count].text);
    world->drawing.is_in_step = list == MARKS_OF_STEP;
}

void chb_world_free_marks(chb_world *world) {
    for (int list = 0; list < MARK_LIST_COUNT; list++) {
        const world_marks *marks = &world->drawing.lists[list];
        chb_world_restart_marks(world, list);
        if (marks->items) chb_host_reallocate(world->context, marks->items, marks->capacity * sizeof(world_mark), 0);
    }
}

world_mark *chb_world_add_mark(chb_world *world, int list, const world_mark *mark) {
    world_marks *marks = &world->drawing.lists[list];
    if (list != MARKS_OF_COMPONENTS && marks->count == CHB_MAX_DRAW_CALLS) return NULL;
    world_mark *items = chb_world_make_room(world, marks->items, marks->count, &marks->capacity, sizeof *items);
    if (!items) return NULL;
    marks->items = items;
    items[marks->count] = *mark;
    return &items[marks->count++];
}

static void draw(chb_context *cx, const world_mark *mark) {
    chb_world *world = cx->world;
    if (!world || !world->drawing.is_enabled) return;
    if (chb_world_add_mark(world, world->drawing.is_in_step ? MARKS_OF_STEP : MARKS_OF_FRAME, mark))
        chb_string_retain(&mark->text);
}

void chb_draw_line(chb_context *cx, chb_vector start, chb_vector end, chb_scalar thickness, chb_color color,
                   int32_t layer) {
    draw(cx,
         &(world_mark){
             .kind = MARK_LINE, .position = start, .end = end, .thickness = thickness, .color = color, .layer = layer});
}

void chb_draw_circle(chb_context *cx, chb_vector center, chb_scalar radius, chb_color color, int32_t layer) {
    chb_draw_ring(cx, center, radius, radius, color, layer);
}

void chb_draw_ring(chb_context *cx, chb_vector center, chb_scalar radius, chb_scalar thickness, chb_color color,
                   int32_t layer) {
    if (!chb_scalar_is_less(CHB_SCALAR(0), thickness)) return;
    const chb_scalar size = chb_scalar_add(radius, radius);
    draw(
        cx,
        &(world_mark){
            .position = center, .width = size, .height = size, .thickness = thickness, .color = color, .layer = layer});
}

void chb_draw_box(chb_context *cx, chb_vector center, chb_scalar width, chb_scalar height, chb_color color,
                  int32_t layer) {
    draw(cx, &(world_mark){
                 .sides = 4, .position = center, .width = width, .height = height, .color = color, .layer = layer});
}

void chb_draw_image(chb_context *cx, const chb_string *image, chb_vector center, chb_scalar width, chb_color color,
                    int32_t layer) {
    chb_draw_frame(cx, image, 1, 1, 0, center, width, color, layer);
}

void chb_draw_frame(chb_context *cx, const chb_string *image, uint16_t columns, uint16_t rows, uint32_t frame,
                    chb_vector center, chb_scalar width, chb_color color, int32_t layer) {
    draw(cx, &(world_mark){.kind = MARK_SPRITE,
                           .text = *image,
                           .columns = columns,
                           .rows = rows,
                           .frame = frame,
                           .position = center,
                           .width = width,
                           .height = width,
                           .color = color,
                           .layer = layer});
}

void chb_draw_text(chb_context *cx, const chb_string *text, chb_vector center, chb_scalar size, chb_color color,
                   int32_t layer) {
    draw(cx, &(world_mark){.kind = MARK_TEXT,
                           .text = *text,
                           .align = CHB_ALIGN_Center,
                           .position = center,
                           .width = size,
                           .height = size,
                           .color = color,
                           .layer = layer});
}

/* The mark of a rectangle on the HUD. */
static world_mark hud_mark(int32_t x, int32_t y, int32_t width, int32_t height, chb_color color) {
    world_mark mark = {
        .is_on_hud = true, .width = chb_scalar_from_int(width), .height = chb_scalar_from_int(height), .color = color};
    mark.position.x = chb_scalar_add(chb_scalar_from_int(x), chb_scalar_multiply(mark.width, CHB_SCALAR(0.5)));
    mark.position.y = chb_scalar_add(chb_scalar_from_int(y), chb_scalar_multiply(mark.height, CHB_SCALAR(0.5)));
    return mark;
}

void chb_screen_text(chb_context *cx, const chb_string *text, int32_t x, int32_t y, int32_t size, chb_color color,
                     chb_align align) {
    world_mark mark = hud_mark(x, y, 0, size, color);
    mark.kind = MARK_TEXT;
    mark.text = *text;
    mark.width = mark.height;
    mark.align = (uint8_t)align;
    draw(cx, &mark);
}

void chb_screen_box(chb_context *cx, int32_t x, int32_t y, int32_t width, int32_t height, chb_color color) {
    world_mark mark = hud_mark(x, y, width, height, color);
    mark.sides = 4;
    draw(cx, &mark);
}
