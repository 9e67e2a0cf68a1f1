/* The classes that the compiler makes, and slots as fields and globals. */
#include "lang/lua/typed/lowering.h"

#include <cherub/state_part.h>

typedef LIST(chb_field) field_list;

const char *typed_unique_name(inference *whole, const char *name) {
    uint32_t *count = chb_map_get_text(&whole->names, name);
    if (!count) chb_map_set_text(whole->arena, &whole->names, name, count = NEW(whole->arena, uint32_t));
    if (++*count == 1) return chb_arena_format(whole->module->arena, "%s", name);
    return typed_unique_name(whole, chb_arena_format(whole->arena, "%s %u", name, *count));
}

/* A reload finds it again by its name, which therefore has no line number. */
chb_type *typed_declare_class(lowering *l, const char *what, const char *whose) {
    chb_arena *arena = l->whole->module->arena;
    const char *name = typed_unique_name(l->whole, chb_arena_format(l->arena, "%s of %s", what, whose));
    const chb_metadata metadata = {.id = name, .location = {l->site->file, l->node ? l->node->line : 1, 1}};
    chb_type *class = NEW(arena, chb_type);
    *class = (chb_type){.kind = CHB_KIND_CLASS,
                        .flags = CHB_TYPE_FINAL,
                        .name = name,
                        .provider = "lua",
                        .metadata = chb_arena_copy(arena, &metadata, sizeof metadata)};
    return class;
}

chb_type *typed_declare_class_of(lowering *l, const char *what, const closure *whose) {
    chb_type *class = typed_declare_class(l, what, whose->names.key);
    if (whose->names.key != whose->title)
        class->name = typed_unique_name(l->whole, chb_arena_format(l->arena, "%s of %s", what, whose->title));
    return class;
}

static bool begins_definition(lowering *l, chb_type *class) {
    if (!l->whole->is_final || class->size) return false;
    class->size = sizeof(chb_object);
    APPEND(l->whole->module->arena, l->whole->module->types, class);
    return true;
}

static chb_field make_field(lowering *l, const char *name, const chb_type *type) {
    return (chb_field){.name = chb_arena_format(l->whole->module->arena, "%s", name),
                       .type = type,
                       .flags = CHB_PRIVATE | (chb_type_is_object(type) ? CHB_HANDLE : 0)};
}

static const chb_attribute column_attribute = {.name = CHB_COLUMN_ATTRIBUTE};

static const char *column_name(lowering *l, lua_part part) {
    return chb_arena_format(l->whole->module->arena, "[%s]", typed_part_name(part));
}

/* By this, a value is found again after an edit has changed the kinds that its slot holds. */
static const chb_metadata *describe_part(lowering *l, const char *name, lua_part part, bool is_column) {
    static const lua_kind kinds[PART_COUNT] = {KIND_NIL,    KIND_INTEGER, KIND_FLOAT,  KIND_STRING, KIND_TABLE,
                                               KIND_SYMBOL, KIND_SYMBOL,  KIND_OBJECT, KIND_VALUE};
    chb_arena *arena = l->whole->module->arena;
    const lua_kind converted = part == PART_INTEGER ? KIND_FLOAT : part == PART_FLOAT ? KIND_INTEGER : kinds[part];
    /* A function may have no upvalues, so its code alone sets a new tag. */
    const char *tag = part == PART_ENVIRONMENT ? "" : chb_arena_format(arena, "%s.tag", name);
    const chb_argument arguments[] = {{.kind = CHB_ARGUMENT_STRING, .text = tag},
                                      {.kind = CHB_ARGUMENT_INTEGER, .text = "", .integer = kinds[part]},
                                      {.kind = CHB_ARGUMENT_INTEGER, .text = "", .integer = converted}};
    LIST(chb_attribute) attributes = {0};
    if (part != PART_TAG)
        APPEND(arena, attributes,
               (chb_attribute){CHB_VARIANT_ATTRIBUTE, chb_arena_copy(arena, arguments, sizeof arguments),
                               CHB_COUNT(arguments)});
    if (is_column) APPEND(arena, attributes, column_attribute);
    if (is_column && converted != kinds[part]) {
        const chb_argument other = {.kind = CHB_ARGUMENT_STRING,
                                    .text = column_name(l, part == PART_FLOAT ? PART_INTEGER : PART_FLOAT)};
        APPEND(arena, attributes, (chb_attribute){"FormerName", chb_arena_copy(arena, &other, sizeof other), 1});
    }
    const chb_metadata metadata = {.id = chb_arena_format(arena, "%s.%s", name, typed_part_name(part)),
                                   .attributes = attributes.items,
                                   .attribute_count = attributes.count};
    return chb_arena_copy(arena, &metadata, sizeof metadata);
}

/* Even the only function of a place is stored by its code, since an edit may add a second. */
static bool is_stored(const inferred *type, lua_part part) {
    return part == PART_CODE ? type->symbols.count > 0 : typed_has_part(type, part);
}

#define EACH_STORED_PART(part, of)                     \
    for (lua_part part = 0; part < PART_COUNT; part++) \
        if (is_stored(of, part))

/* The last part has the plain name, unless a debugger could take it for a tag. */
static chb_field field_for(lowering *l, const char *name, const inferred *type, lua_part part, bool is_column,
                           bool has_code) {
    bool is_last = part > PART_CODE || !has_code;
    EACH_PART (later, type) is_last &= later <= part;
    const chb_metadata *metadata = describe_part(l, name, part, is_column);
    const chb_type *held = typed_part_type(l, type, part);
    chb_field field = is_column ? make_field(l, column_name(l, part), typed_array_of(l, held))
                                : make_field(l, is_last ? name : metadata->id, held);
    field.metadata = metadata;
    return field;
}

/* The registry's objects and entities belong to the game, whoever made them. */
static bool holds_only_lua(const inferred *type) {
    const family *kin = type->family ? typed_family_of(type) : NULL;
    return !type->object && !type->values.count && (!kin || (!kin->is_boxed && !typed_same(kin->type->name, "Entity")));
}

static bool is_settled(const slot *holder) {
    const hashed *entries = holder->entries;
    return !holder->is_set_late &&
           (entries ? holds_only_lua(&entries->keys.type) && holds_only_lua(&entries->values.type)
                    : holds_only_lua(&holder->type));
}

static const chb_metadata *with_attribute(lowering *l, const chb_metadata *metadata, chb_attribute added) {
    chb_arena *arena = l->whole->module->arena;
    chb_metadata grown = metadata ? *metadata : (chb_metadata){0};
    LIST(chb_attribute) attributes = {0};
    for (uint32_t i = 0; i < grown.attribute_count; i++) APPEND(arena, attributes, grown.attributes[i]);
    APPEND(arena, attributes, added);
    grown.attributes = attributes.items;
    grown.attribute_count = attributes.count;
    return chb_arena_copy(arena, &grown, sizeof grown);
}

static void mark_if_settled(lowering *l, chb_field *field, const slot *holder) {
    if (is_settled(holder))
        field->metadata = with_attribute(l, field->metadata, (chb_attribute){.name = CHB_SETTLED_ATTRIBUTE});
}

/* On the VM, the files make such tables and functions again. */
static void list_if_settled(lowering *l, const char *owner, const char *name, const slot *holder) {
    if (is_settled(holder) && (holder->type.table || holder->type.symbols.count))
        typed_add_to_directory(l, owner, '=', name, "");
}

static void add_field(lowering *l, field_list *fields, chb_field field) {
    APPEND(l->whole->module->arena, *fields, field);
}

static void end_definition(lowering *l, chb_type *class, field_list fields, slot *const *slots, uint32_t count) {
    uint32_t next = fields.count;
    for (uint32_t i = 0; i < count; i++)
        EACH_STORED_PART (part, &slots[i]->type)
            add_field(
                l, &fields,
                field_for(l, slots[i]->name, &slots[i]->type, part, false, is_stored(&slots[i]->type, PART_CODE)));
    for (uint32_t i = 0; i < count; i++)
        EACH_STORED_PART (part, &slots[i]->type) {
            mark_if_settled(l, &fields.items[next], slots[i]);
            slots[i]->fields[part] = &fields.items[next++];
        }
    FOR_EACH (i, fields) fields.items[i].owner = class;
    class->fields = fields.items;
    class->field_count = fields.count;
    ir_lay_out_class(class);
}

const chb_type *typed_define_class(lowering *l, chb_type *class, slot *const *slots, uint32_t count) {
    if (begins_definition(l, class)) end_definition(l, class, (field_list){0}, slots, count);
    return class;
}

bool typed_has_column(const inferred *type, lua_part part) {
    if (part != PART_TAG) return is_stored(type, part);
    EACH_STORED_PART (other, type) return other == PART_TAG;
    return true;
}

static void add_columns(lowering *l, field_list *fields, const inferred *type) {
    for (lua_part part = 0; part < PART_COUNT; part++)
        if (typed_has_column(type, part)) add_field(l, fields, field_for(l, CHB_LUA_ITEMS, type, part, true, false));
}

static const chb_type *map_class(lowering *l, hashed *entries) {
    if (!begins_definition(l, entries->class)) return entries->class;
    field_list fields = {0};
    add_field(l, &fields, make_field(l, "index", typed_array_of(l, &chb_uint32_type)));
    add_field(l, &fields, make_field(l, "keys", typed_array_of(l, typed_key_type(l, entries))));
    add_field(l, &fields, make_field(l, "present", typed_array_of(l, &chb_uint8_type)));
    static const chb_metadata of_column = {.id = "present", .attributes = &column_attribute, .attribute_count = 1};
    fields.items[CHB_LUA_MAP_PRESENT].metadata = &of_column;
    add_columns(l, &fields, &entries->values.type);
    typed_list_static(l, entries->class, &entries->values, CHB_LUA_ITEMS);
    end_definition(l, entries->class, fields, NULL, 0);
    return entries->class;
}

static const char *rough_name_of(lowering *l, const shape *table, lua_kind kind) {
    if (kind == KIND_COUNT) return table->rough_name;
    return chb_arena_format(l->whole->module->arena, "entries %d of %s", (int)kind, table->rough_name);
}

/* An edit may remove the constructor that gave the class its id, or let other tables meet these. `kind` is that of the
 * entries, or KIND_COUNT for the table itself. */
static void give_names(lowering *l, chb_type *class, const shape *table, lua_kind kind) {
    LIST(chb_argument) names = {0};
    LIST(const shape *) found = {0};
    APPEND(l->arena, found, table);
    for (uint32_t i = 0; i < found.count; i++)
        FOR_EACH (at, found.items[i]->absorbed) {
            const shape *other = found.items[i]->absorbed.items[at];
            APPEND(l->arena, found, other);
            APPEND(l->whole->module->arena, names,
                   (chb_argument){.kind = CHB_ARGUMENT_STRING, .text = rough_name_of(l, other, kind)});
        }
    class->name = rough_name_of(l, table, kind);
    if (names.count)
        class->metadata = with_attribute(l, class->metadata, (chb_attribute){"FormerName", names.items, names.count});
}

const chb_type *typed_shape_class(lowering *l, shape *table) {
    if (!begins_definition(l, table->class)) return table->class;
    give_names(l, table->class, table, KIND_COUNT);
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++)
        if (table->by_kind[kind]) give_names(l, table->by_kind[kind]->class, table, kind);
    field_list fields = {0};
    slot_list slots = {0};
    hashed *list = table->by_kind[KIND_INTEGER];
    if (list) {
        add_field(l, &fields, make_field(l, CHB_LUA_SPARSE, map_class(l, list)));
        add_columns(l, &fields, &list->values.type);
        typed_list_static(l, table->class, &list->values, CHB_LUA_ITEMS);
        if (list->is_sparse) typed_add_to_directory(l, table->class->name, ':', CHB_LUA_SPARSE, "");
        FOR_EACH (i, fields) mark_if_settled(l, &fields.items[i], &list->map);
    }
    for (lua_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!table->by_kind[kind] || kind == KIND_INTEGER) continue;
        map_class(l, table->by_kind[kind]);
        APPEND(l->arena, slots, &table->by_kind[kind]->map);
    }
    APPEND(l->arena, slots, &table->metatable);
    for (uint32_t i = 0; i < table->fields.count && !table->is_map; i++)
        APPEND(l->arena, slots, table->fields.items[i]);
    if (table->is_numbered) APPEND(l->arena, slots, &table->serial);
    end_definition(l, table->class, fields, slots.items, slots.count);
    FOR_EACH (i, slots) list_if_settled(l, table->class->name, slots.items[i]->name, slots.items[i]);
    if (list) list->map.fields[PART_OBJECT] = table->class->fields;
    return table->class;
}

const chb_type *typed_box_class(lowering *l, const family *boxed) {
    const bool has_origin = boxed->origins.count;
    chb_type **box = NOTE(l, boxed->type, has_origin ? "box with origin" : "box", chb_type *);
    if (!*box) *box = typed_declare_class(l, boxed->type->name, has_origin ? "a member" : "Lua");
    if (!begins_definition(l, *box)) return *box;
    field_list fields = {0};
    add_field(l, &fields, make_field(l, "value", boxed->type));
    if (has_origin) add_field(l, &fields, make_field(l, "holder", &chb_object_type));
    if (has_origin) add_field(l, &fields, make_field(l, "member", &chb_int32_type));
    end_definition(l, *box, fields, NULL, 0);
    return *box;
}

static const chb_type *find_array(const ir_module *module, const chb_type *element, uint32_t flags) {
    const bool is_the_compilers =
        element->kind == CHB_KIND_CLASS && (element->flags & CHB_TYPE_FINAL) && !element->create;
    for (uint32_t i = 0; i < module->types.count && !is_the_compilers; i++) {
        const chb_type *type = module->types.items[i];
        if (type->kind == CHB_KIND_ARRAY && type->element == element && type->element_flags == flags) return type;
    }
    return NULL;
}

const chb_type *typed_array_of(lowering *l, const chb_type *element) {
    ir_module *module = l->whole->module;
    const uint32_t flags = chb_type_is_object(element) ? CHB_HANDLE : 0;
    const chb_type **known = NOTE(l, element, l->whole->is_final ? "array" : "trial array", const chb_type *);
    if (*known || (*known = find_array(module, element, flags))) return *known;
    chb_type *array = NEW(module->arena, chb_type);
    *array = (chb_type){.kind = CHB_KIND_ARRAY,
                        .size = chb_array_type.size,
                        .alignment = chb_array_type.alignment,
                        .name = chb_arena_format(module->arena, "array<%s%s>", element->name, flags ? "@" : ""),
                        .c_name = chb_array_type.c_name,
                        .instance_of = &chb_array_type,
                        .element = element,
                        .element_flags = flags,
                        .element_size = chb_type_stored_size(element),
                        .element_kind = element->kind};
    if (l->whole->is_final) APPEND(module->arena, module->types, array);
    return *known = array;
}

const chb_field *typed_field_at(const chb_type *class, uint32_t index, const chb_type *type, lowering *l) {
    if (index < class->field_count) return &class->fields[index];
    return chb_arena_copy(l->arena, &(chb_field){.type = type}, sizeof(chb_field));
}

void typed_note_change(lowering *l, slot *holder) {
    typed_note_write(l, holder);
    holder->is_set_late |= l->closure->runs_late && !l->is_constructing;
}

void typed_note_play(lowering *l, const value *v) {
    if (v->type.table && l->closure->runs_late) {
        typed_learn(l, &typed_shape_of(&v->type)->is_in_play, true);
        /* An edit may let it meet other tables, and what the game did with it must then be found in an object. */
        typed_learn(l, &typed_shape_of(&v->type)->is_static, false);
    }
    FOR_EACH (i, v->type.symbols) {
        closure *held = v->type.symbols.items[i]->closure;
        if (held && l->closure->runs_late) typed_learn(l, &held->is_in_play, true);
    }
}

void typed_note_keeping(lowering *l, const value *v) {
    typed_note_play(l, v);
    if (v->type.table && l->closure->runs_late) typed_shape_of(&v->type)->is_held = true;
}

static bool is_data(lowering *l, const inferred *type, chb_map *seen);

static bool is_table_of_data(lowering *l, const shape *table, chb_map *seen) {
    if (chb_map_get_pointer(seen, table)) return true;
    chb_map_set_pointer(l->arena, seen, table, table);
    bool is_so = !table->is_in_play && is_data(l, &table->metatable.type, seen);
    FOR_EACH (i, table->fields) is_so = is_so && is_data(l, &table->fields.items[i]->type, seen);
    for (lua_kind kind = 0; kind < KIND_COUNT && is_so; kind++) {
        const hashed *entries = table->by_kind[kind];
        is_so = !entries || (is_data(l, &entries->keys.type, seen) && is_data(l, &entries->values.type, seen));
    }
    return is_so;
}

static bool is_closure_of_data(lowering *l, const closure *function, chb_map *seen) {
    if (!function || !function->has_environment || chb_map_get_pointer(seen, function)) return true;
    chb_map_set_pointer(l->arena, seen, function, function);
    bool is_so = !function->is_in_play;
    FOR_EACH (i, function->captures) {
        const capture *captured = function->captures.items[i];
        is_so = is_so && !captured->local->box && is_data(l, &captured->slot.type, seen);
    }
    return is_so;
}

/* Whether the game can have changed no part of such a value, and holds none. */
static bool is_data(lowering *l, const inferred *type, chb_map *seen) {
    FOR_EACH (i, type->symbols)
        if (!is_closure_of_data(l, type->symbols.items[i]->closure, seen)) return false;
    EACH_PART (part, type) {
        if (part == PART_ENVIRONMENT || !chb_type_is_object(typed_part_type(l, type, part))) continue;
        if (part != PART_TABLE || !is_table_of_data(l, typed_shape_of(type), seen)) return false;
    }
    return true;
}

/* A reload gives a new value to a global that only its file sets, unless that would part an object from those who hold
 * it. */
static bool is_constant(lowering *l, const slot *holder) {
    return !holder->is_set_late && is_data(l, &holder->type, &(chb_map){0});
}

/* No reload carries a constant over, so that needs no code for its only function. */
static bool keeps_code(lowering *l, const ir_operand *root, const slot *holder) {
    if (holder->type.symbols.count != 1) return holder->type.symbols.count > 1;
    if (root) return root->kind; /* a closure may need no upvalues */
    return holder->is_set_late || (l->whole->is_final && !is_constant(l, holder));
}

static ir_operand place_of(lowering *l, const ir_operand *root, slot *holder, lua_part part) {
    inference *whole = l->whole;
    if (!whole->is_final) return ir_constant(IR_GLOBAL, typed_part_type(l, &holder->type, part));
    if (!holder->fields[part]) {
        chb_field *added = NEW(whole->module->arena, chb_field);
        const char *name =
            !root && holder->prefix ? chb_arena_format(l->arena, "%s.%s", holder->prefix, holder->name) : holder->name;
        *added = field_for(l, name, &holder->type, part, false, keeps_code(l, root, holder));
        added->owner = holder->owner;
        if (!root && is_constant(l, holder)) added->flags |= CHB_READ_ONLY;
        if (!root && !(added->flags & CHB_READ_ONLY)) mark_if_settled(l, added, holder);
        if (!root && part == PART_TABLE) list_if_settled(l, "", name, holder);
        APPEND(whole->arena, whole->added_fields, holder->fields[part] = added);
    }
    return root ? typed_member(l, *root, holder->fields[part])
                : ir_field_of(l->arena, ir_constant(IR_GLOBAL, NULL), holder->fields[part]);
}

const value *typed_load(lowering *l, const ir_operand *root, slot *holder) {
    value *loaded = typed_variables(l, holder->type, NULL);
    EACH_PART (part, &holder->type) typed_set(l, loaded->parts[part], place_of(l, root, holder, part));
    return loaded;
}

void typed_store(lowering *l, const ir_operand *root, slot *holder, const value *stored) {
    typed_widen(l, holder, &stored->type);
    /* A boolean is always stored, so that it outlasts an edit that lets it change. */
    if (stored->type.kinds & MAY_BOOLEAN && root && holder->prefix)
        typed_widen(l, holder, &(inferred){.kinds = MAY_BOOLEAN});
    /* Running a file keeps its result, which is no part of the game. */
    const bool is_late = l->closure->runs_late && !holder->is_result;
    typed_list_static(l, !root ? NULL : holder->owner ? holder->owner : root->type, holder, holder->name);
    (is_late ? typed_note_change : typed_note_write)(l, holder);
    if (is_late) typed_note_keeping(l, stored);
    EACH_STORED_PART (part, &holder->type)
        if (part != PART_CODE || keeps_code(l, root, holder))
            typed_set(l, place_of(l, root, holder, part), typed_part_as(l, stored, &holder->type, part));
}
