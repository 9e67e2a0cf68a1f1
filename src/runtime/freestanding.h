/* The four functions that a C compiler requires even of a freestanding target, and two that strings need. */
#ifndef CHERUB_RUNTIME_FREESTANDING_H
#define CHERUB_RUNTIME_FREESTANDING_H

#include <stddef.h>

void *memcpy(void *restrict target, const void *restrict source, size_t size);
void *memmove(void *target, const void *source, size_t size);
void *memset(void *target, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
void *memchr(const void *bytes, int byte, size_t size);
size_t strlen(const char *text);

#endif
