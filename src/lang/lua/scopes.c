/* Finds the variable of each name, and the label of each jump. */
#include "lang/lua/parser.h"

/* As in liblua, which counts the hidden ones of each loop too. */
enum { MAX_VARIABLES = 200 };

lua_variable *lua_add_variable(lua_parser *p, lua_node *statement, const char *name) {
    lua_variable *variable = NEW(p->arena, lua_variable);
    *variable = (lua_variable){name,
                               statement->line,
                               statement->column,
                               p->chunk->variable_count++,
                               p->function->node,
                               .statement = statement};
    APPEND(p->arena, statement->variables, variable);
    return variable;
}

lua_variable *lua_declare_variable(lua_parser *p, lua_node *statement) {
    const lua_token name = p->token;
    lua_variable *variable = lua_add_variable(p, statement, lua_expect_name(p).data);
    variable->line = name.line;
    variable->column = name.column;
    return variable;
}

void lua_activate_variables(lua_parser *p, const lua_node *statement) {
    FOR_EACH (i, statement->variables) APPEND(p->arena, p->variables, statement->variables.items[i]);
    if (p->variables.count - p->function->first_variable + p->function->loop_variable_count > MAX_VARIABLES)
        lua_syntax_error(&p->scanner, statement->line, statement->column,
                         "a function can have at most %d local variables in scope", MAX_VARIABLES);
}

lua_variable *lua_use_variable(lua_parser *p, const char *name) {
    for (uint32_t i = p->variables.count; i--;) {
        lua_variable *variable = p->variables.items[i];
        if (variable->name[0] != name[0] || strcmp(variable->name, name) != 0) continue;
        variable->is_captured |= i < p->function->first_variable;
        return variable;
    }
    return NULL;
}

lua_block_scope lua_open_scope(const lua_parser *p) {
    return (lua_block_scope){p->variables.count, p->function->labels.count, p->function->jumps.count};
}

void lua_close_scope(lua_parser *p, lua_block_scope scope) {
    lua_function_scope *function = p->function;
    p->variables.count = scope.first_variable;
    while (function->labels.count > scope.first_label)
        chb_map_set_text(p->arena, &function->visible_labels,
                         function->labels.items[--function->labels.count].node->text.data, NULL);
    for (uint32_t i = scope.first_jump; i < function->jumps.count; i++)
        function->jumps.items[i].variable_count = scope.first_variable;
}

static uint32_t last_jump_to(const lua_function_scope *function, const char *name) {
    const uint32_t *index = chb_map_get_text(&function->last_jumps, name);
    return index ? *index : 0;
}

static void set_last_jump(lua_parser *p, const char *name, uint32_t index) {
    chb_map_set_text(p->arena, &p->function->last_jumps, name, chb_arena_copy(p->arena, &index, sizeof index));
}

void lua_place_label(lua_parser *p, lua_node *label, lua_block_scope scope, bool ends_block) {
    lua_function_scope *function = p->function;
    const char *name = label->text.data;
    const lua_node *twin = chb_map_get_text(&function->visible_labels, name);
    if (twin)
        lua_syntax_error(&p->scanner, label->line, label->column, "the label '%s' is already on line %u", name,
                         twin->line);
    chb_map_set_text(p->arena, &function->visible_labels, name, label);
    APPEND(p->arena, function->labels, (lua_jump){.node = label});
    uint32_t waiting = last_jump_to(function, name);
    for (; waiting > scope.first_jump; waiting = function->jumps.items[waiting - 1].earlier) {
        const lua_jump *jump = &function->jumps.items[waiting - 1];
        jump->node->target = label;
        if (!ends_block && jump->variable_count < p->variables.count)
            lua_syntax_error(&p->scanner, jump->node->line, jump->node->column,
                             "this goto jumps into the scope of the local '%s'",
                             p->variables.items[jump->variable_count]->name);
    }
    set_last_jump(p, name, waiting);
}

void lua_add_jump(lua_parser *p, lua_node *jump) {
    lua_function_scope *function = p->function;
    if ((jump->target = chb_map_get_text(&function->visible_labels, jump->text.data))) return;
    APPEND(p->arena, function->jumps, (lua_jump){jump, p->variables.count, last_jump_to(function, jump->text.data)});
    set_last_jump(p, jump->text.data, function->jumps.count);
}

void lua_open_function(lua_parser *p, lua_function_scope *scope, lua_node *function) {
    *scope = (lua_function_scope){.outer = p->function, .node = function, .first_variable = p->variables.count};
    p->function = scope;
}

void lua_close_function(lua_parser *p) {
    FOR_EACH (i, p->function->jumps) {
        const lua_node *jump = p->function->jumps.items[i].node;
        if (!jump->target)
            lua_syntax_error(&p->scanner, jump->line, jump->column, "no label '%s' is visible from this goto",
                             jump->text.data);
    }
    p->variables.count = p->function->first_variable;
    p->function = p->function->outer;
}
