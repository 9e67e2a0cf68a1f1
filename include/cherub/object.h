/* Counted objects, and the collector of their cycles. */
#ifndef CHERUB_OBJECT_H
#define CHERUB_OBJECT_H

#include <cherub/context.h>

/* The root of every class that is written in C. */
typedef struct chb_base {
    chb_object object;
    chb_context *context;
} chb_base;

CHB_API const chb_type chb_base_type;
CHB_API const chb_function chb_base_initialise_function;

static inline void chb_base_initialise(chb_context *cx, chb_object *self) { ((chb_base *)self)->context = cx; }

/* The bit of an object's `state` which says that no reference to it was made or moved since the collector looked. */
enum { CHB_STATE_SUSPECT = 1 << 3 };
/* The bits which say that it is an owner of tasks, and that it has ended as one. */
enum { CHB_STATE_OWNER = 1 << 7, CHB_STATE_RETIRED = 1 << 8 };

/* The slow paths of chb_object_new and chb_release. */
CHB_API chb_object *chb_object_allocate(chb_context *cx, const chb_type *type);
CHB_API void chb_object_destroy(chb_context *cx, chb_object *object);

static inline void chb_zero_bytes(void *bytes, size_t size) {
#ifdef __GNUC__
    __builtin_memset(bytes, 0, size);
#else
    for (size_t i = 0; i < size; i++) ((unsigned char *)bytes)[i] = 0;
#endif
}

static inline void chb_copy_bytes(void *target, const void *source, size_t size) {
#ifdef __GNUC__
    __builtin_memcpy(target, source, size);
#else
    for (size_t i = 0; i < size; i++) ((unsigned char *)target)[i] = ((const unsigned char *)source)[i];
#endif
}

static inline size_t chb_pool_index(size_t size) { return (size + CHB_POOL_STEP - 1) / CHB_POOL_STEP; }

static inline void chb_pool_put(chb_context *cx, bool is_cyclic, void *block, size_t size) {
    void **pool = &cx->free_blocks[is_cyclic][chb_pool_index(size)];
    chb_copy_bytes(block, pool, sizeof *pool);
    *pool = block;
    cx->live_bytes -= size;
}

/* A zeroed object with one reference, or null with an exception pending. For a CHB_TYPE_CYCLIC type the collector may
 * take a step first, which may run destructors. */
static inline chb_object *chb_object_new(chb_context *cx, const chb_type *type) {
    size_t size = type->size;
    bool is_cyclic = (type->flags & CHB_TYPE_CYCLIC) != 0;
    if (size > CHB_POOL_LARGEST) return chb_object_allocate(cx, type);
    void **pool = &cx->free_blocks[is_cyclic][chb_pool_index(size)];
    chb_object *object = (chb_object *)*pool;
    if (CHB_UNLIKELY(!object || (is_cyclic && cx->live_bytes >= cx->collect_at))) return chb_object_allocate(cx, type);
    chb_copy_bytes(pool, object, sizeof *pool);
    cx->live_bytes += size;
    chb_zero_bytes(object, size);
    object->type = type;
    object->references = 1;
    return object;
}

/* Must follow when a reference is moved out of a field or an element without being counted. Takes null. */
static inline void chb_note_move(chb_object *object) {
    if (object) object->state &= ~(uint32_t)CHB_STATE_SUSPECT;
}

static inline void chb_retain(chb_object *object) {
    if (object) object->references++;
    chb_note_move(object);
}

/* Never fails, and keeps a pending exception. Takes null. */
static inline void chb_release(chb_context *cx, chb_object *object) {
    if (object && --object->references == 0) chb_object_destroy(cx, object);
}

/* The same, and quicker for an object of exactly `type`, if that is CHB_TYPE_PLAIN. */
static inline void chb_release_as(chb_context *cx, chb_object *object, const chb_type *type) {
    if (!object || --object->references) return;
    if ((type->flags & CHB_TYPE_PLAIN) && object->type == type && !object->state && type->size <= cx->largest_pooled)
        chb_pool_put(cx, false, object, type->size);
    else
        chb_object_destroy(cx, object);
}

/* The object if it is a `type`, or else null; with no counting. */
static inline chb_object *chb_object_cast(chb_object *object, const chb_type *type) {
    if (!object || object->type == type) return object;
    if (type->kind != CHB_KIND_CLASS || type == &chb_object_type)
        return chb_type_is_a(object->type, type) ? object : NULL;
    for (const chb_type *ancestor = object->type->parent; ancestor; ancestor = ancestor->parent)
        if (ancestor == type) return object;
    return NULL;
}

/* Counting for a stored value of any type: `value` is the address of a field, element or variable. */
static inline void chb_value_retain(const chb_type *type, const void *value) {
    if (chb_type_is_object(type))
        chb_retain(*(chb_object *const *)value);
    else if (type->retain)
        type->retain(value);
}
static inline void chb_value_release(chb_context *cx, const chb_type *type, void *value) {
    if (chb_type_is_object(type))
        chb_release(cx, *(chb_object **)value);
    else if (type->release)
        type->release(cx, value);
}

/* A new object as its default constructor makes it, or null with an exception pending. */
CHB_API chb_object *chb_object_create(chb_context *cx, const chb_type *type);

/* `target = source` as a script means it, by the `assign` hook of `type` if it has one. */
CHB_API bool chb_object_copy(chb_context *cx, const chb_type *type, chb_object *target, chb_object *source);

/* chb_object_create and then chb_object_copy. */
CHB_API chb_object *chb_object_clone(chb_context *cx, const chb_type *type, chb_object *source);

/* Visits the references in one part of an object: an element, an entry, or all the fields of a class. Parts count from
 * zero; false if there is no such part. */
CHB_API bool chb_object_visit(chb_context *cx, chb_object *object, size_t part, chb_visitor *visitor);

/* Sets or clears CHB_TYPE_CYCLIC and CHB_TYPE_PLAIN on each of a whole program's types, which must include every class
 * that extends one of them. Types outside the list keep their flags. `scratch` has room for CHB_CYCLIC_SCRATCH(count)
 * numbers. */
#define CHB_CYCLIC_SCRATCH(count) (12 * (size_t)(count) + 16)
CHB_API void chb_types_find_cyclic(chb_type *const *types, uint32_t count, uint32_t *scratch);

/* Does about `work` units of collection, each a look at one object or reference. True if that ended a round. */
CHB_API bool chb_collect_step(chb_context *cx, size_t work);

/* Frees every cycle that is garbage now. */
CHB_API void chb_collect(chb_context *cx);

CHB_API CHB_COLD void chb_finish_scan(chb_context *cx);
CHB_API CHB_COLD void chb_shift_scan(chb_context *cx, size_t part, ptrdiff_t distance);

/* Must come before a container opens (a positive distance) or closes one part, which shifts all later ones. */
static inline void chb_note_shifting(chb_context *cx, const chb_object *container, size_t part, ptrdiff_t distance) {
    if (CHB_UNLIKELY(cx->scanning == container)) chb_shift_scan(cx, part, distance);
}

/* Must come before a container moves references between its parts in any other way. */
static inline void chb_note_rearranging(chb_context *cx, const chb_object *container) {
    if (CHB_UNLIKELY(cx->scanning == container)) chb_finish_scan(cx);
}

/* Null if it has none. */
CHB_API const chb_function *chb_type_copy_constructor(const chb_type *type);

#endif
