/* Tasks whose seconds and values are floating point. */
#include "core/tasks/timed.h"

uint32_t chb_sixtieths_of_float(float seconds) {
    const double steps = (double)seconds * CHB_STEPS_PER_SECOND + (1 - 1.0 / HAIRS_PER_STEP);
    return steps >= UINT32_MAX ? UINT32_MAX : steps >= 1 ? (uint32_t)steps : 1;
}

tween_value chb_blend_float(const tween_value *from, const tween_value *to, int32_t progress) {
    return (tween_value){.real = chb_vec3_lerp(from->real, to->real, (float)progress / TWEEN_END)};
}

static float handle_along(float previous, float key, float next, int32_t share) {
    const bool rises = previous < key && key < next;
    if (!rises && !(previous > key && key > next)) return key;
    const float limits[] = {next - key, (key - previous) * ((float)(3 * share) / (float)(TWEEN_END - 3 * share))};
    float step = (next - previous) * ((float)share / TWEEN_END);
    for (size_t i = 0; i < CHB_COUNT(limits); i++)
        if ((step > limits[i]) == rises) step = limits[i];
    return key + step;
}

static tween_value handle_of(const tween_value *previous, const tween_value *key, const tween_value *next,
                             int32_t share) {
    const chb_vec3 a = previous->real, b = key->real, c = next->real;
    return (tween_value){.real = {handle_along(a.x, b.x, c.x, share), handle_along(a.y, b.y, c.y, share),
                                  handle_along(a.z, b.z, c.z, share)}};
}

/* What is no number is out of range too. */
static int64_t time_of(float seconds) {
    if (seconds > CHB_TIMELINE_MAX_SECONDS) return INT32_MAX;
    return seconds >= 0 ? (int64_t)((double)seconds * TIMELINE_SECOND + 0.5) : -1;
}
static float seconds_of(int32_t time) { return (float)((double)time / TIMELINE_SECOND); }
static chb_fixed fixed_of(float number) { return chb_fixed_from_double(number); }
static float number_of(chb_fixed number) { return chb_fixed_to_float(number); }

#define OWNER &chb_timeline_float_type
DEFINE_TIMELINE(float, float, vec3, real)
#undef OWNER

#define OWNER NULL
DEFINE_TIMED(chb_task_module, float, float, vec3, real);
