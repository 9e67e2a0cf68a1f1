/* The bindings of unannotated libraries, while they are being built. Each function that scripts can call is a static
 * inline wrapper, which checks and converts its arguments and calls the library.
 *
 * A function here that returns a `problem` gives null if all is well, or else why a declaration cannot be bound. */
#ifndef CHERUB_LANG_C_BIND_BINDER_H
#define CHERUB_LANG_C_BIND_BINDER_H

#include "emit/spelling.h"
#include "lang/c/bind/library.h"
#include "support/attributes.h"

#include <cherub/foreign.h>

#include <string.h>

typedef LIST(const chb_function *) bound_functions;

typedef struct bound_type {
    chb_type descriptor;
    const char *id;          /* its part of the names in generated C */
    const char *c_type;      /* what a handle points to */
    const char *member_path; /* from there to the members, for a struct that C has no name for */
    const bind_item *item;
    const bind_entry *entry;
    LIST(chb_field) fields;
    bound_functions functions;
} bound_type;

/* How a library's functions treat a struct. */
typedef struct bind_usage {
    bool is_handed_out, is_copied;          /* returned by pointer; passed or returned by value */
    bool is_handed_out_writable, is_filled; /* the latter: a field, or behind a parameter that is not const */
    bool has_destroyer, has_plain_destroyer;
    bool is_classified, is_value;
} bind_usage;

typedef struct binder {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    const bind_library *library;
    chb_map hints;          /* from a target to its bind_hint_set */
    chb_map usages;         /* by record */
    chb_map types_by_item;  /* records and enums */
    chb_map types_by_key;   /* all others */
    chb_map standard_names; /* from a standard function's name to its overloads */
    chb_map taken;          /* the set of scripts' global names that cannot be overloaded */
    chb_map ordinary;       /* the set of the libraries' names that are not types */
    chb_map ids;            /* the set of those given out */
    chb_map calling_back;   /* the set of the entries that mention a pointer to a function */
    LIST(bound_type *) types;
    bound_functions globals;
    LIST(chb_field) constants;
    LIST(chb_alias) aliases;
    chb_text declarations, wrappers; /* for the header */
    chb_text definitions;            /* for the source */
    chb_text skipped;
    bool has_callbacks;
} binder;

#define bind_format(b, ...) chb_arena_format((b)->arena, __VA_ARGS__)

static inline bool bind_is_void(const bind_type *type) { return type->primitive == &chb_void_type; }
static inline bool bind_is_integer(const bind_type *type) {
    return type->form == BIND_NUMBER && chb_type_is_integer(type->primitive) && type->primitive != &chb_bool_type;
}
static inline bool bind_is_byte(const bind_type *type) { return bind_is_integer(type) && type->size == 1; }
/* What a pointer points to, as does a parameter that is declared as an array of no length. Otherwise null. */
static inline const bind_type *bind_pointee(const bind_type *type) {
    return type->form == BIND_POINTER || (type->form == BIND_ARRAY && !type->length) ? type->inner : NULL;
}
static inline const bind_type *bind_signature_of(const bind_type *type) {
    if (type->form == BIND_POINTER) type = type->inner;
    return type->form == BIND_FUNCTION ? type : NULL;
}
static inline bool bind_is_void_pointer(const bind_type *type) {
    return type->form == BIND_POINTER && bind_is_void(type->inner);
}
static inline const bind_item *bind_pointed_record(const bind_type *type) {
    return type->form == BIND_POINTER && type->inner->form == BIND_RECORD ? type->inner->item : NULL;
}

/* hints.c */

typedef chb_attribute_list bind_hints;
typedef enum bind_place { BIND_ON_NAME, BIND_ON_STRUCT, BIND_ON_PARAMETER, BIND_ON_RESULT, BIND_ON_FIELD } bind_place;

void bind_read_hints(binder *b);
/* Reports those whose targets nothing asked for. */
void bind_report_unused_hints(binder *b);
/* `member` may be null. */
bind_hints bind_hints_of(binder *b, const char *owner, const char *member, bind_place place);
/* A parameter may be named by its position, from 1. */
bind_hints bind_parameter_hints(binder *b, const char *owner, bind_items parameters, uint32_t index);
static inline bool bind_has(bind_hints hints, const char *name) {
    return chb_attributes_find(hints.items, hints.count, name) != NULL;
}
/* The argument of the hint, or null. */
const char *bind_hint_text(bind_hints hints, const char *name);
/* Reports an error at the hints. */
void bind_refuse_hint(binder *b, bind_hints hints, const char *message);
/* The index of the member that a hint names, or -1 after reporting. */
int bind_hinted_member(binder *b, bind_hints hints, const char *name, bind_items members);
/* A Count hint as a C expression, or null. The members are the fields of `holder`, or else the arguments. */
const char *bind_hinted_count(binder *b, bind_hints hints, bind_items members, const char *holder);

/* guesses.c: what names say. */

/* Whether the name, split at underscores and capitals, has one of the words of `list`, which spaces separate. */
bool bind_has_word(chb_arena *arena, const char *name, const char *list);
bool bind_names_a_buffer(chb_arena *arena, const bind_item *pointer);
/* How many elements the pointer parameter reaches, as a C expression of the arguments, or null. */
const char *bind_guess_count(binder *b, bind_items parameters, uint32_t index);
/* The same where it may just as well reach one, as in `f(const int *items, int count, int *result)`. */
const char *bind_possible_count(binder *b, bind_items parameters, uint32_t index);
/* The same if the parameter is one like `int *count`, in which the function says how many it gives. */
const char *bind_reported_count(binder *b, bind_items parameters, uint32_t index);
/* The argument as a double. */
const char *bind_argument_count(binder *b, bind_items parameters, uint32_t index);
/* The `void *` among the members that is likeliest to be user data, or -1. Those from `first` on are preferred. */
int bind_guess_user(binder *b, bind_items members, uint32_t first);
void bind_study_usage(binder *b);
bind_usage *bind_usage_of(binder *b, const bind_item *record);
bool bind_frees(binder *b, const bind_item *function, uint32_t index);

/* names.c */

void bind_reserve_names(binder *b);
/* A part of C names that is like `wanted`, and has not been given before. */
const char *bind_new_id(binder *b, const char *wanted);
const char *bind_member_name(binder *b, const char *name, bind_hints hints);
/* Scripts' name for a type, constant or variable, with its namespace. It is then taken. */
const char *bind_global_name(binder *b, const bind_entry *entry, const char *name, bool is_type);
/* Null if a type of that name would have to be renamed. */
const char *bind_alias_name(binder *b, const bind_entry *entry, const char *name);
const char *bind_function_name(binder *b, const bind_item *item, const chb_function *signature);
const chb_metadata *bind_metadata(binder *b, const bind_item *item);
void bind_skip(binder *b, const bind_item *item, const char *name, const char *problem);

/* types.c */

bound_type *bind_new_type(binder *b, chb_kind kind, const bind_entry *entry, const char *name, const bind_item *item);
/* The number, enum, or value that holds no pointer, which scripts have for the type. Otherwise null. */
const chb_type *bind_plain_type(binder *b, const bind_type *type, const bind_entry *entry);
bool bind_record_is_value(binder *b, const bind_item *record);
/* Null for one that has no name. */
bound_type *bind_record(binder *b, const bind_item *record, const bind_entry *entry);
const chb_type *bind_array_of(binder *b, const chb_type *element);
/* `c_pointer`, for memory of no known type or size, and `c_null`, which only the literal has. */
const chb_type *bind_pointer_type(binder *b);
const chb_type *bind_null_type(binder *b);
bool bind_is_enum(const bind_item *item);

/* wrappers.c */

typedef struct bind_wrapper {
    binder *b;
    chb_function descriptor;
    LIST(chb_parameter) parameters;
    chb_text head, body; /* C's parameters, each after a comma, and its statements */
} bind_wrapper;

bind_wrapper *bind_begin(binder *b, const char *name, uint32_t flags);
void bind_parameter(bind_wrapper *wrapper, const char *variable, chb_parameter parameter);
/* Starts a method, whose receiver is `self`. */
bind_wrapper *bind_begin_method(binder *b, bound_type *owner, const char *name, uint32_t flags, bool is_const);
/* Adds a line to the body. */
void bind_line(bind_wrapper *wrapper, const char *format, ...) CHB_PRINTF(2, 3);
/* Writes the wrapper, and adds it to its owner or, with none, to the globals. */
void bind_finish(bind_wrapper *wrapper, bound_type *owner, chb_parameter result);
/* A zero of the result's type, in C. */
const char *bind_zero(binder *b, const chb_parameter *result);

/* reading.c: from C's values to scripts'. */

typedef struct bind_source {
    const bind_type *type;
    const bind_entry *entry;
    const char *place;  /* a C lvalue */
    const char *count;  /* of what a pointer reaches; may be null */
    const char *holder; /* a handle that a new one dies with; may be null */
    const char *name;   /* for guesses and messages */
    bind_hints hints;
} bind_source;

typedef struct bind_reading {
    chb_parameter held; /* as a result: an object or string is the receiver's to release */
    const char *expression;
    const char *cleanup; /* a statement to follow it, or null */
} bind_reading;

const char *bind_read(binder *b, const bind_source *source, bind_reading *reading);
const char *bind_unsupported(binder *b, const bind_type *type);

/* members.c */

void bind_add_members(binder *b, bound_type *type);
void bind_add_variable(binder *b, const bind_item *item);

/* callbacks.c */

/* The funcdef for a pointer to a function, whose name is `usual` if it has no typedef. */
const char *bind_callback_type(binder *b, const bind_type *pointer, const bind_entry *entry, const char *usual,
                               const chb_type **type);
/* The C function that calls the delegate at `index` in its closure. */
const char *bind_trampoline(binder *b, const chb_type *type, uint32_t index);

/* functions.c and arguments.c */

typedef enum bind_role { BIND_PASSED, BIND_CALLBACK, BIND_USER, BIND_RELEASE, BIND_NULL } bind_role;

typedef struct bind_argument {
    const bind_item *item;
    bind_hints hints;
    bind_role role;
    uint32_t index, partner; /* a callback's user data, or what a release function is for */
    bool has_release;
    const char *variable, *what; /* in C: the wrapper's parameter, and a literal that describes it */
    bool has_alternative;        /* there is also an overload that takes null here, or a string or an array */
    bool is_alternative;
    const char *expression;    /* what the library is passed */
    const chb_type *copied_as; /* set if that is the address of an aligned copy */
} bind_argument;

typedef struct bind_call {
    binder *b;
    const bind_item *function;
    bind_wrapper *wrapper; /* its body holds the checks */
    bind_argument *arguments;
    chb_text before, after; /* statements around the call, which are skipped with it if a check fails */
    chb_text outputs;       /* those that follow `after`, and so can use the counts that the call has set */
    chb_text cleanup;       /* those that never are */
    bool may_call_back;
} bind_call;

const char *bind_pass(bind_call *call, bind_argument *argument);
void bind_add_function(binder *b, const bind_item *function);

#endif
