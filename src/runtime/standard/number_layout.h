/* What the formatting of integers and of floating point share: the options, the sign and the padding. */
#ifndef CHERUB_RUNTIME_NUMBER_LAYOUT_H
#define CHERUB_RUNTIME_NUMBER_LAYOUT_H

#include <cherub/format.h>

typedef struct chb_number_layout {
    uint32_t width;
    bool left, zeros;
    char sign;     /* what goes before the digits, or 0 */
    char hex;      /* 'a' or 'A' for the digit ten, or 0 */
    char exponent; /* 'e', 'E' or 0 */
} chb_number_layout;

/* Stock AngelScript hands a width or precision to printf as an int, so a slightly negative one has printf's meaning. */
static inline bool chb_is_slightly_negative(uint32_t size) { return size > UINT32_MAX - 29; }

static inline chb_number_layout chb_number_layout_of(const chb_string *options, uint32_t width) {
    bool negative = chb_is_slightly_negative(width);
    chb_number_layout layout = {.width = negative ? 0 - width : width, .left = negative};
    const char *text = chb_string_text(options);
    for (uint32_t i = chb_string_length(options); i-- > 0;) {
        switch (text[i]) {
        case 'l': layout.left = true; break;
        case '0': layout.zeros = true; break;
        case '+': layout.sign = '+'; break;
        case ' ': layout.sign = layout.sign ? layout.sign : ' '; break;
        case 'h': layout.hex = 'a'; break;
        case 'H': layout.hex = layout.hex ? layout.hex : 'A'; break;
        case 'e': layout.exponent = 'e'; break;
        case 'E': layout.exponent = layout.exponent ? layout.exponent : 'E'; break;
        default: break;
        }
    }
    return layout;
}

/* Appends the sign and padding of a number of `length` bytes, and returns the room for those; null if it cannot. */
char *chb_number_layout_place(chb_context *cx, const chb_number_layout *layout, uint64_t length, chb_string *result);

#endif
