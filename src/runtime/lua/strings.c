/* Lua's string library, and its errors as text. */
#include "../internal.h"
#include "../standard/short_string.h"
#include "conversion.h"

/* From zero, and at most the length unless the position is past the end. */
static uint64_t start_of(int64_t position, uint32_t length) {
    if (position > 0) return (uint64_t)position - 1;
    return position == 0 || position < -(int64_t)length ? 0 : (uint64_t)(length + position);
}

chb_string chb_lua_part(chb_context *cx, const chb_string *text, int64_t first, int64_t last) {
    const uint32_t length = chb_string_length(text);
    const uint64_t start = start_of(first, length);
    const int64_t end = last > length ? length : last >= 0 ? last : last + length + 1;
    if (end <= 0 || start >= (uint64_t)end) return (chb_string){0};
    return string_part(cx, text, (uint32_t)start, (uint32_t)((uint64_t)end - start));
}

chb_string chb_lua_repeat(chb_context *cx, const chb_string *text, int64_t count, const chb_string *separator) {
    const uint32_t length = chb_string_length(text), gap = chb_string_length(separator);
    chb_string result = {0};
    if (count <= 0 || length + gap == 0) return result;
    const uint64_t size = count > CHB_STRING_MAX ? UINT32_MAX : (uint64_t)count * (length + gap) - gap;
    char *bytes = chb_string_grow(cx, &result, size);
    for (; bytes && count-- > 0; bytes += length + (count ? gap : 0)) {
        memcpy(bytes, chb_string_text(text), length);
        if (count) memcpy(bytes + length, chb_string_text(separator), gap);
    }
    return result;
}

chb_string chb_lua_character(chb_context *cx, int64_t code) {
    if (code < 0 || code > UINT8_MAX) chb_raise(cx, "bad argument #1 to 'char' (value out of range)");
    return short_string_of_words((uint8_t)code, 0, 1);
}

static chb_string shift_letters(chb_context *cx, const chb_string *text, char from, char to) {
    chb_string result = {0};
    const char *source = chb_string_text(text);
    char *bytes = chb_string_grow(cx, &result, chb_string_length(text));
    for (uint32_t i = 0; bytes && i < chb_string_length(text); i++)
        bytes[i] = (char)(source[i] >= from && source[i] <= from + ('z' - 'a') ? source[i] - from + to : source[i]);
    return result;
}

chb_string chb_lua_upper(chb_context *cx, const chb_string *text) { return shift_letters(cx, text, 'a', 'A'); }
chb_string chb_lua_lower(chb_context *cx, const chb_string *text) { return shift_letters(cx, text, 'A', 'a'); }

chb_string chb_lua_reverse(chb_context *cx, const chb_string *text) {
    chb_string result = {0};
    const uint32_t length = chb_string_length(text);
    char *bytes = chb_string_grow(cx, &result, length);
    for (uint32_t i = 0; bytes && i < length; i++) bytes[i] = chb_string_text(text)[length - 1 - i];
    return result;
}

int64_t chb_lua_find(const chb_string *text, const chb_string *sought, int64_t from) {
    const uint64_t start = start_of(from, chb_string_length(text));
    return start > chb_string_length(text) ? 0 : (int64_t)chb_string_find_first(text, sought, (uint32_t)start) + 1;
}

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

chb_lua_conversion chb_lua_conversion_of(const chb_string *options) {
    chb_lua_conversion form = {.precision = -1};
    const char *at = chb_string_text(options);
    for (; *at == '-' || *at == '+' || *at == ' ' || *at == '#' || *at == '0'; at++) {
        form.is_left |= *at == '-';
        form.is_alternative |= *at == '#';
        form.has_zeros |= *at == '0';
        if (*at == '+' || (*at == ' ' && !form.sign)) form.sign = *at;
    }
    for (; is_digit(*at); at++) form.width = form.width * 10 + (uint32_t)(*at - '0');
    if (*at == '.')
        for (form.precision = 0, at++; is_digit(*at); at++) form.precision = form.precision * 10 + (*at - '0');
    form.letter = *at;
    return form;
}

chb_string chb_lua_pad(chb_context *cx, const chb_lua_conversion *form, const char *text, size_t length,
                       size_t prefix) {
    if (length >= form->width) return chb_string_from_bytes(cx, text, length);
    char padded[CHB_LUA_WIDEST + 1];
    const size_t before = form->is_left ? length : form->has_zeros ? prefix : 0;
    memset(padded, form->has_zeros && !form->is_left ? '0' : ' ', form->width);
    memcpy(padded, text, before);
    memcpy(padded + form->width - (length - before), text + before, length - before);
    return chb_string_from_bytes(cx, padded, form->width);
}

chb_string chb_lua_format_integer(chb_context *cx, int64_t value, const chb_string *options) {
    chb_lua_conversion form = chb_lua_conversion_of(options);
    char buffer[CHB_LUA_WIDEST + 4], *end = buffer + sizeof buffer, *first = end;
    if (form.letter == 'c') return chb_lua_pad(cx, &form, &(char){(char)value}, 1, 0);
    const bool is_signed = form.letter == 'd' || form.letter == 'i', is_octal = form.letter == 'o';
    const char *digits = form.letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    uint64_t rest = is_signed && value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    for (; rest && (is_signed || form.letter == 'u'); rest /= 10) *--first = digits[rest % 10];
    for (; rest; rest >>= is_octal ? 3 : 4) *--first = digits[rest & (is_octal ? 7 : 15)];
    while (end - first < (form.precision < 0 ? 1 : form.precision)) *--first = '0';
    if (form.is_alternative && is_octal && (first == end || *first != '0')) *--first = '0';
    const char *number = first;
    if (form.is_alternative && !is_octal && value) *--first = form.letter, *--first = '0';
    if (is_signed && (value < 0 || form.sign)) *--first = (char)(value < 0 ? '-' : form.sign);
    form.has_zeros &= form.precision < 0;
    return chb_lua_pad(cx, &form, first, (size_t)(end - first), (size_t)(number - first));
}

chb_string chb_lua_format_text(chb_context *cx, const chb_string *value, const chb_string *options) {
    const chb_lua_conversion form = chb_lua_conversion_of(options);
    const size_t length = chb_string_length(value);
    if (strlen(chb_string_text(value)) != length) chb_raise(cx, "bad argument to 'format' (string contains zeros)");
    const bool is_cut = form.precision >= 0 && (size_t)form.precision < length;
    return chb_lua_pad(cx, &form, chb_string_text(value), is_cut ? (size_t)form.precision : length, 0);
}

chb_string chb_lua_quote(chb_context *cx, const chb_string *text) {
    chb_string quoted = CHB_STRING_SHORT_LITERAL("\"");
    const char *bytes = chb_string_text(text);
    for (uint32_t i = 0; i < chb_string_length(text); i++) {
        const uint8_t code = (uint8_t)bytes[i];
        const bool is_control = (code < ' ' && code != '\n') || code == 127;
        const char digits[] = {(char)('0' + code / 100), (char)('0' + code / 10 % 10), (char)('0' + code % 10)};
        const size_t count = is_digit(bytes[i + 1]) || code >= 100 ? 3 : code >= 10 ? 2 : 1;
        if (is_control || code == '"' || code == '\\' || code == '\n') chb_string_append_bytes(cx, &quoted, "\\", 1);
        chb_string_append_bytes(cx, &quoted, is_control ? digits + 3 - count : bytes + i, is_control ? count : 1);
    }
    chb_string_append_bytes(cx, &quoted, "\"", 1);
    return quoted;
}

chb_string chb_lua_address_text(chb_context *cx, const chb_string *kind, const chb_object *object) {
    static const chb_string options = CHB_STRING_SHORT_LITERAL("#.8x");
    chb_string text = chb_string_copy(kind);
    chb_string address = chb_lua_format_integer(cx, (int64_t)(uintptr_t)object, &options);
    chb_string_append_bytes(cx, &text, ": ", 2);
    chb_string_append(cx, &text, &address);
    chb_string_release(cx, &address);
    return text;
}

static int64_t digit_of(char character) {
    const int letter = (character | ' ') - 'a';
    return is_digit(character) ? character - '0' : letter >= 0 && letter < 26 ? letter + 10 : INT64_MAX;
}

bool chb_lua_parse_integer(const chb_string *text, int64_t base, int64_t *value) {
    const char *at = chb_lua_skip_spaces(chb_string_text(text));
    const bool is_negative = *at == '-';
    at += is_negative || *at == '+';
    if (!base && at[0] == '0' && (at[1] | ' ') == 'x') base = 16, at += 2;
    /* A decimal numeral that does not fit is a float; all others wrap. */
    const uint64_t most = (uint64_t)INT64_MAX + is_negative;
    const int64_t radix = base ? base : 10;
    uint64_t sum = 0;
    if (digit_of(*at) >= radix) return false;
    for (; digit_of(*at) < radix; at++) {
        if (!base && (sum > (uint64_t)INT64_MAX / 10 || sum * 10 + (uint64_t)digit_of(*at) > most)) return false;
        sum = sum * (uint64_t)radix + (uint64_t)digit_of(*at);
    }
    *value = (int64_t)(is_negative ? 0 - sum : sum);
    return chb_lua_skip_spaces(at) == chb_string_text(text) + chb_string_length(text);
}

void chb_lua_raise_text(chb_context *cx, const chb_string *message) {
    chb_raise_bytes(cx, chb_string_text(message), chb_string_length(message));
}

static const chb_site *site_at_level(const chb_exception *exception, int64_t level) {
    return level <= exception->depth && level <= CHB_TRACE_CAPACITY ? exception->trace[level - 1] : NULL;
}

chb_string chb_lua_caught(chb_context *cx, int64_t level) {
    if (chb_exception_is_fault(&cx->exception, CHB_FAULT_MEMORY)) {
        chb_raise_fault(cx, CHB_FAULT_MEMORY);
        return (chb_string){0};
    }
    const chb_site *site = level > 0 ? site_at_level(&cx->exception, level) : NULL;
    chb_string text = {0};
    /* The last site is that of the pcall, where Lua has a C function. */
    if (site && (level == 1 || site_at_level(&cx->exception, level + 1))) {
        text = chb_string_from_text(cx, site->file);
        chb_string_append_bytes(cx, &text, ":", 1);
        chb_string_append_int64(cx, &text, site->line);
        chb_string_append_bytes(cx, &text, ": ", 2);
    }
    chb_string_append_bytes(cx, &text, cx->exception.message, cx->exception.message_size);
    return text;
}
