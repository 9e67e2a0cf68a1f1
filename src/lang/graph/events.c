/* Where execution starts and ends: events, and the entries and returns of functions. */
#include "lang/angelscript/imports.h"
#include "lang/graph/kinds.h"

const char *graph_claim(graph_class *graph, const void *claimed, const char *claimant) {
    const char *first = chb_map_get_pointer(&graph->claims, claimed);
    if (!first) chb_map_set_pointer(graph->arena, &graph->claims, claimed, claimant);
    return first == claimant ? NULL : first;
}

const chb_function *graph_find_inherited(const graph_class *graph, json_object *json) {
    if (!graph->type->parent) return NULL;
    const graph_scope *scope = graph_scope_of(graph->library, graph->type->parent);
    const char *id = chb_json_text(json, "memberId"), *signature = chb_json_text(json, "signature");
    const chb_function *found = id ? chb_map_get_text(&scope->functions_by_id, id) : NULL;
    const graph_member *member = found ? NULL : graph_find_member(scope, chb_json_text(json, "name"));
    for (uint32_t i = 0; member && i < member->functions.count; i++) {
        const chb_function *function = member->functions.items[i];
        if (!found || graph_same_text(signature, graph_signature_of(graph->library, function, NULL))) found = function;
    }
    return found && (found->flags & CHB_FUNCTION_METHOD) ? found : NULL;
}

/* Why the class cannot override it, or null. */
static const char *override_obstacle(graph_class *graph, const chb_function *function, const char *claimant) {
    if (!function) return graph->type->parent ? "the parent has no such method" : "the class has no parent";
    if (!graph_can_override(function))
        return function->flags & CHB_FUNCTION_FINAL ? "it is final" : "it is not an event";
    const char *other = graph_claim(graph, function, claimant);
    return other ? chb_arena_format(graph->arena, "%s already does", other) : NULL;
}

static graph_slot *slot_for(graph_class *graph, const graph_parameter *parameter) {
    graph_slot *slot = graph_new_slot(graph, parameter->name, parameter->type);
    slot->parameter = as_spell_name(graph->arena, parameter->name);
    slot->is_const = chb_type_is_object(parameter->type) && (parameter->described->flags & CHB_CONST);
    return slot;
}

static void add_start(graph_node *node, const chb_function *function) {
    node->is.function = function;
    node->is.title = function->name;
    if (function->metadata && function->metadata->documentation) node->is.tooltip = function->metadata->documentation;
    graph_add_output(node, "then", NULL);
    const graph_parameters parameters = graph_parameters_of(node->graph->library, function, NULL);
    FOR_EACH (i, parameters) {
        if (parameters.items[i].is_out) continue;
        graph_pin *output = graph_add_output(node, parameters.items[i].name, parameters.items[i].type);
        output->slot = chb_map_get_text(&node->body->locals_by_name, parameters.items[i].name);
        if (!output->slot) (output->slot = slot_for(node->graph, &parameters.items[i]))->node = node;
    }
}

static void resolve_event(graph_node *node) {
    const char *name = chb_json_text(node->json, "name");
    const chb_function *event = graph_find_inherited(node->graph, node->json);
    const char *obstacle =
        node->body->json ? "an event belongs in the event graph" : override_obstacle(node->graph, event, node->subject);
    if (!obstacle && !graph_is_event(event)) obstacle = "it has a result, so it takes a function with \"override\"";
    if (obstacle)
        graph_break(node, "it cannot override '%s': %s", name ? name : "", obstacle);
    else
        add_start(node, event);
    node->is.subtitle = "Event";
}

static void resolve_custom_event(graph_node *node) {
    const chb_function *event = chb_map_get_pointer(&node->graph->declarations, node->json);
    if (node->body->json) graph_break(node, "an event belongs in the event graph");
    if (event) add_start(node, event);
    node->is.is_broken = !event;
    node->is.subtitle = "Custom event";
}

static void resolve_entry(graph_node *node) {
    graph_body *body = node->body;
    if (!body->json) graph_break(node, "an entry belongs in a function");
    if (body->entry && body->entry != node)
        graph_break(node, "the function already starts at %s", body->entry->subject);
    node->is.is_broken |= !body->function;
    if (node->is.is_broken) return;
    body->entry = node;
    add_start(node, body->function);
}

static void resolve_return(graph_node *node) {
    if (!node->body->json) graph_break(node, "a return belongs in a function");
    graph_add_input(node, "exec", NULL);
    FOR_EACH (i, node->body->results) {
        const graph_slot *result = node->body->results.items[i];
        graph_add_input(node, result->wish, result->type)->text = result->initial;
    }
}

static const graph_pin *write_return(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    const graph_body *body = node->body;
    const char *returned = NULL;
    FOR_EACH (i, body->results) {
        graph_slot *result = body->results.items[i];
        const char *value = graph_expression(writer->library, node->is.inputs.items[i + 1]);
        if (body->plan->has_returned)
            graph_store(writer, result, "%s", value);
        else if (result->parameter)
            graph_assign(writer, result->parameter, chb_type_is_object(result->type), value);
        else
            returned = value;
    }
    if (body->plan->has_returned) graph_store(writer, body->plan->has_returned, "true");
    graph_say(writer, "return%s%s;", returned ? " " : "", returned ? returned : "");
    return NULL;
}

const graph_kind graph_event_kind = {"event", "Event", NULL, GRAPH_EVENT, NULL, resolve_event, NULL};
const graph_kind graph_custom_event_kind = {
    "customEvent", "Custom Event",    "Declares a method that any class can call, and that may wait.",
    GRAPH_EVENT,   "name parameters", resolve_custom_event,
    NULL};
const graph_kind graph_entry_kind = {"entry",       "Entry", "Where the function starts.", GRAPH_EVENT, NULL,
                                     resolve_entry, NULL};
const graph_kind graph_return_kind = {
    "return", "Return", "Ends the function, and gives its results.", GRAPH_FLOW, NULL, resolve_return, write_return};

static void add_local(graph_class *graph, graph_body *body, graph_slot *slot) {
    APPEND(graph->arena, body->locals, slot);
    chb_map_set_text(graph->arena, &body->locals_by_name, slot->wish, slot);
}

static void add_variables(graph_class *graph, graph_body *body) {
    const chb_function *function = body->function;
    const chb_type *result = graph_result_of(graph->library, function, NULL);
    if (result) {
        APPEND(graph->arena, body->results,
               graph_new_slot(graph, function->result.name ? function->result.name : "result", result));
        body->results.items[0]->initial = function->result.default_text;
    }
    const graph_parameters parameters = graph_parameters_of(graph->library, function, NULL);
    chb_map taken = {0};
    FOR_EACH (i, parameters) {
        chb_map_set_text(graph->arena, &taken, parameters.items[i].name, body);
        if (parameters.items[i].is_out)
            APPEND(graph->arena, body->results, slot_for(graph, &parameters.items[i]));
        else
            add_local(graph, body, slot_for(graph, &parameters.items[i]));
    }
    GRAPH_EACH(json, body->json, "locals") {
        const chb_parameter *local = graph_describe_value(graph, "functions", body->json, json, &taken);
        if (!local) continue;
        graph_slot *slot = graph_new_slot(graph, local->name, local->type);
        slot->initial = local->default_text;
        slot->owns = graph_is_container(local->type);
        add_local(graph, body, slot);
    }
}

static const chb_function *find_overridden(graph_class *graph, json_object *json) {
    const char *name = chb_json_text(json, "name") ? chb_json_text(json, "name") : "";
    const chb_function *function = graph_find_inherited(graph, json);
    const char *obstacle =
        override_obstacle(graph, function, chb_arena_format(graph->arena, "the function '%s'", name));
    if (obstacle) graph_blame_declaration(graph, "functions", json, "'%s' cannot be overridden: %s", name, obstacle);
    return obstacle ? NULL : function;
}

static void check_new_names(graph_class *graph, const char *list) {
    const chb_type *parent = graph->type->parent;
    GRAPH_EACH(json, graph->json, list) {
        const char *name = chb_json_text(json, "name");
        if (parent && chb_map_get_pointer(&graph->declarations, json) &&
            chb_map_get_text(&graph_scope_of(graph->library, parent)->names, name))
            graph_blame_declaration(graph, list, json, "%s already has '%s': choose another name%s", parent->name, name,
                                    graph_same_text(list, "variables") ? "" : ", or override it");
    }
}

void graph_check_declarations(graph_class *graph) {
    check_new_names(graph, "variables");
    check_new_names(graph, "functions");
    check_new_names(graph, "nodes");
    graph_check_timelines(graph);
    FOR_EACH (i, graph->bodies) {
        graph_body *body = graph->bodies.items[i];
        if (!body->json) continue;
        body->function = graph_flag(body->json, "override") ? find_overridden(graph, body->json)
                                                            : chb_map_get_pointer(&graph->declarations, body->json);
        if (body->function) add_variables(graph, body);
    }
}
