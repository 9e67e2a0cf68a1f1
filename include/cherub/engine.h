/* The engine: scripting for a host that has its own entities and main loop. docs/embedding.md is the guide.
 *
 * An engine shares nothing with any other, and one thread at a time may use it. A function that fails reports one
 * diagnostic, zeroes its output and leaves the engine usable. No pointer is kept after a call, unless it says so. */
#ifndef CHERUB_ENGINE_H
#define CHERUB_ENGINE_H

#include <cherub/diagnostic.h>
#include <cherub/registry.h>
#include <cherub/value.h>

typedef struct chb_engine chb_engine;

typedef enum chb_status {
    CHB_OK,
    CHB_ERROR_ARGUMENT,  /* the request makes no sense */
    CHB_ERROR_NOT_FOUND, /* no module, class, function, field or element has that name */
    CHB_ERROR_STALE,     /* a handle is null, or was destroyed */
    CHB_ERROR_TYPE,      /* a value does not fit its parameter or field */
    CHB_ERROR_LOAD,      /* a file could not be read, written or compiled */
    CHB_ERROR_EXCEPTION, /* a script threw; the diagnostic has its stack */
    CHB_ERROR_TIMEOUT,
    CHB_ERROR_MEMORY
} chb_status;

/* Members left at zero take their defaults. Each callback gets `user`. */
typedef struct chb_engine_desc {
    void *user;
    /* The host's declarations, each after those that it uses, as for chb_engine_add_module. */
    const chb_module *const *modules;
    uint32_t module_count;

    /* Compile errors, exceptions and misuse. It must not call the engine. Default: they go to `report` as text. */
    chb_diagnostic_callback *diagnose;
    void (*report)(void *user, const char *text, size_t size); /* default: standard error, with repeats counted */
    void (*print)(void *user, const char *text, size_t size);  /* what scripts print; default: standard output */
    /* Like realloc: a null block is a new one, a new size of zero frees, and null means failure. Default: realloc. */
    void *(*reallocate)(void *user, void *block, size_t old_size, size_t new_size);
    uint64_t (*clock)(void *user); /* monotonic, in microseconds; default: the system's */

    uint32_t timeout_ms; /* for each call from the host; default: none */
    size_t memory_limit; /* on the bytes taken from `reallocate`; default: none */
    size_t stack_size;   /* the C stack that is free wherever the host calls in; default: 512 KB */
    bool unpooled;       /* one block from `reallocate` for each allocation, as memory checkers need */
    bool fixed_seconds;  /* Wait, timers and tweens take `fixed` in place of `float`, as with FIXED_SECONDS in CMake */
    uint8_t lua_grants;  /* CHB_LUA_FILES and the like; default: none */
} chb_engine_desc;

/* An engine that has the standard library and the desc's modules, or null. `desc` may be null. */
CHB_API chb_engine *chb_engine_create(const chb_engine_desc *desc);
/* The same where there is no C library: `reallocate` is required, and the other callbacks have no defaults. */
CHB_API chb_engine *chb_engine_create_freestanding(const chb_engine_desc *desc);
/* Releases all instances and globals, which runs destructors. Takes null. Not for use while a script runs. */
CHB_API void chb_engine_destroy(chb_engine *engine);

CHB_API void *chb_engine_user(const chb_engine *engine);
/* For the runtime's functions. A function that scripts call gets back with `cx->engine`. */
CHB_API chb_context *chb_engine_context(chb_engine *engine);

/* A sixtieth of a second passes: the tweens, coroutines and timers that are due run. Call it after the step's updates.
 * If any of them throws, it is reported and the others still run. Not for use while a script runs.
 * A world runs them in its own steps, so with one this only serves reloads, the debugger and the Inspector. */
CHB_API chb_status chb_engine_step(chb_engine *engine);

/* Modules */

/* Adds declarations for the scripts that are loaded later, and initialises their globals. The module is annotated C
 * or written by hand, and must outlive the engine. Adding it again does nothing. */
CHB_API chb_status chb_engine_add_module(chb_engine *engine, const chb_module *module);

/* What cherub_scripts() or `cherub scripts` defines: in one mode where the sources are, and in the other their C. */
typedef struct chb_scripts chb_scripts;

/* Loads them as one module, and initialises their globals. <cherub/source.h> loads any other source. */
CHB_API chb_status chb_engine_load(chb_engine *engine, const chb_scripts *scripts);

/* Null if there is none. It lists the module's types, functions and globals. */
CHB_API const chb_module *chb_engine_find_module(chb_engine *engine, const char *name);
/* Of all modules, until the next is added. Null if there is no memory. */
CHB_API const chb_registry *chb_engine_registry(chb_engine *engine);

/* Classes. A null `module` means all of them, the latest first. Descriptors last until scripts are reloaded. */

/* Any type, or null, which is not an error. */
CHB_API const chb_type *chb_engine_find_type(chb_engine *engine, const char *module, const char *name);

/* Stores up to `capacity` of the classes that implement or extend `base`, at any depth, and gives the number that
 * there are. A null `base` lists all classes. Abstract ones are left out. */
CHB_API uint32_t chb_engine_list_classes(chb_engine *engine, const char *module, const char *base,
                                         const chb_type **classes, uint32_t capacity);

/* Instances */

typedef struct chb_instance_desc {
    const char *class_name;
    const char *module;
    const chb_type *type;       /* in place of the two above */
    const chb_value *arguments; /* for the constructor */
    uint32_t argument_count;
} chb_instance_desc;

/* The type may also be `dictionary`, or an array such as that of a parameter, and either starts empty. */
CHB_API chb_status chb_instance_create(chb_engine *engine, const chb_instance_desc *desc, chb_instance *out);
/* Gives up the host's reference: the object ends unless a script holds it too. Ignores a null or stale handle.
 * With the handle that chb_instance_create gave, its coroutines, timers, tweens and listeners end. */
CHB_API void chb_instance_destroy(chb_engine *engine, chb_instance instance);
CHB_API bool chb_instance_is_valid(const chb_engine *engine, chb_instance instance);

/* Both are null for a null or stale handle. The object is lent. */
CHB_API const chb_type *chb_instance_class(const chb_engine *engine, chb_instance instance);
CHB_API chb_object *chb_instance_object(const chb_engine *engine, chb_instance instance);
/* A new handle to any object, such as a callback that a script has passed to the host. Null gives null. */
CHB_API chb_status chb_instance_hold(chb_engine *engine, chb_object *object, chb_instance *out);

/* Calls */

/* A function that has been looked up. It lasts as long as the engine. */
typedef struct chb_callable {
    uint32_t index; /* zero is null */
} chb_callable;

/* Set one of `function` and `method` to a name, "Update", or to a declaration, "void Update(float)", which is checked
 * and chooses among overloads. */
typedef struct chb_callable_desc {
    const char *function;   /* a global one, with its namespace */
    const char *method;     /* of the class of whichever instance it is called on */
    const char *class_name; /* a class or interface in which to check for the method now */
    const char *module;
    bool optional; /* where there is none of that name, a call does nothing and succeeds */
} chb_callable_desc;

/* The same desc always gives the same callable. */
CHB_API chb_status chb_engine_resolve(chb_engine *engine, const chb_callable_desc *desc, chb_callable *out);

/* What a call would run, with its parameters and attributes, or null. A global function ignores `self`. */
CHB_API const chb_function *chb_callable_function(chb_engine *engine, chb_callable callable, chb_instance self);

/* Checks the arguments and calls. `result` may be null. A function that scripts call may itself use this. */
static inline chb_status chb_engine_call(chb_engine *engine, chb_callable callable, chb_instance self,
                                         const chb_value *arguments, uint32_t argument_count, chb_value *result);
/* The same for a handle to a funcdef's value. */
CHB_API chb_status chb_engine_call_delegate(chb_engine *engine, chb_instance delegate, const chb_value *arguments,
                                            uint32_t argument_count, chb_value *result);

/* Fields. A path leads from an instance through fields and elements: "health", "stats.armour[2]", "path[0].x". From the
 * null instance it starts at a global. "mod/score" is that of one module. The empty path is the instance itself. */

typedef struct chb_member {
    chb_tag tag;
    const chb_type *type;   /* of an object that is not null: its own class */
    const chb_field *field; /* its name and attributes; null for an element or the instance */
    uint32_t flags;         /* CHB_HANDLE, CHB_CONST, CHB_PRIVATE, ... */
    uint32_t length;        /* of an array */
    bool is_null;
} chb_member;

CHB_API chb_status chb_instance_inspect(chb_engine *engine, chb_instance instance, const char *path, chb_member *out);

/* Stores up to `capacity` of the fields of the object or struct at `path`, inherited ones first, and gives the number
 * that there are. With an `attribute`, only those that have it. */
CHB_API uint32_t chb_instance_list_fields(chb_engine *engine, chb_instance instance, const char *path,
                                          const char *attribute, chb_member *members, uint32_t capacity);

CHB_API chb_status chb_instance_get(chb_engine *engine, chb_instance instance, const char *path, chb_value *out);
/* Private fields can be set, and constant ones cannot. An object that is not a handle is assigned to. */
CHB_API chb_status chb_instance_set(chb_engine *engine, chb_instance instance, const char *path, chb_value value);
/* Sets the length of an array. */
CHB_API chb_status chb_instance_resize(chb_engine *engine, chb_instance instance, const char *path, uint32_t length);

/* The rest is how chb_engine_call works. It is inline so that the checks of a few plain numbers fold away: their kinds
 * become one constant, the shape, with a digit for each after a leading one. */

enum { CHB_SHAPE_BITS = 4, CHB_SHAPE_LONGEST = 7 };

/* Gives a status, or -1 after doing nothing if the function has another shape or anything else is unusual. `slots`
 * starts with room for the receiver. */
CHB_API int chb_engine_call_shaped(chb_engine *engine, chb_callable callable, chb_instance self, chb_slot *slots,
                                   uint32_t shape, chb_value *result);
CHB_API chb_status chb_engine_call_general(chb_engine *engine, chb_callable callable, chb_instance self,
                                           const chb_value *arguments, uint32_t argument_count, chb_value *result);

static inline chb_kind chb_pack_number(const chb_value *value, chb_slot *slot) {
    if (value->tag == CHB_TAG_REAL) {
        slot->f32 = (float)value->as.real;
        return CHB_KIND_FLOAT;
    }
    if (value->tag == CHB_TAG_BOOL) {
        slot->boolean = value->as.boolean;
        return CHB_KIND_BOOL;
    }
    if (value->tag != CHB_TAG_INT || value->as.integer < INT32_MIN || value->as.integer > INT32_MAX)
        return CHB_KIND_VOID;
    slot->i32 = (int32_t)value->as.integer;
    return CHB_KIND_INT32;
}

static inline chb_status chb_engine_call(chb_engine *engine, chb_callable callable, chb_instance self,
                                         const chb_value *arguments, uint32_t argument_count, chb_value *result) {
    if (argument_count <= CHB_SHAPE_LONGEST) {
        chb_slot slots[1 + CHB_SHAPE_LONGEST];
        uint32_t shape = 1;
        for (uint32_t i = 0; i < argument_count; i++)
            shape = shape << CHB_SHAPE_BITS | (uint32_t)chb_pack_number(&arguments[i], &slots[1 + i]);
        const int status = chb_engine_call_shaped(engine, callable, self, slots, shape, result);
        if (CHB_LIKELY(status >= 0)) return (chb_status)status;
        chb_value copies[CHB_SHAPE_LONGEST]; /* so that the short way need not have the originals in memory */
        for (uint32_t i = 0; i < argument_count; i++) copies[i] = arguments[i];
        return chb_engine_call_general(engine, callable, self, argument_count ? copies : NULL, argument_count, result);
    }
    return chb_engine_call_general(engine, callable, self, arguments, argument_count, result);
}

#endif
