/* The members of each descriptor, as one table for writing and reading dumps. */
#ifndef CHERUB_STATE_DUMP_SCHEMA_H
#define CHERUB_STATE_DUMP_SCHEMA_H

#include "state/dump.h"

#define DUMP_FORMAT "cherub registry " CHB_VERSION

typedef enum dump_form {
    DUMP_TEXT,
    DUMP_INT32,
    DUMP_UINT32, /* and enums */
    DUMP_INT64,
    DUMP_DOUBLE,
    DUMP_CONSTANT, /* the default value of a field, if it is a number */
    DUMP_CODE,     /* a pointer to a C function: only whether there is one */
    DUMP_NODE,     /* a pointer to a type or function, written as its key */
    DUMP_POINTER,  /* to a struct that nothing else shares */
    DUMP_STRUCT
} dump_form;

typedef struct dump_schema dump_schema;

typedef struct dump_member {
    const char *name;
    size_t offset;
    dump_form form; /* of a list, that of its items */
    const dump_schema *schema;
    size_t count_offset; /* only a list has one */
} dump_member;

struct dump_schema {
    size_t size;
    const dump_member *members; /* they end with one that has no name */
};

extern const dump_schema dump_type_schema, dump_function_schema, dump_module_schema;

size_t dump_item_size(const dump_member *member);
/* Of a type or function; null if it has none. */
const char *dump_symbol(const dump_schema *schema, const void *node);
/* Adds each descriptor of the standard library, by its symbol. */
void dump_add_built_in(chb_arena *arena, chb_map *known);
/* Of the document without its checksum, however it was indented. */
const char *dump_checksum(chb_arena *arena, json_object *document);

#endif
