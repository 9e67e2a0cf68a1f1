/* What Cherub has to say about a user's files. */
#ifndef CHERUB_DIAGNOSTIC_H
#define CHERUB_DIAGNOSTIC_H

#include <cherub/descriptors.h>

typedef enum chb_severity { CHB_SEVERITY_ERROR, CHB_SEVERITY_WARNING, CHB_SEVERITY_NOTE } chb_severity;

/* The parts of the location that are unknown are zero. No pointer outlives the callback. */
typedef struct chb_diagnostic {
    chb_severity severity;
    chb_location location;
    const char *message;
} chb_diagnostic;

typedef void chb_diagnostic_callback(void *user, const chb_diagnostic *diagnostic);

#endif
