/* What a game uses, where no linker can tell. */
#include "build/c_text.h"
#include "export/export.h"
#include "state/requirements.h"

#include <cherub/timeline.h>

#include <string.h>

#define LOOKUPS                                                                                      \
    "chb_entity_get_script chb_entity_add_script chb_entity_get_component chb_entity_add_component " \
    "chb_entity_remove_component chb_class_ref_named chb_scene_spawn_script chb_scene_find_script "  \
    "chb_scene_find_all_with"

enum { ALL_FEATURES = 2 * CHB_FEATURE_SCENE_KEYS - 1 };

typedef struct search {
    chb_arena *arena;
    export_game *game;
    chb_names lookups;
    chb_map listed;
    bool names_any_class;
} search;

static void list_class(search *self, const chb_type *type) {
    if (!type || chb_map_get_pointer(&self->listed, type)) return;
    chb_map_set_pointer(self->arena, &self->listed, type, type);
    APPEND(self->arena, self->game->named_classes, type);
}

/* `text` is C: a file, or the name of a function that a script calls. A needless match only costs some size. */
static void examine_text(export_game *game, const char *text) {
    static const struct {
        const char *word;
        uint32_t features;
    } signs[] = {{"chb_save_", ALL_FEATURES},
                 {"chb_state_", ALL_FEATURES},
                 {"chb_lua_open", ALL_FEATURES},
                 {"chb_scene_request", CHB_FEATURE_SCENE_REQUESTS},
                 {"chb_scene_spawn", CHB_FEATURE_SCENE_PARENTS},
                 {"chb_dictionary", CHB_FEATURE_CYCLES},
                 {"metadata", CHB_FEATURE_REFLECTION},
                 {"function_count", CHB_FEATURE_REFLECTION},
                 {"type_count", CHB_FEATURE_REFLECTION},
                 {"chb_registry_", CHB_FEATURE_REFLECTION},
                 {"chb_field_is_", CHB_FEATURE_REFLECTION}};
    for (size_t i = 0; i < CHB_COUNT(signs); i++)
        if (strstr(text, signs[i].word)) game->features |= signs[i].features;
}

static bool is_of_tasks(const chb_function *function) {
    const chb_module *const modules[] = {&chb_task_module, &chb_fixed_task_module};
    if (function->owner == &chb_timeline_float_type || function->owner == &chb_timeline_fixed_type) return true;
    for (size_t i = 0; i < CHB_COUNT(modules); i++)
        for (uint32_t j = 0; j < modules[i]->function_count; j++)
            if (modules[i]->functions[j] == function) return true;
    return false;
}

/* `name` is the last argument, if that is known. */
static void examine_use(search *self, const chb_function *function, const ir_operand *name) {
    if (!function->c_name) return;
    examine_text(self->game, function->c_name);
    if (is_of_tasks(function)) self->game->features |= CHB_FEATURE_TASKS | CHB_FEATURE_CYCLES;
    FOR_EACH (i, self->lookups) {
        if (strcmp(function->c_name, self->lookups.items[i]) != 0) continue;
        const chb_type *type = name && name->kind == IR_TEXT
                                   ? chb_registry_resolve_type(self->game->registry, name->text->data, name->text->size)
                                   : NULL;
        /* A name that finds nothing may be one that several classes end with. */
        self->names_any_class |= !type;
        list_class(self, type);
    }
}

/* A function that is taken as a delegate may be called with anything. */
static void examine_instruction(search *self, const ir_instruction *instruction) {
    const uint32_t count = instruction->operand_count;
    if (instruction->op == IR_CALL)
        examine_use(self, instruction->callee, count ? &instruction->operands[count - 1] : NULL);
    for (const ir_operand *each = instruction->operands; each < instruction->operands + count; each++)
        if (each->kind == IR_FUNCTION && each->function) examine_use(self, each->function, NULL);
}

static void examine_c(search *self, chb_names files) {
    FOR_EACH (i, files) {
        chb_bytes text;
        if (chb_file_read(self->arena, files.items[i], &text)) continue;
        self->names_any_class |= chb_c_find_use(files.items[i], text.data, self->lookups).line != 0;
        examine_text(self->game, text.data);
    }
}

static bool may_hold_objects(const chb_type *type) {
    if (type->kind == CHB_KIND_ARRAY) return may_hold_objects(type->element);
    return chb_type_is_object(type) || type->visit || (type->release && type != &chb_string_type);
}

/* With no field or element that holds an object, there is no cycle. */
static uint32_t features_of_type(const chb_type *type) {
    bool holds_objects = type->element && may_hold_objects(type->element);
    for (uint32_t i = 0; i < type->field_count; i++) holds_objects |= may_hold_objects(type->fields[i].type);
    return (holds_objects ? CHB_FEATURE_CYCLES : 0) | (type->destructor ? CHB_FEATURE_DESTRUCTORS : 0);
}

static uint32_t features_of_data(const chb_datum *data, uint32_t count) {
    static const uint32_t by_kind[] = {[CHB_DATUM_LIST] = CHB_FEATURE_SCENE_LISTS,
                                       [CHB_DATUM_DICTIONARY] = CHB_FEATURE_SCENE_DICTIONARIES,
                                       [CHB_DATUM_MEMBERS] = CHB_FEATURE_SCENE_OBJECTS,
                                       [CHB_DATUM_KEY] = CHB_FEATURE_SCENE_KEYS,
                                       [CHB_DATUM_REFERENCE] = CHB_FEATURE_SCENE_REFERENCES};
    uint32_t features = 0;
    for (uint32_t i = 0; data && i < count; i++)
        features |= by_kind[data[i].kind] | features_of_data(data[i].items, data[i].count);
    return features;
}

static uint32_t features_of_scene(const chb_scene_data *scene) {
    uint32_t features = 0;
    for (const chb_entity_data *entity = scene->entities; entity < scene->entities + scene->entity_count; entity++) {
        if (entity->parent) features |= CHB_FEATURE_SCENE_PARENTS;
        if (entity->is_switched_off) features |= CHB_FEATURE_SCENE_SWITCHES;
        for (uint32_t i = 0; i < entity->part_count; i++) {
            if (chb_type_is_a(entity->parts[i].type, &chb_component_type)) features |= CHB_FEATURE_SCENE_COMPONENTS;
            features |= features_of_data(entity->parts[i].fields, entity->parts[i].field_count);
        }
    }
    return features;
}

/* A ClassRef finds its class by name. `type` is that of an item with no field or type of its own. */
static void list_referred_classes(search *self, const chb_datum *data, uint32_t count, const chb_type *type) {
    for (const chb_datum *datum = data; data && datum < data + count; datum++) {
        const chb_type *own = datum->field ? datum->field->type : datum->entry_type ? datum->entry_type : type;
        if (datum->kind != CHB_DATUM_KEY)
            list_referred_classes(self, datum->items, datum->count, own->element);
        else if (datum->count && chb_type_is_class_reference(own))
            list_class(self, chb_registry_find_type(self->game->registry, datum->items->bytes));
    }
}

static void examine_scene(search *self, const chb_scene_data *scene) {
    self->game->features |= features_of_scene(scene);
    for (const chb_entity_data *entity = scene->entities; entity < scene->entities + scene->entity_count; entity++)
        for (uint32_t i = 0; i < entity->part_count; i++)
            list_referred_classes(self, entity->parts[i].fields, entity->parts[i].field_count, NULL);
}

void export_find_needs(chb_arena *arena, export_game *game) {
    search self = {.arena = arena, .game = game};
    chb_names_add_words(arena, &self.lookups, LOOKUPS);
    const ir_module *module = game->program->ir;
    FOR_EACH (i, module->functions)
        IR_EACH_BLOCK (block, module->functions.items[i])
            IR_EACH_INSTRUCTION (instruction, block) examine_instruction(&self, instruction);
    FOR_EACH (i, module->types) game->features |= features_of_type(module->types.items[i]);
    FOR_EACH (i, game->scenes) examine_scene(&self, game->scenes.items[i].data);
    FOR_EACH (i, game->templates) examine_scene(&self, game->templates.items[i].data);

    const chb_project_c *project = chb_program_project_c(game->program);
    examine_c(&self, project->sources);
    examine_c(&self, project->headers);
    /* C may do all but these without naming a function that shows it. */
    if (project->module || project->bindings_module || project->sources.count)
        game->features |= ALL_FEATURES & ~(CHB_FEATURE_REFLECTION | CHB_FEATURE_SAVES | CHB_FEATURE_LOOKUPS);

    const bool lists_all = self.names_any_class || game->features & CHB_FEATURE_REFLECTION;
    for (uint32_t i = 0; lists_all && i < chb_registry_type_count(game->registry); i++) {
        const chb_type *type = chb_registry_type_at(game->registry, i);
        if (type->provider && (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE))
            list_class(&self, type);
    }
    if (game->named_classes.count) game->features |= CHB_FEATURE_LOOKUPS;
}

chb_bytes export_spell_needs(chb_arena *arena, const export_game *game) {
    /* In the order of their bits. */
    static const char *const names[] = {
        "REFLECTION",         "SAVES",         "TASKS",          "LOOKUPS",          "DESTRUCTORS",      "CYCLES",
        "SCENE_REQUESTS",     "SCENE_PARENTS", "SCENE_SWITCHES", "SCENE_COMPONENTS", "SCENE_REFERENCES", "SCENE_LISTS",
        "SCENE_DICTIONARIES", "SCENE_OBJECTS", "SCENE_KEYS"};
    _Static_assert(1 << CHB_COUNT(names) == ALL_FEATURES + 1, "each feature has a name");
    chb_text text = {.arena = arena};
    chb_text_add(
        &text,
        "# Written by `cherub export`: what this game does not use. See cherub/src/runtime/features.h.\nWITHOUT :=");
    for (size_t i = 0; i < CHB_COUNT(names); i++)
        if (!(game->features >> i & 1)) chb_text_format(&text, " %s", names[i]);
    chb_text_add(&text, "\n");
    return (chb_bytes){text.data, text.size};
}
