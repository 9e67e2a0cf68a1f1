/* Vectors as text. */
#include <cherub/format.h>

/* Takes the numbers. */
static chb_string list_numbers(chb_context *cx, chb_string *numbers, size_t count) {
    chb_string text = chb_string_from_text(cx, "(");
    for (size_t i = 0; i < count; i++) {
        chb_string_append(cx, &text, &numbers[i]);
        chb_string_append_bytes(cx, &text, i + 1 < count ? ", " : ")", i + 1 < count ? 2 : 1);
        chb_string_release(cx, &numbers[i]);
    }
    return text;
}

#define TEXT(T, member) chb_string_from_##T(cx, value.member)

chb_string chb_string_from_fixed2(chb_context *cx, chb_fixed2 value) {
    return list_numbers(cx, (chb_string[]){TEXT(fixed, x), TEXT(fixed, y)}, 2);
}

chb_string chb_string_from_fixed3(chb_context *cx, chb_fixed3 value) {
    return list_numbers(cx, (chb_string[]){TEXT(fixed, x), TEXT(fixed, y), TEXT(fixed, z)}, 3);
}

#if CHB_HAS_FLOAT
chb_string chb_string_from_vec2(chb_context *cx, chb_vec2 value) {
    return list_numbers(cx, (chb_string[]){TEXT(float, x), TEXT(float, y)}, 2);
}

chb_string chb_string_from_vec3(chb_context *cx, chb_vec3 value) {
    return list_numbers(cx, (chb_string[]){TEXT(float, x), TEXT(float, y), TEXT(float, z)}, 3);
}
#endif
