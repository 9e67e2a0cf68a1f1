/* The Lua VM's part of a save, as typed Lua reads it. */
#ifndef CHERUB_CORE_STATE_LUA_NODES_H
#define CHERUB_CORE_STATE_LUA_NODES_H

#include "core/state/lua.h"

typedef struct vm_node {
    guest_node_kind kind;
    const uint8_t *contents;
    uint32_t serial;
    bool is_of_files, is_changed, is_placed;
    const char *file, *name; /* of a closure or a variable */
    const chb_arrival *arrival;
    const chb_type *type; /* of a struct */
    void *bytes;

    chb_object *made;   /* counted: the table or the box that it has become */
    const char *prefix; /* or else that of the globals */
    chb_object *model;  /* the running game's own, if the files made it */
    struct vm_node *next_to_fill;
} vm_node;

typedef struct vm_value {
    lua_kind kind;
    uint64_t bits; /* of a number; or a string's length */
    const uint8_t *text;
    vm_node *node;
    bool is_changed;
} vm_value;

typedef struct vm_state {
    struct vm_state *next;
    chb_image_reader *reader;
    const char *module;
    vm_node *nodes; /* the first is the table of globals */
    uint32_t node_count, serial;
    vm_value random;
} vm_state;

/* These read from where the reader is. */
vm_value chb_image_get_lua_value(const vm_state *state);
/* The value of a variable, or the metatable after a table's entries. */
vm_value chb_image_get_lua_content(const vm_state *state);
/* False after the last. */
bool chb_image_get_lua_entry(const vm_state *state, vm_value *key, vm_value *value);
/* Empty unless it is a string with no zero in it. */
const char *chb_image_lua_name(chb_image_reader *reader, vm_value value);

#endif
