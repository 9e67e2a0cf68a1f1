/* How typed Lua stores a value, which is all that a debugger or a save needs to know of it. */
#ifndef CHERUB_RUNTIME_LUA_TAGS_H
#define CHERUB_RUNTIME_LUA_TAGS_H

/* These are the tags too, so zeroed memory is nil. */
typedef enum lua_kind {
    KIND_NIL,
    KIND_FALSE,
    KIND_TRUE,
    KIND_ABSENT, /* in a list of results or arguments whose length varies */
    KIND_STRING,
    KIND_SYMBOL, /* a function, class or namespace */
    KIND_TABLE,
    KIND_OBJECT, /* of the registry's */
    KIND_VALUE,  /* of a value type of the registry's */
    KIND_INTEGER,
    KIND_FLOAT,
    KIND_COUNT
} lua_kind;

typedef enum lua_part {
    PART_TAG,
    PART_INTEGER,
    PART_FLOAT,
    PART_STRING,
    PART_TABLE,
    PART_CODE, /* which of several symbols it is */
    PART_ENVIRONMENT,
    PART_OBJECT,
    PART_VALUE,
    PART_COUNT
} lua_part;

static inline const char *typed_part_name(lua_part part) {
    static const char *const names[PART_COUNT] = {"tag",  "integer",  "float",  "string", "table",
                                                  "code", "upvalues", "object", "value"};
    return names[part];
}

#endif
