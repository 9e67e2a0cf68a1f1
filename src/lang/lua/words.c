/* The words of a function, by which a save or a reload knows it again. */
#include "lang/lua/words.h"

#include "ir/build.h"

#include <string.h>

static uint64_t add_nodes(uint64_t shape, lua_nodes nodes);

static uint64_t add_node(uint64_t shape, const lua_node *node) {
    if (!node || node->kind == LUA_NODE_FUNCTION) return shape;
    const bool is_word = node->kind == LUA_NODE_STRING ? node->word_end != NULL : node->text.size != 0;
    if (is_word) shape = ir_add_to_shape(shape, node->text);
    if (node->kind >= LUA_NODE_BLOCK) shape = ir_add_to_shape(shape, (chb_bytes){";", 1});
    FOR_EACH (i, node->variables)
        shape =
            ir_add_to_shape(shape, (chb_bytes){node->variables.items[i]->name, strlen(node->variables.items[i]->name)});
    shape = add_nodes(add_nodes(add_node(shape, node->left), node->targets), node->values);
    return add_node(add_node(shape, node->body), node->right);
}

static uint64_t add_nodes(uint64_t shape, lua_nodes nodes) {
    FOR_EACH (i, nodes) shape = add_node(shape, nodes.items[i]);
    return shape;
}

uint64_t lua_shape_of(const lua_node *function) { return add_node(0, function->body); }
