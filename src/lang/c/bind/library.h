/* What the headers of unannotated libraries declare, in C's own terms, and the step from that to their bindings. */
#ifndef CHERUB_LANG_C_BIND_LIBRARY_H
#define CHERUB_LANG_C_BIND_LIBRARY_H

#include "support/diagnostics.h"
#include "support/map.h"
#include "support/text.h"

typedef struct bind_item bind_item;
typedef LIST(bind_item *) bind_items;
typedef LIST(const char *) bind_names;

/* One entry of the configuration. */
typedef struct bind_entry {
    bind_names headers;
    const char *space; /* the namespace; may be null */
} bind_entry;

typedef enum bind_form {
    BIND_NUMBER, /* bool and void too */
    BIND_ENUM,
    BIND_RECORD,
    BIND_POINTER,
    BIND_ARRAY,
    BIND_FUNCTION,
    BIND_UNSUPPORTED
} bind_form;

typedef struct bind_type {
    bind_form form;
    const char *spelling;
    const char *alias; /* the typedef that it is written as, if any */
    bool is_const, is_char, is_variadic;
    uint32_t size, alignment;
    uint32_t length;               /* of an array; zero if it states none */
    const chb_type *primitive;     /* of a number, and what an enum is stored as */
    const struct bind_type *inner; /* what it points to, holds or returns */
    bind_item *item;               /* a record or an enum */
    bind_items parameters;
} bind_type;

typedef enum bind_item_kind {
    BIND_ITEM_MEMBER, /* a field, parameter or enumerator */
    BIND_ITEM_RECORD,
    BIND_ITEM_ENUM,
    BIND_ITEM_TYPEDEF,
    BIND_ITEM_FUNCTION,
    BIND_ITEM_VARIABLE,
    BIND_ITEM_NUMBER, /* a macro */
    BIND_ITEM_VALUE   /* a macro for a string or a struct */
} bind_item_kind;

struct bind_item {
    bind_item_kind kind;
    const char *name; /* of a type: its typedef, or else its tag; empty if it has none */
    const char *documentation;
    chb_location location;
    const bind_entry *entry; /* none if it is not a bound library's own */
    const char *problem;     /* why it cannot be bound */
    const bind_type *type;
    bind_items members; /* of a record, with those of its anonymous members, or of an enum */

    const char *spelling; /* of a record; none if C has no name for it */
    const char *symbol;   /* what the linker must find */
    bool is_macro, is_complete;
    bool is_bit_field, is_overlaid; /* a field that has no address; one that is part of a union */
    bool may_be_null;               /* a parameter whose documentation says so */
    uint32_t offset;
    int64_t integer;
    double number;
};

typedef struct bind_hint {
    const char *target; /* "function", "function.parameter", "function.return", "Struct" or "Struct.field" */
    const char *text;   /* attributes */
    chb_location location;
} bind_hint;

typedef struct bind_library {
    const char *name, *stem; /* the files will be STEM.c and STEM.h, and define NAME_module */
    bind_items items;        /* the libraries' own, in the order of their headers */
    LIST(bind_hint) hints;
    bind_names macros;    /* those that take no arguments */
    bind_items shadows;   /* those of them that are also the names of fields */
    bind_names taken;     /* by modules other than the standard library */
    chb_map missing;      /* the set of symbols that the linker did not find */
    const char *includes; /* the lines that include the headers */
} bind_library;

typedef struct bind_files {
    chb_module module; /* for inspection only */
    chb_text source, header;
    chb_text skipped; /* a line for each declaration: its name, file, line and reason, with tabs between */
    chb_text symbols; /* a line for each */
} bind_files;

/* False after reporting a hint that is wrong. */
bool bind_generate(chb_arena *arena, const bind_library *library, bind_files *files, chb_diagnostics *diagnostics);

#endif
