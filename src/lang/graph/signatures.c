/* A function's parameters and result as pins. */
#include "lang/angelscript/imports.h"
#include "lang/graph/library.h"

#include <cherub/registry.h>

/* To the comma or bracket that ends one parameter of a declaration. */
static const char *end_of_parameter(const char *at) {
    bool is_in_string = false;
    for (int depth = 0; *at && (is_in_string || depth || (*at != ',' && *at != ')')); at++) {
        is_in_string ^= *at == '"';
        if (!is_in_string) depth += (*at == '(') - (*at == ')');
    }
    return at;
}

/* The standard library has its names and defaults only in its declarations: `const string &in options = ""`. */
static const char *read_declared(chb_arena *arena, const char *start, graph_parameter *parameter) {
    const char *end = end_of_parameter(start), *equals = memchr(start, '=', (size_t)(end - start));
    const char *name_end = equals ? equals - 1 : end, *name = name_end;
    while (name > start && strchr(GRAPH_NAME_CHARACTERS, name[-1])) name--;
    if (equals && !parameter->default_text)
        parameter->default_text = chb_arena_text(arena, equals + 2, (size_t)(end - equals - 2));
    const char *word = chb_arena_text(arena, name, (size_t)(name_end - name));
    if (!parameter->name && name > start + 1 && name[-1] == ' ' && graph_is_name(word)) parameter->name = word;
    return *end ? end + 1 : end;
}

graph_parameters graph_parameters_of(graph_library *library, const chb_function *function, const chb_type *owner) {
    chb_arena *arena = library->arena;
    graph_parameters parameters = {0};
    const char *declared = function->declaration ? strchr(function->declaration, '(') + 1 : NULL;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (!as_parameter_is_written(function, i)) continue;
        const chb_parameter *described = &function->parameters[i];
        graph_parameter parameter = {.name = described->name && *described->name ? described->name : NULL,
                                     .default_text = described->default_text,
                                     .type = graph_settle_type(library, described->type, owner),
                                     .described = described,
                                     .is_out = described->flags & CHB_OUT,
                                     .is_changed = (described->flags & (CHB_IN_OUT | CHB_MAY_BE_INPUT)) == CHB_IN_OUT};
        if (declared && !(function->owner && (function->owner->flags & CHB_TYPE_TEMPLATE)))
            declared = read_declared(arena, declared, &parameter);
        APPEND(arena, parameters, parameter);
    }
    FOR_EACH (i, parameters) {
        const bool is_alone = i == 0 && (parameters.count == 1 || parameters.items[1].name);
        if (!parameters.items[i].name)
            parameters.items[i].name = is_alone ? "value"
                                       : i < 26 ? chb_arena_format(arena, "%c", 'a' + i)
                                                : chb_arena_format(arena, "a%u", i);
    }
    return parameters;
}

const chb_type *graph_result_of(graph_library *library, const chb_function *function, const chb_type *owner) {
    const chb_type *result = function->result.type;
    return result && result->kind != CHB_KIND_VOID ? graph_settle_type(library, result, owner) : NULL;
}

const char *graph_signature_of(graph_library *library, const chb_function *function, const chb_type *owner) {
    chb_text text = {.arena = library->arena};
    chb_text_add(&text, "");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        if (!as_parameter_is_written(function, i) || (parameter->flags & CHB_OUT)) continue;
        const chb_type *type = parameter->type->kind == CHB_KIND_GENERIC
                                   ? parameter->type
                                   : graph_settle_type(library, parameter->type, owner);
        chb_text_format(&text, "%s%s", text.size ? ", " : "", type->name);
    }
    return text.data;
}

static bool gives_anything(const chb_function *function) {
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].flags & CHB_OUT) return true;
    return function->result.type && function->result.type->kind != CHB_KIND_VOID;
}

/* In C, a constant receiver promises nothing: an Entity is unchanged by its destruction. */
bool graph_function_is_pure(const chb_function *function) {
    if (!gives_anything(function)) return false;
    if (function->flags & CHB_FUNCTION_CONSTRUCTOR) return function->owner->kind == CHB_KIND_VALUE;
    if ((function->flags & CHB_FUNCTION_PURE) || chb_metadata_find_attribute(function->metadata, "Pure")) return true;
    return as_method_is_const(function) && !graph_same_text(function->owner->provider, "c");
}

bool graph_function_is_generic(const chb_function *function) {
    return chb_metadata_find_attribute(function->metadata, "Generic");
}

bool graph_can_override(const chb_function *function) {
    return (function->flags & (CHB_FUNCTION_EVENT | CHB_FUNCTION_FINAL)) == CHB_FUNCTION_EVENT;
}

bool graph_is_event(const chb_function *function) { return graph_can_override(function) && !gives_anything(function); }
