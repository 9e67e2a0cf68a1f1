/* Where each constructor and each function with no name stands in its statement. A reload knows them again by that, so
 * adding one elsewhere in the function does not change which is which. */
#include "lang/lua/typed/lowering.h"

const char *typed_title_of(chb_arena *arena, const lua_node *target, bool is_method) {
    if (target->kind == LUA_NODE_NAME) return target->text.data;
    if (target->kind != LUA_NODE_INDEX || target->right->kind != LUA_NODE_STRING) return NULL;
    const char *outer = typed_title_of(arena, target->left, false), *name = target->right->text.data;
    return outer ? chb_arena_format(arena, "%s%s%s", outer, is_method ? ":" : ".", name) : name;
}

enum { LONGEST_PATH = 120 };

typedef struct place {
    const char *variable, *path;
} place;

static place extended(inference *whole, place outer, const char *mark, const char *step) {
    if (strlen(outer.path) + strlen(step) < LONGEST_PATH)
        outer.path = chb_arena_format(whole->arena, "%s%s%s", outer.path, mark, step);
    return outer;
}

static place given_to(inference *whole, const lua_node *statement, uint32_t index) {
    const lua_node *target = index < statement->targets.count ? statement->targets.items[index] : NULL;
    while (target && target->kind == LUA_NODE_INDEX && target->right->kind != LUA_NODE_STRING) target = target->left;
    const char *name = target                               ? typed_title_of(whole->arena, target, false)
                       : index < statement->variables.count ? statement->variables.items[index]->name
                                                            : NULL;
    return (place){name ? name : "", ""};
}

/* `Events.On("hit", ...)` adds both its names. */
static place passed_by(inference *whole, place outer, const lua_node *call) {
    const char *callee =
        call->kind == LUA_NODE_METHOD_CALL ? call->text.data : typed_title_of(whole->arena, call->left, false);
    if (!callee || typed_same(callee, "setmetatable")) return outer;
    const lua_node *first = call->values.count ? call->values.items[0] : NULL;
    outer = extended(whole, outer, " for ", callee);
    const bool is_named = first && first->kind == LUA_NODE_STRING && lua_is_name(first->text.data);
    return is_named ? extended(whole, outer, " ", first->text.data) : outer;
}

static void find_places(inference *whole, const lua_node *node, place here) {
    if (!node) return;
    if (node->kind == LUA_NODE_TABLE || node->kind == LUA_NODE_FUNCTION)
        *(place *)typed_note(whole, node, &whole->names, sizeof here) = here;
    if (node->kind == LUA_NODE_FUNCTION) here = (place){"", ""};
    if (node->kind == LUA_NODE_ENTRY && node->left && node->left->kind == LUA_NODE_STRING &&
        lua_is_name(node->left->text.data))
        here = extended(whole, here, ".", node->left->text.data);
    find_places(whole, node->left, here);
    find_places(whole, node->right, here);
    find_places(whole, node->body, here);
    if (node->kind == LUA_NODE_CALL || node->kind == LUA_NODE_METHOD_CALL) here = passed_by(whole, here, node);
    const bool gives = node->kind == LUA_NODE_LOCAL || node->kind == LUA_NODE_ASSIGN;
    FOR_EACH (i, node->values) find_places(whole, node->values.items[i], gives ? given_to(whole, node, i) : here);
}

void typed_find_places(inference *whole, const lua_file *file) {
    find_places(whole, file->chunk->function, (place){"", ""});
}

const char *typed_place_of(lowering *l, const lua_node *node, bool is_exact) {
    const place *found = NOTE(l, node, &l->whole->names, place);
    const char *path = found->path && is_exact ? found->path : "", *variable = found->variable ? found->variable : "";
    return chb_arena_format(l->arena, "%s%s%s%s", l->closure->title, *variable ? " at " : "", variable, path);
}
