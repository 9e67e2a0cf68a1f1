/* `cherub run --editor`. Without that option, each function lets a plain run go on. */
#ifndef CHERUB_TOOL_EDITOR_LINK_H
#define CHERUB_TOOL_EDITOR_LINK_H

#include "reloader.h"

typedef struct cli_editor_link {
    struct chb_edited_game *game;
    cli_host *host;
} cli_editor_link;

bool cli_editor_open(cli_editor_link *link, cli_host *host, const cli_arguments *arguments);
void cli_editor_close(cli_editor_link *link);

void cli_editor_offer_debugger(const cli_editor_link *link);
/* False if it has left the scene for the caller to load. */
bool cli_editor_load(const cli_editor_link *link, const chb_scene_data *scene);
/* Waits that long for a request, and answers all that have come. False once the editor has gone. */
bool cli_editor_answer(const cli_editor_link *link, int wait_ms);
/* While the game is paused, it is true once for each step. */
bool cli_editor_allows_frame(const cli_editor_link *link);
bool cli_editor_has_paused(const cli_editor_link *link);
void cli_editor_tell_of_reload(const cli_editor_link *link, cli_reload_outcome outcome);

#endif
