/* Making and changing arrays.
 *
 * A constructor, opAssign or destructor of an element may change or drop the array that runs it. So the array is whole
 * whenever one runs, it is held meanwhile, and its length and storage are read again afterwards. */
#include "array_internal.h"

/* Stock AngelScript's limit, which counts eight bytes for any element that is not a number. */
static size_t longest(const chb_type *instance) {
    return (UINT32_MAX - 11) / (chb_type_is_number(instance->element) ? instance->element_size : 8);
}

static bool has_embedded_objects(const chb_type *instance) {
    return chb_is_embedded(instance->element, instance->element_flags);
}

static bool set_capacity(chb_context *cx, chb_array *array, uint64_t capacity) {
    const chb_type *instance = array->object.type;
    if (capacity > longest(instance)) return chb_fail(cx, CHB_FAULT_ARRAY_SIZE);
    uint64_t size = capacity * instance->element_size;
    if (size > PTRDIFF_MAX) return chb_fail(cx, CHB_FAULT_MEMORY);
    void *items = chb_reallocate(cx, array->items, array->capacity * instance->element_size, (size_t)size);
    if (!items) return false;
    array->items = items;
    array->capacity = (size_t)capacity;
    return true;
}

static bool make_room(chb_context *cx, chb_array *array, size_t extra) {
    uint64_t needed = (uint64_t)array->length + extra;
    if (needed <= array->capacity) return true;
    /* An array that starts with one element will most likely grow, and a small one grows fast. */
    enum { FIRST_CAPACITY = 4, SMALL_CAPACITY = 16 };
    uint64_t ample = (uint64_t)array->capacity * (array->capacity < SMALL_CAPACITY ? 4 : 2);
    if (!array->capacity && extra == 1) ample = FIRST_CAPACITY;
    if (ample > longest(array->object.type)) ample = longest(array->object.type);
    return set_capacity(cx, array, needed > ample ? needed : ample);
}

/* The gap holds stale bytes, which the caller overwrites at once. */
static void *open_gap(chb_context *cx, chb_array *array, size_t index, size_t count) {
    if (!make_room(cx, array, count)) return NULL;
    size_t size = array->object.type->element_size, moved = (array->length - index) * size;
    char *gap = chb_element_at(array, index);
    if (moved) memmove(gap + count * size, gap, moved);
    chb_note_shifting(cx, &array->object, index, (ptrdiff_t)count);
    chb_charge(cx, (moved + count * size) / 32);
    array->length += count;
    return gap;
}

void chb_array_close_gap(chb_context *cx, chb_array *array, size_t index, size_t element_size) {
    char *gap = (char *)array->items + index * element_size;
    size_t moved = (array->length - index) * element_size;
    chb_charge(cx, moved / 32);
    memmove(gap, gap + element_size, moved);
}

static void retain_range(const chb_array *array, size_t start, size_t count) {
    const chb_type *element = array->object.type->element;
    if (chb_type_is_counted(element))
        for (size_t i = start; i < start + count; i++) chb_value_retain(element, chb_element_at(array, i));
}

/* Shares elements of another array, at an index that script code may have put past the end. */
static void insert_shared(chb_context *cx, chb_array *array, size_t index, const chb_array *source, size_t start,
                          size_t count) {
    if (index > array->length) index = array->length;
    void *gap = count ? open_gap(cx, array, index, count) : NULL;
    if (!gap) return;
    memcpy(gap, chb_element_at(source, start), count * array->object.type->element_size);
    retain_range(array, index, count);
}

/* Takes the reference to `object`, and does nothing for null. */
static bool insert_owned(chb_context *cx, chb_array *array, size_t index, chb_object *object) {
    chb_object **gap = object ? open_gap(cx, array, index < array->length ? index : array->length, 1) : NULL;
    if (gap)
        *gap = object;
    else
        chb_release(cx, object);
    return gap;
}

static void append_zeroes(chb_context *cx, chb_array *array, size_t count) {
    void *gap = count ? open_gap(cx, array, array->length, count) : NULL;
    if (gap) memset(gap, 0, count * array->object.type->element_size);
}

static void append_defaults(chb_context *cx, chb_array *array, size_t count) {
    const chb_type *instance = array->object.type;
    if (!has_embedded_objects(instance))
        append_zeroes(cx, array, count);
    else if (make_room(cx, array, count))
        while (count-- && insert_owned(cx, array, SIZE_MAX, chb_object_create(cx, instance->element))) continue;
}

/* The collector takes no step here, so that making an array runs no destructor. */
chb_object *chb_array_create(chb_context *cx, const chb_type *instance) { return chb_object_take_memory(cx, instance); }

static chb_array *create(chb_context *cx, const chb_type *instance, size_t capacity) {
    chb_array *array = (chb_array *)chb_array_create(cx, instance);
    if (!array || !capacity || set_capacity(cx, array, capacity)) return array;
    chb_release(cx, &array->object);
    return NULL;
}

static chb_object *unless_failed(chb_context *cx, chb_array *array) {
    if (!cx->failed) return &array->object;
    chb_release(cx, (chb_object *)array);
    return NULL;
}

chb_object *chb_array_unfilled(chb_context *cx, const chb_type *instance, uint32_t length) {
    chb_array *array = create(cx, instance, length);
    if (array) append_zeroes(cx, array, length);
    return (chb_object *)array;
}

chb_object *chb_array_create_sized(chb_context *cx, const chb_type *instance, uint32_t length) {
    chb_array *array = create(cx, instance, length);
    if (array) append_defaults(cx, array, length);
    return unless_failed(cx, array);
}

static chb_object *create_copies(chb_context *cx, const chb_type *instance, uint32_t length, chb_object *source) {
    chb_retain(source);
    chb_array *array = (chb_array *)chb_array_create_sized(cx, instance, length);
    for (size_t i = 0; i < length && !cx->failed; i++)
        chb_object_copy(cx, instance->element, ((chb_object **)array->items)[i], source);
    chb_release(cx, source);
    return unless_failed(cx, array);
}

chb_object *chb_array_create_filled(chb_context *cx, const chb_type *instance, uint32_t length, const void *value) {
    if (has_embedded_objects(instance)) return create_copies(cx, instance, length, *(chb_object *const *)value);
    chb_array *array = create(cx, instance, length);
    char *items = array && length ? open_gap(cx, array, 0, length) : NULL;
    if (items) {
        size_t filled = instance->element_size, size = length * filled;
        memcpy(items, value, filled);
        for (; filled < size; filled *= 2)
            memcpy(items + filled, items, filled < size - filled ? filled : size - filled);
        retain_range(array, 0, length);
    }
    return (chb_object *)array;
}

chb_array *chb_array_snapshot(chb_context *cx, const chb_array *array, size_t start, size_t count) {
    chb_array *snapshot = create(cx, array->object.type, count);
    if (snapshot) insert_shared(cx, snapshot, 0, array, start, count);
    return snapshot;
}

void chb_array_reserve(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t capacity) {
    (void)instance;
    if (capacity > ((chb_array *)self)->capacity) set_capacity(cx, (chb_array *)self, capacity);
}

void chb_array_resize(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t length) {
    uint32_t old_length = chb_array_length(self);
    if (length <= old_length) {
        chb_array_remove_range(cx, self, instance, length, old_length - length);
        return;
    }
    chb_retain(self);
    append_defaults(cx, (chb_array *)self, length - old_length);
    chb_release(cx, self);
}

void chb_array_assign(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *source) {
    chb_array *array = (chb_array *)self, *other = (chb_array *)source;
    if (!source) chb_raise_fault(cx, CHB_FAULT_NULL);
    if (!source || self == source) return;
    if (!chb_type_is_counted(instance->element)) {
        if (other->length > array->capacity && !set_capacity(cx, array, other->length)) return;
        array->length = 0;
        insert_shared(cx, array, 0, other, 0, other->length);
        return;
    }
    chb_retain(self);
    chb_retain(source);
    chb_array_resize(cx, self, instance, chb_array_length(source));
    chb_charge(cx, other->length);
    for (size_t i = 0; i < array->length && i < other->length && !cx->failed; i++)
        chb_value_assign(cx, instance->element, instance->element_flags, chb_element_at(array, i),
                         chb_element_at(other, i));
    chb_release(cx, source);
    chb_release(cx, self);
}

void chb_array_insert_at(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t index,
                         const void *value) {
    chb_array *array = (chb_array *)self;
    if (index > array->length) {
        chb_raise_fault(cx, CHB_FAULT_INDEX);
    } else if (has_embedded_objects(instance)) {
        chb_retain(self);
        insert_owned(cx, array, index, chb_object_clone(cx, instance->element, *(chb_object *const *)value));
        chb_release(cx, self);
    } else {
        /* The value may be an element of this array, and then it moves. */
        size_t size = instance->element_size, offset = (size_t)((uintptr_t)value - (uintptr_t)array->items);
        bool is_inside = offset < array->length * size;
        void *gap = open_gap(cx, array, index, 1);
        if (!gap) return;
        if (is_inside) value = (char *)array->items + offset + (offset >= index * size ? size : 0);
        memcpy(gap, value, size);
        chb_value_retain(instance->element, gap);
    }
}

void chb_array_insert_array(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t index,
                            chb_object *source) {
    chb_array *array = (chb_array *)self, *other = (chb_array *)source;
    if (!source || index > array->length) {
        chb_raise_fault(cx, source ? CHB_FAULT_INDEX : CHB_FAULT_NULL);
    } else if (self != source && !has_embedded_objects(instance)) {
        insert_shared(cx, array, index, other, 0, other->length);
    } else {
        chb_retain(self);
        chb_array *copy = (chb_array *)chb_object_clone(cx, instance, source);
        if (copy) insert_shared(cx, array, index, copy, 0, copy->length);
        chb_release(cx, (chb_object *)copy);
        chb_release(cx, self);
    }
}

void chb_array_reverse_range(chb_array *array, size_t start, size_t end) {
    size_t size = array->object.type->element_size;
    for (; start + 1 < end; start++, end--)
        chb_swap_bytes(chb_element_at(array, start), chb_element_at(array, end - 1), size);
}

void chb_array_rotate(chb_array *array, size_t start, size_t middle, size_t end) {
    chb_array_reverse_range(array, start, middle);
    chb_array_reverse_range(array, middle, end);
    chb_array_reverse_range(array, start, end);
}

void chb_array_reverse(chb_context *cx, chb_object *self, const chb_type *instance) {
    (void)instance;
    chb_note_rearranging(cx, self);
    chb_charge(cx, chb_array_length(self));
    chb_array_reverse_range((chb_array *)self, 0, chb_array_length(self));
}

/* The range moves to the end, backwards, and leaves one element at a time: in its own order, and with no memory. */
static void remove_objects(chb_context *cx, chb_array *array, size_t start, size_t count) {
    const chb_type *instance = array->object.type;
    chb_note_rearranging(cx, &array->object);
    chb_array_reverse_range(array, start + count, array->length);
    chb_array_reverse_range(array, start, array->length);
    chb_retain(&array->object);
    for (size_t kept = array->length - count; count-- && array->length > kept;) {
        chb_spare_value removed;
        memcpy(&removed, chb_element_at(array, --array->length), instance->element_size);
        chb_value_release(cx, instance->element, &removed);
    }
    chb_release(cx, &array->object);
}

void chb_array_remove_range(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                            uint32_t count) {
    chb_array *array = (chb_array *)self;
    const chb_type *element = instance->element;
    if (count && start > array->length) chb_raise_fault(cx, CHB_FAULT_INDEX);
    if (!count || start >= array->length) return;
    if (count > array->length - start) count = (uint32_t)array->length - start;
    chb_charge(cx, (array->length - start) / 2);
    if (chb_type_is_object(element) || element->visit || (element->release && element->field_count)) {
        remove_objects(cx, array, start, count);
        return;
    }
    if (element->release)
        for (size_t i = start; i < start + count; i++) element->release(cx, chb_element_at(array, i));
    array->length -= count;
    memmove(chb_element_at(array, start), chb_element_at(array, start + count),
            (array->length - start) * instance->element_size);
}
