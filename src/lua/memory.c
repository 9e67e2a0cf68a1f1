/* Lua's memory comes from the context's pools, so it is within the limit. And the containers of this folder. */
#include "lua/state.h"

#include <stdlib.h>

enum { PREFIX = sizeof(guest_prefix), KEPT_CHUNK = 8192 };

static CHB_COLD void *reallocate_slowly(guest_state *state, void *block, size_t old_size, size_t new_size) {
    chb_context *cx = state->cx;
    const bool had_failed = cx->failed;
    cx->failed = true; /* so that nothing below raises an exception */
    const bool is_late = new_size > old_size && new_size > CHB_POOL_LARGEST && cx->fuel <= 0 && cx->call_depth &&
                         !state->host->collection && !chb_refuel(cx);
    void *resized = is_late || new_size > CHB_STRING_MAX ? NULL : chb_reallocate(cx, block, old_size, new_size);
    cx->failed = had_failed;
    return resized;
}

void *chb_lua_reallocate(guest_state *state, void *block, size_t old_size, size_t new_size) {
    chb_context *cx = state->cx;
    if (!new_size) {
        if (block && old_size <= cx->largest_pooled)
            chb_pool_put(cx, false, block, old_size);
        else
            chb_free(cx, block, old_size);
        return NULL;
    }
    void **pool = &cx->free_blocks[false][new_size <= CHB_POOL_LARGEST ? chb_pool_index(new_size) : 0];
    if (block || !*pool) return reallocate_slowly(state, block, old_size, new_size);
    block = *pool;
    memcpy(pool, block, sizeof *pool);
    cx->live_bytes += new_size;
    return block;
}

/* How Lua 5.4.0 to 5.4.8 begin their global state, up to the seed of the strings' hashes. */
typedef struct global_head {
    lua_Alloc allocate;
    void *user;
    size_t sizes[4];
    void *strings;
    int string_counts[2];
    struct {
        lua_Number value;
        unsigned char tag;
    } values[2];
    unsigned seed;
} global_head;

static void *allocate(void *user, void *block, size_t old_size, size_t new_size);

/* Lua takes the seed from the clock, and has no option for it. It would decide the order of `next`, and when tables
 * grow. No string has been hashed yet. */
static CHB_COLD void fix_seed(guest_state *state) {
    char *block = state->first_block;
    state->first_block = NULL;
    for (size_t at = 0; at + sizeof(global_head) <= state->room_size; at += sizeof(void *)) {
        global_head head;
        memcpy(&head, block + at, sizeof head);
        if (head.allocate != allocate || head.user != state || head.sizes[0] != state->room_size) continue;
        /* The second value is an integer for as long as the state is being built. */
        if (head.strings || head.values[0].tag != LUA_TNIL || head.values[1].tag != LUA_TNUMBER) continue;
        memset(block + at + offsetof(global_head, seed), 0, sizeof head.seed);
        state->main_block = block;
    }
    state->room_size = 0;
}

/* After a refusal Lua may collect its garbage and ask for the same again. Only if that is given has nothing failed. */
static CHB_COLD void note_refusal(guest_state *state, size_t size, bool is_given) {
    if (state->refused_size && !(is_given && size == state->refused_size) && !state->host->collection)
        state->is_out_of_memory = true;
    state->refused_size = is_given ? 0 : size;
    state->collect_at = 0;
}

static void *allocate(void *user, void *block, size_t old_size, size_t new_size) {
    guest_state *state = user;
    char *start = block ? (char *)block - PREFIX : NULL;
    if (!new_size) return chb_lua_reallocate(state, start, old_size + PREFIX, 0);
    if (CHB_UNLIKELY(state->first_block)) fix_seed(state);
    start = new_size > CHB_STRING_MAX
                ? NULL
                : chb_lua_reallocate(state, start, block ? old_size + PREFIX : 0, new_size + PREFIX);
    if (CHB_UNLIKELY(!start || state->refused_size)) note_refusal(state, new_size, start != NULL);
    if (CHB_UNLIKELY(!start)) return NULL;
    *(guest_prefix *)(void *)start = (guest_prefix){.serial = ++state->serial};
    if (CHB_UNLIKELY(state->serial == 1 && !state->main)) {
        state->first_block = memset(start + PREFIX, 0, new_size);
        state->room_size = new_size;
    }
    return start + PREFIX;
}

lua_State *chb_lua_new_state(guest_state *state) {
    lua_State *L = lua_newstate(allocate, state);
    if (!L) return NULL;
    if (lua_getextraspace(L) != state->main_block) {
        lua_close(L);
        chb_raise(state->cx, GUEST_MISMATCH("lays out its state"));
        return NULL;
    }
    *(guest_state **)lua_getextraspace(L) = state;
    guest_prefix_of(L)->reference = LUA_NOREF;
    return L;
}

typedef struct probe {
    guest_state *state;
    const void *latest[LUA_NUMTYPES];
} probe;

/* For a new object, Lua gives its type in place of the old size. */
static void *allocate_and_note(void *user, void *block, size_t old_size, size_t new_size) {
    probe *self = user;
    void *made = allocate(self->state, block, old_size, new_size);
    if (!block && old_size < LUA_NUMTYPES) self->latest[old_size] = made;
    return made;
}

static char *block_of(lua_State *L, int index) {
    return lua_isthread(L, index) ? lua_getextraspace(lua_tothread(L, index)) : (void *)lua_topointer(L, index);
}

static int make_samples(lua_State *L) {
    lua_newthread(L);
    if (luaL_loadstring(L, "")) lua_error(L);
    lua_newtable(L);
    return 3;
}

void chb_lua_check_blocks(lua_State *L) {
    probe self = {.state = guest_state_of(L)};
    const int top = lua_gettop(L);
    lua_setallocf(L, allocate_and_note, &self);
    lua_pushcfunction(L, make_samples);
    const int status = lua_pcall(L, 0, LUA_MULTRET, 0);
    lua_setallocf(L, allocate, self.state);
    if (status != LUA_OK) lua_error(L);
    for (; lua_gettop(L) > top; lua_pop(L, 1))
        if (block_of(L, -1) != self.latest[lua_type(L, -1)]) luaL_error(L, GUEST_MISMATCH("lays out its objects"));
}

uint32_t *chb_lua_serial_of(lua_State *L, int index) {
    return &((guest_prefix *)(void *)block_of(L, index) - 1)->serial;
}

_Noreturn void chb_lua_lack_memory(lua_State *L) {
    guest_state *state = guest_state_of(L);
    state->is_out_of_memory |= !state->host->collection;
    state->collect_at = 0;
    lua_pushliteral(L, "not enough memory");
    lua_error(L);
    abort(); /* not reached */
}

void *chb_lua_keep(lua_State *L, size_t size) {
    guest_state *state = guest_state_of(L);
    size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (size > state->room_size) {
        const size_t room_size = size > KEPT_CHUNK ? size : KEPT_CHUNK;
        luaL_checkstack(L, 2, NULL);
        guest_push_reference(L, GUEST_KEPT);
        char *room = memset(lua_newuserdatauv(L, room_size, 0), 0, room_size);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        lua_pop(L, 1);
        state->room = room;
        state->room_size = room_size;
    }
    return state->room + (state->room_size -= size);
}

const char *chb_lua_keep_text(lua_State *L, const char *text, size_t size) {
    return memcpy(chb_lua_keep(L, size + 1), text, size);
}

void *chb_lua_grow(lua_State *L, void *items, uint32_t *capacity, size_t item_size) {
    const uint32_t wanted = *capacity ? 2 * *capacity : 8;
    void *grown = chb_lua_reallocate(guest_state_of(L), items, *capacity * item_size, wanted * item_size);
    if (!grown) chb_lua_lack_memory(L);
    *capacity = wanted;
    return grown;
}

void chb_lua_new_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void chb_lua_copy_entries(lua_State *L, int index) {
    index = lua_absindex(L, index);
    for (lua_pushnil(L); lua_next(L, -2);) lua_pushvalue(L, -2), lua_insert(L, -2), lua_rawset(L, index);
    lua_pop(L, 1);
}

void chb_lua_map_reserve(lua_State *L, guest_map *map) {
    if (2 * map->count < map->capacity) return;
    guest_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    const size_t size = grown.capacity * sizeof *grown.pairs;
    if (!(grown.pairs = chb_lua_reallocate(guest_state_of(L), NULL, 0, size))) chb_lua_lack_memory(L);
    memset(grown.pairs, 0, size);
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->pairs[i].key) *guest_map_place(&grown, map->pairs[i].key) = map->pairs[i];
    chb_lua_map_free(guest_state_of(L), map);
    *map = grown;
}

void chb_lua_map_set(lua_State *L, guest_map *map, const void *key, void *value) {
    chb_lua_map_reserve(L, map);
    struct guest_pair *pair = guest_map_place(map, key);
    map->count += !pair->key;
    *pair = (struct guest_pair){key, value};
}

/* The pairs that follow it are placed again, so that no search stops at the gap. */
void chb_lua_map_remove(guest_map *map, const void *key) {
    const uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)(guest_map_place(map, key) - map->pairs);
    map->pairs[at] = (struct guest_pair){0};
    map->count--;
    while (map->pairs[at = (at + 1) & mask].key) {
        const struct guest_pair moved = map->pairs[at];
        map->pairs[at] = (struct guest_pair){0};
        *guest_map_place(map, moved.key) = moved;
    }
}

void chb_lua_map_free(guest_state *state, guest_map *map) {
    chb_lua_reallocate(state, map->pairs, map->capacity * sizeof *map->pairs, 0);
    *map = (guest_map){0};
}
