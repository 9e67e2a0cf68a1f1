/* Descriptors: what the registry knows of a type, field or function, in whatever language it is written.
 *
 * They are constant, hold nothing that belongs to one engine, and refer to each other by address. Annotated C and
 * translated scripts define them as static data; for the interpreter they are built at load time. A member left at
 * zero means "none". All-zero bytes are a valid value of every type, and every value may be moved with memcpy. */
#ifndef CHERUB_DESCRIPTORS_H
#define CHERUB_DESCRIPTORS_H

#include <cherub/base.h>

/* A member that only tools and hosts read. In a file that is compiled with CHB_NO_REFLECTION it is zero, so that a
 * linker can drop all that no running code reaches. Such files mix freely with others. */
#ifdef CHB_NO_REFLECTION
#define CHB_REFLECTED(...) 0
#else
#define CHB_REFLECTED(...) __VA_ARGS__
#endif

/* With CHB_NO_FLOAT, the runtime leaves out its own uses of floating point, for programs that have no such value. */
#ifdef CHB_NO_FLOAT
#define CHB_HAS_FLOAT 0
#else
#define CHB_HAS_FLOAT 1
#endif

typedef enum chb_kind {
    CHB_KIND_VOID,
    CHB_KIND_BOOL,
    CHB_KIND_INT8,
    CHB_KIND_INT16,
    CHB_KIND_INT32,
    CHB_KIND_INT64,
    CHB_KIND_UINT8,
    CHB_KIND_UINT16,
    CHB_KIND_UINT32,
    CHB_KIND_UINT64,
    CHB_KIND_ENUM, /* stored as int32_t */
    CHB_KIND_FLOAT,
    CHB_KIND_DOUBLE,
    CHB_KIND_VALUE,      /* a struct stored in place: string, vec3, weakref<T> */
    CHB_KIND_DESCRIPTOR, /* the address of a chb_type or chb_function, in a hidden parameter */
    CHB_KIND_GENERIC,    /* in a signature only: a stand-in that each call settles */
    /* The rest are counted objects, stored as a chb_object pointer. */
    CHB_KIND_CLASS,
    CHB_KIND_INTERFACE,
    CHB_KIND_ARRAY,
    CHB_KIND_DICTIONARY,
    CHB_KIND_DELEGATE
} chb_kind;

/* How a field, parameter, result or element holds its type. */
enum {
    CHB_HANDLE = 1 << 0,     /* an object that may be null and is shared by a copy; otherwise a copy is deep */
    CHB_CONST = 1 << 1,      /* the value, or the object behind a handle, is read-only */
    CHB_BY_ADDRESS = 1 << 2, /* C passes or returns the address of the storage */
    CHB_OUT = 1 << 3,        /* with CHB_BY_ADDRESS: holds a valid value, which the callee replaces */
    CHB_OWNED = 1 << 4,      /* an object that comes with a reference for the receiver; otherwise it is lent */
    CHB_HIDDEN = 1 << 5,     /* a parameter that scripts do not write: see chb_type_type */
    CHB_READ_ONLY = 1 << 6,  /* a field that scripts cannot assign */
    CHB_PRIVATE = 1 << 7,
    CHB_PROTECTED = 1 << 8,
    CHB_COPIED = 1 << 18, /* an object that the callee may change as its own, so a caller passes a copy */
    CHB_IN_OUT = 1 << 16, /* with CHB_BY_ADDRESS: a C function changes the caller's own number or uncounted value */
    CHB_MAY_BE_INPUT = 1 << 17, /* with CHB_IN_OUT: it may only be read, so a copy of a constant will do */
    CHB_COMPUTED = 1 << 12      /* a field whose first value only running code can tell */
};

typedef struct chb_location {
    const char *file;
    uint32_t line, column;
} chb_location;

typedef enum chb_argument_kind {
    CHB_ARGUMENT_INTEGER,
    CHB_ARGUMENT_NUMBER,
    CHB_ARGUMENT_BOOL,
    CHB_ARGUMENT_STRING,
    CHB_ARGUMENT_WORD /* anything else, as written */
} chb_argument_kind;

typedef struct chb_argument {
    const char *name; /* of `name = value` */
    chb_argument_kind kind;
    const char *text; /* a string's content, or the argument as written */
    int64_t integer;
    double number; /* set for integers too */
} chb_argument;

typedef struct chb_attribute {
    const char *name;
    const chb_argument *arguments;
    uint32_t argument_count;
} chb_attribute;

/* What tools and hosts may want to know of a declaration, and running code never needs. */
typedef struct chb_metadata {
    const char *id; /* the `Id` attribute, or else a text that survives moving the file but not a rename */
    const char *documentation;
    chb_location location;
    const chb_attribute *attributes;
    uint32_t attribute_count;
} chb_metadata;

struct chb_field {
    const char *name;
    const char *c_name;    /* the member of the owner's C struct; default: name */
    const chb_type *owner; /* the type that declares it; none for a global */
    const chb_type *type;
    uint32_t flags;
    uint32_t offset; /* from the start of the object, the value or the module's globals */
    /* A value of the field's type, if its initialiser is a constant; none if it has no initialiser, or is
     * CHB_COMPUTED. An array here is constant data: read it or copy its elements, but never count it. */
    const void *default_value;
    const chb_metadata *metadata;
};

typedef struct chb_parameter {
    const char *name;
    const chb_type *type;
    uint32_t flags;
    const char *default_text; /* the default argument, as script source */
} chb_parameter;

/* One argument of a call through `invoke`. A number is in the member of its own type, an object in `object`, and a
 * value type or anything CHB_BY_ADDRESS in `address`. */
typedef union chb_slot {
    bool boolean;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    chb_object *object;
    void *address;
    const chb_type *type;
    const chb_function *function;
} chb_slot;

/* The one way to call any function. `result` is raw storage for the result, and is written last, so it may overlap an
 * argument. It holds a valid value even when the call fails. A value type that is returned belongs to the caller, and
 * one that is passed is lent. Parameters that are CHB_OWNED are given away, even when the call fails. */
typedef void chb_invoke(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result);

/* Calls a method with no result on a run of objects, as <cherub/batch.h> describes. The first argument is ignored. */
typedef struct chb_batch chb_batch;
typedef void chb_invoke_each(chb_context *cx, chb_batch *batch, const chb_slot *arguments);

enum {
    CHB_FUNCTION_METHOD = 1 << 0,      /* parameter 0 is the receiver */
    CHB_FUNCTION_CONSTRUCTOR = 1 << 1, /* returns a new value or object of its owner */
    CHB_FUNCTION_EVENT = 1 << 2,       /* may be overridden, and has a `slot` */
    CHB_FUNCTION_OVERRIDE = 1 << 3,
    CHB_FUNCTION_ABSTRACT = 1 << 4,
    CHB_FUNCTION_FINAL = 1 << 5,
    CHB_FUNCTION_ACCESSOR = 1 << 6,      /* named get_x or set_x, and used as the property x */
    CHB_FUNCTION_RETURNS_SELF = 1 << 7,  /* returns void in C; scripts get the receiver, as from `a += b` */
    CHB_FUNCTION_TAKES_CONTEXT = 1 << 8, /* the C function's first parameter is the context */
    CHB_FUNCTION_PRIVATE = 1 << 9,
    CHB_FUNCTION_PROTECTED = 1 << 10,
    CHB_FUNCTION_ADDITION = 1 << 11, /* not in stock AngelScript, so a script's function of this name hides it */

    CHB_FUNCTION_WAITS = 1 << 23, /* may call chb_suspend */

    /* A global variable of the host's: it has no parameter, and its result is the variable, CHB_BY_ADDRESS. */
    CHB_FUNCTION_VARIABLE = 1 << 26,
    /* One of its owner's `functions`, but no method: its name is a symbol such as "*", and its parameters are the
     * operands in order. Each language derives the compound and reversed forms. */
    CHB_FUNCTION_OPERATOR = 1 << 25,

    /* Promises to the optimiser. A function that makes none may do anything that a script can. */
    CHB_FUNCTION_NEVER_FAILS = 1 << 12,
    CHB_FUNCTION_FOLDS = 1 << 17,     /* its result depends on its arguments alone, so a compiler may call it */
    CHB_FUNCTION_PURE = 1 << 13,      /* changes nothing but its CHB_OUT arguments */
    CHB_FUNCTION_CONTAINED = 1 << 14, /* changes no script value but its arguments, and runs no script code... */
    CHB_FUNCTION_DROPS = 1 << 15,     /* ...except that it may release or replace what its arguments hold, */
    CHB_FUNCTION_USES_HOOKS = 1 << 16 /* and may create, assign or compare elements by their type's hooks */
};

struct chb_function {
    chb_invoke *invoke;
    void (*entry)(void);          /* private to the back end that made the function: its typed C entry */
    const void *code;             /* private to the back end that made the function: its instructions */
    const chb_module *module;     /* whose globals it uses */
    chb_invoke_each *invoke_each; /* of a translated override of an event that has the attribute Batched */
    const char *name;             /* a global function's includes its namespace: "Scene::Find" */
    const char *c_name;           /* the C function that translated code calls */
    const char *symbol;           /* a C expression for this descriptor, where it is static data of another module */
    const char *declaration;      /* in AngelScript, where the signature alone does not say it exactly */
    const chb_type *owner;
    const chb_parameter *parameters;
    chb_parameter result;
    uint32_t parameter_count;
    uint32_t flags;
    uint32_t slot; /* of an event: in `vtable`, or for an interface's method counted from `first_slot` */
    const chb_metadata *metadata;
};

typedef struct chb_enumerator {
    const char *name;
    int32_t value;
} chb_enumerator;

typedef struct chb_implementation {
    const chb_type *interface_type;
    uint32_t first_slot; /* where the interface's methods start in the class's vtable */
} chb_implementation;

enum {
    CHB_TYPE_ABSTRACT = 1 << 0,
    CHB_TYPE_FINAL = 1 << 1,    /* cannot be a parent: final in a script, or not Blueprintable in C */
    CHB_TYPE_CYCLIC = 1 << 2,   /* an object of exactly this type may be part of a cycle */
    CHB_TYPE_TEMPLATE = 1 << 3, /* array<T> itself, which holds the functions of all its instances */
    CHB_TYPE_ADDITION = 1 << 4, /* not in stock AngelScript, so a script's type of this name hides it */
    CHB_TYPE_OPAQUE = 1 << 12,  /* a final class that is created and assigned only by its own functions */
    /* It has no `compare`, or no `equals`, because several methods would fit. */
    CHB_TYPE_MANY_COMPARES = 1 << 16,
    CHB_TYPE_MANY_EQUALS = 1 << 17,
    /* A class whose copies need no constructor: that only sets fields, which an assignment then replaces. A hint. */
    CHB_TYPE_RECORD = 1 << 6,
    CHB_TYPE_PLAIN = 1 << 5 /* a class with no destructor and no counted field, inherited or not: only a hint */
};

/* The largest size of a value type that has `retain` and `release`. */
enum { CHB_COUNTED_SIZE_LIMIT = 256 };

/* Gets the address of a stored reference that is not null. It may release the object and store null there. */
typedef void chb_visitor(chb_context *cx, chb_object **reference);

struct chb_type {
    chb_kind kind;
    uint32_t flags;
    uint32_t size, alignment; /* of a value, or of a whole object; see chb_type_stored_size */
    const char *name;         /* with its namespace and arguments: "ui::Button", "array<Enemy@>" */
    const char *c_name;       /* the C type of a value, or the struct of an object */
    const char *symbol;       /* a C expression for this descriptor, where it is static data of another module */
    const char *provider;     /* "c" or "angelscript"; none for the standard library */

    const chb_type *parent;
    const chb_implementation *interfaces; /* inherited ones included */
    const chb_field *fields;              /* its own, without the parent's */
    const chb_function *const *functions; /* its own constructors and methods */
    const chb_function *const *vtable;    /* the most derived override of each event */
    const chb_enumerator *enumerators;
    uint32_t interface_count, field_count, function_count, vtable_count, enumerator_count;

    /* An instance of a template may have several descriptors: compare types with chb_type_same. */
    const chb_type *instance_of;
    const chb_type *element;
    uint32_t element_flags;
    /* Copies of what `element` says, so that a C compiler can fold them into inlined array code. */
    uint32_t element_size;
    chb_kind element_kind;

    const chb_function *signature; /* of a delegate type */

    /* A class's hooks, each a function of that class. */
    const chb_function *create;     /* T@ (): the default constructor, with the allocation */
    const chb_function *initialise; /* void (T): gives a C class's zeroed fields their defaults, parents first */
    const chb_function *destructor; /* void (T): its own, without the parent's */
    const chb_function *assign;     /* (T, T): none means field by field */
    const chb_function *compare;    /* int (T, T) */
    const chb_function *equals;     /* bool (T, T) */
    /* void (T), pure: fails if the object must no longer be used. Scripts call it before each method of any object but
     * `this`. Children have their parent's. */
    const chb_function *guard;

    /* `T *(self)`, pure: for a type that only names an object of the host's, finds it or fails. T is a value type that
     * no module lists. Scripts see its fields as this type's, and call this before each use of one. */
    const chb_function *resolve;
    /* `K (self)` and `self (K)`: the key, a number or a string, that JSON and inspectors have in its place. */
    const chb_function *to_key, *from_key;

    /* A value type that owns something has both. `retain` follows a memcpy and cannot fail. Translated code calls
     * them as the inline functions `<c_name>_retain(const T *)` and `<c_name>_release(chb_context *, T *)`. */
    void (*retain)(const void *value);
    void (*release)(chb_context *cx, void *value); /* of a dictionary or an opaque class: gets the dying object */

    /* For a dictionary, or a value type that holds objects outside its `fields`: visits those in one part, such as an
     * entry. Parts count from zero, and a value is one part. False if there is no such part. */
    bool (*visit)(chb_context *cx, void *self, size_t part, chb_visitor *visitor);

    const chb_metadata *metadata;
};

/* Another name for a type, as C's typedef gives. Whatever a script declares hides it. */
typedef struct chb_alias {
    const char *name; /* in the namespace of the type, if that is not a number */
    const chb_type *type;
} chb_alias;

/* A set of declarations that is loaded as one: the standard library, a project's C, or its scripts. */
struct chb_module {
    const char *name;
    const char *const *headers; /* what translated code includes to use it, as written after #include */
    const chb_type *const *types;
    const chb_function *const *functions; /* the global ones */
    const chb_field *globals;             /* in the order of their initialisation */
    uint32_t header_count, type_count, function_count, global_count;
    uint32_t globals_size;
    const chb_function *initialise; /* void (): runs the globals' initialisers */
    const chb_alias *aliases;
    uint32_t alias_count;
    /* What a running game may hold, though no script can name it: frames, instances of templates, and lambdas. */
    const chb_type *const *unlisted_types;
    const chb_function *const *unlisted_functions;
    uint32_t unlisted_type_count, unlisted_function_count;
};

/* A place in a script where something can fail. Code that was inlined names the call that it replaced. */
typedef struct chb_site {
    const char *function;
    const char *file;
    uint32_t line;
    const struct chb_site *caller;
} chb_site;

CHB_API const chb_type chb_void_type, chb_bool_type, chb_int8_type, chb_int16_type, chb_int32_type, chb_int64_type,
    chb_uint8_type, chb_uint16_type, chb_uint32_type, chb_uint64_type, chb_float_type, chb_double_type;

/* The class of no class, for a parameter that takes any object. */
CHB_API const chb_type chb_object_type;

/* Stand-ins in the signatures of templates: the instance's element, with its flags, and the instance itself. */
CHB_API const chb_type chb_element_type, chb_instance_type;

/* A parameter of any type. It is CHB_BY_ADDRESS, and two hidden ones follow it: the argument's type, and a uint32
 * with its CHB_HANDLE and CHB_CONST flags. A null literal has the type void. */
CHB_API const chb_type chb_any_type;

/* Descriptors as arguments. A hidden chb_type_type that follows no chb_any_type gets the template's instance. */
CHB_API const chb_type chb_type_type, chb_function_type;

static inline bool chb_type_is_integer(const chb_type *type) {
    return type->kind >= CHB_KIND_BOOL && type->kind <= CHB_KIND_ENUM;
}
static inline bool chb_type_is_real(const chb_type *type) {
    return type->kind == CHB_KIND_FLOAT || type->kind == CHB_KIND_DOUBLE;
}
static inline bool chb_type_is_number(const chb_type *type) {
    return chb_type_is_integer(type) || chb_type_is_real(type);
}
static inline bool chb_type_is_object(const chb_type *type) { return type->kind >= CHB_KIND_CLASS; }

/* Whether a copy of it needs a retain, and its end a release. */
static inline bool chb_type_is_counted(const chb_type *type) { return chb_type_is_object(type) || type->release; }

/* The bytes that a field, element or variable of this type takes. */
static inline uint32_t chb_type_stored_size(const chb_type *type) {
    return chb_type_is_object(type) ? (uint32_t)sizeof(chb_object *) : type->size;
}
static inline uint32_t chb_type_stored_alignment(const chb_type *type) {
    return chb_type_is_object(type) ? (uint32_t)sizeof(chb_object *) : type->alignment;
}

/* The type that has the fields which scripts see in `type`. */
static inline const chb_type *chb_type_field_holder(const chb_type *type) {
    return type->resolve ? type->resolve->result.type : type;
}

/* Whether a parameter or result with these flags is an address that may be written through. */
static inline bool chb_is_writable_address(uint32_t flags) {
    return (flags & (CHB_BY_ADDRESS | CHB_CONST)) == CHB_BY_ADDRESS;
}

/* Whether a global of a C module is a number that scripts see as a compile-time constant. */
static inline bool chb_field_is_constant(const chb_field *global) {
    return (global->flags & CHB_READ_ONLY) && global->default_value && chb_type_is_number(global->type);
}

/* Whether it is a vector of the standard library's, or the host's own vec2, vec3 or vec4. */
CHB_API bool chb_type_is_vector(const chb_type *type);

CHB_API bool chb_type_same(const chb_type *a, const chb_type *b);

/* Whether `type` is `base`, extends it or implements it. */
CHB_API bool chb_type_is_a(const chb_type *type, const chb_type *base);

/* The function that an object of `type` runs for `method`, which may be an event, an interface's or neither. */
CHB_API const chb_function *chb_type_resolve(const chb_type *type, const chb_function *method);

#endif
