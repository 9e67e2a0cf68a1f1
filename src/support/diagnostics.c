#include "support/diagnostics.h"

#include "support/text.h"

#include <stdio.h>

static void print(const chb_diagnostic *diagnostic) {
    static const char *const severities[] = {"error", "warning", "note"};
    const chb_location *at = &diagnostic->location;
    fputs(at->file ? at->file : "cherub", stderr);
    if (at->line) fprintf(stderr, ":%u", at->line);
    if (at->line && at->column) fprintf(stderr, ":%u", at->column);
    fprintf(stderr, ": %s: %s\n", severities[diagnostic->severity], diagnostic->message);
}

CHB_PRINTF(4, 0)
static void report(chb_diagnostics *diagnostics, chb_severity severity, chb_location location, const char *format,
                   va_list arguments) {
    chb_arena arena = {0};
    chb_text message = {.arena = &arena};
    chb_text_format_list(&message, format, arguments);
    const chb_diagnostic diagnostic = {severity, location, message.data};
    if (severity == CHB_SEVERITY_ERROR) diagnostics->error_count++;
    if (diagnostics->callback)
        diagnostics->callback(diagnostics->user, &diagnostic);
    else
        print(&diagnostic);
    chb_arena_free(&arena);
}

void chb_diagnose(chb_diagnostics *diagnostics, chb_severity severity, chb_location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, severity, location, format, arguments);
    va_end(arguments);
}

bool chb_diagnose_error(chb_diagnostics *diagnostics, chb_location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, CHB_SEVERITY_ERROR, location, format, arguments);
    va_end(arguments);
    return false;
}

void chb_ignore_diagnostic(void *user, const chb_diagnostic *diagnostic) { (void)user, (void)diagnostic; }
