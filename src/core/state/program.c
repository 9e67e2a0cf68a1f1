/* What one version of a program declares, in the terms that an image uses. */
#include "core/state/lua.h"

#include <cherub/array.h>
#include <cherub/frame.h>

static uint32_t hash_of(const char *name) { return chb_hash_text(0, name); }

const image_link *chb_image_links(const image_table *table, const char *name) {
    return table->buckets[hash_of(name) & table->mask];
}

/* Null after the last. `position` starts at zero. */
static const char *former_name(const chb_metadata *metadata, uint32_t position) {
    for (uint32_t i = 0; metadata && i < metadata->attribute_count; i++) {
        const chb_attribute *attribute = &metadata->attributes[i];
        if (!chb_same_text(attribute->name, "FormerName")) continue;
        if (position < attribute->argument_count) return attribute->arguments[position].text;
        position -= attribute->argument_count;
    }
    return NULL;
}

int chb_image_likeness(const char *own_name, const chb_metadata *metadata, const char *name, const char *id) {
    if (metadata && metadata->id && *id && chb_same_text(metadata->id, id)) return IMAGE_BY_ID;
    if (chb_same_text(own_name, name)) return IMAGE_BY_NAME;
    return chb_metadata_was_named(metadata, name) ? IMAGE_BY_FORMER_NAME : 0;
}

typedef struct indexer {
    chb_context *cx;
    image_arena *arena;
    image_table *table;
    const chb_module *module;
} indexer;

static void add_key(const indexer *to, const char *key, const void *item) {
    chb_image_link(to->cx, to->arena, to->table, (image_link){NULL, key, item, to->module, hash_of(key)});
}

static void add_keys(const indexer *to, const char *name, const chb_metadata *metadata, const void *item) {
    if (name) add_key(to, name, item);
    if (metadata && metadata->id && !(name && chb_same_text(metadata->id, name))) add_key(to, metadata->id, item);
    const char *former;
    for (uint32_t i = 0; (former = former_name(metadata, i)); i++) add_key(to, former, item);
}

/* An instance of a template is found through its element. */
static void add_types(const indexer *to, const chb_type *const *types, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_keys(to, types[i]->element ? types[i]->element->name : types[i]->name, types[i]->metadata, types[i]);
}

static void index_module(indexer to, image_program *program) {
    const chb_module *module = to.module;
    to.table = &program->types;
    add_types(&to, module->types, module->type_count);
    add_types(&to, module->unlisted_types, module->unlisted_type_count);
    to.table = &program->functions;
    for (uint32_t i = 0; i < module->function_count; i++)
        add_keys(&to, module->functions[i]->name, module->functions[i]->metadata, module->functions[i]);
    for (uint32_t i = 0; i < module->unlisted_function_count; i++) {
        /* Of the others, many may have one name. */
        const chb_function *function = module->unlisted_functions[i];
        const bool has_name = function->flags & CHB_FUNCTION_METHOD || chb_image_is_lambda(function->metadata->id);
        add_keys(&to, has_name ? function->name : NULL, function->metadata, function);
    }
}

static bool is_removed(const chb_transfer_desc *desc, const chb_module *module) {
    for (uint32_t i = 0; desc && i < desc->removed_count; i++)
        if (desc->removed[i] == module) return true;
    return false;
}

void chb_image_list_parts(chb_context *cx, image_program *program) {
    static const chb_state_part *const own[IMAGE_OWN_PARTS] = {
        &chb_lua_functions_part, &chb_globals_part, &chb_instances_part,    &chb_callbacks_part,
        &chb_attic_part,         &chb_tasks_part,   &chb_lua_directory_part};
    const chb_keeping *keeping = chb_runtime_of(cx)->keeping;
    for (uint32_t i = 0; i < IMAGE_OWN_PARTS + keeping->part_count; i++)
        program->parts[program->part_count++] = i < IMAGE_OWN_PARTS ? own[i] : keeping->parts[i - IMAGE_OWN_PARTS];
}

bool chb_image_survey(chb_context *cx, image_arena *arena, image_program *program, const chb_transfer_desc *desc) {
    static const chb_type *const built_in[] = {
        &chb_bool_type,   &chb_int8_type,   &chb_int16_type,  &chb_int32_type,      &chb_int64_type,
        &chb_uint8_type,  &chb_uint16_type, &chb_uint32_type, &chb_uint64_type,     &chb_float_type,
        &chb_double_type, &chb_object_type, &chb_frame_type,  &chb_dictionary_type, &chb_dictionary_value_type,
        &chb_string_type};
    const chb_attachment *last = chb_runtime_of(cx)->last_attachment;
    size_t module_count = 0, type_count = 0, function_count = 0;
    for (const chb_attachment *each = last; each; each = each->previous, module_count++) {
        type_count += each->module->type_count + each->module->unlisted_type_count;
        function_count += each->module->function_count + each->module->unlisted_function_count;
    }
    program->modules = chb_image_take(cx, arena, module_count, sizeof(chb_module *));
    if (!chb_image_make_table(cx, arena, &program->types, 2 * type_count) ||
        !chb_image_make_table(cx, arena, &program->functions, 2 * function_count))
        return false;
    for (const chb_attachment *each = last; each; each = each->previous) {
        if (is_removed(desc, each->module)) continue;
        program->modules[program->module_count++] = each->module;
        index_module((indexer){cx, arena, NULL, each->module}, program);
    }
    add_types(&(indexer){cx, arena, &program->types, NULL}, built_in, CHB_COUNT(built_in));
    for (uint32_t i = 0; program->is_live && i < program->part_count; i++)
        if (program->parts[i]->live_class)
            add_types(&(indexer){cx, arena, &program->types, NULL}, &program->parts[i]->live_class, 1);
    return !cx->failed;
}

const chb_module *chb_image_module_of(const image_program *program, const chb_type *type) {
    for (const image_link *link = chb_image_links(&program->types, type->name); link; link = link->next)
        if (link->item == type) return link->module;
    return NULL;
}

/* An annex is an unlisted type of no kind, with the name of its parent. Its fields are the members of that C class
 * which are not annotated. A live image has no need of them, since the old object is still there. */
static const chb_type *find_annex(const image_program *program, const chb_type *type) {
    for (const image_link *link = chb_image_links(&program->types, type->name); link; link = link->next) {
        const chb_type *annex = link->item;
        if (annex->kind == CHB_KIND_VOID && annex->parent == type && !program->is_live) return annex;
    }
    return NULL;
}

static void list_own_fields(const chb_type *type, image_fields *fields) {
    for (uint32_t i = 0; type && i < type->field_count; i++, fields->count++)
        if (fields->items) fields->items[fields->count] = &type->fields[i];
}

static void list_fields(const image_program *program, const chb_type *type, image_fields *fields) {
    for (fields->count = 0; type; type = type->parent) {
        list_own_fields(type, fields);
        list_own_fields(find_annex(program, type), fields);
        for (uint32_t p = 0; p < program->part_count; p++)
            for (uint32_t i = 0; i < program->parts[p]->hidden_field_count; i++) {
                const chb_field *field = &program->parts[p]->hidden_fields[i];
                if (field->owner == type && fields->items) fields->items[fields->count] = field;
                fields->count += field->owner == type;
            }
    }
}

image_fields chb_image_fields(chb_context *cx, image_arena *arena, const image_program *program, const chb_type *type) {
    image_fields fields = {0};
    list_fields(program, type, &fields);
    if (!(fields.items = chb_image_take(cx, arena, fields.count, sizeof(chb_field *)))) return (image_fields){0};
    list_fields(program, type, &fields);
    return fields;
}

/* A constant belongs to the program, not to the game. */
image_fields chb_image_globals(chb_context *cx, image_arena *arena, const chb_module *module) {
    image_fields fields = {chb_image_take(cx, arena, module->global_count, sizeof(chb_field *)), 0};
    for (uint32_t i = 0; fields.items && module->globals_size && i < module->global_count; i++) {
        const chb_field *global = &module->globals[i];
        /* What a read-only handle refers to may change, unless a compiler has inferred that it does not. */
        const bool is_whole =
            !(global->flags & CHB_HANDLE) || chb_metadata_find_attribute(global->metadata, CHB_VARIANT_ATTRIBUTE);
        const bool is_constant = is_whole && (global->flags & (CHB_CONST | CHB_READ_ONLY));
        if (!is_constant && !chb_image_is_function_handle(global)) fields.items[fields.count++] = global;
    }
    return fields;
}

image_form chb_image_form(const chb_type *type) {
    if (chb_type_is_object(type)) return IMAGE_REFERENCE;
    if (type->kind == CHB_KIND_BOOL) return IMAGE_BOOL;
    if (type->kind == CHB_KIND_ENUM) return IMAGE_ENUM;
    if (chb_type_is_integer(type)) return type->kind <= CHB_KIND_INT64 ? IMAGE_SIGNED : IMAGE_UNSIGNED;
    if (chb_type_is_real(type)) return type->kind == CHB_KIND_FLOAT ? IMAGE_FLOAT : IMAGE_DOUBLE;
    if (type == &chb_string_type) return IMAGE_STRING;
    if (type == &chb_dictionary_value_type) return IMAGE_ANY;
    const bool is_weak = type->instance_of == &chb_weakref_type || type->instance_of == &chb_const_weakref_type;
    return is_weak ? IMAGE_WEAK : IMAGE_STRUCT;
}

static uint32_t mix(uint32_t hash, uint32_t number) { return (hash ^ number) * 16777619u; }

uint32_t chb_image_fingerprint(const chb_type *type) {
    const chb_attribute *shape = chb_metadata_find_attribute(type->metadata, "Shape");
    if (type->parent == &chb_frame_type) return shape ? hash_of(shape->arguments[0].text) : 0;
    uint32_t hash = mix(0, type->size);
    for (const chb_field *field = type->fields; field && field < type->fields + type->field_count; field++) {
        hash = chb_hash_text(chb_hash_text(mix(hash, field->offset), field->name), field->type->name);
        if (chb_image_form(field->type) == IMAGE_STRUCT) hash = mix(hash, chb_image_fingerprint(field->type));
    }
    return type->parent ? mix(hash, chb_image_fingerprint(type->parent)) : hash;
}

uint32_t chb_image_signature(const chb_function *function) {
    uint32_t hash = 0;
    for (uint32_t i = function->flags & CHB_FUNCTION_METHOD ? 1 : 0; i < function->parameter_count; i++)
        hash = chb_hash_text(hash, function->parameters[i].type->name);
    return hash;
}
