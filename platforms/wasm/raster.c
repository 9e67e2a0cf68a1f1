/* A pixel is drawn if its centre is inside, so that polygons with a common edge neither overlap nor leave a seam. */
#include "raster.h"

#include <math.h>

typedef struct point {
    double x, y;
} point;

/* From `start` up to, but without, `end`. */
typedef struct span {
    int32_t start, end;
} span;

static int32_t clamped(double value, int32_t limit) { return value <= 0 ? 0 : value >= limit ? limit : (int32_t)value; }

static span centres_between(double low, double high, int32_t limit) {
    return (span){clamped(ceil(low - 0.5), limit), clamped(ceil(high - 0.5), limit)};
}

static span cross_row(const point *corners, uint32_t count, double y, int32_t width) {
    double left = INFINITY, right = -INFINITY;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        const bool descends = corners[before].y < corners[i].y;
        const point top = corners[descends ? before : i], bottom = corners[descends ? i : before];
        if (y < top.y || y >= bottom.y) continue;
        const double x = top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
        if (x < left) left = x;
        if (x > right) right = x;
    }
    return centres_between(left, right, width);
}

static uint8_t product(uint32_t a, uint32_t b) { return (uint8_t)((a * b + UINT8_MAX / 2) / UINT8_MAX); }

static uint8_t mix(uint32_t below, uint32_t above, uint32_t alpha) {
    return (uint8_t)((below * (UINT8_MAX - alpha) + above * alpha + UINT8_MAX / 2) / UINT8_MAX);
}

static chb_color blend(chb_color below, chb_color above) {
    return (chb_color){mix(below.r, above.r, above.a), mix(below.g, above.g, above.a), mix(below.b, above.b, above.a),
                       UINT8_MAX};
}

static void fill(chb_color *row, span columns, chb_color color) {
    if (color.a == UINT8_MAX)
        for (int32_t x = columns.start; x < columns.end; x++) row[x] = color;
    else
        for (int32_t x = columns.start; x < columns.end; x++) row[x] = blend(row[x], color);
}

static void fill_with_image(chb_color *row, span columns, double y, const point *corners,
                            const chb_primitive *primitive) {
    const chb_texture *texture = (const chb_texture *)primitive->image;
    const point across = {corners[1].x - corners[0].x, corners[1].y - corners[0].y};
    const point down = {corners[3].x - corners[0].x, corners[3].y - corners[0].y};
    const double area = across.x * down.y - across.y * down.x;
    const int32_t width = primitive->source.width, height = primitive->source.height;
    if (area == 0 || !width || !height) return;

    const point offset = {columns.start + 0.5 - corners[0].x, y - corners[0].y};
    const point step = {width * down.y / area, -height * across.y / area};
    point at = {width * (offset.x * down.y - offset.y * down.x) / area,
                height * (across.x * offset.y - across.y * offset.x) / area};
    const chb_color *source =
        texture->texels + (size_t)primitive->source.y * texture->image.width + primitive->source.x;
    const chb_color tint = primitive->color;
    for (int32_t x = columns.start; x < columns.end; x++, at.x += step.x, at.y += step.y) {
        const chb_color texel = source[clamped(at.y, height - 1) * texture->image.width + clamped(at.x, width - 1)];
        if (texel.a)
            row[x] = blend(row[x], (chb_color){product(texel.r, tint.r), product(texel.g, tint.g),
                                               product(texel.b, tint.b), product(texel.a, tint.a)});
    }
}

void chb_raster_draw(const chb_raster *raster, const chb_primitive *primitive) {
    const double scale = (double)raster->scale / CHB_SUBPIXELS;
    point corners[CHB_MAX_CORNERS] = {{0}};
    double top = INFINITY, bottom = -INFINITY;
    for (uint32_t i = 0; i < primitive->corner_count; i++) {
        corners[i] = (point){primitive->corners[i].x * scale, primitive->corners[i].y * scale};
        if (corners[i].y < top) top = corners[i].y;
        if (corners[i].y > bottom) bottom = corners[i].y;
    }
    const span rows = centres_between(top, bottom, raster->height);
    for (int32_t y = rows.start; y < rows.end; y++) {
        chb_color *row = raster->pixels + (size_t)y * (size_t)raster->width;
        const span columns = cross_row(corners, primitive->corner_count, y + 0.5, raster->width);
        if (primitive->image)
            fill_with_image(row, columns, y + 0.5, corners, primitive);
        else
            fill(row, columns, primitive->color);
    }
}
