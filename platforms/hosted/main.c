/* The game as a command: on a desktop, or under Node. */
#define _POSIX_C_SOURCE 200809L

#include "display.h"
#include "services.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#elif defined(__wasi__)
#include <unistd.h>
#else
#include <sys/resource.h>
#endif

enum { SECOND = 1000000, USUAL_STACK = 8 << 20, LARGEST_STACK = 256 << 20 };

static volatile sig_atomic_t was_interrupted;

/* The frame is finished first. A second signal ends a script that never returns. */
static void interrupt(int number) {
    was_interrupted = 1;
    signal(number, SIG_DFL);
}

#ifdef _WIN32

static void sleep_for(uint64_t microseconds) { Sleep((DWORD)(microseconds / 1000 + 1)); }

/* Gives the size of the stack, which the Makefile sets. */
static size_t prepare_system(void) {
    _setmode(_fileno(stdout), _O_BINARY);
    return USUAL_STACK;
}

#else

static void sleep_for(uint64_t microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)microseconds * 1000}, NULL);
}

#ifdef __wasi__

/* Gives the size of the stack, which the Makefile sets. A program starts in the root folder, wherever it was run. */
static size_t prepare_system(void) {
    const char *folder = getenv("PWD");
    if (folder && chdir(folder)) perror(folder);
    return USUAL_STACK;
}

#else

/* Gives the size of the stack. */
static size_t prepare_system(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit)) return USUAL_STACK;
    return limit.rlim_cur < LARGEST_STACK ? (size_t)limit.rlim_cur : LARGEST_STACK;
}

#endif
#endif

/* Sleeps until the next step is due, and gives the time since `start`. */
static uint64_t wait_for_frame(uint64_t start, uint64_t played) {
    const uint64_t due = (played * CHB_STEPS_PER_SECOND / SECOND + 1) * SECOND / CHB_STEPS_PER_SECOND + 1;
    const uint64_t now = chb_hosted_clock(NULL) - start;
    if (now < due) sleep_for(due - now);
    return chb_hosted_clock(NULL) - start;
}

static void play(chb_session *session, uint64_t frames) {
    const bool is_real_time = frames == UINT64_MAX;
    const uint64_t start = chb_hosted_clock(NULL);
    for (uint64_t frame = 0, played = 0; frame < frames && !was_interrupted && !ferror(stdout); frame++) {
        const uint64_t before = played;
        if (is_real_time || display_is_visible) {
            fflush(stdout);
            played = wait_for_frame(start, played);
        }
        if (!display_poll(session->world)) return;
        chb_game_begin_frame(session);
        if (is_real_time)
            chb_world_advance(session->world, played - before);
        else
            chb_world_step(session->world);
        display_show(session->world);
    }
}

int main(int count, char **words) {
    chb_game_options options;
    if (!count || !chb_game_read_options(words + 1, &options)) {
        fputs(CHB_GAME_USAGE, stderr);
        return CHB_GAME_BAD_INPUT;
    }
    /* With neither --frames nor --seed, each play differs. */
    if (count == 1) options.seed = (uint32_t)time(NULL) * 2654435761u + (uint32_t)chb_hosted_clock(NULL);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    bool has_failed = false;
    /* The arguments and the environment may take a quarter of the stack. */
    chb_context_desc host = chb_hosted_services(&has_failed, prepare_system() / 4 * 3);
    host.counts_repeats = options.frames == UINT64_MAX;
    const chb_storage storage = chb_file_storage("saves");
    chb_session session;
    const bool is_open = chb_game_open(&session, &host, &storage, options.seed) && display_open(session.world);
    if (is_open && chb_game_start(&session)) play(&session, options.frames);
    display_close();
    chb_game_end(&session);
    if (!is_open || fflush(stdout) || ferror(stdout)) return CHB_GAME_BAD_INPUT;
    return has_failed ? CHB_GAME_FAILED : CHB_GAME_SUCCESS;
}
