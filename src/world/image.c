/* The world's part of a game's image. It has each list in order and no link, so whatever is read makes a sound world.
 */
#include "world/state.h"

#include <cherub/state_part.h>

enum { SWITCHED_ON = 1, ACTIVE = 2, SKIPS_TICKS = 4, ALL_SWITCHES = 7 };
enum { UNCLAIMED, CLAIMED };

/* A behaviour or component of an entity, or a member of a list. */
typedef struct item {
    struct item *next;
    chb_arrival *arrival;
    uint32_t index;
} item;

enum { TRANSFORMS, BEHAVIOURS, COMPONENTS, UNSTARTED, TICKS, LIST_COUNT = TICKS + WORLD_TICK_KINDS };

typedef struct staged_world {
    chb_world *real, rehearsal, world;
    item *lists[LIST_COUNT], **ends[LIST_COUNT];
    uint32_t counts[LIST_COUNT];
} staged_world;

static void write_entity(const chb_world *world, chb_image_writer *writer, uint32_t index) {
    const world_record *record = &world->records[index];
    chb_image_put_number(writer, index);
    chb_image_put_number(writer, record->id);
    chb_image_put_number(writer, (record->is_switched_on ? SWITCHED_ON : 0u) | (record->is_active ? ACTIVE : 0u) |
                                     (record->skips_ticks ? SKIPS_TICKS : 0u));
    chb_image_put_object(writer, record->transform);
    for (const chb_behaviour *each = record->first_behaviour; each; each = each->next)
        chb_image_put_object(writer, each);
    chb_image_put_object(writer, NULL);
    for (const chb_component *each = record->first_component; each; each = each->next)
        chb_image_put_object(writer, each);
    chb_image_put_object(writer, NULL);
}

/* Each entity comes after its parent and its elder siblings. */
static void write_descendants(const chb_world *world, chb_image_writer *writer, uint32_t root) {
    for (uint32_t index = world->records[root].first_child; index;) {
        chb_image_put_number(writer, index);
        chb_image_put_number(writer, world->records[index].parent);
        uint32_t next = world->records[index].first_child;
        for (; !next && index != root; index = world->records[index].parent)
            next = chb_world_next_sibling(world, index);
        index = next;
    }
}

static void write_names(const chb_world *world, chb_image_writer *writer) {
    for (uint32_t bucket = 0; bucket < world->bucket_count; bucket++)
        for (uint32_t first = world->buckets[bucket]; first; first = world->records[first].next_name) {
            uint32_t index = first;
            do {
                chb_image_put_number(writer, index);
                chb_image_put_value(writer, &chb_string_type, &world->records[index].name);
            } while ((index = world->records[index].rings[WORLD_NAMESAKES].next) != first);
        }
}

static void write_entities(const chb_world *world, chb_image_writer *writer) {
    chb_image_put_number(writer, world->record_count - 1);
    for (uint32_t i = 1; i < world->record_count; i++) chb_image_put_number(writer, world->records[i].generation);
    CHB_EACH_ENTITY (entity, world) write_entity(world, writer, entity.index);
    chb_image_put_number(writer, 0);
    write_names(world, writer);
    CHB_EACH_ENTITY (entity, world)
        if (!world->records[entity.index].parent) write_descendants(world, writer, entity.index);
    chb_image_put_number(writer, 0);
    for (uint32_t index = world->first_free; index; index = world->records[index].next_in_line)
        chb_image_put_number(writer, index);
    chb_image_put_number(writer, 0);
}

static void write_list(chb_image_writer *writer, chb_behaviour *const *members, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (members[i]) chb_image_put_object(writer, members[i]);
    chb_image_put_object(writer, NULL);
}

static void write_world(chb_context *cx, chb_image_writer *writer) {
    const chb_world *world = cx->world;
    chb_image_put_value(writer, &chb_clock_type, &world->clock);
    chb_image_put_number(writer, world->next_id);
    chb_image_put_number(writer, world->scene_id);
    chb_image_put_number(writer, world->saves.load_count);
    chb_image_put_value(writer, &chb_string_type, &world->scene_name);
    chb_image_put_number(writer, world->has_request);
    chb_image_put_value(writer, &chb_string_type, &world->request);
    write_entities(world, writer);
    for (uint32_t i = 0; i < world->absent.count; i++) {
        const world_absentee *each = &world->absent.items[i];
        if (!chb_image_is_live(writer) || !chb_entity_get_valid(cx, &each->entity)) continue;
        chb_image_put_number(writer, each->entity.index);
        chb_image_put_number(writer, each->is_component);
        chb_image_put_object(writer, each->object);
    }
    chb_image_put_number(writer, 0);
    write_list(writer, world->unstarted.items, world->unstarted.count);
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++)
        write_list(writer, world->ticks[kind].members, world->ticks[kind].count);
}

static void add_item(chb_image_reader *reader, staged_world *staged, int list, chb_arrival *arrival, uint32_t index) {
    item *added = chb_image_allocate(reader, 1, sizeof *added);
    if (!added) return;
    *added = (item){NULL, arrival, index};
    *(staged->ends[list] ? staged->ends[list] : &staged->lists[list]) = added;
    staged->ends[list] = &added->next;
    staged->counts[list]++;
}

static const chb_type *class_of(int list) {
    return list == TRANSFORMS ? &chb_transform_type : list == BEHAVIOURS ? &chb_behaviour_type : &chb_component_type;
}

/* One whose class is gone, or has another parent now, waits beside the entity in case that changes back. */
static void claim(chb_image_reader *reader, staged_world *staged, int list, chb_arrival *arrival, uint32_t index) {
    if (chb_arrival_is_a(arrival, class_of(list))) {
        if (!chb_image_require(reader, arrival->mark == UNCLAIMED)) return;
        arrival->mark = CLAIMED;
        add_item(reader, staged, list, arrival, index);
        return;
    }
    chb_world *world = &staged->world;
    if (!chb_image_require(reader, arrival && list != TRANSFORMS) || !arrival->object) return;
    world_absentee *items =
        chb_world_make_room(world, world->absent.items, world->absent.count, &world->absent.capacity, sizeof *items);
    if (!items) return;
    world->absent.items = items;
    items[world->absent.count++] =
        (world_absentee){arrival->object, chb_world_entity_at(world, index), list == COMPONENTS};
    chb_retain(arrival->object);
    chb_image_note_once(reader, arrival,
                        (const char *const[]){"the class '", arrival->type->name, "' no longer extends ",
                                              class_of(list)->name, ", so it was taken off its entities", NULL});
}

/* While it is read, a record's `way_down` says how far it has come. */
typedef enum progress { UNUSED, FREE, CREATED, NAMED } progress;

static uint32_t get_index(chb_image_reader *reader, const chb_world *world, progress wanted) {
    const uint32_t index = (uint32_t)chb_image_get_number(reader, world->record_count - 1);
    return index && chb_image_require(reader, world->records[index].way_down == wanted) ? index : 0;
}

static void read_entity(chb_image_reader *reader, staged_world *staged, uint32_t index) {
    chb_world *world = &staged->world;
    world_record *record = &world->records[index];
    record->way_down = CREATED;
    record->id = chb_image_get_number(reader, UINT64_MAX);
    const uint64_t switches = chb_image_get_number(reader, ALL_SWITCHES);
    record->is_switched_on = switches & SWITCHED_ON;
    record->is_active = switches & ACTIVE;
    record->skips_ticks = switches & SKIPS_TICKS;
    chb_image_require(reader, record->generation != UINT32_MAX);
    chb_world_ring_add(world, WORLD_EVERYONE, &world->oldest, index);
    claim(reader, staged, TRANSFORMS, chb_image_get_object(reader), index);
    for (int list = BEHAVIOURS; list <= COMPONENTS; list++)
        for (chb_arrival *arrival; (arrival = chb_image_get_object(reader));)
            claim(reader, staged, list, arrival, index);
}

static void read_records(chb_image_reader *reader, chb_world *world) {
    for (uint32_t count = chb_image_get_count(reader); count && !world->context->failed; count--) {
        world_record *records =
            chb_world_make_room(world, world->records, world->record_count, &world->record_capacity, sizeof *records);
        if (!records) return;
        world->records = records;
        if (!chb_world_reserve_name(world)) return;
        records[world->record_count++] =
            (world_record){.generation = (uint32_t)chb_image_get_number(reader, UINT32_MAX)};
    }
}

static void read_names(chb_image_reader *reader, chb_world *world, uint32_t count) {
    chb_string name = {0};
    for (uint32_t index; count--;) {
        if (!chb_image_require(reader, (index = get_index(reader, world, CREATED)) != 0)) break;
        chb_image_get_value(reader, &chb_string_type, &name);
        chb_world_add_name(world, index, &name);
        world->records[index].way_down = NAMED;
    }
    chb_string_release(world->context, &name);
}

/* No cycle can form, since only an entity with no children gets a parent. */
static void read_hierarchy(chb_image_reader *reader, chb_world *world) {
    for (uint32_t index; (index = get_index(reader, world, NAMED));) {
        world_record *record = &world->records[index];
        const uint32_t parent = get_index(reader, world, NAMED);
        if (!chb_image_require(reader, parent && parent != index && !record->parent && !record->first_child)) return;
        record->parent = parent;
        chb_world_ring_add(world, WORLD_SIBLINGS, &world->records[parent].first_child, index);
    }
}

static void read_entities(chb_image_reader *reader, staged_world *staged) {
    chb_world *world = &staged->world;
    read_records(reader, world);
    for (uint32_t index; (index = get_index(reader, world, UNUSED));) read_entity(reader, staged, index);
    read_names(reader, world, staged->counts[TRANSFORMS]);
    read_hierarchy(reader, world);
    for (uint32_t index, *end = &world->first_free; (index = get_index(reader, world, UNUSED));) {
        world->records[index].way_down = FREE;
        *end = index;
        end = &world->records[index].next_in_line;
    }
    for (uint32_t index; (index = get_index(reader, world, NAMED));) {
        const int list = chb_image_get_number(reader, 1) ? COMPONENTS : BEHAVIOURS;
        claim(reader, staged, list, chb_image_get_object(reader), index);
    }
}

static void read_world(chb_context *cx, chb_image_reader *reader, void *staging) {
    staged_world *staged = staging;
    chb_world *world = &staged->world;
    *world = (chb_world){.context = cx, .record_count = 1, .clock.scale = CHB_SCALAR(1)};
    chb_image_get_value(reader, &chb_clock_type, &world->clock);
    chb_image_require(reader, chb_clock_is_valid(&world->clock));
    world->next_id = chb_image_get_number(reader, UINT64_MAX);
    world->scene_id = (uint32_t)chb_image_get_number(reader, UINT32_MAX);
    world->saves.load_count = (uint32_t)chb_image_get_number(reader, UINT32_MAX);
    chb_image_get_value(reader, &chb_string_type, &world->scene_name);
    world->has_request = chb_image_get_number(reader, 1);
    chb_image_get_value(reader, &chb_string_type, &world->request);
    read_entities(reader, staged);
    for (int list = UNSTARTED; list < LIST_COUNT; list++)
        for (chb_arrival *arrival; (arrival = chb_image_get_object(reader));)
            if (chb_arrival_is_a(arrival, &chb_behaviour_type) && arrival->mark == CLAIMED)
                add_item(reader, staged, list, arrival, 0);
}

static void *reserve(chb_world *world, void *items, uint32_t count, uint32_t *capacity) {
    while (*capacity < count && !world->context->failed) {
        void *grown = chb_world_make_room(world, items, *capacity, capacity, sizeof(void *));
        if (grown) items = grown;
    }
    return items;
}

/* What was last drawn stays on the screen, but a constant's text ends with its module. */
static void copy_drawn_texts(chb_context *cx, const world_drawing *drawing) {
    for (int list = MARKS_OF_STEP; list <= MARKS_OF_FRAME; list++)
        for (uint32_t i = 0; i < drawing->lists[list].count; i++) {
            chb_string *text = &drawing->lists[list].items[i].text;
            if (chb_string_form(text) != CHB_STRING_CONSTANT) continue;
            const chb_string copy = chb_string_from_bytes(cx, chb_string_text(text), chb_string_length(text));
            if (!cx->failed) *text = copy;
        }
}

static void check_world(chb_context *cx, chb_image_reader *reader, void *staging) {
    staged_world *staged = staging;
    chb_world *world = &staged->world;
    copy_drawn_texts(cx, &staged->real->drawing);
    for (const item *each = staged->lists[BEHAVIOURS]; each; each = each->next) {
        const uint8_t stage = ((const chb_behaviour *)each->arrival->content)->stage;
        chb_image_require(reader, stage < CHB_BEHAVIOUR_DESTROYED);
    }
    for (world_ticks *ticks = world->ticks; ticks < world->ticks + WORLD_TICK_KINDS; ticks++) {
        ticks->members = reserve(world, ticks->members, staged->counts[BEHAVIOURS], &ticks->capacity);
        ticks->due = reserve(world, ticks->due, staged->counts[BEHAVIOURS], &ticks->due_capacity);
    }
    world->unstarted.items =
        reserve(world, world->unstarted.items, staged->counts[UNSTARTED], &world->unstarted.capacity);
}

/* Its entities have a generation that no real one reaches, so a handle that outlives the rehearsal is invalid. */
static void rehearse_world(chb_context *cx, void *staging, bool begins) {
    staged_world *staged = staging;
    if (!begins) {
        chb_world_end(cx->world);
        cx->world = staged->real;
        return;
    }
    staged->real = cx->world;
    staged->rehearsal =
        (chb_world){.context = cx, .record_count = 1, .next_id = 1, .clock = cx->world->clock, .is_rehearsal = true};
    staged->rehearsal.host.registry = cx->world->host.registry;
    chb_world_set_screen(&staged->rehearsal, cx->world->drawing.width, cx->world->drawing.height);
    cx->world = &staged->rehearsal;
}

static void clear_world(chb_context *cx) { chb_world_empty(cx->world); }

static void forget_links(const chb_arrival *arrival) {
    if (chb_arrival_is_a(arrival, &chb_behaviour_type)) {
        chb_behaviour *behaviour = (chb_behaviour *)arrival->object;
        behaviour->next = NULL;
        behaviour->entity_index = 0;
        for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) behaviour->tick_places[kind] = WORLD_NO_PLACE;
        if (arrival->mark == UNCLAIMED && behaviour->stage != CHB_BEHAVIOUR_LOOSE)
            behaviour->stage = CHB_BEHAVIOUR_DESTROYED;
    } else if (chb_arrival_is_a(arrival, &chb_component_type)) {
        ((chb_component *)arrival->object)->next = NULL;
    } else if (arrival->type == &chb_transform_type) {
        ((chb_transform *)arrival->object)->entity_index = 0;
    }
}

static void link_entities(chb_world *world, const staged_world *staged) {
    for (const item *each = staged->lists[TRANSFORMS]; each; each = each->next) {
        chb_retain(each->arrival->object);
        world->records[each->index].transform = (chb_transform *)each->arrival->object;
        world->records[each->index].transform->entity_index = each->index;
    }
    for (const item *each = staged->lists[BEHAVIOURS]; each; each = each->next) {
        chb_behaviour *behaviour = (chb_behaviour *)each->arrival->object;
        const world_record *record = &world->records[each->index];
        uint8_t stage = behaviour->stage;
        /* One that comes back may have missed a SetActive, or have lost its stage with its parent. */
        if (stage != CHB_BEHAVIOUR_STARTING) stage = record->is_active ? CHB_BEHAVIOUR_ENABLED : CHB_BEHAVIOUR_DISABLED;
        chb_world_link_behaviour(world, chb_world_entity_at(world, each->index), behaviour);
        behaviour->stage = stage;
    }
    for (const item *each = staged->lists[COMPONENTS]; each; each = each->next) {
        chb_component *component = (chb_component *)each->arrival->object;
        chb_component **link = &world->records[each->index].first_component;
        while (*link) link = &(*link)->next;
        component->owner = chb_world_entity_at(world, each->index);
        chb_retain(&(*link = component)->base.object);
    }
}

/* A behaviour whose class has only now got the event goes last. */
static void link_ticks(chb_world *world, const staged_world *staged) {
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) {
        const item *const lists[] = {staged->lists[TICKS + kind], staged->lists[BEHAVIOURS]};
        for (size_t i = 0; i < CHB_COUNT(lists); i++)
            for (const item *each = lists[i]; each; each = each->next)
                chb_world_place_tick(world, (chb_behaviour *)each->arrival->object, kind);
    }
    for (const item *each = staged->lists[BEHAVIOURS]; each; each = each->next)
        chb_world_refresh_ticks(world, (chb_behaviour *)each->arrival->object);
    for (const item *each = staged->lists[UNSTARTED]; each; each = each->next)
        chb_world_hold(world, &world->unstarted, (chb_behaviour *)each->arrival->object);
}

static void commit_world(chb_context *cx, chb_image_reader *reader, void *staging) {
    staged_world *staged = staging;
    chb_world *world = cx->world;
    staged->world.host = world->host;
    staged->world.drawing = world->drawing;
    /* So that the count after a load differs from any copy of it in the save, which may be from another run. */
    if (world->saves.load_count < staged->world.saves.load_count)
        world->saves.load_count = staged->world.saves.load_count;
    world->saves.load_count += !chb_image_is_reload(reader);
    staged->world.saves = world->saves;
    staged->world.controls = world->controls; /* the keys that are down now, whichever were at the save */
    *world = staged->world;
    staged->world.context = NULL;
    uint32_t count;
    const chb_arrival *arrivals = chb_image_arrivals(reader, &count);
    for (uint32_t i = 0; i < count; i++) forget_links(&arrivals[i]);
    link_entities(world, staged);
    link_ticks(world, staged);
}

static void discard_world(chb_context *cx, void *staging) {
    chb_world *world = &((staged_world *)staging)->world;
    if (!world->context) return;
    for (uint32_t i = 1; i < world->record_count; i++) chb_string_release(cx, &world->records[i].name);
    world->oldest = 0;
    chb_world_empty(world);
}

#define HIDDEN(class, member, member_type)                                         \
    {                                                                              \
        .name = "#" #member, .owner = &chb_##class##_type, .type = &(member_type), \
        .offset = offsetof(chb_##class, member)                                    \
    }

static const chb_field hidden_fields[] = {
    HIDDEN(transform, position, CHB_VECTOR(type)), HIDDEN(transform, rotation, CHB_VECTOR(type)),
    HIDDEN(transform, scale, CHB_VECTOR(type)),    HIDDEN(behaviour, skips_ticks, chb_bool_type),
    HIDDEN(behaviour, stage, chb_uint8_type),      HIDDEN(component, owner, chb_entity_type)};

const chb_state_part chb_world_part = {.name = "world of " WORLD_SCALAR_NAME,
                                       .staged_size = sizeof(staged_world),
                                       .hidden_fields = hidden_fields,
                                       .hidden_field_count = CHB_COUNT(hidden_fields),
                                       .write = write_world,
                                       .read = read_world,
                                       .rehearse = rehearse_world,
                                       .check = check_world,
                                       .clear = clear_world,
                                       .commit = commit_world,
                                       .discard = discard_world};
