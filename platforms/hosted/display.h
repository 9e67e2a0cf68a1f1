/* What differs between the headless game and the one with a window. */
#ifndef CHERUB_PLATFORM_DISPLAY_H
#define CHERUB_PLATFORM_DISPLAY_H

#include "game.h"

extern const bool display_is_visible;

/* Reports a failure. */
bool display_open(chb_world *world);
/* Before a frame. False once the user has closed it. */
bool display_poll(chb_world *world);
void display_show(chb_world *world);
void display_close(void);

#endif
