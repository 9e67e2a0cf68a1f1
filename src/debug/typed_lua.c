/* Typed Lua's values as its source has them. The compiler keeps a value that may be of several kinds in parts, "x.tag",
 * "x.integer" and so on, of which the last is just "x"; and a table's entries in a column for each part. */
#include "debug/values.h"
#include "lang/lua/syntax.h"
#include "runtime/lua/tags.h"

#include <cherub/standard.h>
#include <cherub/typed_lua.h>

#include <string.h>

static const chb_type static_table_type = {.kind = CHB_KIND_VALUE, .name = "table"};
const chb_type debug_function_type = {.kind = CHB_KIND_VALUE, .name = "function"};

static bool is_of_lua(const chb_type *type) { return type->provider && !strcmp(type->provider, "lua"); }

uint32_t debug_part_flag(const chb_field *field) {
    const bool has_source = field->metadata && field->metadata->location.file;
    return field->flags & CHB_PRIVATE && !has_source && (!field->owner || is_of_lua(field->owner)) ? DEBUG_PART : 0;
}

static bool is_generated(debug_value value, const char *prefix) {
    const chb_type *type = debug_object_of(value) ? debug_type_of(value) : NULL;
    return type && is_of_lua(type) && !strncmp(type->name, prefix, strlen(prefix));
}

bool debug_is_typed_table(debug_value value) { return is_generated(value, "table of "); }
bool debug_is_typed_closure(debug_value value) { return is_generated(value, "upvalues of "); }

/* Of "x.tag" or "[tag]"; PART_COUNT for any other name. */
static lua_part part_named(const char *name) {
    const char *last = *name == '[' ? name : strrchr(name, '.');
    for (lua_part part = 0; last && part < PART_COUNT; part++) {
        const size_t size = strlen(typed_part_name(part));
        if (!strncmp(last + 1, typed_part_name(part), size) && !strcmp(last + 1 + size, *name == '[' ? "]" : ""))
            return part;
    }
    return PART_COUNT;
}

static debug_value find_part(const debug_value *parts, uint32_t count, lua_part wanted) {
    for (uint32_t i = 0; i + 1 < count; i++)
        if (part_named(parts[i].name) == wanted) return parts[i];
    return parts[count - 1];
}

static debug_value without_storage(debug_view *view, const chb_type *type) {
    return (debug_value){.type = type, .flags = CHB_READ_ONLY, .storage = NEW(&view->arena, char)};
}

static debug_value join(debug_view *view, const debug_value *parts, uint32_t count) {
    if (part_named(parts->name) == PART_CODE) return without_storage(view, &debug_function_type);
    if (parts->type != &chb_int32_type) return parts[count - 1];
    const lua_kind kind = (lua_kind) * (const int32_t *)parts->storage;
    switch (kind) {
    case KIND_FALSE:
    case KIND_TRUE: return debug_constant(view, &chb_bool_type, &(bool){kind == KIND_TRUE});
    case KIND_SYMBOL: return without_storage(view, &debug_function_type);
    case KIND_STRING: return find_part(parts, count, PART_STRING);
    case KIND_INTEGER: return find_part(parts, count, PART_INTEGER);
    case KIND_FLOAT: return find_part(parts, count, PART_FLOAT);
    case KIND_OBJECT: return find_part(parts, count, PART_OBJECT);
    case KIND_VALUE: return parts[count - 1];
    case KIND_TABLE: {
        const debug_value table = find_part(parts, count, PART_TABLE);
        return debug_is_typed_table(table) ? table : without_storage(view, &static_table_type);
    }
    default: return debug_null();
    }
}

/* The number of parts of the value that starts there, and its name. */
static uint32_t measure(debug_view *view, const debug_value *parts, uint32_t most, const char **name) {
    *name = parts->name;
    if (*parts->name == '[' || part_named(parts->name) == PART_COUNT) return 1;
    const size_t size = (size_t)(strrchr(parts->name, '.') - parts->name);
    uint32_t count = 1;
    while (
        count < most && parts[count - 1].name[size] && !strncmp(parts[count].name, parts->name, size) &&
        (!parts[count].name[size] || (parts[count].name[size] == '.' && part_named(parts[count].name) != PART_COUNT)))
        count++;
    /* Alone, it is a file's variable that happens to be called `value` or the like. */
    if (count > 1 || part_named(parts->name) == PART_CODE) *name = chb_arena_text(&view->arena, parts->name, size);
    return count;
}

static debug_value element_at(debug_view *view, debug_value array, uint32_t index) {
    debug_value element = debug_element(view, array, debug_constant(view, &chb_uint32_type, &index));
    element.name = array.name;
    return element;
}

static void add_entry(debug_view *view, debug_value key, const debug_value *columns, uint32_t count, uint32_t row,
                      debug_values *entries) {
    debug_value parts[PART_COUNT];
    for (uint32_t i = 0; i < count; i++)
        if (row >= debug_element_count(columns[i]) || !(parts[i] = element_at(view, columns[i], row)).type) return;
    debug_value entry = join(view, parts, count);
    const char *text = key.type == &chb_string_type ? chb_string_text(key.storage) : "";
    entry.name = lua_is_name(text) ? text : chb_arena_format(&view->arena, "[%s]", debug_describe(view, key));
    if (entry.type != &chb_void_type) APPEND(&view->arena, *entries, entry);
}

static void list_hashed(debug_view *view, debug_value map, debug_values *entries) {
    debug_values arrays = {0};
    if (debug_object_of(map)) debug_list_fields(view, map, &arrays);
    if (arrays.count <= CHB_LUA_MAP_COLUMNS) return;
    for (uint32_t row = 0; row < debug_element_count(arrays.items[CHB_LUA_MAP_PRESENT]); row++)
        if (*(const uint8_t *)element_at(view, arrays.items[CHB_LUA_MAP_PRESENT], row).storage)
            add_entry(view, element_at(view, arrays.items[CHB_LUA_MAP_KEYS], row), arrays.items + CHB_LUA_MAP_COLUMNS,
                      arrays.count - CHB_LUA_MAP_COLUMNS, row, entries);
}

/* Gives the number of columns. */
static uint32_t list_columns(debug_view *view, const debug_value *columns, uint32_t most, debug_values *entries) {
    uint32_t count = 1;
    while (count < most && *columns[count].name == '[' && part_named(columns[count].name) != PART_COUNT) count++;
    for (uint32_t row = 0; row < debug_element_count(*columns); row++)
        add_entry(view, debug_constant(view, &chb_int64_type, &(int64_t){row + 1}), columns, count, row, entries);
    return count;
}

void debug_join_parts(debug_view *view, debug_values *values, uint32_t first) {
    debug_values joined = {0};
    for (uint32_t i = first, count; i < values->count; i += count) {
        const debug_value *parts = &values->items[i];
        const char *name = parts->name;
        count = 1;
        if (!(parts->flags & DEBUG_PART)) {
            APPEND(&view->arena, joined, *parts);
        } else if (!strcmp(name, "[sparse]") || !strncmp(name, "[keys ", strlen("[keys "))) {
            list_hashed(view, *parts, &joined);
        } else if (*name == '[' && part_named(name) != PART_COUNT) {
            count = list_columns(view, parts, values->count - i, &joined);
        } else if (*name != '[') {
            count = measure(view, parts, values->count - i, &name);
            debug_value whole = join(view, parts, count);
            whole.name = name;
            whole.flags = (whole.flags & ~(uint32_t)DEBUG_PART) | DEBUG_LUA;
            APPEND(&view->arena, joined, whole);
        }
    }
    values->count = first;
    FOR_EACH (i, joined) APPEND(&view->arena, *values, joined.items[i]);
}

int64_t debug_typed_length(debug_view *view, debug_value table) {
    debug_values fields = {0};
    debug_list_fields(view, table, &fields);
    FOR_EACH (i, fields)
        if (*fields.items[i].name == '[' && part_named(fields.items[i].name) != PART_COUNT)
            return debug_element_count(fields.items[i]);
    return 0;
}

debug_value debug_typed_entry(debug_view *view, debug_value table, debug_value key) {
    const bool is_name = key.type == &chb_string_type && lua_is_name(chb_string_text(key.storage));
    const char *text = key.type == &chb_string_type ? chb_string_text(key.storage) : "";
    debug_value entry = debug_member(view, table, text);
    if (!entry.type && !is_name)
        entry = debug_member(view, table, chb_arena_format(&view->arena, "[%s]", debug_describe(view, key)));
    return entry.type ? entry : debug_null();
}
