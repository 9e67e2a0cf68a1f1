/* Which entity, behaviour or component of a template each of an instance's stands for. */
#include "state/instances.h"
#include "state/templates.h"

static void inherit_settings(scene_entity *entity) {
    const scene_entity *model = entity->model;
    if (!chb_json_get(entity->json, "active")) entity->is_active = model->is_active;
    if (!chb_json_get(entity->json, "position")) entity->position = model->position;
    if (!chb_json_get(entity->json, "rotation")) entity->rotation = model->rotation;
    if (!chb_json_get(entity->json, "scale")) entity->scale = model->scale;
}

/* The entries are in their models' order, unless an undo has brought back those of an older template. */
static void bind_entries(scene_behaviour *entry, uint32_t count, const scene_behaviour *models, uint32_t model_count) {
    const scene_behaviour *end = entry + count;
    for (uint32_t i = 0; i < model_count && entry < end; i++)
        if (!models[i].is_orphan && entry->type && chb_type_is_a(entry->type, models[i].type))
            (entry++)->model = &models[i];
}

static const char *find_second_template(chb_scene *scene, const scene_entity *entity, json_object *carrier) {
    json_object *named;
    if (chb_json_find(entity->json, "template", &named) && !entity->model) return NULL;
    for (const scene_behaviour *each = entity->behaviours; each < entity->behaviours + entity->behaviour_count; each++)
        if (each->json != carrier && !each->model && !each->is_orphan &&
            chb_class_template(each->type, chb_json_get(entity->json, "parent") ? NULL : scene->template_name))
            return chb_arena_format(
                &scene->arena, "%s has a template, and the entity already belongs to one: put the behaviour on a child",
                each->type->name);
    return NULL;
}

static const scene_entity *model_of_part(chb_scene *scene, const scene_entity *part, const chb_scene *template) {
    uint64_t id;
    const scene_entity *model =
        chb_read_id(scene, part->json, "part", &id) ? chb_map_get(&template->by_id, &id, sizeof id) : NULL;
    return model == template->root ? NULL : model;
}

const char *chb_bind_models(chb_scene *scene, scene_entity *entity) {
    const bool is_part = entity->instance != NULL;
    const chb_placement placement = chb_find_placement(scene, is_part ? entity->instance->json : entity->json);
    const chb_scene *template = placement.template;
    if (placement.is_uncertain) return is_part ? NULL : placement.problem;
    const scene_entity *model = entity->model = !template ? NULL
                                                : is_part ? model_of_part(scene, entity, template)
                                                          : template->root;
    entity->is_orphan = is_part && !model;
    if (entity->is_orphan) return NULL;
    if (model) {
        entity->placed = template;
        inherit_settings(entity);
        bind_entries(entity->behaviours, entity->behaviour_count, model->behaviours, model->behaviour_count);
        bind_entries(entity->behaviours + entity->behaviour_count, entity->component_count,
                     model->behaviours + model->behaviour_count, model->component_count);
    }
    for (scene_behaviour *each = entity->behaviours; each < entity->behaviours + scene_part_count(entity); each++)
        each->is_orphan = !each->model && chb_entry_is_inherited(each->json);
    return find_second_template(scene, entity, placement.carrier);
}
