#include "lang/lua/constants.h"

#include <math.h>
#include <string.h>

/* Locals that name each other twice would otherwise take exponential time. */
enum { MAX_STEPS = 1000, MAX_FOLDED_TEXT = 1 << 16 };

typedef struct folder {
    chb_arena *arena;
    uint32_t steps;
} folder;

const char *lua_global_path(chb_arena *arena, const lua_node *expression) {
    if (expression->kind == LUA_NODE_NAME) return expression->variable ? NULL : expression->text.data;
    if (expression->kind != LUA_NODE_INDEX || expression->right->kind != LUA_NODE_STRING) return NULL;
    const char *outer = lua_global_path(arena, expression->left);
    return outer ? chb_arena_format(arena, "%s.%s", outer, expression->right->text.data) : NULL;
}

static lua_node *literal(const folder *f, const lua_node *at, lua_node_kind kind) {
    return chb_arena_copy(f->arena, &(lua_node){.kind = kind, .line = at->line, .column = at->column}, sizeof *at);
}

static const lua_node *integer(const folder *f, const lua_node *at, uint64_t bits) {
    lua_node *node = literal(f, at, LUA_NODE_INTEGER);
    node->integer = (int64_t)bits;
    return node;
}

static const lua_node *number(const folder *f, const lua_node *at, double value) {
    lua_node *node = literal(f, at, LUA_NODE_FLOAT);
    node->number = value;
    return node;
}

static bool is_number(const lua_node *node) { return node->kind == LUA_NODE_INTEGER || node->kind == LUA_NODE_FLOAT; }
static double as_float(const lua_node *node) {
    return node->kind == LUA_NODE_FLOAT ? node->number : (double)node->integer;
}

static uint64_t shift_left(uint64_t bits, int64_t count) {
    return count <= -64 || count >= 64 ? 0 : count < 0 ? bits >> -count : bits << count;
}

static const lua_node *fold_integers(const folder *f, const lua_node *node, int64_t a, int64_t b) {
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    const int64_t remainder = b && b != -1 ? a % b : 0;
    const bool rounds_down = remainder && (remainder < 0) != (b < 0);
    switch (node->operation) {
    case LUA_OPERATION_ADD: return integer(f, node, x + y);
    case LUA_OPERATION_SUBTRACT: return integer(f, node, x - y);
    case LUA_OPERATION_MULTIPLY: return integer(f, node, x * y);
    case LUA_OPERATION_FLOOR_DIVIDE:
        return b ? integer(f, node, b == -1 ? 0 - x : (uint64_t)(a / b - rounds_down)) : node;
    case LUA_OPERATION_MODULO: return b ? integer(f, node, (uint64_t)(remainder + (rounds_down ? b : 0))) : node;
    case LUA_OPERATION_BIT_AND: return integer(f, node, x & y);
    case LUA_OPERATION_BIT_OR: return integer(f, node, x | y);
    case LUA_OPERATION_BIT_XOR: return integer(f, node, x ^ y);
    case LUA_OPERATION_SHIFT_LEFT: return integer(f, node, shift_left(x, b));
    case LUA_OPERATION_SHIFT_RIGHT: return integer(f, node, shift_left(x, (int64_t)(0 - y)));
    default: return node;
    }
}

static const lua_node *fold_floats(const folder *f, const lua_node *node, double a, double b) {
    const double remainder = fmod(a, b);
    switch (node->operation) {
    case LUA_OPERATION_ADD: return number(f, node, a + b);
    case LUA_OPERATION_SUBTRACT: return number(f, node, a - b);
    case LUA_OPERATION_MULTIPLY: return number(f, node, a * b);
    case LUA_OPERATION_DIVIDE: return number(f, node, a / b);
    case LUA_OPERATION_FLOOR_DIVIDE: return number(f, node, floor(a / b));
    case LUA_OPERATION_MODULO:
        return number(f, node, remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder);
    case LUA_OPERATION_POWER: return number(f, node, b == 2 ? a * a : pow(a, b));
    default: return node;
    }
}

static const lua_node *concatenate(const folder *f, const lua_node *node, chb_bytes left, chb_bytes right) {
    if (left.size + right.size > MAX_FOLDED_TEXT) return node;
    chb_text text = {.arena = f->arena};
    chb_text_add_bytes(&text, left.data, left.size);
    chb_text_add_bytes(&text, right.data, right.size);
    lua_node *joined = literal(f, node, LUA_NODE_STRING);
    joined->text = (chb_bytes){text.data, text.size};
    return joined;
}

static const lua_node *fold(folder *f, const lua_node *node);

static const lua_node *fold_binary(folder *f, const lua_node *node) {
    const lua_node *a = fold(f, node->left), *b = fold(f, node->right);
    if (node->operation == LUA_OPERATION_CONCATENATE && a->kind == LUA_NODE_STRING && b->kind == LUA_NODE_STRING)
        return concatenate(f, node, a->text, b->text);
    if (!is_number(a) || !is_number(b)) return node;
    const bool gives_float = node->operation == LUA_OPERATION_DIVIDE || node->operation == LUA_OPERATION_POWER;
    if (a->kind == LUA_NODE_INTEGER && b->kind == LUA_NODE_INTEGER && !gives_float)
        return fold_integers(f, node, a->integer, b->integer);
    return fold_floats(f, node, as_float(a), as_float(b));
}

static const lua_node *fold_negation(folder *f, const lua_node *node) {
    const lua_node *a = fold(f, node->left);
    if (a->kind == LUA_NODE_INTEGER) return integer(f, node, 0 - (uint64_t)a->integer);
    return a->kind == LUA_NODE_FLOAT ? number(f, node, -a->number) : node;
}

static bool is_path(const folder *f, const lua_node *node, const char *expected) {
    const char *path = lua_global_path(f->arena, node);
    return path && strcmp(path, expected) == 0;
}

static const double pi = 3.141592653589793;

static const lua_node *fold_library_constant(const folder *f, const lua_node *node) {
    if (is_path(f, node, "math.pi")) return number(f, node, pi);
    if (is_path(f, node, "math.huge")) return number(f, node, HUGE_VAL);
    if (is_path(f, node, "math.maxinteger")) return integer(f, node, INT64_MAX);
    return is_path(f, node, "math.mininteger") ? integer(f, node, (uint64_t)INT64_MIN) : node;
}

static const lua_node *fold_library_call(folder *f, const lua_node *node) {
    const lua_node *a = node->values.count == 1 ? fold(f, node->values.items[0]) : node;
    if (is_number(a) && is_path(f, node->left, "math.rad")) return number(f, node, as_float(a) * (pi / 180));
    if (is_number(a) && is_path(f, node->left, "math.sqrt")) return number(f, node, sqrt(as_float(a)));
    return node;
}

static const lua_node *fold(folder *f, const lua_node *node) {
    if (++f->steps > MAX_STEPS) return node;
    switch (node->kind) {
    case LUA_NODE_PARENTHESES: return fold(f, node->left);
    case LUA_NODE_NAME:
        return node->variable && node->variable->value && !node->variable->is_assigned ? fold(f, node->variable->value)
                                                                                       : node;
    case LUA_NODE_UNARY: return node->operation == LUA_OPERATION_NEGATE ? fold_negation(f, node) : node;
    case LUA_NODE_BINARY: return fold_binary(f, node);
    case LUA_NODE_INDEX: return fold_library_constant(f, node);
    case LUA_NODE_CALL: return fold_library_call(f, node);
    default: return node;
    }
}

const lua_node *lua_fold(chb_arena *arena, const lua_node *expression) { return fold(&(folder){arena, 0}, expression); }
