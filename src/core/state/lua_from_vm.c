/* Stores the data of the Lua VM's save where typed Lua keeps it. A table takes the class of the first place that holds
 * it, and is filled in its turn, so nothing recurses. */
#include "core/state/lua_nodes.h"

#include <cherub/typed_lua.h>

typedef struct crossing {
    const vm_state *state;
    chb_image_reader *reader;
    chb_context *cx;
    const chb_attribute *directory;
    image_fields globals;
    char *global_values;
    uint8_t *claims; /* how many values of the save each global is the place of */
    vm_node *to_fill;
} crossing;

/* Where the parts of one value go. */
typedef struct place {
    const char *name, *static_table;
    void *parts[PART_COUNT];
    const chb_type *types[PART_COUNT];
    uint8_t *claims;
    bool has_parts, is_settled;
} place;

/* What follows `start` and a dot, or null. */
static const char *after(const char *text, const char *start) {
    while (text && *start && *text == *start) text++, start++;
    return text && !*start && *text == '.' ? text + 1 : NULL;
}

static const char *id_of(const chb_field *field) {
    return field->metadata && field->flags & CHB_PRIVATE ? field->metadata->id : NULL;
}

/* A script may give a field of its own any id. */
static bool suits(lua_part part, const chb_type *type) {
    static const chb_type *const types[PART_COUNT] = {&chb_int32_type, &chb_int64_type, &chb_double_type,
                                                      &chb_string_type};
    return types[part] ? type == types[part] : part == PART_CODE || part == PART_VALUE || chb_type_is_object(type);
}

static bool add_part(place *to, const chb_field *field, const char *id, const chb_type *type, void *storage) {
    const char *ending = after(id, to->name);
    const lua_part part = ending ? chb_image_lua_part(id) : PART_COUNT;
    if (part == PART_COUNT || !chb_same_text(ending, typed_part_name(part)) || !suits(part, type)) return false;
    to->parts[part] = storage;
    to->types[part] = type;
    to->is_settled = chb_image_is_settled(field);
    return to->has_parts = true;
}

static place find_global(const crossing *self, const char *owner, const char *name) {
    place found = {name, .static_table = owner ? chb_image_look_up(self->directory, owner, '.', name) : NULL};
    for (uint32_t i = 0; i < self->globals.count; i++) {
        const chb_field *field = self->globals.items[i];
        const char *id = owner ? after(id_of(field), owner) : id_of(field);
        if (!add_part(&found, field, id, field->type, self->global_values + field->offset)) continue;
        found.claims = &self->claims[i];
        *found.claims += *found.claims < UINT8_MAX;
    }
    return found;
}

static place find_field(const crossing *self, const chb_type *class, chb_object *object, const char *name) {
    place found = {.name = name};
    for (; class; class = class->parent)
        for (const chb_field *field = class->fields; field && field < class->fields + class->field_count; field++)
            add_part(&found, field, id_of(field), field->type, (char *)object + field->offset);
    for (class = object->type; class && !found.parts[PART_TABLE] && !found.static_table; class = class->parent)
        found.static_table = chb_image_look_up(self->directory, class->name, ':', name);
    return found;
}

static chb_array **array_in(chb_object *holder, const chb_field *field) {
    return (chb_array **)(void *)((char *)holder + field->offset);
}

static place find_row(const crossing *self, chb_object *holder, size_t row) {
    place found = {.name = CHB_LUA_ITEMS};
    const chb_type *class = holder->type;
    for (const chb_field *field = class->fields; field < class->fields + class->field_count; field++)
        if (after(id_of(field), found.name))
            add_part(&found, field, id_of(field), field->type->element,
                     (char *)(*array_in(holder, field))->items + row * field->type->element_size);
    if (!found.parts[PART_TABLE]) found.static_table = chb_image_look_up(self->directory, class->name, ':', found.name);
    return found;
}

static void assign(const crossing *self, const place *to, lua_part part, const void *value) {
    chb_value_assign(self->cx, to->types[part], CHB_HANDLE, to->parts[part], value);
}

static void fill_later(crossing *self, vm_node *node) {
    node->is_placed = true;
    node->next_to_fill = self->to_fill;
    self->to_fill = node;
}

static bool store_table(crossing *self, const place *to, vm_node *node) {
    const chb_type *class = to->types[PART_TABLE];
    if (!node->is_placed && (class || to->static_table)) {
        node->prefix = class ? NULL : to->static_table;
        if (class && !(node->made = chb_object_take_memory(self->cx, class))) return false;
        fill_later(self, node);
    }
    if (!class) return to->static_table;
    if (node->made && node->made->type == class) assign(self, to, PART_TABLE, &node->made);
    return node->made && node->made->type == class;
}

/* For a place that holds several types of struct. Null unless just one class boxes this type. */
static const chb_type *find_box(const crossing *self, const chb_type *held) {
    const chb_type *found = NULL;
    for (uint32_t m = 0; m < self->reader->program.module_count; m++) {
        const chb_module *module = self->reader->program.modules[m];
        for (uint32_t i = 0; i < module->type_count + module->unlisted_type_count; i++) {
            const chb_type *each =
                i < module->type_count ? module->types[i] : module->unlisted_types[i - module->type_count];
            if (each->kind != CHB_KIND_CLASS || !each->field_count || each->fields->type != held ||
                each->fields->metadata || !memchr(each->name, ' ', strlen(each->name)) ||
                !chb_same_text(each->fields->name, "value"))
                continue;
            if (found) return NULL;
            found = each;
        }
    }
    return found;
}

/* Where code may set a component, the struct is the first field of a box. */
static bool store_struct(const crossing *self, const place *to, vm_node *node) {
    const chb_type *type = to->types[PART_VALUE];
    if (type == &chb_object_type && !(type = find_box(self, node->type))) return false;
    if (type == node->type) return assign(self, to, PART_VALUE, node->bytes), true;
    if (type->kind != CHB_KIND_CLASS || !type->field_count || type->fields->type != node->type) return false;
    if (!node->made || node->made->type != type) {
        chb_release(self->cx, node->made);
        if (!(node->made = chb_object_take_memory(self->cx, type))) return false;
        memcpy((char *)node->made + type->fields->offset, node->bytes, node->type->size);
    }
    return assign(self, to, PART_VALUE, &node->made), true;
}

static bool store_part(crossing *self, const place *to, vm_value value) {
    const lua_part part = typed_part_for(value.kind);
    if (part == PART_TABLE) return store_table(self, to, value.node);
    if (part == PART_TAG || part == PART_CODE || !to->parts[part]) return part == PART_TAG;
    if (part == PART_VALUE) return store_struct(self, to, value.node);
    if (part == PART_OBJECT) {
        const bool fits = chb_image_fits(value.node->arrival, to->types[part], CHB_HANDLE);
        return fits && (assign(self, to, part, &value.node->arrival->object), true);
    }
    if (part != PART_STRING) return memcpy(to->parts[part], &value.bits, sizeof value.bits);
    const chb_string text = chb_string_from_bytes(self->cx, (const char *)value.text, (size_t)value.bits);
    chb_image_store(self->cx, &chb_string_type, to->parts[part], &text);
    return true;
}

static void clear(chb_context *cx, const chb_type *type, void *storage) {
    chb_value_release(cx, type, storage);
    memset(storage, 0, chb_type_stored_size(type));
}

/* A global that the save has not changed may be a constant here, and keeps a function that it has. */
static void store(crossing *self, const place *to, vm_value value) {
    const bool is_symbol = value.kind == KIND_SYMBOL || (value.kind == KIND_TABLE && to->parts[PART_CODE] &&
                                                         !to->parts[PART_TABLE] && !to->static_table);
    if (is_symbol && to->claims && !value.is_changed) return;
    if (value.kind == KIND_TABLE && to->is_settled && to->parts[PART_TABLE] && !value.node->model)
        value.node->model = *(chb_object **)to->parts[PART_TABLE];
    if (is_symbol && to->parts[PART_CODE]) chb_image_refuse_lua(self->cx, to->name, "vm");
    for (lua_part part = 0; part < PART_COUNT; part++)
        if (to->parts[part]) clear(self->cx, to->types[part], to->parts[part]);
    if (!store_part(self, to, value)) {
        if (to->has_parts || value.is_changed) chb_image_leave_out_lua(self->reader, to->name);
    } else if (to->parts[PART_TAG]) {
        *(int32_t *)to->parts[PART_TAG] = (int32_t)value.kind;
    }
}

static void store_number(crossing *self, place to, uint64_t number) {
    if (to.parts[PART_INTEGER]) store(self, &to, (vm_value){.kind = KIND_INTEGER, .bits = number});
}

/* The map for keys of that kind, which it makes if it has to. Null if the table can have none. */
static chb_object *require_map(crossing *self, chb_object *table, lua_kind kind) {
    char name[] = "[keys 10]";
    if (kind < 10) memcpy(name + sizeof "[keys", (const char[]){(char)('0' + kind), ']', 0}, 3);
    const place found = find_field(self, table->type, table, name);
    chb_object **map = kind == KIND_INTEGER ? NULL : found.parts[PART_OBJECT];
    if (map && !*map) *map = chb_lua_map_create(self->cx, found.types[PART_OBJECT]);
    return map && !self->cx->failed ? *map : NULL;
}

static bool store_hashed(crossing *self, chb_object *table, vm_value key, vm_value value) {
    chb_object *map = key.kind == KIND_SYMBOL ? NULL : require_map(self, table, key.kind);
    if (key.kind == KIND_SYMBOL) chb_image_refuse_lua(self->cx, "a table's keys", "vm");
    if (!map) return false;
    const chb_type *type = map->type->fields[CHB_LUA_MAP_KEYS].type->element;
    chb_spare_value storage = {.bytes = {0}};
    place to = {.name = ""};
    to.parts[typed_part_for(key.kind)] = &storage;
    to.types[typed_part_for(key.kind)] = type;
    const bool fits = chb_type_stored_size(type) <= sizeof storage && store_part(self, &to, key);
    const int32_t row = fits ? chb_lua_map_add(self->cx, map, &storage) : 0;
    if (fits) chb_value_release(self->cx, type, &storage);
    if (fits && !self->cx->failed) to = find_row(self, map, (size_t)row), store(self, &to, value);
    return fits;
}

static bool is_list(const chb_type *class) {
    return class->field_count && chb_same_text(class->fields->name, CHB_LUA_SPARSE);
}

/* Code that keeps a list dense looks for no item outside its columns. Gives their length. */
static uint64_t make_columns(crossing *self, chb_object *table) {
    enum { LONGEST = 1 << 25 };
    const chb_type *class = table->type;
    if (!is_list(class)) return 0;
    const bool is_sparse = chb_image_look_up(self->directory, class->name, ':', CHB_LUA_SPARSE);
    uint64_t length = 0;
    for (vm_value key, value; chb_image_get_lua_entry(self->state, &key, &value);)
        if (key.kind == KIND_INTEGER && value.kind && key.bits > length &&
            key.bits <= (is_sparse ? length + 1 : LONGEST))
            length = key.bits;
    for (const chb_field *field = class->fields; field < class->fields + class->field_count; field++)
        if (after(id_of(field), CHB_LUA_ITEMS))
            *array_in(table, field) = (chb_array *)chb_array_create_sized(self->cx, field->type, (uint32_t)length);
    return length;
}

static bool store_item(crossing *self, chb_object *table, uint64_t length, uint64_t key, vm_value value) {
    if (!is_list(table->type)) return false;
    const bool is_sparse = key - 1 >= length;
    const size_t row = is_sparse ? (size_t)chb_lua_list_add(self->cx, table, (int64_t)key) : (size_t)key - 1;
    if (self->cx->failed) return false;
    const place to = find_row(self, is_sparse ? &(*array_in(table, table->type->fields))->object : table, row);
    return store(self, &to, value), true;
}

/* A name in brackets is typed Lua's own. */
static const char *name_of_key(const crossing *self, vm_value key) {
    const char *name = chb_image_lua_name(self->reader, key);
    return *name == '[' ? "" : name;
}

/* The save cannot name the functions of a table that the files make, such as a metatable, so it has the model's. */
static void copy_settled_fields(const crossing *self, chb_object *table, const chb_object *model) {
    const chb_type *class = table->type;
    for (const chb_field *field = class->fields; field < class->fields + class->field_count; field++)
        if (id_of(field) && chb_image_is_settled(field) && !after(id_of(field), CHB_LUA_ITEMS) &&
            chb_image_lua_part(id_of(field)) <= PART_ENVIRONMENT)
            chb_value_assign(self->cx, field->type, CHB_HANDLE, (char *)table + field->offset,
                             (const char *)model + field->offset);
}

/* The game may have changed them. */
static bool has_upvalues(const place *function) {
    return function->parts[PART_ENVIRONMENT] && *(chb_object **)function->parts[PART_ENVIRONMENT];
}

static void fill_table(crossing *self, const vm_node *node) {
    chb_object *table = node->made;
    const bool has_model = node->model && node->model->type == table->type;
    if (has_model) copy_settled_fields(self, table, node->model);
    const uint64_t length = make_columns(self, table);
    self->reader->at = node->contents;
    for (vm_value key, value; chb_image_get_lua_entry(self->state, &key, &value);) {
        const char *name = name_of_key(self, key);
        const place to = *name ? find_field(self, table->type, table, name) : (place){0};
        if (has_model && value.kind == KIND_SYMBOL && to.is_settled && !has_upvalues(&to)) continue;
        if (to.has_parts || to.static_table)
            store(self, &to, value);
        else if (value.kind && key.kind &&
                 !(key.kind == KIND_INTEGER ? store_item(self, table, length, key.bits, value)
                                            : store_hashed(self, table, key, value)))
            chb_image_leave_out_lua(self->reader, *name ? name : "an item of a table");
    }
    const place metatable = find_field(self, table->type, table, CHB_LUA_METATABLE);
    store(self, &metatable, chb_image_get_lua_content(self->state));
    store_number(self, find_field(self, table->type, table, CHB_LUA_SERIAL), node->serial);
}

/* What the running game has set since, the save does not mention. */
static void clear_unclaimed(const crossing *self, const char *owner) {
    for (uint32_t i = 0; i < self->globals.count; i++) {
        const chb_field *field = self->globals.items[i];
        const char *name = self->claims[i] ? NULL : after(id_of(field), owner), *dot = name;
        while (dot && *dot && *dot != '.') dot++;
        const lua_part part = name && *name != '[' ? chb_image_lua_part(name) : PART_COUNT;
        if (part != PART_COUNT && chb_same_text(dot + 1, typed_part_name(part)))
            clear(self->cx, field->type, self->global_values + field->offset);
    }
}

static void fill_globals(crossing *self, const vm_node *node) {
    for (vm_value key, value; chb_image_get_lua_entry(self->state, &key, &value);) {
        const place to = find_global(self, node->prefix, name_of_key(self, key));
        store(self, &to, value);
    }
    const place metatable = find_global(self, node->prefix, CHB_LUA_METATABLE);
    store(self, &metatable, chb_image_get_lua_content(self->state));
    clear_unclaimed(self, node->prefix);
}

static void store_undeclared(crossing *self, const vm_node *box) {
    const chb_arrival *arrival = box->arrival;
    store_number(self, find_field(self, arrival->type, arrival->content, CHB_LUA_SERIAL), box->serial);
    const vm_value own = chb_image_get_lua_value(self->state);
    if (own.kind != KIND_TABLE) return;
    self->reader->at = own.node->contents;
    for (vm_value key, value; chb_image_get_lua_entry(self->state, &key, &value);) {
        const place to = find_field(self, arrival->type, arrival->content, name_of_key(self, key));
        store(self, &to, value);
    }
}

static bool is_variable(const vm_node *node) {
    return node->kind == GUEST_NODE_CELL && node->is_of_files && node->file;
}

/* Of two that share a name, such as a file's own and one in a closure, neither can be told to be the global. */
static void store_variables(crossing *self) {
    vm_node *const first = self->state->nodes, *const end = first + self->state->node_count;
    for (const vm_node *node = first; node < end; node++)
        if (is_variable(node)) find_global(self, node->file, node->name);
    for (vm_node *node = first; node < end && !self->cx->failed; node++) {
        if (!is_variable(node)) continue;
        const place to = find_global(self, node->file, node->name);
        self->reader->at = node->contents;
        if ((node->is_placed = !to.claims || *to.claims == 2)) store(self, &to, chb_image_get_lua_content(self->state));
    }
}

static bool is_lua_class(const crossing *self, const char *name) {
    for (const image_link *link = chb_image_links(&self->reader->program.types, name); link; link = link->next) {
        const chb_type *type = link->item;
        if (chb_same_text(type->name, name) && type->provider && chb_same_text(type->provider, "lua")) return true;
    }
    return false;
}

static void name_table(crossing *self, vm_node *node, const char *prefix) {
    if (!node->is_placed) node->prefix = prefix, fill_later(self, node);
}

/* The tables that typed Lua knows by name: the globals, those of its classes, and the files' results. */
static void find_named_tables(crossing *self, const vm_node *table, const char *holder) {
    const uint8_t *const outer = self->reader->at;
    self->reader->at = table->contents;
    for (vm_value key, value; chb_image_get_lua_entry(self->state, &key, &value);) {
        const char *name = value.kind == KIND_TABLE ? name_of_key(self, key) : "";
        if (!*name) continue;
        if (chb_same_text(holder, "loaded")) {
            const place to = find_global(self, name, "[result]");
            if (to.has_parts || to.static_table) store(self, &to, value);
        } else if (chb_same_text(name, *holder ? "loaded" : "package")) {
            find_named_tables(self, value.node, name);
        } else if (!*holder && is_lua_class(self, name)) {
            name_table(self, value.node, name);
        }
    }
    self->reader->at = outer;
}

static void store_random(crossing *self) {
    enum { WORDS = 4 };
    const place to = find_global(self, NULL, CHB_LUA_RANDOM);
    if (!to.parts[PART_OBJECT] || self->state->random.bits != WORDS * sizeof(uint64_t)) return;
    chb_array *words = (chb_array *)chb_array_create_sized(self->cx, to.types[PART_OBJECT], WORDS);
    if (words) memcpy(words->items, self->state->random.text, WORDS * sizeof(uint64_t));
    chb_image_store(self->cx, to.types[PART_OBJECT], to.parts[PART_OBJECT], &words);
}

/* A file's table may wait for its holder to give it a model. False if all did. */
static bool fill_round(crossing *self, bool may_wait) {
    vm_node *next = self->to_fill;
    bool has_filled = false;
    self->to_fill = NULL;
    for (vm_node *node; (node = next) && !self->cx->failed;) {
        next = node->next_to_fill;
        if (may_wait && node->made && node->is_of_files && !node->model) {
            fill_later(self, node);
            continue;
        }
        self->reader->at = node->contents;
        (node->made ? fill_table : fill_globals)(self, node);
        has_filled = true;
    }
    return has_filled;
}

static void store_state(crossing *self) {
    vm_node *const first = self->state->nodes, *const end = first + self->state->node_count;
    name_table(self, first, "_G");
    find_named_tables(self, first, "");
    store_variables(self);
    for (const vm_node *node = first; node < end && !self->cx->failed; node++) {
        self->reader->at = node->contents;
        if (node->arrival && node->arrival->object && node->arrival->type->kind == CHB_KIND_CLASS)
            store_undeclared(self, node);
    }
    while (self->to_fill && !self->cx->failed)
        if (!fill_round(self, true)) fill_round(self, false);
    store_number(self, find_global(self, NULL, CHB_LUA_LAST_SERIAL), self->state->serial);
    store_random(self);
    for (const vm_node *node = first; node < end; node++) {
        if (node->is_of_files && node->is_changed && !node->is_placed && node->name)
            chb_image_leave_out_lua(self->reader, node->name);
        chb_release(self->cx, node->made);
    }
}

void chb_image_store_lua_vm(chb_image_reader *reader) {
    for (const vm_state *state = reader->lua_states; state && !reader->cx->failed; state = state->next) {
        crossing self = {state, reader, reader->cx, .directory = chb_image_lua_directory(&reader->program)};
        self.global_values = chb_image_stage_globals(reader, state->module, &self.globals);
        if ((self.claims = IMAGE_NEW(reader, uint8_t, self.globals.count + 1))) store_state(&self);
    }
}
