/* Tasks whose seconds and values are floating point. */
#include "core/tasks/timed.h"

uint32_t chb_sixtieths_of_float(float seconds) {
    const double steps = (double)seconds * CHB_STEPS_PER_SECOND + (1 - 1.0 / HAIRS_PER_STEP);
    return steps >= UINT32_MAX ? UINT32_MAX : steps >= 1 ? (uint32_t)steps : 1;
}

static tween_value blend(const chb_tween *tween, int32_t progress) {
    return (tween_value){.real = chb_vec3_lerp(tween->from.real, tween->to.real, (float)progress / TWEEN_END)};
}

DEFINE_TIMED(chb_task_module, float, float, vec3, real);
