/* Reading one stored value into a place whose type may have changed. Nothing is converted with a loss. */
#include "core/state/image.h"
#include "runtime/standard/dictionary_value.h"

#include <cherub/delegate.h>
#include <float.h>

#define TWO_TO_THE_64 18446744073709551616.0

typedef struct number {
    bool is_real, is_negative;
    uint64_t magnitude;
    double real;
} number;

static number get_number(chb_image_reader *reader, image_form form) {
    if (form == IMAGE_FLOAT || form == IMAGE_DOUBLE) {
        const chb_type *type = form == IMAGE_FLOAT ? &chb_float_type : &chb_double_type;
        const uint8_t *bytes = chb_image_get_bytes(reader, type->size);
        chb_slot slot = {.u64 = 0};
        if (bytes) chb_image_order_words(type, memcpy(&slot, bytes, form == IMAGE_FLOAT ? 4 : 8));
        return (number){.is_real = true, .real = !CHB_HAS_FLOAT ? 0 : form == IMAGE_FLOAT ? slot.f32 : slot.f64};
    }
    const uint64_t bits = chb_image_get_number(reader, form == IMAGE_BOOL ? 1 : UINT64_MAX);
    if (form == IMAGE_BOOL || form == IMAGE_UNSIGNED) return (number){.magnitude = bits};
    return (number){.is_negative = bits & 1, .magnitude = (bits >> 1) + (bits & 1)};
}

static bool store_real(number value, const chb_type *type, void *place) {
    if (!CHB_HAS_FLOAT) return false;
    if (!value.is_real) {
        const double size = (double)value.magnitude;
        if (size >= TWO_TO_THE_64 || (uint64_t)size != value.magnitude) return false;
        value.real = value.is_negative ? -size : size;
    }
    const double real = value.real;
    const bool is_finite = real >= -DBL_MAX && real <= DBL_MAX;
    if (type->kind == CHB_KIND_DOUBLE)
        *(double *)place = real;
    else if (!is_finite || (real >= -FLT_MAX && real <= FLT_MAX && (float)real == real))
        *(float *)place = (float)real;
    else
        return false;
    return true;
}

static bool store_integer(number value, const chb_type *type, void *place) {
    if (value.is_real) {
        if (!CHB_HAS_FLOAT) return false;
        const double size = value.real < 0 ? -value.real : value.real;
        if (!(size < TWO_TO_THE_64) || (double)(uint64_t)size != size) return false;
        value = (number){.is_negative = value.real < 0, .magnitude = (uint64_t)size};
    }
    const bool is_signed = type->kind == CHB_KIND_ENUM || type->kind <= CHB_KIND_INT64;
    const uint64_t largest = UINT64_MAX >> (64 - 8 * type->size + is_signed);
    if ((value.is_negative && !is_signed) || value.magnitude - value.is_negative > largest) return false;
    const uint64_t bits = value.is_negative ? 0 - value.magnitude : value.magnitude;
    switch (type->size) {
    case 1: *(uint8_t *)place = (uint8_t)bits; break;
    case 2: *(uint16_t *)place = (uint16_t)bits; break;
    case 4: *(uint32_t *)place = (uint32_t)bits; break;
    default: *(uint64_t *)place = bits;
    }
    return true;
}

/* A number that had no name, such as a union of flags, stays as it is. */
static bool store_enum(const image_kind *kind, number value, const chb_type *type, int32_t *place) {
    int32_t old;
    if (!store_integer(value, type, &old)) return false;
    bool had_name = false;
    for (const image_member *member = kind->members; member < kind->members + kind->member_count; member++) {
        if (member->value != old) continue;
        had_name = true;
        for (uint32_t i = 0; i < type->enumerator_count; i++) {
            if (!chb_same_text(type->enumerators[i].name, member->name)) continue;
            *place = type->enumerators[i].value;
            return true;
        }
    }
    if (!had_name) *place = old;
    return !had_name;
}

static bool read_number(chb_image_reader *reader, const image_kind *kind, const chb_type *type, void *place) {
    const number value = get_number(reader, kind->form);
    if (!type) return false;
    if (kind->form == IMAGE_ENUM && type->kind == CHB_KIND_ENUM) return store_enum(kind, value, type, place);
    return chb_type_is_real(type) ? store_real(value, type, place) : store_integer(value, type, place);
}

bool chb_image_read_string(chb_image_reader *reader, chb_string *place) {
    const uint32_t length = chb_image_get_count(reader);
    const uint8_t *bytes = chb_image_get_bytes(reader, length);
    if (!bytes || !place) return false;
    chb_string_release(reader->cx, place);
    *place = chb_string_from_bytes(reader->cx, (const char *)bytes, length);
    return true;
}

bool chb_image_fits(const chb_arrival *arrival, const chb_type *type, uint32_t flags) {
    if (!arrival->object) return false;
    if (arrival->type == type) return true;
    if (type->flags & CHB_TYPE_STAND_IN) return flags & CHB_HANDLE || arrival->type->flags & CHB_TYPE_STAND_IN;
    if (type->kind == CHB_KIND_DELEGATE && arrival->type->kind == CHB_KIND_DELEGATE)
        return !arrival->kind->is_gone &&
               chb_image_function_fits(((const chb_delegate *)arrival->object)->function, type);
    return chb_is_embedded(type, flags) ? chb_type_same(arrival->type, type) : chb_type_is_a(arrival->type, type);
}

static bool read_reference(chb_image_reader *reader, const chb_type *type, uint32_t flags, chb_object **place) {
    const chb_arrival *arrival = chb_image_read_reference(reader, type);
    if (!type || (arrival ? !chb_image_fits(arrival, type, flags) : chb_is_embedded(type, flags))) return false;
    chb_object *replaced = *place;
    chb_retain(*place = arrival ? arrival->object : NULL);
    chb_release(reader->cx, replaced);
    return true;
}

static bool read_weak(chb_image_reader *reader, const chb_type *type, chb_weakref *place) {
    const chb_arrival *arrival = chb_image_read_reference(reader, type ? type->element : NULL);
    if (!type || (arrival && !chb_image_fits(arrival, type->element, CHB_HANDLE))) return false;
    chb_weakref_set(reader->cx, place, arrival ? arrival->object : NULL);
    return true;
}

static bool read_struct(chb_image_reader *reader, image_kind *kind, const chb_type *type, void *place) {
    const uint32_t size = chb_image_get_count(reader);
    const uint8_t *bytes = chb_image_get_bytes(reader, size);
    const bool takes_bytes =
        bytes && type && size == type->size &&
        (reader->is_live ? kind->fingerprint == chb_image_fingerprint(type) : !type->release && !type->field_count);
    if (takes_bytes) {
        chb_image_store(reader->cx, type, place, bytes);
        chb_image_order_words(type, place);
        chb_value_retain(type, place);
    }
    for (uint32_t i = 0; type && i < kind->fresh.count; i++)
        chb_image_give_default(reader->cx, kind->fresh.items[i], (char *)place + kind->fresh.items[i]->offset);
    chb_image_read_members(reader, kind, NULL, type ? place : NULL);
    return takes_bytes || (type && type->field_count);
}

/* One whose function is gone stays under the type of its stand-in, as which no script can have it. */
static bool read_any_delegate(chb_image_reader *reader, const chb_type *type, uint32_t flags,
                              chb_dictionary_value *value) {
    const chb_arrival *arrival = chb_image_read_reference(reader, type);
    chb_object *delegate = arrival ? arrival->object : NULL;
    if (delegate && !chb_image_fits(arrival, type, flags)) type = arrival->type;
    chb_dictionary_value_set(reader->cx, value, &delegate, type, flags);
    return true;
}

bool chb_image_read_any(chb_image_reader *reader, image_kind *kind, uint32_t flags, chb_dictionary_value *value) {
    chb_context *cx = reader->cx;
    const chb_type *type = value ? kind->type : NULL;
    if (!type) return chb_image_read_value(reader, kind, NULL, 0, NULL);
    if (type->kind == CHB_KIND_DELEGATE && reader->is_live) return read_any_delegate(reader, type, flags, value);
    const uint32_t size = chb_type_stored_size(type);
    void *storage = chb_allocate(cx, size);
    if (!storage) return false;
    const bool is_read = chb_image_read_value(reader, kind, type, flags, memset(storage, 0, size));
    if (is_read && chb_is_embedded(type, flags))
        chb_dictionary_value_share(cx, value, *(chb_object **)storage, type);
    else if (is_read)
        chb_dictionary_value_set(cx, value, storage, type, flags);
    chb_value_release(cx, type, storage);
    chb_free(cx, storage, size);
    return is_read;
}

image_kind *chb_image_get_any_kind(chb_image_reader *reader, uint32_t *flags) {
    const uint64_t tag = chb_image_get_number(reader, (IMAGE_HANDLE | IMAGE_CONST) + 1);
    *flags = ((tag - 1) & IMAGE_HANDLE ? CHB_HANDLE : 0u) | ((tag - 1) & IMAGE_CONST ? CHB_CONST : 0u);
    return tag ? chb_image_get_kind(reader, IMAGE_BOOL, IMAGE_REFERENCE) : NULL;
}

bool chb_image_read_dictionary_value(chb_image_reader *reader, chb_dictionary_value *place) {
    uint32_t flags;
    image_kind *kind = chb_image_get_any_kind(reader, &flags);
    if (!kind && place) chb_image_store(reader->cx, &chb_dictionary_value_type, place, &(chb_dictionary_value){0});
    if (!kind || !chb_image_require(reader, reader->nesting < IMAGE_DEEPEST_ANY)) return place != NULL;
    reader->nesting++;
    const bool is_read = chb_image_read_any(reader, kind, flags, place);
    reader->nesting--;
    return is_read;
}

bool chb_image_read_value(chb_image_reader *reader, image_kind *kind, const chb_type *type, uint32_t flags,
                          void *place) {
    switch (kind->form) {
    case IMAGE_REFERENCE: return read_reference(reader, type, flags, place);
    case IMAGE_STRING: return chb_image_read_string(reader, type ? place : NULL);
    case IMAGE_WEAK: return read_weak(reader, type, place);
    case IMAGE_ANY: return chb_image_read_dictionary_value(reader, type ? place : NULL);
    case IMAGE_STRUCT: return read_struct(reader, kind, type, place);
    default: return read_number(reader, kind, type, place);
    }
}

bool chb_image_get_value(chb_image_reader *reader, const chb_type *type, void *value) {
    image_kind *kind = chb_image_get_kind(reader, IMAGE_BOOL, IMAGE_REFERENCE);
    if (!kind) return false;
    /* A part's own structs are in no module. */
    if (kind->form == IMAGE_STRUCT && !kind->type && chb_same_text(kind->name, type->name) &&
        chb_image_form(type) == IMAGE_STRUCT) {
        kind->type = type;
        chb_image_match_members(reader, kind, chb_image_fields(reader->cx, &reader->arena, &reader->program, type));
    }
    return chb_image_read_value(reader, kind, chb_image_suits(kind, type) ? type : NULL, CHB_HANDLE, value);
}
