/* Short ways to fill a JSON object. */
#ifndef CHERUB_STATE_JSON_BUILD_H
#define CHERUB_STATE_JSON_BUILD_H

#include "state/json.h"

/* Takes `value`, and lends it back. */
static inline json_object *chb_json_add(json_object *object, const char *key, json_object *value) {
    json_object_object_add(object, key, value);
    return value;
}

/* Null gives null. */
static inline void chb_json_add_text(json_object *object, const char *key, const char *text) {
    chb_json_add(object, key, text ? json_object_new_string(text) : NULL);
}

/* Null is left out. */
static inline void chb_json_add_optional_text(json_object *object, const char *key, const char *text) {
    if (text) chb_json_add_text(object, key, text);
}

static inline void chb_json_add_flag(json_object *object, const char *key, bool is_set) {
    chb_json_add(object, key, json_object_new_boolean(is_set));
}

static inline void chb_json_add_integer(json_object *object, const char *key, int64_t number) {
    chb_json_add(object, key, json_object_new_int64(number));
}

static inline json_object *chb_json_add_list(json_object *object, const char *key) {
    return chb_json_add(object, key, json_object_new_array());
}

static inline void chb_json_append_text(json_object *list, const char *text) {
    json_object_array_add(list, json_object_new_string(text));
}

/* Appends {"name": name}, and lends it. */
static inline json_object *chb_json_append_named(json_object *list, const char *name) {
    json_object *item = json_object_new_object();
    chb_json_add_text(item, "name", name);
    json_object_array_add(list, item);
    return item;
}

/* On one line. It lasts until `json` is freed or written again. */
static inline chb_bytes chb_json_line(json_object *json) {
    chb_bytes line;
    line.data =
        json_object_to_json_string_length(json, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE, &line.size);
    return line;
}

#endif
