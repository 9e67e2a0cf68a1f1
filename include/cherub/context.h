/* The context: all the state of one engine's running code. It is public for the sake of inline code; hosts use the
 * functions. One thread at a time may use it. */
#ifndef CHERUB_CONTEXT_H
#define CHERUB_CONTEXT_H

#include <cherub/descriptors.h>

/* What Lua on its VM may do only if the host grants it. With either of the last two, a script can crash the host. */
enum {
    CHB_LUA_FILES = 1 << 0,     /* io, dofile, loadfile, os.remove, os.rename and os.tmpname */
    CHB_LUA_PROCESSES = 1 << 1, /* io.popen, os.execute, os.exit, os.getenv and os.setlocale */
    CHB_LUA_DEBUG = 1 << 2,     /* all of debug */
    CHB_LUA_BYTECODE = 1 << 3   /* binary chunks in load */
};

/* Fields left at zero take their defaults. Each service gets `user`, and must not raise an exception. */
typedef struct chb_context_desc {
    void *user;
    /* Required. Like realloc: a null block is a new one, a new size of zero frees, and null means failure. */
    void *(*reallocate)(void *user, void *block, size_t old_size, size_t new_size);
    /* What scripts print, and reports of exceptions. A report ends with a newline; a long one comes in pieces. */
    void (*print)(void *user, const char *text, size_t size);
    void (*report)(void *user, const char *text, size_t size);
    uint64_t (*clock)(void *user); /* monotonic, in microseconds; without it nothing times out */
    uint32_t timeout_ms;           /* for each call from the host; default: none */
    size_t memory_limit;           /* on the bytes taken from `reallocate`; default: none */
    size_t stack_size;             /* the C stack that is free wherever the host calls in; default: 512 KB */
    bool unpooled;                 /* one block from `reallocate` for each allocation, as memory checkers need */
    bool counts_repeats;           /* a report that has come ten times is only counted; not in a freestanding build */
    uint8_t lua_grants;            /* CHB_LUA_FILES and the like; default: none */
} chb_context_desc;

typedef enum chb_fault {
    CHB_FAULT_NULL,
    CHB_FAULT_INDEX,
    CHB_FAULT_DIVIDE_BY_ZERO,
    CHB_FAULT_DIVIDE_OVERFLOW,
    CHB_FAULT_POWER_OVERFLOW,
    CHB_FAULT_UNBOUND,
    CHB_FAULT_STACK,
    CHB_FAULT_MEMORY,
    CHB_FAULT_TIMEOUT,
    CHB_FAULT_ARRAY_SIZE,
    CHB_FAULT_RANGE, /* of a position in a string */
    CHB_FAULT_ASSIGN_MISMATCH,
    CHB_FAULT_NESTED
} chb_fault;

enum {
    CHB_TRACE_CAPACITY = 32,
    CHB_FUEL = 128, /* polls before a call from the host first reads the clock */
    CHB_POOL_STEP = 8,
    CHB_POOL_LARGEST = 256,
    CHB_POOL_COUNT = CHB_POOL_LARGEST / CHB_POOL_STEP + 1
};

/* The latest exception. Its message outlasts a catch. */
typedef struct chb_exception {
    const char *message; /* ends with a zero byte, and may hold others */
    size_t message_size;
    bool owns_message;
    /* If it stands for an exception in a constructor or opAssign that an array or a copy ran: the start of that one. */
    char cause[80];
    const chb_site *cause_site;
    const chb_function *refused; /* the function that could not even start, which places an exception with no trace */
    uint32_t depth;              /* the frames that it has left, which may be more than `trace` holds */
    const chb_site *trace[CHB_TRACE_CAPACITY]; /* innermost first */
} chb_exception;

/* See <cherub/frame.h>. An exception sets it back to running. */
typedef enum chb_flow { CHB_FLOW_RUNNING, CHB_FLOW_SUSPENDING, CHB_FLOW_RESUMING } chb_flow;

struct chb_context {
    bool failed; /* an exception is pending */
    int32_t fuel;
    uintptr_t stack_limit;
    struct chb_globals *globals; /* of the running module */
    const chb_module *module;

    uint32_t call_depth;      /* of chb_enter, and of calls into another module */
    uint32_t postponed_count; /* of the objects that chb_release_later holds */
    bool timed_out;
    uint64_t deadline;     /* zero until the clock is first read in this call from the host */
    uintptr_t stack_reach; /* how far below the host's call `stack_limit` lies */

    size_t live_bytes;                    /* of script data */
    size_t collect_at;                    /* the `live_bytes` at which the collector wants its next step */
    chb_object *scanning;                 /* the object that the collector is part of the way through */
    size_t largest_pooled;                /* zero if nothing is */
    void *free_blocks[2][CHB_POOL_COUNT]; /* by whether they are for cyclic objects, and by size */

    chb_flow flow;
    chb_object *frames; /* of the coroutine that is on its way up or down */
    chb_object *owner;  /* whose code is running, lent: see <cherub/tasks.h> */

    struct chb_scheduler *scheduler;
    void (*destroy_scheduler)(chb_context *cx); /* called while destructors can still run */

    struct chb_vm *vm;
    void (*destroy_vm)(chb_context *cx); /* called once no more script code can run */
    struct chb_world *world;
    struct chb_engine *engine;
    struct chb_guest *guest; /* the host of liblua */

    chb_context_desc host;
    chb_exception exception;
    uint32_t random_seed;  /* the world's, from which Lua's math.random starts too */
    uint32_t report_count; /* of exceptions, those that ended a destructor or a callback included */
};

/* Null if there is no memory. */
CHB_API chb_context *chb_context_create(const chb_context_desc *desc);

/* Releases each module's globals and collects the cycles, which runs destructors. Takes null. */
CHB_API void chb_context_destroy(chb_context *cx);

/* Gives the module zeroed globals and runs its initialisers. False, with an exception pending, if that failed. The
 * module must outlive the context. */
CHB_API bool chb_module_attach(chb_context *cx, const chb_module *module);

/* Null if the module is not attached. */
CHB_API struct chb_globals *chb_module_globals(chb_context *cx, const chb_module *module);

/* Calls exactly `function`, lending it all arguments and keeping its receiver alive. `result` is as for chb_invoke.
 * False if it failed: the exception is then pending, and a host passes it to chb_report_exception. */
CHB_API bool chb_call(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result);

/* Memory for script data: pooled, not zeroed, and raising CHB_FAULT_MEMORY when it gives null. It never runs script
 * code. A block is freed with the size that it was last given; a failed chb_reallocate leaves it as it was. */
CHB_API void *chb_allocate(chb_context *cx, size_t size);
CHB_API void *chb_reallocate(chb_context *cx, void *block, size_t old_size, size_t new_size);
CHB_API void chb_free(chb_context *cx, void *block, size_t size);

/* Memory for all else, such as an interpreter's stack: the host's `reallocate`, within the limit. It raises nothing,
 * and has no effect on when the collector runs. */
CHB_API void *chb_host_reallocate(chb_context *cx, void *block, size_t old_size, size_t new_size);

/* Each makes an exception pending, unless one is already. The message is copied. */
CHB_API CHB_COLD void chb_raise_fault(chb_context *cx, chb_fault fault);
CHB_API CHB_COLD void chb_raise(chb_context *cx, const char *message);
CHB_API CHB_COLD void chb_raise_bytes(chb_context *cx, const char *message, size_t size);
CHB_API CHB_COLD void chb_raise_joined(chb_context *cx, const char *const *parts); /* they end with null */

/* Records that the pending exception passed through `site`. */
CHB_API CHB_COLD void chb_trace(chb_context *cx, const chb_site *site);

/* Ends the pending exception, unless the call has timed out. */
CHB_API bool chb_catch(chb_context *cx);

/* Sends the pending exception, if any, to the host as `file:line: message` and its stack, and ends it. */
CHB_API void chb_report_exception(chb_context *cx);

/* The slow paths of the functions below. */
CHB_API CHB_COLD void chb_release_postponed(chb_context *cx);
CHB_API CHB_COLD bool chb_refuel(chb_context *cx);

/* Counts down toward the time-out. False, with an exception pending, when it has come. */
static inline bool chb_poll(chb_context *cx) { return CHB_LIKELY(--cx->fuel >= 0) || chb_refuel(cx); }

/* Brings the next reading of the clock closer, for native work worth `steps` turns of a script's loop. */
static inline void chb_charge(chb_context *cx, size_t steps) {
    cx->fuel = cx->fuel > 0 && steps < (size_t)cx->fuel ? cx->fuel - (int32_t)steps : 0;
}

/* A local's address is the last resort: it costs a stack slot, and a sanitizer may move it to the heap. */
static inline uintptr_t chb_stack_position(void) {
#if defined(__GNUC__) && defined(__x86_64__)
    uintptr_t position;
    __asm__("{movq %%rsp, %0|mov %0, rsp}" : "=r"(position));
    return position;
#elif defined(__GNUC__)
    return (uintptr_t)__builtin_frame_address(0);
#else
    volatile char local = 0;
    volatile uintptr_t position = (uintptr_t)&local;
    return position;
#endif
}

/* Fails if the stack is nearly full, and otherwise polls. WebAssembly keeps calls on a stack of the engine's, which
 * code cannot see, so there the caller's frame takes a toll from the stack in memory: `stack_size` then bounds both. */
#ifdef __wasm__
__attribute__((always_inline))
#endif
static inline bool
chb_check_stack(chb_context *cx) {
#ifdef __wasm__
    char toll[256];
    __asm__ volatile("" : : "r"(toll));
#endif
    if (CHB_LIKELY(chb_stack_position() >= cx->stack_limit)) return chb_poll(cx);
    chb_raise_fault(cx, CHB_FAULT_STACK);
    return false;
}

/* These bracket any way into script code other than chb_call. The outermost pair is one call from the host, with its
 * own stack limit and time-out. */
static inline void chb_enter(chb_context *cx) {
    if (cx->call_depth++) return;
    uintptr_t position = chb_stack_position();
    cx->stack_limit = position > cx->stack_reach ? position - cx->stack_reach : 0;
    cx->fuel = CHB_FUEL;
    cx->deadline = 0;
    cx->timed_out = false;
}
static inline void chb_leave(chb_context *cx) {
    if (CHB_UNLIKELY(cx->postponed_count) && cx->call_depth == 1) chb_release_postponed(cx);
    cx->call_depth--;
}

#endif
