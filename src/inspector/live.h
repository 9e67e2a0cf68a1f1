/* The Inspector for objects that are running, whether a world has them or a host. */
#ifndef CHERUB_INSPECTOR_LIVE_H
#define CHERUB_INSPECTOR_LIVE_H

#include "inspector/request.h"
#include "inspector/sheet.h"

typedef struct chb_live {
    chb_context *context;
    const chb_registry *registry;
    /* Where there are entities. `resolve` is as a chb_datum_reader's, and gets the references' user. */
    chb_references references;
    void (*resolve)(void *user, const chb_type *type, uint32_t number, void *storage);
} chb_live;

void chb_live_add_part(const chb_live *live, chb_sheet *sheet, const char *key, const chb_object *object,
                       bool is_component);
void chb_live_add_field(const chb_live *live, chb_sheet *sheet, json_object *fields, const chb_field *field,
                        const void *storage);

/* Whether it is one of those that chb_live_change answers: "field.set" and "part.call". */
bool chb_live_is_change(const chb_request *request);
bool chb_live_change(const chb_live *live, chb_request *request, chb_object *object);
/* Does what "field.set" asks, to a field that lies in `holder`. */
bool chb_live_set(const chb_live *live, chb_request *request, const chb_field *field, void *holder);
/* Reports a pending exception, and refuses the request with it. Otherwise it gives the result of an edit. */
bool chb_live_settle(const chb_live *live, chb_request *request);

#endif
