/* The Inspector's description of one entity. It knows only the registry, and is the same for a scene and a game. */
#ifndef CHERUB_INSPECTOR_SHEET_H
#define CHERUB_INSPECTOR_SHEET_H

#include "state/requirements.h"

/* Set the first six members; only the registry is needed where there are no entities. */
typedef struct chb_sheet {
    const chb_registry *registry;
    bool (*is_reference)(const chb_type *type);
    json_object *(*name_entity)(void *user, uint64_t id); /* a new reference, or null */
    void *user;
    const char *folder; /* files within it are named from there */
    /* The field with the default that a new object of the class gives it. Default: the field itself. */
    const chb_field *(*as_constructed)(void *user, const chb_type *type, const chb_field *field);

    /* While it is set, the values that are presented name entities by other ids than the page's. */
    uint64_t (*translate_id)(const void *translation, uint64_t id);
    const void *translation;

    json_object *json, *fields, *parts, *types, *names;
    chb_arena arena;
} chb_sheet;

void chb_sheet_begin(chb_sheet *sheet, uint64_t id, const char *name);
/* Gives the Inspection. */
json_object *chb_sheet_end(chb_sheet *sheet);

/* Lends a Part, with its buttons and empty lists. `type` may be null. */
json_object *chb_sheet_add_part(chb_sheet *sheet, const char *key, const char *name, const chb_type *type,
                                bool is_component);
/* Appends a Field to `fields`, and lends it. `value` is borrowed, and has a scene's form. Without `has_value` the field
 * shows its default. It is marked as overridden if it differs from that. */
json_object *chb_sheet_add_field(chb_sheet *sheet, json_object *fields, const chb_field *field, json_object *value,
                                 bool has_value);
/* Gives a Field that has its value the default of `field`, and the mark. */
void chb_sheet_put_default(chb_sheet *sheet, json_object *json, const chb_field *field);
/* Says why a Field cannot be edited. */
void chb_sheet_lock_field(json_object *field, const char *note);
/* What follows the folder in a path, or if it lies elsewhere, the path itself. */
const char *chb_path_within(const char *folder, const char *path);
/* Only for a declaration within the folder. */
void chb_sheet_add_source(json_object *object, const chb_metadata *metadata, const char *folder);

/* The method of that name, if it is marked Button and needs no arguments. */
const chb_function *chb_find_button(const chb_type *type, const char *name);

/* types.c */

/* Adds the type to `types`, with all that it mentions, and gives its name there. */
const char *chb_sheet_add_type(chb_sheet *sheet, const chb_type *type, uint32_t flags);
/* Appends a Member, and lends it. */
json_object *chb_sheet_add_member(chb_sheet *sheet, json_object *list, const chb_field *field);

/* presentation.c. The caller owns the results. */

/* A value as the page gets it: objects have all their members but the computed ones, and no number is beyond
 * JavaScript. */
json_object *chb_sheet_present(chb_sheet *sheet, const chb_type *type, json_object *value);
json_object *chb_sheet_blank(chb_sheet *sheet, const chb_type *type, uint32_t flags);
/* The field's default as the page gets it, or a blank value if it is CHB_COMPUTED. */
json_object *chb_sheet_default(chb_sheet *sheet, const chb_field *field);
bool chb_sheet_is_reference(const chb_sheet *sheet, const chb_type *type);

/* A copy of `whole`, with `value` at the end of `path` from the index `from` on. What `whole` lacks on the way is
 * taken from `spare`. False if the path leads nowhere. */
bool chb_json_patch(json_object *whole, json_object *spare, json_object *path, uint32_t from, json_object *value,
                    json_object **patched);

#endif
