/* How the declarations of other modules are shown to the compiler.
 *
 * A script can only extend a class that is written in AngelScript, so a C class is shown as a generated one: its stub.
 * But what is registered with the compiler, as a value type's methods must be, cannot name such a class. A C class that
 * they name is therefore registered itself, and if it has relatives, as an interface that its stub implements. */
#ifndef CHERUB_ANGELSCRIPT_IMPORTS_H
#define CHERUB_ANGELSCRIPT_IMPORTS_H

#include "lang/angelscript/program.h"
#include "lang/angelscript/unit.h"

#define AS_STUB_SECTION "stubs"
/* Ends the name of a generated declaration where the plain name is taken. No message shows it. */
#define AS_STUB_SUFFIX "__stub"

/* The namespace of each type of Cherub's whose name the project has taken. */
#define AS_MOVED_SPACE "Cherub"

/* Between the two parts of a name such as Get<Health>. */
#define AS_SPECIALISED "__of__"

typedef enum as_form { AS_FORM_REGISTERED, AS_FORM_STUB, AS_FORM_INTERFACE_AND_STUB } as_form;

typedef LIST(const chb_function *) as_overloads;

typedef struct as_import {
    const chb_type *type;
    const char *name; /* a template's without `<T>`, and a moved type's with its new namespace */
    as_form form;
    bool has_children;
    as_overloads functions; /* the constructors and methods that scripts see, operators among them */
} as_import;

/* What a line of the stubs stands for. */
typedef struct as_origin {
    const chb_function *function; /* none for a line whose own code runs, such as a field's getter */
    const chb_metadata *metadata;
} as_origin;

/* A funcdef for a lambda that would have had none. */
typedef struct as_lambda_type {
    const char *name, *parameter;
    chb_metadata origin;
} as_lambda_type;

typedef struct as_imports {
    LIST(as_import *) types;
    as_overloads functions;
    chb_map by_name, by_type; /* to an as_import */
    chb_map overloads;        /* from a global function's name to its as_overloads */
    chb_map generic_names;    /* the bare names of the functions that may be called as f<T>() */
    chb_map specialisations;  /* the bare names of the functions that are named like f<Health>, and of each such f */
    LIST(struct as_variable_import *) variables;
    chb_map variables_by_name;
    chb_map accessed_numbers;      /* the names of the number fields that an interface has as accessors */
    chb_map annotated_names;       /* the global names that annotated C declares */
    chb_map annotated_enumerators; /* their bare names */
    chb_map moved;                 /* the types in AS_MOVED_SPACE, by their usual names */
    chb_map last_additions;        /* the types by name: a bound library's Color hides the world's */
    chb_map words;                 /* the set of all that the scripts write */
    chb_map aliases;               /* by name: those that are rewritten, since a typedef can name only a number */
    LIST(const chb_alias *) number_aliases, type_aliases;
    LIST(as_lambda_type) lambda_types;
    bool takes_all; /* as if the scripts wrote every word */
    LIST(as_origin) stub_lines;
    LIST(const chb_metadata *) records; /* what each record of the request stands for, if that is known */
} as_imports;

/* Decides what the scripts see of the modules that they import, and in which form. */
bool as_plan_imports(as_unit *unit);
/* Reads the files, and then does that. Null after reporting errors. */
as_unit *as_plan(chb_arena *arena, const as_options *options, chb_diagnostics *diagnostics);
/* The request for cherub-compile. */
chb_bytes as_write_request(as_unit *unit);
/* The source of the stubs. */
const char *as_write_stubs(as_unit *unit);

static inline const as_import *as_import_of(const as_imports *imports, const chb_type *type) {
    return chb_map_get_pointer(&imports->by_type, type);
}

static inline bool as_is_cherubs(const char *c_name) { return c_name && strncmp(c_name, "chb_", 4) == 0; }

/* A global of the host's. */
typedef struct as_variable_import {
    chb_field field;
    const chb_function *locate; /* none for a constant */
} as_variable_import;

enum { AS_MAX_PARAMETERS = 64 };

/* operators.c. The method that gives an operator such as "+" or "<=>", or null. */
const char *as_operator_method(const char *symbol, uint32_t operand_count);
/* Explicit operators come first, since a derived form gives way to one. */
bool as_add_operator(as_unit *unit, as_import *import, const chb_function *function);
void as_derive_operators(as_unit *unit, as_import *import, const chb_function *function);

/* Such as array<T>::less. */
static inline bool as_is_template_funcdef(const chb_type *type) {
    return type->signature && type->signature->owner && (type->signature->owner->flags & CHB_TYPE_TEMPLATE);
}

/* Whether the type has that method, or else constructor, with no parameter or with one of its own type. */
bool as_has_own(const chb_type *type, const char *method, bool takes_own_type);

bool as_type_is_visible(const as_imports *imports, const chb_type *type);
bool as_field_is_visible(const as_imports *imports, const chb_field *field);
bool as_function_is_visible(const as_imports *imports, const chb_function *function);
/* Whether its signature names a class that only exists as a stub, which makes the function a stub too. */
bool as_function_needs_stub(const as_imports *imports, const chb_function *function);

/* Whether scripts pass this parameter between the brackets. */
static inline bool as_parameter_is_written(const chb_function *function, uint32_t index) {
    bool is_receiver = index == 0 && (function->flags & CHB_FUNCTION_METHOD);
    return !is_receiver && !(function->parameters[index].flags & CHB_HIDDEN);
}

/* How scripts see a C signature. Where they implement it, `is_exact` keeps a value that C passes by value as such. */
as_parameter as_parameter_seen(const chb_parameter *parameter, bool is_exact);
as_type as_result_seen(const chb_function *function);
bool as_method_is_const(const chb_function *function);

/* Spells declarations in AngelScript. */
typedef struct as_speller {
    chb_text text;
    const chb_type *owner; /* what chb_instance_type stands for */
    const as_imports *imports;
    bool is_for_editors; /* an in-out parameter keeps its type */
} as_speller;

/* A reserved word gets an underscore after it, and f<T> becomes one word. */
const char *as_spell_name(chb_arena *arena, const char *name);
/* Copies a declaration or expression of Cherub's own, following the types that have moved. */
void as_spell_source(as_speller *speller, const char *source);
void as_spell_type(as_speller *speller, as_type type);
/* With the brackets. */
void as_spell_parameters(as_speller *speller, const chb_function *function);
void as_spell_function(as_speller *speller, const chb_function *function, const char *name);
void as_spell_field(as_speller *speller, const chb_field *field, const char *suffix);
void as_spell_getter(as_speller *speller, const chb_field *field);
void as_spell_setter(as_speller *speller, const chb_field *field);

#endif
