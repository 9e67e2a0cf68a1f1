/* The Lua of a program, and how it joins the one module of scripts.
 *
 * Each file is parsed and declared without being run. AngelScript's compiler sees what has static types as generated
 * declarations, so that becomes descriptors like any script's, but with no bodies. A back end then supplies the bodies:
 * the typed one by lowering them, and the host of liblua by calling into it. */
#ifndef CHERUB_LUA_PROGRAM_H
#define CHERUB_LUA_PROGRAM_H

#include "ir/ir.h"
#include "lang/lua/annotations.h"

typedef struct lua_file lua_file;
typedef struct lua_class lua_class;

/* A function that a statement at the top level of a file gives to its class, or to a global name. */
typedef struct lua_function {
    const char *name;
    const char *title; /* in a stack trace: "Guard:Update" */
    lua_file *file;
    lua_class *owner;                 /* none for a global */
    const lua_node *statement, *node; /* the ASSIGN and its FUNCTION */
    lua_annotations annotations;
    bool is_method; /* its first parameter is `self` */
    bool is_typed;  /* it will have a descriptor */
    /* Null if only Lua can call it. Otherwise the back end gives it a body. An override may have more or fewer
     * parameters than the node, as Lua allows; they match by position. */
    chb_function *descriptor;
} lua_function;

/* `Guard.speed = 1.5` at the top level, or `---@field speed number`, or both. */
typedef struct lua_field {
    const char *name;
    chb_location location;
    const lua_node *statement, *value; /* none if it is only annotated */
    const lua_hint *hint;              /* as annotated, or else as its constant default implies; or none */
    const lua_hint *annotated;
    const char *documentation, *attributes;
    bool is_private;
    const lua_hint *inferred; /* from what methods store in it, where that is not the type of its default */
    /* Each object then has it, and gets its default from generated code: a back end skips `statement`, or ignores what
     * it stores. It is a parent's, if the statement only changes the default.
     * Null if the registry has no type for it: `statement` then stores a value in the class's table, as in any Lua. */
    const chb_field *descriptor;
} lua_field;

struct lua_class {
    const char *name, *parent_name; /* no parent for `Object:extend()` */
    lua_file *file;
    const lua_node *statement; /* local Guard = Turret:extend() */
    const lua_variable *variable;
    lua_annotations annotations;
    lua_class *parent; /* the nearest ancestor that is written in Lua */
    LIST(lua_field *) fields;
    LIST(lua_function *) functions;
    chb_map fields_by_name, functions_by_name; /* of two functions with one name, the later */
    /* Its `new`, or else its parent's, unless a class of another language lies between. It is one of the `functions` of
     * the class that has it; its descriptor, if it has one, is a method that is called directly. */
    lua_function *constructor;
    chb_type *type;
    /* Makes an object with its defaults, and runs no `new` of this class's. Give it zero for each parameter. So
     * `Guard(...)` is this, and then `constructor` if there is one. Null if the class is abstract. */
    const chb_function *allocate;
};

struct lua_file {
    const char *name; /* for require: "enemies.guard" */
    const lua_chunk *chunk;
    lua_class *class; /* none in a plain module */
    LIST(lua_function *) globals;
    bool is_declared;
};

typedef struct lua_program {
    chb_arena *arena;
    LIST(lua_file *) files;    /* in the order in which to run them: by path, but a parent's before its child's */
    LIST(lua_class *) classes; /* parents first */
    chb_map files_by_name;     /* for require: by `name`, and by the last part of that where only one file has it */
    chb_map classes_by_name;
    chb_map records; /* from the name of any other ---@class to its lua_annotations */
    chb_map aliases; /* from the name of an ---@alias to its lua_hint */

    /* The rest is set by lua_bind, as are all descriptors above. */
    ir_module *module;
    /* void (): runs each file that a `require` has not run yet. The module calls it as it initialises its other
     * globals, before any that may need it. The back end gives it a body. */
    chb_function *start;
    chb_map types_by_name;
} lua_program;

/* A back end. It gives `start` and each function's descriptor a body, with ir_add_function and ir_accept, and may add
 * functions and types of its own to the module. False after reporting errors. */
typedef bool lua_back_end(lua_program *program, chb_diagnostics *diagnostics);

/* For back ends. A name is spelled as in Lua, "Tween.Ease" or "integer", and may be of any language. Null if unknown.
 */
const chb_type *lua_find_type(const lua_program *program, const char *name);
/* Adds the funcdef of a function that listens for a message. */
chb_type *lua_add_listener_type(ir_module *module, const chb_type *message);
/* Null unless the class is written in Lua. */
lua_class *lua_class_of(const lua_program *program, const chb_type *type);
/* Whether a statement only declares a class, a field or a function. A debugger does not stop there, so that a
 * breakpoint on a function's heading moves into it. */
bool lua_only_declares(const lua_file *file, const lua_node *statement);
/* The file that `require` means by "a.b" or "a/b", or null. */
lua_file *lua_find_file(const lua_program *program, const char *name);

#endif
