/* The events of a behaviour's life, and when each is due. */
#include "world/state.h"

#include <cherub/tasks.h>

/* The world never calls these. They are here for children that call their parent's event. */
void chb_behaviour_Start(chb_behaviour *self) { (void)self; }
void chb_behaviour_OnEnable(chb_behaviour *self) { (void)self; }
void chb_behaviour_Update(chb_behaviour *self, chb_scalar dt) { (void)self, (void)dt; }
void chb_behaviour_FrameUpdate(chb_behaviour *self, chb_scalar elapsed) { (void)self, (void)elapsed; }
void chb_behaviour_OnDisable(chb_behaviour *self) { (void)self; }
void chb_behaviour_OnDestroy(chb_behaviour *self) { (void)self; }
void chb_behaviour_OnReload(chb_behaviour *self) { (void)self; }
void chb_behaviour_OnSaveLoaded(chb_behaviour *self) { (void)self; }

bool chb_world_report(chb_world *world) {
    chb_context *cx = world->context;
    if (cx->failed) chb_report_callback_exception(cx);
    return !cx->failed;
}

void chb_world_send(chb_world *world, chb_behaviour *behaviour, const chb_function *event) {
    chb_context *cx = world->context;
    const chb_function *function = chb_world_override(behaviour, event);
    if (!function || cx->failed || world->is_sweeping) return;
    const chb_slot receiver = {.object = &behaviour->base.object};
    chb_slot unused;
    chb_object *outer_owner = cx->owner;
    cx->owner = receiver.object;
    if (!chb_call(cx, function, &receiver, &unused)) chb_world_report(world);
    cx->owner = outer_owner;
}

void chb_world_switch(chb_world *world, chb_behaviour *behaviour, bool is_enabled) {
    if (behaviour->stage != (is_enabled ? CHB_BEHAVIOUR_DISABLED : CHB_BEHAVIOUR_ENABLED)) return;
    behaviour->stage = is_enabled ? CHB_BEHAVIOUR_ENABLED : CHB_BEHAVIOUR_DISABLED;
    chb_world_refresh_ticks(world, behaviour);
    chb_world_send(world, behaviour, is_enabled ? &chb_behaviour_OnEnable_function : &chb_behaviour_OnDisable_function);
}

void chb_world_settle(chb_world *world, chb_behaviour *behaviour) {
    if (behaviour->stage == CHB_BEHAVIOUR_DESTROYED) return;
    const world_record *record = &world->records[behaviour->entity_index];
    if (!record->is_active || !record->is_dying) chb_world_switch(world, behaviour, record->is_active);
}

bool chb_world_hold(chb_world *world, world_behaviours *list, chb_behaviour *behaviour) {
    chb_behaviour **items = chb_world_make_room(world, list->items, list->count, &list->capacity, sizeof *items);
    if (!items) return false;
    list->items = items;
    items[list->count++] = behaviour;
    chb_retain(&behaviour->base.object);
    return true;
}

void chb_world_let_go(chb_world *world, world_behaviours *list, uint32_t first) {
    while (list->count > first) chb_release(world->context, &list->items[--list->count]->base.object);
}
