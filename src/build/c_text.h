/* Searches C source for names, outside comments and literals, without preprocessing it. */
#ifndef CHERUB_BUILD_C_TEXT_H
#define CHERUB_BUILD_C_TEXT_H

#include "build/files.h"

/* Where `text`, the content of `path`, first uses one of `names`. All zero if it uses none. */
chb_location chb_c_find_use(const char *path, const char *text, chb_names names);

/* Appends to `names` each macro that `text` defines in terms of one of them. */
void chb_c_find_aliases(chb_arena *arena, const char *text, chb_names *names);

#endif
