/* What inference knows of a program.
 *
 * A type is the set of the kinds of value that may occur. In the IR a value is a few parts: a tag that says which kind
 * it is, unless there is no doubt, and a part for each kind that needs one. So a variable that holds an integer and
 * later a float keeps Lua's meaning, and one that holds only integers is an int64.
 *
 * There is no separate checker. The functions are lowered again and again with nothing kept, and each store widens the
 * type of its slot. Once a round widens nothing, one more keeps its code and reports the errors. */
#ifndef CHERUB_LUA_TYPED_MODEL_H
#define CHERUB_LUA_TYPED_MODEL_H

#include "ir/build.h"
#include "lang/lua/program.h"
#include "lang/lua/typed/primitives.h"
#include "runtime/lua/tags.h"

#define MAY(kind) (1u << KIND_##kind)
enum {
    MAY_FALSY = MAY(NIL) | MAY(FALSE) | MAY(ABSENT),
    MAY_MISSING = MAY(NIL) | MAY(ABSENT),
    MAY_BOOLEAN = MAY(FALSE) | MAY(TRUE),
    MAY_NUMBER = MAY(INTEGER) | MAY(FLOAT),
    MAY_ANYTHING = (1u << KIND_COUNT) - 1
};

#define EACH_PART(part, of)                            \
    for (lua_part part = 0; part < PART_COUNT; part++) \
        if (typed_has_part(of, part))

typedef struct shape shape;
typedef struct symbol symbol;
typedef struct closure closure;
typedef struct lowering lowering;

typedef struct origin {
    const chb_type *holder;
    const char *name;
    uint32_t code;
} origin;

/* Values of one type, such as vec3, that may meet in a slot. They are copied, unless code sets a component of one. Then
 * Lua could tell, so each lives in a box. */
typedef struct family {
    struct family *merged_into;
    const chb_type *type;
    bool is_boxed, has_lost_origin;
    LIST(origin) origins; /* the members that they were read from, to which setting a component writes through */
} family;

typedef LIST(symbol *) symbol_list;

/* The types of object, or of value, in a slot that holds several which have nothing in common. */
typedef struct mixture {
    const struct inferred *items; /* each of one kind; that of the classes, if any, comes last */
    uint32_t count;
} mixture;

typedef struct inferred {
    uint32_t kinds; /* none if no value ever gets here */
    shape *table;
    family *family;
    const chb_type *object;
    const chb_type *entry; /* of a dictionary, if an annotation gives it */
    mixture objects;       /* then `object` is the root of all */
    mixture values;        /* then there is no `family`, and each value is in a box, whose class tells its type */
    symbol_list symbols;   /* never changed in place */
    bool may_be_huge;      /* the float may come from math.huge, a constant as large, or a power */
    bool is_const;         /* the object may be a constant, or lie in one */
} inferred;

/* Anything that holds a value. */
typedef struct slot {
    const char *name, *prefix; /* a global has the prefix too */
    inferred type;
    const struct hashed *entries; /* if it holds their map */
    const chb_type *owner;        /* if it is a field that a Lua class does not declare */
    const chb_field *fields[PART_COUNT];
    uint64_t change_bit; /* once code replaces a table in it; several slots may share one */
    bool is_set_late;    /* as the game plays, and not only as the files run or as its table is made */
    bool is_read;
    bool is_result; /* of a file */
} slot;

typedef LIST(slot *) slot_list;

/* Holds a list of values. Those from `shortest` on may be absent. */
typedef struct row {
    slot_list slots; /* with `has_rest`, the last two are for `rest` and `skipped` */
    uint32_t shortest, first_of_rest;
    bool is_known, has_rest;
} row;

/* The entries of a table whose keys are of one kind. */
typedef struct hashed {
    slot keys, values, map;
    chb_type *class;
    bool is_sparse;    /* of integers: one may lie outside the columns */
    bool is_traversed; /* by `pairs` or `next` */
} hashed;

/* The tables that may meet in a slot. Only the first of a chain of merged ones counts. */
struct shape {
    shape *merged_into;
    LIST(shape *) absorbed;
    chb_type *class;
    const char *rough_name; /* by its order among those that one variable is given */
    slot_list fields;
    chb_map fields_by_name;
    slot metatable;
    hashed *by_kind[KIND_COUNT]; /* that of integers describes the columns too */
    bool is_map;                 /* it has too many fields to search by name, so they are among the hashed strings */
    bool is_static;              /* it is one table, not in play, whose fields are globals */
    bool is_numbered;            /* `pairs` sorts it as a key, by `serial` */
    bool is_in_play;             /* a function changes or keeps it */
    bool is_held;                /* a function keeps it */
    bool is_of_files;            /* one is made as the files run */
    const closure *maker;
    slot serial;
};

/* A local variable. */
typedef struct local {
    slot slot;
    const lua_variable *variable;
    const struct value *constant;
    bool is_global;
    chb_type *box;            /* if closures share it and it changes */
    const struct value *home; /* its variables, or its box, in the code that is being made */
} local;

typedef struct capture {
    local *local;
    slot slot;
} capture;

/* A function with no name may share its place with others, and its title then gives its order. These do not. */
typedef struct naming {
    const char *place; /* the same for all of them */
    const char *key;   /* with a hash of its text */
    const char *home;  /* with that hash only if it needs one */
} naming;

/* A function of the source. */
struct closure {
    const lua_node *node;
    const lua_file *file;
    const lua_function *declared; /* if a statement gives it to a class, or to a global with a descriptor */
    const lua_variable *own_name; /* of `local function f` */
    symbol *symbol;
    chb_site site;     /* with the name that a stack shows, which is empty for the library's */
    const char *title; /* which no other has; what it makes is named after it */
    naming names;
    bool is_library; /* it is part of the library, and all its lines are that of its site */
    slot_list parameters;
    row extras, results;
    LIST(capture *) captures;
    chb_type *environment;
    bool has_environment, is_made_once, is_called;
    uint64_t changes; /* the bits of the slots that a call may write */
    bool may_wait, calls_itself_last;
    bool runs_late;   /* as the game plays, and not only as the files run */
    bool is_in_play;  /* a function stores it */
    bool is_numbered; /* as for a table */
    slot serial;
    uint32_t round, visits; /* in which it was last lowered, and how often */
    bool is_pending;        /* its parameters, or the results of a function that it calls, have grown since */
    LIST(closure *) callers;
    chb_function *descriptor;
};

/* What the compiler knows of a value, and where its parts are. It is never changed. */
typedef struct value {
    inferred type;
    ir_operand parts[PART_COUNT];
    const lua_node *source;                 /* which an error names */
    const struct value *holder, *key;       /* where a value of a value type has just been read from */
    const struct value *dividend, *divisor; /* the integers that a float has just been divided from */
    bool is_one_of_several;                 /* so the code may never do to it what it does to the others */
    const struct columns *columns;          /* of a list that was found before a loop */
    shape *copied;                          /* of a key of `pairs` that is given its own value: whose it is */
} value;

typedef struct values {
    LIST(const value *) list;
    bool is_unknown; /* a call that has never returned gives the rest */
    /* A list of any length goes on in a table, or nil, which has `n` items. Those up to `skipped` are not its own. */
    const value *rest, *skipped;
} values;

typedef struct invocation {
    const symbol *callee;
    values arguments;
    uint32_t wanted; /* results, or ANY_COUNT */
    uint32_t first;  /* how many arguments come before these, for messages */
} invocation;

#define ANY_COUNT UINT32_MAX
#define ANY_CHANGE UINT64_MAX

typedef values builtin(lowering *l, const invocation *call);
typedef LIST(const chb_function *) function_list;

/* A name of the registry's or the library's, with all that it stands for; or a closure. */
struct symbol {
    const char *name;
    symbol *itself; /* as a list of one */
    uint32_t code;  /* which stays the same across a reload */
    closure *closure;
    builtin *builtin;
    const void *detail; /* for the builtin */
    const char *source; /* of a function of the library that is written in Lua */
    function_list functions;
    bool is_virtual, has_members, is_of_library;
    bool is_constant; /* its builtin gives its value */
    const chb_type *type;
    const chb_field *global;
    const chb_enumerator *enumerator;
};

typedef LIST(const chb_type *) type_list;

typedef struct inference {
    lua_program *program;
    ir_module *module;
    chb_diagnostics *diagnostics;
    chb_arena *arena; /* for all of the above; descriptors go to the module's */
    ir_observed observed;
    uint32_t round, nesting, written_count;
    bool has_changed, is_final, has_failed, catches, has_coroutines;
    LIST(closure *) closures, pending;
    LIST(struct callback *) callbacks;
    LIST(shape *) shapes;
    chb_map notes;                   /* from a pair of addresses to what has been inferred of it */
    chb_map symbols;                 /* by their names in Lua */
    chb_map globals;                 /* the slots of those that the program assigns */
    chb_map definers;                /* from the name of a member to the type_list of the classes that have one */
    LIST(const char *) member_names; /* its keys */
    chb_map codes, codes_in_use, names, places, texts, reported;
    LIST(const lua_class *) numbered_classes;
    ir_field_list added_fields;
    LIST(chb_argument) directory;
    chb_map listed; /* the places that are in it */
    slot thrown, thrown_level, last_serial;
} inference;

#endif
