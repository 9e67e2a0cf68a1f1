#include "state/dump_schema.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* clang-format off */
#define MEMBER(T, name, form) {#name, offsetof(T, name), DUMP_##form, NULL, 0}
#define PART(T, name, form, schema) {#name, offsetof(T, name), DUMP_##form, &(schema), 0}
#define ITEMS(T, name, count, form, schema) {#name, offsetof(T, name), DUMP_##form, schema, offsetof(T, count)}
#define TYPE(T, name) PART(T, name, NODE, dump_type_schema)
#define FUNCTION(T, name) PART(T, name, NODE, dump_function_schema)
#define SCHEMA(T, ...) {sizeof(T), (const dump_member[]){__VA_ARGS__, {0}}}

static const dump_schema argument = SCHEMA(chb_argument,
    MEMBER(chb_argument, name, TEXT),
    MEMBER(chb_argument, kind, UINT32),
    MEMBER(chb_argument, text, TEXT),
    MEMBER(chb_argument, integer, INT64),
    MEMBER(chb_argument, number, DOUBLE));

static const dump_schema attribute = SCHEMA(chb_attribute,
    MEMBER(chb_attribute, name, TEXT),
    ITEMS(chb_attribute, arguments, argument_count, STRUCT, &argument));

/* With no location, so that the dump is the same in every checkout. */
static const dump_schema metadata = SCHEMA(chb_metadata,
    MEMBER(chb_metadata, id, TEXT),
    MEMBER(chb_metadata, documentation, TEXT),
    ITEMS(chb_metadata, attributes, attribute_count, STRUCT, &attribute));

static const dump_schema field = SCHEMA(chb_field,
    MEMBER(chb_field, name, TEXT),
    MEMBER(chb_field, c_name, TEXT),
    TYPE(chb_field, owner),
    TYPE(chb_field, type),
    MEMBER(chb_field, flags, UINT32),
    MEMBER(chb_field, offset, UINT32),
    MEMBER(chb_field, default_value, CONSTANT),
    PART(chb_field, metadata, POINTER, metadata));

static const dump_schema parameter = SCHEMA(chb_parameter,
    MEMBER(chb_parameter, name, TEXT),
    TYPE(chb_parameter, type),
    MEMBER(chb_parameter, flags, UINT32),
    MEMBER(chb_parameter, default_text, TEXT));

static const dump_schema enumerator = SCHEMA(chb_enumerator,
    MEMBER(chb_enumerator, name, TEXT),
    MEMBER(chb_enumerator, value, INT32));

static const dump_schema implementation = SCHEMA(chb_implementation,
    TYPE(chb_implementation, interface_type),
    MEMBER(chb_implementation, first_slot, UINT32));

static const dump_schema alias = SCHEMA(chb_alias,
    MEMBER(chb_alias, name, TEXT),
    TYPE(chb_alias, type));

const dump_schema dump_function_schema = SCHEMA(chb_function,
    MEMBER(chb_function, name, TEXT),
    MEMBER(chb_function, invoke, CODE),
    MEMBER(chb_function, c_name, TEXT),
    MEMBER(chb_function, symbol, TEXT),
    MEMBER(chb_function, declaration, TEXT),
    TYPE(chb_function, owner),
    ITEMS(chb_function, parameters, parameter_count, STRUCT, &parameter),
    PART(chb_function, result, STRUCT, parameter),
    MEMBER(chb_function, flags, UINT32),
    MEMBER(chb_function, slot, UINT32),
    PART(chb_function, metadata, POINTER, metadata));

const dump_schema dump_type_schema = SCHEMA(chb_type,
    MEMBER(chb_type, name, TEXT),
    MEMBER(chb_type, kind, UINT32),
    MEMBER(chb_type, flags, UINT32),
    MEMBER(chb_type, size, UINT32),
    MEMBER(chb_type, alignment, UINT32),
    MEMBER(chb_type, c_name, TEXT),
    MEMBER(chb_type, symbol, TEXT),
    MEMBER(chb_type, provider, TEXT),
    TYPE(chb_type, parent),
    ITEMS(chb_type, interfaces, interface_count, STRUCT, &implementation),
    ITEMS(chb_type, fields, field_count, STRUCT, &field),
    ITEMS(chb_type, functions, function_count, NODE, &dump_function_schema),
    ITEMS(chb_type, vtable, vtable_count, NODE, &dump_function_schema),
    ITEMS(chb_type, enumerators, enumerator_count, STRUCT, &enumerator),
    TYPE(chb_type, instance_of),
    TYPE(chb_type, element),
    MEMBER(chb_type, element_flags, UINT32),
    MEMBER(chb_type, element_size, UINT32),
    MEMBER(chb_type, element_kind, UINT32),
    FUNCTION(chb_type, signature),
    FUNCTION(chb_type, create),
    FUNCTION(chb_type, initialise),
    FUNCTION(chb_type, destructor),
    FUNCTION(chb_type, assign),
    FUNCTION(chb_type, compare),
    FUNCTION(chb_type, equals),
    FUNCTION(chb_type, guard),
    FUNCTION(chb_type, resolve),
    FUNCTION(chb_type, to_key),
    FUNCTION(chb_type, from_key),
    MEMBER(chb_type, retain, CODE),
    MEMBER(chb_type, release, CODE),
    MEMBER(chb_type, visit, CODE),
    PART(chb_type, metadata, POINTER, metadata));

const dump_schema dump_module_schema = SCHEMA(chb_module,
    MEMBER(chb_module, name, TEXT),
    ITEMS(chb_module, headers, header_count, TEXT, NULL),
    ITEMS(chb_module, types, type_count, NODE, &dump_type_schema),
    ITEMS(chb_module, functions, function_count, NODE, &dump_function_schema),
    ITEMS(chb_module, globals, global_count, STRUCT, &field),
    ITEMS(chb_module, aliases, alias_count, STRUCT, &alias),
    MEMBER(chb_module, globals_size, UINT32));
/* clang-format on */

size_t dump_item_size(const dump_member *member) {
    return member->form == DUMP_STRUCT ? member->schema->size : sizeof(void *);
}

const char *dump_symbol(const dump_schema *schema, const void *node) {
    const char *symbol =
        schema == &dump_type_schema ? ((const chb_type *)node)->symbol : ((const chb_function *)node)->symbol;
    return symbol && *symbol ? symbol : NULL;
}

const char *dump_checksum(chb_arena *arena, json_object *document) {
    size_t size;
    const char *text = json_object_to_json_string_length(document, JSON_C_TO_STRING_PLAIN, &size);
    return chb_arena_format(arena, "%016llx", (unsigned long long)XXH3_64bits(text, size));
}
