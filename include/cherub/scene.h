/* Scenes and entity templates, as plain data that can be constants of C. */
#ifndef CHERUB_SCENE_H
#define CHERUB_SCENE_H

#include <cherub/datum.h>
#include <cherub/world.h>

/* Replaces the scene before the next frame. Of several requests, the last counts. */
CHB_FUNCTION(Namespace = "Scene", Name = "Request")
CHB_API void chb_scene_request(chb_context *cx, const chb_string *name);
/* That of the scene's file, without its folder and extension. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "Name", Pure) CHB_API chb_string chb_scene_name(chb_context *cx);
/* It counts the scenes that have been loaded, so it differs each time that one is. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "Id", Pure) CHB_API uint32_t chb_scene_id(chb_context *cx);

/* Creates the entities of a template, starts their behaviours, and gives the root. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "Spawn", Defaults(parent = Entity()))
CHB_API chb_entity chb_scene_spawn(chb_context *cx, const chb_string *name, chb_entity parent);
/* The same, with the root at `position` before any Start runs. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "Spawn", Defaults(parent = Entity()))
CHB_API chb_entity chb_scene_spawn_at(chb_context *cx, const chb_string *name, chb_vector position, chb_entity parent);

/* The rest is for C alone. */

/* A behaviour or a component. */
typedef struct chb_part_data {
    const chb_type *type;
    const chb_datum *fields; /* each with its `field` */
    uint32_t field_count;
} chb_part_data;

/* Here and in a CHB_DATUM_REFERENCE, entities are numbered from one in the order of the list, and zero is none. */
typedef struct chb_entity_data {
    const char *name;
    uint32_t name_length;
    uint32_t parent;
    uint64_t id; /* a template's is not used */
    bool has_id, is_switched_off;
    chb_vector position, rotation, scale;
    const chb_part_data *parts;
    uint32_t part_count;
} chb_entity_data;

/* A template has exactly one root. */
struct chb_scene_data {
    const char *name;
    const chb_entity_data *entities;
    uint32_t entity_count;
    uint32_t shared_count; /* of the objects that its data share */
};

/* Destroys the present scene, creates this one, gives its parts their fields, and starts them. An exception is
 * reported, and loses only the part or the field that it was for. For the host's loop; no pointer is kept. */
CHB_API void chb_world_load(chb_world *world, const chb_scene_data *scene);

/* If a scene was requested, forgets the request and gives the name, which the caller releases. */
CHB_API bool chb_world_take_request(chb_world *world, chb_string *name);

/* As chb_scene_spawn_at. Without `position`, the root has the template's own. */
CHB_API chb_entity chb_scene_spawn_data(chb_context *cx, const chb_scene_data *data, const chb_vector *position,
                                        chb_entity parent);

#endif
