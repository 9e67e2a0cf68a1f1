/* What the compiler's saved stream says, before any name in it is resolved. Only stream.c knows its format. */
#ifndef CHERUB_ANGELSCRIPT_STREAM_H
#define CHERUB_ANGELSCRIPT_STREAM_H

#include "lang/angelscript/program.h"

typedef enum saved_type_kind {
    SAVED_PRIMITIVE,
    SAVED_NAMED,
    SAVED_INSTANCE, /* of the template `name`, for `element` */
    SAVED_CHILD,    /* a funcdef inside `outer` */
    SAVED_LIST      /* an initialiser list for `outer` */
} saved_type_kind;

/* Equal types have the same address. */
typedef struct saved_type {
    saved_type_kind kind;
    const char *name; /* with its namespace */
    struct saved_use *element;
    struct saved_type *outer;
    struct saved_class *declaration;      /* of a script's class, interface or enum */
    const struct saved_function *funcdef; /* of a script's funcdef */
    const chb_type *bound;                /* binding fills it in, but for a primitive */
} saved_type;

/* A type with its modifiers. */
typedef struct saved_use {
    saved_type *type;
    bool is_handle, is_const, is_reference;
} saved_use;

typedef struct saved_parameter {
    const saved_use *use;
    as_direction direction;
    const char *name, *default_text;
} saved_parameter;

typedef enum saved_function_kind {
    SAVED_REGISTERED,
    SAVED_SCRIPT,
    SAVED_INTERFACE_METHOD,
    SAVED_VIRTUAL, /* names the entry `index` of its owner's vtable */
    SAVED_FUNCDEF,
    SAVED_IMPORT
} saved_function_kind;

typedef struct saved_place {
    const char *section;
    uint32_t line, column;
} saved_place;

/* It holds from the instruction `first` on. */
typedef struct saved_line {
    uint32_t first;
    saved_place place;
} saved_line;

typedef struct saved_slot {
    saved_type *type;
    int32_t slot;
    bool is_on_heap;
} saved_slot;

typedef enum saved_mark_kind { SAVED_BLOCK_BEGIN = 2, SAVED_BLOCK_END, SAVED_DECLARATION } saved_mark_kind;

/* Only functions with a `try` have SAVED_DECLARATION marks, and only for variables that are not primitive. */
typedef struct saved_mark {
    saved_mark_kind kind;
    uint32_t instruction;
    int32_t slot;
} saved_mark;

typedef struct saved_variable {
    const char *name;
    const saved_use *use;
    int32_t slot;
    uint32_t first;
} saved_variable;

/* An instruction's 16-bit arguments are in a, b and c, and its others in `value` and then `count`, all as saved. */
typedef struct saved_body {
    saved_place place;
    LIST(as_instruction) instructions;
    LIST(saved_line) lines;
    LIST(saved_slot) slots;
    LIST(saved_mark) marks;
    LIST(saved_variable) variables;
    LIST(as_try) tries;
} saved_body;

typedef struct saved_function {
    saved_function_kind kind;
    const char *name;
    const char *space; /* the namespace, where there is no owner */
    saved_type *owner; /* of a method */
    saved_type *outer; /* of a funcdef inside a type */
    const saved_use *result;
    saved_parameter *parameters;
    uint32_t parameter_count, index;
    bool is_const, is_private, is_protected;
    saved_body *body;
    struct as_binding *binding;
} saved_function;

typedef LIST(saved_function *) saved_functions;

typedef struct saved_field {
    const char *name; /* a global's includes its namespace */
    const saved_use *use;
    bool is_private, is_protected;
    saved_function *initialiser; /* of a global */
} saved_field;

typedef struct saved_implementation {
    saved_type *interface_type;
    uint32_t first_index;
} saved_implementation;

typedef struct saved_class {
    saved_type *type, *parent;
    chb_kind kind;
    bool is_abstract, is_final;
    LIST(saved_implementation) interfaces;
    saved_function *destructor;
    saved_functions constructors, factories; /* in pairs */
    saved_functions methods;                 /* the parent's first; a class's are SAVED_VIRTUAL */
    saved_functions vtable;                  /* one for each method, and then a run for each interface */
    LIST(saved_field) fields;                /* its own */
    LIST(chb_enumerator) enumerators;
    struct as_class *binding;
} saved_class;

typedef struct saved_member {
    saved_type *owner;
    const char *name;
} saved_member;

typedef struct saved_module {
    LIST(saved_class *) classes; /* with the enums and interfaces */
    saved_functions functions;   /* every function that the module declares, of any kind */
    saved_functions imports;
    LIST(saved_type *) funcdefs;
    LIST(saved_field) globals; /* in the order of their initialisation */

    /* The tables that instructions index. */
    LIST(saved_type *) used_types;
    LIST(const saved_use *) used_type_ids;
    saved_functions used_functions; /* signatures only */
    LIST(const char *) used_globals;
    LIST(chb_bytes) used_texts;
    LIST(saved_member) used_fields;
} saved_module;

/* Null unless the bytes are exactly one module. The instructions, which are most of it, go into `code`. */
saved_module *as_read_stream(chb_arena *arena, chb_arena *code, chb_bytes bytes);

#endif
