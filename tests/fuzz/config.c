#include "fuzz.h"

#include "build/config.h"

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    chb_config config;
    fuzz_write("cherub.json", input);
    fuzz_require(chb_config_read(arena, "cherub.json", &config, diagnostics) || diagnostics->error_count,
                 "a refusal is reported");
}
