/* Entities by name. A bucket chains only the first entity of each name, so a million bullets cost one link. */
#include "world/state.h"

/* In a large world each link of a chain is a cache miss, and an empty bucket costs only four bytes. */
enum { BUCKETS_PER_RECORD = 4 };

static uint32_t hash_name(const chb_string *name) {
    const char *text = chb_string_text(name);
    uint32_t hash = 2166136261u;
    for (uint32_t i = 0, length = chb_string_length(name); i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619u;
    return hash ^ hash >> 15;
}

/* The link that leads to the first entity of that name, or else the zero at the end of its bucket. */
static uint32_t *find_link(chb_world *world, const chb_string *name, uint32_t hash) {
    uint32_t *link = &world->buckets[hash & (world->bucket_count - 1)];
    for (; *link; link = &world->records[*link].next_name) {
        const world_record *record = &world->records[*link];
        CHB_PREFETCH(record); /* its name is at the far end, and what a caller wants next is here */
        if (record->name_hash == hash && chb_string_equals(&record->name, name)) break;
    }
    return link;
}

/* Doubling the table divides each bucket between itself and one of the new ones. */
static void split_bucket(chb_world *world, uint32_t bucket, uint32_t old_count) {
    uint32_t index = world->buckets[bucket];
    world->buckets[bucket] = 0;
    while (index) {
        world_record *record = &world->records[index];
        uint32_t *first = &world->buckets[bucket | (record->name_hash & old_count)];
        const uint32_t next = record->next_name;
        record->next_name = *first;
        *first = index;
        index = next;
    }
}

bool chb_world_reserve_name(chb_world *world) {
    const uint32_t old_count = world->bucket_count;
    uint32_t *buckets = chb_world_make_room(world, world->buckets, world->record_count * BUCKETS_PER_RECORD,
                                            &world->bucket_count, sizeof *buckets);
    if (!buckets) return false;
    world->buckets = buckets;
    if (world->bucket_count == old_count) return true;
    chb_zero_bytes(buckets + old_count, (world->bucket_count - old_count) * sizeof *buckets);
    for (uint32_t bucket = 0; bucket < old_count; bucket++) split_bucket(world, bucket, old_count);
    return true;
}

void chb_world_add_name(chb_world *world, uint32_t index, const chb_string *name) {
    world_record *record = &world->records[index];
    record->name = chb_string_copy(name);
    record->name_hash = hash_name(name);
    record->next_name = 0;
    chb_world_ring_add(world, WORLD_NAMESAKES, find_link(world, name, record->name_hash), index);
}

void chb_world_remove_name(chb_world *world, uint32_t index) {
    world_record *record = &world->records[index];
    uint32_t *link = find_link(world, &record->name, record->name_hash);
    const uint32_t next_name = world->records[*link].next_name;
    chb_world_ring_remove(world, WORLD_NAMESAKES, link, index);
    if (*link)
        world->records[*link].next_name = next_name;
    else
        *link = next_name;
    chb_string_release(world->context, &record->name);
}

chb_entity chb_scene_find(chb_context *cx, const chb_string *name) {
    chb_world *world = cx->world;
    if (!world || !world->oldest) return (chb_entity){0};
    const uint32_t index = *find_link(world, name, hash_name(name));
    if (index) chb_world_prefetch(world, index);
    return chb_world_entity_at(world, index);
}

chb_string chb_entity_get_name(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    return record ? chb_string_copy(&record->name) : (chb_string){0};
}

void chb_entity_set_name(chb_context *cx, const chb_entity *self, const chb_string *name) {
    const world_record *record = chb_world_require_record(cx, self);
    if (!record || chb_string_equals(&record->name, name)) return;
    chb_world_remove_name(cx->world, self->index);
    chb_world_add_name(cx->world, self->index, name);
}
