/* A function that only calculates, such as `clamp`, gets a copy for each way that integers and floats are passed to it.
 * Otherwise one caller's floats would put a tag on the integers of all others. It makes nothing that a save holds. */
#include "lang/lua/typed/lowering.h"

enum { LARGEST = 200, MOST_COPIES = 8 };

typedef struct formula {
    bool is_examined, is_formula;
    uint32_t copy_count;
} formula;

static bool is_from_math(const lua_node *node) {
    return node && node->kind == LUA_NODE_INDEX && node->right->kind == LUA_NODE_STRING &&
           node->left->kind == LUA_NODE_NAME && !node->left->variable && typed_same(node->left->text.data, "math");
}

static bool only_calculates(const lua_node *node, uint32_t *size);

static bool calls_a_formula(const lua_node *call, uint32_t *size) {
    const lua_variable *variable = call->left->kind == LUA_NODE_NAME ? call->left->variable : NULL;
    const lua_node *callee = variable && !variable->is_assigned ? variable->value : call->left;
    return is_from_math(callee) || (callee && callee->kind == LUA_NODE_FUNCTION && only_calculates(callee->body, size));
}

/* A recursion grows too large. */
static bool only_calculates(const lua_node *node, uint32_t *size) {
    if (!node || is_from_math(node)) return true;
    if (++*size > LARGEST) return false;
    switch (node->kind) {
    case LUA_NODE_NAME: return node->variable;
    case LUA_NODE_CALL:
        if (!calls_a_formula(node, size)) return false;
        break;
    case LUA_NODE_VARARG:
    case LUA_NODE_INDEX:
    case LUA_NODE_METHOD_CALL:
    case LUA_NODE_FUNCTION:
    case LUA_NODE_TABLE: return false;
    default:
        if (node->kind > LUA_NODE_IF && node->kind != LUA_NODE_RETURN) return false;
    }
    bool is_so =
        only_calculates(node->left, size) && only_calculates(node->right, size) && only_calculates(node->body, size);
    FOR_EACH (i, node->targets) is_so = is_so && only_calculates(node->targets.items[i], size);
    FOR_EACH (i, node->values) is_so = is_so && only_calculates(node->values.items[i], size);
    return is_so;
}

typedef struct copying {
    chb_arena *arena;
    lua_node *function;
    chb_map variables;
} copying;

static lua_node *copy_node(copying *self, const lua_node *node);

static lua_nodes copy_nodes(copying *self, lua_nodes nodes) {
    lua_nodes copies = {0};
    FOR_EACH (i, nodes) {
        lua_node *copy = copy_node(self, nodes.items[i]);
        APPEND(self->arena, copies, copy);
    }
    return copies;
}

static lua_node *copy_node(copying *self, const lua_node *node) {
    if (!node) return NULL;
    lua_node *copy = chb_arena_copy(self->arena, node, sizeof *node);
    if (!self->function) self->function = copy;
    copy->variables.count = copy->variables.capacity = 0;
    copy->variables.items = NULL;
    FOR_EACH (i, node->variables) {
        lua_variable *own = chb_arena_copy(self->arena, node->variables.items[i], sizeof *own);
        own->function = self->function;
        chb_map_set_pointer(self->arena, &self->variables, node->variables.items[i], own);
        APPEND(self->arena, copy->variables, own);
    }
    lua_variable *renewed = node->kind == LUA_NODE_NAME ? chb_map_get_pointer(&self->variables, node->variable) : NULL;
    if (renewed) copy->variable = renewed;
    copy->left = copy_node(self, node->left);
    copy->right = copy_node(self, node->right);
    copy->body = copy_node(self, node->body);
    copy->targets = copy_nodes(self, node->targets);
    copy->values = copy_nodes(self, node->values);
    return copy;
}

/* The variables that a function of a file's top level captures are globals, which its copies can reach too. */
static bool is_formula(lowering *l, const closure *callee, formula *known) {
    if (!known->is_examined)
        known->is_formula = !callee->node->is_vararg && !chb_map_get_text(&l->whole->globals, "math") &&
                            only_calculates(callee->node->body, &(uint32_t){0});
    known->is_examined = true;
    const lua_function *declared = callee->declared;
    return known->is_formula && callee->is_made_once && !(declared && (declared->owner || declared->descriptor)) &&
           !callee->may_wait;
}

/* Null unless they are numbers, or nil. */
static const char *signature_of(lowering *l, const closure *callee, values arguments) {
    chb_text signature = {.arena = l->arena};
    FOR_EACH (i, callee->parameters) {
        const uint32_t kinds = typed_at(l, arguments, i)->type.kinds;
        if (kinds & ~(MAY_NUMBER | MAY(NIL))) return NULL;
        chb_text_add(&signature, (kinds & MAY_NUMBER) == MAY_NUMBER ? " number"
                                 : kinds & MAY(FLOAT)               ? " float"
                                                                    : " integer");
    }
    return signature.data;
}

closure *typed_copy_for(lowering *l, closure *callee, values arguments) {
    formula *known = NOTE(l, callee, "formula", formula);
    const char *signature = is_formula(l, callee, known) ? signature_of(l, callee, arguments) : NULL;
    if (!signature) return callee;
    closure **copy = NOTE(l, callee, typed_c_text(l, signature).text, closure *);
    if (*copy || known->copy_count == MOST_COPIES) return *copy ? *copy : callee;
    known->copy_count++;
    *copy = typed_closure_of(l->whole, callee->file, copy_node(&(copying){.arena = l->whole->arena}, callee->node),
                             chb_arena_format(l->arena, "%s of%s", callee->title, signature));
    (*copy)->site = callee->site;
    l->whole->has_changed = true;
    return *copy;
}
