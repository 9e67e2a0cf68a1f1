/* The only two ways in which an orphan leaves a scene. */
#include "authoring/conversion.h"
#include "authoring/instances.h"

#include <string.h>

typedef struct sweep {
    chb_document *document;
    chb_orphans which;
    const char *heir;
    uint32_t count;
    /* What is being looked at. */
    chb_node *node;
    uint32_t index;
    const scene_behaviour *behaviour;
} sweep;

static bool selects_behaviour(const sweep *self) {
    const char *name = self->which.behaviour;
    if (!name || chb_behaviour_is_named(self->node->plan, self->index, name)) return true;
    const chb_type *type = self->behaviour->type;
    const chb_type *selected = type ? chb_find_saved_type(self->document->scene->registry, name) : NULL;
    return selected && chb_type_is_a(type, selected);
}

static bool sweep_behaviours(sweep *self, void (*visit)(sweep *)) {
    chb_document *document = self->document;
    chb_node *only = self->which.entity;
    for (self->node = only ? only : chb_document_next(document, NULL); self->node;
         self->node = only ? NULL : chb_document_next(document, self->node)) {
        const scene_entity *entity = chb_node_require(document, self->node);
        if (!entity) return false;
        for (self->index = 0; self->index < scene_part_count(entity); self->index++) {
            self->behaviour = &entity->behaviours[self->index];
            if (selects_behaviour(self)) visit(self);
        }
    }
    return chb_edit_settle(document);
}

/* A dangling reference is no orphan, so it must be named. */
static bool selects_value(const sweep *self, const scene_field *given) {
    if (given->standing == CHB_BOUND) return false;
    const char *name = self->which.field;
    if (!name) return !chb_standing_is_bad_reference(given->standing);
    return !strcmp(name, chb_json_text(given->json, "name")) || (given->field && !strcmp(name, given->field->name));
}

static void tell(const sweep *self, chb_severity severity, const scene_field *given, const char *message) {
    chb_document *document = self->document;
    chb_diagnose(document->diagnostics, severity, (chb_location){.file = document->path}, "%s, behaviour %s%s%s: %s",
                 chb_node_describe(document, self->node), chb_json_text(self->behaviour->json, "name"),
                 given ? ", field " : "", given ? chb_json_text(given->json, "name") : "", message);
}

static json_object *draft_fields(const sweep *self) {
    return chb_draft_fields(chb_edit_draft(self->document, self->node), self->index);
}

/* A nested object that has lost a member keeps its others. */
static bool prune(chb_codec *codec, const scene_field *given, json_object *entry) {
    if (given->standing != CHB_UNFIT) return false;
    codec->saved_ids = json_object_object_get(entry, "ids");
    codec->drops_unknown_members = true;
    const chb_field *field = given->field;
    const bool fits = chb_value_read(codec, field->type, field->flags, json_object_object_get(entry, "value"), NULL);
    codec->drops_unknown_members = false;
    codec->saved_ids = NULL;
    return fits;
}

static void discard_values(sweep *self) {
    chb_arena *scratch = &self->document->scratch;
    json_object *fields = NULL;
    for (uint32_t i = 0, removed = 0; i < self->behaviour->field_count; i++) {
        const scene_field *given = &self->behaviour->fields[i];
        if (!selects_value(self, given)) continue;
        if (!fields) fields = draft_fields(self);
        self->count++;
        if (prune(&self->document->scene->checker, given, json_object_array_get_idx(fields, i - removed))) {
            tell(self, CHB_SEVERITY_NOTE, given, "discards the members that no longer exist");
            continue;
        }
        tell(self, CHB_SEVERITY_NOTE, given,
             chb_arena_format(scratch, "discards %s", chb_json_quote(scratch, given->value)));
        json_object_array_del_idx(fields, i - removed++, 1);
    }
}

bool chb_document_discard(chb_document *document, chb_orphans which, uint32_t *count) {
    sweep self = {.document = document, .which = which};
    if (!sweep_behaviours(&self, discard_values) || !chb_edit_discard_parts(document, which, &self.count))
        return chb_edit_cancel(document);
    *count += self.count;
    return chb_edit_commit(document, "Discard");
}

static void migrate_class(sweep *self) {
    chb_scene *scene = self->document->scene;
    if (self->behaviour->type || !scene->registry) return;
    const chb_type *type = self->heir ? chb_find_saved_type(scene->registry, self->heir) : self->behaviour->namesake;
    if (self->heir && !type)
        tell(self, CHB_SEVERITY_ERROR, NULL,
             chb_arena_format(&self->document->scratch, "there is no class named '%s'", self->heir));
    if (!type) return;
    if (!chb_check_attachable(&scene->checker, type, self->index >= self->node->plan->behaviour_count)) {
        tell(self, CHB_SEVERITY_ERROR, NULL, scene->checker.problem);
        return;
    }
    self->count++;
    tell(self, CHB_SEVERITY_NOTE, NULL, chb_arena_format(&self->document->scratch, "goes to the class %s", type->name));
    uint32_t index = self->index;
    json_object *list = chb_draft_list(chb_edit_draft(self->document, self->node), &index);
    chb_stamp_class(json_object_array_get_idx(list, index), type);
}

/* The orphans that this edit has already moved count too. */
static bool is_taken(const sweep *self, const chb_field *field, const chb_field *const *heirs) {
    for (uint32_t i = 0; i < self->behaviour->field_count; i++) {
        const scene_field *given = &self->behaviour->fields[i];
        if (heirs[i] == field || (given->field == field && given->standing == CHB_BOUND && given->has_value))
            return true;
    }
    return false;
}

static const chb_field *migrate_value(sweep *self, uint32_t index, const chb_field *const *heirs) {
    const scene_field *given = &self->behaviour->fields[index];
    chb_arena *scratch = &self->document->scratch;
    chb_codec *codec = &self->document->scene->checker;
    const chb_type *type = self->behaviour->type;
    const char *heir = self->which.field ? self->heir : NULL;
    const chb_field *field = heir ? chb_find_saved_field(codec->registry, type, heir) : given->field;
    if (heir && !(field && chb_field_is_saved(field))) {
        tell(self, CHB_SEVERITY_ERROR, given,
             chb_arena_format(scratch, "%s has no saved field '%s'", type->name, heir));
        return NULL;
    }
    json_object *value = NULL;
    codec->saved_ids = json_object_object_get(given->json, "ids");
    const char *obstacle = !field                         ? "no field is named to take it"
                           : is_taken(self, field, heirs) ? "the field has another value"
                           : !chb_value_convert(codec, field->type, field->flags, given->value, &value)
                               ? "it does not convert without loss"
                               : NULL;
    codec->saved_ids = NULL;
    if (obstacle) {
        tell(self, CHB_SEVERITY_WARNING, given, chb_arena_format(scratch, "stays an orphan: %s", obstacle));
        return NULL;
    }
    self->count++;
    tell(self, CHB_SEVERITY_NOTE, given,
         chb_arena_format(scratch, "%s goes to the field %s, as %s", chb_json_quote(scratch, given->value), field->name,
                          chb_json_quote(scratch, value)));
    json_object *entry = json_object_array_get_idx(draft_fields(self), index);
    json_object_object_add(entry, "value", value);
    chb_stamp_field(entry, field);
    return field;
}

static void migrate_values(sweep *self) {
    const chb_field **heirs = NEW_ARRAY(&self->document->scratch, const chb_field *, self->behaviour->field_count);
    for (uint32_t i = 0; i < self->behaviour->field_count; i++)
        if (selects_value(self, &self->behaviour->fields[i])) heirs[i] = migrate_value(self, i, heirs);
}

bool chb_document_migrate(chb_document *document, chb_orphans which, const char *heir, uint32_t *count) {
    if (heir && !which.behaviour && !which.field)
        return REFUSE(document, "name the class or field that goes to '%s'", heir);
    sweep self = {.document = document, .which = which, .heir = heir};
    const uint32_t errors_before = document->diagnostics->error_count;
    const bool has_classes =
        chb_edit_migrate_parts(document, which, &self.count) && (which.field || sweep_behaviours(&self, migrate_class));
    if (heir && !which.field) self.which.behaviour = heir;
    if (!has_classes || !sweep_behaviours(&self, migrate_values) || document->diagnostics->error_count != errors_before)
        return chb_edit_cancel(document);
    *count += self.count;
    return chb_edit_commit(document, "Migrate");
}
