/* Which links a pin could have. */
#include "editor/graph_view.h"
#include "state/json_build.h"

const char *editor_graph_try_link(const graph_node *node, const char *input, const graph_pin *source) {
    const graph_pin *pin = graph_find_pin(&node->is.inputs, input);
    graph_node trial = *node;
    if (source->type && pin->type) {
        trial.trial.input = input;
        trial.trial.source = (graph_pin *)source;
        graph_resolve(&trial);
        if (graph_find_pin(&trial.is.inputs, input)) pin = graph_find_pin(&trial.is.inputs, input);
    }
    return graph_link_refusal(source, pin);
}

/* Marks the pure nodes that feed `start`, or that it feeds, by way of pure nodes. */
static uint32_t mark_pure_relatives(graph_node *start, bool are_readers) {
    const uint32_t walk = graph_start_walk(start->graph);
    const graph_nodes order = start->body->order;
    if (graph_is_pure(start)) start->visit = walk;
    FOR_EACH (i, order) {
        graph_node *node = order.items[are_readers ? i : order.count - 1 - i];
        for (uint32_t j = 0; graph_is_pure(node) && j < node->is.inputs.count; j++) {
            const graph_pin *source = node->is.inputs.items[j]->link;
            if (!source || !graph_is_pure(source->node)) continue;
            if ((are_readers ? source->node : node)->visit == walk) (are_readers ? node : source->node)->visit = walk;
        }
    }
    return walk;
}

bool editor_graph_can_convert(const graph_pin *output, const graph_pin *input) {
    return output->type && input->type && !input->is_constant && !input->is_changed &&
           graph_converts(output->type, input->type);
}

void editor_graph_put_conversion(json_object *owner, const graph_pin *output, const graph_pin *input) {
    if (!editor_graph_can_convert(output, input)) return;
    json_object *via = json_object_new_object();
    chb_json_add_text(via, "kind", graph_convert_kind.name);
    chb_json_add_text(via, "type", input->type->name);
    json_object_object_add(owner, "via", via);
}

static json_object *judge(const graph_pin *output, const graph_pin *input, bool closes_cycle) {
    json_object *verdict = json_object_new_object();
    const char *refusal =
        closes_cycle ? "it would make a data cycle" : editor_graph_try_link(input->node, input->name, output);
    chb_json_add_optional_text(verdict, "refusal", refusal);
    if (refusal && !closes_cycle) editor_graph_put_conversion(verdict, output, input);
    return verdict;
}

void editor_graph_links(const graph_pin *from, json_object *result) {
    json_object *targets = chb_json_add_list(result, "targets");
    const uint32_t relative = mark_pure_relatives(from->node, !from->is_output);
    const graph_nodes nodes = from->node->body->nodes;
    FOR_EACH (i, nodes) {
        const graph_node *node = nodes.items[i];
        const graph_pins pins = from->is_output ? node->is.inputs : node->is.outputs;
        FOR_EACH (j, pins) {
            const graph_pin *pin = pins.items[j];
            json_object *target = judge(from->is_output ? from : pin, from->is_output ? pin : from,
                                        node->visit == relative && from->type);
            chb_json_add_optional_text(target, "node", node->id);
            chb_json_add_optional_text(target, "pin", pin->name);
            json_object_array_add(targets, target);
        }
    }
}
