/* From the data of a scene or a template to entities. Each stage is done for all of them before the next begins. */
#include "world/state.h"
#include "world/tools.h"

typedef struct instantiation {
    chb_world *world;
    const chb_scene_data *data;
    chb_datum_reader reader;

    bool is_template, stays_unstarted;
    const chb_vector *root_position;
    chb_entity root, root_parent;

    /* For a graft, whose root exists and keeps all that it has. */
    const chb_type *grafted_class;
    chb_object *grafted;

    /* One block holds both lists. The parts are followed by the shared objects, and each is held. */
    chb_object **parts;
    chb_entity *entities;
    size_t next_part;
} instantiation;

typedef void stage(instantiation *self, const chb_entity_data *data, chb_entity *entity);

static chb_entity entity_numbered(const instantiation *self, uint32_t number) {
    return number ? self->entities[number - 1] : (chb_entity){0};
}

void chb_world_store_reference(chb_context *cx, chb_entity entity, const chb_type *type, void *storage) {
    if (type == &chb_entity_type) {
        *(chb_entity *)storage = entity;
        return;
    }
    chb_object *replaced = *(chb_object **)storage, *found = (chb_object *)chb_entity_get_transform(cx, &entity);
    if (type != &chb_transform_type) found = (chb_object *)chb_entity_find_behaviour(cx, &entity, type);
    if (!found) found = (chb_object *)chb_entity_find_component(cx, &entity, type);
    chb_retain(*(chb_object **)storage = found);
    chb_release(cx, replaced);
}

static void resolve(void *user, const chb_type *type, uint32_t number, void *storage) {
    const instantiation *self = user;
    chb_world_store_reference(self->world->context, entity_numbered(self, number), type, storage);
}

static bool is_grafted_on(const instantiation *self, const chb_entity_data *data) {
    return CHB_USES(LOOKUPS) && self->grafted_class && !data->parent;
}

static void create_entity(instantiation *self, const chb_entity_data *data, chb_entity *entity) {
    if (is_grafted_on(self, data)) {
        *entity = self->root;
        return;
    }
    chb_context *cx = self->world->context;
    chb_string name = chb_string_from_bytes(cx, data->name, data->name_length);
    const bool keeps_id = data->has_id && !self->is_template;
    if (!cx->failed) *entity = chb_world_create_entity(self->world, &name, keeps_id ? &data->id : NULL);
    chb_string_release(cx, &name);
    if (cx->failed) return;
    chb_transform *transform = self->world->records[entity->index].transform;
    transform->position = !data->parent && self->root_position ? *self->root_position : data->position;
    transform->rotation = data->rotation;
    chb_transform_set_scale(cx, transform, data->scale);
    if (!data->parent) self->root = *entity;
    const chb_world_desc *host = &self->world->host;
    if (host->entity_made) host->entity_made(host->user, *entity, data);
}

static void set_parent(instantiation *self, const chb_entity_data *data, chb_entity *entity) {
    const chb_entity parent = data->parent ? entity_numbered(self, data->parent) : self->root_parent;
    if (CHB_USES(SCENE_PARENTS) && parent.index) chb_entity_set_parent(self->world->context, entity, parent);
}

static void set_activation(instantiation *self, const chb_entity_data *data, chb_entity *entity) {
    if (CHB_USES(SCENE_SWITCHES) && data->is_switched_off && !is_grafted_on(self, data))
        chb_entity_set_active(self->world->context, entity, false);
}

static bool has_component(chb_context *cx, const chb_entity *entity, const chb_type *type) {
    const chb_component *each = chb_entity_find_component(cx, entity, type);
    while (each && each->base.object.type != type) each = each->next;
    return each != NULL;
}

static void create_parts(instantiation *self, const chb_entity_data *data, chb_entity *entity) {
    chb_context *cx = self->world->context;
    for (uint32_t i = 0; i < data->part_count && chb_world_report(self->world); i++) {
        const chb_type *type = data->parts[i].type;
        chb_object **part = &self->parts[self->next_part++];
        if (CHB_USES(SCENE_COMPONENTS) && chb_type_is_a(type, &chb_component_type)) {
            if (!is_grafted_on(self, data) || !has_component(cx, entity, type))
                *part = (chb_object *)chb_entity_attach_component(cx, entity, type);
            continue;
        }
        chb_retain(*part = (chb_object *)chb_entity_attach(cx, entity, type));
        if (is_grafted_on(self, data) && type == self->grafted_class && !self->grafted)
            chb_retain(self->grafted = *part);
    }
}

static void set_fields(instantiation *self, const chb_entity_data *data, chb_entity *entity) {
    (void)entity;
    for (uint32_t i = 0; i < data->part_count; i++) {
        char *part = (char *)self->parts[self->next_part++];
        for (uint32_t j = 0; part && j < data->parts[i].field_count && chb_world_report(self->world); j++) {
            const chb_datum *datum = &data->parts[i].fields[j];
            chb_datum_read(&self->reader, datum, datum->field->type, part + datum->field->offset);
        }
    }
}

static void run_stages(instantiation *self) {
    static stage *const stages[] = {create_entity, set_parent, set_activation, create_parts, set_fields};
    for (size_t i = 0; i < CHB_COUNT(stages); i++) {
        self->next_part = 0;
        for (uint32_t j = 0; j < self->data->entity_count; j++) {
            stages[i](self, &self->data->entities[j], &self->entities[j]);
            if (!chb_world_report(self->world)) return;
        }
    }
}

static void instantiate(instantiation *self) {
    const chb_scene_data *data = self->data;
    chb_context *cx = self->world->context;
    if (!data->entity_count) return;
    size_t part_count = 0;
    for (uint32_t i = 0; i < data->entity_count; i++) part_count += data->entities[i].part_count;
    const size_t held_count = part_count + data->shared_count;
    const size_t size = held_count * sizeof(chb_object *) + data->entity_count * sizeof(chb_entity);
    if (!(self->parts = chb_allocate(cx, size))) return;
    chb_zero_bytes(self->parts, size);
    self->entities = (chb_entity *)(void *)(self->parts + held_count);
    self->reader = (chb_datum_reader){cx, self->parts + part_count, CHB_USES(SCENE_REFERENCES) ? resolve : NULL, self};
    const uint32_t first_unstarted = self->world->unstarted.count;
    run_stages(self);
    for (size_t i = 0; i < held_count; i++) chb_release(cx, self->parts[i]);
    chb_free(cx, self->parts, size);
    if (!(CHB_USES(SCENE_REQUESTS) && self->stays_unstarted)) chb_world_start_from(self->world, first_unstarted);
}

/* Moves the world's next id to where it has a long run of numbers that the scene does not use. */
static void avoid_ids(chb_world *world, const chb_scene_data *scene) {
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (uint32_t i = 0; i < scene->entity_count; i++)
            if (scene->entities[i].has_id) has_moved |= chb_world_avoid_id(world, scene->entities[i].id);
    }
}

static void renumber(chb_world *world) {
    CHB_EACH_ENTITY (entity, world) world->records[entity.index].id = world->next_id++;
}

void chb_world_load(chb_world *world, const chb_scene_data *scene) {
    chb_context *cx = world->context;
    /* What the initialisers of globals have created joins the first scene, with new ids. */
    if (CHB_USES(SCENE_REQUESTS) && world->scene_id) chb_world_clear(world);
    world->scene_id++;
    chb_world_restart_marks(world, MARKS_OF_STEP);
    chb_world_restart_marks(world, MARKS_OF_FRAME);
    chb_string_replace(cx, &world->scene_name, chb_string_from_text(cx, scene->name));
    avoid_ids(world, scene);
    renumber(world);
    chb_world_report(world);
    instantiate(&(instantiation){.world = world, .data = scene});
    chb_world_report(world);
    chb_world_start(world);
}

void chb_world_stage(chb_world *world, const chb_scene_data *scene) {
    instantiate(&(instantiation){.world = world, .data = scene, .stays_unstarted = true});
    chb_world_report(world);
}

chb_entity chb_scene_spawn_data(chb_context *cx, const chb_scene_data *data, const chb_vector *position,
                                chb_entity parent) {
    instantiation self = {.world = chb_world_require(cx),
                          .data = data,
                          .is_template = true,
                          .root_position = position,
                          .root_parent = parent};
    if (self.world && chb_world_check_creation(self.world) &&
        (!parent.index || chb_world_require_living(cx, &parent, "child")))
        instantiate(&self);
    return self.root;
}

chb_behaviour *chb_world_graft(chb_world *world, const chb_scene_data *data, chb_entity root, const chb_type *type) {
    instantiation self = {.world = world, .data = data, .is_template = true, .root = root, .grafted_class = type};
    if (chb_world_check_creation(world)) instantiate(&self);
    if (!world->context->failed) return (chb_behaviour *)self.grafted;
    chb_release(world->context, self.grafted);
    return NULL;
}

static chb_entity spawn_named(chb_context *cx, const chb_string *name, const chb_vector *position, chb_entity parent) {
    const chb_world *world = chb_world_require(cx);
    const char *text = chb_string_text(name);
    const chb_scene_data *data =
        world && world->host.find_template ? world->host.find_template(world->host.user, text) : NULL;
    if (data) return chb_scene_spawn_data(cx, data, position, parent);
    chb_raise_joined(cx, (const char *const[]){"There is no template named '", text, "'", NULL});
    return (chb_entity){0};
}

chb_entity chb_scene_spawn(chb_context *cx, const chb_string *name, chb_entity parent) {
    return spawn_named(cx, name, NULL, parent);
}

chb_entity chb_scene_spawn_at(chb_context *cx, const chb_string *name, chb_vector position, chb_entity parent) {
    return spawn_named(cx, name, &position, parent);
}

chb_string chb_scene_name(chb_context *cx) {
    return chb_world_require(cx) ? chb_string_copy(&cx->world->scene_name) : (chb_string){0};
}

uint32_t chb_scene_id(chb_context *cx) { return chb_world_require(cx) ? cx->world->scene_id : 0; }
