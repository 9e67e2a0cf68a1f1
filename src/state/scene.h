/* Scene files: checked against the registry, made into plain data, and written from a world. */
#ifndef CHERUB_STATE_SCENE_H
#define CHERUB_STATE_SCENE_H

#include "state/json.h"

#include <cherub/scene.h>

typedef struct chb_scene chb_scene;
typedef struct chb_templates chb_templates;

/* What is an error, besides a scene that is malformed. */
typedef enum chb_scene_purpose {
    CHB_SCENE_PLAY,   /* all that is wrong, but that an orphan which was once saved for a field is a warning */
    CHB_SCENE_RELOAD, /* the same, and so is any value that does not fit, since the scripts are being edited */
    CHB_SCENE_CHECK,  /* all that is wrong */
    CHB_SCENE_EDIT    /* nothing: what is wrong with a class or a value is a warning. The registry may be null */
} chb_scene_purpose;

/* Reads a scene and checks all of it, and runs no script. Null if it reported any error. The templates that it places
 * are those of the project that it is in. */
chb_scene *chb_scene_load(const char *path, const chb_registry *registry, chb_scene_purpose purpose,
                          chb_diagnostics *diagnostics);
/* The same for a document, which it takes. */
chb_scene *chb_scene_from_json(json_object *document, const char *file, const chb_registry *registry,
                               chb_scene_purpose purpose, chb_diagnostics *diagnostics);
/* Diagnostics that pass their errors on to `outer` and drop the rest, for a scene whose warnings are no news. */
chb_diagnostics chb_errors_only(chb_diagnostics *outer);
/* Takes null. */
void chb_scene_free(chb_scene *scene);

/* For chb_world_load or chb_scene_spawn_data; it is named after `path`, and lasts as long as the scene. The scene must
 * not be one for editing. */
const chb_scene_data *chb_scene_describe(chb_scene *scene, const char *path);
/* Reports a scene that cannot serve as an entity template. */
bool chb_scene_check_template(chb_scene *scene, const char *path, chb_diagnostics *diagnostics);

/* The context's world as a scene of version 2. A field that cannot be saved is left out, with a warning at `file`. */
json_object *chb_scene_capture(chb_context *cx, const chb_registry *registry, const char *file,
                               chb_diagnostics *diagnostics);

#endif
