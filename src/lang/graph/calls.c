/* Nodes that call a function of the registry's, and how a node finds its member. */
#include "lang/angelscript/imports.h"
#include "lang/graph/kinds.h"

static bool look_in(const graph_node *node, const chb_type *owner, bool is_function, bool by_id, graph_found *found) {
    const graph_scope *scope = graph_scope_of(node->graph->library, owner);
    const char *id = chb_json_text(node->json, "memberId"), *name = by_id ? NULL : chb_json_text(node->json, "name");
    *found = (graph_found){.owner = owner};
    if (by_id && id && is_function) return (found->function = chb_map_get_text(&scope->functions_by_id, id));
    const graph_property *property = by_id && id ? chb_map_get_text(&scope->properties_by_id, id) : NULL;
    found->member = graph_find_member(scope, property ? property->name : name);
    return found->member && (is_function ? found->member->functions.count != 0 : found->member->property != NULL);
}

static bool look_around(const graph_node *node, bool is_function, bool by_id, graph_found *found) {
    if (look_in(node, node->graph->type, is_function, by_id, found) || look_in(node, NULL, is_function, by_id, found))
        return true;
    const graph_companions companions = graph_companions_of(node->graph->library, node->graph->type);
    FOR_EACH (i, companions)
        if (look_in(node, companions.items[i].type, is_function, by_id, found)) return true;
    return false;
}

static bool look_for_constructor(const graph_node *node, const char *name, graph_found *found) {
    graph_library *library = node->graph->library;
    const chb_type *type = graph_find_type(library, name, NULL);
    const graph_member *member =
        type ? graph_find_member(graph_scope_of(library, type), as_bare_name(type->name)) : NULL;
    *found = (graph_found){.owner = type, .member = member};
    return member && member->functions.count;
}

/* `of` may be a bare template, whose instance the target then tells. It is empty for a global. */
static const chb_type *owner_of(graph_node *node, const char *of) {
    graph_library *library = node->graph->library;
    const chb_type *linked = graph_linked_type(node, "target");
    if (!of) return linked;
    const chb_type *owner = graph_find_type(library, of, chb_json_text(node->json, "ofId"));
    const chb_type *template = owner ? NULL : chb_map_get_text(&library->types_by_name, of);
    if (template) return linked && linked->instance_of == template ? linked : template;
    if (!owner && *of) graph_break(node, "there is no type '%s'", of);
    return owner;
}

bool graph_find_named(graph_node *node, bool is_function, graph_found *found) {
    const char *of = chb_json_text(node->json, "of"), *name = chb_json_text(node->json, "name");
    const chb_type *owner = owner_of(node, of);
    if (name) node->is.title = name;
    for (int by_id = 1; by_id >= 0 && !node->is.is_broken; by_id--) {
        if ((owner || of) && look_in(node, owner, is_function, by_id, found)) return true;
        /* A global function may have a parameter called `target`. */
        if (!of && look_around(node, is_function, by_id, found)) return true;
    }
    if (is_function && !of && !node->is.is_broken && look_for_constructor(node, name, found)) return true;
    const char *what = is_function ? "function" : "variable or field";
    if (!name) graph_break(node, "it needs a \"name\"");
    if (owner) graph_break(node, "%s has no %s '%s'", owner->name, what, name);
    graph_break(node, "there is no %s '%s'", what, name);
    return false;
}

graph_pin *graph_add_target(graph_node *node, const chb_type *type) {
    graph_class *graph = node->graph;
    const bool is_open = type->flags & CHB_TYPE_TEMPLATE;
    graph_pin *target = graph_add_input(node, "target", is_open ? &chb_any_type : type);
    target->is_required = true;
    if (is_open) target->wants = chb_arena_format(graph->arena, "any %s", type->name);
    const graph_companions companions = graph_companions_of(graph->library, graph->type);
    FOR_EACH (i, companions) {
        const graph_property *property = companions.items[i].property;
        if (target->text || !graph_is_a(graph->library, companions.items[i].type, type)) continue;
        target->text = property ? chb_arena_format(graph->arena, "this.%s", property->name) : "this";
    }
    return target;
}

uint32_t graph_misfit(const graph_node *node, const char *input, const chb_type *type) {
    enum { FARTHEST_VALUE = 6 };
    const chb_type *linked = graph_linked_type(node, input), *given = graph_given_type(node, input);
    const uint32_t distance = given ? graph_distance(node->graph->library, given, type) : 0;
    json_object *value = graph_value_of(node, input);
    const char *fault;
    if (linked || !value || type == &chb_any_type) return distance;
    /* An integer can be written as 2.0 or "2", but neither makes its input one. */
    const bool is_numeric = graph_is_number(type) || type == &chb_fixed_type;
    if (is_numeric &&
        (given == &chb_string_type || (chb_type_is_integer(type) && !json_object_is_type(value, json_type_int))))
        return GRAPH_NO_FIT;
    return !graph_spell_value(node->graph, type, value, &fault) ? GRAPH_NO_FIT
           : distance < FARTHEST_VALUE                          ? distance
                                                                : FARTHEST_VALUE;
}

/* What the file gives to pins that the overload lacks counts against it too. */
static uint32_t misfit_of_overload(const graph_node *node, const chb_function *function, const chb_type *owner) {
    const graph_parameters parameters = graph_parameters_of(node->graph->library, function, owner);
    uint32_t misfit = GRAPH_MAX_PINS * GRAPH_NO_FIT;
    FOR_EACH (i, parameters) {
        const char *name = parameters.items[i].name;
        if (parameters.items[i].is_out) continue;
        const bool is_given = graph_value_of(node, name) || graph_source_of(node, name);
        if (is_given) misfit -= 2 * GRAPH_NO_FIT - graph_misfit(node, name, parameters.items[i].type);
        misfit += !is_given && !parameters.items[i].default_text;
    }
    return misfit;
}

static const chb_function *choose_overload(const graph_node *node, const graph_found *found) {
    if (found->function) return found->function;
    const graph_overloads overloads = found->member->functions;
    const char *signature = chb_json_text(node->json, "signature");
    const chb_function *best = overloads.items[0];
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; overloads.count > 1 && i < overloads.count; i++) {
        const bool is_named =
            signature &&
            graph_same_text(signature, graph_signature_of(node->graph->library, overloads.items[i], found->owner));
        const uint32_t misfit = is_named ? 0 : misfit_of_overload(node, overloads.items[i], found->owner);
        if (misfit < least) best = overloads.items[i], least = misfit;
    }
    return best;
}

static void add_parameter(graph_node *node, const graph_parameter *parameter) {
    const chb_type *type = parameter->type;
    if (parameter->described->type == &chb_any_type) {
        const chb_type *given = parameter->is_out ? graph_required_type(node) : graph_given_type(node, parameter->name);
        if (given) type = given;
    }
    graph_pin *pin = (parameter->is_out ? graph_add_output : graph_add_input)(node, parameter->name, type);
    pin->is_changed = parameter->is_changed;
    /* An object that is not taken by handle cannot be null. */
    pin->is_required = chb_type_is_object(type) && !graph_is_container(type) &&
                       !(parameter->described->flags & CHB_HANDLE) && !parameter->default_text;
    if (!parameter->is_out) pin->text = parameter->default_text;
    APPEND(node->graph->arena, node->is.arguments, pin);
}

/* A generic function's last parameter is the name of the class that it gives. */
static const chb_type *specialise(graph_node *node, graph_parameters *parameters, const chb_type *result) {
    if (!graph_function_is_generic(node->is.function) || !result || !parameters->count ||
        !(node->is.type = graph_own_type(node)))
        return result;
    if (node->is.type->kind != CHB_KIND_INTERFACE && !graph_is_a(node->graph->library, node->is.type, result))
        graph_break(node, "%s is no %s", node->is.type->name, result->name);
    node->is.title = chb_arena_format(node->graph->arena, "%s<%s>", node->is.title, node->is.type->name);
    parameters->count--;
    return node->is.type;
}

static void add_pins(graph_node *node, const chb_function *function, const chb_type *owner, bool has_target) {
    graph_library *library = node->graph->library;
    node->is.function = function;
    node->is.title = function->flags & CHB_FUNCTION_CONSTRUCTOR
                         ? chb_arena_format(library->arena, "New %s", function->owner->name)
                         : function->name;
    node->is.tooltip = function->metadata ? function->metadata->documentation : NULL;
    if (!graph_function_is_pure(function)) graph_add_execution(node);
    if (has_target) {
        const chb_type *type = owner->instance_of ? owner : graph_settle_type(library, function->owner, NULL);
        graph_add_target(node, type)->is_changed =
            type->kind == CHB_KIND_VALUE && !type->resolve && !as_method_is_const(function);
        node->is.subtitle = type->name;
    }
    graph_parameters parameters = graph_parameters_of(library, function, owner);
    const chb_type *result = specialise(node, &parameters, graph_result_of(library, function, owner));
    if (result)
        graph_add_output(node, function->result.name && *function->result.name ? function->result.name : "result",
                         result)
            ->is_const = chb_type_is_object(result) && (function->result.flags & CHB_CONST);
    FOR_EACH (i, parameters) add_parameter(node, &parameters.items[i]);
}

static void resolve_call(graph_node *node) {
    graph_found found;
    if (!graph_find_named(node, true, &found)) return;
    const chb_function *function = choose_overload(node, &found);
    if ((function->flags & CHB_FUNCTION_PROTECTED) &&
        !graph_is_a(node->graph->library, node->graph->type, function->owner))
        graph_blame(node, NULL, "'%s' is protected in %s", function->name, function->owner->name);
    add_pins(node, function, found.owner, function->flags & CHB_FUNCTION_METHOD);
}

static void resolve_call_parent(graph_node *node) {
    const bool is_named = chb_json_get(node->json, "name");
    const chb_function *function = graph_find_inherited(node->graph, is_named ? node->json : node->body->json);
    if (!function) {
        graph_break(node, "the parent has no method '%s'", is_named ? chb_json_text(node->json, "name") : "");
        return;
    }
    add_pins(node, function, NULL, false);
    node->is.title = chb_arena_format(node->graph->arena, "Parent: %s", function->name);
}

void graph_link_parent_calls(graph_class *graph, graph_body *body) {
    chb_map starts = {0};
    FOR_EACH (i, body->nodes) {
        graph_node *node = body->nodes.items[i];
        if (node->is.function && node->kind->style == GRAPH_EVENT)
            chb_map_set_pointer(graph->arena, &starts, node->is.function, node);
    }
    FOR_EACH (i, body->nodes) {
        const graph_node *node = body->nodes.items[i];
        const graph_node *start =
            node->kind == &graph_call_parent_kind ? chb_map_get_pointer(&starts, node->is.function) : NULL;
        for (uint32_t j = 0; start && j < node->is.inputs.count; j++)
            if (node->is.inputs.items[j]->type)
                node->is.inputs.items[j]->link = graph_find_pin(&start->is.outputs, node->is.inputs.items[j]->name);
    }
}

/* Defaults at the end are left to the callee, in whose namespace they are written. */
static const char *spell_arguments(graph_writer *writer, const graph_node *node) {
    const graph_parameters parameters = graph_parameters_of(writer->library, node->is.function, NULL);
    const bool is_a_graphs =
        node->is.function->owner && graph_same_text(node->is.function->owner->provider, GRAPH_PROVIDER);
    uint32_t count = node->is.arguments.count;
    while (count && !is_a_graphs && node->is.arguments.items[count - 1]->is_unset &&
           parameters.items[count - 1].default_text)
        count--;
    chb_text text = {.arena = writer->arena};
    chb_text_add(&text, "");
    for (uint32_t i = 0; i < count; i++) {
        const graph_pin *pin = node->is.arguments.items[i];
        if (pin->is_output) graph_declare_slot(writer, pin->slot);
        chb_text_format(
            &text, "%s%s%s", i ? ", " : "",
            pin->is_output && chb_type_is_object(pin->type) &&
                    (parameters.items[i].described->flags & CHB_HANDLE || parameters.items[i].type == &chb_any_type)
                ? "@"
                : "",
            pin->is_changed ? graph_place(writer, pin) : graph_expression(writer->library, pin));
    }
    return text.data;
}

static const char *spell_callee(graph_writer *writer, const graph_node *node) {
    const chb_function *function = node->is.function;
    const char *name = as_spell_name(writer->arena, function->name);
    if (function->flags & CHB_FUNCTION_CONSTRUCTOR)
        return graph_spell_type(writer->library, graph_first_pin(&node->is.outputs, false)->type);
    if (node->kind == &graph_call_parent_kind)
        return chb_arena_format(writer->arena, "%s::%s", graph_spell_type(writer->library, node->graph->type->parent),
                                name);
    if (!(function->flags & CHB_FUNCTION_METHOD)) return graph_global_name(writer, function->name);
    const graph_pin *target = graph_find_pin(&node->is.inputs, "target");
    return chb_arena_format(
        writer->arena, "%s.%s",
        target->is_changed ? graph_place(writer, target) : graph_expression(writer->library, target), name);
}

static const graph_pin *write_call(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    const char *arguments = spell_arguments(writer, node), *callee = spell_callee(writer, node);
    if (node->is.type)
        callee = chb_arena_format(writer->arena, "%s<%s>", callee, graph_spell_type(writer->library, node->is.type));
    graph_slot *result = graph_result_of(writer->library, node->is.function, NULL)
                             ? graph_first_pin(&node->is.outputs, false)->slot
                             : NULL;
    /* A debugger shows a result that nothing reads, and the code must be the same without one. */
    if (result)
        graph_store(writer, result, "%s(%s)", callee, arguments);
    else
        graph_say(writer, "%s(%s);", callee, arguments);
    return graph_first_pin(&node->is.outputs, true);
}

const graph_kind graph_call_kind = {"call", "Call", NULL, GRAPH_CALL, NULL, resolve_call, write_call};
const graph_kind graph_call_parent_kind = {"callParent", "Call Parent",       NULL,      GRAPH_CALL,
                                           NULL,         resolve_call_parent, write_call};
