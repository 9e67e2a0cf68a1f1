/* Between an entity's own space and the world's. Nothing is cached, so each answer takes a walk up the hierarchy.
 *
 * A point is scaled, then turned about z, x and y, and then moved. */
#include "world/state.h"

#define ZERO CHB_SCALAR(0)

static bool is_zero(chb_scalar a) { return chb_scalar_is_at_most(a, ZERO) && chb_scalar_is_at_most(ZERO, a); }
static chb_scalar negated(chb_scalar a) { return chb_scalar_subtract(ZERO, a); }

static chb_vector each(chb_scalar (*operation)(chb_scalar, chb_scalar), chb_vector a, chb_vector b) {
    return CHB_VECTOR(make)(operation(a.x, b.x), operation(a.y, b.y), operation(a.z, b.z));
}

bool chb_scale_is_valid(const chb_vector *scale) {
    return chb_scalar_is_less(ZERO, scale->x) && chb_scalar_is_less(ZERO, scale->y) &&
           chb_scalar_is_less(ZERO, scale->z);
}

/* Turns the axis of `a` toward that of `b`. */
static void turn(chb_scalar *a, chb_scalar *b, chb_scalar angle) {
    if (is_zero(angle)) return;
    const chb_scalar sine = chb_scalar_sin(angle), cosine = chb_scalar_cos(angle), old_a = *a;
    *a = chb_scalar_subtract(chb_scalar_multiply(old_a, cosine), chb_scalar_multiply(*b, sine));
    *b = chb_scalar_add(chb_scalar_multiply(old_a, sine), chb_scalar_multiply(*b, cosine));
}

static chb_vector rotate(chb_vector point, chb_vector angles) {
    turn(&point.x, &point.y, angles.z);
    turn(&point.y, &point.z, angles.x);
    turn(&point.z, &point.x, angles.y);
    return point;
}

static chb_vector unrotate(chb_vector point, chb_vector angles) {
    turn(&point.z, &point.x, negated(angles.y));
    turn(&point.y, &point.z, negated(angles.x));
    turn(&point.x, &point.y, negated(angles.z));
    return point;
}

/* The rotation that is `inner` followed by `outer`. */
static chb_vector compose(chb_vector outer, chb_vector inner) {
    /* Where the turns are in their usual order already, as in any flat game, the angles add up exactly. */
    if ((is_zero(outer.z) && (is_zero(outer.x) || is_zero(inner.y))) || (is_zero(inner.x) && is_zero(inner.y)))
        return CHB_VECTOR(add)(outer, inner);
    /* The axes are long, for the precision of fixed point. */
    const chb_scalar length = CHB_SCALAR(256);
    chb_vector forward = rotate(rotate(CHB_VECTOR(make)(ZERO, ZERO, length), inner), outer);
    chb_vector right = rotate(rotate(CHB_VECTOR(make)(length, ZERO, ZERO), inner), outer);
    const chb_scalar level = CHB_VECTOR(length)(CHB_VECTOR(make)(forward.x, ZERO, forward.z));
    chb_vector angles =
        CHB_VECTOR(make)(chb_scalar_atan2(negated(forward.y), level), chb_scalar_atan2(forward.x, forward.z), ZERO);
    right = unrotate(right, angles);
    angles.z = chb_scalar_atan2(right.y, right.x);
    return angles;
}

/* Null for a root. */
static const chb_transform *parent_of(chb_context *cx, const chb_transform *transform) {
    const uint32_t parent = cx->world->records[transform->entity_index].parent;
    chb_charge(cx, 1);
    return parent ? cx->world->records[parent].transform : NULL;
}

/* The first of a walk up: null, with an exception pending, if its entity was destroyed. */
static const chb_transform *checked(chb_context *cx, const chb_transform *self) {
    return chb_transform_check(cx, self) ? self : NULL;
}

chb_vector chb_transform_to_world(chb_context *cx, const chb_transform *self, chb_vector point) {
    for (self = checked(cx, self); self; self = parent_of(cx, self))
        point = CHB_VECTOR(add)(self->position, rotate(each(chb_scalar_multiply, point, self->scale), self->rotation));
    return point;
}

chb_vector chb_transform_to_local(chb_context *cx, const chb_transform *self, chb_vector point) {
    if (!checked(cx, self)) return point;
    world_record *records = cx->world->records;
    uint32_t below = 0;
    for (; self; self = parent_of(cx, self)) {
        records[self->entity_index].way_down = below;
        below = self->entity_index;
    }
    for (; below; below = records[below].way_down) {
        const chb_transform *level = records[below].transform;
        point = unrotate(CHB_VECTOR(subtract)(point, level->position), level->rotation);
        point = each(chb_scalar_divide, point, level->scale);
    }
    return point;
}

chb_vector chb_transform_world_direction(chb_context *cx, const chb_transform *self, chb_vector direction) {
    for (self = checked(cx, self); self; self = parent_of(cx, self)) direction = rotate(direction, self->rotation);
    return direction;
}

chb_vector chb_transform_get_world_position(chb_context *cx, const chb_transform *self) {
    const chb_transform *parent = checked(cx, self) ? parent_of(cx, self) : NULL;
    return parent ? chb_transform_to_world(cx, parent, self->position) : self->position;
}

void chb_transform_set_world_position(chb_context *cx, chb_transform *self, chb_vector position) {
    if (!checked(cx, self)) return;
    const chb_transform *parent = parent_of(cx, self);
    self->position = parent ? chb_transform_to_local(cx, parent, position) : position;
}

chb_vector chb_transform_get_world_rotation(chb_context *cx, const chb_transform *self) {
    chb_vector angles = CHB_VECTOR(make)(ZERO, ZERO, ZERO);
    for (self = checked(cx, self); self; self = parent_of(cx, self)) angles = compose(self->rotation, angles);
    return angles;
}

void chb_transform_set_world_rotation(chb_context *cx, chb_transform *self, chb_vector rotation) {
    if (!checked(cx, self)) return;
    const chb_transform *parent = parent_of(cx, self);
    if (parent) {
        const chb_vector undone = CHB_VECTOR(negate)(chb_transform_get_world_rotation(cx, parent));
        rotation = compose(CHB_VECTOR(make)(ZERO, undone.y, ZERO), rotation);
        rotation = compose(CHB_VECTOR(make)(undone.x, ZERO, ZERO), rotation);
        rotation = compose(CHB_VECTOR(make)(ZERO, ZERO, undone.z), rotation);
    }
    self->rotation = rotation;
}

chb_vector chb_transform_get_world_scale(chb_context *cx, const chb_transform *self) {
    chb_vector scale = chb_unit_scale;
    for (self = checked(cx, self); self; self = parent_of(cx, self))
        scale = each(chb_scalar_multiply, scale, self->scale);
    return scale;
}
