/* From measured time to steps and frames. */
#include "world/state.h"

/* Time is counted in thirds of a microsecond, which makes a step a whole number. */
enum { PER_MICROSECOND = 3, SECOND = 1000000 * PER_MICROSECOND, STEP = SECOND / CHB_STEPS_PER_SECOND };
enum { LONGEST_FRAME_MICROSECONDS = 20 * 1000000, LARGEST_SCALE = 100 };

#ifdef CHB_FIXED_NUMBERS

/* What one call cuts off, the next makes up for. */
static chb_scalar divide_fairly(uint32_t raw, uint32_t divisor, uint32_t *remainder) {
    raw += *remainder;
    *remainder = raw % divisor;
    return chb_fixed_from_raw((int32_t)(raw / divisor));
}

static chb_scalar step_seconds(chb_clock *clock) {
    return divide_fairly((uint32_t)clock->scale.raw, CHB_STEPS_PER_SECOND, &clock->step_remainder);
}

/* The fraction is reduced, to stay within 32 bits. */
static chb_scalar frame_seconds(chb_clock *clock, uint32_t elapsed) {
    enum { COMMON = 64 };
    return divide_fairly(elapsed * (CHB_FIXED_ONE / COMMON), SECOND / COMMON, &clock->frame_remainder);
}

#else

static chb_scalar step_seconds(const chb_clock *clock) { return clock->scale / CHB_STEPS_PER_SECOND; }

static chb_scalar frame_seconds(const chb_clock *clock, uint32_t elapsed) {
    (void)clock;
    return (float)elapsed / SECOND;
}

#endif

static void run_step(chb_world *world) {
    const chb_scalar dt = step_seconds(&world->clock);
    world->clock.step_count++;
    chb_world_show_input(world, WORLD_STEP);
    if (CHB_USES(TASKS)) chb_tasks_begin_step(world->context, chb_scalar_to_fixed(world->clock.scale));
    chb_world_restart_marks(world, MARKS_OF_STEP);
    chb_world_run_ticks(world, WORLD_UPDATE, dt);
    if (CHB_USES(TASKS)) chb_tasks_resume(world->context);
    chb_world_release_destroyed(world);
}

static void run_frame(chb_world *world, uint32_t steps, uint32_t elapsed) {
    chb_world_release_destroyed(world);
    world->clock.frame_count++;
    while (steps-- && !world->clock.is_paused) run_step(world);
    chb_world_show_input(world, WORLD_FRAME);
    chb_world_restart_marks(world, MARKS_OF_FRAME);
    chb_world_run_ticks(world, WORLD_FRAME_UPDATE, frame_seconds(&world->clock, elapsed));
    chb_world_show_input(world, WORLD_BETWEEN_FRAMES);
    if (CHB_USES(SAVES)) chb_world_serve_saves(world);
}

void chb_world_step(chb_world *world) { run_frame(world, 1, STEP); }

void chb_world_advance(chb_world *world, uint64_t elapsed_microseconds) {
    chb_clock *clock = &world->clock;
    if (elapsed_microseconds > LONGEST_FRAME_MICROSECONDS) elapsed_microseconds = LONGEST_FRAME_MICROSECONDS;
    const uint32_t elapsed = (uint32_t)elapsed_microseconds * PER_MICROSECOND;
    if (!clock->is_paused) clock->time_owed += elapsed;
    const uint32_t due = clock->time_owed / STEP;
    clock->time_owed %= STEP;
    run_frame(world, due < CHB_MAX_STEPS_PER_FRAME ? due : CHB_MAX_STEPS_PER_FRAME, elapsed);
}

void chb_time_set_paused(chb_context *cx, bool paused) {
    if (chb_world_require(cx)) cx->world->clock.is_paused = paused;
}

bool chb_time_is_paused(chb_context *cx) { return cx->world && cx->world->clock.is_paused; }

static bool is_time_scale(chb_scalar scale) {
    return chb_scalar_is_at_most(CHB_SCALAR(0), scale) && chb_scalar_is_at_most(scale, CHB_SCALAR(LARGEST_SCALE));
}

bool chb_clock_is_valid(const chb_clock *clock) { return is_time_scale(clock->scale) && clock->time_owed < STEP; }

void chb_time_set_scale(chb_context *cx, chb_scalar scale) {
    if (!is_time_scale(scale))
        chb_raise(cx, "The time scale must be from 0 to 100");
    else if (chb_world_require(cx))
        cx->world->clock.scale = scale;
}

chb_scalar chb_time_scale(chb_context *cx) { return chb_world_require(cx) ? cx->world->clock.scale : CHB_SCALAR(0); }
uint32_t chb_time_step_count(chb_context *cx) { return chb_world_require(cx) ? cx->world->clock.step_count : 0; }
uint32_t chb_time_frame_count(chb_context *cx) { return chb_world_require(cx) ? cx->world->clock.frame_count : 0; }

chb_clock *chb_world_clock(chb_world *world) { return &world->clock; }

#define FIELD(label, member, field_type) \
    { .name = (label), .owner = &chb_clock_type, .type = &(field_type), .offset = offsetof(chb_clock, member) }

static const chb_field clock_fields[] = {
    FIELD("isPaused", is_paused, chb_bool_type),
    FIELD("scale", scale, WORLD_SCALAR_TYPE),
    FIELD("stepCount", step_count, chb_uint32_type),
    FIELD("frameCount", frame_count, chb_uint32_type),
    FIELD("timeOwed", time_owed, chb_uint32_type),
    FIELD("stepRemainder", step_remainder, chb_uint32_type),
    FIELD("frameRemainder", frame_remainder, chb_uint32_type),
    FIELD("random0", random[0], chb_uint32_type),
    FIELD("random1", random[1], chb_uint32_type),
    FIELD("random2", random[2], chb_uint32_type),
    FIELD("random3", random[3], chb_uint32_type),
};

const chb_type chb_clock_type = {.kind = CHB_KIND_VALUE,
                                 .size = sizeof(chb_clock),
                                 .alignment = _Alignof(chb_clock),
                                 .name = "Clock",
                                 .c_name = "chb_clock",
                                 .fields = clock_fields,
                                 .field_count = CHB_COUNT(clock_fields)};
