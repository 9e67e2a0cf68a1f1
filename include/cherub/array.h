/* array<T>. Each function takes the instance, such as the descriptor of array<int>, after its receiver. A `value` is
 * the address of an element's storage, so for any object, handle or not, the address of a chb_object pointer. */
#ifndef CHERUB_ARRAY_H
#define CHERUB_ARRAY_H

#include <cherub/object.h>

/* The counts fit in 32 bits. As size_t, a store to an int or float element cannot be taken to change them. */
typedef struct chb_array {
    chb_object object;
    size_t length;
    void *items;
    size_t capacity;
} chb_array;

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

#endif
