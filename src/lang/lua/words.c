/* The words of a function, by which a save or a reload knows it again. */
#include "lang/lua/words.h"

#include "ir/build.h"

#include <string.h>

static uint64_t add_nodes(uint64_t shape, lua_nodes nodes);

static uint64_t add_name(uint64_t shape, const lua_variable *variable) {
    return ir_add_to_shape(shape, (chb_bytes){variable->name, strlen(variable->name)});
}

static uint64_t add_node(uint64_t shape, const lua_node *node) {
    if (!node || node->kind == LUA_NODE_FUNCTION) return shape;
    const bool is_word = node->kind == LUA_NODE_STRING ? node->word_end != NULL : node->text.size != 0;
    if (is_word) shape = ir_add_to_shape(shape, node->text);
    if (node->kind >= LUA_NODE_BLOCK) shape = ir_add_to_shape(shape, (chb_bytes){";", 1});
    FOR_EACH (i, node->variables) shape = add_name(shape, node->variables.items[i]);
    shape = add_nodes(add_nodes(add_node(shape, node->left), node->targets), node->values);
    return add_node(add_node(shape, node->body), node->right);
}

static uint64_t add_nodes(uint64_t shape, lua_nodes nodes) {
    FOR_EACH (i, nodes) shape = add_node(shape, nodes.items[i]);
    return shape;
}

uint64_t lua_shape_of(const lua_node *function) { return add_node(0, function->body); }

static uint64_t add_text(uint64_t hash, const lua_node *node) {
    if (!node) return ir_add_to_shape(hash, (chb_bytes){"", 0});
    const bool is_number = node->kind == LUA_NODE_INTEGER || node->kind == LUA_NODE_FLOAT;
    const uint64_t facts[] = {node->kind, node->operation, node->targets.count, node->values.count,
                              is_number ? (uint64_t)node->integer : node->is_vararg};
    hash = ir_add_to_shape(ir_add_to_shape(hash, (chb_bytes){(const char *)facts, sizeof facts}), node->text);
    FOR_EACH (i, node->variables) hash = add_name(hash, node->variables.items[i]);
    FOR_EACH (i, node->targets) hash = add_text(hash, node->targets.items[i]);
    FOR_EACH (i, node->values) hash = add_text(hash, node->values.items[i]);
    return add_text(add_text(add_text(hash, node->left), node->body), node->right);
}

uint64_t lua_text_of(const lua_node *function) { return add_text(0, function); }
