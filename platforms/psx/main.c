/* The game on the PlayStation. */
#include "console.h"

#define INTERRUPT_MASK PORT(uint16_t, 0x74)
#define LINE_COUNTER PORT(uint16_t, 0x110)
#define LINE_COUNTER_MODE PORT(uint16_t, 0x114)
#define STACK_TOP 0x801FFF00u

enum { COUNT_LINES = 0x100, LINE_MICROSECONDS = 64, BLANK_MICROSECONDS = 16667, LINES_PER_BLANK = 263 };

extern char heap_start[];
int bios_write(int file, const char *text, size_t size);
void run_game(void);

chb_heap console_heap;

/* In short pieces, as emulators' terminals expect. */
static void print(void *user, const char *text, size_t size) {
    (void)user;
    for (size_t piece; size; text += piece, size -= piece) bios_write(1, text, piece = size < 256 ? size : 256);
}

/* The counter wraps after four seconds, and both frames and running scripts read it far more often. */
static uint64_t count_lines(void) {
    static uint64_t total;
    return total += (uint16_t)(LINE_COUNTER - (uint16_t)total);
}

static uint64_t read_clock(void *user) {
    (void)user;
    return count_lines() * LINE_MICROSECONDS;
}

/* A frame lasts a whole number of vertical blanks, and has a step for each. */
static void play(chb_session *session) {
    uint64_t earlier = count_lines();
    for (uint32_t frame = 0; !FRAMES || frame != FRAMES; frame++) {
        const uint64_t now = count_lines();
        const uint32_t blanks = ((uint32_t)(now - earlier) + LINES_PER_BLANK / 2) / LINES_PER_BLANK;
        earlier = now;
        pad_poll(session->world);
        chb_game_begin_frame(session);
        if (FRAMES || blanks <= 1)
            chb_world_step(session->world);
        else
            chb_world_advance(session->world, (uint64_t)blanks * BLANK_MICROSECONDS);
        gpu_paint(session->world);
        gpu_flip();
    }
}

void run_game(void) {
    static const char no_memory[] = "game: error: out of memory\n", ended[] = "game: ended\n";
    INTERRUPT_MASK = 0;
    LINE_COUNTER_MODE = COUNT_LINES;
    console_heap = chb_heap_over(heap_start, STACK_TOP - STACK_KB * 1024 - (uintptr_t)heap_start);
    const chb_context_desc host = {.user = &console_heap,
                                   .reallocate = chb_heap_reallocate,
                                   .print = print,
                                   .report = print,
                                   .clock = read_clock,
                                   .stack_size = (STACK_KB - 2) * 1024};
    const chb_storage storage = CHB_USES(SAVES) ? chb_game_storage() : (chb_storage){0};
    chb_session session;
    if (chb_game_open(&session, &host, &storage, 0)) {
        chb_world_enable_drawing(session.world);
        if (!gpu_open(session.context) || !pad_open(session.context))
            print(NULL, no_memory, sizeof no_memory - 1);
        else if (chb_game_start(&session))
            play(&session);
    }
    chb_game_end(&session);
    print(NULL, ended, sizeof ended - 1);
}
