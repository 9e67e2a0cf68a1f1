/* JSON into data, with all the checks. No script runs until the data is read. */
#include "state/numbers.h"
#include "state/requirements.h"

#include <cherub/canvas.h>
#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <stdlib.h>
#include <string.h>

static bool parse_value(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, chb_datum *out);

static void *make_bytes(chb_codec *codec, const chb_type *type, chb_datum *out) {
    void *bytes = chb_arena_allocate(&codec->arena, type->size);
    out->kind = CHB_DATUM_BYTES;
    out->bytes = bytes;
    return bytes;
}

static chb_datum *make_items(chb_codec *codec, chb_datum_kind kind, size_t capacity, chb_datum *out) {
    chb_datum *items = NEW_ARRAY(&codec->arena, chb_datum, capacity);
    out->kind = kind;
    out->items = items;
    return items;
}

static bool parse_number(chb_codec *codec, const chb_type *type, json_object *json, void *storage) {
    const char *expected = chb_number_from_json(&codec->arena, type, json, storage);
    return !expected || chb_codec_expected(codec, expected, json);
}

static bool parse_string(chb_codec *codec, json_object *json, chb_datum *out) {
    if (!json_object_is_type(json, json_type_string)) return chb_codec_expected(codec, "a string", json);
    out->kind = CHB_DATUM_TEXT;
    out->count = (uint32_t)json_object_get_string_len(json);
    out->bytes = chb_arena_text(&codec->arena, json_object_get_string(json), out->count);
    return true;
}

static bool parse_vector(chb_codec *codec, const chb_type *type, json_object *json, char *storage) {
    if (!json_object_is_type(json, json_type_array))
        return chb_codec_expected(codec, chb_arena_format(&codec->arena, "a list of %u numbers", type->field_count),
                                  json);
    const size_t length = json_object_array_length(json);
    if (length != type->field_count)
        return chb_codec_refuse(codec, "expected a list of %u numbers, not of %zu", type->field_count, length);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        if (!parse_number(codec, field->type, json_object_array_get_idx(json, i), storage + field->offset))
            return chb_codec_fail_within(codec, "[%u]", i);
    }
    return true;
}

static bool parse_color(chb_codec *codec, json_object *json, chb_color *color) {
    const char *text = json_object_is_type(json, json_type_string) ? json_object_get_string(json) : "";
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[1 + digits])
        return chb_codec_expected(codec, "a colour, as \"#rrggbb\" or \"#rrggbbaa\"", json);
    const uint32_t written = (uint32_t)strtoul(text + 1, NULL, 16),
                   bits = digits == 6 ? written << 8 | UINT8_MAX : written;
    *color = (chb_color){(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits};
    return true;
}

static bool parse_members(chb_codec *codec, const chb_type *type, json_object *json, chb_datum *out) {
    chb_datum *items = make_items(codec, CHB_DATUM_MEMBERS, (size_t)json_object_object_length(json), out);
    const bool are_marked = chb_type_marks_fields(type);
    for (struct lh_entry *entry = lh_table_head(json_object_get_object(json)), *next; entry; entry = next) {
        const json_object_iter member = {.key = lh_entry_k(entry), .val = lh_entry_v(entry)};
        next = lh_entry_next(entry);
        if (type->kind == CHB_KIND_CLASS && (!strcmp(member.key, "$class") || !strcmp(member.key, "$id"))) continue;
        const chb_field *field = chb_codec_find_member(codec, type, member.key);
        if (codec->drops_unknown_members && !(field && chb_member_is_saved_among(are_marked, field))) {
            json_object_object_del(json, member.key);
            continue;
        }
        if (!field) return chb_codec_refuse(codec, "%s has no field '%s'", type->name, member.key);
        if (!chb_member_is_saved_among(are_marked, field))
            return chb_codec_refuse(codec, "the field '%s' of %s is not saved: mark it Serialize", member.key,
                                    type->name);
        items[out->count].field = field;
        const chb_field *outer = codec->field;
        codec->field = field;
        const bool fits = parse_value(codec, field->type, field->flags, member.val, &items[out->count++]);
        codec->field = outer;
        if (!fits) return chb_codec_fail_within(codec, ".%s", field->name);
    }
    return true;
}

static bool parse_array(chb_codec *codec, const chb_type *type, json_object *json, chb_datum *out) {
    if (!json_object_is_type(json, json_type_array)) return chb_codec_expected(codec, "a list", json);
    out->count = (uint32_t)json_object_array_length(json);
    chb_datum *items = make_items(codec, CHB_DATUM_LIST, out->count, out);
    for (uint32_t i = 0; i < out->count; i++)
        if (!parse_value(codec, type->element, type->element_flags, json_object_array_get_idx(json, i), &items[i]))
            return chb_codec_fail_within(codec, "[%u]", i);
    return true;
}

static const chb_type *find_named_type(chb_codec *codec, json_object *name) {
    static const chb_type *const numbers[] = {&chb_int8_type,  &chb_int16_type,  &chb_int32_type,  &chb_int64_type,
                                              &chb_uint8_type, &chb_uint16_type, &chb_uint32_type, &chb_uint64_type,
                                              &chb_float_type, &chb_double_type};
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

const chb_type *chb_codec_find_entry_type(chb_codec *codec, json_object **json) {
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

static bool parse_entry(chb_codec *codec, const char *key, json_object *json, chb_datum *out) {
    const chb_type *type = out->entry_type = chb_codec_find_entry_type(codec, &json);
    out->key = chb_arena_text(&codec->arena, key, strlen(key));
    return type &&
           (type == &chb_void_type || parse_value(codec, type, chb_type_is_object(type) ? CHB_HANDLE : 0, json, out));
}

static bool parse_dictionary(chb_codec *codec, json_object *json, chb_datum *out) {
    if (!json_object_is_type(json, json_type_object)) return chb_codec_expected(codec, "an object", json);
    chb_datum *items = make_items(codec, CHB_DATUM_DICTIONARY, (size_t)json_object_object_length(json), out);
    json_object_iter entry;
    json_object_object_foreachC(json, entry) {
        if (!parse_entry(codec, entry.key, entry.val, &items[out->count++]))
            return chb_codec_fail_within(codec, "[\"%s\"]", entry.key);
    }
    return true;
}

static bool parse_shared(chb_codec *codec, const chb_type *type, json_object *id, chb_datum *out) {
    const char *name = chb_json_quote(&codec->arena, id);
    const chb_shared_object *shared = chb_map_get_text(&codec->shared, name);
    if (!shared) return chb_codec_refuse(codec, "no earlier object has the \"$id\" %s", name);
    if (!chb_type_is_a(shared->type, type))
        return chb_codec_refuse(codec, "object %s is of class %s, not %s", name, shared->type->name, type->name);
    out->kind = CHB_DATUM_SHARED;
    out->number = shared->number;
    return true;
}

static bool share(chb_codec *codec, const chb_type *type, json_object *json, chb_datum *out) {
    json_object *id;
    if (!json_object_object_get_ex(json, "$id", &id)) return true;
    if (!json_object_is_type(id, json_type_int)) return chb_codec_expected(codec, "a whole number for \"$id\"", id);
    const char *name = chb_json_quote(&codec->arena, id);
    if (!codec->redefines_shared && chb_map_get_text(&codec->shared, name))
        return chb_codec_refuse(codec, "two objects have the \"$id\" %s", name);
    APPEND(&codec->arena, codec->held, NULL);
    chb_shared_object *shared = NEW(&codec->arena, chb_shared_object);
    *shared = (chb_shared_object){.type = type, .number = codec->held.count};
    chb_map_set_text(&codec->arena, &codec->shared, name, shared);
    out->number = shared->number;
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
static bool parse_object(chb_codec *codec, const chb_type *type, bool is_handle, json_object *json, chb_datum *out) {
    if (!json_object_is_type(json, json_type_object)) return chb_codec_expected(codec, "an object", json);
    json_object *id;
    if (is_handle && json_object_object_get_ex(json, "$ref", &id)) return parse_shared(codec, type, id, out);
    if (!is_handle && json_object_object_get_ex(json, "$class", NULL))
        return chb_codec_refuse(codec, "only a handle can name its \"$class\"");
    if (is_handle && !(type = out->created_class = find_class_to_create(codec, type, json))) return false;
    return share(codec, type, json, out) && parse_members(codec, type, json, out);
}

/* A handle to an interface may hold either kind of object, and its JSON says which. */
static bool is_reference(const chb_codec *codec, const chb_type *type, bool is_handle, json_object *json) {
    if (!codec->references.covers || (chb_type_is_object(type) && !is_handle)) return false;
    return type->kind == CHB_KIND_INTERFACE ? !json_object_is_type(json, json_type_object)
                                            : codec->references.covers(type);
}

static bool parse_key(chb_codec *codec, const chb_type *type, json_object *json, chb_datum *out) {
    chb_datum *key = make_items(codec, CHB_DATUM_KEY, 1, out);
    out->count = json != NULL;
    return !json || parse_value(codec, type->from_key->parameters[0].type, 0, json, key);
}

/* Its key is the name that the class has now. Editing also writes that name. */
static bool parse_class_reference(chb_codec *codec, json_object *json, chb_datum *out) {
    chb_datum *key = make_items(codec, CHB_DATUM_KEY, 1, out);
    if (!json) return true;
    if (!json_object_is_type(json, json_type_string))
        return chb_codec_expected(codec, "the name of a class, or null", json);
    json_object *met_ids = codec->met_ids;
    codec->met_ids = NULL;
    const chb_type *type = chb_codec_find_type(codec, json_object_get_string(json));
    codec->met_ids = met_ids;
    const char *misfit =
        type ? chb_class_misfit(&codec->arena, type, chb_field_requirement(codec->registry, codec->field))
             : chb_arena_format(&codec->arena, "there is no class named '%s'", json_object_get_string(json));
    if (misfit) {
        chb_codec_refuse(codec, "%s", misfit);
        codec->breaks_requirement = true;
        return false;
    }
    if (met_ids && strcmp(type->name, json_object_get_string(json)) != 0) {
        json_object_set_string(json, type->name);
        codec->has_renamed = true;
    }
    chb_codec_note_id(codec, type->name, type->metadata);
    out->count = 1;
    *key = (chb_datum){.kind = CHB_DATUM_TEXT, .count = (uint32_t)strlen(type->name), .bytes = type->name};
    return true;
}

static bool parse_by_kind(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, chb_datum *out) {
    const bool is_handle = flags & CHB_HANDLE;
    if (chb_type_is_numeric(type)) return parse_number(codec, type, json, make_bytes(codec, type, out));
    if (type == &chb_string_type) return parse_string(codec, json, out);
    if (chb_type_is_color(type)) return parse_color(codec, json, make_bytes(codec, type, out));
    if (chb_type_is_class_reference(type)) return parse_class_reference(codec, json, out);
    if (type->from_key) return parse_key(codec, type, json, out);
    if (chb_type_is_vector(type)) return parse_vector(codec, type, json, make_bytes(codec, type, out));
    if (chb_type_is_object(type) && is_handle && !json) return true;
    if (is_reference(codec, type, is_handle, json)) {
        out->kind = CHB_DATUM_REFERENCE;
        return codec->references.parse(codec, type, json, &out->number);
    }
    if (type->kind == CHB_KIND_ARRAY) return parse_array(codec, type, json, out);
    if (type->kind == CHB_KIND_DICTIONARY) return parse_dictionary(codec, json, out);
    if (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE)
        return parse_object(codec, type, is_handle, json, out);
    if (type->kind != CHB_KIND_VALUE || !type->field_count)
        return chb_codec_refuse(codec, "a value of type %s cannot be saved", type->name);
    return json_object_is_type(json, json_type_object) ? parse_members(codec, type, json, out)
                                                       : chb_codec_expected(codec, "an object", json);
}

static bool parse_value(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, chb_datum *out) {
    if (codec->depth == CHB_VALUE_MAX_DEPTH)
        return chb_codec_refuse(codec, "the value nests more than %d deep", CHB_VALUE_MAX_DEPTH);
    codec->depth++;
    const bool ok = parse_by_kind(codec, type, flags, json, out);
    codec->depth--;
    return ok;
}

bool chb_value_parse(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, chb_datum *out) {
    codec->problem = NULL;
    *out = (chb_datum){0};
    return parse_value(codec, type, flags, json, out);
}

bool chb_value_read(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json, void *storage) {
    chb_datum datum;
    if (!chb_value_parse(codec, type, flags, json, &datum)) return false;
    if (storage && datum.kind == CHB_DATUM_BYTES) {
        memcpy(storage, datum.bytes, type->size); /* which needs no context */
        return true;
    }
    const chb_datum_reader reader = {.context = codec->context, .shared = codec->held.items};
    return !storage || chb_datum_read(&reader, &datum, type, storage);
}
