#include "inspector/live.h"

#include "state/json_build.h"

#include <cherub/runtime.h>

#include <string.h>

enum { MOST_ELEMENTS = 10000 }; /* the page asks for them several times a second */

/* A stored value, somewhere along a path. */
typedef struct spot {
    const chb_type *type;
    uint32_t flags;
    void *storage;
    chb_object *holder; /* the innermost object that it lies in, if the path has entered any */
    uint32_t depth;
} spot;

static chb_codec codec_of(const chb_live *self) {
    return (chb_codec){.context = self->context, .registry = self->registry, .references = self->references};
}

static bool is_constant(const chb_field *field) { return field->flags & CHB_CONST && !(field->flags & CHB_HANDLE); }

void chb_live_add_field(const chb_live *self, chb_sheet *sheet, json_object *fields, const chb_field *field,
                        const void *storage) {
    chb_codec codec = codec_of(self);
    const chb_array *array = field->type->kind == CHB_KIND_ARRAY ? *(chb_array *const *)storage : NULL;
    json_object *value = NULL;
    const bool is_written =
        array && array->length > MOST_ELEMENTS
            ? chb_codec_refuse(&codec, "It has %zu elements, which are too many to show.", (size_t)array->length)
            : chb_value_write(&codec, field->type, field->flags, storage, &value);
    json_object *json = chb_sheet_add_field(sheet, fields, field, value, is_written);
    if (is_constant(field)) chb_sheet_lock_field(json, "It is constant.");
    if (!is_written) chb_sheet_lock_field(json, codec.problem ? codec.problem : "Reading it raised an exception.");
    if (self->context->failed) chb_report_exception(self->context);
    json_object_put(value);
    chb_codec_close(&codec);
}

void chb_live_add_part(const chb_live *self, chb_sheet *sheet, const char *key, const chb_object *object,
                       bool is_component) {
    json_object *part = chb_sheet_add_part(sheet, key, object->type->name, object->type, is_component);
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(object->type, i)); i++)
        if (chb_field_is_shown(field))
            chb_live_add_field(self, sheet, chb_json_get(part, "fields"), field, (const char *)object + field->offset);
}

static bool step_into(const chb_live *self, spot *at, json_object *step) {
    const chb_type *type = at->type;
    chb_object *object = chb_type_is_object(type) ? *(chb_object **)at->storage : NULL;
    if (object) type = object->type;
    if (!object || type->to_key || (self->references.covers && self->references.covers(type))) return false;
    if (type->kind == CHB_KIND_ARRAY) {
        const chb_array *array = (const chb_array *)object;
        const int64_t index = json_object_is_type(step, json_type_int) ? json_object_get_int64(step) : -1;
        if (index < 0 || (uint64_t)index >= array->length) return false;
        void *item = (char *)array->items + (size_t)index * at->type->element_size;
        *at = (spot){at->type->element, at->type->element_flags, item, object, at->depth + 1};
        return true;
    }
    const chb_field *field = type->kind == CHB_KIND_CLASS && json_object_is_type(step, json_type_string)
                                 ? chb_registry_find_field(self->registry, type, json_object_get_string(step))
                                 : NULL;
    if (!field || !chb_member_is_saved(type, field)) return false;
    *at = (spot){field->type, field->flags, (char *)object + field->offset, object, at->depth + 1};
    return true;
}

/* As far as the path leads through objects and arrays, so that all beside its end stay the objects that they are. */
static spot follow(const chb_live *self, const chb_field *field, void *holder, json_object *path) {
    spot at = {.type = field->type, .flags = field->flags, .storage = (char *)holder + field->offset};
    while (at.depth < chb_json_length(path) && step_into(self, &at, json_object_array_get_idx(path, at.depth)))
        continue;
    return at;
}

static bool parse(chb_codec *codec, chb_sheet *sheet, spot at, json_object *path, json_object *value,
                  chb_datum *datum) {
    json_object *present = NULL, *patched = NULL;
    if (at.depth < chb_json_length(path) && !chb_value_write(codec, at.type, at.flags, at.storage, &present))
        return false;
    json_object *shown = chb_sheet_present(sheet, at.type, present);
    codec->shared = (chb_map){0};
    const bool ok = chb_json_patch(present, shown, path, at.depth, value, &patched)
                        ? chb_value_parse(codec, at.type, at.flags, patched, datum)
                        : chb_codec_refuse(codec, "it has no such part");
    json_object_put(shown);
    json_object_put(present);
    json_object_put(patched);
    return ok;
}

/* A constructor may move an array's elements, so an object is made aside, and its place is found again. */
static void store(const chb_live *self, const chb_datum_reader *reader, const chb_datum *datum, const chb_field *field,
                  void *holder, json_object *path) {
    const spot at = follow(self, field, holder, path);
    if (!chb_type_is_object(at.type)) {
        chb_retain(at.holder);
        chb_datum_read(reader, datum, at.type, at.storage);
        chb_release(self->context, at.holder);
        return;
    }
    chb_object *object = *(chb_object **)at.storage;
    chb_retain(object);
    const bool is_read = chb_datum_read(reader, datum, at.type, &object);
    const spot again = follow(self, field, holder, path);
    if (is_read && again.depth == at.depth && again.type == at.type) {
        chb_object *replaced = *(chb_object **)again.storage;
        *(chb_object **)again.storage = object;
        object = replaced;
    }
    chb_release(self->context, object);
}

bool chb_live_set(const chb_live *self, chb_request *request, const chb_field *field, void *holder) {
    if (is_constant(field)) return chb_request_refuse(request, "%s is constant", field->name);
    chb_sheet sheet = {.registry = self->registry, .is_reference = self->references.covers};
    chb_sheet_begin(&sheet, 0, "");
    json_object *path = chb_json_get(request->params, "path"), *value = chb_json_get(request->params, "value");
    chb_codec codec = codec_of(self);
    codec.field = field;
    chb_datum datum;
    const bool ok = parse(&codec, &sheet, follow(self, field, holder, path), path, value, &datum);
    if (ok)
        store(self, &(chb_datum_reader){self->context, codec.held.items, self->resolve, self->references.user}, &datum,
              field, holder, path);
    else if (codec.problem)
        chb_request_refuse(request, "%s%s: %s", field->name, codec.path, codec.problem);
    chb_codec_close(&codec);
    json_object_put(chb_sheet_end(&sheet));
    return ok;
}

static void call_button(const chb_live *self, chb_request *request, chb_object *object, const char *name) {
    const chb_function *button = chb_find_button(object->type, name);
    if (!button) {
        chb_request_refuse(request, "%s has no button '%s'", object->type->name, name);
        return;
    }
    chb_context *cx = self->context;
    const chb_parameter *returned = &button->result;
    void *result = chb_arena_allocate(&request->arena, returned->type->size + sizeof(chb_slot));
    chb_object *outer_owner = cx->owner;
    cx->owner = object; /* of the coroutines that it starts */
    if (button->parameters[0].flags & CHB_OWNED) chb_retain(object);
    chb_call(cx, button, &(chb_slot){.object = object}, result);
    cx->owner = outer_owner;
    const bool is_lent =
        returned->flags & CHB_BY_ADDRESS || (chb_type_is_object(returned->type) && !(returned->flags & CHB_OWNED));
    if (!is_lent) chb_value_release(cx, returned->type, result);
}

bool chb_live_is_change(const chb_request *request) {
    return chb_request_is(request, "field.set") || chb_request_is(request, "part.call");
}

bool chb_live_change(const chb_live *self, chb_request *request, chb_object *object) {
    const bool calls = chb_request_is(request, "part.call");
    const char *name = chb_request_text(request, calls ? "function" : "field");
    if (!name) return false;
    const chb_field *field = calls ? NULL : chb_registry_find_field(self->registry, object->type, name);
    if (!calls && !(field && chb_field_is_shown(field)))
        return chb_request_refuse(request, "%s shows no field '%s'", object->type->name, name);
    chb_retain(object);
    chb_enter(self->context);
    if (calls)
        call_button(self, request, object, name);
    else
        chb_live_set(self, request, field, object);
    chb_release(self->context, object);
    chb_leave(self->context);
    return chb_live_settle(self, request);
}

bool chb_live_settle(const chb_live *self, chb_request *request) {
    if (self->context->failed) {
        chb_request_refuse(request, "%s", self->context->exception.message);
        chb_report_exception(self->context);
    }
    chb_json_add(request->result, "state", NULL);
    chb_json_add_list(request->result, "entities");
    return !request->diagnostics.error_count;
}
