/* A scene is played, captured, opened for editing, and merged with the project's own. */
#include "game.h"

#include "authoring/document.h"
#include "authoring/merge.h"

static fuzz_game game;
static chb_bytes original;

void fuzz_start(chb_arena *arena) {
    game = fuzz_start_game();
    chb_file_read(arena, SCENE, &original);
    fuzz_write("base.json", original);
}

static void edit(chb_arena *arena, chb_diagnostics *diagnostics) {
    chb_document *document = chb_document_open(SCENE, game.registry, diagnostics);
    if (!document) return;
    uint32_t count = 0;
    chb_node *first = chb_document_next(document, NULL);
    if (first && chb_document_duplicate(document, first)) chb_document_delete(document, first);
    chb_document_migrate(document, (chb_orphans){0}, NULL, &count);
    chb_document_discard(document, (chb_orphans){0}, &count);
    chb_text text = {.arena = arena};
    chb_document_format(document, &text);
    while (chb_document_undo_label(document) && chb_document_undo(document, chb_document_revision(document))) continue;
    chb_document_close(document);
    fuzz_write("ours.json", (chb_bytes){text.data, text.size});
    chb_scene_merge("base.json", "ours.json", SCENE, "merged", diagnostics);
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    fuzz_write(SCENE, input);
    fuzz_play_scene(&game, diagnostics);
    json_object_put(chb_scene_capture(game.cx, game.registry, SCENE, diagnostics));
    edit(arena, diagnostics);
}
