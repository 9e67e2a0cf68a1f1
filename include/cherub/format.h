/* Numbers to text and back, whatever the C locale. What concerns floating point is in the runtime's hosted part. */
#ifndef CHERUB_FORMAT_H
#define CHERUB_FORMAT_H

#include <cherub/fixed.h>
#include <cherub/vector.h>

/* The text that `"" + value` gives. A floating-point number gets six significant digits. */
CHB_API chb_string chb_string_from_int64(chb_context *cx, int64_t value);
CHB_API chb_string chb_string_from_uint64(chb_context *cx, uint64_t value);
CHB_API chb_string chb_string_from_double(chb_context *cx, double value);
CHB_API chb_string chb_string_from_bool(chb_context *cx, bool value);
static inline chb_string chb_string_from_float(chb_context *cx, float value) {
    return chb_string_from_double(cx, value);
}
/* "(0, 1.5, 0)" */
CHB_API chb_string chb_string_from_vec2(chb_context *cx, chb_vec2 value);
CHB_API chb_string chb_string_from_vec3(chb_context *cx, chb_vec3 value);
CHB_API chb_string chb_string_from_fixed2(chb_context *cx, chb_fixed2 value);
CHB_API chb_string chb_string_from_fixed3(chb_context *cx, chb_fixed3 value);

/* `text = value`, `text += value`, `text + value` and `value + text`: chb_string_append_int64 and so on. */
#define CHB_DEFINE_STRING_OPERATORS(name, T)                                                                    \
    static inline void chb_string_assign_##name(chb_context *cx, chb_string *self, T value) {                   \
        chb_string_replace(cx, self, chb_string_from_##name(cx, value));                                        \
    }                                                                                                           \
    static inline void chb_string_append_##name(chb_context *cx, chb_string *self, T value) {                   \
        chb_string text = chb_string_from_##name(cx, value);                                                    \
        chb_string_append(cx, self, &text);                                                                     \
        chb_string_release(cx, &text);                                                                          \
    }                                                                                                           \
    static inline chb_string chb_string_add_##name(chb_context *cx, const chb_string *self, T value) {          \
        chb_string text = chb_string_from_##name(cx, value), sum = chb_string_add(cx, self, &text);             \
        chb_string_release(cx, &text);                                                                          \
        return sum;                                                                                             \
    }                                                                                                           \
    static inline chb_string chb_string_add_reversed_##name(chb_context *cx, const chb_string *self, T value) { \
        chb_string sum = chb_string_from_##name(cx, value);                                                     \
        chb_string_append(cx, &sum, self);                                                                      \
        return sum;                                                                                             \
    }
CHB_DEFINE_STRING_OPERATORS(double, double)
CHB_DEFINE_STRING_OPERATORS(float, float)
CHB_DEFINE_STRING_OPERATORS(int64, int64_t)
CHB_DEFINE_STRING_OPERATORS(uint64, uint64_t)
CHB_DEFINE_STRING_OPERATORS(bool, bool)
CHB_DEFINE_STRING_OPERATORS(fixed, chb_fixed)
CHB_DEFINE_STRING_OPERATORS(vec2, chb_vec2)
CHB_DEFINE_STRING_OPERATORS(vec3, chb_vec3)
CHB_DEFINE_STRING_OPERATORS(fixed2, chb_fixed2)
CHB_DEFINE_STRING_OPERATORS(fixed3, chb_fixed3)
#undef CHB_DEFINE_STRING_OPERATORS

/* `options` may hold: l (align left), 0 (pad with zeros), + or a space (before a number that is not negative),
 * h or H (hexadecimal, for integers), e or E (with an exponent, for floating point). */
CHB_API chb_string chb_format_int(chb_context *cx, int64_t value, const chb_string *options, uint32_t width);
CHB_API chb_string chb_format_uint(chb_context *cx, uint64_t value, const chb_string *options, uint32_t width);
CHB_API chb_string chb_format_float(chb_context *cx, double value, const chb_string *options, uint32_t width,
                                    uint32_t precision);

/* Each reads the number at the start of `text`, and sets `*byte_count` to its length. The base is 10 or 16. */
CHB_API int64_t chb_parse_int(const chb_string *text, uint32_t base, uint32_t *byte_count);
CHB_API uint64_t chb_parse_uint(const chb_string *text, uint32_t base, uint32_t *byte_count);
CHB_API double chb_parse_float(chb_context *cx, const chb_string *text, uint32_t *byte_count);

#endif
