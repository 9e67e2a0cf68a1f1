/* A graph's nodes with their pins, its faults and its script. */
#include "editor/graph_view.h"
#include "state/catalogue.h"
#include "state/json_build.h"

#include <cherub/vector.h>

static const char *family_of(const chb_type *type) {
    while (type->kind == CHB_KIND_ARRAY) type = type->element;
    if (type->kind == CHB_KIND_GENERIC) return "any";
    if (type == &chb_bool_type) return "bool";
    if (type->kind == CHB_KIND_ENUM) return "enum";
    if (chb_type_is_real(type) || type == &chb_fixed_type) return "real";
    if (chb_type_is_integer(type)) return "integer";
    if (type == &chb_string_type) return "string";
    if (chb_type_is_vector(type)) return "vector";
    if (type->kind == CHB_KIND_VALUE) return graph_is_entity(type) ? "entity" : "struct";
    return type->kind == CHB_KIND_DELEGATE ? "delegate" : "object";
}

static const char *control_of(const chb_type *type) {
    if (type == &chb_bool_type) return "bool";
    if (type->kind == CHB_KIND_ENUM || type->signature || graph_refers_to_class(type)) return "choice";
    if (chb_type_is_real(type) || type == &chb_fixed_type) return "number";
    if (chb_type_is_integer(type)) return "integer";
    return type == &chb_string_type ? "text" : graph_vector_size(type) ? "vector" : NULL;
}

static void add_option(const graph_class *graph, const chb_type *type, const chb_type *extends, const char *name,
                       json_object *options) {
    const char *fault;
    json_object *option = json_object_new_string(name);
    if (graph_spell_value(graph, type, option, &fault) && !graph_class_misfit(graph->library, option, extends))
        json_object_array_add(options, option);
    else
        json_object_put(option);
}

static void add_options(const graph_class *graph, const chb_type *type, const chb_type *extends, json_object *options) {
    const graph_scope *own = graph_scope_of(graph->library, graph->type);
    const graph_types types = graph->library->types;
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        json_object_array_add(options, json_object_new_string(type->enumerators[i].name));
    for (uint32_t i = 0; type->signature && i < own->members.count; i++)
        add_option(graph, type, NULL, own->members.items[i]->name, options);
    for (uint32_t i = 0; graph_refers_to_class(type) && i < types.count; i++)
        add_option(graph, type, extends, types.items[i]->name, options);
}

static json_object *describe_type(const graph_class *graph, const chb_type *type, const chb_type *extends,
                                  bool is_editable) {
    json_object *json = json_object_new_object();
    const char *control = type && is_editable ? control_of(type) : NULL;
    chb_json_add_text(json, "type", !type ? "exec" : type->kind == CHB_KIND_GENERIC ? "any" : type->name);
    chb_json_add_text(json, "family", type ? family_of(type) : "exec");
    chb_json_add_optional_text(json, "control", control);
    if (type && type->kind == CHB_KIND_ARRAY) chb_json_add_flag(json, "isArray", true);
    if (graph_same_text(control, "vector")) chb_json_add_integer(json, "size", graph_vector_size(type));
    if (graph_same_text(control, "choice")) add_options(graph, type, extends, chb_json_add_list(json, "options"));
    return json;
}

static const char *placeholder_of(const graph_pin *pin) {
    if (pin->is_output || !pin->is_unset || pin->type == &chb_any_type) return NULL;
    if (!strncmp(pin->text, "this", 4)) return chb_arena_format(pin->node->graph->arena, "self%s", pin->text + 4);
    if (pin->is_required || graph_same_text(pin->text, "\"\"")) return NULL;
    return graph_same_text(pin->text, "0.0f") || graph_same_text(pin->text, "fixed(0)") ? "0" : pin->text;
}

static void add_pin(json_object *pins, const graph_pin *pin) {
    const graph_class *graph = pin->node->graph;
    json_object *json = describe_type(graph, pin->type, pin->extends, !pin->is_output && !pin->is_changed);
    chb_json_add_text(json, "name", pin->name);
    chb_json_add_optional_text(json, "placeholder", placeholder_of(pin));
    if (pin->is_missing) chb_json_add_flag(json, "isMissing", true);
    /* The debugger converts nothing, so an input shows what feeds it. */
    const graph_pin *giver = pin->link ? pin->link : pin;
    if (pin->type && giver->is_output && !pin->is_missing)
        chb_json_add_optional_text(json, "expression", graph_expression(graph->library, giver));
    json_object_array_add(pins, json);
}

static void add_pins(const graph_node *node, bool are_outputs, json_object *list) {
    const graph_pins *pins = are_outputs ? &node->is.outputs : &node->is.inputs;
    FOR_EACH (i, *pins) add_pin(list, pins->items[i]);
    chb_map added = {0};
    FOR_EACH (i, node->is.missing) {
        const graph_pin *pin = node->is.missing.items[i];
        if (pin->is_output != are_outputs || chb_map_get_text(&added, pin->name)) continue;
        chb_map_set_text(node->graph->arena, &added, pin->name, pin);
        add_pin(list, pin);
    }
}

static const char *style_of(const graph_node *node) {
    static const char *const styles[] = {"event", "flow", "call", "pure", "variable", "latent"};
    if (node->is.is_broken) return "broken";
    return node->kind->style != GRAPH_VARIABLE && graph_is_pure(node) ? "pure" : styles[node->kind->style];
}

static json_object *describe_node(const graph_node *node) {
    json_object *json = json_object_new_object();
    chb_json_add_optional_text(json, "id", node->id);
    chb_json_add_text(json, "title", node->is.title ? node->is.title : node->id);
    chb_json_add_optional_text(json, "subtitle", node->is.subtitle);
    chb_json_add_optional_text(json, "tooltip", node->is.tooltip);
    chb_json_add_text(json, "style", style_of(node));
    add_pins(node, false, chb_json_add_list(json, "inputs"));
    add_pins(node, true, chb_json_add_list(json, "outputs"));
    const char *keys = chb_json_get(node->json, "type") && node->kind == &graph_call_kind ? "type"
                       : node->kind                                                       ? node->kind->settings
                                                                                          : NULL;
    json_object *settings = keys ? chb_json_add_list(json, "settings") : NULL;
    for (size_t size; keys && (size = strcspn(keys, " ")); keys += size + (keys[size] == ' '))
        json_object_array_add(settings, json_object_new_string_len(keys, (int)size));
    return json;
}

static void add_faults(json_object *list, const graph_faults *faults, const graph_node *node) {
    FOR_EACH (i, *faults) {
        const graph_fault *fault = &faults->items[i];
        json_object *json = json_object_new_object();
        chb_json_add_text(json, "message", fault->message);
        chb_json_add_text(json, "severity", fault->severity == CHB_SEVERITY_ERROR ? "error" : "warning");
        chb_json_add_optional_text(json, "node", node ? node->id : NULL);
        chb_json_add_optional_text(json, "pin", fault->pin);
        chb_json_add_optional_text(json, "declaration", fault->declaration);
        json_object_array_add(list, json);
    }
}

static void add_types(const graph_class *graph, json_object *owner, json_object *types) {
    static const char *const lists[] = {"variables", "parameters", "results", "locals"};
    for (size_t i = 0; i < CHB_COUNT(lists); i++) GRAPH_EACH(value, owner, lists[i]) {
            const char *name = chb_json_text(value, "type");
            const chb_type *type = graph_find_type(graph->library, name, NULL);
            if (type) json_object_object_add(types, name, describe_type(graph, type, NULL, !type->signature));
        }
}

static void add_script(graph_class *graph, json_object *result) {
    const as_generated script = graph_compile(graph, false);
    chb_map ids = {0};
    FOR_EACH (i, graph->bodies) {
        const graph_nodes nodes = graph->bodies.items[i]->nodes;
        FOR_EACH (j, nodes) chb_map_set_pointer(graph->arena, &ids, nodes.items[j]->subject, nodes.items[j]->id);
    }
    chb_json_add_optional_text(result, "script", script.text.data);
    json_object *lines = chb_json_add_list(result, "scriptNodes");
    for (uint32_t i = 0; i < script.line_count; i++) {
        const char *id = chb_map_get_pointer(&ids, script.lines[i].subject);
        json_object_array_add(lines, id ? json_object_new_string(id) : NULL);
    }
}

void editor_graph_analyse(graph_class *graph, json_object *result) {
    /* First, since it names what the pins' expressions are made of. */
    add_script(graph, result);
    json_object *nodes = chb_json_add_list(result, "nodes"), *faults = chb_json_add_list(result, "faults"),
                *types = json_object_new_object();
    json_object_object_add(result, "types", types);
    add_faults(faults, &graph->faults, NULL);
    FOR_EACH (i, graph->bodies) {
        const graph_body *body = graph->bodies.items[i];
        add_types(graph, body->json ? body->json : graph->json, types);
        FOR_EACH (j, body->nodes) {
            const graph_node *node = body->nodes.items[j];
            json_object_array_add(nodes, describe_node(node));
            add_faults(faults, &node->is.faults, node);
            add_types(graph, node->json, types);
        }
    }
}

static void add_overridable(const graph_class *graph, json_object *list) {
    const graph_scope *scope = graph_scope_of(graph->library, graph->type->parent);
    FOR_EACH (i, scope->members) {
        const chb_function *function =
            scope->members.items[i]->functions.count ? scope->members.items[i]->functions.items[0] : NULL;
        if (!function || !graph_can_override(function) || chb_map_get_pointer(&graph->claims, function)) continue;
        json_object *json = json_object_new_object();
        chb_json_add_text(json, "name", function->name);
        chb_json_add_text(json, "detail", chb_spell_function(graph->arena, function));
        json_object_array_add(list, json);
    }
}

void editor_graph_choices(graph_class *graph, json_object *result) {
    json_object *parents = chb_json_add_list(result, "parents"), *types = chb_json_add_list(result, "types");
    FOR_EACH (i, graph->library->types) {
        const chb_type *type = graph->library->types.items[i];
        json_object_array_add(types, json_object_new_string(type->name));
        if (graph_parent_obstacle(graph, type)) continue;
        json_object *parent = json_object_new_object();
        chb_json_add_text(parent, "name", type->name);
        chb_json_add_optional_text(parent, "id", graph_id_of(type->metadata));
        json_object_array_add(parents, parent);
    }
    json_object *overridable = chb_json_add_list(result, "overridable"), *curves = chb_json_add_list(result, "curves");
    if (graph->type->parent) add_overridable(graph, overridable);
    for (size_t i = 0; i < CHB_COUNT(graph_curves); i++)
        json_object_array_add(curves, json_object_new_string(graph_curves[i]));
}
