#include "state/numbers.h"

#include "support/integers.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Above it, a double no longer tells which integer was written. */
#define LARGEST_EXACT_INTEGER 9007199254740991.0

/* Of either sign, and up to 64 bits. */
typedef struct integer {
    bool is_negative;
    uint64_t magnitude;
} integer;

static uint64_t load_unsigned(const chb_type *type, const void *storage) {
    switch (type->size) {
    case 1: return *(const uint8_t *)storage;
    case 2: return *(const uint16_t *)storage;
    case 4: return *(const uint32_t *)storage;
    default: return *(const uint64_t *)storage;
    }
}

static int64_t load_signed(const chb_type *type, const void *storage) {
    switch (type->kind) {
    case CHB_KIND_INT8: return *(const int8_t *)storage;
    case CHB_KIND_INT16: return *(const int16_t *)storage;
    case CHB_KIND_INT64: return *(const int64_t *)storage;
    default: return *(const int32_t *)storage;
    }
}

static double load_real(const chb_type *type, const void *storage) {
    return type->kind == CHB_KIND_FLOAT ? *(const float *)storage : *(const double *)storage;
}

static void store_integer(const chb_type *type, integer number, void *storage) {
    const uint64_t bits = number.is_negative ? 0 - number.magnitude : number.magnitude;
    switch (type->size) {
    case 1: *(uint8_t *)storage = (uint8_t)bits; break;
    case 2: *(uint16_t *)storage = (uint16_t)bits; break;
    case 4: *(uint32_t *)storage = (uint32_t)bits; break;
    default: *(uint64_t *)storage = bits;
    }
}

/* The C library writes the locale's decimal point, which may take several bytes. */
static void use_plain_point(char *text) {
    char *point = text + strspn(text, "-0123456789");
    if (!*point) strcpy(point, ".0");
    if (*point == 'e') return;
    const char *rest = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, rest, strlen(rest) + 1);
}

static chb_number_text real_to_text(double number, bool is_float) {
    if (isnan(number)) return (chb_number_text){"NaN"};
    if (isinf(number)) return number > 0 ? (chb_number_text){"Infinity"} : (chb_number_text){"-Infinity"};
    /* %g drops trailing zeros, so the digits that always survive are a fair start, except where bits are missing. */
    const bool is_subnormal = fabs(number) < (is_float ? FLT_MIN : DBL_MIN);
    chb_number_text result;
    for (int digits = is_subnormal ? 1 : is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, number);
        const double read = strtod(result.text, NULL);
        if (is_float ? (float)read == (float)number : read == number) break;
    }
    use_plain_point(result.text);
    return result;
}

static chb_number_text fixed_to_text(chb_fixed number) {
    chb_number_text written;
    chb_fixed_write(number, written.text);
    return written;
}

chb_number_text chb_number_to_text(const chb_type *type, const void *storage) {
    if (type == &chb_fixed_type) return fixed_to_text(*(const chb_fixed *)storage);
    if (chb_type_is_real(type)) return real_to_text(load_real(type, storage), type->kind == CHB_KIND_FLOAT);
    chb_number_text result;
    if (type->kind == CHB_KIND_BOOL)
        strcpy(result.text, *(const bool *)storage ? "true" : "false");
    else if (chb_type_is_unsigned(type))
        snprintf(result.text, sizeof result.text, "%" PRIu64, load_unsigned(type, storage));
    else
        snprintf(result.text, sizeof result.text, "%" PRId64, load_signed(type, storage));
    return result;
}

/* A value that has no name is written as a script would: Team(7). */
static json_object *enum_to_json(const chb_type *type, int32_t value) {
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        if (type->enumerators[i].value == value) return json_object_new_string(type->enumerators[i].name);
    chb_arena arena = {0};
    json_object *json = json_object_new_string(chb_arena_format(&arena, "%s(%" PRId32 ")", type->name, value));
    chb_arena_free(&arena);
    return json;
}

json_object *chb_number_to_json(const chb_type *type, const void *storage) {
    if (type == &chb_fixed_type)
        return json_object_new_double_s(chb_fixed_to_double(*(const chb_fixed *)storage),
                                        chb_number_to_text(type, storage).text);
    if (type->kind == CHB_KIND_BOOL) return json_object_new_boolean(*(const bool *)storage);
    if (type->kind == CHB_KIND_ENUM) return enum_to_json(type, *(const int32_t *)storage);
    if (chb_type_is_unsigned(type)) return json_object_new_uint64(load_unsigned(type, storage));
    if (!chb_type_is_real(type)) return json_object_new_int64(load_signed(type, storage));
    const double number = load_real(type, storage);
    const chb_number_text written = chb_number_to_text(type, storage);
    return isfinite(number) ? json_object_new_double_s(number, written.text) : json_object_new_string(written.text);
}

static bool parse_integer(const char *text, size_t length, integer *number) {
    number->is_negative = *text == '-';
    const char *digits = text + number->is_negative;
    const size_t count = strspn(digits, "0123456789");
    errno = 0;
    number->magnitude = strtoull(digits, NULL, 10);
    return count && digits + count == text + length && !errno;
}

/* 64-bit numbers may be strings, which is how they survive programs that know only doubles. */
static bool read_integer(json_object *json, bool allow_string, integer *number) {
    if (json_object_is_type(json, json_type_string))
        return allow_string &&
               parse_integer(json_object_get_string(json), (size_t)json_object_get_string_len(json), number);
    if (json_object_is_type(json, json_type_int)) {
        const int64_t value = json_object_get_int64(json);
        *number = (integer){value < 0, value < 0 ? 0 - (uint64_t)value : json_object_get_uint64(json)};
        return true;
    }
    if (!json_object_is_type(json, json_type_double)) return false;
    const double value = json_object_get_double(json);
    if (value != floor(value) || fabs(value) > LARGEST_EXACT_INTEGER) return false;
    *number = (integer){value < 0, (uint64_t)fabs(value)};
    return true;
}

static const char *integer_from_json(chb_arena *arena, const chb_type *type, json_object *json, void *storage) {
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size + !chb_type_is_unsigned(type));
    const uint64_t least = chb_type_is_unsigned(type) ? 0 : most + 1;
    integer number;
    if (!read_integer(json, type->size == 8, &number) || number.magnitude > (number.is_negative ? least : most))
        return chb_arena_format(arena, "a whole number from %s%" PRIu64 " to %" PRIu64, least ? "-" : "", least, most);
    store_integer(type, number, storage);
    return NULL;
}

static bool is_text(json_object *json, const char *text) {
    return json_object_is_type(json, json_type_string) && (size_t)json_object_get_string_len(json) == strlen(text) &&
           !strcmp(json_object_get_string(json), text);
}

static const char *real_from_json(const chb_type *type, json_object *json, void *storage) {
    const bool is_number = json_object_is_type(json, json_type_double) || json_object_is_type(json, json_type_int);
    const double number = is_number                    ? json_object_get_double(json)
                          : is_text(json, "Infinity")  ? INFINITY
                          : is_text(json, "-Infinity") ? -INFINITY
                                                       : NAN;
    if (isnan(number) && !is_text(json, "NaN")) return "a number";
    if (type->kind == CHB_KIND_DOUBLE) {
        if (is_number && isinf(number)) return "a number that a double can hold";
        *(double *)storage = number;
    } else {
        if (is_number && isinf((float)number)) return "a number that a float can hold";
        *(float *)storage = (float)number;
    }
    return NULL;
}

static const char *fixed_from_json(json_object *json, chb_fixed *storage) {
    const double limit = -(double)INT32_MIN / CHB_FIXED_ONE;
    double number;
    if (real_from_json(&chb_double_type, json, &number) || !(number >= -limit && number < limit))
        return "a number from -524288 to 524287.9999";
    *storage = chb_fixed_from_double(number);
    return NULL;
}

static bool read_unnamed_enum(const chb_type *type, json_object *json, void *storage) {
    if (!json_object_is_type(json, json_type_string)) return false;
    const char *text = json_object_get_string(json);
    const size_t length = (size_t)json_object_get_string_len(json), name_length = strlen(type->name);
    if (strncmp(text, type->name, name_length) || text[name_length] != '(' || text[length - 1] != ')') return false;
    integer number;
    if (!parse_integer(text + name_length + 1, length - name_length - 2, &number)) return false;
    if (number.magnitude > (uint64_t)INT32_MAX + number.is_negative) return false;
    store_integer(&chb_int32_type, number, storage);
    return true;
}

static const char *enum_from_json(chb_arena *arena, const chb_type *type, json_object *json, void *storage) {
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        if (!is_text(json, type->enumerators[i].name)) continue;
        *(int32_t *)storage = type->enumerators[i].value;
        return NULL;
    }
    if (read_unnamed_enum(type, json, storage)) return NULL;
    enum { MOST_SHOWN = 12 };
    chb_text expected = {.arena = arena};
    chb_text_format(&expected, "a name of %s (", type->name);
    for (uint32_t i = 0; i < type->enumerator_count && i < MOST_SHOWN; i++)
        chb_text_format(&expected, "%s\"%s\"", i ? ", " : "", type->enumerators[i].name);
    chb_text_add(&expected, type->enumerator_count > MOST_SHOWN ? ", ...)" : ")");
    return expected.data;
}

const char *chb_number_from_json(chb_arena *arena, const chb_type *type, json_object *json, void *storage) {
    if (type == &chb_fixed_type) return fixed_from_json(json, storage);
    if (type->kind == CHB_KIND_ENUM) return enum_from_json(arena, type, json, storage);
    if (chb_type_is_real(type)) return real_from_json(type, json, storage);
    if (type->kind != CHB_KIND_BOOL) return integer_from_json(arena, type, json, storage);
    if (!json_object_is_type(json, json_type_boolean)) return "true or false";
    *(bool *)storage = json_object_get_boolean(json);
    return NULL;
}
