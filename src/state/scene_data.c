/* From a checked scene to the plain data that the world instantiates. Orphaned values are left out. */
#include "state/scene_plan.h"
#include "support/paths.h"

#include <string.h>

/* How the numbers in a template's data become those of one of its instances. */
typedef struct instance_numbers {
    uint32_t *entities; /* by the template's numbers */
    uint32_t first_shared;
} instance_numbers;

static chb_datum renumber(chb_arena *arena, chb_datum datum, const instance_numbers *numbers) {
    if (datum.number)
        datum.number =
            datum.kind == CHB_DATUM_REFERENCE ? numbers->entities[datum.number] : numbers->first_shared + datum.number;
    if (!datum.items) return datum;
    chb_datum *items = NEW_ARRAY(arena, chb_datum, datum.count);
    for (uint32_t i = 0; i < datum.count; i++) items[i] = renumber(arena, datum.items[i], numbers);
    datum.items = items;
    return datum;
}

static bool is_override(const scene_field *given) { return given->standing == CHB_BOUND && given->has_value; }

/* An override of a nested value may leave members out, and other values may share the objects in one. */
static bool is_needed(const chb_datum *inherited, const scene_behaviour *part) {
    for (uint32_t i = 0; !inherited->items && i < part->field_count; i++)
        if (is_override(&part->fields[i]) && part->fields[i].field == inherited->field) return false;
    return true;
}

/* The template's values come first. */
static chb_part_data describe_part(chb_arena *arena, const scene_behaviour *part, const instance_numbers *numbers) {
    const chb_part_data inherited = part->model ? *part->model->data : (chb_part_data){0};
    chb_datum *fields = NEW_ARRAY(arena, chb_datum, inherited.field_count + part->field_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inherited.field_count; i++)
        if (is_needed(&inherited.fields[i], part)) fields[count++] = renumber(arena, inherited.fields[i], numbers);
    for (const scene_field *given = part->fields; given < part->fields + part->field_count; given++) {
        if (!is_override(given)) continue;
        fields[count] = given->datum;
        fields[count++].field = given->field;
    }
    return (chb_part_data){part->type, fields, count};
}

static chb_entity_data describe_entity(chb_scene *scene, const scene_entity *entity) {
    const uint32_t listed_count = scene_part_count(entity);
    chb_part_data *parts = NEW_ARRAY(&scene->arena, chb_part_data, listed_count);
    uint32_t count = 0;
    /* The components come first. */
    for (uint32_t i = 0; i < listed_count; i++) {
        scene_behaviour *part = &entity->behaviours[(entity->behaviour_count + i) % listed_count];
        if (part->is_orphan) continue;
        parts[count] = describe_part(&scene->arena, part, (entity->instance ? entity->instance : entity)->numbers);
        part->data = &parts[count++];
    }
    return (chb_entity_data){.name = json_object_get_string(entity->name),
                             .name_length = (uint32_t)json_object_get_string_len(entity->name),
                             .parent = chb_scene_number_of(scene, entity->parent),
                             .id = entity->id,
                             .has_id = entity->has_id,
                             .is_switched_off = !entity->is_active,
                             .position = entity->position,
                             .rotation = entity->rotation,
                             .scale = entity->scale,
                             .parts = parts,
                             .part_count = count};
}

/* Gives how many objects the scene's data share, with those of its instances. */
static uint32_t number_instances(chb_scene *scene) {
    uint32_t shared_count = scene->checker.held.count;
    for (scene_entity *entity = scene->entities; entity < scene->entities + scene->entity_count; entity++) {
        const chb_scene *template = entity->placed;
        if (!template) continue;
        scene_entity *root = entity->instance ? entity->instance : entity;
        if (!root->numbers) {
            root->numbers = NEW(&scene->arena, instance_numbers);
            *root->numbers =
                (instance_numbers){NEW_ARRAY(&scene->arena, uint32_t, template->entity_count + 1), shared_count};
            shared_count += template->data->shared_count;
        }
        root->numbers->entities[chb_scene_number_of(template, entity->model)] = chb_scene_number_of(scene, entity);
    }
    return shared_count;
}

const chb_scene_data *chb_scene_describe(chb_scene *scene, const char *path) {
    if (scene->data) return scene->data;
    const uint32_t shared_count = number_instances(scene);
    const char *name = chb_path_name(path), *dot = strrchr(name, '.');
    chb_entity_data *entities = NEW_ARRAY(&scene->arena, chb_entity_data, scene->entity_count);
    for (uint32_t i = 0; i < scene->entity_count; i++) entities[i] = describe_entity(scene, &scene->entities[i]);
    const chb_scene_data data = {chb_arena_text(&scene->arena, name, dot ? (size_t)(dot - name) : strlen(name)),
                                 entities, scene->entity_count, shared_count};
    return scene->data = chb_arena_copy(&scene->arena, &data, sizeof data);
}

bool chb_scene_check_template(chb_scene *scene, const char *path, chb_diagnostics *diagnostics) {
    uint32_t root_count = 0;
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        if (scene->entities[i].parent) continue;
        scene->root = &scene->entities[i];
        root_count++;
    }
    return root_count == 1 ||
           chb_diagnose_error(diagnostics, (chb_location){.file = path},
                              "a template needs exactly one entity with no parent, not %u", root_count);
}
