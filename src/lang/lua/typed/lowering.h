/* What the files of the lowering share. model.h explains the method. */
#ifndef CHERUB_LUA_TYPED_LOWERING_H
#define CHERUB_LUA_TYPED_LOWERING_H

#include "lang/lua/typed/model.h"

#include <string.h>

#define USE_THE_VM ", or choose \"lua\": \"vm\""
#define STORED_BEFORE_AN_EDIT "this function was stored before an edit, and the scripts no longer put it here"

typedef LIST(ir_operand) operand_list;

/* The work on one function. */
struct lowering {
    inference *whole;
    chb_arena *arena;
    closure *closure;
    ir_function *function;
    ir_block *block; /* none where no code can be reached */
    ir_block *handler;
    const chb_site *site;
    const lua_node *node;
    const lua_node *gets_metatable;          /* the constructor that is the first argument of a setmetatable */
    const lua_node *tested;                  /* an expression whose truth is asked, as in `unpack or table.unpack` */
    const lua_node *tail_call, *tail_callee; /* of the latest `return f(x)`; the second is the `source` of `f` */
    const chb_function *declared;            /* the descriptor whose body this is, unless only Lua calls it */
    ir_operand environment;
    values extras;
    values arguments;     /* variables, and */
    ir_block *start;      /* the place to go on from, for a function that ends by calling itself */
    operand_list outputs; /* for all parts of the results but the first */
    LIST(local *) scope;
    chb_map targets;         /* from a loop or a label to its block */
    struct loop_facts *loop; /* the innermost */
    uint64_t changes;        /* as for a closure, since the start of that */
    LIST(const value *) invariants;
    bool may_repeat; /* this code may run more than once */
    bool is_at_entry;
    bool names_no_place;  /* in its errors, as when liblua raises them inside a function of C */
    uint32_t long_steps;  /* counts the polls, and the calls of code that may take any time */
    bool is_constructing; /* what is stored now is the first value of a table or a closure that is being made */
    bool is_cold;         /* the blocks that are opened now will seldom run */
};

/* code.c: instructions and blocks. */
void typed_move_to(lowering *l, const lua_node *node);
/* Reports it, in the last round. Gives the value that never is. */
const value *typed_refuse(lowering *l, const char *format, ...) CHB_PRINTF(2, 3);
/* The same for one kind of a value. If others would do, the code may never meet it, so it is a run-time error. */
const value *typed_refuse_case(lowering *l, bool has_others, const char *format, ...) CHB_PRINTF(3, 4);
ir_operand typed_temporary(lowering *l, const chb_type *type);
ir_instruction *typed_emit(lowering *l, ir_instruction instruction);
void typed_set(lowering *l, ir_operand place, ir_operand source);
/* In a new variable. A number may change its type. */
ir_operand typed_copy(lowering *l, const chb_type *type, ir_operand source);
ir_operand typed_in_variable(lowering *l, ir_operand operand);
ir_operand typed_compute(lowering *l, ir_op op, ir_operand a, ir_operand b);
ir_operand typed_compare(lowering *l, ir_operand a, ir_condition condition, ir_operand b);
ir_operand typed_length(lowering *l, ir_operand array);
ir_operand typed_element(lowering *l, ir_operand array, ir_operand index);
ir_operand typed_member(lowering *l, ir_operand object, const chb_field *field);
ir_operand typed_new(lowering *l, const chb_type *class);
ir_operand typed_cast(lowering *l, ir_operand object, const chb_type *class);
ir_operand typed_checked(lowering *l, ir_operand object);
void typed_check_index(lowering *l, ir_operand array, ir_operand index);
void typed_poll(lowering *l);
/* `type` is as for the instruction. A result that is an address gives the place that it points to. */
ir_operand typed_emit_call(lowering *l, ir_op op, const chb_function *callee, const chb_type *type,
                           const ir_operand *operands);
#define CALL(l, name, ...) typed_emit_call(l, IR_CALL, &chb_##name##_function, NULL, (const ir_operand[]){__VA_ARGS__})
#define CALL_ON(l, instance, name, ...) \
    typed_emit_call(l, IR_CALL, &chb_##name##_function, instance, (const ir_operand[]){__VA_ARGS__})
ir_block *typed_block(lowering *l);
/* Goes on in the block, into which the current one falls. Blocks are laid out in the order in which they are opened. */
void typed_open(lowering *l, ir_block *block);
/* The same for a block that something later, or a failure, may lead to. */
void typed_open_anyway(lowering *l, ir_block *block);
bool typed_is_open(const ir_block *block);
void typed_jump(lowering *l, ir_block *target);
/* Goes on in a new block if the condition holds, and returns the block for when it does not. */
ir_block *typed_if(lowering *l, ir_operand a, ir_condition condition, ir_operand b);
void typed_jump_if(lowering *l, ir_operand a, ir_condition condition, ir_operand b, ir_block *target);
ir_block *typed_if_set(lowering *l, ir_operand operand);
/* Ends the block. A number past the last target goes to that. */
void typed_switch(lowering *l, ir_operand number, ir_block **targets, uint32_t count);
/* A run-time error, after which nothing can be reached. */
void typed_raise_text(lowering *l, ir_operand message);
/* As for `error`. pcall gives no place for an exception of the registry's, which leaves the level at zero. */
void typed_raise_at_level(lowering *l, ir_operand message, ir_operand level);
const value *typed_raise(lowering *l, const char *format, ...) CHB_PRINTF(2, 3);
void typed_raise_if(lowering *l, ir_operand a, ir_condition condition, ir_operand b, const char *message);
ir_operand typed_text(lowering *l, const char *text, size_t size);
ir_operand typed_real(double number);
double typed_real_of(ir_operand constant);
static inline ir_operand typed_whole(int64_t number) { return ir_number(&chb_int64_type, (uint64_t)number); }
static inline ir_operand typed_small(int64_t number) { return ir_number(&chb_int32_type, (uint64_t)number); }
static inline ir_operand typed_c_text(lowering *l, const char *text) { return typed_text(l, text, strlen(text)); }
static inline bool typed_same(const char *a, const char *b) { return strcmp(a, b) == 0; }

/* types.c: types, and what is inferred. */
/* Zeroed when it is first asked for. */
void *typed_note(inference *whole, const void *subject, const void *aspect, size_t size);
#define NOTE(l, subject, aspect, T) ((T *)typed_note((l)->whole, subject, aspect, sizeof(T)))
void typed_learn(lowering *l, bool *fact, bool truth);
shape *typed_shape_of(const inferred *type);
family *typed_family_of(const inferred *type);
bool typed_has_part(const inferred *type, lua_part part);
const chb_type *typed_part_type(lowering *l, const inferred *type, lua_part part);
inferred typed_restrict(inferred type, uint32_t kinds);
/* The types that the kind may have: one, unless it is a mixture. */
mixture typed_choices(lowering *l, const inferred *type, lua_kind kind);
static inline bool typed_is_mixed(const inferred *type) { return type->objects.count || type->values.count; }
void typed_merge_shapes(inference *whole, shape *kept, shape *other);
/* Returns whether the type grew. */
bool typed_join(lowering *l, inferred *type, const inferred *other);
void typed_widen(lowering *l, slot *holder, const inferred *type);
static inline bool typed_is_single(uint32_t kinds) { return !(kinds & (kinds - 1)); }
lua_kind typed_first_kind(uint32_t kinds);
static inline bool typed_are_related(const chb_type *a, const chb_type *b) {
    return chb_type_is_a(a, b) || chb_type_is_a(b, a);
}

/* kindred.c: for types that have settled. */
void typed_merge_kindred(inference *whole);

/* storage.c: classes, and slots in memory. */
const char *typed_unique_name(inference *whole, const char *name);
chb_type *typed_declare_class(lowering *l, const char *what, const char *whose);
/* Its id comes from the function's key, and its name from the title. */
chb_type *typed_declare_class_of(lowering *l, const char *what, const closure *whose);
/* Gives the class its fields, once the types are final. */
const chb_type *typed_define_class(lowering *l, chb_type *class, slot *const *slots, uint32_t count);
const chb_type *typed_shape_class(lowering *l, shape *table);
const chb_type *typed_box_class(lowering *l, const family *values);
const chb_type *typed_array_of(lowering *l, const chb_type *element);
/* The parts that a run of values has columns for: at least one. */
bool typed_has_column(const inferred *type, lua_part part);
const chb_field *typed_field_at(const chb_type *class, uint32_t index, const chb_type *type, lowering *l);
void typed_note_change(lowering *l, slot *holder);
/* Notes that the code changes or keeps the value, in case that is a table. */
void typed_note_play(lowering *l, const value *v);
void typed_note_keeping(lowering *l, const value *v);
/* The root is an object, or nothing for a global. Reading or writing such a slot first gives it its fields. */
const value *typed_load(lowering *l, const ir_operand *root, slot *holder);
void typed_store(lowering *l, const ir_operand *root, slot *holder, const value *stored);

/* values.c */
value *typed_blank(lowering *l, inferred type);
const value *typed_never(lowering *l);
const value *typed_of_kind(lowering *l, lua_kind kind);
/* Of an int64, a double or a string. */
const value *typed_scalar(lowering *l, ir_operand operand);
const value *typed_boolean(lowering *l, ir_operand truth);
const value *typed_object(lowering *l, ir_operand object, const chb_type *type, bool may_be_nil);
const value *typed_symbol(lowering *l, symbol *named);
/* The same value, which is known to be of one of these kinds. */
const value *typed_narrow(lowering *l, const value *v, uint32_t kinds);
/* One part of the value, as a slot of a wider type has it. */
ir_operand typed_part_as(lowering *l, const value *v, const inferred *type, lua_part part);
value *typed_variables(lowering *l, inferred type, const char *name);
void typed_assign(lowering *l, const value *variables, const value *v);
const value *typed_snapshot(lowering *l, const value *v);
/* As typed_if. */
ir_block *typed_if_kind(lowering *l, const value *v, uint32_t kinds);
const char *typed_constant_text(const value *v);
const symbol *typed_only_symbol(const value *v);

/* rows.c */
values typed_one(lowering *l, const value *v);
values typed_two(lowering *l, const value *first, const value *second);
values typed_prepend(lowering *l, const value *first, values rest);
void typed_append_all(lowering *l, values *list, values more);
values typed_from(lowering *l, values all, uint32_t first);
values typed_only_first(lowering *l, values list, uint32_t wanted);
/* One of the list, which may be absent. */
const value *typed_given_at(lowering *l, values list, uint32_t index);
/* The same, with nil for that. */
const value *typed_at(lowering *l, values list, uint32_t index);
ir_operand typed_count_of(lowering *l, values list);
/* A list of any length has this many values in variables. */
enum { MOST_LISTED = 8 };
/* Adds the items of a table, or the bytes of a string, between two positions. */
values typed_with_rest(lowering *l, values listed, const value *source, ir_operand first, ir_operand last);
/* Returns whether the row grew. */
bool typed_join_row(lowering *l, chb_arena *arena, row *holder, values given);
/* From a list to a value for each slot, and back. */
values typed_for_slots(lowering *l, const row *holder, values given);
values typed_from_slots(const row *holder, values parts);
void typed_name_slots(lowering *l, row *holder, const char *name);
void typed_store_all(lowering *l, const ir_operand *root, row *holder, values given);
values typed_load_all(lowering *l, const ir_operand *root, const row *holder);

/* Takes the values that are present. For all of a rest, the body is one loop. */
typedef struct visit {
    values all;
    const value *one;
    uint32_t index, next;
    ir_block *again, *done;
} visit;
bool typed_next_value(lowering *l, visit *each);
#define EACH_VALUE(each, list) for (visit each = {.all = (list)}; typed_next_value(l, &each);)

/* Takes the kinds of a value, and the types of a mixture, one at a time, each in a block of its own, which the caller
 * must end. */
typedef struct cases {
    const value *all, *one;
    lua_kind kind;
    symbol *symbol;
    uint32_t left, next_symbol, next_type;
    ir_block *otherwise, *other_type;
    struct cases *functions; /* of a key */
} cases;
bool typed_next_kind(lowering *l, cases *each);
bool typed_next_symbol(lowering *l, cases *each);
#define EACH_KIND(each, v) for (cases each = {.all = (v), .left = each.all->type.kinds}; typed_next_kind(l, &each);)
#define EACH_SYMBOL(each, v) for (cases each = {.all = (v)}; typed_next_symbol(l, &each);)

/* Brings together the values of several ways through the code. */
typedef struct merge {
    LIST(struct merge_arm) arms;
} merge;
/* Both end the current block. */
void typed_offer_all(lowering *l, merge *ways, values offered);
void typed_offer(lowering *l, merge *ways, const value *offered);
/* For nil, the code goes on. */
void typed_offer_unless_nil(lowering *l, merge *ways, const value *offered);
values typed_merge_all(lowering *l, merge *ways);
const value *typed_merge(lowering *l, merge *ways);

/* errors.c: Lua's checks and messages. */
const char *typed_kind_name(const value *one);
const char *typed_type_name(lowering *l, const inferred *type);
/* "attempt to <action> a nil value (local 'x')" */
const value *typed_raise_attempt(lowering *l, const char *action, const value *one);
const char *typed_origin_text(lowering *l, const value *v);
void typed_raise_if_kind(lowering *l, const value *v, uint32_t kinds, const char *message);
/* Raises "<context> (<wanted> expected, got ...)" for a value of any other kind. */
const value *typed_expect(lowering *l, const value *v, uint32_t kinds, const char *context, const char *wanted);
/* The call, with only this argument. */
invocation typed_about_one(lowering *l, const invocation *call, const visit *argument);
const value *typed_argument(lowering *l, const invocation *call, uint32_t index, uint32_t kinds, const char *wanted);
/* Both take nil, but not the want of a value, which is what a call of a function that returns nothing leaves. */
void typed_need_argument(lowering *l, const invocation *call, uint32_t index, const char *complaint);
const value *typed_any_argument(lowering *l, const invocation *call, uint32_t index);
ir_operand typed_integer_argument(lowering *l, const invocation *call, uint32_t index, const ir_operand *fallback);
ir_operand typed_real_argument(lowering *l, const invocation *call, uint32_t index);
ir_operand typed_text_argument(lowering *l, const invocation *call, uint32_t index);
/* Empty by default. */
ir_operand typed_optional_text(lowering *l, const invocation *call, uint32_t index);
const value *typed_number_argument(lowering *l, const invocation *call, uint32_t index);

/* arithmetic.c, comparisons.c and text.c */
ir_operand typed_to_real(lowering *l, const value *number);
ir_operand typed_to_integer(lowering *l, const value *number, const char *message);
const value *typed_operate(lowering *l, lua_operation operation, const value *a, const value *b);
const value *typed_length_of(lowering *l, const value *v, bool is_raw);
/* Offers the result of a metamethod or of the registry's operator, if there is one. Otherwise the code goes on. */
void typed_try_operator(lowering *l, merge *result, lua_operation operation, const value *a, const value *b);
/* Each ends the current block. */
void typed_branch_on_truth(lowering *l, const value *v, ir_block *yes, ir_block *no);
void typed_branch_on_equal(lowering *l, const value *a, const value *b, bool is_raw, ir_block *yes, ir_block *no);
void typed_branch_on_order(lowering *l, const value *a, bool or_equal, const value *b, ir_block *yes, ir_block *no);
const value *typed_truth_of_branch(lowering *l, ir_block *yes, ir_block *no);
ir_operand typed_to_text(lowering *l, const value *v);
const value *typed_to_number(lowering *l, ir_operand text);
void typed_check_joinable(lowering *l, const value **operands, uint32_t count);
const value *typed_concatenate(lowering *l, const value *a, const value *b);

/* tables.c and lists.c: a table, with no metamethods. */
const value *typed_construct(lowering *l, const lua_node *node);
hashed *typed_hashed(lowering *l, shape *table, lua_kind kind);
slot *typed_field_slot(lowering *l, shape *table, const char *name, bool creates);
const value *typed_load_from(lowering *l, const value *table, slot *holder);
void typed_store_in(lowering *l, const value *table, slot *holder, const value *stored);
/* False if no metatable that the value may have can hold it. Nearly all programs lack the rarer ones. */
bool typed_may_have_metafield(lowering *l, const value *table, const char *name);
const value *typed_raw_get(lowering *l, const value *table, const value *key);
void typed_raw_set(lowering *l, const value *table, const value *key, const value *stored);
typedef struct columns {
    const inferred *type;
    ir_operand arrays[PART_COUNT];
    lua_part first;
} columns;
columns typed_map_columns(lowering *l, hashed *entries, ir_operand map);
columns typed_list_columns(lowering *l, const value *table);
const value *typed_load_row(lowering *l, const columns *from, ir_operand index);
void typed_store_row(lowering *l, const columns *to, ir_operand index, const value *stored);
ir_operand typed_map_of(lowering *l, const value *table, hashed *entries);
ir_operand typed_map_array(lowering *l, hashed *entries, ir_operand map, uint32_t index);
/* Offers the value, or nil. Takes null for the entries. */
void typed_offer_entry(lowering *l, merge *ways, const value *table, hashed *entries, ir_operand key);
/* Makes the end of the columns a border again. */
void typed_list_settle(lowering *l, const value *table, bool may_absorb);
void typed_map_remove(lowering *l, const value *table, hashed *entries, ir_operand key);
/* These take an array of the registry's too. */
ir_operand typed_list_length(lowering *l, const value *list);
const value *typed_list_get(lowering *l, const value *list, ir_operand key);
void typed_list_set(lowering *l, const value *list, ir_operand key, const value *stored);
void typed_list_insert(lowering *l, const value *list, const ir_operand *position, const value *stored);
const value *typed_list_remove(lowering *l, const value *list, ir_operand position);
bool typed_is_array(const value *one);

/* names.c: a field by a computed name. Unless the key is that of a field, the code goes on. */
slot_list typed_sorted_fields(lowering *l, shape *table);
void typed_try_named_get(lowering *l, merge *ways, const value *table, const value *key);
void typed_try_named_set(lowering *l, const value *table, const value *key, const value *stored, ir_block *done);
/* For `table[key] = value` with an entry of `source`: each field gets only what its namesake holds. */
void typed_try_copy(lowering *l, const value *table, shape *source, const value *key, const value *stored,
                    ir_block *done);

/* keys.c: how a key is kept. */
/* A function is kept as its upvalues, which tell one closure from another. One that can have none is a code. */
#define KIND_CODE KIND_ABSENT
/* A float with a whole value is that integer. */
const value *typed_normalised_key(lowering *l, const value *key);
const chb_type *typed_key_type(lowering *l, const hashed *entries);
bool typed_is_usable_key(const value *key);
ir_operand typed_key_operand(lowering *l, hashed *entries, const value *key);
const value *typed_key_at(lowering *l, hashed *entries, ir_operand key);
/* Takes the key in each way that it can be kept. Its `kind` is that of the entries. */
bool typed_next_key(lowering *l, cases *each);
#define EACH_KEY(each, key) \
    for (cases each = {.all = typed_normalised_key(l, key), .left = each.all->type.kinds}; typed_next_key(l, &each);)
/* Has all such keys numbered as they are made, which gives them their order. */
void typed_number_keys(lowering *l, const inferred *keys);
const value *typed_next_serial(lowering *l);
void typed_number_object(lowering *l, const value *object);

/* traversal.c: pairs and next. */
typedef struct traversal {
    const value *table;
    ir_operand item, field; /* the next of each */
    ir_operand stage;       /* twice the place of a kind of key, and one more once it has given an entry */
    ir_operand last_keys[KIND_COUNT];
    ir_operand keys; /* of a dictionary */
} traversal;
traversal typed_start_traversal(lowering *l, const value *table);
/* Goes on as if it had just given this key, unless that is nil. */
void typed_seek(lowering *l, const traversal *state, const value *key);
/* The next key and value, or else a jump to `end`. */
values typed_traverse(lowering *l, const traversal *state, ir_block *end);

/* members.c: indexing anything. */
const value *typed_index(lowering *l, const value *holder, const value *key);
void typed_set_index(lowering *l, const value *holder, const value *key, const value *stored);
const value *typed_metafield(lowering *l, const value *table, const char *name);
/* The same for any value, and at no cost unless some code defines one of that name. */
const value *typed_rare_metafield(lowering *l, const value *v, const char *name);
const value *typed_name(lowering *l, const char *name);

/* objects.c and properties.c: the members of the registry's types. */
const value *typed_get_member(lowering *l, const value *one, const char *name);
/* The undeclared field, if the name can mean nothing else. */
slot *typed_plain_member(lowering *l, const value *one, const char *name);
const value *typed_class_metafield(lowering *l, const value *one, const char *name);
void typed_set_member(lowering *l, const value *one, const char *name, const value *stored);
const value *typed_class_member(lowering *l, const chb_type *class, const char *name, bool is_virtual);
void typed_set_class_member(lowering *l, const chb_type *class, const char *name, const value *stored);
values typed_create(lowering *l, const chb_type *type, values arguments);
const chb_type *typed_registry_type(const value *one);
function_list typed_methods_named(lowering *l, const chb_type *type, const char *prefix, const char *name);
bool typed_has_property(lowering *l, const chb_type *type, const char *name);
const value *typed_get_property(lowering *l, const value *one, const char *name);
void typed_set_property(lowering *l, const value *one, const char *name, const value *stored);
/* Gives a value of a value type new contents, or one component of it, wherever Lua would see that. */
void typed_change_value(lowering *l, const value *one, const chb_field *component, ir_operand contents);

/* computed.c: `object[name]`. */
bool typed_has_lua_members(lowering *l, const value *one);
const value *typed_get_computed(lowering *l, const value *one, const value *key);
void typed_set_computed(lowering *l, const value *one, const value *key, const value *stored);

/* early_fields.c */
void typed_find_early_fields(lowering *l, const lua_node *block, uint32_t at);
/* The set of their names. */
chb_map *typed_early_fields(lowering *l, const lua_node *constructor);

/* places.c */
/* "a.b:c", or null. */
const char *typed_title_of(chb_arena *arena, const lua_node *target, bool is_method);
void typed_find_places(inference *whole, const lua_file *file);
/* "Main:Start at self.stats", and if it is exact, ".bonus" after that. */
const char *typed_place_of(lowering *l, const lua_node *node, bool is_exact);
/* Both are for a function with no name. */
const char *typed_title_by_place(lowering *l, const lua_node *function);
naming typed_names_by_place(lowering *l, const lua_node *function);

/* symbols.c */
void typed_list_symbols(inference *whole);
symbol *typed_add_symbol(inference *whole, const char *name);
symbol *typed_type_symbol(lowering *l, const chb_type *type);
void typed_add_definer(inference *whole, const char *name, const chb_type *type);
uint32_t typed_code_of(inference *whole, const char *name);
/* Null if there is no such name. */
const value *typed_get_symbol(lowering *l, const char *name);
bool typed_is_variable(const symbol *named);
bool typed_set_symbol(lowering *l, const char *name, const value *stored);

/* bridge.c, dictionaries.c, overloads.c and callbacks.c: to and from the registry. */
enum { NO_FIT = 1 << 20 };
uint32_t typed_fit(const inferred *type, const chb_type *wanted);
const value *typed_from_registry(lowering *l, ir_operand operand, const chb_type *type, uint32_t flags);
const value *typed_from_place(lowering *l, ir_operand place, uint32_t flags, const value *holder, const value *key);
/* The same value, marked as a constant if it is an object that was held in place. */
const value *typed_as_const(lowering *l, const value *v, uint32_t flags);
void typed_require_changeable(lowering *l, const value *v);
ir_operand typed_to_registry(lowering *l, const value *v, const chb_type *type, const char *context);
ir_operand typed_box(lowering *l, const family *kin, ir_operand contents);
ir_operand typed_unbox(lowering *l, const family *kin, ir_operand box);
ir_operand typed_contents(lowering *l, const value *one);
void typed_store_in_registry(lowering *l, ir_operand place, uint32_t flags, ir_operand source);
/* As the type that it would be best as. */
const chb_type *typed_natural_type(const value *one);
const value *typed_with_hint(lowering *l, const value *v, const lua_hint *hint);
const value *typed_dictionary_get(lowering *l, const value *dictionary, const value *key);
void typed_dictionary_set(lowering *l, const value *dictionary, const value *key, const value *stored);
ir_operand typed_to_dictionary(lowering *l, const value *table);
const value *typed_default_value(lowering *l, const chb_function *function, uint32_t index);
const chb_function *typed_choose(function_list overloads, values arguments);
values typed_call_function(lowering *l, const chb_function *callee, values arguments, bool is_virtual);
values typed_call_overloads(lowering *l, const char *name, function_list overloads, values arguments, bool is_virtual);
/* The first is a function, and the rest are arguments to keep for it. */
ir_operand typed_make_delegate(lowering *l, values bound, const chb_type *type);
const chb_type *typed_listener_type(lowering *l, const value *function, uint32_t bound);
values typed_call_delegate(lowering *l, const value *delegate, values arguments);
void typed_lower_callback(inference *whole, struct callback *lowered);

/* variables.c */
local *typed_local(lowering *l, const lua_variable *variable);
void typed_declare(lowering *l, const lua_variable *variable, const value *first);
void typed_declare_function(lowering *l, const lua_node *statement);
const value *typed_read_variable(lowering *l, const lua_variable *variable);
void typed_write_variable(lowering *l, const lua_variable *variable, const value *stored);
const value *typed_read_global(lowering *l, const char *name);
void typed_write_global(lowering *l, const char *name, const value *stored);
const value *typed_make_closure(lowering *l, closure *made);
const chb_type *typed_environment_class(lowering *l, closure *of);
void typed_mark(lowering *l, uint32_t flags);
void typed_close_scope(lowering *l, uint32_t outer_count);

/* functions.c and calls.c */
closure *typed_closure_of(inference *whole, const lua_file *file, const lua_node *node, const char *title);
/* A stack shows the name only if it follows the word `function`. */
closure *typed_nested_closure(lowering *l, const lua_node *node, const char *name, bool is_shown);
lowering typed_begin(inference *whole, chb_arena *scratch, closure *lowered, chb_function *descriptor);
void typed_end(lowering *l);
values typed_parameters_of(lowering *l, uint32_t first);
void typed_lower_closure(inference *whole, closure *lowered);
void typed_return(lowering *l, values results);
values typed_call(lowering *l, const value *callee, values arguments, uint32_t wanted);
values typed_call_closure(lowering *l, closure *callee, ir_operand environment, values arguments, bool is_last);
/* Works out all of a call but the call itself. */
const value *typed_callee_of(lowering *l, const lua_node *node, values *arguments);
values typed_call_node(lowering *l, const lua_node *node, uint32_t wanted);
const value *typed_call_for_one(lowering *l, const value *callee, values arguments);

/* expressions.c, statements.c and loops.c */
const value *typed_expression(lowering *l, const lua_node *node);
/* Appends them. The last gives all its values, of which no more than `wanted` matter in all. */
void typed_expressions(lowering *l, const lua_nodes *nodes, uint32_t wanted, values *list);
/* Lua reads a local variable that is an operand only once the other operands have been worked out. */
const value *typed_read_again(lowering *l, const lua_node *node, const value *earlier);
void typed_condition(lowering *l, const lua_node *node, ir_block *yes, ir_block *no);
void typed_statements(lowering *l, const lua_node *block);
void typed_loop(lowering *l, const lua_node *node);
/* What the loop goes through with `pairs`, if it does. */
inferred *typed_listed_by(lowering *l, const lua_node *loop);
ir_block *typed_target_of(lowering *l, const lua_node *node);

/* formulas.c: the function itself, unless it only calculates. */
closure *typed_copy_for(lowering *l, closure *callee, values arguments);

/* invariants.c */
void typed_loop_with_invariants(lowering *l, const lua_node *node);
void typed_note_write(lowering *l, slot *holder);
void typed_note_indexing(lowering *l, const lua_node *index);
/* Null unless it was found before the loop. For `a[b]`, it has a value only if `a` is not nil. */
const value *typed_invariant(const lowering *l, const lua_node *node);

/* library*.c */
typedef struct library_entry {
    const char *name;
    builtin *builtin;
    const void *detail;
    const char *source;
    bool is_constant;
} library_entry;
/* Each ends with an entry that has no name. */
extern const library_entry typed_base_library[], typed_math_library[], typed_string_library[], typed_table_library[],
    typed_coroutine_library[], typed_utf8_library[];
/* Offers "thread" if the table is a coroutine. Otherwise the code goes on. */
void typed_try_thread_name(lowering *l, merge *ways, const value *table);
builtin typed_format, typed_convert, typed_find, typed_match, typed_search, typed_match_each, typed_substitute;
/* Calls a copy of its own, for this call, of the function that the source returns. */
values typed_call_source(lowering *l, const void *variant, const char *name, const char *source, values arguments);
const value *typed_require(lowering *l, const lua_file *file);

/* directory.c */

void typed_add_to_directory(lowering *l, const char *owner, char mark, const char *name, const char *table);
/* If it holds a static table. `class` is null for a global. */
void typed_list_static(lowering *l, const chb_type *class, const slot *holder, const char *name);
void typed_publish_directory(inference *whole);

#endif
