/* Makes a closure of a function that is written inside another, without running that. Lua has no call for it, but the
 * dump of a file holds the dump of each of its functions. Only bytecode that was just compiled is ever read. */
#include "lua/image.h"

/* A signature, two versions, six bytes, three sizes, and a sample of each kind of number. */
enum { HEADER_SIZE = 4 + 2 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number), INSTRUCTION_SIZE = 4 };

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

typedef struct walk {
    lua_State *L;
    const char *at, *end;
    guest_file *file;
    uint32_t next; /* in the file's list of functions */
} walk;

static void expect(const walk *self, bool condition) {
    if (!condition) luaL_error(self->L, GUEST_MISMATCH("dumps its functions"));
}

static const char *take(walk *self, size_t count, size_t item_size) {
    const char *first = self->at;
    expect(self, count <= (size_t)(self->end - first) / item_size);
    self->at += count * item_size;
    return first;
}

static size_t read_size(walk *self) {
    size_t size = 0;
    char byte;
    do size = size << 7 | ((byte = *take(self, 1, 1)) & 0x7f);
    while (!(byte & 0x80));
    return size;
}

static void skip_items(walk *self, size_t item_size) { take(self, read_size(self), item_size); }

static void skip_string(walk *self) {
    const size_t size = read_size(self);
    take(self, size ? size - 1 : 0, 1);
}

static void skip_debug_information(walk *self) {
    skip_items(self, 1);
    for (size_t count = 2 * read_size(self); count; count--) read_size(self);
    for (size_t count = read_size(self); count; count--) skip_string(self), read_size(self), read_size(self);
    for (size_t count = read_size(self); count; count--) skip_string(self);
}

static void read_function(walk *self) {
    const uint32_t number = self->next++;
    expect(self, number < self->file->function_count);
    skip_string(self);
    guest_prototype found = {.code = self->at};
    found.line = (uint32_t)read_size(self);
    found.last_line = (uint32_t)read_size(self);
    take(self, 3, 1);
    skip_items(self, INSTRUCTION_SIZE);
    for (size_t count = read_size(self); count; count--) {
        const int tag = *take(self, 1, 1) & 0x0f;
        if (tag == LUA_TNUMBER) take(self, 1, sizeof(lua_Number));
        if (tag == LUA_TSTRING) skip_string(self);
    }
    found.upvalue_count = (uint32_t)read_size(self);
    take(self, found.upvalue_count, 3);
    for (size_t count = read_size(self); count; count--) read_function(self);
    skip_debug_information(self);
    found.size = (size_t)(self->at - found.code);
    self->file->prototypes[number] = found;
}

static void identify(lua_State *L, const guest_file *file) {
    lua_newtable(L);
    for (uint32_t i = 1; i < file->function_count; i++, lua_pop(L, 1)) {
        const guest_function *function = &file->functions[i];
        guest_identity *own = &file->prototypes[i].identity;
        own->place =
            chb_lua_hash(file->prototypes[function->outer].identity.place, function->name, function->name_size);
        own->text = chb_lua_hash(0, file->text + function->start, function->end - function->start);
        lua_rawgeti(L, -1, (lua_Integer)own->place);
        own->order = (uint32_t)lua_tointeger(L, -1);
        lua_pushinteger(L, own->order + 1);
        lua_rawseti(L, -3, (lua_Integer)own->place);
    }
    for (uint32_t i = 1; i < file->function_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)file->prototypes[i].identity.place);
        file->prototypes[i].identity.count = (uint32_t)lua_tointeger(L, -1);
    }
    lua_pop(L, 1);
}

static void find_prototypes(lua_State *L, guest_file *file) {
    if (file->dump_header) return;
    if (chb_lua_load_text(L, file->text, file->size, file->chunk_name, 0)) lua_error(L);
    chb_lua_dump(L);
    const char *header = chb_lua_keep_text(L, lua_tostring(L, -1), lua_rawlen(L, -1));
    walk whole = {L, header, header + lua_rawlen(L, -1), file, 0};
    lua_pop(L, 1);
    file->prototypes = chb_lua_keep(L, file->function_count * sizeof *file->prototypes);
    /* The signature, the version and the format. */
    expect(&whole, !memcmp(take(&whole, HEADER_SIZE + 1, 1), LUA_SIGNATURE "\x54", sizeof LUA_SIGNATURE + 1));
    read_function(&whole);
    expect(&whole, whole.at == whole.end && whole.next == file->function_count);
    identify(L, file);
    file->dump_header = header;
}

/* Only their code tells apart the functions that share their lines. */
static bool has_code(lua_State *L, int index, const guest_prototype *prototype) {
    lua_pushvalue(L, index);
    chb_lua_dump(L);
    const size_t size = lua_rawlen(L, -1);
    const bool is_same = size > prototype->size &&
                         !memcmp(lua_tostring(L, -1) + size - prototype->size, prototype->code, prototype->size);
    lua_pop(L, 1);
    return is_same;
}

const guest_prototype *chb_lua_prototype_of(lua_State *L, int index, guest_file **file) {
    lua_Debug about;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &about);
    if (!(*file = chb_lua_file_of_chunk(guest_state_of(L), about.source))) return NULL;
    find_prototypes(L, *file);
    const guest_prototype *found = NULL;
    for (uint32_t i = 1; i < (*file)->function_count; i++) {
        const guest_prototype *each = &(*file)->prototypes[i];
        if (each->line != (uint32_t)about.linedefined || each->last_line != (uint32_t)about.lastlinedefined) continue;
        if (found && has_code(L, index, found)) break;
        found = each;
    }
    return found;
}

/* Of those in its place: one with the same text, or else the one in its turn if their number is the same. */
static const guest_prototype *find_successor(const guest_file *file, const guest_identity *wanted) {
    const guest_prototype *best = NULL;
    int best_rank = 0;
    for (const guest_prototype *each = file->prototypes + 1; each < file->prototypes + file->function_count; each++) {
        const guest_identity *own = &each->identity;
        const int rank = 2 * (own->text == wanted->text) + (own->order == wanted->order && own->count == wanted->count);
        if (own->place == wanted->place && rank > best_rank) best = each, best_rank = rank;
    }
    return best;
}

bool chb_lua_instantiate(lua_State *L, guest_file *file, const guest_identity *identity) {
    find_prototypes(L, file);
    const guest_prototype *prototype = find_successor(file, identity);
    if (!prototype) return false;
    const char *source = file->dump_header + HEADER_SIZE + 1;
    luaL_Buffer chunk;
    luaL_buffinit(L, &chunk);
    luaL_addlstring(&chunk, file->dump_header, HEADER_SIZE);
    luaL_addchar(&chunk, (char)prototype->upvalue_count);
    luaL_addlstring(&chunk, source, (size_t)(file->prototypes[0].code - source));
    luaL_addlstring(&chunk, prototype->code, prototype->size);
    luaL_pushresult(&chunk);
    if (luaL_loadbufferx(L, lua_tostring(L, -1), lua_rawlen(L, -1), file->chunk_name, "b")) lua_error(L);
    lua_remove(L, -2);
    return true;
}
