/* The classes of ASCII characters that source code is made of. Those of <ctype.h> change with the host's locale. */
#ifndef CHERUB_SUPPORT_CHARACTERS_H
#define CHERUB_SUPPORT_CHARACTERS_H

#include <stdbool.h>

static inline bool chb_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline bool chb_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool chb_is_capital(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool chb_is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

static inline bool chb_is_name_start(char c) { return chb_is_small_letter(c) || chb_is_capital(c) || c == '_'; }
static inline bool chb_is_name_character(char c) { return chb_is_name_start(c) || chb_is_digit(c); }

#endif
