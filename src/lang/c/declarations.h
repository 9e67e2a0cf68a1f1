/* What annotated headers declare, in C's own terms: the input of the C provider, which needs no C parser itself. */
#ifndef CHERUB_LANG_C_DECLARATIONS_H
#define CHERUB_LANG_C_DECLARATIONS_H

#include "support/attributes.h"

typedef struct c_declaration c_declaration;
typedef LIST(c_declaration *) c_declarations;

/* A type as a field, parameter or result has it. */
typedef struct c_use {
    const char *spelling;   /* of the whole type, as written */
    const char *problem;    /* why scripts can never use it, to follow "because" */
    uint32_t pointer_count; /* the members below describe what is behind them all */
    bool is_const, is_char;
    const chb_type *primitive;  /* a number, bool or void, or else... */
    const c_declaration *named; /* ...a struct, an enum, or the typedef of a callback */
} c_use;

/* A member that is only numbers: one, or arrays and structs of them. */
typedef struct c_data {
    uint32_t shape; /* a hash of its layout, which is zero if it holds anything else, such as an address */
    uint32_t word;  /* the size of each number, or 1 if they differ */
} c_data;

typedef enum c_annotation {
    C_PLAIN,
    C_CLASS,
    C_STRUCT,
    C_ENUM,
    C_PROPERTY,
    C_FUNCTION,
    C_EVENT,
    C_VARIABLE,
    C_CALLBACK
} c_annotation;

struct c_declaration {
    c_annotation annotation; /* an enum needs none, and is always C_ENUM */
    const char *name;        /* of a type: its typedef, or else its tag; empty if it has none */
    const char *usr;         /* what libclang calls it, wherever it is declared */
    const char *documentation;
    chb_location location;
    chb_attribute_list attributes; /* in Default and Range, C's constant expressions have been evaluated */
    bool is_imported;              /* it belongs to another module */

    c_declarations members; /* a struct's fields, an enum's enumerators, or a function's parameters */
    c_use type;             /* of a field or parameter, or a function's result */
    const char *spelling;   /* of a type or a field's type: "Turret" or "struct Turret" */
    uint32_t size, alignment, offset;
    c_data data;      /* of a member of a struct */
    bool is_overlaid; /* a member that is part of a union */
    int64_t value;    /* of an enumerator */
};

static inline const chb_attribute *c_attribute(const c_declaration *declaration, const char *name) {
    return chb_attributes_find(declaration->attributes.items, declaration->attributes.count, name);
}

#endif
