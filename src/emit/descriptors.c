#include "emit/descriptors.h"

#include "emit/spelling.h"

#include <cherub/array.h>
#include <cherub/string.h>

#include <string.h>

typedef struct flag_name {
    uint32_t flag;
    const char *name;
} flag_name;

/* clang-format off */
#define FLAG(name) {name, #name}
static const flag_name holding_flags[] = {
    FLAG(CHB_HANDLE), FLAG(CHB_CONST), FLAG(CHB_BY_ADDRESS), FLAG(CHB_OUT), FLAG(CHB_OWNED), FLAG(CHB_HIDDEN),
    FLAG(CHB_COPIED), FLAG(CHB_READ_ONLY), FLAG(CHB_PRIVATE), FLAG(CHB_PROTECTED), FLAG(CHB_COMPUTED), FLAG(CHB_IN_OUT),
    FLAG(CHB_MAY_BE_INPUT), {0}};
static const flag_name function_flags[] = {
    FLAG(CHB_FUNCTION_METHOD), FLAG(CHB_FUNCTION_CONSTRUCTOR), FLAG(CHB_FUNCTION_EVENT), FLAG(CHB_FUNCTION_OVERRIDE),
    FLAG(CHB_FUNCTION_ABSTRACT), FLAG(CHB_FUNCTION_FINAL), FLAG(CHB_FUNCTION_ACCESSOR), FLAG(CHB_FUNCTION_RETURNS_SELF),
    FLAG(CHB_FUNCTION_TAKES_CONTEXT), FLAG(CHB_FUNCTION_PRIVATE), FLAG(CHB_FUNCTION_PROTECTED),
    FLAG(CHB_FUNCTION_NEVER_FAILS), FLAG(CHB_FUNCTION_PURE), FLAG(CHB_FUNCTION_CONTAINED), FLAG(CHB_FUNCTION_DROPS),
    FLAG(CHB_FUNCTION_VARIABLE), FLAG(CHB_FUNCTION_OPERATOR), FLAG(CHB_FUNCTION_ADDITION), {0}};
static const flag_name type_flags[] = {FLAG(CHB_TYPE_ABSTRACT), FLAG(CHB_TYPE_FINAL), FLAG(CHB_TYPE_CYCLIC), FLAG(CHB_TYPE_PLAIN), FLAG(CHB_TYPE_RECORD),
    FLAG(CHB_TYPE_ADDITION), FLAG(CHB_TYPE_OPAQUE), FLAG(CHB_TYPE_MANY_COMPARES), FLAG(CHB_TYPE_MANY_EQUALS), {0}};

#define NAMED(name) [name] = #name
static const char *const kinds[] = {
    NAMED(CHB_KIND_VOID), NAMED(CHB_KIND_BOOL), NAMED(CHB_KIND_INT8), NAMED(CHB_KIND_INT16), NAMED(CHB_KIND_INT32),
    NAMED(CHB_KIND_INT64), NAMED(CHB_KIND_UINT8), NAMED(CHB_KIND_UINT16), NAMED(CHB_KIND_UINT32),
    NAMED(CHB_KIND_UINT64), NAMED(CHB_KIND_ENUM), NAMED(CHB_KIND_FLOAT), NAMED(CHB_KIND_DOUBLE), NAMED(CHB_KIND_VALUE),
    NAMED(CHB_KIND_DESCRIPTOR), NAMED(CHB_KIND_GENERIC), NAMED(CHB_KIND_CLASS), NAMED(CHB_KIND_INTERFACE),
    NAMED(CHB_KIND_ARRAY), NAMED(CHB_KIND_DICTIONARY), NAMED(CHB_KIND_DELEGATE)};
static const char *const argument_kinds[] = {
    NAMED(CHB_ARGUMENT_INTEGER), NAMED(CHB_ARGUMENT_NUMBER), NAMED(CHB_ARGUMENT_BOOL), NAMED(CHB_ARGUMENT_STRING),
    NAMED(CHB_ARGUMENT_WORD)};
/* clang-format on */

/* A designated initialiser that is being written. Members that are zero are left out. */
typedef struct initialiser {
    const emit_printer *printer;
    chb_text *out;
    chb_arena *arena;
    const char *separator;
    bool has_members;
    bool is_reflection, is_wrapped; /* the members from now on go in CHB_REFLECTED; the latest one did */
} initialiser;

static initialiser begin(const emit_printer *printer, const char *opening, const char *separator) {
    chb_text_add(printer->out, opening);
    return (initialiser){printer, printer->out, printer->out->arena, separator, false, false, false};
}

static void end(const initialiser *braces) { chb_text_add(braces->out, braces->has_members ? "}" : "0}"); }

static void begin_member(initialiser *braces, const char *name) {
    chb_text_format(braces->out, "%s%s.%s = %s", braces->is_wrapped ? ")" : "",
                    braces->has_members ? braces->separator : "", name, braces->is_reflection ? "CHB_REFLECTED(" : "");
    braces->has_members = true;
    braces->is_wrapped = braces->is_reflection;
}

static void end_reflection(initialiser *braces) {
    if (braces->is_wrapped) chb_text_add(braces->out, ")");
    braces->is_reflection = braces->is_wrapped = false;
}

static void member(initialiser *braces, const char *name, const char *value) {
    if (!value) return;
    begin_member(braces, name);
    chb_text_add(braces->out, value);
}

static void text_member(initialiser *braces, const char *name, const char *text) {
    if (text) member(braces, name, emit_quoted(braces->arena, text));
}

static void reflected_text_member(initialiser *braces, const char *name, const char *text) {
    braces->is_reflection = true;
    text_member(braces, name, text);
    end_reflection(braces);
}

static void count_member(initialiser *braces, const char *name, uint32_t count) {
    if (count) member(braces, name, chb_arena_format(braces->arena, "%u", count));
}

static void flags_member(initialiser *braces, const char *name, uint32_t flags, const flag_name *names) {
    if (!flags) return;
    begin_member(braces, name);
    for (; names->name; names++) {
        if (!(flags & names->flag)) continue;
        flags &= ~names->flag;
        chb_text_format(braces->out, "%s%s", names->name, flags ? " | " : "");
    }
    if (flags) chb_text_format(braces->out, "0x%xu", flags);
}

static const char *type_address(const emit_printer *printer, const chb_type *type) {
    if (!type) return NULL;
    if (!type->symbol) return printer->type_address(printer->user, type);
    return chb_arena_format(printer->out->arena, "&%s", type->symbol);
}

static const char *function_address(const emit_printer *printer, const chb_function *function) {
    if (!function) return NULL;
    if (printer->function_address) return printer->function_address(printer->user, function);
    return chb_arena_format(printer->out->arena, "&%s", function->symbol);
}

static void type_member(initialiser *braces, const char *name, const chb_type *type) {
    member(braces, name, type_address(braces->printer, type));
}

static void function_member(initialiser *braces, const char *name, const chb_function *function) {
    member(braces, name, function_address(braces->printer, function));
}

/* Writes the count, and opens an array of that many items. False if there are none. */
static bool begin_list(initialiser *braces, const char *name, const char *count_name, const char *item_type,
                       uint32_t count) {
    if (!count) return false;
    count_member(braces, count_name, count);
    begin_member(braces, name);
    chb_text_format(braces->out, "(%s[]){", item_type);
    return true;
}

static void begin_item(const initialiser *braces, uint32_t index) {
    bool has_own_line = strchr(braces->separator, '\n') != NULL;
    chb_text_format(braces->out, "%s%s", index ? "," : "", has_own_line ? "\n        " : index ? " " : "");
}

static void functions_member(initialiser *braces, const char *name, const char *count_name,
                             const chb_function *const *functions, uint32_t count) {
    if (!begin_list(braces, name, count_name, "const chb_function *const", count)) return;
    for (uint32_t i = 0; i < count; i++) {
        begin_item(braces, i);
        chb_text_add(braces->out, functions[i] ? function_address(braces->printer, functions[i]) : "NULL");
    }
    end(braces);
}

static void types_member(initialiser *braces, const char *name, const char *count_name, const chb_type *const *types,
                         uint32_t count) {
    if (!begin_list(braces, name, count_name, "const chb_type *const", count)) return;
    for (uint32_t i = 0; i < count; i++) {
        begin_item(braces, i);
        chb_text_add(braces->out, type_address(braces->printer, types[i]));
    }
    end(braces);
}

static void add_argument(const emit_printer *printer, const chb_argument *argument) {
    initialiser braces = begin(printer, "{", ", ");
    text_member(&braces, "name", argument->name);
    member(&braces, "kind", argument_kinds[argument->kind]);
    text_member(&braces, "text", argument->text);
    if (argument->integer)
        member(&braces, "integer", emit_stored_number(braces.arena, &chb_int64_type, &argument->integer));
    if (argument->kind == CHB_ARGUMENT_NUMBER || argument->number != 0)
        member(&braces, "number", emit_stored_number(braces.arena, &chb_double_type, &argument->number));
    end(&braces);
}

static void add_attribute(const emit_printer *printer, const chb_attribute *attribute) {
    initialiser braces = begin(printer, "{", ", ");
    text_member(&braces, "name", attribute->name);
    if (begin_list(&braces, "arguments", "argument_count", "const chb_argument", attribute->argument_count)) {
        for (uint32_t i = 0; i < attribute->argument_count; i++) {
            begin_item(&braces, i);
            add_argument(printer, &attribute->arguments[i]);
        }
        end(&braces);
    }
    end(&braces);
}

static void metadata_member(initialiser *outer, const chb_metadata *metadata) {
    if (!metadata) return;
    outer->is_reflection = true;
    begin_member(outer, "metadata");
    initialiser braces = begin(outer->printer, "&(const chb_metadata){", ", ");
    text_member(&braces, "id", metadata->id);
    text_member(&braces, "documentation", metadata->documentation);
    const chb_location *at = &metadata->location;
    if (at->file)
        member(
            &braces, "location",
            chb_arena_format(braces.arena, "{%s, %u, %u}", emit_quoted(braces.arena, at->file), at->line, at->column));
    if (begin_list(&braces, "attributes", "attribute_count", "const chb_attribute", metadata->attribute_count)) {
        for (uint32_t i = 0; i < metadata->attribute_count; i++) {
            begin_item(&braces, i);
            add_attribute(outer->printer, &metadata->attributes[i]);
        }
        end(&braces);
    }
    end(&braces);
    end_reflection(outer);
}

static const char *struct_name(const emit_printer *printer, const chb_type *type) {
    return type && type->c_name ? type->c_name : printer->struct_name(printer->user, type);
}

static const char *member_name(const emit_printer *printer, const chb_field *field) {
    if (printer->member_name) return printer->member_name(printer->user, field);
    return field->c_name ? field->c_name : field->name;
}

static void add_array(const emit_printer *printer, const chb_type *type, const chb_array *array) {
    chb_text *out = printer->out;
    chb_text_format(out, "(chb_object *)&(const chb_array){{%s, 1, 0}, %zu, ", type_address(printer, type),
                    array->length);
    chb_text_format(out, array->length ? "(void *)(%s const[]){" : "NULL", emit_c_type(type->element));
    for (size_t i = 0; i < array->length; i++) {
        chb_text_add(out, i ? ", " : "");
        emit_initialiser(printer, type->element, (const char *)array->items + i * type->element_size);
    }
    chb_text_format(out, "%s, %zu, 0}", array->length ? "}" : "", array->length);
}

/* Its only constant is zero, and the braces that zero needs depend on members that Cherub does not know. */
static bool is_opaque(const chb_type *type) {
    return type->kind == CHB_KIND_VALUE && type != &chb_string_type && !type->field_count;
}

/* A struct is written by its fields, so that the text suits every target. */
void emit_initialiser(const emit_printer *printer, const chb_type *type, const void *value) {
    chb_text *out = printer->out;
    if (chb_type_is_number(type)) {
        chb_text_add(out, emit_stored_number(out->arena, type, value));
    } else if (chb_type_is_object(type)) {
        const chb_array *array = *(const chb_array *const *)value;
        if (array)
            add_array(printer, type, array);
        else
            chb_text_add(out, "NULL");
    } else if (type == &chb_string_type) {
        chb_bytes bytes = {chb_string_text(value), chb_string_length(value)};
        chb_text_add(out, emit_string_initialiser(out->arena, bytes));
    } else {
        initialiser braces = begin(printer, "{", ", ");
        for (uint32_t i = 0; i < type->field_count; i++) {
            const chb_field *field = &type->fields[i];
            if (chb_type_is_object(field->type) || is_opaque(field->type)) continue;
            begin_member(&braces, member_name(printer, field));
            emit_initialiser(printer, field->type, (const char *)value + field->offset);
        }
        end(&braces);
    }
}

static void default_member(initialiser *braces, const chb_field *field) {
    const emit_printer *printer = braces->printer;
    const char *text = printer->default_text ? printer->default_text(printer->user, field) : NULL;
    if (!text && (!field->default_value || is_opaque(field->type))) return;
    begin_member(braces, "default_value");
    chb_text_format(braces->out, "(%s const[]){", emit_c_type(field->type));
    if (text)
        chb_text_add(braces->out, text);
    else
        emit_initialiser(printer, field->type, field->default_value);
    end(braces);
}

const char *emit_field_offset(const emit_printer *printer, const chb_field *field) {
    return chb_arena_format(printer->out->arena, "offsetof(%s, %s)", struct_name(printer, field->owner),
                            member_name(printer, field));
}

static void add_field(const emit_printer *printer, const chb_field *field) {
    initialiser braces = begin(printer, "{", ",\n         ");
    text_member(&braces, "name", field->name);
    reflected_text_member(&braces, "c_name", field->c_name);
    type_member(&braces, "owner", field->owner);
    type_member(&braces, "type", field->type);
    flags_member(&braces, "flags", field->flags, holding_flags);
    if (field->owner || printer->struct_name) member(&braces, "offset", emit_field_offset(printer, field));
    default_member(&braces, field);
    metadata_member(&braces, field->metadata);
    end(&braces);
}

static void fields_member(initialiser *braces, const char *name, const char *count_name, const chb_field *fields,
                          uint32_t count) {
    if (!begin_list(braces, name, count_name, "const chb_field", count)) return;
    for (uint32_t i = 0; i < count; i++) {
        begin_item(braces, i);
        add_field(braces->printer, &fields[i]);
    }
    end(braces);
}

static initialiser begin_definition(const emit_printer *printer, const char *c_type, const char *name) {
    chb_text_format(printer->out, "%sconst %s %s = ", printer->is_static ? "static " : "", c_type, name);
    return begin(printer, "{\n    ", ",\n    ");
}

static void end_definition(const initialiser *braces) { chb_text_add(braces->out, ",\n};\n\n"); }

/* The C type that a type's size and alignment are those of, if it has any. */
static const char *measured_type(const emit_printer *printer, const chb_type *type) {
    if (type->kind == CHB_KIND_ENUM) return "int32_t";
    if (type->c_name || type->kind == CHB_KIND_CLASS) return struct_name(printer, type);
    if (type->instance_of) return type->instance_of->c_name;
    return type->kind == CHB_KIND_DELEGATE ? "chb_delegate" : NULL;
}

static void add_layout(initialiser *braces, const chb_type *type) {
    const char *c_type = measured_type(braces->printer, type);
    if (c_type) {
        member(braces, "size", chb_arena_format(braces->arena, "sizeof(%s)", c_type));
        member(braces, "alignment", chb_arena_format(braces->arena, "_Alignof(%s)", c_type));
    }
    type_member(braces, "instance_of", type->instance_of);
    if (!type->element) return;
    type_member(braces, "element", type->element);
    flags_member(braces, "element_flags", type->element_flags, holding_flags);
    member(braces, "element_size", chb_arena_format(braces->arena, "sizeof(%s)", emit_c_type(type->element)));
    member(braces, "element_kind", kinds[type->element_kind]);
}

static void add_interfaces(initialiser *braces, const chb_type *type) {
    if (!begin_list(braces, "interfaces", "interface_count", "const chb_implementation", type->interface_count)) return;
    for (uint32_t i = 0; i < type->interface_count; i++) {
        const chb_implementation *implementation = &type->interfaces[i];
        begin_item(braces, i);
        chb_text_format(braces->out, "{%s, %u}", type_address(braces->printer, implementation->interface_type),
                        implementation->first_slot);
    }
    end(braces);
}

static void add_enumerators(initialiser *braces, const chb_type *type) {
    if (!begin_list(braces, "enumerators", "enumerator_count", "const chb_enumerator", type->enumerator_count)) return;
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        const chb_enumerator *enumerator = &type->enumerators[i];
        begin_item(braces, i);
        chb_text_format(braces->out, "{%s, %s}", emit_quoted(braces->arena, enumerator->name),
                        emit_stored_number(braces->arena, &chb_int32_type, &enumerator->value));
    }
    end(braces);
}

static void add_hooks(initialiser *braces, const chb_type *type) {
    function_member(braces, "signature", type->signature);
    function_member(braces, "create", type->create);
    function_member(braces, "initialise", type->initialise);
    function_member(braces, "destructor", type->destructor);
    function_member(braces, "assign", type->assign);
    function_member(braces, "compare", type->compare);
    function_member(braces, "equals", type->equals);
    function_member(braces, "guard", type->guard);
    function_member(braces, "resolve", type->resolve);
    function_member(braces, "to_key", type->to_key);
    function_member(braces, "from_key", type->from_key);
}

void emit_type_descriptor(const emit_printer *printer, const char *name, const chb_type *type) {
    bool is_counted_value = type->kind == CHB_KIND_VALUE && type->release;
    if (is_counted_value)
        chb_text_format(printer->out,
                        "static void chb_retain_%s(const void *value) { %s_retain(value); }\n"
                        "static void chb_release_%s(chb_context *cx, void *value) { %s_release(cx, value); }\n\n",
                        name, type->c_name, name, type->c_name);
    initialiser braces = begin_definition(printer, "chb_type", name);
    member(&braces, "kind", kinds[type->kind]);
    flags_member(&braces, "flags", type->flags, type_flags);
    text_member(&braces, "name", type->name);
    reflected_text_member(&braces, "c_name", type->c_name);
    text_member(&braces, "symbol", type->symbol);
    text_member(&braces, "provider", type->provider);
    add_layout(&braces, type);
    type_member(&braces, "parent", type->parent);
    add_interfaces(&braces, type);
    fields_member(&braces, "fields", "field_count", type->fields, type->field_count);
    /* A dictionary looks for that one while the game runs. */
    braces.is_reflection = !chb_type_copy_constructor(type);
    functions_member(&braces, "functions", "function_count", type->functions, type->function_count);
    end_reflection(&braces);
    functions_member(&braces, "vtable", "vtable_count", type->vtable, type->vtable_count);
    add_enumerators(&braces, type);
    add_hooks(&braces, type);
    if (is_counted_value) {
        member(&braces, "retain", chb_arena_format(braces.arena, "chb_retain_%s", name));
        member(&braces, "release", chb_arena_format(braces.arena, "chb_release_%s", name));
    }
    if (type->kind == CHB_KIND_CLASS && type->release)
        member(&braces, "release", chb_arena_format(braces.arena, "%s_release", type->c_name));
    metadata_member(&braces, type->metadata);
    end_definition(&braces);
}

static void add_parameter(const emit_printer *printer, const chb_parameter *parameter) {
    initialiser braces = begin(printer, "{", ", ");
    text_member(&braces, "name", parameter->name);
    type_member(&braces, "type", parameter->type);
    flags_member(&braces, "flags", parameter->flags, holding_flags);
    reflected_text_member(&braces, "default_text", parameter->default_text);
    end(&braces);
}

void emit_function_descriptor(const emit_printer *printer, const char *name, const chb_function *function,
                              emit_function_links links) {
    initialiser braces = begin_definition(printer, "chb_function", name);
    text_member(&braces, "name", function->name);
    member(&braces, "invoke", links.invoke);
    member(&braces, "invoke_each", links.invoke_each);
    member(&braces, "entry", links.entry);
    member(&braces, "code", links.code);
    member(&braces, "module", links.module);
    reflected_text_member(&braces, "c_name", function->c_name);
    reflected_text_member(&braces, "symbol", function->symbol);
    text_member(&braces, "declaration", function->declaration);
    type_member(&braces, "owner", function->owner);
    flags_member(&braces, "flags", function->flags, function_flags);
    count_member(&braces, "slot", function->slot);
    if (begin_list(&braces, "parameters", "parameter_count", "const chb_parameter", function->parameter_count)) {
        for (uint32_t i = 0; i < function->parameter_count; i++) {
            begin_item(&braces, i);
            add_parameter(printer, &function->parameters[i]);
        }
        end(&braces);
    }
    begin_member(&braces, "result");
    add_parameter(printer, &function->result);
    metadata_member(&braces, function->metadata);
    end_definition(&braces);
}

static void add_aliases(initialiser *braces, const chb_module *module) {
    if (!begin_list(braces, "aliases", "alias_count", "const chb_alias", module->alias_count)) return;
    for (uint32_t i = 0; i < module->alias_count; i++) {
        begin_item(braces, i);
        chb_text_format(braces->out, "{%s, %s}", emit_quoted(braces->arena, module->aliases[i].name),
                        type_address(braces->printer, module->aliases[i].type));
    }
    end(braces);
}

void emit_module_descriptor(const emit_printer *printer, const char *name, const chb_module *module) {
    initialiser braces = begin_definition(printer, "chb_module", name);
    text_member(&braces, "name", module->name ? module->name : name);
    braces.is_reflection = true;
    if (begin_list(&braces, "headers", "header_count", "const char *const", module->header_count)) {
        for (uint32_t i = 0; i < module->header_count; i++) {
            begin_item(&braces, i);
            chb_text_add(braces.out, emit_quoted(braces.arena, module->headers[i]));
        }
        end(&braces);
    }
    types_member(&braces, "types", "type_count", module->types, module->type_count);
    types_member(&braces, "unlisted_types", "unlisted_type_count", module->unlisted_types, module->unlisted_type_count);
    functions_member(&braces, "unlisted_functions", "unlisted_function_count", module->unlisted_functions,
                     module->unlisted_function_count);
    functions_member(&braces, "functions", "function_count", module->functions, module->function_count);
    end_reflection(&braces);
    fields_member(&braces, "globals", "global_count", module->globals, module->global_count);
    if (module->global_count && printer->struct_name)
        member(&braces, "globals_size", chb_arena_format(braces.arena, "sizeof(%s)", struct_name(printer, NULL)));
    function_member(&braces, "initialise", module->initialise);
    add_aliases(&braces, module);
    end_definition(&braces);
}
