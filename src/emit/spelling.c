#include "emit/spelling.h"

#include "support/integers.h"

#include <cherub/string.h>

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What every C11 compiler must accept. */
enum { LONGEST_LITERAL = 4095 };

static const struct {
    const char *c_type, *slot_member;
} numbers[] = {
    [CHB_KIND_BOOL] = {"bool", "boolean"},   [CHB_KIND_INT8] = {"int8_t", "i8"},
    [CHB_KIND_INT16] = {"int16_t", "i16"},   [CHB_KIND_INT32] = {"int32_t", "i32"},
    [CHB_KIND_INT64] = {"int64_t", "i64"},   [CHB_KIND_UINT8] = {"uint8_t", "u8"},
    [CHB_KIND_UINT16] = {"uint16_t", "u16"}, [CHB_KIND_UINT32] = {"uint32_t", "u32"},
    [CHB_KIND_UINT64] = {"uint64_t", "u64"}, [CHB_KIND_ENUM] = {"int32_t", "i32"},
    [CHB_KIND_FLOAT] = {"float", "f32"},     [CHB_KIND_DOUBLE] = {"double", "f64"},
};

const char *emit_c_type(const chb_type *type) {
    if (!type || type->kind == CHB_KIND_VOID || type->kind == CHB_KIND_GENERIC) return "void";
    if (chb_type_is_number(type)) return numbers[type->kind].c_type;
    if (chb_type_is_object(type)) return "chb_object *";
    if (type->kind == CHB_KIND_VALUE) return type->c_name;
    return type == &chb_type_type ? "const chb_type *" : "const chb_function *";
}

const char *emit_declaration(chb_arena *arena, const char *c_type, const char *name) {
    return chb_arena_format(arena, "%s%s%s", c_type, c_type[strlen(c_type) - 1] == '*' ? "" : " ", name);
}

const char *emit_pointer_to(chb_arena *arena, const char *c_type) { return emit_declaration(arena, c_type, "*"); }

const char *emit_c_parameter_type(chb_arena *arena, const chb_parameter *parameter) {
    const char *c_type = emit_c_type(parameter->type);
    return parameter->flags & CHB_BY_ADDRESS ? emit_pointer_to(arena, c_type) : c_type;
}

const char *emit_slot_member(const chb_parameter *parameter) {
    const chb_type *type = parameter->type;
    if (parameter->flags & CHB_BY_ADDRESS || type->kind == CHB_KIND_VALUE) return "address";
    if (chb_type_is_number(type)) return numbers[type->kind].slot_member;
    if (type->kind == CHB_KIND_DESCRIPTOR) return type == &chb_type_type ? "type" : "function";
    return "object";
}

/* The integer `bits` wrapped to `type`, and extended to 64 bits again. */
static uint64_t wrap(const chb_type *type, uint64_t bits) {
    switch (type->kind) {
    case CHB_KIND_BOOL: return bits != 0;
    case CHB_KIND_INT8: return (uint64_t)(int8_t)bits;
    case CHB_KIND_INT16: return (uint64_t)(int16_t)bits;
    case CHB_KIND_INT32:
    case CHB_KIND_ENUM: return (uint64_t)(int32_t)bits;
    case CHB_KIND_UINT8: return (uint8_t)bits;
    case CHB_KIND_UINT16: return (uint16_t)bits;
    case CHB_KIND_UINT32: return (uint32_t)bits;
    default: return bits;
    }
}

static const char *integer(chb_arena *arena, const chb_type *type, uint64_t bits) {
    int64_t value = (int64_t)bits;
    switch (type->kind) {
    case CHB_KIND_BOOL: return bits ? "true" : "false";
    case CHB_KIND_UINT32: return chb_arena_format(arena, "%" PRIu64 "u", bits);
    case CHB_KIND_UINT64: return chb_arena_format(arena, "UINT64_C(%" PRIu64 ")", bits);
    case CHB_KIND_INT64:
        if (value == INT64_MIN) return "INT64_MIN";
        return chb_arena_format(arena, "%sINT64_C(%" PRIu64 ")", value < 0 ? "-" : "", value < 0 ? 0 - bits : bits);
    default: return value == INT32_MIN ? "INT32_MIN" : chb_arena_format(arena, "%" PRId64, value);
    }
}

/* A short decimal that reads back as exactly `value`. */
static const char *finite_real(chb_arena *arena, double value, bool is_float) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), outer = uselocale(plain);
    char digits[64];
    for (int precision = is_float ? 6 : 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == value) break;
    }
    uselocale(outer);
    freelocale(plain);
    return chb_arena_format(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_float ? "f" : "");
}

static double real_from_bits(uint64_t bits, bool is_float) {
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return is_float ? narrow.value : wide.value;
}

const char *emit_number(chb_arena *arena, const chb_type *type, uint64_t bits) {
    if (!chb_type_is_real(type)) return integer(arena, type, wrap(type, bits));
    bool is_float = type->kind == CHB_KIND_FLOAT;
    double value = real_from_bits(bits, is_float);
    if (isfinite(value)) return finite_real(arena, value, is_float);
    if (is_float) return chb_arena_format(arena, "chb_f32_of_bits(0x%" PRIx32 "u)", (uint32_t)bits);
    return chb_arena_format(arena, "chb_f64_of_bits(UINT64_C(0x%" PRIx64 "))", bits);
}

const char *emit_stored_number(chb_arena *arena, const chb_type *type, const void *value) {
    uint64_t bits = chb_stored_bits(value, type->kind == CHB_KIND_ENUM ? sizeof(int32_t) : type->size);
    double real = chb_type_is_real(type) ? real_from_bits(bits, type->kind == CHB_KIND_FLOAT) : 0;
    if (isfinite(real)) return emit_number(arena, type, bits);
    return isnan(real) ? "CHB_NAN" : real > 0 ? "CHB_INFINITY" : "-CHB_INFINITY";
}

/* An octal escape has at most three digits, so it never swallows the next character. */
static void add_escaped(chb_text *text, unsigned char byte, unsigned char quote) {
    bool could_start_trigraph = byte == '?' && text->data[text->size - 1] == '?';
    if (byte == '\n' || byte == '\t')
        chb_text_add(text, byte == '\n' ? "\\n" : "\\t");
    else if (byte < ' ' || byte > '~')
        chb_text_format(text, "\\%03o", byte);
    else if (byte == quote || byte == '\\' || could_start_trigraph)
        chb_text_format(text, "\\%c", byte);
    else
        chb_text_add_bytes(text, &byte, 1);
}

static const char *character_array(chb_arena *arena, chb_bytes bytes) {
    chb_text text = {.arena = arena};
    chb_text_add(&text, "(const char[]){");
    for (size_t i = 0; i < bytes.size; i++) {
        chb_text_add(&text, i % 16 ? " '" : "\n    '");
        add_escaped(&text, (unsigned char)bytes.data[i], '\'');
        chb_text_add(&text, "',");
    }
    chb_text_add(&text, " 0}");
    return text.data;
}

const char *emit_string_literal(chb_arena *arena, chb_bytes bytes) {
    if (bytes.size > LONGEST_LITERAL) return character_array(arena, bytes);
    chb_text text = {.arena = arena};
    chb_text_add(&text, "\"");
    for (size_t i = 0; i < bytes.size; i++) add_escaped(&text, (unsigned char)bytes.data[i], '"');
    chb_text_add(&text, "\"");
    return text.data;
}

const char *emit_quoted(chb_arena *arena, const char *text) {
    return emit_string_literal(arena, (chb_bytes){text, strlen(text)});
}

const char *emit_string_initialiser(chb_arena *arena, chb_bytes bytes) {
    const char *literal = emit_string_literal(arena, bytes);
    if (bytes.size > LONGEST_LITERAL)
        return chb_arena_format(arena, "{.as.remote = {.start.text = %s, .length = %zu, .form = CHB_STRING_CONSTANT}}",
                                literal, bytes.size);
    return chb_arena_format(arena, "CHB_STRING_%sLITERAL(%s)", bytes.size <= CHB_STRING_SHORT_MAX ? "SHORT_" : "",
                            literal);
}

const char *emit_comment_text(chb_arena *arena, const char *text) {
    char *safe = chb_arena_text(arena, text, strlen(text));
    for (char *at = safe; *at; at++)
        if (*at < ' ' || *at > '~' || *at == '*' || (*at == '?' && at[1] == '?')) *at = '_';
    return safe;
}
