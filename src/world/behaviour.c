/* Putting behaviours on entities, and finding them there. */
#include "world/state.h"

#include <cherub/engine.h>

const char *chb_behaviour_obstacle(const chb_type *type) {
    return chb_type_is_a(type, &chb_behaviour_type) ? chb_class_obstacle(type) : "does not extend Behaviour";
}

const chb_registry *chb_world_registry(chb_context *cx) {
    const chb_registry *registry = cx->world ? cx->world->host.registry : NULL;
    return !registry && cx->engine ? chb_engine_registry(cx->engine) : registry;
}

const chb_type *chb_world_find_class(chb_context *cx, const chb_string *name) {
    const chb_registry *registry = chb_world_registry(cx);
    return registry ? chb_registry_resolve_type(registry, chb_string_text(name), chb_string_length(name)) : NULL;
}

const chb_type *chb_world_require_class(chb_context *cx, const chb_string *name) {
    const chb_type *type = chb_world_find_class(cx, name);
    if (!type)
        chb_raise_joined(cx, (const char *const[]){"There is no class named '", chb_string_text(name), "'", NULL});
    return type;
}

bool chb_world_check_class(chb_context *cx, const chb_type *type, const char *obstacle) {
    if (obstacle) chb_raise_joined(cx, (const char *const[]){"The class '", type->name, "' ", obstacle, NULL});
    return !obstacle;
}

static world_record *require_living(chb_context *cx, const chb_entity *entity) {
    return chb_world_require_living(cx, entity, "behaviour");
}

void chb_world_link_behaviour(chb_world *world, chb_entity entity, chb_behaviour *behaviour) {
    world_record *record = &world->records[entity.index];
    chb_transform *earlier = behaviour->transform;
    chb_retain(&behaviour->base.object);
    chb_retain(&record->transform->base.object);
    behaviour->entity = entity;
    behaviour->entity_index = entity.index;
    behaviour->transform = record->transform;
    behaviour->stage = CHB_BEHAVIOUR_STARTING;
    *(record->last_behaviour ? &record->last_behaviour->next : &record->first_behaviour) = behaviour;
    record->last_behaviour = behaviour;
    chb_release(world->context, (chb_object *)earlier);
}

/* With a reference for the caller. */
static chb_behaviour *create_on(chb_context *cx, chb_entity entity, const chb_type *type) {
    if (!require_living(cx, &entity) || !chb_world_check_class(cx, type, chb_behaviour_obstacle(type))) return NULL;
    chb_behaviour *behaviour = (chb_behaviour *)chb_owner_create(cx, type);
    /* The constructor may have destroyed the entity. */
    world_record *record = behaviour ? require_living(cx, &entity) : NULL;
    if (!record || !chb_world_add_ticks(cx->world, behaviour)) {
        if (CHB_USES(TASKS) && behaviour) chb_tasks_retire(cx, &behaviour->base.object);
        chb_release(cx, (chb_object *)behaviour);
        return NULL;
    }
    chb_world_link_behaviour(cx->world, entity, behaviour);
    return behaviour;
}

static void start(chb_world *world, chb_behaviour *behaviour) {
    if (behaviour->stage == CHB_BEHAVIOUR_STARTING) chb_world_send(world, behaviour, &chb_behaviour_Start_function);
}

static void finish_starting(chb_world *world, chb_behaviour *behaviour) {
    if (behaviour->stage == CHB_BEHAVIOUR_STARTING) behaviour->stage = CHB_BEHAVIOUR_DISABLED;
    chb_world_settle(world, behaviour);
}

chb_behaviour *chb_entity_attach(chb_context *cx, const chb_entity *self, const chb_type *type) {
    chb_behaviour *behaviour = create_on(cx, *self, type);
    const bool is_held = behaviour && chb_world_hold(cx->world, &cx->world->unstarted, behaviour);
    chb_release(cx, (chb_object *)behaviour);
    return is_held ? behaviour : NULL;
}

void chb_world_start_from(chb_world *world, uint32_t first) {
    world_behaviours *list = &world->unstarted;
    for (uint32_t begin = first, end; begin < list->count; begin = end) {
        end = list->count;
        for (uint32_t i = begin; i < end; i++) start(world, list->items[i]);
        for (uint32_t i = begin; i < end; i++) finish_starting(world, list->items[i]);
    }
    chb_world_let_go(world, list, first);
    chb_world_release_destroyed(world);
}

void chb_world_start(chb_world *world) { chb_world_start_from(world, 0); }

chb_behaviour *chb_entity_add_script(chb_context *cx, const chb_entity *self, const chb_string *name) {
    if (!require_living(cx, self)) return NULL;
    chb_world *world = cx->world;
    const chb_type *type = chb_world_require_class(cx, name);
    const chb_scene_data *carried = type ? chb_world_class_template(world, type) : NULL;
    if (carried) return chb_world_graft(world, carried, *self, type);
    chb_behaviour *behaviour = cx->failed ? NULL : create_on(cx, *self, type);
    if (!behaviour) return NULL;
    start(world, behaviour);
    finish_starting(world, behaviour);
    return behaviour;
}

chb_behaviour *chb_entity_find_behaviour(chb_context *cx, const chb_entity *self, const chb_type *type) {
    const world_record *record = chb_world_require_record(cx, self);
    chb_behaviour *behaviour = record && type ? record->first_behaviour : NULL;
    while (behaviour && !chb_object_cast(&behaviour->base.object, type)) behaviour = behaviour->next;
    return behaviour;
}

chb_behaviour *chb_entity_get_script(chb_context *cx, const chb_entity *self, const chb_string *name) {
    return chb_entity_find_behaviour(cx, self, chb_world_find_class(cx, name));
}
