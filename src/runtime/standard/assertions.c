/* Assert: comparing values of any type, and showing them. */
#include "../freestanding.h"

#include <cherub/array.h>
#include <cherub/standard.h>

enum { MOST_SHOWN = 400 }; /* bytes of one value, after which its remaining members are left out */

typedef struct operand {
    const void *storage;
    const chb_type *type;
    uint32_t flags;
} operand;

static bool is_number(operand value) { return chb_type_is_number(value.type) || value.type == &chb_fixed_type; }
static bool is_whole(operand value) { return chb_type_is_integer(value.type); }
static bool is_reference(operand value) { return chb_type_is_object(value.type) || value.type == &chb_void_type; }

static chb_object *object_of(operand value) {
    return value.type == &chb_void_type ? NULL : *(chb_object *const *)value.storage;
}

static int64_t whole_of(operand value) {
    chb_slot slot = {.u64 = 0};
    memcpy(&slot, value.storage, value.type->size);
    const chb_kind kind = value.type->kind;
    if (kind == CHB_KIND_INT8) return slot.i8;
    if (kind == CHB_KIND_INT16) return slot.i16;
    if (kind == CHB_KIND_INT32 || kind == CHB_KIND_ENUM) return slot.i32;
    return value.type->size == 1   ? slot.u8
           : value.type->size == 2 ? slot.u16
           : value.type->size == 4 ? slot.u32
                                   : slot.i64;
}

static bool is_negative(operand value) { return value.type->kind != CHB_KIND_UINT64 && whole_of(value) < 0; }

static double real_of(operand value) {
    if (value.type == &chb_fixed_type) return ((const chb_fixed *)value.storage)->raw / (double)CHB_FIXED_ONE;
    if (is_whole(value)) return is_negative(value) ? (double)whole_of(value) : (double)(uint64_t)whole_of(value);
    return value.type->kind == CHB_KIND_FLOAT ? (double)*(const float *)value.storage : *(const double *)value.storage;
}

/* In 4096ths, by its bits alone: a target with no floating point can still pass a constant. */
static uint64_t raw_tolerance(double tolerance) {
    uint64_t bits;
    memcpy(&bits, &tolerance, sizeof bits);
    const uint64_t implied = (uint64_t)1 << 52;
    const int shift = 1075 - 12 - (int)(bits >> 52 & 0x7FF);
    return bits >> 63 || shift > 63 ? 0 : shift < 0 ? UINT64_MAX : ((bits & (implied - 1)) | implied) >> shift;
}

static uint64_t distance(operand a, operand b, int64_t x, int64_t y) {
    const bool x_is_negative = x < 0 && a.type->kind != CHB_KIND_UINT64,
               y_is_negative = y < 0 && b.type->kind != CHB_KIND_UINT64;
    const bool x_is_less = x_is_negative == y_is_negative ? (uint64_t)x < (uint64_t)y : x_is_negative;
    const uint64_t low = (uint64_t)(x_is_less ? x : y), high = (uint64_t)(x_is_less ? y : x);
    return x_is_negative != y_is_negative && high >= low ? UINT64_MAX : high - low;
}

/* An integer is held back where it is beyond every fixed anyway. */
static int64_t raw_of(operand value) {
    if (!is_whole(value)) return ((const chb_fixed *)value.storage)->raw;
    const int64_t limit = (int64_t)1 << 50, whole = whole_of(value);
    return (is_negative(value)                  ? (whole < -limit ? -limit : whole)
            : (uint64_t)whole > (uint64_t)limit ? limit
                                                : whole) *
           CHB_FIXED_ONE;
}

static bool numbers_match_without_floats(operand a, operand b, uint64_t tolerance) {
    if (is_whole(a) && is_whole(b)) return distance(a, b, whole_of(a), whole_of(b)) <= tolerance >> 12;
    return distance(a, b, raw_of(a), raw_of(b)) <= tolerance;
}

/* A float equals the literal 0.1, which is a double. */
static bool numbers_match(operand a, operand b, double tolerance) {
    if (!CHB_HAS_FLOAT) return numbers_match_without_floats(a, b, raw_tolerance(tolerance));
    if (is_whole(a) && is_whole(b) && tolerance == 0)
        return whole_of(a) == whole_of(b) && is_negative(a) == is_negative(b);
    const double x = real_of(a), y = real_of(b);
    if ((a.type->kind == CHB_KIND_FLOAT || b.type->kind == CHB_KIND_FLOAT) && (float)x == (float)y) return true;
    return x == y || (x - y <= tolerance && y - x <= tolerance);
}

/* An element, or a field, those of the parents first. False if there is no such member. */
static bool find_member(const chb_type *type, const void *base, uint32_t index, operand *member) {
    if (type->kind == CHB_KIND_ARRAY) {
        const chb_array *array = base;
        if (index >= array->length) return false;
        *member = (operand){(const char *)array->items + (size_t)index * type->element_size, type->element,
                            type->element_flags};
        return true;
    }
    uint32_t end = 0;
    for (const chb_type *at = type; at; at = at->parent) end += at->field_count;
    if (index >= end) return false;
    while (index < (end -= type->field_count)) type = type->parent;
    const chb_field *field = &type->fields[index - end];
    *member = (operand){(const char *)base + field->offset, field->type, field->flags};
    return true;
}

static bool matches(chb_context *cx, operand a, operand b, double tolerance);

static bool members_match(chb_context *cx, const chb_type *type, const void *a, const void *b, double tolerance) {
    operand left, right;
    for (uint32_t i = 0;; i++) {
        const bool has_left = find_member(type, a, i, &left), has_right = find_member(type, b, i, &right);
        if (!has_left || !has_right) return has_left == has_right;
        if (!matches(cx, left, right, tolerance)) return false;
    }
}

static bool objects_match(chb_context *cx, operand a, operand b, double tolerance) {
    chb_object *left = object_of(a), *right = object_of(b);
    if (left == right) return true;
    if (!left || !right || (a.flags & b.flags & CHB_HANDLE) || !chb_type_same(left->type, right->type)) return false;
    const chb_type *type = left->type;
    const bool is_transparent =
        type->kind == CHB_KIND_ARRAY || (type->kind == CHB_KIND_CLASS && !(type->flags & CHB_TYPE_OPAQUE));
    return is_transparent && members_match(cx, type, left, right, tolerance);
}

/* It runs no script, so nothing can change or free what it is looking at. */
static bool matches(chb_context *cx, operand a, operand b, double tolerance) {
    if (!chb_check_stack(cx)) return false;
    if (is_number(a) && is_number(b)) return numbers_match(a, b, tolerance);
    if (is_reference(a) && is_reference(b)) return objects_match(cx, a, b, tolerance);
    if (!chb_type_same(a.type, b.type)) return false;
    if (a.type == &chb_string_type) return !chb_string_compare(a.storage, b.storage);
    if (!a.type->field_count) return !memcmp(a.storage, b.storage, a.type->size);
    return members_match(cx, a.type, a.storage, b.storage, tolerance);
}

static void add_piece(chb_context *cx, chb_string *text, chb_string piece) {
    chb_string_append(cx, text, &piece);
    chb_string_release(cx, &piece);
}

static void add_text(chb_context *cx, chb_string *text, const char *addition) {
    add_piece(cx, text, chb_string_from_text(cx, addition));
}

static void show_number(chb_context *cx, chb_string *text, operand value) {
    const chb_type *type = value.type;
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        if (type->enumerators[i].value != whole_of(value)) continue;
        add_text(cx, text, type->enumerators[i].name);
        return;
    }
    if (type->kind == CHB_KIND_BOOL)
        chb_string_append_bool(cx, text, whole_of(value));
    else if (type == &chb_fixed_type)
        add_piece(cx, text, chb_string_from_fixed(cx, *(const chb_fixed *)value.storage));
    else if (CHB_HAS_FLOAT && !is_whole(value))
        chb_string_append_double(cx, text, real_of(value));
    else if (is_negative(value))
        chb_string_append_int64(cx, text, whole_of(value));
    else
        chb_string_append_uint64(cx, text, (uint64_t)whole_of(value));
}

static void show(chb_context *cx, chb_string *text, operand value, uint32_t limit);

static void show_members(chb_context *cx, chb_string *text, const chb_type *type, const void *base, uint32_t limit) {
    const bool is_list = type->kind == CHB_KIND_ARRAY;
    if (!is_list) add_text(cx, text, type->name);
    add_text(cx, text, is_list ? "[" : "(");
    operand member;
    for (uint32_t i = 0; !cx->failed && find_member(type, base, i, &member); i++) {
        if (i) add_text(cx, text, ", ");
        if (chb_string_length(text) > limit) {
            add_text(cx, text, "...");
            break;
        }
        show(cx, text, member, limit);
    }
    add_text(cx, text, is_list ? "]" : ")");
}

static void show(chb_context *cx, chb_string *text, operand value, uint32_t limit) {
    const chb_object *object = is_reference(value) ? object_of(value) : NULL;
    if (is_number(value)) {
        show_number(cx, text, value);
    } else if (value.type == &chb_string_type) {
        add_text(cx, text, "\"");
        chb_string_append(cx, text, value.storage);
        add_text(cx, text, "\"");
    } else if (!is_reference(value)) {
        show_members(cx, text, value.type, value.storage, limit);
    } else if (object) {
        if (value.flags & CHB_HANDLE) add_text(cx, text, "@");
        show_members(cx, text, object->type, object, limit);
    } else {
        add_text(cx, text, "null");
    }
}

static void add_value(chb_context *cx, chb_string *text, const char *before, operand value) {
    add_text(cx, text, before);
    show(cx, text, value, chb_string_length(text) + MOST_SHOWN);
}

static void fail(chb_context *cx, chb_string *text, const chb_string *message) {
    if (chb_string_length(message)) add_text(cx, text, ": ");
    chb_string_append(cx, text, message);
    chb_raise_bytes(cx, chb_string_text(text), chb_string_length(text));
    chb_string_release(cx, text);
}

static void require(chb_context *cx, bool holds, const char *complaint, const chb_string *message) {
    if (holds) return;
    chb_string text = chb_string_from_text(cx, complaint);
    fail(cx, &text, message);
}

void chb_assert_fail(chb_context *cx, const chb_string *message) { require(cx, false, "Failed", message); }

void chb_assert_is_true(chb_context *cx, bool condition, const chb_string *message) {
    require(cx, condition, "Expected true, but got false", message);
}

void chb_assert_is_false(chb_context *cx, bool condition, const chb_string *message) {
    require(cx, !condition, "Expected false, but got true", message);
}

void chb_assert_near(chb_context *cx, CHB_COMPARED, double tolerance, const chb_string *message) {
    const operand a = {actual, actual_type, actual_flags}, b = {expected, expected_type, expected_flags};
    if (matches(cx, a, b, tolerance) || cx->failed) return;
    chb_string text = chb_string_from_text(cx, "");
    add_value(cx, &text, "Expected ", b);
    if (CHB_HAS_FLOAT && tolerance != 0) add_value(cx, &text, " within ", (operand){&tolerance, &chb_double_type, 0});
    add_value(cx, &text, ", but got ", a);
    /* Six digits may not tell them apart. */
    if (CHB_HAS_FLOAT && chb_type_is_real(a.type) && is_number(b)) {
        const double difference = real_of(a) - real_of(b);
        add_value(cx, &text, ", which is off by ", (operand){&difference, &chb_double_type, 0});
    }
    fail(cx, &text, message);
}

void chb_assert_equal(chb_context *cx, CHB_COMPARED, const chb_string *message) {
    chb_assert_near(cx, actual, actual_type, actual_flags, expected, expected_type, expected_flags, 0, message);
}

void chb_assert_not_equal(chb_context *cx, CHB_COMPARED, const chb_string *message) {
    const operand a = {actual, actual_type, actual_flags}, b = {expected, expected_type, expected_flags};
    if (!matches(cx, a, b, 0)) return;
    chb_string text = chb_string_from_text(cx, "");
    add_value(cx, &text, "Expected anything but ", b);
    fail(cx, &text, message);
}
