#include "turret.h"

/* The planet is at the origin, so the local positions of its turrets and of the invaders can be compared. */
static Hull *nearest_invader(const Turret *self) {
    chb_context *cx = self->base.base.context;
    Hull *nearest = NULL;
    float least = self->range;
    CHB_EACH_ENTITY (entity, cx->world) {
        Hull *hull = (Hull *)chb_entity_find_behaviour(cx, &entity, CHB_TYPE_OF(Hull));
        if (!hull || hull->side != Invader) continue;
        const float distance = chb_vec3_distance(hull->base.transform->position, self->base.transform->position);
        if (distance > least) continue;
        nearest = hull;
        least = distance;
    }
    return nearest;
}

void Turret_Update(Turret *self, float dt) {
    self->cooldown -= dt;
    Hull *target = self->cooldown <= 0 ? nearest_invader(self) : NULL;
    if (!target) return;
    self->cooldown = self->reloadSeconds;
    self->shots++;
    CHB_DISPATCH(Turret, Fire, self, target);
}
