#include "editor/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static chb_scalar scalar_of(double number) {
#ifdef CHB_FIXED_NUMBERS
    return chb_fixed_from_double(number);
#else
    return (float)number;
#endif
}

/* The built-in class that a component is or extends, if that is one which is drawn. */
static const chb_type *drawn_class(const scene_behaviour *part) {
    const chb_type *type = part->type;
    while (type && type != &chb_shape_type && type != &chb_sprite_type && type != &chb_label_type) type = type->parent;
    return type;
}

static const chb_datum *find_datum(const scene_behaviour *part, const chb_field *field) {
    const scene_field *given = editor_find_value(part, field);
    return given ? &given->datum : NULL;
}

/* Fills the struct of a built-in class with its numbers, and gives the length of its text. */
static uint32_t read_plain_fields(const scene_behaviour *part, const chb_type *type, void *storage) {
    uint32_t length = 0;
    for (; type; type = type->parent)
        for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
            const chb_datum *datum = find_datum(part, field);
            const void *bytes = datum ? datum->bytes : field->default_value;
            if (field->type == &chb_string_type)
                length = datum ? datum->count : 0;
            else if (bytes)
                memcpy((char *)storage + field->offset, bytes, field->type->size);
        }
    return length;
}

editor_extent editor_measure(const scene_entity *entity) {
    enum { TALLEST_SPRITE = 8 }; /* in widths */
    editor_extent extent = {0};
    for (uint32_t i = entity->behaviour_count; i < scene_part_count(entity); i++) {
        const chb_type *type = drawn_class(&entity->behaviours[i]);
        if (!type) continue;
        union {
            chb_visual visual;
            chb_shape shape;
            chb_sprite sprite;
            chb_label label;
        } part;
        memset(&part, 0, sizeof part);
        const uint32_t length = read_plain_fields(&entity->behaviours[i], type, &part);
        const double radius = type == &chb_label_type ? editor_real(part.label.size) * length * 1.25
                              : type == &chb_sprite_type
                                  ? editor_real(part.sprite.width) * TALLEST_SPRITE
                                  : fabs(editor_real(part.shape.width)) + fabs(editor_real(part.shape.height));
        extent = (editor_extent){fmax(extent.radius, fabs(radius)), true, extent.is_on_hud || part.visual.hud,
                                 extent.depth + part.visual.layer + (part.visual.hud ? (int64_t)UINT32_MAX : 0)};
    }
    return extent;
}

bool editor_read_camera(const scene_entity *entity, chb_camera *camera) {
    for (uint32_t i = entity->behaviour_count; i < scene_part_count(entity); i++) {
        const scene_behaviour *part = &entity->behaviours[i];
        if (!part->type || !chb_type_is_a(part->type, &chb_camera_type)) continue;
        read_plain_fields(part, &chb_camera_type, camera);
        return true;
    }
    return false;
}

static chb_transform *transform_of(const editor_stage *self, chb_entity entity) {
    return chb_entity_get_transform(self->context, &entity);
}

static chb_entity create(const editor_stage *self, chb_node *node, const chb_entity *parent) {
    const scene_entity *plan = chb_node_glance(node);
    const chb_entity entity = chb_scene_create_entity(self->context, &(chb_string){0});
    if (self->context->failed) abort();
    chb_transform *transform = transform_of(self, entity);
    transform->position = plan->position;
    transform->rotation = plan->rotation;
    transform->scale = plan->scale;
    if (parent) chb_entity_set_parent(self->context, &entity, *parent);
    return entity;
}

/* Null for an entity that has no parent. */
static const chb_entity *parent_of(editor_stage *self, chb_node *node) {
    chb_branch *parent = chb_branch_of(node)->parent;
    if (!parent->parent) return NULL;
    chb_entity *known = chb_map_get_pointer(&self->stand_ins, parent);
    if (known) return known;
    *(known = NEW(self->arena, chb_entity)) = create(self, chb_node_of(parent), parent_of(self, chb_node_of(parent)));
    chb_map_set_pointer(self->arena, &self->stand_ins, parent, known);
    return known;
}

chb_entity editor_stage_add(editor_stage *self, chb_node *node) {
    const scene_entity *plan = chb_node_glance(node);
    const chb_entity entity = create(self, node, parent_of(self, node));
    for (uint32_t i = plan->behaviour_count; i < scene_part_count(plan); i++) {
        const chb_type *type = drawn_class(&plan->behaviours[i]);
        char *component = type ? (char *)chb_entity_attach_component(self->context, &entity, type) : NULL;
        const chb_field *field;
        for (uint32_t j = 0; component && (field = chb_type_field_at(type, j)); j++) {
            const chb_datum *datum = find_datum(&plan->behaviours[i], field);
            if (datum)
                chb_datum_read(&(chb_datum_reader){.context = self->context}, datum, field->type,
                               component + field->offset);
        }
        chb_release(self->context, (chb_object *)component);
        chb_catch(self->context);
    }
    return entity;
}

chb_vector editor_stage_world_position(editor_stage *self, chb_node *node) {
    const chb_entity *parent = parent_of(self, node);
    const chb_vector position = chb_node_glance(node)->position;
    return parent ? chb_transform_to_world(self->context, transform_of(self, *parent), position) : position;
}

static chb_vector along_axes(const editor_stage *self, editor_point point) {
    return CHB_VECTOR(add)(CHB_VECTOR(multiply)(self->right, scalar_of(point.x)),
                           CHB_VECTOR(multiply)(self->up, scalar_of(point.y)));
}

chb_vector editor_stage_shift(editor_stage *self, chb_node *node, editor_point by) {
    const chb_vector way = editor_measure(chb_node_glance(node)).is_on_hud
                               ? CHB_VECTOR(make)(scalar_of(by.x), scalar_of(by.y), CHB_SCALAR(0))
                               : along_axes(self, by);
    const chb_vector position = CHB_VECTOR(add)(editor_stage_world_position(self, node), way);
    const chb_entity *parent = parent_of(self, node);
    return parent ? chb_transform_to_local(self->context, transform_of(self, *parent), position) : position;
}

static double dot(chb_vector a, chb_vector b) {
    return editor_real(a.x) * editor_real(b.x) + editor_real(a.y) * editor_real(b.y) +
           editor_real(a.z) * editor_real(b.z);
}

editor_point editor_stage_flatten(const editor_stage *self, chb_vector position) {
    return (editor_point){dot(position, self->right), dot(position, self->up)};
}

editor_point editor_stage_pixel(editor_stage *self, chb_node *node, bool is_on_hud) {
    const chb_vector position = editor_stage_world_position(self, node);
    if (is_on_hud) return (editor_point){editor_real(position.x), editor_real(position.y)};
    const editor_point flat = editor_stage_flatten(self, position);
    return (editor_point){self->width / 2.0 + (flat.x - self->middle.x) * self->zoom,
                          self->height / 2.0 - (flat.y - self->middle.y) * self->zoom};
}

static chb_vector along_axis(uint32_t axis, double length) {
    return CHB_VECTOR(make)(scalar_of(axis == 0 ? length : 0), scalar_of(axis == 1 ? length : 0),
                            scalar_of(axis == 2 ? length : 0));
}

void editor_stage_axes(editor_stage *self, chb_node *node, uint32_t turned, double degrees, editor_point axes[3]) {
    const bool is_on_hud = editor_measure(chb_node_glance(node)).is_on_hud;
    chb_transform *transform = transform_of(self, create(self, node, parent_of(self, node)));
    transform->rotation = CHB_VECTOR(add)(transform->rotation, along_axis(turned, degrees));
    for (uint32_t i = 0; i < 3; i++) {
        const chb_vector way = chb_transform_world_direction(self->context, transform, along_axis(i, 1));
        const editor_point flat = editor_stage_flatten(self, way);
        axes[i] = is_on_hud ? (editor_point){editor_real(way.x), editor_real(way.y)} : (editor_point){flat.x, -flat.y};
    }
}

static double read_within(json_object *view, const char *key, double least, double most) {
    return fmin(fmax(json_object_get_double(chb_json_get(view, key)), least), most);
}

static void place_camera(editor_stage *self, const editor_scene *scene, double units) {
    chb_context *cx = self->context;
    const chb_entity entity = chb_scene_create_entity(cx, &(chb_string){0});
    chb_camera *camera = (chb_camera *)chb_entity_attach_component(cx, &entity, &chb_camera_type);
    if (cx->failed) abort();
    chb_transform *transform = transform_of(self, entity);
    const scene_entity *own = scene->camera ? chb_node_glance(scene->camera) : NULL;
    if (own && editor_read_camera(own, camera))
        transform->rotation = chb_transform_get_world_rotation(
            cx, transform_of(self, create(self, scene->camera, parent_of(self, scene->camera))));
    self->right = chb_transform_world_direction(cx, transform, along_axis(0, 1));
    self->up = chb_transform_world_direction(cx, transform, along_axis(1, 1));
    transform->position = along_axes(self, self->middle);
    camera->height = scalar_of(units);
    chb_release(cx, &camera->base.base.object);
}

void editor_stage_open(editor_stage *self, chb_editor *editor, const editor_scene *scene, chb_request *request) {
    const double farthest = 1e9, closest = 0.01;
    if (!editor->painter)
        editor->painter = chb_engine_create(&(chb_engine_desc){.modules = editor->program.built_in,
                                                               .module_count = editor->program.built_in_count,
                                                               .diagnose = chb_ignore_diagnostic,
                                                               .fixed_seconds = chb_vector_type == &chb_fixed3_type});
    if (!editor->painter || !chb_world_create(chb_engine_context(editor->painter), &(chb_world_desc){0})) abort();
    json_object *view = chb_json_get(request->params, "view");
    const double units = read_within(view, "units", closest, farthest);
    *self = (editor_stage){
        .context = chb_engine_context(editor->painter),
        .arena = &request->arena,
        .middle = {read_within(view, "x", -farthest, farthest), read_within(view, "y", -farthest, farthest)},
        .width = (uint16_t)read_within(view, "width", 1, CHB_MAX_SCREEN_SIZE),
        .height = (uint16_t)read_within(view, "height", 1, CHB_MAX_SCREEN_SIZE)};
    self->zoom = self->height / units;
    chb_world_set_screen(self->context->world, self->width, self->height);
    place_camera(self, scene, units);
}

void editor_stage_close(editor_stage *self) {
    chb_catch(self->context);
    chb_world_destroy(self->context->world);
}
