/* A request of the page, and its answer. editor/src/protocol.ts describes them all. */
#ifndef CHERUB_INSPECTOR_REQUEST_H
#define CHERUB_INSPECTOR_REQUEST_H

#include "state/json.h"

typedef struct chb_request {
    const char *method, *client;
    json_object *params;

    /* An empty object to fill, unless it is replaced. It is dropped if the request is refused. */
    json_object *result;
    /* The errors reported here are the refusal. */
    chb_diagnostics diagnostics;
    const char *code; /* of the refusal; default: "refused" */
    chb_arena arena;  /* lasts until it is answered */
    bool is_deferred; /* its handler has kept it, to answer later */

    chb_text refusal;
    json_object *call;
} chb_request;

/* Takes `call`, which may be any JSON. False if it has refused it. The request must then stay where it is. */
bool chb_request_open(chb_request *request, json_object *call);
/* Frees it, and gives the reply. */
json_object *chb_request_close(chb_request *request);

/* Always false. */
bool chb_request_refuse(chb_request *request, const char *format, ...) CHB_PRINTF(2, 3);
/* Takes `result`, in place of the one that it has. */
void chb_request_give(chb_request *request, json_object *result);

bool chb_request_is(const chb_request *request, const char *method);
/* A parameter that must be a string. Null after refusing the request. */
const char *chb_request_text(chb_request *request, const char *key);
/* These three give zero for one that is absent. */
double chb_request_number(const chb_request *request, const char *key);
uint32_t chb_request_count(const chb_request *request, const char *key, uint32_t most);
bool chb_request_flag(const chb_request *request, const char *key);

#endif
