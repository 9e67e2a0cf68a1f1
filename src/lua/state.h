/* The host of liblua: one Lua state for each module of scripts. docs/lua-vm.md says what scripts see.
 *
 * A function that takes a lua_State may raise a Lua error, unless it says otherwise. Such an error only ever passes
 * through Lua's frames and this folder's, which own nothing but what they have given to chb_lua_hold. No script runs
 * while C allocates: finalizers wait for a safe point, and so does the release of the registry's objects. */
#ifndef CHERUB_LUA_STATE_H
#define CHERUB_LUA_STATE_H

#include "lua/inspect.h"
#include "runtime/internal.h"

#include <cherub/frame.h>
#include <cherub/lua_calls.h>
#include <cherub/state_part.h>
#include <lauxlib.h>
#include <stdatomic.h>
#include <string.h>

/* From an address to another, or to a number that is not zero. */
typedef struct guest_map {
    struct guest_pair {
        const void *key;
        void *value;
    } * pairs;
    uint32_t count, capacity;
} guest_map;

#define GUEST_LIST(T)             \
    struct {                      \
        T *items;                 \
        uint32_t count, capacity; \
    }

/* The tables that have fixed places in Lua's registry. */
enum {
    GUEST_KEPT = LUA_RIDX_LAST + 2, /* the place before it is luaL_ref's */
    GUEST_TYPES,                    /* from a class table to its type */
    GUEST_LOADED,                   /* from a file's path to its result */
    GUEST_OBJECT,                   /* the class table above all others */
    GUEST_WARDENS,                  /* from a table with __gc to what stands in for it */
    GUEST_DOOMED,                   /* the tables whose __gc is due */
    GUEST_RING,                     /* the first of the time-out's */
    GUEST_PATHS,                    /* these four are the census's */
    GUEST_COUNTED,
    GUEST_SNAPSHOTS,
    GUEST_CELLS,
    GUEST_LAST_TABLE = GUEST_CELLS
};

/* Room for a number, an object, a string, a weak reference or a dictionary's value. */
typedef union guest_scratch {
    chb_slot slot;
    max_align_t alignment;
    char bytes[32];
} guest_scratch;

typedef struct guest_held {
    const chb_type *type;
    guest_scratch value;
} guest_held;

/* What a box owns. Only chb_lua_collect takes the box from its place in the registry. */
typedef struct guest_anchor {
    const chb_type *value_type; /* null for an object */
    void *owned;
    int reference;
    uint32_t follower; /* the anchor whose object was called after this one's, the last time */
} guest_anchor;

/* A function as the scanner found it. The first of a file is the file itself. */
typedef struct guest_function {
    const char *name;  /* "Guard:Update", or empty */
    const char *title; /* in a stack, if that is not its name */
    uint32_t name_size, line, last_line;
    uint32_t start, end;
    uint32_t outer; /* the function that it is written in */
    uint64_t shape; /* of its words, but for constants and the functions inside it */
} guest_function;

/* A function whose last parameter has a type, so that it can listen for events of that type. */
typedef struct guest_listener {
    const struct guest_listener *next;
    const chb_type *funcdef;
    int line, last_line;
} guest_listener;

typedef struct guest_file {
    struct guest_file *next;
    const char *name, *chunk_name; /* that is "@" and the path */
    const char *text;
    size_t size;
    const chb_type *class;
    const chb_function *allocate;
    const guest_listener *listeners;
    guest_function *functions;
    struct guest_prototype *prototypes; /* once they have been needed */
    const char *dump_header;
    uint32_t function_count;
    bool has_started, has_extended;
} guest_file;

/* The Lua behind a function of the registry. */
typedef struct guest_body {
    int table, key;            /* references; an adapter has neither */
    bool has_plain_parameters; /* numbers and objects, passed by value */
    bool is_method;
    uint8_t parameter_count, result_kind;
    uint8_t kinds[CHB_LUA_MOST_PARAMETERS];
} guest_body;

typedef struct guest_state {
    struct guest_state *next;
    chb_context *cx;
    struct guest_host *host;
    lua_State *main; /* it runs no script */
    const chb_module *module;
    const chb_function *start;
    const chb_type *holder;

    guest_map anchors_by_object; /* to their places, from one */
    guest_map bindings, bodies, callees, adapters, class_tables;
    GUEST_LIST(guest_anchor) anchors;
    GUEST_LIST(guest_held) held;
    GUEST_LIST(lua_State *) idle_threads;
    guest_file *files, *last_file;
    char *room; /* of chb_lua_keep */
    size_t room_size;
    void *random; /* the generator's bytes */
    size_t random_size;
    uint64_t first_random; /* their hash at the census */
    int gc_key;            /* a reference to "__gc" */

    size_t collect_at;   /* in the context's live bytes */
    size_t refused_size; /* of the latest request, if that was refused */
    uint64_t steps_since_collection;
    uint32_t last_called;  /* an anchor */
    uint32_t thread_count; /* there is room for all of them to be idle */
    uint32_t serial, doomed_count;
    uint32_t census_count, library_count, cell_count;
    char *first_block; /* until the seed is set */
    char *main_block;  /* the same, once it has been */
    bool counts_turns, uses_count_hook;
    bool has_retired, is_collecting, is_finalizing, is_out_of_memory, is_closing;
    bool is_outgoing; /* a load or a reload is making its successor */
} guest_state;

enum { GUEST_SITE_COUNT = 64 };

typedef struct guest_host {
    chb_guest hooks;
    guest_state *states; /* the latest first */
    chb_lua_activation *innermost;
    chb_lua_observer *observer;
    struct guest_collection *collection;
    /* An exception may outlast the state that it came from. */
    struct guest_site {
        chb_site site;
        char function[64], file[232];
    } sites[GUEST_SITE_COUNT];
    uint32_t next_site;
} guest_host;

static inline struct guest_site *guest_next_site(guest_host *host) {
    return &host->sites[host->next_site++ % GUEST_SITE_COUNT];
}

/* It stands for a thread that waits, and keeps that as its box's own value. */
typedef struct guest_frame {
    chb_frame frame;
    lua_State *thread;
} guest_frame;

/* It comes before each of Lua's blocks. */
typedef struct guest_prefix {
    uint32_t serial;         /* orders keys, where an address would differ between runs */
    signed reference : 31;   /* of a thread for calls from other languages, or LUA_NOREF once that has none */
    unsigned is_cut_off : 1; /* the thread has failed in a time-out, and must run no more */
} guest_prefix;

static inline guest_prefix *guest_prefix_of(lua_State *thread) { return (guest_prefix *)lua_getextraspace(thread) - 1; }
static inline bool guest_is_own_thread(lua_State *thread) { return guest_prefix_of(thread)->reference != 0; }

extern const chb_type chb_lua_frame_type;
extern const chb_state_part chb_lua_state_part;

static inline guest_state *guest_state_of(lua_State *L) { return *(guest_state **)lua_getextraspace(L); }
static inline guest_host *guest_host_of(const chb_context *cx) { return (guest_host *)cx->guest; }
static inline void guest_push_reference(lua_State *L, int reference) { lua_rawgeti(L, LUA_REGISTRYINDEX, reference); }
static inline void *guest_upvalue(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

/* memory.c */

/* For where this folder counts on more than Lua's manual promises. */
#define GUEST_MISMATCH(what) \
    "This liblua " what " unlike Lua 5.4.4 to 5.4.8: link one of those, or choose \"lua\": \"native\""

/* Null if there is no memory, or with an exception pending. */
lua_State *chb_lua_new_state(guest_state *state);
/* Fails unless tables, closures and threads start their blocks, and so follow a guest_prefix. */
void chb_lua_check_blocks(lua_State *L);
/* As a lua_Alloc, so it raises nothing. */
void *chb_lua_reallocate(guest_state *state, void *block, size_t old_size, size_t new_size);
/* Where a table, a Lua closure or a thread has its place in the order of creation. */
uint32_t *chb_lua_serial_of(lua_State *L, int index);
_Noreturn void chb_lua_lack_memory(lua_State *L);
/* Zeroed memory that lasts as long as the state. */
void *chb_lua_keep(lua_State *L, size_t size);
const char *chb_lua_keep_text(lua_State *L, const char *text, size_t size);
void *chb_lua_grow(lua_State *L, void *items, uint32_t *capacity, size_t item_size);
void chb_lua_new_weak_table(lua_State *L, const char *mode);
/* Pops a table, and sets each of its entries in the one at `index`. */
void chb_lua_copy_entries(lua_State *L, int index);

#define GUEST_NEW(L, T) ((T *)chb_lua_keep(L, sizeof(T)))
#define GUEST_RESERVE(L, list)           \
    if ((list).count == (list).capacity) \
    (list).items = chb_lua_grow(L, (list).items, &(list).capacity, sizeof *(list).items)
#define GUEST_FREE_LIST(state, list) chb_lua_reallocate(state, (list).items, (list).capacity * sizeof *(list).items, 0)

static inline struct guest_pair *guest_map_place(const guest_map *map, const void *key) {
    const uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)((uint64_t)(uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32) & mask;
    while (map->pairs[at].key != key && map->pairs[at].key) at = (at + 1) & mask;
    return &map->pairs[at];
}
static inline void *guest_map_get(const guest_map *map, const void *key) {
    return map->capacity ? guest_map_place(map, key)->value : NULL;
}
/* After it, setting one key raises nothing. */
void chb_lua_map_reserve(lua_State *L, guest_map *map);
void chb_lua_map_set(lua_State *L, guest_map *map, const void *key, void *value);
void chb_lua_map_remove(guest_map *map, const void *key);
void chb_lua_map_free(guest_state *state, guest_map *map);

/* state.c */

/* Null if there is no memory. */
guest_host *chb_lua_require_host(chb_context *cx);
/* Of the running module; null, with an exception pending, if it has none. */
guest_state *chb_lua_running_state(chb_context *cx);
void chb_lua_close(guest_state *state);
/* Calls `work` on the main thread with `user` as its argument. False, with no exception, after an error, whose value is
 * then on that thread's top. */
bool chb_lua_try(guest_state *state, lua_CFunction work, void *user);
/* The same, but an error becomes an exception. */
bool chb_lua_protect(guest_state *state, lua_CFunction work, void *user);

/* census.c */

uint64_t chb_lua_hash(uint64_t hash, const void *bytes, size_t size);

/* files.c */

/* The chunk of library.c, which no stack shows. */
#define GUEST_HELPERS "=cherub"

/* The text must last as long as the state. */
guest_file *chb_lua_new_file(lua_State *L, const char *name, const char *chunk_name, const char *text, size_t size);
/* Runs it unless it has run, and pushes its result. */
void chb_lua_run_file(lua_State *L, guest_file *file);
guest_file *chb_lua_file_named(const guest_state *state, const char *name);
guest_file *chb_lua_file_of_chunk(const guest_state *state, const char *chunk_name);
/* Compiles text, with the time-out's polls if the state has them. As luaL_loadbuffer; `environment` may be zero. */
int chb_lua_load_text(lua_State *L, const char *text, size_t size, const char *chunk_name, int environment);
int chb_lua_run_all(lua_State *L);
int chb_lua_require(lua_State *L);
int chb_lua_extend(lua_State *L);

/* scanner.c */

#define GUEST_HIDDEN "_chb_"
/* Both take text that compiles. The second pushes it as the body of a function that takes the ring. */
void chb_lua_find_functions(lua_State *L, guest_file *file);
void chb_lua_push_polled(lua_State *L, const char *text, size_t size);

/* For `__index`, which Lua does not tell: false if the function that indexes has no `:name` in its text. */
bool chb_lua_may_call_method(lua_State *L, const char *name);

/* boxes.c: releases what is held, down to `count` values. */
void chb_lua_release_held(guest_state *state, uint32_t count);
static inline void guest_let_go(guest_state *state, uint32_t count) {
    if (state->held.count > count) chb_lua_release_held(state, count);
}

/* threads.c: none of these raises an error. */

/* A thread with room for any call's arguments, or null with an exception pending. */
lua_State *chb_lua_new_thread(guest_state *state);
static inline lua_State *guest_take_thread(guest_state *state) {
    return state->idle_threads.count ? state->idle_threads.items[--state->idle_threads.count]
                                     : chb_lua_new_thread(state);
}
static inline void guest_return_thread(guest_state *state, lua_State *thread) {
    lua_settop(thread, 0);
    state->idle_threads.items[state->idle_threads.count++] = thread;
}
/* Lets Lua's collector have it. */
void chb_lua_abandon_thread(lua_State *thread);
/* Runs a function of C on a thread of its own, where it may call scripts. False with an exception pending. */
bool chb_lua_run(guest_state *state, lua_CFunction work, void *user);
/* After an error in an entry: makes it the pending exception, and ends the thread. */
void chb_lua_fail_entry(guest_state *state, chb_lua_activation *activation, int status);
void chb_lua_set_hook(const guest_state *state, lua_State *thread);

static inline void guest_activate(guest_state *state, chb_lua_activation *activation, lua_State *thread,
                                  bool is_entry) {
    guest_host *host = state->host;
    /* A deeper call depth keeps everything from waiting but the calls that take it back. */
    state->cx->call_depth++;
    *activation = (chb_lua_activation){host->innermost, thread, is_entry, false, state->held.count, NULL};
    atomic_signal_fence(memory_order_release); /* a profiler's signal walks the list */
    host->innermost = activation;
    if (CHB_UNLIKELY(host->observer || state->uses_count_hook)) chb_lua_set_hook(state, thread);
}

static inline void guest_deactivate(guest_state *state, const chb_lua_activation *activation) {
    state->cx->call_depth--;
    state->host->innermost = activation->outer;
    if (!activation->outer) state->is_out_of_memory = false, state->refused_size = 0;
}

/* errors.c */

/* Turns the pending exception into a Lua error. */
_Noreturn void chb_lua_throw(lua_State *L);
static inline void guest_check(lua_State *L, const chb_context *cx) {
    if (CHB_UNLIKELY(cx->failed)) chb_lua_throw(L);
}
_Noreturn void chb_lua_fail(lua_State *L, chb_fault fault);
/* Whether the present error is one that no script may catch. */
bool chb_lua_is_fatal(const guest_state *state);
/* Makes the error on top of the innermost activation's thread the pending exception, with that thread's frames. */
void chb_lua_raise(guest_state *state, chb_lua_activation *activation, int status);
/* Closes a thread's pending variables, and keeps a pending exception. Gives the status, as lua_resetthread does.
 * A thread that is cut off is left as it is. */
int chb_lua_unwind(guest_state *state, lua_State *thread);
/* Each table of the ring leads to the next, and the last polls on its way to the first. A step is one instruction. */
void chb_lua_make_ring(lua_State *L);
/* Counts native work toward the time-out, as chb_charge does, and fails if it has come. */
void chb_lua_spend(lua_State *L, size_t steps);

/* collector.c and finalizers.c */

/* Frees all that neither language can reach. It raises no error, and may run scripts. */
void chb_lua_collect(guest_state *state);
void chb_lua_rest(guest_state *state);
void chb_lua_step(guest_state *state);
void chb_lua_release_anchor(guest_state *state, guest_anchor anchor);
static inline void guest_safe_point(guest_state *state) {
    if (CHB_UNLIKELY(state->cx->live_bytes >= state->collect_at)) chb_lua_collect(state);
}
/* Pops a metatable or nil, and gives it to the table at `index`. */
void chb_lua_set_metatable(lua_State *L, int index);
/* False if none was due. It raises no error. */
bool chb_lua_run_finalizers(guest_state *state);
int chb_lua_doom_all(lua_State *L);

/* The libraries, and what replaces their parts that could dodge a limit or differ between runs. */

void chb_lua_open_library(lua_State *L);
/* Sets each function in the global table `library`, with the one that it replaces as its upvalue. */
void chb_lua_replace(lua_State *L, const char *library, const luaL_Reg *functions);
/* It must have no upvalues of its own. */
static inline int guest_call_original(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }
void chb_lua_open_control(lua_State *L);
int chb_lua_pcall(lua_State *L);
int chb_lua_xpcall(lua_State *L);
int chb_lua_yield(lua_State *L);
void chb_lua_open_limits(lua_State *L);
void chb_lua_open_patterns(lua_State *L);
/* Whether it is an iterator of `string.gmatch` that has given a match. */
bool chb_lua_is_started_match(lua_State *L, int index);
/* For a coroutine of Lua's own, with a function that waits and its arguments: yields, and has a task resume it. */
int chb_lua_park(lua_State *L);
int chb_lua_pairs(lua_State *L);
int chb_lua_next(lua_State *L);
/* Sorts the `count` keys of the list on top, as `pairs` gives them. */
void chb_lua_sort_keys(lua_State *L, lua_Integer count);
/* Replaces the table on top with the list of its keys, but for those from 1 to `skipped`, and gives their number. */
lua_Integer chb_lua_list_keys(lua_State *L, lua_Integer skipped);
/* Replaces a sorted list of keys on top with what `pairs` gives for the first argument. */
int chb_lua_iterate_keys(lua_State *L, lua_Integer sequence_length);

#endif
