/* From a scene's JSON to its plan. It goes on after an error, so that one run shows them all. */
#include "state/scene_plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REPORTS = 50, NEWEST_VERSION = 2 };

typedef struct checker {
    chb_scene *scene;
    chb_codec codec;
    const char *file;
    chb_diagnostics *diagnostics;
    uint32_t error_count, warning_count;
    /* What is being checked. */
    const scene_entity *entity;
    const char *behaviour, *field;
} checker;

static const char *describe_entity(checker *self, const scene_entity *entity) {
    chb_arena *arena = &self->codec.arena;
    const char *name = entity->name ? chb_json_quote(arena, entity->name)
                                    : chb_arena_format(arena, "number %td", entity - self->scene->entities + 1);
    return entity->has_id ? chb_arena_format(arena, "entity %s (id %" PRIu64 ")", name, entity->id)
                          : chb_arena_format(arena, "entity %s", name);
}

/* Always false. */
CHB_PRINTF(3, 4) static bool report(checker *self, chb_severity severity, const char *format, ...) {
    uint32_t *count = severity == CHB_SEVERITY_ERROR ? &self->error_count : &self->warning_count;
    if (++*count > MOST_REPORTS) return false;
    chb_text text = {.arena = &self->codec.arena};
    if (self->entity) chb_text_add(&text, describe_entity(self, self->entity));
    if (self->behaviour) chb_text_format(&text, ", behaviour %s", self->behaviour);
    if (self->field) chb_text_format(&text, ", field %s", self->field);
    if (self->entity) chb_text_add(&text, ": ");
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&text, format, arguments);
    va_end(arguments);
    chb_diagnose(self->diagnostics, severity, (chb_location){.file = self->file}, "%s", text.data);
    return false;
}

#define REFUSE(self, ...) report(self, CHB_SEVERITY_ERROR, __VA_ARGS__)

static bool refuse_value(checker *self, const char *name) {
    const char *outer = self->field;
    self->field = chb_arena_format(&self->codec.arena, "%s%s", name, self->codec.path);
    REFUSE(self, "%s", self->codec.problem);
    self->field = outer;
    return false;
}

static bool check_object(checker *self, json_object *json, const char *what) {
    return json_object_is_type(json, json_type_object) ||
           REFUSE(self, "%s must be an object, not %s", what, chb_json_describe(json));
}

static void check_keys(checker *self, json_object *object, const char *const *known) {
    const char *key = chb_json_unknown_key(object, known);
    if (key) report(self, CHB_SEVERITY_WARNING, "the key \"%s\" means nothing here, and is ignored", key);
}

/* Null if it is missing or wrong. */
static json_object *get_member(checker *self, json_object *object, const char *key, json_type type) {
    json_object *value = json_object_object_get(object, key);
    if (!value || json_object_is_type(value, type)) return value;
    REFUSE(self, "\"%s\" must be %s, not %s", key, type == json_type_array ? "a list" : "a string",
           chb_json_describe(value));
    return NULL;
}

static json_object *get_name(checker *self, json_object *object, const char *what) {
    if (!json_object_object_get(object, "name")) REFUSE(self, "%s needs a \"name\"", what);
    return get_member(self, object, "name", json_type_string);
}

static uint32_t length_of(json_object *list) { return list ? (uint32_t)json_object_array_length(list) : 0; }

/* False if it is missing or wrong. */
static bool read_setting(checker *self, json_object *object, const char *key, const chb_type *type, void *storage) {
    json_object *value = json_object_object_get(object, key);
    return value && (chb_value_read(&self->codec, type, 0, value, storage) || refuse_value(self, key));
}

/* The id comes first, since it survives a rename. */
static const chb_type *find_class(checker *self, json_object *json, const char *name) {
    const char *id = json_object_get_string(get_member(self, json, "id", json_type_string));
    const chb_type *type = id ? chb_registry_find_type_by_id(self->scene->registry, id) : NULL;
    if (!type) type = chb_find_saved_type(self->scene->registry, name);
    const char *obstacle = type ? chb_behaviour_obstacle(type) : NULL;
    const chb_function *missing = type ? chb_class_missing_event(type) : NULL;
    if (type && !obstacle) return type;
    if (!type)
        REFUSE(self, "there is no class named '%s'", name);
    else
        REFUSE(self, "the class '%s' %s%s%s", type->name, obstacle, missing ? ": it has no body for " : "",
               missing ? missing->name : "");
    return NULL;
}

static void check_class(checker *self, scene_behaviour *behaviour) {
    if (!check_object(self, behaviour->json, "a behaviour")) return;
    self->behaviour = json_object_get_string(get_name(self, behaviour->json, "a behaviour"));
    check_keys(self, behaviour->json, (const char *const[]){"name", "id", "provider", "fields", NULL});
    get_member(self, behaviour->json, "provider", json_type_string);
    if (self->behaviour) behaviour->type = find_class(self, behaviour->json, self->behaviour);
    self->behaviour = NULL;
}

static void check_id(checker *self, scene_entity *entity) {
    if (!(entity->has_id = read_setting(self, entity->json, "id", &chb_uint64_type, &entity->id))) return;
    const scene_entity *earlier = chb_map_get(&self->scene->by_id, &entity->id, sizeof entity->id);
    if (earlier)
        REFUSE(self, "duplicate id: %s has it too", describe_entity(self, earlier));
    else
        chb_map_set(&self->scene->arena, &self->scene->by_id, &entity->id, sizeof entity->id, entity);
}

/* All that does not refer to another entity. */
static void check_entity(checker *self, scene_entity *entity) {
    json_object *json = entity->json;
    if (!check_object(self, json, "an entity")) return;
    entity->name = get_name(self, json, "an entity");
    check_id(self, entity);
    check_keys(
        self, json,
        (const char *const[]){"id", "name", "parent", "active", "position", "rotation", "scale", "behaviours", NULL});
    read_setting(self, json, "active", &chb_bool_type, &entity->is_active);
    read_setting(self, json, "position", chb_vector_type, &entity->position);
    read_setting(self, json, "rotation", chb_vector_type, &entity->rotation);
    read_setting(self, json, "scale", chb_vector_type, &entity->scale);
    json_object *behaviours = get_member(self, json, "behaviours", json_type_array);
    entity->behaviour_count = length_of(behaviours);
    entity->behaviours = NEW_ARRAY(&self->scene->arena, scene_behaviour, entity->behaviour_count);
    for (uint32_t i = 0; i < entity->behaviour_count; i++) {
        entity->behaviours[i].json = json_object_array_get_idx(behaviours, i);
        check_class(self, &entity->behaviours[i]);
    }
}

static const chb_field *find_field(checker *self, const scene_behaviour *behaviour, json_object *json) {
    const chb_type *type = behaviour->type;
    const char *id = json_object_get_string(get_member(self, json, "id", json_type_string));
    const chb_field *field = id ? chb_registry_find_field_by_id(self->scene->registry, type, id) : NULL;
    if (!field) field = chb_find_saved_field(self->scene->registry, type, self->field);
    bool ok = field || REFUSE(self, "%s has no field '%s'", type->name, self->field);
    if (ok && !chb_field_is_saved(field))
        ok = REFUSE(self, "the field is not saved: mark it Serialize or EditAnywhere");
    for (uint32_t i = 0; ok && i < behaviour->field_count; i++)
        if (behaviour->fields[i].field == field) ok = REFUSE(self, "the field is given twice");
    return ok ? field : NULL;
}

static void check_field(checker *self, scene_behaviour *behaviour, json_object *json) {
    if (!check_object(self, json, "a field")) return;
    if (!(self->field = json_object_get_string(get_name(self, json, "a field")))) return;
    check_keys(self, json, (const char *const[]){"name", "id", "value", NULL});
    scene_field given = {find_field(self, behaviour, json), NULL};
    if (given.field && json_object_object_get_ex(json, "value", &given.value)) {
        if (!chb_value_read(&self->codec, given.field->type, given.field->flags, given.value, NULL))
            refuse_value(self, self->field);
        behaviour->fields[behaviour->field_count++] = given;
    }
    self->field = NULL;
}

static void check_references(checker *self, scene_entity *entity) {
    json_object *parent = json_object_object_get(entity->json, "parent");
    if (parent && !(entity->parent = chb_scene_find_entity(&self->codec, parent))) refuse_value(self, "parent");
    for (uint32_t i = 0; i < entity->behaviour_count; i++) {
        scene_behaviour *behaviour = &entity->behaviours[i];
        if (!behaviour->type) continue;
        self->behaviour = behaviour->type->name;
        json_object *fields = get_member(self, behaviour->json, "fields", json_type_array);
        behaviour->fields = NEW_ARRAY(&self->scene->arena, scene_field, length_of(fields));
        for (uint32_t j = 0; j < length_of(fields); j++)
            check_field(self, behaviour, json_object_array_get_idx(fields, j));
        self->behaviour = NULL;
    }
}

/* A climb stops where an earlier one has been, so each entity is passed once. */
static void check_ancestors(checker *self, scene_entity *entity) {
    scene_entity *ancestor = entity;
    for (; ancestor && !ancestor->climbed_from; ancestor = ancestor->parent) ancestor->climbed_from = entity;
    if (!ancestor || ancestor->climbed_from != entity) return;
    self->entity = ancestor;
    self->field = "parent";
    REFUSE(self, "a cycle: the entity is its own ancestor, through %s", describe_entity(self, ancestor->parent));
    self->field = NULL;
}

static void check_each_entity(checker *self, void (*check)(checker *, scene_entity *)) {
    for (uint32_t i = 0; i < self->scene->entity_count && self->error_count <= MOST_REPORTS; i++) {
        self->entity = &self->scene->entities[i];
        check(self, &self->scene->entities[i]);
    }
}

static bool check_version(checker *self, json_object *version) {
    uint8_t number;
    if (!version) return true;
    if (chb_value_read(&self->codec, &chb_uint8_type, 0, version, &number) && number && number <= NEWEST_VERSION)
        return true;
    return REFUSE(self, "\"version\" must be 1 or 2, not %s", chb_json_quote(&self->codec.arena, version));
}

static void check_scene(checker *self) {
    chb_scene *scene = self->scene;
    if (!check_object(self, scene->document, "a scene")) return;
    if (!check_version(self, json_object_object_get(scene->document, "version"))) return;
    check_keys(self, scene->document, (const char *const[]){"version", "entities", "$schema", NULL});
    json_object *entities = get_member(self, scene->document, "entities", json_type_array);
    scene->entity_count = length_of(entities);
    scene->entities = NEW_ARRAY(&scene->arena, scene_entity, scene->entity_count);
    for (uint32_t i = 0; i < scene->entity_count; i++)
        scene->entities[i] =
            (scene_entity){.json = json_object_array_get_idx(entities, i), .is_active = true, .scale = chb_unit_scale};
    check_each_entity(self, check_entity);
    check_each_entity(self, check_references);
    check_each_entity(self, check_ancestors);
}

chb_scene *chb_scene_from_json(json_object *document, const char *file, const chb_registry *registry,
                               chb_diagnostics *diagnostics) {
    chb_scene *scene = malloc(sizeof *scene);
    if (!scene) abort();
    *scene = (chb_scene){.document = document, .registry = registry};
    checker self = {.scene = scene, .codec = chb_scene_reader(scene, NULL), .file = file, .diagnostics = diagnostics};
    check_scene(&self);
    chb_codec_close(&self.codec);
    if (self.error_count > MOST_REPORTS)
        chb_diagnose(diagnostics, CHB_SEVERITY_NOTE, (chb_location){.file = file}, "there are more errors");
    if (!self.error_count) return scene;
    chb_scene_free(scene);
    return NULL;
}

chb_scene *chb_scene_load(const char *path, const chb_registry *registry, chb_diagnostics *diagnostics) {
    json_object *document;
    if (!chb_json_read_file(path, diagnostics, &document)) return NULL;
    return chb_scene_from_json(document, path, registry, diagnostics);
}

void chb_scene_free(chb_scene *scene) {
    if (!scene) return;
    json_object_put(scene->document);
    chb_arena_free(&scene->arena);
    free(scene);
}
