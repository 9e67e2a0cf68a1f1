#include "support/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(chb_text *text, size_t more) {
    if (text->size + more < text->capacity) return;
    text->capacity = (text->size + more) * 2 + 64;
    char *grown = chb_arena_allocate(text->arena, text->capacity);
    text->data = text->size ? memcpy(grown, text->data, text->size) : grown;
}

void chb_text_add_bytes(chb_text *text, const void *bytes, size_t size) {
    reserve(text, size);
    if (size) memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void chb_text_add(chb_text *text, const char *addition) { chb_text_add_bytes(text, addition, strlen(addition)); }

void chb_text_format_list(chb_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    reserve(text, 0);
    size_t size = (size_t)vsnprintf(text->data + text->size, text->capacity - text->size, format, arguments);
    if (text->size + size >= text->capacity) {
        reserve(text, size);
        vsnprintf(text->data + text->size, size + 1, format, again);
    }
    text->size += size;
    va_end(again);
}

void chb_text_format(chb_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(text, format, arguments);
    va_end(arguments);
}

void chb_text_add_make_word(chb_text *text, const char *path) {
    for (; *path; path++) chb_text_format(text, "%s%c", *path == '$' ? "$" : strchr(" #", *path) ? "\\" : "", *path);
}

double chb_read_double(const char *text, char **rest) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), previous = uselocale(plain);
    const double number = strtod(text, rest);
    uselocale(previous);
    freelocale(plain);
    return number;
}

const char *chb_describe_stray_character(const char *text) {
    if (strncmp(text, "\xC2\xA0", 2) == 0) return "a no-break space";
    if (strncmp(text, "\xE2\x80", 2) == 0 && (text[2] & 0xF8) == 0x98) return "a curly quote";
    return *text & 0x80 ? "a character that is not ASCII" : "a control character";
}
