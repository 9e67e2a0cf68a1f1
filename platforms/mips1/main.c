/* The game as a Linux program with no C library. */
#include "game.h"
#include "heap.h"
#include "system.h"

enum { STACK_SIZE = 6 << 20, SECOND = 1000000, MONOTONIC_CLOCK = 1 };

int run_game(char *const *words);

static bool has_failed;

static void print(void *user, const char *text, size_t size) {
    (void)user;
    linux_write(1, text, size);
}

static void report(void *user, const char *text, size_t size) {
    (void)user;
    has_failed = true;
    linux_write(2, text, size);
}

static uint64_t read_clock(void *user) {
    (void)user;
    uint32_t now[2] = {0, 0};
    linux_call(MONOTONIC_CLOCK, (long)now, 0, LINUX_CLOCK_GETTIME);
    return (uint64_t)now[0] * SECOND + now[1] / 1000;
}

/* As much of HEAP_KB as the system gives. */
static chb_heap make_heap(void) {
    const long start = linux_call(0, 0, 0, LINUX_BRK);
    long size = HEAP_KB * 1024L;
    while (size && linux_call(start + size, 0, 0, LINUX_BRK) != start + size) size /= 2;
    return chb_heap_over((void *)start, (size_t)size);
}

int run_game(char *const *words) {
    chb_game_options options;
    if (!chb_game_read_options(words, &options)) {
        report(NULL, CHB_GAME_USAGE, sizeof CHB_GAME_USAGE - 1);
        return CHB_GAME_BAD_INPUT;
    }
    chb_heap heap = make_heap();
    const chb_context_desc host = {.user = &heap,
                                   .reallocate = chb_heap_reallocate,
                                   .print = print,
                                   .report = report,
                                   .clock = read_clock,
                                   .stack_size = STACK_SIZE};
    const chb_storage storage = CHB_USES(SAVES) ? chb_game_storage() : (chb_storage){0};
    chb_session session;
    const bool has_started = chb_game_open(&session, &host, &storage, options.seed) && chb_game_start(&session);
    for (uint64_t frame = 0; has_started && frame < options.frames; frame++) {
        if (options.frames == UINT64_MAX)
            linux_call((long)(const long[]){0, 1000L * SECOND / CHB_STEPS_PER_SECOND}, 0, 0, LINUX_NANOSLEEP);
        chb_game_begin_frame(&session);
        chb_world_step(session.world);
    }
    chb_game_end(&session);
    return has_failed ? CHB_GAME_FAILED : CHB_GAME_SUCCESS;
}
