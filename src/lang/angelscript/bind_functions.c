/* Descriptors for the functions that scripts declare. */
#include "lang/angelscript/bind.h"

typedef struct signature_key {
    uintptr_t words[5 + 2 * AS_MAX_PARAMETERS];
    size_t size;
} signature_key;

/* Names and types are interned, so their addresses identify them. A method and its virtual stand-in are the same. */
static void make_key(signature_key *key, const saved_function *function, const saved_type *owner) {
    uintptr_t *next = key->words;
    *next++ = (uintptr_t)function->name;
    *next++ = owner ? (uintptr_t)owner : *function->space ? (uintptr_t)function->space : 0;
    *next++ = (uintptr_t)function->result;
    *next++ = function->is_const;
    for (uint32_t i = 0; i < function->parameter_count && i < AS_MAX_PARAMETERS; i++) {
        *next++ = (uintptr_t)function->parameters[i].use;
        *next++ = function->parameters[i].direction;
    }
    key->size = (size_t)(next - key->words) * sizeof *next;
}

static chb_location location_of(const as_binder *b, const saved_function *function) {
    if (function->body) return as_locate(b->unit, function->body->place);
    const saved_type *owner = function->owner ? function->owner : function->outer;
    const char *name = as_qualify(b->arena, owner ? owner->name : function->space, function->name);
    const as_declaration *declaration = chb_map_get_text(&b->unit->declared, name);
    return declaration ? declaration->metadata.location : (chb_location){0};
}

void as_index_functions(as_binder *b) {
    FOR_EACH (i, b->saved->functions) {
        saved_function *function = b->saved->functions.items[i];
        if (function->kind == SAVED_VIRTUAL) continue;
        if (function->parameter_count > AS_MAX_PARAMETERS && !b->has_failed)
            as_bind_error(b, location_of(b, function), "a function can have at most %d parameters", AS_MAX_PARAMETERS);
        if (function->kind != SAVED_SCRIPT && function->kind != SAVED_INTERFACE_METHOD) continue;
        signature_key key;
        make_key(&key, function, function->owner);
        chb_map_set(b->arena, &b->by_signature, key.words, key.size, function);
    }
}

saved_function *as_find_function(const as_binder *b, const saved_function *signature, const saved_type *owner) {
    signature_key key;
    make_key(&key, signature, owner);
    return chb_map_get(&b->by_signature, key.words, key.size);
}

void as_bind_signature(as_binder *b, const saved_function *function, as_callee *callee) {
    as_parameter *parameters = NEW_ARRAY(b->arena, as_parameter, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        parameters[i] = (as_parameter){as_bind_use(b, function->parameters[i].use), function->parameters[i].direction};
    callee->name = function->name;
    callee->owner = function->owner ? as_bind_type(b, function->owner) : NULL;
    callee->result = function->result ? as_bind_use(b, function->result) : (as_type){.type = &chb_void_type};
    callee->parameters = parameters;
    callee->parameter_count = function->parameter_count;
}

static chb_parameter describe_parameter(as_type type) {
    bool is_the_object = chb_type_is_object(type.type) && !type.is_handle;
    uint32_t flags = as_storage_flags(type) | (type.is_reference && !is_the_object ? CHB_BY_ADDRESS : 0u);
    return (chb_parameter){.type = type.type, .flags = flags};
}

chb_function *as_describe(as_binder *b, const as_callee *signature, bool is_const) {
    uint32_t first = signature->owner != NULL;
    chb_parameter *parameters = NEW_ARRAY(b->arena, chb_parameter, first + signature->parameter_count);
    if (first) parameters[0] = (chb_parameter){"this", signature->owner, is_const ? CHB_CONST : 0u, NULL};
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        chb_parameter *parameter = &parameters[first + i];
        *parameter = describe_parameter(signature->parameters[i].type);
        if (signature->parameters[i].direction == AS_OUT && (parameter->flags & CHB_BY_ADDRESS))
            parameter->flags |= CHB_OUT;
        if (signature->parameters[i].direction <= AS_IN && chb_type_is_object(parameter->type) && !parameter->flags)
            parameter->flags = CHB_COPIED;
    }
    chb_function *function = NEW(b->arena, chb_function);
    *function = (chb_function){.module = b->program->module->descriptor,
                               .name = signature->name,
                               .owner = signature->owner,
                               .parameters = parameters,
                               .result = describe_parameter(signature->result),
                               .parameter_count = first + signature->parameter_count,
                               .flags = first ? CHB_FUNCTION_METHOD : 0u};
    if (chb_type_is_object(signature->result.type) && !signature->result.is_reference)
        function->result.flags |= CHB_OWNED;
    return function;
}

static void name_parameters(chb_function *descriptor, const saved_function *function) {
    chb_parameter *parameters = (chb_parameter *)descriptor->parameters + (function->owner != NULL);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const saved_parameter *saved = &function->parameters[i];
        parameters[i].name = saved->name && *saved->name ? saved->name : NULL;
        parameters[i].default_text = saved->default_text;
    }
}

chb_function *as_define_function(as_binder *b, saved_function *function, const char *name, const char *title) {
    as_callee signature = {0};
    as_bind_signature(b, function, &signature);
    signature.name = name;
    chb_function *descriptor = as_describe(b, &signature, function->is_const);
    name_parameters(descriptor, function);
    as_binding *binding = as_bind_stub(b, function, descriptor);
    binding->own = descriptor;
    binding->title = title;

    const as_declaration *declaration = as_declaration_of(b, function);
    descriptor->flags |= (function->is_private ? CHB_FUNCTION_PRIVATE : 0u) |
                         (function->is_protected ? CHB_FUNCTION_PROTECTED : 0u) |
                         (declaration && declaration->is_final ? CHB_FUNCTION_FINAL : 0u) |
                         (declaration && declaration->is_accessor ? CHB_FUNCTION_ACCESSOR : 0u);
    if (declaration) descriptor->metadata = as_function_metadata(b, declaration, binding);
    /* A stub's own code is only worth having if something calls it. */
    if (function->body && !as_origin_of(b->unit, function->body->place)) as_want_body(b, function);
    return descriptor;
}

as_binding *as_bind_stub(as_binder *b, saved_function *function, const chb_function *descriptor) {
    function->binding = NEW(b->arena, as_binding);
    function->binding->descriptor = descriptor;
    if (descriptor && (descriptor->flags & CHB_FUNCTION_ABSTRACT)) function->binding->obstacle = "it is abstract";
    return function->binding;
}

void as_want_body(as_binder *b, saved_function *function) {
    as_binding *binding = function->binding;
    if (!binding->own || !function->body || binding->is_queued) return;
    binding->is_queued = true;
    APPEND(b->arena, b->bodies, function);
}
