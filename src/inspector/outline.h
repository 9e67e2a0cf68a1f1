/* The rows of a hierarchy, a page at a time. */
#ifndef CHERUB_INSPECTOR_OUTLINE_H
#define CHERUB_INSPECTOR_OUTLINE_H

#include "inspector/request.h"
#include "support/tree.h"

#include <cherub/registry.h>

/* What a row says of its entity. */
typedef struct chb_summary {
    const char *name;
    bool is_active, has_problem, is_from_template;
    bool is_accepted; /* a reference of the type that was asked about may name it */
    LIST(const char *) classes, locks;
} chb_summary;

typedef struct chb_outline {
    chb_branch *root;
    const chb_registry *registry;
    chb_branch *(*find)(void *user, uint64_t id);
    /* `accepts` may be null. */
    void (*summarise)(void *user, chb_branch *branch, const chb_type *accepts, chb_arena *arena, chb_summary *summary);
    void *user;
} chb_outline;

/* Answers "hierarchy.rows". Only a search looks at every entity. */
bool chb_outline_serve(const chb_outline *outline, chb_request *request);

json_object *chb_id_to_json(uint64_t id);
bool chb_id_from_json(json_object *json, uint64_t *id);

#endif
