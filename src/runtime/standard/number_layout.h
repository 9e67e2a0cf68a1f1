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

chb_number_layout chb_number_layout_of(const chb_string *options, uint32_t width);

/* Appends the sign and padding of a number of `length` bytes, and returns the room for those; null if it cannot. */
char *chb_number_layout_place(chb_context *cx, const chb_number_layout *layout, uint64_t length, chb_string *result);

#endif
