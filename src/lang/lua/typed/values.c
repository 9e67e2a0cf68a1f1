/* Values, their cases, and the merging of several. */
#include "lang/lua/typed/lowering.h"

typedef struct merge_arm {
    ir_block *block;
    values offered;
} merge_arm;

value *typed_blank(lowering *l, inferred type) {
    value *made = NEW(l->arena, value);
    made->type = type;
    return made;
}

const value *typed_never(lowering *l) { return typed_blank(l, (inferred){0}); }
const value *typed_of_kind(lowering *l, lua_kind kind) { return typed_blank(l, (inferred){.kinds = 1u << kind}); }

const value *typed_scalar(lowering *l, ir_operand operand) {
    const bool is_text = operand.type == &chb_string_type, is_real = operand.type == &chb_double_type;
    value *made = typed_blank(l, (inferred){.kinds = is_text ? MAY(STRING) : is_real ? MAY(FLOAT) : MAY(INTEGER)});
    made->parts[is_text ? PART_STRING : is_real ? PART_FLOAT : PART_INTEGER] = operand;
    made->type.may_be_huge = is_real && operand.kind == IR_NUMBER && !chb_lua_is_in_range(typed_real_of(operand));
    return made;
}

const value *typed_boolean(lowering *l, ir_operand truth) {
    value *made = typed_blank(l, (inferred){.kinds = MAY_BOOLEAN});
    made->parts[PART_TAG] = typed_compute(l, IR_ADD, typed_copy(l, &chb_int32_type, truth), typed_small(KIND_FALSE));
    return made;
}

const value *typed_object(lowering *l, ir_operand object, const chb_type *type, bool may_be_nil) {
    value *made = typed_blank(l, (inferred){.kinds = MAY(OBJECT) | (may_be_nil ? MAY(NIL) : 0), .object = type});
    made->parts[PART_OBJECT] = ir_is_variable(&object) && object.type == type ? object : typed_copy(l, type, object);
    return made;
}

const value *typed_symbol(lowering *l, symbol *named) {
    named->itself = named;
    return typed_blank(l, (inferred){.kinds = MAY(SYMBOL), .symbols = {&named->itself, 1, 1}});
}

static ir_operand tag_of(lowering *l, const value *v) {
    if (typed_is_single(v->type.kinds)) return typed_small(typed_first_kind(v->type.kinds));
    if (v->parts[PART_TAG].kind) return v->parts[PART_TAG];
    const bool is_table = v->type.kinds & MAY(TABLE);
    const ir_operand held = typed_part_as(l, v, &v->type, is_table ? PART_TABLE : PART_OBJECT);
    return typed_compute(l, IR_MULTIPLY, typed_compare(l, held, IR_NOT_EQUAL, ir_zero(held.type)),
                         typed_small(is_table ? KIND_TABLE : KIND_OBJECT));
}

const value *typed_narrow(lowering *l, const value *v, uint32_t kinds) {
    if (!(v->type.kinds & ~kinds)) return v;
    value *narrow = chb_arena_copy(l->arena, v, sizeof *v);
    narrow->type = typed_restrict(v->type, kinds);
    for (lua_part part = 0; part < PART_COUNT; part++)
        if (!typed_has_part(&narrow->type, part)) narrow->parts[part] = (ir_operand){0};
    return narrow;
}

ir_operand typed_part_as(lowering *l, const value *v, const inferred *type, lua_part part) {
    if (part == PART_TAG) return tag_of(l, v);
    if (part == PART_CODE && v->type.symbols.count == 1) return typed_small(v->type.symbols.items[0]->code);
    if (part == PART_VALUE && type->values.count && v->type.family && !typed_family_of(&v->type)->is_boxed)
        return typed_box(l, typed_family_of(&v->type), typed_contents(l, v));
    return v->parts[part].kind ? v->parts[part] : ir_zero(typed_part_type(l, type, part));
}

value *typed_variables(lowering *l, inferred type, const char *name) {
    value *made = typed_blank(l, type);
    EACH_PART (part, &type) {
        made->parts[part] = typed_temporary(l, typed_part_type(l, &type, part));
        l->function->variables.items[made->parts[part].variable].name = name;
    }
    return made;
}

void typed_assign(lowering *l, const value *variables, const value *v) {
    for (lua_part part = 0; part < PART_COUNT; part++)
        if (variables->parts[part].kind)
            typed_set(l, variables->parts[part], typed_part_as(l, v, &variables->type, part));
}

const value *typed_snapshot(lowering *l, const value *v) {
    const value *copy = typed_variables(l, v->type, NULL);
    typed_assign(l, copy, v);
    return copy;
}

ir_block *typed_if_kind(lowering *l, const value *v, uint32_t kinds) {
    const uint32_t yes = v->type.kinds & kinds, no = v->type.kinds & ~kinds;
    if (!yes || !no) {
        ir_block *otherwise = typed_block(l);
        if (no) typed_jump(l, otherwise);
        return otherwise;
    }
    if (!typed_has_part(&v->type, PART_TAG)) {
        const ir_operand held = typed_part_as(l, v, &v->type, v->type.table ? PART_TABLE : PART_OBJECT);
        return typed_if(l, held, yes == MAY(NIL) ? IR_EQUAL : IR_NOT_EQUAL, ir_zero(held.type));
    }
    const ir_operand tag = tag_of(l, v);
    if (typed_is_single(yes) && no != MAY(NIL)) return typed_if(l, tag, IR_EQUAL, typed_small(typed_first_kind(yes)));
    if (typed_is_single(no)) return typed_if(l, tag, IR_NOT_EQUAL, typed_small(typed_first_kind(no)));
    return typed_if_set(
        l, typed_compute(l, IR_AND, typed_compute(l, IR_SHIFT_RIGHT, typed_small(yes), tag), typed_small(1)));
}

const char *typed_constant_text(const value *v) {
    const ir_operand *text = &v->parts[PART_STRING];
    if (v->type.kinds != MAY(STRING) || text->kind != IR_TEXT) return NULL;
    return strlen(text->text->data) == text->text->size ? text->text->data : NULL;
}

const symbol *typed_only_symbol(const value *v) {
    return v->type.symbols.count == 1 && !(v->type.kinds & ~(MAY(SYMBOL) | MAY(NIL))) ? v->type.symbols.items[0] : NULL;
}

/* Goes on if the mixed value is of the type, which the last is sure to be. */
static const value *choose_type(lowering *l, cases *each, const inferred *type, bool is_last) {
    const lua_part part = type->family ? PART_VALUE : PART_OBJECT;
    const family *kin = type->family ? typed_family_of(type) : NULL;
    const ir_operand held = typed_part_as(l, each->all, &each->all->type, part);
    const ir_operand cast = typed_cast(l, held, kin ? typed_box_class(l, kin) : type->object);
    if (!is_last) each->other_type = typed_if_set(l, cast);
    value *one = typed_blank(l, *type);
    one->type.is_const = !kin && each->all->type.is_const;
    one->parts[part] = kin && !kin->is_boxed ? typed_unbox(l, kin, cast) : cast;
    one->source = each->all->source;
    return one;
}

bool typed_next_kind(lowering *l, cases *each) {
    const inferred *all = &each->all->type;
    if (each->next_type) {
        typed_open(l, each->other_type);
    } else {
        if (!each->left) return false;
        if (each->otherwise) typed_open(l, each->otherwise);
        each->kind = typed_first_kind(each->left);
        each->otherwise = typed_if_kind(l, typed_narrow(l, each->all, each->left), 1u << each->kind);
        each->one = typed_narrow(l, each->all, 1u << each->kind);
        each->left &= ~(1u << each->kind);
    }
    if (each->kind != KIND_OBJECT && each->kind != KIND_VALUE) return true;
    const mixture *mixed = each->kind == KIND_OBJECT ? &all->objects : &all->values;
    if (mixed->count) {
        const inferred *type = &mixed->items[each->next_type];
        each->next_type = (each->next_type + 1) % mixed->count;
        each->one = choose_type(l, each, type, !each->next_type);
    }
    value *one = chb_arena_copy(l->arena, each->one, sizeof *one);
    one->is_one_of_several |= mixed->count || !typed_is_single(all->kinds & (MAY(TABLE) | MAY(OBJECT) | MAY(VALUE)));
    each->one = one;
    return true;
}

bool typed_next_symbol(lowering *l, cases *each) {
    const symbol_list *symbols = &each->all->type.symbols;
    if (each->next_symbol == symbols->count) return false;
    if (each->otherwise) typed_open(l, each->otherwise);
    each->symbol = symbols->items[each->next_symbol++];
    const ir_operand code = typed_part_as(l, each->all, &each->all->type, PART_CODE);
    if (each->next_symbol < symbols->count)
        each->otherwise = typed_if(l, code, IR_EQUAL, typed_small(each->symbol->code));
    else if (symbols->count > 1)
        typed_raise_if(l, code, IR_NOT_EQUAL, typed_small(each->symbol->code), STORED_BEFORE_AN_EDIT);
    value *one = (value *)typed_symbol(l, each->symbol);
    one->source = each->all->source;
    if (typed_has_part(&one->type, PART_ENVIRONMENT)) one->parts[PART_ENVIRONMENT] = each->all->parts[PART_ENVIRONMENT];
    each->one = one;
    return true;
}

void typed_offer_all(lowering *l, merge *ways, values offered) {
    if (l->block) APPEND(l->arena, ways->arms, (merge_arm){l->block, offered});
    l->block = NULL;
}

void typed_offer(lowering *l, merge *ways, const value *offered) { typed_offer_all(l, ways, typed_one(l, offered)); }

void typed_offer_unless_nil(lowering *l, merge *ways, const value *offered) {
    ir_block *is_nil = typed_if_kind(l, offered, ~MAY(NIL));
    typed_offer(l, ways, typed_narrow(l, offered, ~MAY(NIL)));
    typed_open(l, is_nil);
}

values typed_merge_all(lowering *l, merge *ways) {
    /* Code after a value that never is may be thought reachable, until the types are known. */
    if (l->block) typed_offer_all(l, ways, (values){.is_unknown = true});
    if (!ways->arms.count) return (values){.is_unknown = true};
    ir_block *after = typed_block(l);
    row joined = {0};
    values merged = ways->arms.items[0].offered;
    if (ways->arms.count > 1) {
        FOR_EACH (i, ways->arms) typed_join_row(l, l->arena, &joined, ways->arms.items[i].offered);
        merged = (values){0};
        FOR_EACH (i, joined.slots) APPEND(l->arena, merged.list, typed_variables(l, joined.slots.items[i]->type, NULL));
    }
    FOR_EACH (i, ways->arms) {
        l->block = ways->arms.items[i].block;
        const values parts = typed_for_slots(l, &joined, ways->arms.items[i].offered);
        FOR_EACH (at, joined.slots) typed_assign(l, merged.list.items[at], parts.list.items[at]);
        typed_jump(l, after);
    }
    typed_open(l, after);
    return ways->arms.count > 1 ? typed_from_slots(&joined, merged) : merged;
}

const value *typed_merge(lowering *l, merge *ways) { return typed_at(l, typed_merge_all(l, ways), 0); }
