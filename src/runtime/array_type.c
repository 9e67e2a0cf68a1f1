/* The descriptors of array<T>, with stock AngelScript's declarations. */
#include "describe.h"

#include <cherub/runtime.h>

enum {
    PLAIN = CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_CONTAINED,
    HOOKS = CHB_FUNCTION_USES_HOOKS,
    DROPS = CHB_FUNCTION_DROPS,
    READS = CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED
};

#define SELF(constness) \
    { "self", &chb_instance_type, constness, NULL }
#define INSTANCE \
    { "instance", &chb_type_type, CHB_HIDDEN, NULL }
#define NUMBER(name) \
    { name, &chb_uint32_type, 0, NULL }
#define ELEMENT(name) \
    { name, &chb_element_type, CHB_BY_ADDRESS | CHB_CONST, NULL }
#define OTHER \
    { "other", &chb_instance_type, CHB_CONST, NULL }
#define RETURNS(returned, how) .result = {.type = &chb_##returned##_type, .flags = how}
#define MEMBER(script_name, text, promises) \
    .owner = &chb_array_type, .name = script_name, .declaration = text, .flags = promises
#define METHOD(script_name, text, promises) MEMBER(script_name, text, CHB_FUNCTION_METHOD | promises)
#define FACTORY(text, promises) \
    MEMBER("array", text, CHB_FUNCTION_CONSTRUCTOR | promises), RETURNS(instance, CHB_HANDLE | CHB_OWNED)
#define RECEIVER cx, a[0].object, a[1].type

CHB_NATIVE(chb_array_unfilled, chb_object *, (cx, a[0].type, a[1].u32), .name = "array", .flags = PLAIN,
           RETURNS(object, CHB_HANDLE | CHB_OWNED),
           CHB_PARAMETERS({"instance", &chb_type_type, 0, NULL}, NUMBER("length")));

CHB_NATIVE_VOID(chb_array_adopt, (cx, a[0].object, a[1].object), .name = "adopt", .flags = PLAIN,
                CHB_PARAMETERS({"array", &chb_object_type, 0, NULL}, {"object", &chb_object_type, CHB_OWNED, NULL}));
CHB_NATIVE_VOID(chb_array_move, (RECEIVER, a[2].object), .name = "move", .flags = PLAIN | HOOKS | DROPS,
                CHB_PARAMETERS({"array", &chb_object_type, 0, NULL}, INSTANCE,
                               {"source", &chb_object_type, CHB_OWNED, NULL}));
CHB_NATIVE(chb_array_claim, chb_object *, (cx, a[0].type, a[1].object), .name = "claim", .flags = PLAIN | HOOKS | DROPS,
           RETURNS(object, CHB_HANDLE | CHB_OWNED),
           CHB_PARAMETERS({"instance", &chb_type_type, 0, NULL}, {"source", &chb_object_type, CHB_OWNED, NULL}));

CHB_NATIVE(chb_array_create, chb_object *, (cx, a[0].type), FACTORY("array<T>@ f(int&in)", PLAIN),
           CHB_PARAMETERS(INSTANCE));
CHB_NATIVE(chb_array_create_sized, chb_object *, (cx, a[0].type, a[1].u32),
           FACTORY("array<T>@ f(int&in, uint length) explicit", PLAIN | HOOKS),
           CHB_PARAMETERS(INSTANCE, NUMBER("length")));
CHB_NATIVE(chb_array_create_filled, chb_object *, (cx, a[0].type, a[1].u32, a[2].address),
           FACTORY("array<T>@ f(int&in, uint length, const T &in value)", PLAIN | HOOKS),
           CHB_PARAMETERS(INSTANCE, NUMBER("length"), ELEMENT("value")));

CHB_NATIVE(chb_array_at, void *, (cx, a[0].object, a[1].u32),
           METHOD("opIndex", "T &opIndex(uint index)", PLAIN | READS), RETURNS(element, CHB_BY_ADDRESS),
           CHB_PARAMETERS(SELF(0), NUMBER("index")));
CHB_ALIAS(chb_array_at_const, chb_array_at, METHOD("opIndex", "const T &opIndex(uint index) const", PLAIN | READS),
          RETURNS(element, CHB_BY_ADDRESS | CHB_CONST), CHB_PARAMETERS(SELF(CHB_CONST), NUMBER("index")));
CHB_NATIVE(chb_array_length, uint32_t, (a[0].object),
           METHOD("length", "uint length() const", READS | CHB_FUNCTION_NEVER_FAILS), RETURNS(uint32, 0),
           CHB_PARAMETERS(SELF(CHB_CONST)));
CHB_NATIVE(chb_array_is_empty, bool, (a[0].object, a[1].type),
           METHOD("isEmpty", "bool isEmpty() const", READS | CHB_FUNCTION_NEVER_FAILS), RETURNS(bool, 0),
           CHB_PARAMETERS(SELF(CHB_CONST), INSTANCE));

CHB_NATIVE_VOID(chb_array_assign, (RECEIVER, a[2].object),
                METHOD("opAssign", "array<T> &opAssign(const array<T>&in)",
                       PLAIN | HOOKS | DROPS | CHB_FUNCTION_RETURNS_SELF),
                CHB_PARAMETERS(SELF(0), INSTANCE, OTHER));
CHB_NATIVE_VOID(chb_array_insert_at, (RECEIVER, a[2].u32, a[3].address),
                METHOD("insertAt", "void insertAt(uint index, const T&in value)", PLAIN | HOOKS),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("index"), ELEMENT("value")));
CHB_NATIVE_VOID(chb_array_insert_array, (RECEIVER, a[2].u32, a[3].object),
                METHOD("insertAt", "void insertAt(uint index, const array<T>& arr)", PLAIN | HOOKS),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("index"), OTHER));
CHB_NATIVE_VOID(chb_array_insert_last, (RECEIVER, a[2].address),
                METHOD("insertLast", "void insertLast(const T&in value)", PLAIN | HOOKS),
                CHB_PARAMETERS(SELF(0), INSTANCE, ELEMENT("value")));
CHB_NATIVE_VOID(chb_array_remove_at, (RECEIVER, a[2].u32),
                METHOD("removeAt", "void removeAt(uint index)", PLAIN | DROPS),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("index")));
CHB_NATIVE_VOID(chb_array_remove_last, (RECEIVER), METHOD("removeLast", "void removeLast()", PLAIN | DROPS),
                CHB_PARAMETERS(SELF(0), INSTANCE));
CHB_NATIVE_VOID(chb_array_remove_range, (RECEIVER, a[2].u32, a[3].u32),
                METHOD("removeRange", "void removeRange(uint start, uint count)", PLAIN | DROPS),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("start"), NUMBER("count")));
CHB_NATIVE_VOID(chb_array_reserve, (RECEIVER, a[2].u32), METHOD("reserve", "void reserve(uint length)", PLAIN),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("length")));
CHB_NATIVE_VOID(chb_array_resize, (RECEIVER, a[2].u32),
                METHOD("resize", "void resize(uint length)", PLAIN | HOOKS | DROPS),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("length")));
CHB_NATIVE_VOID(chb_array_reverse, (RECEIVER), METHOD("reverse", "void reverse()", PLAIN | CHB_FUNCTION_NEVER_FAILS),
                CHB_PARAMETERS(SELF(0), INSTANCE));

CHB_NATIVE_VOID(chb_array_sort_ascending, (RECEIVER), METHOD("sortAsc", "void sortAsc()", PLAIN | HOOKS),
                CHB_PARAMETERS(SELF(0), INSTANCE));
CHB_NATIVE_VOID(chb_array_sort_ascending_range, (RECEIVER, a[2].u32, a[3].u32),
                METHOD("sortAsc", "void sortAsc(uint startAt, uint count)", PLAIN | HOOKS),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("startAt"), NUMBER("count")));
CHB_NATIVE_VOID(chb_array_sort_descending, (RECEIVER), METHOD("sortDesc", "void sortDesc()", PLAIN | HOOKS),
                CHB_PARAMETERS(SELF(0), INSTANCE));
CHB_NATIVE_VOID(chb_array_sort_descending_range, (RECEIVER, a[2].u32, a[3].u32),
                METHOD("sortDesc", "void sortDesc(uint startAt, uint count)", PLAIN | HOOKS),
                CHB_PARAMETERS(SELF(0), INSTANCE, NUMBER("startAt"), NUMBER("count")));
CHB_NATIVE_VOID(chb_array_sort, (RECEIVER, a[2].object, a[3].u32, a[4].u32),
                METHOD("sort", "void sort(const less &in, uint startAt = 0, uint count = uint(-1))",
                       CHB_FUNCTION_TAKES_CONTEXT),
                CHB_PARAMETERS(SELF(0), INSTANCE, {"less", &chb_array_less_type, CHB_CONST, NULL},
                               {"startAt", &chb_uint32_type, 0, "0"}, {"count", &chb_uint32_type, 0, "uint(-1)"}));

CHB_NATIVE(chb_array_find, int32_t, (RECEIVER, a[2].address),
           METHOD("find", "int find(const T&in if_handle_then_const value) const", PLAIN | HOOKS), RETURNS(int32, 0),
           CHB_PARAMETERS(SELF(CHB_CONST), INSTANCE, ELEMENT("value")));
CHB_NATIVE(chb_array_find_from, int32_t, (RECEIVER, a[2].u32, a[3].address),
           METHOD("find", "int find(uint startAt, const T&in if_handle_then_const value) const", PLAIN | HOOKS),
           RETURNS(int32, 0), CHB_PARAMETERS(SELF(CHB_CONST), INSTANCE, NUMBER("startAt"), ELEMENT("value")));
CHB_NATIVE(chb_array_find_reference, int32_t, (RECEIVER, a[2].address),
           METHOD("findByRef", "int findByRef(const T&in if_handle_then_const value) const",
                  PLAIN | READS | CHB_FUNCTION_NEVER_FAILS),
           RETURNS(int32, 0), CHB_PARAMETERS(SELF(CHB_CONST), INSTANCE, ELEMENT("value")));
CHB_NATIVE(chb_array_find_reference_from, int32_t, (RECEIVER, a[2].u32, a[3].address),
           METHOD("findByRef", "int findByRef(uint startAt, const T&in if_handle_then_const value) const",
                  PLAIN | READS | CHB_FUNCTION_NEVER_FAILS),
           RETURNS(int32, 0), CHB_PARAMETERS(SELF(CHB_CONST), INSTANCE, NUMBER("startAt"), ELEMENT("value")));
CHB_NATIVE(chb_array_equals, bool, (RECEIVER, a[2].object),
           METHOD("opEquals", "bool opEquals(const array<T>&in) const", PLAIN | HOOKS), RETURNS(bool, 0),
           CHB_PARAMETERS(SELF(CHB_CONST), INSTANCE, OTHER));

static const chb_function less_signature = {
    .name = "less",
    .owner = &chb_array_type,
    .declaration = "bool array<T>::less(const T&in if_handle_then_const a, const T&in if_handle_then_const b)",
    RETURNS(bool, 0),
    CHB_PARAMETERS(ELEMENT("a"), ELEMENT("b"))};

const chb_type chb_array_less_type = {.kind = CHB_KIND_DELEGATE,
                                      .flags = CHB_TYPE_CYCLIC,
                                      .size = sizeof(chb_delegate),
                                      .alignment = _Alignof(chb_delegate),
                                      .name = "less",
                                      .c_name = "chb_delegate",
                                      .symbol = CHB_SYMBOL(chb_array_less_type),
                                      .signature = &less_signature};

static const chb_function *const functions[] = {&chb_array_create_function,
                                                &chb_array_create_sized_function,
                                                &chb_array_create_filled_function,
                                                &chb_array_at_function,
                                                &chb_array_at_const_function,
                                                &chb_array_assign_function,
                                                &chb_array_insert_at_function,
                                                &chb_array_insert_array_function,
                                                &chb_array_insert_last_function,
                                                &chb_array_remove_at_function,
                                                &chb_array_remove_last_function,
                                                &chb_array_remove_range_function,
                                                &chb_array_length_function,
                                                &chb_array_reserve_function,
                                                &chb_array_resize_function,
                                                &chb_array_sort_ascending_function,
                                                &chb_array_sort_ascending_range_function,
                                                &chb_array_sort_descending_function,
                                                &chb_array_sort_descending_range_function,
                                                &chb_array_reverse_function,
                                                &chb_array_find_function,
                                                &chb_array_find_from_function,
                                                &chb_array_find_reference_function,
                                                &chb_array_find_reference_from_function,
                                                &chb_array_equals_function,
                                                &chb_array_is_empty_function,
                                                &chb_array_sort_function};

const chb_type chb_array_type = {.kind = CHB_KIND_ARRAY,
                                 .flags = CHB_TYPE_TEMPLATE,
                                 .size = sizeof(chb_array),
                                 .alignment = _Alignof(chb_array),
                                 .name = "array",
                                 .c_name = "chb_array",
                                 .symbol = CHB_SYMBOL(chb_array_type),
                                 .functions = CHB_REFLECTED(functions),
                                 .function_count = CHB_REFLECTED(CHB_COUNT(functions)),
                                 .assign = &chb_array_assign_function,
                                 .equals = &chb_array_equals_function};
