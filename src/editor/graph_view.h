/* What the page is told about a graph that has been checked. editor/src/graph/protocol.ts describes each result. */
#ifndef CHERUB_EDITOR_GRAPH_VIEW_H
#define CHERUB_EDITOR_GRAPH_VIEW_H

#include "lang/graph/kinds.h"

/* graph_analysis.c */
void editor_graph_analyse(graph_class *graph, json_object *result);
void editor_graph_choices(graph_class *graph, json_object *result);

/* graph_links.c */
void editor_graph_links(const graph_pin *from, json_object *result);
/* Why the node's input would refuse the source, or null. The source's type may change the node's pins. */
const char *editor_graph_try_link(const graph_node *node, const char *input, const graph_pin *source);
bool editor_graph_can_convert(const graph_pin *output, const graph_pin *input);
/* Adds `via`, the node to put between the two, if there is one. */
void editor_graph_put_conversion(json_object *owner, const graph_pin *output, const graph_pin *input);

/* graph_palette.c: `from` may be null. */
void editor_graph_palette(graph_class *graph, graph_body *body, const graph_pin *from, json_object *result);

#endif
