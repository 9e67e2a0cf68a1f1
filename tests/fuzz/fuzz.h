/* What the libFuzzer targets share. scripts/fuzz runs each in a folder of its own, with a copy of project/. */
#ifndef CHERUB_TESTS_FUZZ_H
#define CHERUB_TESTS_FUZZ_H

#include "support/diagnostics.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each target defines this. The input is followed by a NUL, and the arena is freed afterwards. */
void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics);
/* One that makes its own seeds, or needs more than its input, defines this too. */
void fuzz_start(chb_arena *arena);

void fuzz_write(const char *path, chb_bytes content);

static inline void fuzz_require(bool holds, const char *promise) {
    if (holds) return;
    fprintf(stderr, "A promise is broken: %s\n", promise);
    abort();
}

#endif
