/* A project's entity templates: templates/NAME.json, at any depth. */
#ifndef CHERUB_TOOL_TEMPLATES_H
#define CHERUB_TOOL_TEMPLATES_H

#include "host.h"
#include "state/scene.h"

/* Reads and checks them all into the host, so that a bad one is found before the game and none is read during it. */
bool cli_load_templates(cli_host *host, const char *project, chb_scene_purpose purpose);

#endif
