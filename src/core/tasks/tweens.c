/* Tweens and their easing, which is worked out in integers for both kinds of number. */
#include "core/tasks/scheduler.h"
#include "runtime/internal.h"

#define PROGRESS(constant) ((int32_t)((constant)*TWEEN_END))

static int32_t product(int32_t a, int32_t b) { return (int32_t)((int64_t)a * b / TWEEN_END); }

static int32_t quadratic(int32_t t) { return product(t, t); }
static int32_t cubic(int32_t t) { return product(quadratic(t), t); }

static int32_t sine(int32_t t) {
    enum { FINER = TWEEN_END / CHB_FIXED_ONE };
    return TWEEN_END - chb_fixed_cos_degrees(chb_fixed_from_raw(t * 90 / FINER)).raw * FINER;
}

/* It first goes back by a tenth. */
static int32_t back(int32_t t) {
    static const int32_t pull = PROGRESS(1.70158);
    return cubic(t) - product(pull, quadratic(t) - cubic(t));
}

/* Four arcs of one parabola, in twenty-seconds of the time. Each is twice as long as the one before. */
static int32_t bounce(int32_t t) {
    int32_t x = 22 * t / 16, half_width = TWEEN_END / 16;
    for (; x > 2 * half_width; half_width *= 2) x -= 2 * half_width;
    return 4 * (quadratic(half_width) - quadratic(x - half_width));
}

static int32_t eased(chb_ease ease, int32_t t) {
    static int32_t (*const curves[])(int32_t) = {quadratic, cubic, sine, back, bounce};
    enum { IN, OUT, IN_OUT, FORM_COUNT };
    if (ease == CHB_EASE_LINEAR) return t;
    int32_t (*curve)(int32_t) = curves[(ease - 1) / FORM_COUNT];
    switch ((ease - 1) % FORM_COUNT) {
    case IN: return curve(t);
    case OUT: return TWEEN_END - curve(TWEEN_END - t);
    default: return t < TWEEN_END / 2 ? curve(2 * t) / 2 : TWEEN_END - curve(2 * (TWEEN_END - t)) / 2;
    }
}

int32_t chb_smooth_progress(int32_t t) { return product(quadratic(t), 3 * TWEEN_END - 2 * t); }

void chb_task_await_tick(chb_scheduler *scheduler, chb_task *task) {
    if (task->stage == CHB_TASK_OVER) return;
    task->stage = CHB_TASK_AWAITS_STEPS;
    task_link_move_before(&scheduler->tweens, &task->in_queue);
}

static bool takes_vector(const chb_function *setter) {
    return setter && setter->parameter_count && chb_last_parameter(setter)->type->size == sizeof(tween_value);
}

void chb_tween_advance(chb_context *cx, chb_task *task) {
    const chb_tween *tween = (const chb_tween *)task;
    const uint64_t elapsed = cx->scheduler->fine_time - tween->began;
    const bool is_last = elapsed >> CHB_FIXED_BITS >= tween->duration;
    tween_value value = elapsed ? tween->to : tween->from;
    if (elapsed && !is_last) {
        const int32_t t = (int32_t)((elapsed << (TWEEN_BITS - CHB_FIXED_BITS)) / tween->duration);
        value =
            ((const tween_class *)task->object.type)->blend(&tween->from, &tween->to, eased((chb_ease)tween->ease, t));
    }
    const chb_parameter *parameter = chb_last_parameter(((const chb_delegate *)task->callback)->function);
    chb_slot arguments[2] = {{0}, chb_argument_of(parameter, parameter->type, &value)}, unused;
    if (!chb_task_call(cx, task, task->callback, arguments, &unused) || is_last) chb_task_stop(cx, task);
    chb_task_await_tick(cx->scheduler, task);
}

const chb_type chb_ticker_type = {.kind = CHB_KIND_CLASS,
                                  .flags = CHB_TYPE_FINAL,
                                  .size = sizeof(chb_task),
                                  .alignment = _Alignof(chb_task),
                                  .name = "ticker",
                                  .parent = &chb_task_type};

void chb_ticker_advance(chb_context *cx, chb_task *task) {
    chb_slot spare, unused;
    if (!chb_task_call(cx, task, task->callback, &spare, &unused)) chb_task_stop(cx, task);
    chb_task_await_tick(cx->scheduler, task);
}

bool chb_tween_start(chb_context *cx, const chb_task_desc *desc, const tween_class *class_, const chb_tween *settings) {
    if (settings->ease < 0 || settings->ease >= CHB_EASE_COUNT) chb_raise(cx, "There is no such ease");
    const chb_type *setter = takes_vector(chb_task_desc_function(desc)) ? class_->vector_setter : class_->number_setter;
    chb_task *task = chb_task_create(cx, desc, &class_->type, setter);
    if (chb_task_is_running(task)) {
        chb_tween *tween = (chb_tween *)task;
        tween->from = settings->from;
        tween->to = settings->to;
        tween->duration = settings->duration ? settings->duration : 1;
        tween->ease = settings->ease;
        tween->began = cx->scheduler->fine_time;
        chb_tween_advance(cx, task);
    }
    return chb_task_hand_over(cx, desc, task);
}
