/* Cuts shapes, sprites and texts into primitives, and drops or clips what is off the screen. */
#include "world/drawing/drawing.h"

/* How far beyond the screen an image may reach, in pixels. Further than that, a host's arithmetic might overflow. */
enum { IMAGE_MARGIN = 8192 };

static chb_fixed ratio(uint32_t a, uint32_t b) {
    return chb_fixed_divide(chb_fixed_from_int(a), chb_fixed_from_int(b));
}

static chb_fixed2 stepped(chb_fixed2 from, chb_fixed2 way, chb_fixed steps) {
    return chb_fixed2_add(from, chb_fixed2_multiply(way, steps));
}

/* `own` is from -1 to 1 across the mark. */
static chb_point point_at(mark_place place, chb_fixed2 own) {
    enum { UNIT = CHB_FIXED_ONE / CHB_SUBPIXELS };
    const chb_fixed2 point = stepped(stepped(place.middle, place.right, own.x), place.down, own.y);
    return (chb_point){(point.x.raw / (UNIT / 2) + 1) / 2, (point.y.raw / (UNIT / 2) + 1) / 2};
}

static chb_fixed2 square_corner(uint32_t index) {
    index %= 4;
    return chb_fixed2_make(chb_fixed_from_int(index == 1 || index == 2 ? 1 : -1),
                           chb_fixed_from_int(index < 2 ? -1 : 1));
}

/* How far a point is beyond the left, top, right or bottom edge. */
static int32_t overhang(const world_brush *brush, chb_point point, int edge) {
    const int32_t along = edge % 2 ? point.y : point.x;
    return edge < 2 ? -along : along - chb_fixed_to_int(edge % 2 ? brush->screen.y : brush->screen.x) * CHB_SUBPIXELS;
}

static uint32_t count_beyond(const world_brush *brush, const chb_point *corners, uint32_t count, int edge,
                             int32_t margin) {
    uint32_t beyond = 0;
    for (uint32_t i = 0; i < count; i++) beyond += overhang(brush, corners[i], edge) > margin;
    return beyond;
}

/* Found by halving, which needs no wide division. */
static chb_point crossing(const world_brush *brush, chb_point inside, chb_point outside, int edge) {
    while (overhang(brush, inside, edge) < 0 && overhang(brush, outside, edge) > 0) {
        const chb_point middle = {(inside.x + outside.x) / 2, (inside.y + outside.y) / 2};
        *(overhang(brush, middle, edge) > 0 ? &outside : &inside) = middle;
    }
    return inside;
}

static uint32_t clip(const world_brush *brush, chb_point *corners, uint32_t count, int edge) {
    chb_point kept[CHB_MAX_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const chb_point from = corners[i], to = corners[(i + 1) % count];
        const bool is_inside = overhang(brush, from, edge) <= 0;
        if (is_inside && kept_count < CHB_MAX_CORNERS) kept[kept_count++] = from;
        if (is_inside != (overhang(brush, to, edge) <= 0) && kept_count < CHB_MAX_CORNERS)
            kept[kept_count++] = is_inside ? crossing(brush, from, to, edge) : crossing(brush, to, from, edge);
    }
    for (uint32_t i = 0; i < kept_count; i++) corners[i] = kept[i];
    return kept_count;
}

static void emit(const world_brush *brush, const chb_point *corners, uint32_t count) {
    chb_primitive primitive = brush->primitive;
    primitive.corners = corners;
    primitive.corner_count = count;
    brush->canvas->draw(brush->canvas->user, &primitive);
}

static void emit_polygon(const world_brush *brush, chb_point corners[CHB_MAX_CORNERS], uint32_t count) {
    for (int edge = 0; edge < 4; edge++)
        if (count_beyond(brush, corners, count, edge, 0)) count = clip(brush, corners, count, edge);
    if (count >= 3) emit(brush, corners, count);
}

/* Fills in the corners of the parallelogram. */
static bool is_on_screen(const world_brush *brush, mark_place place, chb_point corners[4]) {
    for (uint32_t i = 0; i < 4; i++) corners[i] = point_at(place, square_corner(i));
    for (int edge = 0; edge < 4; edge++)
        if (count_beyond(brush, corners, 4, edge, 0) == 4) return false;
    return true;
}

static void emit_cell(world_brush *brush, mark_place place, uint32_t index, uint32_t columns) {
    chb_point corners[4];
    if (!is_on_screen(brush, place, corners)) return;
    for (int edge = 0; edge < 4; edge++)
        if (count_beyond(brush, corners, 4, edge, IMAGE_MARGIN * CHB_SUBPIXELS)) return;
    brush->primitive.source.x = (uint16_t)(index % columns * brush->primitive.source.width);
    brush->primitive.source.y = (uint16_t)(index / columns * brush->primitive.source.height);
    emit(brush, corners, 4);
}

/* Enough that no side is half a pixel from the curve. */
static uint32_t sides_for_ellipse(mark_place place) {
    const chb_fixed radius = chb_fixed_max(chb_fixed2_length(place.right), chb_fixed2_length(place.down));
    const uint32_t sides = 4 * ((uint32_t)chb_fixed_to_int(chb_fixed_sqrt(radius)) + 2);
    return sides < CHB_MAX_SIDES ? sides : CHB_MAX_SIDES;
}

static chb_fixed2 shape_corner(uint32_t index, uint32_t sides) {
    if (sides == 4) return square_corner(index);
    const chb_fixed angle = ratio(360 * (index % sides), sides);
    return chb_fixed2_make(chb_fixed_cos_degrees(angle), chb_fixed_sin_degrees(angle));
}

void chb_brush_shape(world_brush *brush, mark_place place, uint32_t sides, chb_fixed2 hole) {
    chb_point corners[CHB_MAX_CORNERS];
    if (!is_on_screen(brush, place, corners)) return;
    if (sides < 3) sides = sides_for_ellipse(place);
    if (!hole.x.raw || !hole.y.raw) {
        for (uint32_t i = 0; i < sides; i++) corners[i] = point_at(place, shape_corner(i, sides));
        emit_polygon(brush, corners, sides);
        return;
    }
    const mark_place inner = {place.middle, chb_fixed2_multiply(place.right, hole.x),
                              chb_fixed2_multiply(place.down, hole.y)};
    for (uint32_t i = 0; i < sides; i++) {
        const chb_fixed2 from = shape_corner(i, sides), to = shape_corner(i + 1, sides);
        corners[0] = point_at(place, from);
        corners[1] = point_at(place, to);
        corners[2] = point_at(inner, to);
        corners[3] = point_at(inner, from);
        emit_polygon(brush, corners, 4);
    }
}

void chb_brush_sprite(world_brush *brush, mark_place place, const world_mark *mark) {
    const chb_canvas *canvas = brush->canvas;
    if (chb_string_is_empty(&mark->text)) return;
    const chb_image *image = canvas->find_image ? canvas->find_image(canvas->user, chb_string_text(&mark->text)) : NULL;
    const uint32_t columns = mark->columns ? mark->columns : 1, rows = mark->rows ? mark->rows : 1;
    if (!image || image->width < columns || image->height < rows) {
        brush->primitive.color = (chb_color){UINT8_MAX, 0, UINT8_MAX, UINT8_MAX};
        chb_brush_shape(brush, place, 4, (chb_fixed2){0});
        return;
    }
    brush->primitive.image = image;
    brush->primitive.source.width = (uint16_t)(image->width / columns);
    brush->primitive.source.height = (uint16_t)(image->height / rows);
    place.down = chb_fixed2_multiply(place.down, ratio(brush->primitive.source.height, brush->primitive.source.width));
    emit_cell(brush, place, mark->frame % (columns * rows), columns);
}

/* The later bytes of a character in UTF-8 take no room. */
static bool takes_room(char byte) { return byte != '\r' && ((uint8_t)byte & 0xc0) != 0x80; }

/* `dot` is the place of the dot at the line's position, with its whole size. Gives the line's end. */
static const char *write_line(world_brush *brush, mark_place dot, const char *text, const char *end, uint32_t align) {
    const char *line_end = text;
    int64_t letter_count = 0;
    for (; line_end < end && *line_end != '\n'; line_end++) letter_count += takes_room(*line_end);
    int64_t dots = FONT_CELL_WIDTH / 2;
    if (align == CHB_ALIGN_Center) dots -= letter_count * (FONT_CELL_WIDTH / 2);
    if (align == CHB_ALIGN_Right) dots -= letter_count * FONT_CELL_WIDTH;
    mark_place cell = {.right = chb_fixed2_multiply(dot.right, ratio(FONT_CELL_WIDTH, 2)),
                       .down = chb_fixed2_multiply(dot.down, ratio(FONT_CELL_HEIGHT, 2))};
    for (; text < line_end; text++) {
        if (!takes_room(*text)) continue;
        const uint8_t code = *text == '\t' ? ' ' : (uint8_t)*text;
        cell.middle = stepped(dot.middle, dot.right, chb_fixed_from_int(dots));
        dots += FONT_CELL_WIDTH;
        /* The last cell is an empty box, for the characters that the font lacks. */
        if (code != ' ')
            emit_cell(brush, cell, (code > ' ' && code < 127 ? code : 127) - ' ', CHB_FONT_WIDTH / FONT_CELL_WIDTH);
    }
    return line_end;
}

void chb_brush_text(world_brush *brush, mark_place place, const world_mark *mark) {
    brush->primitive.image = brush->canvas->font;
    brush->primitive.source.width = FONT_CELL_WIDTH;
    brush->primitive.source.height = FONT_CELL_HEIGHT;
    const chb_fixed share = ratio(2, FONT_LETTER_HEIGHT);
    mark_place dot = {place.middle, chb_fixed2_multiply(place.right, share), chb_fixed2_multiply(place.down, share)};
    dot.middle = stepped(dot.middle, dot.down, ratio(FONT_CELL_HEIGHT - FONT_LETTER_HEIGHT, 2));
    const char *text = chb_string_text(&mark->text), *end = text + chb_string_length(&mark->text);
    for (; text < end; text++) {
        text = write_line(brush, dot, text, end, mark->align);
        dot.middle = stepped(dot.middle, dot.down, chb_fixed_from_int(FONT_LINE_HEIGHT));
    }
}
