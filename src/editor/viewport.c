/* What the viewport shows of a scene that is being edited. After an edit it needs only what that has touched. */
#include "editor/frame.h"
#include "editor/stage.h"
#include "state/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_SHOWN = 4000,
    MOST_REPLACED = 500,
    SMALL_SCENE = 500, /* is always painted whole, which keeps its layers exact */
    DEEPEST = 128,     /* placing an entity takes as long as it is deep */
    MARGIN_PIXELS = 64
};

typedef struct sighting {
    chb_branch *branch; /* first, for chb_branch_compare */
    editor_point pixel;
    bool is_drawn;
    int64_t depth;
} sighting;

typedef struct survey {
    editor_stage stage;
    LIST(sighting) seen;
    uint32_t too_deep;
} survey;

static double largest_scale(const scene_entity *entity) {
    return fmax(editor_real(entity->scale.x), fmax(editor_real(entity->scale.y), editor_real(entity->scale.z)));
}

static void look(survey *self, chb_branch *branch, double scale, uint32_t depth) {
    editor_stage *stage = &self->stage;
    const scene_entity *entity = chb_node_glance(chb_node_of(branch));
    self->too_deep += depth > DEEPEST;
    if (!entity->is_active || depth > DEEPEST) return;
    scale *= largest_scale(entity);
    const editor_extent extent = editor_measure(entity);
    const editor_point pixel = editor_stage_pixel(stage, chb_node_of(branch), extent.is_on_hud);
    const double reach = extent.radius * scale * stage->zoom + MARGIN_PIXELS;
    if (extent.is_on_hud || (fabs(pixel.x - stage->width / 2.0) < stage->width / 2.0 + reach &&
                             fabs(pixel.y - stage->height / 2.0) < stage->height / 2.0 + reach))
        APPEND(stage->arena, self->seen, (sighting){branch, pixel, extent.is_drawn, extent.depth});
    FOR_EACH (i, branch->children) look(self, branch->children.items[i], scale, depth + 1);
}

static bool is_shown(const chb_branch *branch, double *scale, uint32_t *depth) {
    for (; branch->parent; branch = branch->parent, ++*depth) {
        const scene_entity *entity = chb_node_glance((const chb_node *)branch);
        if (!entity->is_active || *depth > DEEPEST) return false;
        *scale *= largest_scale(entity);
    }
    return true;
}

static bool is_camera(chb_node *node) {
    return chb_node_glance(node) && editor_read_camera(chb_node_glance(node), &(chb_camera){0});
}

static void find_camera(editor_scene *scene) {
    if (scene->camera_revision == scene->revision) return;
    scene->camera_revision = scene->revision;
    scene->camera = NULL;
    while ((scene->camera = chb_document_next(scene->document, scene->camera)))
        if (is_camera(scene->camera) && is_shown(chb_branch_of(scene->camera), &(double){1}, &(uint32_t){0})) return;
}

/* The entities that have changed since that revision, with their descendants. False if only a whole frame will do. */
static bool list_changed(const editor_scene *scene, uint64_t since, chb_arena *arena, chb_nodes *changed,
                         chb_map *listed) {
    if (since < scene->changes_since || since > scene->revision ||
        chb_document_entity_count(scene->document) < SMALL_SCENE)
        return false;
    chb_nodes waiting = {0};
    for (uint64_t age = 1; age <= scene->change_count && age <= EDITOR_KEPT_CHANGES; age++) {
        const editor_change *change = &scene->changes[(scene->change_count - age) % EDITOR_KEPT_CHANGES];
        if (change->revision <= since) break;
        APPEND(arena, waiting, change->node);
    }
    FOR_EACH (i, waiting) {
        chb_node *node = waiting.items[i];
        if (chb_map_get_pointer(listed, node)) continue;
        const chb_branches children = chb_branch_of(node)->children;
        if (node == scene->camera || is_camera(node) || changed->count + children.count > MOST_REPLACED) return false;
        chb_map_set_pointer(arena, listed, node, node);
        APPEND(arena, *changed, node);
        FOR_EACH (j, children) APPEND(arena, waiting, chb_node_of(children.items[j]));
    }
    return true;
}

static void look_at_changes(survey *self, chb_nodes changed, const chb_map *listed, json_object *replaced) {
    FOR_EACH (i, changed) {
        chb_branch *branch = chb_branch_of(changed.items[i]);
        json_object_array_add(replaced, chb_id_to_json(branch->id));
        double scale = 1;
        uint32_t depth = 0;
        if (branch->parent && !chb_map_get_pointer(listed, branch->parent) && is_shown(branch->parent, &scale, &depth))
            look(self, branch, scale, depth);
    }
}

/* Where there are too many, an even share of them stands for all. */
static void paint_seen(survey *self, editor_frame *frame) {
    const uint32_t count = self->seen.count < MOST_SHOWN ? self->seen.count : MOST_SHOWN;
    sighting *seen = self->seen.items;
    for (uint32_t i = 0; i < count; i++) seen[i] = seen[(uint64_t)i * self->seen.count / count];
    if (count) qsort(seen, count, sizeof *seen, chb_branch_compare);
    json_object *depths = chb_json_add(frame->json, "depths", json_object_new_object());
    for (const sighting *each = seen; each < seen + count; each++) {
        if (each->depth)
            chb_json_add_integer(depths, chb_arena_format(frame->arena, "%" PRIu64, each->branch->id), each->depth);
        chb_node *node = chb_node_of(each->branch);
        editor_frame_add_entity(frame, each->is_drawn ? editor_stage_add(&self->stage, node).index : 0,
                                each->branch->id, json_object_get_string(chb_node_glance(node)->name), each->pixel.x,
                                each->pixel.y);
    }
    frame->omitted = self->seen.count - count + self->too_deep;
    editor_frame_paint(frame, self->stage.context->world);
}

static bool paint(chb_editor *editor, chb_request *request) {
    editor_scene *scene = editor_find_scene(editor, request, request->params);
    if (!scene) return false;
    if (!chb_json_get(request->params, "view")) return chb_request_refuse(request, "the request needs a \"view\"");
    chb_nodes changed = {0};
    chb_map listed = {0};
    editor_frame frame = {.arena = &request->arena, .folder = editor->folder, .json = request->result};
    frame.is_change =
        list_changed(scene, chb_request_count(request, "since", UINT32_MAX), &request->arena, &changed, &listed);
    if (!frame.is_change) find_camera(scene);
    survey self = {0};
    editor_stage_open(&self.stage, editor, scene, request);
    editor_frame_begin(&frame, self.stage.width, self.stage.height, scene->revision);
    const chb_branches roots = chb_document_root(scene->document)->children;
    if (frame.is_change)
        look_at_changes(&self, changed, &listed, chb_json_add_list(request->result, "replaces"));
    else
        FOR_EACH (i, roots) look(&self, roots.items[i], 1, 0);
    paint_seen(&self, &frame);
    editor_stage_close(&self.stage);
    return true;
}

static bool check_depth(chb_request *request, chb_node *node) {
    uint32_t depth = 0;
    for (const chb_branch *branch = chb_branch_of(node)->parent; branch->parent && depth <= DEEPEST;
         branch = branch->parent)
        depth++;
    return depth <= DEEPEST ||
           chb_request_refuse(request, "the viewport shows no entity with more than %d ancestors", DEEPEST);
}

static void add_real(json_object *object, const char *key, double number) {
    chb_json_add(object, key, json_object_new_double(isfinite(number) ? number : 0));
}

static bool focus(chb_editor *editor, chb_request *request) {
    editor_scene *scene = editor_find_scene(editor, request, request->params);
    if (!scene) return false;
    find_camera(scene);
    json_object *id = chb_json_get(request->params, "entity");
    chb_node *node = id ? editor_find_entity(scene, request, id) : scene->camera;
    if ((id && !node) || (node && !check_depth(request, node))) return false;
    chb_camera camera = {.height = CHB_SCALAR(20)};
    if (scene->camera) editor_read_camera(chb_node_glance(scene->camera), &camera);
    editor_stage stage;
    editor_stage_open(&stage, editor, scene, request);
    const editor_point middle =
        node ? editor_stage_flatten(&stage, editor_stage_world_position(&stage, node)) : (editor_point){0};
    editor_stage_close(&stage);
    add_real(request->result, "x", middle.x);
    add_real(request->result, "y", middle.y);
    add_real(request->result, "units", editor_real(camera.height));
    return true;
}

/* To the decimals that a pixel can tell apart. A coordinate that has not moved keeps all of its own. */
static json_object *tidy_position(chb_vector old, chb_vector moved, double zoom) {
    const double steps = pow(10, fmax(0, ceil(log10(zoom))));
    const chb_scalar before[] = {old.x, old.y, old.z}, after[] = {moved.x, moved.y, moved.z};
    json_object *list = json_object_new_array();
    for (size_t i = 0; i < CHB_COUNT(before); i++) {
        const double rounded = round(editor_real(after[i]) * steps) / steps + 0.0;
        const bool has_moved = fabs(editor_real(after[i]) - editor_real(before[i])) * steps > 0.5;
        json_object_array_add(list, has_moved ? chb_number_to_json(&chb_double_type, &rounded)
                                              : chb_number_to_json(chb_vector_type->fields[i].type, &before[i]));
    }
    return list;
}

static bool shift(editor_stage *stage, const editor_scene *scene, chb_node *node, editor_point pixels) {
    const scene_entity *entity = chb_node_glance(node);
    const bool is_on_hud = editor_measure(entity).is_on_hud;
    const editor_point by = is_on_hud ? pixels : (editor_point){pixels.x / stage->zoom, -pixels.y / stage->zoom};
    json_object *position =
        tidy_position(entity->position, editor_stage_shift(stage, node, by), is_on_hud ? 1 : stage->zoom);
    const bool ok = chb_document_set(scene->document, node, NULL, "position", position);
    json_object_put(position);
    return ok;
}

static bool place(chb_editor *editor, chb_request *request) {
    editor_scene *scene = editor_begin_edit(editor, request, request->params);
    chb_node *held = scene ? editor_find_entity(scene, request, chb_json_get(request->params, "entity")) : NULL;
    if (!held || !check_depth(request, held)) return false;
    const chb_nodes moved = editor_find_topmost(scene, request);
    if (!scene->camera_revision) find_camera(scene);
    editor_stage stage;
    editor_stage_open(&stage, editor, scene, request);
    const editor_point from = editor_stage_pixel(&stage, held, editor_measure(chb_node_glance(held)).is_on_hud);
    const editor_point by = {chb_request_number(request, "x") - from.x, chb_request_number(request, "y") - from.y};
    FOR_EACH (i, moved)
        if (!check_depth(request, moved.items[i]) || !shift(&stage, scene, moved.items[i], by)) break;
    editor_stage_close(&stage);
    editor_merge_steps(scene, request);
    return editor_end_edit(editor, request, scene);
}

/* How far clockwise the entity is seen to go when that angle of its rotation grows. */
static double measure_turn(editor_stage *stage, chb_node *node, const editor_point axes[3], uint32_t angle) {
    editor_point turned[3];
    editor_stage_axes(stage, node, angle, 30, turned);
    double turn = 0;
    for (uint32_t i = 0; i < 3; i++) turn += axes[i].x * turned[i].y - axes[i].y * turned[i].x;
    return turn;
}

static void describe_handles(editor_stage *stage, chb_node *node, json_object *result) {
    const scene_entity *entity = chb_node_glance(node);
    editor_point axes[3];
    editor_stage_axes(stage, node, 0, 0, axes);
    uint32_t best = 2;
    double turns[3];
    for (uint32_t i = 3; i--;)
        if (fabs(turns[i] = measure_turn(stage, node, axes, i)) > fabs(turns[best]) + 0.01) best = i;
    const chb_scalar angles[] = {entity->rotation.x, entity->rotation.y, entity->rotation.z},
                     scales[] = {entity->scale.x, entity->scale.y, entity->scale.z};
    const chb_type *scalar = chb_vector_type->fields[0].type;
    json_object *turn = chb_json_add(result, "turn", json_object_new_object()),
                *list = chb_json_add_list(result, "axes");
    chb_json_add_integer(turn, "axis", best);
    chb_json_add(turn, "degrees", chb_number_to_json(scalar, &angles[best]));
    chb_json_add_flag(turn, "isClockwise", turns[best] > 0);
    for (uint32_t i = 0; i < 3; i++) {
        json_object *axis = json_object_new_object();
        json_object_array_add(list, axis);
        add_real(axis, "x", axes[i].x);
        add_real(axis, "y", axes[i].y);
        chb_json_add(axis, "scale", chb_number_to_json(scalar, &scales[i]));
    }
}

static bool give_handles(chb_editor *editor, chb_request *request) {
    editor_scene *scene = editor_find_scene(editor, request, request->params);
    chb_node *node = scene ? editor_find_entity(scene, request, chb_json_get(request->params, "entity")) : NULL;
    if (!node || !check_depth(request, node)) return false;
    if (!scene->camera_revision) find_camera(scene);
    editor_stage stage;
    editor_stage_open(&stage, editor, scene, request);
    describe_handles(&stage, node, request->result);
    editor_stage_close(&stage);
    return true;
}

static bool give_font(chb_editor *editor, chb_request *request) {
    (void)editor;
    json_object *rows = chb_json_add_list(request->result, "rows");
    for (uint32_t y = 0; y < CHB_FONT_HEIGHT; y++) {
        char row[CHB_FONT_WIDTH + 1] = "";
        for (uint32_t x = 0; x < CHB_FONT_WIDTH; x++) row[x] = chb_font_has_dot(x, y) ? '#' : ' ';
        chb_json_append_text(rows, row);
    }
    return true;
}

const editor_method editor_view_methods[] = {{"view.paint", paint},    {"view.focus", focus},
                                             {"view.place", place},    {"view.handles", give_handles},
                                             {"view.font", give_font}, {0}};
