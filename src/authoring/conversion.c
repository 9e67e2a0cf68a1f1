#include "authoring/conversion.h"

#include "authoring/editing.h"
#include "state/numbers.h"

static bool is_number(json_object *json) {
    return json_object_is_type(json, json_type_int) || json_object_is_type(json, json_type_double);
}

/* Whether each number of a value that fits would be written as the same number again, and not rounded. */
static bool keeps_digits(chb_codec *codec, const chb_type *type, json_object *json) {
    for (uint32_t i = 0; chb_type_is_vector(type) && i < type->field_count; i++)
        if (!keeps_digits(codec, type->fields[i].type, json_object_array_get_idx(json, i))) return false;
    if (!is_number(json) || !chb_type_is_numeric(type) || chb_type_is_integer(type)) return true;
    chb_slot stored;
    chb_number_from_json(&codec->arena, type, json, &stored);
    json_object *written = chb_number_to_json(type, &stored), *read;
    chb_json_try_parse(json_object_to_json_string(written), &read);
    const double number = json_object_get_double(json);
    const bool is_exact = json_object_is_type(json, json_type_double) || (number < 0x1p53 && number > -0x1p53);
    const bool is_kept = is_exact && json_object_get_double(read) == number;
    json_object_put(written);
    json_object_put(read);
    return is_kept;
}

/* Takes `candidate`. */
static bool offer(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *candidate,
                  json_object **converted) {
    const bool fits = chb_value_read(codec, type, flags, candidate, NULL) && keeps_digits(codec, type, candidate);
    *converted = fits ? candidate : NULL;
    if (!fits) json_object_put(candidate);
    return fits;
}

static bool to_array(chb_codec *codec, const chb_type *type, json_object *json, json_object **converted) {
    const bool is_list = json_object_is_type(json, json_type_array);
    json_object *list = json_object_new_array(), *item;
    bool ok = true;
    for (uint32_t i = 0; ok && i < (is_list ? chb_json_length(json) : 1); i++)
        if ((ok = chb_value_convert(codec, type->element, type->element_flags,
                                    is_list ? json_object_array_get_idx(json, i) : json, &item)))
            json_object_array_add(list, item);
    *converted = ok ? list : NULL;
    if (!ok) json_object_put(list);
    return ok;
}

static bool is_zero(json_object *json) { return is_number(json) && json_object_get_double(json) == 0; }

/* A missing coordinate is zero, and only a zero may be dropped. */
static json_object *resize_vector(const chb_type *type, json_object *json) {
    json_object *list = chb_json_share(json);
    if (chb_json_length(list) == 2 && type->field_count == 3) json_object_array_add(list, json_object_new_int(0));
    if (chb_json_length(list) == 3 && type->field_count == 2 && is_zero(json_object_array_get_idx(list, 2)))
        json_object_array_del_idx(list, 2, 1);
    return list;
}

/* Null if there is nothing to try. */
static json_object *from_integer(const chb_type *type, int64_t number) {
    if (type->kind == CHB_KIND_BOOL && (number == 0 || number == 1)) return json_object_new_boolean(number == 1);
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        if (type->enumerators[i].value == number) return json_object_new_string(type->enumerators[i].name);
    return NULL;
}

/* Likewise. */
static json_object *from_scalar(const chb_type *type, json_object *json) {
    json_object *parsed = NULL;
    switch (json_object_get_type(json)) {
    case json_type_string:
        if (chb_type_is_numeric(type)) chb_json_try_parse(json_object_get_string(json), &parsed);
        return parsed;
    case json_type_boolean:
    case json_type_double:
    case json_type_int:
        if (type == &chb_string_type) return json_object_new_string(json_object_get_string(json));
        if (json_object_is_type(json, json_type_boolean)) return json_object_new_int(json_object_get_boolean(json));
        return json_object_is_type(json, json_type_int) ? from_integer(type, json_object_get_int64(json)) : NULL;
    default: return NULL;
    }
}

bool chb_value_convert(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json,
                       json_object **converted) {
    if (type->kind == CHB_KIND_ARRAY && json) return to_array(codec, type, json, converted);
    if (offer(codec, type, flags, chb_json_share(json), converted)) return true;
    if (chb_json_length(json) == 1)
        return chb_value_convert(codec, type, flags, json_object_array_get_idx(json, 0), converted);
    json_object *candidate = chb_type_is_vector(type) ? resize_vector(type, json) : from_scalar(type, json);
    return candidate && offer(codec, type, flags, candidate, converted);
}
