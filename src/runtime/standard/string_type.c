/* The descriptor of `string`. Its methods are in stock AngelScript's order, which can settle an overload. */
#include "signatures.h"

#include <cherub/array.h>

#define OWNER &chb_string_type

/* clang-format off */
#define NUMBER_OPERATORS(X, T, form) \
    X(string_assign_##T, chb_string_assign_##T, CX, "opAssign", "string &opAssign(" #T ")", \
      ASSIGNMENT, VOID, CHANGED(string), form) \
    X(string_append_##T, chb_string_append_##T, CX, "opAddAssign", "string &opAddAssign(" #T ")", \
      ASSIGNMENT, VOID, CHANGED(string), form) \
    X(string_add_##T, chb_string_add_##T, CX, "opAdd", "string opAdd(" #T ") const", \
      METHOD | PURE, VALUE(string), IN(string), form) \
    X(string_add_reversed_##T, chb_string_add_reversed_##T, CX, "opAdd_r", "string opAdd_r(" #T ") const", \
      METHOD | PURE, VALUE(string), IN(string), form)

#define SEARCH(X, id, name, start, form) \
    X(string_##id, chb_string_##id, PLAIN, name, "int " name "(const string &in, " start ") const", \
      METHOD | TOTAL, INT32, IN(string), IN(string), form)

#define METHODS(X) \
    X(string_append, chb_string_append, CX, "opAddAssign", "string &opAddAssign(const string &in)", \
      ASSIGNMENT, VOID, CHANGED(string), IN(string)) \
    X(string_equals, chb_string_equals, PLAIN, "opEquals", "bool opEquals(const string &in) const", \
      METHOD | TOTAL, BOOL, IN(string), IN(string)) \
    X(string_compare, chb_string_compare, PLAIN, "opCmp", "int opCmp(const string &in) const", \
      METHOD | TOTAL, INT32, IN(string), IN(string)) \
    X(string_add, chb_string_add, CX, "opAdd", "string opAdd(const string &in) const", \
      METHOD | PURE, VALUE(string), IN(string), IN(string)) \
    X(string_length, chb_string_length, PLAIN, "length", "uint length() const", \
      METHOD | TOTAL, UINT32, IN(string)) \
    X(string_resize, chb_string_resize, CX, "resize", "void resize(uint)", \
      MUTATOR, VOID, CHANGED(string), UINT32) \
    X(string_is_empty, chb_string_is_empty, PLAIN, "isEmpty", "bool isEmpty() const", \
      METHOD | TOTAL, BOOL, IN(string)) \
    X(string_writable_at, chb_string_writable_at, CX, "opIndex", "uint8 &opIndex(uint)", \
      MUTATOR, CHANGED(uint8), CHANGED(string), UINT32) \
    X(string_at, chb_string_at, CX, "opIndex", "const uint8 &opIndex(uint) const", \
      METHOD | PURE, IN(uint8), IN(string), UINT32) \
    NUMBER_OPERATORS(X, double, DOUBLE) \
    NUMBER_OPERATORS(X, float, FLOAT) \
    NUMBER_OPERATORS(X, int64, INT64) \
    NUMBER_OPERATORS(X, uint64, UINT64) \
    NUMBER_OPERATORS(X, bool, BOOL) \
    NUMBER_OPERATORS(X, fixed, FIXED) \
    NUMBER_OPERATORS(X, vec2, VALUE(vec2)) NUMBER_OPERATORS(X, vec3, VALUE(vec3)) \
    NUMBER_OPERATORS(X, fixed2, VALUE(fixed2)) NUMBER_OPERATORS(X, fixed3, VALUE(fixed3)) \
    X(string_substr, chb_string_substr, CX, "substr", "string substr(uint start = 0, int count = -1) const", \
      METHOD | PURE, VALUE(string), IN(string), UINT32, INT32) \
    SEARCH(X, find_first, "findFirst", "uint start = 0", UINT32) \
    SEARCH(X, find_first_of, "findFirstOf", "uint start = 0", UINT32) \
    SEARCH(X, find_first_not_of, "findFirstNotOf", "uint start = 0", UINT32) \
    SEARCH(X, find_last, "findLast", "int start = -1", INT32) \
    SEARCH(X, find_last_of, "findLastOf", "int start = -1", INT32) \
    SEARCH(X, find_last_not_of, "findLastNotOf", "int start = -1", INT32) \
    X(string_insert, chb_string_insert, CX, "insert", "void insert(uint pos, const string &in other)", \
      MUTATOR, VOID, CHANGED(string), UINT32, IN(string)) \
    X(string_erase, chb_string_erase, CX, "erase", "void erase(uint pos, int count = -1)", \
      MUTATOR, VOID, CHANGED(string), UINT32, INT32) \
    X(string_split, chb_string_split, CX, "split", "array<string>@ split(const string &in) const", \
      METHOD | PURE, NEW(string_array), IN(string), IN(string))
/* clang-format on */

METHODS(DEFINE)
static const chb_function *const methods[] = {METHODS(ADDRESS)};

static void retain(const void *value) { chb_string_retain(value); }
static void release(chb_context *cx, void *value) { chb_string_release(cx, value); }

const chb_type chb_string_type = {
    STANDARD_TYPE(string, CHB_KIND_VALUE, "string", methods),
    .compare = &chb_string_compare_function,
    .equals = &chb_string_equals_function,
    .retain = retain,
    .release = release,
};

const chb_type chb_string_array_type = {
    .kind = CHB_KIND_ARRAY,
    .size = sizeof(chb_array),
    .alignment = _Alignof(chb_array),
    .name = "array<string>",
    .c_name = "chb_array",
    .symbol = CHB_SYMBOL(chb_string_array_type),
    .instance_of = &chb_array_type,
    .element = &chb_string_type,
    .element_size = sizeof(chb_string),
    .element_kind = CHB_KIND_VALUE,
};
