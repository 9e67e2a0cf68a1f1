/* Private to <cherub/register.h>: the C that a module's items become.
 *
 * An item is first put as `KIND, arguments...`. Each pass then applies its rule CHB_<pass>_<KIND>(owner, n, ...):
 *     DECLARE  what other items may name                 INLINE  adapters, which translated scripts call too
 *     DEFINE   descriptors, in one file of the host's    others  entries of the descriptors' lists */
#ifndef CHERUB_REGISTER_PASSES_H
#define CHERUB_REGISTER_PASSES_H

#include <cherub/register/forms.h>

/* clang-format off */
#define CHB_ITEM(pass, owner, n, item) CHB_ITEM_WITH(pass, owner, n, CHB_ITEM_##item)
#define CHB_ITEM_WITH(...) CHB_ITEM_NOW(__VA_ARGS__)
#define CHB_ITEM_NOW(pass, owner, n, kind, ...) CHB_APPLIED(CHB_##pass##_##kind(owner, n, __VA_ARGS__))
#define CHB_ITEMS(pass, owner, ...) CHB_SCAN_ITEMS(CHB_EACH(CHB_ITEM, pass, owner, __VA_ARGS__))

#define CHB_MEMBER(pass, owner, n, item) CHB_MEMBER_WITH(pass, owner, n, CHB_MEMBER_##item)
#define CHB_MEMBER_WITH(...) CHB_MEMBER_NOW(__VA_ARGS__)
#define CHB_MEMBER_NOW(pass, owner, n, kind, ...) CHB_APPLIED(CHB_##pass##_##kind(owner, n, __VA_ARGS__))
#define CHB_MEMBERS(pass, owner, ...) CHB_SCAN_MEMBERS(CHB_EACH(CHB_MEMBER, pass, owner, __VA_ARGS__))

/* No rule applies to a misspelt word, so it would be ignored. */
#define CHB_KNOWN(prefix, what, n, item) CHB_CHECK(CHB_IS_WRITTEN(CHB_SECOND(prefix##item, )), "this is not " what ": " #item)
#define CHB_IS_WRITTEN(text) (sizeof(CHB_QUOTE(text)) > 1)
#define CHB_DECLARE_ITEMS(M, ...) CHB_SCAN_ITEMS(CHB_EACH(CHB_KNOWN, CHB_ITEM_, "an item", __VA_ARGS__)) CHB_ITEMS(DECLARE, M, __VA_ARGS__)
#define CHB_DECLARE_MEMBERS(T, ...) CHB_SCAN_MEMBERS(CHB_EACH(CHB_KNOWN, CHB_MEMBER_, "a member", __VA_ARGS__)) CHB_MEMBERS(DECLARE, T, __VA_ARGS__)

/* A head is a name, or (name, flags, metadata). A type's members get a spare one, so that it may have no other. */
#define CHB_HEAD_NAME(head) CHB_FIRST(CHB_LOOSEN(head))
#define CHB_HEAD_FLAGS(head) (CHB_SECOND(CHB_LOOSEN(head), 0))
#define CHB_HEAD(head, more_flags) \
    .name = CHB_HEAD_NAME(head), .flags = CHB_HEAD_FLAGS(head) | (more_flags), .metadata = CHB_THIRD(CHB_LOOSEN(head), 0, 0)
#define CHB_MEMBER_none NONE, ~
#define CHB_HEAD_AND_MEMBERS(...) CHB_FIRST(__VA_ARGS__), CHB_REST(__VA_ARGS__, none)

/* Each list ends with a spare entry, since C has no empty arrays. */
#define CHB_LIST(list, count, C, ...) .list = (C[]){__VA_ARGS__}, .count = sizeof((C[]){__VA_ARGS__}) / sizeof(C) - 1

/* Functions. `role` is (whether it has an owner, flags, the member of its owner that it is too). */
#define CHB_ITEM_function(...) FUNCTION, (0, 0), __VA_ARGS__
#define CHB_MEMBER_method(...) FUNCTION, (1, CHB_FUNCTION_METHOD), __VA_ARGS__
#define CHB_MEMBER_accessor(...) FUNCTION, (1, CHB_FUNCTION_METHOD | CHB_FUNCTION_ACCESSOR), __VA_ARGS__
#define CHB_MEMBER_operator(...) FUNCTION, (1, CHB_FUNCTION_OPERATOR), __VA_ARGS__
#define CHB_MEMBER_constructor(f, ...) FUNCTION, (1, CHB_FUNCTION_CONSTRUCTOR), f, "constructor", __VA_ARGS__
#define CHB_MEMBER_equality(f, ...) FUNCTION, (1, CHB_FUNCTION_OPERATOR, equals), f, "==", bool, __VA_ARGS__
#define CHB_MEMBER_order(f, ...) FUNCTION, (1, CHB_FUNCTION_OPERATOR, compare), f, "<=>", int, __VA_ARGS__
#define CHB_MEMBER_destructor(f, ...) FUNCTION, (1, CHB_FUNCTION_METHOD | CHB_FUNCTION_PRIVATE, destructor), f, #f, void, __VA_ARGS__
#define CHB_MEMBER_to_key(f, ...) FUNCTION, (1, CHB_FUNCTION_PRIVATE, to_key), f, #f, __VA_ARGS__
#define CHB_MEMBER_from_key(f, ...) FUNCTION, (1, CHB_FUNCTION_PRIVATE, from_key), f, #f, __VA_ARGS__

#define CHB_SIGNATURE(f, head, more_flags, returned, ...) \
    CHB_HEAD(head, more_flags), .symbol = "chb_function_of_" #f, .result = CHB_RESULT(DESCRIBE_RESULT, returned), \
    CHB_LIST(parameters, parameter_count, const chb_parameter, CHB_FORMS(DESCRIBE, __VA_ARGS__) {0})
#define CHB_OWNER_0(T) NULL
#define CHB_OWNER_1(T) &chb_type_of_##T
#define CHB_DESCRIPTOR(T, role, f, head, more, ...) \
    CHB_INVOKER(f, __VA_ARGS__) \
    const chb_function chb_function_of_##f = { \
        CHB_SIGNATURE(f, head, CHB_SECOND role | CHB_FUNCTION_TAKES_CONTEXT, __VA_ARGS__), \
        .owner = CHB_JOIN(CHB_OWNER_, CHB_FIRST role)(T), .invoke = chb_invoke_##f, .c_name = "chb_call_" #f, CHB_OPEN more};

#define CHB_DECLARE_FUNCTION(T, n, role, f, ...) CHB_RULE(CHB_API const chb_function chb_function_of_##f;)
#define CHB_INLINE_FUNCTION(T, n, role, f, head, ...) CHB_RULE(CHB_ADAPTER(f, __VA_ARGS__))
#define CHB_DEFINE_FUNCTION(T, n, role, f, head, ...) CHB_RULE(CHB_DESCRIPTOR(T, role, f, head, (), __VA_ARGS__))
#define CHB_FUNCTIONS_FUNCTION(T, n, role, f, ...) CHB_RULE(&chb_function_of_##f,)
#define CHB_HOOKS_FUNCTION(T, n, role, f, ...) CHB_JOIN(CHB_HOOK_OF_, CHB_LENGTH_OF role)(CHB_THIRD(CHB_OPEN role, ~), f)
#define CHB_HOOK_OF_3(hook, f) CHB_RULE(.hook = &chb_function_of_##f,)

/* Events and the methods of interfaces. An override shares the slot of its event. */
#define CHB_MEMBER_event(f, ...) EVENT, (1, CHB_FUNCTION_METHOD | CHB_FUNCTION_EVENT), f, __VA_ARGS__
#define CHB_MEMBER_override(event, f, ...) OVERRIDE, (1, CHB_FUNCTION_METHOD | CHB_FUNCTION_EVENT | CHB_FUNCTION_OVERRIDE), f, event, __VA_ARGS__
#define CHB_MEMBER_abstract(f, ...) ABSTRACT, (1, CHB_FUNCTION_METHOD | CHB_FUNCTION_EVENT | CHB_FUNCTION_ABSTRACT), f, __VA_ARGS__
#define CHB_MEMBER_inherit(f) INHERITED, ~, f

#define CHB_DISPATCHER(f, returned, ...) \
    CHB_GLUE CHB_C_RESULT(returned) chb_dispatch_##f(chb_context *chb_cx CHB_FORMS(RECEIVE, __VA_ARGS__)) { \
        CHB_DISPATCH_BODY(chb_dispatch(chb_cx, &chb_function_of_##f, chb_slots + 1, &chb_result), returned, __VA_ARGS__) \
    }
#define CHB_DECLARE_EVENT CHB_DECLARE_FUNCTION
#define CHB_DECLARE_OVERRIDE CHB_DECLARE_FUNCTION
#define CHB_DECLARE_ABSTRACT CHB_DECLARE_FUNCTION
#define CHB_SLOTS_EVENT(T, n, role, f, ...) CHB_RULE(chb_slot_of_##f,)
#define CHB_SLOTS_ABSTRACT CHB_SLOTS_EVENT
#define CHB_INLINE_EVENT(T, n, role, f, head, ...) CHB_RULE(CHB_ADAPTER(f, __VA_ARGS__) CHB_DISPATCHER(f, __VA_ARGS__))
#define CHB_INLINE_OVERRIDE(T, n, role, f, event, head, ...) CHB_RULE(enum { chb_slot_of_##f = chb_slot_of_##event }; CHB_ADAPTER(f, __VA_ARGS__))
#define CHB_INLINE_ABSTRACT(T, n, role, f, head, ...) CHB_RULE(CHB_DISPATCHER(f, __VA_ARGS__))
#define CHB_DEFINE_EVENT(T, n, role, f, head, ...) CHB_RULE(CHB_DESCRIPTOR(T, role, f, head, (.slot = chb_slot_of_##f), __VA_ARGS__))
#define CHB_DEFINE_OVERRIDE(T, n, role, f, event, ...) CHB_DEFINE_EVENT(T, n, role, f, __VA_ARGS__)
#define CHB_DEFINE_ABSTRACT(T, n, role, f, head, ...) \
    CHB_RULE(const chb_function chb_function_of_##f = { \
        CHB_SIGNATURE(f, head, CHB_SECOND role, __VA_ARGS__), .owner = &chb_type_of_##T, .slot = chb_slot_of_##f};)
#define CHB_FUNCTIONS_EVENT CHB_FUNCTIONS_FUNCTION
#define CHB_FUNCTIONS_OVERRIDE CHB_FUNCTIONS_FUNCTION
#define CHB_FUNCTIONS_ABSTRACT CHB_FUNCTIONS_FUNCTION
#define CHB_VTABLE_INHERITED(T, n, role, f) CHB_RULE([chb_slot_of_##f] = &chb_function_of_##f,)
#define CHB_VTABLE_EVENT(T, n, role, f, ...) CHB_VTABLE_INHERITED(T, n, role, f)
#define CHB_VTABLE_OVERRIDE CHB_VTABLE_EVENT
#define CHB_VTABLE_ABSTRACT CHB_VTABLE_EVENT
#define CHB_TRAITS_ABSTRACT(...) CHB_RULE(| CHB_TYPE_ABSTRACT)

/* Global variables, each behind a function that gives its address. */
#define CHB_ITEM_variable(T, variable, head) VARIABLE, variable, head, ptr(T), T *
#define CHB_ITEM_const_variable(T, variable, head) VARIABLE, variable, head, const_ptr(T), const T *
#define CHB_DECLARE_VARIABLE(M, n, ...) CHB_DECLARE_FUNCTION(M, n, ~, chb_##M##_##n, ~)
#define CHB_INLINE_VARIABLE(M, n, variable, head, form, C) \
    CHB_RULE(CHB_CHECK_TYPE(1 ? &variable : (C)0, C, "the type registered for " #variable " differs from its declaration") \
             CHB_GLUE C chb_##M##_##n(void) { return &variable; } \
             CHB_ADAPTER(chb_##M##_##n, form, void))
#define CHB_DEFINE_VARIABLE(M, n, variable, head, form, C) \
    CHB_RULE(CHB_DESCRIPTOR(M, (0, CHB_FUNCTION_VARIABLE | CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED | CHB_FUNCTION_NEVER_FAILS), \
                            chb_##M##_##n, head, (), form, void))
#define CHB_FUNCTIONS_VARIABLE(M, n, ...) CHB_RULE(&chb_function_of_chb_##M##_##n,)

#define CHB_ITEM_constant(...) CONSTANT, __VA_ARGS__
#define CHB_GLOBALS_CONSTANT(M, n, T, value, head) \
    CHB_RULE({CHB_HEAD(head, CHB_READ_ONLY), .type = &chb_type_of_##T, .offset = (n - 1) * sizeof(chb_slot), .default_value = (const T[]){value}},)

/* Fields. Their owner is (the C struct, its descriptor). */
#define CHB_MEMBER_field(F, member) FIELD, F, member, #member, NULL
#define CHB_MEMBER_property(F, member, head, ...) FIELD, F, member, head, (const chb_c_##F[]){__VA_ARGS__}
#define CHB_MEMBER_handle(F, member) FIELD, F, member, (#member, CHB_HANDLE), NULL
#define CHB_MEMBER_field_as(F, member, head) FIELD, F, member, head, NULL
#define CHB_INLINE_FIELD(T, n, F, member, ...) \
    CHB_RULE(CHB_CHECK_TYPE(&((T *)0)->member, chb_c_##F *, "the type registered for " #T "." #member " differs from its declaration"))
#define CHB_FIELDS_FIELD(holder, n, F, member, head, ...) \
    CHB_RULE({CHB_HEAD(head, 0), .c_name = #member, .owner = &CHB_SECOND holder, .type = &chb_type_of_##F, \
              .offset = offsetof(CHB_FIRST holder, member), .default_value = __VA_ARGS__},)
#define CHB_FIELD_LIST(T, descriptor, ...) CHB_LIST(fields, field_count, const chb_field, CHB_MEMBERS(FIELDS, (T, descriptor), __VA_ARGS__) {0})
#define CHB_COUNTED_FIELD(T, n, F, ...) CHB_RULE(|| chb_counted_##F)
#define CHB_RETAIN_FIELD(T, n, F, member, ...) CHB_RULE(chb_c_##F##_retain(&self->member);)
#define CHB_RELEASE_FIELD(T, n, F, member, ...) CHB_RULE(chb_c_##F##_release(cx, &self->member);)

/* What the host counts by itself. */
#define CHB_MEMBER_counted(retain, release) COUNTS, (retain(self);), release
#define CHB_MEMBER_freed_by(release) COUNTS, (), release
#define CHB_COUNTED_COUNTS(...) CHB_RULE(|| 1)
#define CHB_SHARED_COUNTS(T, n, retain, ...) CHB_RULE(|| sizeof(CHB_QUOTE retain) > 1)
#define CHB_RETAIN_COUNTS(T, n, retain, ...) CHB_RULE(CHB_OPEN retain)
#define CHB_RELEASE_COUNTS(T, n, retain, release) CHB_RULE(release(self);)

/* What all types have. */
#define CHB_TYPE_NAME(T) CHB_API const chb_type chb_type_of_##T;
#define CHB_TYPE_CORE(T, type_kind, C, head, more_flags) \
    CHB_HEAD(head, more_flags), .kind = type_kind, .size = sizeof(C), .alignment = _Alignof(C), .c_name = #C, \
    .symbol = "chb_type_of_" #T, .provider = "c"
#define CHB_TYPE_FUNCTIONS(T, derived, ...) \
    CHB_MEMBERS(HOOKS, T, __VA_ARGS__) \
    CHB_LIST(functions, function_count, const chb_function *const, CHB_OPEN derived CHB_MEMBERS(FUNCTIONS, T, __VA_ARGS__) NULL)
#define CHB_DECLARE_TYPE(M, n, kind, T, ...) CHB_RULE(CHB_TYPE_NAME(T) CHB_DECLARATION_OF_##kind(T, __VA_ARGS__))
#define CHB_INLINE_TYPE(M, n, kind, T, ...) CHB_RULE(CHB_CODE_OF_##kind(T, __VA_ARGS__))
#define CHB_DEFINE_TYPE(M, n, kind, T, ...) CHB_RULE(CHB_DEFINITION_OF_##kind(T, __VA_ARGS__))
#define CHB_TYPES_TYPE(M, n, kind, T, ...) CHB_RULE(&chb_type_of_##T,)

#define CHB_COUNTED_OBJECT(T, kind) \
    CHB_DIRECT(T, T *, CHB_HANDLE, CHB_HANDLE) \
    CHB_COUNTING(T, kind, 1, chb_retain((chb_object *)*self);, chb_release(cx, (chb_object *)*self);)
/* clang-format on */

#endif
