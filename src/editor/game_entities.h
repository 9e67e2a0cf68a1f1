/* The page's requests about a running world. */
#ifndef CHERUB_EDITOR_GAME_ENTITIES_H
#define CHERUB_EDITOR_GAME_ENTITIES_H

#include "inspector/request.h"

#include <cherub/registry.h>

void editor_serve_entities(chb_context *cx, const chb_registry *registry, const char *folder, chb_request *request);
/* Answers a "part.call" that names its part as a scene does, with the "changes" that it made to what is saved. */
void editor_run_errand(chb_context *cx, const chb_registry *registry, const char *folder, chb_request *request);

#endif
