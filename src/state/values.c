/* What reading and writing values have in common. */
#include "state/values.h"

#include "state/json_build.h"

#include <cherub/fixed.h>
#include <cherub/object.h>
#include <cherub/vector.h>

#include <string.h>

void chb_codec_close(chb_codec *codec) {
    FOR_EACH (i, codec->held) chb_release(codec->context, codec->held.items[i]);
    chb_arena_free(&codec->arena);
}

bool chb_codec_refuse(chb_codec *codec, const char *format, ...) {
    chb_text problem = {.arena = &codec->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&problem, format, arguments);
    va_end(arguments);
    codec->problem = problem.data;
    codec->path = "";
    codec->breaks_requirement = false;
    return false;
}

bool chb_codec_fail_within(chb_codec *codec, const char *format, ...) {
    if (!codec->problem) return false;
    chb_text path = {.arena = &codec->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&path, format, arguments);
    va_end(arguments);
    chb_text_add(&path, codec->path);
    codec->path = path.data;
    return false;
}

bool chb_codec_expected(chb_codec *codec, const char *expected, json_object *found) {
    return chb_codec_refuse(codec, "expected %s, not %s", expected, chb_json_quote(&codec->arena, found));
}

bool chb_type_is_color(const chb_type *type) { return type->c_name && !strcmp(type->c_name, "chb_color"); }

bool chb_type_marks_fields(const chb_type *type) {
    for (; type; type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++)
            if (chb_field_is_saved(&type->fields[i]) || chb_field_is_shown(&type->fields[i])) return true;
    return false;
}

bool chb_member_is_saved_among(bool are_marked, const chb_field *field) {
    return are_marked ? chb_field_is_saved(field) : !(field->flags & (CHB_PRIVATE | CHB_PROTECTED));
}

bool chb_member_is_saved(const chb_type *type, const chb_field *field) {
    return chb_field_is_saved(field) || chb_member_is_saved_among(chb_type_marks_fields(type), field);
}

const chb_field *chb_find_saved_field(const chb_registry *registry, const chb_type *type, const char *name) {
    const chb_field *field = chb_registry_find_field(registry, type, name);
    for (; !field && type; type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++)
            if (chb_metadata_was_named(type->fields[i].metadata, name)) return &type->fields[i];
    return field;
}

const chb_type *chb_find_saved_type(const chb_registry *registry, const char *name) {
    const chb_type *type = chb_registry_resolve_type(registry, name, strlen(name));
    return type ? type : chb_registry_find_renamed_type(registry, name);
}

/* The id in that place of the saved ones, or null if it is for another name. */
static const char *saved_id(const chb_codec *codec, uint32_t index, const char *name) {
    json_object *pair = json_object_array_get_idx(codec->saved_ids, index);
    const char *saved_name = chb_json_text(pair, "name");
    return saved_name && !strcmp(saved_name, name) ? chb_json_text(pair, "id") : NULL;
}

void chb_codec_note_id(chb_codec *codec, const char *name, const chb_metadata *metadata) {
    if (!codec->met_ids || !chb_metadata_find_attribute(metadata, "Id")) return;
    for (uint32_t i = 0; i < chb_json_length(codec->met_ids); i++) {
        json_object *met = json_object_array_get_idx(codec->met_ids, i);
        if (!strcmp(chb_json_text(met, "name"), name) && !strcmp(chb_json_text(met, "id"), metadata->id)) return;
    }
    json_object *pair = json_object_new_object();
    chb_json_add_text(pair, "name", name);
    chb_json_add_text(pair, "id", metadata->id);
    json_object_array_add(codec->met_ids, pair);
}

const chb_field *chb_codec_find_member(chb_codec *codec, const chb_type *type, const char *name) {
    const chb_field *field = NULL;
    for (uint32_t i = 0; !field && i < chb_json_length(codec->saved_ids); i++) {
        const char *id = saved_id(codec, i, name);
        if (id) field = chb_registry_find_field_by_id(codec->registry, type, id);
    }
    if (!field) field = chb_find_saved_field(codec->registry, type, name);
    if (field) chb_codec_note_id(codec, name, field->metadata);
    return field;
}

const chb_type *chb_codec_find_type(chb_codec *codec, const char *name) {
    const chb_type *type = NULL;
    for (uint32_t i = 0; !type && i < chb_json_length(codec->saved_ids); i++) {
        const char *id = saved_id(codec, i, name);
        if (id) type = chb_registry_find_type_by_id(codec->registry, id);
    }
    if (!type) type = chb_find_saved_type(codec->registry, name);
    if (type) chb_codec_note_id(codec, name, type->metadata);
    return type;
}
