#include "game.h"

#include "state/recording.h"

enum { MOST_FRAMES = 100 };

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    chb_recording recording = {.arena = arena};
    fuzz_write("recording.json", input);
    if (!chb_recording_load(&recording, "recording.json", diagnostics)) return;
    chb_engine *engine = chb_engine_create(&(chb_engine_desc){.report = fuzz_ignore_text});
    chb_world *world = chb_world_create(chb_engine_context(engine), &(chb_world_desc){0});
    uint32_t length;
    for (int i = 0; i < MOST_FRAMES && chb_recording_replay_frame(&recording, world, &length); i++)
        chb_world_step(world);
    chb_recording_format(&recording, &(chb_text){.arena = arena});
    chb_world_destroy(world);
    chb_engine_destroy(engine);
}
