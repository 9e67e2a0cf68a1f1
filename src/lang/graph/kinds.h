/* The kinds of node. Each says what pins a node has, and writes its code. */
#ifndef CHERUB_GRAPH_KINDS_H
#define CHERUB_GRAPH_KINDS_H

#include "lang/graph/writer.h"

#include <cherub/fixed.h>
#include <cherub/string.h>

/* events.c */
extern const graph_kind graph_event_kind, graph_custom_event_kind, graph_entry_kind, graph_return_kind;
/* calls.c */
extern const graph_kind graph_call_kind, graph_call_parent_kind;
/* properties.c */
extern const graph_kind graph_get_kind, graph_set_kind, graph_make_kind, graph_break_kind, graph_is_valid_kind;
/* values.c */
extern const graph_kind graph_self_kind, graph_literal_kind, graph_convert_kind, graph_select_kind, graph_format_kind,
    graph_cast_kind, graph_make_array_kind, graph_get_item_kind, graph_set_item_kind;
/* operators.c */
extern const graph_kind graph_operator_kind;
/* flow.c */
extern const graph_kind graph_branch_kind, graph_sequence_kind, graph_switch_kind, graph_for_kind, graph_for_each_kind,
    graph_while_kind, graph_do_once_kind, graph_gate_kind, graph_flip_flop_kind;
/* waits.c */
extern const graph_kind graph_delay_kind, graph_timeline_kind;

/* events.c */
/* Finds the faults that need the parent's members, and gives each function its variables. */
void graph_check_declarations(graph_class *graph);
/* Null unless another has claimed it first. */
const char *graph_claim(graph_class *graph, const void *claimed, const char *claimant);
/* The parent's method that a node or function names, or null. */
const chb_function *graph_find_inherited(const graph_class *graph, json_object *json);

/* calls.c */
/* Where a node's member was found. */
typedef struct graph_found {
    const chb_type *owner; /* null for a global */
    const graph_member *member;
    const chb_function *function; /* if its Id was what found it */
} graph_found;
/* Breaks the node if there is none. */
bool graph_find_named(graph_node *node, bool is_function, graph_found *found);
/* Without a link, it is the class itself or what that has of the type. */
graph_pin *graph_add_target(graph_node *node, const chb_type *type);
/* A Call Parent passes on the parameters of its event or function, unless it is given others. */
void graph_link_parent_calls(graph_class *graph, graph_body *body);
/* How badly the node's link or value fits an input of that type. */
uint32_t graph_misfit(const graph_node *node, const char *input, const chb_type *type);

/* values.c */
/* An input that takes any array. Gives the type of its items. */
const chb_type *graph_add_array_input(graph_node *node);

/* flow.c */
/* An `if` that leads to two of the node's outputs. Always null. */
const graph_pin *graph_write_choice(graph_writer *writer, graph_node *node, const char *condition, const char *yes,
                                    const char *no);

/* waits.c */
void graph_check_timelines(graph_class *graph);
/* Names its method, and gives its outputs their text. */
void graph_name_timeline(graph_writer *writer, graph_node *node);
/* Writes and closes the method that gives it its keys. */
void graph_write_timeline(graph_writer *writer, graph_node *node);
extern const char *const graph_curves[3];

#endif
