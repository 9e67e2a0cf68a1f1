/* A save, less its header, so that the checksum is always right. The game that it gives is played and saved again. */
#include "game.h"

enum { SIZE_AT = 12, CHECKSUM_AT = 16, HEADER_SIZE = 20, MOST_BYTES = 1 << 16 };

static fuzz_game game;
static unsigned char file[MOST_BYTES];
static size_t file_size;

static bool write_save(void *user, const char *name, const void *bytes, size_t size) {
    (void)user, (void)name;
    return size <= MOST_BYTES && memcpy(file, bytes, file_size = size);
}

static size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    (void)user, (void)name;
    if (capacity) memcpy(bytes, file, capacity < file_size ? capacity : file_size);
    return file_size;
}

static const chb_storage storage = {.write = write_save, .read = read_save};

void fuzz_start(chb_arena *arena) {
    game = fuzz_start_game();
    for (int i = 0; i < 3; i++) {
        fuzz_require(chb_state_save(game.cx, &storage, "slot"), "the project can be saved");
        fuzz_write(chb_arena_format(arena, "corpus/step-%d", i),
                   (chb_bytes){(char *)file + HEADER_SIZE, file_size - HEADER_SIZE});
        fuzz_play(&game, 1);
    }
}

static void put_word(size_t at, uint32_t word) {
    for (int i = 0; i < 4; i++) file[at + i] = (unsigned char)(word >> 8 * i);
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena, (void)diagnostics;
    if (input.size > MOST_BYTES - HEADER_SIZE) return;
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < input.size; i++)
        hash = (hash ^ (file[HEADER_SIZE + i] = (unsigned char)input.data[i])) * 16777619u;
    put_word(SIZE_AT, (uint32_t)(file_size = HEADER_SIZE + input.size));
    put_word(CHECKSUM_AT, hash);
    if (chb_state_load(game.cx, &storage, "slot")) {
        fuzz_play(&game, 5);
        chb_state_save(game.cx, &storage, "slot");
    }
    chb_report_exception(game.cx);
}
