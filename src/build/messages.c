/* What compilers and linkers print, as diagnostics. */
#include "build/workspace.h"
#include "support/search.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTED_OUTPUT = 2000 };

/* Cuts ":12" from the end of `text`, and gives the number or zero. */
static uint32_t take_number(char *text) {
    char *colon = strrchr(text, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")]) return 0;
    *colon = 0;
    return (uint32_t)strtoul(colon + 1, NULL, 10);
}

/* The linker writes `ld: a.o:file:1: multiple definition of 'x'; b.o:file:2: first defined here`. */
static void simplify_linker_message(chb_arena *arena, chb_diagnostic *diagnostic) {
    const char *object = strstr(diagnostic->location.file, ".o:"), *other = strstr(diagnostic->message, ".o:");
    if (object) diagnostic->location.file = object + 3;
    diagnostic->message =
        chb_arena_format(arena, "multiple definition of %.*s%s%s", (int)strcspn(diagnostic->message, ";"),
                         diagnostic->message, other ? "; " : "", other ? other + 3 : "");
}

static bool parse_line(chb_arena *arena, char *line, chb_diagnostic *diagnostic) {
    static const struct {
        const char *marker;
        chb_severity severity;
    } kinds[] = {{": multiple definition of ", CHB_SEVERITY_ERROR},
                 {": error: ", CHB_SEVERITY_ERROR},
                 {": fatal error: ", CHB_SEVERITY_ERROR},
                 {": warning: ", CHB_SEVERITY_WARNING},
                 {": note: ", CHB_SEVERITY_NOTE}};
    char *first = NULL;
    size_t kind = 0;
    for (size_t i = 0; i < CHB_COUNT(kinds); i++) {
        char *found = strstr(line, kinds[i].marker);
        if (found && (!first || found < first)) first = found, kind = i;
    }
    if (!first) return false;
    *first = 0;
    const uint32_t last = take_number(line), before_last = take_number(line);
    const chb_location location = {line, before_last ? before_last : last, before_last ? last : 0};
    *diagnostic = (chb_diagnostic){kinds[kind].severity, location, first + strlen(kinds[kind].marker)};
    if (kind == 0) simplify_linker_message(arena, diagnostic);
    return last != 0;
}

/* A header's problem is reported once, however many files include it. */
static void report_once(chb_workspace *workspace, const chb_diagnostic *diagnostic) {
    const chb_location at = diagnostic->location;
    const char *key =
        chb_arena_format(workspace->arena, "%s:%u:%u:%s", at.file, at.line, at.column, diagnostic->message);
    if (chb_map_get_text(&workspace->reported, key)) return;
    chb_map_set_text(workspace->arena, &workspace->reported, key, key);
    chb_diagnose(workspace->diagnostics, diagnostic->severity, at, "%s", diagnostic->message);
}

/* True if it held an error. */
static bool relay(chb_workspace *workspace, const char *output) {
    LIST(chb_diagnostic) found = {0};
    for (size_t length; *output; output += length + (output[length] == '\n')) {
        chb_diagnostic diagnostic;
        length = strcspn(output, "\n");
        if (!parse_line(workspace->arena, chb_arena_text(workspace->arena, output, length), &diagnostic)) continue;
        /* gcc starts inside a macro's definition and works outward, but the user needs the place of its use. */
        if (found.count && chb_starts_with(diagnostic.message, "in expansion of macro"))
            found.items[found.count - 1].location = diagnostic.location;
        else if (!chb_starts_with(diagnostic.message, "in definition of macro") &&
                 !chb_starts_with(diagnostic.message, "expanded from macro"))
            APPEND(workspace->arena, found, diagnostic);
    }
    bool has_error = false;
    FOR_EACH (i, found) {
        has_error |= found.items[i].severity == CHB_SEVERITY_ERROR;
        report_once(workspace, &found.items[i]);
    }
    return has_error;
}

bool chb_report_process(chb_workspace *workspace, const chb_tool *tool, const chb_process *process, const char *file) {
    const bool has_error = relay(workspace, process->errors.data);
    if (chb_process_succeeded(process)) return true;
    if (has_error && !process->failure) return false;
    int shown = process->errors.size < MAX_QUOTED_OUTPUT ? (int)process->errors.size : MAX_QUOTED_OUTPUT;
    while (shown && process->errors.data[shown - 1] == '\n') shown--;
    return chb_diagnose_error(workspace->diagnostics, (chb_location){.file = file}, "%s %s%s%.*s",
                              tool->command.items[0], process->failure ? process->failure : "failed",
                              shown ? ":\n" : "", shown, process->errors.data);
}
