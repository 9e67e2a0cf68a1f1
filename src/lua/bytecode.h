/* Functions as lua_dump writes them, which is the same in every release of Lua 5.4. Only bytecode that liblua has just
 * written is ever read. */
#ifndef CHERUB_LUA_BYTECODE_H
#define CHERUB_LUA_BYTECODE_H

#include "lua/state.h"

/* A signature, two versions, six bytes, three sizes, and a sample of each kind of number. The number of the function's
 * upvalues follows it. */
enum { GUEST_HEADER_SIZE = 4 + 2 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) };

typedef struct guest_dump {
    lua_State *L;
    const char *at, *end;
} guest_dump;

/* Each is a count, and then its items. */
typedef enum guest_section {
    GUEST_INSTRUCTIONS,
    GUEST_CONSTANTS,
    GUEST_UPVALUES,
    GUEST_CHILDREN,
    GUEST_LINE_STEPS,
    GUEST_LINES,
    GUEST_LOCALS,
    GUEST_UPVALUE_NAMES,
    GUEST_SECTION_COUNT
} guest_section;

typedef struct guest_code {
    const char *source, *start; /* the name of its file, and what follows that */
    const char *sizes;          /* of its parameters, whether it takes more, and of its registers */
    const char *end;
    uint32_t line;
    guest_dump items[GUEST_SECTION_COUNT];
    size_t counts[GUEST_SECTION_COUNT];
} guest_code;

/* bytecode.c */

/* Replaces the function on top with its bytecode. */
void chb_lua_dump(lua_State *L);
guest_code chb_lua_read_chunk(lua_State *L, const char *chunk, size_t size);
guest_code chb_lua_read_code(guest_dump *in);
size_t chb_lua_read_size(guest_dump *in);
void chb_lua_skip_name(guest_dump *in);
void chb_lua_expect_dump(lua_State *L, bool condition);

/* resumers.c: a resumer is a copy of a function that begins at one of its calls. It exists so that liblua itself makes
 * the frames of a coroutine that a reload carries over. */

/* The call that a function waits in. */
typedef struct guest_pause {
    uint64_t shape;      /* of what decides the function's registers */
    uint32_t number;     /* among the instructions that count for that */
    uint32_t registers;  /* those that are in use */
    uint32_t closed[8];  /* a bit for each of them that is to be closed */
    const char *address; /* of the first, for chb_lua_address_of_variable */
    size_t register_size;
} guest_pause;

/* A resumer's last upvalues: what it calls, a value with `__close`, a closure that it makes over its variables, and
 * the function that it is a copy of. For a variable that no closure may share, that one has the second instead. */
enum { GUEST_CALLEE = -3, GUEST_CLOSABLE, GUEST_REGISTERS, GUEST_ORIGINAL };

/* With a frame's function on top, which it replaces with the original. False if the frame is in no call. */
bool chb_lua_find_pause(lua_State *L, lua_State *thread, lua_Debug *frame, guest_pause *pause);
/* Pushes a resumer of the function on top, and gives the number of its upvalues. Zero if that has another shape. */
int chb_lua_push_resumer(lua_State *L, const guest_pause *pause);
/* Where a closure's variable is now, which is a register for as long as that is in scope. */
const void *chb_lua_address_of_variable(lua_State *L, int closure, int index);

#endif
