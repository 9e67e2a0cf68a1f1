/* A node's pins, and what the file says of them. */
#include "lang/graph/plan.h"

static graph_pin *add_pin(graph_node *node, graph_pins *pins, graph_pin pin) {
    chb_arena *arena = node->graph->arena;
    /* A parameter may be called `target` or `result`. */
    while (graph_find_pin(pins, pin.name)) pin.name = chb_arena_format(arena, "%s_", pin.name);
    APPEND(arena, *pins, chb_arena_copy(arena, &pin, sizeof pin));
    return pins->items[pins->count - 1];
}

graph_pin *graph_add_input(graph_node *node, const char *name, const chb_type *type) {
    return add_pin(node, &node->is.inputs, (graph_pin){.name = name, .node = node, .type = type});
}

graph_pin *graph_add_output(graph_node *node, const char *name, const chb_type *type) {
    return add_pin(node, &node->is.outputs, (graph_pin){.name = name, .node = node, .type = type, .is_output = true});
}

void graph_add_execution(graph_node *node) {
    graph_add_input(node, "exec", NULL);
    graph_add_output(node, "then", NULL);
}

graph_pin *graph_find_pin(const graph_pins *pins, const char *name) {
    FOR_EACH (i, *pins)
        if (graph_same_text(pins->items[i]->name, name)) return pins->items[i];
    return NULL;
}

graph_pin *graph_first_pin(const graph_pins *pins, bool is_execution) {
    FOR_EACH (i, *pins)
        if (!pins->items[i]->type == is_execution) return pins->items[i];
    return NULL;
}

bool graph_is_pure(const graph_node *node) {
    return !graph_first_pin(&node->is.inputs, true) && !graph_first_pin(&node->is.outputs, true);
}

graph_node *graph_find_node(const graph_class *graph, const char *reference, const char **pin) {
    const size_t size = strcspn(reference, ".");
    *pin = reference[size] ? reference + size + 1 : NULL;
    return chb_map_get(&graph->nodes_by_id, reference, size);
}

graph_pin *graph_source_of(const graph_node *node, const char *input) {
    if (graph_same_text(node->trial.input, input)) return node->trial.source;
    const char *reference = chb_json_text(chb_json_get(node->json, "inputs"), input), *name;
    const graph_node *source = reference ? graph_find_node(node->graph, reference, &name) : NULL;
    if (!source || source->body != node->body) return NULL;
    return name ? graph_find_pin(&source->is.outputs, name) : graph_first_pin(&source->is.outputs, false);
}

const chb_type *graph_linked_type(const graph_node *node, const char *input) {
    const graph_pin *source = graph_source_of(node, input);
    return source && source->type != &chb_any_type ? source->type : NULL;
}

json_object *graph_value_of(const graph_node *node, const char *input) {
    return chb_json_get(chb_json_get(node->json, "values"), input);
}

const chb_type *graph_given_type(const graph_node *node, const char *input) {
    const chb_type *linked = graph_linked_type(node, input);
    return linked ? linked : graph_type_of_value(node->graph->library, graph_value_of(node, input));
}

const chb_type *graph_own_type(graph_node *node) {
    const char *name = chb_json_text(node->json, "type");
    const chb_type *type = graph_find_type(node->graph->library, name, chb_json_text(node->json, "ofId"));
    if (!name) return NULL;
    if (chb_json_get(node->json, "of")) type = graph_find_type(node->graph->library, name, NULL);
    if (!type) graph_break(node, "%s", graph_missing_type(node->graph->library, name));
    return type;
}

const chb_type *graph_required_type(graph_node *node) {
    const chb_type *type = graph_own_type(node);
    if (!type) graph_break(node, "it needs a \"type\"");
    return type;
}

uint32_t graph_count_of(graph_node *node, uint32_t otherwise) {
    json_object *count = chb_json_get(node->json, "count");
    const int64_t given = count ? json_object_get_int64(count) : otherwise;
    if (given >= 0 && given <= GRAPH_MAX_PINS) return (uint32_t)given;
    graph_break(node, "its count must be from 0 to %d", GRAPH_MAX_PINS);
    return 0;
}
