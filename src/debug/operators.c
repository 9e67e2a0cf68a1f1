/* The evaluator's binary operators. Whole numbers have 64 bits, and wrap. */
#include "debug/values.h"

#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <math.h>
#include <string.h>

enum { UNORDERED = 2 };

static bool is(const char *symbol, const char *other) { return !strcmp(symbol, other); }
static bool is_equality(const char *symbol) { return is(symbol, "==") || is(symbol, "!="); }
static bool is_comparison(const char *symbol) {
    return is_equality(symbol) || (strchr("<>", symbol[0]) && symbol[1] != symbol[0]);
}
static bool is_handle(debug_value value) { return chb_type_is_object(value.type) || value.type == &chb_void_type; }

bool debug_truth_of(debug_view *view, debug_value value) {
    debug_number number;
    if (debug_read_number(value, &number)) return number.real != 0;
    if (value.type && !is_handle(value)) debug_fail(view, "%s is neither true nor false", value.type->name);
    return debug_object_of(value) != NULL;
}

/* `order` is -1, 0, 1 or UNORDERED. */
static debug_value compare(debug_view *view, const char *symbol, int order) {
    const bool holds = is(symbol, "!=") ? order != 0
                       : order == 0     ? symbol[1] == '='
                                        : order != UNORDERED && symbol[0] == (order < 0 ? '<' : '>');
    return debug_constant(view, &chb_bool_type, &holds);
}

static debug_value unfit(debug_view *view, const char *symbol, debug_value a, debug_value b) {
    return debug_fail(view, "'%s' does not apply to %s and %s", symbol, a.type->name, b.type->name);
}

/* False if it does not apply. */
static bool calculate_real(const char *symbol, double a, double b, double *result) {
    const char sign = symbol[0];
    *result = sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : sign == '/' ? a / b : fmod(a, b);
    return strchr("+-*/%", sign) != NULL;
}

static uint64_t calculate_whole(char sign, uint64_t a, uint64_t b, bool is_signed) {
    switch (sign) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return !is_signed ? a / b : b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
    case '%': return !is_signed ? a % b : b == UINT64_MAX ? 0 : (uint64_t)((int64_t)a % (int64_t)b);
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '<': return a << b % 64;
    default: return is_signed ? (uint64_t)((int64_t)a >> b % 64) : a >> b % 64;
    }
}

static debug_value apply_to_whole(debug_view *view, const char *symbol, int64_t a, int64_t b, bool is_signed) {
    if (is_comparison(symbol))
        return compare(view, symbol, a == b ? 0 : (is_signed ? a < b : (uint64_t)a < (uint64_t)b) ? -1 : 1);
    const char sign = symbol[0];
    if (!b && (sign == '/' || sign == '%')) return debug_fail(view, "Divide by zero");
    const uint64_t result = calculate_whole(sign, (uint64_t)a, (uint64_t)b, is_signed);
    return debug_constant(view, is_signed ? &chb_int64_type : &chb_uint64_type, &result);
}

/* Beside a float, the other number is one too, so that `speed == 0.1` means what it seems to. */
static debug_value apply_to_real(debug_view *view, const char *symbol, double a, double b, bool is_single) {
    if (is_single) a = (float)a, b = (float)b;
    if (is_comparison(symbol)) return compare(view, symbol, a < b ? -1 : a > b ? 1 : a == b ? 0 : UNORDERED);
    double result;
    if (!calculate_real(symbol, a, b, &result)) return debug_fail(view, "'%s' needs whole numbers", symbol);
    return debug_convert(view, debug_constant(view, &chb_double_type, &result),
                         is_single ? &chb_float_type : &chb_double_type);
}

static chb_bytes text_of(debug_view *view, debug_value value) {
    if (value.type == &chb_string_type)
        return (chb_bytes){chb_string_text(value.storage), chb_string_length(value.storage)};
    const char *text = debug_describe(view, value);
    return (chb_bytes){text, strlen(text)};
}

static debug_value apply_to_text(debug_view *view, const char *symbol, debug_value a, debug_value b) {
    const chb_bytes first = text_of(view, a), second = text_of(view, b);
    if (is(symbol, "+") && first.size + second.size <= CHB_STRING_MAX) {
        chb_text joined = {.arena = &view->arena};
        chb_text_add_bytes(&joined, first.data, first.size);
        chb_text_add_bytes(&joined, second.data, second.size);
        return debug_string(view, joined.data, joined.size);
    }
    if (!is_comparison(symbol) || a.type != b.type) return unfit(view, symbol, a, b);
    int order = memcmp(first.data, second.data, first.size < second.size ? first.size : second.size);
    if (!order) order = (first.size > second.size) - (first.size < second.size);
    return compare(view, symbol, (order > 0) - (order < 0));
}

static debug_value apply_method(debug_view *view, const char *symbol, debug_value a, debug_value b) {
    static const char signs[] = "+-*/", *const names[] = {"opAdd", "opSub", "opMul", "opDiv"};
    const debug_value operands[] = {a, b};
    const char *sign = strchr(signs, symbol[0]);
    if (sign) return debug_call_method(view, names[sign - signs], operands, 2);
    if (!is_equality(symbol)) return unfit(view, symbol, a, b);
    return compare(view, symbol, !debug_truth_of(view, debug_call_method(view, "opEquals", operands, 2)));
}

debug_value debug_apply(debug_view *view, const char *symbol, debug_value a, debug_value b) {
    debug_number x, y;
    if (debug_read_number(a, &x) && debug_read_number(b, &y)) {
        if (x.is_real || y.is_real)
            return apply_to_real(view, symbol, x.real, y.real, a.type == &chb_float_type || b.type == &chb_float_type);
        return apply_to_whole(view, symbol, x.integer, y.integer,
                              a.type != &chb_uint64_type && b.type != &chb_uint64_type);
    }
    if (a.type == &chb_string_type || b.type == &chb_string_type) return apply_to_text(view, symbol, a, b);
    if (is_handle(a) && is_handle(b) && is_equality(symbol))
        return compare(view, symbol, debug_object_of(a) != debug_object_of(b));
    return a.type->kind == CHB_KIND_VALUE ? apply_method(view, symbol, a, b) : unfit(view, symbol, a, b);
}
