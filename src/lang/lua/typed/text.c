/* Values as text, text as a number, and `..`. */
#include "lang/lua/typed/lowering.h"

static ir_operand text_part(lowering *l, const value *v) { return typed_part_as(l, v, &v->type, PART_STRING); }

static bool is_fixed(const value *v) { return v->type.family && v->type.family->type == &chb_fixed_type; }

/* "vec3(1.0, 2.0, 3.0)" */
static ir_operand text_of_fields(lowering *l, const value *one, const chb_type *type) {
    ir_operand text = typed_c_text(l, chb_arena_format(l->arena, "%s(", type->name));
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (i) text = CALL(l, string_add, text, typed_c_text(l, ", "));
        text = CALL(l, string_add, text, typed_to_text(l, typed_get_property(l, one, type->fields[i].name)));
    }
    return CALL(l, string_add, text, typed_c_text(l, ")"));
}

static ir_operand text_of_value(lowering *l, const value *one) {
    const chb_type *type = one->type.family->type;
    if (is_fixed(one)) return CALL(l, string_add_fixed, typed_c_text(l, ""), typed_contents(l, one));
    const bool is_named = typed_has_property(l, type, "name") && typed_has_property(l, type, "valid");
    if (!is_named) return text_of_fields(l, one, type);
    merge ways = {0};
    ir_block *valid = typed_block(l), *stale = typed_block(l);
    typed_branch_on_truth(l, typed_get_property(l, one, "valid"), valid, stale);
    typed_open(l, valid);
    typed_offer(l, &ways, typed_scalar(l, typed_to_text(l, typed_get_property(l, one, "name"))));
    typed_open(l, stale);
    typed_offer(l, &ways, typed_scalar(l, text_of_fields(l, one, type)));
    return text_part(l, typed_merge(l, &ways));
}

/* What the compiler has done away with has no address, so a number that is its own stands in. */
static ir_operand text_of_address(lowering *l, ir_operand kind, ir_operand object, uint32_t code) {
    if (object.kind) return CALL(l, lua_address_text, kind, object);
    return CALL(l, string_add, kind, typed_c_text(l, chb_arena_format(l->arena, ": 0x%08x", code)));
}

/* Of a table or an object. */
static void offer_table_text(lowering *l, merge *ways, const value *table) {
    const value *handler = typed_metafield(l, table, "__tostring");
    ir_block *plain = typed_if_kind(l, handler, ~MAY(NIL));
    if (l->block) {
        const value *answer = typed_call_for_one(l, typed_narrow(l, handler, ~MAY(NIL)), typed_one(l, table));
        ir_block *bad = typed_if_kind(l, answer, MAY(STRING));
        typed_offer(l, ways, typed_narrow(l, answer, MAY(STRING)));
        typed_open(l, bad);
        typed_raise(l, "'__tostring' must return a string");
    }
    typed_open(l, plain);
    if (table->type.object) return;
    const uint32_t code = typed_code_of(l->whole, typed_shape_of(&table->type)->class->name);
    merge kinds = {0};
    typed_try_thread_name(l, &kinds, table);
    const value *name = typed_rare_metafield(l, table, "__name");
    ir_block *has_none = typed_if_kind(l, name, MAY(STRING));
    typed_offer(l, &kinds, typed_narrow(l, name, MAY(STRING)));
    typed_open(l, has_none);
    typed_offer(l, &kinds, typed_name(l, "table"));
    const ir_operand kind = text_part(l, typed_merge(l, &kinds));
    typed_offer(l, ways, typed_scalar(l, text_of_address(l, kind, table->parts[PART_TABLE], code)));
}

static ir_operand text_of_kind(lowering *l, lua_kind kind, const value *one) {
    switch (kind) {
    case KIND_FALSE: return typed_c_text(l, "false");
    case KIND_TRUE: return typed_c_text(l, "true");
    case KIND_STRING: return one->parts[PART_STRING];
    case KIND_INTEGER: return CALL(l, string_from_int64, one->parts[PART_INTEGER]);
    case KIND_FLOAT: return CALL(l, lua_real_text, one->parts[PART_FLOAT]);
    case KIND_VALUE: return text_of_value(l, one);
    case KIND_OBJECT: return CALL(l, lua_class_name, typed_checked(l, one->parts[PART_OBJECT]));
    default: return typed_c_text(l, "nil");
    }
}

ir_operand typed_to_text(lowering *l, const value *v) {
    merge ways = {0};
    EACH_KIND (each, v) {
        EACH_SYMBOL (named, each.one)
            typed_offer(l, &ways,
                        typed_scalar(l, text_of_address(l, typed_c_text(l, typed_kind_name(named.one)),
                                                        named.one->parts[PART_ENVIRONMENT], named.symbol->code)));
        if (each.kind == KIND_TABLE || each.kind == KIND_OBJECT) offer_table_text(l, &ways, each.one);
        if (l->block) typed_offer(l, &ways, typed_scalar(l, text_of_kind(l, each.kind, each.one)));
    }
    return text_part(l, typed_merge(l, &ways));
}

const value *typed_to_number(lowering *l, ir_operand text) {
    merge ways = {0};
    const ir_operand whole = typed_copy(l, &chb_int64_type, typed_whole(0));
    ir_block *other = typed_if_set(l, CALL(l, lua_parse_integer, text, typed_whole(0), whole));
    typed_offer(l, &ways, typed_scalar(l, whole));
    typed_open(l, other);
    const ir_operand real = typed_copy(l, &chb_double_type, typed_real(0));
    other = typed_if_set(l, CALL(l, lua_parse_real, text, real));
    typed_offer(l, &ways, typed_scalar(l, real));
    typed_open(l, other);
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge(l, &ways);
}

static uint32_t joinable(const value *v) { return MAY(STRING) | MAY_NUMBER | (is_fixed(v) ? MAY(VALUE) : 0); }

static ir_operand join(lowering *l, ir_operand a, ir_operand b) {
    if (a.kind != IR_TEXT || b.kind != IR_TEXT || a.text->size + b.text->size > UINT8_MAX)
        return CALL(l, string_add, a, b);
    chb_text both = {.arena = l->arena};
    chb_text_add_bytes(&both, a.text->data, a.text->size);
    chb_text_add_bytes(&both, b.text->data, b.text->size);
    return typed_text(l, both.data ? both.data : "", both.size);
}

const value *typed_concatenate(lowering *l, const value *a, const value *b) {
    if (!a->type.kinds || !b->type.kinds) return typed_never(l);
    merge result = {0};
    if (a->type.values.count || b->type.values.count) {
        EACH_KIND (each, a->type.values.count ? a : b)
            typed_offer(l, &result,
                        a->type.values.count ? typed_concatenate(l, each.one, b) : typed_concatenate(l, a, each.one));
        return typed_merge(l, &result);
    }
    ir_block *first_is_not = typed_if_kind(l, a, joinable(a)), *second_is_not = typed_if_kind(l, b, joinable(b));
    if (l->block) {
        const ir_operand first = typed_to_text(l, typed_narrow(l, a, joinable(a)));
        typed_offer(l, &result, typed_scalar(l, join(l, first, typed_to_text(l, typed_narrow(l, b, joinable(b))))));
    }
    typed_open(l, second_is_not);
    typed_open(l, first_is_not);
    typed_try_operator(l, &result, LUA_OPERATION_CONCATENATE, a, b);
    if (l->block) typed_check_joinable(l, (const value *[]){a, b}, 2);
    typed_jump(l, l->handler);
    return typed_merge(l, &result);
}

void typed_check_joinable(lowering *l, const value **operands, uint32_t count) {
    for (uint32_t step = 0; step < count; step++) {
        /* Lua looks at the last two first, and then at each earlier one. */
        const value **operand = &operands[step < 2 ? count - 2 + step : count - 1 - step];
        const uint32_t kinds = joinable(*operand);
        if (!((*operand)->type.kinds & ~kinds)) continue;
        ir_block *fine = typed_if_kind(l, *operand, ~kinds);
        EACH_KIND (each, typed_narrow(l, *operand, ~kinds)) typed_raise_attempt(l, "concatenate", each.one);
        typed_open(l, fine);
        *operand = typed_narrow(l, *operand, kinds);
    }
}
