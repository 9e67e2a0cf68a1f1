/* Text or bytes that grow at the end. */
#ifndef CHERUB_SUPPORT_TEXT_H
#define CHERUB_SUPPORT_TEXT_H

#include "support/arena.h"

#include <stdarg.h>

typedef struct chb_bytes {
    const char *data;
    size_t size;
} chb_bytes;

/* Start from `{.arena = arena}`. Once anything is added, `data` ends with a NUL that `size` does not count. */
typedef struct chb_text {
    chb_arena *arena;
    char *data;
    size_t size, capacity;
} chb_text;

void chb_text_add_bytes(chb_text *text, const void *bytes, size_t size);
void chb_text_add(chb_text *text, const char *addition);
void chb_text_format(chb_text *text, const char *format, ...) CHB_PRINTF(2, 3);
void chb_text_format_list(chb_text *text, const char *format, va_list arguments) CHB_PRINTF(2, 0);
/* A path, as a depfile spells it. */
void chb_text_add_make_word(chb_text *text, const char *path);

/* As strtod, whatever the host's locale is. */
double chb_read_double(const char *text, char **rest);
/* What to call the character at `text`, which is no printable ASCII. It is often invisible, or looks like another. */
const char *chb_describe_stray_character(const char *text);

#endif
