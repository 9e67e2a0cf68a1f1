/* Floating point to text and back. The C library does the arithmetic; its locale's decimal point is translated here. */
#include "../standard/number_layout.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_PRECISION = 1074, /* no double has a digit but 0 after this many */
    MAX_TEXT = EXACT_PRECISION + 340,
    DEFAULT_PRECISION = 6
};

#define DIGITS "0123456789"

static const double powers_of_ten[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

/* What "%.*f" prints, many times faster; or zero if one multiplication cannot settle the last digit. */
static size_t print_quickly(char *text, uint32_t decimals, double magnitude) {
    if (decimals >= CHB_COUNT(powers_of_ten)) return 0;
    double scaled = magnitude * powers_of_ten[decimals];
    if (!(scaled < 1e12)) return 0; /* below this, the product is off by less than 0.0001 */
    int64_t digits = (int64_t)scaled;
    double rest = scaled - (double)digits;
    if (fabs(rest - 0.5) < 0.001) return 0;
    digits += rest > 0.5;

    char buffer[16], *end = buffer + sizeof buffer, *first = end;
    for (uint32_t i = 0; digits > 0 || i <= decimals; i++, digits /= 10) {
        if (i > 0 && i == decimals) *--first = '.';
        *--first = (char)('0' + digits % 10);
    }
    size_t length = (size_t)(end - first);
    memcpy(text, first, length);
    text[length] = '\0';
    return length;
}

/* The same for "%g", where that needs no exponent. */
static size_t print_significant_quickly(char *text, double magnitude) {
    if (!(magnitude < 999999) || (magnitude < 1e-4 && magnitude != 0)) return 0;
    uint32_t decimals = 0;
    while (decimals + 1 < CHB_COUNT(powers_of_ten) && magnitude * powers_of_ten[decimals] < 1e5) decimals++;
    size_t length = print_quickly(text, decimals, magnitude);
    if (length == 0 || decimals == 0) return length;
    while (text[length - 1] == '0') length--;
    return length - (text[length - 1] == '.');
}

/* Prints a number that is not negative, and returns the length. */
static size_t print_magnitude(char text[MAX_TEXT], const char *format, int precision, double magnitude) {
    size_t length = (size_t)snprintf(text, MAX_TEXT, format, precision, magnitude);
    char *point = text + strspn(text, DIGITS);
    if (point == text || *point == '\0' || *point == '.' || *point == 'e' || *point == 'E') return length;
    size_t point_length = strcspn(point, DIGITS);
    *point = '.';
    memmove(point + 1, point + point_length, strlen(point + point_length) + 1);
    return length - point_length + 1;
}

chb_string chb_string_from_double(chb_context *cx, double value) {
    char text[1 + MAX_TEXT];
    text[0] = '-';
    size_t length = print_significant_quickly(text + 1, fabs(value));
    if (length == 0) length = print_magnitude(text + 1, "%.*g", DEFAULT_PRECISION, fabs(value));
    return signbit(value) ? chb_string_from_bytes(cx, text, length + 1) : chb_string_from_bytes(cx, text + 1, length);
}

chb_string chb_format_float(chb_context *cx, double value, const chb_string *options, uint32_t width,
                            uint32_t precision) {
    chb_number_layout layout = chb_number_layout_of(options, width);
    if (signbit(value)) layout.sign = '-';
    if (!isfinite(value)) layout.zeros = false;
    if (chb_is_slightly_negative(precision)) precision = DEFAULT_PRECISION;
    uint32_t printed = precision < EXACT_PRECISION ? precision : EXACT_PRECISION;
    size_t zeros = isfinite(value) ? precision - printed : 0;

    char digits[MAX_TEXT];
    const char *format = layout.exponent == 'e' ? "%.*e" : layout.exponent == 'E' ? "%.*E" : "%.*f";
    size_t length = layout.exponent ? 0 : print_quickly(digits, printed, fabs(value));
    if (length == 0) length = print_magnitude(digits, format, (int)printed, fabs(value));
    size_t mantissa = layout.exponent ? strcspn(digits, "eE") : length;

    chb_string result = {0};
    char *text = chb_number_layout_place(cx, &layout, (uint64_t)length + zeros, &result);
    if (text) {
        memcpy(text, digits, mantissa);
        memset(text + mantissa, '0', zeros);
        memcpy(text + mantissa + zeros, digits + mantissa, length - mantissa);
    }
    return result;
}

/* strtod in a locale whose decimal point is `point`. It gets a copy of what could be a number, with that point. */
static double parse_with_point(chb_context *cx, const char *text, const char *point, size_t point_length,
                               uint32_t *byte_count) {
    static const char number_bytes[] = DIGITS "+-()_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    size_t before = strspn(text, " \t\n\v\f\r");
    before += strspn(text + before, number_bytes);
    chb_string copy = chb_string_from_bytes(cx, text, before);
    if (text[before] == '.') {
        chb_string_append_bytes(cx, &copy, point, point_length);
        chb_string_append_bytes(cx, &copy, text + before + 1, strspn(text + before + 1, number_bytes));
    }
    char *end;
    double value = strtod(chb_string_text(&copy), &end);
    size_t length = (size_t)(end - chb_string_text(&copy));
    *byte_count = (uint32_t)(length > before ? length - point_length + 1 : length);
    chb_string_release(cx, &copy);
    return value;
}

/* A text that is just a few decimal digits. They and their scale are exact, so the one division rounds correctly. */
static bool parse_quickly(const char *text, uint32_t length, double *value) {
    const bool is_negative = *text == '-';
    const char *point = NULL, *end = text + length;
    uint64_t digits = 0, scale = 1;
    if (length > DBL_DIG || FLT_EVAL_METHOD != 0) return false;
    for (const char *at = text + is_negative; at < end; at++) {
        if (*at == '.' && !point) {
            point = at;
            continue;
        }
        if (*at < '0' || *at > '9') return false;
        digits = digits * 10 + (uint64_t)(*at - '0');
        if (point) scale *= 10;
    }
    *value = (double)digits / (is_negative ? -(double)scale : (double)scale);
    return length > (uint32_t)is_negative + (point != NULL);
}

double chb_parse_float(chb_context *cx, const chb_string *text, uint32_t *byte_count) {
    const char *bytes = chb_string_text(text);
    double value;
    *byte_count = chb_string_length(text);
    if (parse_quickly(bytes, *byte_count, &value)) return value;
    if (strtod("0.5", NULL) != 0.5) {
        /* Unlike localeconv, this is safe on any thread. */
        char half[16];
        int length = snprintf(half, sizeof half, "%.1f", 0.5);
        return parse_with_point(cx, bytes, half + 1, (size_t)length - 2, byte_count);
    }
    char *end;
    value = strtod(bytes, &end);
    *byte_count = (uint32_t)(end - bytes);
    return value;
}
