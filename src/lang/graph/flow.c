/* Nodes that steer execution. */
#include "lang/graph/kinds.h"

const graph_pin *graph_write_choice(graph_writer *writer, graph_node *node, const char *condition, const char *yes,
                                    const char *no) {
    graph_open(writer, "if (%s)", condition);
    graph_follow_named(writer, node, yes);
    if (graph_find_pin(&node->is.outputs, no)->link) {
        graph_end(writer, " else {");
        graph_follow_named(writer, node, no);
    }
    graph_end(writer, "");
    return NULL;
}

static void resolve_branch(graph_node *node) {
    graph_add_input(node, "exec", NULL);
    graph_add_input(node, "condition", &chb_bool_type)->is_required = true;
    graph_add_output(node, "true", NULL);
    graph_add_output(node, "false", NULL);
}

static const graph_pin *write_branch(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    return graph_write_choice(writer, node, graph_input(writer, node, "condition"), "true", "false");
}

static void resolve_sequence(graph_node *node) {
    json_object *next = chb_json_get(node->json, "next");
    const uint32_t linked = next ? (uint32_t)json_object_object_length(next) : 0,
                   count = graph_count_of(node, linked > 2 ? linked : 2);
    bool is_last = true;
    graph_add_input(node, "exec", NULL);
    for (uint32_t i = 0; i < count; i++)
        graph_add_output(node, chb_arena_format(node->graph->arena, "then%u", i), NULL);
    for (uint32_t i = count; i--;) {
        const bool is_linked = chb_json_get(next, node->is.outputs.items[i]->name);
        node->is.outputs.items[i]->flow = is_last && is_linked ? GRAPH_GOES_ON : GRAPH_COMES_BACK;
        is_last &= !is_linked;
    }
}

static const graph_pin *write_sequence(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    graph_mark(writer);
    FOR_EACH (i, node->is.outputs) {
        if (node->is.outputs.items[i]->flow == GRAPH_GOES_ON) return node->is.outputs.items[i];
        graph_follow(writer, node->is.outputs.items[i]);
    }
    return NULL;
}

static void add_case(graph_node *node, const chb_type *type, json_object *value) {
    const char *fault, *text = graph_spell_value(node->graph, type, value, &fault);
    const char *name = value ? chb_arena_format(node->graph->arena, "%s", json_object_get_string(value)) : "null";
    if (!text && type != &chb_any_type) graph_blame(node, NULL, "a case: %s", fault);
    if (graph_find_pin(&node->is.outputs, name) || graph_same_text(name, "default"))
        graph_blame(node, NULL, "the case '%s' is there twice", name);
    else
        graph_add_output(node, name, NULL)->text = text ? text : "0";
}

static void resolve_switch(graph_node *node) {
    json_object *cases = chb_json_get(node->json, "cases");
    const chb_type *type = graph_given_type(node, "value");
    if (!type && chb_json_length(cases))
        type = graph_type_of_value(node->graph->library, json_object_array_get_idx(cases, 0));
    const bool fits = type && (type == &chb_string_type || (chb_type_is_integer(type) && type != &chb_bool_type));
    if (!fits) type = &chb_any_type;
    graph_add_input(node, "exec", NULL);
    graph_pin *value = graph_add_input(node, "value", type);
    value->wants = fits ? NULL : "an integer, an enum or a string";
    value->is_required = true;
    if ((cases ? chb_json_length(cases) : type->enumerator_count) > GRAPH_MAX_PINS) {
        graph_break(node, "it may have at most %d cases", GRAPH_MAX_PINS);
        return;
    }
    for (uint32_t i = 0; i < chb_json_length(cases); i++) add_case(node, type, json_object_array_get_idx(cases, i));
    for (uint32_t i = 0; !cases && i < type->enumerator_count; i++) {
        json_object *name = json_object_new_string(type->enumerators[i].name);
        add_case(node, type, name);
        json_object_put(name);
    }
    graph_add_output(node, "default", NULL);
}

/* A pass of the compiler makes a table of the comparisons. */
static const graph_pin *write_switch(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    const graph_pins outputs = node->is.outputs;
    const graph_pin *otherwise = outputs.items[outputs.count - 1];
    const char *value = graph_input(writer, node, "value");
    if (outputs.count == 1) {
        graph_mark(writer);
        return otherwise;
    }
    graph_open(writer, "if (%s == %s)", value, outputs.items[0]->text);
    FOR_EACH (i, outputs) {
        const graph_pin *output = outputs.items[i];
        if (output == otherwise && output->link) graph_end(writer, " else {");
        if (output != otherwise && i)
            graph_end(writer, chb_arena_format(writer->arena, " else if (%s == %s) {", value, output->text));
        graph_follow(writer, output);
    }
    graph_end(writer, "");
    return NULL;
}

static graph_slot *new_state(graph_node *node, const char *part) {
    return graph_new_slot(node->graph, chb_arena_format(node->graph->arena, "%s_%s", node->id, part), &chb_bool_type);
}

static void add_loop(graph_node *node) {
    graph_add_input(node, "exec", NULL);
    node->is.breaks = graph_add_input(node, "break", NULL);
    node->is.state = new_state(node, "broken");
    graph_add_output(node, "body", NULL)->flow = GRAPH_COMES_BACK;
}

/* A loop goes on while `operand` passes `test`. That comes inside it if the operand must be worked out first. */
typedef struct loop {
    graph_pin *operand;
    const char *test; /* what precedes the operand */
    graph_slot *index, *item;
    const char *array;
} loop;

static const graph_pin *write_loop(graph_writer *writer, graph_node *node, loop shape) {
    chb_arena *arena = writer->arena;
    const bool is_breakable = node->is.breaks->step,
               is_worked_out = shape.operand && graph_needs_evaluation(shape.operand);
    const char *test = chb_arena_format(arena, "%s%s", shape.test,
                                        shape.operand ? graph_expression(writer->library, shape.operand) : "");
    const char *broken = is_breakable ? node->is.state->name : NULL, *heading = is_worked_out ? "true" : test;
    if (is_breakable) {
        graph_glue(writer, "%s = false;", broken);
        heading =
            is_worked_out ? chb_arena_format(arena, "!%s", broken) : chb_arena_format(arena, "!%s && %s", broken, test);
    }
    const bool awaited_stop = writer->awaits_stop;
    writer->awaits_stop &= !is_worked_out;
    graph_open(writer, "while (%s)", heading);
    if (is_worked_out) {
        writer->awaits_stop = awaited_stop;
        graph_evaluate(writer, &shape.operand, 1);
        graph_say(writer, "if (!(%s)) break;", test);
    }
    if (shape.item) graph_store(writer, shape.item, "%s[%s]", shape.array, shape.index->name);
    graph_follow_named(writer, node, "body");
    if (shape.index) graph_glue(writer, "%s++;", shape.index->name);
    graph_end(writer, "");
    return graph_find_pin(&node->is.outputs, "completed");
}

static const graph_pin *write_break(graph_writer *writer, graph_node *node) {
    graph_store(writer, node->is.state, "true");
    return NULL;
}

static void resolve_for(graph_node *node) {
    add_loop(node);
    graph_add_input(node, "first", &chb_int32_type);
    graph_add_input(node, "last", &chb_int32_type)->is_lazy = true;
    graph_add_output(node, "index", &chb_int32_type);
    graph_add_output(node, "completed", NULL);
}

static const graph_pin *write_for(graph_writer *writer, graph_node *node, const graph_pin *input) {
    if (input == node->is.breaks) return write_break(writer, node);
    graph_slot *index = graph_output(node, "index");
    graph_store(writer, index, "%s", graph_input(writer, node, "first"));
    return write_loop(writer, node,
                      (loop){.operand = graph_find_pin(&node->is.inputs, "last"),
                             .test = chb_arena_format(writer->arena, "%s <= ", index->name),
                             .index = index});
}

static void resolve_for_each(graph_node *node) {
    add_loop(node);
    graph_add_output(node, "item", graph_add_array_input(node));
    graph_add_output(node, "index", &chb_int32_type);
    graph_add_output(node, "completed", NULL);
}

static const graph_pin *write_for_each(graph_writer *writer, graph_node *node, const graph_pin *input) {
    if (input == node->is.breaks) return write_break(writer, node);
    graph_slot *index = graph_output(node, "index"), *item = graph_output(node, "item");
    const char *array = graph_fresh_name(writer, chb_arena_format(writer->arena, "%s_array", node->id), false);
    const graph_pin *source = graph_find_pin(&node->is.inputs, "array");
    graph_say(writer, "%s@ %s = %s;", graph_spell_type(writer->library, source->type), array,
              graph_expression(writer->library, source));
    graph_store(writer, index, "0");
    graph_declare_slot(writer, item);
    return write_loop(writer, node,
                      (loop){NULL, chb_arena_format(writer->arena, "uint(%s) < %s.length()", index->name, array), index,
                             item, array});
}

static void resolve_while(graph_node *node) {
    add_loop(node);
    graph_pin *condition = graph_add_input(node, "condition", &chb_bool_type);
    condition->is_lazy = condition->is_required = true;
    graph_add_output(node, "completed", NULL);
}

static const graph_pin *write_while(graph_writer *writer, graph_node *node, const graph_pin *input) {
    if (input == node->is.breaks) return write_break(writer, node);
    return write_loop(writer, node, (loop){.operand = graph_find_pin(&node->is.inputs, "condition"), .test = ""});
}

static void add_barrier(graph_node *node, const char *exit) {
    graph_add_input(node, "startClosed", &chb_bool_type)->is_constant = true;
    graph_add_output(node, exit, NULL);
    node->is.may_block = true;
    node->is.state = new_state(node, "closed");
    if (json_object_get_boolean(graph_value_of(node, "startClosed"))) node->is.state->initial = "true";
}

static void resolve_do_once(graph_node *node) {
    graph_add_input(node, "exec", NULL);
    graph_add_input(node, "reset", NULL);
    add_barrier(node, "completed");
}

static void resolve_gate(graph_node *node) {
    static const char *const inputs[] = {"enter", "open", "close", "toggle"};
    for (size_t i = 0; i < CHB_COUNT(inputs); i++) graph_add_input(node, inputs[i], NULL);
    add_barrier(node, "exit");
}

static const graph_pin *write_barrier(graph_writer *writer, graph_node *node, const graph_pin *input) {
    graph_slot *closed = node->is.state;
    if (graph_same_text(input->name, "toggle")) {
        graph_store(writer, closed, "!%s", closed->name);
    } else if (input != node->is.inputs.items[0]) {
        graph_store(writer, closed, "%s", graph_same_text(input->name, "close") ? "true" : "false");
    } else {
        graph_open(writer, "if (!%s)", closed->name);
        if (node->kind == &graph_do_once_kind) graph_store(writer, closed, "true");
        graph_follow(writer, node->is.outputs.items[0]);
        graph_end(writer, "");
    }
    return NULL;
}

static void resolve_flip_flop(graph_node *node) {
    graph_add_input(node, "exec", NULL);
    graph_add_output(node, "a", NULL);
    graph_add_output(node, "b", NULL);
    graph_add_output(node, "isA", &chb_bool_type);
    node->is.state = new_state(node, "flipped");
}

static const graph_pin *write_flip_flop(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    graph_store(writer, node->is.state, "!%s", node->is.state->name);
    graph_store(writer, graph_output(node, "isA"), "%s", node->is.state->name);
    return graph_write_choice(writer, node, node->is.state->name, "a", "b");
}

const graph_kind graph_branch_kind = {
    "branch",       "Branch",    "Goes one way if the condition is true, and else the other.", GRAPH_FLOW, NULL,
    resolve_branch, write_branch};
const graph_kind graph_sequence_kind = {
    "sequence", "Sequence", "Runs each of its outputs in turn.", GRAPH_FLOW, "count", resolve_sequence, write_sequence};
const graph_kind graph_switch_kind = {"switch",    "Switch", "Goes the way of the case that equals the value.",
                                      GRAPH_FLOW,  "cases",  resolve_switch,
                                      write_switch};
const graph_kind graph_for_kind = {
    "for",      "For", "A loop that runs its body for each index from first to last, both included.",
    GRAPH_FLOW, NULL,  resolve_for,
    write_for};
const graph_kind graph_for_each_kind = {
    "forEach",        "For Each",    "A loop that runs its body for each item of an array.", GRAPH_FLOW, NULL,
    resolve_for_each, write_for_each};
const graph_kind graph_while_kind = {"while",    "While", "A loop that runs its body while the condition is true.",
                                     GRAPH_FLOW, NULL,    resolve_while,
                                     write_while};
const graph_kind graph_do_once_kind = {"doOnce",     "Do Once", "Lets execution through once, until it is reset.",
                                       GRAPH_FLOW,   NULL,      resolve_do_once,
                                       write_barrier};
const graph_kind graph_gate_kind = {
    "gate", "Gate", "Lets execution through while it is open.", GRAPH_FLOW, NULL, resolve_gate, write_barrier};
const graph_kind graph_flip_flop_kind = {
    "flipFlop", "Flip Flop", "Goes to a and to b by turns.", GRAPH_FLOW, NULL, resolve_flip_flop, write_flip_flop};
