/* The editor's journal of unsaved edits. The input is a list of its lines after the first, which names the scene. */
#include "game.h"

#include "authoring/journal.h"

#define EDITS "draft.0.edits"

static fuzz_game game;
static const char *first_line;

void fuzz_start(chb_arena *arena) {
    game = fuzz_start_game();
    chb_diagnostics diagnostics = {0};
    chb_journal *journal = chb_journal_open("draft", SCENE, game.registry, &diagnostics);
    chb_document *document = chb_journal_document(journal);
    chb_document_duplicate(document, chb_document_find_id(document, 1));
    chb_document_delete(document, chb_document_find_id(document, 2));
    chb_journal_record(journal, chb_document_take_touched(document));
    chb_journal_close(journal, false);
    chb_bytes edits;
    chb_file_read(arena, EDITS, &edits);
    const char *rest = strchr(edits.data, '\n') + 1, *seed = chb_arena_format(arena, "[%s]", rest);
    first_line = chb_arena_text(arena, edits.data, (size_t)(rest - edits.data));
    fuzz_write("corpus/edits", (chb_bytes){seed, strlen(seed)});
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    chb_text text = {.arena = arena};
    chb_text_add(&text, first_line);
    json_object *lines = json_tokener_parse(input.data);
    for (uint32_t i = 0; i < chb_json_length(lines); i++)
        chb_text_format(&text, "%s\n", json_object_to_json_string(json_object_array_get_idx(lines, i)));
    if (!lines) chb_text_add(&text, input.data);
    json_object_put(lines);
    fuzz_write(EDITS, (chb_bytes){text.data, text.size});
    chb_journal *journal = chb_journal_open("draft", SCENE, game.registry, diagnostics);
    fuzz_require(journal, "a damaged journal does not keep the scene from opening");
    chb_document_format(chb_journal_document(journal), &text);
    chb_journal_close(journal, true);
}
