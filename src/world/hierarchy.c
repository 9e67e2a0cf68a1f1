/* Parents, children, and the activation that passes from one to the other. No walk here recurses. */
#include "world/state.h"

uint32_t chb_world_next_sibling(const chb_world *world, uint32_t index) {
    const world_record *record = &world->records[index];
    const uint32_t next = record->rings[WORLD_SIBLINGS].next;
    return record->parent && next != world->records[record->parent].first_child ? next : 0;
}

uint32_t chb_world_next_in_tree(const chb_world *world, uint32_t root, uint32_t index, bool with_children) {
    if (with_children && world->records[index].first_child) return world->records[index].first_child;
    for (; index != root; index = world->records[index].parent) {
        const uint32_t sibling = chb_world_next_sibling(world, index);
        if (sibling) return sibling;
    }
    return 0;
}

/* A descendant has fewer steps up to `root` than the tree has entities, so the climb may stop when a walk of the tree
 * does. That keeps the test quick for a small tree under a deep parent. */
static bool is_in_tree(const chb_world *world, uint32_t root, uint32_t index) {
    for (uint32_t walked = root; index && walked; walked = chb_world_next_in_tree(world, root, walked, true)) {
        if (index == root) return true;
        index = world->records[index].parent;
    }
    return false;
}

/* False if it was right already, and so then are the entity's descendants. */
static bool inherit_activation(chb_world *world, uint32_t index) {
    world_record *record = &world->records[index];
    const bool is_active = record->is_switched_on && (!record->parent || world->records[record->parent].is_active);
    if (record->is_active == is_active) return false;
    record->is_active = is_active;
    /* Without memory the exception is pending, so that settling at once runs no script. */
    for (chb_behaviour *behaviour = record->first_behaviour; behaviour; behaviour = behaviour->next)
        if (!chb_world_hold(world, &world->switching, behaviour)) chb_world_settle(world, behaviour);
    return true;
}

/* The whole tree has its new state before the first event runs. */
static void spread_activation(chb_world *world, uint32_t root) {
    const uint32_t first = world->switching.count;
    for (uint32_t index = root; index;
         index = chb_world_next_in_tree(world, root, index, inherit_activation(world, index)))
        chb_charge(world->context, 1);
    for (uint32_t i = first; i < world->switching.count; i++) chb_world_settle(world, world->switching.items[i]);
    chb_world_let_go(world, &world->switching, first);
}

bool chb_entity_get_active(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    return record && record->is_active;
}

bool chb_entity_get_active_self(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    return record && record->is_switched_on;
}

void chb_entity_set_active(chb_context *cx, const chb_entity *self, bool active) {
    world_record *record = chb_world_require_record(cx, self);
    if (!record) return;
    record->is_switched_on = active;
    spread_activation(cx->world, self->index);
}

chb_entity chb_entity_get_parent(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    return record ? chb_world_entity_at(cx->world, record->parent) : (chb_entity){0};
}

chb_entity chb_entity_get_root(chb_context *cx, const chb_entity *self) {
    if (!chb_world_require_record(cx, self)) return (chb_entity){0};
    uint32_t root = self->index;
    for (; cx->world->records[root].parent; chb_charge(cx, 1)) root = cx->world->records[root].parent;
    return chb_world_entity_at(cx->world, root);
}

static uint64_t id_or_zero(chb_context *cx, chb_entity entity) {
    return entity.index ? chb_entity_get_id(cx, &entity) : 0;
}

uint64_t chb_entity_get_parent_id(chb_context *cx, const chb_entity *self) {
    return id_or_zero(cx, chb_entity_get_parent(cx, self));
}

uint64_t chb_entity_get_root_id(chb_context *cx, const chb_entity *self) {
    return id_or_zero(cx, chb_entity_get_root(cx, self));
}

void chb_world_leave_parent(chb_world *world, uint32_t index) {
    world_record *record = &world->records[index];
    if (!record->parent) return;
    chb_world_ring_remove(world, WORLD_SIBLINGS, &world->records[record->parent].first_child, index);
    record->parent = 0;
}

static const char *parenting_obstacle(const chb_world *world, uint32_t child, uint32_t parent) {
    if (world->records[child].is_dying) return "An entity that is being destroyed cannot change its parent";
    if (parent && world->records[parent].is_dying) return "An entity that is being destroyed cannot get a child";
    if (is_in_tree(world, child, parent)) return "An entity cannot be its own ancestor";
    return NULL;
}

void chb_entity_set_parent(chb_context *cx, const chb_entity *self, chb_entity parent) {
    world_record *record = chb_world_require_record(cx, self);
    if (!record || (parent.index && !chb_world_require_record(cx, &parent)) || record->parent == parent.index) return;
    chb_world *world = cx->world;
    const char *obstacle = parenting_obstacle(world, self->index, parent.index);
    if (obstacle) {
        chb_raise(cx, obstacle);
        return;
    }
    chb_world_leave_parent(world, self->index);
    record->parent = parent.index;
    if (parent.index) chb_world_ring_add(world, WORLD_SIBLINGS, &world->records[parent.index].first_child, self->index);
    spread_activation(world, self->index);
}
