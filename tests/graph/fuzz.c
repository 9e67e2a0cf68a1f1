/* A libFuzzer target, which scripts/fuzz-graph builds and runs. */
#include "exercise.h"

#include "lang/graph/files.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    chb_arena arena = {0};
    chb_diagnostics diagnostics = {.callback = chb_ignore_diagnostic};
    const chb_bytes text = {chb_arena_text(&arena, (const char *)bytes, size), size};
    const as_generated script = exercise(&arena, text, &diagnostics);
    /* No text of the file's has started a line of its own. */
    size_t lines = 0;
    for (size_t i = 0; i < script.text.size; i++) lines += script.text.data[i] == '\n';
    if (lines != script.line_count) abort();
    if (script.text.data) move_a_node(&arena, text, &diagnostics);
    chb_arena_free(&arena);
    return 0;
}
