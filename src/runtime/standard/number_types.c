/* The descriptors of `fixed` and of the vectors. Below, V is one of these types and S the number that scales it. */
#include "signatures.h"

/* clang-format off */
#define OPERATOR(X, V, id, name, parameter, form) \
    X(V##_##id, chb_##V##_##id, PLAIN, name, #V " " name "(" parameter ") const", \
      METHOD | TOTAL, VALUE(V), VALUE(V), form) \
    X(V##_##id##_assign, chb_##V##_##id##_assign, PLAIN, name "Assign", #V " &" name "Assign(" parameter ")", \
      ASSIGNMENT | CHB_FUNCTION_NEVER_FAILS, VOID, CHANGED(V), form)

#define QUERY(X, V, id, name, declaration, ...) \
    X(V##_##id, chb_##V##_##id, PLAIN, name, declaration " const", METHOD | TOTAL, __VA_ARGS__)

#define CONSTRUCTOR(X, V, id, parameters, ...) \
    X(V##_##id, chb_##V##_##id, PLAIN, #V, "void f(" parameters ")", \
      CHB_FUNCTION_CONSTRUCTOR | TOTAL, VALUE(V), __VA_ARGS__)

#define ARITHMETIC(X, V, S) \
    OPERATOR(X, V, add, "opAdd", "const " #V " &in", VALUE(V)) \
    OPERATOR(X, V, subtract, "opSub", "const " #V " &in", VALUE(V)) \
    OPERATOR(X, V, multiply, "opMul", #S, FORM_##S) \
    OPERATOR(X, V, divide, "opDiv", #S, FORM_##S) \
    X(V##_multiply_reversed, chb_##V##_multiply, PLAIN, "opMul_r", #V " opMul_r(" #S ") const", \
      METHOD | TOTAL, VALUE(V), VALUE(V), FORM_##S) \
    QUERY(X, V, negate, "opNeg", #V " opNeg()", VALUE(V), VALUE(V)) \
    QUERY(X, V, equals, "opEquals", "bool opEquals(const " #V " &in)", BOOL, VALUE(V), VALUE(V))

#define VECTOR(X, V, S) \
    ARITHMETIC(X, V, S) \
    QUERY(X, V, dot, "dot", #S " dot(const " #V " &in)", FORM_##S, VALUE(V), VALUE(V)) \
    QUERY(X, V, length, "length", #S " length()", FORM_##S, VALUE(V)) \
    QUERY(X, V, normalized, "normalized", #V " normalized()", VALUE(V), VALUE(V))

#define VECTOR2(X, V, S) \
    CONSTRUCTOR(X, V, make, #S " x, " #S " y", FORM_##S, FORM_##S) \
    VECTOR(X, V, S) \
    QUERY(X, V, cross, "cross", #S " cross(const " #V " &in)", FORM_##S, VALUE(V), VALUE(V))

#define VECTOR3(X, V, S) \
    CONSTRUCTOR(X, V, make, #S " x, " #S " y, " #S " z", FORM_##S, FORM_##S, FORM_##S) \
    VECTOR(X, V, S) \
    QUERY(X, V, cross, "cross", #V " cross(const " #V " &in)", VALUE(V), VALUE(V), VALUE(V))

#define INDEX(X, V) \
    X(V##_place, chb_##V##_at, CX, "opIndex", "float &opIndex(uint)", METHOD | PURE, CHANGED(float), CHANGED(V), UINT32) \
    X(V##_at, chb_##V##_at, CX, "opIndex", "const float &opIndex(uint) const", METHOD | PURE, IN(float), IN(V), UINT32)
#define FLOATS2(X, V, S) VECTOR2(X, V, S) INDEX(X, V)
#define FLOATS3(X, V, S) VECTOR3(X, V, S) INDEX(X, V)

#define REVERSED(X, id, name) QUERY(X, fixed, id##_reversed, name, "fixed " name "(fixed)", FIXED, FIXED, FIXED)

/* The compiler converts any number by one of the two constructors. An operator must not also take an integer, or
 * `x * 1.5` would choose that one. */
#define SCALAR(X, V, S) \
    CONSTRUCTOR(X, V, from_int, "int64 whole", INT64) \
    CONSTRUCTOR(X, V, from_double, "double value", DOUBLE) \
    ARITHMETIC(X, V, S) \
    OPERATOR(X, V, modulo, "opMod", "fixed", FIXED) \
    X(fixed_add_reversed, chb_fixed_add, PLAIN, "opAdd_r", "fixed opAdd_r(fixed) const", \
      METHOD | TOTAL, FIXED, FIXED, FIXED) \
    REVERSED(X, subtract, "opSub_r") REVERSED(X, divide, "opDiv_r") REVERSED(X, modulo, "opMod_r") \
    QUERY(X, V, compare, "opCmp", "int opCmp(const fixed &in)", INT32, FIXED, FIXED) \
    QUERY(X, V, to_int, "opConv", "int opConv()", INT32, FIXED) \
    QUERY(X, V, to_float, "opConv", "float opConv()", FLOAT, FIXED) \
    QUERY(X, V, to_double, "opConv", "double opConv()", DOUBLE, FIXED)
/* clang-format on */

#define FIELD(V, member, T) \
    { .name = #member, .owner = OWNER, .type = &chb_##T##_type, .offset = offsetof(chb_##V, member) }
#define SCALAR_FIELDS(V, S) FIELD(V, raw, int32)
#define VECTOR2_FIELDS(V, S) FIELD(V, x, S), FIELD(V, y, S)
#define VECTOR3_FIELDS(V, S) VECTOR2_FIELDS(V, S), FIELD(V, z, S)
#define FLOATS2_FIELDS VECTOR2_FIELDS
#define FLOATS3_FIELDS VECTOR3_FIELDS

#define DEFINE_TYPE(SHAPE, V, S, ...)                                                                            \
    SHAPE(DEFINE, V, S)                                                                                          \
    static const chb_function *const V##_functions[] = {SHAPE(ADDRESS, V, S)};                                   \
    static const chb_field V##_fields[] = {SHAPE##_FIELDS(V, S)};                                                \
    const chb_type chb_##V##_type = {STANDARD_TYPE(V, CHB_KIND_VALUE, #V, V##_functions), .fields = V##_fields,  \
                                     .field_count = CHB_COUNT(V##_fields), .equals = &chb_##V##_equals_function, \
                                     __VA_ARGS__}

#define OWNER &chb_vec2_type
DEFINE_TYPE(FLOATS2, vec2, float, .flags = CHB_TYPE_ADDITION);
#undef OWNER

#define OWNER &chb_vec3_type
DEFINE_TYPE(FLOATS3, vec3, float, .flags = 0);
#undef OWNER

#define OWNER &chb_fixed_type
DEFINE_TYPE(SCALAR, fixed, fixed, .flags = CHB_TYPE_ADDITION, .compare = &chb_fixed_compare_function);
#undef OWNER

#define OWNER &chb_fixed2_type
DEFINE_TYPE(VECTOR2, fixed2, fixed, .flags = CHB_TYPE_ADDITION);
#undef OWNER

#define OWNER &chb_fixed3_type
DEFINE_TYPE(VECTOR3, fixed3, fixed, .flags = CHB_TYPE_ADDITION);
