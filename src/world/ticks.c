/* The events of each step and frame. */
#include "world/state.h"

#define NO_PLACE UINT32_MAX
#define LOOK_AHEAD 32

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

static const chb_function *override_of(const chb_behaviour *behaviour, int kind) {
    return chb_world_override(behaviour, kind == WORLD_UPDATE ? &chb_behaviour_Update_function
                                                              : &chb_behaviour_FrameUpdate_function);
}

bool chb_world_add_ticks(chb_world *world, chb_behaviour *behaviour) {
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) behaviour->tick_places[kind] = NO_PLACE;
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) {
        if (!override_of(behaviour, kind)) continue;
        world_ticks *ticks = &world->ticks[kind];
        world_tick *items = chb_world_make_room(world, ticks->items, ticks->count, &ticks->capacity, sizeof *items);
        if (!items) {
            chb_world_remove_ticks(world, behaviour);
            return false;
        }
        ticks->items = items;
        behaviour->tick_places[kind] = ticks->count;
        items[ticks->count++] = (world_tick){NULL, behaviour};
    }
    return true;
}

void chb_world_refresh_ticks(chb_world *world, chb_behaviour *behaviour) {
    const bool is_enabled = behaviour->stage == CHB_BEHAVIOUR_ENABLED && !behaviour->skips_ticks &&
                            !world->records[behaviour->entity_index].skips_ticks;
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) {
        const uint32_t place = behaviour->tick_places[kind];
        if (place != NO_PLACE)
            world->ticks[kind].items[place].function = is_enabled ? override_of(behaviour, kind) : NULL;
    }
}

void chb_world_remove_ticks(chb_world *world, chb_behaviour *behaviour) {
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) {
        const uint32_t place = behaviour->tick_places[kind];
        if (place == NO_PLACE) continue;
        world->ticks[kind].items[place] = (world_tick){0};
        world->ticks[kind].hole_count++;
        behaviour->tick_places[kind] = NO_PLACE;
    }
}

void chb_behaviour_set_wants_tick(chb_context *cx, chb_behaviour *self, bool wants_tick) {
    self->skips_ticks = !wants_tick;
    if (self->stage == CHB_BEHAVIOUR_ENABLED) chb_world_refresh_ticks(cx->world, self);
}

bool chb_entity_get_wants_tick(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    return record && !record->skips_ticks;
}

void chb_entity_set_wants_tick(chb_context *cx, const chb_entity *self, bool wants_tick) {
    world_record *record = chb_world_require_record(cx, self);
    if (!record) return;
    record->skips_ticks = !wants_tick;
    for (chb_behaviour *each = record->first_behaviour; each; each = each->next)
        chb_world_refresh_ticks(cx->world, each);
}

/* Waiting for a quarter of holes spreads the cost evenly over the removals. */
static void close_holes(world_ticks *ticks, int kind) {
    if (ticks->hole_count <= ticks->count / 4) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ticks->count; i++) {
        const world_tick tick = ticks->items[i];
        if (!tick.behaviour) continue;
        tick.behaviour->tick_places[kind] = kept;
        ticks->items[kept++] = tick;
    }
    ticks->count = kept;
    ticks->hole_count = 0;
}

/* Entering the function's module here spares each call from doing so. */
static void run_tick(chb_world *world, world_tick tick, chb_slot *arguments) {
    chb_context *cx = world->context;
    if (CHB_UNLIKELY(cx->module != tick.function->module)) {
        cx->module = tick.function->module;
        cx->globals = chb_module_globals(cx, cx->module);
    }
    arguments[0].object = &tick.behaviour->base.object;
    chb_slot unused;
    chb_enter(cx);
    tick.function->invoke(cx, tick.function, arguments, &unused);
    chb_leave(cx);
    if (CHB_UNLIKELY(cx->failed)) chb_report_exception(cx);
    if (CHB_UNLIKELY(world->has_destroyed)) chb_world_release_destroyed(world);
}

/* A behaviour that is added meanwhile waits for the next round. */
void chb_world_run_ticks(chb_world *world, int kind, chb_scalar seconds) {
    close_holes(&world->ticks[kind], kind);
    chb_context *cx = world->context;
    const chb_module *outer_module = cx->module;
    struct chb_globals *outer_globals = cx->globals;
    const world_ticks *ticks = &world->ticks[kind];
    chb_slot arguments[2] = {{0}, WORLD_SCALAR_SLOT(seconds)};
    for (uint32_t i = 0, count = ticks->count; i < count; i++) {
        const world_tick *tick = &ticks->items[i];
        if (!tick->function) continue;
        /* A behaviour and its transform are two cache misses, one behind the other, so both are asked for early. */
        if (i + LOOK_AHEAD < count) {
            if (tick[LOOK_AHEAD].function) PREFETCH(&tick[LOOK_AHEAD].behaviour->transform);
            if (tick[LOOK_AHEAD / 2].function) PREFETCH(tick[LOOK_AHEAD / 2].behaviour->transform);
        }
        run_tick(world, *tick, arguments);
    }
    cx->module = outer_module;
    cx->globals = outer_globals;
}
