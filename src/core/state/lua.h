/* Saves that cross between the two ways of running Lua. Each writes its own form, and reads the data in the other's: by
 * the names of fields, of files' variables and of globals. A function has nothing that both could know it by. */
#ifndef CHERUB_CORE_STATE_LUA_H
#define CHERUB_CORE_STATE_LUA_H

#include "core/state/image.h"
#include "runtime/lua/tags.h"

#define IMAGE_LUA_PART "Lua VM"

/* These numbers are in that part, which src/lua/image_write.c writes. First come the registry's values, then each
 * node's head, and then their contents. */
enum { GUEST_NO_MORE, GUEST_AN_OBJECT, GUEST_A_STRUCT };
typedef enum guest_node_kind {
    GUEST_NODE_TABLE,
    GUEST_NODE_CLOSURE,
    GUEST_NODE_CELL,
    GUEST_NODE_BOX,
    GUEST_NODE_BUILT_IN,
    GUEST_NODE_DEAD_THREAD,
    GUEST_NODE_LOST, /* these three only in a reload */
    GUEST_NODE_THREAD,
    GUEST_NODE_C_CLOSURE
} guest_node_kind;
/* The nodes follow these. */
enum { GUEST_NIL, GUEST_FALSE, GUEST_TRUE, GUEST_INTEGER, GUEST_FLOAT, GUEST_STRING, GUEST_FIRST_NODE };
/* How an entry or a variable compares with what running the files made. Zero ends a list of them. */
enum { GUEST_CHANGED = 1, GUEST_UNCHANGED };

/* How far from its place, or from that of the item before, an item of a file's list is sought after an edit. */
enum { LUA_FARTHEST_MOVE = 64 };

/* lua_directory.c */

extern const chb_state_part chb_lua_directory_part;

/* The running program's, which only typed Lua has. */
const chb_attribute *chb_image_lua_directory(const image_program *program);
/* What a directory has for a place, or null. `mark` comes before the name in a row. */
const char *chb_image_look_up(const chb_attribute *directory, const char *owner, char mark, const char *name);
/* Whether only the files set the field, as they run. */
bool chb_image_is_settled(const chb_field *field);
/* Which part of a value a field of typed Lua has, by the end of its id; or PART_COUNT. */
lua_part chb_image_lua_part(const char *id);
lua_part chb_image_lua_member(const image_member *member);
/* Keeps what only typed Lua declares from being reported as gone. False if the image has none of that. */
bool chb_image_expect_typed_lua(chb_image_reader *reader);
/* `name` is null for a function that the other languages call. */
void chb_image_refuse_lua(chb_context *cx, const char *name, const char *setting);
void chb_image_leave_out_lua(chb_image_reader *reader, const char *name);

/* lua_functions.c: its part comes first, and the others then give the codes that were read their new values. */

extern const chb_state_part chb_lua_functions_part;

void chb_image_recode_member(const chb_image_reader *reader, const image_member *member, char *fields);
/* Once the objects are whole. */
void chb_image_recode_columns(const chb_image_reader *reader);

/* lua_from_vm.c: the first reads the part, and the second stores its values once the objects have been read. */

void chb_image_read_lua_vm(chb_image_reader *reader);
void chb_image_store_lua_vm(chb_image_reader *reader);

#endif
