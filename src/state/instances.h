/* Templates that are placed in a scene.
 *
 * A file lists only what an instance overrides. Before it is checked, its JSON is completed: each entity of the
 * template gets an entity of the scene, a *part*, and each of the template's behaviours and components an entry that is
 * marked "inherited". So checking and editing treat them as any others. They hold no value of the template's: the plan
 * only points to their *models* there, and the values are joined in the scene's data. */
#ifndef CHERUB_STATE_INSTANCES_H
#define CHERUB_STATE_INSTANCES_H

#include "state/scene_plan.h"

/* What an entity's JSON places. */
typedef struct chb_placement {
    const chb_scene *template; /* null for none, and with a problem */
    const char *problem;
    json_object *carrier; /* the behaviour whose class has the template, if that is how it is placed */
    bool is_uncertain;    /* a class or template is missing, so no part of it can be called an orphan */
} chb_placement;

/* instance_json.c */

chb_placement chb_find_placement(chb_scene *scene, json_object *entity);
/* Gives the root its inherited entries, and returns a new list of it and its parts, in the template's order. Those of
 * `parts`, which may be null, that override something there are completed in place. The others go to `orphans`. */
json_object *chb_complete_instance(chb_scene *scene, json_object *root, const chb_placement *placement,
                                   json_object *parts, json_object *orphans);
/* The same for all the document's instances. Orphaned parts stay only in a scene for editing. False after an error. */
bool chb_complete_instances(chb_scene *scene, const char *file, chb_diagnostics *diagnostics);

bool chb_entry_is_inherited(json_object *entry);
/* The id of a part whose JSON has none. */
uint64_t chb_part_id(uint64_t instance, uint64_t part);
/* False unless the key holds an id. */
bool chb_read_id(chb_scene *scene, json_object *entity, const char *key, uint64_t *id);
/* For an entity with no id that must have the same one each time. Asked again for a name, it gives another. */
uint64_t chb_default_id(chb_scene *scene, const char *name);

/* instance_plan.c */

/* Points a checked entity, which has its `instance` if it is a part, and its behaviours and components to their models,
 * and gives it the settings that it leaves out. Returns what is wrong with the placement, or null. */
const char *chb_bind_models(chb_scene *scene, scene_entity *entity);

#endif
