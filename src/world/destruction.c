/* Destroying entities, which an event of any of them may ask for again at any moment.
 *
 * One Destroy first marks its whole tree as dying. From then on those entities keep their behaviours and parents and
 * get no new ones, and a Destroy from within an event leaves them to the call that marked them. */
#include "world/state.h"

/* The first entity from `index` on, among its siblings, that is not dying. */
static uint32_t skip_dying(const chb_world *world, uint32_t index) {
    while (index && world->records[index].is_dying) index = chb_world_next_sibling(world, index);
    return index;
}

static uint32_t first_leaf(const chb_world *world, uint32_t index) {
    for (uint32_t child; (child = skip_dying(world, world->records[index].first_child));) index = child;
    return index;
}

/* Lines the tree up, children first, and gives the first in line. */
static uint32_t mark_tree(chb_world *world, uint32_t root) {
    const uint32_t first = first_leaf(world, root);
    for (uint32_t index = first; index; index = world->records[index].next_in_line) {
        world_record *record = &world->records[index];
        record->is_dying = true;
        const uint32_t sibling = index == root ? 0 : skip_dying(world, chb_world_next_sibling(world, index));
        record->next_in_line = index == root ? 0 : sibling ? first_leaf(world, sibling) : record->parent;
    }
    return first;
}

static void send_last_events(chb_world *world, uint32_t index) {
    chb_behaviour *first = world->records[index].first_behaviour;
    for (chb_behaviour *behaviour = first; behaviour; behaviour = behaviour->next)
        chb_world_switch(world, behaviour, false);
    for (chb_behaviour *behaviour = first; behaviour; behaviour = behaviour->next)
        chb_world_send(world, behaviour, &chb_behaviour_OnDestroy_function);
}

/* No script runs. */
static void dismantle(chb_world *world, uint32_t index) {
    world_record *record = &world->records[index];
    chb_behaviour **end = world->first_destroyed ? world->destroyed_end : &world->first_destroyed;
    for (*end = record->first_behaviour; *end; end = &(*end)->next) {
        (*end)->stage = CHB_BEHAVIOUR_DESTROYED;
        chb_world_remove_ticks(world, *end);
        if (CHB_USES(TASKS)) chb_tasks_retire(world->context, &(*end)->base.object);
    }
    world->destroyed_end = end;
    for (chb_component *component = record->first_component, *next; component; component = next) {
        next = component->next;
        component->next = world->first_destroyed_component;
        world->first_destroyed_component = component;
    }
    world->has_destroyed = world->batch.is_interrupted = true;
    /* Any child that is left belongs to a Destroy further out. */
    while (record->first_child) chb_world_leave_parent(world, record->first_child);
    chb_world_leave_parent(world, index);
    chb_world_free_record(world, index);
}

void chb_world_release_destroyed(chb_world *world) {
    if (world->context->call_depth) return;
    chb_behaviour *behaviour = world->first_destroyed;
    chb_component *component = world->first_destroyed_component;
    world->first_destroyed = NULL;
    world->first_destroyed_component = NULL;
    world->has_destroyed = false;
    if (CHB_USES(TASKS)) chb_tasks_release_ended(world->context);
    for (chb_behaviour *next; behaviour; behaviour = next) {
        next = behaviour->next;
        behaviour->next = NULL;
        chb_release(world->context, &behaviour->base.object);
    }
    for (chb_component *next; component; component = next) {
        next = component->next;
        component->next = NULL;
        chb_release(world->context, &component->base.object);
    }
}

static void destroy_tree(chb_world *world, uint32_t root) {
    chb_world_prefetch(world, root);
    const uint32_t first = mark_tree(world, root);
    for (uint32_t index = first; index; index = world->records[index].next_in_line) send_last_events(world, index);
    for (uint32_t index = first, next; index; index = next) {
        next = world->records[index].next_in_line;
        dismantle(world, index);
    }
    chb_world_release_destroyed(world);
}

void chb_entity_destroy(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    if (record && !record->is_dying) destroy_tree(cx->world, self->index);
}

static void destroy_oldest_tree(chb_world *world) {
    uint32_t root = world->oldest;
    while (world->records[root].parent) root = world->records[root].parent;
    destroy_tree(world, root);
}

void chb_world_sweep(chb_world *world) {
    world->is_sweeping = true;
    while (world->oldest) destroy_oldest_tree(world);
    chb_world_let_go(world, &world->unstarted, 0);
    chb_world_release_destroyed(world);
    world->is_sweeping = false;
}

/* An OnDestroy may leave debris whose OnDestroy does the same, so only the entities of now get their events. */
void chb_world_clear(chb_world *world) {
    CHB_EACH_ENTITY (entity, world) world->records[entity.index].is_leaving = true;
    while (world->oldest && world->records[world->oldest].is_leaving) destroy_oldest_tree(world);
    chb_world_sweep(world);
}
