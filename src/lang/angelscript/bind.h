/* Binding: from the names of a saved module to descriptors, and from its bytecode to an as_program. */
#ifndef CHERUB_ANGELSCRIPT_BIND_H
#define CHERUB_ANGELSCRIPT_BIND_H

#include "lang/angelscript/imports.h"
#include "lang/angelscript/stream.h"

/* What became of a function that the module declares. */
typedef struct as_binding {
    const chb_function *descriptor; /* none for a stub's constructor that has nothing to do */
    chb_function *own;              /* the same, unless it is written in C */
    const char *title;              /* its name in a stack trace */
    const char *obstacle;           /* why it cannot be called, if it cannot */
    bool is_queued;
} as_binding;

typedef struct as_class {
    chb_type *own;   /* none for a stub */
    uint32_t *slots; /* for each of the compiler's methods, its slot in our vtable, or AS_NO_SLOT */
    bool is_defined;
} as_class;

#define AS_NO_SLOT UINT32_MAX

typedef struct as_binder {
    as_unit *unit;
    chb_arena *arena;
    const saved_module *saved;
    as_program *program;
    chb_map by_signature; /* to a saved_function of the module */
    chb_map by_position;  /* to a function's as_declaration */
    chb_map stubs;        /* from a C class to its saved_class */
    chb_map fields;       /* from a type and a name to a field; a global has no type */
    chb_map sites;
    saved_functions bodies;    /* the functions whose bytecode is wanted; it grows as they name others */
    const as_callee **callees; /* for each of `used_functions`, once an instruction has named it */
    const chb_field **used_fields;
    LIST(const chb_type *) listed_types;
    bool has_failed;
} as_binder;

/* Null after reporting errors. */
as_program *as_bind(as_unit *unit, const saved_module *saved);

void as_bind_error(as_binder *b, chb_location location, const char *format, ...) CHB_PRINTF(3, 4);

/* Null unless one of the author's starts there. */
const as_token *as_token_at(const as_unit *unit, saved_place place);
/* Where the author would look: for generated code, at the C declaration. */
chb_location as_locate(const as_unit *unit, saved_place place);
/* Null unless the place is in text that another provider generated. */
const as_line_origin *as_generated_origin(const as_unit *unit, saved_place place);
/* Null for a place in a script. */
const as_origin *as_origin_of(const as_unit *unit, saved_place place);
/* The name without AS_STUB_SUFFIX, wherever that is in it. */
const char *as_without_stub_suffix(chb_arena *arena, const char *text);

/* bind_types.c */
void as_declare_types(as_binder *b);
const chb_type *as_bind_type(as_binder *b, saved_type *type);
as_type as_bind_use(as_binder *b, const saved_use *use);
/* A type that comes without modifiers. */
as_type as_bind_plain(as_binder *b, saved_type *type);
uint32_t as_storage_flags(as_type type);
/* Places the field after the first `*size` bytes, and adds it to them. */
void as_place_field(as_binder *b, chb_field *field, const saved_field *saved, uint32_t *size);
const chb_field *as_find_field(as_binder *b, const chb_type *owner, const char *name);

/* bind_classes.c */
void as_define_class(as_binder *b, saved_class *class);

/* bind_metadata.c */
void as_index_positions(as_binder *b);
const as_declaration *as_declaration_of(const as_binder *b, const saved_function *function);
/* `owner` may have got the member from a mixin. */
const as_declaration *as_declaration_of_member(const as_binder *b, const char *owner, const char *name);
const chb_metadata *as_metadata(as_binder *b, const as_declaration *declaration, const char *name);
const chb_metadata *as_function_metadata(as_binder *b, const as_declaration *declaration, const as_binding *binding);
void as_check_ids(as_binder *b);

/* bind_functions.c */
void as_index_functions(as_binder *b);
/* The module's function with this signature, in `owner` if that is given, or null. */
saved_function *as_find_function(const as_binder *b, const saved_function *signature, const saved_type *owner);
void as_bind_signature(as_binder *b, const saved_function *function, as_callee *callee);
/* A descriptor with the callee's parameters and result. */
chb_function *as_describe(as_binder *b, const as_callee *signature, bool is_const);
/* Gives the function a descriptor of its own. */
chb_function *as_define_function(as_binder *b, saved_function *function, const char *name, const char *title);
/* For a function that is written in C. */
as_binding *as_bind_stub(as_binder *b, saved_function *function, const chb_function *descriptor);
void as_want_body(as_binder *b, saved_function *function);

/* bind_identity.c */
uint64_t as_shape_of(const as_unit *unit, const saved_function *function);
void as_define_lambdas(as_binder *b, saved_functions lambdas);

/* bind_callees.c */
const as_callee *as_bind_callee(as_binder *b, const saved_function *signature, chb_location caller);

/* bind_code.c */
as_function *as_bind_body(as_binder *b, const saved_function *function);

#endif
