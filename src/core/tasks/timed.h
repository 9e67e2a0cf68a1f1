/* All that depends on the kind of number, for one file of each kind, so that a fixed-point program links no floating
 * point. The file defines its chb_blend and chb_sixtieths_of functions, and then expands DEFINE_TIMED. */
#ifndef CHERUB_CORE_TASKS_TIMED_H
#define CHERUB_CORE_TASKS_TIMED_H

#include "core/tasks/describe.h"
#include "core/tasks/timeline_class.h"

#define EASE (int32_t, NUMBER, chb_ease_type, 0)

/* clang-format off */
/* S and V are the scripts' names of the number and the vector. */
#define TIMED_FUNCTIONS(X, S, V) \
    X(wait_##S, chb_script_wait_##S, CX, "Wait", "void Wait(" #S " seconds)", WAITS, VOID, FORM_##S) \
    X(after_##S, chb_script_after_##S, CX, "Timer::After", \
      "TaskHandle@ After(" #S " seconds, Tasks::Routine@ routine)", ADDED, NEW(task), FORM_##S, HANDLE(routine)) \
    X(every_##S, chb_script_every_##S, CX, "Timer::Every", \
      "TaskHandle@ Every(" #S " seconds, Tasks::Routine@ routine)", ADDED, NEW(task), FORM_##S, HANDLE(routine)) \
    X(tween_number_##S, chb_script_tween_number_##S, CX, "Tween::Number", \
      "TaskHandle@ Number(" #S " start, " #S " end, " #S " seconds, Tween::NumberSetter@ setter, " \
      "Tween::Ease ease = Tween::Linear)", \
      ADDED, NEW(task), FORM_##S, FORM_##S, FORM_##S, HANDLE(number_setter_##S), EASE) \
    X(tween_vector_##S, chb_script_tween_vector_##S, CX, "Tween::Vector", \
      "TaskHandle@ Vector(" #V " start, " #V " end, " #S " seconds, Tween::VectorSetter@ setter, " \
      "Tween::Ease ease = Tween::Linear)", \
      ADDED, NEW(task), VALUE(V), VALUE(V), FORM_##S, HANDLE(vector_setter_##S), EASE)

#define TWEEN_FIELD(member, field_type) TASK_FIELD(chb_tween, &tweens.type, member, field_type, 0)

/* T is the number's C type, and `as` its member of tween_value. */
#define DEFINE_TIMED(module, S, T, V, as) \
    FUNCDEF(number_setter_##S, "Tween::NumberSetter", "void NumberSetter(" #S " value)", \
            .result = {.type = &chb_void_type}, CHB_PARAMETERS({"value", &chb_##S##_type, 0, NULL})); \
    FUNCDEF(vector_setter_##S, "Tween::VectorSetter", "void VectorSetter(" #V " value)", \
            .result = {.type = &chb_void_type}, CHB_PARAMETERS({"value", &chb_##V##_type, 0, NULL})); \
    static const tween_class tweens; \
    static const chb_field tween_fields[] = { \
        TWEEN_FIELD(from, chb_##V##_type), TWEEN_FIELD(to, chb_##V##_type), TWEEN_FIELD(began, chb_uint64_type), \
        TWEEN_FIELD(duration, chb_uint32_type), TWEEN_FIELD(ease, chb_ease_type)}; \
    static const tween_class tweens = { \
        {.kind = CHB_KIND_CLASS, .flags = CHB_TYPE_FINAL, .size = sizeof(chb_tween), \
         .alignment = _Alignof(chb_tween), .name = "tween", .parent = &chb_task_type, .fields = tween_fields, \
         .field_count = CHB_COUNT(tween_fields)}, \
        &chb_number_setter_##S##_type, &chb_vector_setter_##S##_type, chb_blend_##S}; \
    \
    bool chb_tween_start_##S(chb_context *cx, const chb_task_desc *desc, chb_##V from, chb_##V to, \
                             uint32_t duration, chb_ease ease) { \
        const chb_tween settings = {.from.as = from, .to.as = to, .duration = duration, .ease = (int32_t)ease}; \
        return chb_tween_start(cx, desc, &tweens, &settings); \
    } \
    chb_object *chb_script_tween_vector_##S(chb_context *cx, chb_##V from, chb_##V to, T seconds, \
                                            chb_object *setter, int32_t ease) { \
        chb_task *task; \
        chb_tween_start_##S(cx, &(chb_task_desc){.delegate = setter, .handle = &task}, from, to, \
                            chb_sixtieths_of_##S(seconds), (chb_ease)ease); \
        return (chb_object *)task; \
    } \
    chb_object *chb_script_tween_number_##S(chb_context *cx, T from, T to, T seconds, chb_object *setter, \
                                            int32_t ease) { \
        return chb_script_tween_vector_##S(cx, (chb_##V){.x = from}, (chb_##V){.x = to}, seconds, setter, ease); \
    } \
    void chb_script_wait_##S(chb_context *cx, T seconds) { \
        chb_routine_wait(cx, CHB_TASK_AWAITS_TIME, chb_sixtieths_of_##S(seconds)); \
    } \
    chb_object *chb_script_after_##S(chb_context *cx, T seconds, chb_object *routine) { \
        return chb_script_timer(cx, routine, chb_sixtieths_of_##S(seconds), 0); \
    } \
    chb_object *chb_script_every_##S(chb_context *cx, T seconds, chb_object *routine) { \
        return chb_script_timer(cx, routine, chb_sixtieths_of_##S(seconds), chb_sixtieths_of_##S(seconds)); \
    } \
    \
    TIMED_FUNCTIONS(DEFINE, S, V) \
    static const chb_function *const functions[] = {SHARED_FUNCTIONS, TIMED_FUNCTIONS(ADDRESS, S, V)}; \
    static const chb_type *const types[] = { \
        SHARED_TYPES, &chb_number_setter_##S##_type, &chb_vector_setter_##S##_type, &chb_timeline_##S##_type}; \
    static const chb_type *const unlisted_types[] = { \
        &tweens.type, &chb_listener_type, &chb_ticker_type, &key_type, &key_list_type}; \
    static const chb_function *const unlisted_functions[] = {&chb_timeline_step_##S##_function}; \
    static const char *const headers[] = {"<cherub/tasks.h>", "<cherub/timeline.h>"}; \
    const chb_module module = {.name = "standard tasks", .headers = headers, .types = types, .functions = CHB_REFLECTED(functions), \
                               .header_count = CHB_COUNT(headers), .type_count = CHB_COUNT(types), \
                               .function_count = CHB_REFLECTED(CHB_COUNT(functions)), .unlisted_types = unlisted_types, \
                               .unlisted_type_count = CHB_COUNT(unlisted_types), \
                               .unlisted_functions = unlisted_functions, .unlisted_function_count = CHB_COUNT(unlisted_functions)}
/* clang-format on */

#endif
