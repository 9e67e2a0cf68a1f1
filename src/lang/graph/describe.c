/* Descriptors for a graph's own class, so that nodes find its members as they find any other's. */
#include "lang/angelscript/imports.h"
#include "lang/graph/model.h"
#include "support/attributes.h"

#include <cherub/registry.h>

enum { MAX_ANCESTORS = 256 };

static void add_attribute(chb_arena *arena, chb_attribute_list *list, const char *name, const char *text) {
    const chb_argument argument = {.kind = CHB_ARGUMENT_STRING, .text = text};
    if (text) APPEND(arena, *list, (chb_attribute){name, chb_arena_copy(arena, &argument, sizeof argument), 1});
}

/* A node's `id` is its own, so a custom event has its Id as `memberId`. */
static const char *list_attributes(chb_arena *arena, json_object *json, chb_attribute_list *list) {
    const char *text = chb_json_text(json, "attributes");
    add_attribute(arena, list, "Id", chb_json_text(json, chb_json_get(json, "kind") ? "memberId" : "id"));
    add_attribute(arena, list, "Template", chb_json_text(json, "template"));
    if (graph_flag(json, "pure")) APPEND(arena, *list, (chb_attribute){.name = "Pure"});
    return text && text[strspn(text, " ")] ? chb_attributes_parse(arena, (chb_bytes){text, strlen(text)}, list) : NULL;
}

static bool spell_argument(chb_text *text, const chb_argument *argument) {
    if (argument->name) chb_text_format(text, "%s = ", argument->name);
    const bool is_string = argument->kind == CHB_ARGUMENT_STRING;
    chb_text_add(text, is_string ? graph_spell_string(text->arena, (chb_bytes){argument->text, strlen(argument->text)})
                                 : argument->text);
    return is_string || !argument->text[strspn(argument->text, GRAPH_NAME_CHARACTERS ":.+- ")];
}

const char *graph_spell_attributes(chb_arena *arena, json_object *json, const char **fault) {
    chb_attribute_list list = {0};
    if ((*fault = list_attributes(arena, json, &list))) return NULL;
    chb_text text = {.arena = arena};
    FOR_EACH (i, list) {
        const chb_attribute *attribute = &list.items[i];
        chb_text_format(&text, "%s%s", i ? ", " : "[", attribute->name);
        for (uint32_t j = 0; j < attribute->argument_count; j++) {
            chb_text_add(&text, j ? ", " : "(");
            if (!spell_argument(&text, &attribute->arguments[j]))
                return *fault = "an argument must be a number, a string or a name", NULL;
        }
        if (attribute->argument_count) chb_text_add(&text, ")");
    }
    chb_text_add(&text, list.count ? "] " : "");
    return text.data;
}

static const chb_metadata *describe_metadata(graph_class *graph, const char *list, json_object *json) {
    const char *fault;
    if (!graph_spell_attributes(graph->arena, json, &fault))
        graph_blame_declaration(graph, list, json, "its attributes are faulty: %s", fault);
    chb_attribute_list attributes = {0};
    list_attributes(graph->arena, json, &attributes);
    const chb_attribute *id = chb_attributes_find(attributes.items, attributes.count, "Id");
    const chb_metadata metadata = {id && id->argument_count ? id->arguments[0].text : NULL,
                                   chb_json_text(json, "description"), graph_place_of(graph, json), attributes.items,
                                   attributes.count};
    return chb_arena_copy(graph->arena, &metadata, sizeof metadata);
}

static void forget_faults(graph_class *graph) {
    uint32_t kept = 0;
    FOR_EACH (i, graph->faults)
        if (graph->faults.items[i].severity != CHB_SEVERITY_ERROR) graph->faults.items[kept++] = graph->faults.items[i];
    graph->faults.count = kept;
    FOR_EACH (i, graph->bodies)
        FOR_EACH (j, graph->bodies.items[i]->nodes) graph->bodies.items[i]->nodes.items[j]->is = (graph_meaning){0};
}

void graph_describe_class(graph_library *library, graph_class *graph) {
    forget_faults(graph);
    graph->library = library;
    graph->declarations = (chb_map){0};
    graph->type = NEW(graph->arena, chb_type);
    *graph->type = (chb_type){.kind = CHB_KIND_CLASS,
                              .name = graph->name,
                              .provider = GRAPH_PROVIDER,
                              .flags = (graph_flag(graph->json, "abstract") ? CHB_TYPE_ABSTRACT : 0u) |
                                       (graph_flag(graph->json, "final") ? CHB_TYPE_FINAL : 0u),
                              .metadata = describe_metadata(graph, NULL, graph->json)};
}

const char *graph_parent_obstacle(const graph_class *graph, const chb_type *parent) {
    if (!parent) return "does not exist";
    if (parent->kind != CHB_KIND_CLASS) return "is not a class";
    if (parent->flags & CHB_TYPE_FINAL)
        return graph_same_text(parent->provider, "c") ? "is not Blueprintable" : "is final";
    uint32_t count = 0;
    for (; parent && count < MAX_ANCESTORS; parent = graph_parent_of(graph->library, parent), count++)
        if (parent == graph->type) return "extends this class";
    return parent ? "has too many ancestors" : NULL;
}

void graph_describe_parent(graph_class *graph) {
    const char *name = chb_json_text(graph->json, "parent");
    const chb_type *parent = graph_find_type(graph->library, name, chb_json_text(graph->json, "parentId"));
    const char *obstacle = name ? graph_parent_obstacle(graph, parent) : NULL;
    if (obstacle) graph_blame_declaration(graph, NULL, graph->json, "the parent '%s' %s", name, obstacle);
    if (name && !obstacle) graph->type->parent = parent;
    LIST(chb_implementation) interfaces = {0};
    GRAPH_EACH(item, graph->json, "interfaces") {
        const chb_type *type = graph_find_type(graph->library, json_object_get_string(item), NULL);
        if (type && type->kind == CHB_KIND_INTERFACE)
            APPEND(graph->arena, interfaces, (chb_implementation){.interface_type = type});
        else
            graph_blame_declaration(graph, NULL, graph->json, "there is no interface '%s'",
                                    json_object_get_string(item));
    }
    graph->type->interfaces = interfaces.items;
    graph->type->interface_count = interfaces.count;
}

/* `taken` holds the names of its siblings. */
static bool claim_name(graph_class *graph, const char *list, json_object *owner, json_object *json, chb_map *taken) {
    const char *name = chb_json_text(json, "name");
    if (!graph_is_name(name))
        return graph_blame_declaration(graph, list, owner,
                                       "'%s' cannot be a name: use letters, digits and _, and no word of AngelScript's",
                                       name ? name : "");
    if (chb_map_get_text(taken, name))
        return graph_blame_declaration(graph, list, owner, "the name '%s' is used twice", name);
    chb_map_set_text(graph->arena, taken, name, name);
    return true;
}

const chb_parameter *graph_describe_value(graph_class *graph, const char *list, json_object *owner, json_object *json,
                                          chb_map *taken) {
    if (!claim_name(graph, list, owner, json, taken)) return NULL;
    const char *name = chb_json_text(json, "name"), *type_name = chb_json_text(json, "type"), *fault = NULL;
    chb_parameter value = {.name = name, .type = graph_find_type(graph->library, type_name, NULL)};
    json_object *given = chb_json_get(json, "default");
    if (!value.type)
        fault = type_name ? graph_missing_type(graph->library, type_name) : "it needs a \"type\"";
    else if (given && value.type->kind == CHB_KIND_DELEGATE)
        fault = "a delegate can have no default";
    else if (given)
        value.default_text = graph_spell_value(graph, value.type, given, &fault);
    if (fault) graph_blame_declaration(graph, list, owner, "'%s': %s", name, fault);
    if (!value.type) return NULL;
    value.flags = chb_type_is_object(value.type) ? CHB_HANDLE : 0;
    return chb_arena_copy(graph->arena, &value, sizeof value);
}

static void describe_variables(graph_class *graph, chb_map *taken) {
    chb_field *fields = NEW_ARRAY(graph->arena, chb_field, chb_json_length(chb_json_get(graph->json, "variables")));
    graph->type->fields = fields;
    GRAPH_EACH(json, graph->json, "variables") {
        const chb_parameter *value = graph_describe_value(graph, "variables", json, json, taken);
        if (!value) continue;
        fields[graph->type->field_count++] = (chb_field){.name = value->name,
                                                         .owner = graph->type,
                                                         .type = value->type,
                                                         .flags = graph_is_container(value->type) ? 0 : value->flags,
                                                         .metadata = describe_metadata(graph, "variables", json)};
        chb_map_set_pointer(graph->arena, &graph->declarations, json, value);
    }
}

/* One result is returned, and several are &out. */
static const chb_function *describe_function(graph_class *graph, const char *list, json_object *json, chb_map *taken) {
    if (!claim_name(graph, list, json, json, taken)) return NULL;
    const uint32_t result_count = chb_json_length(chb_json_get(json, "results"));
    if (chb_json_length(chb_json_get(json, "parameters")) + (result_count > 1 ? result_count : 0) > AS_MAX_PARAMETERS) {
        graph_blame_declaration(graph, list, json, "it may have at most %d parameters and results", AS_MAX_PARAMETERS);
        return NULL;
    }
    chb_function *function = NEW(graph->arena, chb_function);
    LIST(chb_parameter) parameters = {0};
    chb_map names = {0};
    APPEND(graph->arena, parameters, (chb_parameter){.name = "this", .type = graph->type});
    GRAPH_EACH(item, json, "parameters") {
        const chb_parameter *value = graph_describe_value(graph, list, json, item, &names);
        if (value) APPEND(graph->arena, parameters, *value);
    }
    GRAPH_EACH(item, json, "results") {
        const chb_parameter *value = graph_describe_value(graph, list, json, item, &names);
        if (value && result_count == 1) function->result = *value;
        if (value && result_count > 1)
            APPEND(graph->arena, parameters,
                   (chb_parameter){value->name, value->type, value->flags | CHB_OUT | CHB_BY_ADDRESS, NULL});
    }
    function->name = chb_json_text(json, "name");
    function->owner = graph->type;
    function->flags = CHB_FUNCTION_METHOD | CHB_FUNCTION_EVENT;
    function->parameters = parameters.items;
    function->parameter_count = parameters.count;
    function->metadata = describe_metadata(graph, list, json);
    chb_map_set_pointer(graph->arena, &graph->declarations, json, function);
    return function;
}

static const chb_function *describe_constructor(const graph_class *graph) {
    const chb_function constructor = {.name = graph->name,
                                      .owner = graph->type,
                                      .flags = CHB_FUNCTION_CONSTRUCTOR,
                                      .result = {.type = graph->type, .flags = CHB_HANDLE | CHB_OWNED}};
    return chb_arena_copy(graph->arena, &constructor, sizeof constructor);
}

void graph_describe_members(graph_class *graph) {
    chb_map taken = {0};
    chb_map_set_text(graph->arena, &taken, graph->name, graph->name);
    describe_variables(graph, &taken);
    graph_overloads functions = {0};
    if (!(graph->type->flags & CHB_TYPE_ABSTRACT)) APPEND(graph->arena, functions, describe_constructor(graph));
    GRAPH_EACH(json, graph->json, "nodes") {
        const bool declares = graph_same_text(chb_json_text(json, "kind"), "customEvent");
        const chb_function *event = declares ? describe_function(graph, "nodes", json, &taken) : NULL;
        if (event) APPEND(graph->arena, functions, event);
    }
    GRAPH_EACH(json, graph->json, "functions") {
        const chb_function *function =
            graph_flag(json, "override") ? NULL : describe_function(graph, "functions", json, &taken);
        if (function) APPEND(graph->arena, functions, function);
    }
    graph->type->functions = functions.items;
    graph->type->function_count = functions.count;
}
