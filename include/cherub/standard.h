/* The standard library: what every script may use. */
#ifndef CHERUB_STANDARD_H
#define CHERUB_STANDARD_H

#include <cherub/dictionary.h>
#include <cherub/fixed.h>
#include <cherub/format.h>
#include <cherub/math.h>
#include <cherub/string.h>
#include <cherub/vector.h>

/* Its types and functions, in the order in which a compiler must learn of them. */
CHB_API const chb_module chb_standard_module;

/* Write to the host's output. */
CHB_API void chb_print(chb_context *cx, const chb_string *text);
CHB_API void chb_println(chb_context *cx, const chb_string *text);

/* The scripts' Assert. One that does not hold raises an exception, which shows the values. */
#define CHB_COMPARED                                                                              \
    const void *actual, const chb_type *actual_type, uint32_t actual_flags, const void *expected, \
        const chb_type *expected_type, uint32_t expected_flags
CHB_API void chb_assert_fail(chb_context *cx, const chb_string *message);
CHB_API void chb_assert_is_true(chb_context *cx, bool condition, const chb_string *message);
CHB_API void chb_assert_is_false(chb_context *cx, bool condition, const chb_string *message);
CHB_API void chb_assert_equal(chb_context *cx, CHB_COMPARED, const chb_string *message);
CHB_API void chb_assert_not_equal(chb_context *cx, CHB_COMPARED, const chb_string *message);
CHB_API void chb_assert_near(chb_context *cx, CHB_COMPARED, double tolerance, const chb_string *message);

CHB_API void chb_throw(chb_context *cx, const chb_string *message);

/* The message of the latest exception. */
CHB_API chb_string chb_exception_info(chb_context *cx);

#endif
