/* Scene files: checked against the registry, made into entities, and written from a world. */
#ifndef CHERUB_STATE_SCENE_H
#define CHERUB_STATE_SCENE_H

#include "state/json.h"

#include <cherub/registry.h>

typedef struct chb_scene chb_scene;

/* What is an error, besides a scene that is malformed. */
typedef enum chb_scene_purpose {
    CHB_SCENE_PLAY,  /* all that is wrong, but that an orphan which was once saved for a field is a warning */
    CHB_SCENE_CHECK, /* all that is wrong */
    CHB_SCENE_EDIT   /* nothing: what is wrong with a class or a value is a warning. The registry may be null */
} chb_scene_purpose;

/* Reads a scene and checks all of it, and runs no script. Null if it reported any error. */
chb_scene *chb_scene_load(const char *path, const chb_registry *registry, chb_scene_purpose purpose,
                          chb_diagnostics *diagnostics);
/* The same for a document, which it takes. */
chb_scene *chb_scene_from_json(json_object *document, const char *file, const chb_registry *registry,
                               chb_scene_purpose purpose, chb_diagnostics *diagnostics);
/* Takes null. */
void chb_scene_free(chb_scene *scene);

/* Adds the entities to the context's world, gives their behaviours their fields, and starts them. An exception is
 * reported, and loses only the behaviour or the field that it was for. */
void chb_scene_instantiate(chb_scene *scene, chb_context *cx);

/* The context's world as a scene of version 2. A field that cannot be saved is left out, with a warning at `file`. */
json_object *chb_scene_capture(chb_context *cx, const chb_registry *registry, const char *file,
                               chb_diagnostics *diagnostics);

#endif
