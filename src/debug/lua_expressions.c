/* Expressions and assignments in Lua's syntax and with its rules, for a frame that is written in Lua. */
#include "debug/values.h"
#include "lang/lua/constants.h"
#include "lang/lua/provider.h"

#include <cherub/string.h>

enum { ARGUMENTS_MAX = 8 };

typedef struct evaluator {
    debug_view *view;
    const debug_scope *scope;
} evaluator;

static const debug_value none;

static debug_value evaluate(const evaluator *e, const lua_node *node);

static debug_value boolean(const evaluator *e, bool value) { return debug_constant(e->view, &chb_bool_type, &value); }
static debug_value integer(const evaluator *e, int64_t value) {
    return debug_constant(e->view, &chb_int64_type, &value);
}
static debug_value number(const evaluator *e, double value) {
    return debug_constant(e->view, &chb_double_type, &value);
}

static bool is_nil(debug_value value) {
    return value.type == &chb_void_type || (chb_type_is_object(value.type) && !debug_object_of(value));
}

static bool is_true(debug_value value) {
    return value.type && !is_nil(value) && (value.type != &chb_bool_type || *(const bool *)value.storage);
}

static bool read_number(debug_value value, debug_number *found) {
    return value.type != &chb_bool_type && debug_read_number(value, found);
}

/* "Tween::Ease" for a name and its members, unless a variable has that name. */
static const char *registry_path(const evaluator *e, const lua_node *node) {
    const lua_node *root = node;
    while (root->kind == LUA_NODE_INDEX) root = root->left;
    const char *path = lua_global_path(&e->view->arena, node);
    if (!path || debug_find_local(e->scope, root->text.data).type) return NULL;
    return lua_registry_name(&e->view->arena, path);
}

static debug_value index_value(const evaluator *e, debug_value holder, debug_value key) {
    debug_view *view = e->view;
    debug_number position;
    if (view->problem) return none;
    if (is_nil(holder)) return debug_fail(view, "attempt to index a nil value");
    if (holder.type->kind == CHB_KIND_ARRAY && read_number(key, &position))
        return position.integer >= 1 && position.integer <= debug_element_count(holder)
                   ? debug_element(view, holder, integer(e, position.integer - 1))
                   : debug_null();
    if (holder.type->kind == CHB_KIND_DICTIONARY) return debug_element(view, holder, key);
    if (debug_is_typed_table(holder)) return debug_typed_entry(view, holder, key);
    const bool is_table = holder.foreign && holder.foreign->description;
    const debug_value member =
        key.type == &chb_string_type && !is_table ? debug_member(view, holder, chb_string_text(key.storage)) : none;
    if (member.type || view->problem) return member;
    if (holder.foreign && holder.foreign->find) return holder.foreign->find(view, holder.foreign, key);
    return debug_fail(view, "%s has no member %s", debug_type_of(holder)->name, debug_describe(view, key));
}

static debug_value evaluate_index(const evaluator *e, const lua_node *node) {
    const char *path = registry_path(e, node);
    const debug_value global = path ? debug_find_global(e->view, e->scope, path) : none;
    if (global.type) return global;
    const debug_value holder = evaluate(e, node->left);
    return index_value(e, holder, evaluate(e, node->right));
}

static debug_value evaluate_name(const evaluator *e, const char *name) {
    debug_value found = debug_find_local(e->scope, name);
    if (!found.type) found = debug_find_global(e->view, e->scope, name);
    return found.type ? found : debug_fail(e->view, "there is no '%s' here", name);
}

static debug_value evaluate_call(const evaluator *e, const lua_node *node) {
    debug_view *view = e->view;
    const bool is_method = node->kind == LUA_NODE_METHOD_CALL;
    const char *path = is_method ? NULL : registry_path(e, node->left);
    if (!is_method && !path)
        return debug_fail(view, "a Lua function is not called here, since it could change the program");
    if (node->values.count > ARGUMENTS_MAX) return debug_fail(view, "there are too many arguments");
    debug_values arguments = {0};
    if (is_method) APPEND(&view->arena, arguments, evaluate(e, node->left));
    FOR_EACH (i, node->values) APPEND(&view->arena, arguments, evaluate(e, node->values.items[i]));
    if (view->problem) return none;
    if (!is_method) return debug_call_global(view, e->scope, path, &arguments);
    if (is_nil(arguments.items[0])) return debug_fail(view, "attempt to index a nil value");
    return debug_call_method(view, node->text.data, arguments.items, arguments.count);
}

static debug_value length_of(const evaluator *e, debug_value value) {
    if (value.type == &chb_string_type) return integer(e, (int64_t)chb_string_length(value.storage));
    if (value.type->kind == CHB_KIND_ARRAY) return integer(e, debug_element_count(value));
    if (value.foreign && value.foreign->description) return integer(e, value.foreign->length);
    if (debug_is_typed_table(value)) return integer(e, debug_typed_length(e->view, value));
    return debug_fail(e->view, "%s has no length", value.type->name);
}

static debug_value evaluate_unary(const evaluator *e, const lua_node *node) {
    const debug_value value = evaluate(e, node->left);
    if (!value.type) return none;
    if (node->operation == LUA_OPERATION_NOT) return boolean(e, !is_true(value));
    if (node->operation == LUA_OPERATION_LENGTH) return length_of(e, value);
    return debug_apply(e->view, node->operation == LUA_OPERATION_NEGATE ? "*" : "^", value, integer(e, -1));
}

static debug_value evaluate_literal(const evaluator *e, const lua_node *node) {
    if (node->kind == LUA_NODE_INTEGER) return integer(e, node->integer);
    if (node->kind == LUA_NODE_FLOAT) return number(e, node->number);
    return debug_fail(e->view, "'%s' does not apply to these numbers", lua_operation_symbol(node->operation));
}

static lua_node literal_of(debug_number value) {
    return value.is_real ? (lua_node){.kind = LUA_NODE_FLOAT, .number = value.real}
                         : (lua_node){.kind = LUA_NODE_INTEGER, .integer = value.integer};
}

static debug_value calculate(const evaluator *e, lua_operation operation, debug_number a, debug_number b) {
    lua_node left = literal_of(a), right = literal_of(b);
    const lua_node both = {.kind = LUA_NODE_BINARY, .operation = operation, .left = &left, .right = &right};
    return evaluate_literal(e, lua_fold(&e->view->arena, &both));
}

static bool are_equal(const evaluator *e, debug_value a, debug_value b) {
    debug_number ignored;
    if (is_nil(a) || is_nil(b)) return is_nil(a) && is_nil(b);
    if (a.foreign && a.foreign->description) return b.foreign && b.foreign->identity == a.foreign->identity;
    const bool are_alike = a.type == b.type || (read_number(a, &ignored) && read_number(b, &ignored)) ||
                           (chb_type_is_object(a.type) && chb_type_is_object(b.type));
    return are_alike && is_true(debug_apply(e->view, "==", a, b));
}

static debug_value evaluate_binary(const evaluator *e, const lua_node *node) {
    const lua_operation operation = node->operation;
    const debug_value a = evaluate(e, node->left);
    if (operation == LUA_OPERATION_AND || operation == LUA_OPERATION_OR)
        return is_true(a) == (operation == LUA_OPERATION_OR) ? a : evaluate(e, node->right);
    const debug_value b = evaluate(e, node->right);
    debug_number x, y;
    if (e->view->problem) return none;
    if (operation == LUA_OPERATION_EQUAL || operation == LUA_OPERATION_NOT_EQUAL)
        return boolean(e, are_equal(e, a, b) == (operation == LUA_OPERATION_EQUAL));
    if (operation == LUA_OPERATION_CONCATENATE)
        return debug_apply(e->view, "+", debug_apply(e->view, "+", debug_string(e->view, "", 0), a), b);
    if (operation < LUA_OPERATION_EQUAL && read_number(a, &x) && read_number(b, &y))
        return calculate(e, operation, x, y);
    const bool is_reversed = operation == LUA_OPERATION_MULTIPLY && read_number(a, &x);
    const bool has_text = a.type == &chb_string_type || b.type == &chb_string_type;
    if (operation < LUA_OPERATION_EQUAL && (has_text || operation > LUA_OPERATION_DIVIDE))
        return debug_fail(e->view, "'%s' needs numbers", lua_operation_symbol(operation));
    return debug_apply(e->view, lua_operation_symbol(operation), is_reversed ? b : a, is_reversed ? a : b);
}

static debug_value evaluate(const evaluator *e, const lua_node *node) {
    if (e->view->problem) return none;
    switch (node->kind) {
    case LUA_NODE_NIL: return debug_null();
    case LUA_NODE_TRUE:
    case LUA_NODE_FALSE: return boolean(e, node->kind == LUA_NODE_TRUE);
    case LUA_NODE_INTEGER:
    case LUA_NODE_FLOAT: return evaluate_literal(e, node);
    case LUA_NODE_STRING: return debug_string(e->view, node->text.data, node->text.size);
    case LUA_NODE_NAME: return evaluate_name(e, node->text.data);
    case LUA_NODE_INDEX: return evaluate_index(e, node);
    case LUA_NODE_CALL:
    case LUA_NODE_METHOD_CALL: return evaluate_call(e, node);
    case LUA_NODE_UNARY: return evaluate_unary(e, node);
    case LUA_NODE_BINARY: return evaluate_binary(e, node);
    case LUA_NODE_PARENTHESES: return evaluate(e, node->left);
    default: return debug_fail(e->view, "tables and functions cannot be made here");
    }
}

static void keep_problem(void *view, const chb_diagnostic *diagnostic) { debug_fail(view, "%s", diagnostic->message); }

/* Null unless the text is one statement. */
static const lua_node *parse(debug_view *view, const char *text, chb_diagnostic_callback *report) {
    const lua_chunk *chunk =
        lua_parse(&view->arena, "", (chb_bytes){text, strlen(text)}, &(chb_diagnostics){report, view, 0});
    return chunk && chunk->function->body->values.count == 1 ? chunk->function->body->values.items[0] : NULL;
}

static debug_value assign(const evaluator *e, const lua_node *assignment) {
    const debug_value target = evaluate(e, assignment->targets.items[0]),
                      source = evaluate(e, assignment->values.items[0]);
    if (e->view->problem || !debug_assign(e->view, target, source, e->scope->retired)) return none;
    return target.foreign ? source : target;
}

debug_value debug_evaluate_lua(debug_view *view, const debug_scope *scope, const char *expression) {
    const evaluator e = {view, scope};
    const lua_node *statement = scope->retired ? parse(view, expression, chb_ignore_diagnostic) : NULL;
    const bool assigns = statement && statement->kind == LUA_NODE_ASSIGN && statement->targets.count == 1;
    if (!assigns) statement = parse(view, chb_arena_format(&view->arena, "return %s", expression), keep_problem);
    if (!statement || statement->values.count != 1) return debug_fail(view, "expected one value");
    debug_value value = assigns ? assign(&e, statement) : evaluate(&e, statement->values.items[0]);
    value.flags |= DEBUG_LUA;
    return view->problem ? none : value;
}

bool debug_holds(debug_view *view, debug_value condition) {
    return condition.flags & DEBUG_LUA ? is_true(condition) : debug_truth_of(view, condition);
}
