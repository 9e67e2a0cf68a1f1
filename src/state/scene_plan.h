/* A scene that has been checked: its names are resolved, and its values are still JSON. */
#ifndef CHERUB_STATE_SCENE_PLAN_H
#define CHERUB_STATE_SCENE_PLAN_H

#include "state/identity.h"
#include "state/scene.h"

#include <cherub/world.h>

typedef struct scene_field {
    const chb_field *field; /* null if it is unclaimed */
    json_object *json, *value;
    const char *problem, *path; /* as a codec has them; none if it is bound */
    chb_standing standing;
    bool has_value;
    chb_datum datum; /* of a value that is bound */
} scene_field;

/* A value, or a part of one, that names an entity. */
typedef struct scene_reference {
    json_object *json;
    const chb_type *type;
    struct scene_entity *target;
    bool is_bound; /* it is not in an orphan */
} scene_reference;

typedef struct scene_behaviour {
    const chb_type *type;     /* null if it is wrong, and then it has no fields but a problem */
    const chb_type *namesake; /* see chb_identify_class */
    const char *problem;
    json_object *json;
    scene_field *fields;
    uint32_t field_count;
    const struct scene_behaviour *model; /* in the template that it comes from */
    bool is_orphan;                      /* it overrides what the template no longer has */
    const chb_part_data *data;           /* once the scene is described */
} scene_behaviour;

typedef struct scene_entity {
    json_object *json, *name;
    uint64_t id;
    bool has_id, is_active;
    bool has_number_for_id; /* its own or, when editing, one that it refers to */
    struct scene_entity *parent;
    const struct scene_entity *climbed_from; /* in the search for cycles */
    chb_vector position, rotation, scale;
    scene_behaviour *behaviours; /* followed by the components, which have the same form */
    uint32_t behaviour_count, component_count;
    LIST(scene_reference) references; /* only for editing */
    void *owner;                      /* the editor's own */

    /* See instances.h. */
    struct scene_entity *instance;    /* of a part: the entity that places the template */
    const chb_scene *placed;          /* that template, for the parts and for that entity */
    const struct scene_entity *model; /* within it */
    bool is_orphan;                   /* a part with no model */
    const char *problem;              /* with what it places */
    struct instance_numbers *numbers; /* while the scene is described */
} scene_entity;

struct chb_scene {
    chb_arena arena;
    json_object *document;
    const chb_registry *registry;
    scene_entity *entities;
    uint32_t entity_count;
    chb_map by_id;
    chb_scene_purpose purpose;
    chb_codec checker;      /* it knows the "$id"s of the whole scene */
    scene_entity *referrer; /* gets the references that are met, if it is set */
    bool has_dangled;       /* an id was sought in vain */
    bool was_stamped;       /* editing: the JSON got a name or id that the file does not have */

    chb_templates *templates;
    chb_diagnostics *template_diagnostics; /* for what is wrong within those, while the scene is first checked */
    bool owns_templates, has_instances;
    const char *template_name; /* if it is a template */
    const scene_entity *root;  /* once it has been checked as one */
    chb_map default_ids;
    const chb_scene_data *data; /* once it is described */
};

/* Checks the document of `settings`, which it takes. They also give the registry, the purpose and the templates. */
chb_scene *chb_scene_check(chb_scene settings, const char *file, chb_diagnostics *diagnostics);
/* Whether an orphan is only a warning. One that `was_saved` has the id of what it overrides. */
bool chb_scene_allows_orphan(const chb_scene *scene, bool was_saved);

static inline uint32_t scene_part_count(const scene_entity *entity) {
    return entity->behaviour_count + entity->component_count;
}

/* As plain data numbers it. An editor's entities are in no one list, and need no numbers. */
static inline uint32_t chb_scene_number_of(const chb_scene *scene, const scene_entity *entity) {
    return entity && scene->purpose != CHB_SCENE_EDIT ? (uint32_t)(entity - scene->entities) + 1 : 0;
}

/* For editing. These check an entity again after its `json` has changed: first all that refers to no other entity, and
 * then the rest. They report only what is malformed, and are false if they did. */
bool chb_scene_recheck_entity(chb_scene *scene, scene_entity *entity, const char *file, chb_diagnostics *diagnostics);
bool chb_scene_recheck_references(chb_scene *scene, scene_entity *entity, const char *file,
                                  chb_diagnostics *diagnostics);
/* For a message: `entity "Raider" (id 2)`. */
const char *chb_scene_describe_entity(chb_arena *arena, const chb_scene *scene, const scene_entity *entity);
/* Whether a reference of that type may be to the entity. */
bool chb_scene_may_refer(const scene_entity *entity, const chb_type *type);

/* An entity, a transform, a behaviour or a component is saved as the entity's id. */
bool chb_scene_covers(const chb_type *type);
/* The `write` of a codec whose context has a world. */
json_object *chb_scene_write_reference(chb_codec *codec, const chb_type *type, const void *storage);
/* A codec whose references are to the scene's entities. */
chb_codec chb_scene_reader(chb_scene *scene);
/* Null, with the codec's problem set, unless `id` is that of an entity. */
scene_entity *chb_scene_find_entity(chb_codec *codec, json_object *id);

#endif
