/* Types as they are known before the compiler has run, and what Lua's hints and defaults are in AngelScript. */
#ifndef CHERUB_LUA_SHAPES_H
#define CHERUB_LUA_SHAPES_H

#include "lang/angelscript/imports.h"
#include "lang/lua/program.h"

typedef enum lua_shape_kind {
    LUA_SHAPE_BOOLEAN,
    LUA_SHAPE_INTEGER,
    LUA_SHAPE_REAL,
    LUA_SHAPE_STRING,
    LUA_SHAPE_ENUM,
    LUA_SHAPE_VALUE,
    /* The rest are objects. */
    LUA_SHAPE_CLASS,
    LUA_SHAPE_INTERFACE,
    LUA_SHAPE_OTHER_OBJECT,
    LUA_SHAPE_ARRAY,
    LUA_SHAPE_MAP
} lua_shape_kind;

typedef struct lua_shape {
    lua_shape_kind kind;
    const char *name; /* in AngelScript, with no `@` */
    const struct lua_shape *element;
    /* At most one of these says where it comes from. */
    const chb_type *imported;
    const as_declaration *declared;
    lua_class *class;
} lua_shape;

/* A method's, as AngelScript spells it. */
typedef struct lua_signature {
    const char *result;
    const char *parameters; /* with the brackets and what follows them */
    const char *arguments;  /* that pass the parameters on; only where the annotations gave it */
} lua_signature;

enum { LUA_MAX_ANCESTORS = 200 };

typedef LIST(const as_declaration *) lua_declarations;

/* One round of lua_generate. */
typedef struct lua_generator {
    lua_program *program;
    as_unit *unit;
    chb_arena *arena;
    chb_map shapes;       /* by their names in AngelScript */
    chb_map enumerators;  /* from each name that Lua has for one, to the shape of its enum */
    chb_map signatures;   /* from a lua_function that is typed */
    chb_map field_shapes; /* from a lua_field that is typed */
    chb_map descendants;  /* from a lua_class to the lua_declarations of those that are not Lua's */
    bool has_failed;
} lua_generator;

void lua_generator_error(lua_generator *g, chb_location location, const char *format, ...) CHB_PRINTF(3, 4);

/* shapes.c */
/* The number, boolean or string that Lua has this name for, or null. */
const chb_type *lua_primitive_type(const char *name);
void lua_collect_shapes(lua_generator *g);
/* Each is null if the registry has no such type. */
const lua_shape *lua_shape_named(lua_generator *g, const char *name);
const lua_shape *lua_shape_of_hint(lua_generator *g, const lua_hint *hint);
/* As a parameter, a result or an element holds it. */
const char *lua_spell_shared(const lua_generator *g, const lua_shape *shape);
/* A name that AngelScript accepts for a member or a parameter. */
const char *lua_spell_name(const lua_generator *g, const char *name);

/* defaults.c */
/* The type that a constant implies, or null. */
const lua_hint *lua_hint_of_default(lua_generator *g, const lua_node *value);
/* Null unless it is a constant of that shape. */
const char *lua_spell_default(lua_generator *g, const lua_node *value, const lua_shape *shape);

/* fractions.c */
/* Sets `inferred` in the fields, its own or inherited, in which the class's methods plainly store a fraction. */
void lua_find_fractions(lua_generator *g, const lua_class *class);

/* ancestors.c */
/* Null for a root. */
const lua_shape *lua_parent_shape(lua_generator *g, const lua_shape *shape);
/* Each looks in the ancestors of `class`, which must form no cycle. */
const lua_signature *lua_inherited_signature(lua_generator *g, const lua_class *class, const lua_function *method);
void lua_find_descendants(lua_generator *g);
/* That of a method of the same name in a descendant, which is then an override. */
const lua_signature *lua_descendant_signature(lua_generator *g, const lua_function *method);
/* Sets `*shape` if that is known. */
bool lua_inherits_field(lua_generator *g, const lua_class *class, const char *name, const lua_shape **shape);

/* signatures.c */
/* Null if only Lua can call it. */
const lua_signature *lua_find_signature(lua_generator *g, const lua_function *function);
bool lua_is_constructor(const lua_function *function);

#endif
