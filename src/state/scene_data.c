/* From a checked scene to the plain data that the world instantiates. Orphaned values are left out. */
#include "state/scene_plan.h"

#include <string.h>

static chb_part_data describe_part(chb_arena *arena, const scene_behaviour *part) {
    chb_datum *fields = NEW_ARRAY(arena, chb_datum, part->field_count);
    uint32_t count = 0;
    for (const scene_field *given = part->fields; given < part->fields + part->field_count; given++) {
        if (given->standing != CHB_BOUND || !given->has_value) continue;
        fields[count] = given->datum;
        fields[count++].field = given->field;
    }
    return (chb_part_data){part->type, fields, count};
}

static chb_entity_data describe_entity(chb_scene *scene, const scene_entity *entity) {
    const uint32_t count = scene_part_count(entity);
    chb_part_data *parts = NEW_ARRAY(&scene->arena, chb_part_data, count);
    /* The components come first. */
    for (uint32_t i = 0; i < count; i++)
        parts[i] = describe_part(&scene->arena, &entity->behaviours[(entity->behaviour_count + i) % count]);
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

const chb_scene_data *chb_scene_describe(chb_scene *scene, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    chb_entity_data *entities = NEW_ARRAY(&scene->arena, chb_entity_data, scene->entity_count);
    for (uint32_t i = 0; i < scene->entity_count; i++) entities[i] = describe_entity(scene, &scene->entities[i]);
    const chb_scene_data data = {chb_arena_text(&scene->arena, name, dot ? (size_t)(dot - name) : strlen(name)),
                                 entities, scene->entity_count, scene->checker.held.count};
    return chb_arena_copy(&scene->arena, &data, sizeof data);
}

bool chb_scene_check_template(const chb_scene *scene, const char *path, chb_diagnostics *diagnostics) {
    uint32_t root_count = 0;
    for (uint32_t i = 0; i < scene->entity_count; i++) root_count += !scene->entities[i].parent;
    return root_count == 1 ||
           chb_diagnose_error(diagnostics, (chb_location){.file = path},
                              "a template needs exactly one entity with no parent, not %u", root_count);
}
