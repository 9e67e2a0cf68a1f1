/* From a world to a scene's JSON. */
#include "state/json_build.h"
#include "state/numbers.h"
#include "state/scene_plan.h"
#include "state/templates.h"

typedef struct capture {
    chb_codec codec;
    const char *file;
    chb_diagnostics *diagnostics;
} capture;

static chb_number_text id_text(chb_context *cx, chb_entity entity) {
    const uint64_t id = chb_entity_get_id(cx, &entity);
    return chb_number_to_text(&chb_uint64_type, &id);
}

static json_object *write_id(chb_context *cx, chb_entity entity) {
    if (!chb_entity_get_valid(cx, &entity)) return NULL;
    return json_object_new_string(id_text(cx, entity).text);
}

static chb_entity entity_of(chb_context *cx, const chb_type *type, const void *storage) {
    if (type == &chb_entity_type) return *(const chb_entity *)storage;
    if (type == &chb_transform_type) {
        const chb_transform *transform = *(chb_transform *const *)storage;
        return transform->entity_index ? chb_transform_get_entity(cx, transform) : (chb_entity){0};
    }
    if (chb_type_is_a(type, &chb_component_type)) return (*(chb_component *const *)storage)->owner;
    const chb_behaviour *behaviour = *(chb_behaviour *const *)storage;
    return behaviour->stage == CHB_BEHAVIOUR_LOOSE ? (chb_entity){0} : behaviour->entity;
}

json_object *chb_scene_write_reference(chb_codec *codec, const chb_type *type, const void *storage) {
    return write_id(codec->context, entity_of(codec->context, type, storage));
}

static json_object *write_part(capture *self, json_object *entity_name, const char *kind, const chb_object *part) {
    const chb_type *type = part->type;
    json_object *json = json_object_new_object(), *fields = json_object_new_array(), *value;
    chb_stamp_class(json, type);
    json_object_object_add(json, "fields", fields);
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(type, i)); i++) {
        if (!chb_field_is_saved(field)) continue;
        if (!chb_value_write(&self->codec, field->type, field->flags, (const char *)part + field->offset, &value)) {
            chb_diagnose(self->diagnostics, CHB_SEVERITY_WARNING, (chb_location){.file = self->file},
                         "entity %s, %s %s, field %s%.80s: %s, so the field is left out",
                         chb_json_quote(&self->codec.arena, entity_name), kind, type->name, field->name,
                         self->codec.path, self->codec.problem);
            continue;
        }
        json_object *entry = json_object_new_object();
        chb_stamp_field(entry, field);
        json_object_object_add(entry, "value", value);
        json_object_array_add(fields, entry);
    }
    return json;
}

static json_object *write_name(capture *self, chb_entity entity) {
    chb_string name = chb_entity_get_name(self->codec.context, &entity);
    json_object *json;
    const bool is_text = chb_value_write(&self->codec, &chb_string_type, 0, &name, &json);
    chb_string_release(self->codec.context, &name);
    if (is_text) return json;
    chb_diagnose(self->diagnostics, CHB_SEVERITY_WARNING, (chb_location){.file = self->file},
                 "the name of entity %s is not UTF-8 text, so it is left empty",
                 id_text(self->codec.context, entity).text);
    return json_object_new_string("");
}

static void add_vector(capture *self, json_object *object, const char *key, const chb_vector *vector) {
    json_object *json;
    chb_value_write(&self->codec, chb_vector_type, 0, vector, &json);
    json_object_object_add(object, key, json);
}

static void add_components(capture *self, json_object *json, json_object *name, chb_entity entity) {
    const chb_component *component = chb_entity_find_component(self->codec.context, &entity, &chb_component_type);
    if (!component) return;
    json_object *list = json_object_new_array();
    json_object_object_add(json, "components", list);
    for (; component; component = component->next)
        json_object_array_add(list, write_part(self, name, "component", &component->base.object));
}

static json_object *write_entity(capture *self, chb_entity entity) {
    chb_context *cx = self->codec.context;
    const chb_transform *transform = chb_entity_get_transform(cx, &entity);
    json_object *json = json_object_new_object(), *name = write_name(self, entity),
                *behaviours = json_object_new_array();
    json_object_object_add(json, "id", write_id(cx, entity));
    json_object_object_add(json, "name", name);
    json_object_object_add(json, "parent", write_id(cx, chb_entity_get_parent(cx, &entity)));
    chb_json_add_flag(json, "active", chb_entity_get_active_self(cx, &entity));
    add_vector(self, json, "position", &transform->position);
    add_vector(self, json, "rotation", &transform->rotation);
    add_vector(self, json, "scale", &transform->scale);
    add_components(self, json, name, entity);
    json_object_object_add(json, "behaviours", behaviours);
    const chb_behaviour *behaviour = chb_entity_find_behaviour(cx, &entity, &chb_behaviour_type);
    for (; behaviour; behaviour = behaviour->next) {
        json_object_array_add(behaviours, write_part(self, name, "behaviour", &behaviour->base.object));
        /* What the class's template once made is in the list already, as it is now. */
        if (chb_class_template(behaviour->base.object.type, NULL))
            chb_json_put_before(json, "template", NULL, "behaviours");
    }
    return json;
}

json_object *chb_scene_capture(chb_context *cx, const chb_registry *registry, const char *file,
                               chb_diagnostics *diagnostics) {
    capture self = {.codec = {.context = cx, .registry = registry}, .file = file, .diagnostics = diagnostics};
    self.codec.references = (chb_references){.covers = chb_scene_covers, .write = chb_scene_write_reference};
    json_object *document = json_object_new_object(), *entities = json_object_new_array();
    chb_json_add_integer(document, "version", 2);
    json_object_object_add(document, "entities", entities);
    CHB_EACH_ENTITY (entity, cx->world) json_object_array_add(entities, write_entity(&self, entity));
    chb_codec_close(&self.codec);
    return document;
}
