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

/* Names a class, and goes on doing so when that is renamed and has an Id or a FormerName. Zero is no class. */
typedef struct CHB_STRUCT(Name = "ClassRef", Addition) chb_class_ref {
    CHB_PROPERTY(Private) chb_string class_name;
    CHB_PROPERTY(Private) chb_string class_id;
} chb_class_ref;

/* An exception if there is no such class. */
CHB_FUNCTION(Constructor) CHB_API chb_class_ref chb_class_ref_named(chb_context *cx, const chb_string *name);
CHB_FUNCTION(FromKey, Private) CHB_API chb_class_ref chb_class_ref_from_key(chb_context *cx, const chb_string *name);
/* Whether the class exists. */
CHB_FUNCTION(Accessor, Pure, NeverFails)
CHB_API bool chb_class_ref_get_valid(chb_context *cx, const chb_class_ref *self);
/* The class's present name, or an empty one. */
CHB_FUNCTION(Accessor, Pure, ToKey)
CHB_API chb_string chb_class_ref_get_name(chb_context *cx, const chb_class_ref *self);
/* Whether the class is the other, extends it or implements it. */
CHB_FUNCTION(Name = "IsA", Pure, NeverFails)
CHB_API bool chb_class_ref_is_a(chb_context *cx, const chb_class_ref *self, const chb_class_ref *other);
CHB_FUNCTION(Name = "opEquals", Pure, NeverFails)
CHB_API bool chb_class_ref_equals(chb_context *cx, const chb_class_ref *self, const chb_class_ref *other);

/* Creates an entity that has a behaviour of the class, with the class's template if it has one, and starts it. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "Spawn", Defaults(parent = Entity()))
CHB_API chb_entity chb_scene_spawn_class(chb_context *cx, const chb_class_ref *kind, chb_entity parent);
/* The same, with the root at `position` before any Start runs. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "Spawn", Defaults(parent = Entity()))
CHB_API chb_entity chb_scene_spawn_class_at(chb_context *cx, const chb_class_ref *kind, chb_vector position,
                                            chb_entity parent);
/* Spawns the class of that name at `position`, and gives the behaviour; or null, if that was destroyed at once. */
CHB_FUNCTION(Addition, Namespace = "Scene", Name = "SpawnScript", Generic)
CHB_API chb_behaviour *chb_scene_spawn_script(chb_context *cx, chb_vector position, const chb_string *name);

/* The rest is for C alone. */

/* A world asks `find_template` for a class's template by the class's name, after this. No file's name starts so. */
#define CHB_CLASS_TEMPLATE_PREFIX "/"

/* Null for no class, and for one that is gone. */
CHB_API const chb_type *chb_class_ref_find(chb_context *cx, const chb_class_ref *self);
/* As chb_scene_spawn_class_at. Without `position`, the root has the template's own. */
CHB_API chb_entity chb_scene_spawn_type(chb_context *cx, const chb_type *type, const chb_vector *position,
                                        chb_entity parent);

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
