/* The window and the screenshot of `cherub run`. With neither, SDL is not even loaded. */
#ifndef CHERUB_TOOL_DISPLAY_H
#define CHERUB_TOOL_DISPLAY_H

#include "host.h"
#include "player/module.h"

typedef struct cli_display {
    cli_host *host;
    const char *project;
    const chb_player_module *module; /* null if nothing is drawn */
    chb_player *window, *offscreen;
    chb_map bad_images; /* which have been reported */
} cli_display;

/* Set the first two members. The host has its world, and has run no script. It reports a failure. */
bool cli_display_open(cli_display *display, bool has_window, bool has_screenshot);
/* The last frame as a PNG file, in the host's arena. It reports a failure. */
bool cli_display_capture(cli_display *display, chb_text *png);
void cli_display_close(cli_display *display);

/* Null after reporting that `users` need it. */
const chb_player_module *cli_load_player(cli_host *host, const char *users);

#endif
