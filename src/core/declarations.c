/* Compares a declaration that a host has written, such as "void Hit(const vec3 &in at)", with a function. */
#include "core/engine_state.h"
#include "runtime/freestanding.h"

chb_span chb_span_of(const char *text) { return (chb_span){text, text ? strlen(text) : 0}; }

bool chb_span_is(chb_span span, const char *text) {
    if (!text) return false;
    for (size_t i = 0; i < span.size; i++)
        if (span.text[i] != text[i]) return false;
    return !text[span.size];
}

uint32_t chb_hash_text(uint32_t hash, const char *text) {
    for (; text && *text; text++) hash = (hash ^ (unsigned char)*text) * 16777619u;
    return hash * 16777619u + 1;
}

static bool is_in_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == ':';
}

static const char *find_bracket(const char *declaration) { return memchr(declaration, '(', strlen(declaration)); }

chb_span chb_declared_name(const char *declaration) {
    const char *end = find_bracket(declaration);
    if (!end) return chb_span_of(declaration);
    while (end > declaration && end[-1] == ' ') end--;
    const char *start = end;
    while (start > declaration && is_in_name(start[-1])) start--;
    return (chb_span){start, (size_t)(end - start)};
}

/* A name or one other character, or nothing at the end. What says how a value is passed is left out. */
static chb_span next_token(const char **at) {
    for (;;) {
        while (**at == ' ' || **at == '@' || **at == '&') ++*at;
        chb_span token = {*at, **at != 0};
        while (is_in_name(*token.text) && is_in_name(token.text[token.size])) token.size++;
        *at += token.size;
        if (chb_span_is(token, "int32")) return chb_span_of("int");
        if (chb_span_is(token, "uint32")) return chb_span_of("uint");
        if (!chb_span_is(token, "const")) return token;
    }
}

/* The host may leave out namespaces. */
static bool token_fits(chb_span written, chb_span real) {
    if (written.size > real.size) return false;
    const char *ending = real.text + real.size - written.size;
    return !memcmp(ending, written.text, written.size) && (ending == real.text || ending[-1] == ':');
}

static bool read_type(const char **at, const chb_type *type) {
    if (type && type->kind == CHB_KIND_ARRAY && type->element) {
        const char *shorthand = *at;
        if (read_type(&shorthand, type->element) && chb_span_is(next_token(&shorthand), "[") &&
            chb_span_is(next_token(&shorthand), "]")) {
            *at = shorthand;
            return true;
        }
    }
    const char *name = type ? type->name : "void";
    for (chb_span real; (real = next_token(&name)).size;) {
        const chb_span written = next_token(at);
        if (!written.size || !token_fits(written, real)) return false;
    }
    return true;
}

/* Reads a direction and a name, if there are any, and gives the token after them. */
static chb_span skip_names(const char **at, bool *is_out) {
    chb_span token;
    while (is_in_name(*(token = next_token(at)).text)) *is_out |= chb_span_is(token, "out");
    return token;
}

bool chb_declaration_fits(const char *declaration, const chb_function *function) {
    const char *bracket = find_bracket(declaration), *at = declaration;
    if (!bracket) return true;
    bool is_out = false;
    const bool has_result = chb_declared_name(declaration).text != declaration;
    if (has_result && !(read_type(&at, function->result.type) && chb_span_is(skip_names(&at, &is_out), "(")))
        return false;
    at = bracket + 1;
    uint32_t index = function->flags & CHB_FUNCTION_METHOD ? 1 : 0;
    if (index == function->parameter_count) {
        const chb_span token = next_token(&at);
        return chb_span_is(chb_span_is(token, "void") ? next_token(&at) : token, ")");
    }
    for (; index < function->parameter_count; index++) {
        const chb_parameter *parameter = &function->parameters[index];
        is_out = false;
        if (!read_type(&at, parameter->type)) return false;
        if (!chb_span_is(skip_names(&at, &is_out), index + 1 < function->parameter_count ? "," : ")")) return false;
        if (parameter->flags & CHB_BY_ADDRESS && is_out != !!(parameter->flags & CHB_OUT)) return false;
    }
    return true;
}
