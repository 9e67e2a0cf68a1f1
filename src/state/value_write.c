/* Values into JSON. No script runs. Each function leaves what it has made in `*json`, even when it fails. */
#include "state/json_build.h"
#include "state/numbers.h"
#include "state/requirements.h"

#include <cherub/canvas.h>
#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <math.h>
#include <string.h>

static bool write_value(chb_codec *codec, const chb_type *type, uint32_t flags, const void *storage,
                        json_object **json);

/* A string may hold any bytes, and JSON only text. json-c has the last word, since it must read them again. */
static bool write_string(chb_codec *codec, const chb_string *string, json_object **json) {
    const char *text = chb_string_text(string);
    const uint32_t length = chb_string_length(string);
    *json = json_object_new_string_len(text, (int)length);
    uint32_t ascii = 0;
    while (ascii < length && !(text[ascii] & 0x80)) ascii++;
    return ascii == length || chb_json_is_text(*json) || chb_codec_refuse(codec, "the string is not UTF-8 text");
}

static json_object *write_color(chb_codec *codec, const chb_color *color) {
    const char *text = chb_arena_format(&codec->arena, "#%02x%02x%02x%02x", color->r, color->g, color->b, color->a);
    return json_object_new_string_len(text, (int)strlen(color->a == UINT8_MAX ? "#rrggbb" : "#rrggbbaa"));
}

/* With spaces after its commas, also where json-c writes it. */
static json_object *write_vector(const chb_type *type, const void *storage) {
    json_object *list = json_object_new_array_ext((int)type->field_count);
    char line[5 * sizeof(chb_number_text)] = "[";
    for (uint32_t i = 0; i < type->field_count; i++) {
        json_object *number = chb_number_to_json(type->fields[i].type, (const char *)storage + type->fields[i].offset);
        json_object_array_add(list, number);
        strcat(strcat(line, json_object_to_json_string(number)), i + 1 < type->field_count ? ", " : "]");
    }
    json_object_set_serializer(list, json_object_userdata_to_json_string, strdup(line), json_object_free_userdata);
    return list;
}

static bool write_member(chb_codec *codec, json_object *object, const char *key, const chb_type *type, uint32_t flags,
                         const void *storage) {
    json_object *value = NULL;
    const bool ok = write_value(codec, type, flags, storage, &value);
    json_object_object_add(object, key, value);
    return ok;
}

static bool write_members(chb_codec *codec, const chb_type *type, const void *storage, json_object *json) {
    const chb_field *field;
    const bool are_marked = chb_type_marks_fields(type);
    for (uint32_t i = 0; (field = chb_type_field_at(type, i)); i++)
        if (chb_member_is_saved_among(are_marked, field) &&
            !write_member(codec, json, field->name, field->type, field->flags, (const char *)storage + field->offset))
            return chb_codec_fail_within(codec, ".%s", field->name);
    return true;
}

static bool write_array(chb_codec *codec, const chb_type *type, const chb_array *array, json_object **json) {
    *json = json_object_new_array();
    for (size_t i = 0; i < array->length; i++) {
        json_object *element = NULL;
        const void *storage = (const char *)array->items + i * type->element_size;
        const bool ok = write_value(codec, type->element, type->element_flags, storage, &element);
        json_object_array_add(*json, element);
        if (!ok) return chb_codec_fail_within(codec, "[%zu]", i);
    }
    return true;
}

/* Whether its JSON alone gives the type back. */
static bool is_implied(const chb_dictionary_value *value) {
    const chb_type *type = value->type;
    if (type == &chb_double_type) return isfinite(value->as.real);
    return type == &chb_bool_type || type == &chb_int64_type || type == &chb_string_type ||
           type == &chb_dictionary_type;
}

static bool write_entry(chb_codec *codec, json_object *object, const char *key, const chb_dictionary_value *value) {
    const chb_type *type = value->type;
    if (!type) return !json_object_object_add(object, key, NULL);
    if (!is_implied(value)) {
        if (!chb_type_is_number(type) && !chb_registry_find_type(codec->registry, type->name))
            return chb_codec_refuse(codec, "a value of type %s cannot be saved in a dictionary", type->name);
        json_object *typed = json_object_new_object();
        chb_json_add_text(typed, "$type", type->name);
        json_object_object_add(object, key, typed);
        object = typed;
        key = "value";
    }
    const uint32_t flags = chb_type_is_object(type) ? CHB_HANDLE : 0;
    return write_member(codec, object, key, type, flags, chb_dictionary_value_storage(value));
}

static bool check_key(chb_codec *codec, const chb_string *key) {
    json_object *text;
    const bool is_text = write_string(codec, key, &text);
    json_object_put(text);
    return (is_text && strlen(chb_string_text(key)) == chb_string_length(key) &&
            strcmp(chb_string_text(key), "$type")) ||
           chb_codec_refuse(codec, "a saved key must be UTF-8 text without NUL, and cannot be \"$type\"");
}

static bool write_dictionary(chb_codec *codec, const chb_object *dictionary, json_object **json) {
    *json = json_object_new_object();
    const chb_dictionary_entry *entry;
    for (uint32_t position = 0; (entry = chb_dictionary_next(dictionary, &position));) {
        const char *key = chb_string_text(&entry->key);
        if (!check_key(codec, &entry->key)) return false;
        if (!write_entry(codec, *json, key, &entry->value)) return chb_codec_fail_within(codec, "[\"%s\"]", key);
    }
    return true;
}

/* An object gets its "$id" only once a second handle turns out to need it. */
static bool write_object(chb_codec *codec, const chb_type *declared, bool is_handle, const chb_object *object,
                         json_object **json) {
    *json = json_object_new_object();
    chb_shared_object *shared = chb_map_get_pointer(&codec->shared, object);
    if (is_handle && shared && shared->json) {
        chb_json_add_integer(shared->json, "$id", shared->number);
        chb_json_add_integer(*json, "$ref", shared->number);
        return true;
    }
    if (codec->references.covers && codec->references.covers(object->type))
        return chb_codec_refuse(codec, "only a handle to %s can be saved", object->type->name);
    if (is_handle && chb_class_obstacle(object->type))
        return chb_codec_refuse(codec, "%s %s", object->type->name, chb_class_obstacle(object->type));
    shared = NEW(&codec->arena, chb_shared_object);
    *shared = (chb_shared_object){.json = *json, .number = codec->shared_objects.count + 1};
    APPEND(&codec->arena, codec->shared_objects, shared);
    chb_map_set_pointer(&codec->arena, &codec->shared, object, shared);
    if (object->type != declared) chb_json_add_text(*json, "$class", object->type->name);
    return write_members(codec, object->type, object, *json);
}

/* What names an object that no longer exists is null. */
static bool write_key(chb_codec *codec, const chb_type *type, const void *storage, json_object **json) {
    const chb_type *key_type = type->to_key->result.type;
    const chb_slot argument = {.address = chb_type_is_object(type) ? *(void *const *)storage : (void *)storage};
    if (!codec->context) return chb_codec_refuse(codec, "only the running host knows the key of a %s", type->name);
    chb_slot target;
    if (type->resolve && !chb_call(codec->context, type->resolve, &argument, &target)) return chb_catch(codec->context);
    void *key = chb_arena_allocate(&codec->arena, key_type->size);
    const bool ok =
        chb_call(codec->context, type->to_key, &argument, key) && write_value(codec, key_type, 0, key, json);
    if (ok && chb_type_is_class_reference(type) && chb_string_is_empty(key)) {
        json_object_put(*json);
        *json = NULL;
    }
    chb_value_release(codec->context, key_type, key);
    return ok;
}

static bool write_by_kind(chb_codec *codec, const chb_type *type, uint32_t flags, const void *storage,
                          json_object **json) {
    const chb_object *object = chb_type_is_object(type) ? *(chb_object *const *)storage : NULL;
    if (chb_type_is_object(type) && !object) return true;
    if (type->to_key) return write_key(codec, type, storage, json);
    if (type->resolve)
        return chb_codec_refuse(codec, "%s is the host's, and has no key by which to save it", type->name);
    if (type == &chb_string_type) return write_string(codec, storage, json);
    if (type->kind == CHB_KIND_ARRAY) return write_array(codec, type, (const chb_array *)object, json);
    if (type->kind == CHB_KIND_DICTIONARY) return write_dictionary(codec, object, json);
    const chb_type *actual = object ? object->type : type;
    if (chb_type_is_numeric(type))
        *json = chb_number_to_json(type, storage);
    else if (chb_type_is_color(type))
        *json = write_color(codec, storage);
    else if (chb_type_is_vector(type))
        *json = write_vector(type, storage);
    else if (codec->references.covers && codec->references.covers(actual) && (flags & CHB_HANDLE || !object))
        *json = codec->references.write(codec, actual, storage);
    else if (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE)
        return write_object(codec, type, flags & CHB_HANDLE, object, json);
    else if (type->kind == CHB_KIND_VALUE && type->field_count)
        return write_members(codec, type, storage, *json = json_object_new_object());
    else
        return chb_codec_refuse(codec, "a value of type %s cannot be saved", type->name);
    return true;
}

static bool write_value(chb_codec *codec, const chb_type *type, uint32_t flags, const void *storage,
                        json_object **json) {
    if (codec->depth == CHB_VALUE_MAX_DEPTH)
        return chb_codec_refuse(codec, "the value nests more than %d deep", CHB_VALUE_MAX_DEPTH);
    codec->depth++;
    const bool ok = write_by_kind(codec, type, flags, storage, json);
    codec->depth--;
    return ok;
}

bool chb_value_write(chb_codec *codec, const chb_type *type, uint32_t flags, const void *storage, json_object **json) {
    const uint32_t first_new = codec->shared_objects.count;
    *json = NULL;
    if (write_value(codec, type, flags, storage, json)) return true;
    for (uint32_t i = first_new; i < codec->shared_objects.count; i++) codec->shared_objects.items[i]->json = NULL;
    json_object_put(*json);
    *json = NULL;
    return false;
}
