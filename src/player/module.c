#include "module.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static bool decode_png(const void *file, size_t size, chb_pixels *pixels, char problem[CHB_PNG_PROBLEM_SIZE]) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    *pixels = (chb_pixels){0};
    if (png_image_begin_read_from_memory(&image, file, size)) {
        image.format = PNG_FORMAT_RGBA;
        if (image.width > CHB_MAX_IMAGE_SIZE || image.height > CHB_MAX_IMAGE_SIZE)
            snprintf(image.message, sizeof image.message, "a side is longer than %d pixels", CHB_MAX_IMAGE_SIZE);
        else
            *pixels =
                (chb_pixels){malloc((size_t)PNG_IMAGE_SIZE(image)), (uint16_t)image.width, (uint16_t)image.height};
    }
    if (pixels->bytes && png_image_finish_read(&image, NULL, pixels->bytes, 0, NULL)) return true;
    snprintf(problem, CHB_PNG_PROBLEM_SIZE, "%s", *image.message ? image.message : "out of memory");
    png_image_free(&image);
    free(pixels->bytes);
    return false;
}

static void *encode_png(chb_pixels pixels, size_t *size) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = pixels.width, .height = pixels.height, .format = PNG_FORMAT_RGBA};
    *size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = malloc(*size);
    if (file && png_image_write_to_memory(&image, file, size, 0, pixels.bytes, 0, NULL)) return file;
    free(file);
    return NULL;
}

const chb_player_module chb_player_functions = {chb_player_open,    chb_player_close, chb_player_poll, chb_player_show,
                                                chb_player_capture, decode_png,       encode_png};
