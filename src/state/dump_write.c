#include "state/dump_schema.h"
#include "state/json_build.h"

#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <math.h>
#include <string.h>

typedef struct node {
    const dump_schema *schema;
    const void *descriptor;
    const char *key;
} node;

typedef struct writer {
    chb_arena *arena;
    chb_map built_in;
    chb_map keys;  /* by descriptor */
    chb_map taken; /* from a name to the number of descriptors that have it */
    LIST(node) nodes;
} writer;

static const char *name_of(writer *self, const dump_schema *schema, const void *descriptor) {
    if (schema == &dump_type_schema) return ((const chb_type *)descriptor)->name;
    const chb_function *function = descriptor;
    return chb_arena_format(self->arena, "%s%s%s()", function->owner ? function->owner->name : "",
                            function->owner ? "::" : "", function->name ? function->name : "");
}

/* That of a descriptor of the standard library is its address, as C writes it. */
static const char *key_of(writer *self, const dump_schema *schema, const void *descriptor) {
    const char *key = chb_map_get_pointer(&self->keys, descriptor), *symbol = dump_symbol(schema, descriptor);
    if (key) return key;
    if (symbol && chb_map_get_text(&self->built_in, symbol)) return chb_arena_format(self->arena, "&%s", symbol);
    const char *name = name_of(self, schema, descriptor);
    const uintptr_t number = (uintptr_t)chb_map_get_text(&self->taken, name) + 1;
    chb_map_set_text(self->arena, &self->taken, name, (void *)number);
    key = number == 1 ? name : chb_arena_format(self->arena, "%s #%u", name, (unsigned)number);
    chb_map_set_pointer(self->arena, &self->keys, descriptor, key);
    APPEND(self->arena, self->nodes, (node){schema, descriptor, key});
    return key;
}

static json_object *write_struct(writer *self, const dump_schema *schema, const void *value);

static json_object *write_number(int64_t number) { return number ? json_object_new_int64(number) : NULL; }

/* As its bytes, so that no bit is lost. */
static json_object *write_constant(const chb_field *field) {
    if (!field->default_value || !chb_type_is_number(field->type)) return NULL;
    json_object *bytes = json_object_new_array();
    for (uint32_t i = 0; i < field->type->size; i++)
        json_object_array_add(bytes, json_object_new_int(((const unsigned char *)field->default_value)[i]));
    return bytes;
}

/* Null for a value that is zero. */
static json_object *write_item(writer *self, const dump_member *member, const void *at) {
    switch (member->form) {
    case DUMP_INT32: return write_number(*(const int32_t *)at);
    case DUMP_UINT32: return write_number(*(const uint32_t *)at);
    case DUMP_INT64: return write_number(*(const int64_t *)at);
    case DUMP_DOUBLE: return isnormal(*(const double *)at) ? json_object_new_double(*(const double *)at) : NULL;
    case DUMP_CONSTANT: return write_constant((const chb_field *)((const char *)at - member->offset));
    case DUMP_STRUCT: return write_struct(self, member->schema, at);
    default: break;
    }
    const void *pointer;
    memcpy(&pointer, at, sizeof pointer);
    if (!pointer) return NULL;
    if (member->form == DUMP_CODE) return json_object_new_boolean(true);
    if (member->form == DUMP_POINTER) return write_struct(self, member->schema, pointer);
    json_object *text =
        json_object_new_string(member->form == DUMP_TEXT ? pointer : key_of(self, member->schema, pointer));
    /* A comment in a header may be in any encoding. */
    if (!chb_json_is_text(text)) json_object_set_string(text, "");
    return text;
}

static json_object *write_list(writer *self, const dump_member *member, const char *holder) {
    const uint32_t count = *(const uint32_t *)(holder + member->count_offset);
    const char *items;
    memcpy(&items, holder + member->offset, sizeof items);
    json_object *list = count ? json_object_new_array() : NULL;
    for (uint32_t i = 0; i < count; i++)
        json_object_array_add(list, write_item(self, member, items + i * dump_item_size(member)));
    return list;
}

static json_object *write_struct(writer *self, const dump_schema *schema, const void *value) {
    json_object *json = json_object_new_object();
    for (const dump_member *member = schema->members; member->name; member++) {
        json_object *written = member->count_offset ? write_list(self, member, value)
                                                    : write_item(self, member, (const char *)value + member->offset);
        if (written) json_object_object_add(json, member->name, written);
    }
    return json;
}

static json_object *write_document(writer *self, const chb_module *const *modules, uint32_t module_count) {
    json_object *document = json_object_new_object(), *list = json_object_new_array();
    json_object *types = json_object_new_object(), *functions = json_object_new_object();
    chb_json_add_text(document, "format", DUMP_FORMAT);
    json_object_object_add(document, "modules", list);
    json_object_object_add(document, "types", types);
    json_object_object_add(document, "functions", functions);
    for (uint32_t i = 0; i < module_count; i++)
        json_object_array_add(list, write_struct(self, &dump_module_schema, modules[i]));
    FOR_EACH (i, self->nodes) {
        const node next = self->nodes.items[i];
        json_object_object_add(next.schema == &dump_type_schema ? types : functions, next.key,
                               write_struct(self, next.schema, next.descriptor));
    }
    return document;
}

void dump_add_built_in(chb_arena *arena, chb_map *known) {
    static const chb_type *const unlisted[] = {
        &chb_void_type,    &chb_bool_type,     &chb_int8_type,   &chb_int16_type,   &chb_int32_type,
        &chb_int64_type,   &chb_uint8_type,    &chb_uint16_type, &chb_uint32_type,  &chb_uint64_type,
        &chb_float_type,   &chb_double_type,   &chb_object_type, &chb_base_type,    &chb_any_type,
        &chb_element_type, &chb_instance_type, &chb_type_type,   &chb_function_type};
    const chb_module rest = {.types = unlisted, .type_count = CHB_COUNT(unlisted)};
    writer self = {.arena = arena};
    json_object_put(write_document(&self, (const chb_module *[]){&chb_standard_module, &rest}, 2));
    FOR_EACH (i, self.nodes) {
        const char *symbol = dump_symbol(self.nodes.items[i].schema, self.nodes.items[i].descriptor);
        if (symbol) chb_map_set_text(arena, known, symbol, self.nodes.items[i].descriptor);
    }
}

void chb_dump_write(const chb_module *const *modules, uint32_t module_count, chb_text *text) {
    writer self = {.arena = text->arena};
    dump_add_built_in(self.arena, &self.built_in);
    json_object *document = write_document(&self, modules, module_count);
    chb_json_add_text(document, "checksum", dump_checksum(self.arena, document));
    chb_json_format(document, text);
    json_object_put(document);
}
