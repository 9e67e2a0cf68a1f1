/* The scenes that scripts ask for by name. */
#ifndef CHERUB_TOOL_SCENE_REQUESTS_H
#define CHERUB_TOOL_SCENE_REQUESTS_H

#include "host.h"

#include <cherub/world.h>

/* "arena" is scenes/arena.json. A script may also give the file's name, or its path within the project. */
const char *cli_find_scene(chb_arena *arena, const char *project, const char *name);
bool cli_has_scene(const char *project, const char *name);

/* Frees a scene that a game has started from. Takes null. */
void cli_drop_scene(chb_scene *scene);

/* A scene is checked before the old one is destroyed. Both are false after reporting a bad one. */
bool cli_enter_scene(cli_host *host, chb_world *world, const char *path, chb_scene_purpose purpose);
/* Enters the scene of the latest Scene::Request, if there is one. */
bool cli_serve_scene_request(cli_host *host, chb_context *cx, const char *project, chb_scene_purpose purpose);

#endif
