/* The part of a context that only the runtime sees. */
#ifndef CHERUB_RUNTIME_INTERNAL_H
#define CHERUB_RUNTIME_INTERNAL_H

#include "features.h"
#include "freestanding.h"

#include <cherub/weakref.h>

/* An object's `state`. The first three bits also hold while it is deferred, when a link takes up the rest. */
enum {
    CHB_STATE_DEFERRED = 1 << 0,   /* dead, and waiting until the stack is shallower to be destroyed */
    CHB_STATE_QUEUED = 1 << 1,     /* the collector holds its address, and frees its memory if it dies meanwhile */
    CHB_STATE_DESTRUCTED = 1 << 2, /* its destructors have run */
    CHB_STATE_WEAK = 1 << 4,       /* it has a chb_weak_cell */
    CHB_STATE_CANDIDATE = 1 << 5,  /* the collector has discounted its references to others, and not found it alive */
    CHB_STATE_PROXY = 1 << 6,      /* it is a chb_proxy, in the table of them */
    CHB_STATE_TALLY_SHIFT = 9      /* the rest count the references to it that the collector cannot account for */
};

/* A row of equal slots, which follow the header. One with no references holds no object. */
typedef struct chb_chunk {
    struct chb_chunk *next, *previous;
    uint32_t slot_size, slot_count;
} chb_chunk;

enum { CHB_CHUNK_HEADER = (sizeof(chb_chunk) + 15) / 16 * 16 };

static inline void *chb_chunk_slot(chb_chunk *chunk, uint32_t index) {
    return (char *)chunk + CHB_CHUNK_HEADER + (size_t)index * chunk->slot_size;
}

typedef enum chb_collector_phase {
    CHB_COLLECTOR_IDLE,
    CHB_COLLECTOR_TALLY,
    CHB_COLLECTOR_DISCOUNT,
    CHB_COLLECTOR_MARK,
    CHB_COLLECTOR_DESTRUCT,
    CHB_COLLECTOR_HOLD,
    CHB_COLLECTOR_BREAK,
    CHB_COLLECTOR_RELEASE
} chb_collector_phase;

typedef struct chb_collector {
    chb_collector_phase phase;
    bool is_running;
    bool is_unsettled; /* since this marking pass began, a candidate has turned out to be alive */
    bool has_candidates, has_freed;
    bool has_destructed; /* this round has run destructors, so it looks at its garbage again */
    chb_chunk *chunk;    /* with `slot`, how far this pass has come */
    uint32_t slot;
    size_t part; /* how far the scan of the context's `scanning` has come */
    struct chb_mark_stack *stack;
    size_t surviving_bytes; /* what was live when the round began, less what it has freed */
    uint64_t work;          /* all that it has ever done */
} chb_collector;

typedef struct chb_attachment {
    struct chb_attachment *previous;
    const chb_module *module;
    struct chb_globals *globals;
} chb_attachment;

/* A profiler's. `sample` is told of the allocation that brings `countdown` to zero, and sets that again. */
typedef struct chb_allocation_sampler {
    uint32_t countdown;
    void (*sample)(struct chb_allocation_sampler *self, size_t size);
} chb_allocation_sampler;

/* A language that has a heap of its own, and holds objects in it. */
typedef struct chb_guest {
    void (*step)(chb_context *cx); /* each fixed step, while no script runs */
    void (*retired)(chb_context *cx, const chb_object *owner);
    void (*collect)(chb_context *cx);
    /* Lets go of all that belongs to the module, or with none, of everything and then of itself. */
    void (*release)(chb_context *cx, const chb_module *module);
} chb_guest;

/* A guest finds all that it uses by reflection. */
static inline chb_guest *chb_guest_of(const chb_context *cx) { return CHB_USES(REFLECTION) ? cx->guest : NULL; }

typedef struct chb_runtime {
    chb_context context;
    size_t host_bytes;
    chb_allocation_sampler *sampler;
    chb_chunk chunks[2]; /* the heads of two rings; the second holds every cyclic object */
    chb_collector collector;

    uint32_t destroy_depth;
    chb_object *deferred;
    chb_object **postponed;
    size_t postponed_capacity;
    bool in_destructor, skips_destructors;
    uint64_t destructor_count;

    uint64_t last_reading;          /* of the clock */
    int32_t tank;                   /* the fuel that was given then */
    uint32_t late_destructor_count; /* since the time-out */
    bool has_reported_timeout;
    struct chb_repeats *repeats;

    chb_weak_cell **weak_buckets;
    size_t weak_bucket_count, weak_count;

    struct chb_proxy **proxy_buckets;
    size_t proxy_bucket_count, proxy_count;
    struct chb_callback *callbacks, *ended_callbacks;

    chb_attachment *last_attachment;
    uint32_t lua_coroutine_depth; /* the `call_depth` in the innermost one of typed Lua's */

    /* Of <cherub/state.h>. `end_keeping` releases what it holds, and the last time also frees it. */
    struct chb_keeping *keeping;
    void (*end_keeping)(chb_context *cx, bool is_last);
    bool skips_script_destructors;

    /* Set once a bound library needs them, so that a program with none links none of that code. */
    struct chb_foreign_table *foreign;
    bool (*release_foreign)(chb_context *cx); /* true if the table held any reference */
    void (*destroy_foreign)(chb_context *cx);
} chb_runtime;

static inline chb_runtime *chb_runtime_of(chb_context *cx) { return (chb_runtime *)cx; }

/* chb_allocate and chb_free with the usual case inline, for a size that is not zero. */
CHB_COLD void *chb_allocate_slowly(chb_context *cx, size_t size);
static inline void *chb_allocate_quickly(chb_context *cx, size_t size) {
    if (size > cx->largest_pooled) return chb_allocate_slowly(cx, size);
    void **pool = &cx->free_blocks[false][chb_pool_index(size)], *block = *pool;
    if (!block || chb_runtime_of(cx)->sampler) return chb_allocate_slowly(cx, size);
    chb_copy_bytes(pool, block, sizeof *pool);
    cx->live_bytes += size;
    return block;
}
static inline void chb_free_quickly(chb_context *cx, void *block, size_t size) {
    if (size <= cx->largest_pooled)
        chb_pool_put(cx, false, block, size);
    else
        chb_free(cx, block, size);
}

/* chb_object_new, which a sampler sees even when it takes the quick way. */
static inline chb_object *chb_object_new_sampled(chb_context *cx, const chb_type *type) {
    chb_allocation_sampler *sampler = chb_runtime_of(cx)->sampler;
    if (CHB_LIKELY(!sampler)) return chb_object_new(cx, type);
    const uint32_t left = sampler->countdown - 1;
    if (!left) return chb_object_allocate(cx, type);
    chb_object *object = chb_object_new(cx, type);
    sampler->countdown = left;
    return object;
}

/* The stack that the limit leaves free for C functions. Destructors may use half. */
static inline size_t chb_stack_reserve(const chb_context *cx) { return cx->host.stack_size - cx->stack_reach; }

/* context.c: chb_context_destroy, for an owner that holds references. `release` is repeated until it finds none, and
 * `finish` is called once no more script code can run. */
void chb_context_close(chb_context *cx, bool (*release)(chb_context *cx), void (*finish)(chb_context *cx));
/* Runs the initialisers of a module that is attached already, from zeroed globals. */
bool chb_module_restart(chb_context *cx, const chb_module *module);

/* Releases its globals. Does nothing if it is not attached. */
void chb_module_detach(chb_context *cx, const chb_module *module);
/* If the module is attached already, the new globals hide the old ones until it is detached once. */
bool chb_module_attach_anew(chb_context *cx, const chb_module *module);

/* memory.c */
void chb_memory_start(chb_context *cx);
void chb_memory_end(chb_context *cx);
chb_object *chb_object_take_memory(chb_context *cx, const chb_type *type); /* as chb_object_new, with no collection */
void chb_object_free_unpooled(chb_context *cx, chb_object *object);

static inline void chb_object_free_memory(chb_context *cx, chb_object *object) {
    const chb_type *type = object->type;
    if (type->size <= cx->largest_pooled)
        chb_pool_put(cx, type->flags & CHB_TYPE_CYCLIC, object, type->size);
    else
        chb_object_free_unpooled(cx, object);
}

/* collector.c */
void chb_collector_rest(chb_context *cx, size_t allowance);
void chb_collector_keep_up(chb_context *cx);
bool chb_collector_revive(chb_context *cx); /* for a candidate: false if it is garbage */
enum { CHB_COLLECTOR_ALLOWANCE = 256 * 1024, CHB_COLLECTOR_LONGEST_STEP = 32 * 1024 };

/* visit.c: the references whose loss breaks every cycle, which leaves out the objects that belong to their holder. */
bool chb_object_visit_handles(chb_context *cx, chb_object *object, size_t part, chb_visitor *visitor);

/* destroy.c: runs the destructors of an object that is still referred to. False if there were none to run. */
bool chb_object_destruct(chb_context *cx, chb_object *object);
void chb_object_dismantle(chb_context *cx, chb_object *object); /* chb_object_destroy, for any type */
void chb_release_values(chb_context *cx, const chb_type *type, void *values, size_t count);

/* weakref.c */
void chb_weak_forget(chb_context *cx, chb_object *object);

/* proxy.c */
void chb_proxy_end(chb_context *cx, chb_object *object);
void chb_proxy_free_table(chb_context *cx);

/* callback.c: releases those that the host still holds. False if there were none. */
bool chb_release_callbacks(chb_context *cx);
void chb_free_ended_callbacks(chb_context *cx);

/* exception.c */
void chb_exception_clear(chb_context *cx);
bool chb_exception_is_fault(const chb_exception *exception, chb_fault fault);
void chb_report_contained(chb_context *cx, const char *where); /* for an exception that does not reach the caller */
void chb_raise_nested(chb_context *cx);                        /* makes the pending exception the cause of a new one */

void chb_write_report(const chb_context *cx, const chb_context_desc *to, const char *where);

/* repeats.c */
static inline bool chb_counts_repeats(const chb_context *cx) { return __STDC_HOSTED__ && cx->host.counts_repeats; }
void chb_report_unless_repeated(chb_context *cx, const char *where);
void chb_report_repeats(chb_context *cx); /* tells the counts, and starts afresh */

/* copy.c: `target = source` for stored values. The holder of `target` may change under it, so nothing is written late.
 */
bool chb_value_assign(chb_context *cx, const chb_type *type, uint32_t flags, void *target, const void *source);

/* A zeroed CHB_TYPE_RECORD with zeroed objects in it, for an assignment to fill. */
chb_object *chb_record_blank(chb_context *cx, const chb_type *type);

/* Calls a type's hook, or its template's, for the stored values `a` and `b`, which the caller keeps alive. */
bool chb_hook_call(chb_context *cx, const chb_function *hook, const chb_type *type, const void *a, const void *b,
                   void *result);

static inline chb_slot chb_argument_of(const chb_parameter *parameter, const chb_type *type, const void *value) {
    chb_slot slot = {.address = (void *)value};
    if (parameter->flags & CHB_BY_ADDRESS || type->kind == CHB_KIND_VALUE) return slot;
    if (chb_type_is_object(type))
        slot.object = *(chb_object *const *)value;
    else
        memcpy(&slot, value, type->size);
    return slot;
}

#define CHB_HOOK(type, hook) ((type)->hook || !(type)->instance_of ? (type)->hook : (type)->instance_of->hook)

/* Room for any value that is counted. */
typedef union chb_spare_value {
    chb_object *object;
    max_align_t alignment;
    char bytes[CHB_COUNTED_SIZE_LIMIT];
} chb_spare_value;

static inline bool chb_type_is_scripted(const chb_type *type) {
    return type->provider && (type->provider[0] != 'c' || type->provider[1]);
}

/* Whether a stored value is an object that belongs to its holder, and is copied deeply. */
static inline bool chb_is_embedded(const chb_type *type, uint32_t flags) {
    return chb_type_is_object(type) && type->kind != CHB_KIND_DELEGATE && !(flags & CHB_HANDLE);
}

#endif
