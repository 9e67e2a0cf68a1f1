#include "display.h"
#include "player.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const bool display_is_visible = true;

static chb_player *player;

static bool load_image(void *user, const char *name, chb_pixels *pixels) {
    (void)user;
    const chb_game_image *image = chb_game_find_image(name);
    if (!image) {
        fprintf(stderr, "game: error: there is no image named '%s'\n", name);
        return false;
    }
    const size_t size = (size_t)image->width * image->height * 4;
    *pixels = (chb_pixels){malloc(size), image->width, image->height};
    return pixels->bytes && memcpy(pixels->bytes, image->pixels, size);
}

bool display_open(chb_world *world) {
    uint32_t count = 0;
    while (chb_game_keys[count].control) count++;
    chb_world_enable_drawing(world);
    char problem[CHB_PLAYER_PROBLEM_SIZE];
    player = chb_player_open(&(chb_player_desc){.title = chb_game_title,
                                                .width = chb_exported_game.width,
                                                .height = chb_exported_game.height,
                                                .has_window = true,
                                                .bindings = chb_game_keys,
                                                .binding_count = count,
                                                .load_image = load_image},
                             problem);
    if (!player) fprintf(stderr, "game: error: cannot open a window: %s\n", problem);
    return player != NULL;
}

bool display_poll(chb_world *world) { return chb_player_poll(player, world); }
void display_show(chb_world *world) { chb_player_show(player, world); }

void display_close(void) { chb_player_close(player); }
