#define _POSIX_C_SOURCE 200809L

#include "services.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SECOND = 1000000 };

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user, (void)old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void print(void *user, const char *text, size_t size) {
    (void)user;
    fwrite(text, 1, size, stdout);
}

static void report(void *has_failed, const char *text, size_t size) {
    *(bool *)has_failed = true;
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

chb_context_desc chb_hosted_services(bool *has_failed, size_t stack_size) {
    return (chb_context_desc){.user = has_failed,
                              .reallocate = reallocate,
                              .print = print,
                              .report = report,
                              .clock = chb_hosted_clock,
                              .stack_size = stack_size};
}
