/* A program's graph classes, on their way to AngelScript. They are declared first and compiled second, so that graphs
 * and scripts can use each other. */
#ifndef CHERUB_BUILD_GRAPHS_H
#define CHERUB_BUILD_GRAPHS_H

#include "build/files.h"
#include "build/hash.h"
#include "lang/graph/graph.h"

typedef struct chb_graphs {
    chb_arena *arena;
    /* Compiles scripts as far as their descriptors. Null after reporting errors. */
    const chb_module *(*declare)(void *user, const as_options *options);
    void *user;
    chb_names paths;

    LIST(graph_class *) classes;
    /* The imports, and last what is known of the scripts: only their types' names, unless `are_declared`. */
    const chb_module **modules;
    uint32_t module_count;
    bool are_declared;
    chb_hash edition; /* changes whenever a file is written */
} chb_graphs;

/* Reads the files, and adds the classes to the options with no bodies. It compiles nothing. */
bool chb_graphs_sketch(chb_graphs *graphs, as_options *scripts, chb_diagnostics *diagnostics);
/* The same in place of that, but it leaves the options alone, and finds what the graphs can use. After errors,
 * `classes` and `modules` hold as much as is known.
 */
bool chb_graphs_declare(chb_graphs *graphs, const as_options *scripts, chb_diagnostics *diagnostics);
/* Checks the graphs that have been declared, and adds their AngelScript to the options. */
bool chb_graphs_compile(chb_graphs *graphs, as_options *scripts, chb_diagnostics *diagnostics);
void chb_graphs_close(chb_graphs *graphs);

#endif
