/* The world's time, and its random numbers. Both repeat exactly when a play-through is replayed. */
#ifndef CHERUB_CLOCK_H
#define CHERUB_CLOCK_H

#include <cherub/world.h>

/* While the world is paused, no fixed step begins. */
CHB_FUNCTION(Namespace = "Time", Name = "SetPaused") CHB_API void chb_time_set_paused(chb_context *cx, bool paused);
CHB_FUNCTION(Namespace = "Time", Name = "IsPaused", Pure, NeverFails) CHB_API bool chb_time_is_paused(chb_context *cx);

/* Multiplies `dt` from the next step on, by 0 to 100. There are still 60 steps a second. */
CHB_FUNCTION(Addition, Namespace = "Time", Name = "SetScale")
CHB_API void chb_time_set_scale(chb_context *cx, chb_scalar scale);
CHB_FUNCTION(Addition, Namespace = "Time", Name = "Scale", Pure) CHB_API chb_scalar chb_time_scale(chb_context *cx);

/* How many fixed steps have begun, and how many frames. */
CHB_FUNCTION(Addition, Namespace = "Time", Name = "StepCount", Pure)
CHB_API uint32_t chb_time_step_count(chb_context *cx);
CHB_FUNCTION(Addition, Namespace = "Time", Name = "FrameCount", Pure)
CHB_API uint32_t chb_time_frame_count(chb_context *cx);

/* Starts the sequence of this seed, which is the same on every target. */
CHB_FUNCTION(Addition, Namespace = "Random", Name = "Seed")
CHB_API void chb_random_seed(chb_context *cx, uint32_t seed);
/* Any 32 bits. */
CHB_FUNCTION(Addition, Namespace = "Random", Name = "Next") CHB_API uint32_t chb_random_next(chb_context *cx);
/* From `low` to `high`, both included. */
CHB_FUNCTION(Addition, Namespace = "Random", Name = "Int")
CHB_API int32_t chb_random_int(chb_context *cx, int32_t low, int32_t high);
/* At least 0, and less than 1. */
CHB_FUNCTION(Addition, Namespace = "Random", Name = "Value") CHB_API chb_scalar chb_random_value(chb_context *cx);
/* Between `low` and `high`. */
CHB_FUNCTION(Addition, Namespace = "Random", Name = "Range")
CHB_API chb_scalar chb_random_range(chb_context *cx, chb_scalar low, chb_scalar high);

/* The rest is for C alone. */

/* All that the world keeps of both. Tools that save or compare a game walk it with chb_clock_type. */
typedef struct chb_clock {
    bool is_paused;
    chb_scalar scale;
    uint32_t step_count, frame_count;
    uint32_t time_owed;                       /* toward the next step */
    uint32_t step_remainder, frame_remainder; /* what fixed point has cut from `dt` and `elapsed` so far */
    uint32_t random[4];
} chb_clock;

CHB_API const chb_type chb_clock_type;

CHB_API chb_clock *chb_world_clock(chb_world *world);

#endif
