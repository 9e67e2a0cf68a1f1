/* Finds the parts of a dumped function. */
#include "lua/bytecode.h"

typedef struct dump {
    luaL_Buffer buffer;
    bool has_begun;
} dump;

static int add_piece(lua_State *L, const void *bytes, size_t size, void *user) {
    dump *out = user;
    if (!out->has_begun) luaL_buffinit(L, &out->buffer);
    out->has_begun = true;
    luaL_addlstring(&out->buffer, bytes, size);
    return 0;
}

void chb_lua_dump(lua_State *L) {
    dump out = {.has_begun = false};
    lua_dump(L, add_piece, &out, false);
    luaL_pushresult(&out.buffer);
    lua_remove(L, -2);
}

void chb_lua_expect_dump(lua_State *L, bool condition) {
    if (!condition) luaL_error(L, GUEST_MISMATCH("dumps its functions"));
}

static const char *take(guest_dump *in, size_t size) {
    chb_lua_expect_dump(in->L, size <= (size_t)(in->end - in->at));
    return (in->at += size) - size;
}

size_t chb_lua_read_size(guest_dump *in) {
    size_t size = 0;
    char byte;
    do size = size << 7 | ((byte = *take(in, 1)) & 0x7f);
    while (!(byte & 0x80));
    return size;
}

void chb_lua_skip_name(guest_dump *in) {
    const size_t size = chb_lua_read_size(in);
    take(in, size ? size - 1 : 0);
}

static void skip_item(guest_dump *in, guest_section section) {
    const int tag = section == GUEST_CONSTANTS ? *take(in, 1) & 0x0f : LUA_TNONE;
    if (tag == LUA_TNUMBER) take(in, sizeof(lua_Number));
    if (tag == LUA_TSTRING || section >= GUEST_LOCALS) chb_lua_skip_name(in);
    if (section == GUEST_LINES || section == GUEST_LOCALS) chb_lua_read_size(in), chb_lua_read_size(in);
    if (section == GUEST_CHILDREN) chb_lua_read_code(in);
}

guest_code chb_lua_read_code(guest_dump *in) {
    static const uint8_t item_sizes[GUEST_SECTION_COUNT] = {
        [GUEST_INSTRUCTIONS] = 4, [GUEST_UPVALUES] = 3, [GUEST_LINE_STEPS] = 1};
    guest_code code = {.source = in->at};
    chb_lua_skip_name(in);
    code.start = in->at;
    code.line = (uint32_t)chb_lua_read_size(in);
    chb_lua_read_size(in); /* its last line */
    code.sizes = take(in, 3);
    for (guest_section section = 0; section < GUEST_SECTION_COUNT; section++) {
        const size_t count = code.counts[section] = chb_lua_read_size(in);
        const char *first = take(in, count * item_sizes[section]);
        for (size_t i = 0; i < count && !item_sizes[section]; i++) skip_item(in, section);
        code.items[section] = (guest_dump){in->L, first, in->at};
    }
    code.end = in->at;
    return code;
}

guest_code chb_lua_read_chunk(lua_State *L, const char *chunk, size_t size) {
    guest_dump in = {L, chunk, chunk + size};
    /* The signature, the version and the format. */
    chb_lua_expect_dump(L, !memcmp(take(&in, GUEST_HEADER_SIZE + 1), LUA_SIGNATURE "\x54", sizeof LUA_SIGNATURE + 1));
    const guest_code code = chb_lua_read_code(&in);
    chb_lua_expect_dump(L, in.at == in.end);
    return code;
}
