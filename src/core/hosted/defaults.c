/* What an engine takes from the C library, where there is one. */
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#include <cherub/engine.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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

static void report(void *user, const char *text, size_t size) {
    (void)user;
    fflush(stdout);
    fwrite(text, 1, size, stderr);
}

static uint64_t read_clock(void *user) {
    (void)user;
#ifdef _WIN32
    return (uint64_t)clock() * 1000000 / CLOCKS_PER_SEC;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
#endif
}

chb_engine *chb_engine_create(const chb_engine_desc *desc) {
    chb_engine_desc whole = desc ? *desc : (chb_engine_desc){0};
    if (!whole.reallocate) whole.reallocate = reallocate;
    if (!whole.print) whole.print = print;
    if (!whole.report) whole.report = report;
    if (!whole.clock) whole.clock = read_clock;
    return chb_engine_create_freestanding(&whole);
}
