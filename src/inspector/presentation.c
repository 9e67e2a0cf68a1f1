/* Values between a scene's form and the page's. */
#include "inspector/outline.h"
#include "inspector/sheet.h"
#include "state/catalogue.h"
#include "state/json_build.h"
#include "state/numbers.h"

#include <cherub/standard.h>

#include <string.h>

/* An interface's handle is an entity's id if any class that could be on an entity implements it. */
bool chb_sheet_is_reference(const chb_sheet *self, const chb_type *type) {
    if (!self->is_reference) return false;
    for (uint32_t i = 0; type->kind == CHB_KIND_INTERFACE && i < chb_registry_type_count(self->registry); i++) {
        const chb_type *each = chb_registry_type_at(self->registry, i);
        if (chb_type_is_a(each, type) && self->is_reference(each)) return true;
    }
    return self->is_reference(type);
}

static json_object *blank_plain_value(chb_sheet *self, const chb_type *type) {
    chb_codec codec = {.registry = self->registry};
    json_object *json;
    chb_value_write(&codec, type, 0, chb_arena_allocate(&self->arena, type->size), &json);
    chb_codec_close(&codec);
    return json;
}

json_object *chb_sheet_blank(chb_sheet *self, const chb_type *type, uint32_t flags) {
    if (type->from_key || chb_sheet_is_reference(self, type)) return NULL;
    if (chb_type_is_object(type) && flags & CHB_HANDLE) return NULL;
    json_object *json = type->kind == CHB_KIND_ARRAY ? json_object_new_array()
                        : chb_type_is_object(type)   ? json_object_new_object()
                                                     : blank_plain_value(self, type);
    json_object *presented = chb_sheet_present(self, type, json);
    json_object_put(json);
    return presented;
}

json_object *chb_sheet_default(chb_sheet *self, const chb_field *field) {
    json_object *json;
    const bool is_constant = chb_field_default(self->registry, field, &json);
    json_object *presented =
        is_constant ? chb_sheet_present(self, field->type, json) : chb_sheet_blank(self, field->type, field->flags);
    json_object_put(json);
    return presented;
}

static json_object *present_reference(chb_sheet *self, json_object *value) {
    uint64_t id;
    if (!chb_id_from_json(value, &id)) return json_object_get(value);
    if (self->translate_id) id = self->translate_id(self->translation, id);
    json_object *text = chb_id_to_json(id), *name = self->name_entity ? self->name_entity(self->user, id) : NULL;
    if (name) chb_json_add(self->names, json_object_get_string(text), name);
    return text;
}

static json_object *present_members(chb_sheet *self, const chb_type *type, json_object *value) {
    if (chb_json_get(value, "$ref")) return json_object_get(value);
    const char *class_name = chb_json_text(value, "$class");
    const chb_type *named = class_name ? chb_find_saved_type(self->registry, class_name) : NULL;
    if (named) type = named;
    json_object *presented = json_object_new_object();
    json_object_iter member;
    json_object_object_foreachC(value, member) {
        const chb_field *field = chb_find_saved_field(self->registry, type, member.key);
        chb_json_add(presented, field ? field->name : member.key,
                     field ? chb_sheet_present(self, field->type, member.val) : json_object_get(member.val));
    }
    if (named) chb_json_add_text(presented, "$class", named->name);
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(type, i)); i++) {
        if (!chb_member_is_saved(type, field) || json_object_object_get_ex(presented, field->name, NULL)) continue;
        if (self->as_constructed) field = self->as_constructed(self->user, type, field);
        if (!(field->flags & CHB_COMPUTED)) chb_json_add(presented, field->name, chb_sheet_default(self, field));
    }
    return presented;
}

/* JavaScript would give 1.0 back as an integer, and round a large one, so those name their types. */
static json_object *present_entry(chb_sheet *self, json_object *entry) {
    const int64_t exact = INT64_C(1) << 53, integer = json_object_get_int64(entry);
    const chb_type *type = NULL;
    if (json_object_is_type(entry, json_type_double)) type = &chb_double_type;
    if (json_object_is_type(entry, json_type_int) && (integer > exact || integer < -exact)) type = &chb_int64_type;
    if (json_object_is_type(entry, json_type_object)) {
        chb_codec codec = {.registry = self->registry};
        type = chb_codec_find_entry_type(&codec, &entry);
        chb_codec_close(&codec);
    }
    if (!type) return json_object_get(entry);
    if (type == &chb_dictionary_type) return chb_sheet_present(self, type, entry);
    json_object *typed = json_object_new_object();
    chb_json_add_text(typed, "$type", chb_sheet_add_type(self, type, 0));
    chb_json_add(typed, "value", chb_sheet_present(self, type, entry));
    return typed;
}

json_object *chb_sheet_present(chb_sheet *self, const chb_type *type, json_object *value) {
    if (!value) return NULL;
    if (type->from_key) type = type->from_key->parameters[0].type;
    if (type->kind == CHB_KIND_INT64 || type->kind == CHB_KIND_UINT64) {
        uint64_t bits;
        const bool fits = !chb_number_from_json(&self->arena, type, value, &bits);
        return json_object_new_string(fits ? chb_number_to_text(type, &bits).text : json_object_get_string(value));
    }
    if (type->kind == CHB_KIND_ARRAY) {
        json_object *list = json_object_new_array();
        for (uint32_t i = 0; i < chb_json_length(value); i++)
            json_object_array_add(list, chb_sheet_present(self, type->element, json_object_array_get_idx(value, i)));
        return list;
    }
    if (!json_object_is_type(value, json_type_object))
        return chb_sheet_is_reference(self, type) ? present_reference(self, value) : json_object_get(value);
    if (type->kind != CHB_KIND_DICTIONARY) return present_members(self, type, value);
    json_object *entries = json_object_new_object();
    json_object_iter entry;
    json_object_object_foreachC(value, entry) chb_json_add(entries, entry.key, present_entry(self, entry.val));
    return entries;
}

static bool patch_list(json_object *list, json_object *spare, json_object *path, uint32_t from, json_object *value,
                       json_object **patched) {
    const int64_t index = json_object_get_int64(json_object_array_get_idx(path, from));
    if (index < 0 || index >= chb_json_length(list)) return false;
    json_object *item,
        *spare_item = index < chb_json_length(spare) ? json_object_array_get_idx(spare, (size_t)index) : NULL;
    if (!chb_json_patch(json_object_array_get_idx(list, (size_t)index), spare_item, path, from + 1, value, &item))
        return false;
    *patched = json_object_new_array();
    for (uint32_t i = 0; i < chb_json_length(list); i++)
        json_object_array_add(*patched, i == index ? item : json_object_get(json_object_array_get_idx(list, i)));
    return true;
}

bool chb_json_patch(json_object *whole, json_object *spare, json_object *path, uint32_t from, json_object *value,
                    json_object **patched) {
    *patched = from == chb_json_length(path) ? json_object_get(value) : NULL;
    if (from == chb_json_length(path)) return true;
    json_object *step = json_object_array_get_idx(path, from), *member, *present = NULL, *spare_member = NULL;
    if (json_object_is_type(step, json_type_int)) return patch_list(whole, spare, path, from, value, patched);
    if (!json_object_is_type(whole, json_type_object)) whole = spare;
    if (!json_object_is_type(whole, json_type_object) || !json_object_is_type(step, json_type_string)) return false;
    const char *key = json_object_get_string(step);
    json_object_object_get_ex(spare, key, &spare_member);
    if (!json_object_object_get_ex(whole, key, &present)) present = spare_member;
    if (!chb_json_patch(present, spare_member, path, from + 1, value, &member)) return false;
    *patched = json_object_new_object();
    json_object_iter each;
    json_object_object_foreachC(whole, each) chb_json_add(*patched, each.key, json_object_get(each.val));
    chb_json_add(*patched, key, member);
    return true;
}
