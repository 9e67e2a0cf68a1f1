/* A project's entity templates: templates/NAME.json, at any depth. */
#ifndef CHERUB_TOOL_TEMPLATES_H
#define CHERUB_TOOL_TEMPLATES_H

#include "state/scene.h"
#include "support/map.h"

/* Zero is none. */
typedef struct cli_templates {
    chb_arena arena;
    LIST(chb_scene *) scenes;
    chb_map by_name; /* to their data */
} cli_templates;

/* Reads and checks them all, so that a bad one is found before the game and none is read during it. */
bool cli_templates_load(cli_templates *templates, const char *project, const chb_registry *registry,
                        chb_scene_purpose purpose, chb_diagnostics *diagnostics);
void cli_templates_free(cli_templates *templates);

#endif
