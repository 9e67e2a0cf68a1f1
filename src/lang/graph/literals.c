/* From the values in a file to AngelScript. No text of the file's reaches a script but through here, or as a name. */
#include "lang/angelscript/imports.h"
#include "lang/graph/model.h"
#include "state/numbers.h"
#include "support/attributes.h"

#include <cherub/fixed.h>
#include <cherub/registry.h>
#include <cherub/string.h>
#include <cherub/vector.h>

#include <inttypes.h>
#include <stdlib.h>

const char *graph_spell_string(chb_arena *arena, chb_bytes text) {
    chb_text out = {.arena = arena};
    chb_text_add(&out, "\"");
    for (const char *at = text.data; at < text.data + text.size; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n')
            chb_text_format(&out, "\\%c", *at == '\n' ? 'n' : *at);
        else if ((unsigned char)*at < ' ')
            chb_text_format(&out, "\\u%04x", (unsigned)*at);
        else
            chb_text_add_bytes(&out, at, 1);
    }
    chb_text_add(&out, "\"");
    return out.data;
}

bool graph_is_json_number(json_object *value) {
    return json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
}

static const char *spell_real(chb_arena *arena, const chb_type *type, json_object *value, const chb_slot *stored) {
    if (!graph_is_json_number(value))
        return type == &chb_float_type ? chb_arena_format(arena, "fpFromIEEE(uint(%" PRIu32 "))", stored->u32)
                                       : chb_arena_format(arena, "fpFromIEEE(uint64(%" PRIu64 "))", stored->u64);
    const char *text = json_object_get_double(value) == 0 ? "0" : json_object_get_string(value);
    const int digits = (int)strcspn(text, "eE");
    if (type == &chb_fixed_type)
        return chb_arena_format(arena, "fixed(%.*s%s%s)", digits, text, strchr(text, '.') ? "" : ".0", text + digits);
    return chb_arena_format(arena, "%.*s%s%s%s", digits, text, strchr(text, '.') ? "" : ".0", text + digits,
                            type == &chb_float_type ? "f" : "");
}

static const char *spell_number(chb_arena *arena, const chb_type *type, json_object *value) {
    chb_slot stored = {0};
    if (chb_number_from_json(arena, type, value, &stored)) return NULL;
    if (!chb_type_is_integer(type)) return spell_real(arena, type, value, &stored);
    /* The least of a type has no literal. */
    const int64_t wide = type == &chb_int64_type ? stored.i64 : type == &chb_int32_type ? stored.i32 : 0;
    if (wide <= INT32_MIN) return chb_arena_format(arena, "(-%s(%" PRId64 ") - 1)", type->name, -(wide + 1));
    const chb_number_text written = chb_number_to_text(type, &stored);
    return type == &chb_int32_type ? chb_arena_format(arena, "%s", written.text)
                                   : chb_arena_format(arena, "%s(%s)", type->name, written.text);
}

/* An enum that is known only by its name, as when a class is first declared, takes any word. */
static const char *spell_enumerator(graph_library *library, const chb_type *type, const char *name) {
    bool is_known = !type->enumerator_count && graph_is_name(name);
    for (uint32_t i = 0; i < type->enumerator_count; i++) is_known |= graph_same_text(type->enumerators[i].name, name);
    return is_known ? as_qualify(library->arena, graph_spell_type(library, type), as_spell_name(library->arena, name))
                    : NULL;
}

static const chb_function *list_constructor(const chb_type *type) {
    for (uint32_t i = 0; type->kind == CHB_KIND_VALUE && type->field_count > 1 && i < type->function_count; i++) {
        const chb_function *function = type->functions[i];
        bool fits = (function->flags & CHB_FUNCTION_CONSTRUCTOR) && function->parameter_count == type->field_count;
        for (uint32_t j = 0; fits && j < function->parameter_count; j++)
            fits = graph_is_number(function->parameters[j].type) || function->parameters[j].type == &chb_fixed_type;
        if (fits) return function;
    }
    return NULL;
}

uint32_t graph_vector_size(const chb_type *type) { return list_constructor(type) ? type->field_count : 0; }

static const char *spell_vector(const graph_class *graph, const chb_type *type, json_object *list) {
    const chb_function *constructor = list_constructor(type);
    if (chb_json_length(list) != constructor->parameter_count) return NULL;
    chb_text text = {.arena = graph->arena};
    for (uint32_t i = 0; i < constructor->parameter_count; i++) {
        const char *fault, *item = graph_spell_value(graph, constructor->parameters[i].type,
                                                     json_object_array_get_idx(list, i), &fault);
        if (!item) return NULL;
        chb_text_format(&text, "%s%s", i ? ", " : "", item);
    }
    return chb_arena_format(graph->arena, "%s(%s)", graph_spell_type(graph->library, type), text.data);
}

/* "#rrggbb" or "#rrggbbaa", as in a scene. */
static const char *spell_color(graph_library *library, const chb_type *type, const char *text) {
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if (!graph_same_text(type->c_name, "chb_color") || (digits != 6 && digits != 8) || text[digits + 1]) return NULL;
    const unsigned long read = strtoul(text + 1, NULL, 16), bits = digits == 6 ? read << 8 | 255 : read;
    return chb_arena_format(library->arena, "%s(%lu, %lu, %lu, %lu)", graph_spell_type(library, type), bits >> 24,
                            bits >> 16 & 255, bits >> 8 & 255, bits & 255);
}

static const char *spell_items(const graph_class *graph, const chb_type *type, json_object *list, const char **fault) {
    chb_text text = {.arena = graph->arena};
    chb_text_format(&text, "%s = {", graph_spell_type(graph->library, type));
    for (uint32_t i = 0; i < chb_json_length(list); i++) {
        const char *item = graph_spell_value(graph, type->element, json_object_array_get_idx(list, i), fault);
        if (!item) return NULL;
        chb_text_format(&text, "%s%s", i ? ", " : "",
                        type->element->kind == CHB_KIND_ARRAY && *item != 'n' ? strchr(item, '{') : item);
    }
    chb_text_add(&text, "}");
    return text.data;
}

static bool has_signature(graph_library *library, const chb_function *function, const chb_function *wanted) {
    const chb_type *result = graph_result_of(library, function, NULL),
                   *wanted_result = graph_result_of(library, wanted, NULL);
    return (result && wanted_result ? graph_same_type(library, result, wanted_result) : result == wanted_result) &&
           graph_same_text(graph_signature_of(library, function, NULL), graph_signature_of(library, wanted, NULL));
}

/* The name of a function or event of the class. */
static const char *spell_delegate(const graph_class *graph, const chb_type *type, const char *name) {
    const graph_member *member =
        type->signature ? graph_find_member(graph_scope_of(graph->library, graph->type), name) : NULL;
    for (uint32_t i = 0; member && i < member->functions.count; i++)
        if (has_signature(graph->library, member->functions.items[i], type->signature))
            return chb_arena_format(graph->arena, "%s(this.%s)", graph_spell_type(graph->library, type), member->name);
    return NULL;
}

static const char *spell_class(graph_library *library, const chb_type *type, const char *name) {
    const chb_type *named = graph_find_type(library, name, name);
    if (!named || (named->kind != CHB_KIND_CLASS && named->kind != CHB_KIND_INTERFACE)) return NULL;
    return chb_arena_format(library->arena, "%s(\"%s\")", graph_spell_type(library, type), named->name);
}

const chb_type *graph_required_class(graph_library *library, const graph_property *property, const char *attribute) {
    return graph_find_type(library, property ? chb_attribute_text(property->metadata, attribute) : NULL, NULL);
}

const char *graph_class_misfit(graph_library *library, json_object *value, const chb_type *required) {
    for (uint32_t i = 0; required && i < chb_json_length(value); i++) {
        const char *misfit = graph_class_misfit(library, json_object_array_get_idx(value, i), required);
        if (misfit) return misfit;
    }
    if (!required || !json_object_is_type(value, json_type_string)) return NULL;
    const chb_type *named = graph_find_type(library, json_object_get_string(value), json_object_get_string(value));
    if (!named) return NULL;
    if (!graph_is_a(library, named, required))
        return chb_arena_format(library->arena, "%s does not extend %s", named->name, required->name);
    const bool is_abstract = named->kind == CHB_KIND_INTERFACE || named->flags & CHB_TYPE_ABSTRACT;
    return is_abstract ? chb_arena_format(library->arena, "%s is abstract", named->name) : NULL;
}

static const char *spell_text(const graph_class *graph, const chb_type *type, json_object *value) {
    const char *text = json_object_get_string(value);
    if (type == &chb_string_type)
        return graph_spell_string(graph->arena, (chb_bytes){text, (size_t)json_object_get_string_len(value)});
    if (graph_refers_to_class(type)) return spell_class(graph->library, type, text);
    if (type->kind == CHB_KIND_ENUM) return spell_enumerator(graph->library, type, text);
    return type->kind == CHB_KIND_DELEGATE ? spell_delegate(graph, type, text)
                                           : spell_color(graph->library, type, text);
}

static const char *spell_single(const graph_class *graph, const chb_type *type, json_object *value) {
    if (graph_is_number(type) || (type == &chb_fixed_type && value)) return spell_number(graph->arena, type, value);
    if (json_object_is_type(value, json_type_string)) return spell_text(graph, type, value);
    if (!value)
        return chb_type_is_number(type) || graph_is_container(type) ? NULL : graph_spell_zero(graph->library, type);
    if (type == &chb_bool_type) return json_object_is_type(value, json_type_boolean) ? chb_json_describe(value) : NULL;
    return graph_vector_size(type) ? spell_vector(graph, type, value) : NULL;
}

const char *graph_spell_value(const graph_class *graph, const chb_type *type, json_object *value, const char **fault) {
    if (type->kind == CHB_KIND_ARRAY && json_object_is_type(value, json_type_array))
        return spell_items(graph, type, value, fault);
    const char *text = spell_single(graph, type, value);
    if (!text)
        *fault = chb_arena_format(graph->arena,
                                  type->kind == CHB_KIND_DELEGATE ? "%s is no function of this class that fits %s"
                                  : graph_refers_to_class(type)   ? "%s names no class, as a %s must"
                                                                  : "%s is no value of the type %s",
                                  chb_json_quote(graph->arena, value), type->name);
    return text;
}

const char *graph_spell_zero(graph_library *library, const chb_type *type) {
    if (type == &chb_bool_type) return "false";
    if (type == &chb_int32_type) return "0";
    if (type == &chb_float_type) return "0.0f";
    if (type == &chb_string_type) return "\"\"";
    if (type->kind == CHB_KIND_ENUM && type->enumerator_count)
        return spell_enumerator(library, type, type->enumerators[0].name);
    if (chb_type_is_object(type) && !graph_is_container(type)) return "null";
    return chb_arena_format(library->arena, "%s(%s)", graph_spell_type(library, type),
                            chb_type_is_number(type) || type == &chb_fixed_type ? "0" : "");
}

const chb_type *graph_type_of_value(graph_library *library, json_object *value) {
    const bool is_fixed = library->scalar == &chb_fixed_type;
    const int64_t integer = json_object_get_int64(value);
    switch (json_object_get_type(value)) {
    case json_type_boolean: return &chb_bool_type;
    case json_type_int: return integer == (int32_t)integer ? &chb_int32_type : &chb_int64_type;
    case json_type_double: return library->scalar;
    case json_type_string: return &chb_string_type;
    case json_type_array:
        return chb_json_length(value) == 3   ? library->vector
               : chb_json_length(value) != 2 ? NULL
               : is_fixed                    ? &chb_fixed2_type
                                             : &chb_vec2_type;
    default: return NULL;
    }
}
