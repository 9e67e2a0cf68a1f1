/* The standard library's global functions, and the module that lists it all. */
#include "signatures.h"

#include <cherub/array.h>
#include <cherub/weakref.h>

#define OWNER NULL

enum { ADDITION = TOTAL | CHB_FUNCTION_ADDITION, PRINTS = CHB_FUNCTION_CONTAINED | CHB_FUNCTION_NEVER_FAILS };

/* clang-format off */
#define TEXT_FUNCTIONS(X) \
    X(format_int, chb_format_int, CX, "formatInt", \
      "string formatInt(int64 val, const string &in options = \"\", uint width = 0)", \
      PURE, VALUE(string), INT64, IN(string), UINT32) \
    X(format_uint, chb_format_uint, CX, "formatUInt", \
      "string formatUInt(uint64 val, const string &in options = \"\", uint width = 0)", \
      PURE, VALUE(string), UINT64, IN(string), UINT32) \
    X(format_float, chb_format_float, CX, "formatFloat", \
      "string formatFloat(double val, const string &in options = \"\", uint width = 0, uint precision = 0)", \
      PURE, VALUE(string), DOUBLE, IN(string), UINT32, UINT32) \
    X(parse_int, chb_parse_int, PLAIN, "parseInt", \
      "int64 parseInt(const string &in, uint base = 10, uint &out byteCount = 0)", \
      TOTAL, INT64, IN(string), UINT32, OUT(uint32)) \
    X(parse_uint, chb_parse_uint, PLAIN, "parseUInt", \
      "uint64 parseUInt(const string &in, uint base = 10, uint &out byteCount = 0)", \
      TOTAL, UINT64, IN(string), UINT32, OUT(uint32)) \
    X(parse_float, chb_parse_float, CX, "parseFloat", "double parseFloat(const string &in, uint &out byteCount = 0)", \
      PURE, DOUBLE, IN(string), OUT(uint32)) \
    X(string_join, chb_string_join, CX, "join", "string join(const array<string> &in, const string &in)", \
      PURE, VALUE(string), OBJECT(string_array, CHB_CONST), IN(string))

#define UNARY(X, name, flags) X(name, chb_##name, PLAIN, #name, "float " #name "(float)", flags, FLOAT, FLOAT)
#define BINARY(X, name) X(name, chb_##name, PLAIN, #name, "float " #name "(float, float)", TOTAL, FLOAT, FLOAT, FLOAT)

#define MATH_FUNCTIONS(X) \
    X(float_from_ieee, chb_float_from_ieee, PLAIN, "fpFromIEEE", "float fpFromIEEE(uint)", TOTAL, FLOAT, UINT32) \
    X(float_to_ieee, chb_float_to_ieee, PLAIN, "fpToIEEE", "uint fpToIEEE(float)", TOTAL, UINT32, FLOAT) \
    X(double_from_ieee, chb_double_from_ieee, PLAIN, "fpFromIEEE", "double fpFromIEEE(uint64)", TOTAL, DOUBLE, UINT64) \
    X(double_to_ieee, chb_double_to_ieee, PLAIN, "fpToIEEE", "uint64 fpToIEEE(double)", TOTAL, UINT64, DOUBLE) \
    X(close_to_float, chb_close_to_float, PLAIN, "closeTo", "bool closeTo(float, float, float = 0.00001f)", \
      TOTAL, BOOL, FLOAT, FLOAT, FLOAT) \
    X(close_to_double, chb_close_to_double, PLAIN, "closeTo", "bool closeTo(double, double, double = 0.0000000001)", \
      TOTAL, BOOL, DOUBLE, DOUBLE, DOUBLE) \
    UNARY(X, cos, TOTAL) UNARY(X, sin, TOTAL) UNARY(X, tan, TOTAL) \
    UNARY(X, acos, TOTAL) UNARY(X, asin, TOTAL) UNARY(X, atan, TOTAL) BINARY(X, atan2) \
    UNARY(X, cosh, TOTAL) UNARY(X, sinh, TOTAL) UNARY(X, tanh, TOTAL) \
    UNARY(X, log, TOTAL) UNARY(X, log10, TOTAL) BINARY(X, pow) UNARY(X, sqrt, TOTAL) \
    UNARY(X, ceil, TOTAL) UNARY(X, abs, TOTAL) UNARY(X, floor, TOTAL) UNARY(X, fraction, TOTAL)

#define SERVICES(X) \
    X(throw, chb_throw, CX, "throw", "void throw(const string &in)", CHB_FUNCTION_CONTAINED, VOID, IN(string)) \
    X(print, chb_print, CX, "print", "void print(const string &in)", PRINTS, VOID, IN(string)) \
    X(println, chb_println, CX, "println", "void println(const string &in)", PRINTS, VOID, IN(string))

/* AngelScript finds `max(speed, 0)` ambiguous unless an overload matches it exactly, so each type is also mixed with
 * int. R is the type of the result, to which C converts the arguments. */
#define MIN_MAX(X, R, A, B) \
    X(min_##A##_##B, chb_min_##R, PLAIN, "min", #R " min(" #A " a, " #B " b)", ADDITION, FORM_##R, FORM_##A, FORM_##B) \
    X(max_##A##_##B, chb_max_##R, PLAIN, "max", #R " max(" #A " a, " #B " b)", ADDITION, FORM_##R, FORM_##A, FORM_##B)
#define CLAMP(X, R, A, B, C) \
    X(clamp_##A##_##B##_##C, chb_clamp_##R, PLAIN, "clamp", #R " clamp(" #A " x, " #B " low, " #C " high)", \
      ADDITION, FORM_##R, FORM_##A, FORM_##B, FORM_##C)
#define ORDERING(X, T) MIN_MAX(X, T, T, T) CLAMP(X, T, T, T, T)
#define MIXED_ORDERING(X, R, T) \
    ORDERING(X, T) MIN_MAX(X, R, T, int) MIN_MAX(X, R, int, T) \
    CLAMP(X, R, T, int, int) CLAMP(X, R, int, T, int) CLAMP(X, R, int, int, T) \
    CLAMP(X, R, int, T, T) CLAMP(X, R, T, int, T) CLAMP(X, R, T, T, int)

#define VECTOR_HELPERS(X, V, S) \
    X(V##_lerp, chb_##V##_lerp, PLAIN, "lerp", #V " lerp(const " #V " &in a, const " #V " &in b, " #S " t)", \
      ADDITION, VALUE(V), VALUE(V), VALUE(V), FORM_##S) \
    X(V##_distance, chb_##V##_distance, PLAIN, "distance", #S " distance(const " #V " &in a, const " #V " &in b)", \
      ADDITION, FORM_##S, VALUE(V), VALUE(V))

#define OF_FIXED(X, id, name, parameters, ...) \
    X(fixed_##id, chb_fixed_##id, PLAIN, name, "fixed " name parameters, ADDITION, FIXED, __VA_ARGS__)
#define OF_ONE_FIXED(X, name) OF_FIXED(X, name, #name, "(fixed)", FIXED)

#define FIXED_FUNCTIONS(X) \
    X(fixed_from_raw, chb_fixed_from_raw, PLAIN, "fixed::fromRaw", "fixed fromRaw(int raw)", ADDITION, FIXED, INT32) \
    OF_ONE_FIXED(X, sqrt) OF_ONE_FIXED(X, sin) OF_ONE_FIXED(X, cos) OF_ONE_FIXED(X, radians) OF_ONE_FIXED(X, degrees) \
    OF_ONE_FIXED(X, abs) OF_ONE_FIXED(X, sign) OF_ONE_FIXED(X, fraction) \
    OF_ONE_FIXED(X, floor) OF_ONE_FIXED(X, ceil) OF_ONE_FIXED(X, round) \
    OF_FIXED(X, atan2, "atan2", "(fixed y, fixed x)", FIXED, FIXED) \
    OF_FIXED(X, min, "min", "(fixed a, fixed b)", FIXED, FIXED) \
    OF_FIXED(X, max, "max", "(fixed a, fixed b)", FIXED, FIXED) \
    OF_FIXED(X, clamp, "clamp", "(fixed x, fixed low, fixed high)", FIXED, FIXED, FIXED) \
    OF_FIXED(X, lerp, "lerp", "(fixed a, fixed b, fixed t)", FIXED, FIXED, FIXED) \
    OF_FIXED(X, move_towards, "moveTowards", "(fixed value, fixed target, fixed step)", FIXED, FIXED, FIXED) \
    VECTOR_HELPERS(X, fixed2, fixed) VECTOR_HELPERS(X, fixed3, fixed)

#define ADDITIONS(X) \
    ORDERING(X, int) MIXED_ORDERING(X, int64, uint) MIXED_ORDERING(X, int64, int64) MIXED_ORDERING(X, int64, uint64) \
    MIXED_ORDERING(X, float, float) MIXED_ORDERING(X, double, double) \
    MIN_MAX(X, double, float, double) MIN_MAX(X, double, double, float) \
    CLAMP(X, float, float, uint, uint) CLAMP(X, double, double, uint, uint) \
    UNARY(X, exp, ADDITION) UNARY(X, round, ADDITION) UNARY(X, sign, ADDITION) \
    UNARY(X, radians, ADDITION) UNARY(X, degrees, ADDITION) \
    X(move_towards, chb_move_towards, PLAIN, "moveTowards", "float moveTowards(float value, float target, float step)", \
      ADDITION, FLOAT, FLOAT, FLOAT, FLOAT) \
    X(lerp, chb_lerp, PLAIN, "lerp", "float lerp(float a, float b, float t)", ADDITION, FLOAT, FLOAT, FLOAT, FLOAT) \
    VECTOR_HELPERS(X, vec2, float) VECTOR_HELPERS(X, vec3, float) FIXED_FUNCTIONS(X)

#define ASSERTION(X, id, name, parameters, ...) \
    X(assert_##id, chb_assert_##id, CX, "Assert::" name, \
      "void " name "(" parameters "const string &in message = \"\")", CHB_FUNCTION_ADDITION, VOID, __VA_ARGS__)
#define COMPARED "const ?&in actual, const ?&in expected, "
#define ASSERTIONS(X) \
    ASSERTION(X, fail, "Fail", "", IN(string)) \
    ASSERTION(X, is_true, "True", "bool condition, ", BOOL, IN(string)) \
    ASSERTION(X, is_false, "False", "bool condition, ", BOOL, IN(string)) \
    ASSERTION(X, equal, "Equal", COMPARED, ANY(IN), ANY(IN), IN(string)) \
    ASSERTION(X, not_equal, "NotEqual", COMPARED, ANY(IN), ANY(IN), IN(string)) \
    ASSERTION(X, near, "Near", COMPARED "double tolerance = 0.001, ", ANY(IN), ANY(IN), DOUBLE, IN(string))

#define FUNCTIONS(X) ASSERTIONS(X) TEXT_FUNCTIONS(X) MATH_FUNCTIONS(X) SERVICES(X) ADDITIONS(X)
/* clang-format on */

FUNCTIONS(DEFINE)

CHB_NATIVE(chb_exception_info, chb_string, (cx), .name = "getExceptionInfo", .declaration = "string getExceptionInfo()",
           .result = {.type = &chb_string_type}, .flags = PURE | CHB_FUNCTION_TAKES_CONTEXT);

static const chb_function *const functions[] = {&chb_exception_info_function, FUNCTIONS(ADDRESS)};

static const chb_type *const types[] = {&chb_array_type,      &chb_string_type,  &chb_dictionary_value_type,
                                        &chb_dictionary_type, &chb_weakref_type, &chb_const_weakref_type,

#if CHB_HAS_FLOAT
                                        &chb_vec3_type,       &chb_vec2_type,
#endif
                                        &chb_fixed_type,      &chb_fixed2_type,  &chb_fixed3_type};

static const char *const headers[] = {"<cherub/runtime.h>"};

const chb_module chb_standard_module = {
    .name = "standard",
    .headers = headers,
    .types = types,
    .functions = CHB_REFLECTED(functions),
    .header_count = CHB_COUNT(headers),
    .type_count = CHB_COUNT(types),
    .function_count = CHB_REFLECTED(CHB_COUNT(functions)),
};
