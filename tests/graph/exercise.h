/* Takes a text through all that the provider does, as the editor does even with a graph that has faults. */
#ifndef CHERUB_TESTS_GRAPH_EXERCISE_H
#define CHERUB_TESTS_GRAPH_EXERCISE_H

#include "lang/graph/graph.h"

#include <cherub/standard.h>
#include <cherub/tasks.h>

/* The script has no text if the file is no graph. */
static inline as_generated exercise(chb_arena *arena, chb_bytes text, chb_diagnostics *diagnostics) {
    static const chb_module *const modules[] = {&chb_standard_module, &chb_task_module};
    graph_class *graph = graph_read(arena, "Main.graph.json", text, diagnostics);
    if (!graph) return (as_generated){0};
    graph_outline(graph);
    graph_library_create(arena, modules, CHB_COUNT(modules), &graph, 1);
    graph_declare(graph);
    graph_check(graph);
    graph_report(graph, true, diagnostics);
    const as_generated script = graph_compile(graph, true);
    graph_close(graph);
    return script;
}

#endif
