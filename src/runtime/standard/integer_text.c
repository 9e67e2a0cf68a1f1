/* Integers to text and back. */
#include "number_layout.h"
#include "short_string.h"

enum { MAX_DIGITS = 20, WORD_DIGITS = 8, WORD_LIMIT = 100000000 };

char *chb_number_layout_place(chb_context *cx, const chb_number_layout *layout, uint64_t length, chb_string *result) {
    uint64_t needed = length + (layout->sign != 0);
    size_t padding = layout->width > needed ? (size_t)(layout->width - needed) : 0;
    char *text = chb_string_grow(cx, result, needed + padding);
    if (!text) return NULL;
    bool zeros = layout->zeros && !layout->left;
    if (padding) memset(layout->left ? text + needed : text + (zeros && layout->sign), zeros ? '0' : ' ', padding);
    if (!layout->left && !zeros) text += padding;
    if (layout->sign) *text++ = layout->sign;
    return zeros ? text + padding : text;
}

/* Writes backwards from `end`, and returns the first digit. */
static char *write_digits(char *end, uint64_t value, char hex) {
    if (hex) {
        do *--end = (char)(value % 16 < 10 ? '0' + value % 16 : hex + value % 16 - 10);
        while (value /= 16);
    } else {
        do *--end = (char)('0' + value % 10);
        while (value /= 10);
    }
    return end;
}

static chb_string format_any(chb_context *cx, uint64_t magnitude, chb_number_layout layout) {
    char digits[MAX_DIGITS];
    const char *first = write_digits(digits + MAX_DIGITS, magnitude, layout.hex);
    size_t length = (size_t)(digits + MAX_DIGITS - first);
    chb_string result = {0};
    char *text = chb_number_layout_place(cx, &layout, length, &result);
    if (text) memcpy(text, first, length);
    return result;
}

/* The common case, a decimal number that fits one word with its padding, never touches memory. */
static inline chb_string format(chb_context *cx, uint64_t magnitude, const chb_number_layout *layout) {
    if (magnitude >= WORD_LIMIT / 10 || layout->width > WORD_DIGITS || layout->hex || layout->left)
        return format_any(cx, magnitude, *layout);
    uint64_t word = 0;
    uint32_t length = 0, rest = (uint32_t)magnitude, has_sign = layout->sign != 0;
    do {
        word = word << 8 | ('0' + rest % 10);
        length++;
    } while (rest /= 10);
    for (; layout->zeros && length + has_sign < layout->width; length++) word = word << 8 | '0';
    if (has_sign) word = word << 8 | (uint8_t)layout->sign;
    for (length += has_sign; length < layout->width; length++) word = word << 8 | ' ';
    return short_string_of_words(word, 0, length);
}

static inline chb_string format_signed(chb_context *cx, int64_t value, chb_number_layout layout) {
    if (value < 0) layout.sign = '-';
    return format(cx, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, &layout);
}

chb_string chb_string_from_int64(chb_context *cx, int64_t value) {
    return format_signed(cx, value, (chb_number_layout){0});
}

chb_string chb_string_from_uint64(chb_context *cx, uint64_t value) {
    return format(cx, value, &(chb_number_layout){0});
}

chb_string chb_string_from_bool(chb_context *cx, bool value) {
    (void)cx;
    return value ? short_string("true", 4) : short_string("false", 5);
}

chb_string chb_format_uint(chb_context *cx, uint64_t value, const chb_string *options, uint32_t width) {
    chb_number_layout layout = chb_number_layout_of(options, width);
    layout.sign = 0;
    return format(cx, value, &layout);
}

chb_string chb_format_int(chb_context *cx, int64_t value, const chb_string *options, uint32_t width) {
    chb_number_layout layout = chb_number_layout_of(options, width);
    return layout.hex ? chb_format_uint(cx, (uint64_t)value, options, width) : format_signed(cx, value, layout);
}

/* 16 for anything that is no digit. */
static uint32_t digit_value(char c) {
    if (c >= '0' && c <= '9') return (uint32_t)(c - '0');
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : 16;
}

/* A number that is too large wraps around. */
static uint64_t parse_digits(const char *text, uint32_t position, uint32_t base, uint32_t *byte_count) {
    uint64_t value = 0;
    *byte_count = 0;
    if (base != 10 && base != 16) return 0;
    for (; digit_value(text[position]) < base; position++) value = value * base + digit_value(text[position]);
    *byte_count = position;
    return value;
}

uint64_t chb_parse_uint(const chb_string *text, uint32_t base, uint32_t *byte_count) {
    return parse_digits(chb_string_text(text), 0, base, byte_count);
}

int64_t chb_parse_int(const chb_string *text, uint32_t base, uint32_t *byte_count) {
    const char *bytes = chb_string_text(text);
    uint64_t magnitude = parse_digits(bytes, bytes[0] == '-' || bytes[0] == '+', base, byte_count);
    return (int64_t)(bytes[0] == '-' ? 0 - magnitude : magnitude);
}
