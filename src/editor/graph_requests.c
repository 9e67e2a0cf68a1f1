/* The requests about graph classes. The page holds the document, and sends it with each. */
#include "build/graphs.h"
#include "editor/extension.h"
#include "editor/graph_view.h"
#include "lang/graph/files.h"
#include "state/json_build.h"
#include "support/paths.h"

#include <inttypes.h>

static const char *graph_name(chb_request *request) {
    const char *name = chb_request_text(request, "path");
    if (!name || chb_path_ends_with(name, GRAPH_ENDING)) return name;
    chb_request_refuse(request, "the name of a graph ends with %s", GRAPH_ENDING);
    return NULL;
}

static bool list_graphs(chb_editor *editor, chb_request *request) {
    const char *folder = editor_path(editor, request, "scripts");
    chb_names files = {0};
    if (!folder || !chb_folder_scan(&request->arena, folder, &files, &request->diagnostics)) return false;
    json_object *graphs = chb_json_add_list(request->result, "graphs");
    FOR_EACH (i, files) {
        if (!chb_path_ends_with(files.items[i], GRAPH_ENDING)) continue;
        const char *file = chb_path_name(files.items[i]);
        json_object *entry = json_object_new_object();
        chb_json_add_text(entry, "path", editor_name(editor, files.items[i]));
        chb_json_add_text(entry, "name", chb_arena_text(&request->arena, file, strlen(file) - strlen(GRAPH_ENDING)));
        json_object_array_add(graphs, entry);
    }
    return true;
}

static const char *revision_of(chb_arena *arena, chb_bytes text) {
    chb_hash hash = {0};
    chb_hash_add(&hash, text.data, text.size);
    return chb_arena_format(arena, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
}

/* Gives the document, or null after reporting why the text is none. */
static json_object *describe_file(chb_editor *editor, chb_request *request, const char *name, chb_bytes text,
                                  chb_diagnostics *diagnostics) {
    json_object *lines = json_object_new_object();
    chb_json_add_optional_text(request->result, "revision", revision_of(&request->arena, text));
    chb_json_add_optional_text(request->result, "source", editor_path(editor, request, name));
    json_object_object_add(request->result, "lines", lines);
    graph_class *graph = graph_read(&request->arena, name, text, diagnostics);
    if (!graph) return NULL;
    FOR_EACH (i, graph->bodies) {
        const graph_nodes nodes = graph->bodies.items[i]->nodes;
        FOR_EACH (j, nodes) chb_json_add_integer(lines, nodes.items[j]->id, nodes.items[j]->location.line);
    }
    json_object *document = json_object_get(graph->json);
    graph_close(graph);
    return document;
}

static bool read_graph(chb_editor *editor, chb_request *request) {
    const char *name = graph_name(request),
               *draft_path = name ? editor_name_draft(editor, &request->arena, name) : NULL;
    chb_bytes text;
    if (!name || !editor_read(editor, request, name, &text)) return false;
    json_object *document = describe_file(editor, request, name, text, &request->diagnostics), *draft;
    json_object_object_add(request->result, "document", document);
    if (draft_path && chb_json_read_file(draft_path, &(chb_diagnostics){.callback = chb_ignore_diagnostic}, &draft))
        json_object_object_add(request->result, "draft", draft);
    return document != NULL;
}

static bool keep_draft(chb_editor *editor, chb_request *request) {
    const char *name = graph_name(request), *path = name ? editor_draft_path(editor, request, name) : NULL;
    if (!path) return false;
    if (!chb_json_get(request->params, "document")) return chb_path_remove(path), true;
    const char *text = json_object_to_json_string_ext(request->params, JSON_C_TO_STRING_PLAIN);
    const int error = chb_file_save(path, (chb_bytes){text, strlen(text)});
    return !error || chb_request_refuse(request, "cannot keep the edits of %s: %s", name, chb_file_error(error));
}

/* What is refused here could not be read back. */
static graph_class *sent_graph(chb_editor *editor, chb_request *request, const char *name) {
    const char *path = name ? editor_path(editor, request, name) : NULL;
    json_object *document = chb_json_get(request->params, "document");
    chb_bytes saved = {0};
    if (!path || (chb_file_exists(path) && !editor_read(editor, request, name, &saved))) return NULL;
    graph_restore_numbers(document, saved);
    return graph_from_json(&request->arena, name, document, NULL, &request->diagnostics);
}

static bool replace_file(chb_editor *editor, chb_request *request, const char *name, const char *path,
                         const char *revision) {
    chb_diagnostics ignored = {.callback = chb_ignore_diagnostic};
    chb_bytes old = {"", 0};
    if (chb_file_exists(path) && !editor_read(editor, request, name, &old)) return false;
    if (!graph_same_text(revision, revision_of(&request->arena, old))) {
        json_object *conflict = json_object_new_object();
        json_object_object_add(conflict, "document", describe_file(editor, request, name, old, &ignored));
        json_object_object_add(request->result, "conflict", conflict);
        return true;
    }
    const chb_bytes text = graph_file_text(&request->arena, old, chb_json_get(request->params, "document"));
    json_object *saved = describe_file(editor, request, name, text, &request->diagnostics);
    const bool is_unchanged = text.size == old.size && !memcmp(text.data, old.data, old.size);
    const bool is_readable = saved;
    json_object_put(saved);
    if (!is_readable || (!is_unchanged && !editor_write(editor, request, name, text))) return false;
    const char *draft = editor_name_draft(editor, &request->arena, name);
    if (draft) chb_path_remove(draft);
    return true;
}

static bool save_graph(chb_editor *editor, chb_request *request) {
    const char *name = graph_name(request), *path = name ? editor_path(editor, request, name) : NULL;
    const char *revision = path ? chb_request_text(request, "revision") : NULL;
    graph_class *graph = revision ? sent_graph(editor, request, name) : NULL;
    graph_close(graph);
    return graph && replace_file(editor, request, name, path, revision);
}

/* The sent graph takes the place of its file. */
static void check_among(chb_editor *editor, chb_request *request, graph_class *graph, const chb_graphs *others) {
    const chb_program *last_good = editor_classes(editor)->program;
    const bool falls_back = !others->are_declared && last_good;
    LIST(graph_class *) graphs = {0};
    FOR_EACH (i, others->classes)
        if (!graph_same_text(editor_name(editor, others->classes.items[i]->path), graph->path))
            APPEND(&request->arena, graphs, others->classes.items[i]);
    APPEND(&request->arena, graphs, graph);
    graph_library_create(&request->arena, falls_back ? last_good->modules : others->modules,
                         falls_back ? last_good->module_count : others->module_count, graphs.items, graphs.count);
    graph_check(graph);
    if (!others->are_declared)
        APPEND(&request->arena, graph->faults,
               (graph_fault){.severity = CHB_SEVERITY_WARNING,
                             .message = "the scripts do not compile, so what they declare may be out of date here"});
}

typedef bool question(chb_request *request, graph_class *graph);

/* The project's last program will not do: a graph with a fault keeps any from being made. */
static bool ask(chb_editor *editor, chb_request *request, question *answer) {
    graph_class *graph = sent_graph(editor, request, graph_name(request));
    if (!graph) return false;
    chb_diagnostics ignored = {.callback = chb_ignore_diagnostic};
    chb_program_desc desc = editor_program(editor, request);
    desc.diagnostics = &ignored;
    chb_program *program = chb_program_open(&desc);
    const chb_graphs none = {.modules = (const chb_module **)desc.built_in, .module_count = desc.built_in_count};
    check_among(editor, request, graph, program ? chb_program_declare_graphs(program) : &none);
    const bool ok = answer(request, graph);
    chb_program_destroy(program);
    graph_close(graph);
    return ok;
}

static const graph_pin *dragged_pin(chb_request *request, const graph_class *graph) {
    json_object *from = chb_json_get(request->params, "from");
    const char *id = chb_json_text(from, "node");
    const graph_node *node = id ? chb_map_get_text(&graph->nodes_by_id, id) : NULL;
    const bool is_output = graph_same_text(chb_json_text(from, "side"), "output");
    const graph_pin *pin =
        node ? graph_find_pin(is_output ? &node->is.outputs : &node->is.inputs, chb_json_text(from, "pin")) : NULL;
    if (!pin) chb_request_refuse(request, "the graph has no such pin");
    return pin;
}

static bool answer_analysis(chb_request *request, graph_class *graph) {
    editor_graph_analyse(graph, request->result);
    return true;
}

static bool answer_choices(chb_request *request, graph_class *graph) {
    editor_graph_choices(graph, request->result);
    return true;
}

static bool answer_links(chb_request *request, graph_class *graph) {
    const graph_pin *from = dragged_pin(request, graph);
    if (from) editor_graph_links(from, request->result);
    return from != NULL;
}

static bool answer_palette(chb_request *request, graph_class *graph) {
    const char *function = chb_json_text(request->params, "function");
    const bool is_dragged = chb_json_get(request->params, "from");
    const graph_pin *from = is_dragged ? dragged_pin(request, graph) : NULL;
    if (is_dragged && !from) return false;
    graph_body *body = from ? from->node->body : function ? NULL : graph->bodies.items[0];
    FOR_EACH (i, graph->bodies)
        if (!body && graph_same_text(chb_json_text(graph->bodies.items[i]->json, "name"), function))
            body = graph->bodies.items[i];
    if (!body) return chb_request_refuse(request, "the graph has no function '%s'", function);
    editor_graph_palette(graph, body, from, request->result);
    return true;
}

static bool analyse(chb_editor *editor, chb_request *request) { return ask(editor, request, answer_analysis); }
static bool choices(chb_editor *editor, chb_request *request) { return ask(editor, request, answer_choices); }
static bool links(chb_editor *editor, chb_request *request) { return ask(editor, request, answer_links); }
static bool palette(chb_editor *editor, chb_request *request) { return ask(editor, request, answer_palette); }

const editor_method editor_graph_methods[] = {
    {"graph/list", list_graphs}, {"graph/read", read_graph}, {"graph/save", save_graph},
    {"graph/draft", keep_draft}, {"graph/analyse", analyse}, {"graph/links", links},
    {"graph/palette", palette},  {"graph/choices", choices}, {0}};
