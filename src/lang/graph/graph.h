/* The provider of graph classes: from .graph.json files to AngelScript, with a map back to their nodes.
 *
 * Read every graph, make a library of all that they can use, and then either declare each, so that the scripts which
 * use them can be compiled, or compile each. */
#ifndef CHERUB_GRAPH_H
#define CHERUB_GRAPH_H

#include "lang/angelscript/angelscript.h"

#define GRAPH_ENDING ".graph.json"
#define GRAPH_PROVIDER "graph"
#define GRAPH_TOO_LARGE "a graph may hold at most %d MB"

enum {
    GRAPH_VERSION = 1,
    GRAPH_MAX_MEGABYTES = 16,
    GRAPH_MAX_NODES = 20000,  /* in a file */
    GRAPH_MAX_MEMBERS = 2000, /* in any other list */
    GRAPH_MAX_PINS = 250,     /* that a node's own settings can ask for */
    GRAPH_MAX_NAME = 128,
    GRAPH_MAX_NESTING = 8 /* of types, and of fields within fields that are changed in place */
};

typedef struct graph_class graph_class;
typedef struct graph_library graph_library;

/* Null after reporting that it is no graph at all. It lives in `arena`, but must be closed. */
graph_class *graph_read(chb_arena *arena, const char *path, chb_bytes text, chb_diagnostics *diagnostics);
/* Takes null. */
void graph_close(graph_class *graph);

/* The class with only its name and parent. It needs no library. */
as_generated graph_outline(graph_class *graph);

/* The graphs' classes are described anew, and hide any of their names in the modules. */
graph_library *graph_library_create(chb_arena *arena, const chb_module *const *modules, uint32_t module_count,
                                    graph_class *const *graphs, uint32_t graph_count);

/* The class with its members, but with no nodes. The library need only have the names of the scripts' types. What has a
 * fault is left out. */
as_generated graph_declare(graph_class *graph);

/* Gives the nodes their pins, and finds every fault. Call it once for a graph, with a complete library. */
void graph_check(graph_class *graph);
/* False if any fault is an error. */
bool graph_report(const graph_class *graph, bool reports_warnings, chb_diagnostics *diagnostics);
/* For a graph that has been checked. `marks_nodes` gives a debugger a statement for each node that would have none. */
as_generated graph_compile(graph_class *graph, bool marks_nodes);

#endif
