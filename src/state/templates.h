/* A folder of entity templates, each read and checked once, when it is first asked for. docs/templates.md is the guide.
 */
#ifndef CHERUB_STATE_TEMPLATES_H
#define CHERUB_STATE_TEMPLATES_H

#include "state/scene.h"
#include "support/map.h"

enum { CHB_TEMPLATE_MAX_DEPTH = 32, CHB_TEMPLATE_MAX_ENTITIES = 10000, CHB_SCENE_MAX_PARTS = 250000 };

/* The folder need not exist. The registry must outlive the templates, and they the scenes that use them. */
chb_templates *chb_templates_create(const char *folder, const chb_registry *registry, chb_scene_purpose purpose);
/* Those of the project that the file is in. If it is a template itself, `*name` gets its name, and placing it is a
 * cycle. */
chb_templates *chb_templates_around(const char *file, const chb_registry *registry, chb_scene_purpose purpose,
                                    const char **name);
/* Takes null. */
void chb_templates_free(chb_templates *templates);

/* Null, with a `*problem` for whoever wanted it, if it is missing, wrong or part of a cycle. What is wrong within it is
 * reported the first time. */
const chb_scene *chb_templates_get(chb_templates *templates, const char *name, chb_diagnostics *diagnostics,
                                   const char **problem);
/* As chb_scene_load, but the scene's instances are of these templates. */
chb_scene *chb_templates_load_scene(chb_templates *templates, const char *path, chb_scene_purpose purpose,
                                    chb_diagnostics *diagnostics);
/* The scene is then freed with the templates. */
void chb_templates_adopt(chb_templates *templates, chb_scene *scene);

/* What a world's `find_template` may be asked for. */
typedef struct chb_spawnable {
    const char *name;
    const chb_scene_data *data;
} chb_spawnable;

/* Checks what the classes' attributes name, and makes what spawns each class that has a template. */
bool chb_templates_add_classes(chb_templates *templates, chb_diagnostics *diagnostics);
/* These two know only what has been read or added. The first takes null templates. */
const chb_scene_data *chb_templates_find(const chb_templates *templates, const char *name);
const chb_spawnable *chb_templates_list(const chb_templates *templates, uint32_t *count);

/* The name in the Template attribute of the class, or else of its nearest ancestor that has one. Those that say
 * `except`, which may be null, do not count. */
const char *chb_class_template(const chb_type *type, const char *except);

#endif
