#include "build/graphs.h"

#include <string.h>

static bool read_text(chb_graphs *self, const as_options *options, const char *path, chb_bytes *text,
                      chb_diagnostics *diagnostics) {
    for (uint32_t i = 0; i < options->buffer_count; i++)
        if (!strcmp(options->buffers[i].path, path)) return *text = options->buffers[i].content, true;
    const char *on_disk = chb_path_join(self->arena, options->folder, path);
    if (options->opens) options->opens(options->user, on_disk);
    chb_file_status status;
    int error = chb_file_inspect(on_disk, &status);
    if (!error && status.size > (uint64_t)GRAPH_MAX_MEGABYTES << 20)
        return chb_diagnose_error(diagnostics, (chb_location){.file = path}, GRAPH_TOO_LARGE, GRAPH_MAX_MEGABYTES);
    if (!error) error = chb_file_read(self->arena, on_disk, text);
    if (error)
        return chb_diagnose_error(diagnostics, (chb_location){.file = path}, "cannot read the file: %s",
                                  chb_file_error(error));
    chb_hash_add(&self->edition, &status.changed_at, sizeof status.changed_at);
    chb_hash_add(&self->edition, text->data, text->size);
    return true;
}

static bool read_graphs(chb_graphs *self, const as_options *options, chb_diagnostics *diagnostics) {
    FOR_EACH (i, self->paths) {
        chb_bytes text = {0};
        const char *path = self->paths.items[i];
        graph_class *graph = read_text(self, options, path, &text, diagnostics)
                                 ? graph_read(self->arena, path, text, diagnostics)
                                 : NULL;
        if (graph) APPEND(self->arena, self->classes, graph);
    }
    return self->classes.count == self->paths.count;
}

static void describe(const chb_graphs *self) {
    graph_library_create(self->arena, self->modules, self->module_count, self->classes.items, self->classes.count);
}

static as_generated *generate(const chb_graphs *self, as_options *options) {
    as_generated *generated = NEW_ARRAY(self->arena, as_generated, self->classes.count);
    options->generated = generated;
    options->generated_count = self->classes.count;
    return generated;
}

bool chb_graphs_sketch(chb_graphs *graphs, as_options *scripts, chb_diagnostics *diagnostics) {
    const bool are_read = read_graphs(graphs, scripts, diagnostics);
    as_generated *generated = generate(graphs, scripts);
    FOR_EACH (i, graphs->classes) generated[i] = graph_outline(graphs->classes.items[i]);
    graphs->module_count = scripts->import_count + 1;
    graphs->modules = NEW_ARRAY(graphs->arena, const chb_module *, graphs->module_count);
    for (uint32_t i = 0; i < scripts->import_count; i++) graphs->modules[i] = scripts->imports[i];
    graphs->modules[scripts->import_count] = as_name_types(graphs->arena, scripts);
    describe(graphs);
    FOR_EACH (i, graphs->classes) generated[i] = graph_declare(graphs->classes.items[i]);
    return are_read;
}

bool chb_graphs_declare(chb_graphs *graphs, const as_options *scripts, chb_diagnostics *diagnostics) {
    as_options options = *scripts;
    options.marks_statements = options.reports_warnings = false;
    options.omits_bodies = true;
    if (!chb_graphs_sketch(graphs, &options, diagnostics)) return false;
    if (!options.file_count && !options.generate) return graphs->are_declared = true;
    const chb_module *declared = graphs->declare(graphs->user, &options);
    if (declared) graphs->modules[options.import_count] = declared;
    /* A script may have failed for want of what a graph could not declare. */
    for (uint32_t i = 0; !declared && i < graphs->classes.count; i++)
        graph_report(graphs->classes.items[i], false, diagnostics);
    return graphs->are_declared = declared != NULL;
}

bool chb_graphs_compile(chb_graphs *graphs, as_options *scripts, chb_diagnostics *diagnostics) {
    describe(graphs);
    bool ok = true;
    FOR_EACH (i, graphs->classes) {
        graph_check(graphs->classes.items[i]);
        ok &= graph_report(graphs->classes.items[i], scripts->reports_warnings, diagnostics);
    }
    if (!ok) return false;
    as_generated *generated = generate(graphs, scripts);
    FOR_EACH (i, graphs->classes) generated[i] = graph_compile(graphs->classes.items[i], scripts->marks_statements);
    return true;
}

void chb_graphs_close(chb_graphs *graphs) {
    FOR_EACH (i, graphs->classes) graph_close(graphs->classes.items[i]);
    graphs->classes.count = 0;
}
