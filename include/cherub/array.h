/* array<T>. Each function takes the instance, such as the descriptor of array<int>, after its receiver. A `value` is
 * the address of an element's storage, so for any object, handle or not, the address of a chb_object pointer. */
#ifndef CHERUB_ARRAY_H
#define CHERUB_ARRAY_H

#include <cherub/object.h>

typedef struct chb_array {
    chb_object object;
    size_t length; /* fits in 32 bits, but so a store to an int or float element cannot be taken to change it */
    void *items;
    uint32_t capacity; /* from `items` on */
    uint32_t skipped;  /* the places in front of `items` that removals have left in its block, or CHB_ARRAY_ON_STACK */
} chb_array;

#define CHB_ARRAY_ON_STACK UINT32_MAX

CHB_API const chb_type chb_array_type;

/* The funcdef array<T>::less. Its parameters are the addresses of two elements. */
CHB_API const chb_type chb_array_less_type;

/* Each gives a new array, or null with an exception pending. */
CHB_API chb_object *chb_array_create(chb_context *cx, const chb_type *instance);
CHB_API chb_object *chb_array_create_sized(chb_context *cx, const chb_type *instance, uint32_t length);
CHB_API chb_object *chb_array_create_filled(chb_context *cx, const chb_type *instance, uint32_t length,
                                            const void *value);

CHB_API void chb_array_assign(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *source);
CHB_API void chb_array_reserve(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t capacity);
CHB_API void chb_array_resize(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t length);
CHB_API void chb_array_insert_at(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t index,
                                 const void *value);
CHB_API void chb_array_insert_array(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t index,
                                    chb_object *source);
CHB_API void chb_array_remove_range(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                                    uint32_t count);
CHB_API void chb_array_reverse(chb_context *cx, chb_object *self, const chb_type *instance);

/* An exception in an element's opCmp or opEquals, or in `less`, is reported, and counts as "no". */
CHB_API void chb_array_sort_ascending_range(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                                            uint32_t count);
CHB_API void chb_array_sort_descending_range(chb_context *cx, chb_object *self, const chb_type *instance,
                                             uint32_t start, uint32_t count);
CHB_API void chb_array_sort(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *less,
                            uint32_t start, uint32_t count);
CHB_API int32_t chb_array_find_from(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                                    const void *value);
CHB_API int32_t chb_array_find_reference_from(chb_context *cx, chb_object *self, const chb_type *instance,
                                              uint32_t start, const void *value);
CHB_API bool chb_array_equals(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *other);

static inline uint32_t chb_array_length(const chb_object *self) { return (uint32_t)((const chb_array *)self)->length; }

static inline bool chb_array_is_empty(const chb_object *self, const chb_type *instance) {
    (void)instance;
    return chb_array_length(self) == 0;
}

/* The element's storage, or null with an exception pending. */
static inline void *chb_array_at(chb_context *cx, chb_object *self, uint32_t index) {
    if (index < chb_array_length(self))
        return (char *)((chb_array *)self)->items + (size_t)index * self->type->element_size;
    chb_raise_fault(cx, CHB_FAULT_INDEX);
    return NULL;
}

/* Makes room for one more element. False, with an exception pending, if it cannot. */
CHB_API bool chb_array_grow(chb_context *cx, chb_array *array);

/* Frees the block of the elements, without releasing them or changing the array. */
CHB_API void chb_array_free_items(chb_context *cx, const chb_array *array);

static inline void chb_array_insert_last(chb_context *cx, chb_object *self, const chb_type *instance,
                                         const void *value) {
    chb_array *array = (chb_array *)self;
    size_t length = array->length;
    bool is_object = instance->element_kind >= CHB_KIND_CLASS;
    bool is_full = length == array->capacity; /* then the value may move, if it is one of the elements */
    if ((CHB_UNLIKELY(is_full) && length) || (is_object && !(instance->element_flags & CHB_HANDLE))) {
        chb_array_insert_at(cx, self, instance, (uint32_t)length, value);
        return;
    }
    if (is_full && !chb_array_grow(cx, array)) return;
    void *element = (char *)array->items + length * instance->element_size;
    chb_copy_bytes(element, value, instance->element_size);
    array->length = length + 1;
    if (is_object)
        chb_retain(*(chb_object **)element);
    else if (instance->element_kind == CHB_KIND_VALUE && instance->element->retain)
        instance->element->retain(element);
}

/* Closes a gap of `count` elements at `index`, which the length already leaves out. */
CHB_API void chb_array_close_gap(chb_context *cx, chb_array *array, size_t index, uint32_t count);

static inline void chb_array_remove_at(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t index) {
    chb_array *array = (chb_array *)self;
    if (CHB_UNLIKELY(index >= array->length)) {
        chb_raise_fault(cx, CHB_FAULT_INDEX);
    } else if (instance->element_kind == CHB_KIND_VALUE && instance->element->release) {
        chb_array_remove_range(cx, self, instance, index, 1);
    } else {
        chb_object *removed = instance->element_kind >= CHB_KIND_CLASS ? ((chb_object **)array->items)[index] : NULL;
        if (instance->element_kind >= CHB_KIND_VALUE) chb_note_shifting(cx, self, index, -1);
        if (index != --array->length) chb_array_close_gap(cx, array, index, 1);
        chb_release_as(cx, removed, instance->element);
    }
}

static inline void chb_array_remove_last(chb_context *cx, chb_object *self, const chb_type *instance) {
    chb_array_remove_at(cx, self, instance, chb_array_length(self) - 1);
}

static inline void chb_array_sort_ascending(chb_context *cx, chb_object *self, const chb_type *instance) {
    chb_array_sort_ascending_range(cx, self, instance, 0, chb_array_length(self));
}
static inline void chb_array_sort_descending(chb_context *cx, chb_object *self, const chb_type *instance) {
    chb_array_sort_descending_range(cx, self, instance, 0, chb_array_length(self));
}
static inline int32_t chb_array_find(chb_context *cx, chb_object *self, const chb_type *instance, const void *value) {
    return chb_array_find_from(cx, self, instance, 0, value);
}
static inline int32_t chb_array_find_reference(chb_context *cx, chb_object *self, const chb_type *instance,
                                               const void *value) {
    return chb_array_find_reference_from(cx, self, instance, 0, value);
}

#endif
