/* The library `table`, for tables and for the registry's arrays. */
#include "lang/lua/typed/lowering.h"

static const value *list_argument(lowering *l, const invocation *call) {
    const value *given = typed_at(l, call->arguments, 0);
    return typed_argument(l, call, 0,
                          MAY(TABLE) | (typed_is_array(given) || given->type.objects.count ? MAY(OBJECT) : 0), "table");
}

/* `insert` and `remove` work on the items themselves, unless a metamethod may stand in for those. */
static bool may_be_a_proxy(lowering *l, const value *list) {
    return typed_may_have_metafield(l, list, "__len") || typed_may_have_metafield(l, list, "__newindex");
}

static const char insert_source[] = "return function(list, first, ...)\n"
                                    "  local last = #list + 1\n"
                                    "  if select('#', ...) == 0 then list[last] = first return end\n"
                                    "  local position = math.tointeger(first)\n"
                                    "  if not position or position < 1 or position > last then\n"
                                    "    error(\"bad argument #2 to 'insert' (position out of bounds)\")\n"
                                    "  end\n"
                                    "  for i = last, position + 1, -1 do list[i] = list[i - 1] end\n"
                                    "  list[position] = ...\n"
                                    "end";

static const char remove_source[] = "return function(list, given)\n"
                                    "  local last = #list\n"
                                    "  local position = given or last\n"
                                    "  if position ~= last and (position < 1 or position > last + 1) then\n"
                                    "    error(\"bad argument #1 to 'remove' (position out of bounds)\")\n"
                                    "  end\n"
                                    "  local removed = list[position]\n"
                                    "  for i = position, last - 1 do list[i] = list[i + 1] end\n"
                                    "  list[math.max(position, last)] = nil\n"
                                    "  return removed\n"
                                    "end";

/* Of a mixture, it may be no array. */
static bool expect_list(lowering *l, const invocation *call, const value *one) {
    if (one->type.table || typed_is_array(one)) return true;
    typed_argument(l, &(invocation){call->callee, typed_one(l, one), 0, 0}, 0, MAY(TABLE), "table");
    return false;
}

static void check_position(lowering *l, ir_operand position, ir_operand length, const char *message) {
    const ir_operand offset = typed_copy(l, &chb_uint64_type, typed_compute(l, IR_SUBTRACT, position, typed_whole(1)));
    typed_raise_if(l, typed_copy(l, &chb_uint64_type, length), IR_LESS, offset, message);
}

static values insert(lowering *l, const invocation *call) {
    static const char wrong_count[] = "wrong number of arguments to 'insert'";
    values given = call->arguments;
    if (given.is_unknown && given.list.count < 3) return (values){.is_unknown = true};
    const value *second = typed_given_at(l, given, 1), *fourth = typed_given_at(l, given, 3);
    if (second->type.kinds == MAY(ABSENT) || (fourth->type.kinds && !(fourth->type.kinds & MAY(ABSENT)))) {
        typed_refuse(l, "%s; to pass only a call's first result, put it in brackets", wrong_count);
        return (values){0};
    }
    if (!second->type.kinds) return (values){0};
    typed_raise_if_kind(l, second, MAY(ABSENT), wrong_count);
    typed_raise_if_kind(l, fourth, ~MAY(ABSENT), wrong_count);
    given = typed_only_first(l, given, 3);
    if (may_be_a_proxy(l, typed_at(l, given, 0)))
        return typed_call_source(l, call->callee, call->callee->name, insert_source, given);
    ir_block *done = typed_block(l);
    EACH_KIND (each, list_argument(l, call)) {
        if (!expect_list(l, call, each.one)) continue;
        if (given.list.count == 3) {
            ir_block *appends = typed_if_kind(l, given.list.items[2], ~MAY(ABSENT));
            const ir_operand position = typed_integer_argument(l, call, 1, NULL);
            check_position(l, position, typed_list_length(l, each.one),
                           "bad argument #2 to 'insert' (position out of bounds)");
            typed_list_insert(l, each.one, &position, typed_narrow(l, given.list.items[2], ~MAY(ABSENT)));
            typed_jump(l, done);
            typed_open(l, appends);
        }
        if (l->block) typed_list_insert(l, each.one, NULL, typed_narrow(l, second, ~MAY(ABSENT)));
        typed_jump(l, done);
    }
    typed_open(l, done);
    return (values){0};
}

static values remove_item(lowering *l, const invocation *call) {
    if (may_be_a_proxy(l, typed_at(l, call->arguments, 0)))
        return typed_call_source(l, call->callee, call->callee->name, remove_source, call->arguments);
    merge ways = {0};
    EACH_KIND (each, list_argument(l, call)) {
        if (!expect_list(l, call, each.one)) continue;
        const ir_operand length = typed_list_length(l, each.one),
                         position = typed_integer_argument(l, call, 1, &length);
        const ir_operand offset =
            typed_copy(l, &chb_uint64_type, typed_compute(l, IR_SUBTRACT, position, typed_whole(1)));
        ir_block *outside = typed_if(l, offset, IR_LESS, typed_copy(l, &chb_uint64_type, length));
        typed_offer(l, &ways, typed_list_remove(l, each.one, position));
        typed_open(l, outside);
        ir_block *is_empty = typed_if(l, position, IR_NOT_EQUAL, length);
        check_position(l, position, length, "bad argument #1 to 'remove' (position out of bounds)");
        typed_open(l, is_empty);
        /* Of an empty list, Lua removes the entry of zero. */
        const value *removed = typed_list_get(l, each.one, position);
        hashed *entries = each.kind == KIND_TABLE ? typed_shape_of(&each.one->type)->by_kind[KIND_INTEGER] : NULL;
        if (entries && entries->is_sparse) typed_map_remove(l, each.one, entries, position);
        typed_offer(l, &ways, removed);
    }
    return typed_merge_all(l, &ways);
}

static ir_operand last_argument(lowering *l, const invocation *call, uint32_t index, const value *list) {
    const bool is_given = !(typed_at(l, call->arguments, index)->type.kinds & MAY(NIL));
    const ir_operand length = is_given
                                  ? typed_whole(0)
                                  : typed_to_integer(l, typed_narrow(l, typed_length_of(l, list, false), MAY_NUMBER),
                                                     "object length is not an integer");
    return typed_integer_argument(l, call, index, &length);
}

static void append_item(lowering *l, ir_operand text, const value *list, ir_operand index) {
    const value *item = typed_index(l, list, typed_scalar(l, index));
    ir_block *fine = typed_if_kind(l, item, ~(MAY(STRING) | MAY_NUMBER));
    EACH_KIND (each, typed_narrow(l, item, ~(MAY(STRING) | MAY_NUMBER))) {
        const char *start = chb_arena_format(l->arena, "invalid value (%s) at index ", typed_kind_name(each.one));
        const ir_operand message = CALL(l, string_add, typed_c_text(l, start), CALL(l, string_from_int64, index));
        typed_raise_text(l, CALL(l, string_add, message, typed_c_text(l, " in table for 'concat'")));
    }
    typed_open(l, fine);
    CALL(l, string_append, text, typed_to_text(l, typed_narrow(l, item, MAY(STRING) | MAY_NUMBER)));
}

static values concatenate(lowering *l, const invocation *call) {
    const value *list = list_argument(l, call);
    const ir_operand one = typed_whole(1), separator = typed_optional_text(l, call, 1);
    const ir_operand index = typed_copy(l, &chb_int64_type, typed_integer_argument(l, call, 2, &one));
    const ir_operand last = last_argument(l, call, 3, list),
                     text = typed_copy(l, &chb_string_type, typed_c_text(l, ""));
    ir_block *again = typed_block(l), *is_empty = typed_if(l, index, IR_AT_MOST, last);
    typed_open(l, again);
    append_item(l, text, list, index);
    ir_block *done = typed_if(l, index, IR_LESS, last);
    if (separator.kind != IR_TEXT || separator.text->size) CALL(l, string_append, text, separator);
    typed_poll(l);
    typed_set(l, index, typed_compute(l, IR_ADD, index, one));
    typed_jump(l, again);
    typed_open(l, done);
    typed_open(l, is_empty);
    return typed_one(l, typed_scalar(l, text));
}

static values unpack(lowering *l, const invocation *call) {
    const value *list = list_argument(l, call);
    if (!list->type.kinds || call->arguments.is_unknown) return (values){.is_unknown = true};
    const ir_operand one = typed_whole(1), first = typed_integer_argument(l, call, 1, &one),
                     last = last_argument(l, call, 2, list);
    const bool is_exact =
        first.kind == IR_NUMBER && last.kind == IR_NUMBER && last.bits - first.bits + 1 <= (uint64_t)2 * MOST_LISTED;
    const uint32_t count = is_exact                    ? (uint32_t)(last.bits - first.bits + 1)
                           : call->wanted == ANY_COUNT ? MOST_LISTED
                                                       : call->wanted;
    values results = {0};
    for (uint32_t i = 0; i < count; i++) {
        const ir_operand index = typed_compute(l, IR_ADD, first, typed_whole(i));
        merge ways = {0};
        ir_block *absent = is_exact ? typed_block(l) : typed_if(l, index, IR_AT_MOST, last);
        typed_offer(l, &ways, typed_index(l, list, typed_scalar(l, index)));
        typed_open(l, absent);
        typed_offer_all(l, &ways, (values){0});
        const values merged = typed_merge_all(l, &ways);
        const value *item = merged.list.count ? merged.list.items[0] : typed_never(l);
        APPEND(l->arena, results.list, item);
    }
    if (is_exact || call->wanted != ANY_COUNT) return results;
    return typed_with_rest(l, results, list, typed_compute(l, IR_ADD, first, typed_whole(count)), last);
}

/* It makes the comparisons that Lua's does, so that equal items end in the same order. */
static const char sort_source[] =
    "return function(list, before)\n"
    "  local function less(a, b) if before then return before(a, b) end return a < b end\n"
    "  local function item(i) return __present(list[i]) end\n"
    "  local function swap(i, j) list[i], list[j] = item(j), item(i) end\n"
    "  local function sort(low, high, spin)\n"
    "    while low < high do\n"
    "      if less(item(high), item(low)) then swap(low, high) end\n"
    "      if high - low == 1 then return end\n"
    "      local middle = (low + high) // 2\n"
    "      if high - low >= 100 and spin ~= 0 then middle = low + (high - low) // 4 + spin % ((high - low) // 2) end\n"
    "      if less(item(middle), item(low)) then swap(middle, low)\n"
    "      elseif less(item(high), item(middle)) then swap(middle, high) end\n"
    "      if high - low == 2 then return end\n"
    "      local pivot, i, j = item(middle), low, high - 1\n"
    "      swap(middle, j)\n"
    "      while true do\n"
    "        i = i + 1\n"
    "        while less(item(i), pivot) do\n"
    "          if i == high - 1 then error('invalid order function for sorting') end\n"
    "          i = i + 1\n"
    "        end\n"
    "        j = j - 1\n"
    "        while less(pivot, item(j)) do\n"
    "          if j < i then error('invalid order function for sorting') end\n"
    "          j = j - 1\n"
    "        end\n"
    "        if j < i then break end\n"
    "        swap(i, j)\n"
    "      end\n"
    "      swap(high - 1, i)\n"
    "      local fewer = math.min(i - low, high - i)\n"
    "      if i - low < high - i then sort(low, i - 1, spin) low = i + 1\n"
    "      else sort(i + 1, high, spin) high = i - 1 end\n"
    "      if (high - low) // 128 > fewer then spin = (spin * 1664525 + 1013904223) & 0x7fffffff end\n"
    "    end\n"
    "  end\n"
    "  sort(1, #list, 0)\n"
    "end";

static const char move_source[] = "return function(source, first, last, to, target)\n"
                                  "  local into = target or source\n"
                                  "  if to > last or to <= first or into ~= source then\n"
                                  "    for i = 0, last - first do into[to + i] = source[first + i] end\n"
                                  "  else\n"
                                  "    for i = last - first, 0, -1 do into[to + i] = source[first + i] end\n"
                                  "  end\n"
                                  "  return into\n"
                                  "end";

const library_entry typed_table_library[] = {
    {.name = "table.insert", .builtin = insert},
    {.name = "table.remove", .builtin = remove_item},
    {.name = "table.concat", .builtin = concatenate},
    {.name = "table.unpack", .builtin = unpack},
    {.name = "table.sort", .source = sort_source},
    {.name = "table.move", .source = move_source},
    {.name = "table.pack", .source = "return function(...) return {n = select('#', ...), ...} end"},
    {0}};
