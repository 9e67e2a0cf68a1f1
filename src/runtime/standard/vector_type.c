/* The descriptors of `vec2` and `vec3`. */
#include "signatures.h"

/* clang-format off */
#define OPERATOR(X, V, id, name, parameter, form) \
    X(V##_##id, chb_##V##_##id, PLAIN, name, #V " " name "(" parameter ") const", \
      METHOD | TOTAL, VALUE(V), VALUE(V), form) \
    X(V##_##id##_assign, chb_##V##_##id##_assign, PLAIN, name "Assign", #V " &" name "Assign(" parameter ")", \
      ASSIGNMENT | CHB_FUNCTION_NEVER_FAILS, VOID, CHANGED(V), form)

#define QUERY(X, V, id, name, declaration, ...) \
    X(V##_##id, chb_##V##_##id, PLAIN, name, declaration " const", METHOD | TOTAL, __VA_ARGS__)

#define METHODS(X, V) \
    OPERATOR(X, V, add, "opAdd", "const " #V " &in", VALUE(V)) \
    OPERATOR(X, V, subtract, "opSub", "const " #V " &in", VALUE(V)) \
    OPERATOR(X, V, multiply, "opMul", "float", FLOAT) \
    OPERATOR(X, V, divide, "opDiv", "float", FLOAT) \
    X(V##_multiply_reversed, chb_##V##_multiply, PLAIN, "opMul_r", #V " opMul_r(float) const", \
      METHOD | TOTAL, VALUE(V), VALUE(V), FLOAT) \
    QUERY(X, V, negate, "opNeg", #V " opNeg()", VALUE(V), VALUE(V)) \
    QUERY(X, V, equals, "opEquals", "bool opEquals(const " #V " &in)", BOOL, VALUE(V), VALUE(V)) \
    QUERY(X, V, dot, "dot", "float dot(const " #V " &in)", FLOAT, VALUE(V), VALUE(V)) \
    QUERY(X, V, length, "length", "float length()", FLOAT, VALUE(V)) \
    QUERY(X, V, normalized, "normalized", #V " normalized()", VALUE(V), VALUE(V))

#define VEC2_FUNCTIONS(X) \
    X(vec2_make, chb_vec2_make, PLAIN, "vec2", "void f(float x, float y)", \
      CHB_FUNCTION_CONSTRUCTOR | TOTAL, VALUE(vec2), FLOAT, FLOAT) \
    METHODS(X, vec2) \
    QUERY(X, vec2, cross, "cross", "float cross(const vec2 &in)", FLOAT, VALUE(vec2), VALUE(vec2))

#define VEC3_FUNCTIONS(X) \
    X(vec3_make, chb_vec3_make, PLAIN, "vec3", "void f(float x, float y, float z)", \
      CHB_FUNCTION_CONSTRUCTOR | TOTAL, VALUE(vec3), FLOAT, FLOAT, FLOAT) \
    METHODS(X, vec3) \
    QUERY(X, vec3, cross, "cross", "vec3 cross(const vec3 &in)", VALUE(vec3), VALUE(vec3), VALUE(vec3))
/* clang-format on */

#define COMPONENT(V, axis) \
    { .name = #axis, .owner = OWNER, .type = &chb_float_type, .offset = offsetof(chb_##V, axis) }

#define OWNER &chb_vec2_type
VEC2_FUNCTIONS(DEFINE)
static const chb_function *const vec2_functions[] = {VEC2_FUNCTIONS(ADDRESS)};
static const chb_field vec2_fields[] = {COMPONENT(vec2, x), COMPONENT(vec2, y)};

const chb_type chb_vec2_type = {
    STANDARD_TYPE(vec2, CHB_KIND_VALUE, "vec2", vec2_functions),
    .flags = CHB_TYPE_ADDITION,
    .fields = vec2_fields,
    .field_count = CHB_COUNT(vec2_fields),
    .equals = &chb_vec2_equals_function,
};

#undef OWNER
#define OWNER &chb_vec3_type
VEC3_FUNCTIONS(DEFINE)
static const chb_function *const vec3_functions[] = {VEC3_FUNCTIONS(ADDRESS)};
static const chb_field vec3_fields[] = {COMPONENT(vec3, x), COMPONENT(vec3, y), COMPONENT(vec3, z)};

const chb_type chb_vec3_type = {
    STANDARD_TYPE(vec3, CHB_KIND_VALUE, "vec3", vec3_functions),
    .fields = vec3_fields,
    .field_count = CHB_COUNT(vec3_fields),
    .equals = &chb_vec3_equals_function,
};
