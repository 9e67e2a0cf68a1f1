/* The four functions that a C compiler requires even of a freestanding target, two that strings need, and a hint. */
#ifndef CHERUB_RUNTIME_FREESTANDING_H
#define CHERUB_RUNTIME_FREESTANDING_H

#include <stddef.h>

#ifdef __GNUC__
#define CHB_NOINLINE __attribute__((noinline))
#else
#define CHB_NOINLINE
#endif

void *memcpy(void *restrict target, const void *restrict source, size_t size);
void *memmove(void *target, const void *source, size_t size);
void *memset(void *target, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
void *memchr(const void *bytes, int byte, size_t size);
size_t strlen(const char *text);

#endif
