/* A button that is pressed outside play. The scene is captured before and after it, and the differences are the edit.
 */
#include "editor/game_entities.h"
#include "editor/own_fields.h"
#include "state/json_build.h"
#include "state/scene.h"

typedef struct comparison {
    json_object *changes, *entity;
    uint32_t part_index;
    bool has_other_shape;
} comparison;

static json_object *add_change(const comparison *self, const char *field, json_object *value) {
    json_object *change = json_object_new_object();
    json_object_array_add(self->changes, change);
    chb_json_add(change, "entity", json_object_get(chb_json_get(self->entity, "id")));
    chb_json_add_text(change, "field", field);
    chb_json_add(change, "value", json_object_get(value));
    return change;
}

/* Of two lists whose items must have the same `key`, in the same order. */
static void compare_lists(comparison *self, json_object *before, json_object *after, const char *key,
                          void (*compare)(comparison *, json_object *, json_object *)) {
    self->has_other_shape |= chb_json_length(before) != chb_json_length(after);
    for (uint32_t i = 0; !self->has_other_shape && i < chb_json_length(before); i++) {
        json_object *old = json_object_array_get_idx(before, i), *now = json_object_array_get_idx(after, i);
        self->has_other_shape = !json_object_equal(chb_json_get(old, key), chb_json_get(now, key));
        compare(self, old, now);
    }
}

static void compare_field(comparison *self, json_object *old, json_object *now) {
    json_object *value = chb_json_get(now, "value");
    if (!json_object_equal(chb_json_get(old, "value"), value))
        chb_json_add_integer(add_change(self, chb_json_text(now, "name"), value), "part", self->part_index);
}

static void compare_part(comparison *self, json_object *old, json_object *now) {
    compare_lists(self, chb_json_get(old, "fields"), chb_json_get(now, "fields"), "name", compare_field);
    self->part_index++;
}

static void compare_entity(comparison *self, json_object *old, json_object *now) {
    self->entity = now;
    self->part_index = 0;
    for (uint32_t i = 0; i <= EDITOR_OWN_FIELD_COUNT; i++) {
        const char *key = i < EDITOR_OWN_FIELD_COUNT ? editor_own_field(i).name : "parent";
        if (!json_object_equal(chb_json_get(old, key), chb_json_get(now, key)))
            add_change(self, key, chb_json_get(now, key));
    }
    compare_lists(self, chb_json_get(old, "behaviours"), chb_json_get(now, "behaviours"), "name", compare_part);
    compare_lists(self, chb_json_get(old, "components"), chb_json_get(now, "components"), "name", compare_part);
}

void editor_run_errand(chb_context *cx, const chb_registry *registry, const char *folder, chb_request *request) {
    chb_diagnostics quiet = {.callback = chb_ignore_diagnostic};
    json_object *before = chb_scene_capture(cx, registry, NULL, &quiet);
    editor_serve_entities(cx, registry, folder, request);
    json_object *after = chb_scene_capture(cx, registry, NULL, &quiet);
    comparison self = {.changes = chb_json_add_list(request->result, "changes")};
    compare_lists(&self, chb_json_get(before, "entities"), chb_json_get(after, "entities"), "id", compare_entity);
    if (self.has_other_shape)
        chb_request_refuse(request, "outside play a button may change values, but not add or remove entities or their "
                                    "behaviours, so the scene is as it was");
    json_object_put(before);
    json_object_put(after);
}
