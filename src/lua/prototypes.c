/* Makes a closure of a function that is written inside another, without running that. Lua has no call for it, but the
 * dump of a file holds the dump of each of its functions. */
#include "lua/bytecode.h"
#include "lua/image.h"

/* Gives the place in the file's list of the function after this one and its children. */
static uint32_t add_prototypes(guest_file *file, uint32_t number, const guest_code *code) {
    guest_dump children = code->items[GUEST_CHILDREN];
    chb_lua_expect_dump(children.L, number < file->function_count);
    file->prototypes[number++] = (guest_prototype){.code = code->start,
                                                   .size = (size_t)(code->end - code->start),
                                                   .line = code->line,
                                                   .instructions = code->items[GUEST_INSTRUCTIONS].at,
                                                   .instruction_count = (uint32_t)code->counts[GUEST_INSTRUCTIONS],
                                                   .upvalue_count = (uint32_t)code->counts[GUEST_UPVALUES]};
    while (children.at < children.end) {
        const guest_code child = chb_lua_read_code(&children);
        number = add_prototypes(file, number, &child);
    }
    return number;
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

void chb_lua_find_prototypes(lua_State *L, guest_file *file) {
    if (file->dump_header) return;
    if (chb_lua_load_text(L, file->text, file->size, file->chunk_name, 0)) lua_error(L);
    chb_lua_dump(L);
    const char *header = chb_lua_keep_text(L, lua_tostring(L, -1), lua_rawlen(L, -1));
    const guest_code whole = chb_lua_read_chunk(L, header, lua_rawlen(L, -1));
    lua_pop(L, 1);
    file->prototypes = chb_lua_keep(L, file->function_count * sizeof *file->prototypes);
    chb_lua_expect_dump(L, add_prototypes(file, 0, &whole) == file->function_count);
    identify(L, file);
    file->dump_header = header;
}

/* Functions may share their lines, with each other or with one whose old code an earlier reload has kept. */
const guest_prototype *chb_lua_prototype_of(lua_State *L, int index, guest_file **file) {
    lua_Debug about;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &about);
    if (!(*file = chb_lua_file_of_chunk(guest_state_of(L), about.source))) return NULL;
    chb_lua_find_prototypes(L, *file);
    lua_pushvalue(L, index);
    chb_lua_dump(L);
    const size_t size = lua_rawlen(L, -1);
    const char *end = lua_tostring(L, -1) + size;
    const guest_prototype *found = NULL;
    for (uint32_t i = 1; i < (*file)->function_count && !found; i++) {
        const guest_prototype *each = &(*file)->prototypes[i];
        if (each->line == (uint32_t)about.linedefined && each->size < size &&
            !memcmp(end - each->size, each->code, each->size))
            found = each;
    }
    lua_pop(L, 1);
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

bool chb_lua_is_other_function(lua_State *L, guest_file *file, const guest_identity *identity) {
    chb_lua_find_prototypes(L, file);
    const guest_prototype *successor = find_successor(file, identity);
    return successor && successor != chb_lua_prototype_of(L, lua_gettop(L), &file);
}

bool chb_lua_instantiate(lua_State *L, guest_file *file, const guest_identity *identity) {
    chb_lua_find_prototypes(L, file);
    const guest_prototype *prototype = find_successor(file, identity);
    if (!prototype) return false;
    const char *source = file->dump_header + GUEST_HEADER_SIZE + 1;
    luaL_Buffer chunk;
    luaL_buffinit(L, &chunk);
    luaL_addlstring(&chunk, file->dump_header, GUEST_HEADER_SIZE);
    luaL_addchar(&chunk, (char)prototype->upvalue_count);
    luaL_addlstring(&chunk, source, (size_t)(file->prototypes[0].code - source));
    luaL_addlstring(&chunk, prototype->code, prototype->size);
    luaL_pushresult(&chunk);
    if (luaL_loadbufferx(L, lua_tostring(L, -1), lua_rawlen(L, -1), file->chunk_name, "b")) lua_error(L);
    lua_remove(L, -2);
    return true;
}
