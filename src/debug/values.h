/* The program's values, seen through their descriptors alone: as text, as trees, and in expressions. No script runs. */
#ifndef CHERUB_DEBUG_VALUES_H
#define CHERUB_DEBUG_VALUES_H

#include "core/engine_state.h"
#include "support/text.h"

typedef struct debug_value {
    const char *name;
    const chb_type *type; /* null for none; void for the literal null */
    uint32_t flags;       /* CHB_HANDLE, CHB_READ_ONLY and those below */
    void *storage;
    /* Of an object that the optimiser has replaced by its fields: those, beside an object that has only its header. */
    const struct debug_value *fields;
    const struct debug_foreign *foreign;
} debug_value;

enum {
    DEBUG_PART = 1 << 26,      /* typed Lua keeps a value in it and its neighbours: see debug_join_parts */
    DEBUG_LUA = 1 << 27,       /* it is seen from Lua, where null is nil and elements count from one */
    DEBUG_LENT = 1 << 28,      /* something else must keep its object alive */
    DEBUG_UNCOUNTED = 1 << 29, /* it holds no reference */
    DEBUG_IN_USE = 1 << 30     /* a statement that has begun may have checked its object already */
};

/* What assignments have to keep alive. */
typedef struct debug_retired {
    chb_held *replaced; /* until the host's call ends, since running code may have borrowed it */
    chb_held *lent;     /* for good */
} debug_retired;

typedef LIST(debug_value) debug_values;

/* What values that are made along the way live in. Set `context`. */
typedef struct debug_view {
    chb_context *context;
    chb_arena arena;
    chb_held *held;
    const char *problem; /* the first */
} debug_view;

/* What descriptors cannot tell of a value that another virtual machine holds. Any member may be zero. */
typedef struct debug_foreign debug_foreign;
struct debug_foreign {
    /* Of what has no type of the registry's, such as a table. */
    const char *description;
    const void *identity;
    int64_t length;
    /* Members beyond those that its type has. */
    void (*list_members)(debug_view *view, const debug_foreign *self, debug_values *members);
    debug_value (*find)(debug_view *view, const debug_foreign *self, debug_value key);
    bool (*assign)(debug_view *view, const debug_foreign *self, debug_value source);
};

/* Ends its values. It can be used again, until its arena is freed. */
void debug_view_clear(debug_view *view);
/* Notes the problem, and gives none. */
debug_value debug_fail(debug_view *view, const char *format, ...) CHB_PRINTF(2, 3);

/* values.c */

static inline debug_value debug_null(void) { return (debug_value){.type = &chb_void_type, .flags = CHB_READ_ONLY}; }
debug_value debug_constant(debug_view *view, const chb_type *type, const void *bytes);
debug_value debug_string(debug_view *view, const char *text, size_t size);
/* Null unless it is an object. */
chb_object *debug_object_of(debug_value value);
/* Of an object, its own class. */
const chb_type *debug_type_of(debug_value value);
/* Calls a C function that has no effect. */
debug_value debug_call(debug_view *view, const chb_function *function, const debug_value *arguments, uint32_t count);
/* The first method of that name which takes the arguments, the receiver first. */
debug_value debug_call_method(debug_view *view, const char *name, const debug_value *arguments, uint32_t count);
/* A field, private or not, or a property. None, and no problem, if it has no such member. */
debug_value debug_member(debug_view *view, debug_value value, const char *name);
/* As they are stored. */
void debug_list_fields(debug_view *view, debug_value value, debug_values *members);
void debug_list_members(debug_view *view, debug_value value, debug_values *members);
/* Arrays and dictionaries have elements. */
uint32_t debug_element_count(debug_value value);
void debug_list_elements(debug_view *view, debug_value value, uint32_t first, uint32_t count, debug_values *elements);
debug_value debug_element(debug_view *view, debug_value value, debug_value key);
bool debug_has_children(debug_view *view, debug_value value);
bool debug_is_destroyed(debug_view *view, debug_value value);
void debug_list_globals(debug_view *view, const chb_module *module, debug_values *globals);

/* typed_lua.c */

extern const chb_type debug_function_type;
/* DEBUG_PART, or zero. */
uint32_t debug_part_flag(const chb_field *field);
/* From `first` on, replaces the parts with the variables and the entries that they stand for. */
void debug_join_parts(debug_view *view, debug_values *values, uint32_t first);
bool debug_is_typed_table(debug_value value);
bool debug_is_typed_closure(debug_value value);
int64_t debug_typed_length(debug_view *view, debug_value table);
debug_value debug_typed_entry(debug_view *view, debug_value table, debug_value key);

/* conversions.c */

typedef struct debug_number {
    bool is_real;
    int64_t integer;
    double real; /* set for integers too */
} debug_number;

/* False unless it is a number, an enum or a bool. */
bool debug_read_number(debug_value value, debug_number *number);
/* A value of exactly that type, or none with a problem. */
debug_value debug_convert(debug_view *view, debug_value value, const chb_type *type);
bool debug_assign(debug_view *view, debug_value target, debug_value source, debug_retired *retired);

/* describe.c */

/* One line of UTF-8. */
const char *debug_describe(debug_view *view, debug_value value);
/* The same, but a string has no quotes. */
const char *debug_display(debug_view *view, debug_value value);
/* Any bytes as UTF-8. */
const char *debug_clean_text(debug_view *view, const char *bytes, size_t size);

/* evaluate.c */

typedef struct debug_scope {
    debug_values locals;              /* later ones hide earlier ones; the members of `this` come next */
    const chb_module *const *modules; /* then their globals, enumerators and functions, the latest first */
    uint32_t module_count;
    debug_retired *retired; /* if set, the expression may assign */
    bool is_lua;
} debug_scope;

debug_value debug_evaluate(debug_view *view, const debug_scope *scope, const char *expression);

/* Each gives none, and no problem, if there is no such variable. */
debug_value debug_find_local(const debug_scope *scope, const char *name);
debug_value debug_find_global(debug_view *view, const debug_scope *scope, const char *name);
/* A function or a constructor. */
debug_value debug_call_global(debug_view *view, const debug_scope *scope, const char *name,
                              const debug_values *arguments);

/* lua_expressions.c */

debug_value debug_evaluate_lua(debug_view *view, const debug_scope *scope, const char *expression);
/* By the rules of the language that the condition was written in. */
bool debug_holds(debug_view *view, debug_value condition);

/* operators.c */

bool debug_truth_of(debug_view *view, debug_value value);
debug_value debug_apply(debug_view *view, const char *symbol, debug_value a, debug_value b);

#endif
