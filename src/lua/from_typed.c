/* Brings the data of typed Lua's save into a state whose files have just run. That lies in fields and classes which
 * this program lacks, so it is read from the image a second time. A table is filled in its turn, so nothing recurses.
 */
#include "lua/image.h"

#include <cherub/typed_lua.h>
#include <stdlib.h>

/* On the stack: what each arrival has become; the arrivals that are still to be filled; the set of the files' tables
 * that an arrival has become; and by their names, the tables whose fields typed Lua keeps as globals. */
enum { MADE = 2, TO_FILL, ADOPTED, OWNERS, WORK };

static chb_image_reader *reader_of(lua_State *L) { return lua_touserdata(L, 1); }

static _Noreturn void refuse(lua_State *L, const char *name) {
    chb_image_refuse_lua(reader_of(L)->cx, name, "native");
    chb_lua_throw(L);
}

/* A reference is the address of its arrival. */
static void push_stored(lua_State *L, image_kind *kind) {
    chb_image_reader *reader = reader_of(L);
    const chb_type *type = kind->form <= IMAGE_UNSIGNED ? &chb_int64_type : &chb_double_type;
    chb_slot number = {0};
    if (kind->form == IMAGE_REFERENCE) {
        chb_arrival *arrival = chb_image_get_object(reader);
        arrival ? lua_pushlightuserdata(L, arrival) : lua_pushnil(L);
    } else if (kind->form == IMAGE_STRING) {
        const uint32_t size = chb_image_get_count(reader);
        lua_pushlstring(L, (const char *)chb_image_get_bytes(reader, size), size);
    } else if (kind->form <= IMAGE_DOUBLE) {
        chb_image_read_value(reader, kind, type, 0, &number);
        guest_push_number(L, type->kind, &number);
    } else if (kind->form == IMAGE_STRUCT && kind->type && chb_lua_is_struct(kind->type)) {
        const guest_box *box = chb_lua_new_struct(L, kind->type);
        chb_image_read_value(reader, kind, kind->type, 0, box->value);
        if (box->binding->shared) chb_lua_push(L, kind->type, box->value), lua_remove(L, -2);
    } else {
        chb_image_read_value(reader, kind, NULL, 0, NULL);
        lua_pushnil(L);
    }
    guest_check(L, reader->cx);
}

/* Pushes a table from each name to the list of its parts, where false stands for null; or for a member that is no part,
 * to its value. */
static void push_members(lua_State *L, const image_kind *kind) {
    lua_newtable(L);
    const int members = lua_gettop(L);
    for (const image_member *each = kind->members; each < kind->members + kind->member_count; each++) {
        const lua_part part = chb_image_lua_member(each);
        if (each->has_default) chb_image_get_number(reader_of(L), 1);
        if (part == PART_COUNT && !kind->is_gone) {
            chb_image_read_value(reader_of(L), each->kind, NULL, 0, NULL);
        } else if (part == PART_COUNT) {
            push_stored(L, each->kind);
            lua_setfield(L, members, each->name);
        } else {
            const char *name = lua_pushlstring(L, each->id, (size_t)(strrchr(each->id, '.') - each->id));
            luaL_getsubtable(L, members, name);
            push_stored(L, each->kind);
            if (lua_isnil(L, -1)) lua_pushboolean(L, false), lua_remove(L, -2);
            lua_rawseti(L, -2, part);
        }
        lua_settop(L, members);
    }
}

/* Replaces the arrival on top with its members, or with the list of its elements. Anything else has none. */
static void open_arrival(lua_State *L) {
    chb_image_reader *reader = reader_of(L);
    const chb_arrival *arrival = lua_islightuserdata(L, -1) ? lua_touserdata(L, -1) : NULL;
    const image_form form = arrival ? arrival->kind->form : IMAGE_BOOL;
    lua_pop(L, 1);
    if (arrival) reader->at = arrival->stored;
    if (form == IMAGE_CLASS) {
        chb_image_get_number(reader, UINT32_MAX);
        push_members(L, arrival->kind);
        return;
    }
    const uint32_t length = form == IMAGE_ARRAY ? chb_image_get_count(reader) : 0;
    lua_createtable(L, (int)length, 0);
    for (uint32_t i = 1; i <= length; i++) {
        push_stored(L, arrival->kind->element);
        if (lua_isnil(L, -1)) lua_pushboolean(L, false), lua_remove(L, -2);
        lua_rawseti(L, -2, i);
    }
}

/* Replaces the arrival on top with its object, table or boxed struct. */
static void resolve(lua_State *L, lua_kind kind) {
    if (!lua_islightuserdata(L, -1)) return;
    const chb_arrival *arrival = lua_touserdata(L, -1);
    if (arrival->object && !arrival->kind->is_gone) {
        chb_lua_push_box(L, arrival->object, arrival->type);
    } else if (kind != KIND_TABLE && kind != KIND_VALUE) {
        lua_pushnil(L);
    } else if (lua_rawgetp(L, MADE, arrival) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
        if (kind == KIND_VALUE) open_arrival(L), lua_getfield(L, -1, "value"), lua_remove(L, -2);
        if (kind == KIND_TABLE) lua_rawseti(L, TO_FILL, (lua_Integer)lua_rawlen(L, TO_FILL) + 1), lua_newtable(L);
        if (lua_islightuserdata(L, -1)) lua_pop(L, 1), lua_pushnil(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, MADE, arrival);
    }
    lua_remove(L, -2);
}

static const char *look_up(lua_State *L, const char *owner, char mark, const char *name) {
    return chb_image_look_up(reader_of(L)->lua_directory, owner, mark, name);
}

static bool is_adopted(lua_State *L, int table) {
    lua_pushvalue(L, table);
    const bool is_so = lua_rawget(L, ADOPTED) != LUA_TNIL;
    return lua_pop(L, 1), is_so;
}

typedef struct source {
    const char *owner, *name;
    bool is_of_objects;
    lua_Integer row; /* if the parts are columns */
} source;

/* False, with nothing pushed, if the list of parts on top lacks it. */
static bool push_part(lua_State *L, const source *from, lua_part part) {
    if (lua_rawgeti(L, -1, part) == LUA_TNIL) return lua_pop(L, 1), false;
    if (from->row) lua_rawgeti(L, -1, from->row), lua_remove(L, -2);
    if (!lua_toboolean(L, -1)) lua_pop(L, 1), lua_pushnil(L);
    return true;
}

/* With no tag there is one kind, and with no part at all that is a static table. */
static lua_kind find_kind(lua_State *L, const source *from) {
    if (push_part(L, from, PART_TAG)) {
        const lua_Unsigned tag = (lua_Unsigned)lua_tointeger(L, -1);
        return lua_pop(L, 1), tag < KIND_COUNT ? (lua_kind)tag : KIND_NIL;
    }
    for (lua_kind kind = KIND_STRING; kind < KIND_COUNT; kind++)
        if (push_part(L, from, typed_part_for(kind))) return lua_pop(L, 1), kind;
    return KIND_TABLE;
}

/* One with no upvalues, which the game may have changed. */
static bool is_plain_function(lua_State *L, const source *from) {
    if (find_kind(L, from) != KIND_SYMBOL) return false;
    const bool has_upvalues = lua_rawgeti(L, -1, PART_ENVIRONMENT) == LUA_TLIGHTUSERDATA;
    return lua_pop(L, 1), !has_upvalues;
}

/* Pushes the value that the list of parts on top stands for. */
static void push_value(lua_State *L, const source *from) {
    const lua_kind kind = find_kind(L, from);
    if (kind == KIND_SYMBOL) refuse(L, from->name);
    if (kind == KIND_TRUE || kind == KIND_FALSE) {
        lua_pushboolean(L, kind == KIND_TRUE);
    } else if (kind >= KIND_STRING && push_part(L, from, typed_part_for(kind))) {
        resolve(L, kind);
    } else {
        const char *table =
            kind == KIND_TABLE ? look_up(L, from->owner, from->is_of_objects ? ':' : '.', from->name) : NULL;
        if (lua_getfield(L, OWNERS, table ? table : "") == LUA_TNIL && table) refuse(L, from->name);
    }
}

/* With a holder's members on top, pushes its columns and gives their length. */
static lua_Integer open_columns(lua_State *L) {
    lua_Integer length = 0;
    if (lua_getfield(L, -1, CHB_LUA_ITEMS) != LUA_TTABLE) lua_pop(L, 1), lua_newtable(L);
    for (lua_part part = 0; part < PART_COUNT; part++) {
        if (lua_rawgeti(L, -1, part) != LUA_TNIL) open_arrival(L), length = (lua_Integer)lua_rawlen(L, -1);
        lua_rawseti(L, -2, part);
    }
    return length;
}

/* Pops the arrival of a map, and sets its entries in the table. */
static void add_map(lua_State *L, int table, lua_kind key_kind) {
    const int members = lua_gettop(L), columns = members + 1, keys = members + 2, present = members + 3;
    const chb_arrival *map = lua_touserdata(L, members);
    source from = {lua_islightuserdata(L, members) ? map->kind->name : "", CHB_LUA_ITEMS, true, 1};
    open_arrival(L);
    const lua_Integer length = open_columns(L);
    lua_getfield(L, members, "keys"), open_arrival(L);
    lua_getfield(L, members, "present"), open_arrival(L);
    for (; from.row <= length; from.row++, lua_settop(L, present)) {
        if (lua_rawgeti(L, present, from.row) != LUA_TNUMBER || !lua_tointeger(L, -1)) continue;
        if (key_kind == KIND_SYMBOL || key_kind == KIND_ABSENT || key_kind >= KIND_COUNT) refuse(L, "a table's keys");
        if (key_kind < KIND_STRING)
            lua_pushboolean(L, key_kind == KIND_TRUE);
        else if (lua_rawgeti(L, keys, from.row) == LUA_TBOOLEAN || (resolve(L, key_kind), lua_isnil(L, -1)))
            continue;
        lua_pushvalue(L, columns);
        push_value(L, &from);
        lua_remove(L, -2);
        lua_rawset(L, table);
    }
    lua_settop(L, members - 1);
}

/* A place that holds only a static table has no member, so the directory alone tells of it. */
static void add_static_members(lua_State *L, const char *owner) {
    const chb_attribute *directory = reader_of(L)->lua_directory;
    for (uint32_t i = 0; i + DIRECTORY_ROW <= directory->argument_count; i += DIRECTORY_ROW) {
        const chb_argument *row = &directory->arguments[i];
        if (*row[DIRECTORY_NAME].text == ':' && *row[DIRECTORY_TABLE].text && !strcmp(row[DIRECTORY_OWNER].text, owner))
            luaL_getsubtable(L, -1, row[DIRECTORY_NAME].text + 1), lua_pop(L, 1);
    }
}

/* Pops the value into the table, as its entry or as its metatable. */
static void set_member(lua_State *L, int table, const char *name) {
    if (strcmp(name, CHB_LUA_METATABLE) != 0) {
        lua_pushstring(L, name);
        lua_insert(L, -2);
        lua_rawset(L, table);
    } else if (lua_istable(L, -1) || lua_isnil(L, -1)) {
        chb_lua_set_metatable(L, table);
    }
}

/* With the members on top, of a table or of an object. */
static void add_members(lua_State *L, int table, const char *owner, uint32_t *serial) {
    const int members = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, members); lua_settop(L, members + 1)) {
        const char *name = lua_tostring(L, -2);
        if (!strcmp(name, CHB_LUA_SPARSE)) add_map(L, table, KIND_INTEGER);
        if (!lua_istable(L, members + 2) || !strcmp(name, CHB_LUA_ITEMS)) continue;
        if (!strncmp(name, "[keys ", strlen("[keys "))) {
            lua_rawgeti(L, -1, PART_OBJECT);
            add_map(L, table, (lua_kind)strtoul(name + strlen("[keys "), NULL, 10));
            continue;
        }
        const source from = {owner, name, true, 0};
        if (is_plain_function(L, &from) && is_adopted(L, table) && look_up(L, owner, '=', name)) continue;
        push_value(L, &from);
        if (!strcmp(name, CHB_LUA_SERIAL))
            *serial = (uint32_t)lua_tointeger(L, -1);
        else
            set_member(L, table, name);
    }
}

/* With the members on top. The save mentions each named field, but not the other keys that the game removed. */
static void clear_keys(lua_State *L, int table) {
    const int members = lua_gettop(L);
    const bool hashes_strings = lua_getfield(L, members, lua_pushfstring(L, "[keys %d]", KIND_STRING)) != LUA_TNIL;
    lua_settop(L, members);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, members + 1)) {
        lua_pushvalue(L, members + 1);
        if (lua_type(L, -1) == LUA_TSTRING && (!hashes_strings || lua_rawget(L, members) != LUA_TNIL)) continue;
        lua_pushvalue(L, members + 1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
}

static void fill_table(lua_State *L, const chb_arrival *arrival) {
    lua_rawgetp(L, MADE, arrival);
    lua_pushlightuserdata(L, (void *)arrival);
    open_arrival(L);
    add_static_members(L, arrival->kind->name);
    if (is_adopted(L, WORK)) clear_keys(L, WORK);
    add_members(L, WORK, arrival->kind->name, chb_lua_serial_of(L, WORK));
    const lua_Integer length = open_columns(L);
    for (source from = {arrival->kind->name, CHB_LUA_ITEMS, true, 1}; from.row <= length; from.row++)
        push_value(L, &from), lua_rawseti(L, WORK, from.row);
}

/* The eldest of its Lua classes has the undeclared fields. */
static void fill_object(lua_State *L, const chb_arrival *arrival) {
    const chb_type *eldest = NULL;
    for (const chb_type *type = arrival->type; type; type = type->parent)
        if (guest_is_lua_class(type)) eldest = type;
    if (!eldest) return;
    chb_lua_push_box(L, arrival->object, arrival->type);
    lua_newtable(L);
    lua_pushlightuserdata(L, (void *)arrival);
    open_arrival(L);
    add_members(L, WORK + 1, eldest->name, &guest_box_at(L, WORK)->serial);
    lua_pop(L, 1);
    lua_setiuservalue(L, WORK, GUEST_OWN);
}

/* Pushes what has a global of typed Lua here: a table, with its key in `from`; or a closure, with the variable's index
 * as the row. False if there is none. */
static bool push_home(lua_State *L, source *from) {
    if (!strcmp(from->name, "[result]")) return guest_push_reference(L, GUEST_LOADED), from->name = from->owner, true;
    const guest_file *file = chb_lua_file_named(guest_state_of(L), from->owner);
    const lua_Integer path = file ? chb_lua_cell_path(file->chunk_name, from->name) : 0;
    /* Of several variables with one name, none can be told to be the global. */
    guest_push_reference(L, GUEST_CELLS);
    const bool is_alone = file && lua_rawgeti(L, -1, path) == LUA_TTABLE && lua_rawgeti(L, -1, 0) == LUA_TNIL;
    if (is_alone && (from->row = chb_lua_push_counted_cell(L, path))) return true;
    return lua_getfield(L, OWNERS, from->owner) == LUA_TTABLE;
}

/* Splits a global's name into `from`, and pushes its home as `to` describes it. False if there is none. */
static bool find_home(lua_State *L, const char *whole, source *from, source *to) {
    const int top = lua_gettop(L);
    /* Both the owner's name and the key may have dots. */
    for (const char *dot = whole + strlen(whole); dot > whole; lua_settop(L, top)) {
        if (*--dot != '.') continue;
        *to = *from = (source){.owner = lua_pushlstring(L, whole, (size_t)(dot - whole)), .name = dot + 1};
        if (push_home(L, to)) return true;
    }
    return false;
}

/* Pushes what the files put in a place of the home. False unless that is a table. */
static bool push_made_table(lua_State *L, int home, const source *place) {
    if (place->row) return lua_getupvalue(L, home, (int)place->row) && lua_istable(L, -1);
    if (!strcmp(place->name, CHB_LUA_METATABLE)) return lua_getmetatable(L, home);
    lua_pushstring(L, place->name);
    return lua_rawget(L, home) == LUA_TTABLE;
}

/* The arrival among the parts becomes the files' table on top, which has the functions that a save cannot name. */
static void adopt(lua_State *L, int parts) {
    const int table = lua_gettop(L);
    if (is_adopted(L, table) || lua_rawgeti(L, parts, PART_TABLE) != LUA_TLIGHTUSERDATA) return;
    const chb_arrival *arrival = lua_touserdata(L, -1);
    if (!arrival->kind->is_gone || lua_rawgetp(L, MADE, arrival) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_rawseti(L, TO_FILL, (lua_Integer)lua_rawlen(L, TO_FILL) + 1);
    lua_pushvalue(L, table);
    lua_rawsetp(L, MADE, arrival);
    lua_pushboolean(L, true);
    lua_rawset(L, ADOPTED);
}

/* With a global's name and its parts on top. */
static void adopt_global(lua_State *L) {
    const int parts = lua_gettop(L);
    const char *whole = lua_tostring(L, -2);
    source from, to;
    if (look_up(L, "", '=', whole) && find_home(L, whole, &from, &to) && push_made_table(L, lua_gettop(L), &to))
        adopt(L, parts);
}

static void adopt_members(lua_State *L, const chb_arrival *arrival) {
    const char *owner = arrival->kind->name;
    lua_rawgetp(L, MADE, arrival);
    lua_pushlightuserdata(L, (void *)arrival);
    open_arrival(L);
    add_static_members(L, owner);
    for (lua_pushnil(L); lua_next(L, WORK + 1); lua_settop(L, WORK + 2)) {
        const source place = {.name = lua_tostring(L, -2)};
        if (!lua_istable(L, -1) || !look_up(L, owner, '=', place.name) || !push_made_table(L, WORK, &place)) continue;
        const char *static_table = look_up(L, owner, ':', place.name);
        static_table ? lua_setfield(L, OWNERS, static_table) : adopt(L, WORK + 3);
    }
}

/* Calls it with the name and the parts of each on top. */
static void visit_globals(lua_State *L, void (*visit)(lua_State *)) {
    chb_image_reader *reader = reader_of(L);
    for (const image_kind *kind = reader->kinds; kind < reader->kinds + reader->kind_count; kind++) {
        if (!kind->stored || strcmp(kind->module, guest_state_of(L)->module->name) != 0) continue;
        reader->at = kind->stored;
        push_members(L, kind);
        for (lua_pushnil(L); lua_next(L, WORK); lua_settop(L, WORK + 1))
            if (lua_istable(L, -1)) visit(L);
        lua_settop(L, OWNERS);
    }
}

/* Whether it found a static table in one that was known. */
static bool find_static_tables(lua_State *L) {
    const chb_attribute *directory = reader_of(L)->lua_directory;
    bool has_found = false;
    for (uint32_t i = 0; i + DIRECTORY_ROW <= directory->argument_count; i += DIRECTORY_ROW, lua_settop(L, OWNERS)) {
        const chb_argument *row = &directory->arguments[i];
        source from = {.owner = row[DIRECTORY_OWNER].text, .name = row[DIRECTORY_NAME].text};
        if (*from.name++ == '.' && lua_getfield(L, OWNERS, row[DIRECTORY_TABLE].text) == LUA_TNIL &&
            push_home(L, &from) && push_made_table(L, lua_gettop(L), &from))
            lua_setfield(L, OWNERS, row[DIRECTORY_TABLE].text), has_found = true;
    }
    return has_found;
}

/* Each round finds the files' tables that those of the round before hold. */
static void find_made_tables(lua_State *L) {
    lua_pushglobaltable(L);
    lua_setfield(L, OWNERS, LUA_GNAME);
    for (const guest_file *file = guest_state_of(L)->files; file; file = file->next)
        if (file->class)
            guest_push_reference(L, chb_lua_class_table(L, file->class)), lua_setfield(L, OWNERS, file->class->name);
    lua_Integer opened = 0;
    for (bool has_found = true; has_found;) {
        has_found = find_static_tables(L);
        visit_globals(L, adopt_global);
        for (; opened < (lua_Integer)lua_rawlen(L, TO_FILL); has_found = true, lua_settop(L, OWNERS)) {
            lua_rawgeti(L, TO_FILL, ++opened);
            const chb_arrival *arrival = lua_touserdata(L, -1);
            lua_pop(L, 1);
            adopt_members(L, arrival);
        }
    }
}

static void set_random(lua_State *L) {
    guest_state *state = guest_state_of(L);
    lua_rawgeti(L, -1, PART_OBJECT);
    open_arrival(L);
    if (lua_rawlen(L, -1) * sizeof(lua_Integer) != state->random_size) return;
    for (lua_Integer i = 0; lua_rawgeti(L, -1, i + 1) != LUA_TNIL; i++, lua_pop(L, 1))
        memcpy((lua_Integer *)state->random + i, &(lua_Integer){lua_tointeger(L, -1)}, sizeof(lua_Integer));
}

/* With its name and its parts on top. */
static void set_global(lua_State *L) {
    guest_state *state = guest_state_of(L);
    const int parts = lua_gettop(L);
    const char *whole = lua_tostring(L, -2), *dot = strrchr(whole, '.');
    if (!strcmp(whole, CHB_LUA_RANDOM)) set_random(L);
    if (!strcmp(whole, CHB_LUA_LAST_SERIAL) && lua_rawgeti(L, parts, PART_INTEGER) &&
        lua_tointeger(L, -1) > state->serial)
        state->serial = (uint32_t)lua_tointeger(L, -1);
    if (!dot || !strcmp(dot, ".[stage]")) return;
    source from, to;
    if (!find_home(L, whole, &from, &to)) {
        chb_image_leave_out_lua(reader_of(L), whole);
        return;
    }
    const int home = lua_gettop(L);
    lua_pushvalue(L, parts);
    push_value(L, &from);
    if (to.row)
        lua_setupvalue(L, home, (int)to.row);
    else
        set_member(L, home, to.name);
}

int chb_lua_read_typed(lua_State *L) {
    chb_image_reader *reader = reader_of(L);
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
    while (lua_gettop(L) < OWNERS) lua_newtable(L);
    for (const image_kind *kind = reader->kinds; kind < reader->kinds + reader->kind_count; kind++)
        if (kind->form == IMAGE_DELEGATE && kind->element &&
            !strncmp(kind->element->name, "callback ", strlen("callback ")))
            refuse(L, NULL);
    find_made_tables(L);
    visit_globals(L, set_global);
    for (uint32_t i = 0; i < reader->arrival_count; i++, lua_settop(L, OWNERS))
        if (reader->arrivals[i].object && reader->arrivals[i].kind->form == IMAGE_CLASS)
            fill_object(L, &reader->arrivals[i]);
    for (lua_Integer i = 1; lua_rawgeti(L, TO_FILL, i) != LUA_TNIL; i++, lua_settop(L, OWNERS)) {
        const chb_arrival *arrival = lua_touserdata(L, -1);
        lua_pop(L, 1);
        fill_table(L, arrival);
    }
    return 0;
}
