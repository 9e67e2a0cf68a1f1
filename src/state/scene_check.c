/* From a scene's JSON to its plan. It goes on after an error, so that one run shows them all. */
#include "state/instances.h"
#include "state/requirements.h"
#include "state/templates.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REPORTS = 50, NEWEST_VERSION = 2 };

typedef struct checker {
    chb_scene *scene;
    chb_codec *codec;
    const char *file;
    chb_diagnostics *diagnostics;
    uint32_t error_count, warning_count;
    bool omits_warnings;
    /* What is being checked. */
    const scene_entity *entity;
    const char *behaviour, *field;
    bool is_component; /* and not a behaviour */
} checker;

const char *chb_scene_describe_entity(chb_arena *arena, const chb_scene *scene, const scene_entity *entity) {
    const char *name = entity->name ? chb_json_quote(arena, entity->name)
                                    : chb_arena_format(arena, "number %td", entity - scene->entities + 1);
    return entity->has_id ? chb_arena_format(arena, "entity %s (id %" PRIu64 ")", name, entity->id)
                          : chb_arena_format(arena, "entity %s", name);
}

static const char *describe_entity(checker *self, const scene_entity *entity) {
    return chb_scene_describe_entity(&self->codec->arena, self->scene, entity);
}

static bool is_editing(const checker *self) { return self->scene->purpose == CHB_SCENE_EDIT; }

static const char *kind_of_part(const checker *self) { return self->is_component ? "component" : "behaviour"; }

/* Always false. */
CHB_PRINTF(3, 4) static bool report(checker *self, chb_severity severity, const char *format, ...) {
    uint32_t *count = severity == CHB_SEVERITY_ERROR ? &self->error_count : &self->warning_count;
    if (++*count > MOST_REPORTS || (self->omits_warnings && severity != CHB_SEVERITY_ERROR)) return false;
    chb_text text = {.arena = &self->codec->arena};
    if (self->entity) chb_text_add(&text, describe_entity(self, self->entity));
    if (self->behaviour) chb_text_format(&text, ", %s %s", kind_of_part(self), self->behaviour);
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
    self->field = chb_arena_format(&self->codec->arena, "%s%s", name, self->codec->path);
    REFUSE(self, "%s", self->codec->problem);
    self->field = outer;
    return false;
}

static bool check_object(checker *self, json_object *json, const char *what) {
    return json_object_is_type(json, json_type_object) ||
           REFUSE(self, "%s must be an object, not %s", what, chb_json_describe(json));
}

static void check_keys(checker *self, json_object *object, const char *const *known) {
    const char *key = is_editing(self) ? NULL : chb_json_unknown_key(object, known);
    if (key) report(self, CHB_SEVERITY_WARNING, "the key \"%s\" means nothing here, and is ignored", key);
}

/* Null if it is missing or wrong. */
static json_object *get_member(checker *self, json_object *object, const char *key, json_type type) {
    json_object *value = chb_json_get(object, key);
    if (!value || json_object_is_type(value, type)) return value;
    REFUSE(self, "\"%s\" must be %s, not %s", key, type == json_type_array ? "a list" : "a string",
           chb_json_describe(value));
    return NULL;
}

static json_object *get_name(checker *self, json_object *object, const char *what) {
    json_object *name = chb_json_get(object, "name");
    if (json_object_is_type(name, json_type_string)) return name;
    if (!name) REFUSE(self, "%s needs a \"name\"", what);
    return get_member(self, object, "name", json_type_string);
}

/* False if it is missing or wrong. */
static bool read_setting(checker *self, json_object *object, const char *key, const chb_type *type, void *storage) {
    json_object *value = chb_json_get(object, key);
    return value && (chb_value_read(self->codec, type, 0, value, storage) || refuse_value(self, key));
}

static void check_class(checker *self, scene_behaviour *behaviour) {
    json_object *json = behaviour->json;
    const char *what = self->is_component ? "a component" : "a behaviour";
    if (!check_object(self, json, what)) return;
    if (!(self->behaviour = json_object_get_string(get_name(self, json, what)))) return;
    check_keys(self, json,
               (const char *const[]){"name", "id", "provider", "providerVersion", "inherited", "fields", NULL});
    get_member(self, json, "id", json_type_string);
    if (!(behaviour->type = (self->is_component ? chb_identify_component : chb_identify_class)(self->codec, json,
                                                                                               &behaviour->namesake))) {
        behaviour->problem = self->codec->problem;
        if (is_editing(self))
            report(self, CHB_SEVERITY_WARNING, "%s; the %s is kept as it is", behaviour->problem, kind_of_part(self));
        else
            REFUSE(self, "%s", behaviour->problem);
    } else if (is_editing(self)) {
        self->scene->was_stamped |= chb_stamp_class(json, behaviour->type);
    }
    self->behaviour = NULL;
}

static void check_id(checker *self, scene_entity *entity) {
    if (!(entity->has_id = read_setting(self, entity->json, "id", &chb_uint64_type, &entity->id))) return;
    entity->has_number_for_id = !chb_json_text(entity->json, "id");
    const scene_entity *earlier = chb_map_get(&self->scene->by_id, &entity->id, sizeof entity->id);
    if (earlier && earlier != entity)
        REFUSE(self, "duplicate id: %s has it too", describe_entity(self, earlier));
    else
        chb_map_set(&self->scene->arena, &self->scene->by_id, &entity->id, sizeof entity->id, entity);
}

static void check_scale(checker *self, scene_entity *entity) {
    if (!read_setting(self, entity->json, "scale", chb_vector_type, &entity->scale) ||
        chb_scale_is_valid(&entity->scale))
        return;
    self->field = "scale";
    REFUSE(self, "a scale must be above zero");
    self->field = NULL;
}

static void check_parts(checker *self, scene_entity *entity) {
    json_object *behaviours = get_member(self, entity->json, "behaviours", json_type_array);
    json_object *components = get_member(self, entity->json, "components", json_type_array);
    const uint32_t first_component = entity->behaviour_count = chb_json_length(behaviours);
    entity->component_count = chb_json_length(components);
    scene_behaviour *parts = NEW_ARRAY(&self->scene->arena, scene_behaviour, scene_part_count(entity));
    entity->behaviours = parts;
    for (uint32_t i = 0; i < scene_part_count(entity) && self->error_count <= MOST_REPORTS; i++) {
        self->is_component = i >= first_component;
        parts[i].json = self->is_component ? json_object_array_get_idx(components, i - first_component)
                                           : json_object_array_get_idx(behaviours, i);
        check_class(self, &parts[i]);
        for (uint32_t j = first_component; parts[i].type && j < i; j++)
            if (parts[j].type == parts[i].type)
                REFUSE(self, "it has two components of the class %s", parts[i].type->name);
    }
}

/* All that does not refer to another entity. */
static void check_entity(checker *self, scene_entity *entity) {
    json_object *json = entity->json;
    if (!check_object(self, json, "an entity")) return;
    entity->name = get_name(self, json, "an entity");
    check_id(self, entity);
    check_keys(self, json,
               (const char *const[]){"id", "name", "parent", "active", "position", "rotation", "scale", "components",
                                     "behaviours", "template", "instance", "part", NULL});
    get_member(self, json, "template", json_type_string);
    read_setting(self, json, "active", &chb_bool_type, &entity->is_active);
    read_setting(self, json, "position", chb_vector_type, &entity->position);
    read_setting(self, json, "rotation", chb_vector_type, &entity->rotation);
    check_scale(self, entity);
    check_parts(self, entity);
}

static void check_models(checker *self, scene_entity *entity) {
    json_object *instance = chb_json_get(entity->json, "instance");
    if (instance && !(entity->instance = chb_scene_find_entity(self->codec, instance))) {
        refuse_value(self, "instance");
        return;
    }
    const char *problem = chb_bind_models(self->scene, entity);
    if (problem) report(self, is_editing(self) ? CHB_SEVERITY_WARNING : CHB_SEVERITY_ERROR, "%s", problem);
    entity->problem = problem;
    for (uint32_t i = 0; i < scene_part_count(entity); i++) {
        if (!entity->behaviours[i].is_orphan) continue;
        self->is_component = i >= entity->behaviour_count;
        self->behaviour = chb_json_text(entity->behaviours[i].json, "name");
        report(self, chb_scene_allows_orphan(self->scene, true) ? CHB_SEVERITY_WARNING : CHB_SEVERITY_ERROR,
               "the template no longer has it; its values are kept as orphans, until `cherub scene discard`");
        self->behaviour = NULL;
    }
}

/* So that a class or member inside the value can be renamed too. */
static void stamp_inner_ids(checker *self, json_object *entry) {
    json_object **met = &self->codec->met_ids;
    if (!chb_json_length(*met) || json_object_equal(*met, self->codec->saved_ids)) return;
    chb_json_put_before(entry, "ids", *met, "value");
    *met = NULL;
    self->scene->was_stamped = true;
}

static chb_standing check_value(checker *self, const scene_behaviour *behaviour, scene_field *given) {
    chb_codec *codec = self->codec;
    for (const scene_field *earlier = behaviour->fields; earlier < given; earlier++) {
        if (earlier->field != given->field || earlier->standing != CHB_BOUND || !earlier->has_value) continue;
        chb_codec_refuse(codec, "the field is given twice");
        return CHB_REPEATED;
    }
    if (!given->has_value) return CHB_BOUND;
    const bool is_nested = json_object_is_type(given->value, json_type_object) ||
                           given->field->type->kind == CHB_KIND_ARRAY ||
                           chb_type_is_class_reference(given->field->type);
    codec->saved_ids = is_nested ? chb_json_get(given->json, "ids") : NULL;
    codec->met_ids = is_nested && is_editing(self) ? json_object_new_array() : NULL;
    codec->field = given->field;
    self->scene->has_dangled = false;
    const bool fits = chb_value_parse(codec, given->field->type, given->field->flags, given->value, &given->datum);
    if (fits) stamp_inner_ids(self, given->json);
    self->scene->was_stamped |= codec->has_renamed;
    json_object_put(codec->met_ids);
    codec->saved_ids = codec->met_ids = NULL;
    codec->field = NULL;
    return fits                        ? CHB_BOUND
           : self->scene->has_dangled  ? CHB_DANGLING
           : codec->breaks_requirement ? CHB_MISDIRECTED
                                       : CHB_UNFIT;
}

bool chb_scene_allows_orphan(const chb_scene *scene, bool was_saved) {
    return scene->purpose == CHB_SCENE_EDIT || scene->purpose == CHB_SCENE_RELOAD ||
           (was_saved && scene->purpose == CHB_SCENE_PLAY);
}

/* A value with an id was once right, and it is the class that has changed. One without may be a slip of the hand. */
static void report_field(checker *self, scene_field *given) {
    const bool was_saved = !chb_standing_is_bad_reference(given->standing) && chb_json_text(given->json, "id");
    const bool is_allowed = chb_scene_allows_orphan(self->scene, was_saved);
    const char *advice = "; the value is kept as an orphan, until `cherub scene migrate` or `discard`";
    given->problem = self->codec->problem;
    given->path = self->codec->path;
    self->field = chb_arena_format(&self->codec->arena, "%s%s", self->field, self->codec->path);
    report(self, is_allowed ? CHB_SEVERITY_WARNING : CHB_SEVERITY_ERROR, "%s%s", given->problem,
           was_saved ? advice : "");
}

static void check_field(checker *self, scene_behaviour *behaviour, json_object *json) {
    if (!check_object(self, json, "a field")) return;
    if (!(self->field = json_object_get_string(get_name(self, json, "a field")))) return;
    check_keys(self, json, (const char *const[]){"name", "id", "type", "ids", "value", NULL});
    get_member(self, json, "id", json_type_string);
    scene_entity *referrer = self->scene->referrer;
    const uint32_t first_reference = referrer ? referrer->references.count : 0;
    scene_field *given = &behaviour->fields[behaviour->field_count++];
    given->json = json;
    given->has_value = chb_json_find(json, "value", &given->value);
    given->standing = chb_identify_field(self->codec, behaviour->type, json, &given->field);
    if (given->standing == CHB_BOUND) given->standing = check_value(self, behaviour, given);
    if (given->standing != CHB_BOUND) {
        report_field(self, given);
    } else if (referrer) {
        self->scene->was_stamped |= chb_stamp_field(json, given->field);
        for (uint32_t i = first_reference; i < referrer->references.count; i++)
            referrer->references.items[i].is_bound = true;
    }
    self->field = NULL;
}

static void check_references(checker *self, scene_entity *entity) {
    json_object *parent = chb_json_get(entity->json, "parent");
    self->scene->referrer = is_editing(self) ? entity : NULL;
    if (parent && !(entity->parent = chb_scene_find_entity(self->codec, parent))) refuse_value(self, "parent");
    if (!parent) entity->parent = entity->instance;
    for (uint32_t i = 0; i < scene_part_count(entity); i++) {
        scene_behaviour *behaviour = &entity->behaviours[i];
        self->is_component = i >= entity->behaviour_count;
        if (!behaviour->type) continue;
        self->behaviour = behaviour->type->name;
        json_object *fields = get_member(self, behaviour->json, "fields", json_type_array);
        behaviour->fields = NEW_ARRAY(&self->scene->arena, scene_field, chb_json_length(fields));
        for (uint32_t j = 0; j < chb_json_length(fields); j++)
            check_field(self, behaviour, json_object_array_get_idx(fields, j));
        self->behaviour = NULL;
    }
    self->scene->referrer = NULL;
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

/* Instances name a template's entities by id, also before the template has been saved with any. */
static void give_id(checker *self, scene_entity *entity) {
    if (entity->has_id) return;
    chb_scene *scene = self->scene;
    do entity->id = chb_default_id(scene, json_object_get_string(entity->name));
    while (chb_map_get(&scene->by_id, &entity->id, sizeof entity->id));
    chb_map_set(&scene->arena, &scene->by_id, &entity->id, sizeof entity->id, entity);
}

static void check_each_entity(checker *self, void (*check)(checker *, scene_entity *)) {
    json_object *entities = chb_json_get(self->scene->document, "entities");
    for (uint32_t i = 0; i < self->scene->entity_count && self->error_count <= MOST_REPORTS; i++) {
        if (check != check_ancestors) chb_json_prefetch(entities, i + 1);
        self->entity = &self->scene->entities[i];
        check(self, &self->scene->entities[i]);
    }
}

static scene_entity unchecked_entity(json_object *json) {
    return (scene_entity){.json = json, .is_active = true, .scale = chb_unit_scale};
}

static bool recheck(chb_scene *scene, scene_entity *entity, const char *file, chb_diagnostics *diagnostics,
                    void (*check)(checker *, scene_entity *)) {
    checker self = {scene, &scene->checker, file, diagnostics, .omits_warnings = true, .entity = entity};
    scene->checker.redefines_shared = true;
    check(&self, entity);
    return !self.error_count;
}

bool chb_scene_recheck_entity(chb_scene *scene, scene_entity *entity, const char *file, chb_diagnostics *diagnostics) {
    void *owner = entity->owner;
    *entity = unchecked_entity(entity->json);
    entity->owner = owner;
    return recheck(scene, entity, file, diagnostics, check_entity);
}

bool chb_scene_recheck_references(chb_scene *scene, scene_entity *entity, const char *file,
                                  chb_diagnostics *diagnostics) {
    return recheck(scene, entity, file, diagnostics, check_models) &&
           recheck(scene, entity, file, diagnostics, check_references);
}

static bool check_version(checker *self, json_object *version) {
    uint8_t number;
    if (!version) return true;
    if (chb_value_read(self->codec, &chb_uint8_type, 0, version, &number) && number && number <= NEWEST_VERSION)
        return true;
    return REFUSE(self, "\"version\" must be 1 or 2, not %s", chb_json_quote(&self->codec->arena, version));
}

static void check_scene(checker *self) {
    chb_scene *scene = self->scene;
    if (!check_object(self, scene->document, "a scene")) return;
    if (!check_version(self, chb_json_get(scene->document, "version"))) return;
    check_keys(self, scene->document, (const char *const[]){"version", "entities", "$schema", NULL});
    if (!chb_complete_instances(scene, self->file, self->diagnostics)) self->error_count++;
    json_object *entities = get_member(self, scene->document, "entities", json_type_array);
    scene->entity_count = chb_json_length(entities);
    scene->entities = NEW_ARRAY(&scene->arena, scene_entity, scene->entity_count);
    for (uint32_t i = 0; i < scene->entity_count; i++)
        scene->entities[i] = unchecked_entity(json_object_array_get_idx(entities, i));
    check_each_entity(self, check_entity);
    if (scene->has_instances) check_each_entity(self, check_models);
    check_each_entity(self, check_references);
    check_each_entity(self, check_ancestors);
    if (scene->template_name && !self->error_count) check_each_entity(self, give_id);
}

chb_scene *chb_scene_check(chb_scene settings, const char *file, chb_diagnostics *diagnostics) {
    chb_scene *scene = malloc(sizeof *scene);
    if (!scene) abort();
    *scene = settings;
    scene->template_diagnostics = scene->purpose == CHB_SCENE_EDIT ? NULL : diagnostics;
    scene->checker = chb_scene_reader(scene);
    checker self = {.scene = scene, .codec = &scene->checker, .file = file, .diagnostics = diagnostics};
    check_scene(&self);
    scene->template_diagnostics = NULL;
    if (self.error_count > MOST_REPORTS || self.warning_count > MOST_REPORTS)
        chb_diagnose(diagnostics, CHB_SEVERITY_NOTE, (chb_location){.file = file}, "there are more %s",
                     self.error_count > MOST_REPORTS ? "errors" : "warnings");
    if (!self.error_count) return scene;
    chb_scene_free(scene);
    return NULL;
}

chb_scene *chb_scene_from_json(json_object *document, const char *file, const chb_registry *registry,
                               chb_scene_purpose purpose, chb_diagnostics *diagnostics) {
    chb_scene settings = {.document = document, .registry = registry, .purpose = purpose, .owns_templates = true};
    settings.templates = chb_templates_around(file, registry, purpose == CHB_SCENE_EDIT ? CHB_SCENE_RELOAD : purpose,
                                              &settings.template_name);
    return chb_scene_check(settings, file, diagnostics);
}

chb_scene *chb_scene_load(const char *path, const chb_registry *registry, chb_scene_purpose purpose,
                          chb_diagnostics *diagnostics) {
    json_object *document;
    if (!chb_json_read_file(path, diagnostics, &document)) return NULL;
    return chb_scene_from_json(document, path, registry, purpose, diagnostics);
}

void chb_scene_free(chb_scene *scene) {
    if (!scene) return;
    json_object_put(scene->document);
    chb_codec_close(&scene->checker);
    if (scene->owns_templates) chb_templates_free(scene->templates);
    chb_arena_free(&scene->arena);
    free(scene);
}

static void pass_error(void *outer, const chb_diagnostic *diagnostic) {
    if (diagnostic->severity == CHB_SEVERITY_ERROR)
        chb_diagnose_error(outer, diagnostic->location, "%s", diagnostic->message);
}

chb_diagnostics chb_errors_only(chb_diagnostics *outer) {
    return (chb_diagnostics){.callback = pass_error, .user = outer};
}
