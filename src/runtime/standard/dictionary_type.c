/* The descriptors of `dictionary` and `dictionaryValue`. */
#include "dictionary_value.h"
#include "signatures.h"

enum { DROPS = CHB_FUNCTION_DROPS, COPIES = DROPS | CHB_FUNCTION_USES_HOOKS, SURE = CHB_FUNCTION_NEVER_FAILS };

#define SELF OBJECT(dictionary, 0)
#define CONST_SELF OBJECT(dictionary, CHB_CONST)

/* clang-format off */
#define VALUE_ASSIGNMENT(X, id, c_function, name, parameter, flags, ...) \
    X(dictionary_value_##id, c_function, CX, name, "dictionaryValue &" name "(" parameter ")", \
      ASSIGNMENT | flags, VOID, CHANGED(dictionary_value), __VA_ARGS__)

#define VALUE_METHODS(X) \
    VALUE_ASSIGNMENT(X, assign, chb_dictionary_value_assign, "opAssign", "const dictionaryValue &in", \
                     COPIES, IN(dictionary_value)) \
    VALUE_ASSIGNMENT(X, set_handle, chb_dictionary_value_set, "opHndlAssign", "const ?&in", COPIES, ANY(IN)) \
    VALUE_ASSIGNMENT(X, assign_handle, chb_dictionary_value_assign, "opHndlAssign", "const dictionaryValue &in", \
                     COPIES, IN(dictionary_value)) \
    VALUE_ASSIGNMENT(X, set, chb_dictionary_value_set, "opAssign", "const ?&in", COPIES, ANY(IN)) \
    VALUE_ASSIGNMENT(X, set_double, chb_dictionary_value_set_double, "opAssign", "double", DROPS | SURE, DOUBLE) \
    VALUE_ASSIGNMENT(X, set_int64, chb_dictionary_value_set_int64, "opAssign", "int64", DROPS | SURE, INT64) \
    X(dictionary_value_cast, chb_dictionary_value_get, CX, "opCast", "void opCast(?&out)", \
      MUTATOR | COPIES, VOID, IN(dictionary_value), ANY(OUT)) \
    X(dictionary_value_convert, chb_dictionary_value_get, CX, "opConv", "void opConv(?&out)", \
      MUTATOR | COPIES, VOID, IN(dictionary_value), ANY(OUT)) \
    X(dictionary_value_to_int64, chb_dictionary_value_to_int64, PLAIN, "opConv", "int64 opConv()", \
      METHOD | TOTAL, INT64, IN(dictionary_value)) \
    X(dictionary_value_to_double, chb_dictionary_value_to_double, PLAIN, "opConv", "double opConv()", \
      METHOD | TOTAL, DOUBLE, IN(dictionary_value))

#define NUMBER_METHODS(X, T) \
    X(dictionary_set_##T, chb_dictionary_set_##T, CX, "set", "void set(const string &in, const " #T " &in)", \
      MUTATOR | DROPS, VOID, SELF, IN(string), IN(T)) \
    X(dictionary_get_##T, chb_dictionary_get_##T, PLAIN, "get", "bool get(const string &in, " #T " &out) const", \
      METHOD | TOTAL, BOOL, CONST_SELF, IN(string), OUT(T))

#define METHODS(X) \
    X(dictionary_assign, chb_dictionary_assign, CX, "opAssign", "dictionary &opAssign(const dictionary &in)", \
      ASSIGNMENT | COPIES, VOID, SELF, CONST_SELF) \
    X(dictionary_set, chb_dictionary_set, CX, "set", "void set(const string &in, const ?&in)", \
      MUTATOR | COPIES, VOID, SELF, IN(string), ANY(IN)) \
    X(dictionary_get, chb_dictionary_get, CX, "get", "bool get(const string &in, ?&out) const", \
      MUTATOR | COPIES, BOOL, CONST_SELF, IN(string), ANY(OUT)) \
    NUMBER_METHODS(X, int64) \
    NUMBER_METHODS(X, double) \
    X(dictionary_exists, chb_dictionary_exists, PLAIN, "exists", "bool exists(const string &in) const", \
      METHOD | TOTAL, BOOL, CONST_SELF, IN(string)) \
    X(dictionary_is_empty, chb_dictionary_is_empty, PLAIN, "isEmpty", "bool isEmpty() const", \
      METHOD | TOTAL, BOOL, CONST_SELF) \
    X(dictionary_size, chb_dictionary_size, PLAIN, "getSize", "uint getSize() const", \
      METHOD | TOTAL, UINT32, CONST_SELF) \
    X(dictionary_delete, chb_dictionary_delete, CX, "delete", "bool delete(const string &in)", \
      MUTATOR | DROPS | SURE, BOOL, SELF, IN(string)) \
    X(dictionary_clear, chb_dictionary_clear, CX, "deleteAll", "void deleteAll()", \
      MUTATOR | DROPS | SURE, VOID, SELF) \
    X(dictionary_keys, chb_dictionary_keys, CX, "getKeys", "array<string>@ getKeys() const", \
      METHOD | PURE, NEW(string_array), CONST_SELF) \
    X(dictionary_place, chb_dictionary_place, CX, "opIndex", "dictionaryValue &opIndex(const string &in)", \
      MUTATOR, CHANGED(dictionary_value), SELF, IN(string)) \
    X(dictionary_at, chb_dictionary_at, CX, "opIndex", "const dictionaryValue &opIndex(const string &in) const", \
      METHOD | PURE, IN(dictionary_value), CONST_SELF, IN(string))
/* clang-format on */

#define OWNER &chb_dictionary_value_type
VALUE_METHODS(DEFINE)
static const chb_function *const value_methods[] = {VALUE_METHODS(ADDRESS)};

static void retain_value(const void *value) { chb_dictionary_value_retain(value); }
static void release_value(chb_context *cx, void *value) { chb_dictionary_value_release(cx, value); }

const chb_type chb_dictionary_value_type = {
    STANDARD_TYPE(dictionary_value, CHB_KIND_VALUE, "dictionaryValue", value_methods),
    .assign = &chb_dictionary_value_assign_function,
    .retain = retain_value,
    .release = release_value,
    .visit = chb_dictionary_value_visit,
};

#undef OWNER
#define OWNER &chb_dictionary_type
METHODS(DEFINE)
DEFINE(dictionary_add_listed, chb_dictionary_add_listed, CX, "addListed", NULL, MUTATOR | COPIES, VOID, SELF,
       IN(string), ANY(IN))

/* It promises nothing, since the collector may take a step and run destructors. */
CHB_NATIVE(chb_dictionary_create, chb_object *, (cx), .name = "dictionary", .declaration = "dictionary@ f()",
           .owner = OWNER, .result = {.type = OWNER, .flags = CHB_HANDLE | CHB_OWNED},
           .flags = CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_TAKES_CONTEXT);

static const chb_function *const methods[] = {&chb_dictionary_create_function, METHODS(ADDRESS)};

const chb_type chb_dictionary_type = {
    STANDARD_TYPE(dictionary, CHB_KIND_DICTIONARY, "dictionary", methods),
    .flags = CHB_TYPE_CYCLIC | CHB_TYPE_FINAL,
    .create = &chb_dictionary_create_function,
    .assign = &chb_dictionary_assign_function,
    .release = chb_dictionary_destroy,
    .visit = chb_dictionary_visit,
};
