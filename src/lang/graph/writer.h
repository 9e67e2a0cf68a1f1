/* Writes a graph's AngelScript, and notes where each line comes from. */
#ifndef CHERUB_GRAPH_WRITER_H
#define CHERUB_GRAPH_WRITER_H

#include "lang/graph/plan.h"

struct graph_writer {
    graph_class *graph;
    graph_library *library;
    chb_arena *arena;
    chb_text text;
    LIST(as_line_origin) origins;
    bool marks_nodes;

    graph_node *node;   /* whose lines these are; or else... */
    chb_location place; /* ...the declaration's */
    bool awaits_stop;   /* the node has no statement yet at which a debugger could stop */

    uint32_t depth;
    LIST(graph_slot *) in_scope; /* with null where a brace opened */
    chb_map names;               /* all that are taken, each with the last number that was tried after it */
    chb_map parameter_names;
    graph_slot *evaluation; /* counts those that call the method of a pure node */
};

/* writer.c: lines. The first of a node is where a debugger stops, unless it is glue. */
void graph_say(graph_writer *writer, const char *format, ...) CHB_PRINTF(2, 3);
void graph_glue(graph_writer *writer, const char *format, ...) CHB_PRINTF(2, 3);
/* Adds the brace. */
void graph_open(graph_writer *writer, const char *format, ...) CHB_PRINTF(2, 3);
/* With what follows the brace, which may open another: " else {". */
void graph_end(graph_writer *writer, const char *rest);
/* For a node with no statement of its own. */
void graph_mark(graph_writer *writer);
void graph_begin_node(graph_writer *writer, graph_node *node);

/* Names. A member's starts with the class's, so that no child's can clash with it. */
const char *graph_fresh_name(graph_writer *writer, const char *wish, bool is_member);
/* With `::` before it, if a member or parameter would hide it. */
const char *graph_global_name(graph_writer *writer, const char *name);

/* Slots. */
const char *graph_spell_slot_type(graph_writer *writer, const graph_slot *slot);
const char *graph_initial_value(graph_writer *writer, const graph_slot *slot);
/* Declares it, unless it is in scope. */
void graph_declare_slot(graph_writer *writer, graph_slot *slot);
void graph_store(graph_writer *writer, graph_slot *slot, const char *format, ...) CHB_PRINTF(3, 4);
void graph_assign(graph_writer *writer, const char *place, bool is_handle, const char *value);

/* expressions.c */
/* The value of a data pin. That of an input is converted to its type. */
const char *graph_expression(graph_library *library, const graph_pin *pin);
const char *graph_input(graph_writer *writer, const graph_node *node, const char *name);
graph_slot *graph_output(const graph_node *node, const char *name);
/* For an input that is changed. */
const char *graph_place(graph_writer *writer, const graph_pin *input);
/* The property of a node that gets or sets one. */
const char *graph_property_place(graph_writer *writer, const graph_node *node, bool is_changed);
const char *graph_convert(graph_library *library, const char *value, const chb_type *from, const chb_type *to);
bool graph_needs_evaluation(const graph_pin *input);
/* Writes the pure nodes that feed the inputs, each once. */
void graph_evaluate(graph_writer *writer, graph_pin *const *inputs, uint32_t count);

/* routines.c */
/* Writes all that follows an execution output. Takes null. */
void graph_follow(graph_writer *writer, const graph_pin *output);
/* The same for the node's output of that name. */
void graph_follow_named(graph_writer *writer, graph_node *node, const char *name);
void graph_write_methods(graph_writer *writer, graph_body *body);

/* class.c */
/* Its comment, attributes and heading, with the brace. `json` has the first two. */
void graph_open_method(graph_writer *writer, const chb_function *function, json_object *json);

#endif
