/* Types: the script's own, those that it imports, and the instances of templates and funcdefs that it makes of them. */
#include "lang/angelscript/bind.h"

#include <cherub/delegate.h>

static chb_type *add_type(as_binder *b, chb_type type) {
    chb_type *added = chb_arena_copy(b->arena, &type, sizeof type);
    APPEND(b->arena, b->listed_types, added);
    return added;
}

static void declare_type(as_binder *b, saved_class *class) {
    const char *name = class->type->name;
    const as_declaration *declaration = chb_map_get_text(&b->unit->declared, name);
    const as_import *import = chb_map_get_text(&b->unit->imports->by_name, as_without_stub_suffix(b->arena, name));
    class->binding = NEW(b->arena, as_class);
    if (import && import->form != AS_FORM_REGISTERED) {
        class->type->bound = import->type;
        chb_map_set_pointer(b->arena, &b->stubs, import->type, class);
        return;
    }
    uint32_t size = class->kind == CHB_KIND_ENUM ? sizeof(int32_t) : 0;
    class->type->bound = class->binding->own = add_type(
        b, (chb_type){.kind = class->kind,
                      .flags = (class->is_abstract ? CHB_TYPE_ABSTRACT : 0u) | (class->is_final ? CHB_TYPE_FINAL : 0u),
                      .size = size,
                      .alignment = size ? size : 1,
                      .name = name,
                      .provider = as_provider_of(declaration),
                      .enumerators = class->enumerators.items,
                      .enumerator_count = class->enumerators.count,
                      .metadata = as_metadata(b, declaration, name)});
}

void as_declare_types(as_binder *b) {
    FOR_EACH (i, b->saved->classes) declare_type(b, b->saved->classes.items[i]);
}

uint32_t as_storage_flags(as_type type) {
    return (type.is_handle ? CHB_HANDLE : 0u) | (type.is_const ? CHB_CONST : 0u);
}

static const chb_type *imported_type(as_binder *b, const char *name) {
    const as_import *import = chb_map_get_text(&b->unit->imports->by_name, name);
    if (import) return import->type;
    /* What is left are the compiler's own names for any script object and any function. */
    if (name[0] != '$') as_bind_error(b, (chb_location){0}, "the compiler named the unknown type '%s'", name);
    return &chb_object_type;
}

static const chb_type *instantiate(as_binder *b, const saved_type *saved) {
    const chb_type *template = imported_type(b, saved->name);
    as_type element = as_bind_use(b, saved->element);
    if (element.type == &chb_element_type) return template;
    chb_type *type = add_type(b, *template);
    type->flags &= ~(uint32_t)CHB_TYPE_TEMPLATE;
    type->name = chb_arena_format(b->arena, "%s<%s%s%s>", saved->name, element.is_const ? "const " : "",
                                  element.type->name, element.is_handle ? "@" : "");
    type->symbol = NULL;
    type->functions = NULL;
    type->function_count = 0;
    type->instance_of = template;
    type->element = element.type;
    type->element_flags = as_storage_flags(element);
    type->element_size = chb_type_stored_size(element.type);
    type->element_kind = element.type->kind;
    APPEND(b->arena, b->program->module->types, type);
    return type;
}

/* It is bound before its signature is, which may name it. */
static chb_type *add_delegate_type(as_binder *b, saved_type *saved) {
    const char *outer = saved->outer ? as_bind_type(b, saved->outer)->name : "";
    const char *name = as_qualify(b->arena, outer, saved->name);
    const as_declaration *declaration = chb_map_get_text(&b->unit->declared, name);
    /* For `auto f = @function` the compiler makes up a funcdef with the function's name. */
    if (declaration && declaration->kind != AS_DECLARES_TYPE) declaration = NULL;
    chb_type *type = add_type(b, (chb_type){.kind = CHB_KIND_DELEGATE,
                                            .size = sizeof(chb_delegate),
                                            .alignment = _Alignof(chb_delegate),
                                            .name = name,
                                            .c_name = "chb_delegate",
                                            .provider = declaration ? as_provider_of(declaration) : NULL,
                                            .metadata = declaration ? as_metadata(b, declaration, name) : NULL});
    APPEND(b->arena, b->program->module->types, type);
    saved->bound = type;
    return type;
}

static void set_signature(as_binder *b, chb_type *type, as_callee *signature) {
    signature->name = as_bare_name(type->name);
    chb_function *descriptor = as_describe(b, signature, false);
    type->signature = signature->function = descriptor;
    chb_map_set_pointer(b->arena, &b->program->signatures, type, signature);
}

/* For a template's funcdef, `instance` settles T. */
static as_callee *imported_signature(as_binder *b, const chb_function *function, const chb_type *instance) {
    as_parameter *parameters = NEW_ARRAY(b->arena, as_parameter, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        as_type *type = &parameters[i].type;
        parameters[i] = as_parameter_seen(&function->parameters[i], true);
        if (type->type != &chb_element_type) continue;
        type->type = instance->element;
        type->is_handle = instance->element_flags & CHB_HANDLE;
    }
    as_callee signature = {.name = function->name,
                           .function = function,
                           .result = as_result_seen(function),
                           .parameters = parameters,
                           .parameter_count = function->parameter_count};
    return chb_arena_copy(b->arena, &signature, sizeof signature);
}

static const chb_type *bind_funcdef(as_binder *b, saved_type *saved) {
    chb_type *type = add_delegate_type(b, saved);
    as_callee *signature = NEW(b->arena, as_callee);
    if (saved->outer && saved->outer->kind == SAVED_INSTANCE) {
        const chb_type *generic = imported_type(b, as_qualify(b->arena, saved->outer->name, saved->name));
        if (generic->signature) signature = imported_signature(b, generic->signature, saved->outer->bound);
    } else if (saved->funcdef) {
        as_bind_signature(b, saved->funcdef, signature);
    }
    if (signature->result.type) set_signature(b, type, signature);
    return type;
}

const chb_type *as_bind_type(as_binder *b, saved_type *type) {
    if (type->bound) return type->bound;
    if (type->kind == SAVED_LIST) return type->bound = as_bind_type(b, type->outer);
    if (type->kind == SAVED_INSTANCE) {
        as_bind_type(b, type->element->type); /* a funcdef's signature may lead back here */
        return type->bound ? type->bound : (type->bound = instantiate(b, type));
    }
    if (type->kind == SAVED_CHILD || type->funcdef) return bind_funcdef(b, type);
    const chb_type *imported = type->bound = imported_type(b, type->name);
    if (imported->signature)
        chb_map_set_pointer(b->arena, &b->program->signatures, imported,
                            imported_signature(b, imported->signature, NULL));
    return imported;
}

as_type as_bind_plain(as_binder *b, saved_type *type) {
    return (as_type){.type = as_bind_type(b, type), .is_list = type->kind == SAVED_LIST};
}

as_type as_bind_use(as_binder *b, const saved_use *use) {
    as_type type = as_bind_plain(b, use->type);
    type.is_handle = use->is_handle;
    type.is_const = use->is_const;
    type.is_reference = use->is_reference;
    return type;
}

static chb_bytes field_key(chb_arena *arena, const chb_type *owner, const char *name) {
    size_t size = sizeof owner + strlen(name);
    char *key = chb_arena_allocate(arena, size);
    memcpy(key, &owner, sizeof owner);
    memcpy(key + sizeof owner, name, size - sizeof owner);
    return (chb_bytes){key, size};
}

void as_place_field(as_binder *b, chb_field *field, const saved_field *saved, uint32_t *size) {
    as_type type = as_bind_use(b, saved->use);
    uint32_t alignment = chb_type_stored_alignment(type.type);
    field->name = saved->name;
    field->type = type.type;
    field->flags =
        as_storage_flags(type) | (saved->is_private ? CHB_PRIVATE : 0u) | (saved->is_protected ? CHB_PROTECTED : 0u);
    field->offset = (*size + alignment - 1) / alignment * alignment;
    *size = field->offset + chb_type_stored_size(type.type);
    chb_bytes key = field_key(b->arena, field->owner, field->name);
    chb_map_set(b->arena, &b->fields, key.data, key.size, field);
}

static const chb_field *find_own_field(as_binder *b, const chb_type *owner, const char *name) {
    if (owner && as_import_of(b->unit->imports, owner)) {
        name = as_without_stub_suffix(b->arena, name);
        owner = chb_type_field_holder(owner);
        for (uint32_t i = 0; i < owner->field_count; i++)
            if (as_same_text(as_spell_name(b->arena, owner->fields[i].name), name)) return &owner->fields[i];
        return NULL;
    }
    chb_bytes key = field_key(b->arena, owner, name);
    return chb_map_get(&b->fields, key.data, key.size);
}

const chb_field *as_find_field(as_binder *b, const chb_type *owner, const char *name) {
    const chb_field *field = find_own_field(b, owner, name);
    while (!field && owner && (owner = owner->parent)) field = find_own_field(b, owner, name);
    return field;
}
