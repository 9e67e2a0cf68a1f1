/* Lists of values: arguments, results and `...`. */
#include "lang/lua/typed/lowering.h"

enum { LONGEST_ROW = 48 };

values typed_one(lowering *l, const value *v) {
    values list = {0};
    APPEND(l->arena, list.list, v);
    return list;
}

values typed_two(lowering *l, const value *first, const value *second) {
    values list = typed_one(l, first);
    APPEND(l->arena, list.list, second);
    return list;
}

values typed_prepend(lowering *l, const value *first, values rest) {
    values list = typed_one(l, first);
    typed_append_all(l, &list, rest);
    return list;
}

static ir_operand position_in_rest(lowering *l, values list, uint32_t count) {
    return typed_compute(l, IR_ADD, typed_part_as(l, list.skipped, &list.skipped->type, PART_INTEGER),
                         typed_whole(count));
}

static ir_operand length_of_rest(lowering *l, const value *rest) {
    const value *length = typed_raw_get(l, rest, typed_name(l, "n"));
    return typed_part_as(l, length, &length->type, PART_INTEGER);
}

/* Goes on with the item if there is one at the position, and otherwise at `absent`. */
static const value *item_of_rest(lowering *l, values list, ir_operand position, ir_block *absent) {
    ir_block *exists = typed_if_kind(l, list.rest, ~MAY(TABLE));
    typed_jump(l, absent);
    if (!list.rest->type.table) return typed_never(l);
    typed_open(l, exists);
    const value *rest = typed_narrow(l, list.rest, MAY(TABLE));
    typed_jump_if(l, length_of_rest(l, rest), IR_LESS, position, absent);
    return typed_list_get(l, rest, position);
}

const value *typed_given_at(lowering *l, values list, uint32_t index) {
    if (index < list.list.count) return list.list.items[index];
    if (!list.rest) return list.is_unknown ? typed_never(l) : typed_of_kind(l, KIND_ABSENT);
    merge ways = {0};
    ir_block *absent = typed_block(l);
    typed_offer(l, &ways, item_of_rest(l, list, position_in_rest(l, list, index - list.list.count + 1), absent));
    typed_open(l, absent);
    typed_offer(l, &ways, typed_of_kind(l, KIND_ABSENT));
    const values merged = typed_merge_all(l, &ways);
    return merged.list.count ? merged.list.items[0] : typed_never(l);
}

values typed_from(lowering *l, values all, uint32_t first) {
    if (first > all.list.count && all.rest)
        all.skipped = typed_scalar(l, position_in_rest(l, all, first - all.list.count));
    if (first >= all.list.count)
        return (values){.is_unknown = all.is_unknown, .rest = all.rest, .skipped = all.skipped};
    all.list.items += first;
    all.list.capacity = all.list.count -= first;
    return all;
}

const value *typed_at(lowering *l, values list, uint32_t index) {
    const value *v = typed_given_at(l, list, index);
    if (!(v->type.kinds & MAY(ABSENT))) return v;
    value *adjusted = chb_arena_copy(l->arena, v, sizeof *v);
    adjusted->type.kinds = (v->type.kinds & ~MAY(ABSENT)) | MAY(NIL);
    adjusted->parts[PART_TAG] = (ir_operand){0};
    if (!typed_has_part(&adjusted->type, PART_TAG)) return adjusted;
    const ir_operand tag = typed_part_as(l, v, &v->type, PART_TAG);
    adjusted->parts[PART_TAG] =
        typed_compute(l, IR_MULTIPLY, tag, typed_compare(l, tag, IR_NOT_EQUAL, typed_small(KIND_ABSENT)));
    return adjusted;
}

values typed_only_first(lowering *l, values list, uint32_t wanted) {
    if (wanted == ANY_COUNT) return list;
    values kept = {.is_unknown = list.is_unknown};
    for (uint32_t i = 0; i < wanted && (i < list.list.count || list.rest); i++) {
        const value *v = typed_given_at(l, list, i);
        APPEND(l->arena, kept.list, v);
    }
    return kept;
}

ir_operand typed_count_of(lowering *l, values list) {
    const ir_operand count = typed_copy(l, &chb_int64_type, typed_whole(0));
    FOR_EACH (i, list.list) {
        ir_block *absent = typed_if_kind(l, list.list.items[i], ~MAY(ABSENT));
        typed_set(l, count, typed_whole(i + 1));
        typed_open(l, absent);
    }
    if (!list.rest || !list.rest->type.table) return count;
    ir_block *none = typed_if_kind(l, list.rest, MAY(TABLE));
    const ir_operand length = length_of_rest(l, typed_narrow(l, list.rest, MAY(TABLE)));
    const ir_operand more = typed_compute(l, IR_SUBTRACT, length, position_in_rest(l, list, 0));
    typed_jump_if(l, more, IR_LESS, typed_whole(0), none);
    typed_set(l, count, typed_compute(l, IR_ADD, count, more));
    typed_open(l, none);
    return count;
}

bool typed_next_value(lowering *l, visit *each) {
    if (!each->done) each->done = typed_block(l);
    if (each->next < each->all.list.count) {
        const value *v = each->all.list.items[each->index = each->next++];
        ir_block *present = typed_if_kind(l, v, MAY(ABSENT));
        typed_jump(l, each->done);
        typed_open(l, present);
        each->one = typed_narrow(l, v, ~MAY(ABSENT));
        return true;
    }
    if (each->all.rest && !each->again) {
        const ir_operand position = position_in_rest(l, each->all, 0);
        typed_open(l, each->again = typed_block(l));
        typed_set(l, position, typed_compute(l, IR_ADD, position, typed_whole(1)));
        each->one = item_of_rest(l, each->all, position, each->done);
        each->index = each->next;
        return true;
    }
    if (each->again) typed_poll(l), typed_jump(l, each->again);
    typed_open(l, each->done);
    return false;
}

values typed_with_rest(lowering *l, values listed, const value *source, ir_operand first, ir_operand last) {
    static const char text[] = "return function(source, first, last)\n"
                               "  if first > last then return nil end\n"
                               "  if math.ult(1000000, last - first) then error('too many results to unpack') end\n"
                               "  local rest = { n = last - first + 1 }\n"
                               "  for i = first, last do rest[i - first + 1] = __item(source, i) end\n"
                               "  return rest\n"
                               "end";
    const values arguments = typed_prepend(l, source, typed_two(l, typed_scalar(l, first), typed_scalar(l, last)));
    listed.rest = typed_at(l, typed_call_source(l, text, "the rest of a list", text, arguments), 0);
    listed.skipped = typed_scalar(l, typed_whole(0));
    return listed;
}

static uint32_t listed_count(const row *holder) { return holder->slots.count - 2 * holder->has_rest; }

static void add_slot(chb_arena *arena, row *holder) {
    const uint32_t at = listed_count(holder);
    APPEND(arena, holder->slots, NULL);
    memmove(holder->slots.items + at + 1, holder->slots.items + at, (holder->slots.count - at - 1) * sizeof(slot *));
    holder->slots.items[at] = NEW(arena, slot);
}

static bool join_rest(lowering *l, chb_arena *arena, row *holder, values given) {
    bool has_grown = !holder->has_rest;
    if (has_grown) {
        APPEND(arena, holder->slots, chb_arena_copy(arena, &(slot){.type.kinds = MAY(NIL)}, sizeof(slot)));
        APPEND(arena, holder->slots, chb_arena_copy(arena, &(slot){.type.kinds = MAY(INTEGER)}, sizeof(slot)));
        holder->has_rest = true;
    }
    return typed_join(l, &holder->slots.items[listed_count(holder)]->type, &given.rest->type) || has_grown;
}

/* A slot past the end of a list that has a rest gets one of that's items. */
static bool join_items_of_rest(lowering *l, row *holder) {
    const inferred *rest = &holder->slots.items[listed_count(holder)]->type;
    const hashed *items = rest->table ? typed_shape_of(rest)->by_kind[KIND_INTEGER] : NULL;
    bool has_grown = false;
    for (uint32_t i = holder->first_of_rest; items && i < listed_count(holder); i++) {
        has_grown |= typed_join(l, &holder->slots.items[i]->type, &items->values.type);
        has_grown |= typed_join(l, &holder->slots.items[i]->type, &(inferred){.kinds = MAY(NIL)});
    }
    return has_grown;
}

bool typed_join_row(lowering *l, chb_arena *arena, row *holder, values given) {
    bool has_grown = false;
    if (given.list.count > LONGEST_ROW) {
        typed_refuse(l, "typed Lua passes at most %d values here; pass a table" USE_THE_VM, LONGEST_ROW);
        given.list.count = LONGEST_ROW;
    }
    FOR_EACH (i, given.list) {
        if (i == listed_count(holder)) add_slot(arena, holder);
        has_grown |= typed_join(l, &holder->slots.items[i]->type, &given.list.items[i]->type);
    }
    if (given.rest && (!holder->has_rest || given.list.count < holder->first_of_rest))
        holder->first_of_rest = given.list.count;
    if (given.rest) has_grown |= join_rest(l, arena, holder, given);
    if (holder->has_rest) has_grown |= join_items_of_rest(l, holder);
    if (!given.is_unknown && (!holder->is_known || given.list.count < holder->shortest)) {
        has_grown = holder->is_known = true;
        holder->shortest = given.list.count;
    }
    for (uint32_t i = holder->shortest; holder->is_known && i < listed_count(holder); i++)
        has_grown |= typed_join(l, &holder->slots.items[i]->type, &(inferred){.kinds = MAY(ABSENT)});
    return has_grown;
}

values typed_for_slots(lowering *l, const row *holder, values given) {
    values parts = {0};
    given.is_unknown = false;
    for (uint32_t i = 0; i < listed_count(holder); i++) {
        const value *v = typed_given_at(l, given, i);
        APPEND(l->arena, parts.list, v);
    }
    if (!holder->has_rest) return parts;
    given = typed_from(l, given, listed_count(holder));
    APPEND(l->arena, parts.list, given.rest ? given.rest : typed_of_kind(l, KIND_NIL));
    APPEND(l->arena, parts.list, given.rest ? given.skipped : typed_scalar(l, typed_whole(0)));
    return parts;
}

values typed_from_slots(const row *holder, values parts) {
    parts.is_unknown = !holder->is_known;
    if (!holder->has_rest) return parts;
    parts.list.count -= 2;
    parts.rest = parts.list.items[parts.list.count];
    parts.skipped = parts.list.items[parts.list.count + 1];
    parts.list.capacity = parts.list.count;
    return parts;
}

void typed_append_all(lowering *l, values *list, values more) {
    FOR_EACH (i, more.list) APPEND(l->arena, list->list, more.list.items[i]);
    more.list = list->list;
    *list = more;
}

void typed_name_slots(lowering *l, row *holder, const char *name) {
    FOR_EACH (i, holder->slots) holder->slots.items[i]->name = chb_arena_format(l->whole->arena, "%s %u", name, i);
}

void typed_store_all(lowering *l, const ir_operand *root, row *holder, values given) {
    const values parts = typed_for_slots(l, holder, given);
    FOR_EACH (i, holder->slots) typed_store(l, root, holder->slots.items[i], parts.list.items[i]);
}

values typed_load_all(lowering *l, const ir_operand *root, const row *holder) {
    values parts = {0};
    FOR_EACH (i, holder->slots) {
        const value *v = typed_load(l, root, holder->slots.items[i]);
        APPEND(l->arena, parts.list, v);
    }
    return typed_from_slots(holder, parts);
}
