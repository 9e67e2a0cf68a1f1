/* weakref<T> and const_weakref<T>: a reference that becomes null just before its object's destructor runs. */
#ifndef CHERUB_WEAKREF_H
#define CHERUB_WEAKREF_H

#include <cherub/object.h>

/* All weak references to one object share a cell. */
typedef struct chb_weak_cell {
    chb_object *target;
    struct chb_weak_cell *next; /* in its bucket of the context's table */
    size_t references;
} chb_weak_cell;

typedef struct chb_weakref {
    chb_weak_cell *cell;
} chb_weakref;

CHB_API const chb_type chb_weakref_type, chb_const_weakref_type;

static inline void chb_weakref_retain(const chb_weakref *self) {
    if (self->cell) self->cell->references++;
}
CHB_API void chb_weakref_release(chb_context *cx, chb_weakref *self);

static inline chb_weakref chb_weakref_empty(void) {
    chb_weakref empty = {NULL};
    return empty;
}

/* Takes null. Empty, with an exception pending, if there is no memory. */
CHB_API chb_weakref chb_weakref_create(chb_context *cx, chb_object *target);

/* A new reference to the object, or null if it is gone. */
CHB_API chb_object *chb_weakref_get(chb_context *cx, const chb_weakref *self);

CHB_API void chb_weakref_assign(chb_context *cx, chb_weakref *self, const chb_weakref *other);
CHB_API void chb_weakref_set(chb_context *cx, chb_weakref *self, chb_object *target);

static inline bool chb_weakref_equals(const chb_weakref *self, const chb_weakref *other) {
    return self->cell == other->cell;
}
static inline bool chb_weakref_refers_to(const chb_weakref *self, const chb_object *target) {
    return self->cell ? target && self->cell->target == target : !target;
}

#endif
