/* The events of each step and frame. */
#include "world/state.h"

enum { LOOK_AHEAD = 32 };

static const chb_function *override_of(const chb_behaviour *behaviour, int kind) {
    return chb_world_override(behaviour, kind == WORLD_UPDATE ? &chb_behaviour_Update_function
                                                              : &chb_behaviour_FrameUpdate_function);
}

static bool reserve_tick(chb_world *world, world_ticks *ticks) {
    chb_behaviour **members =
        chb_world_make_room(world, ticks->members, ticks->count, &ticks->capacity, sizeof *members);
    if (!members) return false;
    ticks->members = members;
    chb_object **due = chb_world_make_room(world, ticks->due, ticks->count, &ticks->due_capacity, sizeof *due);
    if (!due) return false;
    ticks->due = due;
    world->batch.is_interrupted = true;
    return true;
}

void chb_world_place_tick(chb_world *world, chb_behaviour *behaviour, int kind) {
    if (behaviour->tick_places[kind] != WORLD_NO_PLACE || !override_of(behaviour, kind)) return;
    world_ticks *ticks = &world->ticks[kind];
    behaviour->tick_places[kind] = ticks->count;
    ticks->members[ticks->count] = behaviour;
    ticks->due[ticks->count++] = NULL;
}

bool chb_world_add_ticks(chb_world *world, chb_behaviour *behaviour) {
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) behaviour->tick_places[kind] = WORLD_NO_PLACE;
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) {
        if (!override_of(behaviour, kind)) continue;
        world_ticks *ticks = &world->ticks[kind];
        if (!reserve_tick(world, ticks)) {
            chb_world_remove_ticks(world, behaviour);
            return false;
        }
        chb_world_place_tick(world, behaviour, kind);
    }
    return true;
}

void chb_world_refresh_ticks(chb_world *world, chb_behaviour *behaviour) {
    const bool is_enabled = behaviour->stage == CHB_BEHAVIOUR_ENABLED && !behaviour->skips_ticks &&
                            !world->records[behaviour->entity_index].skips_ticks;
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) {
        const uint32_t place = behaviour->tick_places[kind];
        if (place != WORLD_NO_PLACE) world->ticks[kind].due[place] = is_enabled ? &behaviour->base.object : NULL;
    }
}

void chb_world_remove_ticks(chb_world *world, chb_behaviour *behaviour) {
    for (int kind = 0; kind < WORLD_TICK_KINDS; kind++) {
        const uint32_t place = behaviour->tick_places[kind];
        if (place == WORLD_NO_PLACE) continue;
        world->ticks[kind].members[place] = NULL;
        world->ticks[kind].due[place] = NULL;
        world->ticks[kind].hole_count++;
        behaviour->tick_places[kind] = WORLD_NO_PLACE;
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
        if (!ticks->members[i]) continue;
        ticks->members[i]->tick_places[kind] = kept;
        ticks->members[kept] = ticks->members[i];
        ticks->due[kept++] = ticks->due[i];
    }
    ticks->count = kept;
    ticks->hole_count = 0;
}

/* A behaviour and its transform are two cache misses, one behind the other, so both are asked for early. */
static void look_ahead(const chb_batch *batch) {
    if (batch->next + LOOK_AHEAD >= batch->end) return;
    const chb_behaviour *far = (chb_behaviour *)batch->receivers[batch->next + LOOK_AHEAD];
    const chb_behaviour *near = (chb_behaviour *)batch->receivers[batch->next + LOOK_AHEAD / 2];
    if (far) CHB_PREFETCH(&far->transform);
    if (near) CHB_PREFETCH(near->transform);
}

/* Runs the next behaviour's event, and where it can, that of all of its class that follow it. Entering the function's
 * module here spares each call from doing so. */
static void run_next(chb_world *world, int kind, chb_slot *arguments) {
    chb_context *cx = world->context;
    chb_batch *batch = &world->batch;
    cx->owner = arguments[0].object = batch->receivers[batch->next];
    const chb_function *function = override_of((chb_behaviour *)arguments[0].object, kind);
    if (CHB_UNLIKELY(cx->module != function->module)) {
        cx->module = function->module;
        cx->globals = chb_module_globals(cx, cx->module);
    }
    look_ahead(batch);
    chb_enter(cx);
    batch->is_interrupted = world->has_destroyed;
    if (function->invoke_each) {
        function->invoke_each(cx, batch, arguments);
    } else {
        chb_slot unused;
        batch->next++;
        function->invoke(cx, function, arguments, &unused);
    }
    chb_leave(cx);
    cx->owner = NULL;
    if (CHB_UNLIKELY(cx->failed)) chb_report_exception(cx);
    if (CHB_UNLIKELY(world->has_destroyed)) chb_world_release_destroyed(world);
}

/* A behaviour that is added meanwhile waits for the next round. */
void chb_world_run_ticks(chb_world *world, int kind, chb_scalar seconds) {
    chb_context *cx = world->context;
    const chb_module *outer_module = cx->module;
    struct chb_globals *outer_globals = cx->globals;
    world_ticks *ticks = &world->ticks[kind];
    chb_batch *batch = &world->batch;
    chb_slot arguments[2] = {{0}, WORLD_SCALAR_SLOT(seconds)};
    close_holes(ticks, kind);
    for (*batch = (chb_batch){.end = ticks->count}; batch->next < batch->end;) {
        batch->receivers = ticks->due;
        if (ticks->due[batch->next])
            run_next(world, kind, arguments);
        else
            batch->next++;
    }
    cx->module = outer_module;
    cx->globals = outer_globals;
}
