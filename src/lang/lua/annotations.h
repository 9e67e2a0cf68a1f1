/* What the LuaLS annotations above a statement say, and Cherub's attributes among them: `---[Range(0, 20)]`. */
#ifndef CHERUB_LUA_ANNOTATIONS_H
#define CHERUB_LUA_ANNOTATIONS_H

#include "lang/lua/syntax.h"

typedef enum lua_hint_kind {
    LUA_HINT_NAME,     /* `name`, as written: integer, Entity, Tween.Ease, any, table */
    LUA_HINT_ARRAY,    /* `element`[] */
    LUA_HINT_MAP,      /* table<`key`, `element`> or { [`key`]: `element` } */
    LUA_HINT_FUNCTION, /* fun(`members`): `results` */
    LUA_HINT_RECORD,   /* { `members` } */
    LUA_HINT_OTHER     /* a union, a literal or a generic type; or something that is no type at all */
} lua_hint_kind;

typedef struct lua_hint lua_hint;

/* A parameter, a result or a field. */
typedef struct lua_member_hint {
    const char *name; /* none for a result */
    const lua_hint *hint;
    chb_location location;
    bool is_private;                        /* of a field: private, protected or package */
    const char *documentation, *attributes; /* of a field: from the lines just above it and the rest of its own */
} lua_member_hint;

typedef LIST(lua_member_hint) lua_member_hints;

/* A type, as an annotation writes it. */
struct lua_hint {
    lua_hint_kind kind;
    bool is_optional; /* `T?`, `T|nil`, or a name that ends with `?` */
    const char *name;
    const lua_hint *element, *key;
    lua_member_hints members, results;
};

typedef struct lua_annotations {
    const char *class_name, *parent_name; /* ---@class A : B */
    lua_member_hints interfaces;          /* ...and any after B */
    lua_member_hints fields, parameters, results;
    lua_member_hints types;   /* ---@type A, B */
    lua_member_hints aliases; /* ---@alias Name T */
    const char *documentation;
    const char *attributes; /* what is between the brackets, joined with commas; none if there are none */
    bool is_private;        /* ---@private, ---@protected or ---@package */
} lua_annotations;

/* Takes a node's comments, or any other run of them. What it does not know it ignores, as LuaLS does. */
lua_annotations lua_read_annotations(chb_arena *arena, const char *path, const lua_comment *comments, uint32_t count);

static inline lua_annotations lua_annotations_of(chb_arena *arena, const lua_chunk *chunk, const lua_node *node) {
    return lua_read_annotations(arena, chunk->path, node->comments, node->comment_count);
}

/* Null if there is none of that name. */
const lua_member_hint *lua_find_member_hint(const lua_member_hints *hints, const char *name);

#endif
