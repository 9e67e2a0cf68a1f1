/* Private to <cherub/register.h>: how each parameter and result passes between scripts and C.
 *
 * A form becomes (how, C type, name of the type, flags, parameter's name, default). Each type T supplies:
 *     chb_type_of_T                its descriptor
 *     chb_c_T                      the C type in which scripts store it
 *     chb_passing_T, _returning_T  the flags of a `T *` parameter and result
 *     chb_open_T(cx, passed)       the `T *` for what a script passed
 *     chb_wrap_T(cx, p, is_given)  the reverse; it comes with a reference if chb_returning_T has CHB_OWNED */
#ifndef CHERUB_REGISTER_FORMS_H
#define CHERUB_REGISTER_FORMS_H

#include <cherub/binding.h>
#include <cherub/register/lists.h>
#include <cherub/runtime.h>

/* Clang warns of an inline function that is unused, if the module is in a .c file. */
#ifdef __GNUC__
#define CHB_GLUE static inline __attribute__((unused))
#else
#define CHB_GLUE static inline
#endif

/* clang-format off */
#define CHB_FORM(form) CHB_SECOND(CHB_FORM_##form, (VALUE, chb_c_##form, form, 0, NULL, NULL))
#define CHB_FORM_void ~, (VOID, void, void, 0, NULL, NULL)
#define CHB_FORM_context ~, (CONTEXT, chb_context *, void, 0, NULL, NULL)
#define CHB_FORM_user ~, (USER, void *, void, 0, NULL, NULL)
#define CHB_FORM_text ~, (TEXT, const char *, chb_string, 0, NULL, NULL)
#define CHB_FORM_id(T) ~, (VALUE, chb_c_##T, T, 0, NULL, NULL)
#define CHB_FORM_ptr(T) ~, (POINTER, T *, T, 0, NULL, NULL)
#define CHB_FORM_const_ptr(T) ~, (POINTER, const T *, T, CHB_CONST, NULL, NULL)
#define CHB_FORM_out(T) ~, (POINTER, T *, T, CHB_OUT, NULL, NULL)
#define CHB_FORM_owned(T) ~, (POINTER, T *, T, CHB_OWNED, NULL, NULL)
#define CHB_FORM_kept(T) ~, (KEPT, T, T, CHB_HANDLE, NULL, NULL)
#define CHB_FORM_lent(T) ~, (LENT, T, T, CHB_HANDLE, NULL, NULL)
#define CHB_FORM_named(form, ...) ~, CHB_NAME_FORM(CHB_SECOND(CHB_FORM_##form, (VALUE, chb_c_##form, form, 0, ~, ~)), __VA_ARGS__, NULL, ~)
#define CHB_NAME_FORM(form, name, default_text, ...) CHB_NAME_FORM_WITH(name, default_text, CHB_OPEN form)
#define CHB_NAME_FORM_WITH(...) CHB_NAME_FORM_NOW(__VA_ARGS__)
#define CHB_NAME_FORM_NOW(name, default_text, how, C, T, flags, ...) (how, C, T, flags, name, default_text)

/* Applies the rule CHB_<pass>_<how>(n, C, T, flags, name, default) to one form, or to each. */
#define CHB_ONE_FORM(pass, unused, n, form) CHB_FORM_WITH(pass, n, CHB_UNWRAP(CHB_FORM(form)))
#define CHB_FORM_WITH(...) CHB_FORM_NOW(__VA_ARGS__)
#define CHB_FORM_NOW(pass, n, how, ...) CHB_APPLIED(CHB_##pass##_##how(n, __VA_ARGS__))
#define CHB_FORMS(pass, ...) CHB_SCAN_FORMS(CHB_EACH(CHB_ONE_FORM, pass, ~, __VA_ARGS__))
#define CHB_RESULT(pass, form) CHB_ONE_FORM(pass, ~, 0, form)

/* The C function's own types, each after a comma. */
#define CHB_SPELL_VALUE(n, C, ...) CHB_RULE(, C)
#define CHB_SPELL_VOID CHB_SPELL_VALUE
#define CHB_SPELL_CONTEXT CHB_SPELL_VALUE
#define CHB_SPELL_USER CHB_SPELL_VALUE
#define CHB_SPELL_TEXT CHB_SPELL_VALUE
#define CHB_SPELL_POINTER CHB_SPELL_VALUE
#define CHB_SPELL_KEPT(n, C, ...) CHB_RULE(, C, void *)
#define CHB_SPELL_LENT CHB_SPELL_KEPT
#define CHB_C_RESULT(form) CHB_REST(~ CHB_RESULT(SPELL, form))
#define CHB_C_PARAMETERS(...) CHB_REST(~ CHB_FORMS(SPELL, __VA_ARGS__))

/* The descriptor's parameters and result. */
#define CHB_DESCRIBE_VALUE(n, C, T, flags, name, default_text) CHB_RULE({name, &chb_type_of_##T, flags, default_text},)
#define CHB_DESCRIBE_TEXT(n, C, T, flags, ...) CHB_DESCRIBE_VALUE(n, C, T, CHB_BY_ADDRESS | CHB_CONST, __VA_ARGS__)
#define CHB_DESCRIBE_POINTER(n, C, T, flags, ...) CHB_DESCRIBE_VALUE(n, C, T, chb_passing_##T | flags, __VA_ARGS__)
#define CHB_DESCRIBE_KEPT CHB_DESCRIBE_VALUE
#define CHB_DESCRIBE_LENT CHB_DESCRIBE_VALUE
#define CHB_DESCRIBE_RESULT_VALUE(n, C, T, ...) CHB_RULE({NULL, &chb_type_of_##T, 0, NULL})
#define CHB_DESCRIBE_RESULT_VOID CHB_DESCRIBE_RESULT_VALUE
#define CHB_DESCRIBE_RESULT_TEXT CHB_DESCRIBE_RESULT_VALUE
#define CHB_DESCRIBE_RESULT_POINTER(n, C, T, flags, ...) CHB_RULE({NULL, &chb_type_of_##T, chb_returning_##T | flags, NULL})

/* From scripts to C. The adapter takes what scripts pass, converts it, calls the function and converts its result. */
#define CHB_TAKE_VALUE(n, C, ...) CHB_RULE(, C chb_in_##n)
#define CHB_TAKE_TEXT(n, ...) CHB_RULE(, const chb_string *chb_in_##n)
#define CHB_TAKE_POINTER(n, ...) CHB_RULE(, const void *chb_in_##n)
#define CHB_TAKE_KEPT(n, ...) CHB_RULE(, void *chb_in_##n)
#define CHB_TAKE_LENT CHB_TAKE_KEPT

#define CHB_CONVERT_POINTER(n, C, T, ...) \
    CHB_RULE(C chb_out_##n = chb_open_##T(chb_cx, chb_in_##n); chb_ready &= chb_out_##n || !chb_cx->failed;)
#define CHB_CONVERT_LENT(n, ...) CHB_RULE(chb_callback chb_out_##n = {chb_cx, (chb_object *)chb_in_##n, NULL, NULL};)
#define CHB_CONVERT_KEPT(n, ...) \
    CHB_RULE(void *chb_out_##n = chb_callback_keep(chb_cx, (chb_object *)chb_in_##n); chb_ready &= !!chb_out_##n;)
#define CHB_ABANDON_KEPT(n, ...) CHB_RULE(chb_callback_release(chb_out_##n);)

#define CHB_PASS_VALUE(n, ...) CHB_RULE(, chb_in_##n)
#define CHB_PASS_VOID(...) CHB_RULE(,)
#define CHB_PASS_CONTEXT(...) CHB_RULE(, chb_cx)
#define CHB_PASS_TEXT(n, ...) CHB_RULE(, chb_string_text(chb_in_##n))
#define CHB_PASS_POINTER(n, ...) CHB_RULE(, chb_out_##n)
#define CHB_PASS_KEPT(n, C, T, ...) CHB_RULE(, chb_dispatch_##T, chb_out_##n)
#define CHB_PASS_LENT(n, C, T, ...) CHB_RULE(, chb_dispatch_##T, &chb_out_##n)

#define CHB_GIVES_VALUE(n, C, ...) CHB_RULE(C)
#define CHB_GIVES_VOID CHB_GIVES_VALUE
#define CHB_GIVES_TEXT(...) CHB_RULE(chb_string)
#define CHB_GIVES_POINTER(...) CHB_RULE(void *)

#define CHB_GIVE_UP_VALUE(n, C, ...) CHB_RULE(C chb_zero; chb_zero_bytes(&chb_zero, sizeof chb_zero); return chb_zero;)
#define CHB_GIVE_UP_VOID(...) CHB_RULE(return;)
#define CHB_GIVE_UP_TEXT(n, ...) CHB_GIVE_UP_VALUE(n, chb_string, ~)
#define CHB_GIVE_UP_POINTER(...) CHB_RULE(return NULL;)

#define CHB_HOLD_VALUE(n, C, ...) CHB_RULE(C chb_result =)
#define CHB_HOLD_TEXT CHB_HOLD_VALUE
#define CHB_HOLD_POINTER CHB_HOLD_VALUE
#define CHB_GIVE_VALUE(...) CHB_RULE(return chb_result;)
#define CHB_GIVE_TEXT(...) CHB_RULE(return chb_string_from_text(chb_cx, chb_result);)
#define CHB_GIVE_POINTER(n, C, T, flags, ...) CHB_RULE(return chb_wrap_##T(chb_cx, chb_result, (flags) & CHB_OWNED);)

#define CHB_ADAPTER(f, result, ...) \
    CHB_CHECK_TYPE(&f, CHB_C_RESULT(result) (*)(CHB_C_PARAMETERS(__VA_ARGS__)), \
                   "the signature registered for " #f " differs from its declaration") \
    CHB_GLUE CHB_RESULT(GIVES, result) chb_call_##f(chb_context *chb_cx CHB_FORMS(TAKE, __VA_ARGS__)) { \
        bool chb_ready = true; \
        (void)chb_cx; \
        CHB_FORMS(CONVERT, __VA_ARGS__) \
        if (CHB_UNLIKELY(!chb_ready)) { \
            CHB_FORMS(ABANDON, __VA_ARGS__) \
            CHB_RESULT(GIVE_UP, result) \
        } \
        CHB_RESULT(HOLD, result) (f)(CHB_REST(~ CHB_FORMS(PASS, __VA_ARGS__))); \
        CHB_RESULT(GIVE, result) \
    }

/* The `invoke` of an adapter. */
#define CHB_READ_VALUE(n, C, T, ...) CHB_RULE(C chb_in_##n = *(const C *)chb_slot_content(chb_next++, &chb_type_of_##T);)
#define CHB_READ_POINTER(n, ...) CHB_RULE(void *chb_in_##n = chb_next++->address;)
#define CHB_READ_TEXT CHB_READ_POINTER
#define CHB_READ_KEPT CHB_READ_POINTER
#define CHB_READ_LENT CHB_READ_POINTER
#define CHB_FORWARD_VALUE CHB_PASS_VALUE
#define CHB_FORWARD_POINTER CHB_PASS_VALUE
#define CHB_FORWARD_TEXT CHB_PASS_VALUE
#define CHB_FORWARD_KEPT CHB_PASS_VALUE
#define CHB_FORWARD_LENT CHB_PASS_VALUE
#define CHB_STORE_VALUE(n, C, ...) CHB_RULE(*(C *)chb_result =)
#define CHB_STORE_TEXT(...) CHB_RULE(*(chb_string *)chb_result =)
#define CHB_STORE_POINTER(...) CHB_RULE(*(void **)chb_result =)

#define CHB_INVOKER(f, result, ...) \
    static void chb_invoke_##f(chb_context *chb_cx, const chb_function *chb_self, const chb_slot *chb_next, \
                               void *chb_result) { \
        (void)chb_self, (void)chb_next, (void)chb_result; \
        CHB_FORMS(READ, __VA_ARGS__) \
        CHB_RESULT(STORE, result) chb_call_##f(chb_cx CHB_FORMS(FORWARD, __VA_ARGS__)); \
    }

/* From C to scripts. A dispatcher takes the C types, and fills slots after a spare one for a delegate's target. */
#define CHB_RECEIVE_VALUE CHB_TAKE_VALUE
#define CHB_RECEIVE_TEXT CHB_TAKE_VALUE
#define CHB_RECEIVE_POINTER CHB_TAKE_VALUE
#define CHB_RECEIVE_USER(...) CHB_RULE(, void *chb_user)

#define CHB_SEND_VALUE(n, C, T, ...) CHB_RULE(*++chb_next = chb_slot_holding(&chb_in_##n, &chb_type_of_##T);)
#define CHB_SEND_TEXT(n, ...) \
    CHB_RULE(chb_string chb_out_##n = chb_string_from_text(chb_cx, chb_in_##n); (++chb_next)->address = &chb_out_##n;)
#define CHB_SEND_POINTER(n, C, T, ...) \
    CHB_RULE(void *chb_out_##n = (++chb_next)->address = chb_wrap_##T(chb_cx, chb_in_##n, false);)
#define CHB_RECLAIM_TEXT(n, ...) CHB_RULE(chb_string_release(chb_cx, &chb_out_##n);)
#define CHB_RECLAIM_POINTER(n, C, T, ...) \
    CHB_RULE(if (chb_returning_##T & CHB_OWNED) chb_release(chb_cx, (chb_object *)chb_out_##n);)

/* A script cannot give C a text, nor an object without its reference. */
#define CHB_EXPECT_VALUE(n, C, ...) CHB_RULE(C chb_result;)
#define CHB_EXPECT_VOID(...) CHB_RULE(chb_slot chb_result;)
#define CHB_EXPECT_POINTER(n, C, T, flags, ...) \
    CHB_RULE(CHB_CHECK(((flags) & CHB_OWNED) && chb_returning_##T == CHB_HANDLE, \
                       "a script can return to C only a value, or owned() of a counted class") C chb_result;)
#define CHB_DELIVER_VALUE CHB_GIVE_VALUE
#define CHB_DELIVER_POINTER CHB_GIVE_VALUE

#define CHB_DISPATCH_BODY(call, result, ...) \
    chb_slot chb_slots[1 + CHB_LENGTH_OF(__VA_ARGS__)], *chb_next = chb_slots; \
    CHB_RESULT(EXPECT, result) \
    (void)chb_next, (void)chb_cx; \
    chb_zero_bytes(&chb_result, sizeof chb_result); \
    CHB_FORMS(SEND, __VA_ARGS__) \
    call; \
    CHB_FORMS(RECLAIM, __VA_ARGS__) \
    CHB_RESULT(DELIVER, result)

#ifdef __cplusplus
#define CHB_CHECK(condition, message) static_assert(condition, message);
#define CHB_CHECK_TYPE(value, C, message) static_assert(sizeof(static_cast<C>(value)) != 0, message);
#else
#define CHB_CHECK(condition, message) _Static_assert(condition, message);
#define CHB_CHECK_TYPE(value, C, message) _Static_assert(_Generic(value, C: 1, default: 0), message);
#endif

/* What a type supplies where scripts pass the very pointer that C gets. */
#define CHB_DIRECT(T, Stored, passing, returning) \
    typedef Stored chb_c_##T; \
    enum { chb_passing_##T = passing, chb_returning_##T = returning }; \
    CHB_GLUE T *chb_open_##T(chb_context *cx, const void *passed) { \
        (void)cx; \
        return (T *)(uintptr_t)passed; \
    } \
    CHB_GLUE void *chb_wrap_##T(chb_context *cx, const T *pointer, bool is_given) { \
        (void)is_given; \
        if (!pointer && (returning) == CHB_BY_ADDRESS) chb_raise_fault(cx, CHB_FAULT_NULL); \
        return (void *)(uintptr_t)pointer; \
    }

/* A type also says its kind, whether it owns anything, and how a struct that holds it counts that. */
#define CHB_COUNTING(T, kind, is_counted, retain, release) \
    enum { chb_kind_of_##T = CHB_KIND_##kind, chb_counted_##T = is_counted }; \
    CHB_GLUE void chb_c_##T##_retain(const chb_c_##T *self) { (void)self; retain } \
    CHB_GLUE void chb_c_##T##_release(chb_context *cx, chb_c_##T *self) { (void)cx, (void)self; release }

#define CHB_PLAIN(T, kind) CHB_DIRECT(T, T, CHB_BY_ADDRESS, CHB_BY_ADDRESS) CHB_COUNTING(T, kind, 0, , )
CHB_PLAIN(bool, BOOL) CHB_PLAIN(int, INT32) CHB_PLAIN(unsigned, UINT32) CHB_PLAIN(float, FLOAT) CHB_PLAIN(double, DOUBLE)
CHB_PLAIN(int8_t, INT8) CHB_PLAIN(int16_t, INT16) CHB_PLAIN(int32_t, INT32) CHB_PLAIN(int64_t, INT64)
CHB_PLAIN(uint8_t, UINT8) CHB_PLAIN(uint16_t, UINT16) CHB_PLAIN(uint32_t, UINT32) CHB_PLAIN(uint64_t, UINT64)
CHB_PLAIN(chb_vec2, VALUE) CHB_PLAIN(chb_vec3, VALUE)
CHB_DIRECT(chb_string, chb_string, CHB_BY_ADDRESS, CHB_BY_ADDRESS)
CHB_COUNTING(chb_string, VALUE, 1, chb_string_retain(self);, chb_string_release(cx, self);)

#define chb_type_of_void chb_void_type
#define chb_type_of_bool chb_bool_type
#define chb_type_of__Bool chb_bool_type /* what `bool` becomes on its way through a macro */
#define chb_type_of_int chb_int32_type
#define chb_type_of_unsigned chb_uint32_type
#define chb_type_of_float chb_float_type
#define chb_type_of_double chb_double_type
#define chb_type_of_int8_t chb_int8_type
#define chb_type_of_int16_t chb_int16_type
#define chb_type_of_int32_t chb_int32_type
#define chb_type_of_int64_t chb_int64_type
#define chb_type_of_uint8_t chb_uint8_type
#define chb_type_of_uint16_t chb_uint16_type
#define chb_type_of_uint32_t chb_uint32_type
#define chb_type_of_uint64_t chb_uint64_type
#define chb_type_of_chb_string chb_string_type
#define chb_type_of_chb_vec2 chb_vec2_type
#define chb_type_of_chb_vec3 chb_vec3_type
/* clang-format on */

#endif
