/* Making and changing arrays.
 *
 * A constructor, opAssign or destructor of an element may change or drop the array that runs it. So the array is whole
 * whenever one runs, it is held meanwhile, and its length and storage are read again afterwards. */
#include "array_internal.h"

/* Stock AngelScript's limit, which counts eight bytes for any element that is not a number. */
#define LARGEST_ARRAY (UINT32_MAX - 11)

static uint32_t weight_of_element(const chb_type *instance) {
    return instance->element_kind < CHB_KIND_VALUE ? instance->element_size : 8;
}

static bool is_too_long(const chb_type *instance, uint64_t length) {
    return length * weight_of_element(instance) > LARGEST_ARRAY;
}

static bool has_embedded_objects(const chb_type *instance) {
    return chb_is_embedded(instance->element, instance->element_flags);
}

/* Takes back the places that removals have left in front of the elements. */
static void rewind_items(chb_context *cx, chb_array *array) {
    if (!array->skipped || array->skipped == CHB_ARRAY_ON_STACK) return;
    const size_t size = array->object.type->element_size;
    chb_charge(cx, array->length * size / 32);
    array->items = memmove((char *)array->items - array->skipped * size, array->items, array->length * size);
    array->capacity += array->skipped;
    array->skipped = 0;
}

static void *move_items(chb_context *cx, chb_array *array, size_t new_size) {
    const size_t size = array->object.type->element_size;
    rewind_items(cx, array);
    if (!array->skipped) return chb_reallocate(cx, array->items, array->capacity * size, new_size);
    void *items = chb_allocate(cx, new_size);
    return items ? memcpy(items, array->items, array->length * size) : NULL;
}

/* Never to less than the length, or to zero. */
static inline bool set_capacity(chb_context *cx, chb_array *array, uint64_t capacity) {
    const chb_type *instance = array->object.type;
    if (is_too_long(instance, capacity)) return chb_fail(cx, CHB_FAULT_ARRAY_SIZE);
    uint64_t size = capacity * instance->element_size;
    if (size > PTRDIFF_MAX) return chb_fail(cx, CHB_FAULT_MEMORY);
    void *items = array->items ? move_items(cx, array, (size_t)size) : chb_allocate_quickly(cx, (size_t)size);
    if (!items) return false;
    array->items = items;
    array->capacity = (uint32_t)capacity;
    array->skipped = 0;
    return true;
}

/* An array that starts with one element will most likely grow, and a small one grows fast. */
enum { FIRST_CAPACITY = 4, SMALL_CAPACITY = 16 };

static bool enlarge(chb_context *cx, chb_array *array, size_t extra) {
    const uint64_t needed = (uint64_t)array->length + extra;
    rewind_items(cx, array);
    /* A queue must gain enough by that to pay for it. */
    if (needed + array->length / 4 <= array->capacity) return true;
    uint64_t ample = (uint64_t)array->capacity * (array->capacity < SMALL_CAPACITY ? 4 : 2);
    if (!array->capacity && extra == 1) ample = FIRST_CAPACITY;
    if (is_too_long(array->object.type, ample)) ample = LARGEST_ARRAY / weight_of_element(array->object.type);
    return set_capacity(cx, array, needed > ample ? needed : ample);
}

static inline bool make_room(chb_context *cx, chb_array *array, size_t extra) {
    return extra <= array->capacity - array->length || enlarge(cx, array, extra);
}

bool chb_array_grow(chb_context *cx, chb_array *array) {
    if (array->items) return make_room(cx, array, 1);
    array->items = chb_allocate_quickly(cx, (size_t)FIRST_CAPACITY * array->object.type->element_size);
    array->capacity = array->items ? FIRST_CAPACITY : 0;
    return array->items;
}

/* The gap holds stale bytes, which the caller overwrites at once. */
static inline void *open_gap(chb_context *cx, chb_array *array, size_t index, size_t count) {
    if (!make_room(cx, array, count)) return NULL;
    size_t size = array->object.type->element_size, moved = (array->length - index) * size;
    char *gap = chb_element_at(array, index);
    if (moved) memmove(gap + count * size, gap, moved);
    chb_note_shifting(cx, &array->object, index, (ptrdiff_t)count);
    chb_charge(cx, (moved + count * size) / 32);
    array->length += count;
    return gap;
}

/* At the start nothing need move, so that a queue takes constant time for each element. */
void chb_array_close_gap(chb_context *cx, chb_array *array, size_t index, uint32_t count) {
    const size_t size = array->object.type->element_size, moved = (array->length - index) * size;
    char *gap = chb_element_at(array, index);
    if (!index && moved && array->skipped != CHB_ARRAY_ON_STACK) {
        array->items = gap + count * size;
        array->capacity -= count;
        array->skipped += count;
        return;
    }
    chb_charge(cx, moved / 32);
    memmove(gap, gap + count * size, moved);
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
    void *gap = open_gap(cx, array, array->length, count);
    if (gap) memset(gap, 0, count * array->object.type->element_size);
}

static void append_created(chb_context *cx, chb_array *array, size_t count,
                           chb_object *(*create_one)(chb_context *cx, const chb_type *type)) {
    if (!make_room(cx, array, count)) return;
    while (count-- && insert_owned(cx, array, SIZE_MAX, create_one(cx, array->object.type->element))) continue;
}

/* The collector takes no step here, so that making an array runs no destructor. */
chb_object *chb_array_create(chb_context *cx, const chb_type *instance) {
    if (instance->flags & CHB_TYPE_CYCLIC) return chb_object_take_memory(cx, instance);
    chb_array *array = chb_allocate_quickly(cx, sizeof *array);
    if (array) *array = (chb_array){.object = {.type = instance, .references = 1}};
    return (chb_object *)array;
}

static inline chb_array *create(chb_context *cx, const chb_type *instance, size_t capacity) {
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
    if (!array || !length) return (chb_object *)array;
    array->length = length;
    memset(array->items, 0, array->length * instance->element_size);
    return &array->object;
}

chb_object *chb_array_create_sized(chb_context *cx, const chb_type *instance, uint32_t length) {
    if (!has_embedded_objects(instance)) return chb_array_unfilled(cx, instance, length);
    chb_array *array = create(cx, instance, length);
    if (array) append_created(cx, array, length, chb_object_create);
    return unless_failed(cx, array);
}

static bool has_plain_rows(const chb_type *instance) {
    return has_embedded_objects(instance) && instance->element_kind == CHB_KIND_ARRAY &&
           instance->element->element_kind < CHB_KIND_VALUE;
}

/* Of an array of numbers. */
static chb_object *clone_row(chb_context *cx, const chb_type *instance, const chb_object *source) {
    if (!source) {
        chb_raise_fault(cx, CHB_FAULT_NULL);
        return NULL;
    }
    const chb_array *row = (const chb_array *)source;
    chb_array *clone = create(cx, instance, row->length);
    if (!clone || !row->length) return (chb_object *)clone;
    clone->length = row->length;
    chb_charge(cx, 1 + row->length * instance->element_size / 32);
    memcpy(clone->items, row->items, row->length * instance->element_size);
    return &clone->object;
}

static chb_object *create_copies(chb_context *cx, const chb_type *instance, uint32_t length, chb_object *source) {
    if (has_plain_rows(instance)) {
        chb_array *rows = create(cx, instance, length);
        while (!cx->failed && rows->length < length) {
            chb_object *row = clone_row(cx, instance->element, source);
            if (row) ((chb_object **)rows->items)[rows->length++] = row;
        }
        return unless_failed(cx, rows);
    }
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
    if (has_embedded_objects(instance))
        append_created(cx, (chb_array *)self, length - old_length, chb_object_create);
    else
        append_zeroes(cx, (chb_array *)self, length - old_length);
    chb_release(cx, self);
}

void chb_array_assign(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *source) {
    chb_array *array = (chb_array *)self, *other = (chb_array *)source;
    if (!source) chb_raise_fault(cx, CHB_FAULT_NULL);
    if (!source || self == source) return;
    if (!chb_type_is_counted(instance->element)) {
        if (other->length > array->capacity && !set_capacity(cx, array, other->length)) return;
        array->length = other->length;
        chb_charge(cx, array->length * instance->element_size / 32);
        if (array->length) memcpy(array->items, other->items, array->length * instance->element_size);
        return;
    }
    chb_retain(self);
    chb_retain(source);
    if (has_embedded_objects(instance) && (instance->element->flags & CHB_TYPE_RECORD) && array->length < other->length)
        append_created(cx, array, other->length - array->length, chb_record_blank);
    else
        chb_array_resize(cx, self, instance, chb_array_length(source));
    chb_charge(cx, other->length);
    for (size_t i = 0; i < array->length && i < other->length && !cx->failed; i++)
        chb_value_assign(cx, instance->element, instance->element_flags, chb_element_at(array, i),
                         chb_element_at(other, i));
    chb_release(cx, source);
    chb_release(cx, self);
}

static bool holds_embedded_objects(const chb_type *type) {
    for (; type && !(type->flags & CHB_TYPE_PLAIN); type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++)
            if (chb_is_embedded(type->fields[i].type, type->fields[i].flags)) return true;
    return false;
}

/* Whether a copy of an element is as good as the element itself, if nothing else refers to that. */
static bool has_movable_elements(const chb_type *instance) {
    const chb_type *element = instance->element;
    if (!chb_type_is_object(element)) return element == &chb_string_type || !(element->release || element->assign);
    if (!has_embedded_objects(instance)) return true;
    if (element->kind != CHB_KIND_ARRAY) return (element->flags & CHB_TYPE_RECORD) && !holds_embedded_objects(element);
    return !has_embedded_objects(element) && has_movable_elements(element);
}

/* False if a script could see that an element has changed arrays. */
static bool prepare_to_move(chb_context *cx, chb_array *array) {
    const chb_type *instance = array->object.type;
    if (!chb_type_is_object(instance->element)) return true;
    const bool is_embedded = has_embedded_objects(instance);
    chb_note_rearranging(cx, &array->object);
    chb_charge(cx, array->length / 4);
    for (size_t i = 0; i < array->length; i++) {
        chb_object *element = ((chb_object **)array->items)[i];
        if (is_embedded && (!element || element->references > 1)) return false;
        chb_note_move(element);
    }
    return true;
}

/* A copy has no room to spare, so one that may be kept for long does not inherit much. */
static inline bool can_give_elements(chb_context *cx, const chb_type *instance, chb_array *array) {
    enum { TRIVIAL_CAPACITY = 16 };
    if (!array || array->object.references > 1) return false;
    const uint32_t room = array->capacity + array->skipped;
    if (room > TRIVIAL_CAPACITY && room / 4 > array->length) return false;
    return instance->element_kind < CHB_KIND_VALUE || (has_movable_elements(instance) && prepare_to_move(cx, array));
}

void chb_array_move(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *source) {
    if (can_give_elements(cx, instance, (chb_array *)source) && prepare_to_move(cx, (chb_array *)self))
        chb_swap_bytes(self + 1, source + 1, sizeof(chb_array) - sizeof(chb_object));
    else
        chb_array_assign(cx, self, instance, source);
    chb_release(cx, source);
}

chb_object *chb_array_claim(chb_context *cx, const chb_type *instance, chb_object *source) {
    /* A C module has descriptors of its own, and may not know which of its arrays can be in a cycle. */
    if (can_give_elements(cx, instance, (chb_array *)source) &&
        !((source->type->flags ^ instance->flags) & CHB_TYPE_CYCLIC))
        return source;
    chb_object *copy = chb_array_create(cx, instance);
    if (copy) chb_array_assign(cx, copy, instance, source);
    chb_release(cx, source);
    return unless_failed(cx, (chb_array *)copy);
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

static bool may_release_others(const chb_type *instance) {
    const chb_type *element = instance->element;
    if (chb_type_is_object(element)) return !(element->flags & CHB_TYPE_PLAIN) || !has_embedded_objects(instance);
    return element->visit || (element->release && element->field_count);
}

void chb_array_remove_range(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                            uint32_t count) {
    chb_array *array = (chb_array *)self;
    if (count && start > array->length) chb_raise_fault(cx, CHB_FAULT_INDEX);
    if (!count || start >= array->length) return;
    if (count > array->length - start) count = (uint32_t)array->length - start;
    if (may_release_others(instance)) {
        chb_charge(cx, (array->length - start) / 2);
        remove_objects(cx, array, start, count);
        return;
    }
    chb_note_rearranging(cx, self);
    chb_charge(cx, count / 2);
    chb_release_values(cx, instance->element, chb_element_at(array, start), count);
    array->length -= count;
    chb_array_close_gap(cx, array, start, count);
}
