#include "game.h"

const chb_game_image *chb_game_find_image(const char *name) {
    for (const chb_game_image *image = chb_game_images; image->name; image++) {
        const char *rest = name, *expected = image->name;
        while (*expected && *rest == *expected) rest++, expected++;
        if (*expected) continue;
        if (*rest)
            for (expected = ".png"; *expected && *rest == *expected;) rest++, expected++;
        if (!*rest && !*expected) return image;
    }
    return NULL;
}
