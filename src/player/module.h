/* The player and libpng as one module, which the tool loads only when it has something to show. */
#ifndef CHERUB_PLAYER_MODULE_H
#define CHERUB_PLAYER_MODULE_H

#include "player.h"

#define CHB_PLAYER_MODULE_FILE "cherub-player.so"
#define CHB_PLAYER_MODULE_SYMBOL "chb_player_functions"

enum { CHB_MAX_IMAGE_SIZE = 4096, CHB_PNG_PROBLEM_SIZE = 64 };

typedef struct chb_player_module {
    chb_player *(*open)(const chb_player_desc *desc, char problem[CHB_PLAYER_PROBLEM_SIZE]);
    void (*close)(chb_player *player);
    bool (*poll)(chb_player *player, struct chb_world *world);
    void (*show)(chb_player *player, struct chb_world *world);
    bool (*capture)(chb_player *player, struct chb_world *world, chb_pixels *pixels);

    bool (*decode_png)(const void *file, size_t size, chb_pixels *pixels, char problem[CHB_PNG_PROBLEM_SIZE]);
    /* From malloc, or null if there is no memory. */
    void *(*encode_png)(chb_pixels pixels, size_t *size);
} chb_player_module;

#endif
