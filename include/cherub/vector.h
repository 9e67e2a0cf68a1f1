/* The scripts' `vec2` and `vec3`. A vector of no length is normalised to zero. */
#ifndef CHERUB_VECTOR_H
#define CHERUB_VECTOR_H

#include <cherub/context.h>
#include <cherub/math.h>

typedef struct chb_vec2 {
    float x, y;
} chb_vec2;

typedef struct chb_vec3 {
    float x, y, z;
} chb_vec3;

CHB_API const chb_type chb_vec2_type, chb_vec3_type;

/* `v[index]`, or null with an exception pending. */
static inline float *chb_vector_at(chb_context *cx, const void *vector, uint32_t length, uint32_t index) {
    if (index < length) return (float *)(uintptr_t)vector + index;
    chb_raise_fault(cx, CHB_FAULT_INDEX);
    return NULL;
}
static inline float *chb_vec2_at(chb_context *cx, const chb_vec2 *a, uint32_t i) { return chb_vector_at(cx, a, 2, i); }
static inline float *chb_vec3_at(chb_context *cx, const chb_vec3 *a, uint32_t i) { return chb_vector_at(cx, a, 3, i); }

static inline chb_vec2 chb_vec2_make(float x, float y) {
    chb_vec2 result = {x, y};
    return result;
}
static inline chb_vec2 chb_vec2_add(chb_vec2 a, chb_vec2 b) { return chb_vec2_make(a.x + b.x, a.y + b.y); }
static inline chb_vec2 chb_vec2_subtract(chb_vec2 a, chb_vec2 b) { return chb_vec2_make(a.x - b.x, a.y - b.y); }
static inline chb_vec2 chb_vec2_multiply(chb_vec2 a, float b) { return chb_vec2_make(a.x * b, a.y * b); }
static inline chb_vec2 chb_vec2_divide(chb_vec2 a, float b) { return chb_vec2_make(a.x / b, a.y / b); }
static inline chb_vec2 chb_vec2_negate(chb_vec2 a) { return chb_vec2_make(-a.x, -a.y); }
static inline void chb_vec2_add_assign(chb_vec2 *a, chb_vec2 b) { *a = chb_vec2_add(*a, b); }
static inline void chb_vec2_subtract_assign(chb_vec2 *a, chb_vec2 b) { *a = chb_vec2_subtract(*a, b); }
static inline void chb_vec2_multiply_assign(chb_vec2 *a, float b) { *a = chb_vec2_multiply(*a, b); }
static inline void chb_vec2_divide_assign(chb_vec2 *a, float b) { *a = chb_vec2_divide(*a, b); }
static inline bool chb_vec2_equals(chb_vec2 a, chb_vec2 b) { return a.x == b.x && a.y == b.y; }
static inline float chb_vec2_dot(chb_vec2 a, chb_vec2 b) { return a.x * b.x + a.y * b.y; }
static inline float chb_vec2_cross(chb_vec2 a, chb_vec2 b) { return a.x * b.y - a.y * b.x; }
static inline float chb_vec2_length(chb_vec2 a) { return chb_sqrt(chb_vec2_dot(a, a)); }
static inline float chb_vec2_distance(chb_vec2 a, chb_vec2 b) { return chb_vec2_length(chb_vec2_subtract(a, b)); }
static inline chb_vec2 chb_vec2_normalized(chb_vec2 a) {
    float length = chb_vec2_length(a);
    return length > 0 ? chb_vec2_divide(a, length) : chb_vec2_make(0, 0);
}
static inline chb_vec2 chb_vec2_lerp(chb_vec2 a, chb_vec2 b, float t) {
    return chb_vec2_make(chb_lerp(a.x, b.x, t), chb_lerp(a.y, b.y, t));
}

static inline chb_vec3 chb_vec3_make(float x, float y, float z) {
    chb_vec3 result = {x, y, z};
    return result;
}
static inline chb_vec3 chb_vec3_add(chb_vec3 a, chb_vec3 b) { return chb_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline chb_vec3 chb_vec3_subtract(chb_vec3 a, chb_vec3 b) {
    return chb_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline chb_vec3 chb_vec3_multiply(chb_vec3 a, float b) { return chb_vec3_make(a.x * b, a.y * b, a.z * b); }
static inline chb_vec3 chb_vec3_divide(chb_vec3 a, float b) { return chb_vec3_make(a.x / b, a.y / b, a.z / b); }
static inline chb_vec3 chb_vec3_negate(chb_vec3 a) { return chb_vec3_make(-a.x, -a.y, -a.z); }
static inline void chb_vec3_add_assign(chb_vec3 *a, chb_vec3 b) { *a = chb_vec3_add(*a, b); }
static inline void chb_vec3_subtract_assign(chb_vec3 *a, chb_vec3 b) { *a = chb_vec3_subtract(*a, b); }
static inline void chb_vec3_multiply_assign(chb_vec3 *a, float b) { *a = chb_vec3_multiply(*a, b); }
static inline void chb_vec3_divide_assign(chb_vec3 *a, float b) { *a = chb_vec3_divide(*a, b); }
static inline bool chb_vec3_equals(chb_vec3 a, chb_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
static inline float chb_vec3_dot(chb_vec3 a, chb_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline chb_vec3 chb_vec3_cross(chb_vec3 a, chb_vec3 b) {
    return chb_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline float chb_vec3_length(chb_vec3 a) { return chb_sqrt(chb_vec3_dot(a, a)); }
static inline float chb_vec3_distance(chb_vec3 a, chb_vec3 b) { return chb_vec3_length(chb_vec3_subtract(a, b)); }
static inline chb_vec3 chb_vec3_normalized(chb_vec3 a) {
    float length = chb_vec3_length(a);
    return length > 0 ? chb_vec3_divide(a, length) : chb_vec3_make(0, 0, 0);
}
static inline chb_vec3 chb_vec3_lerp(chb_vec3 a, chb_vec3 b, float t) {
    return chb_vec3_make(chb_lerp(a.x, b.x, t), chb_lerp(a.y, b.y, t), chb_lerp(a.z, b.z, t));
}

#endif
