/* JSON text to and from json-c's objects. Every JSON file is read here, so that all give the same errors. */
#ifndef CHERUB_STATE_JSON_H
#define CHERUB_STATE_JSON_H

#include "support/diagnostics.h"
#include "support/text.h"

#include <json-c/json.h>

enum { CHB_JSON_MAX_MEGABYTES = 256, CHB_JSON_MAX_DEPTH = 256 };

/* Accepts strict JSON in UTF-8, with or without a byte order mark. A key that an object repeats and a number that
 * cannot be held are errors. `file` names the text in diagnostics. On success the caller owns `*out`, which is null for
 * the document `null`; on failure there is one diagnostic and `*out` is null. */
bool chb_json_parse(chb_bytes text, const char *file, chb_diagnostics *diagnostics, json_object **out);
/* The same, but it reports nothing. */
bool chb_json_try_parse(const char *text, json_object **out);
bool chb_json_read_file(const char *path, chb_diagnostics *diagnostics, json_object **out);

/* For a message: "null", "a number", "a list", ... */
const char *chb_json_describe(json_object *value);
/* For a message: a number or string as JSON, shortened if it is long, and anything else as chb_json_describe does. */
const char *chb_json_quote(chb_arena *arena, json_object *value);

/* The first key of `object` that is not in `known`, a list that ends with null. */
const char *chb_json_unknown_key(json_object *object, const char *const *known);

/* Where the outermost object of a text that chb_json_parse has accepted holds the key `name`. */
chb_location chb_json_locate_key(chb_bytes text, const char *file, const char *name);

/* Whether a string is UTF-8, as chb_json_parse requires. */
bool chb_json_is_text(json_object *string);

/* As json_object_object_get_ex and json_object_object_get, but quicker for the small objects that fill a scene. */
bool chb_json_find(json_object *object, const char *key, json_object **value);
json_object *chb_json_get(json_object *object, const char *key);
/* Null unless `object` has a string under that key. */
const char *chb_json_text(json_object *object, const char *key);
/* A hint that this item of a list is about to be walked. */
void chb_json_prefetch(json_object *list, size_t index);
/* Zero unless it is a list. */
uint32_t chb_json_length(json_object *list);
/* Takes `value`. A new key goes before `next_key`, or last if the object does not have that. */
void chb_json_put_before(json_object *object, const char *key, json_object *value, const char *next_key);

/* A member or item that is written as git's conflict markers around its two values. A null side is an absent one. */
json_object *chb_json_conflict(json_object *const *ours, json_object *const *theirs);

/* Indented, and ending with a newline. */
void chb_json_format(json_object *value, chb_text *text);

#endif
