/* AngelScript's keywords. It must be able to name what any language declares, so every provider avoids them. */
#ifndef CHERUB_SUPPORT_RESERVED_WORDS_H
#define CHERUB_SUPPORT_RESERVED_WORDS_H

#include <cherub/base.h>

bool chb_is_reserved_word(const char *text, size_t size);

#endif
