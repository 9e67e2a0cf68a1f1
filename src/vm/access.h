/* How handlers read and write their operands. Slots and fields are bytes of any type, so numbers go through memcpy. */
#ifndef CHERUB_VM_ACCESS_H
#define CHERUB_VM_ACCESS_H

#include "vm/code.h"

#include <cherub/string.h>
#include <cherub/vector.h>
#include <string.h>

/* The interpreter is one function, so large that a compiler would give up inlining into it. */
#ifdef VM_COMPUTED_GOTO
#define VM_INLINE static inline __attribute__((always_inline))
#define VM_FLATTEN __attribute__((flatten))
#else
#define VM_INLINE static inline
#define VM_FLATTEN
#endif

#define ACCESSORS(name, T)                              \
    typedef T vm_##name;                                \
    VM_INLINE vm_##name get_##name(const void *place) { \
        vm_##name value;                                \
        memcpy(&value, place, sizeof value);            \
        return value;                                   \
    }                                                   \
    VM_INLINE void put_##name(void *place, vm_##name value) { memcpy(place, &value, sizeof value); }
ACCESSORS(i8, int8_t)
ACCESSORS(u8, uint8_t)
ACCESSORS(i16, int16_t)
ACCESSORS(u16, uint16_t)
ACCESSORS(i32, int32_t)
ACCESSORS(u32, uint32_t)
ACCESSORS(i64, int64_t)
ACCESSORS(u64, uint64_t)
ACCESSORS(f32, float)
ACCESSORS(f64, double)
ACCESSORS(address, char *)
ACCESSORS(bytes, const uint8_t *)
ACCESSORS(uintptr, uintptr_t)
ACCESSORS(object, chb_object *)
ACCESSORS(array, const chb_array *)
ACCESSORS(string, chb_string)
ACCESSORS(fixed, chb_fixed)
#undef ACCESSORS

typedef chb_vec2 vm_vec2;
typedef chb_vec3 vm_vec3;

VM_INLINE chb_vec2 get_vec2(const char *place) { return chb_vec2_make(get_f32(place), get_f32(place + 4)); }
VM_INLINE chb_vec3 get_vec3(const char *place) {
    return chb_vec3_make(get_f32(place), get_f32(place + 4), get_f32(place + 8));
}
VM_INLINE void put_vec2(char *place, chb_vec2 value) {
    put_f32(place, value.x);
    put_f32(place + 4, value.y);
}
VM_INLINE void put_vec3(char *place, chb_vec3 value) {
    put_vec2(place, chb_vec2_make(value.x, value.y));
    put_f32(place + 8, value.z);
}

VM_INLINE chb_object *retained(chb_object *object) {
    chb_retain(object);
    return object;
}

VM_INLINE chb_object *take_object(void *place) {
    chb_object *object = get_object(place);
    put_object(place, NULL);
    chb_note_move(object);
    return object;
}

VM_INLINE void replace_object(chb_context *cx, void *place, chb_object *object) {
    chb_object *old = get_object(place);
    put_object(place, object);
    chb_release(cx, old);
}

VM_INLINE chb_object *object_at(void *start) { return start; }

/* The branches differ in what the compiler knows: the first two copy the element without calling memcpy. */
VM_INLINE void insert_last(chb_context *cx, chb_object *array, const void *value) {
    const chb_type *instance = array->type;
    if (instance->element_size == 8)
        chb_array_insert_last(cx, array, instance, value);
    else if (instance->element_size == 4)
        chb_array_insert_last(cx, array, instance, value);
    else
        chb_array_insert_last(cx, array, instance, value);
}

VM_INLINE chb_string *string_at(void *place) { return place; }

VM_INLINE chb_string take_string(void *place) {
    chb_string string = get_string(place);
    put_string(place, (chb_string){0});
    return string;
}

/* The word has a shift and a multiplier, from reciprocal_of in arithmetic.c. */
VM_INLINE int32_t divide_by_constant(int32_t dividend, const vm_word *reciprocal) {
    return (int32_t)((int64_t)dividend * (uint32_t)reciprocal->at.offset >> reciprocal->at.slot) + (dividend < 0);
}
VM_INLINE int32_t modulo_by_constant(int32_t dividend, const vm_word *reciprocal_and_divisor) {
    return dividend - divide_by_constant(dividend, reciprocal_and_divisor) * get_i32(reciprocal_and_divisor + 1);
}

VM_INLINE vm_frame *header_of(void *frame) { return frame; }
VM_INLINE chb_slot *below(char *frame, size_t size) { return (void *)(frame - size); }
VM_INLINE char *result_of(char *caller, const vm_word *return_to) { return caller + return_to[-1].at.slot; }

#endif
