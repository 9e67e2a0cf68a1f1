#ifndef HULL_H
#define HULL_H

#include <cherub/cherub.h>

typedef enum CHB_ENUM() Side { Defender, Invader } Side;

/* Anything that can be shot. */
typedef struct CHB_CLASS(Blueprintable, Id = "5b0d7c52-3f1a-4e86-9d27-a41c6e0b93f8") Hull {
    chb_behaviour base;
    CHB_PROPERTY(EditAnywhere) Side side;
    CHB_PROPERTY(EditAnywhere, Default = 10) int health;
    /* Taken off each hit, which still does at least one point. */
    CHB_PROPERTY(EditAnywhere, Range(0, 10)) int armour;
    CHB_PROPERTY(EditAnywhere, Default = 1) float radius;
} Hull;

CHB_FUNCTION() void Hull_Damage(Hull *self, int amount);

/* Once, when its health runs out. Unless a child overrides it, it destroys the entity. */
CHB_EVENT() void Hull_Wrecked(Hull *self);

/* The invader whose edge is nearest to a point, if that is within `range`; or else null. */
CHB_FUNCTION(Name = "nearestInvader", Pure) Hull *nearest_invader(chb_context *cx, chb_vec3 point, float range);

#endif
