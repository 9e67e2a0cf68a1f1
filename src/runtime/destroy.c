/* What follows an object's last release. */
#include "describe.h"
#include "internal.h"

#include <cherub/runtime.h>

/* Deeper objects wait in a list until the outermost one is done, which bounds the stack that a long chain needs. */
enum { DEEPEST_DESTRUCTION = 256, KEPT_WHILE_DEFERRED = CHB_STATE_DEFERRED | CHB_STATE_QUEUED | CHB_STATE_DESTRUCTED };

enum { LATE_DESTRUCTORS = 10000, SPARE_TURNS = 10000 };

static void note_move(chb_context *cx, chb_object **reference) {
    (void)cx;
    chb_note_move(*reference);
}

/* The list runs through `references` and `state`, which a dead object can spare. */
static CHB_COLD void defer(chb_context *cx, chb_object *object) {
    chb_runtime *runtime = chb_runtime_of(cx);
    /* The collector loses track of it here, and its destructor may yet bring it back. */
    if (object->state & CHB_STATE_CANDIDATE)
        for (size_t part = 0; chb_object_visit(cx, object, part, note_move);) part++;
    uint64_t link = (uintptr_t)runtime->deferred;
    object->references = (uint32_t)(link >> 32);
    object->state = (uint32_t)link | (object->state & KEPT_WHILE_DEFERRED) | CHB_STATE_DEFERRED;
    runtime->deferred = object;
}

static chb_object *take_deferred(chb_runtime *runtime) {
    chb_object *object = runtime->deferred;
    uint64_t link = (uint64_t)object->references << 32 | (object->state & ~(uint32_t)KEPT_WHILE_DEFERRED);
    runtime->deferred = (chb_object *)(uintptr_t)link;
    object->references = 0;
    object->state &= CHB_STATE_QUEUED | CHB_STATE_DESTRUCTED;
    return object;
}

static void call_destructors(chb_context *cx, chb_object *object, const chb_type *type) {
    chb_runtime *runtime = chb_runtime_of(cx);
    bool was_in_destructor = runtime->in_destructor;
    /* They must be able to run while a stack overflow unwinds. */
    uintptr_t limit = cx->stack_limit, extra = chb_stack_reserve(cx) / 2;
    if (!was_in_destructor && limit > extra) cx->stack_limit -= extra;
    /* A coroutine may be saving or taking back its frames, which is none of their business. */
    const chb_flow flow = cx->flow;
    chb_object *frames = cx->frames;
    cx->flow = CHB_FLOW_RUNNING;
    cx->frames = NULL;
    runtime->in_destructor = true;
    runtime->destructor_count++;
    for (; type; type = type->parent) {
        if (!type->destructor || (runtime->skips_script_destructors && chb_type_is_scripted(type))) continue;
        /* After a time-out they still run as far as their first loop, but not so many that they could go on for ever.
         */
        if (cx->timed_out && runtime->late_destructor_count < LATE_DESTRUCTORS) {
            runtime->late_destructor_count++;
            cx->fuel = 1;
        }
        chb_slot nothing;
        chb_call(cx, type->destructor, &(chb_slot){.object = object}, &nothing);
        if (cx->failed) chb_report_contained(cx, "a destructor");
    }
    if (cx->timed_out) cx->fuel = 0;
    runtime->in_destructor = was_in_destructor;
    cx->stack_limit = limit;
    cx->flow = flow;
    cx->frames = frames;
}

static CHB_COLD void call_destructors_while_failed(chb_context *cx, chb_object *object, const chb_type *type) {
    chb_exception pending = cx->exception;
    cx->exception.owns_message = cx->failed = false;
    call_destructors(cx, object, type);
    chb_exception_clear(cx);
    cx->exception = pending;
    cx->failed = true;
}

static void cut_ties(chb_context *cx, chb_object *object) {
    if (object->state & CHB_STATE_WEAK) chb_weak_forget(cx, object);
    if (object->state & CHB_STATE_CANDIDATE) chb_runtime_of(cx)->collector.is_unsettled = true;
    if (object->state & CHB_STATE_PROXY) chb_proxy_end(cx, object);
}

/* The most derived class whose destructor has yet to run. */
static inline const chb_type *first_to_destruct(chb_context *cx, const chb_object *object) {
    const chb_type *type = CHB_USES(DESTRUCTORS) ? object->type : NULL;
    while (type && !type->destructor) type = type->parent;
    return type && !(object->state & CHB_STATE_DESTRUCTED) && !chb_runtime_of(cx)->skips_destructors ? type : NULL;
}

/* Leaves the object with one more reference. */
static void destruct(chb_context *cx, chb_object *object, const chb_type *type) {
    object->state |= CHB_STATE_DESTRUCTED;
    object->references++;
    (cx->failed ? call_destructors_while_failed : call_destructors)(cx, object, type);
}

bool chb_object_destruct(chb_context *cx, chb_object *object) {
    const chb_type *type = first_to_destruct(cx, object);
    if (!type) return false;
    chb_enter(cx);
    destruct(cx, object, type);
    chb_release(cx, object);
    chb_leave(cx);
    return true;
}

void chb_release_values(chb_context *cx, const chb_type *type, void *values, size_t count) {
    if (chb_type_is_object(type))
        for (size_t i = 0; i < count; i++) chb_release_as(cx, ((chb_object **)values)[i], type);
    else if (type == &chb_string_type)
        for (size_t i = 0; i < count; i++) chb_string_release(cx, (chb_string *)values + i);
    else if (type->release)
        for (size_t i = 0; i < count; i++) type->release(cx, (char *)values + i * type->size);
}

static inline void free_items(chb_context *cx, const chb_array *array) {
    const size_t size = array->object.type->element_size, skipped = array->skipped * size;
    if (array->items) chb_free_quickly(cx, (char *)array->items - skipped, skipped + array->capacity * size);
}

void chb_array_free_items(chb_context *cx, const chb_array *array) {
    if (array->skipped != CHB_ARRAY_ON_STACK) free_items(cx, array);
}

static inline void release_fields(chb_context *cx, chb_object *object) {
    for (const chb_type *type = object->type; type; type = type->parent)
        for (uint32_t i = type->field_count; i--;) {
            const chb_field *field = &type->fields[i];
            if (field->type->kind >= CHB_KIND_VALUE) chb_value_release(cx, field->type, (char *)object + field->offset);
        }
}

static CHB_INLINE void destroy_now(chb_context *cx, chb_object *object) {
    const chb_type *type = object->type;
    if (type->kind == CHB_KIND_CLASS) {
        if ((type = first_to_destruct(cx, object))) {
            destruct(cx, object, type);
            if (--object->references) return;
            cut_ties(cx, object);
        }
        if (CHB_UNLIKELY(object->type->release)) object->type->release(cx, object);
        release_fields(cx, object);
    } else if (type->kind == CHB_KIND_ARRAY) {
        chb_release_values(cx, type->element, ((chb_array *)object)->items, chb_array_length(object));
        free_items(cx, (chb_array *)object);
    } else if (type->kind == CHB_KIND_DELEGATE) {
        chb_release(cx, ((chb_delegate *)object)->target);
    } else {
        type->release(cx, object);
    }
    if (CHB_LIKELY(!(object->state & CHB_STATE_QUEUED))) chb_object_free_memory(cx, object);
}

/* A chain ends with the objects that there are. Destructors that keep making more are an endless recursion. */
static CHB_COLD void destroy_deferred(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    bool skipped_destructors = runtime->skips_destructors;
    for (size_t turns = cx->live_bytes / sizeof(chb_object) + SPARE_TURNS; runtime->deferred;) {
        uint64_t destructor_count = runtime->destructor_count;
        chb_object *object = take_deferred(runtime);
        const chb_type *type = object->type;
        destroy_now(cx, object);
        if (destructor_count == runtime->destructor_count || --turns) continue;
        runtime->skips_destructors = true;
        if (cx->failed) continue;
        chb_raise_fault(cx, CHB_FAULT_STACK);
        cx->exception.refused = type->destructor;
        chb_report_contained(cx, "a destructor");
    }
    runtime->skips_destructors = skipped_destructors;
}

/* A release by the host is one call, however many destructors it runs. */
static CHB_COLD void destroy_for_host(chb_context *cx, chb_object *object) {
    chb_enter(cx);
    chb_object_destroy(cx, object);
    chb_leave(cx);
}

/* Not static, so that it stays out of line and chb_object_destroy saves no registers. */
void chb_object_dismantle(chb_context *cx, chb_object *object) {
    if (CHB_UNLIKELY(!cx->call_depth)) {
        destroy_for_host(cx, object);
        return;
    }
    chb_runtime *runtime = chb_runtime_of(cx);
    if (CHB_UNLIKELY(object->state & (CHB_STATE_WEAK | CHB_STATE_CANDIDATE | CHB_STATE_PROXY))) cut_ties(cx, object);
    uint32_t depth = runtime->destroy_depth;
    if (CHB_UNLIKELY(depth && (depth >= DEEPEST_DESTRUCTION || chb_stack_position() < cx->stack_limit))) {
        defer(cx, object);
        return;
    }
    runtime->destroy_depth = depth + 1;
    destroy_now(cx, object);
    if (CHB_UNLIKELY(runtime->deferred) && !depth) destroy_deferred(cx);
    runtime->destroy_depth = depth;
}

void chb_object_destroy(chb_context *cx, chb_object *object) {
    const chb_type *type = object->type;
    const bool is_pooled = !object->state && type->size <= cx->largest_pooled && !(type->flags & CHB_TYPE_CYCLIC);
    if (is_pooled && (type->flags & CHB_TYPE_PLAIN)) {
        chb_pool_put(cx, false, object, type->size);
    } else if (is_pooled && type->kind == CHB_KIND_ARRAY && !chb_type_is_counted(type->element)) {
        const chb_array array = *(chb_array *)object;
        chb_pool_put(cx, false, object, sizeof array);
        free_items(cx, &array);
    } else {
        chb_object_dismantle(cx, object);
    }
}

/* With no memory for the list, the object is never released: that is safe, and freeing it now is not. */
void chb_release_later(chb_context *cx, chb_object *object) {
    if (!object || object->references > 1) {
        chb_release(cx, object);
        return;
    }
    chb_runtime *runtime = chb_runtime_of(cx);
    if (cx->postponed_count == runtime->postponed_capacity) {
        size_t capacity = 2 * runtime->postponed_capacity + 8;
        chb_object **list =
            chb_host_reallocate(cx, runtime->postponed, cx->postponed_count * sizeof *list, capacity * sizeof *list);
        if (!list) return;
        runtime->postponed = list;
        runtime->postponed_capacity = capacity;
    }
    runtime->postponed[cx->postponed_count++] = object;
}

CHB_NATIVE_VOID(chb_release_later, (cx, a[0].object), .name = "release",
                .flags = CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_NEVER_FAILS | CHB_FUNCTION_CONTAINED,
                CHB_PARAMETERS({"object", &chb_object_type, CHB_HANDLE | CHB_OWNED, NULL}));

void chb_release_postponed(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    for (uint32_t i = 0; i < cx->postponed_count; i++) chb_release(cx, runtime->postponed[i]);
    chb_host_reallocate(cx, runtime->postponed, runtime->postponed_capacity * sizeof *runtime->postponed, 0);
    runtime->postponed = NULL;
    runtime->postponed_capacity = cx->postponed_count = 0;
}
