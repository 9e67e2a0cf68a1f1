/* A game's side of being played by the editor, which is its parent process.
 *
 * They speak in lines, on the descriptor EDITOR_CHANNEL. The editor sends the page's calls, and the game answers each
 * in order. Its other lines are news: "debugger PORT", "started", "reloaded" and "reload failed". */
#ifndef CHERUB_EDITOR_GAME_H
#define CHERUB_EDITOR_GAME_H

#include "build/config.h"

#include <cherub/scene.h>

typedef struct chb_edited_game chb_edited_game;

/* An errand starts no behaviour and runs no frame: it calls buttons, and tells what they changed. Null if this process
 * has no channel. */
chb_edited_game *chb_edited_game_open(const char *project, bool is_errand);
void chb_edited_game_close(chb_edited_game *game);
void chb_edited_game_tell(chb_edited_game *game, const char *news);

/* In place of chb_world_load, for the first scene. */
void chb_edited_game_load(chb_edited_game *game, chb_context *cx, const chb_scene_data *scene);
/* Waits that long for a request, and answers all that have come. While a debugger holds a script, they can only look.
 * False once the editor has gone. */
bool chb_edited_game_answer(chb_edited_game *game, const chb_registry *registry, const chb_config *config, int wait_ms);
/* While it is paused, this is true once for each step. */
bool chb_edited_game_allows_frame(chb_edited_game *game);
bool chb_edited_game_is_paused(const chb_edited_game *game);

#endif
