/* A project's entity templates: templates/NAME.json, at any depth. */
#ifndef CHERUB_TOOL_TEMPLATES_H
#define CHERUB_TOOL_TEMPLATES_H

#include "state/templates.h"

/* Reads and checks them all, so that a bad one is found before the game and none is read during it. `*templates`, which
 * it replaces, has the good ones even after a failure. */
bool cli_templates_load(chb_templates **templates, const char *project, const chb_registry *registry,
                        chb_scene_purpose purpose, chb_diagnostics *diagnostics);

#endif
