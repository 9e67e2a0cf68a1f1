/* What an editor needs of the world, and no game does. */
#ifndef CHERUB_WORLD_TOOLS_H
#define CHERUB_WORLD_TOOLS_H

#include <cherub/scene.h>

/* Creates the scene's entities and gives its parts their fields, but runs no event. */
void chb_world_stage(chb_world *world, const chb_scene_data *scene);
/* Stores the entity, or its transform, behaviour or component, as a value of `type`. */
void chb_world_store_reference(chb_context *cx, chb_entity entity, const chb_type *type, void *storage);

#endif
