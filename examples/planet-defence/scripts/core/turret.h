#ifndef TURRET_H
#define TURRET_H

#include "hull.h"

/* Reloads, and picks the nearest invader in range. What a shot does is up to its children. */
typedef struct CHB_CLASS(Blueprintable, Id = "c8e4a1f6-72b9-4d03-8a5e-19f7d2b6c470") Turret {
    chb_behaviour base;
    CHB_PROPERTY(EditAnywhere, Range(1, 60), Default = 15) float range;
    CHB_PROPERTY(EditAnywhere, Default = 1) float reloadSeconds;
    CHB_PROPERTY(EditAnywhere, Default = 5) int damage;
    CHB_PROPERTY(ShowInInspector, ReadOnly) int shots;
    float cooldown;
} Turret;

CHB_EVENT(Override) void Turret_Update(Turret *self, float dt);
CHB_EVENT(Abstract) void Turret_Fire(Turret *self, Hull *target);

#endif
