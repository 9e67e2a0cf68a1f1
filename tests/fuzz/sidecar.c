#include "fuzz.h"

#include "../../tools/extract/sidecar.h"

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    sidecar described = {0};
    fuzz_write("fan.yaml", input);
    if (sidecar_read(arena, "fan.yaml", &described, diagnostics)) sidecar_check_found(&described, diagnostics);
}
