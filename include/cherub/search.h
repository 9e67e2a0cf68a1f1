/* Finding entities by their place or their classes. Each takes time in proportion to the entities that it passes,
 * active or not. A list is the caller's own, so its entities may be destroyed while it is walked. */
#ifndef CHERUB_SEARCH_H
#define CHERUB_SEARCH_H

#include <cherub/array.h>
#include <cherub/world.h>

/* In the order in which they got this parent. */
CHB_FUNCTION(Name = "Children", Pure, Owned, Element = "Entity")
CHB_API chb_array *chb_entity_children(chb_context *cx, const chb_entity *self);
/* Its first descendant of that name, where an entity comes before its children; or else no entity. */
CHB_FUNCTION(Name = "FindChild", Pure)
CHB_API chb_entity chb_entity_find_child(chb_context *cx, const chb_entity *self, const chb_string *name);

/* What GetScript gives for the oldest entity that has such a behaviour, or else null. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "FindScript", Generic, Pure)
CHB_API chb_behaviour *chb_scene_find_script(chb_context *cx, const chb_string *name);
/* The entities with a behaviour or component that is of the class, extends it or implements it, oldest first. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "FindAllWith", Pure, Owned, Element = "Entity")
CHB_API chb_array *chb_scene_find_all_with(chb_context *cx, const chb_string *name);

#endif
