#include "../graph/exercise.h"
#include "fuzz.h"

#include "lang/graph/files.h"

/* A text in which a node has moved is still JSON. */
static void move_a_node(chb_arena *arena, chb_bytes text, chb_diagnostics *diagnostics) {
    json_object *document, *saved;
    chb_json_parse(text, NULL, diagnostics, &document);
    if (!chb_json_get(document, "layout")) json_object_object_add(document, "layout", json_object_new_object());
    json_object_object_add(chb_json_get(document, "layout"), "start", json_tokener_parse("[1, 2]"));
    if (!chb_json_parse(graph_file_text(arena, text, document), NULL, diagnostics, &saved)) abort();
    json_object_put(saved);
    json_object_put(document);
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    const as_generated script = exercise(arena, input, diagnostics);
    size_t lines = 0;
    for (size_t i = 0; i < script.text.size; i++) lines += script.text.data[i] == '\n';
    fuzz_require(lines == script.line_count, "no text of the file's starts a line of its own");
    if (script.text.data) move_a_node(arena, input, diagnostics);
}
