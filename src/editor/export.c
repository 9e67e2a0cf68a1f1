/* File > Export: `cherub export` in a child process, whose stages become events. */
#include "export/export.h"
#include "editor/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct editor_export {
    editor_child child;
    chb_editor *editor;
    chb_arena arena;
    uint32_t done, total;
    const char *folder, *first_error;
} editor_export;

static void tell(const editor_export *self, const char *status, const char *text) {
    json_object *event = json_object_new_object();
    chb_json_add_text(event, "status", status);
    chb_json_add_integer(event, "done", self->done);
    chb_json_add_integer(event, "total", self->total);
    chb_json_add_text(event, "text", text);
    if (self->folder) chb_json_add_text(event, "folder", self->folder);
    editor_publish(self->editor, "export", event);
}

/* Its output is "DONE/TOTAL TEXT", and the last text is the folder. */
static void hear(void *user, int descriptor, char *line) {
    editor_export *self = user;
    if (descriptor != EDITOR_OUTPUT) {
        const char *error = strstr(line, "error: ");
        if (error && !self->first_error)
            self->first_error = chb_arena_format(&self->arena, "%s", error + strlen("error: "));
        editor_print_report(self->editor, line);
        return;
    }
    const uint32_t done = (uint32_t)strtoul(line, &line, 10);
    if (*line != '/') return;
    self->done = done;
    self->total = (uint32_t)strtoul(line + 1, &line, 10);
    line += *line == ' ';
    if (self->done < self->total)
        tell(self, "running", line);
    else
        self->folder = chb_arena_format(&self->arena, "%s", line);
}

static void ended(void *user, int64_t status, int signal_number) {
    editor_export *self = user;
    if (self->folder && !status && !signal_number)
        tell(self, "done", chb_arena_format(&self->arena, "Exported to %s. Run make there.", self->folder));
    else
        tell(self, "failed", self->first_error ? self->first_error : "The export did not finish.");
    self->editor->export = NULL;
    chb_arena_free(&self->arena);
    free(self);
}

static bool start(chb_editor *editor, chb_request *request) {
    const char *target = chb_request_text(request, "target");
    if (!target || !export_find_target(target, &request->diagnostics) || !editor_path(editor, request, "exports"))
        return false;
    if (editor->export) return chb_request_refuse(request, "another export is under way");
    editor_export *self = editor->export = malloc(sizeof *self);
    if (!self) abort();
    *self = (editor_export){.child = {.hear = hear, .ended = ended, .user = self}, .editor = editor, .total = 1};
    FOR_EACH (i, editor->scenes)
        if (chb_document_has_unsaved_edits(editor->scenes.items[i]->document))
            editor_notify(editor, false,
                          chb_arena_format(&request->arena, "%s is exported without its unsaved edits.",
                                           editor->scenes.items[i]->name));
    tell(self, "running", "Starting");
    editor_child_start(
        &self->child, &editor->loop,
        (const char *[]){editor->tool, "export", editor->folder, "--target", target, "--progress", NULL});
    return true;
}

void editor_stop_export(chb_editor *editor) {
    if (editor->export) editor_child_kill(&editor->export->child);
}

const editor_method editor_export_methods[] = {{"export.start", start}, {0}};
