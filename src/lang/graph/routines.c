/* The methods of a body, and the flow within each. plan.h explains its terms. */
#include "lang/graph/kinds.h"

static void write_region(graph_writer *self, graph_step *first);

static void evaluate_inputs(graph_writer *self, const graph_step *step) {
    const graph_pins all = step->node->is.inputs;
    const graph_pin *first = graph_first_pin(&all, true);
    graph_pins inputs = {0};
    FOR_EACH (i, all)
        if (all.items[i]->type && !all.items[i]->is_lazy &&
            (all.items[i]->reader ? all.items[i]->reader : first) == step->input)
            APPEND(self->arena, inputs, all.items[i]);
    graph_evaluate(self, inputs.items, inputs.count);
}

/* Gives the output to go on from. */
static const graph_pin *write_step(graph_writer *self, const graph_step *step) {
    graph_node *node = step->node;
    graph_begin_node(self, node);
    if (!step->input) return step->outputs.count ? step->outputs.items[0] : NULL;
    evaluate_inputs(self, step);
    return node->kind->write(self, node, step->input);
}

/* Leads to a step that is written elsewhere, or in a region of its own. False if it simply comes next. */
static bool leave_for(graph_writer *self, const graph_pin *output) {
    graph_step *target = output->link->step;
    const graph_plan *plan = output->node->body->plan;
    if (output->flow == GRAPH_GOES_ON && target->is_join && target->region == output->step->region) {
        if (!target->is_certain) graph_glue(self, "%s = %u;", target->region->selector, target->number);
    } else if (target->is_shared && plan->relay && graph_ends_shared_routine(output)) {
        graph_glue(self, "%s = %u;", plan->baton->name, target->order);
    } else if (target->is_shared) {
        if (plan->relay)
            graph_glue(self, "%s(%u);", plan->relay, target->order);
        else
            graph_glue(self, "%s();", target->name);
        if (plan->has_returned) graph_glue(self, "if (%s) return;", plan->has_returned->name);
    } else if (output->flow == GRAPH_COMES_BACK) {
        write_region(self, target);
    } else {
        return false;
    }
    return true;
}

void graph_follow(graph_writer *writer, const graph_pin *output) {
    graph_node *node = writer->node;
    while (output && output->link && !leave_for(writer, output)) output = write_step(writer, output->link->step);
    writer->node = node;
    writer->awaits_stop = false;
}

void graph_follow_named(graph_writer *writer, graph_node *node, const char *name) {
    graph_follow(writer, graph_find_pin(&node->is.outputs, name));
}

static void write_block(graph_writer *self, const graph_step *join, bool is_in_loop) {
    enum { MOST_UNSCOPED = 4 };
    const char *selector = join->region->selector;
    const bool has_braces = !join->is_certain || join->region->joins.count > MOST_UNSCOPED;
    if (!join->is_certain)
        graph_open(self, "if (%s == %u)", selector, join->number);
    else if (has_braces)
        graph_open(self, "/* %s */", join->node->id);
    if (is_in_loop && selector) graph_glue(self, "%s = 0;", selector);
    graph_follow(self, write_step(self, join));
    if (has_braces) graph_end(self, "");
}

/* AngelScript has no goto. The C compiler turns these tests back into jumps. */
static void write_region(graph_writer *self, graph_step *first) {
    graph_node *node = self->node;
    const graph_step *first_loop = NULL;
    self->awaits_stop = false;
    FOR_EACH (i, first->joins) {
        if (!first_loop && first->joins.items[i]->is_loop) first_loop = first->joins.items[i];
        if (!first->selector && !first->joins.items[i]->is_certain)
            first->selector = graph_fresh_name(self, "next", false);
    }
    if (first->selector) graph_glue(self, "int %s = %d;", first->selector, first->is_join);
    if (!first->is_join) graph_follow(self, write_step(self, first));
    FOR_EACH (i, first->joins) {
        self->node = first->joins.items[i]->node;
        if (first->joins.items[i] == first_loop) graph_open(self, "do");
        write_block(self, first->joins.items[i], first_loop);
    }
    if (first_loop) graph_end(self, chb_arena_format(self->arena, " while (%s != 0);", first->selector));
    self->node = node;
}

static void write_routine(graph_writer *self, graph_step *first) {
    FOR_EACH (i, first->slots) graph_declare_slot(self, first->slots.items[i]);
    write_region(self, first);
}

static void open_private(graph_writer *self, graph_node *node, const char *name, const char *parameters) {
    self->node = NULL;
    self->awaits_stop = false;
    self->place = node->location;
    graph_glue(self, "%s", "");
    graph_open(self, "private void %s(%s)", name, parameters);
    graph_begin_node(self, node);
}

static void write_private_routine(graph_writer *self, graph_step *first) {
    graph_node *node = first->node;
    open_private(self, node, first->name, "");
    if (!first->input && node->kind == &graph_timeline_kind) graph_glue(self, "%s();", node->plan->method);
    if (!first->input && node->kind == &graph_delay_kind) {
        self->awaits_stop = false;
        graph_store(self, node->is.state, "%s", graph_initial_value(self, node->is.state));
    }
    write_routine(self, first);
    graph_end(self, "");
}

static void take_parameters(graph_writer *self, const graph_node *start) {
    FOR_EACH (i, start->is.outputs) {
        graph_slot *slot = start->is.outputs.items[i]->slot;
        if (slot && slot->storage == GRAPH_IN_FIELD) graph_store(self, slot, "%s", slot->parameter);
    }
}

/* Its variables are fields, and a call of the same function may be under way. */
static void write_spread_call(graph_writer *self, graph_body *body, const graph_step *first) {
    LIST(graph_slot *) fields = {0}, saved = {0};
    FOR_EACH (i, body->plan->slots) {
        graph_slot *slot = body->plan->slots.items[i];
        if (slot->storage != GRAPH_IN_FIELD) continue;
        graph_slot *copy = graph_new_slot(self->graph, NULL, slot->type);
        copy->name = graph_fresh_name(self, chb_arena_format(self->arena, "outer_%s", slot->wish), false);
        copy->is_const = slot->is_const;
        graph_store(self, copy, "%s", slot->name);
        graph_store(self, slot, "%s", graph_initial_value(self, slot));
        APPEND(self->arena, fields, slot);
        APPEND(self->arena, saved, copy);
    }
    take_parameters(self, first->node);
    graph_glue(self, "%s();", first->name);
    const char *returned = NULL;
    FOR_EACH (i, body->results) {
        const graph_slot *result = body->results.items[i];
        if (result->parameter)
            graph_assign(self, result->parameter, chb_type_is_object(result->type), result->name);
        else
            graph_glue(self, "%s %s = %s;", graph_spell_slot_type(self, result),
                       returned = graph_fresh_name(self, "returned", false), result->name);
    }
    FOR_EACH (i, fields) graph_store(self, fields.items[i], "%s", saved.items[i]->name);
    if (returned) graph_glue(self, "return %s;", returned);
}

/* For the ways that reach no Return. */
static void write_default_results(graph_writer *self, const graph_body *body) {
    FOR_EACH (i, body->results) {
        const graph_slot *result = body->results.items[body->results.count - 1 - i];
        if (result->parameter)
            graph_assign(self, result->parameter, chb_type_is_object(result->type), graph_initial_value(self, result));
        else
            graph_glue(self, "return %s;", graph_initial_value(self, result));
    }
}

static void write_public_routine(graph_writer *self, graph_body *body, graph_step *first) {
    graph_node *node = first->node;
    const bool is_spread = body->plan->has_returned;
    graph_open_method(self, node->is.function, body->json ? body->json : node->json);
    self->origins.items[self->origins.count - 1].subject = node->subject;
    graph_begin_node(self, node);
    graph_mark(self);
    if (is_spread) {
        write_spread_call(self, body, first);
    } else {
        take_parameters(self, node);
        write_routine(self, first);
        write_default_results(self, body);
    }
    graph_end(self, "");
    if (is_spread) write_private_routine(self, first);
}

static void write_pure_method(graph_writer *self, graph_node *node) {
    const char *stamp = node->plan->stamp->name, *evaluation = self->evaluation->name;
    open_private(self, node, node->plan->method, "");
    graph_glue(self, "if (%s == %s) return;", stamp, evaluation);
    graph_glue(self, "%s = %s;", stamp, evaluation);
    graph_evaluate(self, node->is.inputs.items, node->is.inputs.count);
    node->kind->write(self, node, NULL);
    graph_end(self, "");
}

static void write_relay(graph_writer *self, const graph_plan *plan) {
    open_private(self, plan->steps.items[0]->node, plan->relay, "int routine");
    self->awaits_stop = false;
    graph_open(self, "for (; routine != 0; routine = %s)", plan->baton->name);
    graph_glue(self, "%s = 0;", plan->baton->name);
    graph_open(self, "switch (routine)");
    FOR_EACH (i, plan->steps)
        if (plan->steps.items[i]->is_shared) graph_glue(self, "case %u: %s(); break;", i, plan->steps.items[i]->name);
    for (int braces = 3; braces--;) graph_end(self, "");
}

void graph_write_methods(graph_writer *writer, graph_body *body) {
    graph_plan *plan = body->plan;
    if (plan->baton) plan->relay = graph_fresh_name(writer, "relay", true);
    FOR_EACH (i, plan->starts) {
        graph_step *first = plan->starts.items[i];
        if (first->node->kind->style == GRAPH_EVENT)
            write_public_routine(writer, body, first);
        else if (first->name)
            write_private_routine(writer, first);
    }
    FOR_EACH (i, plan->steps)
        if (plan->steps.items[i]->is_shared) write_private_routine(writer, plan->steps.items[i]);
    if (plan->relay) write_relay(writer, plan);
    FOR_EACH (i, body->nodes) {
        graph_node *node = body->nodes.items[i];
        if (node->plan->stamp) write_pure_method(writer, node);
        if (node->kind != &graph_timeline_kind || !node->plan->method) continue;
        open_private(writer, node, node->plan->method, "");
        graph_write_timeline(writer, node);
    }
}
