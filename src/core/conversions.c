/* The host's tagged values, to and from the forms in which scripts store them. */
#include "core/engine_state.h"
#include "runtime/freestanding.h"

#include <cherub/string.h>

chb_tag chb_type_tag(const chb_type *type) {
    switch (type ? type->kind : CHB_KIND_VOID) {
    case CHB_KIND_BOOL: return CHB_TAG_BOOL;
    case CHB_KIND_INT8:
    case CHB_KIND_INT16:
    case CHB_KIND_INT32:
    case CHB_KIND_INT64: return CHB_TAG_INT;
    case CHB_KIND_UINT8:
    case CHB_KIND_UINT16:
    case CHB_KIND_UINT32:
    case CHB_KIND_UINT64: return CHB_TAG_UINT;
    case CHB_KIND_ENUM: return CHB_TAG_ENUM;
    case CHB_KIND_FLOAT:
    case CHB_KIND_DOUBLE: return CHB_TAG_REAL;
    case CHB_KIND_VALUE: return type == &chb_string_type ? CHB_TAG_STRING : CHB_TAG_STRUCT;
    case CHB_KIND_CLASS:
    case CHB_KIND_INTERFACE: return CHB_TAG_OBJECT;
    case CHB_KIND_ARRAY: return CHB_TAG_ARRAY;
    case CHB_KIND_DICTIONARY: return CHB_TAG_DICTIONARY;
    case CHB_KIND_DELEGATE: return CHB_TAG_DELEGATE;
    default: return CHB_TAG_NONE;
    }
}

void *chb_hold(chb_context *cx, chb_held **list, const chb_type *type) {
    const size_t alignment = chb_type_stored_alignment(type) ? chb_type_stored_alignment(type) : 1;
    const size_t size = sizeof(chb_held) + alignment - 1 + chb_type_stored_size(type);
    chb_held *held = chb_allocate(cx, size);
    if (!held) return NULL;
    char *start = (char *)(held + 1);
    *held = (chb_held){*list, type, start + (0 - (uintptr_t)start) % alignment, size};
    *list = held;
    return memset(held->storage, 0, chb_type_stored_size(type));
}

void chb_release_held(chb_context *cx, chb_held *list) {
    if (!list) return;
    chb_enter(cx);
    for (chb_held *next; list; list = next) {
        next = list->next;
        chb_value_release(cx, list->type, list->storage);
        chb_free(cx, list, list->size);
    }
    chb_leave(cx);
}

void chb_engine_forget_results(chb_engine *engine) {
    chb_held *results = engine->results;
    engine->results = NULL;
    chb_release_held(engine->context, results);
}

void chb_engine_keep_results(chb_engine *engine, chb_held *list) {
    if (!list) return;
    /* A destructor that this runs may call the host, and so leave results of its own. */
    while (engine->results) chb_engine_forget_results(engine);
    engine->results = list;
}

static bool is_integer_tag(chb_tag tag) { return tag == CHB_TAG_INT || tag == CHB_TAG_UINT || tag == CHB_TAG_ENUM; }
static bool is_object_tag(chb_tag tag) { return tag >= CHB_TAG_OBJECT && tag <= CHB_TAG_DELEGATE; }

static bool is_in_range(const chb_value *value, const chb_type *type) {
    const bool is_signed = chb_type_tag(type) != CHB_TAG_UINT;
    const uint64_t largest = UINT64_MAX >> (64 - 8 * type->size + is_signed);
    if (value->tag == CHB_TAG_UINT || value->as.integer >= 0) return value->as.natural <= largest;
    return is_signed && ~value->as.natural <= largest;
}

static const char *describe(const chb_value *value) {
    if (is_integer_tag(value->tag)) return value->type ? value->type->name : "an integer";
    if (is_object_tag(value->tag)) return "an object";
    switch (value->tag) {
    case CHB_TAG_BOOL: return "a bool";
    case CHB_TAG_REAL: return "a real number";
    case CHB_TAG_STRING: return "a string";
    case CHB_TAG_STRUCT: return value->type && value->as.address ? value->type->name : "a struct that is null";
    case CHB_TAG_OUT: return "chb_out_value()";
    default: return "nothing";
    }
}

static const char *object_misfit(const chb_engine *engine, chb_instance instance, const chb_type *type,
                                 uint32_t flags) {
    if (chb_instance_is_null(instance)) return flags & CHB_HANDLE ? NULL : "null";
    const chb_object *object = chb_engine_object(engine, instance);
    if (!object) return "an instance that has been destroyed";
    return chb_type_is_a(object->type, type) ? NULL : object->type->name;
}

const char *chb_value_misfit(const chb_engine *engine, const chb_value *value, const chb_type *type, uint32_t flags) {
    const chb_tag wanted = chb_type_tag(type), given = value->tag;
    if (is_object_tag(wanted) && is_object_tag(given)) return object_misfit(engine, value->as.instance, type, flags);
    if (wanted == CHB_TAG_ENUM && given == CHB_TAG_ENUM && value->type && value->type != type) return describe(value);
    if (is_integer_tag(wanted) && is_integer_tag(given))
        return is_in_range(value, type) ? NULL : "an integer outside its range";
    if (wanted == CHB_TAG_REAL && is_integer_tag(given)) return NULL;
    if (wanted != given || wanted == CHB_TAG_NONE) return describe(value);
    if (given == CHB_TAG_STRUCT && !(value->type && value->as.address && chb_type_same(value->type, type)))
        return describe(value);
    return NULL;
}

/* A copy of a constant size is one instruction, and any other a call. */
static inline void copy_number(void *to, const void *from, uint32_t size) {
    if (size == 4)
        chb_copy_bytes(to, from, 4);
    else if (size == 8)
        chb_copy_bytes(to, from, 8);
    else
        memcpy(to, from, size);
}

static void store_number(const chb_value *value, const chb_type *type, void *storage) {
    const double real = value->tag == CHB_TAG_REAL   ? value->as.real
                        : value->tag == CHB_TAG_UINT ? (double)value->as.natural
                                                     : (double)value->as.integer;
    chb_slot slot;
    if (type->kind == CHB_KIND_BOOL)
        slot.boolean = value->as.boolean;
    else if (type->kind == CHB_KIND_FLOAT)
        slot.f32 = (float)real;
    else if (type->kind == CHB_KIND_DOUBLE)
        slot.f64 = real;
    else if (type->size == 1)
        slot.u8 = (uint8_t)value->as.natural;
    else if (type->size == 2)
        slot.u16 = (uint16_t)value->as.natural;
    else if (type->size == 4)
        slot.u32 = (uint32_t)value->as.natural;
    else
        slot.u64 = value->as.natural;
    copy_number(storage, &slot, type->size);
}

void chb_value_store(chb_engine *engine, const chb_value *value, const chb_type *type, void *storage) {
    if (chb_type_is_number(type)) {
        store_number(value, type, storage);
    } else if (value->tag == CHB_TAG_STRING) {
        *(chb_string *)storage = chb_string_from_bytes(engine->context, value->as.text, value->size);
    } else {
        if (value->tag == CHB_TAG_STRUCT)
            memcpy(storage, value->as.address, type->size);
        else
            *(chb_object **)storage = chb_engine_object(engine, value->as.instance);
        chb_value_retain(type, storage);
    }
}

static void load_number(const chb_type *type, const void *storage, chb_value *out) {
    chb_slot slot;
    copy_number(&slot, storage, type->size);
    switch (type->kind) {
    case CHB_KIND_BOOL: out->as.boolean = slot.boolean; break;
    case CHB_KIND_INT8: out->as.integer = (int64_t)slot.i8; break;
    case CHB_KIND_INT16: out->as.integer = slot.i16; break;
    case CHB_KIND_INT32:
    case CHB_KIND_ENUM: out->as.integer = slot.i32; break;
    case CHB_KIND_UINT8: out->as.natural = slot.u8; break;
    case CHB_KIND_UINT16: out->as.natural = slot.u16; break;
    case CHB_KIND_UINT32: out->as.natural = slot.u32; break;
    case CHB_KIND_FLOAT: out->as.real = slot.f32; break;
    case CHB_KIND_DOUBLE: out->as.real = slot.f64; break;
    default: out->as.natural = slot.u64; break;
    }
}

chb_status chb_value_load(chb_engine *engine, const chb_type *type, const void *storage, chb_held **results,
                          chb_value *out) {
    *out = (chb_value){.tag = chb_type_tag(type), .type = type};
    if (out->tag == CHB_TAG_NONE) return CHB_OK;
    if (chb_type_is_object(type)) return chb_instance_hold(engine, *(chb_object *const *)storage, &out->as.instance);
    if (chb_type_is_number(type)) {
        load_number(type, storage, out);
        return CHB_OK;
    }
    void *copy = chb_hold(engine->context, results, type);
    if (!copy) {
        *out = (chb_value){0};
        return chb_engine_settle(engine);
    }
    out->as.address = memcpy(copy, storage, type->size);
    chb_value_retain(type, copy);
    if (out->tag == CHB_TAG_STRING) {
        out->as.text = chb_string_text(copy);
        out->size = chb_string_length(copy);
    }
    return CHB_OK;
}
