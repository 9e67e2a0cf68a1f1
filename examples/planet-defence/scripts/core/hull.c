#include "hull.h"

void Hull_Damage(Hull *self, int amount) {
    if (self->health <= 0) return;
    self->health -= amount > self->armour ? amount - self->armour : 1;
    if (self->health > 0) return;
    self->health = 0;
    CHB_DISPATCH(Hull, Wrecked, self);
}

void Hull_Wrecked(Hull *self) { chb_entity_destroy(self->base.base.context, &self->base.entity); }

Hull *nearest_invader(chb_context *cx, chb_vec3 point, float range) {
    Hull *nearest = NULL;
    CHB_EACH_ENTITY (entity, cx->world) {
        Hull *hull = (Hull *)chb_entity_find_behaviour(cx, &entity, CHB_TYPE_OF(Hull));
        if (!hull || hull->side != Invader) continue;
        const float distance = chb_vec3_distance(hull->base.transform->position, point) - hull->radius;
        if (distance > range) continue;
        nearest = hull;
        range = distance;
    }
    return nearest;
}
