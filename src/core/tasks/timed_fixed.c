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

static chb_fixed handle_along(chb_fixed previous, chb_fixed key, chb_fixed next, int32_t share) {
    const bool rises = previous.raw < key.raw && key.raw < next.raw;
    if (!rises && !(previous.raw > key.raw && key.raw > next.raw)) return key;
    const int64_t limits[] = {(int64_t)next.raw - key.raw,
                              ((int64_t)key.raw - previous.raw) * 3 * share / (TWEEN_END - 3 * share)};
    int64_t step = (int64_t)between(previous, next, share).raw - previous.raw;
    for (size_t i = 0; i < CHB_COUNT(limits); i++)
        if ((step > limits[i]) == rises) step = limits[i];
    return chb_fixed_saturate(key.raw + step);
}

static tween_value handle_of(const tween_value *previous, const tween_value *key, const tween_value *next,
                             int32_t share) {
    const chb_fixed3 a = previous->fixed, b = key->fixed, c = next->fixed;
    return (tween_value){.fixed = {handle_along(a.x, b.x, c.x, share), handle_along(a.y, b.y, c.y, share),
                                   handle_along(a.z, b.z, c.z, share)}};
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
