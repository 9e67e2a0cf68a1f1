/* The built-in types, and the relations between types. */
#include "describe.h"

#include <cherub/standard.h>

#define PLAIN(id, KIND, T, script_name)                         \
    const chb_type chb_##id##_type = {.kind = CHB_KIND_##KIND,  \
                                      .size = sizeof(T),        \
                                      .alignment = _Alignof(T), \
                                      .name = script_name,      \
                                      .c_name = #T,             \
                                      .symbol = CHB_SYMBOL(chb_##id##_type)}
#define STAND_IN(id, KIND, script_name)                        \
    const chb_type chb_##id##_type = {.kind = CHB_KIND_##KIND, \
                                      .alignment = 1,          \
                                      .name = script_name,     \
                                      .c_name = "void",        \
                                      .symbol = CHB_SYMBOL(chb_##id##_type)}

PLAIN(int8, INT8, int8_t, "int8");
PLAIN(int16, INT16, int16_t, "int16");
PLAIN(int32, INT32, int32_t, "int");
PLAIN(int64, INT64, int64_t, "int64");
PLAIN(uint8, UINT8, uint8_t, "uint8");
PLAIN(uint16, UINT16, uint16_t, "uint16");
PLAIN(uint32, UINT32, uint32_t, "uint");
PLAIN(uint64, UINT64, uint64_t, "uint64");
PLAIN(float, FLOAT, float, "float");
PLAIN(double, DOUBLE, double, "double");
PLAIN(bool, BOOL, bool, "bool");
PLAIN(type, DESCRIPTOR, const chb_type *, "type");
PLAIN(function, DESCRIPTOR, const chb_function *, "function");
PLAIN(object, CLASS, chb_object, "object");

STAND_IN(void, VOID, "void");
STAND_IN(element, GENERIC, "T");
STAND_IN(instance, GENERIC, "instance");
STAND_IN(any, GENERIC, "?");

bool chb_type_same(const chb_type *a, const chb_type *b) {
    for (; a != b; a = a->element, b = b->element) {
        if (!a || !b || !a->instance_of || a->instance_of != b->instance_of) return false;
        if ((a->element_flags ^ b->element_flags) & (CHB_HANDLE | CHB_CONST)) return false;
    }
    return true;
}

bool chb_type_is_vector(const chb_type *type) {
    const uint32_t count = type->field_count;
    if (type == &chb_fixed2_type || type == &chb_fixed3_type) return true;
    if (type->kind != CHB_KIND_VALUE || count < 2 || count > 4) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!chb_type_is_real(type->fields[i].type)) return false;
    const char expected[] = {'v', 'e', 'c', (char)('0' + count), 0};
    for (size_t i = 0; i < sizeof expected; i++)
        if (type->name[i] != expected[i]) return false;
    return true;
}

static const chb_implementation *find_implementation(const chb_type *type, const chb_type *interface_type) {
    for (uint32_t i = 0; i < type->interface_count; i++)
        if (type->interfaces[i].interface_type == interface_type) return &type->interfaces[i];
    return NULL;
}

bool chb_type_is_a(const chb_type *type, const chb_type *base) {
    if (base->kind == CHB_KIND_INTERFACE) return type == base || find_implementation(type, base);
    if (base == &chb_object_type) return chb_type_is_object(type);
    for (; type; type = type->parent)
        if (chb_type_same(type, base)) return true;
    return false;
}

const chb_function *chb_type_resolve(const chb_type *type, const chb_function *method) {
    if (method->owner && method->owner->kind == CHB_KIND_INTERFACE) {
        const chb_implementation *implementation = find_implementation(type, method->owner);
        return implementation ? type->vtable[implementation->first_slot + method->slot] : method;
    }
    bool is_virtual = method->flags & CHB_FUNCTION_EVENT && method->slot < type->vtable_count;
    return is_virtual ? type->vtable[method->slot] : method;
}

const chb_function *chb_type_copy_constructor(const chb_type *type) {
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *function = type->functions[i];
        if (function->flags & CHB_FUNCTION_CONSTRUCTOR && function->parameter_count == 1 &&
            function->parameters[0].type == type)
            return function;
    }
    return NULL;
}
