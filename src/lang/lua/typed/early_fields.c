/* The fields that a new table gets before any code can look at it, as in
 *
 *     local self = setmetatable({}, Class)
 *     self.x = x
 *
 * They count as the constructor's own, so they need no tag for nil. */
#include "lang/lua/typed/lowering.h"

static bool is_variable(const lua_node *node, const lua_variable *variable) {
    return node->kind == LUA_NODE_NAME && node->variable == variable;
}

static bool mentions(const lua_node *node, const lua_variable *variable) {
    if (!node) return false;
    bool is_so = is_variable(node, variable) || mentions(node->left, variable) || mentions(node->right, variable) ||
                 mentions(node->body, variable);
    FOR_EACH (i, node->targets) is_so = is_so || mentions(node->targets.items[i], variable);
    FOR_EACH (i, node->values) is_so = is_so || mentions(node->values.items[i], variable);
    return is_so;
}

static bool runs_nothing(const lua_node *node) {
    if (!node || node->kind <= LUA_NODE_STRING || node->kind == LUA_NODE_FUNCTION) return true;
    if (node->kind == LUA_NODE_NAME) return node->variable;
    bool is_so = node->kind == LUA_NODE_TABLE || node->kind == LUA_NODE_ENTRY;
    FOR_EACH (i, node->values) is_so = is_so && runs_nothing(node->values.items[i]);
    return is_so && runs_nothing(node->left) && runs_nothing(node->right);
}

static bool is_field_of(const lua_node *target, const lua_variable *variable) {
    return target->kind == LUA_NODE_INDEX && is_variable(target->left, variable) &&
           target->right->kind == LUA_NODE_STRING;
}

/* Once something refers to the table, a call might reach it. */
static bool is_blind(const lua_node *statement, const lua_variable *variable, bool *is_referred_to) {
    bool is_so = statement->kind == LUA_NODE_ASSIGN || statement->kind == LUA_NODE_LOCAL ||
                 statement->kind == LUA_NODE_LOCAL_FUNCTION;
    FOR_EACH (i, statement->targets) is_so = is_so && is_field_of(statement->targets.items[i], variable);
    FOR_EACH (i, statement->values) *is_referred_to |= is_so && mentions(statement->values.items[i], variable);
    FOR_EACH (i, statement->values) is_so = is_so && (!*is_referred_to || runs_nothing(statement->values.items[i]));
    return is_so;
}

static const lua_node *constructor_in(const lua_node *node) {
    const bool sets_metatable = node->kind == LUA_NODE_CALL && node->left->kind == LUA_NODE_NAME &&
                                !node->left->variable && typed_same(node->left->text.data, "setmetatable");
    if (sets_metatable && node->values.count) node = node->values.items[0];
    return node->kind == LUA_NODE_TABLE ? node : NULL;
}

chb_map *typed_early_fields(lowering *l, const lua_node *constructor) {
    return NOTE(l, constructor, &l->whole->texts, chb_map);
}

void typed_find_early_fields(lowering *l, const lua_node *block, uint32_t at) {
    enum { MOST_OTHERS = 16 };
    const lua_node *declaration = block->values.items[at];
    if (declaration->kind != LUA_NODE_LOCAL || declaration->variables.count != 1 || !declaration->values.count) return;
    const lua_node *constructor = constructor_in(declaration->values.items[0]);
    if (!constructor || chb_map_get_text(&l->whole->globals, "setmetatable")) return;
    bool is_referred_to = false;
    for (uint32_t others = 0; ++at < block->values.count && others < MOST_OTHERS;) {
        const lua_node *statement = block->values.items[at];
        if (!is_blind(statement, declaration->variables.items[0], &is_referred_to)) return;
        others += !statement->targets.count;
        FOR_EACH (i, statement->targets) {
            const chb_bytes *name = &statement->targets.items[i]->right->text;
            chb_map_set(l->whole->arena, typed_early_fields(l, constructor), name->data, name->size, name);
        }
    }
}
