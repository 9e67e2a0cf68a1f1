/* Draws the world's primitives into memory, so that a page has only to copy the pixels to its canvas. */
#ifndef CHERUB_WASM_RASTER_H
#define CHERUB_WASM_RASTER_H

#include <cherub/canvas.h>

typedef struct chb_texture {
    chb_image image;
    const chb_color *texels; /* in rows from the top */
} chb_texture;

typedef struct chb_raster {
    uint32_t *pixels; /* in rows from the top; red is the lowest byte, and alpha the highest */
    int32_t width, height;
    int32_t scale; /* its pixels along one of the screen's */
} chb_raster;

/* The primitive's image, if it has one, is a chb_texture. */
void chb_raster_draw(const chb_raster *raster, const chb_primitive *primitive);

#endif
