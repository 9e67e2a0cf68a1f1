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
    uint32_t *sharers; /* of a function: how many have just this place */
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
    return (place){name ? name : "", "", NULL};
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

static void find_places(inference *whole, const lua_node *function, const lua_node *node, place here) {
    if (!node) return;
    if (node->kind == LUA_NODE_FUNCTION) {
        const char *key = chb_arena_format(whole->arena, "%p %s%s", (const void *)function, here.variable, here.path);
        if (!(here.sharers = chb_map_get_text(&whole->places, key)))
            chb_map_set_text(whole->arena, &whole->places, key, here.sharers = NEW(whole->arena, uint32_t));
        ++*here.sharers;
        function = node;
    }
    if (node->kind == LUA_NODE_TABLE || node->kind == LUA_NODE_FUNCTION)
        *(place *)typed_note(whole, node, &whole->names, sizeof here) = here;
    if (node->kind == LUA_NODE_FUNCTION) here = (place){"", "", NULL};
    if (node->kind == LUA_NODE_ENTRY && node->left && node->left->kind == LUA_NODE_STRING &&
        lua_is_name(node->left->text.data))
        here = extended(whole, here, ".", node->left->text.data);
    find_places(whole, function, node->left, here);
    find_places(whole, function, node->right, here);
    find_places(whole, function, node->body, here);
    if (node->kind == LUA_NODE_CALL || node->kind == LUA_NODE_METHOD_CALL) here = passed_by(whole, here, node);
    const bool gives = node->kind == LUA_NODE_LOCAL || node->kind == LUA_NODE_ASSIGN;
    FOR_EACH (i, node->values)
        find_places(whole, function, node->values.items[i], gives ? given_to(whole, node, i) : here);
}

void typed_find_places(inference *whole, const lua_file *file) {
    find_places(whole, NULL, file->chunk->function, (place){"", "", NULL});
}

const char *typed_place_of(lowering *l, const lua_node *node, bool is_exact) {
    const place *found = NOTE(l, node, &l->whole->names, place);
    const char *path = found->path && is_exact ? found->path : "", *variable = found->variable ? found->variable : "";
    /* Their order tells them apart only while their number stays the same. */
    if (found->sharers && *found->sharers > 1)
        path = chb_arena_format(l->arena, "%s, one of %u", path, *found->sharers);
    return chb_arena_format(l->arena, "%s%s%s%s", l->closure->title, *variable ? " at " : "", variable, path);
}
