/* All that graphs can use, in the form in which they use it: an object is a handle, and a field is a property. */
#ifndef CHERUB_GRAPH_LIBRARY_H
#define CHERUB_GRAPH_LIBRARY_H

#include "lang/graph/graph.h"
#include "support/map.h"

#include <string.h>

typedef LIST(const chb_function *) graph_overloads;
typedef LIST(const chb_type *) graph_types;

/* A field, a global, or a pair of accessors. */
typedef struct graph_property {
    const char *name;
    const chb_type *type, *owner;
    const chb_metadata *metadata;
    bool is_readable, is_writable, is_protected;
    bool is_handle; /* setting it shares the object, and otherwise copies it */
    bool is_const;
    bool is_place;      /* a part of it can be changed in place */
    bool changes_owner; /* setting it changes the value that has it */
    bool never_fails, is_field;
} graph_property;

/* All that has one name. */
typedef struct graph_member {
    const char *name;
    graph_overloads functions;
    graph_property *property;
} graph_member;

/* The members of a type, inherited ones included; or the globals. */
typedef struct graph_scope {
    LIST(graph_member *) members;
    chb_map by_name, by_former_name;
    chb_map functions_by_id, properties_by_id;
    chb_map names; /* the set of all, private ones too */
} graph_scope;

struct graph_library {
    chb_arena *arena;
    const chb_module *const *modules;
    uint32_t module_count;
    graph_types types; /* in the registry's order, without templates */
    chb_map types_by_name, types_by_former_name, types_by_id;
    chb_map types_by_short_name;     /* chb_any_type for one that several share */
    chb_map scopes;                  /* by type */
    const chb_type *scalar, *vector; /* those of seconds and of positions */
};

/* A parameter as a pin. */
typedef struct graph_parameter {
    const char *name, *default_text;
    const chb_type *type;
    const chb_parameter *described;
    bool is_out, is_changed;
} graph_parameter;

typedef LIST(graph_parameter) graph_parameters;

enum { GRAPH_NO_FIT = 1 << 16 };

#define GRAPH_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static inline bool graph_same_text(const char *a, const char *b) { return a && b && !strcmp(a, b); }

/* types.c. Searches give null if they find nothing. */
/* By `id` if any type has it, and otherwise by `name`, such as "array<Enemy>". Either may be null. */
const chb_type *graph_find_type(graph_library *library, const char *name, const char *id);
/* Why that search failed. */
const char *graph_missing_type(graph_library *library, const char *name);
const chb_type *graph_array_of(graph_library *library, const chb_type *element);
/* The type that `declared` stands for in a member of `owner`, which may be null. */
const chb_type *graph_settle_type(graph_library *library, const chb_type *declared, const chb_type *owner);
const chb_type *graph_parent_of(graph_library *library, const chb_type *type);
bool graph_same_type(graph_library *library, const chb_type *a, const chb_type *b);
bool graph_is_a(graph_library *library, const chb_type *type, const chb_type *base);
/* Zero for the same type, more for a farther one, and GRAPH_NO_FIT if a link cannot convert it. */
uint32_t graph_distance(graph_library *library, const chb_type *from, const chb_type *to);
/* Whether a Convert node can. */
bool graph_converts(const chb_type *from, const chb_type *to);
/* Integers and floating point, but not bool or enums. */
bool graph_is_number(const chb_type *type);
/* Arrays and dictionaries: a variable owns its own, and a wire lends it. */
bool graph_is_container(const chb_type *type);
const char *graph_spell_type(graph_library *library, const chb_type *type);
/* As the type of a variable that lends objects, or that owns containers. */
const char *graph_spell_holder(graph_library *library, const chb_type *type, bool owns);
bool graph_is_name(const char *text);
/* That of the attribute, and not one made from the name. */
const char *graph_id_of(const chb_metadata *metadata);

/* members.c */
/* With no type, that of the globals. */
const graph_scope *graph_scope_of(graph_library *library, const chb_type *type);
const graph_member *graph_find_member(const graph_scope *scope, const char *name);
/* What a class reaches with no link: itself, and the types of the read-only properties that it has from C. */
typedef struct graph_companion {
    const chb_type *type;
    const graph_property *property; /* null for the class itself */
} graph_companion;
typedef LIST(graph_companion) graph_companions;
graph_companions graph_companions_of(graph_library *library, const chb_type *type);

/* signatures.c. `owner` is the type whose member it is taken as, or null. */
graph_parameters graph_parameters_of(graph_library *library, const chb_function *function, const chb_type *owner);
/* Null for none. */
const chb_type *graph_result_of(graph_library *library, const chb_function *function, const chb_type *owner);
/* The types of its inputs: "string, vec3". */
const char *graph_signature_of(graph_library *library, const chb_function *function, const chb_type *owner);
bool graph_function_is_pure(const chb_function *function);
bool graph_function_is_generic(const chb_function *function);
bool graph_can_override(const chb_function *function);
/* Whether it gives nothing back, so that an event node can stand for it. */
bool graph_is_event(const chb_function *function);

#endif
