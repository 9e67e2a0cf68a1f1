#include "support/attributes.h"

#include "support/characters.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEXADECIMAL "0123456789abcdefABCDEF"

typedef struct parser {
    chb_arena *arena;
    const char *at, *end;
} parser;

static bool is_quote(char c) { return c == '"' || c == '\''; }

static bool at_end(parser *p) {
    while (p->at < p->end && chb_is_space(*p->at)) p->at++;
    return p->at == p->end;
}

static bool accept(parser *p, char c) {
    if (at_end(p) || *p->at != c) return false;
    p->at++;
    return true;
}

static const char *parse_name(parser *p) {
    if (at_end(p) || !chb_is_name_start(*p->at)) return NULL;
    const char *start = p->at;
    while (p->at < p->end && chb_is_name_character(*p->at)) p->at++;
    return chb_arena_text(p->arena, start, (size_t)(p->at - start));
}

/* Just past the closing quote, or null if there is none. */
static const char *string_end(const char *start, const char *end) {
    for (const char *at = start + 1; at < end; at++) {
        if (*at == *start) return at + 1;
        if (*at == '\\' && at + 1 < end) at++;
    }
    return NULL;
}

/* Of `\x41` or `\101`. It moves `*at` from the backslash to the last digit. */
static char numbered_character(const char **at) {
    const bool is_hexadecimal = (*at)[1] == 'x';
    char digits[4] = {0}, *rest;
    const char *first = *at + 1 + is_hexadecimal;
    const size_t count = strspn(first, HEXADECIMAL), most = is_hexadecimal ? 2 : 3;
    memcpy(digits, first, count < most ? count : most);
    const char character = (char)strtoul(digits, &rest, is_hexadecimal ? 16 : 8);
    *at += is_hexadecimal + (rest - digits);
    return character;
}

static const char *string_content(chb_arena *arena, const char *start, const char *end) {
    char *content = chb_arena_allocate(arena, (size_t)(end - start)), *next = content;
    for (const char *at = start + 1; at < end - 1; at++) {
        char c = *at;
        if (c == '\\' && at[1] && strchr("ntr\\\"'", at[1])) {
            c = *++at;
            c = c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
        } else if (c == '\\' && (strspn(at + 1, "01234567") || (at[1] == 'x' && strspn(at + 2, HEXADECIMAL)))) {
            c = numbered_character(&at);
        }
        *next++ = c;
    }
    return content;
}

static bool read_integer(chb_argument *argument, const char *digits) {
    bool is_hexadecimal = digits[0] == '0' && (digits[1] | 32) == 'x';
    char *rest;
    errno = 0;
    int64_t integer = strtoll(argument->text, &rest, is_hexadecimal ? 16 : 10);
    if (errno || rest[strspn(rest, "uUlL")]) return false;
    argument->integer = integer;
    argument->number = (double)integer;
    return true;
}

static bool read_number(chb_argument *argument) {
    char *rest;
    double number = chb_read_double(argument->text, &rest);
    if (rest == argument->text || rest[(*rest | 32) == 'f'] || !isfinite(number)) return false;
    argument->number = number;
    return true;
}

static chb_argument_kind classify(chb_argument *argument) {
    const char *text = argument->text, *digits = text + (*text == '-' || *text == '+');
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        argument->number = (double)(argument->integer = *text == 't');
        return CHB_ARGUMENT_BOOL;
    }
    if (chb_is_digit(*digits) && read_integer(argument, digits)) return CHB_ARGUMENT_INTEGER;
    if ((chb_is_digit(*digits) || *digits == '.') && read_number(argument)) return CHB_ARGUMENT_NUMBER;
    return CHB_ARGUMENT_WORD;
}

/* A value runs to the next comma or closing bracket that is outside its own brackets and strings. */
static const char *parse_value(parser *p, chb_argument *argument) {
    at_end(p);
    const char *start = p->at;
    uint32_t depth = 0;
    while (p->at < p->end) {
        char c = *p->at;
        bool closes = c == ')' || c == ']' || c == '}';
        if (depth == 0 && (closes || c == ',')) break;
        if (closes) depth--;
        if (c == '(' || c == '[' || c == '{') depth++;
        p->at = is_quote(c) ? string_end(p->at, p->end) : p->at + 1;
        if (!p->at) return "a string has no closing quote";
    }
    if (depth) return "a bracket is not closed";
    const char *end = p->at;
    while (end > start && chb_is_space(end[-1])) end--;
    if (end == start) return "a value is missing";
    if (is_quote(*start) && string_end(start, end) == end) {
        argument->kind = CHB_ARGUMENT_STRING;
        argument->text = string_content(p->arena, start, end);
    } else {
        argument->text = chb_arena_text(p->arena, start, (size_t)(end - start));
        argument->kind = classify(argument);
    }
    return NULL;
}

static const char *parse_argument(parser *p, chb_argument *argument) {
    const char *start = p->at, *name = parse_name(p);
    if (name && accept(p, '=') && (p->at == p->end || *p->at != '='))
        argument->name = name;
    else
        p->at = start;
    return parse_value(p, argument);
}

static const char *parse_attribute(parser *p, chb_attribute *attribute) {
    attribute->name = parse_name(p);
    if (!attribute->name) return "an attribute must start with a name";
    LIST(chb_argument) arguments = {0};
    if (accept(p, '=')) {
        APPEND(p->arena, arguments, (chb_argument){0});
        const char *fault = parse_value(p, &arguments.items[0]);
        if (fault) return fault;
    } else if (accept(p, '(') && !accept(p, ')')) {
        do {
            APPEND(p->arena, arguments, (chb_argument){0});
            const char *fault = parse_argument(p, &arguments.items[arguments.count - 1]);
            if (fault) return fault;
        } while (accept(p, ','));
        if (!accept(p, ')')) return "expected ')' after the arguments";
    }
    attribute->arguments = arguments.items;
    attribute->argument_count = arguments.count;
    return NULL;
}

const char *chb_attributes_parse(chb_arena *arena, chb_bytes text, chb_attribute_list *list) {
    if (text.size == 0) return NULL;
    parser p = {arena, text.data, text.data + text.size};
    while (!at_end(&p)) {
        chb_attribute attribute = {0};
        const char *fault = parse_attribute(&p, &attribute);
        if (fault) return fault;
        if (!accept(&p, ',') && !at_end(&p)) return "expected ',' between attributes";
        APPEND(arena, *list, attribute);
    }
    return NULL;
}

const chb_attribute *chb_attributes_find(const chb_attribute *attributes, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(attributes[i].name, name) == 0) return &attributes[i];
    return NULL;
}

const char *chb_attribute_text(const chb_metadata *metadata, const char *name) {
    const chb_attribute *attribute =
        metadata ? chb_attributes_find(metadata->attributes, metadata->attribute_count, name) : NULL;
    return attribute && attribute->argument_count ? attribute->arguments[0].text : NULL;
}
