/* Tasks whose seconds and values are fixed point. */
#include "core/tasks/timed.h"

uint32_t chb_sixtieths_of_fixed(chb_fixed seconds) {
    const int64_t raw = (int64_t)seconds.raw * CHB_STEPS_PER_SECOND + CHB_FIXED_ONE - CHB_FIXED_ONE / HAIRS_PER_STEP;
    return raw >= CHB_FIXED_ONE ? (uint32_t)(raw >> CHB_FIXED_BITS) : 1;
}

/* To the nearest raw unit, since the progress itself was cut short. */
static chb_fixed between(chb_fixed from, chb_fixed to, int32_t progress) {
    const int64_t way = ((int64_t)to.raw - from.raw) * progress;
    return chb_fixed_saturate(from.raw + (way + (way < 0 ? -TWEEN_END : TWEEN_END) / 2) / TWEEN_END);
}

tween_value chb_blend_fixed(const tween_value *start, const tween_value *end, int32_t progress) {
    const chb_fixed3 from = start->fixed, to = end->fixed;
    return (tween_value){
        .fixed = {between(from.x, to.x, progress), between(from.y, to.y, progress), between(from.z, to.z, progress)}};
}

static int64_t time_of(chb_fixed seconds) { return (int64_t)seconds.raw * CHB_STEPS_PER_SECOND; }
static chb_fixed seconds_of(int32_t time) { return chb_fixed_from_raw(time / CHB_STEPS_PER_SECOND); }
static chb_fixed fixed_of(chb_fixed number) { return number; }
static chb_fixed number_of(chb_fixed number) { return number; }

#define OWNER &chb_timeline_fixed_type
DEFINE_TIMELINE(fixed, chb_fixed, fixed3, fixed)
#undef OWNER

#define OWNER NULL
DEFINE_TIMED(chb_fixed_task_module, fixed, chb_fixed, fixed3, fixed);
