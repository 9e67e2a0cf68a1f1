/* Private to <cherub/register.h>: the declaration, the inline code and the definition of each kind of type. */
#ifndef CHERUB_REGISTER_TYPES_H
#define CHERUB_REGISTER_TYPES_H

#include <cherub/register/passes.h>

/* clang-format off */
#define CHB_ITEM_enumeration(T, ...) TYPE, ENUM, T, __VA_ARGS__
#define CHB_DECLARATION_OF_ENUM(T, ...) CHB_CHECK(sizeof(T) == sizeof(int32_t), "the enum " #T " must take exactly 32 bits") CHB_PLAIN(T, ENUM)
#define CHB_CODE_OF_ENUM(...)
#define CHB_DEFINITION_OF_ENUM(T, head, ...) \
    const chb_type chb_type_of_##T = {CHB_TYPE_CORE(T, CHB_KIND_ENUM, int32_t, head, 0), \
                                      CHB_LIST(enumerators, enumerator_count, const chb_enumerator, __VA_ARGS__, {0})};

#define CHB_ITEM_value(T, ...) TYPE, VALUE, T, CHB_HEAD_AND_MEMBERS(__VA_ARGS__)
#define CHB_DECLARATION_OF_VALUE(T, head, ...) \
    CHB_DIRECT(T, T, CHB_BY_ADDRESS, CHB_BY_ADDRESS) \
    CHB_COUNTING(T, VALUE, 0 CHB_MEMBERS(COUNTED, T, __VA_ARGS__), CHB_MEMBERS(RETAIN, T, __VA_ARGS__), CHB_MEMBERS(RELEASE, T, __VA_ARGS__)) \
    CHB_DECLARE_MEMBERS(T, __VA_ARGS__)
#define CHB_CODE_OF_VALUE(T, head, ...) CHB_MEMBERS(INLINE, T, __VA_ARGS__)
#define CHB_DEFINITION_OF_VALUE(T, head, ...) \
    CHB_MEMBERS(DEFINE, T, __VA_ARGS__) \
    CHB_GLUE void chb_retain_##T(const void *value) { chb_c_##T##_retain(value); } \
    CHB_GLUE void chb_release_##T(chb_context *cx, void *value) { chb_c_##T##_release(cx, value); } \
    const chb_type chb_type_of_##T = { \
        CHB_TYPE_CORE(T, CHB_KIND_VALUE, chb_c_##T, head, 0), CHB_FIELD_LIST(T, chb_type_of_##T, __VA_ARGS__), \
        .retain = chb_counted_##T ? chb_retain_##T : NULL, .release = chb_counted_##T ? chb_release_##T : NULL, \
        CHB_TYPE_FUNCTIONS(T, (), __VA_ARGS__)};

/* A class's slots and its initialiser follow its parent's. */
enum { chb_slot_count_chb_base, chb_counted_fields_chb_base = 0 };
#define chb_type_of_chb_base chb_base_type
#define chb_initialise_chb_base(cx, self) ((self)->context = (cx))
#define CHB_ITEM_class(T, Parent, ...) TYPE, CLASS, T, Parent, CHB_HEAD_AND_MEMBERS(__VA_ARGS__)
#define CHB_DECLARATION_OF_CLASS(T, Parent, head, ...) \
    CHB_COUNTED_OBJECT(T, CLASS) \
    enum { chb_last_inherited_##T = chb_slot_count_##Parent - 1, CHB_MEMBERS(SLOTS, T, __VA_ARGS__) chb_slot_count_##T }; \
    CHB_DECLARE_MEMBERS(T, __VA_ARGS__)
#define CHB_CODE_OF_CLASS(T, Parent, head, ...) \
    CHB_CHECK_TYPE(&((T *)0)->base, Parent *, "the first member of " #T " must be `" #Parent " base`") \
    CHB_CHECK(offsetof(T, base) == 0, "the first member of " #T " must be `" #Parent " base`") \
    enum { chb_counted_fields_##T = chb_counted_fields_##Parent CHB_MEMBERS(COUNTED, T, __VA_ARGS__) }; \
    CHB_GLUE void chb_initialise_##T(chb_context *cx, T *self) { \
        chb_initialise_##Parent(cx, &self->base); \
        chb_initialise_fields(cx, &chb_type_of_##T, (chb_object *)self); \
    } \
    CHB_GLUE T *chb_create_##T(chb_context *cx) { \
        T *self = (T *)chb_object_new(cx, &chb_type_of_##T); \
        if (self) chb_initialise_##T(cx, self); \
        return self; \
    } \
    CHB_ADAPTER(chb_initialise_##T, void, context, ptr(T)) \
    CHB_ADAPTER(chb_create_##T, owned(T), context) \
    CHB_MEMBERS(INLINE, T, __VA_ARGS__)
#define CHB_DEFINITION_OF_CLASS(T, Parent, head, ...) \
    CHB_MEMBERS(DEFINE, T, __VA_ARGS__) \
    CHB_DESCRIPTOR(T, (1, CHB_FUNCTION_METHOD), chb_initialise_##T, "initialise", (), void, context, ptr(T)) \
    CHB_DESCRIPTOR(T, (1, CHB_FUNCTION_CONSTRUCTOR), chb_create_##T, CHB_HEAD_NAME(head), (), owned(T), context) \
    const chb_type chb_type_of_##T = { \
        CHB_TYPE_CORE(T, CHB_KIND_CLASS, T, head, (chb_counted_fields_##T ? CHB_TYPE_CYCLIC : 0) CHB_MEMBERS(TRAITS, T, __VA_ARGS__)), \
        .parent = &chb_type_of_##Parent, CHB_FIELD_LIST(T, chb_type_of_##T, __VA_ARGS__), \
        .vtable = (const chb_function *const[]){CHB_MEMBERS(VTABLE, T, __VA_ARGS__) [chb_slot_count_##T] = NULL}, \
        .vtable_count = chb_slot_count_##T, .initialise = &chb_function_of_chb_initialise_##T, \
        .create = &chb_function_of_chb_create_##T, CHB_TYPE_FUNCTIONS(T, (), __VA_ARGS__)};

#define CHB_ITEM_interface(T, ...) TYPE, INTERFACE, T, CHB_HEAD_AND_MEMBERS(__VA_ARGS__)
#define CHB_DECLARATION_OF_INTERFACE(T, head, ...) \
    CHB_COUNTED_OBJECT(T, INTERFACE) \
    enum { CHB_MEMBERS(SLOTS, T, __VA_ARGS__) chb_slot_count_##T }; \
    CHB_DECLARE_MEMBERS(T, __VA_ARGS__)
#define CHB_CODE_OF_INTERFACE CHB_CODE_OF_VALUE
#define CHB_DEFINITION_OF_INTERFACE(T, head, ...) \
    CHB_MEMBERS(DEFINE, T, __VA_ARGS__) \
    const chb_type chb_type_of_##T = {CHB_TYPE_CORE(T, CHB_KIND_INTERFACE, chb_object, head, 0), CHB_TYPE_FUNCTIONS(T, (), __VA_ARGS__)};

#define CHB_ITEM_array(T, head, E) TYPE, ARRAY, T, head, E
#define CHB_DECLARATION_OF_ARRAY(T, ...) CHB_CHECK_TYPE((T *)0, chb_array *, #T " must be a typedef of chb_array") CHB_COUNTED_OBJECT(T, ARRAY)
#define CHB_CODE_OF_ARRAY(...)
#define CHB_DEFINITION_OF_ARRAY(T, head, E) \
    const chb_type chb_type_of_##T = { \
        CHB_TYPE_CORE(T, CHB_KIND_ARRAY, chb_array, head, chb_counted_##E ? CHB_TYPE_CYCLIC : 0), \
        .instance_of = &chb_array_type, .element = &chb_type_of_##E, .element_flags = chb_passing_##E & CHB_HANDLE, \
        .element_size = sizeof(chb_c_##E), .element_kind = (chb_kind)chb_kind_of_##E};

/* What host and moving types share: `valid`, and a struct with the fields, which `resolve` finds. */
#define CHB_RESOLVED_CODE(T, self_type, is_valid, ...) \
    CHB_GLUE void *chb_resolve_##T(chb_context *cx, const void *self) { return chb_open_##T(cx, self); } \
    CHB_GLUE bool chb_is_valid_##T(chb_context *cx, const void *passed) { \
        const self_type *self = (const self_type *)passed; \
        (void)cx; \
        return is_valid; \
    } \
    CHB_MEMBERS(INLINE, T, __VA_ARGS__)
#define CHB_DERIVED(T, f, script_name, more_flags, count, Result, returned, call) \
    static void chb_invoke_##f(chb_context *cx, const chb_function *function, const chb_slot *a, void *result) { \
        (void)cx, (void)function; \
        *(Result *)result = f call; \
    } \
    const chb_function chb_function_of_##f = { \
        .invoke = chb_invoke_##f, .name = script_name, .c_name = #f, .symbol = "chb_function_of_" #f, .owner = &chb_type_of_##T, \
        .flags = CHB_FUNCTION_METHOD | CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED | (more_flags), \
        .parameters = chb_operands_##T, .parameter_count = count, .result = {NULL, CHB_OPEN returned, NULL}};
#define CHB_RESOLVED_DEFINITION(T, head, Target, ...) \
    CHB_MEMBERS(DEFINE, T, __VA_ARGS__) \
    const chb_type chb_target_of_##T = { \
        .kind = CHB_KIND_VALUE, .name = CHB_HEAD_NAME(head), .c_name = #Target, .size = sizeof(Target), .alignment = _Alignof(Target), \
        .symbol = "chb_target_of_" #T, .provider = "c", CHB_FIELD_LIST(T, chb_target_of_##T, __VA_ARGS__)}; \
    static const chb_parameter chb_operands_##T[] = {{"self", &chb_type_of_##T, (chb_passing_##T & CHB_BY_ADDRESS) | CHB_CONST, NULL}, \
                                                     {"other", &chb_type_of_##T, chb_passing_##T, NULL}}; \
    CHB_DERIVED(T, chb_resolve_##T, "resolve", 0, 1, void *, (&chb_target_of_##T, CHB_BY_ADDRESS), (cx, a[0].address)) \
    CHB_DERIVED(T, chb_is_valid_##T, "get_valid", CHB_FUNCTION_ACCESSOR, 1, bool, (&chb_bool_type, 0), (cx, a[0].address))

#define CHB_ITEM_host(T, ...) TYPE, HOST, T, T, CHB_HEAD_AND_MEMBERS(__VA_ARGS__)
#define CHB_ITEM_opaque(T, ...) TYPE, HOST, T, char, CHB_HEAD_AND_MEMBERS(__VA_ARGS__)
#define CHB_DECLARATION_OF_HOST(T, Target, head, ...) \
    CHB_API const chb_type chb_target_of_##T; \
    typedef chb_proxy *chb_c_##T; \
    enum { chb_passing_##T = CHB_HANDLE, chb_returning_##T = CHB_HANDLE | CHB_OWNED }; \
    CHB_COUNTING(T, CLASS, 1, chb_retain((chb_object *)*self);, chb_release(cx, (chb_object *)*self);) \
    CHB_GLUE T *chb_open_##T(chb_context *cx, const void *passed) { return (T *)chb_proxy_target(cx, (const chb_object *)passed); } \
    CHB_GLUE void chb_let_go_##T(void *target) { \
        T *self = (T *)target; \
        (void)self; \
        CHB_MEMBERS(RELEASE_TARGET, T, __VA_ARGS__) \
    } \
    CHB_GLUE void *chb_wrap_##T(chb_context *cx, const T *pointer, bool is_given) { \
        T *self = (T *)(uintptr_t)pointer; \
        if (self && !is_given) { CHB_MEMBERS(RETAIN_TARGET, T, __VA_ARGS__) } \
        return chb_proxy_of(cx, &chb_type_of_##T, self, is_given CHB_MEMBERS(SHARED, T, __VA_ARGS__) ? chb_let_go_##T : NULL); \
    } \
    CHB_DECLARE_MEMBERS(T, __VA_ARGS__)
#define CHB_RETAIN_TARGET_COUNTS CHB_RETAIN_COUNTS
#define CHB_RELEASE_TARGET_COUNTS CHB_RELEASE_COUNTS
#define CHB_CODE_OF_HOST(T, Target, head, ...) CHB_RESOLVED_CODE(T, chb_proxy, self->target != NULL, __VA_ARGS__)
#define CHB_DEFINITION_OF_HOST(T, Target, head, ...) \
    CHB_RESOLVED_DEFINITION(T, head, Target, __VA_ARGS__) \
    const chb_type chb_type_of_##T = { \
        CHB_TYPE_CORE(T, CHB_KIND_CLASS, chb_proxy, head, CHB_TYPE_FINAL), .resolve = &chb_function_of_chb_resolve_##T, \
        CHB_TYPE_FUNCTIONS(T, (&chb_function_of_chb_is_valid_##T,), __VA_ARGS__)};

#define CHB_ITEM_moving(T, Id, find, ...) TYPE, MOVING, T, Id, find, CHB_HEAD_AND_MEMBERS(__VA_ARGS__)
#define CHB_DECLARATION_OF_MOVING(T, Id, find, head, ...) \
    CHB_API const chb_type chb_target_of_##T; \
    CHB_CHECK_TYPE(&find, T *(*)(chb_context *, Id), "the resolver " #find " must be `" #T " *(chb_context *, " #Id ")`") \
    typedef Id chb_c_##T; \
    enum { chb_passing_##T = CHB_BY_ADDRESS | CHB_CONST }; \
    CHB_COUNTING(T, VALUE, 0, , ) \
    CHB_GLUE T *chb_open_##T(chb_context *cx, const void *passed) { \
        T *found = find(cx, *(const Id *)passed); \
        return CHB_LIKELY(found) ? found : (T *)chb_raise_gone(cx, &chb_type_of_##T); \
    } \
    CHB_DECLARE_MEMBERS(T, __VA_ARGS__)
#define CHB_CODE_OF_MOVING(T, Id, find, head, ...) \
    CHB_GLUE bool chb_same_##T(chb_context *cx, const void *a, const void *b) { return (void)cx, chb_same_bytes(a, b, sizeof(Id)); } \
    CHB_RESOLVED_CODE(T, Id, find(cx, *self) != NULL, __VA_ARGS__)
#define CHB_DEFINITION_OF_MOVING(T, Id, find, head, ...) \
    CHB_RESOLVED_DEFINITION(T, head, T, __VA_ARGS__) \
    CHB_DERIVED(T, chb_same_##T, "opEquals", 0, 2, bool, (&chb_bool_type, 0), (cx, a[0].address, a[1].address)) \
    const chb_type chb_type_of_##T = { \
        CHB_TYPE_CORE(T, CHB_KIND_VALUE, chb_c_##T, head, 0), .resolve = &chb_function_of_chb_resolve_##T, \
        .equals = &chb_function_of_chb_same_##T, \
        CHB_TYPE_FUNCTIONS(T, (&chb_function_of_chb_is_valid_##T, &chb_function_of_chb_same_##T,), __VA_ARGS__)};

#define CHB_ITEM_callback(T, ...) TYPE, CALLBACK, T, __VA_ARGS__
#define CHB_DECLARATION_OF_CALLBACK(T, head, returned, ...) \
    CHB_GLUE CHB_C_RESULT(returned) chb_dispatch_##T(CHB_REST(~ CHB_FORMS(RECEIVE, __VA_ARGS__))) { \
        const chb_callback *chb_self = (const chb_callback *)chb_user; \
        chb_context *chb_cx = chb_self->context; \
        CHB_DISPATCH_BODY(chb_callback_call(chb_self, chb_slots, &chb_result), returned, __VA_ARGS__) \
    } \
    CHB_CHECK_TYPE(&chb_dispatch_##T, T, "the signature registered for " #T " differs from its declaration")
#define CHB_CODE_OF_CALLBACK(...)
#define CHB_DEFINITION_OF_CALLBACK(T, head, ...) \
    const chb_function chb_function_of_##T = {CHB_SIGNATURE(T, CHB_HEAD_NAME(head), 0, __VA_ARGS__)}; \
    const chb_type chb_type_of_##T = {CHB_TYPE_CORE(T, CHB_KIND_DELEGATE, chb_delegate, head, CHB_TYPE_CYCLIC), .signature = &chb_function_of_##T};
/* clang-format on */

#endif
