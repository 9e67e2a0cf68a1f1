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
        if (type->values.count) return &chb_object_type;
        return typed_family_of(type)->is_boxed ? typed_box_class(l, typed_family_of(type)) : type->family->type;
    default: return &chb_int32_type;
    }
}

inferred typed_restrict(inferred type, uint32_t kinds) {
    type.kinds &= kinds;
    if (!(type.kinds & MAY(TABLE))) type.table = NULL;
    if (!(type.kinds & MAY(VALUE))) type.family = NULL, type.values = (mixture){0};
    if (!(type.kinds & MAY(OBJECT)))
        type.object = type.entry = NULL, type.is_const = false, type.objects = (mixture){0};
    if (!(type.kinds & MAY(SYMBOL))) type.symbols = (symbol_list){0};
    return type;
}

/* What was known of the one that goes is found again in the next round. */
void typed_merge_shapes(inference *whole, shape *kept, shape *other) {
    if (kept == other) return;
    other->merged_into = kept;
    APPEND(whole->arena, kept->absorbed, other);
    kept->is_static = false;
    whole->has_changed = true;
}

static void merge_families(lowering *l, family *kept, family *other) {
    if (kept == other) return;
    other->merged_into = kept;
    kept->is_boxed |= other->is_boxed;
    l->whole->has_changed = true;
}

static bool is_class(const chb_type *type) { return type->kind <= CHB_KIND_INTERFACE; }

static const chb_type *common_class(const chb_type *a, const chb_type *b) {
    if (chb_type_same(a, b)) return a;
    if (chb_type_is_a(a, b)) return b;
    while (a && !chb_type_is_a(b, a)) a = a->parent;
    return a ? a : &chb_object_type;
}

/* Both are of the one kind, and no mixtures. */
static bool are_alike(const inferred *a, const inferred *b) {
    if (a->family) return chb_type_same(a->family->type, b->family->type);
    return chb_type_same(a->object, b->object) || (is_class(a->object) && is_class(b->object));
}

static bool join_alike(lowering *l, inferred *type, const inferred *other) {
    if (other->family) return merge_families(l, typed_family_of(type), typed_family_of(other)), false;
    const inferred before = *type;
    if (type->entry != other->entry) type->entry = NULL;
    type->object = common_class(type->object, other->object);
    return type->object != before.object || type->entry != before.entry;
}

mixture typed_choices(lowering *l, const inferred *type, lua_kind kind) {
    const mixture mixed = kind == KIND_OBJECT ? type->objects : kind == KIND_VALUE ? type->values : (mixture){0};
    if (mixed.count || !(type->kinds >> kind & 1)) return mixed;
    const inferred only = typed_restrict(*type, 1u << kind);
    return (mixture){chb_arena_copy(l->arena, &only, sizeof only), 1};
}

static bool join_choice(lowering *l, mixture *choices, const inferred *other) {
    uint32_t at = 0;
    while (at < choices->count && !are_alike(&choices->items[at], other)) at++;
    inferred joined = at < choices->count ? choices->items[at] : *other;
    if (at < choices->count && !join_alike(l, &joined, other)) return false;
    const bool goes_first = at == choices->count && !(other->object && is_class(other->object));
    inferred *items = NEW_ARRAY(choices->count ? l->whole->arena : l->arena, inferred, choices->count + 1);
    for (uint32_t i = 0; i < choices->count; i++) items[i + goes_first] = choices->items[i];
    items[goes_first ? 0 : at] = joined;
    *choices = (mixture){items, choices->count + (at == choices->count)};
    return true;
}

/* For objects or for values. */
static bool join_kind(lowering *l, inferred *type, const inferred *other, lua_kind kind) {
    if (!(other->kinds >> kind & 1)) return false;
    mixture choices = typed_choices(l, type, kind);
    const mixture others = typed_choices(l, other, kind);
    bool has_grown = false;
    FOR_EACH (i, others) has_grown |= join_choice(l, &choices, &others.items[i]);
    if (!has_grown) return false;
    const bool is_mixed = choices.count > 1;
    if (is_mixed) *(kind == KIND_OBJECT ? &type->objects : &type->values) = choices;
    if (kind == KIND_VALUE) type->family = is_mixed ? NULL : choices.items->family;
    if (kind == KIND_OBJECT) type->object = is_mixed ? &chb_object_type : choices.items->object;
    if (kind == KIND_OBJECT) type->entry = is_mixed ? NULL : choices.items->entry;
    return true;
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
    const bool has_new_objects = join_kind(l, type, other, KIND_OBJECT);
    const bool has_new_values = join_kind(l, type, other, KIND_VALUE);
    type->kinds |= other->kinds;
    type->is_const |= other->is_const;
    type->may_be_huge |= other->may_be_huge;
    if (!type->table) type->table = other->table;
    if (other->table) typed_merge_shapes(l->whole, typed_shape_of(type), typed_shape_of(other));
    join_symbols(l, &type->symbols, other->symbols);
    return type->kinds != before.kinds || has_new_objects || has_new_values ||
           type->symbols.count != before.symbols.count || type->is_const != before.is_const ||
           type->may_be_huge != before.may_be_huge;
}

void typed_widen(lowering *l, slot *holder, const inferred *type) {
    if (typed_join(l, &holder->type, type)) l->whole->has_changed = true;
}
