/* Default arguments, which the registry keeps as AngelScript's source, for both ways of running Lua. It needs no
 * liblua. Constants, names and constructors are all that real defaults use, and there the two languages hardly differ.
 */
#ifndef CHERUB_LUA_DEFAULTS_H
#define CHERUB_LUA_DEFAULTS_H

#include <cherub/descriptors.h>

#include <string.h>

/* `start` is null if there is none. */
typedef struct chb_lua_default {
    const char *start, *end;
} chb_lua_default;

static inline bool default_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool default_is_in_word(char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || default_is_digit(c) || c == '_';
}
static inline bool default_is_word(const char *start, const char *end, const char *word) {
    return (size_t)(end - start) == strlen(word) && !memcmp(start, word, strlen(word));
}

/* Past one string, word or number, or else one character. */
static inline const char *default_skip_token(const char *start) {
    const char *at = start + 1;
    if (*start == '"') {
        while (*at && *at != '"') at += 1 + (*at == '\\' && at[1]);
        return at + (*at == '"');
    }
    while (default_is_in_word(*start) && (default_is_in_word(*at) || (*at == '.' && default_is_digit(*start)))) at++;
    return at;
}

/* The next of these characters that is in no brackets and no string. */
static inline const char *default_find_outermost(const char *at, const char *wanted) {
    for (int depth = 0; *at && (depth || !strchr(wanted, *at)); at = default_skip_token(at))
        depth += (*at == '(') - (*at == ')');
    return at;
}

/* The standard library has its defaults only in its declarations. */
static inline chb_lua_default chb_lua_default_of(const chb_function *function, uint32_t index) {
    const char *text = function->parameters[index].default_text;
    if (text) return (chb_lua_default){text, text + strlen(text)};
    const char *at = function->declaration ? strchr(function->declaration, '(') : NULL;
    const uint32_t first = function->flags & CHB_FUNCTION_METHOD ? 1 : 0;
    if (!at || index < first) return (chb_lua_default){0};
    for (uint32_t i = first; i < index && *at; i++)
        if (!(function->parameters[i].flags & CHB_HIDDEN)) at = default_find_outermost(at + 1, ",)");
    if (*at) at = default_find_outermost(at + 1, "=,)");
    if (*at != '=') return (chb_lua_default){0};
    at += 1 + strspn(at + 1, " ");
    return (chb_lua_default){at, default_find_outermost(at, ",)")};
}

/* Null unless it is just an enumerator of `type`, which may be named from within its namespace. */
static inline const chb_enumerator *chb_lua_default_enumerator(chb_lua_default text, const chb_type *type) {
    const char *name = text.start;
    for (const char *at = text.start; at < text.end; at++) {
        if (*at == ':' || *at == ' ')
            name = at + 1;
        else if (!default_is_in_word(*at))
            return NULL;
    }
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        if (default_is_word(name, text.end, type->enumerators[i].name)) return &type->enumerators[i];
    return NULL;
}

/* Takes the first token off `text`, which must have one, and gives it as Lua. */
static inline chb_lua_default chb_lua_default_take(chb_lua_default *text) {
    static const char *const changes[][2] = {{"null", "nil"}, {"::", "."},    {"int", ""},   {"int8", ""},
                                             {"int16", ""},   {"int64", ""},  {"uint", ""},  {"uint8", ""},
                                             {"uint16", ""},  {"uint64", ""}, {"float", ""}, {"double", ""}};
    const char *start = text->start, *end = default_skip_token(start) + !strncmp(start, "::", 2);
    text->start = end;
    for (size_t i = 0; i < CHB_COUNT(changes); i++)
        if (default_is_word(start, end, changes[i][0]))
            return (chb_lua_default){changes[i][1], strchr(changes[i][1], 0)};
    const bool has_suffix = default_is_digit(*start) && end[-1] == 'f' && (start[1] | 32) != 'x';
    return (chb_lua_default){start, end - has_suffix};
}

#endif
