/* A world's beginning and end, and requests for another scene. */
#include "world/state.h"

#include <cherub/state_part.h>

const chb_type *const chb_vector_type = &CHB_VECTOR(type);
const chb_vector chb_unit_scale = {WORLD_ONE, WORLD_ONE, WORLD_ONE};

chb_world *chb_world_create(chb_context *cx, const chb_world_desc *desc) {
    chb_world *world = chb_host_reallocate(cx, NULL, 0, sizeof *world);
    if (!world) return NULL;
    if (CHB_USES(SAVES) && !chb_state_add_part(cx, &chb_world_part))
        return chb_host_reallocate(cx, world, sizeof *world, 0), NULL;
    *world = (chb_world){.context = cx, .host = *desc, .record_count = 1, .next_id = 1, .clock.scale = CHB_SCALAR(1)};
    cx->world = world;
    chb_world_set_screen(world, CHB_DEFAULT_SCREEN_WIDTH, CHB_DEFAULT_SCREEN_HEIGHT);
    chb_random_seed(cx, cx->random_seed = desc->seed);
    return world;
}

static void free_array(chb_context *cx, void *items, uint32_t capacity, size_t item_size) {
    if (items) chb_host_reallocate(cx, items, capacity * item_size, 0);
}

void chb_world_empty(chb_world *world) {
    chb_context *cx = world->context;
    chb_world_sweep(world);
    for (uint32_t i = 0; i < world->absent.count; i++) chb_release(cx, world->absent.items[i].object);
    free_array(cx, world->absent.items, world->absent.capacity, sizeof(world_absentee));
    chb_string_release(cx, &world->request);
    chb_string_release(cx, &world->scene_name);
    free_array(cx, world->records, world->record_capacity, sizeof(world_record));
    free_array(cx, world->buckets, world->bucket_count, sizeof(uint32_t));
    for (world_ticks *ticks = world->ticks; ticks < world->ticks + WORLD_TICK_KINDS; ticks++) {
        free_array(cx, ticks->members, ticks->capacity, sizeof(chb_behaviour *));
        free_array(cx, ticks->due, ticks->due_capacity, sizeof(chb_object *));
    }
    free_array(cx, world->unstarted.items, world->unstarted.capacity, sizeof(chb_behaviour *));
    free_array(cx, world->switching.items, world->switching.capacity, sizeof(chb_behaviour *));
    *world = (chb_world){.context = cx,
                         .host = world->host,
                         .record_count = 1,
                         .drawing = world->drawing,
                         .saves = world->saves,
                         .controls = world->controls};
}

void chb_world_end(chb_world *world) {
    chb_world_empty(world);
    chb_world_free_marks(world);
    for (uint32_t i = 0; i < world->controls.count; i++)
        chb_string_release(world->context, &world->controls.items[i].name);
    free_array(world->context, world->controls.items, world->controls.capacity, sizeof(world_control));
    chb_string_release(world->context, &world->saves.to_write);
    chb_string_release(world->context, &world->saves.to_load);
    chb_string_release(world->context, &world->saves.error);
}

void chb_world_destroy(chb_world *world) {
    if (!world) return;
    chb_context *cx = world->context;
    chb_world_end(world);
    if (CHB_USES(SAVES)) chb_state_remove_part(cx, &chb_world_part);
    chb_host_reallocate(cx, world, sizeof *world, 0);
    cx->world = NULL;
}

void chb_scene_request(chb_context *cx, const chb_string *name) {
    chb_world *world = chb_world_require(cx);
    if (!world) return;
    const char *text = chb_string_text(name);
    if (world->host.has_scene && !world->host.has_scene(world->host.user, text)) {
        chb_raise_joined(cx, (const char *const[]){"There is no scene named '", text, "'", NULL});
        return;
    }
    chb_string_assign(cx, &world->request, name);
    world->has_request = true;
}

bool chb_world_take_request(chb_world *world, chb_string *name) {
    const bool had_request = world->has_request;
    *name = world->request;
    world->request = (chb_string){0};
    world->has_request = false;
    return had_request;
}
