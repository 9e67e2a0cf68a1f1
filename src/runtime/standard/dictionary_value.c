/* `dictionaryValue`: one value of any type, and its conversions. */
#include "dictionary_value.h"

#include "../freestanding.h"

#include <cherub/arithmetic.h>
#include <cherub/weakref.h>

/* A box stays where it is while script code copies an object into it, whatever that code does to the dictionary. */
typedef struct chb_dictionary_box {
    size_t references;
    uint64_t content[];
} chb_dictionary_box;

/* In `flags`, beside CHB_HANDLE and CHB_CONST. */
enum { BOXED = 1 << 30 };

static size_t box_size(const chb_type *type) { return sizeof(chb_dictionary_box) + chb_type_stored_size(type); }

static void *storage_of(const chb_dictionary_value *self) {
    return (void *)(uintptr_t)(self->flags & BOXED ? self->as.box->content : self->as.words);
}

const void *chb_dictionary_value_storage(const chb_dictionary_value *self) { return storage_of(self); }

static chb_object *object_of(const chb_dictionary_value *self) {
    return self->type && chb_type_is_object(self->type) ? *(chb_object **)storage_of(self) : NULL;
}

void chb_dictionary_value_note_move(const chb_dictionary_value *self) {
    if (self->type == &chb_dictionary_value_type) self = storage_of(self);
    chb_note_move(object_of(self));
}

void chb_dictionary_value_retain(const chb_dictionary_value *self) {
    if (self->flags & BOXED) {
        self->as.box->references++;
        chb_dictionary_value_note_move(self);
    } else if (self->type) {
        chb_value_retain(self->type, self->as.words);
    }
}

void chb_dictionary_value_release(chb_context *cx, chb_dictionary_value *self) {
    if (!self->type) return;
    chb_dictionary_value old = *self; /* a destructor may move `self` */
    if (old.flags & BOXED && --old.as.box->references > 0) return;
    chb_value_release(cx, old.type, storage_of(&old));
    if (old.flags & BOXED) chb_free(cx, old.as.box, box_size(old.type));
}

bool chb_dictionary_value_visit(chb_context *cx, void *self, size_t part, chb_visitor *visitor) {
    chb_dictionary_value *value = self;
    if (part > 0) return false;
    /* The reference in a shared box belongs to none of its holders alone. */
    if (!value->type || (value->flags & BOXED && value->as.box->references > 1)) return true;
    if (object_of(value))
        visitor(cx, storage_of(value));
    else if (value->type == &chb_dictionary_value_type)
        chb_dictionary_value_visit(cx, storage_of(value), 0, visitor);
    return true;
}

static chb_object *copy_object(chb_context *cx, const chb_type *type, chb_object *source) {
    const chb_function *constructor = chb_type_copy_constructor(type);
    chb_object *copy = NULL;
    if (constructor) {
        chb_object *held = source;
        chb_slot argument = {.object = source};
        if (constructor->parameters[0].flags & CHB_BY_ADDRESS) argument.address = &held;
        chb_retain(held);
        chb_call(cx, constructor, &argument, &copy);
        chb_release(cx, held);
    } else if ((copy = chb_object_create(cx, type))) {
        chb_object_copy(cx, type, copy, source);
    }
    if (!copy && chb_catch(cx)) chb_raise(cx, "Cannot create copy of object");
    return copy;
}

/* The old value's destructor runs before the copy's constructor, as in stock AngelScript. */
static void set_object_copy(chb_context *cx, chb_dictionary_value *self, chb_dictionary_value boxed,
                            chb_object *source) {
    chb_dictionary_value old = *self;
    boxed.as.box->references++;
    *(chb_object **)storage_of(&boxed) = NULL;
    *self = boxed;
    chb_retain(source);
    chb_dictionary_value_release(cx, &old);
    chb_object *copy = source ? copy_object(cx, boxed.type, source) : NULL;
    *(chb_object **)storage_of(&boxed) = copy;
    chb_release(cx, source);
    chb_dictionary_value_release(cx, &boxed);
}

void chb_dictionary_value_share(chb_context *cx, chb_dictionary_value *self, chb_object *object, const chb_type *type) {
    chb_dictionary_value fresh = {.as.box = chb_allocate(cx, box_size(type)), .type = type, .flags = BOXED};
    if (!fresh.as.box) return;
    fresh.as.box->references = 1;
    chb_retain(*(chb_object **)storage_of(&fresh) = object);
    chb_dictionary_value_release(cx, self);
    *self = fresh;
}

void chb_dictionary_value_set(chb_context *cx, chb_dictionary_value *self, const void *value, const chb_type *type,
                              uint32_t flags) {
    /* Values nest one deep, so that nothing here recurses without bound. */
    if (type == &chb_dictionary_value_type && ((const chb_dictionary_value *)value)->type == type)
        value = storage_of(value);

    bool is_object = chb_type_is_object(type),
         is_handle = is_object && (flags & CHB_HANDLE || type->kind == CHB_KIND_DELEGATE);
    uint32_t size = chb_type_stored_size(type);
    chb_dictionary_value fresh = {.type = type->kind == CHB_KIND_VOID ? NULL : type,
                                  .flags = is_handle ? CHB_HANDLE | (flags & CHB_CONST) : 0};
    if (is_object ? !is_handle : size > sizeof fresh.as) {
        if (!(fresh.as.box = chb_allocate(cx, box_size(type)))) return;
        fresh.as.box->references = 1;
        fresh.flags = BOXED;
        if (is_object) {
            set_object_copy(cx, self, fresh, *(chb_object *const *)value);
            return;
        }
    }
    if (fresh.type) {
        memcpy(storage_of(&fresh), value, size);
        chb_value_retain(type, storage_of(&fresh));
    }
    chb_dictionary_value old = *self;
    *self = fresh;
    chb_dictionary_value_release(cx, &old);
}

void chb_dictionary_value_assign(chb_context *cx, chb_dictionary_value *self, const chb_dictionary_value *other) {
    chb_dictionary_value_set(cx, self, storage_of(other), other->type ? other->type : &chb_void_type, other->flags);
}

static chb_kind kind_of(const chb_dictionary_value *self) { return self->type ? self->type->kind : CHB_KIND_VOID; }

bool chb_dictionary_value_get_int64(const chb_dictionary_value *self, int64_t *target) {
    int32_t enumerator;
    switch (kind_of(self)) {
    case CHB_KIND_INT64: *target = self->as.integer; return true;
    case CHB_KIND_DOUBLE: *target = CHB_HAS_FLOAT ? chb_f64_to_i64(self->as.real) : 0; return true;
    case CHB_KIND_BOOL: *target = self->as.integer != 0; return true;
    case CHB_KIND_ENUM:
        chb_copy_bytes(&enumerator, self->as.words, sizeof enumerator);
        *target = enumerator;
        return true;
    default: *target = 0; return false;
    }
}

bool chb_dictionary_value_get_double(const chb_dictionary_value *self, double *target) {
    int64_t integer;
    bool converted = chb_dictionary_value_get_int64(self, &integer);
    *target = kind_of(self) == CHB_KIND_DOUBLE ? self->as.real : (double)integer;
    return converted;
}

static bool get_number(const chb_dictionary_value *self, void *target, const chb_type *type) {
    bool holds_object = kind_of(self) >= CHB_KIND_VALUE;
    if (type->kind == CHB_KIND_INT64) return chb_dictionary_value_get_int64(self, target);
    if (CHB_HAS_FLOAT && type->kind == CHB_KIND_DOUBLE) return chb_dictionary_value_get_double(self, target);
    if (type->kind == CHB_KIND_BOOL) {
        *(bool *)target = self->flags & CHB_HANDLE ? self->as.object != NULL : holds_object || self->as.integer != 0;
        return true;
    }
    if (type->kind == CHB_KIND_ENUM && !holds_object) {
        int64_t integer;
        bool converted = chb_dictionary_value_get_int64(self, &integer);
        *(int32_t *)target =
            CHB_HAS_FLOAT && kind_of(self) == CHB_KIND_DOUBLE ? chb_f64_to_i32(self->as.real) : (int32_t)integer;
        return converted;
    }
    if (self->type != type) return false;
    memcpy(target, self->as.words, type->size);
    return true;
}

static bool same_parameter(const chb_parameter *a, const chb_parameter *b) {
    return a->flags == b->flags && chb_type_same(a->type, b->type);
}

static bool same_signature(const chb_function *a, const chb_function *b) {
    if (!a || !b || a->parameter_count != b->parameter_count || !same_parameter(&a->result, &b->result)) return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (!same_parameter(&a->parameters[i], &b->parameters[i])) return false;
    return true;
}

/* A new reference to the object in the value if it is a `type`, or else null. */
static chb_object *cast_value(chb_context *cx, const chb_dictionary_value *self, const chb_type *type) {
    const chb_type *origin = self->type->instance_of;
    if (origin == &chb_weakref_type || origin == &chb_const_weakref_type)
        return chb_type_same(self->type->element, type) ? chb_weakref_get(cx, storage_of(self)) : NULL;
    chb_object *object = object_of(self);
    if (self->type != type && !same_signature(self->type->signature, type->signature))
        object = chb_object_cast(object, type);
    chb_retain(object);
    return object;
}

static bool get_handle(chb_context *cx, const chb_dictionary_value *self, chb_object **target, const chb_type *type,
                       uint32_t flags) {
    if (kind_of(self) < CHB_KIND_VALUE || self->flags & ~flags & CHB_CONST) return false;
    chb_object *old = *target;
    *target = cast_value(cx, self, type);
    chb_release(cx, old);
    return true;
}

static bool get_object_copy(chb_context *cx, chb_object *source, chb_object *target, const chb_type *type) {
    if (!source || !target) return false;
    chb_retain(source);
    chb_object_copy(cx, type, target, source);
    chb_release(cx, source);
    return true;
}

bool chb_dictionary_value_get(chb_context *cx, const chb_dictionary_value *self, void *target, const chb_type *type,
                              uint32_t flags) {
    if (chb_type_is_number(type)) return get_number(self, target, type);
    if (chb_type_is_object(type) && flags & CHB_HANDLE) return get_handle(cx, self, target, type, flags);
    if (!self->type || !chb_type_same(self->type, type)) return false;
    if (chb_type_is_object(type)) return get_object_copy(cx, object_of(self), *(chb_object **)target, type);

    /* The extra reference keeps the content, even if releasing the target's old one runs a destructor. */
    chb_dictionary_value source = *self;
    chb_dictionary_value_retain(&source);
    chb_value_release(cx, type, target);
    memcpy(target, storage_of(&source), type->size);
    chb_value_retain(type, target);
    chb_dictionary_value_release(cx, &source);
    return true;
}
