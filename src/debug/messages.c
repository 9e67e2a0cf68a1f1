/* Building and reading the protocol's JSON. */
#include "debug/session.h"

json_object *debug_with(json_object *object, const char *key, json_object *value) {
    if (!object) object = json_object_new_object();
    if (value) json_object_object_add(object, key, value);
    return object;
}

json_object *debug_with_text(json_object *object, const char *key, const char *text) {
    return debug_with(object, key, text ? json_object_new_string(text) : NULL);
}

json_object *debug_with_number(json_object *object, const char *key, int64_t number) {
    return debug_with(object, key, json_object_new_int64(number));
}

json_object *debug_with_flag(json_object *object, const char *key, bool flag) {
    return debug_with(object, key, json_object_new_boolean(flag));
}

json_object *debug_get(json_object *object, const char *key, json_type type) {
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

const char *debug_get_text(json_object *object, const char *key) {
    return json_object_get_string(debug_get(object, key, json_type_string));
}

uint32_t debug_get_count(json_object *object, const char *key) {
    const int32_t number = json_object_get_int(debug_get(object, key, json_type_int));
    return number > 0 ? (uint32_t)number : 0;
}
