/* What the conversions of integers and of floats share. */
#ifndef CHERUB_RUNTIME_LUA_CONVERSION_H
#define CHERUB_RUNTIME_LUA_CONVERSION_H

#include <cherub/typed_lua.h>

/* The compiler accepts two digits of width, and two of precision. */
enum { CHB_LUA_WIDEST = 99 };

typedef struct chb_lua_conversion {
    char letter, sign;
    bool is_left, is_alternative, has_zeros;
    uint32_t width;
    int32_t precision; /* negative if there is none */
} chb_lua_conversion;

chb_lua_conversion chb_lua_conversion_of(const chb_string *options);

/* Brings the text to the width. Zeros go after its first `prefix` bytes. */
chb_string chb_lua_pad(chb_context *cx, const chb_lua_conversion *form, const char *text, size_t length, size_t prefix);

static inline bool chb_lua_is_space(int character) { return character == ' ' || (character >= 9 && character <= 13); }

static inline const char *chb_lua_skip_spaces(const char *text) {
    while (chb_lua_is_space(*text)) text++;
    return text;
}

#endif
