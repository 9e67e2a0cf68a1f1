/* A C file that is being written. It declares only what it uses, so that no edit elsewhere changes it needlessly. */
#ifndef CHERUB_EMIT_UNIT_H
#define CHERUB_EMIT_UNIT_H

#include "emit/emit.h"
#include "emit/names.h"
#include "ir/observed.h"

#define EMIT_GLOBALS_HEADER "script_globals.h"

typedef struct emit_unit emit_unit;

/* What the C calls one of the module's own types or functions. */
typedef struct emit_symbol {
    const char *name; /* of the struct, or of the C function */
    const char *descriptor, *sites;
    /* The files that define its descriptor and sites, and its body. With none, each user has a static copy. */
    emit_unit *data_home, *code_home;
    const char *code; /* its body, once it is written */
} emit_symbol;

typedef struct emit_program {
    ir_module *module;
    chb_arena *arena;
    chb_arena scratch; /* for one function or descriptor at a time */
    bool is_split;
    ir_observed observed;
    chb_map reserved_names;
    emit_scope file_scope;
    chb_map symbols;    /* from a type or function to its emit_symbol */
    chb_map members;    /* from a field to its C name */
    chb_map receivers;  /* from a class or interface to its emit_classes */
    chb_map dispatches; /* from a method to its emit_dispatch */
} emit_program;

struct emit_unit {
    emit_program *program;
    chb_arena arena; /* for all that is below, and its functions' code */
    const char *name, *subject;
    /* The sections of the file, in order; the functions' bodies come last. */
    chb_text structs, declarations, literals, thunks, data;
    bool uses_globals;
    chb_map declared; /* by C name */
    chb_map literal_names, thunk_names;
    emit_scope scope;
    LIST(const chb_type *) pending_types;
    LIST(const chb_function *) pending_functions;
    LIST(const ir_function *) bodies;
};

/* Names everything in the module's own order, so that no name depends on what a function's body uses. */
void emit_name_module(emit_program *program);
emit_symbol *emit_type_symbol(emit_program *program, const chb_type *type);
emit_symbol *emit_function_symbol(emit_program *program, const chb_function *function);
const char *emit_member_name(emit_program *program, const chb_field *field);

emit_unit *emit_unit_create(emit_program *program, const char *name, const char *subject);

/* Each gives C that the unit may use from now on. The results last until the scratch arena is reset. */
const char *emit_use_type(emit_unit *unit, const chb_type *type);             /* the descriptor's address */
const char *emit_use_function(emit_unit *unit, const chb_function *function); /* the descriptor's address */
const char *emit_use_struct(emit_unit *unit, const chb_type *type);           /* given none, the globals' */
const char *emit_use_body(emit_unit *unit, const ir_function *function);
const char *emit_use_literal(emit_unit *unit, const chb_bytes *text);

/* The function's head, with `name` in the place of its name. The parameters' names may be null. */
const char *emit_signature(chb_arena *arena, const chb_function *function, const char *name,
                           const char *const *parameter_names);

/* A cast of a descriptor's `entry` to the type of `function`, or of a method with a receiver before its parameters. */
const char *emit_entry_cast(chb_arena *arena, const chb_function *function, bool adds_receiver);

/* Each writes what was asked for and is not yet defined. */
void emit_define_module(emit_unit *unit);
void emit_define_data(emit_unit *unit, const emit_options *options);
void emit_define_pending(emit_unit *unit);

/* Ends the unit. */
emit_file emit_unit_file(emit_unit *unit);
emit_file emit_globals_header(emit_program *program);

#endif
