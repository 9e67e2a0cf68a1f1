#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#include <cherub/hosted.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SECOND = 1000000 };

void *chb_hosted_reallocate(void *unused, void *block, size_t old_size, size_t new_size) {
    (void)unused, (void)old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

void chb_hosted_print(void *unused, const char *text, size_t size) {
    (void)unused;
    fwrite(text, 1, size, stdout);
}

void chb_hosted_report(void *unused, const char *text, size_t size) {
    (void)unused;
    fflush(stdout);
    fwrite(text, 1, size, stderr);
}

uint64_t chb_hosted_clock(void *unused) {
    (void)unused;
#ifdef _WIN32
    return (uint64_t)clock() * SECOND / CLOCKS_PER_SEC;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec / 1000;
#endif
}
