/* The world: entities in a hierarchy, the behaviours on them, and the clock that drives those. It is optional, and is
 * annotated C like any engine's own.
 *
 * A function that is misused raises a script exception and changes nothing. An exception that ends an event is
 * reported at once, and whoever caused the event goes on; only a time-out passes on to a script that caused it. A
 * behaviour that is lent, and its transform, stay in memory until the host's call ends, even if they are destroyed. */
#ifndef CHERUB_WORLD_H
#define CHERUB_WORLD_H

#include <cherub/annotations.h>
#include <cherub/object.h>
#include <cherub/registry.h>
#include <cherub/scalar.h>
#include <cherub/state.h>
#include <cherub/string.h>
#include <cherub/tasks.h>

/* A thing in the scene. Copy it freely. Zero is no entity; once the entity is destroyed, every copy is invalid. */
typedef struct CHB_STRUCT(Name = "Entity") chb_entity {
    uint32_t index, generation;
} chb_entity;

/* Where an entity is, relative to its parent. Using that of a destroyed entity is an exception. */
typedef struct CHB_CLASS(Name = "Transform", Addition, Abstract) chb_transform {
    chb_base base;
    uint32_t entity_index; /* zero once the entity is destroyed */
    chb_vector position, rotation, scale;
} chb_transform;

typedef enum chb_behaviour_stage {
    CHB_BEHAVIOUR_LOOSE,    /* on no entity */
    CHB_BEHAVIOUR_STARTING, /* too early for OnEnable */
    CHB_BEHAVIOUR_DISABLED,
    CHB_BEHAVIOUR_ENABLED,
    CHB_BEHAVIOUR_DESTROYED
} chb_behaviour_stage;

/* The parent of every class that can be put on an entity. */
typedef struct CHB_CLASS(Name = "Behaviour", Blueprintable, Abstract) chb_behaviour {
    chb_base base;
    /* The entity that it is on, from just after its constructor. */
    CHB_PROPERTY(ReadOnly) chb_entity entity;
    /* That entity's transform. */
    CHB_PROPERTY(ReadOnly) chb_transform *transform;

    struct chb_behaviour *next;            /* on the same entity */
    uint32_t entity_index, tick_places[2]; /* private to the world */
    bool skips_ticks;
    uint8_t stage; /* a chb_behaviour_stage */
} chb_behaviour;

/* Once, when it has its fields, whether or not its entity is active. */
CHB_EVENT() void chb_behaviour_Start(chb_behaviour *self);
/* After Start if its entity is active, and whenever that becomes active. */
CHB_EVENT() void chb_behaviour_OnEnable(chb_behaviour *self);
/* Each fixed step. `dt` is a sixtieth of a second, times the time scale. */
CHB_EVENT(Batched) void chb_behaviour_Update(chb_behaviour *self, chb_scalar dt);
/* Each frame, after its steps, and also while the world is paused. `elapsed` is in seconds. */
CHB_EVENT(Batched) void chb_behaviour_FrameUpdate(chb_behaviour *self, chb_scalar elapsed);
/* Once for each OnEnable, when its entity becomes inactive or is destroyed. */
CHB_EVENT() void chb_behaviour_OnDisable(chb_behaviour *self);
/* When its entity is destroyed. The entity is still valid. */
CHB_EVENT() void chb_behaviour_OnDestroy(chb_behaviour *self);
/* After each hot reload. */
CHB_EVENT() void chb_behaviour_OnReload(chb_behaviour *self);
/* After a saved game has been loaded, which runs no Start. */
CHB_EVENT() void chb_behaviour_OnSaveLoaded(chb_behaviour *self);

/* While it is false, the behaviour gets no Update or FrameUpdate, and costs nothing. It stays enabled. */
CHB_FUNCTION(Name = "get_wantsTick", Accessor, Pure, NeverFails)
static inline bool chb_behaviour_get_wants_tick(const chb_behaviour *self) { return !self->skips_ticks; }
CHB_FUNCTION(Name = "set_wantsTick", Accessor)
CHB_API void chb_behaviour_set_wants_tick(chb_context *cx, chb_behaviour *self, bool wants_tick);

/* The parent of every class of data that an entity can carry. It has no events. */
typedef struct CHB_CLASS(Name = "Component", Addition, Blueprintable, Abstract) chb_component {
    chb_base base;
    chb_entity owner;
    struct chb_component *next; /* on the same entity */
} chb_component;

/* The entity that it is on, from just after its constructor until it is removed. */
CHB_FUNCTION(Accessor, Pure, NeverFails)
static inline chb_entity chb_component_get_owner(const chb_component *self) { return self->owner; }

/* Raises an exception if its entity was destroyed. */
CHB_FUNCTION(Guard, Pure) static inline void chb_behaviour_check(chb_context *cx, const chb_behaviour *self) {
    if (CHB_UNLIKELY(self->stage == CHB_BEHAVIOUR_DESTROYED)) chb_raise(cx, "The behaviour was destroyed");
}

static inline bool chb_transform_check(chb_context *cx, const chb_transform *self) {
    if (CHB_LIKELY(self->entity_index)) return true;
    chb_raise(cx, "The transform's entity was destroyed");
    return false;
}

/* The getters give a reference, so that `transform.position.x += 1` moves the entity. */
static inline chb_vector *chb_transform_reach(chb_context *cx, const chb_transform *self, const chb_vector *member) {
    chb_transform_check(cx, self);
    return (chb_vector *)(uintptr_t)member;
}

CHB_FUNCTION(Accessor, Pure)
static inline chb_vector *chb_transform_get_position(chb_context *cx, const chb_transform *self) {
    return chb_transform_reach(cx, self, &self->position);
}
CHB_FUNCTION(Accessor, Contained)
static inline void chb_transform_set_position(chb_context *cx, chb_transform *self, chb_vector position) {
    if (chb_transform_check(cx, self)) self->position = position;
}

/* In degrees about each axis. */
CHB_FUNCTION(Accessor, Pure)
static inline chb_vector *chb_transform_get_rotation(chb_context *cx, const chb_transform *self) {
    return chb_transform_reach(cx, self, &self->rotation);
}
CHB_FUNCTION(Accessor, Contained)
static inline void chb_transform_set_rotation(chb_context *cx, chb_transform *self, chb_vector rotation) {
    if (chb_transform_check(cx, self)) self->rotation = rotation;
}

/* Whether it is above zero along each axis, as a scale has to be. */
CHB_API bool chb_scale_is_valid(const chb_vector *scale);

CHB_FUNCTION(Accessor, Pure, Validated)
static inline chb_vector *chb_transform_get_scale(chb_context *cx, const chb_transform *self) {
    return chb_transform_reach(cx, self, &self->scale);
}
CHB_FUNCTION(Accessor, Contained)
static inline void chb_transform_set_scale(chb_context *cx, chb_transform *self, chb_vector scale) {
    if (!chb_transform_check(cx, self)) return;
    if (chb_scale_is_valid(&scale))
        self->scale = scale;
    else
        chb_raise(cx, "A scale must be above zero");
}

/* The same in the world's space. Each takes time in proportion to the entity's depth. */
CHB_FUNCTION(Name = "get_worldPosition", Accessor, Pure)
CHB_API chb_vector chb_transform_get_world_position(chb_context *cx, const chb_transform *self);
CHB_FUNCTION(Name = "set_worldPosition", Accessor, Contained)
CHB_API void chb_transform_set_world_position(chb_context *cx, chb_transform *self, chb_vector position);
CHB_FUNCTION(Name = "get_worldRotation", Accessor, Pure)
CHB_API chb_vector chb_transform_get_world_rotation(chb_context *cx, const chb_transform *self);
CHB_FUNCTION(Name = "set_worldRotation", Accessor, Contained)
CHB_API void chb_transform_set_world_rotation(chb_context *cx, chb_transform *self, chb_vector rotation);
/* The product of its own and its ancestors' scales. */
CHB_FUNCTION(Name = "get_worldScale", Accessor, Pure)
CHB_API chb_vector chb_transform_get_world_scale(chb_context *cx, const chb_transform *self);

/* A point of the entity's own space as one of the world's, and back. */
CHB_FUNCTION(Name = "ToWorld", Pure)
CHB_API chb_vector chb_transform_to_world(chb_context *cx, const chb_transform *self, chb_vector point);
CHB_FUNCTION(Name = "ToLocal", Pure)
CHB_API chb_vector chb_transform_to_local(chb_context *cx, const chb_transform *self, chb_vector point);
/* A direction of the entity's own space, turned into the world's and not scaled. */
CHB_FUNCTION(Name = "WorldDirection", Pure)
CHB_API chb_vector chb_transform_world_direction(chb_context *cx, const chb_transform *self, chb_vector direction);

/* The entity that it places. */
CHB_FUNCTION(Accessor, Pure) CHB_API chb_entity chb_transform_get_entity(chb_context *cx, const chb_transform *self);

/* Whether the entity exists. All else but a comparison is an exception if it does not. */
CHB_FUNCTION(Accessor, Pure, NeverFails) CHB_API bool chb_entity_get_valid(chb_context *cx, const chb_entity *self);

CHB_FUNCTION(Name = "opEquals", Pure, NeverFails)
static inline bool chb_entity_equals(const chb_entity *self, const chb_entity *other) {
    return self->index == other->index && self->generation == other->generation;
}

CHB_FUNCTION(Accessor, Pure) CHB_API chb_string chb_entity_get_name(chb_context *cx, const chb_entity *self);
CHB_FUNCTION(Accessor)
CHB_API void chb_entity_set_name(chb_context *cx, const chb_entity *self, const chb_string *name);

CHB_FUNCTION(Accessor, Pure)
CHB_API chb_transform *chb_entity_get_transform(chb_context *cx, const chb_entity *self);

/* No entity for a root. Setting it keeps the local transform, and refuses a cycle. */
CHB_FUNCTION(Accessor, Pure) CHB_API chb_entity chb_entity_get_parent(chb_context *cx, const chb_entity *self);
CHB_FUNCTION(Accessor) CHB_API void chb_entity_set_parent(chb_context *cx, const chb_entity *self, chb_entity parent);

/* Its topmost ancestor, or itself. */
CHB_FUNCTION(Accessor, Pure) CHB_API chb_entity chb_entity_get_root(chb_context *cx, const chb_entity *self);

/* The id that its scene gave it, or else one that no entity of the scene has. */
CHB_FUNCTION(Accessor, Pure) CHB_API uint64_t chb_entity_get_id(chb_context *cx, const chb_entity *self);
/* Zero for a root. */
CHB_FUNCTION(Name = "get_parentId", Accessor, Pure)
CHB_API uint64_t chb_entity_get_parent_id(chb_context *cx, const chb_entity *self);
CHB_FUNCTION(Name = "get_rootId", Accessor, Pure)
CHB_API uint64_t chb_entity_get_root_id(chb_context *cx, const chb_entity *self);
/* As Scene::Id gives it. */
CHB_FUNCTION(Name = "get_sceneId", Accessor, Pure)
CHB_API uint32_t chb_entity_get_scene_id(chb_context *cx, const chb_entity *self);

/* While it is false, none of its own behaviours gets Update or FrameUpdate. Its children do not inherit that. */
CHB_FUNCTION(Name = "get_wantsTick", Accessor, Pure)
CHB_API bool chb_entity_get_wants_tick(chb_context *cx, const chb_entity *self);
CHB_FUNCTION(Name = "set_wantsTick", Accessor)
CHB_API void chb_entity_set_wants_tick(chb_context *cx, const chb_entity *self, bool wants_tick);

/* Whether it and all its ancestors are switched on. */
CHB_FUNCTION(Accessor, Pure) CHB_API bool chb_entity_get_active(chb_context *cx, const chb_entity *self);
/* Its own switch, which SetActive sets. */
CHB_FUNCTION(Name = "get_activeSelf", Accessor, Pure)
CHB_API bool chb_entity_get_active_self(chb_context *cx, const chb_entity *self);
/* At once runs OnEnable or OnDisable wherever that changes anything, parents first. */
CHB_FUNCTION(Name = "SetActive")
CHB_API void chb_entity_set_active(chb_context *cx, const chb_entity *self, bool active);

/* Destroys it and its descendants, children first. It is safe at any moment. */
CHB_FUNCTION(Name = "Destroy") CHB_API void chb_entity_destroy(chb_context *cx, const chb_entity *self);

/* Its first behaviour that is of the class, extends it or implements it, or else null. */
CHB_FUNCTION(Name = "GetScript", Generic, Pure)
CHB_API chb_behaviour *chb_entity_get_script(chb_context *cx, const chb_entity *self, const chb_string *name);
/* Adds a behaviour of the class, and at once runs its Start and OnEnable. In C, the caller releases the result. */
CHB_FUNCTION(Name = "AddScript", Generic, Owned)
CHB_API chb_behaviour *chb_entity_add_script(chb_context *cx, const chb_entity *self, const chb_string *name);

/* Its first component that is of the class, extends it or implements it, or else null. */
CHB_FUNCTION(Name = "Get", Generic, Pure)
CHB_API chb_component *chb_entity_get_component(chb_context *cx, const chb_entity *self, const chb_string *name);
/* Its component of exactly the class, which is created if it has none. */
CHB_FUNCTION(Name = "Add", Generic, Owned)
CHB_API chb_component *chb_entity_add_component(chb_context *cx, const chb_entity *self, const chb_string *name);
/* Takes off, and gives, what Get would give. */
CHB_FUNCTION(Name = "Remove", Generic, Owned)
CHB_API chb_component *chb_entity_remove_component(chb_context *cx, const chb_entity *self, const chb_string *name);
CHB_FUNCTION(Name = "get_componentCount", Accessor, Pure)
CHB_API uint32_t chb_entity_get_component_count(chb_context *cx, const chb_entity *self);
/* In the order in which they were added. */
CHB_FUNCTION(Name = "ComponentAt", Pure)
CHB_API chb_component *chb_entity_component_at(chb_context *cx, const chb_entity *self, uint32_t index);

/* A new active root at the origin. */
CHB_FUNCTION(Namespace = "Scene", Name = "CreateEntity")
CHB_API chb_entity chb_scene_create_entity(chb_context *cx, const chb_string *name);
/* The entity that has had the name longest, active or not, or else no entity. */
CHB_FUNCTION(Namespace = "Scene", Name = "Find", Pure, NeverFails)
CHB_API chb_entity chb_scene_find(chb_context *cx, const chb_string *name);

/* The rest is for C alone. */

enum { CHB_MAX_STEPS_PER_FRAME = 8 };

typedef struct chb_world chb_world;
typedef struct chb_scene_data chb_scene_data;
struct chb_entity_data;

CHB_API const chb_module chb_world_module;
CHB_API const chb_type chb_entity_type, chb_transform_type, chb_behaviour_type, chb_component_type;

typedef struct chb_world_desc {
    const chb_registry *registry; /* it must outlive the world; default: that of the context's engine, as it grows */
    /* Whether Scene::Request may name this scene; default: any. */
    bool (*has_scene)(void *user, const char *name);
    /* What Scene::Spawn makes for this name, or null; default: there are no templates. */
    const chb_scene_data *(*find_template)(void *user, const char *name);
    /* Told of each change that <cherub/input.h> is fed, for a recording. */
    void (*input_changed)(void *user, const char *name, chb_fixed value);
    /* Told of each entity that a scene or a template makes, before it has its parts. */
    void (*entity_made)(void *user, chb_entity entity, const struct chb_entity_data *data);
    void *user;
    uint32_t seed;       /* of the random numbers */
    chb_storage storage; /* for <cherub/saves.h>; default: scripts cannot save */
} chb_world_desc;

/* So that a host does not link with the world of the other numbers. */
#ifdef CHB_FIXED_NUMBERS
#define chb_world_create chb_world_create_fixed
#endif

/* Makes `cx->world`, the context's one world. Null if there is no memory. */
CHB_API chb_world *chb_world_create(chb_context *cx, const chb_world_desc *desc);
/* Runs no event, only the destructors of the behaviours. It comes before the end of the context or engine. Takes null.
 */
CHB_API void chb_world_destroy(chb_world *world);

/* These four are for the host's loop, and must not be called from within a script's call. */

/* One frame of measured time: the steps that are due, and FrameUpdate. Time for more than eight steps is dropped. */
CHB_API void chb_world_advance(chb_world *world, uint64_t elapsed_microseconds);
/* One frame of exactly one step. */
CHB_API void chb_world_step(chb_world *world);
/* Destroys every entity, in the order of their creation. What their events create gets no OnDisable or OnDestroy. */
CHB_API void chb_world_clear(chb_world *world);
/* Gives each behaviour from chb_entity_attach its Start, and then each active one its OnEnable. */
CHB_API void chb_world_start(chb_world *world);

/* The entities in the order of their creation: the first follows no entity, and no entity follows the last. */
CHB_API chb_entity chb_world_next_entity(const chb_world *world, chb_entity previous);
#define CHB_EACH_ENTITY(entity, world) \
    for (chb_entity entity = {0, 0}; (entity = chb_world_next_entity(world, entity)).index;)

/* Why no behaviour of this type can be added, as the end of a sentence, or null if one can. */
CHB_API const char *chb_behaviour_obstacle(const chb_type *type);

/* Adds a behaviour that waits for chb_world_start, so that its fields can be set first. The result is lent. */
CHB_API chb_behaviour *chb_entity_attach(chb_context *cx, const chb_entity *self, const chb_type *type);
/* Its first behaviour that is a `type`, lent. With chb_behaviour_type, `next` leads from it to all the others. */
CHB_API chb_behaviour *chb_entity_find_behaviour(chb_context *cx, const chb_entity *self, const chb_type *type);

/* The same for components. Attaching and detaching give a reference to the caller; finding lends one. */
CHB_API const char *chb_component_obstacle(const chb_type *type);
CHB_API chb_component *chb_entity_attach_component(chb_context *cx, const chb_entity *self, const chb_type *type);
CHB_API chb_component *chb_entity_detach_component(chb_context *cx, const chb_entity *self, const chb_type *type);
CHB_API chb_component *chb_entity_find_component(chb_context *cx, const chb_entity *self, const chb_type *type);

#endif
