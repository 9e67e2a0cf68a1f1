/* Creating and copying objects through their types' hooks. */
#include "describe.h"
#include "internal.h"

#include <cherub/binding.h>
#include <cherub/runtime.h>

CHB_NATIVE_VOID(chb_base_initialise, (cx, a[0].object), .name = "initialise", .owner = &chb_base_type,
                .flags = CHB_FUNCTION_METHOD | CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_NEVER_FAILS |
                         CHB_FUNCTION_CONTAINED,
                CHB_PARAMETERS({"self", &chb_base_type, 0, NULL}));

const chb_type chb_base_type = {.kind = CHB_KIND_CLASS,
                                .flags = CHB_TYPE_ABSTRACT,
                                .size = sizeof(chb_base),
                                .alignment = _Alignof(chb_base),
                                .name = "chb_base",
                                .c_name = "chb_base",
                                .symbol = CHB_SYMBOL(chb_base_type),
                                .provider = "c",
                                .initialise = &chb_base_initialise_function};

void chb_initialise_fields(chb_context *cx, const chb_type *type, chb_object *self) {
    for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
        void *place = (char *)self + field->offset;
        if (chb_is_embedded(field->type, field->flags))
            *(chb_object **)place = chb_object_create(cx, field->type);
        else if (field->default_value)
            memcpy(place, field->default_value, field->type->size);
    }
}

bool chb_hook_call(chb_context *cx, const chb_function *hook, const chb_type *type, const void *a, const void *b,
                   void *result) {
    if (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE)
        hook = chb_type_resolve((*(chb_object *const *)a)->type, hook);
    chb_slot arguments[3];
    for (uint32_t i = 0; i < hook->parameter_count; i++) {
        const chb_parameter *parameter = &hook->parameters[i];
        arguments[i] =
            parameter->flags & CHB_HIDDEN ? (chb_slot){.type = type} : chb_argument_of(parameter, type, i ? b : a);
    }
    return chb_call(cx, hook, arguments, result);
}

chb_object *chb_object_create(chb_context *cx, const chb_type *type) {
    if (type->kind == CHB_KIND_ARRAY) return chb_array_create(cx, type);
    if (!type->create) {
        chb_raise_joined(cx, (const char *const[]){"Type '", type->name, "' has no default constructor", NULL});
        return NULL;
    }
    chb_slot created = {.object = NULL};
    if (chb_call(cx, type->create, NULL, &created)) return created.object;
    chb_release(cx, created.object);
    chb_raise_nested(cx);
    return NULL;
}

/* What opAssign returns is not wanted, whatever it is. */
static void call_assign_hook(chb_context *cx, const chb_type *type, chb_object *target, chb_object *source) {
    const chb_function *hook = CHB_HOOK(type, assign);
    const chb_parameter *returned = &hook->result;
    bool is_value = returned->type && returned->type->kind == CHB_KIND_VALUE && !(returned->flags & CHB_BY_ADDRESS);
    chb_slot slot = {.object = NULL};
    void *result = is_value ? chb_allocate(cx, returned->type->size) : &slot;
    if (!result) return;
    if (!chb_hook_call(cx, hook, type, &target, &source, result)) chb_raise_nested(cx);
    if (is_value || returned->flags & CHB_OWNED) chb_value_release(cx, returned->type, result);
    if (is_value) chb_free(cx, result, returned->type->size);
}

static void assign_as(chb_context *cx, const chb_type *type, chb_object *target, chb_object *source) {
    if (CHB_HOOK(type, assign) && !(type->flags & CHB_TYPE_RECORD)) {
        call_assign_hook(cx, type, target, source);
        return;
    }
    if (type->parent) assign_as(cx, type->parent, target, source);
    for (uint32_t i = 0; i < type->field_count && !cx->failed; i++) {
        const chb_field *field = &type->fields[i];
        if (field->flags & CHB_READ_ONLY) continue; /* a copy of a behaviour stays on its own entity */
        chb_value_assign(cx, field->type, field->flags, (char *)target + field->offset, (char *)source + field->offset);
    }
}

static bool is_copied_as_bytes(const chb_type *type) {
    if (!(type->flags & CHB_TYPE_PLAIN)) return false;
    if (type->flags & CHB_TYPE_RECORD) return true;
    for (; type; type = type->parent)
        if (type->symbol || type->assign) return false;
    return true;
}

/* Both objects are held, since the script code that an assignment runs may drop them. */
bool chb_object_copy(chb_context *cx, const chb_type *type, chb_object *target, chb_object *source) {
    if (!target || !source) return chb_fail(cx, CHB_FAULT_NULL);
    if (target == source) return true;
    if (source->type != type && !chb_type_is_a(source->type, type)) return chb_fail(cx, CHB_FAULT_ASSIGN_MISMATCH);
    if (type->kind == CHB_KIND_ARRAY && !chb_type_is_counted(type->element)) {
        chb_array_assign(cx, target, type, source);
        return !cx->failed;
    }
    if (is_copied_as_bytes(type)) {
        memcpy(target + 1, source + 1, type->size - sizeof *target);
        return true;
    }
    chb_enter(cx);
    chb_retain(target);
    chb_retain(source);
    if (chb_check_stack(cx)) assign_as(cx, type, target, source);
    chb_release(cx, source);
    chb_release(cx, target);
    chb_leave(cx);
    return !cx->failed;
}

void chb_object_assign(chb_context *cx, chb_object *target, chb_object *source) {
    chb_object_copy(cx, target ? target->type : NULL, target, source);
}

CHB_NATIVE_VOID(chb_object_assign, (cx, a[0].object, a[1].object), .name = "opAssign",
                .flags = CHB_FUNCTION_TAKES_CONTEXT,
                CHB_PARAMETERS({"target", &chb_object_type, 0, NULL}, {"source", &chb_object_type, CHB_CONST, NULL}));

chb_object *chb_record_blank(chb_context *cx, const chb_type *type) {
    if (type->kind == CHB_KIND_ARRAY) return chb_array_create(cx, type);
    chb_object *blank = chb_object_new_sampled(cx, type);
    for (; blank && type && !(type->flags & CHB_TYPE_PLAIN); type = type->parent)
        for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
            chb_object **place = (chb_object **)((char *)blank + field->offset);
            if (!chb_is_embedded(field->type, field->flags) || (*place = chb_record_blank(cx, field->type))) continue;
            chb_release(cx, blank);
            return NULL;
        }
    return blank;
}

chb_object *chb_object_clone(chb_context *cx, const chb_type *type, chb_object *source) {
    chb_retain(source);
    chb_object *clone = type->flags & CHB_TYPE_RECORD ? chb_record_blank(cx, type) : chb_object_create(cx, type);
    if (clone && !chb_object_copy(cx, type, clone, source)) {
        chb_release(cx, clone);
        clone = NULL;
    }
    chb_release(cx, source);
    return clone;
}

bool chb_value_assign(chb_context *cx, const chb_type *type, uint32_t flags, void *target, const void *source) {
    if (chb_is_embedded(type, flags))
        return chb_object_copy(cx, type, *(chb_object **)target, *(chb_object *const *)source);
    if (type->kind == CHB_KIND_VALUE && type->assign && !(flags & CHB_HANDLE))
        return chb_hook_call(cx, type->assign, type, target, source, &(chb_slot){0});
    size_t size = chb_type_stored_size(type);
    if (!chb_type_is_counted(type)) {
        memmove(target, source, size);
        return true;
    }
    chb_spare_value replaced;
    memcpy(&replaced, target, size);
    memmove(target, source, size);
    chb_value_retain(type, target);
    chb_value_release(cx, type, &replaced);
    return true;
}
