/* Reports each problem once, where its cause is known, and counts the errors. */
#ifndef CHERUB_SUPPORT_DIAGNOSTICS_H
#define CHERUB_SUPPORT_DIAGNOSTICS_H

#include <cherub/diagnostic.h>

/* With no callback, diagnostics go to stderr as `file:line:column: error: text`. */
typedef struct chb_diagnostics {
    chb_diagnostic_callback *callback;
    void *user;
    uint32_t error_count;
} chb_diagnostics;

void chb_diagnose(chb_diagnostics *diagnostics, chb_severity severity, chb_location location, const char *format, ...)
    CHB_PRINTF(4, 5);

/* Always false, so that a check can end with `return chb_diagnose_error(...)`. */
bool chb_diagnose_error(chb_diagnostics *diagnostics, chb_location location, const char *format, ...) CHB_PRINTF(3, 4);

/* A callback for problems that another step will report. */
void chb_ignore_diagnostic(void *user, const chb_diagnostic *diagnostic);

#endif
