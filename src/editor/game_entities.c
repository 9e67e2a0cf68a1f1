#include "editor/game_entities.h"

#include "editor/frame.h"
#include "editor/own_fields.h"
#include "inspector/live.h"
#include "inspector/outline.h"
#include "state/json_build.h"
#include "state/scene_plan.h"
#include "world/state.h"
#include "world/tools.h"

#include <stdlib.h>
#include <string.h>

typedef struct visit {
    chb_live live;
    chb_world *world;
    chb_request *request;
    const char *folder;
    chb_map by_id; /* to the entities' indexes, once a second search shows that there may be many */
    uint32_t search_count;
    chb_branch *branches; /* by the entities' indexes; the first is the root */
} visit;

typedef LIST(chb_object *) part_list;

/* Zero for none. */
static uint32_t find_index(visit *self, uint64_t id) {
    enum { MOST_SCANS = 8 };
    const world_record *records = self->world->records;
    if (self->search_count++ == MOST_SCANS)
        for (uint32_t i = 1; i < self->world->record_count; i++)
            if (records[i].transform)
                chb_map_set(&self->request->arena, &self->by_id, &records[i].id, sizeof id,
                            chb_arena_copy(&self->request->arena, &i, sizeof i));
    const uint32_t *known = chb_map_get(&self->by_id, &id, sizeof id);
    if (self->search_count > MOST_SCANS) return known ? *known : 0;
    for (uint32_t i = 1; i < self->world->record_count; i++)
        if (records[i].transform && records[i].id == id) return i;
    return 0;
}

static uint32_t find_named(visit *self, json_object *json) {
    uint64_t id;
    return chb_id_from_json(json, &id) ? find_index(self, id) : 0;
}

/* In a scene's order: the behaviours, and then the components. */
static part_list parts_of(const visit *self, uint32_t index, chb_arena *arena) {
    const world_record *record = &self->world->records[index];
    part_list parts = {0};
    for (chb_behaviour *each = record->first_behaviour; each; each = each->next)
        APPEND(arena, parts, &each->base.object);
    for (chb_component *each = record->first_component; each; each = each->next)
        APPEND(arena, parts, &each->base.object);
    return parts;
}

static bool may_refer(const visit *self, uint32_t index, const chb_type *type, chb_arena *arena) {
    const part_list parts = parts_of(self, index, arena);
    FOR_EACH (i, parts)
        if (chb_type_is_a(parts.items[i]->type, type)) return true;
    return type == &chb_entity_type || type == &chb_transform_type;
}

static bool parse_reference(chb_codec *codec, const chb_type *type, json_object *json, uint32_t *number) {
    visit *self = codec->references.user;
    if (!json) return true;
    if (!(*number = find_named(self, json))) return chb_codec_expected(codec, "the id of an entity, or null", json);
    const chb_type *required = chb_field_requirement(codec->registry, codec->field);
    if (required && may_refer(self, *number, type, &codec->arena)) type = required;
    return may_refer(self, *number, type, &codec->arena) ||
           chb_codec_refuse(codec, "that entity has no %s", type->name);
}

static void resolve(void *user, const chb_type *type, uint32_t number, void *storage) {
    const visit *self = user;
    chb_world_store_reference(self->live.context, number ? chb_world_entity_at(self->world, number) : (chb_entity){0},
                              type, storage);
}

static const char *name_at(const visit *self, uint32_t index) {
    return chb_string_text(&self->world->records[index].name);
}

static chb_branch *find_branch(void *user, uint64_t id) {
    const uint32_t index = find_index(user, id);
    return index ? &((visit *)user)->branches[index] : NULL;
}

static void summarise(void *user, chb_branch *branch, const chb_type *accepts, chb_arena *arena, chb_summary *summary) {
    const visit *self = user;
    const uint32_t index = (uint32_t)(branch - self->branches);
    *summary = (chb_summary){.name = name_at(self, index),
                             .is_active = self->world->records[index].is_switched_on,
                             .is_accepted = accepts && may_refer(self, index, accepts, arena)};
    const part_list parts = parts_of(self, index, arena);
    FOR_EACH (i, parts) APPEND(arena, summary->classes, parts.items[i]->type->name);
}

static void list_rows(visit *self) {
    chb_arena *arena = &self->request->arena;
    self->branches = NEW_ARRAY(arena, chb_branch, self->world->record_count + 1);
    uint32_t rank = 0;
    CHB_EACH_ENTITY (entity, self->world) {
        const world_record *record = &self->world->records[entity.index];
        self->branches[entity.index].id = record->id;
        chb_branch_move(arena, &self->branches[entity.index], &self->branches[record->parent], ++rank);
    }
    chb_outline_serve(&(chb_outline){self->branches, self->live.registry, find_branch, summarise, self}, self->request);
}

static json_object *name_entity(void *user, uint64_t id) {
    const uint32_t index = find_index(user, id);
    return index ? json_object_new_string(name_at(user, index)) : NULL;
}

/* The name is lent. */
static editor_own_values own_values(const visit *self, uint32_t index) {
    const world_record *record = &self->world->records[index];
    const chb_transform *transform = record->transform;
    return (editor_own_values){record->name, record->is_switched_on, transform->position, transform->rotation,
                               transform->scale};
}

/* As a scene's: the class, and which of those of that class it is. */
static const char *key_of(chb_arena *arena, part_list parts, uint32_t index) {
    uint32_t place = 0;
    for (uint32_t i = 0; i <= index; i++) place += parts.items[i]->type == parts.items[index]->type;
    return chb_arena_format(arena, "%s#%u", parts.items[index]->type->name, place);
}

static json_object *inspect(visit *self, uint32_t index) {
    chb_sheet sheet = {.registry = self->live.registry,
                       .is_reference = chb_scene_covers,
                       .name_entity = name_entity,
                       .user = self,
                       .folder = self->folder};
    chb_sheet_begin(&sheet, self->world->records[index].id, name_at(self, index));
    const editor_own_values own = own_values(self, index);
    for (uint32_t i = 0; i < EDITOR_OWN_FIELD_COUNT; i++) {
        const chb_field field = editor_own_field(i);
        chb_live_add_field(&self->live, &sheet, sheet.fields, &field, (const char *)&own + field.offset);
    }
    const part_list parts = parts_of(self, index, &sheet.arena);
    FOR_EACH (i, parts)
        chb_live_add_part(&self->live, &sheet, key_of(&sheet.arena, parts, i), parts.items[i],
                          chb_type_is_a(parts.items[i]->type, &chb_component_type));
    return chb_sheet_end(&sheet);
}

static void set_own_field(visit *self, uint32_t index, const char *name) {
    chb_context *cx = self->live.context;
    uint32_t which = 0;
    while (which < EDITOR_OWN_FIELD_COUNT && strcmp(editor_own_field(which).name, name) != 0) which++;
    if (which == EDITOR_OWN_FIELD_COUNT) {
        chb_request_refuse(self->request, "an entity has no '%s'", name);
        return;
    }
    const chb_field field = editor_own_field(which);
    const chb_entity entity = chb_world_entity_at(self->world, index);
    editor_own_values own = own_values(self, index);
    chb_string_retain(&own.name);
    if (chb_live_set(&self->live, self->request, &field, &own)) {
        chb_transform *transform = self->world->records[index].transform;
        transform->position = own.position;
        transform->rotation = own.rotation;
        if (field.offset == offsetof(editor_own_values, scale)) chb_transform_set_scale(cx, transform, own.scale);
        if (field.type == &chb_string_type) chb_entity_set_name(cx, &entity, &own.name);
        if (field.type == &chb_bool_type) chb_entity_set_active(cx, &entity, own.active);
    }
    chb_string_release(cx, &own.name);
    chb_live_settle(&self->live, self->request);
}

/* A scene may leave out a class's namespace. */
static bool is_key_of(const char *key, const char *full) {
    const size_t length = strlen(key), skipped = strlen(full) - length;
    return length <= strlen(full) && !strcmp(full + skipped, key) && (!skipped || full[skipped - 1] == ':');
}

static void change(visit *self, uint32_t index) {
    chb_request *request = self->request;
    const char *key = chb_json_text(request->params, "part"), *field = chb_json_text(request->params, "field");
    if (!key) {
        set_own_field(self, index, field ? field : "");
        return;
    }
    const part_list parts = parts_of(self, index, &request->arena);
    uint32_t which = 0;
    while (which < parts.count && !is_key_of(key, key_of(&request->arena, parts, which))) which++;
    if (which < parts.count)
        chb_live_change(&self->live, request, parts.items[which]);
    else
        chb_request_refuse(request, "the entity has no '%s'", key);
}

static void introduce(editor_frame *frame, chb_world *world, uint32_t index, chb_point near) {
    const world_record *record = &world->records[index];
    editor_frame_add_entity(frame, index, record->id, chb_string_text(&record->name), (double)near.x / CHB_SUBPIXELS,
                            (double)near.y / CHB_SUBPIXELS);
}

static void paint(const visit *self) {
    editor_frame frame = {
        .arena = &self->request->arena, .folder = self->folder, .json = self->request->result, .introduce = introduce};
    editor_frame_begin(&frame, self->world->drawing.width, self->world->drawing.height, 0);
    editor_frame_paint(&frame, self->world);
}

void editor_serve_entities(chb_context *cx, const chb_registry *registry, const char *folder, chb_request *request) {
    visit self = {
        .live = {cx, registry, {chb_scene_covers, parse_reference, chb_scene_write_reference, &self}, resolve},
        .world = cx->world,
        .request = request,
        .folder = folder};
    json_object *id = chb_json_get(request->params, "entity");
    const uint32_t index = id ? find_named(&self, id) : 0;
    if (chb_request_is(request, "hierarchy.rows"))
        list_rows(&self);
    else if (cx->failed)
        chb_request_refuse(request, "the debugger has stopped at an exception");
    else if (chb_request_is(request, "view.paint"))
        paint(&self);
    else if (chb_request_is(request, "entity.inspect"))
        chb_request_give(request, index ? inspect(&self, index) : NULL);
    else if (!chb_live_is_change(request))
        chb_request_refuse(request, "that cannot be done while the game is playing");
    else if (cx->call_depth)
        chb_request_refuse(request, "nothing can be changed while the debugger has stopped a script");
    else if (index)
        change(&self, index);
    else
        chb_request_refuse(request, "the entity has been destroyed");
}
