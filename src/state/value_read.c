/* JSON into values. A container is filled while only this code knows of it, since a constructor may do anything. */
#include "state/numbers.h"
#include "state/values.h"

#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <string.h>

static bool read_value(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, void *storage);

static void *member_at(void *storage, size_t offset) { return storage ? (char *)storage + offset : NULL; }

/* Gives the reference to `storage` if `ok`, and otherwise drops it. */
static bool publish(chb_codec *codec, bool ok, chb_object *object, chb_object **storage) {
    if (ok && storage) {
        chb_object *replaced = *storage;
        *storage = object;
        object = replaced;
    }
    chb_release(codec->context, object);
    return ok;
}

static bool read_number(chb_codec *codec, const chb_type *type, json_object *json, void *storage) {
    chb_slot scratch;
    const char *expected = chb_number_from_json(&codec->arena, type, json, storage ? storage : &scratch);
    return !expected || chb_codec_expected(codec, expected, json);
}

static bool read_string(chb_codec *codec, json_object *json, chb_string *storage) {
    if (!json_object_is_type(json, json_type_string)) return chb_codec_expected(codec, "a string", json);
    if (!storage) return true;
    const size_t length = (size_t)json_object_get_string_len(json);
    chb_string_replace(codec->context, storage,
                       chb_string_from_bytes(codec->context, json_object_get_string(json), length));
    return !codec->context->failed;
}

static bool read_vector(chb_codec *codec, const chb_type *type, json_object *json, void *storage) {
    if (!json_object_is_type(json, json_type_array))
        return chb_codec_expected(codec, chb_arena_format(&codec->arena, "a list of %u numbers", type->field_count),
                                  json);
    const size_t length = json_object_array_length(json);
    if (length != type->field_count)
        return chb_codec_refuse(codec, "expected a list of %u numbers, not of %zu", type->field_count, length);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        if (!read_number(codec, field->type, json_object_array_get_idx(json, i), member_at(storage, field->offset)))
            return chb_codec_fail_within(codec, "[%u]", i);
    }
    return true;
}

static bool read_members(chb_codec *codec, const chb_type *type, json_object *json, void *storage) {
    for (struct lh_entry *entry = lh_table_head(json_object_get_object(json)), *next; entry; entry = next) {
        const json_object_iter member = {.key = lh_entry_k(entry), .val = lh_entry_v(entry)};
        next = lh_entry_next(entry);
        if (type->kind == CHB_KIND_CLASS && (!strcmp(member.key, "$class") || !strcmp(member.key, "$id"))) continue;
        const chb_field *field = chb_codec_find_member(codec, type, member.key);
        if (codec->drops_unknown_members && !(field && chb_member_is_saved(type, field))) {
            json_object_object_del(json, member.key);
            continue;
        }
        if (!field) return chb_codec_refuse(codec, "%s has no field '%s'", type->name, member.key);
        if (!chb_member_is_saved(type, field))
            return chb_codec_refuse(codec, "the field '%s' of %s is not saved: mark it Serialize", member.key,
                                    type->name);
        if (!read_value(codec, field->type, field->flags, member.val, member_at(storage, field->offset)))
            return chb_codec_fail_within(codec, ".%s", field->name);
    }
    return true;
}

static bool read_array(chb_codec *codec, const chb_type *type, json_object *json, chb_object **storage) {
    if (!json_object_is_type(json, json_type_array)) return chb_codec_expected(codec, "a list", json);
    const uint32_t length = (uint32_t)json_object_array_length(json);
    chb_object *array = storage ? chb_array_unfilled(codec->context, type, length) : NULL;
    bool ok = array || !storage;
    for (uint32_t i = 0; ok && i < length; i++) {
        void *element = array ? member_at(((chb_array *)array)->items, (size_t)i * type->element_size) : NULL;
        ok = read_value(codec, type->element, type->element_flags, json_object_array_get_idx(json, i), element) ||
             chb_codec_fail_within(codec, "[%u]", i);
    }
    return publish(codec, ok, array, storage);
}

static const chb_type *find_named_type(chb_codec *codec, json_object *name) {
    static const chb_type *const numbers[] = {&chb_int8_type,   &chb_int16_type,  &chb_int32_type,
                                              &chb_uint8_type,  &chb_uint16_type, &chb_uint32_type,
                                              &chb_uint64_type, &chb_float_type,  &chb_double_type};
    if (!json_object_is_type(name, json_type_string)) {
        chb_codec_expected(codec, "the name of a type", name);
        return NULL;
    }
    for (size_t i = 0; i < CHB_COUNT(numbers); i++)
        if (!strcmp(numbers[i]->name, json_object_get_string(name))) return numbers[i];
    const chb_type *type = chb_codec_find_type(codec, json_object_get_string(name));
    if (type && !(type->flags & CHB_TYPE_TEMPLATE)) return type;
    chb_codec_refuse(codec, "there is no type named '%s'", json_object_get_string(name));
    return NULL;
}

/* What a dictionary holds for `*json`, which becomes the value itself where it names its type. */
static const chb_type *find_entry_type(chb_codec *codec, json_object **json) {
    json_object *name;
    switch (json_object_get_type(*json)) {
    case json_type_null: return &chb_void_type;
    case json_type_boolean: return &chb_bool_type;
    case json_type_int: return &chb_int64_type;
    case json_type_double: return &chb_double_type;
    case json_type_string: return &chb_string_type;
    case json_type_object:
        if (!json_object_object_get_ex(*json, "$type", &name)) return &chb_dictionary_type;
        *json = json_object_object_get(*json, "value");
        return find_named_type(codec, name);
    default:
        chb_codec_refuse(codec,
                         "a list in a dictionary must name its type: {\"$type\": \"vec3\", \"value\": [0, 1, 0]}");
        return NULL;
    }
}

static bool read_entry(chb_codec *codec, const char *key, json_object *json, chb_object *dictionary) {
    const chb_type *type = find_entry_type(codec, &json);
    if (!type) return false;
    const uint32_t flags = chb_type_is_object(type) ? CHB_HANDLE : 0;
    void *value = dictionary ? chb_arena_allocate(&codec->arena, chb_type_stored_size(type) + 1) : NULL;
    const bool ok = type == &chb_void_type || read_value(codec, type, flags, json, value);
    if (!dictionary) return ok;
    chb_context *cx = codec->context;
    chb_string name = chb_string_from_text(cx, key);
    if (ok && !cx->failed) chb_dictionary_set(cx, dictionary, &name, value, type, flags);
    chb_string_release(cx, &name);
    chb_value_release(cx, type, value);
    return ok && !cx->failed;
}

static bool read_dictionary(chb_codec *codec, json_object *json, chb_object **storage) {
    if (!json_object_is_type(json, json_type_object)) return chb_codec_expected(codec, "an object", json);
    chb_object *dictionary = storage ? chb_dictionary_create(codec->context) : NULL;
    bool ok = dictionary || !storage;
    json_object_iter entry;
    json_object_object_foreachC(json, entry) {
        if (ok)
            ok = read_entry(codec, entry.key, entry.val, dictionary) ||
                 chb_codec_fail_within(codec, "[\"%s\"]", entry.key);
    }
    return publish(codec, ok, dictionary, storage);
}

static bool read_shared(chb_codec *codec, const chb_type *type, json_object *id, chb_object **storage) {
    const char *name = chb_json_quote(&codec->arena, id);
    const chb_shared_object *shared = chb_map_get_text(&codec->shared, name);
    /* It was checked, so a constructor has failed and taken the object with it. */
    if (!shared && storage) return true;
    if (!shared) return chb_codec_refuse(codec, "no earlier object has the \"$id\" %s", name);
    if (!chb_type_is_a(shared->type, type))
        return chb_codec_refuse(codec, "object %s is of class %s, not %s", name, shared->type->name, type->name);
    chb_retain(shared->held);
    return publish(codec, true, shared->held, storage);
}

static bool share(chb_codec *codec, const chb_type *type, json_object *json, chb_object *object) {
    json_object *id;
    if (!json_object_object_get_ex(json, "$id", &id)) return true;
    if (!json_object_is_type(id, json_type_int)) return chb_codec_expected(codec, "a whole number for \"$id\"", id);
    const char *name = chb_json_quote(&codec->arena, id);
    if (!codec->redefines_shared && chb_map_get_text(&codec->shared, name))
        return chb_codec_refuse(codec, "two objects have the \"$id\" %s", name);
    chb_shared_object *shared = NEW(&codec->arena, chb_shared_object);
    *shared = (chb_shared_object){.type = type, .held = object};
    chb_retain(object);
    APPEND(&codec->arena, codec->shared_objects, shared);
    chb_map_set_text(&codec->arena, &codec->shared, name, shared);
    return true;
}

static const chb_type *find_class_to_create(chb_codec *codec, const chb_type *declared, json_object *json) {
    json_object *name;
    const bool is_named = json_object_object_get_ex(json, "$class", &name);
    const chb_type *type = is_named ? find_named_type(codec, name) : declared;
    if (!type) return NULL;
    const char *obstacle = chb_class_obstacle(type);
    if (obstacle)
        chb_codec_refuse(codec, "%s %s%s", type->name, obstacle, is_named ? "" : ": name a class with \"$class\"");
    else if (!chb_type_is_a(type, declared))
        chb_codec_refuse(codec, "%s does not extend %s", type->name, declared->name);
    else if (codec->references.covers && codec->references.covers(type))
        chb_codec_refuse(codec, "%s cannot be created inside another value", type->name);
    else
        return type;
    return NULL;
}

/* A handle gets a new object. Any other field keeps the one that its owner's constructor made. */
static bool read_object(chb_codec *codec, const chb_type *type, bool is_handle, json_object *json,
                        chb_object **storage) {
    if (!json_object_is_type(json, json_type_object)) return chb_codec_expected(codec, "an object", json);
    json_object *id;
    if (is_handle && json_object_object_get_ex(json, "$ref", &id)) return read_shared(codec, type, id, storage);
    if (!is_handle && json_object_object_get_ex(json, "$class", NULL))
        return chb_codec_refuse(codec, "only a handle can name its \"$class\"");
    if (is_handle && !(type = find_class_to_create(codec, type, json))) return false;
    chb_object *object = storage && !is_handle ? *storage : NULL;
    chb_retain(object);
    if (storage && !object && !(object = chb_class_create(codec->context, type))) return false;
    return publish(codec, share(codec, type, json, object) && read_members(codec, type, json, object), object, storage);
}

/* A handle to an interface may hold either kind of object, and its JSON says which. */
static bool is_reference(const chb_codec *codec, const chb_type *type, bool is_handle, json_object *json) {
    if (!codec->references.covers || (chb_type_is_object(type) && !is_handle)) return false;
    return type->kind == CHB_KIND_INTERFACE ? !json_object_is_type(json, json_type_object)
                                            : codec->references.covers(type);
}

static bool read_by_kind(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, void *storage) {
    const bool is_handle = flags & CHB_HANDLE;
    if (chb_type_is_numeric(type)) return read_number(codec, type, json, storage);
    if (type == &chb_string_type) return read_string(codec, json, storage);
    if (chb_type_is_vector(type)) return read_vector(codec, type, json, storage);
    if (chb_type_is_object(type) && is_handle && !json) return publish(codec, true, NULL, storage);
    if (is_reference(codec, type, is_handle, json)) return codec->references.read(codec, type, json, storage);
    if (type->kind == CHB_KIND_ARRAY) return read_array(codec, type, json, storage);
    if (type->kind == CHB_KIND_DICTIONARY) return read_dictionary(codec, json, storage);
    if (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE)
        return read_object(codec, type, is_handle, json, storage);
    if (type->kind != CHB_KIND_VALUE || !type->field_count)
        return chb_codec_refuse(codec, "a value of type %s cannot be saved", type->name);
    return json_object_is_type(json, json_type_object) ? read_members(codec, type, json, storage)
                                                       : chb_codec_expected(codec, "an object", json);
}

static bool read_value(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, void *storage) {
    if (codec->depth == CHB_VALUE_MAX_DEPTH)
        return chb_codec_refuse(codec, "the value nests more than %d deep", CHB_VALUE_MAX_DEPTH);
    codec->depth++;
    const bool ok = read_by_kind(codec, type, flags, json, storage);
    codec->depth--;
    return ok;
}

bool chb_value_read(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, void *storage) {
    codec->problem = NULL;
    return read_value(codec, type, flags, json, storage);
}
