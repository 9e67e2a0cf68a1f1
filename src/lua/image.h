/* Lua in a game's image. A load or a reload makes a new state, runs the files in it, and then brings the game over.
 *
 * The census gives each table, function and shared variable that running the files made a path: a hash of how it is
 * reached. What has a path becomes its counterpart in the new state, and keeps only what the game has changed in it.
 * So a table of methods gets the new code, a constant its new value, and a counter keeps its count. */
#ifndef CHERUB_LUA_IMAGE_H
#define CHERUB_LUA_IMAGE_H

#include "core/state/lua.h"
#include "lua/binding.h"

/* census.c */

/* Counts what the libraries and the registry have put there, before any file runs. */
void chb_lua_count_library(lua_State *L);
int chb_lua_take_census(lua_State *L);
/* Zero if it has none. */
lua_Integer chb_lua_path_of(lua_State *L, int index);
/* `order` stands for a key that is neither a string nor an integer. */
lua_Integer chb_lua_path_of_entry(lua_State *L, lua_Integer path, int key, lua_Integer order);
#define GUEST_METATABLE_STEP "(metatable)"
/* Pushes what a snapshot has for the value. False for an object, which never counts as unchanged. */
bool chb_lua_push_token(lua_State *L, int index);
/* The path of the first shared variable of a name in a file. */
lua_Integer chb_lua_cell_path(const char *chunk_name, const char *name);
/* Pushes a closure that has the variable of that path, and gives its index there; or zero. */
int chb_lua_push_counted_cell(lua_State *L, lua_Integer path);
/* GUEST_CELLS leads from a path or a lua_upvalueid to a list of these, and from a number up to `cell_count` too. */
enum { GUEST_CELL_CLOSURE = 1, GUEST_CELL_INDEX, GUEST_CELL_PATH, GUEST_CELL_TOKEN };

/* counterparts.c: takes a list of the old files' tables with their unchanged entries, which also leads from each to its
 * path and back; and two lists of old values and new ones by turns, which variables hold. The first counts for more
 * than a path, and the second for less. Gives each old table's counterpart. */
int chb_lua_find_counterparts(lua_State *L);

/* prototypes.c: functions are found again by where they are written. */

typedef struct guest_identity {
    uint64_t place; /* its name, and those of the functions around it */
    uint64_t text;
    uint32_t order, count; /* among those of that place */
} guest_identity;

typedef struct guest_prototype {
    guest_identity identity;
    const char *code; /* as lua_dump writes it, from just after the name of its source */
    size_t size;
    const char *instructions;
    uint32_t instruction_count, line, upvalue_count;
} guest_prototype;

/* An image needs them, and so does a stack if functions share their lines. */
void chb_lua_find_prototypes(lua_State *L, guest_file *file);
/* In resumers.c. It raises no error. */
bool chb_lua_runs_prototype(const lua_Debug *frame, const guest_prototype *prototype);

/* Null if no file has the closure's code. */
const guest_prototype *chb_lua_prototype_of(lua_State *L, int index, guest_file **file);
/* Whether the file still has that function, and the closure on top is not of it. */
bool chb_lua_is_other_function(lua_State *L, guest_file *file, const guest_identity *identity);
/* Pushes a closure whose upvalues are still to be joined. False, with nothing pushed, if the function is gone. */
bool chb_lua_instantiate(lua_State *L, guest_file *file, const guest_identity *identity);

/* stacks.c */

enum { GUEST_DESCRIPTION_SIZE = 400 };

/* Its outermost function that has a name, and the line at which it waits. */
void chb_lua_describe_wait(lua_State *thread, char *text, size_t size);
/* Pushes all that a thread holds, as a value that an image can carry. */
void chb_lua_push_stack(lua_State *L, lua_State *thread);
/* Gives a new thread what the value on top describes, or else says why not. The table at `registers` learns where those
 * of the old thread are now. */
const char *chb_lua_rebuild_stack(lua_State *L, lua_State *thread, int registers);
/* If the old variable at `address` was such a register, the closure's becomes the new one. */
void chb_lua_share_register(lua_State *L, int closure, int index, const void *address, int registers);
/* With the same value on top, once all closures have their variables. */
void chb_lua_finish_stack(lua_State *L);

/* image_write.c and image_read.c */

/* False if the state is just as running the files made it. */
bool chb_lua_write_state(guest_state *state, chb_image_writer *writer);
/* With no state, it passes over what was written. */
void chb_lua_read_state(guest_state *state, chb_image_reader *reader);

/* from_typed.c: for chb_lua_protect, with the reader. */
int chb_lua_read_typed(lua_State *L);

#endif
