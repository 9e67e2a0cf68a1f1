/* Gives nodes their pins in the order in which types flow, and then makes and checks the links. */
#include "lang/graph/kinds.h"

void graph_resolve(graph_node *node) {
    const char *kind = chb_json_text(node->json, "kind");
    /* A custom event's faults were found when it was declared. */
    const graph_faults earlier = graph_same_text(kind, "customEvent") ? node->is.faults : (graph_faults){0};
    node->is = (graph_meaning){.faults = earlier,
                               .title = node->kind ? node->kind->title : kind,
                               .tooltip = node->kind ? node->kind->tooltip : NULL};
    if (node->kind)
        node->kind->resolve(node);
    else
        graph_break(node, kind ? "there is no kind of node called '%s'" : "it needs a \"kind\"%s", kind ? kind : "");
    if (node->is.is_broken) node->is.inputs = node->is.outputs = (graph_pins){0};
}

typedef struct visit {
    graph_node *node;
    struct lh_entry *next; /* of its "inputs" */
} visit;

static visit start_visit(graph_node *node, uint32_t walk) {
    struct lh_table *inputs = json_object_get_object(chb_json_get(node->json, "inputs"));
    node->visit = walk;
    return (visit){node, inputs ? lh_table_head(inputs) : NULL};
}

/* Called for a node that feeds itself, by way of `path`. */
typedef void cycle_handler(const visit *path, uint32_t count, const graph_node *again);

/* Puts each node after those that feed it. True if no cycle stood in the way. */
static bool sort(graph_class *graph, graph_body *body, cycle_handler *among_pure) {
    const uint32_t entered = graph_start_walk(graph), left = graph_start_walk(graph);
    LIST(visit) path = {0};
    bool is_acyclic = true;
    body->order.count = 0;
    FOR_EACH (i, body->nodes) {
        if (body->nodes.items[i]->visit != left) APPEND(graph->arena, path, start_visit(body->nodes.items[i], entered));
        while (path.count) {
            visit *top = &path.items[path.count - 1];
            if (!top->next) {
                top->node->visit = left;
                APPEND(graph->arena, body->order, path.items[--path.count].node);
                continue;
            }
            const char *pin;
            graph_node *source = graph_find_node(graph, json_object_get_string(lh_entry_v(top->next)), &pin);
            top->next = lh_entry_next(top->next);
            if (!source || source->body != body || source->visit == left || (among_pure && !graph_is_pure(source)))
                continue;
            if (source->visit != entered)
                APPEND(graph->arena, path, start_visit(source, entered));
            else if (among_pure)
                among_pure(path.items, path.count, source);
            else
                is_acyclic = false;
        }
    }
    return is_acyclic;
}

/* The last node of the path loses its links, so that no later walk goes round. */
static void blame_cycle(const visit *path, uint32_t count, const graph_node *again) {
    graph_node *last = path[count - 1].node;
    if (last->is.is_broken) return;
    graph_blame(last, NULL, "it is in a data cycle: its input comes from its own output, by way of %s", again->subject);
    last->is.is_in_cycle = true;
}

const graph_pin *graph_place_within(const graph_pin *output) {
    const graph_node *node = output->node;
    const graph_pin *target =
        node->is.property && node->is.property->changes_owner ? graph_find_pin(&node->is.inputs, "target") : NULL;
    return target && graph_is_pure(node) ? target->link : NULL;
}

/* Whether it is a variable, an item, or a field of those, so that a change to it is not lost. */
static bool is_place(const graph_pin *output) {
    for (uint32_t depth = 0; output && depth < GRAPH_MAX_NESTING; depth++) {
        const graph_node *node = output->node;
        if (node->kind == &graph_get_item_kind || (node->kind == &graph_get_kind && node->is.local)) return true;
        if (node->kind != &graph_get_kind || !node->is.property || !node->is.property->is_place) return false;
        if (!node->is.property->changes_owner) return true;
        output = graph_source_of(node, "target");
    }
    return false;
}

/* A reference to any class, or to a parent, may yet fit when it runs. */
static const char *refuse_class(const graph_pin *source, const chb_type *required) {
    graph_library *library = source->node->graph->library;
    if (source->node->kind == &graph_literal_kind && !graph_source_of(source->node, "value"))
        return graph_class_misfit(library, graph_value_of(source->node, "value"), required);
    const chb_type *given = source->extends;
    if (!given || given->kind == CHB_KIND_INTERFACE || required->kind == CHB_KIND_INTERFACE ||
        graph_is_a(library, given, required) || graph_is_a(library, required, given))
        return NULL;
    return chb_arena_format(library->arena, "it takes a class that extends %s, but is linked to one that extends %s",
                            required->name, given->name);
}

const char *graph_link_refusal(const graph_pin *source, const graph_pin *input) {
    graph_class *graph = input->node->graph;
    if (!source->type != !input->type) return "an execution pin links only to another";
    if (!source->type || source->type == &chb_any_type) return NULL;
    if (input->is_constant) return "it takes a value, and no link";
    if (input->wants)
        return chb_arena_format(graph->arena, "it takes %s, but is linked to %s", input->wants, source->type->name);
    const uint32_t distance = graph_distance(graph->library, source->type, input->type);
    if (distance == GRAPH_NO_FIT || (distance && input->is_changed))
        return chb_arena_format(graph->arena, "it takes %s, but is linked to %s", input->type->name,
                                source->type->name);
    if (input->is_changed && !is_place(source))
        return "it is changed, so it must be linked to a variable, a field or an item";
    return input->extends ? refuse_class(source, input->extends) : NULL;
}

/* So that the editor can still draw a link to it. */
static graph_pin *add_missing(graph_node *node, const char *name, bool is_output, bool is_execution) {
    const chb_type *type = is_execution ? NULL : &chb_any_type;
    graph_pin *pin = graph_find_pin(is_output ? &node->is.outputs : &node->is.inputs, name);
    if (pin) return pin;
    APPEND(node->graph->arena, node->is.missing, NEW(node->graph->arena, graph_pin));
    *node->is.missing.items[node->is.missing.count - 1] =
        (graph_pin){.name = name, .node = node, .type = type, .is_output = is_output, .is_missing = true};
    return NULL;
}

/* For a pin that is not among these: what the node has instead. */
static const char *hint(const graph_node *node, const graph_pins *pins, bool is_execution) {
    enum { MOST_NAMED = 8 };
    if (is_execution && graph_is_pure(node)) return ": it is pure, and runs when its output is read";
    chb_text names = {.arena = node->graph->arena};
    for (uint32_t i = 0, count = 0; i < pins->count && count <= MOST_NAMED; i++) {
        if (!pins->items[i]->type != is_execution) continue;
        chb_text_format(&names, "%s%s", count ? ", " : ", only ", count < MOST_NAMED ? pins->items[i]->name : "...");
        count++;
    }
    return names.size ? names.data : "";
}

/* The pin at the far end of one of the node's links, or null. */
static graph_pin *find_far_pin(graph_node *node, const char *near, const char *reference, bool is_execution) {
    const char *name;
    graph_node *far = graph_find_node(node->graph, reference, &name);
    if (!far || far->body != node->body) {
        graph_blame(node, near, "'%s' is linked to '%s', but there is no such node in this graph", near, reference);
        return NULL;
    }
    far->is.is_led_to |= is_execution;
    const graph_pins *pins = is_execution ? &far->is.inputs : &far->is.outputs;
    graph_pin *pin = name ? graph_find_pin(pins, name) : graph_first_pin(pins, is_execution);
    if (pin) return pin;
    add_missing(far, name ? name : is_execution ? "exec" : "result", !is_execution, is_execution);
    if (!far->is.is_broken)
        graph_blame(node, near, "'%s' is linked to '%s', but %s has no such %s%s", near, reference, far->subject,
                    is_execution ? "execution input" : "output", hint(far, pins, is_execution));
    return NULL;
}

static graph_pin *find_near_pin(graph_node *node, const char *name, bool is_execution) {
    graph_pin *pin = add_missing(node, name, is_execution, is_execution);
    if (pin && !pin->type == is_execution) return pin;
    if (!node->is.is_broken)
        graph_blame(node, name, "it has no %s '%s'%s", is_execution ? "execution output" : "data input", name,
                    hint(node, is_execution ? &node->is.outputs : &node->is.inputs, is_execution));
    return NULL;
}

static void make_links(graph_node *node, const char *key, bool is_execution) {
    json_object *links = chb_json_get(node->json, key);
    if (!links) return;
    json_object_iter link;
    json_object_object_foreachC(links, link) {
        graph_pin *near = find_near_pin(node, link.key, is_execution);
        graph_pin *far = find_far_pin(node, link.key, json_object_get_string(link.val), is_execution);
        if (!near || !far) continue;
        const char *refusal = is_execution ? graph_link_refusal(near, far) : graph_link_refusal(far, near);
        if (refusal)
            graph_blame(node, link.key, "the %s '%s': %s", is_execution ? "output" : "input", link.key, refusal);
        else if (is_execution || !node->is.is_in_cycle)
            near->link = far;
    }
}

static void read_values(graph_node *node) {
    json_object *values = chb_json_get(node->json, "values");
    if (!values) return;
    json_object_iter value;
    json_object_object_foreachC(values, value) {
        graph_pin *input = find_near_pin(node, value.key, false);
        if (!input || chb_json_get(chb_json_get(node->json, "inputs"), value.key) || input->type == &chb_any_type)
            continue;
        const char *fault, *text = graph_spell_value(node->graph, input->type, value.val, &fault);
        if (text) fault = graph_class_misfit(node->graph->library, value.val, input->extends);
        if (fault) graph_blame(node, value.key, "the input '%s': %s", value.key, fault);
        if (text && !(input->is_required && !value.val)) input->text = text;
        input->link = NULL;
    }
}

static void fill_input(graph_node *node, graph_pin *input) {
    const bool has_link = chb_json_get(chb_json_get(node->json, "inputs"), input->name);
    const bool needs_link = input->is_changed || (!input->text && (input->is_required || input->type == &chb_any_type));
    input->is_unset = !has_link && !input->link && !graph_value_of(node, input->name);
    if (!has_link && needs_link) {
        graph_blame(node, input->name, "the input '%s' needs a link", input->name);
        node->is.faults.items[node->is.faults.count - 1].matters_only_if_run = true;
    }
    if (!input->text) input->text = graph_spell_zero(node->graph->library, input->type);
}

static void link_node(graph_node *node) {
    make_links(node, "inputs", false);
    make_links(node, "next", true);
    read_values(node);
    FOR_EACH (i, node->is.inputs)
        if (node->is.inputs.items[i]->type) fill_input(node, node->is.inputs.items[i]);
}

static void warn(graph_node *node, const char *message) {
    APPEND(node->graph->arena, node->is.faults,
           (graph_fault){.severity = CHB_SEVERITY_WARNING, .location = node->location, .message = message});
}

/* A node that nothing runs or reads may be unfinished. */
static void review_use(graph_node *node) {
    if (node->plan->step || node->plan->readers.evaluator) return;
    FOR_EACH (i, node->is.faults)
        if (node->is.faults.items[i].matters_only_if_run) node->is.faults.items[i].severity = CHB_SEVERITY_WARNING;
    FOR_EACH (i, node->is.outputs) {
        if (!node->is.outputs.items[i]->is_read) continue;
        graph_blame(node, NULL, "its output '%s' is used, but nothing runs it: link its execution input",
                    node->is.outputs.items[i]->name);
        return;
    }
    if (!graph_is_pure(node) && !node->is.is_led_to && node->kind->style != GRAPH_EVENT) warn(node, "nothing runs it");
}

static void check_body(graph_class *graph, graph_body *body) {
    /* Round a cycle, which nodes with execution pins may form, types take a second turn. */
    for (int turns = sort(graph, body, NULL) ? 1 : 2; turns--;)
        FOR_EACH (i, body->order) graph_resolve(body->order.items[i]);
    sort(graph, body, blame_cycle);
    graph_link_parent_calls(graph, body);
    FOR_EACH (i, body->nodes) link_node(body->nodes.items[i]);
    if (body->json && body->function && !body->entry)
        graph_blame_declaration(graph, "functions", body->json, "the function '%s' needs a node of the kind \"entry\"",
                                body->function->name);
    graph_plan_steps(graph, body);
    graph_plan_slots(graph, body);
    FOR_EACH (i, body->nodes) review_use(body->nodes.items[i]);
}

/* AngelScript's compiler has 15 bits for the place of a field, and these are the most that it gives each. */
static void check_size(graph_class *graph) {
    enum { MOST_BYTES = 30000, SCALAR_BYTES = 8, STRUCT_BYTES = 16, MEMBER_BYTES = 4 };
    size_t bytes = 0;
    for (uint32_t i = 0; i < graph->type->field_count; i++) {
        const chb_type *type = graph->type->fields[i].type;
        bytes +=
            type->kind == CHB_KIND_VALUE && !type->release && type->size > SCALAR_BYTES ? type->size : SCALAR_BYTES;
    }
    FOR_EACH (i, graph->bodies)
        FOR_EACH (j, graph->bodies.items[i]->plan->slots) {
            const graph_slot *slot = graph->bodies.items[i]->plan->slots.items[j];
            if (slot->storage == GRAPH_IN_FIELD)
                bytes += slot->type->kind == CHB_KIND_VALUE ? STRUCT_BYTES + MEMBER_BYTES * slot->type->field_count
                                                            : SCALAR_BYTES;
        }
    if (bytes > MOST_BYTES)
        graph_blame_declaration(
            graph, NULL, graph->json,
            "its variables and nodes keep more than %d bytes between events; move some into functions or other classes",
            MOST_BYTES);
}

static void check_default_classes(graph_class *graph) {
    const graph_scope *scope = graph_scope_of(graph->library, graph->type);
    GRAPH_EACH(json, graph->json, "variables") {
        const graph_member *member = graph_find_member(scope, chb_json_text(json, "name"));
        if (!member || !member->property) continue;
        const char *misfit = graph_class_misfit(graph->library, chb_json_get(json, "default"),
                                                graph_required_class(graph->library, member->property, "Extends"));
        if (misfit) graph_blame_declaration(graph, "variables", json, "'%s': %s", member->name, misfit);
    }
}

void graph_check(graph_class *graph) {
    graph_check_declarations(graph);
    check_default_classes(graph);
    FOR_EACH (i, graph->bodies) check_body(graph, graph->bodies.items[i]);
    check_size(graph);
}
