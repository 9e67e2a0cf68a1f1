/* Decides where each value is kept. */
#include "lang/graph/plan.h"

/* A pure node is worked out anew for each node that reads it. One that needs more nodes and inputs than this gets a
 * method, so that code grows no faster than the graph. */
enum { MAX_REPEATED_COST = 48 };

static const char several;

static const void *either(const void *a, const void *b) { return a == b ? a : &several; }

static void add_readers(graph_readers *readers, graph_readers more) {
    if (!more.evaluator) return;
    if (!readers->evaluator) *readers = more;
    *readers =
        (graph_readers){either(readers->evaluator, more.evaluator), either(readers->routine, more.routine),
                        either(readers->block, more.block), more.first < readers->first ? more.first : readers->first,
                        more.last > readers->last ? more.last : readers->last};
}

graph_slot *graph_new_slot(graph_class *graph, const char *wish, const chb_type *type) {
    graph_slot *slot = NEW(graph->arena, graph_slot);
    *slot = (graph_slot){.wish = wish, .type = type};
    return slot;
}

static void read_input(const graph_pin *input, graph_readers readers) {
    graph_pin *source = input->type ? input->link : NULL;
    if (!source || !readers.evaluator) return;
    source->is_read = true;
    if (source->slot) add_readers(&source->slot->readers, readers);
    if (graph_is_pure(source->node)) add_readers(&source->node->plan->readers, readers);
}

static void read_inputs_of_step(const graph_step *step) {
    const graph_pins inputs = step->node->is.inputs;
    const graph_pin *first = graph_first_pin(&inputs, true);
    FOR_EACH (i, inputs) {
        const graph_pin *input = inputs.items[i];
        if (!step->input || (input->reader ? input->reader : first) != step->input) continue;
        /* A lazy input is worked out in a place of its own. */
        read_input(input, (graph_readers){input->is_lazy ? (const void *)input : step, step->routine, step->block,
                                          step->first, step->first});
        for (const graph_pin *place = input->is_changed ? input->link : NULL; place; place = graph_place_within(place))
            place->node->plan->is_place = true;
    }
}

static void add_slots_of(graph_class *graph, graph_node *node) {
    const graph_pins outputs = node->is.outputs;
    uint32_t data_count = 0;
    FOR_EACH (i, outputs) data_count += outputs.items[i]->type != NULL;
    FOR_EACH (i, outputs) {
        graph_pin *output = outputs.items[i];
        if (!output->type || output->text || output->slot) continue;
        const bool is_plain = data_count == 1 && (graph_is_pure(node) || graph_same_text(output->name, "result"));
        output->slot = graph_new_slot(
            graph, is_plain ? node->id : chb_arena_format(graph->arena, "%s_%s", node->id, output->name), output->type);
        output->slot->is_const = output->is_const;
        output->slot->node = node;
    }
    if (!graph_is_pure(node)) return;
    node->plan->cost = 1;
    FOR_EACH (i, node->is.inputs) {
        const graph_pin *source = node->is.inputs.items[i]->link;
        /* A costly source is never repeated, only called. Few methods matter: the compiler searches them one by one. */
        const uint32_t cost = source ? source->node->plan->cost : 0;
        node->plan->cost += 1 + (cost > MAX_REPEATED_COST ? 1 : cost);
    }
}

static void read_inputs_of_pure(graph_class *graph, graph_node *node) {
    graph_node_plan *plan = node->plan;
    graph_readers readers = plan->readers;
    if (readers.evaluator == &several && plan->cost > MAX_REPEATED_COST && !plan->is_place) {
        plan->stamp =
            graph_new_slot(graph, chb_arena_format(graph->arena, "%s_evaluation", node->id), &chb_uint64_type);
        readers = (graph_readers){node, &several, &several, 0, 0};
        node->body->plan->is_spread = true;
    }
    FOR_EACH (i, node->is.inputs) read_input(node->is.inputs.items[i], readers);
}

/* In the event graph a value lasts from one event to the next, so it is local only if it is always set just before. */
static graph_storage storage_of_output(const graph_node *node, const graph_slot *slot) {
    if (graph_is_pure(node)) return node->plan->stamp ? GRAPH_IN_FIELD : GRAPH_WHERE_SET;
    const graph_step *step = node->plan->step;
    const graph_readers *readers = &slot->readers;
    if (!readers->evaluator) return GRAPH_WHERE_SET;
    const bool is_always_set = step && readers->routine == step->routine && readers->first > step->first &&
                               readers->last < step->first + step->size;
    if (is_always_set && !(node->body->plan->is_reentrant && step->routine->is_shared))
        return readers->block == step->block ? GRAPH_WHERE_SET : GRAPH_AT_TOP;
    return node->body->json && !node->body->plan->is_spread ? GRAPH_AT_TOP : GRAPH_IN_FIELD;
}

static void keep(graph_class *graph, graph_body *body, graph_slot *slot, graph_storage storage) {
    const graph_step *step = slot->node ? slot->node->plan->step : NULL;
    graph_step *home = step ? step->routine : body->entry ? body->entry->plan->step : NULL;
    slot->storage = storage;
    if (storage == GRAPH_AT_TOP && home) APPEND(graph->arena, home->slots, slot);
    APPEND(graph->arena, body->plan->slots, slot);
}

/* For what outlasts the node that sets it. */
static void keep_throughout(graph_class *graph, graph_body *body, graph_slot *slot) {
    keep(graph, body, slot, body->json && !body->plan->is_spread ? GRAPH_AT_TOP : GRAPH_IN_FIELD);
}

static void keep_slots_of(graph_class *graph, graph_node *node) {
    FOR_EACH (i, node->is.outputs) {
        graph_slot *slot = node->is.outputs.items[i]->slot;
        if (slot && slot->node == node) keep(graph, node->body, slot, storage_of_output(node, slot));
    }
    if (node->plan->stamp) keep(graph, node->body, node->plan->stamp, GRAPH_IN_FIELD);
    graph_slot *state = node->is.state;
    const graph_step *step = node->plan->step, *breaking = node->is.breaks ? node->is.breaks->step : NULL;
    if (!state || !step || (node->is.breaks && !breaking)) return;
    state->node = node;
    if (breaking && breaking->routine == step->routine)
        keep(graph, node->body, state, GRAPH_AT_TOP);
    else
        keep_throughout(graph, node->body, state);
}

static bool is_reentered(const graph_step *step) {
    FOR_EACH (i, step->sources) {
        const graph_pin *source = step->sources.items[i];
        const bool is_a_call = source->flow == GRAPH_COMES_BACK || source->step->region != step;
        if (step->is_shared && is_a_call && source->step->order >= step->order) return true;
    }
    return false;
}

static bool closes_loop_of_routines(const graph_step *step) {
    FOR_EACH (i, step->sources) {
        const graph_step *source = step->sources.items[i]->step;
        if (step->is_shared && graph_ends_shared_routine(step->sources.items[i]) && source->order > step->order &&
            source->routine != step)
            return true;
    }
    return false;
}

void graph_plan_slots(graph_class *graph, graph_body *body) {
    graph_plan *plan = body->plan;
    FOR_EACH (i, body->order) add_slots_of(graph, body->order.items[i]);
    FOR_EACH (i, plan->steps) {
        read_inputs_of_step(plan->steps.items[i]);
        plan->is_spread |= plan->steps.items[i]->is_shared;
        plan->is_reentrant |= is_reentered(plan->steps.items[i]);
        if (!plan->baton && closes_loop_of_routines(plan->steps.items[i]))
            keep(graph, body, plan->baton = graph_new_slot(graph, "baton", &chb_int32_type), GRAPH_IN_FIELD);
    }
    for (uint32_t i = body->order.count; i--;)
        if (graph_is_pure(body->order.items[i])) read_inputs_of_pure(graph, body->order.items[i]);
    FOR_EACH (i, body->locals) keep_throughout(graph, body, body->locals.items[i]);
    if (body->json && plan->is_spread) {
        plan->has_returned = graph_new_slot(graph, "has_returned", &chb_bool_type);
        keep_throughout(graph, body, plan->has_returned);
        FOR_EACH (i, body->results) keep_throughout(graph, body, body->results.items[i]);
    }
    FOR_EACH (i, body->nodes) keep_slots_of(graph, body->nodes.items[i]);
}
