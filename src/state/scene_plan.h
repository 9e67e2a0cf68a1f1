/* A scene that has been checked: its names are resolved, and its values are still JSON. */
#ifndef CHERUB_STATE_SCENE_PLAN_H
#define CHERUB_STATE_SCENE_PLAN_H

#include "state/scene.h"
#include "state/values.h"

#include <cherub/world.h>

typedef struct scene_field {
    const chb_field *field;
    json_object *value;
} scene_field;

typedef struct scene_behaviour {
    const chb_type *type; /* null if it is wrong */
    json_object *json;
    scene_field *fields;
    uint32_t field_count;
    chb_behaviour *created;
} scene_behaviour;

typedef struct scene_entity {
    json_object *json, *name;
    uint64_t id;
    bool has_id, is_active;
    struct scene_entity *parent;
    const struct scene_entity *climbed_from; /* in the search for cycles */
    chb_vector position, rotation, scale;
    scene_behaviour *behaviours;
    uint32_t behaviour_count;
    chb_entity created;
} scene_entity;

struct chb_scene {
    chb_arena arena;
    json_object *document;
    const chb_registry *registry;
    scene_entity *entities;
    uint32_t entity_count;
    chb_map by_id;
};

/* An entity, a transform or a behaviour is saved as the entity's id. */
bool chb_scene_covers(const chb_type *type);
/* A codec whose references are to the scene's entities. */
chb_codec chb_scene_reader(chb_scene *scene, chb_context *cx);
/* Null, with the codec's problem set, unless `id` is that of an entity. */
scene_entity *chb_scene_find_entity(chb_codec *codec, json_object *id);

#endif
