/* The words in which the tasks describe themselves, beside those of the standard library. */
#ifndef CHERUB_CORE_TASKS_DESCRIBE_H
#define CHERUB_CORE_TASKS_DESCRIBE_H

#include "core/tasks/scheduler.h"
#include "runtime/standard/signatures.h"

enum { ADDED = CHB_FUNCTION_ADDITION, WAITS = ADDED | CHB_FUNCTION_WAITS };

#define HANDLE(name) OBJECT(name, CHB_HANDLE)

#define TASK_FIELD(Struct, owner_type, member, field_type, field_flags)                                      \
    {                                                                                                        \
        .name = #member, .owner = (owner_type), .type = &(field_type), .flags = CHB_PRIVATE | (field_flags), \
        .offset = offsetof(Struct, member)                                                                   \
    }

/* Defines chb_`id`_type. What follows `text` are further members of its signature. */
#define FUNCDEF(id, script_name, text, ...)                                                             \
    static const chb_function id##_signature = {.name = script_name, .declaration = text, __VA_ARGS__}; \
    const chb_type chb_##id##_type = {.kind = CHB_KIND_DELEGATE,                                        \
                                      .flags = CHB_TYPE_CYCLIC | CHB_TYPE_ADDITION,                     \
                                      .size = sizeof(chb_delegate),                                     \
                                      .alignment = _Alignof(chb_delegate),                              \
                                      .name = script_name,                                              \
                                      .c_name = "chb_delegate",                                         \
                                      .symbol = CHB_SYMBOL(chb_##id##_type),                            \
                                      .signature = &id##_signature}

/* What both modules list. */
#define SHARED_TYPES                                                                                            \
    &chb_task_type, &chb_routine_type, &chb_condition_type, &chb_short_routine_type, &chb_short_condition_type, \
        &chb_ease_type, &chb_interpolation_type
#define SHARED_FUNCTIONS                                                                                             \
    &chb_start_coroutine_function, &chb_stop_coroutine_function, &chb_wait_steps_function, &chb_wait_until_function, \
        &chb_wait_for_function, &chb_listen_function, &chb_broadcast_function

#endif
