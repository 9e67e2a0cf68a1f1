#include "debug/values.h"
#include "state/numbers.h"

#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <string.h>

static int64_t integer_in(chb_kind kind, chb_slot slot) {
    switch (kind) {
    case CHB_KIND_BOOL:
    case CHB_KIND_UINT8: return slot.u8;
    case CHB_KIND_INT8: return slot.i8;
    case CHB_KIND_INT16: return slot.i16;
    case CHB_KIND_UINT16: return slot.u16;
    case CHB_KIND_UINT32: return slot.u32;
    case CHB_KIND_INT32:
    case CHB_KIND_ENUM: return slot.i32;
    default: return slot.i64;
    }
}

bool debug_read_number(debug_value value, debug_number *number) {
    if (!value.type || !chb_type_is_numeric(value.type)) return false;
    chb_slot slot = {0};
    memcpy(&slot, value.storage, value.type->size);
    const chb_kind kind = value.type->kind;
    *number = (debug_number){.is_real = !chb_type_is_integer(value.type)};
    if (value.type == &chb_fixed_type) {
        number->real = (double)(value.type->size == 8 ? slot.i64 : slot.i32) / (double)(INT64_C(1) << CHB_FIXED_BITS);
    } else if (number->is_real) {
        number->real = kind == CHB_KIND_FLOAT ? slot.f32 : slot.f64;
    } else {
        number->integer = integer_in(kind, slot);
        number->real = kind == CHB_KIND_UINT64 ? (double)slot.u64 : (double)number->integer;
    }
    return true;
}

static debug_value convert_number(debug_view *view, debug_value value, debug_number number, const chb_type *type) {
    if (type->kind == CHB_KIND_FLOAT) return debug_constant(view, type, &(float){(float)number.real});
    if (type->kind == CHB_KIND_DOUBLE) return debug_constant(view, type, &number.real);
    const bool is_plain = value.type->kind == CHB_KIND_ENUM;
    json_object *json =
        is_plain ? json_object_new_int64(number.integer) : chb_number_to_json(value.type, value.storage);
    chb_slot stored;
    const char *expected =
        chb_number_from_json(&view->arena, type->kind == CHB_KIND_ENUM ? &chb_int32_type : type, json, &stored);
    json_object_put(json);
    return expected ? debug_fail(view, "expected %s", expected) : debug_constant(view, type, &stored);
}

debug_value debug_convert(debug_view *view, debug_value value, const chb_type *type) {
    if (value.fields) return debug_fail(view, "that %s is a temporary, which nothing can refer to", value.type->name);
    if (!value.type || chb_type_same(value.type, type)) return value;
    debug_number number;
    if (chb_type_is_numeric(type) && debug_read_number(value, &number) &&
        (type == &chb_bool_type) == (value.type == &chb_bool_type))
        return convert_number(view, value, number, type);
    const chb_object *object = debug_object_of(value);
    const bool is_handle = chb_type_is_object(value.type) || value.type == &chb_void_type;
    if (chb_type_is_object(type) && is_handle && (!object || chb_type_is_a(object->type, type)))
        return debug_constant(view, type, &object);
    return debug_fail(view, "expected %s, not %s", type->name,
                      value.type == &chb_void_type ? "null" : debug_type_of(value)->name);
}

/* The copy does not depend on the view. False if there is no memory. */
static bool assign_string(chb_context *cx, chb_string *target, const chb_string *source, chb_held **retired) {
    const bool had_failed = cx->failed;
    const chb_string copy = chb_string_from_bytes(cx, chb_string_text(source), chb_string_length(source));
    chb_string *old =
        chb_string_length(&copy) == chb_string_length(source) ? chb_hold(cx, retired, &chb_string_type) : NULL;
    cx->failed = had_failed;
    if (!old) return chb_string_release(cx, &(chb_string){copy.as}), false;
    *old = *target;
    *target = copy;
    return true;
}

static const char *obstacle_to_assigning(debug_value target) {
    const bool is_object = chb_type_is_object(target.type);
    if (target.flags & CHB_READ_ONLY) return "it is read-only";
    if (is_object && (target.flags & DEBUG_IN_USE)) return "a statement is using it; step to the start of a line first";
    if (is_object ? !(target.flags & CHB_HANDLE) : target.type->release && target.type != &chb_string_type)
        return "set its members one by one";
    return NULL;
}

/* With no memory for the list, the object is never freed. */
static void keep(chb_context *cx, chb_held **list, chb_object *object) {
    const bool had_failed = cx->failed;
    chb_retain(object);
    chb_object **kept = object ? chb_hold(cx, list, &chb_object_type) : NULL;
    if (kept) *kept = object;
    cx->failed = had_failed;
}

bool debug_assign(debug_view *view, debug_value target, debug_value source, debug_retired *retired) {
    if (target.foreign && target.foreign->assign) return target.foreign->assign(view, target.foreign, source);
    const char *obstacle = obstacle_to_assigning(target);
    if (obstacle) return debug_fail(view, "it cannot be set: %s", obstacle), false;
    source = debug_convert(view, source, target.type);
    if (!source.type) return false;
    if (target.type == &chb_string_type)
        return assign_string(view->context, target.storage, source.storage, &retired->replaced) ||
               debug_fail(view, "Out of memory").type;
    chb_object *old = debug_object_of(target), *object = debug_object_of(source);
    memmove(target.storage, source.storage, chb_type_stored_size(target.type));
    if (target.flags & DEBUG_LENT) keep(view->context, &retired->lent, object);
    if (target.flags & DEBUG_UNCOUNTED) return true;
    chb_retain(object);
    keep(view->context, &retired->replaced, old);
    chb_release(view->context, old);
    return true;
}
