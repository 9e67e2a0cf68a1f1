/* What is wrong with a graph, kept with the node or declaration that it concerns. */
#include "lang/graph/model.h"

#define FORMAT_MESSAGE(text, format)                   \
    do {                                               \
        va_list arguments;                             \
        va_start(arguments, format);                   \
        chb_text_format_list(text, format, arguments); \
        va_end(arguments);                             \
    } while (0)

/* A message quotes what the file says, and must stay one line. */
static const char *on_one_line(chb_text text) {
    for (char *at = text.data; *at; at++)
        if ((unsigned char)*at < ' ') *at = '?';
    return text.data;
}

static void add_fault(graph_node *node, const char *pin, chb_text message) {
    APPEND(
        message.arena, node->is.faults,
        (graph_fault){
            .severity = CHB_SEVERITY_ERROR, .location = node->location, .message = on_one_line(message), .pin = pin});
}

void graph_blame(graph_node *node, const char *pin, const char *format, ...) {
    chb_text message = {.arena = node->graph->arena};
    FORMAT_MESSAGE(&message, format);
    add_fault(node, pin, message);
}

void graph_break(graph_node *node, const char *format, ...) {
    if (node->is.is_broken) return;
    chb_text message = {.arena = node->graph->arena};
    FORMAT_MESSAGE(&message, format);
    add_fault(node, NULL, message);
    node->is.is_broken = true;
}

bool graph_blame_declaration(graph_class *graph, const char *list, json_object *json, const char *format, ...) {
    chb_text message = {.arena = graph->arena};
    FORMAT_MESSAGE(&message, format);
    if (graph_same_text(list, "nodes")) {
        add_fault(chb_map_get_text(&graph->nodes_by_id, chb_json_text(json, "id")), NULL, message);
        return false;
    }
    const char *name = chb_json_text(json, "name");
    APPEND(graph->arena, graph->faults,
           (graph_fault){.severity = CHB_SEVERITY_ERROR,
                         .location = graph_place_of(graph, json),
                         .message = on_one_line(message),
                         .declaration = list ? chb_arena_format(graph->arena, "%s/%s", list, name ? name : "") : NULL});
    return false;
}

bool graph_has_error(const graph_node *node) {
    FOR_EACH (i, node->is.faults)
        if (node->is.faults.items[i].severity == CHB_SEVERITY_ERROR) return true;
    return node->is.is_broken;
}

static void report_faults(const graph_faults *faults, const graph_node *node, chb_severity severity,
                          chb_diagnostics *diagnostics) {
    FOR_EACH (i, *faults) {
        const graph_fault *fault = &faults->items[i];
        if (fault->severity == severity)
            chb_diagnose(diagnostics, severity, fault->location, "%s%s%s", node ? node->subject : "", node ? ": " : "",
                         fault->message);
    }
}

static void report_all(const graph_class *graph, chb_severity severity, chb_diagnostics *diagnostics) {
    report_faults(&graph->faults, NULL, severity, diagnostics);
    FOR_EACH (i, graph->bodies) {
        const graph_nodes nodes = graph->bodies.items[i]->nodes;
        FOR_EACH (j, nodes) report_faults(&nodes.items[j]->is.faults, nodes.items[j], severity, diagnostics);
    }
}

bool graph_report(const graph_class *graph, bool reports_warnings, chb_diagnostics *diagnostics) {
    const uint32_t errors_before = diagnostics->error_count;
    report_all(graph, CHB_SEVERITY_ERROR, diagnostics);
    if (reports_warnings) report_all(graph, CHB_SEVERITY_WARNING, diagnostics);
    return diagnostics->error_count == errors_before;
}
