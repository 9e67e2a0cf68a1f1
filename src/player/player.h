/* A small player on SDL2: it shows a world in a window, and feeds it the keyboard and gamepads. It needs only SDL and
 * the world, with either kind of numbers, so a game's own build can use it as it is. */
#ifndef CHERUB_PLAYER_PLAYER_H
#define CHERUB_PLAYER_PLAYER_H

#include "bindings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct chb_player chb_player;

/* Rows from the top, with four bytes for a pixel: red, green, blue and alpha. */
typedef struct chb_pixels {
    uint8_t *bytes; /* from malloc */
    uint16_t width, height;
} chb_pixels;

/* What it points to must outlive the player. */
typedef struct chb_player_desc {
    const char *title;
    uint16_t width, height;          /* required: those of the world's screen */
    bool has_window;                 /* without one it needs no display, and can only capture */
    const chb_key_binding *bindings; /* a control that they name loses its default ones */
    uint32_t binding_count;
    /* Required. Asked once for each name; the player frees the pixels. */
    bool (*load_image)(void *user, const char *name, chb_pixels *pixels);
    void *user;
} chb_player_desc;

enum { CHB_PLAYER_PROBLEM_SIZE = 256 };

/* Null after a failure, which `problem` then describes. */
chb_player *chb_player_open(const chb_player_desc *desc, char problem[CHB_PLAYER_PROBLEM_SIZE]);
/* Takes null. */
void chb_player_close(chb_player *player);

/* Before a frame. It feeds the input to `world`, unless that is null. False once the window was closed. */
bool chb_player_poll(chb_player *player, struct chb_world *world);
/* After a frame. */
void chb_player_show(chb_player *player, struct chb_world *world);
/* The same into pixels, which the caller frees. It is for a player without a window. False if memory ran out. */
bool chb_player_capture(chb_player *player, struct chb_world *world, chb_pixels *pixels);

#endif
