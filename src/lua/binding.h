/* The registry as Lua sees it. Each object, and each copy of a struct, is a userdata called a box. */
#ifndef CHERUB_LUA_BINDING_H
#define CHERUB_LUA_BINDING_H

#include "lua/state.h"

enum { GUEST_MOST_PARAMETERS = CHB_LUA_MOST_PARAMETERS, GUEST_PLAIN_PARAMETERS = 9, GUEST_NO_FIT = 1 << 16 };

/* A function, and the next of its overloads. */
typedef struct guest_callee {
    const chb_function *function;
    struct guest_callee *next;
    uint32_t least, most; /* of the arguments that a script writes */
    int defaults;         /* a reference to a function that gives them all, once one was needed */
    bool is_plain;        /* it takes and gives only numbers, and cannot wait */
    bool is_swapped;      /* an operator that takes the right operand first */
    uint8_t kinds[GUEST_PLAIN_PARAMETERS], result_kind; /* of a plain one */
} guest_callee;

/* A field, a property or a global variable. */
typedef struct guest_member {
    struct guest_member *next;
    const char *name;
    chb_kind direct_kind; /* of a number that lies at `offset` and may be written; otherwise void */
    uint32_t offset;
    const chb_field *field;
    const chb_module *module; /* of a global field */
    const guest_callee *getter;
    guest_callee *setter;
} guest_member;

enum { GUEST_OPERATOR_COUNT = 19 };

typedef struct guest_binding {
    const chb_type *type;
    guest_map members; /* by the address of Lua's string, which is unique for a short one */
    guest_member *first_member;
    guest_callee *operators[GUEST_OPERATOR_COUNT], *reversed[GUEST_OPERATOR_COUNT];
    const chb_function *allocate; /* of a Lua class that is not abstract */
    int metatable, class_table;
    int shared;   /* a reference to the boxes by their bytes, if its values cannot change */
    bool is_open; /* its objects take fields that are not declared */
    bool has_long_names;
} guest_binding;

/* Where a struct was read from. The holder is the box's own value; for a key, a list of the holder and the key. */
typedef enum guest_origin { GUEST_NOWHERE, GUEST_IN_MEMBER, GUEST_IN_ARRAY, GUEST_AT_KEY } guest_origin;

typedef struct guest_box {
    uint16_t mark; /* it is odd, and a file of `io` starts with an address */
    uint8_t origin;
    bool is_const; /* Lua has had the object only as a constant, or through const handles */
    uint32_t serial;
    const guest_binding *binding;
    void *value; /* the object, or the struct */
    union {
        const guest_member *member;
        lua_Integer index;
    } place;
} guest_box;

enum { GUEST_MARK = 0xC4B1 };
/* The user values of an object's box: its undeclared fields, or what it stands for; and during a collection, a list of
 * what it refers to. */
enum { GUEST_OWN = 1, GUEST_EDGES };

/* Null if the value is no box. */
static inline guest_box *guest_box_at(lua_State *L, int index) {
    guest_box *box = lua_touserdata(L, index);
    return box && box->mark == GUEST_MARK ? box : NULL;
}

static inline bool guest_has_result(const chb_function *function) {
    const chb_type *type = function->result.type;
    return type && type->kind != CHB_KIND_VOID && !(function->flags & CHB_FUNCTION_RETURNS_SELF);
}

static inline bool guest_is_lua_class(const chb_type *type) { return type->provider && !strcmp(type->provider, "lua"); }

/* Numbers. None of these raises an error. */

static CHB_INLINE void guest_push_number(lua_State *L, chb_kind kind, const void *value) {
    if (kind >= CHB_KIND_FLOAT)
        lua_pushnumber(L, kind == CHB_KIND_FLOAT ? *(const float *)value : *(const double *)value);
    else if (kind == CHB_KIND_INT32 || kind == CHB_KIND_ENUM)
        lua_pushinteger(L, *(const int32_t *)value);
    else if (kind == CHB_KIND_INT64 || kind == CHB_KIND_UINT64)
        lua_pushinteger(L, *(const int64_t *)value);
    else if (kind == CHB_KIND_BOOL)
        lua_pushboolean(L, *(const uint8_t *)value);
    else if (kind == CHB_KIND_UINT32)
        lua_pushinteger(L, *(const uint32_t *)value);
    else if (kind <= CHB_KIND_INT16)
        lua_pushinteger(L, kind == CHB_KIND_INT8 ? *(const int8_t *)value : *(const int16_t *)value);
    else
        lua_pushinteger(L, kind == CHB_KIND_UINT8 ? *(const uint8_t *)value : *(const uint16_t *)value);
}

/* False, with no change, if the value does not convert. A string that spells a number does. */
static CHB_INLINE bool guest_convert_number(lua_State *L, int index, chb_kind kind, void *value) {
    int converts;
    if (kind >= CHB_KIND_FLOAT) {
        const lua_Number real = lua_tonumberx(L, index, &converts);
        if (converts && kind == CHB_KIND_FLOAT) *(float *)value = (float)real;
        if (converts && kind == CHB_KIND_DOUBLE) *(double *)value = real;
        return converts;
    }
    if (kind == CHB_KIND_BOOL) return lua_isboolean(L, index) && (*(bool *)value = lua_toboolean(L, index), true);
    const uint64_t bits = (uint64_t)lua_tointegerx(L, index, &converts);
    if (!converts) return false;
    if (CHB_LIKELY(kind == CHB_KIND_INT32) || kind == CHB_KIND_UINT32 || kind == CHB_KIND_ENUM)
        *(uint32_t *)value = (uint32_t)bits;
    else if (kind == CHB_KIND_INT64 || kind == CHB_KIND_UINT64)
        *(uint64_t *)value = bits;
    else if (kind == CHB_KIND_INT16 || kind == CHB_KIND_UINT16)
        *(uint16_t *)value = (uint16_t)bits;
    else
        *(uint8_t *)value = (uint8_t)bits;
    return true;
}

/* The same, but not for a string. */
static CHB_INLINE bool guest_take_number(lua_State *L, int index, chb_kind kind, void *value) {
    return lua_type(L, index) != LUA_TSTRING && guest_convert_number(L, index, kind, value);
}

/* boxes.c: from the registry to Lua. */

/* `value` is the storage of a field, element or variable with these flags. An object has one box, so that is const only
 * until the object comes without CHB_CONST. */
void chb_lua_push_as(lua_State *L, const chb_type *type, uint32_t flags, const void *value);
static inline void chb_lua_push(lua_State *L, const chb_type *type, const void *value) {
    chb_lua_push_as(L, type, 0, value);
}
/* Those of a field or an element, in a holder that may be const. */
static inline uint32_t guest_flags_within(const guest_box *holder, uint32_t flags) {
    return holder && holder->is_const && !(flags & CHB_HANDLE) ? flags | CHB_CONST : flags;
}
/* The one box of an object, even of one that stands for a Lua value. `type` is the class that it has or will have. */
void chb_lua_push_box(lua_State *L, chb_object *object, const chb_type *type);
/* Pushes a box of zeros. */
guest_box *chb_lua_new_struct(lua_State *L, const chb_type *type);
/* Whether Lua has values of this type as boxes of structs. */
bool chb_lua_is_struct(const chb_type *type);
/* Takes over a counted value until chb_lua_let_go, or until an error is caught. Gives its place in the list. */
uint32_t chb_lua_hold(lua_State *L, const chb_type *type, const void *value);

/* conversions.c: from Lua to the registry. */

/* How badly the value suits the type, up to GUEST_NO_FIT. */
int chb_lua_cost(lua_State *L, int index, const chb_type *type, uint32_t flags);
/* Whether a parameter with these flags would let a const object be changed. */
bool chb_lua_is_too_const(lua_State *L, int index, uint32_t flags);
/* The storage of the value as a `type`, or null if it does not convert. It is lent by `scratch`, by what is held, or
 * by a box that takes the value's place on the stack. */
void *chb_lua_lend(lua_State *L, int index, const chb_type *type, uint32_t flags, guest_scratch *scratch);
/* The same, in the type that is nearest to the value's own. */
void *chb_lua_lend_any(lua_State *L, int index, const chb_type **type, uint32_t *flags, guest_scratch *scratch);
/* As chb_lua_lend, but a misfit is an error about "the `what` '`name`'". */
void *chb_lua_require_value(lua_State *L, int index, const chb_type *type, uint32_t flags, guest_scratch *scratch,
                            const char *what, const char *name);
/* Pushes and gives "number expected, got nil". */
const char *chb_lua_misfit(lua_State *L, int index, const chb_type *type);
const char *chb_lua_type_name(lua_State *L, int index);
/* The type that a class table stands for, or null. */
const chb_type *chb_lua_type_at(lua_State *L, int index);

/* members.c */

const guest_binding *chb_lua_make_binding(lua_State *L, const chb_type *type);
static inline const guest_binding *guest_binding_of(lua_State *L, const chb_type *type) {
    const guest_binding *binding = guest_map_get(&guest_state_of(L)->bindings, type);
    return binding ? binding : chb_lua_make_binding(L, type);
}
bool chb_lua_is_visible(const chb_field *field);
/* The property that a function gets or sets, without its namespace; or null. */
const char *chb_lua_property_of(const chb_function *function);
void chb_lua_add_accessor(lua_State *L, guest_member *member, const chb_function *function);
const char *chb_lua_bare_name(const char *name);

/* access.c */

int chb_lua_index(lua_State *L);
int chb_lua_new_index(lua_State *L);
/* With the holder and the key as the arguments, and for the second, the value. A global has no box. */
int chb_lua_get_member(lua_State *L, const guest_box *box, const guest_member *member);
int chb_lua_set_member(lua_State *L, guest_box *box, const guest_member *member);
/* Tells the struct on top, if it is one, that it was read from the first argument under the second. */
void chb_lua_note_origin(lua_State *L, const guest_member *member);
/* Pushes a list of the holder and the key that a struct was read from, or nil. */
void chb_lua_push_origin(lua_State *L, int index);
/* After a change to a struct's box: makes the same change to its origin, to one field or with none to all of it. */
void chb_lua_write_back(lua_State *L, int index, const chb_field *field);
static inline void guest_require_changeable(lua_State *L, const guest_box *box) {
    if (CHB_UNLIKELY(box->is_const)) luaL_error(L, "this %s is a constant", box->binding->type->name);
}
/* The variable `self` of the Lua function that made this call, or null. */
const guest_box *chb_lua_find_self(lua_State *L);
/* Fails if the object must no longer be used, unless it is the running function's `self`. */
void chb_lua_guard(lua_State *L, const guest_box *box);

/* containers.c and operators.c: each adds to the metatable on top. */

void chb_lua_add_container_events(lua_State *L, const chb_type *type);
void chb_lua_add_operators(lua_State *L, guest_binding *binding);
int chb_lua_dictionary_get(lua_State *L);
/* `box[key]` and its assignment, through opIndex. False if the type has none that takes the key. */
bool chb_lua_get_indexed(lua_State *L, const guest_box *box);
bool chb_lua_set_indexed(lua_State *L, const guest_box *box);

/* overloads.c */

/* Adds to the end of a list, unless the function is in it or Lua cannot call it. */
guest_callee *chb_lua_add_callee(lua_State *L, guest_callee **list, const chb_function *function);
const guest_callee *chb_lua_callee_of(lua_State *L, const chb_function *function);
/* Whether a script writes an argument for it. */
bool chb_lua_is_written(const chb_parameter *parameter);
/* Whether the callee may replace what the parameter holds, which is then one more result. */
bool chb_lua_is_returned(const chb_parameter *parameter);
/* The parameter with a template's stand-ins replaced. */
chb_parameter chb_lua_settle(chb_parameter parameter, const chb_type *instance);
/* The best for the arguments on the stack, or null. */
const guest_callee *chb_lua_choose(lua_State *L, const guest_callee *list);
/* The same, but it raises an error for none. A function with no overloads is left to refuse for itself. */
const guest_callee *chb_lua_require_callee(lua_State *L, const guest_callee *list);
void chb_lua_push_defaults(lua_State *L, const guest_callee *callee);

/* calls.c */

typedef enum guest_call_mode { GUEST_CALL, GUEST_CALL_OR_WAIT, GUEST_CALL_FOR_ADDRESS } guest_call_mode;
/* The whole stack is its arguments. Pushes the results and gives their number; an address is a light userdata. */
int chb_lua_call_function(lua_State *L, const guest_callee *callee, guest_call_mode mode);
void chb_lua_push_overloads(lua_State *L, guest_callee *list);
/* Null unless the value came from chb_lua_push_overloads. */
guest_callee *chb_lua_overloads_at(lua_State *L, int index);
int chb_lua_call_delegate(lua_State *L);
/* Joins the function at `index` and the values above it: `StartCoroutine(f, a, b)` runs `f(a, b)`. */
void chb_lua_bind_rest(lua_State *L, int index);
/* Ends the running task's turn, once the scheduler has been told what it waits for. */
int chb_lua_suspend(lua_State *L, lua_KContext context, lua_KFunction resume);

/* globals.c and classes.c */

void chb_lua_bind_module(lua_State *L, const chb_module *module);
void chb_lua_bind_root(lua_State *L);
/* Gives the reference of the table, which it makes if it has to. */
int chb_lua_class_table(lua_State *L, const chb_type *type);
int chb_lua_construct(lua_State *L);
void chb_lua_give_defaults(chb_context *cx, const chb_type *type, void *value);

#endif
