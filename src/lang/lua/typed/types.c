/* Types: how they widen, and which parts their values have. */
#include "lang/lua/typed/lowering.h"

void *typed_note(inference *whole, const void *subject, const void *aspect, size_t size) {
    const void *key[] = {subject, aspect};
    void *note = chb_map_get(&whole->notes, key, sizeof key);
    if (!note) chb_map_set(whole->arena, &whole->notes, key, sizeof key, note = chb_arena_allocate(whole->arena, size));
    return note;
}

void typed_learn(lowering *l, bool *fact, bool truth) {
    l->whole->has_changed |= *fact != truth;
    *fact = truth;
}

shape *typed_shape_of(const inferred *type) {
    shape *table = type->table;
    for (; table->merged_into; table = table->merged_into)
        if (table->merged_into->merged_into) table->merged_into = table->merged_into->merged_into;
    return table;
}

family *typed_family_of(const inferred *type) {
    family *found = type->family;
    for (; found->merged_into; found = found->merged_into)
        if (found->merged_into->merged_into) found->merged_into = found->merged_into->merged_into;
    return found;
}

lua_kind typed_first_kind(uint32_t kinds) {
    lua_kind kind = KIND_NIL;
    while (kinds >> kind > 1 && !(kinds >> kind & 1)) kind++;
    return kind;
}

static bool has_environment(const inferred *type) {
    FOR_EACH (i, type->symbols)
        if (type->symbols.items[i]->closure && type->symbols.items[i]->closure->has_environment) return true;
    return false;
}

/* Null stands for nil beside a table or an object alone. */
static bool has_tag(const inferred *type) {
    if (type->kinds == (MAY(NIL) | MAY(TABLE))) return typed_shape_of(type)->is_static;
    return type->kinds != (MAY(NIL) | MAY(OBJECT)) && !typed_is_single(type->kinds);
}

bool typed_has_part(const inferred *type, lua_part part) {
    switch (part) {
    case PART_TAG: return has_tag(type);
    case PART_INTEGER: return type->kinds & MAY(INTEGER);
    case PART_FLOAT: return type->kinds & MAY(FLOAT);
    case PART_STRING: return type->kinds & MAY(STRING);
    case PART_TABLE: return (type->kinds & MAY(TABLE)) && !typed_shape_of(type)->is_static;
    case PART_CODE: return type->symbols.count > 1;
    case PART_ENVIRONMENT: return has_environment(type);
    case PART_OBJECT: return type->kinds & MAY(OBJECT);
    default: return type->kinds & MAY(VALUE);
    }
}

const chb_type *typed_part_type(lowering *l, const inferred *type, lua_part part) {
    switch (part) {
    case PART_INTEGER: return &chb_int64_type;
    case PART_FLOAT: return &chb_double_type;
    case PART_STRING: return &chb_string_type;
    case PART_TABLE: return typed_shape_class(l, typed_shape_of(type));
    case PART_ENVIRONMENT: return &chb_object_type;
    case PART_OBJECT: return type->object;
    case PART_VALUE:
        return typed_family_of(type)->is_boxed ? typed_box_class(l, typed_family_of(type)) : type->family->type;
    default: return &chb_int32_type;
    }
}

inferred typed_restrict(inferred type, uint32_t kinds) {
    type.kinds &= kinds;
    if (!(type.kinds & MAY(TABLE))) type.table = NULL;
    if (!(type.kinds & MAY(VALUE))) type.family = NULL;
    if (!(type.kinds & MAY(OBJECT))) type.object = type.entry = NULL, type.is_const = false;
    if (!(type.kinds & MAY(SYMBOL))) type.symbols = (symbol_list){0};
    return type;
}

/* What was known of the one that goes is found again in the next round. */
static void merge_shapes(lowering *l, shape *kept, shape *other) {
    if (kept == other) return;
    other->merged_into = kept;
    kept->is_static = false;
    l->whole->has_changed = true;
}

static void refuse_mixture(lowering *l, const chb_type *a, const chb_type *b) {
    typed_refuse(l,
                 "typed Lua cannot keep both a %s and a %s in one variable, parameter or table; use one for "
                 "each type" USE_THE_VM,
                 a->name, b->name);
}

static void merge_families(lowering *l, family *kept, family *other) {
    if (kept == other) return;
    if (!chb_type_same(kept->type, other->type)) {
        refuse_mixture(l, kept->type, other->type);
        return;
    }
    other->merged_into = kept;
    kept->is_boxed |= other->is_boxed;
    l->whole->has_changed = true;
}

static const chb_type *common_class(lowering *l, const chb_type *a, const chb_type *b) {
    if (chb_type_same(a, b)) return a;
    if (a->kind > CHB_KIND_INTERFACE || b->kind > CHB_KIND_INTERFACE) return refuse_mixture(l, a, b), a;
    if (chb_type_is_a(a, b)) return b;
    while (a && !chb_type_is_a(b, a)) a = a->parent;
    return a ? a : &chb_object_type;
}

static void join_symbols(lowering *l, symbol_list *symbols, symbol_list others) {
    if (!symbols->count || symbols->items == others.items) {
        if (others.count > symbols->count) *symbols = others;
        return;
    }
    const uint32_t known = symbols->count;
    symbols->capacity = known;
    FOR_EACH (i, others) {
        uint32_t at = 0;
        while (at < known && symbols->items[at] != others.items[i]) at++;
        if (at == known) APPEND(l->whole->arena, *symbols, others.items[i]);
    }
}

bool typed_join(lowering *l, inferred *type, const inferred *other) {
    const inferred before = *type;
    type->kinds |= other->kinds;
    type->is_const |= other->is_const;
    type->may_be_huge |= other->may_be_huge;
    if (!type->table) type->table = other->table;
    if (other->table) merge_shapes(l, typed_shape_of(type), typed_shape_of(other));
    if (!type->family) type->family = other->family;
    if (other->family) merge_families(l, typed_family_of(type), typed_family_of(other));
    if (other->object) {
        if (!type->object || type->entry != other->entry) type->entry = type->object ? NULL : other->entry;
        type->object = type->object ? common_class(l, type->object, other->object) : other->object;
    }
    join_symbols(l, &type->symbols, other->symbols);
    return type->kinds != before.kinds || type->object != before.object || type->entry != before.entry ||
           type->symbols.count != before.symbols.count || type->is_const != before.is_const ||
           type->may_be_huge != before.may_be_huge;
}

void typed_widen(lowering *l, slot *holder, const inferred *type) {
    if (typed_join(l, &holder->type, type)) l->whole->has_changed = true;
}
