/* Finding elements, and comparing arrays. */
#include "array_internal.h"

#include <cherub/string.h>

/* Elements that are const can be compared only by a hook that changes neither. */
static const chb_function *if_usable(const chb_function *hook, const chb_type *instance) {
    if (!hook || !(instance->element_flags & CHB_CONST)) return hook;
    return hook->parameters[0].flags & hook->parameters[hook->parameter_count - 1].flags & CHB_CONST ? hook : NULL;
}

chb_comparer chb_comparer_of(chb_context *cx, const chb_type *instance) {
    const chb_type *element = instance->element;
    return (chb_comparer){cx, element, if_usable(CHB_HOOK(element, compare), instance),
                          if_usable(CHB_HOOK(element, equals), instance), 0};
}

void chb_comparer_absorb(chb_comparer *comparer) {
    if (comparer->cx->timed_out) return;
    if (!comparer->failure_count++) chb_report_contained(comparer->cx, "a comparison of array elements");

    chb_catch(comparer->cx);
}

bool chb_comparer_call(chb_comparer *comparer, const chb_function *hook, const void *a, const void *b,
                       chb_slot *result) {
    if (chb_type_is_object(comparer->element)) {
        bool takes_null = hook->parameters[hook->parameter_count - 1].flags & CHB_HANDLE;
        if (!*(chb_object *const *)a || (!*(chb_object *const *)b && !takes_null)) return false;
    }
    if (chb_hook_call(comparer->cx, hook, comparer->element, a, b, result)) return true;
    chb_comparer_absorb(comparer);
    return false;
}

void chb_raise_no_hook(chb_context *cx, const chb_type *element, const char *hooks, uint32_t ambiguity) {
    /* As in stock AngelScript, the name has no namespace or arguments. */
    const char *name = (element->instance_of ? element->instance_of : element)->name;
    for (const char *at = name; *at; at++)
        if (*at == ':') name = at + 1;
    const bool is_ambiguous = element->flags & ambiguity;
    chb_raise_joined(cx, (const char *const[]){
                             "Type '", name, is_ambiguous ? "' has multiple matching " : "' does not have a matching ",
                             hooks, is_ambiguous ? " methods" : " method", NULL});
}

static bool hooks_say_equal(chb_comparer *comparer, const void *a, const void *b) {
    const chb_function *equals = comparer->equals, *compare = comparer->compare;
    chb_slot result;
    if (equals) return chb_comparer_call(comparer, equals, a, b, &result) && result.boolean;
    return compare && chb_comparer_call(comparer, compare, a, b, &result) && result.i32 == 0;
}

/* `a` and `b` are read at once. A value type's hooks are written in C, and leave arrays alone. */
static bool are_equal(chb_comparer *comparer, const chb_type *instance, const void *a, const void *b) {
    if (comparer->element == &chb_string_type) return chb_string_equals(a, b);
    if (!chb_type_is_object(comparer->element)) return hooks_say_equal(comparer, a, b);
    chb_object *first = *(chb_object *const *)a, *second = *(chb_object *const *)b;
    if (first == second && !chb_is_embedded(instance->element, instance->element_flags)) return true;
    if (first && second && comparer->element->kind == CHB_KIND_ARRAY && chb_type_is_number(comparer->element->element))
        return chb_array_equals(comparer->cx, first, comparer->element, second);
    chb_retain(second);
    bool is_equal = hooks_say_equal(comparer, &first, &second);
    chb_release(comparer->cx, second);
    return is_equal;
}

static int32_t find_number(chb_context *cx, const chb_array *array, size_t start, const void *value) {
    size_t i = start;
    CHB_WITH_NUMBER_TYPE(array->object.type->element_kind,
                         while (i < array->length && ((const T *)array->items)[i] != *(const T *)value) i++)
    chb_charge(cx, (i - start) / 4);
    return i < array->length ? (int32_t)i : -1;
}

static int32_t find_string(chb_context *cx, const chb_array *array, size_t start, const chb_string *value) {
    size_t i = start;
    while (i < array->length && !chb_string_equals((const chb_string *)array->items + i, value)) i++;
    chb_charge(cx, (i - start) / 4);
    return i < array->length ? (int32_t)i : -1;
}

int32_t chb_array_find_from(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                            const void *value) {
    const chb_array *array = (chb_array *)self;
    if (chb_type_is_number(instance->element)) return find_number(cx, array, start, value);
    if (instance->element == &chb_string_type) return find_string(cx, array, start, value);
    chb_comparer comparer = chb_comparer_of(cx, instance);
    if (!comparer.equals && !comparer.compare) {
        chb_raise_no_hook(cx, instance->element, "opEquals or opCmp", CHB_TYPE_MANY_EQUALS);
        return -1;
    }
    chb_object *wanted = NULL;
    if (chb_type_is_object(instance->element)) {
        wanted = *(chb_object *const *)value;
        value = &wanted;
    }
    chb_retain(self);
    chb_retain(wanted);
    int32_t found = -1;
    for (size_t i = start; i < array->length && found < 0 && !cx->failed; i++)
        if (are_equal(&comparer, instance, chb_element_at(array, i), value)) found = (int32_t)i;
    chb_charge(cx, array->length / 16);
    chb_release(cx, wanted);
    chb_release(cx, self);
    return found;
}

int32_t chb_array_find_reference_from(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                                      const void *value) {
    const chb_array *array = (chb_array *)self;
    size_t i = start;
    if (!chb_type_is_object(instance->element)) return -1; /* any other argument is a copy */
    while (i < array->length && ((chb_object **)array->items)[i] != *(chb_object *const *)value) i++;
    chb_charge(cx, (i - start) / 4);
    return i < array->length ? (int32_t)i : -1;
}

bool chb_array_equals(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *other) {
    const chb_array *a = (chb_array *)self, *b = (chb_array *)other;
    if (!other) return chb_fail(cx, CHB_FAULT_NULL);
    if (a->length != b->length) return false;
    chb_charge(cx, a->length / 4);
    size_t i = 0;
    if (chb_type_is_number(instance->element)) {
        CHB_WITH_NUMBER_TYPE(instance->element_kind,
                             while (i < a->length && ((const T *)a->items)[i] == ((const T *)b->items)[i]) i++)
        return i == a->length;
    }
    chb_comparer comparer = chb_comparer_of(cx, instance);
    chb_retain(self);
    chb_retain(other);
    while (i < a->length && i < b->length && are_equal(&comparer, instance, chb_element_at(a, i), chb_element_at(b, i)))
        i++;
    bool is_equal = i == a->length && i == b->length;
    chb_release(cx, other);
    chb_release(cx, self);
    return is_equal;
}
