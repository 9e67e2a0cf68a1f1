#define _XOPEN_SOURCE 700 /* for realpath */

#include "state/templates.h"

#include "state/json_build.h"
#include "state/requirements.h"
#include "state/scene_plan.h"
#include "support/attributes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct entry {
    chb_scene *scene;
    const chb_scene_data *data;
    const char *problem;
} entry;

struct chb_templates {
    chb_arena arena;
    const char *folder;
    const chb_registry *registry;
    chb_scene_purpose purpose;
    chb_map by_name;
    LIST(chb_scene *) scenes;
    LIST(chb_spawnable) spawnables;
    LIST(const char *) reading; /* each places the next */
};

static const char *copy_text(chb_templates *self, const char *text) {
    return chb_arena_text(&self->arena, text, strlen(text));
}

chb_templates *chb_templates_create(const char *folder, const chb_registry *registry, chb_scene_purpose purpose) {
    chb_templates *self = malloc(sizeof *self);
    if (!self) abort();
    *self = (chb_templates){.registry = registry, .purpose = purpose};
    self->folder = copy_text(self, folder);
    return self;
}

static bool exists(const char *path) {
    struct stat status;
    return !stat(path, &status);
}

static bool is_project(chb_templates *self, const char *folder) {
    static const char *const signs[] = {"cherub.json", "scripts", "scenes", "templates"};
    for (size_t i = 0; i < CHB_COUNT(signs); i++)
        if (exists(chb_arena_format(&self->arena, "%s/%s", folder, signs[i]))) return true;
    return false;
}

static const char *name_within(chb_templates *self, const char *path) {
    const size_t start = strlen(self->folder) + 1, length = strlen(path), extension = strlen(".json");
    if (length <= start + extension || strncmp(path, self->folder, start - 1) != 0 || path[start - 1] != '/')
        return NULL;
    return chb_arena_text(&self->arena, path + start, length - start - extension);
}

chb_templates *chb_templates_around(const char *file, const chb_registry *registry, chb_scene_purpose purpose,
                                    const char **name) {
    chb_templates *self = chb_templates_create("templates", registry, purpose);
    char *real = realpath(file, NULL);
    const char *path = copy_text(self, real ? real : "");
    for (char *slash; real && (slash = strrchr(real, '/'));) {
        *slash = '\0';
        if (!is_project(self, real)) continue;
        self->folder = chb_arena_format(&self->arena, "%s/templates", real);
        break;
    }
    free(real);
    if ((*name = name_within(self, path))) APPEND(&self->arena, self->reading, *name);
    return self;
}

void chb_templates_free(chb_templates *self) {
    if (!self) return;
    FOR_EACH (i, self->scenes) chb_scene_free(self->scenes.items[i]);
    chb_arena_free(&self->arena);
    free(self);
}

static const char *describe_cycle(chb_templates *self, const char *name) {
    chb_text text = {.arena = &self->arena};
    FOR_EACH (i, self->reading) {
        if (!text.size && strcmp(self->reading.items[i], name) != 0) continue;
        chb_text_format(&text, "%s'%s' places ", text.size ? "" : "a cycle of templates: ", self->reading.items[i]);
    }
    if (text.size) chb_text_format(&text, "'%s'", name);
    return text.data;
}

/* So that each file has one name, and none is outside the folder. */
static bool is_plain_name(const char *name) {
    for (const char *word = name;; word++) {
        if (*word == '.' || *word == '/' || !*word) return false;
        if (!(word = strchr(word, '/'))) return true;
    }
}

static chb_scene *read_scene(chb_templates *self, const char *path, const char *name, chb_scene_purpose purpose,
                             chb_diagnostics *diagnostics) {
    json_object *document;
    if (!chb_json_read_file(path, diagnostics, &document)) return NULL;
    return chb_scene_check((chb_scene){.document = document,
                                       .registry = self->registry,
                                       .purpose = purpose,
                                       .templates = self,
                                       .template_name = name},
                           path, diagnostics);
}

chb_scene *chb_templates_load_scene(chb_templates *self, const char *path, chb_scene_purpose purpose,
                                    chb_diagnostics *diagnostics) {
    return read_scene(self, path, NULL, purpose, diagnostics);
}

void chb_templates_adopt(chb_templates *self, chb_scene *scene) { APPEND(&self->arena, self->scenes, scene); }

static void keep(chb_templates *self, const char *name, chb_scene *scene, const char *path, entry *found) {
    *found = (entry){scene, chb_scene_describe(scene, path), NULL};
    chb_templates_adopt(self, scene);
    APPEND(&self->arena, self->spawnables, (chb_spawnable){name, found->data});
}

static void read_template(chb_templates *self, const char *name, chb_diagnostics *diagnostics, entry *found) {
    const char *path = chb_arena_format(&self->arena, "%s/%s.json", self->folder, name);
    if (!is_plain_name(name) || !exists(path)) {
        found->problem = chb_arena_format(&self->arena, "there is no template named '%s'", name);
        return;
    }
    APPEND(&self->arena, self->reading, name);
    chb_scene *scene = read_scene(self, path, name, self->purpose, diagnostics);
    self->reading.count--;
    if (scene && chb_scene_check_template(scene, path, diagnostics)) {
        keep(self, name, scene, path, found);
        return;
    }
    chb_scene_free(scene);
    if (!found->problem) found->problem = chb_arena_format(&self->arena, "the template '%s' has errors", name);
}

/* Each template on the way fails for that reason, which tells more than that it has errors. */
static void blame_readers(chb_templates *self, const char *problem) {
    FOR_EACH (i, self->reading) {
        entry *reader = chb_map_get_text(&self->by_name, self->reading.items[i]);
        if (reader) reader->problem = problem;
    }
}

const chb_scene *chb_templates_get(chb_templates *self, const char *name, chb_diagnostics *diagnostics,
                                   const char **problem) {
    entry *found = chb_map_get_text(&self->by_name, name);
    *problem = found && found->scene ? NULL : describe_cycle(self, name);
    if (!found && !*problem && self->reading.count == CHB_TEMPLATE_MAX_DEPTH)
        *problem = chb_arena_format(&self->arena, "templates nest more than %d deep", CHB_TEMPLATE_MAX_DEPTH);
    if (*problem) {
        blame_readers(self, *problem);
        return NULL;
    }
    if (!found) {
        found = NEW(&self->arena, entry);
        chb_map_set_text(&self->arena, &self->by_name, name, found);
        read_template(self, copy_text(self, name), diagnostics, found);
    }
    *problem = found->problem;
    return found->scene;
}

const chb_scene_data *chb_templates_find(const chb_templates *self, const char *name) {
    const entry *found = self ? chb_map_get_text(&self->by_name, name) : NULL;
    return found ? found->data : NULL;
}

const chb_spawnable *chb_templates_list(const chb_templates *self, uint32_t *count) {
    *count = self->spawnables.count;
    return self->spawnables.items;
}

const char *chb_class_template(const chb_type *type, const char *except) {
    for (; type; type = type->parent) {
        const char *name = chb_attribute_text(type->metadata, "Template");
        if (name && !(except && !strcmp(name, except))) return name;
    }
    return NULL;
}

/* Only through a behaviour of the class does its template become an instance of its parent's. */
static const char *find_fault(chb_templates *self, const chb_type *type, const char *name,
                              chb_diagnostics *diagnostics) {
    if (!chb_type_is_a(type, &chb_behaviour_type)) return "only a behaviour can have a Template";
    const char *problem, *inherited = chb_class_template(type, name);
    const chb_scene *scene = chb_templates_get(self, name, diagnostics, &problem);
    if (!scene || !inherited || scene->root->placed) return problem;
    return chb_arena_format(&self->arena, "the root of the template '%s' needs the behaviour %s, to inherit from '%s'",
                            name, type->name, inherited);
}

/* Spawning a class is loading a scene of one entity that has it. */
static bool add_class(chb_templates *self, const chb_type *type, chb_diagnostics *diagnostics) {
    json_object *document = json_tokener_parse("{\"entities\": [{\"behaviours\": [{}]}]}"),
                *root = json_object_array_get_idx(chb_json_get(document, "entities"), 0);
    chb_json_add_text(root, "name", type->name);
    chb_stamp_class(json_object_array_get_idx(chb_json_get(root, "behaviours"), 0), type);
    chb_scene *scene = chb_scene_check(
        (chb_scene){.document = document, .registry = self->registry, .purpose = self->purpose, .templates = self},
        type->metadata && type->metadata->location.file ? type->metadata->location.file : self->folder, diagnostics);
    if (!scene) return false;
    const char *name = chb_arena_format(&self->arena, CHB_CLASS_TEMPLATE_PREFIX "%s", type->name);
    entry *added = NEW(&self->arena, entry);
    chb_map_set_text(&self->arena, &self->by_name, name, added);
    keep(self, name, scene, name, added);
    return true;
}

bool chb_templates_add_classes(chb_templates *self, chb_diagnostics *diagnostics) {
    bool ok = true;
    for (uint32_t i = 0; i < chb_registry_type_count(self->registry); i++) {
        const chb_type *type = chb_registry_type_at(self->registry, i);
        ok &= chb_check_requirements(self->registry, type, diagnostics);
        const char *own = chb_attribute_text(type->metadata, "Template"), *name = chb_class_template(type, NULL);
        const char *fault = own ? find_fault(self, type, own, diagnostics) : NULL;
        if (fault)
            ok = chb_diagnose_error(diagnostics, type->metadata->location, "class %s: %s", type->name, fault);
        else if (name && !chb_behaviour_obstacle(type) && chb_templates_get(self, name, diagnostics, &fault))
            ok &= add_class(self, type, diagnostics);
    }
    return ok;
}
