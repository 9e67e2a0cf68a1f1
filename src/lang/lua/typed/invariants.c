/* A list that a loop indexes, such as `self.cells[y]`, is found once before the loop if nothing in the loop can make it
 * another. Shapes tell that, where a C compiler would take any store for a change. Only the last round does so, from
 * what the others have noted, so no type depends on it. */
#include "lang/lua/typed/lowering.h"

enum { MOST_LISTS = 12, MOST_INVARIANTS = 24, CHANGE_BITS = 63, DEEPEST_CLASS = 8 };

typedef struct loop_facts {
    const lua_node *node;
    uint64_t changes;
    const lua_node *lists[MOST_LISTS];
    uint32_t list_count;
} loop_facts;

void typed_note_write(lowering *l, slot *holder) {
    const inferred *held = holder->entries ? &holder->entries->values.type : &holder->type;
    if (!held->table || l->is_constructing) return;
    if (!holder->change_bit) holder->change_bit = (uint64_t)1 << l->whole->written_count++ % CHANGE_BITS;
    l->changes |= holder->change_bit;
}

static bool are_same(const lua_node *a, const lua_node *b) {
    if (a->kind != b->kind) return false;
    switch (a->kind) {
    case LUA_NODE_INTEGER: return a->integer == b->integer;
    case LUA_NODE_STRING: return a->text.size == b->text.size && !memcmp(a->text.data, b->text.data, a->text.size);
    case LUA_NODE_NAME: return a->variable == b->variable && typed_same(a->text.data, b->text.data);
    case LUA_NODE_INDEX:
    case LUA_NODE_BINARY:
        return a->operation == b->operation && are_same(a->left, b->left) && are_same(a->right, b->right);
    default: return false;
    }
}

void typed_note_indexing(lowering *l, const lua_node *index) {
    loop_facts *loop = l->loop;
    if (!loop || l->whole->is_final || index->right->kind == LUA_NODE_STRING) return;
    if (loop->list_count == MOST_LISTS || !are_same(index->left, index->left)) return;
    for (uint32_t i = 0; i < loop->list_count; i++)
        if (are_same(loop->lists[i], index->left)) return;
    loop->lists[loop->list_count++] = index->left;
}

const value *typed_invariant(const lowering *l, const lua_node *node) {
    FOR_EACH (i, l->invariants)
        if (are_same(l->invariants.items[i]->source, node)) return l->invariants.items[i];
    return NULL;
}

static bool assigns(const lua_node *node, const lua_variable *variable) {
    if (!node || node->kind < LUA_NODE_BLOCK) return false;
    bool is_so = assigns(node->body, variable) || assigns(node->right, variable);
    FOR_EACH (i, node->targets)
        is_so |= node->targets.items[i]->kind == LUA_NODE_NAME && node->targets.items[i]->variable == variable;
    FOR_EACH (i, node->values) is_so = is_so || assigns(node->values.items[i], variable);
    return is_so;
}

static bool stays(const lowering *l, const slot *holder) { return !(holder->change_bit & l->loop->changes); }
static bool is_only(const value *v, uint32_t kind) { return v && (v->type.kinds & ~MAY(NIL)) == kind; }

/* Each of these is null unless the value stays the same all through the loop. None runs any script or raises an error
 * of Lua's: the loop still does that. */

static const value *read_name(lowering *l, const lua_node *node) {
    const lua_variable *variable = node->variable;
    const lua_node *loop = l->loop->node;
    if (!variable) {
        slot *global = l->closure->is_library ? NULL : chb_map_get_text(&l->whole->globals, node->text.data);
        return global && global->type.table && stays(l, global) ? typed_read_global(l, node->text.data) : NULL;
    }
    if (variable->line > loop->line || (variable->line == loop->line && variable->column >= loop->column)) return NULL;
    const slot *holder = &typed_local(l, variable)->slot;
    if (variable->is_assigned && variable->is_captured && !(holder->type.table && stays(l, holder))) return NULL;
    return variable->is_assigned && assigns(loop, variable) ? NULL : typed_read_variable(l, variable);
}

/* Of an operand that is nil the result is never used, since the loop raises its error first. */
static const value *read_key(lowering *l, const lua_node *node) {
    if (node->kind == LUA_NODE_INTEGER) return typed_scalar(l, typed_whole(node->integer));
    const value *key = node->kind == LUA_NODE_NAME && node->variable ? read_name(l, node) : NULL;
    if (node->kind != LUA_NODE_BINARY) return is_only(key, MAY(INTEGER)) ? key : NULL;
    const value *a = read_key(l, node->left), *b = read_key(l, node->right);
    if (!a || !b || (node->operation != LUA_OPERATION_ADD && node->operation != LUA_OPERATION_SUBTRACT)) return NULL;
    return typed_operate(l, node->operation, typed_narrow(l, a, MAY(INTEGER)), typed_narrow(l, b, MAY(INTEGER)));
}

/* Whether `__index` may lead to a value for the name, or with none, for an integer. */
static bool may_inherit(lowering *l, const shape *table, const char *name) {
    for (uint32_t depth = 0; depth < DEEPEST_CLASS; depth++) {
        if (!table->metatable.type.table) return false;
        shape *metatable = typed_shape_of(&table->metatable.type);
        const slot *index = typed_field_slot(l, metatable, "__index", false);
        if (metatable->is_map || (!index && metatable->by_kind[KIND_STRING])) return true;
        if (!index || (index->type.kinds & ~MAY(NIL)) != MAY(TABLE)) return index;
        shape *class = typed_shape_of(&index->type);
        if (class->by_kind[name ? KIND_STRING : KIND_INTEGER] || (name && typed_field_slot(l, class, name, false)))
            return true;
        if (class == table) return false;
        table = class;
    }
    return true;
}

/* The slot that the key is in, unless a metamethod may have a say. */
static slot *slot_of(lowering *l, const value *holder, const value *key) {
    const char *name = typed_constant_text(key);
    if (is_only(holder, MAY(OBJECT))) return name ? typed_plain_member(l, holder, name) : NULL;
    if (!is_only(holder, MAY(TABLE))) return NULL;
    shape *table = typed_shape_of(&holder->type);
    hashed *list = is_only(key, MAY(INTEGER)) ? table->by_kind[KIND_INTEGER] : NULL;
    slot *found = list ? &list->map : name && !table->is_map ? typed_field_slot(l, table, name, false) : NULL;
    return found && found->type.kinds & MAY(NIL) && may_inherit(l, table, name) ? NULL : found;
}

/* Variables for its columns, if it is a list, which are null for now. */
static columns *make_room(lowering *l, const inferred *type) {
    const hashed *list = type->table ? typed_shape_of(type)->by_kind[KIND_INTEGER] : NULL;
    if (!list) return NULL;
    columns *room = NEW(l->arena, columns);
    for (lua_part part = 0; part < PART_COUNT; part++) {
        if (!typed_has_column(&list->values.type, part)) continue;
        const chb_type *array = typed_array_of(l, typed_part_type(l, &list->values.type, part));
        room->arrays[part] = typed_copy(l, array, ir_zero(array));
    }
    return room;
}

/* A table keeps its columns for as long as it lives. */
static void find_columns(lowering *l, columns *room, const value *table) {
    if (!room) return;
    ir_block *is_nil = typed_if_kind(l, table, MAY(TABLE));
    const columns found = typed_list_columns(l, typed_narrow(l, table, MAY(TABLE)));
    for (lua_part part = 0; part < PART_COUNT; part++)
        if (found.arrays[part].kind) typed_set(l, room->arrays[part], found.arrays[part]);
    room->type = found.type, room->first = found.first;
    typed_open(l, is_nil);
}

static const value *hoist(lowering *l, const lua_node *node);

static value *hoist_entry(lowering *l, const lua_node *node) {
    const value *key =
        node->right->kind == LUA_NODE_STRING ? typed_expression(l, node->right) : read_key(l, node->right);
    const value *holder = key ? hoist(l, node->left) : NULL;
    slot *place = holder ? slot_of(l, holder, key) : NULL;
    if (!place || !stays(l, place)) return NULL;
    inferred type = place->entries ? place->entries->values.type : place->type;
    if ((type.kinds & ~MAY(NIL)) != MAY(TABLE) || typed_shape_of(&type)->is_static) return NULL;
    type.kinds |= place->entries ? MAY(NIL) : 0;
    value *found = typed_variables(l, type, NULL);
    typed_assign(l, found, typed_of_kind(l, KIND_NIL));
    columns *room = make_room(l, &type);
    ir_block *is_nil = typed_if_kind(l, holder, ~MAY(NIL));
    const value *one = typed_narrow(l, holder, ~MAY(NIL));
    const value *entry = holder->type.table ? typed_raw_get(l, one, key) : typed_index(l, one, key);
    typed_assign(l, found, entry);
    find_columns(l, room, entry);
    typed_open(l, is_nil);
    found->columns = room;
    return found;
}

static value *hoist_name(lowering *l, const lua_node *node) {
    const value *read = read_name(l, node);
    if (!is_only(read, MAY(TABLE)) && !is_only(read, MAY(OBJECT))) return NULL;
    value *found = chb_arena_copy(l->arena, read, sizeof *read);
    columns *room = make_room(l, &read->type);
    find_columns(l, room, read);
    found->columns = room;
    return found;
}

static const value *hoist(lowering *l, const lua_node *node) {
    const value *known = typed_invariant(l, node);
    if (known || l->invariants.count >= MOST_INVARIANTS) return known;
    value *found = node->kind == LUA_NODE_INDEX  ? hoist_entry(l, node)
                   : node->kind == LUA_NODE_NAME ? hoist_name(l, node)
                                                 : NULL;
    if (!found) return NULL;
    found->source = node;
    APPEND(l->arena, l->invariants, found);
    return found;
}

void typed_loop_with_invariants(lowering *l, const lua_node *node) {
    loop_facts *const outer = l->loop, *loop = l->loop = NOTE(l, node, "facts", loop_facts);
    const uint64_t earlier_changes = l->changes;
    const uint32_t outer_count = l->invariants.count;
    loop->node = node;
    if (l->whole->is_final && !l->whole->module->is_marked && loop->changes != ANY_CHANGE)
        for (uint32_t i = 0; i < loop->list_count; i++) hoist(l, loop->lists[i]);
    l->changes = 0;
    typed_loop(l, node);
    loop->changes |= l->changes;
    l->changes |= earlier_changes;
    l->invariants.count = outer_count;
    l->loop = outer;
}
