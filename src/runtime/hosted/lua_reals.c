/* What Lua's floats need of the C library. */
#include "../lua/conversion.h"

#include <cherub/hosted.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_DIGITS = 310 + CHB_LUA_WIDEST };

double chb_lua_real_modulo(double a, double b) {
    const double rest = fmod(a, b);
    return (rest > 0 && b < 0) || (rest < 0 && b > 0) ? rest + b : rest;
}

double chb_lua_power(double a, double b) { return b == 2 ? a * a : pow(a, b); }
double chb_lua_sin(double a) { return sin(a); }
double chb_lua_cos(double a) { return cos(a); }
double chb_lua_tan(double a) { return tan(a); }
double chb_lua_asin(double a) { return asin(a); }
double chb_lua_acos(double a) { return acos(a); }
double chb_lua_atan(double y, double x) { return atan2(y, x); }
double chb_lua_exp(double a) { return exp(a); }
double chb_lua_log(double a) { return log(a); }

double chb_lua_log_in_base(double a, double base) {
    return base == 2 ? log2(a) : base == 10 ? log10(a) : log(a) / log(base);
}

chb_string chb_lua_format_real(chb_context *cx, double value, const chb_string *options) {
    chb_lua_conversion form = chb_lua_conversion_of(options);
    char format[8], text[MOST_DIGITS + 16];
    snprintf(format, sizeof format, "%%%.1s%s.*%c", &form.sign, form.is_alternative ? "#" : "", form.letter);
    snprintf(text, sizeof text, format, (int)form.precision, value);
    /* Whatever else the C library wrote is the decimal point of its locale. */
    static const char usual[] = "0123456789+- abcdefinpxABCDEFINPX";
    char *point = text + strspn(text, usual);
    if (*point) {
        const char *rest = point + strcspn(point, usual);
        *point = '.';
        memmove(point + 1, rest, strlen(rest) + 1);
    }
    form.has_zeros &= isfinite(value) != 0;
    return chb_lua_pad(cx, &form, text, strlen(text), strspn(text, "+- ") + ((form.letter | ' ') == 'a' ? 2 : 0));
}

chb_string chb_lua_real_text(chb_context *cx, double value) {
    static const chb_string options = CHB_STRING_SHORT_LITERAL(".14g");
    chb_string text = chb_lua_format_real(cx, value, &options);
    if (strspn(chb_string_text(&text), "-0123456789") == chb_string_length(&text))
        chb_string_append_bytes(cx, &text, ".0", 2);
    return text;
}

chb_string chb_lua_quote_real(chb_context *cx, double value) {
    static const chb_string options = CHB_STRING_SHORT_LITERAL("a");
    if (isfinite(value)) return chb_lua_format_real(cx, value, &options);
    return chb_string_from_text(cx, isnan(value) ? "(0/0)" : value > 0 ? "1e9999" : "-1e9999");
}

bool chb_lua_parse_real(chb_context *cx, const chb_string *text, double *value) {
    const char *bytes = chb_string_text(text);
    uint32_t length = 0;
    if (strpbrk(bytes, "nN")) return false; /* inf and nan are no numerals */
    *value = chb_parse_float(cx, text, &length);
    return length && chb_lua_skip_spaces(bytes + length) == bytes + chb_string_length(text);
}

#ifdef __wasi__
/* WASI has no processor time. */
double chb_lua_clock(chb_context *cx) { return (void)cx, (double)chb_hosted_clock(NULL) / 1e6; }
#else
double chb_lua_clock(chb_context *cx) { return (void)cx, (double)clock() / CLOCKS_PER_SEC; }
#endif
double chb_lua_time(chb_context *cx) { return (void)cx, (double)time(NULL); }
