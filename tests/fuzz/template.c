/* The template that the project's scene places and overrides. */
#include "game.h"

#include "authoring/document.h"

static fuzz_game game;

void fuzz_start(chb_arena *arena) {
    (void)arena;
    game = fuzz_start_game();
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    fuzz_write("project/templates/door.json", input);
    fuzz_play_scene(&game, diagnostics);
    chb_document *document = chb_document_open(SCENE, game.registry, diagnostics);
    if (document) chb_document_format(document, &(chb_text){.arena = arena});
    chb_document_close(document);
}
