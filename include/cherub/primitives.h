/* Functions that lowering calls and scripts cannot name. Each has a descriptor, NAME_function. */
#ifndef CHERUB_PRIMITIVES_H
#define CHERUB_PRIMITIVES_H

#include <cherub/array.h>

/* A new array of zeroed elements, with no constructor run, for an initialiser list to fill. */
CHB_API chb_object *chb_array_unfilled(chb_context *cx, const chb_type *instance, uint32_t length);

/* Appends the object itself, and takes over the reference to it. */
static inline void chb_array_adopt(chb_context *cx, chb_object *self, chb_object *object) {
    chb_array *array = (chb_array *)self;
    if (CHB_LIKELY(array->length < array->capacity) || chb_array_grow(cx, array))
        ((chb_object **)array->items)[array->length++] = object;
    else
        chb_release(cx, object);
}

/* chb_array_assign, and then the release of `source`. Where no script could tell, the elements move instead. */
CHB_API void chb_array_move(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *source);

/* A copy of `source`, which it releases. Where no script could tell, that is `source` itself. */
CHB_API chb_object *chb_array_claim(chb_context *cx, const chb_type *instance, chb_object *source);

/* The opAssign of a class that declares none. It assigns the target as what it really is, which may be a child of that
 * class, and fails unless the source is one too. */
CHB_API void chb_object_assign(chb_context *cx, chb_object *target, chb_object *source);

/* A new delegate of the funcdef `type`. With a target, it calls that object's override of `function`. */
CHB_API chb_object *chb_delegate_create(chb_context *cx, const chb_type *type, const chb_function *function,
                                        chb_object *target);

/* A release that, if it is the last, waits until the host's call ends. Takes null. */
CHB_API void chb_release_later(chb_context *cx, chb_object *object);

CHB_API void chb_raise_unbound(chb_context *cx);

CHB_API const chb_function chb_array_unfilled_function, chb_array_adopt_function, chb_array_move_function,
    chb_array_claim_function, chb_object_assign_function, chb_delegate_create_function, chb_release_later_function,
    chb_raise_unbound_function;

#endif
