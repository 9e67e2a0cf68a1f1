#include "hull.h"

void Hull_Damage(Hull *self, int amount) {
    if (self->health <= 0) return;
    self->health -= amount > self->armour ? amount - self->armour : 1;
    if (self->health > 0) return;
    self->health = 0;
    CHB_DISPATCH(Hull, Wrecked, self);
}

void Hull_Wrecked(Hull *self) { chb_entity_destroy(self->base.base.context, &self->base.entity); }
