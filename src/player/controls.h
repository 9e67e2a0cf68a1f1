/* From SDL's keyboard and gamepads to the world's named controls. */
#ifndef CHERUB_PLAYER_CONTROLS_H
#define CHERUB_PLAYER_CONTROLS_H

#include "player.h"

#include <SDL.h>

/* False, with SDL's error set, for an unknown name. Either way, the caller frees `sources`. */
bool chb_controls_bind(chb_controls *controls, const chb_key_binding *bindings, uint32_t count);
void chb_controls_feed(chb_controls *controls, const SDL_Event *event, struct chb_world *world);

#endif
