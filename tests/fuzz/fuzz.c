#include "fuzz.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

__attribute__((weak)) void fuzz_start(chb_arena *arena) { (void)arena; }

void fuzz_write(const char *path, chb_bytes content) {
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(content.data, 1, content.size, file) == content.size && !fclose(file), path);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    static chb_arena lasting;
    fuzz_start(&lasting);
    return 0;
}

static void read_diagnostic(void *user, const chb_diagnostic *diagnostic) {
    (void)user;
    fuzz_require(strlen(diagnostic->message), "a diagnostic says something");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    chb_arena arena = {0};
    const char *text = chb_arena_text(&arena, (const char *)bytes, size);
    fuzz(&arena, (chb_bytes){text, size}, &(chb_diagnostics){.callback = read_diagnostic});
    chb_arena_free(&arena);
    return 0;
}
