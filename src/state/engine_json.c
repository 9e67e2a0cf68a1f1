/* <cherub/json.h> */
#include "core/engine_state.h"
#include "state/json_build.h"
#include "state/values.h"

#include <cherub/json.h>
#include <cherub/string.h>

#include <string.h>

typedef struct transfer {
    chb_engine *engine;
    chb_codec codec;
    chb_diagnostics diagnostics;
    json_object *document;
} transfer;

static chb_status begin(transfer *self, chb_engine *engine) {
    *self = (transfer){.engine = engine,
                       .codec = {.context = engine->context},
                       .diagnostics = {.callback = chb_engine_forward_diagnostic, .user = engine}};
    if (engine->context->failed) return CHB_ERROR_EXCEPTION;
    return chb_engine_scope(engine, NULL, &self->codec.registry);
}

static chb_status end(transfer *self, chb_status status) {
    chb_codec_close(&self->codec);
    json_object_put(self->document);
    return status;
}

static chb_status refuse_field(transfer *self, const chb_type *type, const chb_field *field) {
    if (!self->codec.problem) return chb_engine_settle(self->engine);
    chb_diagnose_error(&self->diagnostics, (chb_location){0}, "class %s, field %s%.80s: %s", type->name, field->name,
                       self->codec.path, self->codec.problem);
    return CHB_ERROR_TYPE;
}

static chb_status write_fields(transfer *self, const chb_object *object) {
    json_object *fields = json_object_new_object(), *value;
    self->document = json_object_new_object();
    chb_json_add_text(self->document, "class", object->type->name);
    json_object_object_add(self->document, "fields", fields);
    const bool are_marked = chb_type_marks_fields(object->type);
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(object->type, i)); i++) {
        if (!chb_member_is_saved_among(are_marked, field)) continue;
        if (!chb_value_write(&self->codec, field->type, field->flags, (const char *)object + field->offset, &value))
            return refuse_field(self, object->type, field);
        json_object_object_add(fields, field->name, value);
    }
    return CHB_OK;
}

static chb_status give_text(transfer *self, const char **json) {
    chb_context *cx = self->codec.context;
    chb_text text = {.arena = &self->codec.arena};
    chb_json_format(self->document, &text);
    chb_held *results = NULL;
    chb_string *string = chb_hold(cx, &results, &chb_string_type);
    if (string) *string = chb_string_from_bytes(cx, text.data, text.size);
    const chb_status status = string && !cx->failed ? CHB_OK : chb_engine_settle(self->engine);
    chb_engine_keep_results(self->engine, results);
    if (string && status == CHB_OK) *json = chb_string_text(string);
    return status;
}

static chb_status require_class_instance(chb_engine *engine, const chb_object *object) {
    if (!object) return chb_engine_stale(engine);
    if (object->type->kind == CHB_KIND_CLASS) return CHB_OK;
    return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s' is not a class", object->type->name);
}

chb_status chb_instance_to_json(chb_engine *engine, chb_instance instance, const char **json) {
    *json = NULL;
    const chb_object *object = chb_engine_object(engine, instance);
    transfer self;
    chb_status status = begin(&self, engine);
    if (status == CHB_OK) status = require_class_instance(engine, object);
    if (status == CHB_OK) status = write_fields(&self, object);
    return end(&self, status == CHB_OK ? give_text(&self, json) : status);
}

static chb_status parse(transfer *self, const char *json) {
    if (!json) json = "";
    if (!chb_json_parse((chb_bytes){json, strlen(json)}, "<json>", &self->diagnostics, &self->document))
        return CHB_ERROR_LOAD;
    json_object *fields = json_object_object_get(self->document, "fields");
    if (json_object_is_type(self->document, json_type_object) &&
        !chb_json_unknown_key(self->document, (const char *const[]){"class", "fields", NULL}) &&
        (!fields || json_object_is_type(fields, json_type_object)))
        return CHB_OK;
    return chb_engine_fail(self->engine, CHB_ERROR_TYPE, "an instance is {\"class\": NAME, \"fields\": {...}}");
}

/* With no object it only checks, and warns. */
static chb_status read_fields(transfer *self, const chb_type *type, chb_object *object) {
    json_object *fields = json_object_object_get(self->document, "fields");
    if (!fields) return CHB_OK;
    const bool are_marked = chb_type_marks_fields(type);
    json_object_iter entry;
    json_object_object_foreachC(fields, entry) {
        const chb_field *field = chb_find_saved_field(self->codec.registry, type, entry.key);
        if (field && chb_member_is_saved_among(are_marked, field)) {
            void *storage = object ? (char *)object + field->offset : NULL;
            if (!chb_value_read(&self->codec, field->type, field->flags, entry.val, storage))
                return refuse_field(self, type, field);
        } else if (!object) {
            chb_diagnose(&self->diagnostics, CHB_SEVERITY_WARNING, (chb_location){0},
                         "class %s has no saved field '%.80s', so its value is ignored", type->name, entry.key);
        }
    }
    return CHB_OK;
}

/* A pass of its own, since a codec remembers the objects that values share. */
static chb_status check_fields(const transfer *self, const chb_type *type) {
    transfer checker = *self;
    checker.codec = (chb_codec){.context = self->codec.context, .registry = self->codec.registry};
    const chb_status status = read_fields(&checker, type, NULL);
    chb_codec_close(&checker.codec);
    return status;
}

static chb_status set_fields(transfer *self, chb_object *object) {
    chb_retain(object);
    const chb_status status = read_fields(self, object->type, object);
    chb_release(self->codec.context, object);
    return status;
}

chb_status chb_instance_apply_json(chb_engine *engine, chb_instance instance, const char *json) {
    chb_object *object = chb_engine_object(engine, instance);
    transfer self;
    chb_status status = begin(&self, engine);
    if (status == CHB_OK) status = require_class_instance(engine, object);
    if (status == CHB_OK) status = parse(&self, json);
    if (status == CHB_OK) status = check_fields(&self, object->type);
    return end(&self, status == CHB_OK ? set_fields(&self, object) : status);
}

static chb_status find_class(transfer *self, const char *module, const chb_type **type) {
    json_object *name = json_object_object_get(self->document, "class");
    if (!json_object_is_type(name, json_type_string))
        return chb_engine_fail(self->engine, CHB_ERROR_TYPE, "an instance needs a \"class\", which is a string");
    const chb_registry *scope;
    const chb_status status = chb_engine_scope(self->engine, module, &scope);
    if (status != CHB_OK || (*type = chb_find_saved_type(scope, json_object_get_string(name)))) return status;
    return chb_engine_require_type(self->engine, module, json_object_get_string(name), type);
}

chb_status chb_instance_from_json(chb_engine *engine, const char *module, const char *json, chb_instance *out) {
    *out = (chb_instance){0};
    const chb_type *type = NULL;
    chb_instance made = {0};
    transfer self;
    chb_status status = begin(&self, engine);
    if (status == CHB_OK) status = parse(&self, json);
    if (status == CHB_OK) status = find_class(&self, module, &type);
    if (status == CHB_OK) status = check_fields(&self, type);
    if (status == CHB_OK) status = chb_instance_create(engine, &(chb_instance_desc){.type = type}, &made);
    if (status == CHB_OK) status = set_fields(&self, chb_engine_object(engine, made));
    if (status == CHB_OK)
        *out = made;
    else
        chb_instance_destroy(engine, made);
    return end(&self, status);
}
