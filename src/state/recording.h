/* A play-through as a file: its seed, and each frame's input and length. docs/input.md gives the form. */
#ifndef CHERUB_STATE_RECORDING_H
#define CHERUB_STATE_RECORDING_H

#include "state/json.h"

#include <cherub/input.h>

/* In place of a frame's microseconds: the frame is exactly one fixed step. */
#define CHB_ONE_STEP UINT32_MAX

typedef struct chb_recorded_change {
    const char *name;
    chb_fixed value;
} chb_recorded_change;

/* Frames of one length, of which only the first may bring input. */
typedef struct chb_recorded_run {
    uint32_t change_count, microseconds, frame_count;
} chb_recorded_run;

/* Start from `{.arena = arena}`. */
typedef struct chb_recording {
    chb_arena *arena;
    uint32_t seed;
    LIST(chb_recorded_change) changes;
    LIST(chb_recorded_run) runs;
    uint32_t next_change, next_run, frames_played; /* how far recording or replaying has come */
} chb_recording;

/* A change belongs to the next frame that is added. */
void chb_recording_add_change(chb_recording *recording, const char *name, chb_fixed value);
void chb_recording_add_frame(chb_recording *recording, uint32_t microseconds);
void chb_recording_format(const chb_recording *recording, chb_text *text);

/* False after reporting what is wrong. */
bool chb_recording_load(chb_recording *recording, const char *path, chb_diagnostics *diagnostics);
/* Feeds the world the next frame's input, and gives its length. False after the last frame. */
bool chb_recording_replay_frame(chb_recording *recording, chb_world *world, uint32_t *microseconds);

#endif
