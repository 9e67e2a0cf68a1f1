/* `Guard.timer = 0` is how Lua's authors start a float. It makes an integer only if no method stores a float there,
 * or a fixed. */
#include "lang/lua/constants.h"
#include "lang/lua/shapes.h"

#include <string.h>

/* A float may pass through several fields, and locals may name each other many times. */
enum { MAX_ROUNDS = 8, MAX_STEPS = 200 };

typedef struct search {
    lua_generator *g;
    const lua_class *class;
    const lua_function *method;
    uint32_t steps;
    bool seeks_fixed; /* so "float" below means that */
    bool has_found;
} search;

static bool is_among(const char *name, const char *const *names) {
    while (name && *names && strcmp(name, *names) != 0) names++;
    return name && *names;
}

static const char *key_of(const lua_node *node) {
    return node->kind == LUA_NODE_INDEX && node->right->kind == LUA_NODE_STRING ? node->right->text.data : NULL;
}

/* The first declaration of the field that `self.name` means, or null. */
static lua_field *field_at(const search *s, const lua_node *node) {
    if (!key_of(node) || node->left->kind != LUA_NODE_NAME || strcmp(node->left->text.data, "self") != 0) return NULL;
    lua_field *found = NULL;
    for (const lua_class *class = s->class; class; class = class->parent) {
        lua_field *own = chb_map_get_text(&class->fields_by_name, key_of(node));
        if (own) found = own;
    }
    return found;
}

static bool is_real_hint(const search *s, const lua_hint *hint) {
    const lua_shape *shape = lua_shape_of_hint(s->g, hint);
    return shape && (s->seeks_fixed ? as_same_text(shape->name, "fixed") : shape->kind == LUA_SHAPE_REAL);
}

static bool is_real_parameter(const search *s, const lua_variable *variable) {
    const lua_node *node = s->method->node;
    if (variable->statement != node) return false;
    const lua_member_hint *said = lua_find_member_hint(&s->method->annotations.parameters, variable->name);
    if (said) return is_real_hint(s, said->hint);
    const bool is_first = node->variables.count > 1 && variable == node->variables.items[1];
    const lua_signature *inherited = is_first ? lua_inherited_signature(s->g, s->class, s->method) : NULL;
    if (inherited && s->seeks_fixed) return strstr(inherited->parameters, "(fixed ");
    return inherited && (strstr(inherited->parameters, "(float") || strstr(inherited->parameters, "(double"));
}

static bool is_float(search *s, const lua_node *node);

static bool gives_float(search *s, const lua_node *call) {
    static const char *const always[] = {"math.sqrt", "math.sin", "math.cos", "math.tan", "math.asin", "math.acos",
                                         "math.atan", "math.exp", "math.log", "math.rad", "math.deg",  NULL};
    static const char *const passing[] = {"math.min", "math.max", "math.abs", "math.fmod", NULL};
    const char *name = lua_global_path(s->g->arena, lua_fold(s->g->arena, call->left));
    if (s->seeks_fixed) return name && !strcmp(name, "fixed");
    for (uint32_t i = 0; is_among(name, passing) && i < call->values.count; i++)
        if (is_float(s, call->values.items[i])) return true;
    return is_among(name, always) || (name && !strcmp(name, "math.random") && !call->values.count);
}

static bool reads_float(const search *s, const lua_node *node) {
    static const char *const axes[] = {"x", "y", "z", NULL}, *const vectors[] = {"position", "rotation", "scale", NULL};
    const lua_field *field = field_at(s, node);
    if (!field) return !s->seeks_fixed && is_among(key_of(node), axes) && is_among(key_of(node->left), vectors);
    const lua_hint *hint = field->annotated ? field->annotated : field->inferred;
    return is_real_hint(s, hint || !field->value ? hint : lua_hint_of_default(s->g, field->value));
}

/* False where that is not plain to see. */
static bool is_float(search *s, const lua_node *node) {
    if (!node || ++s->steps > MAX_STEPS) return false;
    const lua_operation operation = node->operation;
    switch (node->kind) {
    case LUA_NODE_FLOAT: return !s->seeks_fixed;
    case LUA_NODE_PARENTHESES: return is_float(s, node->left);
    case LUA_NODE_UNARY: return operation == LUA_OPERATION_NEGATE && is_float(s, node->left);
    case LUA_NODE_CALL: return gives_float(s, node);
    case LUA_NODE_INDEX:
        return reads_float(s, node) || (!s->seeks_fixed && lua_fold(s->g->arena, node)->kind == LUA_NODE_FLOAT);
    case LUA_NODE_NAME:
        return node->variable && (is_real_parameter(s, node->variable) || is_float(s, node->variable->value));
    case LUA_NODE_BINARY:
        if (!s->seeks_fixed && (operation == LUA_OPERATION_DIVIDE || operation == LUA_OPERATION_POWER)) return true;
        if (operation == LUA_OPERATION_AND) return is_float(s, node->right);
        return (operation < LUA_OPERATION_POWER || operation == LUA_OPERATION_OR) &&
               (is_float(s, node->right) || is_float(s, node->left));
    default: return false;
    }
}

static void search_in(search *s, const lua_node *node) {
    static const lua_hint number = {LUA_HINT_NAME, .name = "number"}, fixed = {LUA_HINT_NAME, .name = "fixed"};
    if (!node) return;
    for (uint32_t i = 0; i < node->targets.count && i < node->values.count; i++) {
        lua_field *field = field_at(s, node->targets.items[i]);
        if (!field || field->inferred || field->annotated || !field->value) continue;
        const lua_node_kind kind = lua_fold(s->g->arena, field->value)->kind;
        s->steps = 0;
        if (kind != LUA_NODE_INTEGER && (kind != LUA_NODE_FLOAT || !s->seeks_fixed)) continue;
        if (!is_float(s, node->values.items[i])) continue;
        field->inferred = s->seeks_fixed ? &fixed : &number;
        s->has_found = true;
    }
    const lua_node *const parts[] = {node->left, node->right, node->body};
    for (size_t i = 0; i < CHB_COUNT(parts); i++) search_in(s, parts[i]);
    FOR_EACH (i, node->values) search_in(s, node->values.items[i]);
}

static void find(search s) {
    for (uint32_t round = 0; !round || (s.has_found && round < MAX_ROUNDS); round++) {
        s.has_found = false;
        FOR_EACH (i, s.class->functions) search_in(&s, (s.method = s.class->functions.items[i])->node);
    }
}

/* Arithmetic on a fixed and a float gives a fixed, so that goes first. */
void lua_find_fractions(lua_generator *g, const lua_class *class) {
    find((search){g, class, .seeks_fixed = true});
    find((search){g, class, .seeks_fixed = false});
}
