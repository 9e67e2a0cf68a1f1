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

/* A colour that is ready to blend: already multiplied by its alpha, with two channels in each word. */
typedef struct ink {
    uint32_t red_blue, green_alpha;
    uint32_t clearness; /* of 256 */
} ink;

static ink make_ink(chb_color color) {
    const uint32_t alpha = color.a + (color.a >> 7u);
    return (ink){(color.r | (uint32_t)color.b << 16) * alpha + 0x800080, (color.g | 0xff0000u) * alpha + 0x800080,
                 256 - alpha};
}

static uint32_t blend(uint32_t below, ink above) {
    return (((below & 0xff00ff) * above.clearness + above.red_blue) >> 8 & 0xff00ff) |
           (((below >> 8 & 0xff00ff) * above.clearness + above.green_alpha) & 0xff00ff00);
}

static void fill(uint32_t *row, span columns, chb_color color) {
    const ink above = make_ink(color);
    if (!above.clearness)
        for (int32_t x = columns.start; x < columns.end; x++) row[x] = blend(0, above);
    else if (color.a)
        for (int32_t x = columns.start; x < columns.end; x++) row[x] = blend(row[x], above);
}

/* How many more pixels show the same texel, along one axis. */
static double pixels_left(double at, int32_t texel, double pixels_per_texel) {
    return isinf(pixels_per_texel) ? INFINITY : (texel + (pixels_per_texel > 0) - at) * pixels_per_texel;
}

/* An enlarged texel is filled as one run of pixels. */
static void fill_with_image(uint32_t *row, span columns, double y, const point *corners,
                            const chb_primitive *primitive) {
    const chb_texture *texture = (const chb_texture *)primitive->image;
    const point across = {corners[1].x - corners[0].x, corners[1].y - corners[0].y};
    const point down = {corners[3].x - corners[0].x, corners[3].y - corners[0].y};
    const double area = across.x * down.y - across.y * down.x;
    const int32_t width = primitive->source.width, height = primitive->source.height;
    if (area == 0 || !width || !height) return;

    const point offset = {columns.start + 0.5 - corners[0].x, y - corners[0].y};
    const point step = {width * down.y / area, -height * across.y / area};
    const point run = {1 / step.x, 1 / step.y};
    const point first = {width * (offset.x * down.y - offset.y * down.x) / area,
                         height * (across.x * offset.y - across.y * offset.x) / area};
    const chb_color *source =
        texture->texels + (size_t)primitive->source.y * texture->image.width + primitive->source.x;
    const chb_color tint = primitive->color;
    for (int32_t x = columns.start, end; x < columns.end; x = end) {
        const point at = {first.x + (x - columns.start) * step.x, first.y + (x - columns.start) * step.y};
        const int32_t u = clamped(at.x, width - 1), v = clamped(at.y, height - 1);
        const double along_x = pixels_left(at.x, u, run.x), along_y = pixels_left(at.y, v, run.y);
        end = x + 1 + clamped(ceil(along_x < along_y ? along_x : along_y) - 1, columns.end - x - 1);
        const chb_color texel = source[v * texture->image.width + u];
        fill(row, (span){x, end},
             (chb_color){product(texel.r, tint.r), product(texel.g, tint.g), product(texel.b, tint.b),
                         product(texel.a, tint.a)});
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
        uint32_t *row = raster->pixels + (size_t)y * (size_t)raster->width;
        const span columns = cross_row(corners, primitive->corner_count, y + 0.5, raster->width);
        if (primitive->image)
            fill_with_image(row, columns, y + 0.5, corners, primitive);
        else
            fill(row, columns, primitive->color);
    }
}
