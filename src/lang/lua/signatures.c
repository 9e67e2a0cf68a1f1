/* Decides which functions the other languages can call, and with what types. */
#include "lang/lua/provider.h"
#include "lang/lua/shapes.h"

static bool returns_a_value(const lua_node *statement) {
    if (!statement) return false;
    if (statement->kind == LUA_NODE_RETURN) return statement->values.count;
    for (uint32_t i = 0; statement->kind == LUA_NODE_BLOCK && i < statement->values.count; i++)
        if (returns_a_value(statement->values.items[i])) return true;
    return returns_a_value(statement->body) || (statement->kind == LUA_NODE_IF && returns_a_value(statement->right));
}

bool lua_is_constructor(const lua_function *function) {
    return function && function->is_method && as_same_text(function->name, "new") &&
           !returns_a_value(function->node->body);
}

static const char *annotated_result(lua_generator *g, const lua_function *function) {
    const lua_member_hints results = function->annotations.results;
    if (!results.count) return returns_a_value(function->node->body) ? NULL : "void";
    const lua_hint *hint = results.items[0].hint;
    if (results.count > 1) return NULL;
    if (hint->kind == LUA_HINT_NAME && (as_same_text(hint->name, "nil") || as_same_text(hint->name, "void")))
        return "void";
    const lua_shape *shape = lua_shape_of_hint(g, hint);
    return shape ? lua_spell_shared(g, shape) : NULL;
}

static const lua_signature *annotated_signature(lua_generator *g, const lua_function *function) {
    const char *result = annotated_result(g, function);
    if (!result || function->node->is_vararg) return NULL;
    chb_text parameters = {.arena = g->arena}, arguments = {.arena = g->arena};
    chb_map names = {0};
    chb_text_add(&parameters, "(");
    chb_text_add(&arguments, "");
    for (uint32_t i = function->is_method; i < function->node->variables.count; i++) {
        const char *name = function->node->variables.items[i]->name, *separator = arguments.size ? ", " : "";
        const lua_member_hint *said = lua_find_member_hint(&function->annotations.parameters, name);
        const lua_shape *shape = said ? lua_shape_of_hint(g, said->hint) : NULL;
        if (!shape) return NULL;
        name = chb_map_get_text(&names, name) ? chb_arena_format(g->arena, "%s%u", name, i) : lua_spell_name(g, name);
        chb_map_set_text(g->arena, &names, name, name);
        chb_text_format(&parameters, "%s%s %s", separator, lua_spell_shared(g, shape), name);
        chb_text_format(&arguments, "%s%s", separator, name);
    }
    chb_text_add(&parameters, ")");
    return chb_arena_copy(g->arena, &(lua_signature){result, parameters.data, arguments.data}, sizeof(lua_signature));
}

const lua_signature *lua_find_signature(lua_generator *g, const lua_function *function) {
    const lua_annotations *said = &function->annotations;
    if (!function->owner)
        return said->attributes || said->parameters.count || said->results.count ? annotated_signature(g, function)
                                                                                 : NULL;
    const bool is_replaced = chb_map_get_text(&function->owner->functions_by_name, function->name) != function;
    if (is_replaced || strncmp(function->name, "__", 2) == 0) return NULL;
    if (lua_is_constructor(function)) return annotated_signature(g, function);
    const lua_signature *inherited = lua_inherited_signature(g, function->owner, function);
    if (function->is_method) {
        const lua_signature *signature = inherited ? inherited : annotated_signature(g, function);
        return signature ? signature : lua_descendant_signature(g, function);
    }
    if (inherited)
        lua_generator_error(g, lua_locate(function->file->chunk, function->statement),
                            "%s is a method, so write it with a colon: `function %s:%s`", function->name,
                            function->owner->variable->name, function->name);
    return NULL;
}

void lua_explain_untyped(const lua_program *program, const char *script, chb_diagnostics *diagnostics) {
    FOR_EACH (i, program->classes) {
        FOR_EACH (n, program->classes.items[i]->functions) {
            const lua_function *method = program->classes.items[i]->functions.items[n];
            if (method->is_typed || !strstr(script, chb_arena_format(program->arena, ".%s(", method->name))) continue;
            chb_diagnose(diagnostics, CHB_SEVERITY_NOTE, lua_locate(method->file->chunk, method->statement),
                         "only Lua can call %s, until each parameter has a ---@param and its result a ---@return",
                         method->title);
        }
    }
}
