#include "build/c_text.h"

#include "support/characters.h"

#include <string.h>

static const char *token_end(const char *at) {
    if (at[0] == '/' && at[1] == '/') return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))) return strchr(at, '\n') + 1;
    const char first = *at++;
    if (first == '"' || first == '\'') {
        while (*at && *at != first && *at != '\n') at += at[0] == '\\' && at[1] ? 2 : 1;
        return at + (*at == first);
    }
    while (chb_is_name_character(first) && chb_is_name_character(*at)) at++;
    return at;
}

static bool is_token(const char *start, const char *end, const char *word) {
    return strncmp(start, word, (size_t)(end - start)) == 0 && !word[end - start];
}

static bool is_among(const char *start, const char *end, chb_names names) {
    FOR_EACH (i, names)
        if (*start == *names.items[i] && is_token(start, end, names.items[i])) return true;
    return false;
}

chb_location chb_c_find_use(const char *path, const char *text, chb_names names) {
    const char *at = text;
    for (const char *end; *at && !is_among(at, end = token_end(at), names);) at = end;
    if (!*at) return (chb_location){0};
    chb_location location = {path, 1, 1};
    for (; text < at; text++) {
        location.line += *text == '\n';
        location.column = *text == '\n' ? 1 : location.column + 1;
    }
    return location;
}

void chb_c_find_aliases(chb_arena *arena, const char *text, chb_names *names) {
    const char *macro = NULL; /* whose definition this line is */
    for (const char *at = text, *end; *at; at = end) {
        end = token_end(at);
        if (is_token(at, end, "define")) {
            macro = end + strspn(end, " \t");
        } else if (*at == '\n') {
            macro = NULL;
        } else if (macro && is_among(at, end, *names)) {
            if (!is_among(macro, token_end(macro), *names))
                APPEND(arena, *names, chb_arena_text(arena, macro, (size_t)(token_end(macro) - macro)));
            macro = NULL;
        }
    }
}
