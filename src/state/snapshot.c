#include "state/snapshot.h"

#include "core/tasks/scheduler.h"
#include "state/numbers.h"
#include "support/map.h"

#include <cherub/cherub.h>
#include <cherub/frame.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Past it, an object is known by its number, so that a long chain does not give ever longer lines. */
enum { LONGEST_PATH = 100 };

typedef struct waiting_object {
    const chb_object *object;
    const char *path;
} waiting_object;

/* An object gets a number when it is first met, and waits its turn, so that nothing recurses through handles. */
typedef struct snapshot {
    chb_context *context;
    const char *prefix;
    chb_text *text, path;
    chb_arena arena;
    chb_map numbers;
    LIST(waiting_object) objects;
    uint32_t written_count;
} snapshot;

static void write_value(snapshot *self, const chb_type *type, const void *storage);

static void start_line(snapshot *self) {
    const char *const parts[] = {self->prefix, "  ", self->path.data, " = "};
    for (size_t i = 0; i < CHB_COUNT(parts); i++) chb_text_add(self->text, parts[i]);
}

static void write_line(snapshot *self, const char *value) {
    start_line(self);
    chb_text_add(self->text, value);
    chb_text_add(self->text, "\n");
}

static void cut_path(snapshot *self, size_t size) { self->path.data[self->path.size = size] = '\0'; }

static void set_path(snapshot *self, const char *path) {
    self->path.size = 0;
    chb_text_add(&self->path, path);
}

static const char *quote(snapshot *self, const chb_string *string) {
    json_object *json = json_object_new_string_len(chb_string_text(string), (int)chb_string_length(string));
    const char *text = json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE);
    text = chb_arena_text(&self->arena, text, strlen(text));
    json_object_put(json);
    return text;
}

static const char *describe_entity(snapshot *self, chb_entity entity) {
    chb_context *cx = self->context;
    if (!chb_entity_get_valid(cx, &entity)) return entity.index ? "a destroyed entity" : "no entity";
    chb_string name = chb_entity_get_name(cx, &entity);
    const char *quoted = quote(self, &name);
    chb_string_release(cx, &name);
    return chb_arena_format(&self->arena, "entity %s (id %" PRIu64 ")", quoted, chb_entity_get_id(cx, &entity));
}

/* The entity in whose lines the object is written, if there is one. */
static chb_entity owner_of(snapshot *self, const chb_object *object) {
    const chb_transform *transform = (const chb_transform *)object;
    if (object->type == &chb_transform_type && transform->entity_index)
        return chb_transform_get_entity(self->context, transform);
    const chb_behaviour *behaviour = (const chb_behaviour *)object;
    if (chb_type_is_a(object->type, &chb_behaviour_type) && behaviour->stage != CHB_BEHAVIOUR_LOOSE &&
        behaviour->stage != CHB_BEHAVIOUR_DESTROYED)
        return behaviour->entity;
    const chb_component *component = (const chb_component *)object;
    if (chb_type_is_a(object->type, &chb_component_type) && chb_entity_get_valid(self->context, &component->owner))
        return component->owner;
    return (chb_entity){0};
}

static uint32_t number_of(snapshot *self, const chb_object *object) {
    const uint32_t *known = chb_map_get_pointer(&self->numbers, object);
    if (known) return *known;
    const uint32_t number = self->objects.count + 1;
    const char *path = self->path.size > LONGEST_PATH ? chb_arena_format(&self->arena, "(object %" PRIu32 ")", number)
                                                      : chb_arena_text(&self->arena, self->path.data, self->path.size);
    APPEND(&self->arena, self->objects, (waiting_object){object, path});
    chb_map_set_pointer(&self->arena, &self->numbers, object, chb_arena_copy(&self->arena, &number, sizeof number));
    return number;
}

static void write_handle(snapshot *self, const chb_object *object) {
    start_line(self);
    const chb_entity owner = object ? owner_of(self, object) : (chb_entity){0};
    if (!object)
        chb_text_add(self->text, "null\n");
    else if (owner.index)
        chb_text_format(self->text, "%s of %s\n", object->type->name, describe_entity(self, owner));
    else
        chb_text_format(self->text, "%s (object %" PRIu32 ")\n", object->type->name, number_of(self, object));
}

static void write_member(snapshot *self, const char *name, const chb_type *type, const void *storage) {
    const size_t size = self->path.size;
    chb_text_add(&self->path, size ? "." : "");
    chb_text_add(&self->path, name);
    write_value(self, type, storage);
    cut_path(self, size);
}

/* Typed Lua adds fields and globals for what Lua's VM keeps in its tables, so the two have nothing to compare there. */
static bool is_declared(const chb_field *field) {
    const char *provider = field->owner ? field->owner->provider : "lua";
    return (field->metadata && field->metadata->location.file) || !(field->flags & CHB_PRIVATE) || !provider ||
           strcmp(provider, "lua") != 0;
}

static void write_fields(snapshot *self, const chb_type *type, const void *storage) {
    if (type == &chb_behaviour_type) return;
    if (type->parent) write_fields(self, type->parent, storage);
    for (const chb_field *field = type->fields; field && field < type->fields + type->field_count; field++)
        if (is_declared(field)) write_member(self, field->name, field->type, (const char *)storage + field->offset);
}

static void write_value(snapshot *self, const chb_type *type, const void *storage) {
    if (chb_type_is_numeric(type)) {
        write_line(self, chb_number_to_text(type, storage).text);
    } else if (chb_type_is_object(type)) {
        write_handle(self, *(chb_object *const *)storage);
    } else if (type == &chb_string_type) {
        write_line(self, quote(self, storage));
    } else if (type == &chb_entity_type) {
        write_line(self, describe_entity(self, *(const chb_entity *)storage));
    } else if (type->instance_of == &chb_weakref_type || type->instance_of == &chb_const_weakref_type) {
        const chb_weak_cell *cell = ((const chb_weakref *)storage)->cell;
        write_handle(self, cell ? cell->target : NULL);
    } else if (type == &chb_dictionary_value_type) {
        const chb_dictionary_value *value = storage;
        if (value->type)
            write_value(self, value->type, chb_dictionary_value_storage(value));
        else
            write_line(self, "nothing");
    } else {
        write_fields(self, type, storage);
    }
}

static void write_array(snapshot *self, const chb_array *array) {
    const chb_type *type = array->object.type;
    const uint64_t length = array->length;
    write_member(self, "length()", &chb_uint64_type, &length);
    const size_t size = self->path.size;
    for (size_t i = 0; i < length; i++) {
        chb_text_format(&self->path, "[%zu]", i);
        write_value(self, type->element, (const char *)array->items + i * type->element_size);
        cut_path(self, size);
    }
}

static void write_dictionary(snapshot *self, const chb_object *dictionary) {
    const uint32_t count = chb_dictionary_size(dictionary);
    write_member(self, "getSize()", &chb_uint32_type, &count);
    const size_t size = self->path.size;
    const chb_dictionary_entry *entry;
    for (uint32_t position = 0; (entry = chb_dictionary_next(dictionary, &position));) {
        chb_text_format(&self->path, "[%s]", quote(self, &entry->key));
        write_value(self, &chb_dictionary_value_type, &entry->value);
        cut_path(self, size);
    }
}

/* What stands for a closure of Lua's depends on how that runs. */
static void write_delegate(snapshot *self, const chb_delegate *delegate) {
    const chb_metadata *metadata = delegate->function->metadata;
    const char *ending = metadata && metadata->location.file ? strrchr(metadata->location.file, '.') : NULL;
    const bool is_lua = ending && strcmp(ending, ".lua") == 0;
    write_line(self, is_lua ? "a Lua function" : delegate->function->name);
    if (!is_lua) write_member(self, "this", &chb_object_type, &delegate->target);
}

/* Lua's VM and typed Lua keep a wait in different forms. The VM's frames have no metadata. */
static bool waits_in_lua(const chb_object *frame) {
    for (; frame && frame->type->parent == &chb_frame_type; frame = ((const chb_frame *)frame)->inner) {
        const chb_metadata *metadata = frame->type->metadata;
        const char *ending = metadata && metadata->location.file ? strrchr(metadata->location.file, '.') : NULL;
        if (!metadata || (ending && strcmp(ending, ".lua") == 0)) return true;
    }
    return false;
}

static void write_task(snapshot *self, const chb_task *task) {
    chb_task shown = *task;
    if (waits_in_lua(task->frames)) shown.frames = NULL;
    write_fields(self, &chb_task_type, &shown);
}

static void write_contents(snapshot *self, const chb_object *object) {
    switch (object->type->kind) {
    case CHB_KIND_ARRAY: write_array(self, (const chb_array *)object); break;
    case CHB_KIND_DICTIONARY: write_dictionary(self, object); break;
    case CHB_KIND_DELEGATE: write_delegate(self, (const chb_delegate *)object); break;
    default:
        if (object->type == &chb_task_type)
            write_task(self, (const chb_task *)object);
        else
            write_fields(self, object->type, object);
    }
}

static void write_waiting_objects(snapshot *self) {
    while (self->written_count < self->objects.count) {
        const waiting_object next = self->objects.items[self->written_count++];
        set_path(self, next.path);
        write_contents(self, next.object);
    }
    set_path(self, "");
}

static void write_entity(snapshot *self, chb_entity entity) {
    chb_context *cx = self->context;
    chb_text_format(self->text, "%s%s\n", self->prefix, describe_entity(self, entity));
    const chb_entity parent = chb_entity_get_parent(cx, &entity);
    const bool is_switched_on = chb_entity_get_active_self(cx, &entity);
    const chb_transform *transform = chb_entity_get_transform(cx, &entity);
    write_member(self, "parent", &chb_entity_type, &parent);
    write_member(self, "active", &chb_bool_type, &is_switched_on);
    write_member(self, "position", chb_vector_type, &transform->position);
    write_member(self, "rotation", chb_vector_type, &transform->rotation);
    write_member(self, "scale", chb_vector_type, &transform->scale);
    const bool wants_tick = chb_entity_get_wants_tick(cx, &entity);
    write_member(self, "wantsTick", &chb_bool_type, &wants_tick);
    const chb_component *component = chb_entity_find_component(cx, &entity, &chb_component_type);
    for (; component; component = component->next) {
        set_path(self, component->base.object.type->name);
        write_line(self, "present");
        write_contents(self, &component->base.object);
        write_waiting_objects(self);
    }
    const chb_behaviour *behaviour = chb_entity_find_behaviour(cx, &entity, &chb_behaviour_type);
    for (; behaviour; behaviour = behaviour->next) {
        set_path(self, behaviour->base.object.type->name);
        write_line(self, behaviour->stage == CHB_BEHAVIOUR_ENABLED ? "enabled" : "disabled");
        write_member(self, "wantsTick", &chb_bool_type, &(bool){chb_behaviour_get_wants_tick(behaviour)});
        write_contents(self, &behaviour->base.object);
        write_waiting_objects(self);
    }
}

static void write_globals(snapshot *self, const chb_module *module) {
    const char *globals = (const char *)chb_module_globals(self->context, module);
    for (uint32_t i = 0; globals && i < module->global_count; i++)
        if (is_declared(&module->globals[i]))
            write_member(self, module->globals[i].name, module->globals[i].type, globals + module->globals[i].offset);
    write_waiting_objects(self);
}

typedef struct task_list {
    chb_arena *arena;
    LIST(const chb_task *) tasks;
} task_list;

static void list_task(void *user, chb_task *task) {
    task_list *list = user;
    if (task->turn) APPEND(list->arena, list->tasks, task);
}

static int compare_turns(const void *left, const void *right) {
    const chb_task *a = *(const chb_task *const *)left, *b = *(const chb_task *const *)right;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

/* In the order of their turns, and then the tweens and timelines, which take none. */
static void write_tasks(snapshot *self) {
    chb_scheduler *scheduler = self->context->scheduler;
    task_list list = {.arena = &self->arena};
    chb_tasks_visit(self->context, list_task, &list);
    if (list.tasks.count) qsort(list.tasks.items, list.tasks.count, sizeof(chb_task *), compare_turns);
    for (task_link *link = scheduler ? scheduler->tweens.next : NULL; link && link != &scheduler->tweens;
         link = link->next)
        APPEND(&self->arena, list.tasks, TASK_OF(link, in_queue));
    chb_text_format(self->text, "%stasks\n", self->prefix);
    write_member(self, "count", &chb_uint32_type, &list.tasks.count);
    FOR_EACH (i, list.tasks) {
        write_member(self, chb_arena_format(&self->arena, "task[%u]", i), &chb_task_type, &list.tasks.items[i]);
        write_waiting_objects(self);
    }
}

void chb_snapshot_write(chb_context *cx, const chb_module *const *modules, uint32_t module_count, const char *prefix,
                        chb_text *text) {
    snapshot self = {.context = cx, .prefix = prefix, .text = text};
    self.path.arena = &self.arena;
    set_path(&self, "");
    CHB_EACH_ENTITY (entity, cx->world) write_entity(&self, entity);
    chb_text_format(text, "%sglobals\n", prefix);
    write_member(&self, "clock", &chb_clock_type, chb_world_clock(cx->world));
    for (uint32_t i = 0; i < module_count; i++) write_globals(&self, modules[i]);
    write_tasks(&self);
    chb_arena_free(&self.arena);
}
