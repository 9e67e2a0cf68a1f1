/* `StartCoroutine(self.Patrol)` can only mean `StartCoroutine(self.Patrol, self)`, so it becomes that, in the tree and
 * in the text that liblua gets. */
#include "lang/lua/constants.h"
#include "lang/lua/provider.h"

#include <string.h>

typedef struct rewriting {
    chb_arena *arena;
    const lua_class *class;
    chb_text text;
    const char *copied; /* how far `text` has the source */
} rewriting;

static bool takes_routine(const rewriting *r, const lua_node *callee) {
    static const char *const takers[] = {"StartCoroutine", "Routine",     "WaitUntil",    "Condition",
                                         "Timer.After",    "Timer.Every", "Events.Listen"};
    const char *path = lua_global_path(r->arena, callee);
    for (size_t i = 0; path && i < CHB_COUNT(takers); i++)
        if (strcmp(path, takers[i]) == 0) return true;
    return false;
}

static bool is_own_method(const rewriting *r, const lua_node *node) {
    if (node->kind != LUA_NODE_INDEX || !node->right->word_end || node->right->kind != LUA_NODE_STRING) return false;
    const lua_function *method = chb_map_get_text(&r->class->functions_by_name, node->right->text.data);
    return method && method->is_method && node->left->kind == LUA_NODE_NAME && !strcmp(node->left->text.data, "self");
}

static void rewrite(rewriting *r, lua_node *node) {
    if (!node) return;
    /* In the order of the text. */
    if (node->kind == LUA_NODE_REPEAT) rewrite(r, node->body);
    rewrite(r, node->left);
    FOR_EACH (i, node->values) rewrite(r, node->values.items[i]);
    if (node->kind != LUA_NODE_REPEAT) rewrite(r, node->body);
    rewrite(r, node->right);
    const lua_node *last = node->values.count ? node->values.items[node->values.count - 1] : NULL;
    if (node->kind != LUA_NODE_CALL || !last || !is_own_method(r, last) || !takes_routine(r, node->left)) return;
    APPEND(r->arena, node->values, last->left);
    chb_text_add_bytes(&r->text, r->copied, (size_t)(last->right->word_end - r->copied));
    chb_text_add(&r->text, ", self");
    r->copied = last->right->word_end;
}

void lua_pass_receivers(chb_arena *arena, const lua_class *class) {
    lua_chunk *chunk = (lua_chunk *)class->file->chunk;
    rewriting r = {arena, class, .text.arena = arena, .copied = chunk->text.data};
    rewrite(&r, chunk->function);
    if (r.copied == chunk->text.data) return;
    chb_text_add_bytes(&r.text, r.copied, (size_t)(chunk->text.data + chunk->text.size - r.copied));
    chunk->text = (chb_bytes){r.text.data, r.text.size};
}
