/* A C type becomes a value if it is plain data, and otherwise a class whose objects are handles to it. */
#include "lang/c/bind/binder.h"

enum { LARGEST_VALUE = 1024, LONGEST_CONSTRUCTOR = 16, SCRIPT_ALIGNMENT = 8 };
enum { PURE = CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED };

bound_type *bind_new_type(binder *b, chb_kind kind, const bind_entry *entry, const char *name, const bind_item *item) {
    bound_type *type = NEW(b->arena, bound_type);
    type->id = bind_new_id(b, name);
    type->item = item;
    type->entry = entry;
    type->member_path = "";
    type->descriptor = (chb_type){.kind = kind,
                                  .flags = CHB_TYPE_ADDITION,
                                  .name = kind == CHB_KIND_ARRAY ? name : bind_global_name(b, entry, name, true),
                                  .symbol = bind_format(b, "chb_bound_type_%s", type->id),
                                  .provider = "c",
                                  .metadata = bind_metadata(b, item)};
    if (kind != CHB_KIND_CLASS && item) {
        type->descriptor.size = item->type->size;
        type->descriptor.alignment = item->type->alignment;
    }
    if (kind == CHB_KIND_CLASS) {
        type->descriptor.flags |= CHB_TYPE_FINAL | CHB_TYPE_OPAQUE;
        type->descriptor.c_name = "chb_foreign";
        type->descriptor.release = chb_foreign_release;
    }
    chb_text_format(&b->declarations, "CHB_API const chb_type %s;\n", type->descriptor.symbol);
    APPEND(b->arena, b->types, type);
    return type;
}

static bound_type *declare_item(binder *b, chb_kind kind, const bind_item *item, const bind_entry *entry) {
    const bind_place place = kind == CHB_KIND_ENUM ? BIND_ON_NAME : BIND_ON_STRUCT;
    const char *name = bind_member_name(b, item->name, bind_hints_of(b, item->name, NULL, place));
    bound_type *type = bind_new_type(b, kind, item->entry ? item->entry : entry, name, item);
    chb_map_set_pointer(b->arena, &b->types_by_item, item, type);
    return type;
}

bool bind_is_enum(const bind_item *item) {
    bool fits = *item->name && item->type->size == sizeof(int32_t) && item->members.count;
    FOR_EACH (i, item->members) fits &= item->members.items[i]->integer == (int32_t)item->members.items[i]->integer;
    return fits;
}

static const chb_type *enum_type(binder *b, const bind_item *item, const bind_entry *entry) {
    bound_type *type = chb_map_get_pointer(&b->types_by_item, item);
    if (type) return &type->descriptor;
    type = declare_item(b, CHB_KIND_ENUM, item, entry);
    chb_enumerator *enumerators = NEW_ARRAY(b->arena, chb_enumerator, item->members.count);
    FOR_EACH (i, item->members) {
        const bind_item *member = item->members.items[i];
        const char *name = bind_member_name(b, member->name, bind_hints_of(b, member->name, NULL, BIND_ON_NAME));
        name = bind_global_name(b, type->entry, name, false);
        enumerators[i] = (chb_enumerator){strrchr(name, ':') ? strrchr(name, ':') + 1 : name, (int32_t)member->integer};
    }
    type->descriptor.c_name = "int32_t";
    type->descriptor.enumerators = enumerators;
    type->descriptor.enumerator_count = item->members.count;
    return &type->descriptor;
}

static bool is_plain(binder *b, const bind_type *type) {
    if (type->form == BIND_ARRAY) return type->length && is_plain(b, type->inner);
    if (type->form == BIND_RECORD) return bind_record_is_value(b, type->item);
    return type->primitive && !bind_is_void(type);
}

bool bind_record_is_value(binder *b, const bind_item *record) {
    bind_usage *usage = bind_usage_of(b, record);
    if (usage->is_classified) return usage->is_value;
    const bind_type *type = record->type;
    const bool is_shared =
        usage->is_handed_out && !usage->is_copied && (usage->is_handed_out_writable || !usage->is_filled);
    bool is_value = record->is_complete && record->spelling && type->size && type->size <= LARGEST_VALUE &&
                    type->alignment <= SCRIPT_ALIGNMENT && !is_shared &&
                    !bind_has(bind_hints_of(b, record->name, NULL, BIND_ON_STRUCT), "Handle");
    for (uint32_t i = 0; is_value && i < record->members.count; i++) {
        const bind_item *field = record->members.items[i];
        const uint32_t alignment = field->is_bit_field ? 1 : field->type->alignment;
        is_value = is_plain(b, field->type) && !field->type->is_const && field->offset % alignment == 0 &&
                   alignment <= type->alignment;
    }
    usage->is_classified = true;
    return usage->is_value = is_value;
}

bound_type *bind_record(binder *b, const bind_item *record, const bind_entry *entry) {
    bound_type *type = chb_map_get_pointer(&b->types_by_item, record);
    if (type || !record->spelling) return type;
    const bool is_value = bind_record_is_value(b, record);
    type = declare_item(b, is_value ? CHB_KIND_VALUE : CHB_KIND_CLASS, record, entry);
    type->c_type = record->spelling;
    if (is_value) type->descriptor.c_name = record->spelling;
    return type;
}

static void add_length(binder *b, bound_type *type, const char *length) {
    bind_wrapper *method = bind_begin_method(b, type, "length", PURE, true);
    bind_line(method, "(void)self;");
    bind_line(method, "return %s;", length);
    bind_finish(method, type, (chb_parameter){.type = &chb_uint32_type});
}

static void add_indexing(binder *b, bound_type *type, const chb_type *element, const char *items, const char *length) {
    for (uint32_t constness = 0; constness <= CHB_CONST; constness += CHB_CONST) {
        bind_wrapper *method = bind_begin_method(b, type, "opIndex", PURE, constness);
        bind_parameter(method, "index", (chb_parameter){.name = "index", .type = &chb_uint32_type});
        bind_line(method, "if (index < %s) return %s + index;", length, items);
        bind_line(method, "chb_raise_fault(cx, CHB_FAULT_INDEX);");
        bind_line(method, "return NULL;");
        bind_finish(method, type, (chb_parameter){.type = element, .flags = CHB_BY_ADDRESS | constness});
    }
    add_length(b, type, length);
}

static void add_element_constructor(binder *b, bound_type *type, const chb_type *element, uint32_t length) {
    bind_wrapper *constructor = bind_begin(b, type->id, CHB_FUNCTION_CONSTRUCTOR | PURE);
    bind_line(constructor, "%s result;", type->descriptor.c_name);
    for (uint32_t i = 0; i < length; i++) {
        bind_parameter(constructor, bind_format(b, "argument_%u", i + 1), (chb_parameter){.type = element});
        bind_line(constructor, "result.items[%u] = argument_%u;", i, i + 1);
    }
    bind_line(constructor, "return result;");
    bind_finish(constructor, type, (chb_parameter){.type = &type->descriptor});
}

static const char *bare_name(const char *name) { return strrchr(name, ':') ? strrchr(name, ':') + 1 : name; }

static bool is_named(const bind_type *type, const char *name) { return type->alias && !strcmp(type->alias, name); }

/* C arrays of one element and length are one type, named by the first typedef. One that is called vec2 or vec3, and is
 * made as those are, is the standard library's. */
static const chb_type *fixed_array(binder *b, const bind_type *array, const bind_entry *entry) {
    const chb_type *element = bind_plain_type(b, array->inner, entry);
    const uint32_t length = array->length;
    const char *key = bind_format(b, "%s[%u]", element->name, length);
    const chb_type *known = chb_map_get_text(&b->types_by_key, key);
    if (!known && element == &chb_float_type && length == 2 && is_named(array, "vec2")) known = &chb_vec2_type;
    if (!known && element == &chb_float_type && length == 3 && is_named(array, "vec3")) known = &chb_vec3_type;
    if (known) return chb_map_set_text(b->arena, &b->types_by_key, key, known), known;

    const char *name = array->alias
                           ? bind_member_name(b, array->alias, bind_hints_of(b, array->alias, NULL, BIND_ON_NAME))
                           : bind_format(b, "%s_array%u", bare_name(element->name), length);
    bound_type *type = bind_new_type(b, CHB_KIND_VALUE, entry, name, NULL);
    chb_map_set_text(b->arena, &b->types_by_key, key, type);
    type->descriptor.size = array->size;
    type->descriptor.alignment = element->alignment;
    type->descriptor.c_name = bind_format(b, "chb_bound_array_%s", type->id);
    chb_text_format(&b->declarations, "typedef struct CHB_MAY_ALIAS {\n    %s items[%u];\n} %s;\n",
                    emit_c_type(element), length, type->descriptor.c_name);
    add_indexing(b, type, element, "self->items", bind_format(b, "%u", length));
    if (length > 1 && length <= LONGEST_CONSTRUCTOR) add_element_constructor(b, type, element, length);
    return &type->descriptor;
}

const chb_type *bind_plain_type(binder *b, const bind_type *type, const bind_entry *entry) {
    if (!is_plain(b, type)) return NULL;
    if (type->form == BIND_ARRAY) return fixed_array(b, type, entry);
    if (type->form == BIND_RECORD) return &bind_record(b, type->item, entry)->descriptor;
    return type->form == BIND_ENUM && bind_is_enum(type->item) ? enum_type(b, type->item, entry) : type->primitive;
}

const chb_type *bind_array_of(binder *b, const chb_type *element) {
    const char *name = bind_format(b, "array<%s>", element->name);
    bound_type *type = chb_map_get_text(&b->types_by_key, name);
    if (type) return &type->descriptor;
    type = bind_new_type(b, CHB_KIND_ARRAY, NULL, bind_format(b, "array_of_%s", element->name), NULL);
    chb_map_set_text(b->arena, &b->types_by_key, name, type);
    type->descriptor = (chb_type){.kind = CHB_KIND_ARRAY,
                                  .name = name,
                                  .c_name = chb_array_type.c_name,
                                  .symbol = type->descriptor.symbol,
                                  .instance_of = &chb_array_type,
                                  .element = element,
                                  .element_size = element->size,
                                  .element_kind = element->kind};
    return &type->descriptor;
}

static void add_memory_functions(binder *b, bound_type *type) {
    const chb_parameter handle = {.type = &type->descriptor, .flags = CHB_HANDLE | CHB_OWNED};
    const chb_type *bytes = bind_array_of(b, &chb_uint8_type);
    const char *symbol = type->descriptor.symbol, *size = "(uint32_t)((chb_foreign *)self)->size";
    bind_wrapper *sized = bind_begin(b, "zeros", CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_CONTAINED);
    bind_parameter(sized, "size", (chb_parameter){.name = "size", .type = &chb_uint32_type});
    bind_line(sized, "return chb_foreign_create(cx, &%s, NULL, size);", symbol);
    bind_finish(sized, type, handle);
    bind_wrapper *copied = bind_begin(b, "copy", CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_CONTAINED);
    bind_parameter(copied, "bytes", (chb_parameter){.name = "bytes", .type = bytes, .flags = CHB_CONST});
    bind_line(copied, "return chb_foreign_create(cx, &%s, chb_foreign_items(bytes), chb_array_length(bytes));", symbol);
    bind_finish(copied, type, handle);
    add_indexing(b, type, &chb_uint8_type, "(uint8_t *)((chb_proxy *)self)->target", size);
}

const chb_type *bind_pointer_type(binder *b) {
    bound_type *type = chb_map_get_text(&b->types_by_key, "void *");
    if (type) return &type->descriptor;
    type = bind_new_type(b, CHB_KIND_CLASS, NULL, "c_pointer", NULL);
    chb_map_set_text(b->arena, &b->types_by_key, "void *", type);
    add_memory_functions(b, type);
    return &type->descriptor;
}

const chb_type *bind_null_type(binder *b) {
    bound_type *type = chb_map_get_text(&b->types_by_key, "NULL");
    if (!type)
        chb_map_set_text(b->arena, &b->types_by_key, "NULL",
                         type = bind_new_type(b, CHB_KIND_CLASS, NULL, "c_null", NULL));
    return &type->descriptor;
}
