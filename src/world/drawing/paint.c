/* Gathers a frame's marks, puts them in order, and places them on the screen. */
#include "world/state.h"

#define ZERO CHB_SCALAR(0)
#define HALF CHB_SCALAR(0.5)

enum { LAYER_COUNT = CHB_HIGHEST_LAYER - CHB_LOWEST_LAYER + 1, DEFAULT_VIEW_HEIGHT = 20 };

typedef struct painter {
    chb_world *world;
    world_brush brush;
    const chb_transform *camera; /* or else the view is straight along z, at `middle` */
    chb_vector middle;
    chb_scalar view_height;
    chb_scalar zoom, flat_zoom; /* pixels for a unit of the camera's own space, and for one of the world's */
    chb_color background;
} painter;

static bool is_a(const chb_component *component, const chb_type *type) {
    return chb_type_is_a(component->base.object.type, type);
}

/* False for a component that is not drawn. */
static bool describe(const chb_component *component, world_mark *mark) {
    const chb_visual *visual = (const chb_visual *)component;
    if (!is_a(component, &chb_visual_type) || !visual->visible) return false;
    *mark = (world_mark){.color = visual->color, .layer = visual->layer, .is_on_hud = visual->hud};
    if (is_a(component, &chb_shape_type)) {
        const chb_shape *shape = (const chb_shape *)component;
        mark->sides = (uint8_t)(shape->sides > CHB_MAX_SIDES || shape->sides < 0 ? 0 : shape->sides);
        mark->width = shape->width;
        mark->height = shape->height;
        mark->thickness = shape->outline;
    } else if (is_a(component, &chb_sprite_type)) {
        const chb_sprite *sprite = (const chb_sprite *)component;
        mark->kind = MARK_SPRITE;
        mark->text = sprite->image;
        mark->width = mark->height = sprite->width;
        mark->columns = sprite->columns;
        mark->rows = sprite->rows;
        mark->frame = sprite->frame;
    } else if (is_a(component, &chb_label_type)) {
        const chb_label *label = (const chb_label *)component;
        mark->kind = MARK_TEXT;
        mark->text = label->text;
        mark->width = mark->height = label->size;
        mark->align = (uint8_t)label->align;
    }
    return true;
}

/* Finds the camera too. */
static void mark_components(painter *self) {
    chb_world *world = self->world;
    CHB_EACH_ENTITY (entity, world) {
        const world_record *record = &world->records[entity.index];
        if (!record->is_active) continue;
        for (const chb_component *each = record->first_component; each; each = each->next) {
            world_mark mark;
            if (describe(each, &mark)) {
                mark.transform = record->transform;
                if (!chb_world_add_mark(world, MARKS_OF_COMPONENTS, &mark)) return;
            } else if (!self->camera && is_a(each, &chb_camera_type)) {
                self->camera = record->transform;
                self->view_height = ((const chb_camera *)each)->height;
                self->background = ((const chb_camera *)each)->background;
            }
        }
    }
}

/* For a game that draws nothing yet: a dot and a name for each active entity. */
static void mark_entities(chb_world *world) {
    CHB_EACH_ENTITY (entity, world) {
        const world_record *record = &world->records[entity.index];
        if (!record->is_active) continue;
        world_mark mark = {.position = chb_transform_get_world_position(world->context, record->transform),
                           .width = HALF,
                           .height = HALF,
                           .color = {120, 200, 255, UINT8_MAX}};
        if (!chb_world_add_mark(world, MARKS_OF_COMPONENTS, &mark)) return;
        mark.kind = MARK_TEXT;
        mark.text = record->name;
        mark.align = CHB_ALIGN_Center;
        mark.position.y = chb_scalar_subtract(mark.position.y, CHB_SCALAR(0.75));
        if (!chb_world_add_mark(world, MARKS_OF_COMPONENTS, &mark)) return;
    }
}

static void aim(painter *self) {
    const chb_canvas *canvas = self->brush.canvas;
    if (canvas->view.height.raw) {
        self->camera = NULL;
        self->middle.x = chb_scalar_from_fixed(canvas->view.x);
        self->middle.y = chb_scalar_from_fixed(canvas->view.y);
        self->view_height = chb_scalar_from_fixed(canvas->view.height);
    }
    self->zoom = self->flat_zoom = chb_scalar_divide(chb_scalar_from_fixed(self->brush.screen.y), self->view_height);
    if (self->camera)
        self->flat_zoom =
            chb_scalar_divide(self->zoom, chb_transform_get_world_scale(self->world->context, self->camera).y);
}

static chb_fixed2 pixels(chb_scalar x, chb_scalar y) {
    return chb_fixed2_make(chb_scalar_to_fixed(x), chb_scalar_to_fixed(y));
}

static chb_fixed2 halved(chb_fixed2 way) { return chb_fixed2_multiply(way, chb_fixed_from_raw(CHB_FIXED_ONE / 2)); }

static chb_fixed2 project(const painter *self, const world_mark *mark, chb_vector point) {
    chb_context *cx = self->world->context;
    if (mark->transform) point = chb_transform_to_world(cx, mark->transform, point);
    if (mark->is_on_hud) return pixels(point.x, point.y);
    point = self->camera ? chb_transform_to_local(cx, self->camera, point) : CHB_VECTOR(subtract)(point, self->middle);
    point = CHB_VECTOR(multiply)(point, self->zoom);
    return chb_fixed2_add(halved(self->brush.screen), pixels(point.x, chb_scalar_subtract(ZERO, point.y)));
}

static mark_place place_line(const painter *self, const world_mark *mark) {
    const chb_fixed2 start = project(self, mark, mark->position), end = project(self, mark, mark->end);
    const chb_fixed2 way = chb_fixed2_subtract(halved(end), halved(start)), along = chb_fixed2_normalized(way);
    const chb_fixed thickness = chb_scalar_to_fixed(chb_scalar_multiply(mark->thickness, self->flat_zoom));
    const chb_fixed2 across = chb_fixed2_make(chb_fixed_negate(along.y), along.x);
    return (mark_place){chb_fixed2_add(start, way), way, halved(chb_fixed2_multiply(across, thickness))};
}

static mark_place place(const painter *self, const world_mark *mark) {
    if (mark->kind == MARK_LINE) return place_line(self, mark);
    const chb_fixed2 middle = project(self, mark, mark->position);
    const chb_scalar right = chb_scalar_multiply(mark->width, HALF);
    chb_scalar down = chb_scalar_multiply(mark->height, HALF);
    if (mark->kind == MARK_SPRITE && chb_scalar_is_less(down, ZERO)) down = chb_scalar_subtract(ZERO, down);
    if (!mark->transform) {
        const chb_scalar zoom = mark->is_on_hud ? CHB_SCALAR(1) : self->flat_zoom;
        return (mark_place){middle, pixels(chb_scalar_multiply(right, zoom), ZERO),
                            pixels(ZERO, chb_scalar_multiply(down, zoom))};
    }
    if (!mark->is_on_hud) down = chb_scalar_subtract(ZERO, down);
    return (mark_place){middle, chb_fixed2_subtract(project(self, mark, CHB_VECTOR(make)(right, ZERO, ZERO)), middle),
                        chb_fixed2_subtract(project(self, mark, CHB_VECTOR(make)(ZERO, down, ZERO)), middle)};
}

/* The share of a size that an outline leaves empty. */
static chb_scalar hole_in(chb_scalar size, chb_scalar outline) {
    const chb_scalar empty = chb_scalar_subtract(size, chb_scalar_add(outline, outline));
    return chb_scalar_is_less(ZERO, outline) && chb_scalar_is_less(ZERO, empty) ? chb_scalar_divide(empty, size) : ZERO;
}

static void paint_mark(painter *self, const world_mark *mark) {
    world_brush *brush = &self->brush;
    brush->primitive =
        (chb_primitive){.color = mark->color, .entity_index = mark->transform ? mark->transform->entity_index : 0};
    const mark_place where = place(self, mark);
    if (mark->kind == MARK_SPRITE)
        chb_brush_sprite(brush, where, mark);
    else if (mark->kind == MARK_TEXT)
        chb_brush_text(brush, where, mark);
    else
        chb_brush_shape(brush, where, mark->kind == MARK_LINE ? 4 : mark->sides,
                        pixels(hole_in(mark->width, mark->thickness), hole_in(mark->height, mark->thickness)));
}

static void paint_in_layers(painter *self) {
    const world_mark *firsts[2 * LAYER_COUNT] = {0};
    for (int list = MARK_LIST_COUNT; list--;) {
        const world_marks *marks = &self->world->drawing.lists[list];
        for (uint32_t i = marks->count; i--;) {
            world_mark *mark = &marks->items[i];
            const int32_t layer = mark->layer < CHB_LOWEST_LAYER    ? CHB_LOWEST_LAYER
                                  : mark->layer > CHB_HIGHEST_LAYER ? CHB_HIGHEST_LAYER
                                                                    : mark->layer;
            const world_mark **first = &firsts[layer - CHB_LOWEST_LAYER + (mark->is_on_hud ? LAYER_COUNT : 0)];
            mark->next = *first;
            *first = mark;
        }
    }
    for (uint32_t i = 0; i < CHB_COUNT(firsts); i++)
        for (const world_mark *mark = firsts[i]; mark; mark = mark->next)
            if (mark->color.a) paint_mark(self, mark);
}

void chb_world_paint(chb_world *world, const chb_canvas *canvas) {
    world_drawing *drawing = &world->drawing;
    painter self = {.world = world,
                    .brush = {canvas, {chb_fixed_from_int(drawing->width), chb_fixed_from_int(drawing->height)}, {0}},
                    .view_height = CHB_SCALAR(DEFAULT_VIEW_HEIGHT),
                    .background = {16, 18, 28, UINT8_MAX}};
    mark_components(&self);
    for (int list = 0; list < MARK_LIST_COUNT; list++) drawing->was_used |= self.camera || drawing->lists[list].count;
    if (!drawing->was_used) mark_entities(world);
    if (world->context->failed) chb_report_exception(world->context);
    aim(&self);

    self.background.a = UINT8_MAX;
    world_mark backdrop = {.sides = 4, .is_on_hud = true, .color = self.background};
    backdrop.width = backdrop.height = CHB_SCALAR(2 * UINT16_MAX);
    paint_mark(&self, &backdrop);
    paint_in_layers(&self);
    /* These marks only borrowed their texts. */
    drawing->lists[MARKS_OF_COMPONENTS].count = 0;
}
