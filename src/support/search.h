/* Finding text in text. */
#ifndef CHERUB_SUPPORT_SEARCH_H
#define CHERUB_SUPPORT_SEARCH_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline bool chb_starts_with(const char *text, const char *start) { return !strncmp(text, start, strlen(start)); }

/* What a search box matches: in any case of letters. Every name holds the empty text. */
static inline bool chb_name_holds(const char *name, const char *text) {
    const size_t length = strlen(text);
    while (strncasecmp(name, text, length) != 0)
        if (!*name++) return false;
    return true;
}

#endif
