/* Values of any type to and from JSON, as their descriptors say. docs/scenes.md gives the forms. */
#ifndef CHERUB_STATE_VALUES_H
#define CHERUB_STATE_VALUES_H

#include "state/json.h"
#include "support/map.h"

#include <cherub/datum.h>
#include <cherub/registry.h>

enum { CHB_VALUE_MAX_DEPTH = 100 };

typedef struct chb_codec chb_codec;

/* Types whose values name something outside themselves, such as an entity. */
typedef struct chb_references {
    bool (*covers)(const chb_type *type);
    bool (*parse)(chb_codec *codec, const chb_type *type, json_object *json, uint32_t *number); /* of its datum */
    json_object *(*write)(chb_codec *codec, const chb_type *type, const void *storage);
    void *user;
} chb_references;

/* One pass of checking, reading or writing. Its values may share objects. Set the first three members. */
struct chb_codec {
    chb_context *context;
    const chb_registry *registry;
    chb_references references; /* default: none */

    /* Lists of {"name", "id"}: the Ids that the classes and members named inside a value had when it was saved, and
     * those that they turn out to have. The second is kept only if the caller has made it. */
    json_object *saved_ids, *met_ids;
    bool has_renamed;           /* with `met_ids`: the JSON of a ClassRef got its class's new name */
    const chb_field *field;     /* whose value is being read, for its Has or Extends */
    bool redefines_shared;      /* an "$id" may be seen again, as when a value is checked twice */
    bool drops_unknown_members; /* from the JSON of nested objects, in place of refusing it */

    /* Why the last call failed, and where within its value, as ".stats.armour[2]". No problem means that a script
     * exception is pending. */
    const char *problem, *path;
    bool breaks_requirement; /* the problem is a reference that its field does not allow */

    chb_arena arena;
    uint32_t depth;
    chb_map shared; /* to a chb_shared_object: from its "$id" when reading, and from its address when writing */
    LIST(struct chb_shared_object *) shared_objects; /* when writing */
    LIST(chb_object *) held;                         /* when reading: one for each "$id" */
};

typedef struct chb_shared_object {
    const chb_type *type;
    json_object *json; /* when writing; null if its value was abandoned */
    uint32_t number;
} chb_shared_object;

/* Checks the value, and runs nothing. What `out` points to is in the codec's arena. */
bool chb_value_parse(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, chb_datum *out);

/* The same, for a codec with no references, and then replaces the value in any `storage`, which may run constructors.
 */
bool chb_value_read(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, void *storage);

/* The caller owns `*json`, which is null after a failure. It must keep it until the codec's last write. */
bool chb_value_write(chb_codec *codec, const chb_type *type, uint32_t flags, const void *storage, json_object **json);

void chb_codec_close(chb_codec *codec);

/* Both are always false. One sets the problem, and the other adds to the front of its path. */
bool chb_codec_refuse(chb_codec *codec, const char *format, ...) CHB_PRINTF(2, 3);
bool chb_codec_fail_within(chb_codec *codec, const char *format, ...) CHB_PRINTF(2, 3);
bool chb_codec_expected(chb_codec *codec, const char *expected, json_object *found);

/* By its name in C, so that a program with no world need not link one. */
bool chb_type_is_color(const chb_type *type);

/* Whether the field of a nested value is saved: if the type marks none of its fields, all its public ones are. */
bool chb_member_is_saved(const chb_type *type, const chb_field *field);
/* Its two halves, for a loop over the fields. */
bool chb_type_marks_fields(const chb_type *type);
bool chb_member_is_saved_among(bool are_marked, const chb_field *field);

/* By name, or else by its FormerName. */
const chb_field *chb_find_saved_field(const chb_registry *registry, const chb_type *type, const char *name);
const chb_type *chb_find_saved_type(const chb_registry *registry, const char *name);
/* The same for a name inside a value, but the codec's `saved_ids` come first. */
const chb_field *chb_codec_find_member(chb_codec *codec, const chb_type *type, const char *name);
const chb_type *chb_codec_find_type(chb_codec *codec, const char *name);
/* Adds to `met_ids`, as those two do. */
void chb_codec_note_id(chb_codec *codec, const char *name, const chb_metadata *metadata);
/* What a dictionary holds for `*json`, which becomes the value itself where it names its type. */
const chb_type *chb_codec_find_entry_type(chb_codec *codec, json_object **json);

#endif
