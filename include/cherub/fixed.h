/* The scripts' `fixed`, `fixed2` and `fixed3`: numbers in Q12, which count 4096ths in 32 bits.
 *
 * Results saturate and truncate toward zero, and a division by zero gives zero, so nothing fails. Only the conversions
 * use floating point, and every target gets the same bits. The names follow those of <cherub/vector.h>. */
#ifndef CHERUB_FIXED_H
#define CHERUB_FIXED_H

#include <cherub/string.h>

typedef struct chb_fixed {
    int32_t raw;
} chb_fixed;

typedef struct chb_fixed2 {
    chb_fixed x, y;
} chb_fixed2;

typedef struct chb_fixed3 {
    chb_fixed x, y, z;
} chb_fixed3;

CHB_API const chb_type chb_fixed_type, chb_fixed2_type, chb_fixed3_type;

enum { CHB_FIXED_BITS = 12, CHB_FIXED_ONE = 1 << CHB_FIXED_BITS };

/* For a constant that is in range, which the compiler works out: `chb_fixed gravity = {CHB_FIXED_RAW(9.81)};` */
#define CHB_FIXED_RAW(constant) ((int32_t)((constant) * (double)CHB_FIXED_ONE))
#define CHB_FIXED(constant) chb_fixed_from_raw(CHB_FIXED_RAW(constant))

static inline chb_fixed chb_fixed_from_raw(int32_t raw) {
    chb_fixed result = {raw};
    return result;
}
static inline chb_fixed chb_fixed_saturate(int64_t raw) {
    if (CHB_UNLIKELY(raw < INT32_MIN || raw > INT32_MAX)) return chb_fixed_from_raw(raw < 0 ? INT32_MIN : INT32_MAX);
    return chb_fixed_from_raw((int32_t)raw);
}
static inline chb_fixed chb_fixed_from_int(int64_t whole) {
    if (whole < INT32_MIN / CHB_FIXED_ONE) return chb_fixed_from_raw(INT32_MIN);
    return chb_fixed_from_raw(whole > INT32_MAX / CHB_FIXED_ONE ? INT32_MAX : (int32_t)whole * CHB_FIXED_ONE);
}
/* NaN gives zero. */
static inline chb_fixed chb_fixed_from_double(double value) {
    double raw = value * (double)CHB_FIXED_ONE;
    if (raw > INT32_MIN && raw < INT32_MAX) return chb_fixed_from_raw((int32_t)raw);
    return chb_fixed_from_raw(raw > 0 ? INT32_MAX : raw < 0 ? INT32_MIN : 0);
}
static inline bool chb_fixed_can_hold(double value) {
    return value * (double)CHB_FIXED_ONE >= INT32_MIN && value * (double)CHB_FIXED_ONE < -(double)INT32_MIN;
}
static inline int32_t chb_fixed_to_int(chb_fixed a) { return a.raw / CHB_FIXED_ONE; }
static inline float chb_fixed_to_float(chb_fixed a) { return (float)a.raw / (float)CHB_FIXED_ONE; }
static inline double chb_fixed_to_double(chb_fixed a) { return (double)a.raw / (double)CHB_FIXED_ONE; }

/* The shortest decimal that converts back to the same value, so `fixed(0.1)` is written "0.1". The first stores it with
 * a zero byte, and gives its length. */
enum { CHB_FIXED_TEXT_SIZE = sizeof "-524287.9999" };
CHB_API uint32_t chb_fixed_write(chb_fixed value, char text[CHB_FIXED_TEXT_SIZE]);
CHB_API chb_string chb_string_from_fixed(chb_context *cx, chb_fixed value);

/* chb_fixed_divide for a processor that cannot divide 64 bits. */
CHB_API chb_fixed chb_fixed_divide_narrow(chb_fixed a, chb_fixed b);

static inline chb_fixed chb_fixed_add(chb_fixed a, chb_fixed b) { return chb_fixed_saturate((int64_t)a.raw + b.raw); }
static inline chb_fixed chb_fixed_subtract(chb_fixed a, chb_fixed b) {
    return chb_fixed_saturate((int64_t)a.raw - b.raw);
}
/* The raw product, before it saturates. */
static inline int64_t chb_fixed_product(chb_fixed a, chb_fixed b) { return (int64_t)a.raw * b.raw / CHB_FIXED_ONE; }
static inline chb_fixed chb_fixed_multiply(chb_fixed a, chb_fixed b) {
    return chb_fixed_saturate(chb_fixed_product(a, b));
}
static inline chb_fixed chb_fixed_divide(chb_fixed a, chb_fixed b) {
#if UINTPTR_MAX > UINT32_MAX
    return chb_fixed_saturate(b.raw ? (int64_t)a.raw * CHB_FIXED_ONE / b.raw : 0);
#else
    return chb_fixed_divide_narrow(a, b);
#endif
}
/* It has the sign of `a`. */
static inline chb_fixed chb_fixed_modulo(chb_fixed a, chb_fixed b) {
    return chb_fixed_from_raw(b.raw == 0 || b.raw == -1 ? 0 : a.raw % b.raw);
}
static inline chb_fixed chb_fixed_negate(chb_fixed a) {
    return chb_fixed_from_raw(a.raw == INT32_MIN ? INT32_MAX : -a.raw);
}

/* `2 - x` and the like, where the receiver is on the right. */
static inline chb_fixed chb_fixed_subtract_reversed(chb_fixed right, chb_fixed left) {
    return chb_fixed_subtract(left, right);
}
static inline chb_fixed chb_fixed_divide_reversed(chb_fixed right, chb_fixed left) {
    return chb_fixed_divide(left, right);
}
static inline chb_fixed chb_fixed_modulo_reversed(chb_fixed right, chb_fixed left) {
    return chb_fixed_modulo(left, right);
}

static inline bool chb_fixed_equals(chb_fixed a, chb_fixed b) { return a.raw == b.raw; }
static inline int32_t chb_fixed_compare(chb_fixed a, chb_fixed b) { return a.raw < b.raw ? -1 : a.raw > b.raw; }

static inline chb_fixed chb_fixed_abs(chb_fixed a) { return a.raw < 0 ? chb_fixed_negate(a) : a; }
static inline chb_fixed chb_fixed_sign(chb_fixed a) { return chb_fixed_from_int((a.raw > 0) - (a.raw < 0)); }
static inline chb_fixed chb_fixed_fraction(chb_fixed a) { return chb_fixed_from_raw(a.raw % CHB_FIXED_ONE); }
static inline chb_fixed chb_fixed_floor(chb_fixed a) { return chb_fixed_from_raw(a.raw & -CHB_FIXED_ONE); }
static inline chb_fixed chb_fixed_ceil(chb_fixed a) {
    return chb_fixed_from_int(chb_fixed_to_int(a) + (chb_fixed_fraction(a).raw > 0));
}
/* Halves go away from zero. */
static inline chb_fixed chb_fixed_round(chb_fixed a) {
    return chb_fixed_from_int(chb_fixed_to_int(a) + chb_fixed_fraction(a).raw / (CHB_FIXED_ONE / 2));
}
static inline chb_fixed chb_fixed_min(chb_fixed a, chb_fixed b) { return b.raw < a.raw ? b : a; }
static inline chb_fixed chb_fixed_max(chb_fixed a, chb_fixed b) { return b.raw > a.raw ? b : a; }
static inline chb_fixed chb_fixed_clamp(chb_fixed x, chb_fixed low, chb_fixed high) {
    return chb_fixed_min(chb_fixed_max(x, low), high);
}
static inline chb_fixed chb_fixed_lerp(chb_fixed a, chb_fixed b, chb_fixed t) {
    return chb_fixed_saturate(a.raw + ((int64_t)b.raw - a.raw) * t.raw / CHB_FIXED_ONE);
}
/* Moves by at most `step`, and never past the target. */
static inline chb_fixed chb_fixed_move_towards(chb_fixed from, chb_fixed to, chb_fixed step) {
    if (from.raw < to.raw) return chb_fixed_min(chb_fixed_add(from, step), to);
    return chb_fixed_max(chb_fixed_subtract(from, step), to);
}

/* Zero for a negative number. */
CHB_API chb_fixed chb_fixed_sqrt(chb_fixed a);
/* Angles are in radians, and results within one raw unit of the true value. */
CHB_API chb_fixed chb_fixed_sin(chb_fixed angle);
CHB_API chb_fixed chb_fixed_cos(chb_fixed angle);
CHB_API chb_fixed chb_fixed_atan2(chb_fixed y, chb_fixed x);
CHB_API chb_fixed chb_fixed_radians(chb_fixed degrees);
CHB_API chb_fixed chb_fixed_degrees(chb_fixed radians);
/* These lose nothing to a conversion: the sine of 180 is exactly zero. */
CHB_API chb_fixed chb_fixed_sin_degrees(chb_fixed degrees);
CHB_API chb_fixed chb_fixed_cos_degrees(chb_fixed degrees);

static inline chb_fixed2 chb_fixed2_make(chb_fixed x, chb_fixed y) {
    chb_fixed2 result = {x, y};
    return result;
}
static inline chb_fixed3 chb_fixed3_make(chb_fixed x, chb_fixed y, chb_fixed z) {
    chb_fixed3 result = {x, y, z};
    return result;
}

/* chb_fixed2_add, chb_fixed3_multiply, chb_fixed_divide_assign and so on. */
#define CHB_DEFINE_ASSIGNMENT(T, name, Other) \
    static inline void T##_##name##_assign(T *a, Other b) { *a = T##_##name(*a, b); }
#define CHB_DEFINE_OPERATOR(name, Other2, Other3, bx, by, bz)                                                    \
    static inline chb_fixed2 chb_fixed2_##name(chb_fixed2 a, Other2 b) {                                         \
        return chb_fixed2_make(chb_fixed_##name(a.x, bx), chb_fixed_##name(a.y, by));                            \
    }                                                                                                            \
    static inline chb_fixed3 chb_fixed3_##name(chb_fixed3 a, Other3 b) {                                         \
        return chb_fixed3_make(chb_fixed_##name(a.x, bx), chb_fixed_##name(a.y, by), chb_fixed_##name(a.z, bz)); \
    }                                                                                                            \
    CHB_DEFINE_ASSIGNMENT(chb_fixed, name, chb_fixed)                                                            \
    CHB_DEFINE_ASSIGNMENT(chb_fixed2, name, Other2)                                                              \
    CHB_DEFINE_ASSIGNMENT(chb_fixed3, name, Other3)
CHB_DEFINE_OPERATOR(add, chb_fixed2, chb_fixed3, b.x, b.y, b.z)
CHB_DEFINE_OPERATOR(subtract, chb_fixed2, chb_fixed3, b.x, b.y, b.z)
CHB_DEFINE_OPERATOR(multiply, chb_fixed, chb_fixed, b, b, b)
CHB_DEFINE_OPERATOR(divide, chb_fixed, chb_fixed, b, b, b)
CHB_DEFINE_ASSIGNMENT(chb_fixed, modulo, chb_fixed)
#undef CHB_DEFINE_OPERATOR
#undef CHB_DEFINE_ASSIGNMENT

/* A length is right even where its square is out of range. A vector of no length is normalised to zero. */
CHB_API chb_fixed chb_fixed3_length(chb_fixed3 a);
CHB_API chb_fixed3 chb_fixed3_normalized(chb_fixed3 a);

static inline chb_fixed3 chb_fixed2_widen(chb_fixed2 a) { return chb_fixed3_make(a.x, a.y, chb_fixed_from_raw(0)); }
static inline chb_fixed2 chb_fixed2_negate(chb_fixed2 a) {
    return chb_fixed2_make(chb_fixed_negate(a.x), chb_fixed_negate(a.y));
}
static inline bool chb_fixed2_equals(chb_fixed2 a, chb_fixed2 b) { return a.x.raw == b.x.raw && a.y.raw == b.y.raw; }
static inline chb_fixed chb_fixed2_dot(chb_fixed2 a, chb_fixed2 b) {
    return chb_fixed_saturate(chb_fixed_product(a.x, b.x) + chb_fixed_product(a.y, b.y));
}
static inline chb_fixed chb_fixed2_cross(chb_fixed2 a, chb_fixed2 b) {
    return chb_fixed_saturate(chb_fixed_product(a.x, b.y) - chb_fixed_product(a.y, b.x));
}
static inline chb_fixed chb_fixed2_length(chb_fixed2 a) { return chb_fixed3_length(chb_fixed2_widen(a)); }
static inline chb_fixed chb_fixed2_distance(chb_fixed2 a, chb_fixed2 b) {
    return chb_fixed2_length(chb_fixed2_subtract(a, b));
}
static inline chb_fixed2 chb_fixed2_normalized(chb_fixed2 a) {
    chb_fixed3 unit = chb_fixed3_normalized(chb_fixed2_widen(a));
    return chb_fixed2_make(unit.x, unit.y);
}
static inline chb_fixed2 chb_fixed2_lerp(chb_fixed2 a, chb_fixed2 b, chb_fixed t) {
    return chb_fixed2_make(chb_fixed_lerp(a.x, b.x, t), chb_fixed_lerp(a.y, b.y, t));
}

static inline chb_fixed3 chb_fixed3_negate(chb_fixed3 a) {
    return chb_fixed3_make(chb_fixed_negate(a.x), chb_fixed_negate(a.y), chb_fixed_negate(a.z));
}
static inline bool chb_fixed3_equals(chb_fixed3 a, chb_fixed3 b) {
    return a.x.raw == b.x.raw && a.y.raw == b.y.raw && a.z.raw == b.z.raw;
}
static inline chb_fixed chb_fixed3_dot(chb_fixed3 a, chb_fixed3 b) {
    return chb_fixed_saturate(chb_fixed_product(a.x, b.x) + chb_fixed_product(a.y, b.y) + chb_fixed_product(a.z, b.z));
}
static inline chb_fixed3 chb_fixed3_cross(chb_fixed3 a, chb_fixed3 b) {
    return chb_fixed3_make(chb_fixed2_cross(chb_fixed2_make(a.y, a.z), chb_fixed2_make(b.y, b.z)),
                           chb_fixed2_cross(chb_fixed2_make(a.z, a.x), chb_fixed2_make(b.z, b.x)),
                           chb_fixed2_cross(chb_fixed2_make(a.x, a.y), chb_fixed2_make(b.x, b.y)));
}
static inline chb_fixed chb_fixed3_distance(chb_fixed3 a, chb_fixed3 b) {
    return chb_fixed3_length(chb_fixed3_subtract(a, b));
}
static inline chb_fixed3 chb_fixed3_lerp(chb_fixed3 a, chb_fixed3 b, chb_fixed t) {
    return chb_fixed3_make(chb_fixed_lerp(a.x, b.x, t), chb_fixed_lerp(a.y, b.y, t), chb_fixed_lerp(a.z, b.z, t));
}

#endif
