/* The inside of an engine, for its own files and for the libraries that build on it. */
#ifndef CHERUB_CORE_ENGINE_STATE_H
#define CHERUB_CORE_ENGINE_STATE_H

#include <cherub/object.h>
#include <cherub/reload.h>
#include <cherub/scripts.h>

enum { CHB_MESSAGE_CAPACITY = 4096 };

/* A type flag: it stands in for a class that a reload took away, or is that of a delegate whose function is gone. */
enum { CHB_TYPE_STAND_IN = 1 << 30 };

typedef struct chb_loaded_module {
    const chb_module *module;
    bool is_script;
    chb_registry *registry; /* of this module alone, once it is asked for */

    /* Of translated scripts: the host's function for each of their imports that is one. */
    const chb_scripts *scripts;
    const chb_function **linked;

    /* Of scripts: the modules that come with them in a reload, of which the last `owned_count` live in `owner`. */
    const chb_module *const *reflected;
    uint32_t reflected_count, owned_count;

    /* What the module lives in. It is disposed of after the context, or when a reload has replaced the module. */
    void *owner;
    void (*dispose)(void *owner);

    bool is_hidden;  /* it failed or was replaced, and is kept only for the context's sake */
    bool is_leaving; /* during a reload, which discards it at the end */
    struct chb_loaded_module *earlier;
} chb_loaded_module;

typedef struct chb_instance_slot {
    chb_object *object; /* null if it is free */
    uint32_t generation;
    union {
        bool owns_tasks;    /* while it has an object */
        uint32_t next_free; /* otherwise: one more than an index, or zero */
    };
} chb_instance_slot;

/* What a callable means for one class. A global function's class is chb_void_type. */
typedef struct chb_binding {
    const chb_type *type;         /* null if the entry is free */
    const chb_function *function; /* null if it is optional and missing */
    uint32_t shape; /* if it takes and gives only plain numbers, and nothing needs counting; or else zero */
} chb_binding;

/* It holds only names, so that it stays right when the scripts change: the bindings are a cache. */
typedef struct chb_callable_state {
    chb_binding latest; /* of the class that it was last called on */
    chb_binding *bindings;
    uint32_t binding_mask, binding_count;
    bool is_method, is_optional;
    uint32_t hash, next_in_bucket;
    size_t size;
    const char *module; /* empty for any */
    char text[];        /* the name or declaration, and then the module's name */
} chb_callable_state;

/* A value that the engine holds for a while: an argument, or a result that the host is looking at. */
typedef struct chb_held {
    struct chb_held *next;
    const chb_type *type;
    void *storage;
    size_t size;
} chb_held;

/* A debugger or a profiler. While an engine has one, the scripts that it compiles are marked. */
typedef struct chb_observer chb_observer;
struct chb_observer {
    void (*stepping)(chb_observer *self); /* at the start of chb_engine_step */
    void (*closing)(chb_observer *self);  /* at the start of chb_engine_destroy */
};

struct chb_engine {
    chb_context *context;

    chb_instance_slot *slots;
    uint32_t slot_count, slot_capacity, first_free;
    /* The receiver of a call that has no reference of its own. It is left that of a handle that is destroyed meanwhile,
     * which sets this to null. */
    chb_object *borrowed;

    chb_callable_state **callables;
    uint32_t callable_count, callable_capacity;
    uint32_t *buckets, bucket_count; /* the callables by their hashes, each as its chb_callable's index */

    chb_loaded_module *latest;
    chb_registry *registry; /* of all modules, once it is asked for */
    chb_held *results;
    chb_observer *observer, *inspector; /* the second is told the same, and marks nothing */

    /* The functions are set when they have work, so that a game that never reloads does not link them. */
    chb_status (*apply_reloads)(chb_engine *engine);
    chb_reload_listener *listeners;
    chb_loaded_module *put_off;
    bool is_reloading;
    struct chb_background *background; /* sources that are compiling, or watched */
    chb_status (*poll_background)(chb_engine *engine);
    void (*stop_background)(chb_engine *engine);

    chb_engine_desc host;
    size_t report_size;
    char report[CHB_MESSAGE_CAPACITY]; /* an exception's, while its pieces arrive */
};

/* engine_reports.c */

void chb_engine_diagnose(chb_engine *engine, const chb_diagnostic *diagnostic);
/* The same as a chb_diagnostic_callback. */
void chb_engine_forward_diagnostic(void *engine, const chb_diagnostic *diagnostic);
/* Reports an error and gives `status`. The format knows %s, %.*s and %u. */
CHB_COLD chb_status chb_engine_fail(chb_engine *engine, chb_status status, const char *format, ...) CHB_PRINTF(3, 4);
CHB_COLD chb_status chb_engine_lacks_memory(chb_engine *engine);
CHB_COLD chb_status chb_engine_stale(chb_engine *engine);
/* The function is not what the host wrote, or is one of several that are. */
CHB_COLD chb_status chb_engine_misdeclared(chb_engine *engine, const char *owner, const chb_function *function,
                                           const char *written, bool is_ambiguous);
/* Reports and ends the pending exception. A time-out stays pending for the script, if any, that the host is inside. */
CHB_COLD chb_status chb_engine_settle(chb_engine *engine);
/* The context's `report`. */
void chb_engine_receive_report(void *user, const char *text, size_t size);

/* engine.c */

/* Makes room for one more item. Null if there is no memory, which leaves the list as it was. */
void *chb_engine_grow(chb_engine *engine, void *items, uint32_t *capacity, size_t item_size);

/* engine_modules.c */

/* Takes over what `loaded` owns, even if it fails. */
chb_status chb_engine_attach(chb_engine *engine, chb_loaded_module loaded);
/* Its two halves. The record is null after a report, and is in no list. */
chb_loaded_module *chb_engine_record(chb_engine *engine, chb_loaded_module loaded);
chb_status chb_engine_attach_record(chb_engine *engine, chb_loaded_module *record);
/* Frees a record that is in no list, and what it owns. */
void chb_engine_discard(chb_engine *engine, chb_loaded_module *record);
/* Frees only what it has taken from the context. */
void chb_engine_free_tables_of(chb_engine *engine, const chb_loaded_module *record);
void chb_engine_forget_searches(chb_engine *engine);
/* Calls from the host then find this module running already, and need not look for its globals. */
void chb_engine_rest_in(chb_engine *engine, const chb_module *module);
chb_status chb_engine_check_module(chb_engine *engine, const chb_module *module);
chb_status chb_engine_add_modules(chb_engine *engine, const chb_module *const *modules, uint32_t count);
chb_status chb_engine_check_name_is_free(chb_engine *engine, const char *name);
chb_loaded_module *chb_engine_loaded(const chb_engine *engine, const char *name);
/* Stores the modules in the order of their loading, if `modules` is not null, and gives their number. */
uint32_t chb_engine_modules(const chb_engine *engine, bool with_scripts, const chb_module **modules);
/* A list of up to so many declarations is searched, and a longer one is worth a registry's memory. */
enum { CHB_SHORT_LIST = 32 };
/* Of that module alone. Null if there is no memory. */
const chb_registry *chb_engine_module_registry(chb_engine *engine, chb_loaded_module *loaded);
/* Of one module, or given null, of all. */
chb_status chb_engine_scope(chb_engine *engine, const char *module, const chb_registry **registry);
chb_status chb_engine_require_type(chb_engine *engine, const char *module, const char *name, const chb_type **type);

/* engine_reload.c */

/* As chb_engine_attach, but in place of any scripts of that name, and put off if a script is running. */
chb_status chb_engine_replace(chb_engine *engine, chb_loaded_module loaded);

/* instances.c */

static inline chb_object *chb_engine_object(const chb_engine *engine, chb_instance instance) {
    if (CHB_UNLIKELY(instance.index >= engine->slot_count)) return NULL;
    const chb_instance_slot *slot = &engine->slots[instance.index];
    return slot->generation == instance.generation ? slot->object : NULL;
}
static inline bool chb_instance_is_null(chb_instance instance) { return !instance.index && !instance.generation; }

/* Takes over a reference, even if it fails. */
chb_status chb_engine_publish(chb_engine *engine, chb_object *object, chb_instance *out);

/* callables.c */

/* Where the class's binding is, or else where it belongs. */
static inline chb_binding *chb_binding_find(const chb_callable_state *callable, const chb_type *type) {
    for (uint32_t place = (uint32_t)(uintptr_t)type * UINT32_C(0x9E3779B1) >> 12;; place++) {
        chb_binding *binding = &callable->bindings[place & callable->binding_mask];
        if (CHB_LIKELY(binding->type == type)) return binding;
        if (!binding->type) return binding;
    }
}
/* The binding is a copy, since a call may move the table. With `is_quiet`, a failure is not reported. */
chb_status chb_callable_bind(chb_engine *engine, chb_callable_state *callable, const chb_type *type, bool is_quiet,
                             chb_binding *binding);
void chb_callable_free(chb_engine *engine, chb_callable_state *callable);

/* declarations.c */

typedef struct chb_span {
    const char *text;
    size_t size;
} chb_span;

chb_span chb_span_of(const char *text);
bool chb_span_is(chb_span span, const char *text);
/* A null `a` is empty, and a null `b` is the same as nothing. */
static inline bool chb_same_text(const char *a, const char *b) {
    if (!a || !b) return b && !*b;
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}
uint32_t chb_hash_text(uint32_t hash, const char *text);

/* Both take "Update" or "void Update(float dt)". Any function fits a mere name. */
chb_span chb_declared_name(const char *declaration);
bool chb_declaration_fits(const char *declaration, const chb_function *function);

/* registry.c */

/* Of exactly that type, or with none a global. */
const chb_field *chb_registry_own_field(const chb_registry *registry, const chb_type *owner, chb_span name);
/* A global function, and whether there are others of its name. */
const chb_function *chb_registry_global_function(const chb_registry *registry, chb_span name, bool *has_overloads);

/* calls.c */

/* `receiver` is null unless the function is a method. */
chb_status chb_engine_invoke(chb_engine *engine, const chb_function *function, chb_object *receiver,
                             const chb_value *arguments, uint32_t count, chb_value *result);
/* How well the arguments suit the function: zero if not at all. */
uint32_t chb_arguments_score(const chb_engine *engine, const chb_function *function, const chb_value *arguments,
                             uint32_t count);

/* conversions.c */

/* Zeroed storage for a value, at the front of the list. Null with an exception pending. */
void *chb_hold(chb_context *cx, chb_held **list, const chb_type *type);
void chb_release_held(chb_context *cx, chb_held *list);
void chb_engine_forget_results(chb_engine *engine);
/* Makes the list, unless it is empty, the one that the host is looking at. */
void chb_engine_keep_results(chb_engine *engine, chb_held *list);

/* Null if the value suits a place of that type, and otherwise what it is instead: "a string". */
const char *chb_value_misfit(const chb_engine *engine, const chb_value *value, const chb_type *type, uint32_t flags);
/* Writes a value that suits into raw storage, with a reference of its own. It may leave an exception pending. */
void chb_value_store(chb_engine *engine, const chb_value *value, const chb_type *type, void *storage);
/* What the host sees of a stored value. Text and structs are copied to `results`. */
chb_status chb_value_load(chb_engine *engine, const chb_type *type, const void *storage, chb_held **results,
                          chb_value *out);

/* linking.c */

/* Gives what chb_engine_attach or chb_engine_replace takes. */
chb_status chb_engine_link(chb_engine *engine, const chb_scripts *scripts, chb_loaded_module *loaded);

/* The functions of a type that translated code may name: its own, and then its hooks, which may be null. */
uint32_t chb_type_linked_count(const chb_type *type);
const chb_function *chb_type_linked_function(const chb_type *type, uint32_t index);

/* Each changes whenever translated code that uses the declaration could go wrong. */
uint32_t chb_type_fingerprint(const chb_module *module, const chb_type *type);
uint32_t chb_function_fingerprint(const chb_function *function);
uint32_t chb_global_fingerprint(const chb_field *global);

#endif
