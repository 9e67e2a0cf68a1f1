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

/* The names of places that no script writes. */
#define CHB_LUA_ITEMS "[items]"
#define CHB_LUA_SPARSE "[sparse]"
#define CHB_LUA_METATABLE "[metatable]"
#define CHB_LUA_RANDOM "[random]"
#define CHB_LUA_LAST_SERIAL "[last serial]"

/* A table that is made only once, and that the game neither changes nor keeps, is static: its fields are globals, and a
 * place that holds it stores nothing. So that a save can cross to Lua's VM and back, a global of this name has an
 * attribute with a row for each such place. That is its class, file or table; its name after ':' in an object, and
 * otherwise after '.'; and the start of the globals' names. A row for CHB_LUA_SPARSE says that lists of the class may
 * use that. A name after '=' is of a table's field, or with no owner of a global, that only the files set. */
#define CHB_LUA_DIRECTORY "[directory]"
enum { DIRECTORY_OWNER, DIRECTORY_NAME, DIRECTORY_TABLE, DIRECTORY_ROW };
/* Its next attribute has a row for each function with no name: a hash of its place and its text, and its code. */
#define CHB_LUA_NAMELESS "[nameless]"
enum { NAMELESS_ATTRIBUTE = 1 };
enum { NAMELESS_KEY, NAMELESS_CODE, NAMELESS_ROW };

/* The one that holds a value of that kind, or else the tag. */
static inline lua_part typed_part_for(lua_kind kind) {
    static const unsigned char parts[KIND_COUNT] = {
        [KIND_STRING] = PART_STRING, [KIND_SYMBOL] = PART_CODE, [KIND_TABLE] = PART_TABLE,
        [KIND_OBJECT] = PART_OBJECT, [KIND_VALUE] = PART_VALUE, [KIND_INTEGER] = PART_INTEGER,
        [KIND_FLOAT] = PART_FLOAT};
    return (lua_part)parts[kind];
}

static inline const char *typed_part_name(lua_part part) {
    static const char *const names[PART_COUNT] = {"tag",  "integer",  "float",  "string", "table",
                                                  "code", "upvalues", "object", "value"};
    return names[part];
}

#endif
