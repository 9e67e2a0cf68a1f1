/* The table of entities, and the handles into it. */
#include "world/state.h"

enum { FIRST_CAPACITY = 16, MAX_CAPACITY = 1 << 30 };

/* Far more entities than one scene will ever create. */
#define MOST_IDS_GIVEN ((uint64_t)1 << 40)

void *chb_world_make_room(chb_world *world, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    const uint32_t wanted = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    const bool fits = wanted <= MAX_CAPACITY && wanted <= SIZE_MAX / item_size;
    void *grown = fits ? chb_host_reallocate(world->context, items, *capacity * item_size, wanted * item_size) : NULL;
    if (grown)
        *capacity = wanted;
    else
        chb_raise_fault(world->context, CHB_FAULT_MEMORY);
    return grown;
}

chb_world *chb_world_require(chb_context *cx) {
    if (!cx->world) chb_raise(cx, "There is no world");
    return cx->world;
}

bool chb_entity_get_valid(chb_context *cx, const chb_entity *self) {
    const chb_world *world = cx->world;
    return world && self->index && self->index < world->record_count &&
           world->records[self->index].generation == self->generation;
}

world_record *chb_world_require_record(chb_context *cx, const chb_entity *entity) {
    if (CHB_LIKELY(chb_entity_get_valid(cx, entity))) return &cx->world->records[entity->index];
    chb_raise(cx, entity->index ? "The entity was destroyed" : "The entity is not set");
    return NULL;
}

world_record *chb_world_require_living(chb_context *cx, const chb_entity *entity, const char *addition) {
    world_record *record = chb_world_require_record(cx, entity);
    if (!record || !record->is_dying) return record;
    chb_raise_joined(cx, (const char *const[]){"An entity that is being destroyed cannot get a ", addition, NULL});
    return NULL;
}

void chb_world_ring_add(chb_world *world, world_ring ring, uint32_t *first, uint32_t index) {
    world_record *records = world->records;
    if (!*first) *first = records[index].rings[ring].previous = index;
    const uint32_t last = records[*first].rings[ring].previous;
    records[index].rings[ring].previous = last;
    records[index].rings[ring].next = *first;
    records[last].rings[ring].next = records[*first].rings[ring].previous = index;
}

void chb_world_ring_remove(chb_world *world, world_ring ring, uint32_t *first, uint32_t index) {
    world_record *records = world->records;
    const uint32_t previous = records[index].rings[ring].previous, next = records[index].rings[ring].next;
    records[previous].rings[ring].next = next;
    records[next].rings[ring].previous = previous;
    if (*first == index) *first = next == index ? 0 : next;
}

bool chb_world_check_creation(chb_world *world) {
    if (world->is_sweeping)
        chb_raise(world->context, "A destructor cannot create an entity while the scene is being cleared");
    return !world->is_sweeping;
}

static bool reserve_record(chb_world *world) {
    if (!chb_world_check_creation(world)) return false;
    if (world->first_free) return true;
    world_record *records =
        chb_world_make_room(world, world->records, world->record_count, &world->record_capacity, sizeof *records);
    if (!records) return false;
    world->records = records;
    if (!chb_world_reserve_name(world)) return false;
    world->first_free = world->record_count++;
    records[world->first_free] = (world_record){.generation = world->is_rehearsal ? UINT32_MAX - 1 : 1};
    return true;
}

chb_entity chb_world_create_entity(chb_world *world, const chb_string *name, const uint64_t *id) {
    chb_context *cx = world->context;
    chb_transform *transform = (chb_transform *)chb_object_new(cx, &chb_transform_type);
    if (!transform || !reserve_record(world)) {
        chb_release(cx, (chb_object *)transform);
        return (chb_entity){0};
    }
    const uint32_t index = world->first_free;
    world_record *record = &world->records[index];
    world->first_free = record->next_in_line;
    *record = (world_record){
        .transform = transform, .generation = record->generation, .is_switched_on = true, .is_active = true};
    record->id = id ? *id : world->next_id++;
    transform->base.context = cx;
    transform->entity_index = index;
    transform->scale = chb_unit_scale;
    chb_world_ring_add(world, WORLD_EVERYONE, &world->oldest, index);
    chb_world_add_name(world, index, name);
    return chb_world_entity_at(world, index);
}

chb_entity chb_scene_create_entity(chb_context *cx, const chb_string *name) {
    return chb_world_require(cx) ? chb_world_create_entity(cx->world, name, NULL) : (chb_entity){0};
}

void chb_world_free_record(chb_world *world, uint32_t index) {
    world_record *record = &world->records[index];
    chb_world_remove_name(world, index);
    chb_world_ring_remove(world, WORLD_EVERYONE, &world->oldest, index);
    record->transform->entity_index = 0;
    chb_release(world->context, &record->transform->base.object);
    record->transform = NULL;
    /* A record that has used up its generations is retired, so that no old handle can ever be valid again. */
    if (++record->generation == UINT32_MAX) return;
    record->next_in_line = world->first_free;
    world->first_free = index;
}

chb_entity chb_world_next_entity(const chb_world *world, chb_entity previous) {
    if (!previous.index) return chb_world_entity_at(world, world->oldest);
    if (!chb_entity_get_valid(world->context, &previous)) return (chb_entity){0};
    const uint32_t next = world->records[previous.index].rings[WORLD_EVERYONE].next;
    return chb_world_entity_at(world, next == world->oldest ? 0 : next);
}

chb_transform *chb_entity_get_transform(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    return record ? record->transform : NULL;
}

chb_entity chb_transform_get_entity(chb_context *cx, const chb_transform *self) {
    return chb_transform_check(cx, self) ? chb_world_entity_at(cx->world, self->entity_index) : (chb_entity){0};
}

uint64_t chb_entity_get_id(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    return record ? record->id : 0;
}

uint32_t chb_entity_get_scene_id(chb_context *cx, const chb_entity *self) {
    return chb_world_require_record(cx, self) ? cx->world->scene_id : 0;
}

bool chb_world_avoid_id(chb_world *world, uint64_t id) {
    const bool is_near = id >= world->next_id && id - world->next_id < MOST_IDS_GIVEN;
    if (is_near) world->next_id = id + 1;
    return is_near;
}
