/* Lua's basic functions, and those of classes. */
#include "lang/lua/typed/lowering.h"

static const value *argument(lowering *l, const invocation *call, uint32_t index) {
    return typed_at(l, call->arguments, index);
}
static values nothing_yet(void) { return (values){.is_unknown = true}; }

static values print(lowering *l, const invocation *call) {
    const ir_operand line = typed_copy(l, &chb_string_type, typed_c_text(l, ""));
    const value *first = typed_given_at(l, call->arguments, 0);
    EACH_VALUE(each, typed_prepend(l, first, typed_from(l, call->arguments, 1))) {
        if (each.index) CALL(l, string_append, line, typed_c_text(l, "\t"));
        CALL(l, string_append, line, typed_to_text(l, each.one));
    }
    CALL(l, println, line);
    return (values){0};
}

static values write_text(lowering *l, const invocation *call) {
    EACH_VALUE(each, call->arguments) {
        const invocation one = typed_about_one(l, call, &each);
        const value *given = typed_argument(l, &one, 0, MAY(STRING) | MAY_NUMBER, "string");
        ir_block *done = typed_block(l), *other = typed_if_kind(l, given, ~MAY(FLOAT));
        CALL(l, print, typed_to_text(l, typed_narrow(l, given, ~MAY(FLOAT))));
        typed_jump(l, done);
        typed_open(l, other);
        /* Unlike tostring, it adds no ".0". */
        if (l->block) CALL(l, print, CALL(l, lua_format_real, given->parts[PART_FLOAT], typed_c_text(l, ".14g")));
        typed_open(l, done);
    }
    return (values){0};
}

static values type_of(lowering *l, const invocation *call) {
    merge ways = {0};
    const value *given = typed_any_argument(l, call, 0);
    EACH_KIND (each, given) {
        EACH_SYMBOL (named, each.one) typed_offer(l, &ways, typed_name(l, typed_kind_name(named.one)));
        if (each.kind == KIND_TABLE) typed_try_thread_name(l, &ways, each.one);
        typed_offer(l, &ways, typed_name(l, typed_kind_name(each.one)));
    }
    return typed_merge_all(l, &ways);
}

static values to_string(lowering *l, const invocation *call) {
    return typed_one(l, typed_scalar(l, typed_to_text(l, typed_any_argument(l, call, 0))));
}

static values to_number(lowering *l, const invocation *call) {
    merge ways = {0};
    ir_block *has_no_base = typed_if_kind(l, argument(l, call, 1), ~MAY(NIL));
    if (l->block && argument(l, call, 1)->type.kinds) {
        const ir_operand base = typed_integer_argument(l, call, 1, NULL),
                         whole = typed_copy(l, &chb_int64_type, typed_whole(0));
        const ir_operand text = typed_to_text(l, typed_argument(l, call, 0, MAY(STRING), "string"));
        typed_raise_if(l, base, IR_LESS, typed_whole(2), "bad argument #2 to 'tonumber' (base out of range)");
        typed_raise_if(l, typed_whole(36), IR_LESS, base, "bad argument #2 to 'tonumber' (base out of range)");
        ir_block *bad = typed_if_set(l, CALL(l, lua_parse_integer, text, base, whole));
        typed_offer(l, &ways, typed_scalar(l, whole));
        typed_open(l, bad);
        typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    }
    typed_open(l, has_no_base);
    const value *given = typed_any_argument(l, call, 0);
    EACH_KIND (each, given) {
        if (each.kind == KIND_VALUE && each.one->type.family->type == &chb_fixed_type)
            typed_offer(l, &ways, typed_scalar(l, CALL(l, fixed_to_double, typed_contents(l, each.one))));
        else
            typed_offer(l, &ways,
                        each.kind == KIND_STRING    ? typed_to_number(l, each.one->parts[PART_STRING])
                        : each.kind >= KIND_INTEGER ? each.one
                                                    : typed_of_kind(l, KIND_NIL));
    }
    return typed_merge_all(l, &ways);
}

/* A string travels as the exception's message. Any other value waits in a global for the pcall. */
static void throw_value(lowering *l, const value *thrown, ir_operand level) {
    EACH_KIND (each, thrown) {
        const bool is_text = each.kind == KIND_STRING;
        if (l->whole->catches)
            typed_store(l, NULL, &l->whole->thrown, is_text ? typed_of_kind(l, KIND_ABSENT) : each.one);
        if (is_text || each.kind >= KIND_INTEGER)
            typed_raise_at_level(l, typed_to_text(l, each.one), level);
        else
            typed_raise(l, "(error object is a %s value)", typed_kind_name(each.one));
    }
    typed_jump(l, l->handler);
}

static values error(lowering *l, const invocation *call) {
    throw_value(l, argument(l, call, 0), typed_integer_argument(l, call, 1, &(ir_operand[]){typed_whole(1)}[0]));
    return nothing_yet();
}

static values assert_truth(lowering *l, const invocation *call) {
    const value *tested = typed_any_argument(l, call, 0);
    ir_block *holds = typed_block(l), *fails = typed_block(l);
    typed_branch_on_truth(l, tested, holds, fails);
    typed_open(l, fails);
    if (l->block && call->arguments.list.count > 1) throw_value(l, argument(l, call, 1), typed_whole(1));
    if (l->block) throw_value(l, typed_name(l, "assertion failed!"), typed_whole(1));
    typed_open(l, holds);
    return typed_prepend(l, typed_narrow(l, tested, ~MAY_FALSY), typed_from(l, call->arguments, 1));
}

static void forget_thrown(lowering *l) {
    typed_store(l, NULL, &l->whole->thrown, typed_of_kind(l, KIND_ABSENT));
    typed_store(l, NULL, &l->whole->thrown_level, typed_scalar(l, typed_whole(0)));
}

/* Lua gives no place for an error that its library raises when pcall is the caller. */
static const value *catch_value(lowering *l, ir_block *catcher, bool has_place) {
    ir_block *targets[] = {typed_block(l), l->handler};
    typed_open_anyway(l, catcher);
    ir_instruction *decision = typed_emit(l, ir_make(l->arena, IR_CATCH, NULL, 0, NULL));
    decision->targets = chb_arena_copy(l->arena, targets, sizeof targets);
    decision->target_count = 2;
    l->block = NULL;
    typed_open_anyway(l, targets[0]);
    const value *thrown = typed_load(l, NULL, &l->whole->thrown), *level = typed_load(l, NULL, &l->whole->thrown_level);
    forget_thrown(l);
    merge ways = {0};
    ir_block *is_value = typed_if_kind(l, thrown, MAY(ABSENT));
    typed_offer(l, &ways,
                typed_scalar(l, CALL(l, lua_caught, has_place ? level->parts[PART_INTEGER] : typed_whole(0))));
    typed_open(l, is_value);
    typed_offer(l, &ways, typed_narrow(l, thrown, ~MAY(ABSENT)));
    return typed_merge(l, &ways);
}

/* pcall, or with a detail xpcall. */
static values protected_call(lowering *l, const invocation *call) {
    const bool has_handler = call->callee->detail;
    const value *callee = has_handler ? argument(l, call, 0) : typed_any_argument(l, call, 0);
    typed_learn(l, &l->whole->catches, true);
    forget_thrown(l);
    ir_block *outer = l->handler, *catcher = l->handler = typed_block(l);
    catcher->is_cold = true;
    for (ir_id id = 0; l->whole->is_final && id < l->function->variables.count; id++)
        if (l->function->variables.items[id].is_owner) APPEND(l->arena, catcher->kept, id);
    merge ways = {0};
    const values results = typed_call(l, callee, typed_from(l, call->arguments, 1 + has_handler), ANY_COUNT);
    typed_offer_all(l, &ways, typed_prepend(l, typed_of_kind(l, KIND_TRUE), results));
    l->handler = outer;
    const symbol *named = typed_only_symbol(callee);
    const value *caught = catch_value(l, catcher, !named || !(named->builtin || named->source));
    if (has_handler) caught = typed_call_for_one(l, argument(l, call, 1), typed_one(l, caught));
    typed_offer_all(l, &ways, typed_two(l, typed_of_kind(l, KIND_FALSE), caught));
    return typed_merge_all(l, &ways);
}

static void offer_selection(lowering *l, merge *ways, const invocation *call, values rest) {
    ir_operand first = typed_integer_argument(l, call, 0, NULL);
    if (first.kind == IR_NUMBER && (int64_t)first.bits > 0 && first.bits <= UINT8_MAX) {
        typed_offer_all(l, ways, typed_from(l, rest, (uint32_t)first.bits - 1));
        return;
    }
    first = typed_copy(l, &chb_int64_type, first);
    ir_block *from_start = typed_if(l, first, IR_LESS, typed_whole(0));
    const ir_operand end = typed_compute(l, IR_ADD, typed_count_of(l, rest), typed_whole(1));
    typed_set(l, first, typed_compute(l, IR_ADD, first, end));
    typed_open(l, from_start);
    typed_raise_if(l, first, IR_LESS, typed_whole(1), "bad argument #1 to 'select' (index out of range)");
    FOR_EACH (i, rest.list) {
        ir_block *later = typed_if(l, first, IR_EQUAL, typed_whole(i + 1));
        typed_offer_all(l, ways, typed_only_first(l, typed_from(l, rest, i), call->wanted));
        typed_open(l, later);
    }
    values later = typed_from(l, rest, rest.list.count);
    if (later.rest) {
        ir_block *is_far = typed_if(l, first, IR_LESS, typed_whole(INT32_MAX));
        const ir_operand passed = typed_compute(l, IR_SUBTRACT, first, typed_whole(rest.list.count + 1));
        later.skipped = typed_operate(l, LUA_OPERATION_ADD, later.skipped, typed_scalar(l, passed));
        typed_offer_all(l, ways, typed_only_first(l, later, call->wanted));
        typed_open(l, is_far);
    }
    typed_offer_all(l, ways, (values){.is_unknown = rest.is_unknown});
}

static values select_values(lowering *l, const invocation *call) {
    const values rest = typed_from(l, call->arguments, 1);
    const value *selector = argument(l, call, 0);
    ir_block *counts = typed_block(l), *selects = typed_block(l);
    merge ways = {0};
    typed_branch_on_equal(l, selector, typed_name(l, "#"), true, counts, selects);
    typed_open(l, counts);
    if (l->block && selector->type.kinds) typed_offer(l, &ways, typed_scalar(l, typed_count_of(l, rest)));
    typed_offer_all(l, &ways, nothing_yet());
    typed_open(l, selects);
    if (l->block && selector->type.kinds) offer_selection(l, &ways, call, rest);
    return typed_merge_all(l, &ways);
}

/* Never, if it can only be an object: the run-time error would be one that liblua does not give. */
static const value *table_argument(lowering *l, const invocation *call, uint32_t index, uint32_t other_kinds) {
    const value *given = argument(l, call, index);
    if (!(given->type.kinds & MAY(TABLE)) && (given->type.kinds & (MAY(OBJECT) | MAY(SYMBOL))))
        return typed_refuse(l, "in typed Lua %s takes only plain tables; make a class with :extend()" USE_THE_VM,
                            call->callee->name);
    return typed_argument(l, call, index, MAY(TABLE) | other_kinds, other_kinds ? "nil or table" : "table");
}

static values set_metatable(lowering *l, const invocation *call) {
    const value *table = table_argument(l, call, 0, 0), *metatable = table_argument(l, call, 1, MAY(NIL));
    if (!table->type.kinds) return typed_one(l, table);
    const bool is_new = table->source && table->source->kind == LUA_NODE_TABLE;
    if (!is_new) {
        const value *guard = typed_rare_metafield(l, table, "__metatable");
        typed_raise_if_kind(l, guard, ~MAY(NIL), "cannot change a protected metatable");
    }
    l->is_constructing = is_new;
    typed_store_in(l, table, &typed_shape_of(&table->type)->metatable, metatable);
    l->is_constructing = false;
    return typed_one(l, table);
}

static values get_metatable(lowering *l, const invocation *call) {
    merge ways = {0};
    const value *given = typed_any_argument(l, call, 0);
    EACH_KIND (each, given) {
        if (given->type.table == NULL && each.kind >= KIND_STRING && each.kind < KIND_INTEGER)
            typed_refuse(l, "in typed Lua only plain tables have metatables; test a class with :is()" USE_THE_VM);
        typed_offer_unless_nil(l, &ways, typed_rare_metafield(l, each.one, "__metatable"));
        typed_offer(l, &ways,
                    each.kind == KIND_TABLE ? typed_load_from(l, each.one, &typed_shape_of(&each.one->type)->metatable)
                                            : typed_of_kind(l, KIND_NIL));
    }
    return typed_merge_all(l, &ways);
}

static values raw_get(lowering *l, const invocation *call) {
    const value *table = table_argument(l, call, 0, 0);
    return typed_one(l, table->type.kinds ? typed_raw_get(l, table, typed_any_argument(l, call, 1)) : table);
}

static values raw_set(lowering *l, const invocation *call) {
    const value *table = table_argument(l, call, 0, 0);
    if (!table->type.kinds) return typed_one(l, table);
    const value *key = typed_any_argument(l, call, 1);
    typed_raw_set(l, table, key, typed_any_argument(l, call, 2));
    return typed_one(l, table);
}

static values raw_length(lowering *l, const invocation *call) {
    return typed_one(l, typed_length_of(l, argument(l, call, 0), true));
}

static values raw_equal(lowering *l, const invocation *call) {
    ir_block *yes = typed_block(l), *no = typed_block(l);
    const value *first = typed_any_argument(l, call, 0);
    if (first->type.family)
        typed_refuse(l, "in typed Lua a %s has no identity; use ==", first->type.family->type->name);
    typed_branch_on_equal(l, first, typed_any_argument(l, call, 1), true, yes, no);
    return typed_one(l, typed_truth_of_branch(l, yes, no));
}

static values next_entry(lowering *l, const invocation *call) {
    const value *table = typed_argument(l, call, 0, MAY(TABLE) | MAY(OBJECT), "table");
    if (!table->type.kinds) return nothing_yet();
    const traversal state = typed_start_traversal(l, table);
    typed_seek(l, &state, argument(l, call, 1));
    ir_block *empty = typed_block(l);
    merge ways = {0};
    typed_offer_all(l, &ways, typed_traverse(l, &state, empty));
    typed_open(l, empty);
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge_all(l, &ways);
}

static values pairs(lowering *l, const invocation *call) {
    const value *table = typed_any_argument(l, call, 0);
    merge ways = {0};
    const value *handler = typed_rare_metafield(l, table, "__pairs");
    ir_block *is_plain = typed_if_kind(l, handler, ~MAY(NIL));
    typed_offer_all(l, &ways, typed_call(l, typed_narrow(l, handler, ~MAY(NIL)), typed_one(l, table), 3));
    typed_open(l, is_plain);
    typed_offer_all(l, &ways,
                    typed_prepend(l, typed_get_symbol(l, "next"), typed_two(l, table, typed_of_kind(l, KIND_NIL))));
    return typed_merge_all(l, &ways);
}

static values ipairs(lowering *l, const invocation *call) {
    return typed_call(l, typed_get_symbol(l, "__ipairs"), typed_one(l, typed_any_argument(l, call, 0)), 3);
}

static values refuse(lowering *l, const invocation *call) {
    typed_refuse(l, "%s" USE_THE_VM, (const char *)call->callee->detail);
    return nothing_yet();
}

static values require_file(lowering *l, const invocation *call) {
    const char *given = typed_constant_text(argument(l, call, 0));
    if (!given)
        return typed_one(l,
                         typed_refuse(l, "in typed Lua the name that `require` takes must be written out" USE_THE_VM));
    const lua_file *file = lua_find_file(l->whole->program, given);
    return typed_one(l, file ? typed_require(l, file) : typed_refuse(l, "no script is named '%s'", given));
}

static values is_instance(lowering *l, const invocation *call) {
    const value *object = argument(l, call, 0), *class = typed_argument(l, call, 1, MAY(SYMBOL), "class");
    if (!object->type.object) return typed_one(l, object->type.kinds ? typed_of_kind(l, KIND_FALSE) : object);
    merge ways = {0};
    EACH_SYMBOL (each, class) {
        const chb_type *type =
            each.symbol->type && chb_type_is_object(each.symbol->type) ? each.symbol->type : &chb_object_type;
        if (type == &chb_object_type && !typed_same(each.symbol->name, "Object"))
            typed_refuse(l, "%s is no class", each.symbol->name);
        const ir_operand cast = typed_cast(l, object->parts[PART_OBJECT], type);
        typed_offer(l, &ways, typed_boolean(l, typed_compare(l, cast, IR_NOT_EQUAL, ir_zero(type))));
    }
    return typed_merge_all(l, &ways);
}

static values do_nothing(lowering *l, const invocation *call) { return (void)l, (void)call, (values){0}; }
static values version(lowering *l, const invocation *call) {
    return (void)call, typed_one(l, typed_name(l, "Lua 5.4"));
}

/* For the library's own source: an item that is known to exist. */
static values present(lowering *l, const invocation *call) {
    return typed_one(l, typed_expect(l, argument(l, call, 0), ~MAY(NIL), "bad item", "value"));
}

static values item(lowering *l, const invocation *call) {
    const value *source = argument(l, call, 0);
    if (source->type.kinds == MAY(STRING)) return typed_call(l, typed_get_symbol(l, "string.byte"), call->arguments, 1);
    return typed_one(l, typed_index(l, source, argument(l, call, 1)));
}

/* Calls the primitive that is its detail, which gives a float. */
static values measure(lowering *l, const invocation *call) {
    return typed_one(l, typed_scalar(l, typed_emit_call(l, IR_CALL, call->callee->detail, NULL, &(ir_operand){0})));
}

static values collect(lowering *l, const invocation *call) {
    const char *option =
        argument(l, call, 0)->type.kinds == MAY(NIL) ? "collect" : typed_constant_text(argument(l, call, 0));
    if (option && typed_same(option, "count")) return measure(l, call);
    if (!option || !typed_same(option, "collect"))
        return typed_one(l,
                         typed_refuse(l, "in typed Lua collectgarbage can only \"collect\" or \"count\"" USE_THE_VM));
    CALL(l, lua_collect_all, {0});
    return typed_one(l, typed_scalar(l, typed_whole(0)));
}

static values current_time(lowering *l, const invocation *call) {
    if (call->arguments.list.count) typed_refuse(l, "in typed Lua os.time takes no date" USE_THE_VM);
    return typed_call(l, typed_get_symbol(l, "math.floor"), measure(l, call), 1);
}

const library_entry typed_base_library[] = {
    {.name = "print", .builtin = print},
    {.name = "io.write", .builtin = write_text},
    {.name = "type", .builtin = type_of},
    {.name = "tostring", .builtin = to_string},
    {.name = "tonumber", .builtin = to_number},
    {.name = "error", .builtin = error},
    {.name = "assert", .builtin = assert_truth},
    {.name = "pcall", .builtin = protected_call},
    {.name = "xpcall", .builtin = protected_call, .detail = "with a handler"},
    {.name = "select", .builtin = select_values},
    {.name = "setmetatable", .builtin = set_metatable},
    {.name = "getmetatable", .builtin = get_metatable},
    {.name = "rawget", .builtin = raw_get},
    {.name = "rawset", .builtin = raw_set},
    {.name = "rawlen", .builtin = raw_length},
    {.name = "rawequal", .builtin = raw_equal},
    {.name = "next", .builtin = next_entry},
    {.name = "require", .builtin = require_file},
    {.name = "pairs", .builtin = pairs},
    {.name = "ipairs", .builtin = ipairs},
    {.name = "__ipairs",
     .source = "return function(list) return function(_, i) local item = list[i + 1]"
               " if item ~= nil then return i + 1, __present(item) end return nil end, list, 0 end"},
    {.name = "_VERSION", .builtin = version, .is_constant = true},
    {.name = "__present", .builtin = present},
    {.name = "__item", .builtin = item},
    {.name = "collectgarbage", .builtin = collect, .detail = &chb_lua_kilobytes_function},
    {.name = "os.clock", .builtin = measure, .detail = &chb_lua_clock_function},
    {.name = "os.time", .builtin = current_time, .detail = &chb_lua_time_function},
    {.name = "os.difftime", .source = "return function(later, earlier) return later - earlier + 0.0 end"},
    {.name = "Object.is", .builtin = is_instance},
    {.name = "Object.new", .builtin = do_nothing},
    {.name = "Object.extend",
     .builtin = refuse,
     .detail = "in typed Lua a class is made once, in a file of its own; write `local X = Parent:extend()` at its top, "
               "and `return X` at its end"},
    {0}};
