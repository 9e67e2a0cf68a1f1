/* Shorthands for the descriptors of functions that are written in C.
 *
 *     CHB_NATIVE(chb_dice_roll, int32_t, (cx, a[0].i32), .name = "roll", .flags = CHB_FUNCTION_TAKES_CONTEXT,
 *                .result = {.type = &chb_int32_type}, CHB_PARAMETERS({"sides", &chb_int32_type, 0, NULL}));
 *
 * defines chb_dice_roll_function and its `invoke`. The call's arguments are written in terms of `cx` and the slots `a`.
 */
#ifndef CHERUB_RUNTIME_DESCRIBE_H
#define CHERUB_RUNTIME_DESCRIBE_H

#include <cherub/context.h>

/* The `symbol` of a descriptor that is a variable. */
#define CHB_SYMBOL(variable) #variable

#define CHB_PARAMETERS(...)                             \
    .parameters = (const chb_parameter[]){__VA_ARGS__}, \
    .parameter_count = sizeof((const chb_parameter[]){__VA_ARGS__}) / sizeof(chb_parameter)

#define CHB_THUNK(name, statement)                                                                     \
    static void name(chb_context *cx, const chb_function *function, const chb_slot *a, void *result) { \
        (void)cx, (void)function, (void)a, (void)result;                                               \
        statement;                                                                                     \
    }

/* A descriptor, `id`_function, over the thunk of `c_function`: for a C function that scripts know by several names. */
#define CHB_ALIAS(id, c_function, ...)   \
    const chb_function id##_function = { \
        .invoke = c_function##_invoke, .c_name = #c_function, .symbol = CHB_SYMBOL(id##_function), __VA_ARGS__}

#define CHB_NATIVE(c_function, Result, arguments, ...)                       \
    CHB_THUNK(c_function##_invoke, *(Result *)result = c_function arguments) \
    CHB_ALIAS(c_function, c_function, __VA_ARGS__)

#define CHB_NATIVE_VOID(c_function, arguments, ...)      \
    CHB_THUNK(c_function##_invoke, c_function arguments) \
    CHB_ALIAS(c_function, c_function, .result = {.type = &chb_void_type}, __VA_ARGS__)

#endif
