/* Finds the mistakes in descriptors that a C compiler cannot, before any call relies on them. */
#include <cherub/register.h>

enum { LARGEST_ALIGNMENT = 8 };

static const char *check_parameter(const chb_function *function, uint32_t index) {
    const chb_parameter *parameter = &function->parameters[index];
    const uint32_t flags = parameter->flags;
    if (!parameter->type || parameter->type->kind == CHB_KIND_VOID) return "has a parameter with no type";
    if ((flags & CHB_OUT) && (!(flags & CHB_BY_ADDRESS) || (flags & CHB_CONST)))
        return "has an out parameter that is not the address of a value";
    if ((flags & CHB_IN_OUT) && (function->owner || chb_type_is_counted(parameter->type)))
        return "has an in-out parameter, which must be a number or plain value of a global function";
    if (index || !(function->flags & CHB_FUNCTION_METHOD))
        return (flags & (CHB_BY_ADDRESS | CHB_CONST | CHB_OUT | CHB_IN_OUT)) == CHB_BY_ADDRESS && !function->declaration
                   ? "takes the address of a value that is neither constant nor an out parameter"
                   : NULL;
    if (flags & CHB_OUT) return "has an out parameter as its receiver";
    const bool is_own = parameter->type == function->owner || parameter->type == &chb_instance_type;
    return is_own ? NULL : "is a method, so its first parameter must be of its own type";
}

static const char *check_role(const chb_function *function) {
    const chb_parameter *parameters = function->parameters, *result = &function->result;
    const uint32_t flags = function->flags, count = function->parameter_count;
    if ((flags & CHB_FUNCTION_METHOD) && !count) return "is a method with no receiver";
    if ((flags & CHB_FUNCTION_VARIABLE) && (count || !(result->flags & CHB_BY_ADDRESS)))
        return "is a variable, so it must be a value that has an address";
    if ((flags & CHB_FUNCTION_CONSTRUCTOR) && result->type != function->owner && result->type != &chb_instance_type)
        return "is a constructor, so it must return its own type";
    if ((flags & CHB_FUNCTION_OPERATOR) &&
        (!count || count > 2 ||
         (parameters[0].type != function->owner && parameters[count - 1].type != function->owner)))
        return "is an operator, so it must have one or two operands, and one of its own type";
    if ((flags & CHB_FUNCTION_EVENT) && result->type && chb_type_is_object(result->type) &&
        !(result->flags & CHB_OWNED))
        return "may be overridden, so the object that it returns must be owned";
    return NULL;
}

static const char *check_function(const chb_function *function) {
    if (!function->name) return "has a function with no name";
    if (!function->invoke && !(function->flags & CHB_FUNCTION_ABSTRACT)) return "has no `invoke`";
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const char *problem = check_parameter(function, i);
        if (problem) return problem;
    }
    return check_role(function);
}

static const char *check_functions(const chb_function *const *functions, uint32_t count, const char **subject) {
    for (uint32_t i = 0; i < count; i++) {
        const char *problem = check_function(functions[i]);
        if (problem && functions[i]->name) *subject = functions[i]->name;
        if (problem) return problem;
    }
    return NULL;
}

static const char *check_fields(const chb_type *type, const char **subject) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        const char *problem = NULL;
        if (!field->name || !field->type || field->owner != type)
            problem = "needs a name, a type and its owner";
        else if (field->offset > type->size || chb_type_stored_size(field->type) > type->size - field->offset)
            problem = "lies outside its struct";
        else if (type->parent && field->offset < type->parent->size)
            problem = "lies within its parent";
        else if (field->offset % chb_type_stored_alignment(field->type))
            problem = "is not aligned";
        else if (chb_type_is_object(field->type) && !(field->flags & CHB_HANDLE) &&
                 (type->kind != CHB_KIND_CLASS || (type->initialise && field->type->kind == CHB_KIND_CLASS)))
            problem = "must be a handle";
        if (problem && field->name) *subject = field->name;
        if (problem) return problem;
    }
    return NULL;
}

static bool same_parameter(const chb_parameter *a, const chb_parameter *b) {
    return chb_type_same(a->type, b->type) && a->flags == b->flags;
}

static const char *check_vtable(const chb_type *type) {
    const uint32_t inherited = type->parent ? type->parent->vtable_count : 0;
    if (type->vtable_count < inherited) return "has fewer events than its parent";
    for (uint32_t slot = 0; slot < type->vtable_count; slot++) {
        const chb_function *own = type->vtable[slot], *event = slot < inherited ? type->parent->vtable[slot] : own;
        if (!own) return "must override or inherit each event of its parent";
        bool is_same = own->parameter_count == event->parameter_count && same_parameter(&own->result, &event->result);
        for (uint32_t i = 1; is_same && i < own->parameter_count; i++)
            is_same = same_parameter(&own->parameters[i], &event->parameters[i]);
        if (!is_same) return "has an override whose signature differs from its event's";
    }
    return NULL;
}

static bool converts(const chb_function *function, const chb_type *from, const chb_type *to) {
    return function->parameter_count == 1 && function->parameters[0].type == from && function->result.type == to;
}

static const char *check_hooks(const chb_type *type) {
    if (type->kind == CHB_KIND_VALUE && (!type->retain != !type->release))
        return "needs both `retain` and `release`, or neither";
    if (type->kind == CHB_KIND_VALUE && type->release && type->size > CHB_COUNTED_SIZE_LIMIT)
        return "holds references, so it can take at most 256 bytes";
    if (type->destructor && type->kind != CHB_KIND_CLASS) return "is not a class, so it cannot have a destructor";
    if (!type->to_key != !type->from_key) return "needs both `to_key` and `from_key`, or neither";
    const chb_type *key = type->to_key ? type->to_key->result.type : NULL;
    if (type->to_key && (!key || !(chb_type_is_number(key) || key == &chb_string_type) ||
                         !converts(type->to_key, type, key) || !converts(type->from_key, key, type)))
        return "must have a `to_key` that gives a number or a string, and a `from_key` that takes the same";
    return NULL;
}

static const char *check_type(const chb_type *type, const char **subject) {
    if (!type->name) return "has a type with no name";
    *subject = type->name;
    if (type->kind == CHB_KIND_VALUE && !type->size) return "has no size";
    if (type->alignment > LARGEST_ALIGNMENT) return "is aligned to more than the 8 bytes that scripts' memory is";
    const char *problem = check_fields(type, subject);
    if (!problem && type->resolve) problem = check_fields(type->resolve->result.type, subject);
    if (!problem) problem = check_functions(type->functions, type->function_count, subject);
    if (!problem && type->kind == CHB_KIND_CLASS) problem = check_vtable(type);
    return problem ? problem : check_hooks(type);
}

const char *chb_module_check(const chb_module *module, const char **subject) {
    for (uint32_t i = 0; i < module->type_count; i++) {
        *subject = module->name;
        const char *problem = check_type(module->types[i], subject);
        if (problem) return problem;
    }
    *subject = module->name;
    return check_functions(module->functions, module->function_count, subject);
}
