/* Where each constructor and each function with no name stands in its statement. A reload knows them again by that, so
 * adding one elsewhere in the function does not change which is which. */
#include "lang/lua/typed/lowering.h"
#include "lang/lua/words.h"

#include <inttypes.h>

const char *typed_title_of(chb_arena *arena, const lua_node *target, bool is_method) {
    if (target->kind == LUA_NODE_NAME) return target->text.data;
    if (target->kind != LUA_NODE_INDEX || target->right->kind != LUA_NODE_STRING) return NULL;
    const char *outer = typed_title_of(arena, target->left, false), *name = target->right->text.data;
    return outer ? chb_arena_format(arena, "%s%s%s", outer, is_method ? ":" : ".", name) : name;
}

enum { LONGEST_PATH = 120 };

typedef struct place {
    const char *variable, *path;
    uint32_t *sharers, *twins; /* of a function: how many have just this place, and how many of those its text */
    uint64_t text;
} place;

static const place nowhere = {.variable = "", .path = ""};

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
    return (place){.variable = name ? name : "", .path = ""};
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

static uint32_t *count_one_more(inference *whole, const char *key) {
    uint32_t *count = chb_map_get_text(&whole->places, key);
    if (!count) chb_map_set_text(whole->arena, &whole->places, key, count = NEW(whole->arena, uint32_t));
    ++*count;
    return count;
}

static void find_places(inference *whole, const lua_node *function, const lua_node *node, place here) {
    if (!node) return;
    if (node->kind == LUA_NODE_FUNCTION) {
        const char *key = chb_arena_format(whole->arena, "%p %s%s", (const void *)function, here.variable, here.path);
        here.text = lua_text_of(node);
        here.sharers = count_one_more(whole, key);
        here.twins = count_one_more(whole, chb_arena_format(whole->arena, "%s #%" PRIx64, key, here.text));
        function = node;
    }
    if (node->kind == LUA_NODE_TABLE || node->kind == LUA_NODE_FUNCTION)
        *(place *)typed_note(whole, node, &whole->names, sizeof here) = here;
    if (node->kind == LUA_NODE_FUNCTION) here = nowhere;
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
    find_places(whole, NULL, file->chunk->function, nowhere);
}

/* The library's functions have no places. */
static place place_of(lowering *l, const lua_node *node) {
    const place *found = NOTE(l, node, &l->whole->names, place);
    return found->path ? *found : nowhere;
}

static const char *spell(lowering *l, const char *function, place where) {
    return chb_arena_format(l->arena, "%s%s%s%s", function, *where.variable ? " at " : "", where.variable, where.path);
}

const char *typed_place_of(lowering *l, const lua_node *node, bool is_exact) {
    place found = place_of(l, node);
    if (!is_exact) found.path = "";
    return spell(l, is_exact ? l->closure->names.home : l->closure->names.place, found);
}

/* Their order tells functions apart only while their number stays the same. */
static const char *one_of(lowering *l, const uint32_t *count) {
    return count && *count > 1 ? chb_arena_format(l->arena, ", one of %u", *count) : "";
}

const char *typed_title_by_place(lowering *l, const lua_node *function) {
    const place found = place_of(l, function);
    return chb_arena_format(l->arena, "a function in %s%s", spell(l, l->closure->title, found),
                            one_of(l, found.sharers));
}

naming typed_names_by_place(lowering *l, const lua_node *function) {
    chb_arena *arena = l->whole->arena;
    const place found = place_of(l, function);
    const char *home = chb_arena_format(arena, "a function in %s", spell(l, l->closure->names.home, found));
    const char *key = typed_unique_name(
        l->whole, chb_arena_format(l->arena, "%s #%" PRIx64 "%s", home, found.text, one_of(l, found.twins)));
    return (naming){chb_arena_format(arena, "a function in %s", spell(l, l->closure->names.place, found)), key,
                    *one_of(l, found.sharers) ? key : home};
}
