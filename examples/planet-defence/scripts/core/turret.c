#include "turret.h"

/* The planet is at the origin, so the local positions of its turrets and of the invaders can be compared. */
void Turret_Update(Turret *self, float dt) {
    self->cooldown -= dt;
    if (self->cooldown > 0) return;
    Hull *target = nearest_invader(self->base.base.context, self->base.transform->position, self->range);
    if (!target) return;
    self->cooldown = self->reloadSeconds;
    self->shots++;
    CHB_DISPATCH(Turret, Fire, self, target);
}
