/* Fields by their paths. The host never gets an address, so nothing that it holds can dangle. */
#include "core/engine_state.h"
#include "runtime/internal.h"

#include <cherub/array.h>

typedef struct place {
    const chb_type *type;
    const chb_field *field;
    uint32_t flags;
    void *storage;
    chb_object *root; /* the storage of the instance itself */
} place;

typedef struct walk {
    chb_engine *engine;
    const char *path, *at;
    place *place;
} walk;

static chb_object *object_at(const place *at) {
    return chb_type_is_object(at->type) ? *(chb_object **)at->storage : NULL;
}

static const chb_type *real_type(const place *at) { return object_at(at) ? object_at(at)->type : at->type; }

static bool is_constant(const place *at) { return at->flags & CHB_CONST && !(at->flags & CHB_HANDLE); }

static chb_status refuse(const walk *self, const char *reason) {
    return chb_engine_fail(self->engine, CHB_ERROR_NOT_FOUND, "cannot reach '%s': %s", self->path, reason);
}

static chb_span read_name(walk *self) {
    chb_span name = {self->at, 0};
    for (; *self->at && *self->at != '.' && *self->at != '[' && *self->at != '/'; self->at++) name.size++;
    return name;
}

static const chb_field *find_among(chb_span name, const chb_field *fields, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (chb_span_is(name, fields[i].name)) return &fields[i];
    return NULL;
}

static const chb_field *find_global(chb_engine *engine, chb_loaded_module *loaded, chb_span name) {
    const uint32_t count = loaded->module->global_count;
    const chb_registry *registry = count > CHB_SHORT_LIST ? chb_engine_module_registry(engine, loaded) : NULL;
    return registry ? chb_registry_own_field(registry, NULL, name) : find_among(name, loaded->module->globals, count);
}

/* The registry lacks the types that no module lists. */
static const chb_field *find_field(chb_engine *engine, const chb_type *owner, chb_span name) {
    const chb_registry *registry = owner->field_count > CHB_SHORT_LIST ? chb_engine_registry(engine) : NULL;
    const chb_field *field = registry ? chb_registry_own_field(registry, owner, name) : NULL;
    return field ? field : find_among(name, owner->fields, owner->field_count);
}

static void move_to(place *at, const chb_type *type, uint32_t flags, const chb_field *field, void *storage) {
    const uint32_t inherited = flags & CHB_HANDLE ? 0 : at->flags & CHB_CONST;
    if (field && !field->owner && chb_field_is_constant(field)) flags |= CHB_CONST;
    *at = (place){type, field, flags | inherited, storage, at->root};
}

static void step_into_field(place *at, const chb_field *field) {
    char *holder = object_at(at) ? (char *)object_at(at) : at->storage;
    move_to(at, field->type, field->flags, field, holder + field->offset);
}

/* A type that only names an object of the host's has the fields of that object. */
static chb_status find_host_object(chb_engine *engine, place *at) {
    const chb_type *type = real_type(at);
    if (!type->resolve) return CHB_OK;
    if (engine->context->failed) return CHB_ERROR_EXCEPTION;
    const chb_slot self = chb_argument_of(&type->resolve->parameters[0], type, at->storage);
    chb_slot found;
    if (!chb_call(engine->context, type->resolve, &self, &found)) return chb_engine_settle(engine);
    *at = (place){type->resolve->result.type, at->field, 0, found.address, at->root};
    return CHB_OK;
}

static chb_status step_to_global(walk *self) {
    chb_span module = {0}, name = read_name(self);
    if (*self->at == '/') {
        self->at++;
        module = name;
        name = read_name(self);
    }
    for (chb_loaded_module *loaded = self->engine->latest; loaded; loaded = loaded->earlier) {
        if (loaded->is_hidden || (module.text && !chb_span_is(module, loaded->module->name))) continue;
        const chb_field *global = find_global(self->engine, loaded, name);
        if (!global) continue;
        char *globals = (char *)chb_module_globals(self->engine->context, loaded->module);
        move_to(self->place, global->type, global->flags, global, globals + global->offset);
        return CHB_OK;
    }
    return refuse(self, "the instance is null, and there is no such global");
}

static chb_status step_to_field(walk *self) {
    const chb_status status = find_host_object(self->engine, self->place);
    if (status != CHB_OK) return status;
    const chb_span name = read_name(self);
    for (const chb_type *owner = real_type(self->place); owner; owner = owner->parent) {
        const chb_field *field = find_field(self->engine, owner, name);
        if (!field) continue;
        step_into_field(self->place, field);
        return CHB_OK;
    }
    return chb_engine_fail(self->engine, CHB_ERROR_NOT_FOUND, "cannot reach '%s': '%s' has no field '%.*s'", self->path,
                           real_type(self->place)->name, (int)name.size, name.text);
}

static chb_status step_to_element(walk *self) {
    const chb_type *type = real_type(self->place);
    if (type->kind != CHB_KIND_ARRAY) return refuse(self, "only an array has elements");
    const char *digits = ++self->at;
    uint64_t index = 0;
    for (; *self->at >= '0' && *self->at <= '9'; self->at++)
        if (index <= UINT32_MAX) index = index * 10 + (uint64_t)(*self->at - '0');
    if (self->at == digits || *self->at != ']') return refuse(self, "an index is a whole number in brackets");
    self->at++;
    const chb_array *array = (chb_array *)object_at(self->place);
    if (index >= array->length) return refuse(self, "the index is past the end of the array");
    move_to(self->place, type->element, type->element_flags, NULL, (char *)array->items + index * type->element_size);
    return CHB_OK;
}

static chb_status reach(chb_engine *engine, chb_instance instance, const char *path, place *at) {
    if (!path) path = "";
    walk self = {engine, path, path, at};
    *at = (place){.type = &chb_object_type, .storage = &at->root, .root = chb_engine_object(engine, instance)};
    if (!at->root && !(chb_instance_is_null(instance) && *path)) return chb_engine_stale(engine);
    if (at->root) at->type = at->root->type;
    chb_status status = at->root ? CHB_OK : step_to_global(&self);
    while (status == CHB_OK && *self.at) {
        if (chb_type_is_object(at->type) && !object_at(at)) return refuse(&self, "a handle on the way is null");
        if (*self.at == '[') {
            status = step_to_element(&self);
            continue;
        }
        if (*self.at == '.')
            self.at++;
        else if (self.at != path)
            return refuse(&self, "a field's name follows a dot");
        status = step_to_field(&self);
    }
    return status;
}

static chb_member describe(const place *at) {
    const chb_object *object = object_at(at);
    const chb_type *type = real_type(at);
    return (chb_member){.tag = chb_type_tag(type),
                        .type = type,
                        .field = at->field,
                        .flags = at->flags,
                        .length = object && type->kind == CHB_KIND_ARRAY ? chb_array_length(object) : 0,
                        .is_null = chb_type_is_object(type) && !object};
}

chb_status chb_instance_inspect(chb_engine *engine, chb_instance instance, const char *path, chb_member *out) {
    place at;
    const chb_status status = reach(engine, instance, path, &at);
    *out = status == CHB_OK ? describe(&at) : (chb_member){0};
    return status;
}

static bool has_attribute(const chb_field *field, const char *name) {
    if (chb_same_text(name, "Serialize")) return chb_field_is_saved(field);
    if (chb_same_text(name, "ShowInInspector")) return chb_field_is_shown(field);
    return chb_metadata_find_attribute(field->metadata, name) != NULL;
}

uint32_t chb_instance_list_fields(chb_engine *engine, chb_instance instance, const char *path, const char *attribute,
                                  chb_member *members, uint32_t capacity) {
    place holder;
    if (reach(engine, instance, path, &holder) != CHB_OK || describe(&holder).is_null ||
        find_host_object(engine, &holder) != CHB_OK)
        return 0;
    uint32_t count = 0;
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(real_type(&holder), i)); i++) {
        if (attribute && !has_attribute(field, attribute)) continue;
        if (count++ >= capacity) continue;
        place at = holder;
        step_into_field(&at, field);
        members[count - 1] = describe(&at);
    }
    return count;
}

chb_status chb_instance_get(chb_engine *engine, chb_instance instance, const char *path, chb_value *out) {
    *out = (chb_value){0};
    place at;
    chb_held *results = NULL;
    chb_status status = reach(engine, instance, path, &at);
    if (status == CHB_OK) status = chb_value_load(engine, real_type(&at), at.storage, &results, out);
    chb_engine_keep_results(engine, results);
    return status;
}

static chb_status reach_to_change(chb_engine *engine, chb_instance instance, const char *path, place *at) {
    const chb_status status = reach(engine, instance, path, at);
    if (status != CHB_OK) return status;
    if (is_constant(at)) return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s' is constant", path);
    return engine->context->failed ? CHB_ERROR_EXCEPTION : CHB_OK;
}

chb_status chb_instance_set(chb_engine *engine, chb_instance instance, const char *path, chb_value value) {
    place at;
    const chb_status status = reach_to_change(engine, instance, path, &at);
    if (status != CHB_OK) return status;
    const char *misfit = chb_value_misfit(engine, &value, at.type, at.flags);
    if (misfit) return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s' must be %s, not %s", path, at.type->name, misfit);
    chb_context *cx = engine->context;
    chb_held *temporary = NULL;
    chb_enter(cx);
    void *source = chb_hold(cx, &temporary, at.type);
    if (source) chb_value_store(engine, &value, at.type, source);
    if (!cx->failed) chb_value_assign(cx, at.type, at.flags, at.storage, source);
    chb_release_held(cx, temporary);
    chb_leave(cx);
    return cx->failed ? chb_engine_settle(engine) : CHB_OK;
}

chb_status chb_instance_resize(chb_engine *engine, chb_instance instance, const char *path, uint32_t length) {
    place at;
    const chb_status status = reach_to_change(engine, instance, path, &at);
    if (status != CHB_OK) return status;
    chb_object *array = object_at(&at);
    if (!array || array->type->kind != CHB_KIND_ARRAY)
        return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s' is null, or is not an array", path);
    chb_context *cx = engine->context;
    chb_enter(cx);
    chb_retain(array);
    chb_array_resize(cx, array, array->type, length);
    chb_release(cx, array);
    chb_leave(cx);
    return cx->failed ? chb_engine_settle(engine) : CHB_OK;
}
