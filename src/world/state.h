/* What the world's files share.
 *
 * Any script may create and destroy entities, which moves the table and the lists. So across an event or a release,
 * code keeps handles and positions, never pointers into them, and holds a reference to any behaviour that it needs. */
#ifndef CHERUB_WORLD_STATE_H
#define CHERUB_WORLD_STATE_H

#include "runtime/features.h"
#include "world/drawing/drawing.h"

#include <cherub/batch.h>

#include <cherub/clock.h>
#include <cherub/input.h>
#include <cherub/scene.h>
#include <cherub/world.h>

#ifdef CHB_FIXED_NUMBERS
#define WORLD_SCALAR_TYPE chb_fixed_type
#define WORLD_SCALAR_NAME "fixed"
#define WORLD_ONE \
    { CHB_FIXED_ONE }
#define WORLD_SCALAR_SLOT(variable) ((chb_slot){.address = &(variable)})
#else
#define WORLD_SCALAR_TYPE chb_float_type
#define WORLD_SCALAR_NAME "float"
#define WORLD_ONE 1.0f
#define WORLD_SCALAR_SLOT(variable) ((chb_slot){.f32 = (variable)})
#endif

/* Each entity is in three circular lists, which are linked by index. Zero ends or empties any list of entities. */
typedef enum world_ring { WORLD_SIBLINGS, WORLD_NAMESAKES, WORLD_EVERYONE, WORLD_RING_COUNT } world_ring;

/* All of an entity that a step does not touch. */
typedef struct world_record {
    chb_transform *transform; /* null while the record is free */
    chb_behaviour *first_behaviour, *last_behaviour;
    chb_component *first_component;
    uint32_t generation;
    uint32_t parent, first_child;
    uint32_t next_in_line; /* among the free records, or those that one Destroy is ending */
    struct {
        uint32_t previous, next;
    } rings[WORLD_RING_COUNT];
    uint32_t way_down; /* scratch, for a walk from a root to one descendant */
    bool is_switched_on, is_active, is_dying, skips_ticks;
    bool is_leaving; /* it was there when chb_world_clear began */
    uint64_t id;
    uint32_t name_hash;
    uint32_t next_name; /* in the bucket, for the first of its namesakes */
    chb_string name;
} world_record;

/* The behaviours that override one of the two frequent events, in the order of their creation. */
typedef struct world_ticks {
    chb_behaviour **members; /* null for a hole */
    chb_object **due;        /* the same, but null also for those that are not to be called now */
    uint32_t due_capacity;
    uint32_t count, capacity, hole_count;
} world_ticks;

enum { WORLD_UPDATE, WORLD_FRAME_UPDATE, WORLD_TICK_KINDS };

/* It holds a reference to each. */
typedef struct world_behaviours {
    chb_behaviour **items;
    uint32_t count, capacity;
} world_behaviours;

/* The presses of one control, or its releases. */
typedef struct world_edge {
    uint8_t unstepped;        /* how many no fixed step has seen yet */
    bool is_new, was_stepped; /* in this frame: one came, and a step saw one */
    bool is_visible;          /* what scripts are told now */
} world_edge;

enum { WORLD_PRESS, WORLD_RELEASE, WORLD_EDGE_KINDS };

typedef struct world_control {
    chb_string name;
    chb_fixed value;
    world_edge edges[WORLD_EDGE_KINDS];
} world_control;

/* What was on an entity until a reload took its class away. */
typedef struct world_absentee {
    chb_object *object;
    chb_entity entity;
    bool is_component;
} world_absentee;

/* Unlike the rest of a world, this outlasts the loading of a save. */
typedef struct world_saves {
    chb_string to_write, to_load, error;
    uint32_t load_count;
} world_saves;

struct chb_world {
    chb_context *context;
    chb_world_desc host;

    world_record *records; /* record zero is never used */
    uint32_t record_count, record_capacity;
    uint32_t first_free, oldest;
    uint32_t *buckets; /* the hash table of names */
    uint32_t bucket_count;

    world_ticks ticks[WORLD_TICK_KINDS];
    chb_batch batch; /* the round that is running */
    /* Destroyed behaviours, linked by `next`. They wait for the host's call to end, so that one that C was lent, or
     * that a tick is running, stays in memory whatever a script destroys. */
    chb_behaviour *first_destroyed, **destroyed_end;
    chb_component *first_destroyed_component;
    bool has_destroyed;         /* either of the two */
    world_behaviours unstarted; /* from chb_entity_attach */
    world_behaviours switching; /* a stack of those whose OnEnable or OnDisable may be due */

    struct {
        world_control *items;
        uint32_t count, capacity;
    } controls;

    world_drawing drawing;
    struct {
        world_absentee *items;
        uint32_t count, capacity;
    } absent;
    world_saves saves;
    bool is_rehearsal;

    chb_clock clock;
    uint64_t next_id;
    uint32_t scene_id;
    chb_string scene_name;
    bool has_request;
    bool is_sweeping; /* no event runs, and no entity can be created */
    chb_string request;
};

/* world.c */

/* Frees all that an image holds, with no events. */
void chb_world_empty(chb_world *world);
/* Frees the rest too, but not the struct. */
void chb_world_end(chb_world *world);

/* image.c and saves.c */

extern const struct chb_state_part chb_world_part;
void chb_world_serve_saves(chb_world *world);

/* clock.c */

bool chb_clock_is_valid(const chb_clock *clock);

/* table.c */

/* The array with room for one item after `count`, perhaps moved. Null, with an exception pending, if memory ran out. */
void *chb_world_make_room(chb_world *world, void *items, uint32_t count, uint32_t *capacity, size_t item_size);
/* Null, with an exception pending, if there is none. */
chb_world *chb_world_require(chb_context *cx);
world_record *chb_world_require_record(chb_context *cx, const chb_entity *entity);
/* The same, for an entity that is to get an `addition`, such as "child", and so must not be dying. */
world_record *chb_world_require_living(chb_context *cx, const chb_entity *entity, const char *addition);
/* False, with an exception pending, while no entity can be created. */
bool chb_world_check_creation(chb_world *world);
/* Without `id`, it gets the next. */
chb_entity chb_world_create_entity(chb_world *world, const chb_string *name, const uint64_t *id);
/* Moves the next id past this one, if it could come to be given out. */
bool chb_world_avoid_id(chb_world *world, uint64_t id);
void chb_world_ring_add(chb_world *world, world_ring ring, uint32_t *first, uint32_t index);
void chb_world_ring_remove(chb_world *world, world_ring ring, uint32_t *first, uint32_t index);
/* Of an entity with no parent, children or behaviours left. */
void chb_world_free_record(chb_world *world, uint32_t index);

static inline chb_entity chb_world_entity_at(const chb_world *world, uint32_t index) {
    return (chb_entity){index, index ? world->records[index].generation : 0};
}

/* In a large world, each thing that a record leads to is a cache miss. Asked for together, they take the time of one.
 */
static CHB_INLINE void chb_world_prefetch(const chb_world *world, uint32_t index) {
    const world_record *record = &world->records[index];
    CHB_PREFETCH(record->transform);
    CHB_PREFETCH(record->first_behaviour);
    if (record->first_behaviour) CHB_PREFETCH(&record->first_behaviour->stage);
    CHB_PREFETCH(&world->records[record->rings[WORLD_EVERYONE].previous].rings[WORLD_EVERYONE]);
    CHB_PREFETCH(&world->records[record->rings[WORLD_EVERYONE].next].rings[WORLD_EVERYONE]);
}

/* names.c */

/* Makes room for the name of one more record. */
bool chb_world_reserve_name(chb_world *world);
void chb_world_add_name(chb_world *world, uint32_t index, const chb_string *name);
void chb_world_remove_name(chb_world *world, uint32_t index);

/* hierarchy.c */

/* Zero after the last, and for a root. */
uint32_t chb_world_next_sibling(const chb_world *world, uint32_t index);
/* What follows `index` in the tree under `root`, parents first; zero at the end. */
uint32_t chb_world_next_in_tree(const chb_world *world, uint32_t root, uint32_t index, bool with_children);
void chb_world_leave_parent(chb_world *world, uint32_t index);

/* behaviour.c */

/* The entity takes a reference of its own. */
void chb_world_link_behaviour(chb_world *world, chb_entity entity, chb_behaviour *behaviour);
const chb_registry *chb_world_registry(chb_context *cx);
const chb_type *chb_world_find_class(chb_context *cx, const chb_string *name);
const chb_type *chb_world_require_class(chb_context *cx, const chb_string *name);
/* Raises the obstacle, if there is one. */
bool chb_world_check_class(chb_context *cx, const chb_type *type, const char *obstacle);
/* As chb_world_start, for the unstarted behaviours from `first` on. */
void chb_world_start_from(chb_world *world, uint32_t first);

/* classes.c */

/* Null if the class has none, or with an exception pending. */
const chb_scene_data *chb_world_class_template(const chb_world *world, const chb_type *type);

/* scenes.c */

/* Spawns a class's template with `root` in the place of its own. Gives the new behaviour of that class, which the
 * caller releases. */
chb_behaviour *chb_world_graft(chb_world *world, const chb_scene_data *data, chb_entity root, const chb_type *type);

/* events.c */

/* Reports a pending exception. False if it is a time-out that has to stop a script further out too. */
bool chb_world_report(chb_world *world);
/* Runs the behaviour's override of an event with no parameters, if it has one. */
void chb_world_send(chb_world *world, chb_behaviour *behaviour, const chb_function *event);
/* Runs OnEnable or OnDisable, if that is a change. */
void chb_world_switch(chb_world *world, chb_behaviour *behaviour, bool is_enabled);
/* The same, as its entity's state asks. */
void chb_world_settle(chb_world *world, chb_behaviour *behaviour);
bool chb_world_hold(chb_world *world, world_behaviours *list, chb_behaviour *behaviour);
/* Releases those from `first` on. */
void chb_world_let_go(chb_world *world, world_behaviours *list, uint32_t first);

/* Null if the behaviour's class leaves the event as it is in Behaviour. */
static inline const chb_function *chb_world_override(const chb_behaviour *behaviour, const chb_function *event) {
    const chb_function *function = behaviour->base.object.type->vtable[event->slot];
    return function == event ? NULL : function;
}

/* destruction.c */

/* Does nothing within a call. What the destructors destroy in turn waits for the next time. */
void chb_world_release_destroyed(chb_world *world);
/* Destroys every entity with no events. */
void chb_world_sweep(chb_world *world);

/* input.c */

typedef enum world_moment { WORLD_STEP, WORLD_FRAME, WORLD_BETWEEN_FRAMES } world_moment;

/* Settles which presses and releases scripts see from now on. */
void chb_world_show_input(chb_world *world, world_moment moment);

/* ticks.c */

#define WORLD_NO_PLACE UINT32_MAX

/* Gives it the next place, for which there must be room, if it overrides the event and has none. */
void chb_world_place_tick(chb_world *world, chb_behaviour *behaviour, int kind);
/* The behaviour starts out switched off. False, with an exception pending, if memory ran out. */
bool chb_world_add_ticks(chb_world *world, chb_behaviour *behaviour);
/* After a change to whether it is enabled or wants ticks. */
void chb_world_refresh_ticks(chb_world *world, chb_behaviour *behaviour);
void chb_world_remove_ticks(chb_world *world, chb_behaviour *behaviour);
void chb_world_run_ticks(chb_world *world, int kind, chb_scalar seconds);

#endif
