/* The world's numbers: `float` and `vec3`, or with CHB_FIXED_NUMBERS defined, `fixed` and `fixed3`. C that computes
 * with these functions works with both. Both have one layout, so code that only moves them may be compiled once. */
#ifndef CHERUB_SCALAR_H
#define CHERUB_SCALAR_H

#include <cherub/fixed.h>
#include <cherub/vector.h>

#ifdef CHB_FIXED_NUMBERS

typedef chb_fixed chb_scalar;
typedef chb_fixed3 chb_vector;

#define CHB_SCALAR(constant) CHB_FIXED(constant)
/* CHB_VECTOR(add) is chb_fixed3_add or chb_vec3_add, and so on. */
#define CHB_VECTOR(name) chb_fixed3_##name
#define CHB_TASK_MODULE chb_fixed_task_module

static inline chb_scalar chb_scalar_from_fixed(chb_fixed a) { return a; }
static inline chb_scalar chb_scalar_from_int(int32_t a) { return chb_fixed_from_int(a); }
static inline chb_fixed chb_scalar_to_fixed(chb_scalar a) { return a; }
static inline chb_scalar chb_scalar_add(chb_scalar a, chb_scalar b) { return chb_fixed_add(a, b); }
static inline chb_scalar chb_scalar_subtract(chb_scalar a, chb_scalar b) { return chb_fixed_subtract(a, b); }
static inline chb_scalar chb_scalar_multiply(chb_scalar a, chb_scalar b) { return chb_fixed_multiply(a, b); }
static inline chb_scalar chb_scalar_divide(chb_scalar a, chb_scalar b) { return chb_fixed_divide(a, b); }
static inline chb_scalar chb_scalar_sqrt(chb_scalar a) { return chb_fixed_sqrt(a); }
static inline bool chb_scalar_is_less(chb_scalar a, chb_scalar b) { return a.raw < b.raw; }
static inline bool chb_scalar_is_at_most(chb_scalar a, chb_scalar b) { return a.raw <= b.raw; }

/* Angles are in degrees. */
static inline chb_scalar chb_scalar_sin(chb_scalar angle) { return chb_fixed_sin_degrees(angle); }
static inline chb_scalar chb_scalar_cos(chb_scalar angle) { return chb_fixed_cos_degrees(angle); }
static inline chb_scalar chb_scalar_atan2(chb_scalar y, chb_scalar x) {
    return chb_fixed_degrees(chb_fixed_atan2(y, x));
}

#else

typedef float chb_scalar;
typedef chb_vec3 chb_vector;

#define CHB_SCALAR(constant) ((float)(constant))
#define CHB_VECTOR(name) chb_vec3_##name
#define CHB_TASK_MODULE chb_task_module

static inline chb_scalar chb_scalar_from_fixed(chb_fixed a) { return chb_fixed_to_float(a); }
static inline chb_scalar chb_scalar_from_int(int32_t a) { return (float)a; }
static inline chb_fixed chb_scalar_to_fixed(chb_scalar a) { return chb_fixed_from_double(a); }
static inline chb_scalar chb_scalar_add(chb_scalar a, chb_scalar b) { return a + b; }
static inline chb_scalar chb_scalar_subtract(chb_scalar a, chb_scalar b) { return a - b; }
static inline chb_scalar chb_scalar_multiply(chb_scalar a, chb_scalar b) { return a * b; }
static inline chb_scalar chb_scalar_divide(chb_scalar a, chb_scalar b) { return b != 0 ? a / b : 0; }
static inline chb_scalar chb_scalar_sqrt(chb_scalar a) { return chb_sqrt(a); }
static inline bool chb_scalar_is_less(chb_scalar a, chb_scalar b) { return a < b; }
static inline bool chb_scalar_is_at_most(chb_scalar a, chb_scalar b) { return a <= b; }

/* Angles are in degrees. They are folded into one quadrant, so that right angles give exactly 0, 1 and -1. */
static inline chb_scalar chb_scalar_sin(chb_scalar angle) {
    const float half_turns = chb_round(angle / 180), rest = chb_sin(chb_radians(angle - 180 * half_turns));
    return chb_fraction(half_turns / 2) != 0 ? -rest : rest;
}
static inline chb_scalar chb_scalar_cos(chb_scalar angle) { return chb_scalar_sin(angle + 90); }
static inline chb_scalar chb_scalar_atan2(chb_scalar y, chb_scalar x) { return chb_degrees(chb_atan2(y, x)); }

#endif

/* The descriptor of chb_vector in the world that is linked, for code that is compiled once. */
CHB_API const chb_type *const chb_vector_type;
/* (1, 1, 1), likewise. */
CHB_API const chb_vector chb_unit_scale;

#endif
