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

static tween_value blend(const chb_tween *tween, int32_t progress) {
    const chb_fixed3 from = tween->from.fixed, to = tween->to.fixed;
    return (tween_value){
        .fixed = {between(from.x, to.x, progress), between(from.y, to.y, progress), between(from.z, to.z, progress)}};
}

DEFINE_TIMED(chb_fixed_task_module, fixed, chb_fixed, fixed3, fixed);
