/* Lists the statements at which liblua will report a line, so that a debugger can bind breakpoints before they run. */
#include "lang/lua/constants.h"
#include "lang/lua/provider.h"

typedef struct lister {
    chb_arena *arena;
    ir_guest_code *code;
    const lua_file *file;
    chb_map titles; /* from the node of a function */
    chb_map globals;
} lister;

typedef struct function_scope {
    const lua_node *node;
    const char *title;
    uint32_t listed_line;
} function_scope;

static void add_line(lister *l, function_scope *function, uint32_t line, uint32_t last_line) {
    const bool is_file = function->node == l->file->chunk->function;
    ir_guest_statement statement = {{function->title, l->file->chunk->path, line, NULL},
                                    IR_MARK_ENTRY | IR_MARK_LINE,
                                    last_line,
                                    is_file ? 0 : function->node->line};
    if (line == function->listed_line) return;
    /* A first line has two, since a loop may come back to it. */
    if (!function->listed_line) APPEND(l->arena, l->code->statements, statement);
    statement.flags = IR_MARK_LINE;
    APPEND(l->arena, l->code->statements, statement);
    function->listed_line = line;
}

static bool is_literal(const lister *l, const lua_node *expression) {
    return lua_fold(l->arena, expression)->kind <= LUA_NODE_STRING;
}

/* liblua makes a closure at the line of its `end`. */
static bool starts_with_long_function(const lua_node *statement) {
    const lua_node *first = statement->values.count ? statement->values.items[0] : NULL;
    return first && first->kind == LUA_NODE_FUNCTION && first->last_line > statement->line;
}

static bool has_own_code(const lister *l, const lua_node *statement) {
    switch (statement->kind) {
    case LUA_NODE_BLOCK:
    case LUA_NODE_LABEL:
    case LUA_NODE_REPEAT: return false;
    case LUA_NODE_IF:
    case LUA_NODE_WHILE: return statement->left->kind != LUA_NODE_TRUE;
    case LUA_NODE_RETURN: return !starts_with_long_function(statement) && !lua_only_declares(l->file, statement);
    case LUA_NODE_LOCAL:
        if (!statement->values.count || starts_with_long_function(statement)) return false;
        if (statement->variables.items[0]->is_const && is_literal(l, statement->values.items[0])) return false;
        break;
    default: break;
    }
    return !lua_only_declares(l->file, statement);
}

static void note_targets(lister *l, const lua_node *statement) {
    FOR_EACH (i, statement->targets) {
        const lua_node *target = statement->targets.items[i];
        if (target->kind != LUA_NODE_NAME || target->variable || chb_map_get_text(&l->globals, target->text.data))
            continue;
        chb_map_set_text(l->arena, &l->globals, target->text.data, target);
        APPEND(l->arena, l->code->globals, target->text.data);
    }
    const lua_node *value = statement->values.count ? statement->values.items[0] : NULL;
    const lua_node *target = statement->targets.count ? statement->targets.items[0] : NULL;
    if (!value || value->kind != LUA_NODE_FUNCTION || chb_map_get_pointer(&l->titles, value)) return;
    const char *name = target ? (target->kind == LUA_NODE_INDEX ? target->right : target)->text.data
                       : statement->variables.count ? statement->variables.items[0]->name
                                                    : NULL;
    chb_map_set_pointer(l->arena, &l->titles, value, name);
}

static void list_node(lister *l, function_scope *function, const lua_node *node, bool is_statement) {
    if (!node) return;
    const char *title = chb_map_get_pointer(&l->titles, node);
    function_scope inner = {node, title ? title : "a function", 0};
    if (node->kind == LUA_NODE_FUNCTION) function = &inner;
    if (is_statement && has_own_code(l, node))
        add_line(l, function, node->line, node->body ? node->body->line - 1 : node->last_line);
    if (is_statement) note_targets(l, node);
    if (node->kind != LUA_NODE_REPEAT) list_node(l, function, node->left, false);
    FOR_EACH (i, node->targets) list_node(l, function, node->targets.items[i], false);
    FOR_EACH (i, node->values) list_node(l, function, node->values.items[i], node->kind == LUA_NODE_BLOCK);
    /* A lone `break` is part of its test. */
    const bool only_breaks =
        node->kind == LUA_NODE_IF && node->body->values.count && node->body->values.items[0]->kind == LUA_NODE_BREAK;
    if (!only_breaks) list_node(l, function, node->body, false);
    list_node(l, function, node->right, node->kind == LUA_NODE_IF);
    if (node->kind != LUA_NODE_REPEAT) return;
    if (node->left->kind != LUA_NODE_TRUE) add_line(l, function, node->left->line, node->last_line);
    list_node(l, function, node->left, false);
}

static void note_titles(lister *l, lua_function *const *functions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        chb_map_set_pointer(l->arena, &l->titles, functions[i]->node, functions[i]->title);
}

void lua_list_statements(lua_program *program) {
    lister l = {.arena = program->arena, .code = &program->module->guest};
    FOR_EACH (i, program->files) {
        const lua_class *class = (l.file = program->files.items[i])->class;
        if (class) note_titles(&l, class->functions.items, class->functions.count);
        list_node(&l, NULL, l.file->chunk->function, false);
    }
}
