/* Indexing a value of any kind, with metatables. */
#include "lang/lua/typed/lowering.h"

/* The tables that a lookup has passed. When it comes to another of the same shape, it is a loop. */
typedef struct lookup {
    const struct lookup *earlier;
    const value *table;
    ir_block *start;
    bool *is_loop;
} lookup;

const value *typed_name(lowering *l, const char *name) { return typed_scalar(l, typed_c_text(l, name)); }

const value *typed_metafield(lowering *l, const value *table, const char *name) {
    if (table->type.object) return typed_class_metafield(l, table, name);
    slot *holder = &typed_shape_of(&table->type)->metatable;
    if (holder->type.kinds == MAY(NIL)) return typed_of_kind(l, KIND_NIL);
    const value *metatable = typed_load_from(l, table, holder);
    merge ways = {0};
    EACH_KIND (each, metatable)
        typed_offer(l, &ways, each.kind == KIND_TABLE ? typed_raw_get(l, each.one, typed_name(l, name)) : each.one);
    return typed_merge(l, &ways);
}

const value *typed_rare_metafield(lowering *l, const value *v, const char *name) {
    if (!typed_may_have_metafield(l, v, name)) return typed_of_kind(l, KIND_NIL);
    merge ways = {0};
    ir_block *other = typed_if_kind(l, v, MAY(TABLE));
    typed_offer(l, &ways, typed_metafield(l, typed_narrow(l, v, MAY(TABLE)), name));
    typed_open(l, other);
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge(l, &ways);
}

/* A copy would keep a new table on the heap, so only a loop gets one. */
static lookup start_lookup(lowering *l, const value *table, const lookup *earlier) {
    bool *is_loop = NOTE(l, typed_shape_of(&table->type), "loop", bool);
    return (lookup){earlier, *is_loop ? typed_snapshot(l, table) : table, typed_block(l), is_loop};
}

static bool loops_back(lowering *l, const value *table, const lookup *passed) {
    while (passed && typed_shape_of(&passed->table->type) != typed_shape_of(&table->type)) passed = passed->earlier;
    if (!passed) return false;
    if (*passed->is_loop) typed_assign(l, passed->table, table);
    typed_learn(l, passed->is_loop, true);
    typed_poll(l);
    typed_jump(l, passed->start);
    return true;
}

static void index_table(lowering *l, merge *ways, const value *table, const value *key, const lookup *earlier) {
    if (loops_back(l, table, earlier)) return;
    if (typed_shape_of(&table->type)->metatable.type.kinds == MAY(NIL)) {
        typed_offer(l, ways, typed_raw_get(l, table, key));
        return;
    }
    const lookup here = start_lookup(l, table, earlier);
    typed_open(l, here.start);
    typed_offer_unless_nil(l, ways, typed_raw_get(l, here.table, key));
    if (!l->block) return;
    EACH_KIND (each, typed_metafield(l, here.table, "__index")) {
        if (each.kind == KIND_TABLE)
            index_table(l, ways, each.one, key, &here);
        else if (each.kind == KIND_NIL)
            typed_offer(l, ways, each.one);
        else if (each.kind == KIND_SYMBOL && typed_same(typed_kind_name(each.one), "function"))
            typed_offer(l, ways, typed_call_for_one(l, each.one, typed_two(l, here.table, key)));
        else if (each.kind == KIND_STRING || each.kind >= KIND_INTEGER || each.kind <= KIND_TRUE)
            typed_raise_attempt(l, "index", each.one);
        else
            typed_offer(l, ways, typed_index(l, each.one, key));
    }
}

static const value *refuse_key(lowering *l, const value *one) {
    const symbol *named = typed_only_symbol(one);
    return typed_refuse_case(
        l, one->is_one_of_several,
        "in typed Lua the members of %s must be named in the code; use an if, or a table" USE_THE_VM,
        named ? named->name : typed_type_name(l, &one->type));
}

/* The symbol with no name holds the registry's global variables. */
static const char *qualified(lowering *l, const symbol *outer, const char *name) {
    return *outer->name ? chb_arena_format(l->arena, "%s.%s", outer->name, name) : name;
}

/* Whether typed Lua has all of it, so that a member which it lacks is nil on liblua too, or one of older versions. */
static bool is_complete(const symbol *named) {
    return !typed_same(named->name, "os") && !typed_same(named->name, "io");
}

/* Such as `string.trim`. It has no name until it is set. */
static slot *addition_to(lowering *l, const symbol *library, const char *name) {
    return NOTE(l, library, typed_c_text(l, qualified(l, library, name)).text, slot);
}

static const value *member_of_library(lowering *l, const symbol *library, const char *name) {
    slot *added = addition_to(l, library, name);
    return added->name ? typed_load(l, NULL, added) : typed_get_symbol(l, qualified(l, library, name));
}

static void add_to_library(lowering *l, const symbol *library, const char *name, const value *stored) {
    slot *added = addition_to(l, library, name);
    if (!added->name) {
        *added = (slot){.name = typed_c_text(l, name).text->data, .prefix = library->name, .type.kinds = MAY(NIL)};
        l->whole->has_changed = true;
    }
    typed_store(l, NULL, added, stored);
}

static const value *index_symbol(lowering *l, const value *one, const symbol *named, const value *key) {
    const char *name = typed_constant_text(key);
    if (!named->type && !named->has_members) return typed_raise_attempt(l, "index", one);
    if (!name) return refuse_key(l, one);
    if (typed_same(named->name, "_G")) return typed_read_global(l, name);
    const value *found =
        named->is_of_library ? member_of_library(l, named, name) : typed_get_symbol(l, qualified(l, named, name));
    if (!found && named->type) found = typed_class_member(l, named->type, name, false);
    if (!found && l->node == l->tested && is_complete(named)) found = typed_of_kind(l, KIND_NIL);
    return found ? found : typed_refuse(l, "%s has no '%s' in typed Lua; check the name" USE_THE_VM, named->name, name);
}

static const value *index_string(lowering *l, const value *key) {
    const char *name = typed_constant_text(key);
    if (!name && (key->type.kinds & MAY(STRING))) {
        ir_block *other = typed_if_kind(l, key, MAY(STRING));
        typed_raise(l, "in typed Lua a string's methods must be named in the code" USE_THE_VM);
        typed_open(l, other);
    }
    const value *found = name ? member_of_library(l, typed_add_symbol(l->whole, "string"), name) : NULL;
    return found ? found : typed_of_kind(l, KIND_NIL);
}

/* A fraction gives 0, which is outside every array. */
static ir_operand position_of(lowering *l, const value *key) {
    merge ways = {0};
    EACH_KIND (each, typed_normalised_key(l, typed_expect(l, key, MAY_NUMBER, "bad index", "number")))
        typed_offer(l, &ways, each.kind == KIND_INTEGER ? each.one : typed_scalar(l, typed_whole(0)));
    const value *position = typed_merge(l, &ways);
    return typed_part_as(l, position, &position->type, PART_INTEGER);
}

static const value *index_registry(lowering *l, const value *one, const value *key) {
    const char *name = typed_constant_text(key);
    if (one->type.object == &chb_dictionary_type) return typed_dictionary_get(l, one, key);
    if (name) return typed_get_member(l, one, name);
    if (typed_is_array(one)) return typed_list_get(l, one, position_of(l, key));
    const values operands = typed_two(l, one, key);
    const chb_function *found = typed_choose(typed_methods_named(l, typed_registry_type(one), "opIndex", ""), operands);
    if (found) return typed_at(l, typed_call_function(l, found, operands, true), 0);
    return typed_has_lua_members(l, one) ? typed_get_computed(l, one, key) : refuse_key(l, one);
}

const value *typed_index(lowering *l, const value *holder, const value *key) {
    if (!key->type.kinds) return key;
    merge ways = {0};
    EACH_KIND (each, holder) {
        EACH_SYMBOL (named, each.one) typed_offer(l, &ways, index_symbol(l, named.one, named.symbol, key));
        if (each.kind == KIND_TABLE)
            index_table(l, &ways, each.one, key, NULL);
        else if (each.kind == KIND_STRING)
            typed_offer(l, &ways, index_string(l, key));
        else if (each.kind == KIND_OBJECT || each.kind == KIND_VALUE)
            typed_offer(l, &ways, index_registry(l, each.one, key));
        else
            typed_raise_attempt(l, "index", each.one);
        if (l->block) typed_offer(l, &ways, typed_never(l));
    }
    return typed_merge(l, &ways);
}

static void set_in_symbol(lowering *l, const value *one, const symbol *named, const char *name, const value *stored) {
    if (!named->type && !named->has_members)
        typed_raise_attempt(l, "index", one);
    else if (!name)
        refuse_key(l, one);
    else if (named->type && lua_class_of(l->whole->program, named->type))
        typed_set_class_member(l, named->type, name, stored);
    else if (typed_same(named->name, "_G"))
        typed_write_global(l, name, stored);
    else if (named->is_of_library && !chb_map_get_text(&l->whole->symbols, qualified(l, named, name)))
        add_to_library(l, named, name, stored);
    else if (!typed_set_symbol(l, qualified(l, named, name), stored))
        typed_refuse(l, "typed Lua cannot change %s; keep '%s' in a module of your own" USE_THE_VM, named->name, name);
}

static void set_in_registry(lowering *l, const value *one, const value *key, const value *stored) {
    const char *name = typed_constant_text(key);
    typed_require_changeable(l, one);
    if (one->type.object == &chb_dictionary_type)
        typed_dictionary_set(l, one, key, stored);
    else if (name)
        typed_set_member(l, one, name, stored);
    else if (typed_is_array(one))
        typed_list_set(l, one, position_of(l, key), stored);
    else if (typed_has_lua_members(l, one))
        typed_set_computed(l, one, key, stored);
    else
        refuse_key(l, one);
}

static void set_in_table(lowering *l, const value *table, const value *key, const value *stored,
                         const lookup *earlier) {
    if (loops_back(l, table, earlier)) return;
    if (!typed_may_have_metafield(l, table, "__newindex")) {
        typed_raw_set(l, table, key, stored);
        return;
    }
    const lookup here = start_lookup(l, table, earlier);
    ir_block *done = typed_block(l);
    typed_open(l, here.start);
    ir_block *is_plain = typed_if_kind(l, typed_raw_get(l, here.table, key), MAY(NIL));
    EACH_KIND (each, typed_metafield(l, here.table, "__newindex")) {
        if (each.kind == KIND_TABLE)
            set_in_table(l, each.one, key, stored, &here);
        else if (each.kind == KIND_SYMBOL && typed_same(typed_kind_name(each.one), "function"))
            typed_call(l, each.one, typed_prepend(l, here.table, typed_two(l, key, stored)), 0);
        else if (each.kind != KIND_NIL)
            typed_set_index(l, each.one, key, stored);
        typed_jump(l, each.kind == KIND_NIL ? is_plain : done);
    }
    typed_open(l, is_plain);
    if (l->block) typed_raw_set(l, here.table, key, stored);
    typed_open(l, done);
}

void typed_set_index(lowering *l, const value *holder, const value *key, const value *stored) {
    if (!key->type.kinds) return;
    ir_block *done = typed_block(l);
    EACH_KIND (each, holder) {
        EACH_SYMBOL (named, each.one) {
            set_in_symbol(l, named.one, named.symbol, typed_constant_text(key), stored);
            typed_jump(l, done);
        }
        if (each.kind == KIND_TABLE)
            set_in_table(l, each.one, key, stored, NULL);
        else if (each.kind == KIND_OBJECT || each.kind == KIND_VALUE)
            set_in_registry(l, each.one, key, stored);
        else
            typed_raise_attempt(l, "index", each.one);
        typed_jump(l, done);
    }
    typed_open(l, done);
}
