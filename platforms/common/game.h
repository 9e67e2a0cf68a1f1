/* An exported game, and the loop that every target shares. It needs no C library. */
#ifndef CHERUB_PLATFORM_GAME_H
#define CHERUB_PLATFORM_GAME_H

#include "bindings.h"
#include "runtime/features.h"

#include <cherub/canvas.h>
#include <cherub/scene.h>

typedef struct chb_game_scene {
    const char *name; /* a scene's path within the project, or a template's name */
    const chb_scene_data *data;
} chb_game_scene;

/* Each list ends with a null. */
typedef struct chb_game {
    const chb_module *modules[4];    /* its own, in the order in which to attach them */
    const chb_module *named_classes; /* those that it looks up by name; may be null */
    const chb_game_scene *scenes, *templates;
    uint32_t timeout_ms;
    uint16_t width, height;
} chb_game;

CHB_API const chb_game chb_exported_game;

/* translated/chb_display.c has these, for targets that show the game. Each list ends with a null name. */
typedef struct chb_game_image {
    const char *name;
    uint16_t width, height;
    const uint8_t *pixels; /* rows from the top; red, green, blue and alpha */
} chb_game_image;

CHB_API const char *const chb_game_title;
CHB_API const chb_key_binding chb_game_keys[];
CHB_API const chb_game_image chb_game_images[];

/* Null if there is none. The name may end in ".png". */
const chb_game_image *chb_game_find_image(const char *name);

enum { CHB_GAME_SUCCESS, CHB_GAME_FAILED, CHB_GAME_BAD_INPUT };

typedef struct chb_game_options {
    uint64_t frames; /* UINT64_MAX unless --frames was given */
    uint32_t seed;
} chb_game_options;

#define CHB_GAME_USAGE "usage: game [--frames N] [--seed N]\n"

/* `words` follow the program's name, and end with null. False if they do not fit CHB_GAME_USAGE. */
bool chb_game_read_options(char *const *words, chb_game_options *options);

typedef struct chb_session {
    chb_context *context;
    chb_registry *registry;
    chb_world *world;
} chb_session;

/* Makes the context and the world, and runs no script. `host` needs a `report`, and `storage` may be null. If any step
 * fails, go on to the end. */
bool chb_game_open(chb_session *session, const chb_context_desc *host, const chb_storage *storage, uint32_t seed);
/* Runs the globals' initialisers, and loads the first scene. */
bool chb_game_start(chb_session *session);
/* Comes before each chb_world_step or chb_world_advance: loads the scene that was requested, if any. */
void chb_game_begin_frame(chb_session *session);
/* Runs the destructors, and frees everything. The game has failed if `report` was ever called. */
void chb_game_end(chb_session *session);

#endif
