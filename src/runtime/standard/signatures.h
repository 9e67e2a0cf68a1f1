/* The words in which the standard library describes its functions.
 *
 * Each file lists its functions once, as rows of
 *
 *     X(id, c_function, CX or PLAIN, name, declaration, flags, result, parameter...)
 *
 * and expands the list with DEFINE for the descriptors and with ADDRESS for the table of them. A result or parameter
 * is one of the forms below, which gives both its descriptor and the C that moves it through an `invoke`. */
#ifndef CHERUB_RUNTIME_SIGNATURES_H
#define CHERUB_RUNTIME_SIGNATURES_H

#include "../describe.h"

#include <cherub/standard.h>

/* A form is (C type, how a slot is read, type, flags). */
#define BOOL (bool, NUMBER, chb_bool_type, 0)
#define INT32 (int32_t, NUMBER, chb_int32_type, 0)
#define UINT32 (uint32_t, NUMBER, chb_uint32_type, 0)
#define INT64 (int64_t, NUMBER, chb_int64_type, 0)
#define UINT64 (uint64_t, NUMBER, chb_uint64_type, 0)
#define FLOAT (float, NUMBER, chb_float_type, 0)
#define DOUBLE (double, NUMBER, chb_double_type, 0)
#define VALUE(name) (chb_##name, STRUCT, chb_##name##_type, 0)
#define FIXED VALUE(fixed)
#define IN(name) (const void *, POINTER, chb_##name##_type, CHB_BY_ADDRESS | CHB_CONST)
#define CHANGED(name) (void *, POINTER, chb_##name##_type, CHB_BY_ADDRESS)
#define OUT(name) (void *, POINTER, chb_##name##_type, CHB_BY_ADDRESS | CHB_OUT)
#define OBJECT(name, flags) (chb_object *, NUMBER, chb_##name##_type, flags)
#define NEW(name) OBJECT(name, CHB_HANDLE | CHB_OWNED)
#define ANY(form) \
    form(any), (const chb_type *, NUMBER, chb_type_type, CHB_HIDDEN), (uint32_t, NUMBER, chb_uint32_type, CHB_HIDDEN)
#define VOID (void, NOTHING, chb_void_type, 0)

/* Forms by the names that scripts give their types. */
#define FORM_int INT32
#define FORM_uint UINT32
#define FORM_int64 INT64
#define FORM_uint64 UINT64
#define FORM_float FLOAT
#define FORM_double DOUBLE
#define FORM_fixed FIXED

#define READ_NUMBER(T) *(T const *)&
#define READ_POINTER READ_NUMBER
#define READ_STRUCT(T) **(const T *const *)&
#define WRITE_NUMBER(T) *(T *)result =
#define WRITE_POINTER WRITE_NUMBER
#define WRITE_STRUCT WRITE_NUMBER
#define WRITE_NOTHING(T) (void)
#define READ(T, how, type, flags) READ_##how(T)
#define WRITE(T, how, type, flags) WRITE_##how(T)
#define DESCRIBE(T, how, type, flags) \
    { NULL, &type, flags, NULL }

/* Whether the C function takes the context first. */
#define PASS_CX(...) (cx, __VA_ARGS__)
#define PASS_PLAIN(...) (__VA_ARGS__)
#define FLAG_CX CHB_FUNCTION_TAKES_CONTEXT
#define FLAG_PLAIN 0

#define ARGUMENT(form, index) READ form a[index]
#define PARAMETER(form, index) DESCRIBE form
#define EACH_1(f, a) f(a, 0)
#define EACH_2(f, a, b) EACH_1(f, a), f(b, 1)
#define EACH_3(f, a, b, c) EACH_2(f, a, b), f(c, 2)
#define EACH_4(f, a, b, c, d) EACH_3(f, a, b, c), f(d, 3)
#define EACH_5(f, a, b, c, d, e) EACH_4(f, a, b, c, d), f(e, 4)
#define EACH_6(f, a, b, c, d, e, g) EACH_5(f, a, b, c, d, e), f(g, 5)
#define EACH_7(f, a, b, c, d, e, g, h) EACH_6(f, a, b, c, d, e, g), f(h, 6)
#define EACH_8(f, a, b, c, d, e, g, h, i) EACH_7(f, a, b, c, d, e, g, h), f(i, 7)
#define NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define EACH(f, ...) \
    NINTH(__VA_ARGS__, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, none)(f, __VA_ARGS__)

/* A file defines OWNER as the address of the type that its list belongs to, or as NULL. */
#define DEFINE(id, c_function, context, script_name, text, promises, returned, ...)                     \
    CHB_THUNK(id##_invoke, WRITE returned c_function PASS_##context(EACH(ARGUMENT, __VA_ARGS__)))       \
    const chb_function chb_##id##_function = {.invoke = id##_invoke,                                    \
                                              .name = script_name,                                      \
                                              .c_name = CHB_REFLECTED(#c_function),                     \
                                              .symbol = CHB_REFLECTED(CHB_SYMBOL(chb_##id##_function)), \
                                              .declaration = CHB_REFLECTED(text),                       \
                                              .owner = OWNER,                                           \
                                              .result = DESCRIBE returned,                              \
                                              .flags = FLAG_##context | (promises),                     \
                                              CHB_PARAMETERS(EACH(PARAMETER, __VA_ARGS__))};
#define ADDRESS(id, ...) &chb_##id##_function,

/* The members that every type here sets. */
#define STANDARD_TYPE(id, type_kind, script_name, table)                                               \
    .kind = type_kind, .size = sizeof(chb_##id), .alignment = _Alignof(chb_##id), .name = script_name, \
    .c_name = "chb_" #id, .symbol = CHB_SYMBOL(chb_##id##_type), .functions = CHB_REFLECTED(table),    \
    .function_count = CHB_REFLECTED(CHB_COUNT(table))

enum {
    PURE = CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED,
    TOTAL = PURE | CHB_FUNCTION_NEVER_FAILS | CHB_FUNCTION_FOLDS,
    METHOD = CHB_FUNCTION_METHOD,
    MUTATOR = METHOD | CHB_FUNCTION_CONTAINED,
    ASSIGNMENT = MUTATOR | CHB_FUNCTION_RETURNS_SELF
};

#endif
